//! The access, durations and cost factors of all edges.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wayline_graph::{
    AttributeTable, AttributesId, BitSet, Centiseconds, Decimetres, DirectedEdge, Direction,
    DirectionalAttributes, EdgeId, EdgeVariant, EdgeWeight, Id, InnerNodeTags, Interrupted,
    IntervalPace, Metric, Roads, SlopeModel, TooLarge, WayId, Weights, inherit_corruption_handler,
    intern_in_parallel,
};

use super::evaluation::{EdgeEvaluator, EdgeKind, Evaluation, Outcome};
use super::{Weighting, WeightingError};
use crate::node::evaluate_stored_nodes;
use crate::properties::{NodeProperties, WayProperties};
use crate::tags::Tags;

/// The number of edges in one parallel job.
const EDGES_PER_JOB: usize = 1 << 14;

/// The attributes of both directions.
type AttributePair = [DirectionalAttributes; 2];

/// Returns the time to travel `length` at `speed_kmh`.
#[inline]
pub fn compute_duration(length: Decimetres, speed_kmh: f64) -> Centiseconds {
    // The A* heuristic uses the minimum cost per metre, which must not round to zero.
    Centiseconds(length.0).scale_by(36.0 / speed_kmh).max(Centiseconds(length.0.min(1)))
}

/// Sets the edges and attributes of `weights`, whose areas are set. Returns the indices of the rules
/// that match no edge.
pub fn set_edge_weights(
    weighting: &Weighting<'_>,
    weights: &mut Weights<'static>,
) -> Result<Vec<usize>, WeightingError> {
    let Weighting { network, profile, interrupt, .. } = *weighting;
    let roads = &network.roads;
    let evaluator = EdgeEvaluator::new(weighting, weights)?;
    let (edge_kinds, kinds) = evaluator.classify_edges()?;
    let evaluate = |kind: &EdgeKind| {
        let pairs = Vec::from_iter(roads.tags.sets.iter_tags(kind.tag_set));
        interrupt.check().map(|()| evaluator.evaluate(kind, &Tags::new(&pairs)))
    };
    let evaluations: Vec<Evaluation> = kinds
        .par_iter()
        .map(inherit_corruption_handler(evaluate))
        .collect::<Result<_, Interrupted>>()?;

    let mut table = AttributeTable::default();
    let kind_attributes =
        Vec::from_iter(evaluations.iter().map(|evaluation| {
            table.intern(evaluation.outcomes[0].map(|outcome| outcome.attributes))
        }));
    let get_evaluation = |edge: EdgeId| &evaluations[edge_kinds[edge.index()].index()];
    let duration_tag_speeds =
        compute_duration_tag_speeds(roads, roads.iter_edge_ids(), get_evaluation);

    // Each job returns the edges whose attributes are not those of their kind, and the irregular intervals.
    let run_job = |(job, edges): (usize, &mut [EdgeWeight])| {
        let (mut exceptions, mut paces) = (Vec::new(), Vec::new());
        for (index, weight) in (job * EDGES_PER_JOB..).zip(edges) {
            let edge = EdgeId::from_index(index);
            let (durations, attributes) = evaluator.compute_edge_durations(
                edge,
                get_evaluation(edge),
                &duration_tag_speeds,
                &mut paces,
            );
            *weight =
                EdgeWeight { durations, attributes: kind_attributes[edge_kinds[index].index()] };
            exceptions.extend(attributes.map(|attributes| (index, attributes)));
        }
        interrupt.check().map(|()| (exceptions, paces))
    };
    let mut edges = bytemuck::zeroed_vec::<EdgeWeight>(roads.edges.len());
    let jobs = edges.par_chunks_mut(EDGES_PER_JOB).enumerate();
    let (exceptions, paces): (Vec<_>, Vec<_>) =
        jobs.map(inherit_corruption_handler(run_job)).collect::<Result<_, Interrupted>>()?;
    weights.interval_paces = paces.concat().into();
    for (index, attributes) in exceptions.into_iter().flatten() {
        edges[index].attributes = table.intern(attributes);
    }
    for (edge, node) in evaluate_inner_nodes(weighting, &roads.tags.inner_nodes) {
        let weight = &mut edges[edge.index()];
        let mut attributes = table.pairs[weight.attributes.index()];
        apply_inner_node(&node, &mut weight.durations, &mut attributes);
        weight.attributes = table.intern(attributes);
    }
    weights.attributes = table.pairs.into();

    let is_closed = |attributes: &DirectionalAttributes| !attributes.is_open_to_any_vehicle();
    let is_unusable =
        Vec::from_iter(weights.attributes.iter().map(|pair| pair.iter().all(is_closed)));
    weights.unusable_edges = roads
        .iter_edge_ids()
        .filter(|edge| is_unusable[edges[edge.index()].attributes.index()])
        .collect();
    weights.edges = edges.into();

    let mut matched_rules = BitSet::default();
    evaluations.iter().for_each(|evaluation| matched_rules.insert_all(&evaluation.matched_rules));
    Ok((0..profile.rules.len()).filter(|&rule| !matched_rules.contains(rule)).collect())
}

impl EdgeEvaluator<'_> {
    /// Returns the index of the kind of each edge, and the distinct kinds.
    fn classify_edges(&self) -> Result<(Vec<AttributesId>, Vec<EdgeKind>), TooLarge> {
        let edges = &self.weighting.network.roads.edges;
        let job_sizes = Vec::from_iter(edges.chunks(EDGES_PER_JOB).map(<[_]>::len));
        let limit = TooLarge { item_name: "kinds of edge", limit: TooLarge::MAX_ID_COUNT };
        intern_in_parallel(&job_sizes, limit, |job, kinds| {
            let edges = (job * EDGES_PER_JOB..).take(job_sizes[job]).map(EdgeId::from_index);
            edges.for_each(|edge| kinds.push(self.get_kind(edge)));
        })
    }

    /// Returns the weights of both directions of a tagged `edge` under `evaluation`.
    pub fn to_variants(&self, edge: EdgeId, evaluation: &Evaluation) -> [EdgeVariant; 2] {
        let roads = &self.weighting.network.roads;
        let properties = evaluation.properties.as_ref().expect("a tagged edge has properties");
        let way_edges =
            properties.duration.iter().flat_map(|_| roads.iter_way_edges(roads.edges[edge].way));
        let duration_tag_speeds = compute_duration_tag_speeds(roads, way_edges, |_| evaluation);
        let (mut durations, attributes) =
            self.compute_edge_durations(edge, evaluation, &duration_tag_speeds, &mut Vec::new());
        let mut attributes =
            attributes.unwrap_or(evaluation.outcomes[0].map(|outcome| outcome.attributes));
        let nodes = &roads.tags.inner_nodes;
        let range = nodes.partition_point(|node| node.edge < edge)
            ..nodes.partition_point(|node| node.edge <= edge);
        for (_, node) in evaluate_inner_nodes(self.weighting, nodes.slice(range)) {
            apply_inner_node(&node, &mut durations, &mut attributes);
        }
        [0, 1]
            .map(|index| EdgeVariant { duration: durations[index], attributes: attributes[index] })
    }

    /// Returns the durations of `edge` without its nodes, and its attributes if they are not those of the
    /// first outcome. `duration_tag_speeds` must have its way if a `duration` tag applies.
    #[inline]
    fn compute_edge_durations(
        &self,
        edge: EdgeId,
        evaluation: &Evaluation,
        duration_tag_speeds: &FxHashMap<WayId, f64>,
        paces: &mut Vec<IntervalPace>,
    ) -> ([Centiseconds; 2], Option<AttributePair>) {
        let network = self.weighting.network;
        let (data, outcomes) = (&network.roads.edges[edge], &evaluation.outcomes[0]);
        let base_kmh = [0, 1].map(|direction| match &evaluation.properties {
            Some(properties) => {
                let duration_tag_kmh =
                    properties.duration.and_then(|_| duration_tag_speeds.get(&data.way));
                duration_tag_kmh.copied().unwrap_or(properties.directions[direction].speed_kmh())
            }
            None => {
                36.0 * f64::from(data.length.0)
                    / f64::from(self.get_base_duration(edge, direction).0.max(1))
            }
        });
        let has_slopes = evaluation.outcomes.len() > 1
            || outcomes.iter().any(|outcome| outcome.attributes.slope_model.is_active());
        if has_slopes && data.length.0 > 0 {
            let variants = Direction::BOTH.map(|direction| {
                self.compute_slope_variant(
                    edge.directed(direction),
                    evaluation,
                    base_kmh[direction as usize],
                    paces,
                )
            });
            let attributes = variants.map(|variant| variant.attributes);
            let is_exception = attributes != outcomes.map(|outcome| outcome.attributes);
            return (variants.map(|variant| variant.duration), is_exception.then_some(attributes));
        }
        let durations =
            [0, 1].map(|direction| match outcomes[direction].speed.apply(base_kmh[direction]) {
                None if evaluation.properties.is_none() => self.get_base_duration(edge, direction),
                kmh => compute_duration(data.length, kmh.unwrap_or(base_kmh[direction])),
            });
        (durations, None)
    }

    fn get_base_duration(&self, edge: EdgeId, direction: usize) -> Centiseconds {
        let base_weights = self.weighting.network.get_base_weights();
        base_weights.expect("only base weights have no properties").edges[edge].durations[direction]
    }

    /// Sums the intervals of `edge`, each under the rules for its slope. The edge gets their most restricted
    /// access, and the mean of their cost factors. If its slope model does not give all their speeds, they
    /// are appended to `paces`.
    fn compute_slope_variant(
        &self,
        edge: DirectedEdge,
        evaluation: &Evaluation,
        base_kmh: f64,
        paces: &mut Vec<IntervalPace>,
    ) -> EdgeVariant {
        let (roads, direction) = (&self.weighting.network.roads, edge.direction());
        let profile =
            roads.get_elevation_profile(edge).expect("only a map with elevations has slopes");
        let get_level_kmh = |outcome: &Outcome| outcome.speed.apply(base_kmh).unwrap_or(base_kmh);
        let get_model = |outcome: &Outcome| match outcome.attributes.slope_model {
            // Base weights have a speed for each edge. Rounding it keeps the distinct attributes few.
            model if evaluation.properties.is_none() && model.is_active() => {
                SlopeModel { level_kmh: (get_level_kmh(outcome) as f32).round().max(1.0), ..model }
            }
            model => model,
        };
        let first = &evaluation.outcomes[0][direction as usize];
        let (mut attributes, pace_count) = (
            DirectionalAttributes { slope_model: get_model(first), ..first.attributes },
            paces.len(),
        );
        let (mut pace_sum, mut weight_sum, mut cost_sum) = (0.0, 0.0, 0.0);
        let (mut has_one_cost_factor, mut has_one_model) = (true, true);
        for slope in profile.iter_slopes() {
            let slope_class = self.rules.get_slope_class(if direction == Direction::Forward {
                slope
            } else {
                -slope
            });
            let outcome = &evaluation.outcomes
                [usize::from(slope_class - evaluation.first_slope_class)][direction as usize];
            let (level_kmh, model) = (get_level_kmh(outcome), get_model(outcome));
            let pace = (level_kmh * model.compute_speed_factor(slope)).recip();
            paces.push(IntervalPace { edge, pace: pace as f32 });
            let cost_weight = if self.weighting.metric == Metric::Time { pace } else { 1.0 };
            (pace_sum, weight_sum) = (pace_sum + pace, weight_sum + cost_weight);
            cost_sum += cost_weight * f64::from(outcome.attributes.rule_cost_factor);
            has_one_cost_factor &=
                outcome.attributes.rule_cost_factor == attributes.rule_cost_factor;
            has_one_model &= model == attributes.slope_model && level_kmh == get_level_kmh(first);
            if outcome.attributes.access > attributes.access {
                (attributes.access, attributes.limit) =
                    (outcome.attributes.access, outcome.attributes.limit);
            }
        }
        if has_one_model {
            paces.truncate(pace_count);
        }
        if !has_one_cost_factor {
            // Seven bits of precision keep the distinct attributes few.
            attributes.rule_cost_factor =
                f32::from_bits((((cost_sum / weight_sum) as f32).to_bits() + 0x8000) & !0xffff);
        }
        EdgeVariant {
            duration: compute_duration(
                roads.edges[edge.edge()].length,
                profile.interval_count() as f64 / pace_sum,
            ),
            attributes,
        }
    }
}

/// Yields the edge and the properties of each of `nodes`.
fn evaluate_inner_nodes<'a>(
    weighting: &'a Weighting<'a>,
    nodes: &'a [InnerNodeTags],
) -> impl Iterator<Item = (EdgeId, NodeProperties)> {
    let (roads, tag_sets) = (&weighting.network.roads, nodes.iter().map(|node| node.tag_set));
    let properties =
        evaluate_stored_nodes(weighting.profile, weighting.get_context(), roads, tag_sets);
    nodes.iter().map(|node| node.edge).zip(properties)
}

/// Adds the delays of `node` to its edge. Only a node rule restricts access there, and does so for the whole edge.
fn apply_inner_node(
    node: &NodeProperties,
    durations: &mut [Centiseconds; 2],
    attributes: &mut AttributePair,
) {
    for direction in 0..2 {
        durations[direction] += node.delays[direction];
        attributes[direction].access = attributes[direction].access.max(node.access as u8);
    }
}

/// Returns the speed in km/h of each way whose `duration` tag applies. The tag covers the whole way,
/// so it cannot give the speed of a clipped one.
fn compute_duration_tag_speeds<'a>(
    roads: &Roads<'_>,
    edges: impl Iterator<Item = EdgeId>,
    get_evaluation: impl Fn(EdgeId) -> &'a Evaluation,
) -> FxHashMap<WayId, f64> {
    let mut speeds = FxHashMap::default();
    for (id, edge) in edges.map(|id| (id, &roads.edges[id])) {
        if let Some(WayProperties { duration: Some(duration), .. }) = get_evaluation(id).properties
            && !roads.tags.clipped_ways.contains(edge.way)
        {
            *speeds.entry(edge.way).or_default() += edge.length.metres() * 3.6 / duration.seconds();
        }
    }
    speeds
}

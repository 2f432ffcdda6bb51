//! The weights of the edges and turns that depend on the time.
//!
//! The time terms at an edge or a junction hold in few combinations, usually two. Each is evaluated once, by
//! the code that computes all other weights.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;
use wayline_graph::{
    ArcId, Centiseconds, ConditionalTurn, Conditions, DirectedEdge, Direction, EdgeId, EdgeVariant,
    Id, Interrupted, JunctionId, Network, TimeZones, TurnWeight, Variants,
};

use super::Weighting;
use super::conditional_turns::{find_binding_rules, find_prohibition};
use super::evaluation::EdgeEvaluator;
use super::time_terms::{ParsedTerms, TermSchedules, TimedTags};
use super::turns::TurnGenerator;
use crate::node::evaluate_node;
use crate::tags::Tags;
use crate::turn::EdgeState;

/// What depends on the time at one junction.
#[derive(Default)]
struct TimedJunction<'a> {
    /// The indices of the schedules of all terms at the junction, including those of its edges.
    schedule_indices: Vec<usize>,
    node: Option<TimedTags<'a>>,
    /// The restrictions of each arc for which any has time terms.
    turns: Vec<(&'a [ConditionalTurn], Vec<TimedTags<'a>>)>,
}

/// For each distinct list of term schedules: the index of its combined schedule in a [`Variants`], and a
/// time for each of its combinations.
type Combinations = FxHashMap<Vec<usize>, (u32, Vec<Centiseconds>)>;

struct ConditionBuilder<'a> {
    weighting: &'a Weighting<'a>,
    terms: TermSchedules<'a>,
    junctions: BTreeMap<JunctionId, TimedJunction<'a>>,
    conditions: Conditions,
}

impl Weighting<'_> {
    /// Returns the weights that depend on the time during `span`, which is in seconds since the Unix
    /// epoch. The network's weights must be those of this weighting.
    pub fn compute_conditions(
        &self,
        zones: &TimeZones,
        span: Range<i64>,
    ) -> Result<Conditions, Interrupted> {
        let roads = &self.network.roads;
        let parsed = ParsedTerms::new(&roads.tags.sets);
        // The properties of a line layer are not OSM tags.
        if parsed.is_empty() || self.network.get_base_weights().is_some() {
            return Ok(Conditions::default());
        }
        let mut builder = ConditionBuilder {
            weighting: self,
            terms: TermSchedules::new(roads, &parsed, zones, span),
            junctions: BTreeMap::new(),
            conditions: Conditions::default(),
        };
        builder.add_edges()?;
        builder.find_timed_nodes_and_restrictions();
        builder.add_turns()?;
        Ok(builder.conditions)
    }
}

impl<'a> ConditionBuilder<'a> {
    fn add_edges(&mut self) -> Result<(), Interrupted> {
        let Network { roads, weights, .. } = self.weighting.network;
        let evaluator = EdgeEvaluator::new(self.weighting, weights)?;
        let (mut combinations, mut evaluations) = (Combinations::default(), FxHashMap::default());
        for (edge, data) in roads.edges.iter_entries() {
            let Some(tags) = self.terms.localize(roads.tags.ways.get(data.way), edge) else {
                continue;
            };
            self.weighting.interrupt.check()?;
            let indices = Vec::from_iter(tags.terms.iter().map(|&(_, index)| index));
            let (schedule, times) = find_combinations(
                &self.terms,
                &indices,
                &mut combinations,
                &mut self.conditions.edges,
            );
            let evaluations =
                evaluations.entry((evaluator.get_kind(edge), tags)).or_insert_with_key(
                    |(kind, tags)| {
                        let resolved = times.iter().map(|&time| self.terms.resolve(tags, time));
                        Vec::from_iter(resolved.map(|resolved| {
                            resolved.with_view(|tags| evaluator.evaluate(kind, tags))
                        }))
                    },
                );
            let variants = Vec::from_iter(
                evaluations.iter().map(|evaluation| evaluator.to_variants(edge, evaluation)),
            );
            for direction in Direction::BOTH {
                let edge = edge.directed(direction);
                let values = Vec::from_iter(variants.iter().map(|pair| pair[direction as usize]));
                if values.iter().any(|value| *value != weights.get_variant(edge)) {
                    self.conditions.edges.insert(edge, *schedule, &values);
                    for end in data.ends {
                        self.junctions.entry(end).or_default().schedule_indices.extend(&indices);
                    }
                }
            }
        }
        Ok(())
    }

    fn find_timed_nodes_and_restrictions(&mut self) {
        let network @ Network { roads, search, .. } = self.weighting.network;
        let get_any_edge = |junction| -> EdgeId {
            roads.outgoing_edges.iter_list(junction).next().expect("a junction has an edge").edge()
        };
        for node in roads.tags.junctions.iter() {
            if let Some(tags) = self.terms.localize(node.tag_set, get_any_edge(node.junction)) {
                let timed = self.junctions.entry(node.junction).or_default();
                timed.schedule_indices.extend(tags.terms.iter().map(|&(_, index)| index));
                timed.node = Some(tags);
            }
        }
        for turns in search.conditional_turns.chunk_by(|a, b| a.arc == b.arc) {
            let junction = network.get_junction(search.get_head(turns[0].arc));
            let localize =
                |turn: &ConditionalTurn| self.terms.localize(turn.tag_set, get_any_edge(junction));
            let tags = Vec::from_iter(turns.iter().filter_map(localize));
            if !tags.is_empty() {
                let timed = self.junctions.entry(junction).or_default();
                timed
                    .schedule_indices
                    .extend(tags.iter().flat_map(|tags| &tags.terms).map(|&(_, index)| index));
                timed.turns.push((turns, tags));
            }
        }
    }

    fn add_turns(&mut self) -> Result<(), Interrupted> {
        if self.junctions.is_empty() {
            return Ok(());
        }
        let turn_weights = &self.weighting.network.weights.turns;
        let mut generator = TurnGenerator::from_current_weights(self.weighting);
        let mut combinations = Combinations::default();
        for (junction, mut timed) in std::mem::take(&mut self.junctions) {
            self.weighting.interrupt.check()?;
            timed.schedule_indices.sort_unstable();
            timed.schedule_indices.dedup();
            let (schedule, times) = find_combinations(
                &self.terms,
                &timed.schedule_indices,
                &mut combinations,
                &mut self.conditions.turns,
            );
            let variants = Vec::from_iter(
                times
                    .iter()
                    .map(|&time| self.compute_turns(&mut generator, junction, &timed, time)),
            );
            for (index, &(arc, _)) in variants[0].iter().enumerate() {
                let values = Vec::from_iter(variants.iter().map(|turns| turns[index].1));
                if values.iter().any(|value| value != turn_weights.get(arc)) {
                    self.conditions.turns.insert(arc, *schedule, &values);
                }
            }
        }
        Ok(())
    }

    /// Returns each arc that turns at `junction`, with its turn at `time`.
    fn compute_turns(
        &self,
        generator: &mut TurnGenerator<'_>,
        junction: JunctionId,
        timed: &TimedJunction<'a>,
        time: Centiseconds,
    ) -> Vec<(ArcId, TurnWeight)> {
        let (Weighting { network, profile, .. }, context) =
            (self.weighting, self.weighting.get_context());
        let edges = &self.conditions.edges;
        let get_state = |edge: DirectedEdge| {
            edges.get(edge, time).map(|variant| EdgeState::new(&variant.attributes))
        };
        generator.update_edges(junction, get_state);
        if let Some(tags) = &timed.node {
            let resolved = self.terms.resolve(tags, time);
            generator.set_node(
                junction,
                resolved.with_view(|tags| evaluate_node(profile, &context, tags)),
            );
        }
        for (turns, timed_tags) in &timed.turns {
            let find_rules = |tags: &Tags<'_>| find_binding_rules(tags, context);
            let rules = Vec::from_iter(turns.iter().map(|turn| {
                match timed_tags.iter().find(|tags| tags.tag_set == turn.tag_set) {
                    Some(tags) => self.terms.resolve(tags, time).with_view(find_rules),
                    None => find_rules(&Tags::new(&Vec::from_iter(
                        network.roads.tags.sets.iter_tags(turn.tag_set),
                    ))),
                }
            }));
            generator.set_prohibition(turns[0].arc, find_prohibition(turns.iter().zip(&rules)));
        }
        let get_entered_state = |edge: DirectedEdge| {
            let all_times = Centiseconds::ZERO..=Centiseconds::OVERFLOW;
            edges
                .reduce(edge, &all_times, EdgeVariant::min)
                .map(|variant| EdgeState::new(&variant.attributes))
        };
        generator.list_turns_of_entered_edges(junction, get_entered_state)
    }
}

/// Returns the combinations of the schedules at `indices`, and adds their schedule to `variants` if it is new.
fn find_combinations<'c, I: Id + Eq + Hash, T: Copy>(
    terms: &TermSchedules<'_>,
    indices: &[usize],
    combinations: &'c mut Combinations,
    variants: &mut Variants<I, T>,
) -> &'c (u32, Vec<Centiseconds>) {
    combinations.entry(indices.into()).or_insert_with(|| {
        let (schedule, times) = terms.combine(indices);
        (variants.add_schedule(schedule), times)
    })
}

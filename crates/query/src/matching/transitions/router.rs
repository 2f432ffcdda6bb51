//! Finds candidates and the transitions between them, and builds a route from selected transitions.

use wayline_graph::{Arc, ArcId, Cost, Direction, EdgeId, GraphKind, LonLat, VertexId};
use wayline_search::{LocalDijkstra, LocalLabel, Seed};

use super::cost::TransitionCost;
use super::transition::{Transition, TransitionSource, TransitionTarget};
use crate::backend::PathSearch;
use crate::matching::candidate::{Candidate, is_usable};
use crate::route::{LegPath, build_route};
use crate::snap::{Connector, DirectedEdgePosition, SnappedPoint, Snapper};
use crate::{Backend, QueryError, Route, RouteOptions, Scratch, Stop};

/// A measured position, its matched candidate, and the transition to it (`None` if it has not moved).
pub type MatchedVisit<'a> = (LonLat, Candidate, Option<&'a Transition>);

/// Finds and stores the transitions of one request.
pub struct TransitionRouter<'a> {
    snapper: Snapper<'a>,
    path_search: PathSearch<'a>,
    cost_model: TransitionCost<'a>,
    /// The arcs of all transitions so far. Each [`Transition`] has a range of them.
    arcs: Vec<ArcId>,
    /// The estimated coordinate count of the routed transitions so far, to fail before they exhaust
    /// memory.
    estimated_position_count: usize,
    // Buffers reused by each search.
    local_search: LocalDijkstra,
    start_labels: Vec<LocalLabel>,
    target_connectors: Vec<TargetConnector>,
    target_vertices: Vec<VertexId>,
}

impl<'a> TransitionRouter<'a> {
    /// Creates a router whose long-distance searches use `options`.
    pub fn new(
        backend: Backend<'a>,
        options: &'a RouteOptions,
        scratch: &'a mut Scratch,
    ) -> Result<Self, QueryError> {
        Ok(Self {
            snapper: Snapper::new(backend.map, &Default::default())?,
            path_search: PathSearch::new(backend, options, None, scratch)?,
            cost_model: TransitionCost::new(&backend.map.network),
            arcs: Vec::new(),
            estimated_position_count: 0,
            local_search: LocalDijkstra::default(),
            start_labels: Vec::new(),
            target_connectors: Vec::new(),
            target_vertices: Vec::new(),
        })
    }

    /// Returns the candidates on the `count` nearest usable edges within `radius_m` of `position`,
    /// nearest first. Each is at its edge's nearest point.
    pub fn find_candidates(
        &self,
        position: LonLat,
        count: usize,
        radius_m: f64,
    ) -> impl Iterator<Item = Candidate> + use<'a> {
        let network = self.cost_model.network;
        let edge_filter = |edge: EdgeId| {
            network.overlay.changed.is_empty() && !network.weights.has_limits
                || Direction::BOTH
                    .iter()
                    .any(|&direction| is_usable(network, edge.directed(direction)))
        };
        let stop = Stop::at(position);
        let points = Vec::from_iter(self.snapper.find_nearest_points(
            &stop,
            position,
            count,
            radius_m,
            edge_filter,
        ));
        points.into_iter().flat_map(move |point| Candidate::iter_directions(network, point))
    }

    /// Frees all transitions found so far, which invalidates them.
    pub fn clear(&mut self) {
        self.arcs.clear();
        self.estimated_position_count = 0;
    }

    /// Builds the route with a waypoint at each of `visits`, of which there are at least two.
    pub fn build_route(&self, visits: &[MatchedVisit<'_>]) -> Result<Route, QueryError> {
        let stops = Vec::from_iter(visits.iter().map(|&(position, ..)| Stop::at(position)));
        let to_snapped_point = |(position, candidate, _): &MatchedVisit<'_>| SnappedPoint {
            distance_m: position.distance_m(candidate.position()),
            ..candidate.point
        };
        let to_leg = |(_, candidate, transition): &MatchedVisit<'_>| {
            let leg_path = transition
                .and_then(|transition| self.to_leg_path(transition, candidate.edge_position));
            (leg_path.as_ref().map_or(Cost::ZERO, |leg_path| self.compute_cost(leg_path)), leg_path)
        };
        let points = Vec::from_iter(visits.iter().map(to_snapped_point));
        let legs = Vec::from_iter(visits[1..].iter().map(to_leg));
        let route = build_route(&self.path_search, &stops, &points, &legs)?;
        Ok(Route { optimal: false, ..route })
    }

    /// Returns the path of a transition that ends at `to`, or `None` if it does not move.
    fn to_leg_path(
        &self,
        Transition { from, arcs, .. }: &Transition,
        to: DirectedEdgePosition,
    ) -> Option<LegPath> {
        let has_moved = !arcs.is_empty() || from.offset_fraction < to.offset_fraction;
        has_moved.then(|| LegPath::new(*from, self.arcs[arcs.clone()].to_vec(), to))
    }

    /// Returns the uncapped cost of `leg_path`.
    fn compute_cost(&self, leg_path: &LegPath) -> Cost {
        let network = self.cost_model.network;
        // An arc includes the cost of the edge before its turn in an edge-based graph, and of the
        // edge after it in a node-based graph. So one edge is in no arc.
        let uncounted_edge = match network.metadata.graph_kind {
            GraphKind::EdgeBased => leg_path.to.edge,
            GraphKind::NodeBased => leg_path.from.edge,
        };
        let arc_costs =
            leg_path.iter_edges(network).zip(&leg_path.arcs).map(|((previous_edge, _), &arc)| {
                network.get_arc_cost(VertexId(previous_edge.0), arc).unwrap_or(Cost::OVERFLOW)
            });
        let total_cost =
            arc_costs.fold(network.get_edge_cost(uncounted_edge), |sum, cost| sum + cost);
        let cost_after_end =
            network.get_edge_cost(leg_path.to.edge) - leg_path.to.get_cost_from_start(network);
        total_cost
            .subtract_unless_overflow(leg_path.from.get_cost_from_start(network) + cost_after_end)
    }
}

/// The connector from the search graph to one target, with its capped cost.
struct TargetConnector {
    target: usize,
    connector: Connector,
    cost: Cost,
    length_m: f64,
}

impl TransitionRouter<'_> {
    /// Updates each of `targets` with the minimum-cost transition from any of `sources`, if that
    /// improves it. A target may be skipped if its cost plus emission cost exceeds the best by more
    /// than `margin_m`.
    ///
    /// One local Dijkstra search covers all targets. Its work grows with the area between them and
    /// the sources.
    pub fn find_transitions_local(
        &mut self,
        sources: &[TransitionSource],
        targets: &mut [TransitionTarget],
        margin_m: f64,
    ) {
        self.find_same_edge_transitions(sources, targets);
        let mut bound = self.compute_bound(targets, margin_m);
        self.local_search.clear();
        self.create_start_labels(sources, bound);
        self.start_labels.iter().for_each(|&start| self.local_search.push_label(start));
        self.create_target_connectors(targets);
        let vertices = self
            .target_connectors
            .iter()
            .map(|target_connector| target_connector.connector.seed.vertex);
        self.target_vertices.clear();
        self.target_vertices.extend(vertices);

        let cost_model = self.cost_model;
        let iter_arcs = |tail| {
            cost_model.network.search.iter_outgoing_arcs(tail).filter_map(move |(id, head)| {
                let (cost, length_m) = cost_model.measure_arc(tail, id)?;
                Some((id, Arc { head, cost }, length_m))
            })
        };
        while let Some(label) = self.local_search.settle_next(bound, iter_arcs) {
            if !self.target_vertices.contains(&label.vertex) {
                continue;
            }
            for target_connector in self
                .target_connectors
                .iter()
                .filter(|entry| entry.connector.seed.vertex == label.vertex)
            {
                let cost_m = self.cost_model.cost_to_metres(label.cost + target_connector.cost);
                let append_path = |arcs: &mut _| self.local_search.reconstruct_path(&label, arcs);
                target_connector.try_update_target(
                    &label,
                    cost_m,
                    sources,
                    targets,
                    &mut self.arcs,
                    append_path,
                );
            }
            bound = self.compute_bound(targets, margin_m);
        }
    }

    /// Like [`Self::find_transitions_local`], but for any distance, with one route search per target.
    /// Each path is the shortest by the map's uncapped cost.
    pub fn find_transitions_by_route(
        &mut self,
        sources: &[TransitionSource],
        targets: &mut [TransitionTarget],
    ) -> Result<(), QueryError> {
        self.find_same_edge_transitions(sources, targets);
        self.create_start_labels(sources, Cost::UNREACHED);
        self.create_target_connectors(targets);
        let to_seed = |start: &LocalLabel| Seed { vertex: start.vertex, cost: start.cost };
        let (source_seeds, mut path) =
            (Vec::from_iter(self.start_labels.iter().map(to_seed)), Vec::new());
        for target_connector in &self.target_connectors {
            let target_seed = Seed { cost: Cost::ZERO, ..target_connector.connector.seed };
            let Some(result) = self.path_search.find_path(
                [&source_seeds, &[target_seed]],
                [false; 2],
                &mut path,
            )?
            else {
                continue;
            };
            let start = self.start_labels[result.source];
            let Some(end) =
                path.iter().try_fold(start, |label, &arc| self.extend_label(label, arc))
            else {
                continue;
            };
            let cost_m = self.cost_model.cost_to_metres(end.cost + target_connector.cost);
            let append_path = |arcs: &mut Vec<_>| arcs.extend(start.arc.iter().chain(&path));
            target_connector.try_update_target(
                &end,
                cost_m,
                sources,
                targets,
                &mut self.arcs,
                append_path,
            );
        }
        // The transitions of one step have nearly equal lengths, so any one approximates the one
        // finally chosen.
        if let Some(transition) = targets.iter().find_map(|target| target.transition.as_ref()) {
            self.estimated_position_count += self.count_positions(transition);
        }
        self.path_search.options().check_progress(self.estimated_position_count)
    }

    /// Counts the shape segments on the edges that `transition` traverses completely.
    fn count_positions(&self, transition: &Transition) -> usize {
        let network = self.cost_model.network;
        let count_segments = |&arc: &ArcId| {
            network.roads.get_shape(network.get_entered_edge(arc).edge()).segment_count()
        };
        self.arcs[transition.arcs.clone()].iter().rev().skip(1).map(count_segments).sum()
    }

    /// Finds the transitions that stay within one edge, which a graph search cannot find.
    fn find_same_edge_transitions(
        &self,
        sources: &[TransitionSource],
        targets: &mut [TransitionTarget],
    ) {
        for (source, TransitionSource { candidate, initial_cost_m, max_length_m }) in
            sources.iter().enumerate()
        {
            let from = candidate.edge_position;
            for target in
                targets.iter_mut().filter(|target| target.candidate.edge_position.edge == from.edge)
            {
                let to = &target.candidate.edge_position;
                let Some(cost) = from.get_direct_cost(self.cost_model.network, to) else {
                    continue;
                };
                let (capped_cost, length_m) = self.cost_model.measure_edge_range(
                    from.edge,
                    [from.offset_fraction, to.offset_fraction],
                    cost,
                );
                let cost_m = initial_cost_m + self.cost_model.cost_to_metres(capped_cost);
                if cost_m < target.cost_m && length_m <= *max_length_m {
                    (target.cost_m, target.transition) =
                        (cost_m, Some(Transition { source, from, arcs: 0..0 }));
                }
            }
        }
    }

    /// Returns the cost at or above which no path can improve a target within `margin_m` of the best.
    fn compute_bound(&self, targets: &[TransitionTarget], margin_m: f64) -> Cost {
        let best_m = targets
            .iter()
            .map(|target| target.cost_m + target.emission_cost_m)
            .fold(f64::INFINITY, f64::min);
        let target_bounds_m = targets
            .iter()
            .map(|target| target.cost_m.min(best_m + margin_m - target.emission_cost_m));
        self.cost_model.metres_to_cost(target_bounds_m.fold(0.0, f64::max).min(f64::from(u32::MAX)))
    }

    /// Fills `start_labels` with a label per connector of each source whose initial cost is below
    /// `bound`.
    fn create_start_labels(&mut self, sources: &[TransitionSource], bound: Cost) {
        self.start_labels.clear();
        for (source, TransitionSource { candidate, initial_cost_m, max_length_m }) in
            (0..).zip(sources)
        {
            let initial_cost = self.cost_model.metres_to_cost(*initial_cost_m);
            if initial_cost >= bound {
                continue;
            }
            for connector in &candidate.edge_position.get_source_connectors(self.cost_model.network)
            {
                let (cost, length_m) =
                    self.cost_model.measure_source_connector(&candidate.edge_position, connector);
                self.start_labels.push(LocalLabel {
                    vertex: connector.seed.vertex,
                    cost: initial_cost + cost,
                    remaining_length: max_length_m - length_m,
                    source,
                    parent: None,
                    arc: connector.arc,
                });
            }
        }
    }

    /// Fills `target_connectors`. A target at the very start of its edge gets none, so that no
    /// transition ends with a turn onto a road that it does not travel. The candidate at the end of
    /// the preceding edge represents it.
    fn create_target_connectors(&mut self, targets: &[TransitionTarget]) {
        self.target_connectors.clear();
        for (target, edge_position) in
            targets.iter().map(|target| &target.candidate.edge_position).enumerate()
        {
            if edge_position.offset_fraction > 0.0
                && let Some(connector) = edge_position.get_target_connector(self.cost_model.network)
            {
                let (cost, length_m) =
                    self.cost_model.measure_target_connector(edge_position, &connector);
                self.target_connectors.push(TargetConnector { target, connector, cost, length_m });
            }
        }
    }

    /// Returns `label` extended along `arc`, or `None` if the arc is closed or avoided.
    fn extend_label(&self, label: LocalLabel, arc: ArcId) -> Option<LocalLabel> {
        let (cost, length_m) = self.cost_model.measure_arc(label.vertex, arc)?;
        let vertex = self.cost_model.network.search.get_head(arc);
        Some(LocalLabel {
            vertex,
            cost: label.cost + cost,
            remaining_length: label.remaining_length - length_m,
            ..label
        })
    }
}

impl TargetConnector {
    /// Sets the target's transition to the path through `label`, if `cost_m` improves it and the
    /// length limit holds. `append_path` appends the arcs up to `label`.
    fn try_update_target(
        &self,
        label: &LocalLabel,
        cost_m: f64,
        sources: &[TransitionSource],
        targets: &mut [TransitionTarget],
        arcs: &mut Vec<ArcId>,
        append_path: impl FnOnce(&mut Vec<ArcId>),
    ) {
        let (target, source, start) =
            (&mut targets[self.target], label.source as usize, arcs.len());
        if cost_m < target.cost_m && self.length_m <= label.remaining_length {
            append_path(arcs);
            arcs.extend(self.connector.arc);
            let transition = Transition {
                source,
                from: sources[source].candidate.edge_position,
                arcs: start..arcs.len(),
            };
            (target.cost_m, target.transition) = (cost_m, Some(transition));
        }
    }
}

//! The parts of an isochrone search that differ when weights follow the clock.

use wayline_graph::{
    Access, Arc, ArcId, Centiseconds, Cost, DirectedEdge, Direction, GraphKind, Network, VertexId,
};
use wayline_search::{LimitGraph, Potential, Seed, TimedCost};

use crate::snap::{DirectedEdgePosition, SnappedPoint};
use crate::timed::Clock;

/// Half the penalty for entering a road that is not open to through traffic.
const PENALTY_THRESHOLD: Cost = Cost(Access::DESTINATION_PENALTY.0 / 2);
/// The number of halvings that find how much of an edge is within a limit.
const BISECTION_COUNT: usize = 20;

/// A search from or to the origin at a time. Its limited quantity is the elapsed time.
#[derive(Clone, Copy)]
pub struct TimedView<'a> {
    pub clock: Clock<'a>,
    /// The time at the origin.
    pub time: Centiseconds,
    /// Whether the view has only the avoided edges, or only the others.
    pub follows_avoided_edges: bool,
}

impl TimedView<'_> {
    fn to_label(self, cost: Cost, elapsed: u32) -> TimedCost {
        TimedCost { cost, time: self.clock.advance_time(self.time, Centiseconds(elapsed)).0 }
    }

    /// Extends `label` by `fractions` of `edge`, and calls `visit` with each vertex that follows, its cost
    /// and its elapsed time. In an edge-based graph, `vertex` is that of `edge`, and a label applies to the end of its
    /// edge that is nearer to the origin.
    #[inline]
    fn follow_edge(
        &self,
        (vertex, edge): (VertexId, DirectedEdge),
        fractions: [f64; 2],
        label: TimedCost,
        mut visit: impl FnMut(Seed, u32),
    ) {
        let (clock, network) = (&self.clock, self.clock.network);
        let Some(traversal) = clock.traverse_edge(edge, fractions, Centiseconds(label.time)) else {
            return;
        };
        let label = clock.extend_label(label, traversal);
        let mut follow_turn = |arc: Option<ArcId>, vertex| {
            let turn = arc.map_or(Some(Default::default()), |arc| {
                clock.traverse_turn(arc, Centiseconds(label.time))
            });
            if let Some(TimedCost { cost, time }) = turn.map(|turn| clock.extend_label(label, turn))
            {
                visit(Seed { vertex, cost }, time.abs_diff(self.time.0));
            }
        };
        match (network.metadata.graph_kind, clock.direction) {
            (GraphKind::EdgeBased, Direction::Forward) => network
                .search
                .iter_outgoing_arcs(vertex)
                .for_each(|(arc, head)| follow_turn(Some(arc), head)),
            (GraphKind::EdgeBased, Direction::Backward) => {
                network.for_each_incoming_arc(vertex, |tail, arc| follow_turn(Some(arc), tail))
            }
            (GraphKind::NodeBased, Direction::Forward) => {
                follow_turn(None, VertexId(network.roads.get_end(edge).0))
            }
            (GraphKind::NodeBased, Direction::Backward) => network
                .find_arc(edge)
                .into_iter()
                .for_each(|(tail, arc)| follow_turn(Some(arc), tail)),
        }
    }

    /// Yields the ends of the edges into `point`'s junction that are closed on `snapshot`, but that an
    /// inbound route may have entered earlier.
    pub fn iter_closing_positions(
        &self,
        snapshot: &Network<'_>,
        point: &SnappedPoint,
    ) -> impl Iterator<Item = DirectedEdgePosition> {
        let junction = point.junction.filter(|_| self.clock.direction == Direction::Backward);
        let edges = junction
            .into_iter()
            .flat_map(|junction| snapshot.roads.outgoing_edges.iter_list(junction))
            .map(|edge| edge.reversed());
        let edges = edges.filter(|&edge| {
            self.clock.is_timed(edge)
                && !snapshot.is_open(edge)
                && !snapshot.overlay.avoided.contains(edge)
        });
        edges.map(|edge| DirectedEdgePosition::new(edge, 1.0))
    }

    /// Appends the seeds of the `positions` of `point`, each with its elapsed time.
    pub fn append_seeds(
        &self,
        point: &SnappedPoint,
        positions: &[DirectedEdgePosition],
        seeds: &mut Vec<(Seed, u32)>,
    ) {
        let Clock { network, direction, .. } = self.clock;
        for position in positions {
            let (edge, offset) = (position.edge, position.offset_fraction);
            let mut append = |vertex, fractions, cost| {
                self.follow_edge(
                    (vertex, edge),
                    fractions,
                    self.to_label(cost, 0),
                    |seed, elapsed| seeds.push((seed, elapsed)),
                )
            };
            match (direction, network.metadata.graph_kind) {
                (Direction::Forward, _) => {
                    let penalty = point.junction.map(|junction| {
                        self.clock.get_departure_penalty(junction, edge, self.time)
                    });
                    append(VertexId(edge.0), [offset, 1.0], penalty.unwrap_or_default())
                }
                (_, GraphKind::EdgeBased) => network
                    .search
                    .iter_edge_vertices(edge)
                    .for_each(|vertex| append(vertex, [0.0, offset], Cost::ZERO)),
                (_, GraphKind::NodeBased) => append(VertexId(0), [0.0, offset], Cost::ZERO),
            }
        }
    }

    /// Returns the delay of the turn of `arc` after `elapsed` time, unless it is prohibited then.
    pub fn get_turn_delay(&self, arc: ArcId, elapsed: u32) -> Option<u32> {
        let time = self.clock.advance_time(self.time, Centiseconds(elapsed));
        self.clock.traverse_turn(arc, time).map(|turn| turn.duration.0)
    }

    /// Returns the fraction of `edge` that is within `limit`, if the search reaches it after `elapsed`
    /// time, `start_fraction` along it.
    pub fn get_reachable_fraction(
        &self,
        edge: DirectedEdge,
        start_fraction: f64,
        elapsed: u32,
        limit: u32,
    ) -> f64 {
        let time = self.clock.advance_time(self.time, Centiseconds(elapsed));
        let is_reachable = |end: f64| {
            let fractions = match self.clock.direction {
                Direction::Forward => [start_fraction, end],
                Direction::Backward => [1.0 - end, 1.0 - start_fraction],
            };
            self.clock
                .traverse_edge(edge, fractions, time)
                .is_some_and(|traversal| traversal.duration.0 <= limit - elapsed)
        };
        if is_reachable(1.0) {
            return 1.0;
        }
        let [mut low, mut high] = [start_fraction, 1.0];
        for _ in 0..BISECTION_COUNT {
            let middle = (low + high) / 2.0;
            *if is_reachable(middle) { &mut low } else { &mut high } = middle;
        }
        low - start_fraction
    }
}

impl LimitGraph for TimedView<'_> {
    #[inline]
    fn for_each_arc(&self, vertex: VertexId, elapsed: u32, mut visit: impl FnMut(Arc, u32)) {
        let (clock, network, label) =
            (&self.clock, self.clock.network, self.to_label(Cost::ZERO, elapsed));
        if network.metadata.graph_kind == GraphKind::EdgeBased {
            let edge = network.search.get_edge(vertex);
            if network.overlay.avoided.contains(edge) == self.follows_avoided_edges {
                self.follow_edge(
                    (vertex, edge),
                    [0.0, 1.0],
                    label,
                    |Seed { vertex: head, cost }, total| {
                        visit(Arc { head, cost }, total.saturating_sub(elapsed))
                    },
                );
            }
            return;
        }
        let is_included =
            |tail, arc, _| network.is_avoided(tail, arc) == self.follows_avoided_edges;
        clock.follow_arcs(vertex, label, is_included, |_, head, TimedCost { cost, time }| {
            visit(Arc { head, cost }, time.abs_diff(label.time))
        });
    }

    #[inline(always)]
    fn prefetch_arcs(&self, tail: VertexId) {
        self.clock.prefetch_arcs(tail);
    }
}

/// The costs at the origin's time, plus a margin. Costs change over time, so these can show only that a
/// path has an access penalty which the best one lacks.
pub struct PenaltyPotential<P>(pub P);

impl<P: Potential> Potential for PenaltyPotential<P> {
    fn estimate_cost(&mut self, vertex: VertexId) -> Cost {
        let cost = self.0.estimate_cost(vertex);
        cost.max(cost + PENALTY_THRESHOLD)
    }
}

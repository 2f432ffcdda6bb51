//! The access, durations and costs of a network: its weights, with its overlay and current speeds.
//!
//! Queries read weights through these methods, so a change has the same effect whether it belongs
//! to one request or is stored in the file. The cost of an arc is that of its edge plus that of its
//! turn.

use rayon::prelude::*;

use crate::{
    Access, ArcId, BitSet, Centiseconds, Cost, Decimetres, DirectedEdge, DirectionalAttributes,
    DurationDistance, GraphKind, Id, JunctionId, Metric, Network, VertexId,
    inherit_corruption_handler, prefetch,
};

/// The cost multiplier of an avoided edge. Only the ends of a route use such edges, and this makes
/// the route leave them as soon as possible.
const AVOIDED_COST_FACTOR: u64 = 100;

impl Network<'_> {
    /// Whether `edge` is open under the profile, the closures and the vehicle.
    #[inline]
    pub fn is_open(&self, edge: DirectedEdge) -> bool {
        self.get_access(edge) != Access::Closed && !self.overlay.closed.contains(edge)
    }

    /// Returns the access level of `edge` for the profile and the vehicle.
    #[inline]
    pub fn get_access(&self, edge: DirectedEdge) -> Access {
        self.weights.get_attributes(edge).access()
    }

    /// Returns the access level of an endpoint at `junction`: that of its least restricted edge.
    /// Inside a restricted area, edges below [`Access::Destination`], such as driveways, are
    /// ignored.
    pub fn get_node_access(&self, junction: JunctionId) -> Access {
        self.find_node_access(junction, |edge| self.get_access(edge))
    }

    /// Like [`Self::get_node_access`], with the access levels that `get_access` returns.
    #[inline]
    pub fn find_node_access(
        &self,
        junction: JunctionId,
        get_access: impl Fn(DirectedEdge) -> Access,
    ) -> Access {
        let incident_edges =
            self.roads.outgoing_edges.iter_list(junction).flat_map(|edge| [edge, edge.reversed()]);
        let min_access = if self.weights.restricted_area_nodes.contains(junction) {
            Access::Destination
        } else {
            Access::Open
        };
        incident_edges
            .map(get_access)
            .filter(|&access| access >= min_access)
            .min()
            .unwrap_or(Access::Closed)
    }

    /// Returns the duration of the whole of `edge`, with any current speed applied.
    #[inline]
    pub fn get_duration(&self, edge: DirectedEdge) -> Centiseconds {
        let current = self.speeds.durations.get(edge.index()).copied();
        current.unwrap_or_else(|| self.weights.get_duration(edge))
    }

    /// Returns the [duration](Self::get_duration) and the distance of the whole of `edge`.
    #[inline]
    pub fn get_duration_distance(&self, edge: DirectedEdge) -> DurationDistance {
        let distance = self.roads.edges[edge.edge()].length;
        DurationDistance { duration: self.get_duration(edge), distance }
    }

    /// Returns the cost of the whole of `edge`, without turn costs.
    #[inline]
    pub fn get_edge_cost(&self, edge: DirectedEdge) -> Cost {
        self.apply_avoidance(edge, self.get_travel_cost(edge))
    }

    /// Returns the `cost` of travel on `edge`, multiplied if the edge is avoided.
    #[inline]
    pub fn apply_avoidance(&self, edge: DirectedEdge, cost: Cost) -> Cost {
        if self.overlay.avoided.contains(edge) {
            Cost::from_saturating(u64::from(cost.0) * AVOIDED_COST_FACTOR)
        } else {
            cost
        }
    }

    /// Returns the cost of the whole of `edge` if it were not avoided.
    #[inline(always)]
    pub fn get_travel_cost(&self, edge: DirectedEdge) -> Cost {
        if self.metadata.metric == Metric::Weight {
            return self.metadata.scale.to_cost(self.roads.weights[edge]);
        }
        let get_length = || self.roads.edges[edge.edge()].length;
        self.compute_travel_cost(
            self.weights.get_attributes(edge),
            || self.get_duration(edge),
            get_length,
        )
    }

    /// Returns the cost of a duration and a length on a road with `attributes`, under the time or the
    /// distance metric.
    #[inline(always)]
    pub fn compute_travel_cost(
        &self,
        attributes: &DirectionalAttributes,
        get_duration: impl Fn() -> Centiseconds,
        get_length: impl Fn() -> Decimetres,
    ) -> Cost {
        let (base_cost, cost_per_decimetre) = if self.metadata.metric == Metric::Time {
            let duration = u64::from(get_duration().0);
            let percent = u64::from(attributes.cost_factor_percent);
            (Cost::from_saturating(duration * percent / 100), self.weights.cost_per_decimetre)
        } else {
            (Cost(get_length().0), 0.0)
        };
        let mut cost = base_cost;
        if attributes.rule_cost_factor != 1.0 {
            // No factor makes an edge free, so that the A* heuristic stays positive.
            cost = cost.scale_by(attributes.rule_cost_factor.into()).max(cost.min(Cost(1)));
        }
        if cost_per_decimetre > 0.0 {
            cost += Cost(get_length().0).scale_by(cost_per_decimetre);
        }
        cost
    }

    /// Returns the time that the turn of `arc` takes.
    #[inline]
    pub fn get_turn_delay(&self, arc: ArcId) -> Centiseconds {
        self.weights.turns.get(arc).delay
    }

    /// Returns the cost of the turn of `arc`, an outgoing arc of `tail`, or `None` if the arc is
    /// closed.
    #[inline]
    pub fn get_turn_cost(&self, tail: VertexId, arc: ArcId) -> Option<Cost> {
        let (turn, edge) = (self.weights.turns.get(arc), self.get_arc_edge(tail, arc));
        let closed = &self.overlay.closed;
        let has_closure = self.overlay.changed.contains(edge)
            && (closed.contains(edge) || closed.contains(self.get_entered_edge(arc)));
        (turn.is_open() && !has_closure).then_some(turn.cost)
    }

    /// Returns the cost of `arc`, an outgoing arc of `tail`, or `None` if it is closed.
    #[inline]
    pub fn get_arc_cost(&self, tail: VertexId, arc: ArcId) -> Option<Cost> {
        Some(self.get_turn_cost(tail, arc)? + self.get_edge_cost(self.get_arc_edge(tail, arc)))
    }

    /// Whether `arc`, an outgoing arc of `tail`, traverses an avoided edge.
    #[inline]
    pub fn is_avoided(&self, tail: VertexId, arc: ArcId) -> bool {
        self.overlay.avoided.contains(self.get_arc_edge(tail, arc))
    }

    /// Calls `visit` with each outgoing arc of `tail` and its cost for through traffic: a closed or
    /// avoided arc costs [`Cost::UNREACHED`].
    #[inline(always)]
    pub fn for_each_through_cost(&self, tail: VertexId, mut visit: impl FnMut(ArcId, Cost)) {
        let (arcs, turns) = (self.search.heads.get_range(tail), &self.weights.turns);
        // In an edge-based graph, the arcs of a vertex share their edge.
        if self.metadata.graph_kind == GraphKind::EdgeBased
            && let edge = self.search.get_edge(tail)
            && !self.overlay.changed.contains(edge)
        {
            let edge_cost = self.get_travel_cost(edge);
            for (arc, &turn) in arcs.clone().zip(turns.arc_turns.slice(arcs)) {
                let turn_cost = turns.table[turn].cost;
                visit(ArcId::from_index(arc), turn_cost.max(edge_cost + turn_cost));
            }
            return;
        }
        for arc in arcs.map(ArcId::from_index) {
            let cost = self.get_arc_cost(tail, arc).filter(|_| !self.is_avoided(tail, arc));
            visit(arc, cost.unwrap_or(Cost::UNREACHED));
        }
    }

    /// Prefetches the weights of the outgoing arcs of `tail`.
    #[inline(always)]
    pub fn prefetch_weights(&self, tail: VertexId) {
        let first_arc = self.search.heads.offsets.get(tail) as usize;
        prefetch(&self.weights.turns.arc_turns, first_arc);
        match self.metadata.graph_kind {
            GraphKind::EdgeBased => {
                prefetch(&self.weights.edges, tail.index() / 2);
                if !self.speeds.durations.is_empty() {
                    prefetch(&self.speeds.durations, tail.index());
                }
            }
            GraphKind::NodeBased => prefetch(&self.search.arc_edges, first_arc),
        }
    }

    /// Returns the duration and distance of `arc`, an outgoing arc of `tail`.
    #[inline]
    pub fn get_arc_totals(&self, tail: VertexId, arc: ArcId) -> DurationDistance {
        self.get_duration_distance(self.get_arc_edge(tail, arc))
            + DurationDistance::from_duration(self.get_turn_delay(arc))
    }

    /// Returns the edges whose arcs have another cost or duration in `other`, which is this network
    /// with other weights. Runs in the current rayon pool.
    pub fn find_changed_edges(&self, other: &Network<'_>) -> BitSet<'static, DirectedEdge> {
        let find_change = |tail| {
            let mut arcs = self.search.iter_outgoing_arcs(VertexId::from_index(tail));
            arcs.find_map(|(arc, _)| {
                let edge = self.get_arc_edge(VertexId::from_index(tail), arc);
                let [old, new] = [self, other].map(|network| {
                    let turn = network.weights.turns.get(arc);
                    let get_weights =
                        || (network.get_travel_cost(edge), network.get_duration(edge));
                    turn.is_open().then(|| (*turn, get_weights()))
                });
                (old != new).then_some(edge)
            })
        };
        let tails = (0..self.search.vertex_count()).into_par_iter().with_min_len(1 << 14);
        let edges: Vec<_> = tails.filter_map(inherit_corruption_handler(find_change)).collect();
        BitSet::from_iter(edges)
    }
}

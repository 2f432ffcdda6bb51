//! The transition cost: the map's cost, with its penalties capped.
//!
//! Travellers mostly take low-cost paths, so transitions use the map's cost. But a trace shows where
//! someone actually went, even on a private or congested road, so the extra cost of such roads is
//! capped.

use wayline_graph::{Access, ArcId, Cost, DirectedEdge, Direction, EdgeId, Id, Network, VertexId};

use crate::snap::{Connector, DirectedEdgePosition};

/// The number of edges sampled to estimate the median cost per metre.
const SAMPLE_SIZE: usize = 31;
/// The cap on an edge's cost per metre, as a multiple of the median.
const MAX_COST_FACTOR: f64 = 2.0;
/// The cost of entering a restricted road, in metres of median road.
const RESTRICTED_ENTRY_COST_M: f64 = 60.0;

#[derive(Clone, Copy)]
pub struct TransitionCost<'a> {
    pub network: &'a Network<'a>,
    median_cost_per_m: f64,
}

impl<'a> TransitionCost<'a> {
    pub fn new(network: &'a Network<'a>) -> Self {
        let edge_count = network.roads.edges.len();
        let get_cost_per_m = |edge| {
            let directions =
                Direction::BOTH.map(|direction| EdgeId::from_index(edge).directed(direction));
            let edge = directions.into_iter().find(|&edge| network.weights.is_open(edge))?;
            let cost_per_m =
                f64::from(network.get_edge_cost(edge).0) / get_edge_length_m(network, edge);
            cost_per_m.is_normal().then_some(cost_per_m)
        };
        let mut sample = Vec::from_iter(
            (0..edge_count)
                .step_by(edge_count.div_ceil(SAMPLE_SIZE).max(1))
                .filter_map(get_cost_per_m),
        );
        sample.sort_unstable_by(f64::total_cmp);
        Self { network, median_cost_per_m: sample.get(sample.len() / 2).copied().unwrap_or(1.0) }
    }

    /// Returns the cost of `metres` of road at the median cost per metre.
    #[inline]
    pub fn metres_to_cost(&self, metres: f64) -> Cost {
        Cost(1).scale_by(metres * self.median_cost_per_m)
    }

    /// The inverse of [`Self::metres_to_cost`].
    #[inline]
    pub fn cost_to_metres(&self, cost: Cost) -> f64 {
        f64::from(cost.0) / self.median_cost_per_m
    }

    /// Returns the capped cost and the length in metres of `edge` between the fractions `start` and
    /// `end`, plus a turn. `cost` is their uncapped total.
    #[inline]
    pub fn measure_edge_range(
        &self,
        edge: DirectedEdge,
        [start, end]: [f64; 2],
        cost: Cost,
    ) -> (Cost, f64) {
        let length_m = get_edge_length_m(self.network, edge) * (end - start);
        let max_cost = self.metres_to_cost(length_m * MAX_COST_FACTOR);
        let min_entry_penalty = Access::Open.get_entry_penalty(Access::Discouraged);
        if cost <= max_cost && cost < min_entry_penalty {
            return (cost, length_m);
        }
        let [start, end] =
            [start, end].map(|fraction| self.network.to_cost_fraction(edge, fraction));
        let travel_cost = self.network.get_edge_cost(edge).scale_by(end - start);
        let turn_cost = cost - travel_cost;
        let turn_cost = if turn_cost < min_entry_penalty {
            turn_cost
        } else {
            self.metres_to_cost(RESTRICTED_ENTRY_COST_M)
        };
        (travel_cost.min(max_cost) + turn_cost, length_m)
    }

    /// Returns the capped cost and the length in metres of `arc`, or `None` if it is closed or
    /// avoided.
    #[inline]
    pub fn measure_arc(&self, tail: VertexId, arc: ArcId) -> Option<(Cost, f64)> {
        let network = self.network;
        let cost = network.get_arc_cost(tail, arc).filter(|_| !network.is_avoided(tail, arc))?;
        Some(self.measure_edge_range(network.get_arc_edge(tail, arc), [0.0, 1.0], cost))
    }

    /// Returns the capped cost and the length in metres from `edge_position` to the graph along
    /// `connector`.
    pub fn measure_source_connector(
        &self,
        edge_position: &DirectedEdgePosition,
        connector: &Connector,
    ) -> (Cost, f64) {
        self.measure_edge_range(
            edge_position.edge,
            [edge_position.offset_fraction, 1.0],
            connector.seed.cost,
        )
    }

    /// Returns the capped cost and the length in metres from the graph to `edge_position` along
    /// `connector`.
    pub fn measure_target_connector(
        &self,
        edge_position: &DirectedEdgePosition,
        connector: &Connector,
    ) -> (Cost, f64) {
        self.measure_edge_range(
            edge_position.edge,
            [0.0, edge_position.offset_fraction],
            connector.seed.cost,
        )
    }
}

#[inline]
fn get_edge_length_m(network: &Network<'_>, edge: DirectedEdge) -> f64 {
    network.roads.edges[edge.edge()].length.metres()
}

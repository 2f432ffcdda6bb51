//! The path of one leg, as arcs of the search graph.

use wayline_graph::{ArcId, Centiseconds, Cost, DirectedEdge, DurationDistance, Network};

use crate::snap::DirectedEdgePosition;

/// The cost and the path of a leg. A leg between coincident points has no path.
pub type PlannedLeg = (Cost, Option<LegPath>);

/// The unpacked path from one edge position to another.
pub struct LegPath {
    pub from: DirectedEdgePosition,
    /// Each arc leads onto one more edge.
    pub arcs: Vec<ArcId>,
    pub to: DirectedEdgePosition,
    /// With a time: the duration of the first edge, and then of each turn and of the edge after it.
    /// Otherwise it is empty, and the network has the durations.
    pub durations: Vec<Centiseconds>,
}

impl LegPath {
    pub fn new(from: DirectedEdgePosition, arcs: Vec<ArcId>, to: DirectedEdgePosition) -> Self {
        Self { from, arcs, to, durations: Vec::new() }
    }

    /// Yields each edge of the path, with the delay of the turn onto it.
    pub fn iter_edges(
        &self,
        network: &Network<'_>,
    ) -> impl Iterator<Item = (DirectedEdge, Centiseconds)> {
        let get_edge_and_delay =
            |&arc: &ArcId| (network.get_entered_edge(arc), network.get_turn_delay(arc));
        [(self.from.edge, Centiseconds::ZERO)]
            .into_iter()
            .chain(self.arcs.iter().map(get_edge_and_delay))
    }

    /// Returns the fractions of the edge at `index` at which the path enters and leaves it.
    pub fn get_fraction_range(&self, index: usize) -> [f64; 2] {
        let start = if index == 0 { self.from.offset_fraction } else { 0.0 };
        [start, if index == self.arcs.len() { self.to.offset_fraction } else { 1.0 }]
    }

    /// Returns the sum of the edges' unrounded weights, counting the first and last edge in part.
    pub fn compute_weight(&self, network: &Network<'_>) -> f64 {
        let get_partial_weight = |(index, (edge, _))| {
            let [start, end] = self.get_fraction_range(index);
            network.roads.weights[edge] * (end - start)
        };
        self.iter_edges(network).enumerate().map(get_partial_weight).sum()
    }

    /// Returns the path's total duration and distance.
    pub fn compute_duration_distance(&self, network: &Network<'_>) -> DurationDistance {
        let (mut total, mut last_edge) = (DurationDistance::ZERO, DurationDistance::ZERO);
        for (edge, turn_delay) in self.iter_edges(network) {
            total = total + last_edge + DurationDistance::from_duration(turn_delay);
            last_edge = network.get_duration_distance(edge);
        }
        if total.has_overflow() {
            total
        } else {
            total + self.to.get_duration_distance_from_start(network)
                - self.from.get_duration_distance_from_start(network)
        }
    }
}

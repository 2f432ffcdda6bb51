//! Map matching candidates: snapped points with a direction of travel.

use wayline_graph::{DirectedEdge, EdgeId, LonLat, Network};

use crate::snap::{DirectedEdgePosition, SnappedPoint};

/// A point on one directed edge. Unlike a route's endpoint, it stays on that edge even at a junction.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub(super) point: SnappedPoint,
    pub(super) edge_position: DirectedEdgePosition,
}

impl Candidate {
    /// Returns a candidate for each direction of travel at `point` that the network and its changes
    /// allow.
    pub(super) fn iter_directions(
        network: &Network<'_>,
        point: SnappedPoint,
    ) -> impl Iterator<Item = Self> {
        let edge_positions =
            DirectedEdgePosition::list_arrivals(network, &SnappedPoint { junction: None, ..point });
        let usable = edge_positions
            .into_iter()
            .filter(|edge_position| is_usable(network, edge_position.edge));
        usable.map(move |edge_position| Self { point, edge_position })
    }

    /// The snapped position.
    #[inline]
    pub fn position(&self) -> LonLat {
        self.point.position.to_degrees()
    }

    /// The distance in metres from the measured position.
    #[inline]
    pub fn distance_m(&self) -> f64 {
        self.point.distance_m
    }

    /// The edge that the candidate is on.
    #[inline]
    pub fn edge(&self) -> EdgeId {
        self.edge_position.edge.edge()
    }

    /// Whether `other` is on the same directed edge, at or behind this candidate.
    #[inline]
    pub fn has_passed(&self, network: &Network<'_>, other: &Self) -> bool {
        self.edge_position.edge == other.edge_position.edge
            && other.edge_position.get_direct_cost(network, &self.edge_position).is_some()
    }

    /// Returns the candidates after a U-turn here. There are none at a junction, whose turns are in
    /// the graph.
    pub fn iter_u_turns(&self, network: &Network<'_>) -> impl Iterator<Item = Self> {
        let edge_positions = self.edge_position.iter_reversed(network);
        edge_positions
            .filter(|edge_position| {
                self.point.junction.is_none() && is_usable(network, edge_position.edge)
            })
            .map(|edge_position| Self { edge_position, ..*self })
    }
}

/// Whether `edge` is open and not avoided.
pub(super) fn is_usable(network: &Network<'_>, edge: DirectedEdge) -> bool {
    network.is_open(edge) && !network.overlay.avoided.contains(edge)
}

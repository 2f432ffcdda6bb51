//! A candidate route as an edge list, without geometry.

use wayline_graph::{Cost, Decimetres, DirectedEdge, JunctionId, Network};

use super::via::Via;
use crate::route::{LegPath, PlannedLeg};

/// A path from the source to the target.
pub struct CandidatePath {
    pub(super) leg: PlannedLeg,
    /// The edges in travel order. Empty if the source and target coincide.
    pub edges: Vec<PathEdge>,
}

/// An edge of a [`CandidatePath`], or the travelled part of it.
#[derive(Clone, Copy, Debug)]
pub struct PathEdge {
    /// The edge, in the direction of travel.
    pub edge: DirectedEdge,
    /// The start and end junctions, each `None` if the path does not reach it.
    pub ends: [Option<JunctionId>; 2],
    /// The cost of the edge and the turn onto it, without access penalties. 0 on an avoided edge.
    pub base_cost: Cost,
    /// The travelled length.
    pub length: Decimetres,
}

impl CandidatePath {
    pub(super) fn new(network: &Network<'_>, leg: PlannedLeg) -> Self {
        Self {
            edges: leg
                .1
                .as_ref()
                .map(|leg_path| collect_edges(network, leg_path))
                .unwrap_or_default(),
            leg,
        }
    }

    /// The total cost, including all penalties.
    pub fn cost(&self) -> Cost {
        self.leg.0
    }

    /// Whether this is a shortest path through the junction of `via`.
    pub fn is_shortest_via(&self, network: &Network<'_>, via: &Via) -> bool {
        let visits_junction =
            |junction| self.edges.iter().any(|path_edge| path_edge.ends.contains(&Some(junction)));
        via.cost == self.cost() && visits_junction(network.get_junction(via.vertex))
    }
}

fn collect_edges(network: &Network<'_>, leg_path: &LegPath) -> Vec<PathEdge> {
    let Network { roads, overlay, metadata, .. } = network;
    let to_path_edge = |(index, (edge, turn_delay))| {
        let ([start, end], is_avoided) =
            (leg_path.get_fraction_range(index), overlay.avoided.contains(edge));
        let (mut base_cost, mut length) =
            (network.get_edge_cost(edge), roads.edges[edge.edge()].length);
        if end - start < 1.0 {
            let cost_fraction =
                network.to_cost_fraction(edge, end) - network.to_cost_fraction(edge, start);
            (base_cost, length) = (base_cost.scale_by(cost_fraction), length.scale_by(end - start));
        }
        PathEdge {
            edge,
            ends: [
                (start == 0.0).then(|| roads.get_start(edge)),
                (end == 1.0).then(|| roads.get_end(edge)),
            ],
            base_cost: if is_avoided {
                Cost::ZERO
            } else {
                base_cost + wayline_graph::compute_turn_cost(metadata.metric, turn_delay, false)
            },
            length,
        }
    };
    leg_path.iter_edges(network).enumerate().map(to_path_edge).collect()
}

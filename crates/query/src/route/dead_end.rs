//! Detects roads that can be left only by turning round.

use wayline_graph::{DirectedEdge, Network};

use crate::snap::DirectedEdgePosition;

/// With more junctions beyond an edge, they are assumed to contain a loop to turn in.
const MAX_JUNCTION_COUNT: usize = 64;

/// Returns whether a vehicle that arrives at `position` is in a dead end, and may turn round there.
/// Where roads meet or end, the search graph has the U-turn unless a restriction prohibits it.
pub fn allows_u_turn(network: &Network<'_>, position: &DirectedEdgePosition) -> bool {
    let road_count = network.iter_usable_edges(network.roads.get_end(position.edge)).count();
    (position.offset_fraction < 1.0 || road_count == 2)
        && leads_into_dead_end(network, position.edge)
}

/// Returns whether every road beyond `edge` leads only back to it.
fn leads_into_dead_end(network: &Network<'_>, edge: DirectedEdge) -> bool {
    let roads = &network.roads;
    let (mut junctions, mut visited_count) = (vec![roads.get_end(edge)], 0);
    while let Some(&junction) = junctions.get(visited_count) {
        if junction == roads.get_start(edge) || junctions.len() > MAX_JUNCTION_COUNT {
            return false;
        }
        visited_count += 1;
        for next in network.iter_usable_edges(junction).filter(|next| next.edge() != edge.edge()) {
            if !junctions.contains(&roads.get_end(next)) {
                junctions.push(roads.get_end(next));
            }
        }
    }
    true
}

//! Via-vertex candidates for alternative routes: the upward search spaces of both endpoints, with exact
//! costs from the source and to the target.
//!
//! Labels are pruned, so the two search spaces share few vertices outside the shortest path. But each
//! of them covers the main roads in every direction, so their union is used.

use wayline_graph::hierarchy::Hierarchy;
use wayline_graph::{Cost, Direction, VertexId};

use super::potential::{ChPotential, ChPotentialCache};
use wayline_search::Seed;

/// Returns the candidates through which a path costs less than `bound`, each with its cost from the
/// sources and its cost to the targets. A vertex in both search spaces appears twice.
pub fn find_via_candidates(
    hierarchy: &Hierarchy<'_>,
    [sources, targets]: [&[Seed]; 2],
    bound: Cost,
    [target_cache, source_cache]: &mut [ChPotentialCache; 2],
) -> Vec<(VertexId, [Cost; 2])> {
    let mut potentials = [
        ChPotential::new(hierarchy, Direction::Backward, sources, source_cache),
        ChPotential::new(hierarchy, Direction::Forward, targets, target_cache),
    ];
    let mut candidates = Vec::new();
    for (side, opposite_side) in [(0, 1), (1, 0)] {
        let mut vertices = potentials[side].get_search_space().to_vec();
        vertices.retain(|vertex| vertex.cost < bound);
        potentials[opposite_side].prefetch_costs(vertices.iter().map(|vertex| vertex.rank));
        vertices.retain(|vertex| {
            vertex.cost + potentials[opposite_side].estimate_cost_by_rank(vertex.rank) < bound
        });
        // The cost of an upward path may exceed the shortest-path cost, so the exact cost is computed
        // on this side too.
        potentials[side].prefetch_costs(vertices.iter().map(|vertex| vertex.rank));
        candidates.extend(vertices.iter().map(|vertex| {
            (
                hierarchy.vertices.get(vertex.rank),
                potentials.each_mut().map(|potential| potential.estimate_cost_by_rank(vertex.rank)),
            )
        }));
    }
    candidates
}

//! Via-vertex candidates for alternative routes: the separators above both endpoints, and above the best path.

use wayline_graph::{Cost, Direction, VertexId};
use wayline_search::Seed;

use crate::min_plus::add_costs;
use crate::{ArcWeights, Cch, CchPotential, CchPotentialCache};

/// Returns the candidates through which a path costs less than `bound`, each once, with its exact
/// cost from the sources and to the targets.
///
/// The candidates are the vertices of the cells that own a seed or one of `path_vertices`, and
/// of their ancestors. That includes leaves, because a short route may cross no separator.
pub fn find_via_candidates(
    cch: Cch<'_, impl ArcWeights>,
    [sources, targets]: [&[Seed]; 2],
    path_vertices: &[VertexId],
    bound: Cost,
    [target_cache, source_cache]: &mut [CchPotentialCache; 2],
) -> Vec<(VertexId, [Cost; 2])> {
    let (cells, cch) = (cch.cells, cch.to_borrowed());
    let mut potentials = [
        CchPotential::new(cch, Direction::Backward, sources, source_cache),
        CchPotential::new(cch, Direction::Forward, targets, target_cache),
    ];
    let visits = potentials.iter().flat_map(|potential| &potential.get_search_space().visits);
    let mut ids: Vec<_> = visits.map(|visit| visit.id).collect();
    ids.extend(path_vertices.iter().flat_map(|&vertex| {
        std::iter::successors(Some(cells.get_owner(vertex)), |&id| cells.get_parent(id))
    }));
    ids.sort_unstable();
    ids.dedup();

    let mut candidates = Vec::new();
    for id in ids {
        let [from_sources, to_targets] =
            potentials.each_mut().map(|potential| potential.get_cell_costs(id));
        for (index, &vertex) in cells.get_vertices(&cells.cells[id]).iter().enumerate() {
            let costs = [from_sources[index], to_targets[index]];
            if add_costs(costs[0], costs[1]) < bound.0 && cells.get_owner(vertex) == id {
                candidates.push((vertex, costs.map(Cost)));
            }
        }
    }
    candidates
}

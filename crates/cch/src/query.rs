//! Point-to-point queries: search upward from both ends, and meet in a common cell.

use std::cmp::Ordering;

use wayline_graph::{ArcId, Cost, Direction, VertexId};
use wayline_search::{SearchResult, Seed};

use crate::min_plus::{UNREACHED, add_costs};
use crate::search_space::{SearchSpace, Step};
use crate::unpack::Unpacker;
use crate::{ArcWeights, Cch};

/// The state of one thread's queries, for any number of metrics.
#[derive(Default)]
pub struct CchQuery {
    /// The total number of vertices that all queries have reached.
    pub settled_count: usize,
    spaces: [SearchSpace; 2],
    unpacker: Unpacker,
}

impl CchQuery {
    /// Finds a shortest path from `sources` to `targets`, and writes its arcs to `arcs`.
    pub fn find_path(
        &mut self,
        cch: Cch<'_, impl ArcWeights>,
        sources: &[Seed],
        targets: &[Seed],
        arcs: &mut Vec<ArcId>,
    ) -> Option<SearchResult> {
        arcs.clear();
        let (cost, labels) = self.find_meeting(&cch, sources, targets)?;
        let mut seed_indices = [0; 2];
        for (side, direction) in Direction::BOTH.into_iter().enumerate() {
            // The steps of the forward search are in reverse travel order.
            let is_reversed = direction == Direction::Forward;
            for (_, step) in self.spaces[side].iter_steps(labels[side]) {
                let start = arcs.len();
                match step {
                    Step::Seed(index) => seed_indices[side] = index,
                    Step::Arc(leaf, arc) => arcs.push(
                        arc.resolve(cch.cells.get_vertices(&cch.cells.cells[leaf]), &cch.weights).1,
                    ),
                    Step::Shortcut(shortcut) => self.unpacker.unpack_shortcut(&cch, shortcut, arcs),
                }
                if is_reversed {
                    arcs[start..].reverse();
                }
            }
            if is_reversed {
                arcs.reverse();
            }
        }
        Some(SearchResult { cost, source: seed_indices[0], target: seed_indices[1] })
    }

    /// Returns the cost of a shortest path from `sources` to `targets`.
    pub fn find_cost(
        &mut self,
        cch: Cch<'_, impl ArcWeights>,
        sources: &[Seed],
        targets: &[Seed],
    ) -> Option<Cost> {
        Some(self.find_meeting(&cch, sources, targets)?.0)
    }

    /// Yields the vertices that the last query reached, each with its search direction and its cost.
    pub fn iter_reached_vertices<W>(
        &self,
        cch: Cch<'_, W>,
    ) -> impl Iterator<Item = (Direction, VertexId, Cost)> {
        let cells = cch.cells;
        self.spaces.iter().zip(Direction::BOTH).flat_map(move |(space, direction)| {
            let labels = space.visits.iter().flat_map(move |visit| {
                cells.get_vertices(&visit.cell).iter().zip(&space.costs[visit.get_vertex_labels()])
            });
            labels
                .filter(|&(_, &cost)| cost != UNREACHED)
                .map(move |(&vertex, &cost)| (direction, vertex, Cost(cost)))
        })
    }

    /// Returns the cost of a shortest path, and the label of its highest vertex in each search.
    fn find_meeting(
        &mut self,
        cch: &Cch<'_, impl ArcWeights>,
        sources: &[Seed],
        targets: &[Seed],
    ) -> Option<(Cost, [usize; 2])> {
        let [forward, backward] = &mut self.spaces;
        forward.initialize(cch, Direction::Forward, sources);
        backward.initialize(cch, Direction::Backward, targets);
        let (mut best_cost, mut best_labels) = (UNREACHED, None);
        let (mut forward_index, mut backward_index) = (0, 0);
        // Cells are settled bottom-up on both sides together, so that a meeting prunes those above.
        while let (Some(&forward_visit), Some(&backward_visit)) =
            (forward.visits.get(forward_index), backward.visits.get(backward_index))
        {
            let order = forward_visit.id.cmp(&backward_visit.id);
            if order != Ordering::Greater {
                forward.settle_visit(cch, forward_index, best_cost);
                forward_index += 1;
            }
            if order != Ordering::Less {
                backward.settle_visit(cch, backward_index, best_cost);
                backward_index += 1;
            }
            if order == Ordering::Equal {
                for labels in
                    forward_visit.get_vertex_labels().zip(backward_visit.get_vertex_labels())
                {
                    let cost = add_costs(forward.costs[labels.0], backward.costs[labels.1]);
                    // In a leaf, the forward search alone reaches the targets. Meeting elsewhere
                    // could add a zero-cost cycle.
                    if cost < best_cost
                        && (!forward_visit.cell.is_leaf() || backward.is_seed(labels.1))
                    {
                        (best_cost, best_labels) = (cost, Some(labels.into()));
                    }
                }
            }
        }
        for space in &self.spaces {
            // Settling moves the costs of boundary labels to the parent, so only vertices remain.
            self.settled_count += space.costs.iter().filter(|&&cost| cost != UNREACHED).count();
        }
        Some((Cost(best_cost), best_labels?))
    }
}

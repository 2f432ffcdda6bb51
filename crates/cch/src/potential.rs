//! Exact costs between any vertex and a set of targets, as an A* potential.
//!
//! The cost from a pivot to the targets is the minimum of its downward cost and, over its line, a
//! shortcut's cost plus the cost from its head. Cells are computed top-down on first use. See
//! Strasser and Zeitz, "A Fast and Tight Heuristic for A* in Road Networks".

use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;
use wayline_graph::cch::{Cell, CellId};
use wayline_graph::{Cost, Direction, VertexId};
use wayline_search::{Potential, Seed, SettleOrder};

use crate::leaf::{LeafSearch, prefetch_arcs};
use crate::min_plus::{UNREACHED, compute_min_sum};
use crate::search_space::SearchSpace;
use crate::{ArcWeights, Cch};

/// The memoised costs of one potential, whose memory is reused from one search to the next.
#[derive(Default)]
pub struct CchPotentialCache {
    /// The upward search from the targets.
    space: SearchSpace,
    /// The start in `costs` of each computed cell.
    offsets: FxHashMap<CellId, usize>,
    /// For each computed cell, a cost for each index below [`Cell::get_size`].
    costs: Vec<u32>,
    pending_cells: Vec<CellId>,
    leaf_search: LeafSearch,
}

/// The exact cost from any vertex to a set of targets, or from them for a backward search.
pub struct CchPotential<'a, W> {
    cch: Cch<'a, W>,
    direction: Direction,
    cache: &'a mut CchPotentialCache,
}

impl<'a, W: ArcWeights> CchPotential<'a, W> {
    /// Creates a potential for a search in `direction` towards `targets`.
    pub fn new(
        cch: Cch<'a, W>,
        direction: Direction,
        targets: &[Seed],
        cache: &'a mut CchPotentialCache,
    ) -> Self {
        cache.offsets.clear();
        cache.costs.clear();
        cache.space.run(&cch, direction.opposite(), targets);
        Self { cch, direction, cache }
    }

    /// Returns the upward search from the targets.
    pub(crate) fn get_search_space(&self) -> &SearchSpace {
        &self.cache.space
    }

    /// Returns the costs of cell `id`, which are exact for the vertices that it owns.
    #[inline]
    pub(crate) fn get_cell_costs(&mut self, id: CellId) -> &[u32] {
        let offset = match self.cache.offsets.get(&id) {
            Some(&offset) => offset,
            None => self.compute_with_ancestors(id),
        };
        &self.cache.costs[offset..][..self.cch.cells.cells[id].vertex_count.into()]
    }

    /// Returns the offset of cell `id`.
    fn compute_with_ancestors(&mut self, id: CellId) -> usize {
        self.cache.pending_cells.clear();
        let mut offset = 0;
        for id in std::iter::successors(Some(id), |&id| self.cch.cells.get_parent(id)) {
            if let Some(&known_offset) = self.cache.offsets.get(&id) {
                offset = known_offset;
                break;
            }
            self.cache.pending_cells.push(id);
        }
        while let Some(id) = self.cache.pending_cells.pop() {
            offset = self.compute_cell(id, offset);
        }
        offset
    }

    /// Returns the offset of cell `id`.
    fn compute_cell(&mut self, id: CellId, parent_offset: usize) -> usize {
        let (Cch { cells, weights, .. }, direction) = (&self.cch, self.direction);
        let CchPotentialCache { space, offsets, costs, leaf_search, .. } = &mut *self.cache;
        let (cell, offset) = (&cells.cells[id], costs.len());
        if let Some(visit) = space.find_visit(id) {
            costs.extend_from_slice(&space.costs[visit.get_vertex_labels()]);
        }
        costs.resize(offset + cell.get_size(direction), UNREACHED);
        for (position, &parent_index) in
            cells.get_parent_indices(cell, direction).iter().enumerate()
        {
            let index = cells.get_boundary_index(cell, direction, position);
            costs[offset + index] = costs[parent_offset + usize::from(parent_index)];
        }
        if cell.is_leaf() {
            prefetch_arcs(cells, cell, weights);
            leaf_search.load_arcs(cells, cell, weights);
            leaf_search.run(direction.opposite(), &mut costs[offset..]);
        } else {
            compute_pivot_costs(
                cell,
                direction,
                self.cch.get_block_weights(cell),
                &mut costs[offset..],
            );
        }
        offsets.insert(id, offset);
        offset
    }
}

/// Lowers the cost of each pivot, last first, over its line.
fn compute_pivot_costs(
    cell: &Cell,
    direction: Direction,
    block_weights: &[u32],
    costs: &mut [u32],
) {
    let pivot_count = usize::from(cell.vertex_count);
    let mut lines = &block_weights[..cell.get_line_offset(direction, pivot_count)];
    dispatch!(Level::new(), simd => for pivot in (0..pivot_count).rev() {
        let line;
        let later_costs = &costs[pivot + 1..];
        (lines, line) = lines.split_at(lines.len() - later_costs.len());
        costs[pivot] = costs[pivot].min(compute_min_sum(simd, line, later_costs));
    });
}

impl<W: ArcWeights> Potential for CchPotential<'_, W> {
    const SETTLE_ORDER: SettleOrder = SettleOrder::Batched;

    #[inline]
    fn estimate_cost(&mut self, vertex: VertexId) -> Cost {
        let (owner, index) = self.cch.cells.locate_vertex(vertex);
        Cost(self.get_cell_costs(owner)[index])
    }
}

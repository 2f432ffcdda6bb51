//! The upward search: from a set of seeds, through their owners and all ancestors, without a queue.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use wayline_graph::cch::{Cell, CellId, Cells};
use wayline_graph::{Direction, prefetch};
use wayline_search::Seed;

use crate::leaf::{LeafArc, LeafSearch, prefetch_arcs};
use crate::min_plus::{UNREACHED, relax_line};
use crate::shortcut::Shortcut;
use crate::{ArcWeights, Cch};

/// Marks a parent that is the index of a seed.
const SEED_FLAG: u32 = 1 << 31;
/// Marks a parent that is an index into [`SearchSpace::leaf_arcs`].
const ARC_FLAG: u32 = 1 << 30;

/// A cell of a search space.
#[derive(Clone, Copy)]
pub struct Visit {
    pub id: CellId,
    pub cell: Cell,
    /// The first of its labels. It has one for each index below [`Cell::get_size`].
    pub first_label: usize,
}

impl Visit {
    /// Returns the labels of [`Cells::get_vertices`].
    pub fn get_vertex_labels(&self) -> Range<usize> {
        self.first_label..self.first_label + usize::from(self.cell.vertex_count)
    }
}

/// The last part of the upward path to a label.
#[derive(Clone, Copy)]
pub enum Step {
    /// The path starts here, at the seed with this index.
    Seed(usize),
    /// An arc of this leaf.
    Arc(CellId, LeafArc),
    Shortcut(Shortcut),
}

/// The labels of one upward search.
pub struct SearchSpace {
    direction: Direction,
    /// In ascending order of their ids.
    pub visits: Vec<Visit>,
    /// The cost of each label. A settled leaf keeps only those of the vertices that it owns.
    pub costs: Vec<u32>,
    /// For each label, a flagged index, the label of a pivot of the same cell, or the label of the
    /// same vertex in a child.
    parents: Vec<u32>,
    leaf_arcs: Vec<LeafArc>,
    /// The owner of each seed, its index in the owner, and its index among the seeds.
    seed_locations: Vec<(CellId, usize, usize)>,
    leaf_search: LeafSearch,
}

impl Default for SearchSpace {
    fn default() -> Self {
        Self {
            direction: Direction::Forward,
            visits: Vec::new(),
            costs: Vec::new(),
            parents: Vec::new(),
            leaf_arcs: Vec::new(),
            seed_locations: Vec::new(),
            leaf_search: LeafSearch::default(),
        }
    }
}

impl SearchSpace {
    /// Runs a complete search from `seeds`.
    pub fn run(&mut self, cch: &Cch<'_, impl ArcWeights>, direction: Direction, seeds: &[Seed]) {
        self.initialize(cch, direction, seeds);
        (0..self.visits.len()).for_each(|index| self.settle_visit(cch, index, UNREACHED));
    }

    /// Lists the visits, and labels the `seeds`.
    pub fn initialize(
        &mut self,
        cch: &Cch<'_, impl ArcWeights>,
        direction: Direction,
        seeds: &[Seed],
    ) {
        let cells = cch.cells;
        self.direction = direction;
        self.seed_locations.clear();
        self.seed_locations.extend(seeds.iter().enumerate().map(|(seed_index, seed)| {
            let (owner, index) = cells.locate_vertex(seed.vertex);
            (owner, index, seed_index)
        }));
        self.seed_locations.sort_unstable();

        self.visits.clear();
        let mut label_count = 0;
        for (index, &(mut id, ..)) in self.seed_locations.iter().enumerate() {
            // In post-order, the ancestors from the next owner on are also that owner's ancestors.
            let next_owner = self.seed_locations.get(index + 1).map_or(CellId::NONE, |next| next.0);
            while id < next_owner {
                let cell = cells.cells[id];
                prefetch_cell(cch, &cell, direction);
                self.visits.push(Visit { id, cell, first_label: label_count });
                label_count += cell.get_size(direction);
                id = cells.get_parent(id).unwrap_or(CellId::NONE);
            }
        }

        assert!(label_count.max(seeds.len()) < ARC_FLAG as usize, "too many labels or seeds");
        self.leaf_arcs.clear();
        self.costs.clear();
        self.costs.resize(label_count, UNREACHED);
        self.parents.resize(label_count, 0);
        for &(owner, index, seed_index) in &self.seed_locations {
            let label = self.find_visit(owner).expect("every owner is visited").first_label + index;
            if seeds[seed_index].cost.0 < self.costs[label] {
                self.costs[label] = seeds[seed_index].cost.0;
                self.parents[label] = SEED_FLAG | seed_index as u32;
            }
        }
    }

    /// Returns the visit of cell `id`, if there is one.
    #[inline]
    pub fn find_visit(&self, id: CellId) -> Option<&Visit> {
        Some(&self.visits[self.visits.binary_search_by_key(&id, |visit| visit.id).ok()?])
    }

    /// Computes the labels of the visit at `index`, and passes its boundary to its parent. Earlier
    /// visits must be settled. Costs of `bound` or more may be too high.
    pub fn settle_visit(&mut self, cch: &Cch<'_, impl ArcWeights>, index: usize, bound: u32) {
        let visit = self.visits[index];
        if visit.cell.is_leaf() {
            self.leaf_search.load_arcs(cch.cells, &visit.cell, &cch.weights);
            self.settle_leaf(&visit);
        } else {
            self.settle_pivots(&visit, cch.get_block_weights(&visit.cell), bound);
        }
        self.move_boundary_to_parent(cch.cells, &visit);
    }

    fn settle_leaf(&mut self, visit: &Visit) {
        self.leaf_search.run(self.direction, &mut self.costs[visit.get_vertex_labels()]);
        for (index, parent) in self.parents[visit.get_vertex_labels()].iter_mut().enumerate() {
            if let Some(arc) = self.leaf_search.get_parent_arc(index) {
                *parent = ARC_FLAG | self.leaf_arcs.len() as u32;
                self.leaf_arcs.push(arc);
            }
        }
    }

    fn settle_pivots(&mut self, visit: &Visit, block_weights: &[u32], bound: u32) {
        let end = visit.first_label + visit.cell.get_size(self.direction);
        let lines = &block_weights[visit.cell.get_line_offset(self.direction, 0)..];
        let (costs, parents) = (&mut self.costs[..end], &mut self.parents[..end]);
        let pivots = visit.get_vertex_labels();
        dispatch!(Level::new(), simd => relax_pivots(simd, pivots, lines, [costs, parents], bound));
    }

    fn move_boundary_to_parent(&mut self, cells: &Cells<'_>, visit: &Visit) {
        let Some(&Visit { first_label, .. }) = self.find_visit(visit.cell.parent) else { return };
        let parent_indices = cells.get_parent_indices(&visit.cell, self.direction);
        for (position, &parent_index) in parent_indices.iter().enumerate() {
            let label =
                visit.first_label + cells.get_boundary_index(&visit.cell, self.direction, position);
            let cost = std::mem::replace(&mut self.costs[label], UNREACHED);
            let parent_label = first_label + usize::from(parent_index);
            if cost < self.costs[parent_label] {
                (self.costs[parent_label], self.parents[parent_label]) = (cost, label as u32);
            }
        }
    }

    /// Returns the number of labels.
    pub fn count_labels(&self) -> usize {
        self.costs.len()
    }

    /// Whether the path to the reached `label` is only a seed.
    pub fn is_seed(&self, label: usize) -> bool {
        self.parents[label] & SEED_FLAG != 0
    }

    /// Iterates over the path to the reached `label`, back to its seed. Yields each step with the
    /// label that it leads to.
    pub fn iter_steps(&self, label: usize) -> impl Iterator<Item = (usize, Step)> {
        let (mut next_label, mut visits, mut step_count) = (Some(label), &self.visits[..], 0);
        std::iter::from_fn(move || {
            loop {
                let label = next_label?;
                step_count += 1;
                assert!(step_count <= self.parents.len(), "the parents of labels must be acyclic");
                visits = &visits[..visits.partition_point(|visit| visit.first_label <= label)];
                let (visit, parent) = (visits.last()?, self.parents[label]);
                if parent & SEED_FLAG != 0 {
                    next_label = None;
                    return Some((label, Step::Seed((parent ^ SEED_FLAG) as usize)));
                }
                if parent & ARC_FLAG != 0 {
                    let arc = self.leaf_arcs[(parent ^ ARC_FLAG) as usize];
                    next_label = Some(visit.first_label + arc.get_ends(self.direction)[0]);
                    return Some((label, Step::Arc(visit.id, arc)));
                }
                next_label = Some(parent as usize);
                if let Some(pivot) = (parent as usize).checked_sub(visit.first_label) {
                    let (direction, index) = (self.direction, label - visit.first_label);
                    return Some((
                        label,
                        Step::Shortcut(Shortcut { cell: visit.id, direction, pivot, index }),
                    ));
                }
            }
        })
    }
}

/// Relaxes the consecutive `lines` of those labels in `pivots` that cost less than `bound`.
#[inline(always)]
fn relax_pivots<S: Simd>(
    simd: S,
    pivots: Range<usize>,
    mut lines: &[u32],
    [costs, parents]: [&mut [u32]; 2],
    bound: u32,
) {
    for label in pivots {
        let line;
        (line, lines) = lines.split_at(costs.len() - label - 1);
        if costs[label] < bound {
            let source = (costs[label], label as u32);
            relax_line(simd, source, line, &mut costs[label + 1..], &mut parents[label + 1..]);
        }
    }
}

/// Prefetches the start of the data that a search reads in `cell`.
#[inline]
fn prefetch_cell(cch: &Cch<'_, impl ArcWeights>, cell: &Cell, direction: Direction) {
    /// [`relax_line`] prefetches the rest.
    const MAX_WEIGHT_COUNT: usize = 256;
    const WEIGHTS_PER_CACHE_LINE: usize = 16;

    prefetch(&cch.cells.parent_indices, cell.boundary_offset as usize);
    if cell.is_leaf() {
        prefetch(&cch.cells.leaves, cell.data_offset as usize);
        prefetch_arcs(cch.cells, cell, &cch.weights);
    } else {
        let (weights, start) = (cch.get_block_weights(cell), cell.get_line_offset(direction, 0));
        let end = start + MAX_WEIGHT_COUNT.min(cell.data_len as usize / 2);
        (start..end).step_by(WEIGHTS_PER_CACHE_LINE).for_each(|index| prefetch(weights, index));
    }
}

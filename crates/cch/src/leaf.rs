//! Bellman-Ford searches on the original arcs of a leaf.
//!
//! Arcs to a later vertex are relaxed in ascending order of their tails, and the others in
//! descending order, in alternating sweeps (Yen's improvement). A leaf's vertices are ordered so that
//! few sweeps suffice, and a sweep has no queue and no unpredictable branch.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use wayline_graph::cch::{Cell, Cells};
use wayline_graph::{ArcId, Direction, Id, VertexId};

use crate::ArcWeights;
use crate::min_plus::{Arithmetic, Chunk, LANES, Narrow, Saturating, UNREACHED};

/// The length of an array that any `u8` indexes without a bounds check.
const INDEX_COUNT: usize = 256;

/// An open arc of a leaf, between indices among its vertices.
#[derive(Clone, Copy, Default)]
#[repr(C, align(8))]
pub struct LeafArc {
    pub tail: u8,
    pub head: u8,
    /// Its position among all outgoing arcs of the tail.
    position: u16,
    cost: u32,
}

impl LeafArc {
    /// Returns the tail and the id of the arc in the graph, given the `vertices` of its leaf.
    #[inline]
    pub fn resolve(self, vertices: &[VertexId], weights: &impl ArcWeights) -> (VertexId, ArcId) {
        let tail = vertices[usize::from(self.tail)];
        (tail, ArcId::from_index(weights.get_arc_range(tail).start + usize::from(self.position)))
    }

    /// Returns the end from which a search in `direction` relaxes the arc, and the other end.
    #[inline(always)]
    pub fn get_ends(self, direction: Direction) -> [usize; 2] {
        match direction {
            Direction::Forward => [self.tail.into(), self.head.into()],
            Direction::Backward => [self.head.into(), self.tail.into()],
        }
    }
}

/// The open arcs of one leaf, and the buffers of searches on them.
#[derive(Default)]
pub struct LeafSearch {
    /// The arcs of the ascending sweep, then unused elements, then those of the descending sweep.
    arcs: Vec<LeafArc>,
    ascending_end: usize,
    descending_start: usize,
    /// For each vertex, its cost in the high half, and the index of its parent arc in the low half.
    labels: Vec<u64>,
    /// For each vertex, its costs from [`LANES`] entries.
    lane_costs: Vec<Chunk>,
}

/// Prefetches the arc costs of `leaf`.
#[inline]
pub fn prefetch_arcs(cells: &Cells<'_>, leaf: &Cell, weights: &impl ArcWeights) {
    let tails = &cells.get_vertices(leaf)[..leaf.tail_count.into()];
    tails.iter().for_each(|&tail| weights.prefetch(tail));
}

impl LeafSearch {
    /// Reads the arcs of `leaf` for the following searches.
    pub fn load_arcs(&mut self, cells: &Cells<'_>, leaf: &Cell, weights: &impl ArcWeights) {
        let heads = cells.get_leaf_heads(leaf);
        self.arcs.resize(heads.len() + 1, LeafArc::default());
        let arcs = &mut self.arcs[..];
        let (mut front, mut back, mut arc_index) = (0, heads.len(), 0);
        for (tail, &vertex) in cells.get_vertices(leaf)[..leaf.tail_count.into()].iter().enumerate()
        {
            let (tail, first_arc_index) = (tail as u8, arc_index);
            weights.for_each_arc_cost(vertex, |cost| {
                let (head, position) = (heads[arc_index], (arc_index - first_arc_index) as u16);
                let arc = LeafArc { tail, head, position, cost: cost.0 };
                let is_open = (cost.0 != UNREACHED) & (head != Cells::EXTERNAL_HEAD);
                // Every arc is written, but only an open one advances a cursor.
                arcs[select_unpredictable(head > tail, front, back)] = arc;
                front += usize::from(is_open & (head > tail));
                back -= usize::from(is_open & (head < tail));
                arc_index += 1;
            });
        }
        (self.ascending_end, self.descending_start) = (front, back + 1);
    }

    /// Lowers the initial `costs` of the vertices to their costs in a search in `direction`.
    pub fn run(&mut self, direction: Direction, costs: &mut [u32]) {
        self.run_until(direction, costs, None);
    }

    /// As [`Self::run`], but may stop once the vertex at the index in `goal` has the cost in `goal`.
    pub fn run_until(
        &mut self,
        direction: Direction,
        costs: &mut [u32],
        goal: Option<(usize, u32)>,
    ) {
        self.labels.resize(INDEX_COUNT, 0);
        let labels = self.labels.first_chunk_mut().expect("labels has INDEX_COUNT elements");
        for (label, &cost) in labels.iter_mut().zip(&*costs) {
            *label = u64::from(cost) << 32 | u64::from(u32::MAX);
        }
        let sweeps = [0..self.ascending_end, self.descending_start..self.arcs.len()];
        for sweep_index in 0.. {
            let range = sweeps[sweep_index % 2].clone();
            let arcs = range.clone().zip(&self.arcs[range]);
            let has_changed = match direction {
                Direction::Forward => sweep_labels(arcs, Direction::Forward, labels),
                Direction::Backward => sweep_labels(arcs.rev(), Direction::Backward, labels),
            };
            let is_at_goal = goal.is_some_and(|(index, cost)| labels[index] >> 32 == cost.into());
            if is_at_goal || (!has_changed && sweep_index > 0) {
                break;
            }
        }
        costs.iter_mut().zip(labels).for_each(|(cost, label)| *cost = (*label >> 32) as u32);
    }

    /// Returns the arc by which [`Self::run`] reached the vertex at `index`, or `None` if that kept
    /// its initial cost.
    #[inline]
    pub fn get_parent_arc(&self, index: usize) -> Option<LeafArc> {
        self.arcs.get(self.labels[index] as u32 as usize).copied()
    }

    /// Appends the entry-to-exit matrix of the loaded `leaf` to `output`.
    #[inline(always)]
    pub fn append_matrix<S: Simd>(
        &mut self,
        simd: S,
        cells: &Cells<'_>,
        leaf: &Cell,
        output: &mut Vec<u32>,
    ) {
        let costs =
            self.arcs[..self.ascending_end].iter().chain(&self.arcs[self.descending_start..]);
        if Narrow::is_sufficient(costs.map(|arc| arc.cost), leaf.vertex_count.into()) {
            self.append_matrix_with::<S, Narrow>(simd, cells, leaf, output);
        } else {
            self.append_matrix_with::<S, Saturating>(simd, cells, leaf, output);
        }
    }

    #[inline(always)]
    fn append_matrix_with<S: Simd, A: Arithmetic>(
        &mut self,
        simd: S,
        cells: &Cells<'_>,
        leaf: &Cell,
        output: &mut Vec<u32>,
    ) {
        let (infinite, start) = (Chunk([A::INFINITY; LANES]), output.len());
        self.lane_costs.resize(INDEX_COUNT, infinite);
        let costs: &mut [Chunk; INDEX_COUNT] =
            self.lane_costs.first_chunk_mut().expect("lane_costs has INDEX_COUNT elements");
        let sweeps = [&self.arcs[..self.ascending_end], &self.arcs[self.descending_start..]];
        let exits = cells.get_leaf_boundary(leaf, Direction::Forward);
        for entries in cells.get_leaf_boundary(leaf, Direction::Backward).chunks(LANES) {
            costs[..leaf.vertex_count.into()].fill(infinite);
            for (lane, &entry) in entries.iter().enumerate() {
                costs[usize::from(entry)].0[lane] = 0;
            }
            sweep_lanes::<S, A>(simd, sweeps[0], costs);
            while sweep_lanes::<S, A>(simd, sweeps[1], costs)
                && sweep_lanes::<S, A>(simd, sweeps[0], costs)
            {}
            for lane in 0..entries.len() {
                output.extend(exits.iter().map(|&exit| costs[usize::from(exit)].0[lane]));
            }
        }
        A::normalize(&mut output[start..]);
    }
}

/// Relaxes `arcs`, and returns whether any label changed.
#[inline(always)]
fn sweep_labels<'a>(
    arcs: impl Iterator<Item = (usize, &'a LeafArc)>,
    direction: Direction,
    labels: &mut [u64; INDEX_COUNT],
) -> bool {
    let mut has_changed = false;
    for (arc_index, arc) in arcs {
        let [from, to] = arc.get_ends(direction);
        let from_cost = labels[from] >> 32;
        let cost = (from_cost + u64::from(arc.cost)).min(from_cost.max(u64::from(UNREACHED - 1)));
        // Only a strict improvement changes a parent, so that zero-cost cycles leave a tree.
        let is_better = cost < labels[to] >> 32;
        labels[to] = select_unpredictable(is_better, cost << 32 | arc_index as u64, labels[to]);
        has_changed |= is_better;
    }
    has_changed
}

/// Relaxes `arcs` in all lanes, and returns whether any cost changed.
#[inline(always)]
fn sweep_lanes<S: Simd, A: Arithmetic>(
    simd: S,
    arcs: &[LeafArc],
    costs: &mut [Chunk; INDEX_COUNT],
) -> bool {
    let mut changed_bits = u32x8::splat(simd, 0);
    for arc in arcs {
        let [tail, head] = arc.get_ends(Direction::Forward);
        let old_costs = costs[head].load(simd);
        let new_costs = A::add(costs[tail].load(simd), u32x8::splat(simd, arc.cost)).min(old_costs);
        new_costs.store_array(&mut costs[head].0);
        changed_bits |= new_costs ^ old_costs;
    }
    changed_bits.simd_eq(0).any_false()
}

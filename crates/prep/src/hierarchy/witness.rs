//! The witness search, which finds the shortcuts that contracting a vertex requires.
//!
//! A path from one neighbour through the vertex to another needs a shortcut, unless a *witness*
//! path between the two costs no more. The search runs from many sources at once, one per SIMD
//! lane. It has no priority queue: as in Bellman-Ford, each hop scans every vertex whose cost has
//! decreased in any lane. After each hop, a one-hop backward search runs from the targets.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use wayline_graph::Cost;

use super::core_graph::{CoreArc, CoreGraph};

/// The number of sources in one search.
pub const LANE_COUNT: usize = 16;
/// A vertex with more arcs than this is not scanned, which keeps the time linear on a graph with a
/// few vertices of very high degree.
const MAX_SCANNED_DEGREE: usize = 2_000;

/// The limits of a witness search. A missed witness adds a redundant shortcut, but never causes a
/// wrong route.
#[derive(Clone, Copy)]
pub struct WitnessLimits {
    /// The maximum number of forward hops. The backward search adds one more arc to a witness.
    pub max_hops: u32,
    /// No further hop starts once more than this many arcs have been scanned.
    pub max_scanned_arcs: usize,
}

/// The cost of one vertex from each source.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneCosts([u32; LANE_COUNT]);

/// One thread's reusable state for witness searches.
pub struct WitnessSearch {
    simd_level: Level,
    /// The index of each vertex in `costs`. All unreached vertices share slot 0.
    slots: Vec<u16>,
    costs: Vec<LaneCosts>,
    /// The vertex in each slot, and whether it is queued.
    reached: Vec<(u32, bool)>,
    queue: Vec<u16>,
    /// For each target, a mask of the lanes that have no witness yet.
    unwitnessed_masks: Vec<u16>,
}

impl WitnessSearch {
    pub fn new(vertex_count: usize) -> Self {
        Self {
            simd_level: Level::new(),
            slots: vec![0; vertex_count],
            costs: vec![LaneCosts([u32::MAX; LANE_COUNT])],
            reached: vec![(0, false)],
            queue: Vec::new(),
            unwitnessed_masks: Vec::new(),
        }
    }

    /// Calls `visit(sources, lane_mask, target)` for each batch of incoming arcs and each outgoing
    /// arc of `vertex`. `lane_mask` selects the sources that need a shortcut to that target.
    ///
    /// A witness may pass through a vertex for which `is_contracted` is true, as it must be for
    /// `vertex`, only if it is strictly cheaper. Otherwise two paths of equal cost could each be
    /// dropped as the other's witness.
    pub fn find_shortcuts(
        &mut self,
        graph: &CoreGraph,
        vertex: u32,
        limits: WitnessLimits,
        is_contracted: impl Fn(u32) -> bool,
        mut visit: impl FnMut(&[CoreArc], u16, &CoreArc),
    ) {
        let targets = &graph.outgoing[vertex];
        for sources in graph.incoming[vertex].chunks(LANE_COUNT) {
            dispatch!(self.simd_level, simd => self.search_batch(simd, graph, sources, targets, limits, &is_contracted));
            for (target, &lane_mask) in targets.iter().zip(&self.unwitnessed_masks) {
                visit(sources, lane_mask, target);
            }
            self.reached.drain(1..).for_each(|(vertex, _)| self.slots[vertex as usize] = 0);
            self.costs.truncate(1);
        }
    }

    /// Searches from up to [`LANE_COUNT`] `sources`, and stores the result in `unwitnessed_masks`.
    #[inline(always)]
    fn search_batch<S: Simd>(
        &mut self,
        simd: S,
        graph: &CoreGraph,
        sources: &[CoreArc],
        targets: &[CoreArc],
        limits: WitnessLimits,
        is_contracted: &impl Fn(u32) -> bool,
    ) {
        self.queue.clear();
        let mut source_costs = [0; LANE_COUNT];
        for (lane, source) in sources.iter().enumerate() {
            let slot = self.get_or_insert_slot(source.neighbour);
            self.costs[slot].0[lane] = 0;
            self.enqueue_slot(slot);
            source_costs[lane] = source.cost.0;
        }
        let source_costs = u32x16::load_array(simd, source_costs);
        self.unwitnessed_masks.clear();
        self.unwitnessed_masks.resize(targets.len(), u16::MAX >> (LANE_COUNT - sources.len()));

        // In each lane, the minimum cost that is too high to be part of a witness for any target.
        let mut pruning_bounds = u32x16::splat(simd, u32::MAX);
        let (mut hop_start, mut scanned_arc_count) = (0, 0);
        for _ in 0..limits.max_hops {
            let hop_range = hop_start..self.queue.len();
            hop_start = hop_range.end;
            for queue_index in hop_range {
                let slot = usize::from(self.queue[queue_index]);
                self.reached[slot].1 = false;
                let vertex = self.reached[slot].0;
                let (arcs, costs) =
                    (&graph.outgoing[vertex], self.load_costs(simd, slot, is_contracted(vertex)));
                let has_free_slots = self.costs.len() + MAX_SCANNED_DEGREE <= usize::from(u16::MAX);
                if arcs.len() > MAX_SCANNED_DEGREE
                    || !has_free_slots
                    || costs.simd_lt(pruning_bounds).all_false()
                {
                    continue;
                }
                scanned_arc_count += arcs.len();
                for arc in arcs {
                    let new_costs = costs.saturating_add(arc.cost.0);
                    let old_costs = u32x16::load_array_ref(
                        simd,
                        &self.costs[usize::from(self.slots[arc.neighbour as usize])].0,
                    );
                    if new_costs.simd_lt(old_costs.min(pruning_bounds)).any_true() {
                        let slot = self.get_or_insert_slot(arc.neighbour);
                        new_costs.min(old_costs).store_array(&mut self.costs[slot].0);
                        self.enqueue_slot(slot);
                    }
                }
            }

            pruning_bounds = u32x16::splat(simd, 0);
            for (index, target) in targets.iter().enumerate() {
                if self.unwitnessed_masks[index] == 0 {
                    continue;
                }
                let mut witness_costs =
                    self.load_costs(simd, self.slots[target.neighbour as usize].into(), false);
                for arc in graph.incoming[target.neighbour].iter().take(MAX_SCANNED_DEGREE) {
                    let costs = self.load_costs(
                        simd,
                        self.slots[arc.neighbour as usize].into(),
                        is_contracted(arc.neighbour),
                    );
                    witness_costs = witness_costs.min(costs.saturating_add(arc.cost.0));
                }
                let shortcut_costs =
                    source_costs.saturating_add(target.cost.0).min(Cost::OVERFLOW.0);
                self.unwitnessed_masks[index] &=
                    witness_costs.simd_gt(shortcut_costs).to_bitmask() as u16;
                let is_unwitnessed = <u32x16<S> as SimdBase<S>>::Mask::from_bitmask(
                    simd,
                    self.unwitnessed_masks[index].into(),
                );
                pruning_bounds =
                    is_unwitnessed.select(pruning_bounds.max(shortcut_costs + 1), pruning_bounds);
            }
            if hop_start == self.queue.len()
                || scanned_arc_count > limits.max_scanned_arcs
                || pruning_bounds.simd_eq(0).all_true()
            {
                break;
            }
        }
    }

    /// Returns the costs of the vertex in `slot`, plus 1 if `is_contracted`, so that a witness
    /// through it must be strictly cheaper.
    #[inline(always)]
    fn load_costs<S: Simd>(&self, simd: S, slot: usize, is_contracted: bool) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.costs[slot].0).saturating_add(u32::from(is_contracted))
    }

    /// Returns the slot of `vertex`, and allocates one if it is unreached.
    #[inline(always)]
    fn get_or_insert_slot(&mut self, vertex: u32) -> usize {
        let slot = &mut self.slots[vertex as usize];
        if *slot == 0 {
            *slot = self.costs.len() as u16;
            self.costs.push(LaneCosts([u32::MAX; LANE_COUNT]));
            self.reached.push((vertex, false));
        }
        usize::from(*slot)
    }

    #[inline(always)]
    fn enqueue_slot(&mut self, slot: usize) {
        if !std::mem::replace(&mut self.reached[slot].1, true) {
            self.queue.push(slot as u16);
        }
    }
}

/// Iterates over the arcs of `sources` whose bits are set in `lane_mask`.
#[inline]
pub fn iter_masked_arcs(sources: &[CoreArc], mut lane_mask: u16) -> impl Iterator<Item = &CoreArc> {
    std::iter::from_fn(move || {
        let lane = lane_mask.trailing_zeros() as usize;
        lane_mask &= lane_mask.wrapping_sub(1);
        sources.get(lane)
    })
}

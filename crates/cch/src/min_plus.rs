//! Arithmetic in the (min, +) semiring, on raw [`Cost`] values.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use wayline_graph::{Cost, prefetch};

pub const UNREACHED: u32 = Cost::UNREACHED.0;
const OVERFLOW: u32 = Cost::OVERFLOW.0;

pub const LANES: usize = 8;
/// How many weights ahead [`relax_line`] prefetches. The next lines of a cell follow in memory.
const PREFETCH_DISTANCE: usize = 384;

/// The memory of one SIMD vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Chunk(pub [u32; LANES]);

impl Chunk {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u32x8<S> {
        u32x8::load_array_ref(simd, &self.0)
    }
}

/// Returns [`UNREACHED`] if either cost is, and otherwise their sum, saturated to [`OVERFLOW`].
#[inline(always)]
pub fn add_costs(a: u32, b: u32) -> u32 {
    a.saturating_add(b).min(a.max(b).max(OVERFLOW))
}

/// A representation of costs in SIMD vectors.
pub trait Arithmetic {
    /// The cost that means "no path".
    const INFINITY: u32;

    /// Adds lane by lane. The sum is at least [`Self::INFINITY`] if either cost is infinite.
    fn add<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> u32x8<S>;

    /// Converts `costs` from this representation to that of [`Cost`].
    #[inline(always)]
    fn normalize(costs: &mut [u32]) {
        for cost in costs {
            *cost = if *cost == Self::INFINITY { UNREACHED } else { *cost };
        }
    }
}

/// The arithmetic of [`add_costs`], which is exact for all costs.
pub struct Saturating;

impl Arithmetic for Saturating {
    const INFINITY: u32 = UNREACHED;

    #[inline(always)]
    fn add<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> u32x8<S> {
        a.saturating_add(b).min(a.max(b.max(OVERFLOW)))
    }
}

/// Addition in one instruction, for costs that stay below 2^31.
pub struct Narrow;

impl Narrow {
    /// Whether every sum of up to `term_count` finite `costs` is representable.
    #[inline(always)]
    pub fn is_sufficient(costs: impl Iterator<Item = u32>, term_count: usize) -> bool {
        // `UNREACHED` wraps to zero.
        let bound = costs.fold(0, |bound, cost| cost.wrapping_add(1).max(bound));
        u64::from(bound) * (term_count as u64) < Self::INFINITY.into()
    }
}

impl Arithmetic for Narrow {
    const INFINITY: u32 = u32::MAX / 2;

    #[inline(always)]
    fn add<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> u32x8<S> {
        a + b
    }
}

/// Lowers each of `costs` to `cost` plus its weight in `line`, and where that is an improvement,
/// sets its element of `parents` to `parent`. The slices have equal lengths.
#[inline(always)]
pub fn relax_line<S: Simd>(
    simd: S,
    (cost, parent): (u32, u32),
    line: &[u32],
    costs: &mut [u32],
    parents: &mut [u32],
) {
    // One check here replaces several below.
    let (costs, parents) = (&mut costs[..line.len()], &mut parents[..line.len()]);
    let Some(first_weights) = line.first_chunk() else {
        for ((&weight, old_cost), old_parent) in line.iter().zip(costs).zip(parents) {
            let new_cost = add_costs(cost, weight);
            *old_parent = if new_cost < *old_cost { parent } else { *old_parent };
            *old_cost = new_cost.min(*old_cost);
        }
        return;
    };
    let label = (u32x8::splat(simd, cost), u32x8::splat(simd, parent));
    // Chunks are aligned to the end, where all lines of a cell end, so that loads match the stores
    // of the previous line. One overlapping chunk covers the remainder.
    let label_chunks = costs.as_rchunks_mut().1.iter_mut().zip(parents.as_rchunks_mut().1);
    for (weights, (costs, parents)) in line.as_rchunks().1.iter().zip(label_chunks) {
        prefetch(weights, PREFETCH_DISTANCE);
        relax_chunk(simd, label, weights, costs, parents);
    }
    if let (Some(costs), Some(parents)) = (costs.first_chunk_mut(), parents.first_chunk_mut()) {
        relax_chunk(simd, label, first_weights, costs, parents);
    }
}

#[inline(always)]
fn relax_chunk<S: Simd>(
    simd: S,
    (cost, parent): (u32x8<S>, u32x8<S>),
    weights: &[u32; LANES],
    costs: &mut [u32; LANES],
    parents: &mut [u32; LANES],
) {
    let new_costs = Saturating::add(u32x8::load_array_ref(simd, weights), cost);
    let old_costs = u32x8::load_array_ref(simd, costs);
    let min_costs = new_costs.min(old_costs);
    let old_parents = u32x8::load_array_ref(simd, parents);
    min_costs.simd_eq(old_costs).select(old_parents, parent).store_array(parents);
    min_costs.store_array(costs);
}

/// Returns the minimum sum of corresponding elements of `a` and `b`, which have equal lengths.
#[inline(always)]
pub fn compute_min_sum<S: Simd>(simd: S, a: &[u32], b: &[u32]) -> u32 {
    let (Some(first_a), Some(first_b)) = (a.first_chunk(), b.first_chunk()) else {
        return a.iter().zip(b).fold(UNREACHED, |min_sum, (&a, &b)| min_sum.min(add_costs(a, b)));
    };
    let mut min_sums = u32x8::splat(simd, UNREACHED);
    for (a, b) in a.as_rchunks().1.iter().zip(b.as_rchunks().1) {
        let sums = Saturating::add(u32x8::load_array_ref(simd, a), u32x8::load_array_ref(simd, b));
        min_sums = min_sums.min(sums);
    }
    Saturating::add(u32x8::load_array_ref(simd, first_a), u32x8::load_array_ref(simd, first_b))
        .min(min_sums)
        .reduce_min()
}

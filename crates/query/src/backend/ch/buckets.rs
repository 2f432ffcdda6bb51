//! Bucket-based many-to-many shortest paths on the hierarchy.
//!
//! The endpoints of one side are the *columns*. Each vertex in the upward search space of a column gets
//! a bucket, which lists the paths between it and the columns. The other side's endpoints, the *rows*,
//! are processed 16 at a time, one in each SIMD lane: each searches upward, and scans the buckets of
//! the vertices that it reaches.

use std::cell::RefCell;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use thread_local::ThreadLocal;
use wayline_graph::hierarchy::{Hierarchy, Rank};
use wayline_graph::{
    Cost, CsrArray, Direction, Id, Interrupt, Interrupted, PathMetrics, inherit_corruption_handler,
};

use super::search_space::{SearchSpaceBuilder, UpwardSearchSpace};
use crate::SeedWithMetrics;

/// The maximum number of rows in one bucket scan.
pub const LANES: usize = 16;

/// The path between a bucket's vertex and one column.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BucketEntry {
    column: u32,
    metrics: PathMetrics,
}

/// The bucket of each vertex that has one.
struct BucketIndices {
    /// For each hub, its bucket plus 1, or 0. Most lookups are for hubs, and this avoids hashing them.
    hubs: Vec<u32>,
    others: FxHashMap<Rank, u32>,
    count: u32,
}

impl BucketIndices {
    #[inline]
    fn get(&self, rank: Rank) -> Option<usize> {
        let number = self.hubs.get(rank.index()).or_else(|| self.others.get(&rank))?;
        Some(number.checked_sub(1)? as usize)
    }

    #[inline]
    fn get_or_insert(&mut self, rank: Rank) -> u32 {
        let number = match self.hubs.get_mut(rank.index()) {
            Some(number) => number,
            None => self.others.entry(rank).or_default(),
        };
        self.count += u32::from(*number == 0);
        *number = if *number == 0 { self.count } else { *number };
        *number - 1
    }
}

/// The paths between the columns and all vertices in their upward search spaces.
pub struct Buckets {
    /// The direction of the rows' upward searches.
    pub(super) direction: Direction,
    column_count: usize,
    bucket_indices: BucketIndices,
    entries: CsrArray<'static, BucketEntry>,
}

impl Buckets {
    /// Fills the buckets by an upward search in `direction` from each of `columns`, in the current
    /// rayon pool.
    pub fn new(
        hierarchy: &Hierarchy<'_>,
        direction: Direction,
        columns: &[&[SeedWithMetrics]],
        interrupt: &Interrupt,
    ) -> Result<Self, Interrupted> {
        let (upward_graph, scratch) = (
            hierarchy.get_upward_graph(direction),
            ThreadLocal::<RefCell<(SearchSpaceBuilder, UpwardSearchSpace)>>::new(),
        );
        let search_column = |(column, seeds): (usize, &&[SeedWithMetrics])| {
            interrupt.check()?;
            let (builder, search_space) = &mut *scratch.get_or_default().borrow_mut();
            builder.build_search_space(hierarchy, upward_graph, seeds, search_space);
            search_space.prefetch(upward_graph);
            let indices = 0..search_space.vertices.len();
            let create_entry = |vertex_index| {
                let metrics = search_space.get_metrics(upward_graph, vertex_index);
                (
                    search_space.vertices[vertex_index].rank,
                    BucketEntry { column: column as u32, metrics },
                )
            };
            Ok(indices.map(create_entry).collect::<Vec<_>>())
        };
        let mut column_entries: Vec<_> = columns
            .par_iter()
            .enumerate()
            .map(inherit_corruption_handler(search_column))
            .collect::<Result<_, Interrupted>>()?;

        let hubs = vec![0; upward_graph.labels.len()];
        let mut bucket_indices = BucketIndices { hubs, others: FxHashMap::default(), count: 0 };
        for (rank, _) in column_entries.iter_mut().flatten() {
            rank.0 = bucket_indices.get_or_insert(*rank);
        }
        let entries = CsrArray::from_entries(
            bucket_indices.count as usize,
            column_entries.iter().flatten().map(|&(bucket, entry)| (bucket.0 as usize, entry)),
        );
        Ok(Self {
            direction: direction.opposite(),
            column_count: columns.len(),
            bucket_indices,
            entries,
        })
    }

    /// Iterates over the columns in the bucket of `rank`, with their paths.
    #[inline]
    pub(super) fn iter_entries(&self, rank: Rank) -> impl Iterator<Item = (usize, PathMetrics)> {
        let entries = self.bucket_indices.get(rank).map_or(&[][..], |bucket| &self.entries[bucket]);
        entries.iter().map(|entry| (entry.column as usize, entry.metrics))
    }
}

/// For each lane, the cost of a path, and the index of its bucket vertex in that lane's search space.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LanePaths {
    costs: [u32; LANES],
    vertex_indices: [u32; LANES],
}

const UNREACHED: LanePaths =
    LanePaths { costs: [Cost::UNREACHED.0; LANES], vertex_indices: [0; LANES] };

/// The buffers of one thread's bucket scans.
#[derive(Default)]
pub struct BucketScan {
    builder: SearchSpaceBuilder,
    search_spaces: [UpwardSearchSpace; LANES],
    /// The buckets that any lane reaches, each with the lanes' upward costs to it.
    reached_buckets: Vec<(usize, LanePaths)>,
    /// For each bucket, its index in `reached_buckets`. The value is stale if the bucket is not there.
    reached_bucket_indices: Vec<u32>,
    /// For each column, the best path in each lane, and the index of its bucket entry.
    best_paths: Vec<(LanePaths, [u32; LANES])>,
}

impl BucketScan {
    /// Appends to `cells` one row for each of up to [`LANES`] `rows`: the metrics of a shortest path
    /// between it and each column. Where there is no path, the cost is [`Cost::UNREACHED`].
    pub fn compute_rows(
        &mut self,
        hierarchy: &Hierarchy<'_>,
        buckets: &Buckets,
        rows: &[&[SeedWithMetrics]],
        cells: &mut Vec<PathMetrics>,
    ) {
        let upward_graph = hierarchy.get_upward_graph(buckets.direction);
        self.reached_buckets.clear();
        self.reached_bucket_indices.resize(buckets.entries.len(), 0);
        for (lane, seeds) in rows.iter().enumerate() {
            self.builder.build_search_space(
                hierarchy,
                upward_graph,
                seeds,
                &mut self.search_spaces[lane],
            );
            for (vertex_index, vertex) in (0..).zip(&self.search_spaces[lane].vertices) {
                let Some(bucket) = buckets.bucket_indices.get(vertex.rank) else { continue };
                let reached_index = &mut self.reached_bucket_indices[bucket];
                if self
                    .reached_buckets
                    .get(*reached_index as usize)
                    .is_none_or(|(listed_bucket, _)| *listed_bucket != bucket)
                {
                    *reached_index = self.reached_buckets.len() as u32;
                    self.reached_buckets.push((bucket, UNREACHED));
                }
                let (_, lanes) = &mut self.reached_buckets[*reached_index as usize];
                (lanes.costs[lane], lanes.vertex_indices[lane]) = (vertex.cost.0, vertex_index);
            }
        }

        self.best_paths.clear();
        self.best_paths.resize(buckets.column_count, (UNREACHED, [0; LANES]));
        dispatch!(Level::new(), simd => self.scan_buckets(simd, buckets));

        for (lane, search_space) in self.search_spaces.iter_mut().enumerate().take(rows.len()) {
            cells.extend(self.best_paths.iter().map(|(lanes, entry_indices)| {
                match Cost(lanes.costs[lane]) {
                    cost @ Cost::UNREACHED => PathMetrics { cost, ..PathMetrics::default() },
                    _ => {
                        search_space.get_metrics(upward_graph, lanes.vertex_indices[lane] as usize)
                            + buckets.entries.items[entry_indices[lane] as usize].metrics
                    }
                }
            }));
        }
    }

    #[inline(always)]
    fn scan_buckets<S: Simd>(&mut self, simd: S, buckets: &Buckets) {
        for (bucket, upward_paths) in &self.reached_buckets {
            let (upward_costs, vertex_indices) = (
                u32x16::load_array(simd, upward_paths.costs),
                u32x16::load_array(simd, upward_paths.vertex_indices),
            );
            // Sums saturate at `Cost::OVERFLOW`, except in unreached lanes.
            let max_costs = upward_costs.max(Cost::OVERFLOW.0);
            for (entry_index, entry) in
                buckets.entries.get_range(*bucket).zip(&buckets.entries[*bucket])
            {
                let (best, entry_indices) = &mut self.best_paths[entry.column as usize];
                let (candidate_costs, best_costs) = (
                    upward_costs.saturating_add(entry.metrics.cost.0).min(max_costs),
                    u32x16::load_array(simd, best.costs),
                );
                let is_better = candidate_costs.simd_lt(best_costs);
                candidate_costs.min(best_costs).store_array(&mut best.costs);
                is_better
                    .select(vertex_indices, u32x16::load_array(simd, best.vertex_indices))
                    .store_array(&mut best.vertex_indices);
                is_better
                    .select(
                        u32x16::splat(simd, entry_index as u32),
                        u32x16::load_array(simd, *entry_indices),
                    )
                    .store_array(entry_indices);
            }
        }
    }
}

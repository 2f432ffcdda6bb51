//! Bucket-based many-to-many shortest paths.
//!
//! The endpoints of one side are the *columns*. Each vertex of a cell in their search spaces has a
//! bucket, which lists the upward paths between it and the columns that are shortest paths. The
//! other side's endpoints, the *rows*, search upward and scan the buckets, one row in each SIMD lane.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wayline_graph::cch::CellId;
use wayline_graph::{
    Cost, CsrArray, Direction, DurationDistance, Interrupt, Interrupted, inherit_corruption_handler,
};

use crate::min_plus::UNREACHED;
use crate::search_space::SearchSpace;
use crate::totals::{PathEvaluator, PathTree, PathTreeBuilder};
use crate::{ArcWeights, Cch, CchPotential, CchPotentialCache, TotalsSeed};

const LANES: usize = 16;
/// The number of columns that one rayon task searches with the same buffers.
const COLUMNS_PER_TASK: usize = 8;
/// How many columns ahead the totals of the best paths are prefetched.
const PREFETCH_COLUMN_COUNT: usize = 4;

/// The path between a bucket's vertex and one column.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BucketEntry {
    column: u32,
    cost: u32,
    /// The path in the column's [`PathTree`].
    path: u32,
}

/// A bucket entry with the owner of its vertex, and the vertex's index in the owner.
type LocatedEntry = (CellId, u32, BucketEntry);

/// The paths between the columns and the vertices in their search spaces.
pub struct CchBuckets {
    /// The direction of the rows' searches.
    direction: Direction,
    /// The paths of each column.
    trees: Vec<PathTree>,
    /// The bucket of the first vertex of each cell. Those of its other vertices follow.
    first_buckets: FxHashMap<CellId, usize>,
    entries: CsrArray<'static, BucketEntry>,
}

impl CchBuckets {
    /// Fills the buckets by a search in `direction` from each of `columns`, in the current rayon pool.
    pub fn new(
        cch: Cch<'_, impl ArcWeights>,
        direction: Direction,
        columns: &[&[TotalsSeed]],
        interrupt: &Interrupt,
    ) -> Result<Self, Interrupted> {
        let search_columns = |(task, columns): (usize, &[&[TotalsSeed]])| {
            let mut search = ColumnSearch::default();
            for (column, seeds) in (task * COLUMNS_PER_TASK..).zip(columns) {
                interrupt.check()?;
                search.add_column(&cch, direction, column as u32, seeds);
            }
            Ok((search.entries, search.trees))
        };
        let tasks = columns.par_chunks(COLUMNS_PER_TASK).enumerate();
        let (mut task_entries, task_trees): (Vec<_>, Vec<_>) = tasks
            .map(inherit_corruption_handler(search_columns))
            .collect::<Result<_, Interrupted>>()?;

        let (mut first_buckets, mut bucket_count) = (FxHashMap::default(), 0);
        for run in
            task_entries.iter_mut().flat_map(|entries| entries.chunk_by_mut(|a, b| a.0 == b.0))
        {
            let first_bucket = *first_buckets.entry(run[0].0).or_insert_with_key(|&id| {
                let next_count = bucket_count + usize::from(cch.cells.cells[id].vertex_count);
                std::mem::replace(&mut bucket_count, next_count)
            });
            run.iter_mut().for_each(|(_, index, _)| *index += first_bucket as u32);
        }
        let entries =
            task_entries.iter().flatten().map(|&(_, bucket, entry)| (bucket as usize, entry));
        Ok(Self {
            direction: direction.opposite(),
            trees: task_trees.into_iter().flatten().collect(),
            first_buckets,
            entries: CsrArray::from_entries(bucket_count, entries),
        })
    }
}

#[derive(Default)]
struct ColumnSearch {
    cache: CchPotentialCache,
    paths: PathTreeBuilder,
    exact_costs: Vec<u32>,
    entries: Vec<LocatedEntry>,
    trees: Vec<PathTree>,
}

impl ColumnSearch {
    fn add_column(
        &mut self,
        cch: &Cch<'_, impl ArcWeights>,
        direction: Direction,
        column: u32,
        seeds: &[TotalsSeed],
    ) {
        self.paths.reset(seeds);
        let mut potential = CchPotential::new(
            cch.to_borrowed(),
            direction.opposite(),
            &self.paths.seeds,
            &mut self.cache,
        );
        for visit_index in 0..potential.get_search_space().visits.len() {
            let visit = potential.get_search_space().visits[visit_index];
            self.exact_costs.clear();
            if !visit.cell.is_leaf() {
                self.exact_costs.extend_from_slice(potential.get_cell_costs(visit.id));
            }
            let space = potential.get_search_space();
            for (index, label) in visit.get_vertex_labels().enumerate() {
                let cost = space.costs[label];
                // In a leaf, a row's own search reaches the seeds.
                let is_needed = match self.exact_costs.get(index) {
                    Some(&exact_cost) => cost == exact_cost,
                    None => space.is_seed(label),
                };
                if is_needed && cost != UNREACHED {
                    let path = self.paths.get_path(cch, space, label);
                    self.entries.push((visit.id, index as u32, BucketEntry { column, cost, path }));
                }
            }
        }
        self.trees.push(std::mem::take(&mut self.paths.tree));
    }
}

/// For each lane, the best path to one column.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct BestPaths {
    costs: [u32; LANES],
    /// The path in the column's [`PathTree`].
    column_paths: [u32; LANES],
    /// The label of the bucket's vertex in the lane's search space.
    labels: [u32; LANES],
}

/// The buffers of one thread's bucket scans.
#[derive(Default)]
pub struct CchBucketScan {
    searches: [(SearchSpace, PathTreeBuilder); LANES],
    evaluator: PathEvaluator,
    /// The first bucket of a cell, a lane that visits it, and the index of that visit.
    lane_visits: Vec<(usize, usize, usize)>,
    best_paths: Vec<BestPaths>,
}

impl CchBucketScan {
    /// The maximum number of rows in one scan.
    pub const MAX_ROW_COUNT: usize = LANES;

    /// Appends to `cells` one row for each of up to [`Self::MAX_ROW_COUNT`] `rows`: the cost and
    /// totals of a shortest path between it and each column, or [`Cost::UNREACHED`].
    pub fn compute_rows(
        &mut self,
        cch: Cch<'_, impl ArcWeights>,
        buckets: &CchBuckets,
        rows: &[&[TotalsSeed]],
        cells: &mut Vec<(Cost, DurationDistance)>,
    ) {
        self.lane_visits.clear();
        for (lane, seeds) in rows.iter().enumerate() {
            let (space, paths) = &mut self.searches[lane];
            paths.reset(seeds);
            space.run(&cch, buckets.direction, &paths.seeds);
            self.lane_visits.extend(space.visits.iter().enumerate().filter_map(
                |(index, visit)| Some((*buckets.first_buckets.get(&visit.id)?, lane, index)),
            ));
        }
        self.scan_buckets(buckets);

        let (first_cell, column_count) = (cells.len(), buckets.trees.len());
        let no_path = (Cost::UNREACHED, DurationDistance::ZERO);
        cells.resize(first_cell + rows.len() * column_count, no_path);
        for (column, (best, tree)) in self.best_paths.iter().zip(&buckets.trees).enumerate() {
            let ahead = column + PREFETCH_COLUMN_COUNT;
            if let Some((best, tree)) = self.best_paths.get(ahead).zip(buckets.trees.get(ahead)) {
                best.column_paths.iter().for_each(|&path| tree.prefetch_totals(path));
            }
            for (lane, (space, paths)) in self.searches[..rows.len()].iter_mut().enumerate() {
                if best.costs[lane] != UNREACHED {
                    let row_path = paths.get_path(&cch, space, best.labels[lane] as usize);
                    let totals = paths.tree.get_totals(&cch, row_path, &mut self.evaluator)
                        + tree.get_totals(&cch, best.column_paths[lane], &mut self.evaluator);
                    cells[first_cell + lane * column_count + column] =
                        (Cost(best.costs[lane]), totals);
                }
            }
        }
    }

    /// Fills `best_paths`.
    fn scan_buckets(&mut self, buckets: &CchBuckets) {
        let unreached =
            BestPaths { costs: [UNREACHED; LANES], column_paths: [0; LANES], labels: [0; LANES] };
        self.best_paths.clear();
        self.best_paths.resize(buckets.trees.len(), unreached);
        // Lower cells come first, so that ties are broken as in a point-to-point query.
        let searches = &self.searches;
        let get_visit = |lane: usize, index: usize| &searches[lane].0.visits[index];
        self.lane_visits.sort_unstable_by_key(|&(_, lane, index)| get_visit(lane, index).id);
        dispatch!(Level::new(), simd => for lanes in self.lane_visits.chunk_by(|a, b| a.0 == b.0) {
            let (first_bucket, first_lane, visit_index) = lanes[0];
            for index in 0..usize::from(get_visit(first_lane, visit_index).cell.vertex_count) {
                let entry_range = buckets.entries.get_range(first_bucket + index);
                if entry_range.is_empty() {
                    continue;
                }
                let (mut costs, mut labels) = ([UNREACHED; LANES], [0; LANES]);
                for &(_, lane, visit_index) in lanes {
                    let label = get_visit(lane, visit_index).first_label + index;
                    (costs[lane], labels[lane]) = (searches[lane].0.costs[label], label as u32);
                }
                let entries = buckets.entries.items.slice(entry_range);
                scan_bucket(simd, entries, [costs, labels], &mut self.best_paths);
            }
        });
    }
}

/// Combines the lanes' upward paths to one vertex with the `entries` of its bucket.
#[inline(always)]
fn scan_bucket<S: Simd>(
    simd: S,
    entries: &[BucketEntry],
    [costs, labels]: [[u32; LANES]; 2],
    best_paths: &mut [BestPaths],
) {
    let (costs, labels) = (u32x16::load_array(simd, costs), u32x16::load_array(simd, labels));
    // Sums saturate at `Cost::OVERFLOW`, except in unreached lanes.
    let max_costs = costs.max(Cost::OVERFLOW.0);
    for entry in entries {
        let best = &mut best_paths[entry.column as usize];
        let old_costs = u32x16::load_array(simd, best.costs);
        let new_costs = costs.saturating_add(entry.cost).min(max_costs).min(old_costs);
        let is_unchanged = new_costs.simd_eq(old_costs);
        new_costs.store_array(&mut best.costs);
        is_unchanged
            .select(u32x16::load_array(simd, best.labels), labels)
            .store_array(&mut best.labels);
        is_unchanged
            .select(u32x16::load_array(simd, best.column_paths), u32x16::splat(simd, entry.path))
            .store_array(&mut best.column_paths);
    }
}

//! The nearest columns of each row, without a whole matrix.
//!
//! The nearest columns of a vertex are the best of those in its bucket and of those of its upward neighbours.
//! The lists are memoised, so that nearby rows share all but the lowest vertices of their search spaces.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wayline_graph::hierarchy::{Hierarchy, Rank, UpwardGraph};
use wayline_graph::{Cost, PathMetrics};

use super::buckets::Buckets;
use crate::SeedWithMetrics;

/// The memoised lists are discarded once they have this many entries in total.
const MAX_MEMOISED_COUNT: usize = 1 << 22;

/// A target, with the metrics of a path to it.
#[derive(Clone, Copy, Debug)]
pub struct TargetPath {
    pub target: u32,
    /// Whether the path leads to the target's fallback endpoint.
    pub is_fallback: bool,
    /// The part of every cost to the target that does not count in its rank.
    pub discount: Cost,
    pub metrics: PathMetrics,
}

/// Returns the key by which the paths of one source are ordered. A common prefix preserves that order.
#[inline]
fn get_key(path: &TargetPath) -> (i64, u32) {
    (i64::from(path.metrics.cost.0) - i64::from(path.discount.0), path.target)
}

/// The cheapest paths to a limited number of distinct targets, ordered by [`get_key`].
#[derive(Default)]
pub struct NearestList(pub SmallVec<[TargetPath; 8]>);

impl NearestList {
    /// Adds `path` if it is among the `count` best. Returns `false` if neither it nor any worse path is.
    #[inline]
    pub fn insert(&mut self, path: TargetPath, count: usize) -> bool {
        let paths = &mut self.0;
        if paths.len() == count && get_key(&paths[count - 1]) <= get_key(&path) {
            return false;
        }
        match paths.iter().position(|other| other.target == path.target) {
            Some(index) if paths[index].metrics.cost <= path.metrics.cost => return true,
            Some(index) => _ = paths.remove(index),
            None => paths.truncate(count - 1),
        }
        paths.insert(paths.partition_point(|other| get_key(other) < get_key(&path)), path);
        true
    }
}

/// The columns to choose from.
#[derive(Clone, Copy)]
pub struct NearestQuery<'a> {
    /// For each column, its target and the metrics to add to its paths.
    pub columns: &'a [TargetPath],
    pub count: usize,
}

/// The memoised lists of one thread, for one query.
#[derive(Default)]
pub struct NearestScan {
    /// The start and the end of each vertex's list in `paths`.
    ranges: FxHashMap<Rank, [u32; 2]>,
    paths: Vec<TargetPath>,
}

impl NearestScan {
    /// Returns the nearest targets of a row with `seeds`.
    pub fn find_nearest(
        &mut self,
        hierarchy: &Hierarchy<'_>,
        buckets: &Buckets,
        query: NearestQuery<'_>,
        seeds: &[SeedWithMetrics],
    ) -> NearestList {
        if self.paths.len().max(self.ranges.len()) > MAX_MEMOISED_COUNT {
            *self = Self::default();
        }
        let (graph, mut list) =
            (hierarchy.get_upward_graph(buckets.direction), NearestList::default());
        for seed in seeds {
            self.extend_list(
                &mut list,
                (graph, buckets, query),
                hierarchy.ranks.get(seed.vertex),
                seed.metrics,
            );
        }
        list
    }

    /// Adds the paths of `rank` to `list`, each preceded by `prefix`.
    #[inline]
    fn extend_list(
        &mut self,
        list: &mut NearestList,
        inputs: Inputs<'_>,
        rank: Rank,
        prefix: PathMetrics,
    ) {
        let [start, end] = self.ranges.get(&rank).copied().unwrap_or_else(|| {
            let range = self.compute_list(inputs, rank);
            self.ranges.insert(rank, range);
            range
        });
        let mut paths = self.paths[start as usize..end as usize].iter();
        paths.all(|&path| {
            list.insert(TargetPath { metrics: prefix + path.metrics, ..path }, inputs.2.count)
        });
    }

    fn compute_list(
        &mut self,
        inputs @ (graph, buckets, query): Inputs<'_>,
        rank: Rank,
    ) -> [u32; 2] {
        let mut list = NearestList::default();
        for (column, metrics) in buckets.iter_entries(rank) {
            let suffix = query.columns[column];
            list.insert(TargetPath { metrics: metrics + suffix.metrics, ..suffix }, query.count);
        }
        for arc in graph.iter_arcs(rank) {
            self.extend_list(&mut list, inputs, arc.head, arc.metrics);
        }
        let start = self.paths.len() as u32;
        self.paths.extend(list.0);
        [start, self.paths.len() as u32]
    }
}

type Inputs<'a> = (&'a UpwardGraph<'a>, &'a Buckets, NearestQuery<'a>);

//! The nearest targets of each source: the cheapest cells of its row.

use std::cell::RefCell;
use std::ops::Range;

use rayon::prelude::*;
use smallvec::SmallVec;
use thread_local::ThreadLocal;
use wayline_graph::{Cost, Direction, PathMetrics, UnitConverter, inherit_corruption_handler};

use super::penalty::{compute_entry_penalties, subtract_entry_penalty};
use super::solver::MatrixSolver;
use crate::backend::ManyToMany;
use crate::backend::ch::{NearestQuery, NearestScan, TargetPath};
use crate::metrics::RouteMetrics;
use crate::snap::{Endpoint, EndpointSet, SnappedStop};
use crate::{QueryError, Summary};

/// For more targets than this, merging lists is slower than computing whole rows.
const MAX_MERGED_COUNT: usize = 32;
const ROWS_PER_TASK: usize = 1 << 10;

/// A source's targets, each with the metrics of its route.
pub(super) type NearestRow = SmallVec<[(u32, RouteMetrics); 3]>;

/// The nearest targets of a range of sources.
#[derive(Clone, Debug, PartialEq)]
pub struct NearestTargets {
    pub(super) unit_converter: UnitConverter,
    pub(super) first_source: usize,
    pub(super) rows: Vec<NearestRow>,
}

impl NearestTargets {
    /// The request indices of the sources: all of them, unless this is one block of rows.
    pub fn sources(&self) -> Range<usize> {
        self.first_source..self.first_source + self.rows.len()
    }

    /// Returns the index and the summary of each of the nearest targets of `source`, by ascending cost and
    /// then by index. The order ignores the access penalty for reaching a target from the public roads.
    /// There are fewer than were requested if fewer have a route.
    ///
    /// # Panics
    ///
    /// If `source` is outside [`Self::sources`].
    pub fn row(&self, source: usize) -> impl Iterator<Item = (usize, Summary)> {
        assert!(self.sources().contains(&source), "no source {source} in the result");
        let cells = self.rows[source - self.first_source].iter();
        cells.filter_map(|&(target, metrics)| {
            Some((target as usize, Summary::from_metrics(metrics, self.unit_converter)?))
        })
    }
}

/// Returns the `count` cheapest routes among `cells`, each without its target's entry in `discounts`.
pub(super) fn select_nearest(
    cells: impl Iterator<Item = RouteMetrics>,
    discounts: &[Cost],
    count: usize,
) -> NearestRow {
    let mut routes = Vec::from_iter((0..).zip(cells).filter(|(_, metrics)| metrics.is_route()));
    let get_key = |&(target, metrics): &(u32, RouteMetrics)| {
        (subtract_entry_penalty(metrics.cost, discounts[target as usize]), target)
    };
    if routes.len() > count {
        routes.select_nth_unstable_by_key(count, get_key);
        routes.truncate(count);
    }
    routes.sort_unstable_by_key(get_key);
    NearestRow::from_slice(&routes)
}

/// Finds the `count` nearest columns of the rows of one solver, whose rows are the sources.
pub(super) struct NearestSearch {
    pub count: usize,
    discounts: Vec<Cost>,
    columns: Vec<TargetPath>,
    scans: ThreadLocal<RefCell<NearestScan>>,
}

impl NearestSearch {
    pub fn new(solver: &MatrixSolver<'_>, count: usize) -> Self {
        let EndpointSet { endpoints, fallback_indices } = &solver.columns;
        let discounts = compute_entry_penalties(&solver.backend.map.network, &solver.columns);
        // The fallback endpoints follow the primary ones, in the order of their targets.
        let fallbacks =
            fallback_indices.iter().enumerate().filter(|&(target, &column)| column != target);
        let targets = (0..fallback_indices.len()).chain(fallbacks.map(|(target, _)| target));
        let create_suffix = |(column, target): (usize, usize)| TargetPath {
            target: target as u32,
            discount: discounts[target],
            is_fallback: column != target,
            metrics: solver.off_road.measure(endpoints[column].point.distance_m),
        };
        let columns = targets.enumerate().map(create_suffix).collect();
        Self { count, discounts, columns, scans: ThreadLocal::new() }
    }

    /// Computes the nearest targets of `sources` in parallel.
    pub fn compute_rows(
        &self,
        solver: &MatrixSolver<'_>,
        sources: &[SnappedStop],
    ) -> Result<Vec<NearestRow>, QueryError> {
        let mut rows = vec![NearestRow::new(); sources.len()];
        // Edges are numbered along a space-filling curve, so the sources of a task then share their lists.
        let mut slots = Vec::from_iter(sources.iter().zip(&mut rows));
        slots.sort_by_cached_key(|((_, point), _)| point.edge);
        slots
            .par_chunks_mut(ROWS_PER_TASK)
            .try_for_each(inherit_corruption_handler(|slots| self.run_task(solver, slots)))?;
        Ok(rows)
    }

    fn run_task(
        &self,
        solver: &MatrixSolver<'_>,
        slots: &mut [(&SnappedStop, &mut NearestRow)],
    ) -> Result<(), QueryError> {
        solver.options.interrupt.check()?;
        let sources = Vec::from_iter(slots.iter().map(|&(&source, _)| source));
        let (endpoint_set, mut pending) =
            (solver.policy.create_endpoint_set(&sources, Direction::Forward), Vec::new());
        for (index, (_, row)) in slots.iter_mut().enumerate() {
            let can_merge =
                self.count <= MAX_MERGED_COUNT && endpoint_set.fallback_indices[index] == index;
            match can_merge
                .then(|| self.merge_lists(solver, &endpoint_set.endpoints[index]))
                .flatten()
            {
                Some(targets) => **row = targets,
                None => pending.push((sources[index], &mut **row)),
            }
        }
        let select_from_whole_rows = |batch: &mut [(SnappedStop, &mut NearestRow)]| {
            let cells =
                solver.compute_cells(&Vec::from_iter(batch.iter().map(|&(source, _)| source)))?;
            for ((_, row), cells) in
                batch.iter_mut().zip(cells.chunks(solver.column_count().max(1)))
            {
                **row = select_nearest(cells.iter().copied(), &self.discounts, self.count);
            }
            Ok::<_, QueryError>(())
        };
        pending
            .par_chunks_mut(ManyToMany::BATCH_SIZE)
            .try_for_each(inherit_corruption_handler(select_from_whole_rows))?;
        slots
            .iter()
            .flat_map(|(_, row)| row.iter())
            .try_for_each(|(_, metrics)| metrics.check_overflow())
    }

    fn merge_lists(&self, solver: &MatrixSolver<'_>, source: &Endpoint) -> Option<NearestRow> {
        let (network, query) = (
            &solver.backend.map.network,
            NearestQuery { columns: &self.columns, count: self.count },
        );
        let mut list = solver.many_to_many.find_nearest(
            source,
            query,
            &mut self.scans.get_or_default().borrow_mut(),
        )?;
        let prefix = solver.off_road.measure(source.point.distance_m);
        list.0.iter_mut().for_each(|path| path.metrics = prefix + path.metrics);
        for column in solver.iter_adjacent_columns(source) {
            let endpoint = &solver.columns.endpoints[column];
            let direct = source.select_cheaper_path(network, endpoint, RouteMetrics::NO_ROUTE);
            let direct = solver.off_road.add_to_metrics(direct, [&source.point, &endpoint.point]);
            if direct.is_route() {
                let metrics = PathMetrics::new(
                    network.metadata.metric,
                    direct.cost,
                    direct.duration_distance,
                );
                list.insert(TargetPath { metrics, ..self.columns[column] }, self.count);
            }
        }
        // A fallback counts only if the primary endpoint has no route at any cost.
        // A source in the same restricted area as a target does not pay its discount, so the order is wrong.
        if list.0.iter().any(|path| path.is_fallback || path.metrics.cost < path.discount) {
            return None;
        }
        Some(
            list.0
                .iter()
                .map(|path| (path.target, RouteMetrics::from_path_metrics(network, path.metrics)))
                .collect(),
        )
    }
}

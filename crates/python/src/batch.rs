//! The calls of `wayline.Router` that take many points, use all cores and report their progress.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use wayline::isochrone::{IsochroneOptions, IsochroneUnion};
use wayline::{
    CancelFlag, Interrupted, MAX_MATRIX_CELLS, QueryError, RouteOptions, Router, SnapOptions,
};

use crate::errors::{IntoPyErr, exceptions};
use crate::executor;
use crate::points::{Points, resolve_nodes, resolve_nodes_or_nan};
use crate::results::Object;
use crate::results::batch::{self as results, MetricArrays, RowResults};

/// The rows of one block, which bounds the memory of the converted points.
const BLOCK_ROWS: usize = 1 << 15;
const ISOCHRONES_PER_THREAD: usize = 32;

pub struct Batch<'a, 'py> {
    pub py: Python<'py>,
    pub router: Cow<'a, Router>,
    /// Creates a progress bar, as `tqdm` does.
    pub progress: Option<Object<'py>>,
}

/// The state of a running batch.
struct Task<'a> {
    cancel_flag: CancelFlag,
    /// The number of rows that have been finished since the bar's last update.
    finished_count: &'a AtomicUsize,
}

impl Task<'_> {
    /// Calls `run_block` on each range of `block_size` rows.
    fn run_in_blocks(
        &self,
        row_count: usize,
        block_size: usize,
        mut run_block: impl FnMut(Range<usize>) -> Result<(), QueryError>,
    ) -> Result<(), QueryError> {
        for start in (0..row_count).step_by(block_size) {
            let rows = start..row_count.min(start + block_size);
            run_block(rows.clone())?;
            if self.cancel_flag.is_cancelled() {
                return Err(Interrupted::Cancelled.into());
            }
            self.finished_count.fetch_add(rows.len(), Relaxed);
        }
        Ok(())
    }

    fn collect_rows<T>(
        &self,
        row_count: usize,
        run_block: impl Fn(Range<usize>) -> Vec<Result<T, QueryError>>,
    ) -> Result<RowResults<T>, QueryError> {
        let mut results = Vec::with_capacity(row_count);
        self.run_in_blocks(row_count, BLOCK_ROWS, |rows| {
            results.extend(run_block(rows).into_iter().map(|result| result.map_err(Box::new)));
            Ok(())
        })?;
        Ok(results)
    }
}

impl<'py> Batch<'_, 'py> {
    pub fn route_pairs(
        &self,
        starts: &Object<'py>,
        ends: Option<&Object<'py>>,
        options: RouteOptions,
    ) -> PyResult<Object<'py>> {
        let router = &*self.router;
        let (starts, ends): (Object<'py>, Object<'py>) = match ends {
            Some(ends) => (starts.clone(), ends.clone()),
            None => self
                .py
                .import("wayline._points")?
                .call_method1("split_pairs", (starts,))?
                .extract()?,
        };
        let (starts, ends) = (
            Points::new(&starts, resolve_nodes_or_nan(router))?,
            Points::new(&ends, resolve_nodes_or_nan(router))?,
        );
        if starts.len() != ends.len() {
            return Err(exceptions::RequestError::new_err(format!(
                "there are {} starts and {} ends; pass as many starts as ends, or use matrix",
                starts.len(),
                ends.len()
            )));
        }
        let row_results = self.run_task(starts.len(), |task| {
            let options = options.cancel(task.cancel_flag.clone());
            router.check(&options)?;
            task.collect_rows(starts.len(), |rows| {
                router.summary_batch(
                    &Vec::from_iter(rows.map(|row| [starts.get(row), ends.get(row)])),
                    &options,
                )
            })
        })?;
        results::convert_route_batch(self.py, row_results)
    }

    pub fn find_nearest(
        &self,
        points: &Object<'py>,
        options: SnapOptions,
    ) -> PyResult<Object<'py>> {
        let router = &*self.router;
        let points = Points::new(points, resolve_nodes_or_nan(router))?;
        let row_results = self.run_task(points.len(), |task| {
            router.check(&RouteOptions::default().snapping(options))?;
            task.collect_rows(points.len(), |rows| {
                router.nearest_batch(&Vec::from_iter(rows.map(|row| points.get(row))), &options)
            })
        })?;
        results::convert_nearest_batch(self.py, row_results)
    }

    /// Returns the whole matrix, or the `nearest_count` nearest targets of each source.
    pub fn compute_matrix(
        &self,
        sources: &Object<'py>,
        targets: Option<&Object<'py>>,
        nearest_count: Option<usize>,
        options: RouteOptions,
    ) -> PyResult<Object<'py>> {
        let router = &*self.router;
        let extract_stops =
            |points| Points::new(points, resolve_nodes(router)).map(|points| points.to_stops());
        let (sources, targets) = (extract_stops(sources)?, targets.map(extract_stops).transpose()?);
        let targets = targets.as_ref().unwrap_or(&sources);
        let shape @ [row_count, column_count] =
            [sources.len(), nearest_count.unwrap_or(targets.len())];
        let cell_count = row_count.saturating_mul(column_count);
        if cell_count > MAX_MATRIX_CELLS {
            return Err(exceptions::RequestError::new_err(format!(
                "the matrix has {cell_count} cells, above the limit of {MAX_MATRIX_CELLS}; split the request, or use wayline.dask"
            )));
        }
        let (mut metrics, mut target_indices) =
            (MetricArrays::with_capacity(cell_count), Vec::new());
        self.run_task(row_count, |task| {
            let mut blocks =
                router.matrix_rows(&sources, targets, &options.cancel(task.cancel_flag))?;
            let Some(count) = nearest_count else {
                return blocks.try_for_each(|block| {
                    let block = block?;
                    block
                        .sources()
                        .flat_map(|source| block.row(source))
                        .for_each(|cell| metrics.push(cell));
                    task.finished_count.fetch_add(block.sources().len(), Relaxed);
                    Ok(())
                });
            };
            blocks.nearest(count).try_for_each(|block| {
                let block = block?;
                for cell in block.sources().flat_map(|source| {
                    block.row(source).map(Some).chain(std::iter::repeat(None)).take(count)
                }) {
                    target_indices.push(cell.map_or(-1, |(target, _)| target as i64));
                    metrics.push(cell.map(|(_, summary)| summary));
                }
                task.finished_count.fetch_add(block.sources().len(), Relaxed);
                Ok(())
            })
        })?;
        metrics.into_matrix(self.py, shape, nearest_count.map(|_| target_indices))
    }

    pub fn compute_isochrones(
        &self,
        points: &Object<'py>,
        limits: &IsochroneOptions,
        is_merged: bool,
        options: RouteOptions,
    ) -> PyResult<Object<'py>> {
        limits.validate().map_err(IntoPyErr::into_py_err)?;
        let router = &*self.router;
        let points = Points::new(points, resolve_nodes_or_nan(router))?;
        let (mut row_results, mut union) = (Vec::new(), IsochroneUnion::default());
        let union = self.run_task(points.len(), |task| {
            let options = options.cancel(task.cancel_flag.clone());
            task.run_in_blocks(
                points.len(),
                ISOCHRONES_PER_THREAD * rayon::current_num_threads(),
                |rows| {
                    for result in router.isochrones_batch(
                        &Vec::from_iter(rows.map(|row| points.get(row))),
                        limits,
                        &options,
                    ) {
                        row_results.push(match result {
                            Err(error @ QueryError::BadRequest(_)) => return Err(error),
                            Err(error) => Err(Box::new(error)),
                            Ok(isochrones) if is_merged => {
                                union.add(isochrones)?;
                                Ok(None)
                            }
                            Ok(isochrones) => {
                                Ok(Some((isochrones.to_geojson(), isochrones.waypoint)))
                            }
                        });
                    }
                    Ok(())
                },
            )?;
            Ok(union.finish())
        })?;
        results::convert_isochrone_batch(self.py, row_results, union)
    }

    /// Runs `run` in the thread pool, while this thread updates a bar of `row_count` rows.
    fn run_task<T: Send>(
        &self,
        row_count: usize,
        run: impl FnOnce(Task<'_>) -> Result<T, QueryError> + Send,
    ) -> PyResult<T> {
        let create_bar = |factory: &Object<'py>| {
            PyResult::Ok(
                factory.call((), Some(&[("total", row_count)].into_py_dict(self.py)?))?.unbind(),
            )
        };
        let (bar, finished_count) =
            (self.progress.as_ref().map(create_bar).transpose()?, &AtomicUsize::new(0));
        let update_bar = |py: Python<'_>| {
            bar.iter().try_for_each(|bar| {
                bar.call_method1(py, "update", (finished_count.swap(0, Relaxed),)).map(drop)
            })
        };
        let result = executor::run_with_polling(self.py, update_bar, |cancel_flag| {
            run(Task { cancel_flag, finished_count })
        });
        update_bar(self.py)?;
        bar.iter().try_for_each(|bar| bar.call_method0(self.py, "close").map(drop))?;
        result
    }
}

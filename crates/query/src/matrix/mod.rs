//! The matrix service: cost, duration and distance of the routes from many sources to many targets.

mod nearest;
mod penalty;
mod solver;

use std::fmt;
use std::ops::Range;

use wayline_graph::{Direction, Map, UnitConverter};

use crate::backend::{Backend, ManyToMany, ScratchPool};
use crate::metrics::RouteMetrics;
use crate::snap::{EndpointPolicy, SnappedStop};
use crate::{QueryError, RouteOptions, Stop, Summary, Waypoint};
use nearest::NearestSearch;
pub use nearest::NearestTargets;
use solver::MatrixSolver;

/// The maximum number of sources, and of targets, in a matrix.
pub const MAX_MATRIX_POINTS: usize = 1_000_000;
/// The maximum number of cells in a matrix that is held in memory at once, at 12 bytes each.
pub const MAX_MATRIX_CELLS: usize = 400_000_000;

/// The matrix is transposed if it has at most this many sources, and more targets than sources. A
/// column takes as much memory as this many cells, and more time than a row.
const MAX_TRANSPOSED_SOURCES: usize = 512;
/// The target number of cells per block of rows. Blocks are larger if needed to occupy all threads.
const CELLS_PER_BLOCK: usize = 1 << 18;

/// The summaries of the routes from a range of sources to every target.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    unit_converter: UnitConverter,
    sources: Range<usize>,
    target_count: usize,
    cells: Vec<RouteMetrics>,
    /// The offsets in `cells` from one source to the next, and from one target to the next.
    strides: [usize; 2],
}

impl Matrix {
    /// The request indices of the sources: all of them, unless this is one block of rows.
    pub fn sources(&self) -> Range<usize> {
        self.sources.clone()
    }

    /// The request indices of the targets.
    pub fn targets(&self) -> Range<usize> {
        0..self.target_count
    }

    /// Returns the summary of the route from `source` to `target`, or `None` if there is no route.
    ///
    /// # Panics
    ///
    /// If either is outside [`Self::sources`] or [`Self::targets`].
    #[inline]
    pub fn get(&self, source: usize, target: usize) -> Option<Summary> {
        assert!(
            self.sources.contains(&source) && target < self.target_count,
            "no cell {source}, {target} in the matrix"
        );
        Summary::from_metrics(
            self.cells[(source - self.sources.start) * self.strides[0] + target * self.strides[1]],
            self.unit_converter,
        )
    }

    /// Returns [`Self::get`] for `source` and each target, in order.
    pub fn row(&self, source: usize) -> impl ExactSizeIterator<Item = Option<Summary>> {
        self.targets().map(move |target| self.get(source, target))
    }
}

/// An iterator that computes a matrix lazily, one block of rows at a time.
pub struct MatrixRows<'a> {
    map: &'a Map<'a>,
    solver: MatrixSolver<'a>,
    /// The solver's rows: the sources, or the targets if `is_transposed`.
    rows: Vec<SnappedStop>,
    columns: Vec<SnappedStop>,
    is_transposed: bool,
    /// The indices of the sources that have not been computed yet.
    sources: Range<usize>,
    target_count: usize,
    nearest_search: Option<NearestSearch>,
}

/// Snaps all points and prepares the columns. The returned iterator computes the rows.
pub fn compute_matrix_rows<'a>(
    backend: Backend<'a>,
    sources: &[Stop],
    targets: &[Stop],
    options: &RouteOptions,
    scratch_pool: &'a ScratchPool,
) -> Result<MatrixRows<'a>, QueryError> {
    backend.resolve_algorithm(options)?;
    options.reject_algorithm_option("a matrix")?;
    if let Some(count) =
        [sources.len(), targets.len()].into_iter().find(|&count| count > MAX_MATRIX_POINTS)
    {
        return Err(QueryError::BadRequest(format!(
            "a matrix has up to {MAX_MATRIX_POINTS} points a side, not {count}; split it into smaller requests"
        )));
    }
    let policy = EndpointPolicy::new(backend.map, options)?;
    let [snapped_sources, snapped_targets] =
        policy.snap_sources_and_targets(sources, targets, &options.interrupt)?;

    let is_transposed = sources.len() <= MAX_TRANSPOSED_SOURCES && sources.len() < targets.len();
    let (direction, rows, columns) = if is_transposed {
        (Direction::Backward, snapped_targets, snapped_sources)
    } else {
        (Direction::Forward, snapped_sources, snapped_targets)
    };
    Ok(MatrixRows {
        map: backend.map,
        solver: MatrixSolver::new(backend, policy, direction, &columns, options, scratch_pool)?,
        rows,
        columns,
        is_transposed,
        sources: 0..sources.len(),
        target_count: targets.len(),
        nearest_search: None,
    })
}

impl MatrixRows<'_> {
    /// Returns the snapped sources and the snapped targets. An individual cell may use a fallback
    /// position instead.
    pub fn waypoints(&self) -> Result<[Vec<Waypoint>; 2], QueryError> {
        let sides = if self.is_transposed {
            [&self.columns, &self.rows]
        } else {
            [&self.rows, &self.columns]
        };
        let build_waypoint =
            |(stop, point): &SnappedStop| point.build_waypoint(&self.map.network, stop);
        self.map
            .catch_corruption(|| Ok(sides.map(|side| side.iter().map(build_waypoint).collect())))
    }

    /// Computes all remaining rows as one matrix.
    pub fn compute_remaining_rows(&mut self) -> Result<Matrix, QueryError> {
        let cell_count = self.sources.len().saturating_mul(self.target_count);
        if cell_count > MAX_MATRIX_CELLS {
            return Err(QueryError::BadRequest(format!(
                "a whole matrix has up to {MAX_MATRIX_CELLS} cells, not {cell_count}; read it in blocks of rows"
            )));
        }
        self.compute_block(self.sources.len())
    }

    /// Computes the `count` nearest targets of the next `max_rows` sources, or of all remaining sources if the
    /// matrix is transposed. An error ends the iteration.
    pub fn compute_nearest_block(
        &mut self,
        count: usize,
        max_rows: usize,
    ) -> Result<NearestTargets, QueryError> {
        let Range { start, end } = self.sources;
        self.sources.start = end;
        let max_count = MAX_MATRIX_CELLS / (end - start).clamp(1, max_rows);
        if count == 0 || count.min(self.target_count) > max_count {
            return Err(QueryError::BadRequest(format!(
                "`nearest` is {count}; give 1 to {max_count} for {} sources",
                end - start
            )));
        }
        let rows = if self.is_transposed {
            let discounts = self.map.catch_corruption(|| {
                let targets =
                    self.solver.policy.create_endpoint_set(&self.rows, Direction::Backward);
                Ok::<_, QueryError>(penalty::compute_entry_penalties(&self.map.network, &targets))
            })?;
            self.sources.start = start;
            let Matrix { cells, strides: [_, stride], .. } = self.compute_block(end - start)?;
            Vec::from_iter((0..end - start).map(|source| {
                nearest::select_nearest(
                    cells[source..].iter().copied().step_by(stride),
                    &discounts,
                    count,
                )
            }))
        } else {
            let sources = &self.rows[start..end.min(start.saturating_add(max_rows))];
            self.map.catch_corruption(|| {
                self.nearest_search.take_if(|search| search.count != count);
                let search = self
                    .nearest_search
                    .get_or_insert_with(|| NearestSearch::new(&self.solver, count));
                search.compute_rows(&self.solver, sources)
            })?
        };
        self.sources.start = start + rows.len();
        Ok(NearestTargets {
            unit_converter: self.map.network.metadata.unit_converter(),
            first_source: start,
            rows,
        })
    }

    /// Whether all rows have been computed.
    pub fn is_finished(&self) -> bool {
        self.sources.is_empty()
    }

    /// Computes the next `max_rows` rows, or all remaining rows if the matrix is transposed. An error
    /// ends the iteration.
    fn compute_block(&mut self, max_rows: usize) -> Result<Matrix, QueryError> {
        let Range { start, end } = self.sources;
        let (sources, rows, strides) = if self.is_transposed && start < end {
            (start..end, &self.rows[..], [1, self.solver.column_count()])
        } else {
            let sources = start..end.min(start + max_rows);
            (sources.clone(), &self.rows[sources], [self.target_count, 1])
        };
        let cells = self.map.catch_corruption(|| self.solver.compute_cells(rows));
        self.sources.start = if cells.is_ok() { sources.end } else { end };
        let unit_converter = self.map.network.metadata.unit_converter();
        Ok(Matrix {
            unit_converter,
            sources,
            target_count: self.target_count,
            cells: cells?,
            strides,
        })
    }
}

impl Iterator for MatrixRows<'_> {
    type Item = Result<Matrix, QueryError>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch_count = (CELLS_PER_BLOCK / ManyToMany::BATCH_SIZE / self.target_count.max(1))
            .max(1)
            .next_multiple_of(rayon::current_num_threads());
        (!self.sources.is_empty()).then(|| self.compute_block(batch_count * ManyToMany::BATCH_SIZE))
    }
}

impl fmt::Debug for MatrixRows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MatrixRows")
            .field("sources", &self.sources)
            .field("targets", &self.target_count)
            .finish_non_exhaustive()
    }
}

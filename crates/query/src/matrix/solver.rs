//! Computes matrix rows against a fixed set of columns.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wayline_graph::{Direction, EdgeId, inherit_corruption_handler};

use crate::backend::{Backend, ManyToMany, ScratchPool};
use crate::metrics::RouteMetrics;
use crate::small_list::SmallList;
use crate::snap::{Endpoint, EndpointPolicy, EndpointSet, OffRoadTravel, SnappedStop};
use crate::{QueryError, RouteOptions, route};

const ROWS_PER_BATCH: usize = ManyToMany::BATCH_SIZE;

/// The prepared columns of a matrix, and the many-to-many search that computes rows against them.
pub struct MatrixSolver<'a> {
    pub(super) backend: Backend<'a>,
    pub(super) policy: EndpointPolicy<'a>,
    pub(super) off_road: OffRoadTravel,
    pub(super) options: RouteOptions,
    /// `Forward` if the rows are the sources.
    direction: Direction,
    pub(super) columns: EndpointSet,
    pub(super) many_to_many: ManyToMany<'a>,
    /// The indices of the column endpoints on each edge.
    columns_by_edge: FxHashMap<EdgeId, SmallList<u32>>,
    scratch_pool: &'a ScratchPool,
}

impl<'a> MatrixSolver<'a> {
    pub fn new(
        backend: Backend<'a>,
        policy: EndpointPolicy<'a>,
        direction: Direction,
        columns: &[SnappedStop],
        options: &RouteOptions,
        scratch_pool: &'a ScratchPool,
    ) -> Result<Self, QueryError> {
        let off_road = OffRoadTravel::new(&backend.map.network, options)?;
        let columns = policy.create_endpoint_set(columns, direction.opposite());
        let many_to_many = ManyToMany::new(
            backend,
            direction,
            &columns.endpoints,
            scratch_pool,
            &options.interrupt,
        )?;
        let mut columns_by_edge = FxHashMap::<_, SmallList<_>>::default();
        for (column, endpoint) in (0..).zip(&columns.endpoints) {
            for edge in endpoint.point.iter_edges(&backend.map.network) {
                columns_by_edge.entry(edge).or_default().push(column);
            }
        }
        let options = options.clone();
        Ok(Self {
            backend,
            policy,
            off_road,
            options,
            direction,
            columns,
            many_to_many,
            columns_by_edge,
            scratch_pool,
        })
    }

    pub fn column_count(&self) -> usize {
        self.columns.get_stop_count()
    }

    /// Computes the cells of `rows` in parallel, in row-major order.
    pub fn compute_cells(&self, rows: &[SnappedStop]) -> Result<Vec<RouteMetrics>, QueryError> {
        let mut cells = bytemuck::zeroed_vec(rows.len() * self.column_count());
        let batches = rows
            .par_chunks(ROWS_PER_BATCH)
            .zip(cells.par_chunks_mut(ROWS_PER_BATCH * self.column_count().max(1)));
        batches.try_for_each(inherit_corruption_handler(|(rows, cells): (_, &mut [_])| {
            self.options.interrupt.check()?;
            self.compute_batch(&self.policy.create_endpoint_set(rows, self.direction), cells)?;
            cells.iter().try_for_each(RouteMetrics::check_overflow)
        }))?;
        Ok(cells)
    }

    fn compute_batch(
        &self,
        rows: &EndpointSet,
        cells: &mut [RouteMetrics],
    ) -> Result<(), QueryError> {
        let (columns, column_count) = (&self.columns, self.columns.endpoints.len());
        let (mut metrics, inexact_cells) = self.run_many_to_many(rows)?;
        let search_cell = |&cell: &usize| {
            let endpoints = self.to_source_and_target(
                &rows.endpoints[cell / column_count],
                &columns.endpoints[cell % column_count],
            );
            self.scratch_pool.with(|scratch| {
                route::search_route_metrics(
                    self.backend,
                    endpoints.map(|endpoint| endpoint.point),
                    &self.options,
                    scratch,
                )
            })
        };
        let recomputed: Vec<RouteMetrics> = inexact_cells
            .par_iter()
            .map(inherit_corruption_handler(search_cell))
            .collect::<Result<_, _>>()?;
        inexact_cells
            .iter()
            .zip(recomputed)
            .for_each(|(&cell, cell_metrics)| metrics[cell] = cell_metrics);
        if self.off_road.is_enabled() {
            let pairs = rows
                .endpoints
                .iter()
                .flat_map(|row| columns.endpoints.iter().map(|column| [&row.point, &column.point]));
            metrics
                .iter_mut()
                .zip(pairs)
                .for_each(|(cell, ends)| *cell = self.off_road.add_to_metrics(*cell, ends));
        }
        rows.select_cells(columns, &metrics, cells);
        Ok(())
    }

    /// Runs the many-to-many search. Returns the metrics between all row and column endpoints, and
    /// the indices of the cells that need a point-to-point search.
    fn run_many_to_many(
        &self,
        rows: &EndpointSet,
    ) -> Result<(Vec<RouteMetrics>, Vec<usize>), QueryError> {
        let (network, columns) = (&self.backend.map.network, &self.columns);
        let (mut metrics, inexact_cells) =
            self.many_to_many.compute_rows(&rows.endpoints, &self.options.interrupt)?;
        for (row, metrics) in
            rows.endpoints.iter().zip(metrics.chunks_mut(columns.endpoints.len().max(1)))
        {
            for column in self.iter_adjacent_columns(row) {
                let [from, to] = self.to_source_and_target(row, &columns.endpoints[column]);
                let cell = &mut metrics[column];
                *cell = from.select_cheaper_path(network, to, *cell);
            }
        }
        Ok((metrics, inexact_cells))
    }

    /// Iterates over the column endpoints that share an edge with `row`.
    pub(super) fn iter_adjacent_columns(&self, row: &Endpoint) -> impl Iterator<Item = usize> {
        let edges = row.point.iter_edges(&self.backend.map.network);
        edges
            .filter_map(|edge| self.columns_by_edge.get(&edge))
            .flatten()
            .map(|&column| column as usize)
    }

    /// Returns `row` and `column` as `[source, target]`.
    fn to_source_and_target<'t>(
        &self,
        row: &'t Endpoint,
        column: &'t Endpoint,
    ) -> [&'t Endpoint; 2] {
        if self.direction == Direction::Forward { [row, column] } else { [column, row] }
    }
}

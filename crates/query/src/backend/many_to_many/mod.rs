//! Matrices between two sets of endpoints, with the algorithm that the backend supports.

mod one_to_many;
mod seeds;

use std::cell::RefCell;

use thread_local::ThreadLocal;
use wayline_cch::{CchBucketScan, CchBuckets};
use wayline_graph::{Cost, Direction, Interrupt, Interrupted, Map, PathMetrics};
use wayline_search::ShortestPathTree;

use super::ScratchPool;
use super::ch::{BucketScan, Buckets, LANES, NearestList, NearestQuery, NearestScan};
use super::dispatch::{Backend, BackendKind, NetworkCch};
use crate::metrics::RouteMetrics;
use crate::snap::Endpoint;
use seeds::EndpointSeeds;

/// Computes rows against a fixed set of columns. Threads may share it.
pub struct ManyToMany<'a> {
    map: &'a Map<'a>,
    /// `Forward` if the rows are the sources.
    direction: Direction,
    columns: Vec<EndpointSeeds>,
    /// The least `max_exact_cost` of the columns.
    max_exact_cost: Cost,
    scratch_pool: &'a ScratchPool,
    algorithm: MatrixAlgorithm<'a>,
}

/// The prepared columns, and each thread's buffers.
enum MatrixAlgorithm<'a> {
    Hierarchy(Buckets, ThreadLocal<RefCell<(BucketScan, Vec<PathMetrics>)>>),
    Customizable(NetworkCch<'a>, CchBuckets, ThreadLocal<RefCell<CchBucketScan>>),
    Dijkstra(ThreadLocal<RefCell<ShortestPathTree>>),
}

impl<'a> ManyToMany<'a> {
    /// The number of rows that are computed together in SIMD lanes.
    pub const BATCH_SIZE: usize = LANES;

    pub fn new(
        Backend { map, kind }: Backend<'a>,
        direction: Direction,
        columns: &[Endpoint],
        scratch_pool: &'a ScratchPool,
        interrupt: &Interrupt,
    ) -> Result<Self, Interrupted> {
        let side = direction.opposite();
        let columns = EndpointSeeds::collect(&map.network, columns, side, scratch_pool);
        let algorithm = match kind {
            BackendKind::Hierarchy => {
                let seeds = Vec::from_iter(columns.iter().map(|column| &column.seeds[..]));
                MatrixAlgorithm::Hierarchy(
                    Buckets::new(&map.index.hierarchy, side, &seeds, interrupt)?,
                    ThreadLocal::new(),
                )
            }
            BackendKind::Customizable(cch) => {
                let seeds = Vec::from_iter(
                    columns.iter().map(|column| column.to_totals_seeds(&map.network)),
                );
                let seeds = Vec::from_iter(seeds.iter().map(|seeds| &seeds[..]));
                MatrixAlgorithm::Customizable(
                    cch,
                    CchBuckets::new(cch, side, &seeds, interrupt)?,
                    ThreadLocal::new(),
                )
            }
            BackendKind::PlainSearch => MatrixAlgorithm::Dijkstra(ThreadLocal::new()),
        };
        let max_exact_cost =
            columns.iter().map(|column| column.max_exact_cost).min().unwrap_or(Cost::UNREACHED);
        Ok(Self { map, direction, columns, max_exact_cost, scratch_pool, algorithm })
    }

    /// Returns the cells of `rows` in row-major order, and the indices of those that still need a
    /// path search.
    pub fn compute_rows(
        &self,
        rows: &[Endpoint],
        interrupt: &Interrupt,
    ) -> Result<(Vec<RouteMetrics>, Vec<usize>), Interrupted> {
        let (Map { network, index, .. }, columns) = (self.map, &self.columns);
        let rows = EndpointSeeds::collect(network, rows, self.direction, self.scratch_pool);
        let seeds = Vec::from_iter(rows.iter().map(|row| &row.seeds[..]));
        let mut cells = Vec::with_capacity(rows.len() * columns.len());
        match &self.algorithm {
            MatrixAlgorithm::Hierarchy(buckets, scans) => {
                let (scan, metrics) = &mut *scans.get_or_default().borrow_mut();
                metrics.clear();
                seeds
                    .chunks(LANES)
                    .for_each(|seeds| scan.compute_rows(&index.hierarchy, buckets, seeds, metrics));
                cells.extend(
                    metrics
                        .iter()
                        .map(|&metrics| RouteMetrics::from_path_metrics(network, metrics)),
                );
            }
            MatrixAlgorithm::Customizable(cch, buckets, scans) => {
                let (scan, mut results) = (&mut *scans.get_or_default().borrow_mut(), Vec::new());
                let seeds = Vec::from_iter(rows.iter().map(|row| row.to_totals_seeds(network)));
                let seeds = Vec::from_iter(seeds.iter().map(|seeds| &seeds[..]));
                for seeds in seeds.chunks(CchBucketScan::MAX_ROW_COUNT) {
                    scan.compute_rows(*cch, buckets, seeds, &mut results);
                }
                cells.extend(
                    results
                        .into_iter()
                        .map(|(cost, duration_distance)| RouteMetrics { cost, duration_distance }),
                );
            }
            MatrixAlgorithm::Dijkstra(trees) => {
                let tree = &mut *trees.get_or_default().borrow_mut();
                for row in seeds {
                    interrupt.check()?;
                    one_to_many::compute_row(
                        network,
                        self.direction,
                        row,
                        columns,
                        tree,
                        &mut cells,
                    );
                }
            }
        }

        let mut inexact_cells = Vec::new();
        if self.max_exact_cost != Cost::UNREACHED
            || rows.iter().any(|row| row.max_exact_cost != Cost::UNREACHED)
        {
            let pairs = rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)));
            for (index, (row, column)) in pairs.enumerate() {
                let cost = cells[index].cost;
                let is_inexact = cost > row.max_exact_cost.min(column.max_exact_cost)
                    && (cost != Cost::UNREACHED || self.are_in_same_component([row, column]))
                    && (row.may_improve(network, column, cost)
                        || column.may_improve(network, row, cost));
                inexact_cells.extend(is_inexact.then_some(index));
            }
        }
        Ok((cells, inexact_cells))
    }

    /// Returns the nearest targets of `row`, or `None` if only its whole row can tell them.
    pub(crate) fn find_nearest(
        &self,
        row: &Endpoint,
        query: NearestQuery<'_>,
        scan: &mut NearestScan,
    ) -> Option<NearestList> {
        let MatrixAlgorithm::Hierarchy(buckets, _) = &self.algorithm else { return None };
        let Map { network, index, .. } = self.map;
        let has_exact_seeds = self.max_exact_cost == Cost::UNREACHED && !row.is_avoided(network);
        has_exact_seeds.then(|| scan.find_nearest(&index.hierarchy, buckets, query, &row.seeds))
    }

    /// Whether any roads join `endpoints`, ignoring their directions and access.
    fn are_in_same_component(&self, endpoints: [&EndpointSeeds; 2]) -> bool {
        let network = &self.map.network;
        let [first, second] = endpoints.map(|endpoint| {
            let junction = network.get_junction(endpoint.seeds.first()?.vertex);
            Some(network.lookup.get_component(&network.roads, junction))
        });
        first == second
    }
}

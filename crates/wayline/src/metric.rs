//! A router's metric for the customizable contraction hierarchy, which its first query computes.

use std::sync::Arc;
use std::{panic, thread};

use wayline_cch::{Cch, CchMetric, build_network_cells};
use wayline_graph::cch::{Cells, StoredMetric};
use wayline_graph::{
    BitSet, CchIndex, DirectedEdge, Interrupt, Interrupted, inherit_corruption_handler,
};
use wayline_query::{NetworkCch, QueryError, RouteOptions};

use crate::Router;
use crate::lazy::Lazy;

/// If more than one edge in this many has changed, nearly every block has, and a metric is computed
/// without a base.
const FULL_CUSTOMIZATION_RATIO: usize = 16;

/// A metric, and how to compute it. Routers with the same costs share one.
#[derive(Default)]
pub(crate) struct LazyMetric {
    metric: Lazy<CchMetric>,
    /// If set, the metric is an update of this one at these edges. Otherwise it is stored in the
    /// file, or computed in full.
    base: Option<(Base, BitSet<'static, DirectedEdge>)>,
}

#[derive(Clone)]
enum Base {
    Computed(CchMetric),
    /// A router whose metric has no base itself, so no chain of routers can form.
    Pending(Router),
}

impl Base {
    fn get_if_computed(&self) -> Option<&CchMetric> {
        match self {
            Self::Computed(metric) => Some(metric),
            Self::Pending(router) => router.0.metric.metric.get(),
        }
    }
}

impl LazyMetric {
    /// Returns the metric of a router whose arcs differ from those of `parent` at `dirty_edges`.
    pub fn derive_from(parent: &Router, mut dirty_edges: BitSet<'static, DirectedEdge>) -> Self {
        let base = match (parent.0.metric.metric.get(), &parent.0.metric.base) {
            (Some(metric), _) => Base::Computed(metric.clone()),
            (None, None) => Base::Pending(parent.clone()),
            (None, Some((base, parent_edges))) => {
                dirty_edges.insert_all(parent_edges);
                base.clone()
            }
        };
        let is_local =
            dirty_edges.len() * FULL_CUSTOMIZATION_RATIO <= parent.map().network.roads.edges.len();
        Self { metric: Lazy::default(), base: is_local.then_some((base, dirty_edges)) }
    }

    pub fn count_unshared_bytes(&self) -> usize {
        let base = self.base.as_ref();
        let base_metric = base.and_then(|(base, _)| base.get_if_computed());
        self.metric.get().map_or(0, |metric| metric.count_unshared_bytes(base_metric))
            + base.map_or(0, |(_, dirty_edges)| size_of_val(dirty_edges.words()))
    }
}

impl Router {
    /// Prepares a router with [changes](Self::with_changes) or a [profile](Self::with_profile) for
    /// fast queries now. Otherwise its first query does so, while any concurrent ones wait.
    pub fn prepare(&self, interrupt: &Interrupt) -> Result<(), QueryError> {
        let mut options = RouteOptions::default();
        options = interrupt.deadline.into_iter().fold(options, RouteOptions::deadline);
        self.check(&interrupt.cancel.iter().cloned().fold(options, RouteOptions::cancel))
    }

    /// Returns the approximate size in bytes of the memory that this router does not share with the
    /// one that it was derived from. It grows when the router is prepared, with its matrices, and with its times.
    pub fn memory_bytes(&self) -> usize {
        let owns_metric = self.0.owns_metric;
        let week_bytes = self.0.weeks.sum(|week| week.get().map_or(0, |week| week.count_bytes()));
        self.0.layer_bytes
            + week_bytes
            + if owns_metric { self.0.metric.count_unshared_bytes() } else { 0 }
    }

    /// Returns the customizable hierarchy with this router's costs, unless the map is too dense.
    #[inline]
    pub(crate) fn get_cch(
        &self,
        interrupt: &Interrupt,
    ) -> Result<Option<NetworkCch<'_>>, Interrupted> {
        let CchIndex { cells, metric: stored } = self.get_root().get_cch_index(interrupt)?;
        if !cells.exists() {
            return Ok(None);
        }
        let metric = self.get_metric(cells, stored, interrupt)?;
        Ok(Some(Cch { cells, stored, metric, weights: &self.map().network }))
    }

    /// Returns the index of a root router. If its file has none, derives the cells without a metric.
    #[inline]
    fn get_cch_index(&self, interrupt: &Interrupt) -> Result<&CchIndex<'_>, Interrupted> {
        let map = self.map();
        if let Some(index) = &map.index.cch {
            return Ok(index);
        }
        self.0.derived_cch.get_or_compute(interrupt, || {
            let build_cells = || run_isolated(|| build_network_cells(&map.network, interrupt));
            let cells = map.index.hierarchy.exists().then(build_cells).transpose()?;
            Ok(CchIndex { cells: cells.unwrap_or_default(), metric: StoredMetric::default() })
        })
    }

    #[inline]
    fn get_metric(
        &self,
        cells: &Cells<'_>,
        stored: &StoredMetric<'_>,
        interrupt: &Interrupt,
    ) -> Result<&CchMetric, Interrupted> {
        let (LazyMetric { metric, base }, network) = (&*self.0.metric, &self.map().network);
        metric.get_or_compute(interrupt, || {
            let root = self.get_root();
            let Some((base, dirty_edges)) = base else {
                return if Arc::ptr_eq(&self.0.metric, &root.0.metric)
                    && root.map().index.cch.is_some()
                {
                    Ok(CchMetric::from_stored(cells))
                } else {
                    run_isolated(|| CchMetric::customize(cells, network, interrupt))
                };
            };
            let base = match base {
                Base::Computed(metric) => metric,
                Base::Pending(router) => router.get_metric(cells, stored, interrupt)?,
            };
            let mut tails = Vec::new();
            dirty_edges
                .iter()
                .for_each(|edge| network.for_each_tail(edge, |tail| tails.push(tail)));
            let plan = base.plan_update(cells, tails.into_iter());
            let update = || plan.run(cells, stored, network, interrupt);
            if plan.is_parallel() { run_isolated(update) } else { update() }
        })
    }
}

/// Runs a parallel `job` in a new pool of the current pool's size.
///
/// Other queries wait for the caller's result. In a shared pool, those could occupy every
/// worker, or the caller could steal one of them and wait for itself.
pub(crate) fn run_isolated<T: Send>(job: impl Fn() -> T + Sync) -> T {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = builder.build().expect("the system can start threads");
    let job = inherit_corruption_handler(|()| job());
    // `install` steals while it waits, unless its caller is outside every pool.
    thread::scope(|scope| scope.spawn(|| pool.install(|| job(()))).join())
        .unwrap_or_else(|payload| panic::resume_unwind(payload))
}

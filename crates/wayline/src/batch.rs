//! Batch queries. They run in parallel in the current rayon pool.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use wayline_graph::{LonLat, Monitor};
use wayline_query::{QueryError, Route, RouteOptions, Stop, Summary, Waypoint};

use crate::isochrone::{IsochroneOptions, Isochrones};
use crate::router::{Router, SharedState};

/// Contracting one vertex takes about as long as a contraction hierarchy saves on routes that settle
/// this many vertices of the customizable one.
const CONTRACTION_COST_PER_VERTEX: usize = 200;
/// The number of routes that are sampled to estimate the work of a batch.
const SAMPLE_SIZE: usize = 16;

impl Router {
    /// Validates `options`, and returns the error that every pair of a batch would fail with.
    pub fn check(&self, options: &RouteOptions) -> Result<(), QueryError> {
        if options.has_time() {
            options.reject_snap_speed("a route with a time")?;
            return self.check_time(options).and_then(|()| self.check(&options.to_static()));
        }
        self.run_query(|_| self.get_backend(options)?.validate_options(options))
    }

    /// Returns the route for each of `pairs`, in order. An error for one pair does not stop the
    /// others.
    pub fn route_batch(
        &self,
        pairs: &[[impl Copy + Into<Stop> + Sync; 2]],
        options: &RouteOptions,
    ) -> Vec<Result<Route, QueryError>> {
        let router = self.select_router(pairs, options);
        pairs.par_iter().map(|pair| router.route_with(pair, options)).collect()
    }

    /// Like [`Self::route_batch`], but returns only the distance, duration and cost of each route.
    pub fn summary_batch(
        &self,
        pairs: &[[impl Copy + Into<Stop> + Sync; 2]],
        options: &RouteOptions,
    ) -> Vec<Result<Summary, QueryError>> {
        let router = self.select_router(pairs, options);
        pairs.par_iter().map(|&[from, to]| router.summary_with(from, to, options)).collect()
    }

    /// Returns the [isochrones](Self::isochrones_with) of each of `points`, in order. An error for one point does
    /// not stop the others. An [`IsochroneUnion`](crate::isochrone::IsochroneUnion) merges them.
    pub fn isochrones_batch(
        &self,
        points: &[impl Copy + Into<Stop> + Sync],
        isochrone_options: &IsochroneOptions,
        route_options: &RouteOptions,
    ) -> Vec<Result<Isochrones, QueryError>> {
        points
            .par_iter()
            .map(|&point| self.isochrones_with(point, isochrone_options, route_options))
            .collect()
    }

    /// Returns the waypoint that a route from or to each of `points` would snap to, in order. Only
    /// the snapping, the deadline and the cancel flag of `options` apply.
    pub fn snap_batch(
        &self,
        points: &[LonLat],
        options: &RouteOptions,
    ) -> Vec<Result<Waypoint, QueryError>> {
        points
            .par_iter()
            .map(|&point| {
                self.run_query(|map| wayline_query::snap_waypoint(map, &point.into(), options))
            })
            .collect()
    }

    /// Returns the fastest router for a custom batch of `route_count` routes. `get_pair` returns
    /// the endpoints of the route at an index, and is called for a small sample.
    ///
    /// The result is `self`, unless it has [changes](Self::with_changes) or a new profile, and
    /// contraction would have saved more time than it takes over all its batches so far. On a
    /// country, that needs several hundred thousand routes. It then caches the contracted router.
    pub fn fastest_for(
        &self,
        route_count: usize,
        get_pair: impl Fn(usize) -> Option<[Stop; 2]> + Sync,
        options: &RouteOptions,
    ) -> &Self {
        let SharedState { contracted_router, batch_settled_count, .. } = &*self.0;
        if !self.is_contractible() || options.has_explicit_algorithm() || options.has_time() {
            return self;
        }
        if contracted_router.get().is_none() && route_count > 4 * SAMPLE_SIZE {
            let count_settled = |sample_index| {
                let endpoints = get_pair(route_count / SAMPLE_SIZE * sample_index)?;
                Some(self.route_with(&endpoints, options).ok()?.settled)
            };
            let mean_settled =
                (0..SAMPLE_SIZE).into_par_iter().filter_map(count_settled).sum::<usize>()
                    / SAMPLE_SIZE;
            let contraction_cost =
                CONTRACTION_COST_PER_VERTEX * self.map().network.search.vertex_count();
            let batch_cost = mean_settled.saturating_mul(route_count).min(contraction_cost);
            let monitor = Monitor { interrupt: options.interrupt().clone(), listener: None };
            // A small batch with a deadline must not spend its time contracting for other batches.
            let has_no_deadline = monitor.interrupt.deadline.is_none();
            batch_settled_count.fetch_add(batch_cost, Relaxed);
            // Resetting the counter atomically selects one caller to contract, and restarts the
            // count in case contraction fails.
            let reset_at_threshold = |sum| (sum >= contraction_cost).then_some(0);
            if (batch_cost == contraction_cost || has_no_deadline)
                && batch_settled_count.fetch_update(Relaxed, Relaxed, reset_at_threshold).is_ok()
                && self.verify_checksums().is_ok()
                && let Ok(router) = self.contract_changes(&monitor)
            {
                return contracted_router.get_or_init(|| router);
            }
        }
        contracted_router.get().unwrap_or(self)
    }

    fn select_router(
        &self,
        pairs: &[[impl Copy + Into<Stop> + Sync; 2]],
        options: &RouteOptions,
    ) -> &Self {
        self.fastest_for(pairs.len(), |row| Some(pairs[row].map(Into::into)), options)
    }
}

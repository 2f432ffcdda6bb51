//! The timeline of a router for one week, and the routers with static weights that derive from it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wayline_costing::weighting::{Weighting, parse_current_profile};
use wayline_graph::{CurrentSpeeds, Interrupt, Recomputed, Source, TimeZones, Weights};
use wayline_query::timed::{
    Anchor, Bounds, BoundsKey, BoundsSource, Clock, ClockTime, PeriodBackend, TimeWarp, Timeline,
    compute_bounds,
};
use wayline_query::{QueryError, RouteOptions};

use super::cache::LruCache;
use crate::Router;
use crate::layers::Layers;
use crate::lazy::Lazy;
use crate::metric::{LazyMetric, run_isolated};

/// Computing bounds takes about as long as settling one vertex in this many.
const VERTICES_PER_SETTLED: usize = 8;

/// The weeks of a router, by the start of their timelines.
pub type WeekCache = LruCache<i64, Lazy<WeekData>, 3>;

/// None of this refers to the root router, which can therefore own it.
pub struct WeekData {
    timeline: Timeline,
    /// The bounds over the whole timeline, which serve any route.
    envelope: Lazy<BoundLayers>,
    bounds: LruCache<BoundsKey, Lazy<BoundLayers>, 8>,
    /// The number of vertices that searches have settled for lack of the bounds at a key.
    wasted_work: LruCache<BoundsKey, AtomicUsize, 256>,
}

struct BoundLayers {
    weights: Option<Arc<Weights<'static>>>,
    speeds: Option<Arc<CurrentSpeeds<'static>>>,
    warp: Option<TimeWarp>,
    recomputed: Recomputed,
    metric: Arc<LazyMetric>,
}

impl WeekData {
    /// Returns the size of the bounds that have been computed.
    pub fn count_bytes(&self) -> usize {
        let count_bytes = |layers: &Lazy<BoundLayers>| {
            layers.get().map_or(0, |BoundLayers { weights, speeds, metric, .. }| {
                weights.as_deref().map_or(0, Weights::size_bytes)
                    + speeds.as_deref().map_or(0, CurrentSpeeds::size_bytes)
                    + metric.count_unshared_bytes()
            })
        };
        count_bytes(&self.envelope) + self.bounds.sum(count_bytes)
    }
}

/// A router in the week of one request.
pub struct Week<'a> {
    router: &'a Router,
    data: &'a WeekData,
    /// The request's options, without the time and the algorithm.
    pub static_options: &'a RouteOptions,
}

impl Router {
    /// Returns the zones of the map, or the reason that it cannot be queried with a time.
    pub(crate) fn get_time_zones(&self) -> Result<&Arc<TimeZones>, QueryError> {
        let root = self.get_root();
        let network = &root.map().network;
        root.0.time_zones.get_or_compute(&Interrupt::default(), || match network.metadata.source {
            Source::Edges => Err(QueryError::BadRequest(
                "an edge list has weights, and no durations or time zones; omit `depart_at` and `arrive_by`".into(),
            )),
            _ => TimeZones::new(&network.roads).map(Arc::new).map_err(QueryError::BadRequest),
        })
    }

    /// Calls `query` with the week of `time_s`, in seconds since the Unix epoch. Call it within
    /// [`Self::run_query`].
    pub(crate) fn with_week<T, E: From<QueryError>>(
        &self,
        time_s: i64,
        options: &RouteOptions,
        query: impl FnOnce(&Week<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let (span, interrupt) = (Timeline::get_span(time_s), options.interrupt());
        let entry = self.0.weeks.get_or_insert(span.start);
        let data = entry.get_or_compute(interrupt, || {
            let (network, zones) = (&self.map().network, self.get_time_zones()?);
            let weighting = Weighting {
                network,
                rtree: &self.map().index.rtree,
                profile: &parse_current_profile(network).map_err(QueryError::BadRequest)?,
                vehicle_overrides: network.weights.vehicle_overrides,
                metric: network.metadata.metric,
                interrupt,
            };
            let conditions = run_isolated(|| weighting.compute_conditions(zones, span.clone()))?;
            let live_speeds =
                self.0.storage.get_layers().and_then(|layers| layers.live_speeds.clone());
            let timeline = Timeline::new(network, span, zones.clone(), conditions, live_speeds);
            let (envelope, bounds, wasted_work) = Default::default();
            Ok::<_, QueryError>(WeekData { timeline, envelope, bounds, wasted_work })
        })?;
        query(&Week { router: self, data, static_options: &options.to_static() })
    }
}

impl<'a> Week<'a> {
    /// Returns the clock of a search from `anchor`, and the time at which it starts.
    pub fn get_clock(&self, anchor: Anchor) -> ClockTime<'a> {
        let (network, timeline) = (&self.router.map().network, &self.data.timeline);
        (Clock { network, timeline, direction: anchor.direction }, timeline.to_time(anchor.time_s))
    }

    /// Returns a router on which every road is as open and as fast as it ever is on the timeline.
    pub fn get_envelope(&self) -> Result<Router, QueryError> {
        let key = BoundsKey::from_period(&self.data.timeline, &Timeline::get_period());
        self.get_router(&self.data.envelope, key)
    }

    /// Returns a router with the conditions and speeds at the time of `anchor`.
    pub fn get_snapshot(&self, anchor: Anchor) -> Result<Router, QueryError> {
        let timeline = &self.data.timeline;
        let key = BoundsKey::from_time(timeline, timeline.to_time(anchor.time_s));
        self.get_router(&self.data.bounds.get_or_insert(key), key)
    }

    fn get_router(&self, entry: &Lazy<BoundLayers>, key: BoundsKey) -> Result<Router, QueryError> {
        if self.data.timeline.is_static() {
            return Ok(self.router.clone());
        }
        let bounds =
            entry.get_or_compute(self.static_options.interrupt(), || self.compute_layers(key))?;
        let layers = self.router.clone_layers();
        let layers = Layers {
            weights: bounds.weights.clone().or(layers.weights),
            speeds: bounds.speeds.clone().or(layers.speeds),
            hierarchy: Some(Arc::default()),
            recomputed: bounds.recomputed.clone(),
            ..layers
        };
        Ok(self.router.derive_with_metric(layers, bounds.metric.clone()))
    }

    fn compute_layers(&self, key: BoundsKey) -> Result<BoundLayers, QueryError> {
        let (router, map) = (self.router, self.router.map());
        let Bounds { weights, speeds, warp, dirty_edges } =
            run_isolated(|| compute_bounds(&map.network, &self.data.timeline, key))
                .map_err(|error| QueryError::BadRequest(error.to_string()))?;
        // With the router's own metric computed, the new one holds no reference to the router.
        let metric = match dirty_edges {
            Some(edges) if router.get_cch(self.static_options.interrupt())?.is_some() => {
                LazyMetric::derive_from(router, edges)
            }
            _ => LazyMetric::default(),
        };
        // The bounds share the small components, which must be those without a time.
        map.get_small_component_edges();
        let recomputed = Recomputed {
            main_vertices: Some(Arc::default()),
            min_cost_per_m: Some(Arc::default()),
            ..map.recomputed.clone()
        };
        let (weights, speeds) = (weights.map(Arc::new), speeds.map(Arc::new));
        Ok(BoundLayers { weights, speeds, warp, recomputed, metric: Arc::new(metric) })
    }
}

impl BoundsSource for Week<'_> {
    /// Computes bounds once the searches without them have taken as long as that does. So rare times
    /// neither pay for bounds, nor evict those of common times.
    fn search_with_bounds(
        &self,
        key: BoundsKey,
        search: &mut dyn FnMut(Option<PeriodBackend<'_>>) -> Result<usize, QueryError>,
    ) -> Result<(), QueryError> {
        let WeekData { bounds, wasted_work, .. } = self.data;
        let entry = match bounds.get(key) {
            Some(entry) => entry,
            None => {
                let work = wasted_work.get_or_insert(key);
                if work.load(Relaxed)
                    <= self.router.map().network.search.vertex_count() / VERTICES_PER_SETTLED
                {
                    work.fetch_add(search(None)?, Relaxed);
                    return Ok(());
                }
                work.store(0, Relaxed);
                bounds.get_or_insert(key)
            }
        };
        let router = self.get_router(&entry, key)?;
        let warp = entry.get().and_then(|layers| layers.warp.as_ref());
        search(Some((router.get_backend(self.static_options)?, warp))).map(drop)
    }
}

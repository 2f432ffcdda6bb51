//! A route's totals, without its geometry.

use wayline_graph::{Direction, DurationDistance, UnitConverter};

use super::leg_search::search_legs;
use crate::backend::{Backend, PathSearch, Scratch};
use crate::metrics::RouteMetrics;
use crate::snap::{Endpoint, EndpointPolicy, OffRoadTravel, SnappedPoint};
use crate::{QueryError, Route, RouteOptions, Stop};

/// The totals of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The length in metres.
    pub distance_m: f64,
    /// The duration in seconds.
    pub duration_s: f64,
    /// The value that the search minimised, in seconds, metres or weight: the map's metric plus
    /// penalties.
    pub cost: f64,
}

impl From<&Route> for Summary {
    fn from(&Route { distance_m, duration_s, cost, .. }: &Route) -> Self {
        Self { distance_m, duration_s, cost }
    }
}

impl Summary {
    #[inline]
    pub(crate) fn from_metrics(
        RouteMetrics { cost, duration_distance }: RouteMetrics,
        converter: UnitConverter,
    ) -> Option<Self> {
        (cost != RouteMetrics::NO_ROUTE.cost).then(|| Self {
            distance_m: converter.to_distance_m(duration_distance),
            duration_s: converter.to_duration_s(duration_distance),
            cost: converter.to_cost_f64(cost, duration_distance),
        })
    }
}

/// Returns the totals of the best route between two stops.
pub fn compute_summary(
    backend: Backend<'_>,
    stops: [Stop; 2],
    options: &RouteOptions,
    scratch: &mut Scratch,
) -> Result<Summary, QueryError> {
    let (algorithm, network) = (backend.resolve_algorithm(options)?, &backend.map.network);
    let search = |points: &[SnappedPoint]| {
        let source = Endpoint::new(network, points[0], Direction::Forward);
        let target = Endpoint::new(network, points[1], Direction::Backward);
        let metrics = match backend.look_up_metrics(&source, &target, algorithm, scratch) {
            Some(metrics) => metrics,
            None => search_route_metrics(backend, [points[0], points[1]], options, scratch)?,
        };
        if metrics.is_route() { Ok(metrics) } else { Err(QueryError::NoRoute { leg: 0 }) }
    };
    let policy = EndpointPolicy::new(backend.map, options)?;
    let off_road = OffRoadTravel::new(network, options)?;
    let (points, metrics) = policy.search_with_fallback(&stops, &options.interrupt, search)?;
    let metrics = off_road.add_to_metrics(metrics, [&points[0], &points[1]]);
    metrics.check_overflow()?;
    Summary::from_metrics(metrics, network.metadata.unit_converter())
        .ok_or(QueryError::NoRoute { leg: 0 })
}

/// Returns the metrics of the best route between two snapped points, by a path search and a sum over
/// its arcs.
pub(crate) fn search_route_metrics(
    backend: Backend<'_>,
    points: [SnappedPoint; 2],
    options: &RouteOptions,
    scratch: &mut Scratch,
) -> Result<RouteMetrics, QueryError> {
    match search_legs(&mut PathSearch::new(backend, options, None, scratch)?, &points) {
        Ok(legs) => {
            let (cost, leg_path) = &legs[0];
            let duration_distance = leg_path.as_ref().map_or(DurationDistance::ZERO, |leg_path| {
                leg_path.compute_duration_distance(&backend.map.network)
            });
            Ok(RouteMetrics { cost: *cost, duration_distance })
        }
        Err(QueryError::NoRoute { .. }) => Ok(RouteMetrics::NO_ROUTE),
        Err(error) => Err(error),
    }
}

//! The route service for a request with a time.

use super::anchor::Anchor;
use super::bounds::BoundsSource;
use super::clock::Clock;
use super::fallback::search_with_time_fallback;
use super::leg::TimedLegSearch;
use super::local_times::{add_local_times, check_total_time};
use crate::backend::PathSearch;
use crate::route::{build_route, check_stop_count};
use crate::snap::EndpointPolicy;
use crate::{Backend, Observer, QueryError, Route, RouteOptions, Scratch, Stop};

/// Returns the best route through `stops` that leaves or arrives at the time of `anchor`. `envelope` has
/// the bounds over all of the timeline of `clock`.
#[expect(clippy::too_many_arguments, reason = "those of `find_route`, and three for the time")]
pub fn find_timed_route(
    envelope: Backend<'_>,
    clock: Clock<'_>,
    bounds: &dyn BoundsSource,
    anchor: Anchor,
    stops: &[Stop],
    options: &RouteOptions,
    mut observer: Option<Observer<'_>>,
    scratch: &mut Scratch,
) -> Result<Route, QueryError> {
    check_stop_count(stops)?;
    let (algorithm, static_options) = (options.resolve_timed_algorithm()?, &options.to_static());
    envelope.resolve_algorithm(static_options)?;
    check_total_time(stops[1..stops.len() - 1].iter().map(|stop| stop.dwell_s).sum())?;
    let mut search = TimedLegSearch {
        clock,
        envelope,
        bounds,
        time: clock.timeline.to_time(anchor.time_s),
        stops,
        options,
        static_options,
        observer: observer.as_mut().map(|observer| observer as Observer<'_>),
        scratch,
        settled_count: 0,
        closure: None,
    };
    let policy = EndpointPolicy::new(envelope.map, options)?;
    let (_, (points, legs)) = policy.search_with_fallback(stops, &options.interrupt, |points| {
        search_with_time_fallback(&mut search, points.into())
    })?;

    let settled = search.settled_count;
    let path_search = PathSearch::new(envelope, static_options, None, scratch)?;
    let mut route = build_route(&path_search, stops, &points, &legs)?;
    (route.algorithm, route.settled) = (algorithm, settled);
    add_local_times(&mut route, clock.network, &clock.timeline.zones, anchor, stops)?;
    Ok(route)
}

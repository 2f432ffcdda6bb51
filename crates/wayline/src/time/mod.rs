//! The services, for options with a time of departure or arrival.

mod cache;
mod week;

use wayline_graph::{Centiseconds, Direction};
use wayline_query::alternatives::{MAX_ALTERNATIVES, find_alternatives, select_alternatives};
use wayline_query::isochrone::{IsochroneOptions, Isochrones, compute_isochrones};
use wayline_query::timed::{Anchor, add_local_times, find_timed_route};
use wayline_query::trip::{Trip, TripError, TripOptions};
use wayline_query::{EdgeSpan, Observer, QueryError, Role, Route, RouteOptions, Stop};

use crate::Router;
use week::Week;
pub(crate) use week::WeekCache;

impl Router {
    /// Resolves the time of `options`, and calls `query` with its week. See [`Anchor::resolve`].
    pub(crate) fn run_timed_query<T, E: From<QueryError>>(
        &self,
        options: &RouteOptions,
        (stops, roles): ([&[Stop]; 2], [Role; 2]),
        query: impl FnOnce(&Week<'_>, Anchor) -> Result<T, E>,
    ) -> Result<T, E> {
        self.run_query(|map| {
            options.get_time()?;
            let anchor = Anchor::resolve(map, self.get_time_zones()?, options, stops, roles)?;
            self.with_week(anchor.time_s, options, |week| Ok::<_, QueryError>(query(week, anchor)))
        })?
    }

    pub(crate) fn find_timed_route(
        &self,
        stops: &[Stop],
        options: &RouteOptions,
        observer: Option<Observer<'_>>,
    ) -> Result<Route, QueryError> {
        self.run_timed_query(options, ([stops; 2], [Role::Point; 2]), |week, anchor| {
            let (clock, _) = week.get_clock(anchor);
            let result =
                week.get_envelope()?.run_search(week.static_options, |envelope, scratch| {
                    find_timed_route(
                        envelope, clock, week, anchor, stops, options, observer, scratch,
                    )
                });
            match result {
                // A closure that lasts for weeks is not on the envelope either.
                Err(QueryError::NoRoute { leg })
                    if self.route_with(&stops[leg..leg + 2], week.static_options).is_ok()
                        && week
                            .get_envelope()?
                            .route_with(&stops[leg..leg + 2], week.static_options)
                            .is_err() =>
                {
                    Err(QueryError::ClosedAtTime { leg, way_id: None })
                }
                result => result,
            }
        })
    }

    /// Returns the best route, and those alternatives at its time that are open when they are travelled.
    pub(crate) fn find_timed_alternatives(
        &self,
        stops: [Stop; 2],
        count: usize,
        options: &RouteOptions,
    ) -> Result<Vec<Route>, QueryError> {
        let best = self.find_timed_route(&stops, options, None)?;
        if count == 0 {
            return Ok(vec![best]);
        }
        self.run_timed_query(options, ([&stops; 2], [Role::Point; 2]), |week, anchor| {
            let (time, options) = (Some(week.get_clock(anchor)), week.static_options);
            let result = week.get_snapshot(anchor)?.run_search(options, |backend, scratch| {
                find_alternatives(
                    backend,
                    stops,
                    count.max(MAX_ALTERNATIVES),
                    time,
                    options,
                    scratch,
                )
            });
            let mut candidates = result
                .or_else(|error| if error.is_no_route() { Ok(Vec::new()) } else { Err(error) })?;
            let list_locations = |route: &Route| {
                Vec::from_iter(route.waypoints.iter().map(|waypoint| waypoint.location))
            };
            candidates.retain(|route| list_locations(route) == list_locations(&best));
            for route in &mut candidates {
                add_local_times(
                    route,
                    &self.map().network,
                    self.get_time_zones()?,
                    anchor,
                    &stops,
                )?;
            }
            Ok(select_alternatives(best, candidates, count))
        })
    }

    pub(crate) fn compute_timed_isochrones(
        &self,
        stop: Stop,
        isochrone_options: &IsochroneOptions,
        options: &RouteOptions,
    ) -> Result<Isochrones, QueryError> {
        isochrone_options.validate()?;
        self.run_timed_query(options, ([&[stop]; 2], [Role::Point; 2]), |week, anchor| {
            if isochrone_options.is_inbound() != (anchor.direction == Direction::Backward) {
                return Err(QueryError::BadRequest(
                    "the time of an isochrone is that at its point; set `depart_at` for routes from the \
                     point, and `arrive_by` for inbound routes to it"
                        .into(),
                ));
            }
            let (time, options) = (week.get_clock(anchor), &options.without_time());
            let snapshot = week.get_snapshot(anchor)?;
            snapshot.run_search(options, |backend, scratch| {
                compute_isochrones(backend, &stop, isochrone_options, Some(time), options, scratch)
            })
        })
    }

    /// Returns a router with the conditions and speeds at the time of `options`.
    pub(crate) fn get_matrix_snapshot(
        &self,
        stops: [&[Stop]; 2],
        options: &RouteOptions,
    ) -> Result<Self, QueryError> {
        self.run_timed_query(options, (stops, [Role::Source, Role::Target]), |week, anchor| {
            week.get_snapshot(anchor)
        })
    }

    pub(crate) fn find_timed_trip(
        &self,
        stops: &[Stop],
        trip_options: &TripOptions,
        options: &RouteOptions,
    ) -> Result<Trip, TripError> {
        self.run_timed_query(options, ([stops; 2], [Role::Point; 2]), |week, anchor| {
            let mut trip = week.get_snapshot(anchor)?.trip_with(
                stops,
                trip_options,
                &options.without_time(),
            )?;
            let visits = Vec::from_iter(trip.order.iter().map(|&index| stops[index]));
            add_local_times(
                &mut trip.route,
                &self.map().network,
                self.get_time_zones()?,
                anchor,
                &visits,
            )?;
            Ok(trip)
        })
    }

    /// Returns the speed limit that a condition sets on each edge of `route` when it is entered. The
    /// result is empty if the route has no time.
    pub(crate) fn list_timed_limits_kmh(
        &self,
        route: &Route,
    ) -> Result<Vec<Option<f64>>, QueryError> {
        let Some(departure_time) = route.departure_time else { return Ok(Vec::new()) };
        self.with_week(departure_time.unix_s(), &RouteOptions::default(), |week| {
            let mut limits_kmh = Vec::new();
            for leg in &route.legs {
                let time_s = leg.departure_time.unwrap_or(departure_time).unix_s();
                let (clock, mut time) =
                    week.get_clock(Anchor { time_s, direction: Direction::Forward });
                for edge in &leg.edges {
                    let entry_time = time + Centiseconds::from_seconds(edge.turn_s);
                    limits_kmh
                        .push(clock.find_timed_limit_kmh(EdgeSpan::from(edge).edge, entry_time));
                    time += Centiseconds::from_seconds(edge.duration_s);
                }
            }
            Ok(limits_kmh)
        })
    }

    /// Fails if the time of `options` is invalid for every route.
    pub(crate) fn check_time(&self, options: &RouteOptions) -> Result<(), QueryError> {
        options.get_time().and(options.resolve_timed_algorithm())?;
        self.run_query(|map| match self.get_time_zones()? {
            zones if zones.zones.len() == 1 => {
                Anchor::resolve(map, zones, options, [&[]; 2], [Role::Point; 2]).map(drop)
            }
            _ => Ok(()),
        })
    }
}

//! Following a route: progress, reroutes, and new times for an old route.
//!
//! ```
//! use wayline::navigation::Status;
//! # use wayline::{BuildOptions, RouteOptions, Router};
//! # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
//! let route = router.route((24.9384, 60.1699), (24.9510, 60.1750))?;
//! let mut tracker = router.track(route.clone())?;
//! for &position in &route.geometry {
//!     if tracker.update(position).status == Status::OffRoute {
//!         tracker = router.track(router.reroute(&tracker, &RouteOptions::default())?)?;
//!     }
//! }
//! assert_eq!(tracker.get_progress().status, Status::Arrived);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use wayline_graph::{Direction, Metric};
use wayline_guidance::{Checkpoint, is_loop, list_checkpoints};
pub use wayline_guidance::{Fix, Progress, Status, Tracker};
use wayline_query::retime::{Remainder, retime_route};
use wayline_query::timed::add_local_times;
use wayline_query::{QueryError, Role, Route, RouteOptions, Stop};

use crate::Router;

/// Another route is better if it saves this fraction of the cost. Less is within the error of any speeds, and
/// would make a traveller switch back and forth.
const MIN_SAVING_FRACTION: f64 = 0.02;

/// The state of a route under a router's current speeds and closures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// The OSM id of the first way ahead that is now closed, or that a prohibited turn leads onto.
    pub closed_way_id: Option<i64>,
    /// The best route through the same stops, if it costs at least 2% less, or if this one is closed.
    /// A loop is replaced only if it is closed.
    pub better_route: Option<Route>,
}

impl Router {
    /// Returns a tracker at the start of `route`, which must be from this map.
    pub fn track(&self, route: Route) -> Result<Tracker, QueryError> {
        self.check_navigable(&route)?;
        self.run_query(|map| Ok(Tracker::new(&map.network, route)))
    }

    /// Returns the best route from the last position of `tracker`, in its direction of travel, through the
    /// stops that it has not reached. A time of departure in `options` is the time at that position.
    pub fn reroute(&self, tracker: &Tracker, options: &RouteOptions) -> Result<Route, QueryError> {
        let (position, heading) = tracker.get_origin();
        let options = heading.into_iter().fold(options.clone(), RouteOptions::heading);
        self.route_through(Stop::at(position), tracker.get_remaining_checkpoints(), &options)
    }

    /// Gives `route` this router's durations, at the time of departure of `options` if it has one, and
    /// compares it with the best route through its stops. It must be from this map, or from a router that
    /// is derived from it.
    pub fn retime(&self, route: &mut Route, options: &RouteOptions) -> Result<Review, QueryError> {
        self.check_navigable(route)?;
        let stops = Vec::from_iter(route.waypoints.iter().map(Stop::from));
        let remainder = self.retime_from(route, 0.0, &stops, options)?;
        to_review(route, remainder, || {
            self.route_through(stops[0], &list_checkpoints(route)[1..], options)
        })
    }

    /// Like [`Self::retime`], for the part of the tracker's route that is ahead. Its remaining duration
    /// changes, and a better route starts at its position.
    pub fn retime_ahead(
        &self,
        tracker: &mut Tracker,
        options: &RouteOptions,
    ) -> Result<Review, QueryError> {
        self.check_navigable(tracker.route())?;
        let (mut route, stops) =
            (tracker.route().clone(), [Stop::at(tracker.get_progress().location)]);
        let remainder = self.retime_from(&mut route, tracker.get_offset_m(), &stops, options)?;
        self.run_query(|map| {
            tracker.set_durations(&map.network, route);
            Ok::<_, QueryError>(())
        })?;
        to_review(tracker.route(), remainder, || self.reroute(tracker, options))
    }

    /// Retimes `route` from `start_m` on, where the first of `stops` is.
    fn retime_from(
        &self,
        route: &mut Route,
        start_m: f64,
        stops: &[Stop],
        options: &RouteOptions,
    ) -> Result<Remainder, QueryError> {
        let network = &self.map().network;
        // The local times of a route that is under way stay those of its plan.
        let is_whole = start_m == 0.0 && stops.len() == route.waypoints.len();
        if !options.has_time() {
            if is_whole {
                route
                    .legs
                    .iter_mut()
                    .for_each(|leg| (leg.departure_time, leg.arrival_time) = (None, None));
                (route.departure_time, route.arrival_time) = (None, None);
            }
            return self.run_query(|_| Ok(retime_route(network, None, route, start_m)));
        }
        self.run_timed_query(options, ([stops; 2], [Role::Point; 2]), |week, anchor| {
            if anchor.direction == Direction::Backward {
                return Err(QueryError::BadRequest(
                    "a route is timed again from its start; set `depart_at`, not `arrive_by`"
                        .into(),
                ));
            }
            let remainder = retime_route(network, Some(week.get_clock(anchor)), route, start_m);
            if is_whole {
                add_local_times(route, network, self.get_time_zones()?, anchor, stops)?;
            }
            Ok(remainder)
        })
    }

    fn route_through(
        &self,
        start: Stop,
        checkpoints: &[Checkpoint],
        options: &RouteOptions,
    ) -> Result<Route, QueryError> {
        let stops = Vec::from_iter(
            [start].into_iter().chain(checkpoints.iter().map(|checkpoint| checkpoint.stop)),
        );
        let mut route = self.route_with(&stops, options)?;
        route.pass_through(|index| checkpoints[index - 1].is_pass_through);
        Ok(route)
    }

    fn check_navigable(&self, route: &Route) -> Result<(), QueryError> {
        if self.map().network.metadata.metric == Metric::Weight {
            return Err(QueryError::BadRequest("an edge list has no durations to navigate by; build the map from OSM data or lines".into()));
        }
        self.run_query(|_| self.validate_route(route))
    }
}

fn to_review(
    route: &Route,
    Remainder { cost, closed_way_id }: Remainder,
    find_best: impl FnOnce() -> Result<Route, QueryError>,
) -> Result<Review, QueryError> {
    if closed_way_id.is_none() && is_loop(route) {
        return Ok(Review { closed_way_id, better_route: None });
    }
    let is_better = |best: &Route| {
        closed_way_id.is_some() || best.cost < cost * (1.0 - MIN_SAVING_FRACTION) - 1.0
    };
    let best = match find_best() {
        // A stop may now be cut off, or on a closed road.
        Err(error) if error.is_no_route() || matches!(error, QueryError::Point { .. }) => None,
        result => Some(result?),
    };
    Ok(Review { closed_way_id, better_route: best.filter(is_better) })
}

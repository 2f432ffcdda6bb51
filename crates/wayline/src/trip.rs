//! Optimisation of the order of stops (the travelling salesman problem). See [`Router::trip`].

pub use wayline_query::trip::{MAX_EXACT_STOPS, MAX_STOPS, Trip, TripError, TripOptions};

use crate::route::collect_stops;
use crate::{RouteOptions, Router, Stop};

impl Router {
    /// Returns a round trip from the first of `stops` through all the others.
    ///
    /// The order is optimal for up to [`MAX_EXACT_STOPS`] stops. For more, it is the result of a
    /// deterministic local search.
    ///
    /// ```
    /// # use wayline::{BuildOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let trip = router.trip(&[(24.9384, 60.1699), (24.9510, 60.1750), (24.9490, 60.1670)])?;
    /// println!("{:?} takes {} s", trip.order, trip.route.duration_s);
    /// assert_eq!((trip.order[0], trip.route.legs.len()), (0, 3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn trip(&self, stops: &[impl Copy + Into<Stop>]) -> Result<Trip, TripError> {
        self.trip_with(stops, &TripOptions::default(), &RouteOptions::default())
    }

    /// Like [`Self::trip`], with `trip_options` for the start and end, and `route_options` for the
    /// routes.
    ///
    /// The route may make a U-turn at a stop, unless `route_options` forbids it. The order is
    /// optimised without that restriction, and without the heading.
    pub fn trip_with(
        &self,
        stops: &[impl Copy + Into<Stop>],
        trip_options: &TripOptions,
        route_options: &RouteOptions,
    ) -> Result<Trip, TripError> {
        route_options.reject_snap_speed("a trip")?;
        let stops = &collect_stops(stops);
        if route_options.has_time() {
            return self.find_timed_trip(stops, trip_options, route_options);
        }
        wayline_query::trip::find_trip(
            &self.map().network.weights.vehicle,
            stops,
            trip_options,
            route_options,
            |route_options| self.matrix_with(stops, stops, route_options),
            |stops, route_options| self.route_with(stops, route_options),
        )
    }
}

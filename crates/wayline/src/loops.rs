//! Round trips of a given length. See [`Router::loop_route`].

pub use wayline_query::loops::{DISTANCE_RANGE_M, LoopOptions};

use crate::{QueryError, Route, RouteOptions, Router, Stop};

impl Router {
    /// Returns a route of about `distance_m` metres from `start` back to it, with one leg.
    ///
    /// It aims to be within 10% of the distance, and to repeat under 15% of it. Where the roads do not
    /// allow that, it is the best loop that was found.
    ///
    /// ```
    /// # use wayline::{BuildOptions, Profile, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default().profile(Profile::foot()))?;
    /// let route = router.loop_route((24.9440, 60.1700), 2_000.0)?;
    /// assert!((1_800.0..2_200.0).contains(&route.distance_m));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn loop_route(&self, start: impl Into<Stop>, distance_m: f64) -> Result<Route, QueryError> {
        self.loop_route_with(start, &LoopOptions::new(distance_m), &RouteOptions::default())
    }

    /// Like [`Self::loop_route`], with a seed and a heading in `loop_options`.
    pub fn loop_route_with(
        &self,
        start: impl Into<Stop>,
        loop_options: &LoopOptions,
        route_options: &RouteOptions,
    ) -> Result<Route, QueryError> {
        route_options.reject_snap_speed("a loop")?;
        let start = start.into();
        self.run_query(|map| {
            let find_route =
                |stops: &[Stop], options: &RouteOptions| self.route_with(stops, options);
            wayline_query::loops::find_loop(
                &map.network,
                start,
                loop_options,
                route_options,
                find_route,
            )
        })
    }
}

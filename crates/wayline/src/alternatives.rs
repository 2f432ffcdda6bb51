//! Alternative routes. See [`Router::alternatives`].

pub use wayline_query::alternatives::MAX_ALTERNATIVES;

use crate::{QueryError, Route, RouteOptions, Router, Stop};

impl Router {
    /// Returns the best route between two points, as [`Self::route_with`] does, followed by up to
    /// `count` alternatives in ascending order of cost. There may be fewer, or none.
    ///
    /// Each alternative costs at most 1.25 times the best route, excluding access penalties, shares
    /// at most 75% with the routes before it, and has no unnecessary detour, loop or spur.
    ///
    /// Fails if `count` exceeds [`MAX_ALTERNATIVES`], or if the algorithm is not exact.
    ///
    /// ```
    /// # use wayline::{BuildOptions, RouteOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let (from, to) = ((24.9384, 60.1699), (24.9510, 60.1750));
    /// let routes = router.alternatives(from, to, 2, &RouteOptions::default())?;
    /// for alternative in &routes[1..] {
    ///     println!("{:+.0} s", alternative.duration_s - routes[0].duration_s);
    /// }
    /// assert_eq!(routes[0], router.route(from, to)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn alternatives(
        &self,
        from: impl Into<Stop>,
        to: impl Into<Stop>,
        count: usize,
        options: &RouteOptions,
    ) -> Result<Vec<Route>, QueryError> {
        options.reject_snap_speed("an alternative")?;
        let stops = [from.into(), to.into()];
        if options.has_time() {
            return self.find_timed_alternatives(stops, count, options);
        }
        self.run_search(options, |backend, scratch| {
            wayline_query::alternatives::find_alternatives(
                backend, stops, count, None, options, scratch,
            )
        })
    }
}

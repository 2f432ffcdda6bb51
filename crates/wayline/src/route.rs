//! Route queries.

use wayline_query::{
    Observer, OffRoadTravel, QueryError, Route, RouteOptions, Settled, Stop, Summary,
};

use crate::Router;

impl Router {
    /// Returns the best route between two points: [`LonLat`](crate::LonLat)s, `(lon, lat)` tuples,
    /// `geo::Point`s or [`Stop`]s.
    ///
    /// ```
    /// # use wayline::{BuildOptions, PointError, QueryError, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let route = router.route((24.9384, 60.1699), (24.9510, 60.1750))?;
    /// for edge in &route.legs[0].edges {
    ///     let line = &route.geometry[edge.geometry.clone()];
    ///     println!("way {}: {} s, from {}", edge.way_id, edge.duration_s, line[0]);
    /// }
    ///
    /// let error = router.route((24.9384, 60.1699), (60.1750, 24.9510)).unwrap_err();
    /// assert!(matches!(error, QueryError::Point { index: 1, cause: PointError::Swapped, .. }));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn route(&self, from: impl Into<Stop>, to: impl Into<Stop>) -> Result<Route, QueryError> {
        self.route_with(&[from.into(), to.into()], &RouteOptions::default())
    }

    /// Returns the best route through two or more points, in order.
    ///
    /// By default, a car or a bike makes a U-turn at a via point only in a dead end, and turn
    /// restrictions apply across it.
    ///
    /// ```
    /// # use std::time::{Duration, Instant};
    /// # use wayline::{Algorithm, BuildOptions, LonLat, RouteOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let points = [(24.9384, 60.1699), (24.9490, 60.1670), (24.9510, 60.1750)].map(LonLat::from);
    /// let options = RouteOptions::default()
    ///     .algorithm(Algorithm::BidirectionalAStar)
    ///     .deadline(Instant::now() + Duration::from_secs(60));
    /// assert_eq!(router.route_with(&points, &options)?.legs.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn route_with(
        &self,
        stops: &[impl Copy + Into<Stop>],
        options: &RouteOptions,
    ) -> Result<Route, QueryError> {
        self.find_route(stops, options, None)
    }

    /// Like [`Self::route_with`], and calls `observer` with each vertex that the search settles.
    ///
    /// ```
    /// # use wayline::{Algorithm, BuildOptions, LonLat, RouteOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let points = [(24.9384, 60.1699), (24.9510, 60.1750)].map(LonLat::from);
    /// let (options, mut settled) = (RouteOptions::default().algorithm(Algorithm::AStar), Vec::new());
    /// let route = router.route_observed(&points, &options, |vertex| settled.push(vertex.position))?;
    /// assert_eq!(settled.len(), route.settled);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn route_observed(
        &self,
        stops: &[impl Copy + Into<Stop>],
        options: &RouteOptions,
        mut observer: impl FnMut(Settled),
    ) -> Result<Route, QueryError> {
        self.find_route(stops, options, Some(&mut observer))
    }

    /// Returns only the distance, duration and cost of [`Self::route`], which is much faster.
    pub fn summary(
        &self,
        from: impl Into<Stop>,
        to: impl Into<Stop>,
    ) -> Result<Summary, QueryError> {
        self.summary_with(from, to, &RouteOptions::default())
    }

    /// Like [`Self::summary`], with options.
    pub fn summary_with(
        &self,
        from: impl Into<Stop>,
        to: impl Into<Stop>,
        options: &RouteOptions,
    ) -> Result<Summary, QueryError> {
        let points = [from.into(), to.into()];
        if options.has_time() {
            return self.find_route(&points, options, None).map(|route| Summary::from(&route));
        }
        self.run_search(options, |backend, scratch| {
            wayline_query::compute_summary(backend, points, options, scratch)
        })
    }

    fn find_route(
        &self,
        stops: &[impl Copy + Into<Stop>],
        options: &RouteOptions,
        observer: Option<Observer<'_>>,
    ) -> Result<Route, QueryError> {
        let stops = collect_stops(stops);
        if options.has_time() {
            options.reject_snap_speed("a route with a time")?;
            return self.find_timed_route(&stops, options, observer);
        }
        self.run_search(options, |backend, scratch| {
            let off_road = OffRoadTravel::new(&backend.map.network, options)?;
            let mut route = wayline_query::find_route(backend, &stops, options, observer, scratch)?;
            off_road.add_to_route(&backend.map.network, &mut route);
            Ok(route)
        })
    }
}

pub(crate) fn collect_stops(stops: &[impl Copy + Into<Stop>]) -> Vec<Stop> {
    stops.iter().map(|&stop| stop.into()).collect()
}

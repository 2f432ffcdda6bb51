//! The area that is reachable within a time or distance. See [`Router::isochrones`].

pub use wayline_query::isochrone::{
    Contour, IsochroneOptions, IsochroneUnion, Isochrones, MAX_LIMITS, ReachedRoad, Shape, Unit,
};

use crate::{QueryError, RouteOptions, Router, Stop};

impl Router {
    /// Returns, for each time limit in `seconds`, the polygons around the roads that are reachable
    /// from `point` within it.
    ///
    /// ```
    /// # use wayline::{BuildOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let isochrones = router.isochrones((24.9384, 60.1699), &[60.0, 120.0])?;
    /// assert_eq!(isochrones.contours.len(), 2);
    /// println!("{}", isochrones.to_geojson());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn isochrones(
        &self,
        point: impl Into<Stop>,
        seconds: &[f64],
    ) -> Result<Isochrones, QueryError> {
        let isochrone_options = IsochroneOptions::new(Unit::Seconds, seconds.iter().copied());
        self.isochrones_with(point, &isochrone_options, &RouteOptions::default())
    }

    /// Like [`Self::isochrones`], with a choice of unit, direction, and polygons or roads.
    ///
    /// ```
    /// # use wayline::isochrone::{IsochroneOptions, Shape, Unit};
    /// # use wayline::{BuildOptions, RouteOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let limits = IsochroneOptions::new(Unit::Metres, [500.0]).inbound(true).roads(true);
    /// let result = router.isochrones_with((24.9384, 60.1699), &limits, &RouteOptions::default())?;
    /// assert!(matches!(&result.contours[0].shape, Shape::Roads(roads) if roads.len() > 5));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn isochrones_with(
        &self,
        point: impl Into<Stop>,
        isochrone_options: &IsochroneOptions,
        route_options: &RouteOptions,
    ) -> Result<Isochrones, QueryError> {
        route_options.reject_snap_speed("an isochrone")?;
        let stop = point.into();
        if route_options.has_time() {
            return self.compute_timed_isochrones(stop, isochrone_options, route_options);
        }
        self.run_search(route_options, |backend, scratch| {
            wayline_query::isochrone::compute_isochrones(
                backend,
                &stop,
                isochrone_options,
                None,
                route_options,
                scratch,
            )
        })
    }
}

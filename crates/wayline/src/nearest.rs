//! Nearest-road queries.

use rayon::prelude::*;
use wayline_query::{QueryError, SnapOptions, Stop, Waypoint};

use crate::router::Router;

impl Router {
    /// Returns the nearest point on a road.
    pub fn nearest(&self, point: impl Into<Stop>) -> Result<Waypoint, QueryError> {
        Ok(self.nearest_with(point, 1, &SnapOptions::default())?.swap_remove(0))
    }

    /// Returns the nearest point on each of the `count` nearest edges, or the `count` nearest
    /// junctions, in ascending order of distance. Returns fewer if fewer are within the maximum
    /// distance, and fails if there is none.
    ///
    /// ```
    /// # use wayline::{BuildOptions, Router, Snap, SnapOptions};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let options = SnapOptions::default().snap(Snap::Node).max_distance_m(300.0);
    /// let junctions = router.nearest_with((24.9384, 60.1699), 3, &options)?;
    /// assert!(junctions.iter().all(|junction| junction.node_id.is_some()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn nearest_with(
        &self,
        point: impl Into<Stop>,
        count: usize,
        options: &SnapOptions,
    ) -> Result<Vec<Waypoint>, QueryError> {
        self.run_query(|map| wayline_query::find_nearest(map, &point.into(), count, options))
    }

    /// Returns the [nearest](Self::nearest) waypoint to each of `points`, in order, computed in
    /// parallel. An error for one point does not stop the others.
    pub fn nearest_batch(
        &self,
        points: &[impl Copy + Into<Stop> + Sync],
        options: &SnapOptions,
    ) -> Vec<Result<Waypoint, QueryError>> {
        let find_nearest = |&point| Ok(self.nearest_with(point, 1, options)?.swap_remove(0));
        points.par_iter().map(find_nearest).collect()
    }
}

//! Many-to-many queries. They run in parallel in the current rayon pool.

use wayline_query::{Matrix, NearestTargets, QueryError, RouteOptions, Stop};

use crate::route::collect_stops;
use crate::{MatrixRows, Router};

impl Router {
    /// Returns the duration and distance from each of `sources` to each of `targets`.
    ///
    /// A cell has the cost of the [route](Self::route) between its two points.
    ///
    /// ```
    /// # use wayline::{BuildOptions, LonLat, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let stops = [(24.9384, 60.1699), (24.9490, 60.1670), (24.9510, 60.1750)].map(LonLat::from);
    /// let matrix = router.matrix(&stops, &stops)?;
    /// let cell = matrix.get(0, 2).expect("there is a route");
    /// assert_eq!(cell.cost, router.route(stops[0], stops[2])?.cost);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn matrix(
        &self,
        sources: &[impl Copy + Into<Stop>],
        targets: &[impl Copy + Into<Stop>],
    ) -> Result<Matrix, QueryError> {
        self.matrix_with(sources, targets, &RouteOptions::default())
    }

    /// Like [`Self::matrix`], with options. With a time, every cell has the conditions and speeds of
    /// that one moment.
    pub fn matrix_with(
        &self,
        sources: &[impl Copy + Into<Stop>],
        targets: &[impl Copy + Into<Stop>],
        options: &RouteOptions,
    ) -> Result<Matrix, QueryError> {
        self.matrix_rows(sources, targets, options)?.into_matrix()
    }

    /// Returns the `count` cheapest cells of each row of [`Self::matrix_with`], without computing the others.
    ///
    /// ```
    /// # use wayline::{BuildOptions, LonLat, RouteOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let homes = [(24.9384, 60.1699), (24.9490, 60.1670)];
    /// let shops = [(24.9510, 60.1750), (24.9480, 60.1672)];
    /// let nearest = router.nearest_targets(&homes, &shops, 1, &RouteOptions::default())?;
    /// let (shop, summary) = nearest.row(1).next().expect("there is a route");
    /// println!("shop {shop} is {} s away", summary.duration_s);
    /// # assert_eq!(shop, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn nearest_targets(
        &self,
        sources: &[impl Copy + Into<Stop>],
        targets: &[impl Copy + Into<Stop>],
        count: usize,
        options: &RouteOptions,
    ) -> Result<NearestTargets, QueryError> {
        self.matrix_rows(sources, targets, options)?.into_nearest(count)
    }

    /// Like [`Self::matrix`], but yields blocks of rows, for a matrix that does not fit in memory.
    /// An invalid point fails this call, before any block is computed.
    ///
    /// ```
    /// # use wayline::{BuildOptions, LonLat, RouteOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// # let homes = [(24.9384, 60.1699), (24.9490, 60.1670)].map(LonLat::from);
    /// # let shops = [(24.9510, 60.1750)].map(LonLat::from);
    /// for block in router.matrix_rows(&homes, &shops, &RouteOptions::default())? {
    ///     let block = block?;
    ///     for home in block.sources() {
    ///         let reachable = block.row(home).flatten().filter(|cell| cell.duration_s <= 600.0);
    ///         println!("home {home}: {} shops within ten minutes", reachable.count());
    ///     }
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn matrix_rows(
        &self,
        sources: &[impl Copy + Into<Stop>],
        targets: &[impl Copy + Into<Stop>],
        options: &RouteOptions,
    ) -> Result<MatrixRows<'_>, QueryError> {
        let stops = [&*collect_stops(sources), &*collect_stops(targets)];
        if options.has_time() {
            return MatrixRows::new(
                self.get_matrix_snapshot(stops, options)?,
                stops,
                &options.without_time(),
            );
        }
        MatrixRows::new(self.clone(), stops, options)
    }
}

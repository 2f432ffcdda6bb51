//! Map matching: finds the roads that a trace of measured positions followed.

#[cfg(feature = "build")]
pub use wayline_formats::trace::TraceError;
pub use wayline_query::matching::{
    MAX_ACCURACY_M, MAX_TRACE_POINTS, MatchError, MatchOptions, MatchedPoint, MatchedTrace,
    Matching, TracePoint,
};

use crate::Router;

/// Reads a trace from a GPX, GeoJSON or CSV file, or from standard input if `path` is `-`.
#[cfg(feature = "build")]
pub fn read_trace(path: impl AsRef<std::path::Path>) -> Result<Vec<TracePoint>, TraceError> {
    let fixes = wayline_formats::trace::read_trace(path.as_ref(), MAX_TRACE_POINTS)?.into_iter();
    Ok(fixes
        .map(|fix| TracePoint::at(fix.position).time_s(fix.time_s).accuracy_m(fix.accuracy_m))
        .collect())
}

impl Router {
    /// Returns the most likely path along the roads for `trace`, which holds [`TracePoint`]s or
    /// plain positions.
    ///
    /// ```
    /// # use wayline::{BuildOptions, Router};
    /// # let router = Router::build(["../../data/helsinki.osm.pbf"], &BuildOptions::default())?;
    /// let driven = router.route((24.9384, 60.1699), (24.9510, 60.1750))?;
    /// let matched = router.match_trace(&driven.geometry)?;
    /// assert_eq!(matched.matchings[0].route.way_ids(), driven.way_ids());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn match_trace(
        &self,
        trace: &[impl Copy + Into<TracePoint>],
    ) -> Result<MatchedTrace, MatchError> {
        self.match_trace_with(trace, &MatchOptions::default())
    }

    /// Like [`Self::match_trace`], with options.
    pub fn match_trace_with(
        &self,
        trace: &[impl Copy + Into<TracePoint>],
        options: &MatchOptions,
    ) -> Result<MatchedTrace, MatchError> {
        let trace = Vec::from_iter(trace.iter().map(|&point| point.into()));
        self.run_search(options.route_options(), |backend, scratch| {
            wayline_query::matching::match_trace(backend, &trace, options, scratch)
        })
    }
}

//! The inputs of map matching: trace points and options.

use std::time::Instant;

use crate::{Algorithm, RouteOptions};
use wayline_graph::{CancelFlag, LonLat};

/// The maximum number of points in a trace: more than one day at 1 Hz.
pub const MAX_TRACE_POINTS: usize = 100_000;
/// The maximum `accuracy_m` of a point.
pub const MAX_ACCURACY_M: f64 = 10_000.0;

/// One measured position. A [`LonLat`], a `(lon, lat)` tuple or a `geo::Point` converts to one
/// without a time or an accuracy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TracePoint {
    /// The measured position.
    pub position: LonLat,
    /// The time of the measurement, in seconds since any fixed epoch.
    pub time_s: Option<f64>,
    /// The standard deviation of the position error along each axis, in metres.
    pub accuracy_m: Option<f64>,
}

impl TracePoint {
    /// Creates a point at `position`, without a time or an accuracy.
    pub fn at(position: impl Into<LonLat>) -> Self {
        Self { position: position.into(), time_s: None, accuracy_m: None }
    }

    /// Sets the time, in seconds.
    pub fn time_s(self, seconds: impl Into<Option<f64>>) -> Self {
        Self { time_s: seconds.into(), ..self }
    }

    /// Sets the accuracy, in metres.
    pub fn accuracy_m(self, metres: impl Into<Option<f64>>) -> Self {
        Self { accuracy_m: metres.into(), ..self }
    }
}

impl<P: Into<LonLat>> From<P> for TracePoint {
    fn from(position: P) -> Self {
        Self::at(position)
    }
}

/// The options of map matching. Start from the default and call the setters.
#[derive(Clone, Debug, Default)]
pub struct MatchOptions {
    pub(super) accuracy_m: Option<f64>,
    pub(super) ignores_gaps: bool,
    pub(super) routing: RouteOptions,
}

impl MatchOptions {
    /// The options of the searches between distant points.
    #[doc(hidden)]
    pub fn route_options(&self) -> &RouteOptions {
        &self.routing
    }

    /// Sets the accuracy of the points that have none. By default it is estimated from the trace's
    /// distance to the roads.
    pub fn accuracy_m(self, metres: f64) -> Self {
        Self { accuracy_m: Some(metres), ..self }
    }

    /// Sets whether a time gap starts a new matching (default: true). A gap is an interval of over 60
    /// seconds and over ten times the trace's median interval.
    pub fn split_at_gaps(self, should_split: bool) -> Self {
        Self { ignores_gaps: !should_split, ..self }
    }

    /// Fails as soon as the matched geometry is estimated to exceed `limit` positions.
    pub fn max_positions(self, limit: usize) -> Self {
        Self { routing: self.routing.max_positions(limit), ..self }
    }

    /// Interrupts the matching at `deadline`.
    pub fn deadline(self, deadline: Instant) -> Self {
        Self { routing: self.routing.deadline(deadline), ..self }
    }

    /// Interrupts the matching once `flag` is set.
    pub fn cancel(self, flag: CancelFlag) -> Self {
        Self { routing: self.routing.cancel(flag), ..self }
    }

    /// Finds each transition between candidates by a separate search with `algorithm`. This is much
    /// slower than the default, where one search covers all candidates of a point.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { routing: self.routing.algorithm(algorithm), ..self }
    }
}

//! Map matching errors.

use wayline_graph::Damaged;

use super::MAX_TRACE_POINTS;
use crate::QueryError;

/// An error from map matching. Point indices are 0-based in fields and 1-based in messages.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// The trace is empty, or has one point.
    #[error("the trace has {}; give two or more", if *count == 0 { "no points" } else { "only one point" })]
    TooFewPoints {
        /// The number of points in the trace.
        count: usize,
    },
    /// The trace has more than [`MAX_TRACE_POINTS`] points.
    #[error("the trace has more than {MAX_TRACE_POINTS} points; split it, or downsample it")]
    TooManyPoints,
    /// A point's position, time or accuracy is out of its range.
    #[error("point {} has {reason}", index + 1)]
    BadPoint {
        /// The index of the point in the trace.
        index: usize,
        /// The invalid value and how to correct it.
        reason: String,
    },
    /// A point is earlier than one before it.
    #[error(
        "time runs backwards at point {}, by {seconds} s; sort the points by time, or omit the times",
        index + 1
    )]
    TimeRunsBackwards {
        /// The index of the point in the trace.
        index: usize,
        /// The time by which it precedes the previous point, in seconds.
        seconds: f64,
    },
    /// Fewer than two points are near a road that may be used.
    #[error("the trace is off the map: {hint}")]
    OffMap {
        /// The distance to the nearest road and how to correct the request.
        hint: String,
    },
    /// Points are near roads, but no route connects any two of them.
    #[error(
        "no road that this trip may use joins any two points in the time between them; \
         check the profile, the times and the changes"
    )]
    NoMatch,
    /// The network has no coordinates.
    #[error("a network without coordinates cannot match a trace; rebuild it with `nodes`")]
    NoCoordinates,
    /// An option is out of range, the route's totals overflow, or the call was interrupted.
    #[error(transparent)]
    Query(#[from] QueryError),
}

impl From<Damaged> for MatchError {
    fn from(cause: Damaged) -> Self {
        Self::Query(cause.into())
    }
}

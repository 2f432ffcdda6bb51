//! The result types of map matching.

use crate::{Route, Waypoint};

/// A trace matched to the road network.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchedTrace {
    /// The contiguous matched parts, in trace order. There is at least one.
    pub matchings: Vec<Matching>,
    /// One entry per trace point: `None` for an outlier or a point that is far from any road.
    pub points: Vec<Option<MatchedPoint>>,
}

/// A contiguous matched part of a trace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Matching {
    /// The travelled route, with a waypoint per matched point and a leg between consecutive ones. It
    /// need not be the best route between them, and its [`Route::settled`] is not counted.
    pub route: Route,
    /// How well the route fits its points, from 0 to 1. It is a score, not a probability.
    pub confidence: f64,
}

/// The location of a trace point in the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatchedPoint {
    /// The index in [`MatchedTrace::matchings`].
    pub matching: usize,
    /// The index in that matching's [waypoints](Route::waypoints).
    pub waypoint: usize,
    /// The number of other edges that were nearly as likely, given the trace up to this point.
    pub rivals: usize,
}

impl MatchedTrace {
    /// Returns the snapped waypoint of `point`, which must be one of [`Self::points`].
    pub fn waypoint(&self, point: MatchedPoint) -> &Waypoint {
        &self.matchings[point.matching].route.waypoints[point.waypoint]
    }
}

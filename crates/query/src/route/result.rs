//! The public result types of a route.

use std::ops::Range;

use wayline_graph::{DirectedEdge, Direction, LonLat, compute_slope};

use crate::{Algorithm, LocalTime, Waypoint};

/// The best route through two or more points.
///
/// On a map built from an edge list, all durations are NaN. Without coordinates, so are all distances
/// and coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The length in metres.
    pub distance_m: f64,
    /// The duration in seconds, including turns, traffic lights and waits for ferries.
    pub duration_s: f64,
    /// The value that the search minimised, in seconds, metres or weight: the map's metric plus
    /// penalties.
    pub cost: f64,
    /// The local time at the start, if the request has a time.
    pub departure_time: Option<LocalTime>,
    /// The local time at the end. Unlike [`Self::duration_s`], it includes dwell times.
    pub arrival_time: Option<LocalTime>,
    /// The route's line, which has at least two coordinates.
    pub geometry: Vec<LonLat>,
    /// The elevation in metres at each coordinate of `geometry`, or `None` where it is unknown. The list is
    /// empty if the map has no elevations.
    pub elevations_m: Vec<Option<f64>>,
    /// The total rise in metres, including that between coordinates. `None` if any elevation is unknown.
    pub ascent_m: Option<f64>,
    /// The total fall in metres, as a positive number.
    pub descent_m: Option<f64>,
    /// The snapped location of each point of the request.
    pub waypoints: Vec<Waypoint>,
    /// One leg for each pair of consecutive waypoints.
    pub legs: Vec<Leg>,
    /// The algorithm that found the route.
    pub algorithm: Algorithm,
    /// The number of vertices that the search settled.
    pub settled: usize,
    /// Whether the algorithm guarantees that no route costs less. It never does for an alternative.
    pub optimal: bool,
}

/// The part of a [`Route`] between two waypoints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// The length in metres.
    pub distance_m: f64,
    /// The duration in seconds.
    pub duration_s: f64,
    /// The leg's part of [`Route::cost`].
    pub cost: f64,
    /// The local time at which the leg starts, after any dwell time, if the request has a time.
    pub departure_time: Option<LocalTime>,
    /// The local time at which it ends.
    pub arrival_time: Option<LocalTime>,
    /// The indices in [`Route::waypoints`] of the leg's start and end.
    pub waypoints: [usize; 2],
    /// The leg's index range in [`Route::geometry`].
    pub geometry: Range<usize>,
    /// The edges of the leg, in order. There are none if the waypoints coincide.
    pub edges: Vec<LegEdge>,
}

/// A section of one way, from a junction or waypoint to the next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LegEdge {
    /// The OSM id of the way.
    pub way_id: i64,
    /// The direction of travel along the way.
    pub direction: Direction,
    /// The edge's index range in [`Route::geometry`]. Its last coordinate is the next edge's first.
    pub geometry: Range<usize>,
    /// The length in metres.
    pub distance_m: f64,
    /// The duration in seconds, including the turn onto the edge.
    pub duration_s: f64,
    /// The duration of that turn alone, in seconds.
    pub turn_s: f64,
    pub(crate) span: EdgeSpan,
}

/// The part of the graph that a [`LegEdge`] covers. The public API does not expose it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EdgeSpan {
    /// The edge, of which the span may be only a part.
    pub edge: DirectedEdge,
    /// The number of the edge's segments that lie entirely before the span.
    pub skipped_segment_count: usize,
    /// Whether the span starts where the edge does.
    pub starts_at_junction: bool,
    /// The fractions of the edge's length at which the span starts and ends.
    pub fractions: [f64; 2],
}

impl From<&LegEdge> for EdgeSpan {
    #[inline]
    fn from(leg_edge: &LegEdge) -> Self {
        leg_edge.span
    }
}

impl Route {
    /// The OSM ids of the ways that the route follows, in order, each once for each visit.
    pub fn way_ids(&self) -> Vec<i64> {
        let mut ids: Vec<i64> =
            self.legs.iter().flat_map(|leg| &leg.edges).map(|edge| edge.way_id).collect();
        ids.dedup();
        ids
    }

    /// Merges the two legs at each via point for whose index in [`Self::waypoints`] `is_pass_through`
    /// returns true. Such a point still constrains the route, but gets no arrival step.
    pub fn pass_through(&mut self, is_pass_through: impl Fn(usize) -> bool) {
        self.legs.dedup_by(|next, leg| {
            let should_merge = is_pass_through(next.waypoints[0]);
            if should_merge {
                leg.distance_m += next.distance_m;
                leg.duration_s += next.duration_s;
                leg.cost += next.cost;
                leg.arrival_time = next.arrival_time;
                (leg.waypoints[1], leg.geometry.end) = (next.waypoints[1], next.geometry.end);
                leg.edges.append(&mut next.edges);
            }
            should_merge
        });
    }

    /// Returns the mean slope from the coordinate at `index` to the next, as rise over run, if it is known.
    pub fn get_slope(&self, index: usize) -> Option<f64> {
        let (start_m, end_m) =
            ((*self.elevations_m.get(index)?)?, (*self.elevations_m.get(index + 1)?)?);
        Some(compute_slope(
            end_m - start_m,
            self.geometry[index].distance_m(self.geometry[index + 1]),
        ))
    }

    /// The geometry, as a line of the `geo` crate.
    pub fn line_string(&self) -> geo::LineString {
        self.geometry.iter().copied().collect()
    }
}

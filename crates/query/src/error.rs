//! The error types of queries.

use std::fmt;

use strum::IntoStaticStr;
use wayline_graph::{Damaged, Interrupted, LimitKind, LonLat};

use crate::UnknownNode;

/// The maximum distance to the nearest road that an error reports. Near the antipode all roads are
/// almost equidistant, which makes the nearest-neighbour search slow.
pub(crate) const MAX_REPORTED_DISTANCE_M: f64 = 10_000_000.0;
/// The maximum distance by which an endpoint is moved from a closed road to an open one.
pub(crate) const MAX_CLOSURE_FALLBACK_M: f64 = 100.0;

/// The error of a query. Points are numbered from 0 in its fields, and from 1 in its messages.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// A point cannot be snapped to a road.
    #[error("{} {} ({position}) {cause}", role.name(), index + 1)]
    Point {
        /// The list of the request that contains the point.
        role: Role,
        /// The point's index in that list.
        index: usize,
        /// The input coordinate.
        position: LonLat,
        /// The reason that snapping failed.
        cause: PointError,
    },
    /// A node's name is not in the map.
    #[error(transparent)]
    UnknownNode(#[from] UnknownNode),
    /// There is no route between two consecutive points.
    #[error(
        "no route from point {} to point {}: no road that this request may use connects them; \
         move a point, remove closures or avoidances, or use a map that covers the roads between them",
        leg + 1, leg + 2
    )]
    NoRoute {
        /// The index of the first of the two points.
        leg: usize,
    },
    /// There is no route, because a limit on the vehicle cuts a point off from the main network.
    #[error(
        "no route to or from point {}: {limit}; move the point, use another vehicle, or set \
         `stop_at_limits` to move it to the last junction before the limit, within the snapping distance",
        index + 1
    )]
    VehicleLimit {
        /// The index of the point.
        index: usize,
        /// The limit that a vehicle from the main network meets first.
        limit: VehicleLimit,
    },
    /// There is no route at the requested time, but there is one at another.
    #[error(
        "no route from point {} to point {} at this time: a timed restriction closes {}, and a route \
         never waits; choose another time, or move a point",
        leg + 1, leg + 2, way_id.map_or("a road".into(), |id| format!("way {id} or the turn onto it"))
    )]
    ClosedAtTime {
        /// The index of the first of the two points.
        leg: usize,
        /// The OSM id of a way on the route that is best at other times, if it is known.
        way_id: Option<i64>,
    },
    /// No loop leads from the start and back.
    #[error(
        "no loop of about that length was found: the map is too small for it, or has too few roads there; \
         change `distance` or `heading`, or move the start"
    )]
    NoLoop,
    /// The route's cost, duration or length does not fit 32 bits.
    #[error(
        "route cost, duration or distance exceeds the 32-bit limit; split the request into shorter routes, or lower the profile's cost_factor"
    )]
    Overflow,
    /// The result's geometry would exceed [`RouteOptions::max_positions`](crate::RouteOptions::max_positions).
    #[error("the result has more than max_positions = {limit} positions; split the request")]
    TooManyPositions {
        /// The configured limit.
        limit: usize,
    },
    /// An option or a count is out of its range.
    #[error("{0}")]
    BadRequest(String),
    /// The deadline passed, or the query was cancelled.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// The map was opened without verification, and is corrupt.
    #[error(transparent)]
    Damaged(#[from] Damaged),
}

impl QueryError {
    /// Whether the points are valid, and have no route between them.
    pub fn is_no_route(&self) -> bool {
        matches!(self, Self::NoRoute { .. } | Self::VehicleLimit { .. } | Self::ClosedAtTime { .. })
    }

    /// Returns a short message for one row of a batch. It omits hints that would repeat in millions of
    /// rows.
    pub fn to_short_message(&self) -> String {
        match self {
            Self::NoRoute { .. } => "no route".into(),
            Self::ClosedAtTime { .. } => "no route at this time".into(),
            Self::VehicleLimit { limit, .. } => format!("no route: {limit}"),
            Self::Point { position, .. } if position.lon.is_nan() || position.lat.is_nan() => {
                "a point is missing, or a node is unknown".into()
            }
            Self::Point { position, cause, .. } => format!("the point {position} {cause}"),
            error => error.to_string(),
        }
    }
}

/// A limit that closes a way, a node or a turn to a vehicle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleLimit {
    /// What is limited.
    pub kind: LimitKind,
    /// The maximum in metres or tonnes, if the kind has one.
    pub max_value: Option<f64>,
    /// The OSM id of the way that has the limit, or that leads to the node or the turn.
    pub way_id: i64,
    /// The OSM id of the node, if the limit is at a node or a turn.
    pub node_id: Option<i64>,
}

impl fmt::Display for VehicleLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(node_id) = self.node_id {
            write!(f, "node {node_id} of ")?;
        }
        write!(f, "way {} ", self.way_id)?;
        let max_value = self.max_value.unwrap_or_default();
        match self.kind {
            LimitKind::Height => write!(f, "has a height limit of {max_value} m"),
            LimitKind::Width => write!(f, "has a width limit of {max_value} m"),
            LimitKind::Length => write!(f, "has a length limit of {max_value} m"),
            LimitKind::Weight => write!(f, "has a weight limit of {max_value} t"),
            LimitKind::AxleLoad => write!(f, "has an axle load limit of {max_value} t"),
            LimitKind::Hazmat => f.write_str("is closed to hazardous materials (hazmat)"),
            LimitKind::Turn => f.write_str("has a turn restriction for this vehicle"),
            _ => f.write_str("is closed to heavy goods vehicles (hgv) of this weight or size"),
        }
    }
}

/// A list of points in a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// The points of a request that has only one list.
    Point,
    /// The sources of a matrix.
    Source,
    /// The targets of a matrix.
    Target,
}

impl Role {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

/// The reason that a point cannot be snapped to a road.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PointError {
    /// The longitude or the latitude is out of range.
    #[error(
        "is not a position; give the longitude (-180 to 180) and then the latitude (-90 to 90)"
    )]
    Invalid,
    /// The point is outside the map, but would be inside with longitude and latitude swapped.
    #[error(
        "is off the map, but would be on it with its coordinates swapped; give the longitude first"
    )]
    Swapped,
    /// The nearest road is beyond the snapping limit.
    #[error(
        "is {} from the nearest road, and the limit is {}; \
         move it, raise the snapping limit, or use a map that covers it",
        format_distance(*distance_m), format_distance(*limit_m)
    )]
    OffMap {
        /// The distance to the nearest road in metres, or infinity if that is over 10,000 km.
        distance_m: f64,
        /// The snapping limit in metres.
        limit_m: f64,
    },
    /// No road within the snapping limit satisfies the stop's bearing and approach.
    #[error(
        "has no road within the snapping limit that matches its bearing; increase the tolerance or the limit"
    )]
    OffCourse,
    /// The network has no coordinates to snap to.
    #[error(
        "cannot be snapped to a network that has no coordinates; name a node, or rebuild it with `nodes`"
    )]
    NoCoordinates,
    /// The point is inside an avoided area.
    #[error("is inside an avoided area; move the point, or remove that area")]
    InAvoidedArea,
    /// The nearest road is closed, and no open road is nearby.
    #[error(
        "is on way {way_id}, which is closed here, has a limit that the vehicle exceeds, or meets an avoided area \
         before its next junction; no open road is within {MAX_CLOSURE_FALLBACK_M} m and the snapping limit, so move the point or remove that change"
    )]
    OnClosedRoad {
        /// The OSM id of the road.
        way_id: i64,
    },
}

fn format_distance(metres: f64) -> String {
    if metres.is_infinite() {
        format!("over {}", format_distance(MAX_REPORTED_DISTANCE_M))
    } else if metres < 10_000.0 {
        format!("{} m", (metres * 10.0).round() / 10.0)
    } else {
        format!("{:.0} km", metres / 1000.0)
    }
}

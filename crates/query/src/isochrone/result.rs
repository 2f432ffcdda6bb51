//! The result types of the isochrone service.

use geo::MultiPolygon;
use wayline_graph::LonLat;

use super::limit::Unit;
use crate::Waypoint;

/// The isochrones of one request.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Isochrones {
    /// The snapped origin.
    pub waypoint: Waypoint,
    /// The unit of the limits.
    pub unit: Unit,
    /// One contour per limit, in request order.
    pub contours: Vec<Contour>,
}

/// The isochrone of one limit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contour {
    /// The limit, in [`Isochrones::unit`].
    pub limit: f64,
    /// The area or the roads within the limit.
    pub shape: Shape,
}

/// The geometry of a contour, as selected by
/// [`IsochroneOptions::roads`](super::IsochroneOptions::roads).
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Valid polygons, cut at the antimeridian. Outer rings run anticlockwise, and holes clockwise.
    Polygons(MultiPolygon),
    /// Road sections, which do not overlap.
    Roads(Vec<ReachedRoad>),
}

/// A contiguous section of one way, cut where the limit is reached.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReachedRoad {
    /// The OSM id of the way.
    pub way_id: i64,
    /// The geometry, in the way's node order.
    pub line: Vec<LonLat>,
}

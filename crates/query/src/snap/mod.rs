//! Snapping: from a coordinate to a point on a road, and from there to the seeds of a search.

mod endpoint;
mod limits;
mod nearest;
mod nearest_neighbor;
mod off_road;
mod point;
mod policy;
mod position;
mod preference;
mod reachability;
mod snapper;
mod sphere;
mod waypoint;

pub(crate) use endpoint::Endpoint;
pub use nearest::{MAX_NEAREST, find_nearest, snap_waypoint};
pub use off_road::OffRoadTravel;
pub(crate) use point::SnappedPoint;
pub(crate) use policy::{EndpointPolicy, EndpointSet, SnappedPoints, SnappedStop};
pub(crate) use position::{Connector, DirectedEdgePosition};
pub(crate) use preference::is_street;
pub(crate) use reachability::{MIN_REACHABILITY, collect_reachable_vertices};
pub(crate) use snapper::{MAX_EXTRA_DISTANCE_M, Snapper};
pub use waypoint::{SegmentId, Waypoint};

//! The public form of a snapped point.

use wayline_graph::{EdgeId, LonLat};

use crate::Stop;

/// An input point and the location on the network that it was snapped to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// The input coordinate.
    pub point: LonLat,
    /// The snapped coordinate on the road.
    pub location: LonLat,
    /// The distance from `point` to `location`, in metres.
    pub snap_distance_m: f64,
    /// Whether a nearer road was skipped, because it is closed, or is in a small component that has no
    /// route.
    pub moved: bool,
    /// The road's name. It may be empty.
    pub name: String,
    /// The road's OSM way id.
    pub way_id: i64,
    /// The OSM node id, if `location` is a junction.
    pub node_id: Option<i64>,
    /// The name of that junction, if the map was built from an edge list.
    pub node_name: Option<String>,
    pub(crate) segment: SegmentId,
    pub(crate) stop: RequestedStop,
}

/// The stop that a waypoint was snapped from. It takes no part in comparisons, which are about results.
#[derive(Clone, Debug)]
pub(crate) struct RequestedStop(pub Stop);

impl PartialEq for RequestedStop {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Returns the stop of the request, with its constraints.
impl From<&Waypoint> for Stop {
    fn from(waypoint: &Waypoint) -> Self {
        waypoint.stop.0
    }
}

impl Waypoint {
    /// The display name: the node's name on a map built from an edge list, and otherwise the road's.
    pub fn label(&self) -> &str {
        self.node_name.as_ref().unwrap_or(&self.name)
    }
}

/// The segment of the graph that a [`Waypoint`] is on. The public API does not expose it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SegmentId {
    /// The edge.
    pub edge: EdgeId,
    /// The index of the segment within the edge's shape.
    pub index: usize,
}

impl From<&Waypoint> for SegmentId {
    fn from(waypoint: &Waypoint) -> Self {
        waypoint.segment
    }
}

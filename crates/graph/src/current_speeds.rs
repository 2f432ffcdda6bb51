//! Current speeds, and the durations that they give to edges and their segments.

use std::fmt;

use bytemuck::{Pod, Zeroable};

use crate::stored::sections;
use crate::{Array, Centiseconds, DirectedEdge, Direction};

/// A current speed, which overrides the profile's speed on part of the network.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed {
    /// The way or segment that the speed applies to.
    pub target: SpeedTarget,
    /// The speed in km/h, up to [`Self::MAX_KMH`]. Zero closes the road.
    pub kmh: f64,
}

impl Speed {
    /// Lower non-zero speeds are raised to this, so that no edge duration overflows.
    pub const MIN_KMH: f64 = 0.1;
    /// The maximum accepted speed, in km/h.
    pub const MAX_KMH: f64 = 500.0;
}

/// The way or segment that a [`Speed`] applies to, by OSM ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SpeedTarget {
    /// A way, in one direction, or in both if the direction is `None`.
    Way(i64, Option<Direction>),
    /// The segment between two consecutive nodes of a way, from the first to the second only.
    Nodes(i64, i64),
}

impl fmt::Display for SpeedTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Way(id, _) => write!(f, "way {id}"),
            Self::Nodes(from, to) => write!(f, "nodes {from} to {to}"),
        }
    }
}

sections! {
    /// The current speeds of a network. The default has none.
    #[derive(Default)]
    pub struct CurrentSpeeds {
        /// The speeds as they were given, sorted by edge and segment. The other fields follow from
        /// them and the profile.
        pub entries: Array<'a, EdgeSpeed> = "entries",
        /// The duration of each directed edge. Empty if there are no speeds.
        pub durations: Array<'a, Centiseconds, DirectedEdge> = "durations",
        /// All segments of each edge whose speed varies, sorted by edge and then in travel order.
        pub segments: Array<'a, SegmentDuration> = "segments",
    }
}

/// The current speed on an edge or on one of its segments.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct EdgeSpeed {
    /// The edge.
    pub edge: DirectedEdge,
    /// The 1-based number of the segment in travel order, or [`Self::WHOLE_EDGE`].
    pub segment_number: u32,
    /// The speed in km/h.
    pub kmh: f64,
}

impl EdgeSpeed {
    /// The `segment_number` of a speed for all segments that have none of their own.
    pub const WHOLE_EDGE: u32 = 0;
}

/// One segment of an edge whose speed varies.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SegmentDuration {
    /// The edge that contains it.
    pub edge: DirectedEdge,
    /// Its length in metres.
    pub length_m: f32,
    /// Its travel time in seconds.
    pub duration_s: f32,
    /// 1 if `duration_s` comes from a current speed, and 0 if from the profile.
    pub has_current_speed: u32,
}

impl CurrentSpeeds<'_> {
    /// The size of the arrays, in bytes.
    pub fn size_bytes(&self) -> usize {
        size_of_val(&*self.entries) + size_of_val(&*self.durations) + size_of_val(&*self.segments)
    }

    /// Whether some or all of `edge` has a current speed.
    pub fn contains(&self, edge: DirectedEdge) -> bool {
        self.entries.binary_search_by_key(&edge, |entry| entry.edge).is_ok()
    }

    /// Returns the segments of `edge` in travel order, which are empty if its speed is uniform.
    #[inline]
    pub fn get_segments(&self, edge: DirectedEdge) -> &[SegmentDuration] {
        let start = self.segments.partition_point(|segment| segment.edge < edge);
        let suffix = self.segments.slice(start..self.segments.len());
        &suffix[..suffix.iter().take_while(|segment| segment.edge == edge).count()]
    }
}

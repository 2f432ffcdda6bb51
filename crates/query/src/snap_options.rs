//! Snapping options.

use crate::Approach;

/// The kind of location that a point is snapped to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Snap {
    /// The nearest point on a road.
    #[default]
    Road,
    /// The nearest junction.
    Node,
}

/// How points are snapped to the network.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SnapOptions {
    /// The kind of location to snap to. By default, a road.
    pub snap: Snap,
    /// The maximum snapping distance in metres. By default, 5,000.
    pub max_distance_m: f64,
    /// Whether a stop may be on a ferry or a shuttle train. By default, it may not.
    pub allow_ferries: bool,
    /// Whether a point beside or above a motorway or a tunnel goes to a street nearby, as it does by
    /// default.
    pub prefer_streets: bool,
    /// The approach of each stop that has none of its own.
    pub approach: Option<Approach>,
    /// Whether a point that vehicle limits cut off moves to the last junction before them. By
    /// default, it has no route.
    pub stop_at_limits: bool,
}

impl Default for SnapOptions {
    fn default() -> Self {
        Self {
            snap: Snap::Road,
            max_distance_m: 5_000.0,
            allow_ferries: false,
            prefer_streets: true,
            approach: None,
            stop_at_limits: false,
        }
    }
}

impl SnapOptions {
    /// Sets the kind of location to snap to.
    pub fn snap(self, snap: Snap) -> Self {
        Self { snap, ..self }
    }

    /// Sets the maximum snapping distance in metres.
    pub fn max_distance_m(self, max_distance_m: f64) -> Self {
        Self { max_distance_m, ..self }
    }

    /// Sets whether ferries and shuttle trains are snapped to like any road.
    pub fn allow_ferries(self, allow_ferries: bool) -> Self {
        Self { allow_ferries, ..self }
    }

    /// Sets whether a point beside or above a motorway or a tunnel goes to a street nearby.
    pub fn prefer_streets(self, prefer_streets: bool) -> Self {
        Self { prefer_streets, ..self }
    }

    /// Sets the approach of each stop that has none of its own.
    pub fn approach(self, approach: Approach) -> Self {
        Self { approach: Some(approach), ..self }
    }

    /// Sets whether a point that vehicle limits cut off moves to the last junction before them.
    pub fn stop_at_limits(self, stop_at_limits: bool) -> Self {
        Self { stop_at_limits, ..self }
    }
}

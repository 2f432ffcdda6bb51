//! The changes that a caller can apply to a map, and their errors.

use std::sync::Arc;
use std::time::SystemTime;

use geo::Polygon;
use strum::{IntoStaticStr, VariantArray};
use wayline_graph::suggestions::format_suggestions;
use wayline_graph::{
    Damaged, DirectionalAttributes, Flags, Interrupted, RoadClass, Speed, SpeedTarget, WeeklySpeeds,
};

use super::vehicle::VehicleRequest;
use crate::UnknownNode;

/// A kind of road to avoid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Avoid {
    /// Roads with a toll.
    Toll,
    /// Motorways and their slip roads.
    Motorway,
    /// Ferries and shuttle trains.
    Ferry,
    /// Roads with a loose surface.
    Unpaved,
    /// Tunnels.
    Tunnel,
    /// Steps.
    Steps,
}

impl Avoid {
    /// All variants.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Returns the lowercase name, as used on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Parses a [`Self::name`], ignoring letter case and surrounding whitespace.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()))
    }

    pub(super) fn applies_to(self, attributes: &DirectionalAttributes) -> bool {
        match self {
            Self::Toll => attributes.flags.contains(Flags::TOLL),
            Self::Motorway => {
                matches!(attributes.class(), RoadClass::Motorway | RoadClass::MotorwayLink)
            }
            Self::Ferry => attributes.class().is_ferry_or_shuttle(),
            Self::Unpaved => attributes.flags.contains(Flags::UNPAVED),
            Self::Tunnel => attributes.flags.contains(Flags::TUNNEL),
            Self::Steps => attributes.class() == RoadClass::Steps,
        }
    }
}

/// Changes to a map. The default is empty, and each builder method adds a change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    pub(super) avoided: Vec<Avoid>,
    pub(super) areas: Vec<Polygon>,
    pub(super) ways: Vec<i64>,
    pub(super) streets: Vec<String>,
    pub(super) edges: Vec<[String; 2]>,
    pub(super) vehicle: VehicleRequest,
    pub(super) speeds: Vec<Speed>,
    pub(super) speeds_time: Option<SystemTime>,
    pub(super) weekly_speeds: Option<Arc<WeeklySpeeds>>,
    /// Whether closures and areas were already validated against a set of maps, in which case they
    /// need not match this map.
    pub(super) is_distributed: bool,
}

impl Changes {
    /// Avoids a kind of road. A route with an endpoint on such a road leaves it as soon as possible.
    pub fn avoid(mut self, kind: Avoid) -> Self {
        self.avoided.push(kind);
        self
    }

    /// Closes each edge that intersects `area`, which is in degrees and may have holes.
    pub fn avoid_area(mut self, area: impl Into<Polygon>) -> Self {
        self.areas.push(area.into());
        self
    }

    /// Closes the way with this OSM id.
    pub fn close_way(mut self, id: i64) -> Self {
        self.ways.push(id);
        self
    }

    /// Closes every way of the map that has this name, in any letter case.
    pub fn close_street(mut self, name: impl Into<String>) -> Self {
        self.streets.push(name.into());
        self
    }

    /// Closes each edge that leads directly from the node named `from` to the node named `to`. A
    /// two-way edge is closed in both directions.
    pub fn close_edge(mut self, from: impl Into<String>, to: impl Into<String>) -> Self {
        self.edges.push([from.into(), to.into()]);
        self
    }

    /// Sets the vehicle's height.
    pub fn height_m(mut self, metres: f64) -> Self {
        self.vehicle.height_m = Some(metres);
        self
    }

    /// Sets the vehicle's width.
    pub fn width_m(mut self, metres: f64) -> Self {
        self.vehicle.width_m = Some(metres);
        self
    }

    /// Sets the vehicle's length.
    pub fn length_m(mut self, metres: f64) -> Self {
        self.vehicle.length_m = Some(metres);
        self
    }

    /// Sets the vehicle's weight. Above 3.5 tonnes, the limits, bans and speeds of heavy goods
    /// vehicles apply.
    pub fn weight_t(mut self, tonnes: f64) -> Self {
        self.vehicle.weight_t = Some(tonnes);
        self
    }

    /// Sets the load on the vehicle's heaviest axle. By default it is estimated from the weight.
    pub fn axle_load_t(mut self, tonnes: f64) -> Self {
        self.vehicle.axle_load_t = Some(tonnes);
        self
    }

    /// Declares that the vehicle carries hazardous materials.
    pub fn hazmat(mut self) -> Self {
        self.vehicle.has_hazmat = true;
        self
    }

    /// Adds current speeds. A node pair's speed overrides its way's speed; otherwise a later speed
    /// overrides an earlier one. A way whose final speed is 0 is closed, regardless of its node
    /// pairs' speeds.
    pub fn speeds(mut self, speeds: impl IntoIterator<Item = Speed>) -> Self {
        self.speeds.extend(speeds);
        self
    }

    /// Sets the time at which the current speeds were measured. For queries with a time, they fade out
    /// around it. The default is the time at which the changes are applied.
    pub fn speeds_measured_at(self, time: SystemTime) -> Self {
        Self { speeds_time: Some(time), ..self }
    }

    /// Sets weekly speeds, which apply to queries with a time. On each edge that they mention, they
    /// replace those of the router.
    pub fn weekly_speeds(self, speeds: impl Into<Arc<WeeklySpeeds>>) -> Self {
        Self { weekly_speeds: Some(speeds.into()).filter(|speeds| !speeds.is_empty()), ..self }
    }

    pub(super) fn has_any_speeds(&self) -> bool {
        self.has_speeds() || self.weekly_speeds.is_some()
    }

    /// Whether any current speed is set.
    pub fn has_speeds(&self) -> bool {
        !self.speeds.is_empty()
    }
}

/// The entries of a [`Changes`], or the rules of a profile, that had no effect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unmatched {
    /// Indices of the speeds whose way or nodes are not in the map.
    pub speeds: Vec<usize>,
    /// The ways and node pairs with weekly speeds that are not in the map, in ascending order.
    pub weekly_speeds: Vec<SpeedTarget>,
    /// Indices of the areas that intersect no road.
    pub areas: Vec<usize>,
    /// The rules that match no road.
    pub rules: Vec<UnmatchedRule>,
}

/// A rule of a profile that matches no road.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnmatchedRule {
    /// The index of the rule in its profile.
    pub index: usize,
    /// A sentence that names the rule, and suggests a cause.
    pub message: String,
}

/// An error from applying [`Changes`] or a profile. Indices are 0-based in fields and 1-based in messages.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ChangeError {
    /// No road of the map has this id.
    #[error(
        "way {0} is not a road of this map; check the id, and that the map's area and profile cover it"
    )]
    UnknownWay(i64),
    /// No road of the map has this name.
    #[error(
        "no road of this map is named {name:?}; {}",
        format_suggestions(near, "give the whole name, exactly as in the source data")
    )]
    UnknownStreet {
        /// The requested street name.
        name: String,
        /// The most similar street names in the map, best match first.
        near: Vec<String>,
    },
    /// An endpoint of an edge to close is not in the map.
    #[error(transparent)]
    UnknownNode(#[from] UnknownNode),
    /// The map was opened without verification, and is corrupt.
    #[error(transparent)]
    Damaged(#[from] Damaged),
    /// No edge leads from one node to the other.
    #[error(
        "no edge leads from {:?} to {:?}; {}", ends[0], ends[1],
        if *is_reversed { "the reverse edge exists, so swap the two nodes" } else { "give two neighbouring junctions" }
    )]
    UnknownEdge {
        /// The requested `from` and `to` node names.
        ends: [String; 2],
        /// Whether an edge exists in the opposite direction.
        is_reversed: bool,
    },
    /// An avoided area seems to be in latitude, longitude order.
    #[error(
        "avoided area {} is off the map, but would be on it with its coordinates swapped; \
         give the longitude first",
        index + 1
    )]
    SwappedArea {
        /// The index of the area.
        index: usize,
    },
    /// The deadline passed, or the caller cancelled the call.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    /// An area, speed, vehicle dimension or profile is out of range, or is not supported by this map.
    #[error("{0}")]
    Invalid(String),
}

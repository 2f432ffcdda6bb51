//! The attributes that a profile derives from the tags of a way.

use std::ops::BitOr;

use bytemuck::{Pod, Zeroable};
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::{Access, AttributesId, Interner, Limit, SlopeModel};

/// The class of a road, from OSM's `highway` and `route` values.
// Files store a class as its discriminant, so add new variants last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum RoadClass {
    /// `motorway`
    Motorway,
    /// `motorway_link`
    MotorwayLink,
    /// `trunk`
    Trunk,
    /// `trunk_link`
    TrunkLink,
    /// `primary`
    Primary,
    /// `primary_link`
    PrimaryLink,
    /// `secondary`
    Secondary,
    /// `secondary_link`
    SecondaryLink,
    /// `tertiary`
    Tertiary,
    /// `tertiary_link`
    TertiaryLink,
    /// `unclassified`
    Unclassified,
    /// `residential`
    Residential,
    /// `living_street`
    LivingStreet,
    /// `service`
    Service,
    /// `road`
    Road,
    /// `track`
    Track,
    /// `busway`
    Busway,
    /// `pedestrian`
    Pedestrian,
    /// `cycleway`
    Cycleway,
    /// `path`
    Path,
    /// `bridleway`
    Bridleway,
    /// `footway`
    Footway,
    /// `corridor`
    Corridor,
    /// `steps`
    Steps,
    /// `elevator`
    Elevator,
    /// `platform`
    Platform,
    /// `pier`
    Pier,
    /// `ferry`
    Ferry,
    /// `shuttle_train`
    ShuttleTrain,
}

impl RoadClass {
    /// Every class, in discriminant order.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The OSM tag value of this class.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns the class whose OSM tag value is `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    /// Whether this is a ferry or a shuttle train.
    pub fn is_ferry_or_shuttle(self) -> bool {
        matches!(self, Self::Ferry | Self::ShuttleTrain)
    }
}

/// Boolean attributes of a way in one direction, as a bit set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Flags(u16);

impl Flags {
    /// The way has a toll.
    pub const TOLL: Self = Self(1);
    /// The way is in a tunnel.
    pub const TUNNEL: Self = Self(1 << 1);
    /// The way is on a bridge.
    pub const BRIDGE: Self = Self(1 << 2);
    /// The bridge opens for ships.
    pub const MOVABLE: Self = Self(1 << 3);
    /// The surface is unpaved.
    pub const UNPAVED: Self = Self(1 << 4);
    /// The way is a part of a roundabout.
    pub const ROUNDABOUT: Self = Self(1 << 5);
    /// A bike has to be pushed.
    pub const PUSHED: Self = Self(1 << 6);
    /// The way has the rules of a motorway, whatever its class.
    pub const MOTORROAD: Self = Self(1 << 7);
    /// The way is below ground, as in a garage.
    pub const UNDERGROUND: Self = Self(1 << 8);
    /// The way is a one-way carriageway with fast traffic.
    pub const FAST_CARRIAGEWAY: Self = Self(1 << 9);
    /// Traffic keeps to the other side than on most roads of the map.
    pub const OPPOSITE_DRIVING_SIDE: Self = Self(1 << 10);

    /// Whether every flag of `other` is set.
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Returns these flags if `condition` is true, and otherwise none.
    pub fn keep_if(self, condition: bool) -> Self {
        if condition { self } else { Self::default() }
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The attributes of an edge in one direction of travel, for one profile and vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DirectionalAttributes {
    /// The profile's [`Access`], as its discriminant.
    pub access: u8,
    /// The [`RoadClass`], as its discriminant.
    pub class: u8,
    /// The boolean attributes.
    pub flags: Flags,
    /// The base profile's preference: the cost as a percentage of the duration. It applies only
    /// to the time metric.
    pub cost_factor_percent: u32,
    /// The product of the cost factors of the rules that apply.
    pub rule_cost_factor: f32,
    /// The speed limit in km/h for this vehicle in particular, which also caps current speeds.
    pub vehicle_max_kmh: f32,
    /// The limit that closes the edge, if it is open to other vehicles.
    pub limit: Limit,
    /// How the speed follows the slope.
    pub slope_model: SlopeModel,
}

impl DirectionalAttributes {
    /// Returns default attributes with this `access`.
    pub fn with_access(access: Access) -> Self {
        Self {
            access: access as u8,
            class: RoadClass::Road as u8,
            cost_factor_percent: 100,
            rule_cost_factor: 1.0,
            vehicle_max_kmh: f32::INFINITY,
            ..Self::zeroed()
        }
    }

    /// The profile's access level.
    #[inline]
    pub fn access(&self) -> Access {
        Access::from_byte(self.access)
    }

    /// Whether the edge is open, or closed only by a [`Limit`].
    #[inline]
    pub fn is_open_to_any_vehicle(&self) -> bool {
        self.access() != Access::Closed || self.limit != Limit::NONE
    }

    /// The road class.
    #[inline]
    pub fn class(&self) -> RoadClass {
        RoadClass::ALL.get(usize::from(self.class)).copied().unwrap_or(RoadClass::Road)
    }
}

/// Gives each distinct pair of forward and backward attributes an id.
#[derive(Default)]
pub struct AttributeTable {
    /// The pairs, in the order of their ids.
    pub pairs: Vec<[DirectionalAttributes; 2]>,
    interner: Interner<[u64; size_of::<[DirectionalAttributes; 2]>() / 8]>,
}

impl AttributeTable {
    /// Returns the id of `pair`, and adds it if it is new.
    pub fn intern(&mut self, pair: [DirectionalAttributes; 2]) -> AttributesId {
        let id = self.interner.intern(bytemuck::cast(pair));
        self.pairs.extend((id as usize == self.pairs.len()).then_some(pair));
        AttributesId(id)
    }
}

//! The results of evaluating a profile on a way or a node.

use wayline_graph::{
    Access, Centiseconds, Direction, DirectionalAttributes, Flags, Limit, RoadClass,
};

use crate::tags::VehicleAccess;

/// The properties of a way for one profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WayProperties {
    /// The road class.
    pub class: RoadClass,
    /// The properties of the forward and the backward direction.
    pub directions: [DirectionProperties; 2],
    /// The tagged travel time of the whole way, which overrides the speeds of `directions`.
    pub duration: Option<Centiseconds>,
    /// For each direction, the least restricted access that a rule can give: one-way roads stay
    /// one-way, and a rule does not open a class that the profile does not use.
    pub min_access: [Access; 2],
}

impl WayProperties {
    /// Returns the forward and the backward attributes, before any rule or vehicle limit applies.
    pub fn to_attributes(&self) -> [DirectionalAttributes; 2] {
        self.directions.map(|direction| DirectionalAttributes {
            class: self.class as u8,
            flags: direction.flags,
            cost_factor_percent: direction.cost_factor_percent,
            vehicle_max_kmh: direction
                .vehicle_max_m_per_h
                .map_or(f32::INFINITY, |speed| speed as f32 / 1_000.0),
            ..DirectionalAttributes::with_access(direction.access)
        })
    }

    /// Whether either direction is open.
    pub fn is_usable(&self) -> bool {
        self.directions.iter().any(|direction| direction.access != Access::Closed)
    }

    /// Whether `direction` is open, or a profile can open it.
    pub fn may_be_open(&self, direction: Direction) -> bool {
        self.min_access[direction as usize] != Access::Closed
    }
}

/// The properties of one direction of a way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DirectionProperties {
    /// The access level, from access tags and one-way tags together.
    pub access: Access,
    /// The speed in metres per hour.
    pub speed_m_per_h: u32,
    /// The multiplier from duration to cost. Above 100, routes prefer other ways.
    pub cost_factor_percent: u32,
    /// The boolean attributes, such as toll and tunnel.
    pub flags: Flags,
    /// The speed limit for this vehicle in particular, in metres per hour.
    pub vehicle_max_m_per_h: Option<u32>,
    /// The restriction on this vehicle in particular, which is not in `access`.
    pub vehicle_access: VehicleAccess,
}

impl DirectionProperties {
    /// Creates properties without flags or vehicle limits.
    pub fn new(access: Access, speed_kmh: f64, cost_factor_percent: u32) -> Self {
        Self {
            access,
            speed_m_per_h: convert_to_m_per_h(speed_kmh),
            cost_factor_percent,
            flags: Flags::default(),
            vehicle_max_m_per_h: None,
            vehicle_access: VehicleAccess::default(),
        }
    }

    /// Sets the speed limit for this vehicle to `max_kmh`, which may be infinite.
    pub(crate) fn with_vehicle_max_kmh(self, max_kmh: f64) -> Self {
        Self {
            vehicle_max_m_per_h: max_kmh.is_finite().then(|| convert_to_m_per_h(max_kmh)),
            ..self
        }
    }

    /// The speed in km/h.
    pub fn speed_kmh(&self) -> f64 {
        f64::from(self.speed_m_per_h) / 1_000.0
    }

    /// Lowers the speed to at most `max_speed_kmh`, which may be infinite.
    pub(crate) fn cap_speed(&mut self, max_speed_kmh: f64) {
        self.speed_m_per_h = self.speed_m_per_h.min(convert_to_m_per_h(max_speed_kmh));
    }
}

fn convert_to_m_per_h(speed_kmh: f64) -> u32 {
    (speed_kmh * 1000.0).round() as u32
}

/// The properties of a node for one profile. The default has no effect on routes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeProperties {
    /// The vehicle's access level for passing through the node.
    pub access: Access,
    /// The time to pass the node in the forward and the backward direction of its way.
    pub delays: [Centiseconds; 2],
    /// The limit that closes the node, if it is open to other vehicles.
    pub limit: Limit,
    /// Whether ways must be split at the node, so that a route can end or turn back before it.
    pub is_barrier: bool,
}

impl NodeProperties {
    /// The properties of a node that has no effect on routes.
    pub const NONE: Self = Self {
        access: Access::Open,
        delays: [Centiseconds::ZERO; 2],
        limit: Limit::NONE,
        is_barrier: false,
    };
}

//! The attributes of a road that guidance depends on.

use wayline_graph::{Access, DirectedEdge, Flags, Mode, Network, RoadClass, StringId, Way, WayId};

use super::step::Travel;

/// The rank of minor roads, which drivers rarely consider: driveways, tracks and private roads.
const MINOR_RANK: u8 = 8;

/// The guidance attributes of a directed edge.
#[derive(Clone, Copy, Debug)]
pub struct RoadInfo {
    pub edge: DirectedEdge,
    pub way: WayId,
    pub name: StringId,
    pub reference: StringId,
    pub class: RoadClass,
    /// The importance of the road, from 0 for a motorway to [`MINOR_RANK`].
    pub rank: u8,
    pub travel_mode: Travel,
    /// Whether the edge is part of a roundabout. True only when driving or cycling.
    pub is_roundabout: bool,
    pub is_one_way: bool,
    /// As in [`Intersection::classes`](super::step::Intersection::classes).
    pub classes: [bool; 5],
}

impl RoadInfo {
    #[inline]
    pub fn new(network: &Network<'_>, edge: DirectedEdge) -> Self {
        let (roads, mode) = (&network.roads, network.metadata.mode);
        let way = roads.edges[edge.edge()].way;
        let directional = network.weights.get_attributes(edge);
        let (class, has_flags) = (directional.class(), |flags| directional.flags.contains(flags));
        let travel_mode = match (class, mode) {
            (RoadClass::Ferry, _) => Travel::Ferry,
            (RoadClass::ShuttleTrain, _) => Travel::Train,
            (_, Mode::Car) => Travel::Driving,
            (_, Mode::Bike) if has_flags(Flags::PUSHED) => Travel::PushingBike,
            (_, Mode::Bike) => Travel::Cycling,
            (_, Mode::Foot) => Travel::Walking,
        };
        let access = directional.access();
        let Way { name, signs, .. } = roads.ways.get(way);
        let is_demoted = access == Access::Private || travel_mode == Travel::PushingBike;
        Self {
            edge,
            way,
            name,
            reference: roads.signs[signs].reference,
            class,
            rank: if is_demoted { MINOR_RANK } else { get_rank(class, mode) },
            travel_mode,
            is_roundabout: has_flags(Flags::ROUNDABOUT)
                && matches!(travel_mode, Travel::Driving | Travel::Cycling),
            is_one_way: !network.weights.is_open(edge.reversed()),
            classes: [
                has_flags(Flags::TOLL),
                matches!(class, RoadClass::Motorway | RoadClass::MotorwayLink),
                class.is_ferry_or_shuttle(),
                matches!(access, Access::Destination | Access::Private),
                has_flags(Flags::TUNNEL),
            ],
        }
    }

    pub fn is_minor(&self) -> bool {
        self.rank >= MINOR_RANK
    }

    /// Whether this is a motorway or trunk road, excluding their links.
    pub fn is_highway(&self) -> bool {
        matches!(self.class, RoadClass::Motorway | RoadClass::Trunk)
    }

    /// Whether this is a motorway link or trunk link.
    pub fn is_ramp(&self) -> bool {
        matches!(self.class, RoadClass::MotorwayLink | RoadClass::TrunkLink)
    }

    /// Whether this is a link (slip road) of any road class.
    pub fn is_link(&self) -> bool {
        use RoadClass::*;
        self.is_ramp() || matches!(self.class, PrimaryLink | SecondaryLink | TertiaryLink)
    }

    pub fn has_name(&self) -> bool {
        self.name != StringId::default()
    }

    /// Whether the road has a name or a reference number.
    pub fn has_name_or_reference(&self) -> bool {
        self.has_name() || self.reference != StringId::default()
    }

    /// Compares names if both roads have one, and reference numbers otherwise.
    pub fn has_same_name_or_reference(&self, other: &Self) -> bool {
        if self.has_name() && other.has_name() {
            self.name == other.name
        } else {
            self.has_same_reference(other)
        }
    }

    /// Whether both have the same way, name or reference number.
    pub fn is_same_road(&self, other: &Self) -> bool {
        self.way == other.way
            || self.has_same_name_or_reference(other)
            || self.has_same_reference(other)
    }

    fn has_same_reference(&self, other: &Self) -> bool {
        self.reference == other.reference && self.reference != StringId::default()
    }
}

fn get_rank(class: RoadClass, mode: Mode) -> u8 {
    use RoadClass::*;
    match (class, mode) {
        // For pedestrians, paths and main roads are equally important.
        (_, Mode::Foot) => 5,
        (Motorway | MotorwayLink, _) => 0,
        (Trunk | TrunkLink, _) => 1,
        (Primary | PrimaryLink, _) => 2,
        (Secondary | SecondaryLink, _) => 3,
        (Tertiary | TertiaryLink, _) => 4,
        (Unclassified | Residential | Road | Ferry | ShuttleTrain, _) | (Cycleway, Mode::Bike) => 5,
        (LivingStreet, _) | (Path | Track | Pedestrian | Footway, Mode::Bike) => 6,
        _ => MINOR_RANK,
    }
}

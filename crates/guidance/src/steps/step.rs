//! The public types of turn-by-turn directions.

use std::ops::Range;

use smallvec::SmallVec;
use strum::{IntoStaticStr, VariantArray};
use wayline_graph::{DrivingSide, LonLat};

use crate::{Banner, Language, VoiceInstruction};

/// A maneuver and the travel up to the next one. `Display` formats it as an instruction.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step<'a> {
    /// The maneuver type.
    pub maneuver: Maneuver,
    /// The turn direction. On departure and arrival, the side of the road that the input point is on,
    /// if it is beside the road.
    pub modifier: Option<Modifier>,
    /// The number of a roundabout's exit, from 1, unless the leg starts or ends on the roundabout.
    pub exit: Option<u32>,
    /// The bearing before the maneuver, in degrees clockwise from north. It is 0 on departure.
    pub bearing_before: u16,
    /// The bearing after the maneuver. It is 0 on arrival.
    pub bearing_after: u16,
    /// The name of the road ahead, or of a roundabout's exit road. Any string field may be empty.
    pub name: &'a str,
    /// That road's reference numbers, such as `A 1;E 19`.
    pub reference: &'a str,
    /// That road's signposted destinations, such as `A 1: Here;There`.
    pub destinations: &'a str,
    /// The number on the sign of a motorway's exit.
    pub exit_number: &'a str,
    /// The name of a rotary.
    pub rotary_name: &'a str,
    /// The travel mode.
    pub travel: Travel,
    /// The side of the road ahead that traffic keeps to.
    pub driving_side: DrivingSide,
    /// The distance to the next maneuver, in metres.
    pub distance_m: f64,
    /// The duration of this maneuver and of the travel up to the next, in seconds.
    pub duration_s: f64,
    /// The cost of this maneuver and of the travel up to the next, excluding
    /// penalties for entering restricted roads.
    pub cost: f64,
    /// The step's index range in the route's geometry. The first index is the maneuver's location.
    pub geometry: Range<usize>,
    /// The intersection of the maneuver, followed by those passed before the next maneuver.
    pub intersections: Vec<Intersection>,
    /// The announcements of the next maneuver, in order, if [`StepOptions`](crate::StepOptions) asks for them.
    pub voice_instructions: Vec<VoiceInstruction>,
    /// The displays of the next maneuver, in order, if [`StepOptions`](crate::StepOptions) asks for them.
    pub banners: Vec<Banner>,
    pub(crate) text_context: TextContext<'a>,
}

impl Step<'_> {
    /// Returns the mean speed, within the range that announcements are timed for.
    pub(crate) fn get_speed_m_per_s(&self) -> f64 {
        // Unlike `clamp`, these replace the NaN of an empty step, or of a map without durations.
        1f64.max(self.distance_m / self.duration_s).min(45.0)
    }
}

/// The data from adjacent steps that a step's instruction text needs.
#[derive(Clone, Debug, PartialEq)]
pub struct TextContext<'a> {
    pub language: Language,
    /// The turn from the entry road of a roundabout to its exit road, in degrees to the right.
    pub roundabout_angle: Option<f64>,
    pub previous_travel_mode: Travel,
    pub stays_on_road: bool,
    /// The name and reference of the road that a ramp leads to, if the ramp has neither.
    pub ramp_target: [&'a str; 2],
}

/// The type of maneuver at the start of a [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Maneuver {
    /// Depart from the start of the leg.
    Depart,
    /// Stop at the end of the leg.
    Arrive,
    /// Take another road.
    Turn,
    /// Follow the road, whose name changes.
    #[strum(serialize = "new name")]
    NewName,
    /// Turn, to stay on the road.
    Continue,
    /// Turn where the road ends at another.
    #[strum(serialize = "end of road")]
    EndOfRoad,
    /// Keep to one side where the road divides.
    Fork,
    /// Join a motorway.
    Merge,
    /// Take a slip road to a motorway.
    #[strum(serialize = "on ramp")]
    OnRamp,
    /// Take a slip road from a motorway.
    #[strum(serialize = "off ramp")]
    OffRamp,
    /// Enter a roundabout.
    Roundabout,
    /// Exit a roundabout.
    #[strum(serialize = "exit roundabout")]
    ExitRoundabout,
    /// Enter a large roundabout with a name of its own.
    Rotary,
    /// Exit a rotary.
    #[strum(serialize = "exit rotary")]
    ExitRotary,
    /// Follow the road in a different travel mode.
    Notification,
}

impl Maneuver {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The direction of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Modifier {
    /// Straight ahead.
    Straight,
    /// A slight right turn.
    #[strum(serialize = "slight right")]
    SlightRight,
    /// A right turn.
    Right,
    /// A sharp right turn.
    #[strum(serialize = "sharp right")]
    SharpRight,
    /// A U-turn.
    UTurn,
    /// A sharp left turn.
    #[strum(serialize = "sharp left")]
    SharpLeft,
    /// A left turn.
    Left,
    /// A slight left turn.
    #[strum(serialize = "slight left")]
    SlightLeft,
}

impl Modifier {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Classifies a turn of `angle` degrees, positive to the right.
    pub(crate) fn from_angle(angle: f64) -> Self {
        let [left, right] = match angle.abs() {
            ..20.0 => return Self::Straight,
            ..45.0 => [Self::SlightLeft, Self::SlightRight],
            ..125.0 => [Self::Left, Self::Right],
            _ => [Self::SharpLeft, Self::SharpRight],
        };
        if angle < 0.0 { left } else { right }
    }
}

/// The travel mode of a [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Travel {
    /// By car.
    Driving,
    /// By bike.
    Cycling,
    /// On foot.
    Walking,
    /// On foot, with a bike.
    #[strum(serialize = "pushing bike")]
    PushingBike,
    /// By ferry.
    Ferry,
    /// By shuttle train.
    Train,
}

impl Travel {
    /// Whether this is a ferry or a train.
    pub(crate) fn is_carried(self) -> bool {
        matches!(self, Self::Ferry | Self::Train)
    }

    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A junction on the route, or the start or end of a leg.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Intersection {
    /// The coordinate of the intersection.
    pub location: LonLat,
    /// The index in [`Self::branches`] of the incoming road. `None` at the start of a leg.
    pub arrival_index: Option<usize>,
    /// The index in [`Self::branches`] of the outgoing road. `None` at the end of a leg.
    pub departure_index: Option<usize>,
    /// The incoming lanes, from left to right. Empty if the map has no turn arrows for them.
    pub lanes: Vec<Lane>,
    pub(super) branches: SmallVec<[Branch; 4]>,
    /// For each entry of [`CLASS_NAMES`], whether the outgoing road has that class.
    pub(super) classes: [bool; 5],
}

const CLASS_NAMES: [&str; 5] = ["toll", "motorway", "ferry", "restricted", "tunnel"];

impl Intersection {
    /// The connected roads, clockwise from north.
    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    /// The classes of the outgoing road: any of `toll`, `motorway`, `ferry`, `restricted` and `tunnel`.
    pub fn classes(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        CLASS_NAMES
            .into_iter()
            .zip(self.classes)
            .filter_map(|(name, has_class)| has_class.then_some(name))
    }
}

/// A road at an [`Intersection`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Branch {
    /// The bearing away from the intersection, in degrees clockwise from north.
    pub bearing: u16,
    /// Whether the turn onto this road is allowed.
    pub is_open: bool,
}

/// A lane before a junction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lane {
    /// The lane's turn arrows. May be empty.
    pub arrows: Vec<Modifier>,
    /// Whether the lane can be used to follow the route.
    pub is_valid: bool,
    /// The arrow to follow, if the lane is valid and has any.
    pub active_arrow: Option<Modifier>,
}

//! The delay of a turn from one edge onto the next.

use wayline_graph::{Access, Centiseconds, DirectionalAttributes, DrivingSide, Flags};

use crate::delays::Delays;

/// The delay for boarding a ferry or shuttle train.
const BOARDING_DELAY_S: f64 = 300.0;
/// The delay for entering a movable bridge, averaged over the times when it is open and closed.
const MOVABLE_BRIDGE_DELAY_S: f64 = 30.0;
/// A turn by more than this angle towards oncoming traffic counts as crossing it.
const ONCOMING_TRAFFIC_ANGLE_DEG: f64 = 45.0;
/// A turn by more than this angle is sharp.
const SHARP_TURN_ANGLE_DEG: f64 = 120.0;
/// A turn by at least this angle is a hairpin.
const HAIRPIN_ANGLE_DEG: usize = 135;

/// The attributes of a directed edge that turns depend on, in one byte so that those of a whole map
/// stay in the CPU cache. From the highest bits: the access level, two flags, and one bit for each
/// kind of road that takes time to enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeState(u8);

impl EdgeState {
    const KIND_COUNT: usize = 3;
    const KIND_MASK: u8 = (1 << Self::KIND_COUNT) - 1;
    const FAST_CARRIAGEWAY: u8 = 1 << 3;
    const OPPOSITE_DRIVING_SIDE: u8 = 1 << 4;
    const ACCESS_SHIFT: usize = 5;
    /// The level of an edge that is closed to all vehicles. `Access::Closed` means only this one.
    const CLOSED_TO_ALL: u8 = Access::Closed as u8 + 1;

    pub fn new(attributes: &DirectionalAttributes) -> Self {
        let bits = [
            attributes.flags.contains(Flags::PUSHED),
            attributes.flags.contains(Flags::MOVABLE),
            attributes.class().is_ferry_or_shuttle(),
            attributes.flags.contains(Flags::FAST_CARRIAGEWAY),
            attributes.flags.contains(Flags::OPPOSITE_DRIVING_SIDE),
        ];
        let level = if attributes.is_open_to_any_vehicle() {
            attributes.access
        } else {
            Self::CLOSED_TO_ALL
        };
        Self(bits.iter().rev().fold(level, |byte, &bit| byte << 1 | u8::from(bit)))
    }

    #[inline]
    pub fn access(self) -> Access {
        Access::from_byte(self.0 >> Self::ACCESS_SHIFT)
    }

    #[inline]
    pub fn is_open(self) -> bool {
        self.0 < (Access::Closed as u8) << Self::ACCESS_SHIFT
    }

    #[inline]
    pub fn is_open_to_any_vehicle(self) -> bool {
        self.0 < Self::CLOSED_TO_ALL << Self::ACCESS_SHIFT
    }

    #[inline]
    pub fn is_fast_carriageway(self) -> bool {
        self.0 & Self::FAST_CARRIAGEWAY != 0
    }

    /// The kinds of road that the edge is. The value is smaller for a more ordinary road.
    #[inline]
    pub fn kinds(self) -> u8 {
        self.0 & Self::KIND_MASK
    }
}

/// The change of bearing in a turn, in whole degrees clockwise from 0 to 359.
#[derive(Clone, Copy)]
pub struct TurnAngle(usize);

impl TurnAngle {
    /// Takes the bearings of both roads away from the junction, in hundredths of a degree.
    #[inline]
    pub fn new(from_bearing: u16, to_bearing: u16) -> Self {
        let clockwise = u32::from(to_bearing) + 54_000 - u32::from(from_bearing);
        Self(((clockwise + 50) / 100 % 360) as usize)
    }

    #[inline]
    pub fn is_hairpin(self) -> bool {
        (HAIRPIN_ANGLE_DEG..=360 - HAIRPIN_ANGLE_DEG).contains(&self.0)
    }
}

/// The delays of a profile's turns as lookup tables, without the delays of nodes.
pub struct TurnDelays {
    /// Indexed by whether the road has the opposite driving side, and then by [`TurnAngle`].
    by_angle: [[Centiseconds; 360]; 2],
    /// Indexed by the [`EdgeState::kinds`] that the turn enters.
    by_entered_kinds: [Centiseconds; 1 << EdgeState::KIND_COUNT],
    pub u_turn: Centiseconds,
}

impl TurnDelays {
    pub fn new(delays: &Delays, driving_side: DrivingSide) -> Self {
        let compute_angle_delay = |driving_side, clockwise_deg: usize| {
            let angle_deg = (clockwise_deg as f64 + 180.0) % 360.0 - 180.0;
            let oncoming_angle_deg =
                if driving_side == DrivingSide::Right { -angle_deg } else { angle_deg };
            let crosses_traffic = oncoming_angle_deg > ONCOMING_TRAFFIC_ANGLE_DEG;
            // A sigmoid of the angle: 0 at 0°, 0.5 at 90° and 0.94 at 180°.
            let angle_term = (angle_deg / 90.0).powi(4);
            let turn_s = delays.max_turn_s * angle_term / (1.0 + angle_term);
            let sharp_turn_s =
                f64::from(angle_deg.abs() > SHARP_TURN_ANGLE_DEG) * delays.sharp_turn_s;
            Centiseconds::from_seconds(
                turn_s + sharp_turn_s + f64::from(crosses_traffic) * delays.oncoming_traffic_s,
            )
        };
        let compute_entry_delay = |kinds: usize| {
            let delays_s = [delays.dismount_s, MOVABLE_BRIDGE_DELAY_S, BOARDING_DELAY_S];
            let entered = (0..EdgeState::KIND_COUNT).filter(|kind| kinds >> kind & 1 == 1);
            Centiseconds::from_seconds(entered.map(|kind| delays_s[kind]).sum())
        };
        Self {
            by_angle: [driving_side, driving_side.opposite()]
                .map(|side| std::array::from_fn(|angle| compute_angle_delay(side, angle))),
            by_entered_kinds: std::array::from_fn(compute_entry_delay),
            u_turn: Centiseconds::from_seconds(delays.u_turn_s),
        }
    }

    /// Returns the delay of a turn by `angle` off the edge `from`.
    #[inline]
    pub fn get_angle_delay(&self, from: EdgeState, angle: TurnAngle) -> Centiseconds {
        self.by_angle[usize::from(from.0 & EdgeState::OPPOSITE_DRIVING_SIDE != 0)][angle.0]
    }

    /// Returns the delay for the kinds of road that `to` is and `from` is not.
    #[inline]
    pub fn get_entry_delay(&self, from: EdgeState, to: EdgeState) -> Centiseconds {
        self.by_entered_kinds[usize::from(to.kinds() & !from.kinds())]
    }
}

//! The intermediate form of a step, before collapsing.

use wayline_graph::{StringId, compute_turn_angle};

use super::road_info::RoadInfo;
use super::step::{Maneuver, Modifier};

/// An instruction at one point of a leg. Each one that remains after collapsing starts a step.
#[derive(Clone, Copy, Debug)]
pub struct TurnInstruction {
    pub maneuver: Maneuver,
    pub modifier: Option<Modifier>,
    /// The number of the roundabout exit to take, from 1.
    pub exit_ordinal: Option<u32>,
    /// The ring of a rotary.
    pub rotary: Option<RoadInfo>,
    /// The turn from the entry road of a roundabout to its exit road, in degrees to the right.
    pub roundabout_angle: Option<f64>,
    pub from: RoadInfo,
    /// The road that the step is named after.
    pub to: RoadInfo,
    pub destinations: StringId,
    /// The bearings before and after the maneuver, in degrees.
    pub bearings: [f64; 2],
    /// The number on the sign of a motorway exit.
    pub exit_number: StringId,
    /// Whether a competing road exists that is not minor.
    pub has_major_competitor: bool,
    /// Whether any competing road leads to each side, indexed by [`get_side_index`].
    pub has_competitor_on_side: [bool; 3],
    /// The distance from the start of the leg, in metres.
    pub offset_m: f64,
    /// The index of the maneuver in the leg's geometry.
    pub position_index: usize,
    /// The index in the leg's edges of the edge after the maneuver.
    pub edge_index: usize,
    /// The index of the maneuver in the leg's intersections.
    pub intersection_index: usize,
}

impl TurnInstruction {
    pub fn angle(&self) -> f64 {
        compute_turn_angle(self.bearings[0], self.bearings[1])
    }

    pub fn is_turn(&self) -> bool {
        use Maneuver::*;
        matches!(self.maneuver, Turn | Continue | EndOfRoad | Fork)
            && self.modifier != Some(Modifier::UTurn)
    }

    /// Whether an instruction to turn by `angle` here would select the correct road.
    pub fn is_identified_by(&self, angle: f64) -> bool {
        let (actual_side, announced_side) = (get_side_index(self.angle()), get_side_index(angle));
        actual_side == announced_side
            || actual_side.abs_diff(announced_side) == 1
                && !self.has_competitor_on_side[announced_side]
    }

    /// Returns a single turn that replaces `self` and `next`.
    pub fn merge_with(self, next: &Self, modifier: Modifier) -> Self {
        let maneuver = match self.maneuver {
            _ if self.from.has_same_name_or_reference(&next.to) => Maneuver::Continue,
            Maneuver::EndOfRoad if modifier != Modifier::Straight => Maneuver::EndOfRoad,
            _ => Maneuver::Turn,
        };
        let bearings = [self.bearings[0], next.bearings[1]];
        Self { maneuver, modifier: Some(modifier), bearings, to: next.to, ..self }
    }
}

/// Returns 0 if `angle` is to the left, 1 if it is ahead, and 2 if it is to the right.
pub fn get_side_index(angle: f64) -> usize {
    usize::from(angle > -30.0) + usize::from(angle > 30.0)
}

//! Collapses consecutive instructions that a driver perceives as one maneuver.

use wayline_graph::compute_turn_angle;

use super::step::{Maneuver, Modifier, Travel};
use super::turn_instruction::TurnInstruction;

/// Two turns that are closer than this form one staggered intersection.
const MAX_STAGGER_M: f64 = 10.0;
/// The minimum distance in which an instruction can be announced and followed.
const MIN_ANNOUNCEMENT_DISTANCE_M: f64 = 30.0;
/// The maximum width of the central reservation of a dual carriageway.
const MAX_MEDIAN_WIDTH_M: f64 = 50.0;
/// The maximum length of a slip road at an intersection, or of a bridge or square whose name is omitted.
const MAX_COLLAPSED_LENGTH_M: f64 = 150.0;
/// The maximum angle of a gentle fork, of a turn that is not sharp, and of a sidestep on foot.
const MAX_GENTLE_ANGLE: f64 = 70.0;
const MAX_PLAIN_TURN_ANGLE: f64 = 125.0;
const MAX_JOG_ANGLE: f64 = 30.0;

/// Appends `next` to `instructions`, or collapses it with the last of them.
pub fn push_or_collapse(instructions: &mut Vec<TurnInstruction>, next: TurnInstruction) {
    use Maneuver::*;
    let Some(&last) = instructions.last().filter(|last| last.to.travel_mode == next.to.travel_mode)
    else {
        return instructions.push(next);
    };
    let (gap_m, angle_sum) = (next.offset_m - last.offset_m, last.angle() + next.angle());
    let overall_angle = compute_turn_angle(last.bearings[0], next.bearings[1]);
    let is_name_change = next.maneuver == NewName;
    let returns_to_road = last.from.has_same_name_or_reference(&next.to);
    let is_turn_pair =
        last.is_turn() && next.is_turn() && last.from.travel_mode == last.to.travel_mode;
    let is_slip_road = (last.is_turn() || matches!(last.maneuver, OnRamp | OffRamp))
        && last.to.is_link()
        && !last.from.is_link()
        && !next.to.is_link()
        && (is_name_change || next.is_turn() && !next.has_major_competitor);

    let is_walking = last.to.travel_mode == Travel::Walking;
    // A gentle fork must not be announced as a sharp turn, nor as a turn to its other side.
    let shows_overall_turn = last.angle().abs() > MAX_GENTLE_ANGLE
        || overall_angle.abs() < MAX_PLAIN_TURN_ANGLE
            && last.modifier
                != Some(if overall_angle < 0.0 {
                    Modifier::SlightRight
                } else {
                    Modifier::SlightLeft
                });

    let collapsed = if last.maneuver == Depart
        && gap_m < MAX_STAGGER_M
        && (is_name_change || is_walking && next.is_turn())
    {
        // A start that is a few metres off the road is within the error of a position.
        let bearings = if is_name_change { last.bearings } else { [0.0, next.bearings[1]] };
        Some(TurnInstruction { to: next.to, bearings, ..last })
    } else if is_name_change && last.to.has_same_name_or_reference(&next.to) {
        Some(last)
    } else if last.maneuver == NewName
        && (gap_m < MIN_ANNOUNCEMENT_DISTANCE_M || is_name_change && gap_m < MAX_COLLAPSED_LENGTH_M)
    {
        instructions.pop();
        return push_or_collapse(instructions, next);
    } else if returns_to_road
        && !is_walking
        && angle_sum.abs() > 150.0
        && (is_turn_pair || is_slip_road)
        && gap_m < MAX_MEDIAN_WIDTH_M
    {
        Some(last.merge_with(&next, Modifier::UTurn))
    } else if is_slip_road
        && gap_m < MAX_COLLAPSED_LENGTH_M
        && overall_angle.abs() > 45.0
        && shows_overall_turn
    {
        Some(last.merge_with(&next, Modifier::from_angle(overall_angle)))
    } else if is_name_change
        && last.maneuver != Depart
        && gap_m
            < if last.to.has_name_or_reference() {
                MIN_ANNOUNCEMENT_DISTANCE_M
            } else {
                MAX_COLLAPSED_LENGTH_M
            }
    {
        let maneuver =
            if last.maneuver == Continue && last.is_turn() { Turn } else { last.maneuver };
        Some(TurnInstruction { maneuver, to: next.to, ..last })
    } else if is_turn_pair && is_walking && gap_m < MAX_STAGGER_M {
        let is_jog =
            overall_angle.abs() < MAX_JOG_ANGLE && (returns_to_road || !next.to.has_name());
        (!is_jog).then(|| last.merge_with(&next, Modifier::from_angle(overall_angle)))
    } else if is_turn_pair && gap_m < MAX_STAGGER_M && last.is_identified_by(angle_sum) {
        let modifier =
            if angle_sum.abs() > 170.0 { Modifier::UTurn } else { Modifier::from_angle(angle_sum) };
        (modifier != Modifier::Straight || !returns_to_road)
            .then(|| last.merge_with(&next, modifier))
    } else {
        return instructions.push(next);
    };
    instructions.pop();
    instructions.extend(collapsed);
}

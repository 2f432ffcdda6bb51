//! What a screen shows about the next maneuver.

use wayline_graph::DrivingSide;

use crate::steps::{Lane, Maneuver, Modifier, Step};
use crate::text::format_list;
use crate::voice::ADVANCE_LEAD_TIME_S;

/// The angle around a roundabout from which its exit leads back.
const MIN_U_TURN_DEGREES: u16 = 335;

/// The display of the maneuver at the end of a [`Step`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Banner {
    /// The distance before the end of the step from which to show it, in metres.
    pub distance_m: f64,
    /// The road ahead, or else its destinations, or else the instruction.
    pub text: String,
    /// The destinations, if `text` is a road that has any.
    pub secondary_text: String,
    /// The maneuver.
    pub maneuver: Maneuver,
    /// Its direction. For a roundabout, it is that from the entry road to the exit road.
    pub modifier: Option<Modifier>,
    /// The angle around a roundabout to its exit, in the direction of traffic: 180 is straight on.
    pub roundabout_degrees: Option<u16>,
    /// The side of the road that traffic keeps to.
    pub driving_side: DrivingSide,
    /// The number on the sign of a motorway's exit.
    pub exit_number: String,
    /// The lanes before the maneuver, from left to right.
    pub lanes: Vec<Lane>,
}

/// Sets the banners of the `steps` of one leg. Lanes appear in a second banner if the maneuver is far away.
pub fn add_banners(steps: &mut [Step<'_>]) {
    for index in 0..steps.len() - 1 {
        let (step, next) = (&steps[index], &steps[index + 1]);
        let (road, destinations) = (next.format_road(), next.format_destinations());
        let (text, secondary_text) = match (&*road, &*destinations) {
            _ if next.maneuver == Maneuver::Arrive => (next.format_instruction(), String::new()),
            ("", "") => (next.format_instruction(), String::new()),
            ("", text) => (text.into(), String::new()),
            (road, destinations) => (road.into(), destinations.into()),
        };
        let roundabout_angle = next.text_context.roundabout_angle;
        let roundabout_degrees = roundabout_angle.map(|angle| {
            let degrees =
                180.0 + if next.driving_side == DrivingSide::Right { -angle } else { angle };
            degrees.round().clamp(1.0, 359.0) as u16
        });
        let banner = Banner {
            distance_m: step.distance_m,
            text,
            secondary_text,
            maneuver: next.maneuver,
            modifier: match roundabout_degrees {
                Some(MIN_U_TURN_DEGREES..) => Some(Modifier::UTurn),
                _ => roundabout_angle
                    .map(|angle| Modifier::from_angle(angle.clamp(-150.0, 150.0)))
                    .or(next.modifier),
            },
            roundabout_degrees,
            driving_side: next.driving_side,
            exit_number: format_list(next.exit_number, "/").into(),
            lanes: next.intersections[0].lanes.clone(),
        };
        let lanes_m = (ADVANCE_LEAD_TIME_S * step.get_speed_m_per_s()).round();
        steps[index].banners = match banner.lanes.is_empty() || lanes_m >= banner.distance_m {
            true => vec![banner],
            false => vec![
                Banner { lanes: Vec::new(), ..banner.clone() },
                Banner { distance_m: lanes_m, ..banner },
            ],
        };
    }
}

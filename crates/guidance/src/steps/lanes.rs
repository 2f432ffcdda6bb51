//! Parses turn lanes and marks those that are valid for a turn.

use wayline_graph::DrivingSide;

use super::step::{Lane, Modifier};

/// Each arrow's OSM value, its modifier, and its angle in degrees, positive to the right.
const ARROWS: [(&str, Modifier, i32); 8] = [
    ("through", Modifier::Straight, 0),
    ("slight_right", Modifier::SlightRight, 50),
    ("right", Modifier::Right, 90),
    ("sharp_right", Modifier::SharpRight, 125),
    ("slight_left", Modifier::SlightLeft, -50),
    ("left", Modifier::Left, -90),
    ("sharp_left", Modifier::SharpLeft, -125),
    ("reverse", Modifier::UTurn, 180),
];

/// Parses `tag`, a value of `turn:lanes`. Returns no lanes if none has an arrow.
pub fn parse_lanes(tag: &str) -> Vec<Lane> {
    let parse_arrow = |value: &str| {
        ARROWS.iter().find(|(name, ..)| *name == value.trim()).map(|&(_, arrow, _)| arrow)
    };
    let parse_lane = |values: &str| Lane {
        arrows: values.split(';').filter_map(parse_arrow).collect(),
        is_valid: false,
        active_arrow: None,
    };
    let lanes = Vec::from_iter(tag.split('|').map(parse_lane));
    if lanes.iter().all(|lane| lane.arrows.is_empty()) { Vec::new() } else { lanes }
}

/// Sets `is_valid` on the lanes whose arrow is closest in angle to `turn`, and clears it on the others.
pub fn mark_valid_lanes(lanes: &mut [Lane], turn: Modifier, driving_side: DrivingSide) {
    let get_angle = |arrow: Modifier| match (arrow, driving_side) {
        (Modifier::UTurn, DrivingSide::Right) => -180,
        _ => ARROWS
            .iter()
            .find(|(_, modifier, _)| *modifier == arrow)
            .map_or(0, |&(.., degrees)| degrees),
    };
    let turn_angle = get_angle(turn);
    // A lane with no arrow leads straight on.
    let get_deviation = |lane: &Lane| {
        lane.arrows
            .iter()
            .map(|&arrow| (get_angle(arrow) - turn_angle).abs())
            .min()
            .unwrap_or(turn_angle.abs())
    };
    let min_deviation = lanes.iter().map(get_deviation).min().unwrap_or_default();
    // If no arrow points that way, the turn is made from the lane on its side.
    let outermost_index = if turn_angle < 0 { 0 } else { lanes.len().saturating_sub(1) };
    for (index, lane) in lanes.iter_mut().enumerate() {
        lane.is_valid = if min_deviation >= 90 && turn_angle != 0 {
            index == outermost_index
        } else {
            get_deviation(lane) == min_deviation
        };
        let closest_arrow =
            lane.arrows.iter().copied().min_by_key(|&arrow| (get_angle(arrow) - turn_angle).abs());
        lane.active_arrow = closest_arrow.filter(|_| lane.is_valid);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_with_the_closest_arrow_are_valid() {
        for (tag, turn, expected) in [
            ("left|through|through;right", Modifier::Straight, "-++"),
            ("left|through|through;right", Modifier::Right, "--+"),
            ("left|through|right", Modifier::SlightRight, "--+"),
            ("through|through|slight_right", Modifier::SlightLeft, "++-"),
            ("left||", Modifier::Straight, "-++"),
            ("left|none|none", Modifier::Right, "--+"),
            ("left|left|through", Modifier::UTurn, "+--"),
            ("reverse|left", Modifier::UTurn, "+-"),
            ("none|merge_to_left", Modifier::Straight, ""),
            ("", Modifier::Left, ""),
        ] {
            let mut lanes = parse_lanes(tag);
            mark_valid_lanes(&mut lanes, turn, DrivingSide::Right);
            let actual =
                String::from_iter(lanes.iter().map(|lane| if lane.is_valid { '+' } else { '-' }));
            assert_eq!(actual, expected, "{tag}, {turn:?}");
        }
    }
}

//! `oneway`, the tags that imply it, and contraflow cycling.

use wayline_graph::{Access, Direction, Mode, RoadClass};

use super::access::parse_access_value;
use super::conditional::{Validity, evaluate_clauses};
use super::context::Context;
use super::syntax::{ValueTable, get_direction_suffix, lookup_value};
use super::view::Tags;

/// The directions in which a way may be travelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directions {
    Both,
    Only(Direction),
    /// `oneway=reversible`: the direction changes every few hours, and only a condition tells when.
    Neither,
}

impl Directions {
    pub fn allows(self, direction: Direction) -> bool {
        self == Self::Both || self == Self::Only(direction)
    }
}

const ONEWAY_VALUES: ValueTable<Directions> = &[
    (Directions::Only(Direction::Forward), &["yes", "true", "1"]),
    (Directions::Only(Direction::Backward), &["-1", "reverse"]),
    (Directions::Both, &["no", "false", "0", "alternating"]),
    (Directions::Neither, &["reversible"]),
];
const CYCLEWAY_KEYS: &[&str] = &["cycleway", "cycleway:left", "cycleway:right", "cycleway:both"];

/// Returns the one-way keys that apply in `context`, the most specific first.
fn get_oneway_keys(class: RoadClass, context: &Context) -> &'static [&'static str] {
    match context.mode {
        Mode::Car if context.vehicle.is_heavy() => {
            &["oneway:hgv", "oneway:motor_vehicle", "oneway:vehicle", "oneway"]
        }
        Mode::Car => &["oneway:motorcar", "oneway:motor_vehicle", "oneway:vehicle", "oneway"],
        Mode::Bike => &["oneway:bicycle", "bicycle:oneway", "oneway:vehicle", "oneway"],
        // Plain `oneway` applies to pedestrians only on these classes.
        Mode::Foot
            if matches!(class, RoadClass::Steps | RoadClass::Corridor)
                || class.is_ferry_or_shuttle() =>
        {
            &["oneway:foot", "foot:oneway", "oneway"]
        }
        Mode::Foot => &["oneway:foot", "foot:oneway"],
    }
}

/// Returns the directions that are open in `context`, ignoring timed conditions.
pub fn parse_directions(tags: &Tags<'_>, class: RoadClass, context: &Context) -> Directions {
    let parse_key = |&key: &&'static str| {
        let clauses = evaluate_clauses(tags.get_joined([key, ":conditional"]), context);
        let values = clauses.filter(|&(_, validity)| validity == Validity::Always);
        let value = values.map(|(value, _)| value).last().or(tags.get(key))?;
        Some((key, lookup_value(ONEWAY_VALUES, value)?))
    };
    let (mode, explicit) =
        (context.mode, get_oneway_keys(class, context).iter().find_map(parse_key));
    let directions = match (explicit, mode) {
        (Some((key, directions)), _) if key.contains("bicycle") => return directions,
        (Some((_, directions)), _) => directions,
        (None, Mode::Foot) => match tags.get("conveying") {
            Some("forward") => Directions::Only(Direction::Forward),
            Some("backward") => Directions::Only(Direction::Backward),
            _ => Directions::Both,
        },
        (None, _) if class == RoadClass::Motorway || is_roundabout(tags) => {
            Directions::Only(Direction::Forward)
        }
        (None, _) => Directions::Both,
    };
    match directions {
        Directions::Only(direction) if has_contraflow(tags, mode, direction.opposite()) => {
            Directions::Both
        }
        directions => directions,
    }
}

/// Returns the access in `direction` by the one-way tags alone: closed against a one-way
/// road, and discouraged against a conditional one.
pub fn parse_oneway_access(
    tags: &Tags<'_>,
    class: RoadClass,
    direction: Direction,
    context: &Context,
) -> Access {
    if !parse_directions(tags, class, context).allows(direction) {
        return Access::Closed;
    }
    for key in get_oneway_keys(class, context) {
        if evaluate_clauses(tags.get_joined([key, ":conditional"]), context)
            .filter(|&(_, validity)| validity == Validity::Sometimes)
            .filter_map(|(value, _)| lookup_value(ONEWAY_VALUES, value))
            .any(|directions| !directions.allows(direction))
        {
            return Access::Discouraged;
        }
        // As with access, an unconditional tag overrides the conditional tags of less specific keys.
        if tags.get(key).is_some() {
            break;
        }
    }
    Access::Open
}

/// Returns whether the way is open in exactly one direction.
pub fn is_one_way(tags: &Tags<'_>, class: RoadClass, context: &Context) -> bool {
    matches!(parse_directions(tags, class, context), Directions::Only(_))
}

/// Returns whether the way is a part of a roundabout or another circular junction.
pub fn is_roundabout(tags: &Tags<'_>) -> bool {
    tags.has_value("junction", &["roundabout", "circular"])
}

/// Returns whether `mode` is a bike that may ride in `direction`, against a one-way road.
fn has_contraflow(tags: &Tags<'_>, mode: Mode, direction: Direction) -> bool {
    let is_contraflow_lane = |key: &&str| {
        let lane = tags.get(key).unwrap_or_default();
        let lane_directions =
            tags.get_joined([key, ":oneway"]).and_then(|value| lookup_value(ONEWAY_VALUES, value));
        lane.starts_with("opposite")
            || lane_directions.is_some_and(|directions| directions.allows(direction))
                && !["no", "separate"].contains(&lane)
    };
    mode == Mode::Bike
        && (CYCLEWAY_KEYS.iter().any(is_contraflow_lane)
            || tags.has_value("oneway:bicycle", &["opposite"])
            || tags
                .get_joined(["bicycle", get_direction_suffix(direction)])
                .and_then(parse_access_value)
                == Some(Access::Open))
}

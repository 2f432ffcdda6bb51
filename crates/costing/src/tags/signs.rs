//! Names, road numbers, destinations, turn lanes and traffic signals.

use wayline_graph::{Direction, Mode, RoadClass};

use super::context::Context;
use super::oneway::{Directions, parse_directions};
use super::syntax::get_direction_suffix;
use super::view::Tags;

/// The texts of a way that turn-by-turn guidance uses. An absent text is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signs {
    /// The road number, from `ref`.
    pub reference: String,
    /// The signposted destinations, indexed by [`Direction`], as in `A 1: Hamburg; Bremen`.
    pub destinations: [String; 2],
    /// The `turn:lanes` values, indexed by [`Direction`], as in `left|through;right`.
    pub turn_lanes: [String; 2],
}

impl Signs {
    /// Parses the signs of a way of `class`. They face motor traffic: a key without a direction
    /// suffix applies to the open direction of a one-way road, and otherwise to the forward one.
    pub fn parse(tags: &Tags<'_>, class: RoadClass) -> Self {
        let default_direction = match parse_directions(tags, class, &Context::new(Mode::Car)) {
            Directions::Only(direction) => direction,
            Directions::Both | Directions::Neither => Direction::Forward,
        };
        let get_text = |key, direction| {
            let value = tags.get_joined([key, get_direction_suffix(direction)]);
            sanitize_text(value.or(tags.get(key).filter(|_| direction == default_direction)))
        };
        let format_destination = |direction| {
            let names = ["destination", "destination:street"].map(|key| get_text(key, direction));
            let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
            match get_text("destination:ref", direction) {
                reference if reference.is_empty() || name.is_empty() => reference + name.as_str(),
                reference => format!("{reference}: {name}"),
            }
        };
        Self {
            reference: sanitize_text(tags.get("ref")),
            destinations: Direction::BOTH.map(format_destination),
            turn_lanes: Direction::BOTH.map(|direction| get_text("turn:lanes", direction)),
        }
    }
}

/// Returns the `name` of a way, or else that of the street that it is a sidewalk of, or else an
/// empty string.
pub fn parse_name(tags: &Tags<'_>) -> String {
    let keys = ["name", "street:name", "is_sidepath:of:name"];
    sanitize_text(keys.into_iter().find_map(|key| tags.get(key)))
}

/// Yields the ISO 639 code and the text of each `name:LANGUAGE` of a way that differs from its `name`.
pub fn iter_translated_names<'a>(
    tags: &Tags<'a>,
) -> impl Iterator<Item = (&'a str, String)> + use<'a> {
    let name = tags.get("name");
    let names =
        tags.iter().filter_map(|(key, value)| Some((key.strip_prefix("name:")?, value.trim())));
    let is_code = |code: &str| {
        matches!(code.len(), 2 | 3) && code.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    names
        .filter(move |&(code, text)| is_code(code) && !text.is_empty() && Some(text) != name)
        .map(|(code, text)| (code, sanitize_text(Some(text))))
}

/// Returns whether a node is a roundabout that is too small to be mapped as a ring.
pub fn is_mini_roundabout<'a>(mut tags: impl Iterator<Item = (&'a str, &'a str)>) -> bool {
    tags.any(|tag| tag == ("highway", "mini_roundabout"))
}

/// Returns the exit number and the destination of a `highway=motorway_junction` node.
#[inline]
pub fn parse_exit_sign(tags: &Tags<'_>) -> Option<[String; 2]> {
    tags.has_value("highway", &["motorway_junction"])
        .then(|| ["ref", "exit_to"].map(|key| sanitize_text(tags.get(key))))
}

/// Returns whether a node has traffic signals for `mode`, indexed by [`Direction`].
pub fn parse_traffic_signals(tags: &Tags<'_>, mode: Mode) -> [bool; 2] {
    // Vehicles ignore signalled crossings, which mostly duplicate the adjacent junction's signals.
    if mode == Mode::Foot && tags.has_value("crossing", &["traffic_signals"]) {
        return [true; 2];
    }
    let has_signals = tags.has_value("highway", &["traffic_signals"]);
    match tags.get("traffic_signals:direction").or(tags.get("direction")) {
        Some("forward") => [has_signals, false],
        Some("backward") => [false, has_signals],
        _ => [has_signals; 2],
    }
}

/// Copies `value`, with a space for each character that XML forbids or a terminal would interpret.
pub fn sanitize_text(value: Option<&str>) -> String {
    let is_unprintable =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    value.map(|value| value.replace(is_unprintable, " ")).unwrap_or_default()
}

//! Formats numbers and names as human-readable text.

use wayline::{Route, Units, Waypoint};

pub fn format_distance(metres: f64) -> String {
    if metres < 999.5 { format!("{metres:.0} m") } else { format!("{:.2} km", metres / 1000.0) }
}

pub fn format_distance_in(metres: f64, units: Units) -> String {
    match (units, metres / 0.3048) {
        (Units::Metric, _) => format_distance(metres),
        (Units::Imperial, feet @ ..999.5) => format!("{feet:.0} ft"),
        (Units::Imperial, feet) => format!("{:.2} mi", feet / 5_280.0),
    }
}

pub fn format_duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", (seconds + 30) / 3600, (seconds + 30) / 60 % 60),
    }
}

/// Formats the totals of `route`, with its ascent and descent if the map has elevations.
pub fn format_route_totals(route: &Route) -> String {
    let totals = format_totals(route.distance_m, route.duration_s, route.cost);
    match route.ascent_m.zip(route.descent_m) {
        Some((ascent_m, descent_m)) => {
            format!("{totals}, {ascent_m:.0} m up, {descent_m:.0} m down")
        }
        None if route.elevations_m.is_empty() => totals,
        None => format!("{totals}, partly without elevation"),
    }
}

/// Formats the distance and the duration. A weighted network has no duration (NaN), so the cost is
/// shown instead, with the distance if that is not NaN.
pub fn format_totals(distance_m: f64, duration_s: f64, cost: f64) -> String {
    match (distance_m.is_nan(), duration_s.is_nan()) {
        (true, _) => format!("cost {cost}"),
        (false, true) => format!("cost {cost}, {}", format_distance(distance_m)),
        (false, false) => {
            format!("{}, {}", format_distance(distance_m), format_duration(duration_s))
        }
    }
}

/// Formats `count` with thousands separators.
pub fn format_count(count: usize) -> indicatif::HumanCount {
    indicatif::HumanCount(count as u64)
}

/// Formats `count` with `noun` in the singular or the plural: `1 way`, `2 ways`.
pub fn format_count_with_noun(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", format_count(count), if count == 1 { "" } else { "s" })
}

/// Replaces the control characters in `text`, which a terminal would interpret and XML forbids.
pub fn sanitize(text: &str) -> String {
    wayline_formats::replace_control_characters(text)
}

/// Applies [`sanitize`] to each line of `text`, and keeps the line breaks.
pub fn sanitize_lines(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(sanitize)).join("\n")
}

/// Serialises `value` as JSON. DEL and the C1 controls are escaped too, which JSON does not require.
pub fn to_printable_json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string(value).expect("the keys of all maps are strings");
    if !json.contains(char::is_control) {
        return json;
    }
    let escape_control = |character: char| {
        if character.is_control() {
            format!("\\u{:04x}", u32::from(character))
        } else {
            character.to_string()
        }
    };
    json.chars().map(escape_control).collect()
}

/// Formats the location, the road or node name and the snap distance of `waypoint` on one line.
pub fn format_waypoint(waypoint: &Waypoint) -> String {
    let Waypoint { location, snap_distance_m, way_id, .. } = waypoint;
    let moved_suffix =
        if waypoint.moved { ", moved off a road that is closed or cut off" } else { "" };
    match waypoint.node_name.as_deref().map(sanitize) {
        Some(name) if !location.is_valid() => return name,
        Some(name) => {
            return format!("{location}  {name}, {snap_distance_m:.1} m away{moved_suffix}");
        }
        None => {}
    }
    let name =
        if waypoint.name.is_empty() { "unnamed road".into() } else { sanitize(&waypoint.name) };
    let node_suffix = waypoint.node_id.map(|id| format!(", node {id}")).unwrap_or_default();
    format!(
        "{location}  {name} (way {way_id}{node_suffix}), {snap_distance_m:.1} m away{moved_suffix}"
    )
}

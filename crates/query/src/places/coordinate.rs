//! Parses a position as people type or paste it.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use wayline_graph::LonLat;

/// Two angles, each with groups for degrees, minutes, seconds and hemisphere.
static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"\d+(?:[.,]\d+)?";
    let angle = format!(
        r#"([-+−]?{number})\s*(?:[°º]\s*(?:({number})\s*['′’]\s*(?:({number})\s*(?:"|″|”|''))?)?)?\s*([NSEW])?"#
    );
    Regex::new(&format!(r"(?i)^[\s(\[]*{angle}[\s,;]+{angle}[\s)\]]*$"))
        .expect("the pattern is valid")
});

/// Returns the valid positions that `text` can mean, that with the longitude first being the first.
pub fn parse_positions(text: &str) -> Vec<LonLat> {
    let Some(captures) = PATTERN.captures(text) else { return Vec::new() };
    let [first, second] = [1, 5].map(|group| parse_angle(&captures, group));
    let to_position = |((lon, lon_axis), (lat, lat_axis))| {
        Some(LonLat::new(lon, lat)).filter(|position| {
            position.is_valid()
                && lon_axis != Some(Axis::Latitude)
                && lat_axis != Some(Axis::Longitude)
        })
    };
    let mut positions =
        Vec::from_iter([(first, second), (second, first)].into_iter().filter_map(to_position));
    positions.dedup();
    positions
}

#[derive(Clone, Copy, PartialEq)]
enum Axis {
    Longitude,
    Latitude,
}

/// Returns the degrees of the angle whose groups start at `first_group`, and the axis of its hemisphere.
fn parse_angle(captures: &Captures<'_>, first_group: usize) -> (f64, Option<Axis>) {
    let [degrees, minutes, seconds, hemisphere] = [0, 1, 2, 3]
        .map(|offset| captures.get(first_group + offset).map_or("", |group| group.as_str()));
    let parse_magnitude =
        |text: &str| text.trim_start_matches(['-', '−']).replace(',', ".").parse().unwrap_or(0.0);
    let magnitude = parse_magnitude(degrees)
        + parse_magnitude(minutes) / 60.0
        + parse_magnitude(seconds) / 3_600.0;
    let axis = match hemisphere {
        "" => None,
        "N" | "n" | "S" | "s" => Some(Axis::Latitude),
        _ => Some(Axis::Longitude),
    };
    let is_negative = degrees.starts_with(['-', '−']) || hemisphere.contains(['S', 's', 'W', 'w']);
    (if is_negative { -magnitude } else { magnitude }, axis)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_notations_are_parsed() {
        let both_orders = [(14.5, -35.75), (-35.75, 14.5)];
        for (text, expected) in [
            ("14.5,-35.75", &both_orders[..]),
            (" (14.5, −35.75) ", &both_orders),
            ("14,5 -35,75", &both_orders),
            ("14,5;-35,75", &both_orders),
            ("35.75s 14.5e", &both_orders[..1]),
            ("35°45'00.0\"S 14°30′E", &both_orders[..1]),
            ("35.5, 139.5", &[(139.5, 35.5)]),
            ("100, 100", &[]),
            ("1N 2N", &[]),
            ("14.5", &[]),
            ("5 Main Street", &[]),
        ] {
            assert_eq!(
                parse_positions(text),
                Vec::from_iter(expected.iter().copied().map(LonLat::from)),
                "{text}"
            );
        }
    }
}

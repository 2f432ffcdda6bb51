//! Ways that are mapped as roads, but are passable only in some seasons or with special equipment.

use super::units::parse_length_cm;
use super::view::Tags;

/// The maximum depth that is safe for a car or a pedestrian.
const MAX_FORD_DEPTH_CM: f64 = 30.0;

/// Returns whether a way exists only in winter, or is a deep ford.
pub fn is_hazardous(tags: &Tags<'_>) -> bool {
    ["ice_road", "winter_road"].iter().any(|key| tags.has_value(key, &["yes"]))
        || tags.has_value("seasonal", &["winter"])
        || is_deep_ford(tags)
}

/// Returns whether a way or a node is a ford with a tagged depth above the maximum.
pub fn is_deep_ford(tags: &Tags<'_>) -> bool {
    let is_deep = || tags.get("depth").and_then(parse_length_cm) > Some(MAX_FORD_DEPTH_CM);
    tags.get("ford").is_some_and(|ford| match ford {
        "no" | "stepping_stones" => false,
        "boat" => true,
        _ => is_deep(),
    })
}

/// Returns the `mtb:scale` of a trail, from 0 to 6. A `+` or `-` is ignored.
pub fn parse_mountain_bike_scale(tags: &Tags<'_>) -> Option<u32> {
    tags.get("mtb:scale")?.chars().next()?.to_digit(10)
}

//! The road class of a way, and its boolean attributes.

use wayline_graph::{Flags, RoadClass};

use super::view::Tags;
use super::{derived, oneway, surface};

/// Returns the class of a way, or `None` if it is not a road, path, ferry or shuttle train.
pub fn parse_road_class(tags: &Tags<'_>) -> Option<RoadClass> {
    let route_class = tags
        .get("route")
        .and_then(RoadClass::from_name)
        .filter(|class| class.is_ferry_or_shuttle());
    route_class.or_else(|| match tags.get("highway").filter(|&highway| highway != "bus_stop") {
        Some(highway) => RoadClass::from_name(highway).filter(|class| !class.is_ferry_or_shuttle()),
        None if tags.has_value("railway", &["platform"])
            || tags.has_value("public_transport", &["platform"]) =>
        {
            Some(RoadClass::Platform)
        }
        None => tags.has_value("man_made", &["pier"]).then_some(RoadClass::Pier),
    })
}

/// Returns whether the way is unbuilt or impassable, which overrides all access tags.
pub fn is_out_of_use(tags: &Tags<'_>) -> bool {
    // `construction=primary` often remains after the road has opened, so only `yes` closes it.
    ["construction", "proposed", "impassable"].iter().any(|key| tags.has_value(key, &["yes"]))
        || tags.has_value("status", &["impassable"])
}

/// Returns the flags of a way that do not depend on the mode.
pub fn parse_flags(tags: &Tags<'_>, class: RoadClass) -> Flags {
    let is_set = |key| tags.get(key).is_some_and(|value| value != "no");
    let is_movable = tags.has_value("bridge", &["movable"]) || is_set("bridge:movable");
    let is_below = |key| tags.get(key).is_some_and(|level| level.starts_with('-'));
    let is_underground =
        ["location", "parking"].iter().any(|key| tags.has_value(key, &["underground"]))
            || is_below("level")
            || is_below("layer") && is_set("covered");
    Flags::TUNNEL.keep_if(is_set("tunnel") && !tags.has_value("tunnel", &["building_passage"]))
        | Flags::BRIDGE.keep_if(is_set("bridge"))
        | Flags::MOVABLE.keep_if(is_movable)
        | Flags::UNPAVED.keep_if(surface::is_unpaved(tags, class))
        | Flags::ROUNDABOUT.keep_if(oneway::is_roundabout(tags))
        | Flags::MOTORROAD.keep_if(tags.has_value("motorroad", &["yes"]))
        | Flags::UNDERGROUND.keep_if(is_underground)
        | Flags::OPPOSITE_DRIVING_SIDE.keep_if(is_set(derived::OPPOSITE_DRIVING_SIDE))
}

/// Returns whether the mode with these `access_keys` pays a toll. `toll:<key>` overrides `toll`.
pub fn has_toll(tags: &Tags<'_>, access_keys: &[&str]) -> bool {
    let mode_toll = access_keys.iter().find_map(|key| tags.get_joined(["toll:", key]));
    mode_toll.or(tags.get("toll")).is_some_and(|toll| toll != "no")
}

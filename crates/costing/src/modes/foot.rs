//! The rules for a pedestrian.

use wayline_graph::Access::{Closed, Destination, Open};
use wayline_graph::RoadClass::*;

use super::class_rule::{ClassRule, ClassTable};
use super::directed_way::DirectedWay;
use crate::properties::DirectionProperties;

/// Class, access, speed in km/h and cost factor in percent.
pub const CLASS_DEFAULTS: ClassTable = &[
    (Trunk, Open, 5.0, 150),
    (TrunkLink, Open, 5.0, 150),
    (Primary, Open, 5.0, 115),
    (PrimaryLink, Open, 5.0, 115),
    (Secondary, Open, 5.0, 110),
    (SecondaryLink, Open, 5.0, 110),
    (Tertiary, Open, 5.0, 105),
    (TertiaryLink, Open, 5.0, 105),
    (Unclassified, Open, 5.0, 100),
    (Residential, Open, 5.0, 100),
    (LivingStreet, Open, 5.0, 100),
    (Service, Open, 5.0, 100),
    (Road, Open, 5.0, 105),
    (Track, Open, 5.0, 100),
    (Pedestrian, Open, 5.0, 100),
    (Cycleway, Open, 5.0, 110),
    (Path, Open, 5.0, 100),
    (Bridleway, Open, 5.0, 110),
    (Footway, Open, 5.0, 100),
    (Corridor, Open, 5.0, 100),
    (Steps, Open, 2.5, 100),
    (Elevator, Open, 2.5, 100),
    (Platform, Open, 5.0, 100),
    (Pier, Open, 5.0, 100),
    (Ferry, Open, 15.0, 100),
    (ShuttleTrain, Closed, 50.0, 100),
];

/// The cost factor of a road whose sidewalks are separate ways. The road stays open, because not all
/// crossings and entrances are mapped.
const CARRIAGEWAY_COST_FACTOR_PERCENT: u32 = 500;
const SIDEWALK_KEYS: [&str; 4] = ["sidewalk", "sidewalk:both", "sidewalk:left", "sidewalk:right"];

/// Returns the access, speed and cost factor of a pedestrian on `way`, whose class has `rule`.
pub fn evaluate_direction(way: &DirectedWay<'_>, rule: &ClassRule) -> DirectionProperties {
    let tags = way.tags;
    let is_for_motor_traffic =
        way.is_motorroad() || matches!(way.class, Busway | Trunk | TrunkLink);
    let default_access = match way.class {
        Motorway | MotorwayLink => rule.access,
        Trunk | TrunkLink if rule.has_custom_access && !way.is_motorroad() => rule.access,
        Cycleway if is_shared_with_pedestrians(way) => rule.access,
        _ if is_for_motor_traffic && has_sidewalk(way) => Open,
        _ if way.is_motorroad() => Closed,
        _ => way.get_class_access(rule),
    };
    let access =
        way.parse_access_tags().resolve_for_class(default_access).max(way.parse_oneway_access());

    // Alpine paths require climbing, so they are used only to reach an endpoint on them.
    let (access, speed_factor) = match tags.get("sac_scale") {
        Some(scale) if scale.contains("alpine") => (access.max(Destination), 0.4),
        Some("demanding_mountain_hiking") => (access, 0.6),
        Some("mountain_hiking") => (access, 0.8),
        _ if tags.has_value("surface", &["sand", "mud"]) => (access, 0.7),
        _ => (access, 1.0),
    };
    let cost_factor_percent = match way.class {
        _ if has_sidewalk(way) => 100,
        LivingStreet | Pedestrian => rule.cost_factor_percent,
        _ if has_separate_sidewalk(way) => CARRIAGEWAY_COST_FACTOR_PERCENT,
        _ => rule.cost_factor_percent,
    };
    DirectionProperties::new(access, rule.speed_kmh * speed_factor, cost_factor_percent)
}

/// Returns whether `way` has a sidewalk on either side that is not mapped as a separate way.
pub fn has_sidewalk(way: &DirectedWay<'_>) -> bool {
    SIDEWALK_KEYS.iter().any(|key| way.tags.has_value(key, &["both", "left", "right", "yes"]))
}

fn is_shared_with_pedestrians(way: &DirectedWay<'_>) -> bool {
    way.tags.get("segregated").is_some()
        || way.tags.has_value("bicycle", &["dismount"])
        || has_sidewalk(way)
}

fn has_separate_sidewalk(way: &DirectedWay<'_>) -> bool {
    SIDEWALK_KEYS.iter().any(|key| way.tags.has_value(key, &["separate"]))
}

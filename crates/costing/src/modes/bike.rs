//! The rules for a bike, which is pushed where cycling is prohibited and walking is allowed.

use wayline_graph::Access::{Closed, Destination, Open};
use wayline_graph::RoadClass::*;
use wayline_graph::{Access, Flags, Mode};

use super::class_rule::{ClassRule, ClassTable};
use super::directed_way::DirectedWay;
use super::foot;
use crate::properties::DirectionProperties;
use crate::tags::access::AccessTags;
use crate::tags::derived;
use crate::tags::hazards::parse_mountain_bike_scale;
use crate::tags::maxspeed::{NO_SPEED_LIMIT, parse_speed_limit_kmh};
use crate::tags::surface::{Roughness, parse_roughness};

/// Class, access, speed in km/h and cost factor in percent.
pub const CLASS_DEFAULTS: ClassTable = &[
    (Motorway, Closed, 16.0, 250),
    (MotorwayLink, Closed, 16.0, 250),
    (Trunk, Open, 16.0, 250),
    (TrunkLink, Open, 16.0, 250),
    (Primary, Open, 16.0, 160),
    (PrimaryLink, Open, 16.0, 160),
    (Secondary, Open, 16.0, 140),
    (SecondaryLink, Open, 16.0, 140),
    (Tertiary, Open, 16.0, 125),
    (TertiaryLink, Open, 16.0, 125),
    (Unclassified, Open, 16.0, 115),
    (Residential, Open, 16.0, 115),
    (LivingStreet, Open, 14.0, 105),
    (Service, Open, 14.0, 120),
    (Road, Open, 14.0, 125),
    (Track, Open, 12.0, 110),
    (Busway, Closed, 16.0, 125),
    (Pedestrian, Closed, 10.0, 110),
    (Cycleway, Open, 16.0, 100),
    (Path, Open, 12.0, 110),
    (Bridleway, Closed, 10.0, 120),
    (Footway, Closed, 10.0, 110),
    (Ferry, Open, 15.0, 100),
    (ShuttleTrain, Closed, 50.0, 100),
];

/// The power that a rider adds on a climb. With the 50 W of level ground, it lifts 470 m in an hour.
pub const CLIMBING_POWER_W: f64 = 75.0;
const PUSHING_KMH: f64 = 4.5;
const PUSHING_COST_FACTOR_PERCENT: u32 = 130;
/// The speed on steps, where the bike is carried or pushed up a ramp.
const STEPS_KMH: f64 = 1.5;
const CARRYING_COST_FACTOR_PERCENT: u32 = 300;
/// The cap on the cost factor of a road with a cycle lane or track, close to that of a quiet street.
const CYCLE_LANE_COST_FACTOR_PERCENT: u32 = 110;
/// The cost of a way along a signed cycle route, as a percentage of its cost otherwise.
const SIGNED_ROUTE_COST_PERCENT: u32 = 85;
/// From this `mtb:scale`, a trail has obstacles that only expert mountain bikers can ride.
const MIN_EXPERT_SCALE: u32 = 3;
/// The speed cap for each lower `mtb:scale`.
const TRAIL_MAX_KMH: [f64; MIN_EXPERT_SCALE as usize] = [f64::INFINITY, 8.0, 5.0];
const CYCLE_LANE_VALUES: &[&str] =
    &["lane", "track", "share_busway", "opposite_lane", "opposite_track"];

/// Returns the properties of riding on `way`, whose class has `rule`, or of pushing the bike there.
pub fn evaluate_direction(way: &DirectedWay<'_>, rule: &ClassRule) -> DirectionProperties {
    let (riding, pushing) =
        (evaluate_riding(way, rule), evaluate_pushing(&way.to_unlimited(Mode::Foot)));
    if parse_mountain_bike_scale(way.tags) >= Some(MIN_EXPERT_SCALE) {
        return DirectionProperties {
            access: riding.access.min(pushing.access).max(Destination),
            ..pushing
        };
    }
    // Destination-only roads are ridden: pushing through them would be legal, but unrealistic.
    // A rule that opens a closed road opens it for riding, where that is possible.
    let must_push = riding.access >= Access::Private && pushing.access < riding.access
        || matches!(way.class, Steps | Elevator);
    if must_push && !way.class.is_ferry_or_shuttle() { pushing } else { riding }
}

fn evaluate_riding(way: &DirectedWay<'_>, rule: &ClassRule) -> DirectionProperties {
    let tags = way.tags;
    let roughness = parse_roughness(tags);
    let is_designated = tags.has_value("bicycle", &["designated"])
        || ["bicycle_road", "cyclestreet"].iter().any(|key| tags.has_value(key, &["yes"]));
    let trail_scale = parse_mountain_bike_scale(tags);
    // A grade for mountain bikes shows that the easiest kind of mountain path is rideable.
    let is_mountain_path = tags.get("sac_scale").is_some_and(|scale| match scale {
        "mountain_hiking" => trail_scale.is_none(),
        _ => scale.contains("mountain") || scale.contains("alpine"),
    });
    // On bike infrastructure and on motorways, `vehicle=*` refers to vehicles other than bikes.
    let access_tags = if is_designated || matches!(way.class, Cycleway | Motorway | MotorwayLink) {
        AccessTags::parse_keys(tags, &["bicycle", "access"], Some(way.direction), &way.context)
    } else {
        way.parse_access_tags()
    };
    let has_cycle_lane = ["cycleway", "cycleway:left", "cycleway:right", "cycleway:both"]
        .iter()
        .any(|key| tags.has_value(key, CYCLE_LANE_VALUES));
    let access = match way.class {
        Steps | Elevator => Closed,
        Ferry | ShuttleTrain if must_dismount(way) => {
            way.to_unlimited(Mode::Foot).parse_access_tags().resolve(Open)
        }
        _ if roughness == Roughness::Impassable => Closed,
        _ if way.is_motorroad() || is_mountain_path => access_tags.resolve_for_class(Closed),
        Trunk | TrunkLink if has_cycle_lane => access_tags.resolve_for_class(rule.access),
        _ => access_tags.resolve_for_class(way.get_class_access(rule)),
    };

    let (speed_kmh, cost_factor_percent) = match way.class {
        Path | Footway | Pedestrian if is_designated => (rule.speed_kmh.max(14.0), 100),
        _ if is_designated => (rule.speed_kmh, 100),
        _ if has_cycle_lane => {
            (rule.speed_kmh, rule.cost_factor_percent.min(CYCLE_LANE_COST_FACTOR_PERCENT))
        }
        _ => (rule.speed_kmh, rule.cost_factor_percent),
    };
    let limit_kmh = parse_speed_limit_kmh(tags, way.direction).unwrap_or(NO_SPEED_LIMIT);
    let trail_kmh = trail_scale.and_then(|scale| TRAIL_MAX_KMH.get(scale as usize).copied());
    let speed_kmh = speed_kmh
        .min(limit_kmh)
        .min(get_max_speed_kmh(roughness))
        .min(trail_kmh.unwrap_or(f64::INFINITY));
    let is_signed = tags.get(derived::BIKE_NETWORK).is_some_and(|networks| networks != "mtb");
    DirectionProperties::new(
        access.max(way.parse_oneway_access()),
        speed_kmh,
        cost_factor_percent * if is_signed { SIGNED_ROUTE_COST_PERCENT } else { 100 } / 100,
    )
}

/// Returns the properties of pushing a bike, which follow those of `way`'s pedestrian.
fn evaluate_pushing(way: &DirectedWay<'_>) -> DirectionProperties {
    let walking =
        foot::evaluate_direction(way, &ClassRule::from_table(foot::CLASS_DEFAULTS, way.class));
    let is_too_steep = way
        .tags
        .get("sac_scale")
        .is_some_and(|scale| scale.contains("demanding") || scale.contains("alpine"));
    let access = if is_too_steep || way.tags.get("conveying").is_some_and(|value| value != "no") {
        Closed
    } else if matches!(way.class, Trunk | TrunkLink)
        && !foot::has_sidewalk(way)
        && !must_dismount(way)
    {
        // Pushing on the carriageway of a trunk road is unsafe, so it needs an explicit `foot` tag.
        way.parse_access_tags().resolve_for_class(Closed).max(walking.access)
    } else {
        walking.access
    };
    let has_ramp = way.tags.has_value("ramp:bicycle", &["yes"]);
    let properties = match way.class {
        Steps if !has_ramp => {
            DirectionProperties::new(access, STEPS_KMH, CARRYING_COST_FACTOR_PERCENT)
        }
        Steps => DirectionProperties::new(access, STEPS_KMH, PUSHING_COST_FACTOR_PERCENT),
        _ => DirectionProperties::new(
            access,
            PUSHING_KMH,
            walking.cost_factor_percent * PUSHING_COST_FACTOR_PERCENT / 100,
        ),
    };
    DirectionProperties { flags: Flags::PUSHED, ..properties }
}

fn must_dismount(way: &DirectedWay<'_>) -> bool {
    way.tags.has_value("bicycle", &["dismount"])
}

/// Returns the speed cap of a surface.
fn get_max_speed_kmh(roughness: Roughness) -> f64 {
    match roughness {
        Roughness::Smooth => f64::INFINITY,
        Roughness::Firm => 14.0,
        Roughness::Uneven => 10.0,
        Roughness::Rough => 8.0,
        Roughness::Soft => 6.0,
        Roughness::Severe | Roughness::Impassable => 4.0,
    }
}

//! The rules for a motor vehicle.

use wayline_graph::Access::{Closed, Destination, Open};
use wayline_graph::RoadClass::*;
use wayline_graph::{Access, Flags, RoadClass};

use super::class_rule::{ClassRule, ClassTable};
use super::directed_way::DirectedWay;
use crate::properties::DirectionProperties;
use crate::tags::maxspeed::{self, NO_SPEED_LIMIT};
use crate::tags::surface::{Roughness, parse_roughness};
use crate::tags::{access, oneway};

/// Class, access, speed in km/h and cost factor in percent.
pub const CLASS_DEFAULTS: ClassTable = &[
    (Motorway, Open, 90.0, 100),
    (MotorwayLink, Open, 45.0, 100),
    (Trunk, Open, 85.0, 100),
    (TrunkLink, Open, 40.0, 100),
    (Primary, Open, 65.0, 100),
    (PrimaryLink, Open, 30.0, 100),
    (Secondary, Open, 55.0, 100),
    (SecondaryLink, Open, 25.0, 100),
    (Tertiary, Open, 40.0, 100),
    (TertiaryLink, Open, 20.0, 100),
    (Unclassified, Open, 25.0, 100),
    (Residential, Open, 25.0, 100),
    (LivingStreet, Open, 10.0, 100),
    (Service, Open, 15.0, 100),
    (Road, Open, 15.0, 100),
    (Track, Destination, 10.0, 150),
    (Busway, Closed, 25.0, 100),
    (Pedestrian, Closed, 10.0, 150),
    (Ferry, Open, 15.0, 100),
    (ShuttleTrain, Open, 50.0, 100),
];

/// The same classes for a truck, which is slower, and keeps to major roads.
pub const TRUCK_CLASS_DEFAULTS: ClassTable = &[
    (Motorway, Open, 80.0, 100),
    (MotorwayLink, Open, 40.0, 100),
    (Trunk, Open, 70.0, 100),
    (TrunkLink, Open, 35.0, 100),
    (Primary, Open, 55.0, 105),
    (PrimaryLink, Open, 25.0, 105),
    (Secondary, Open, 45.0, 115),
    (SecondaryLink, Open, 20.0, 115),
    (Tertiary, Open, 35.0, 135),
    (TertiaryLink, Open, 15.0, 135),
    (Unclassified, Open, 20.0, 170),
    (Residential, Open, 20.0, 250),
    (LivingStreet, Open, 7.0, 400),
    (Service, Open, 10.0, 250),
    (Road, Open, 10.0, 250),
    (Track, Destination, 7.0, 400),
    (Busway, Closed, 20.0, 100),
    (Pedestrian, Closed, 7.0, 400),
    (Ferry, Open, 15.0, 100),
    (ShuttleTrain, Open, 50.0, 100),
];

/// The average speed of traffic, as a fraction of the speed limit.
const SPEED_LIMIT_FACTOR: f64 = 0.8;
/// The cap on a speed limit, and so the limit of a motorway or trunk road with `maxspeed=none`.
const MAX_SPEED_LIMIT_KMH: f64 = 140.0;
/// A one-way road with a higher limit is too fast to be entered by a hairpin turn.
const MAX_HAIRPIN_LIMIT_KMH: f64 = 60.0;
/// The `service` values of roads that are not meant for through traffic. Their cost is doubled.
const MINOR_SERVICES: &[&str] =
    &["parking_aisle", "parking", "driveway", "drive-through", "drive_through", "alley"];

/// Returns the access, speed and cost factor of a motor vehicle on `way`, whose class has `rule`.
pub fn evaluate_direction(way: &DirectedWay<'_>, rule: &ClassRule) -> DirectionProperties {
    let DirectedWay { tags, class, direction, ref context } = *way;
    let limit_kmh = maxspeed::parse_speed_limit_kmh(tags, direction);
    let speed_kmh = match limit_kmh {
        Some(limit_kmh) if !is_speed_set_by_limit(class) => {
            rule.speed_kmh.min(limit_kmh * SPEED_LIMIT_FACTOR)
        }
        Some(NO_SPEED_LIMIT) if !matches!(class, Motorway | Trunk) => rule.speed_kmh,
        Some(limit_kmh) => limit_kmh.min(MAX_SPEED_LIMIT_KMH) * SPEED_LIMIT_FACTOR,
        None => rule.speed_kmh,
    };
    let vehicle_max_kmh = (maxspeed::parse_vehicle_limit_kmh(tags, direction, context).into_iter())
        .chain(maxspeed::find_hgv_limit_kmh(tags, class, direction, context))
        .fold(NO_SPEED_LIMIT, f64::min);
    let speed_kmh = speed_kmh
        .min(get_max_speed_kmh(parse_roughness(tags)))
        .min(
            maxspeed::estimate_limit_kmh(tags, class, direction, context).unwrap_or(NO_SPEED_LIMIT),
        )
        .min(vehicle_max_kmh);
    // Streets often connect only through an area, so its outline is routable, at a higher cost.
    let is_minor = tags.has_value("service", MINOR_SERVICES) || tags.has_value("area", &["yes"]);
    let cost_factor_percent = rule.cost_factor_percent * if is_minor { 2 } else { 1 };
    let is_fast = maxspeed::parse_legal_limit_kmh(tags, direction)
        .map_or(matches!(class, Motorway | Trunk), |kmh| kmh > MAX_HAIRPIN_LIMIT_KMH);
    DirectionProperties {
        flags: Flags::FAST_CARRIAGEWAY.keep_if(is_fast && oneway::is_one_way(tags, class, context)),
        ..DirectionProperties::new(resolve_access(way, rule), speed_kmh, cost_factor_percent)
    }
    .with_vehicle_max_kmh(vehicle_max_kmh)
}

/// Returns the access of a motor vehicle to `way`, without the limits on its size.
pub fn resolve_access(way: &DirectedWay<'_>, rule: &ClassRule) -> Access {
    let is_unusable = parse_roughness(way.tags) == Roughness::Impassable
        || matches!(way.class, Steps | Elevator | Corridor)
        || access::is_hov_only(way.tags, way.direction)
        || access::has_no_open_lane(way.tags, way.direction, &way.context);
    if is_unusable {
        return Closed;
    }
    let access = way.parse_access_tags().resolve_for_class(get_default_access(way, rule));
    access.max(way.parse_oneway_access())
}

/// Returns whether the speed limit predicts the speed on `class`. On other classes, such as ferries,
/// tracks and living streets, it can only lower the default speed.
fn is_speed_set_by_limit(class: RoadClass) -> bool {
    ClassRule::from_table(CLASS_DEFAULTS, class).access == Open
        && !matches!(class, Service | LivingStreet | Ferry | ShuttleTrain)
}

/// Returns the access of `way` before its access tags are applied.
fn get_default_access(way: &DirectedWay<'_>, rule: &ClassRule) -> Access {
    let tags = way.tags;
    // A ferry that is tagged only for pedestrians or bikes is assumed not to carry cars.
    let is_passenger_ferry = way.class == Ferry
        && !tags.has_value("motorcar", &["yes", "designated"])
        && match tags.get("ferry").and_then(RoadClass::from_name) {
            Some(class) => ClassRule::from_table(CLASS_DEFAULTS, class).access == Closed,
            None if tags.has_value("ferry", &["tourist", "passenger"]) => true,
            None => {
                ["foot", "bicycle"].iter().any(|key| tags.has_value(key, &["yes", "designated"]))
            }
        };
    if is_passenger_ferry || tags.has_value("service", &["emergency_access", "bus"]) {
        Closed
    } else {
        way.get_class_access(rule)
    }
}

/// Returns the speed cap of a surface.
fn get_max_speed_kmh(roughness: Roughness) -> f64 {
    match roughness {
        Roughness::Smooth => f64::INFINITY,
        Roughness::Firm => 70.0,
        Roughness::Uneven => 40.0,
        Roughness::Rough => 30.0,
        Roughness::Soft => 20.0,
        Roughness::Severe | Roughness::Impassable => 10.0,
    }
}

//! Evaluating a base profile on the tags of a way.

use wayline_graph::{Access, Centiseconds, Direction, Flags, Mode, RoadClass};

use crate::modes::{ClassRule, DirectedWay, bike, car, foot};
use crate::profile::Profile;
use crate::properties::{DirectionProperties, WayProperties};
use crate::tags::duration::parse_duration_s;
use crate::tags::{Context, Tags, VehicleAccess, class, hazards};

/// Returns the class of a way that is in use, or `None` if no profile can travel on it.
pub fn parse_usable_class(tags: &Tags<'_>) -> Option<RoadClass> {
    class::parse_road_class(tags).filter(|_| !class::is_out_of_use(tags))
}

/// Returns the classes whose ways `profile` can open whatever their access tags, with one bit for
/// each discriminant. Storing the other classes would double the size of a city's car map.
pub fn get_complete_classes(profile: &Profile) -> u32 {
    use RoadClass::*;
    let is_complete = |class: &&RoadClass| match profile.mode() {
        Mode::Car if matches!(class, Steps | Elevator | Corridor) => false,
        _ if profile.opened_classes.contains(class) => true,
        Mode::Car => car::CLASS_DEFAULTS.iter().any(|(listed, ..)| listed == *class),
        Mode::Bike | Mode::Foot => !matches!(class, Motorway | MotorwayLink),
    };
    RoadClass::ALL.iter().filter(is_complete).fold(0, |mask, &class| mask | 1 << class as u32)
}

/// Returns the properties of a way of `class` under `profile`, without its rules.
pub fn evaluate_way(
    profile: &Profile,
    context: &Context,
    tags: &Tags<'_>,
    class: RoadClass,
) -> WayProperties {
    let rule = &profile.class_rules[class as usize];
    let ways =
        Direction::BOTH.map(|direction| DirectedWay { tags, class, direction, context: *context });
    let mut directions = ways.each_ref().map(|way| match context.mode {
        Mode::Car => evaluate_motor_vehicle(way, rule),
        Mode::Bike => bike::evaluate_direction(way, rule),
        Mode::Foot => foot::evaluate_direction(way, rule),
    });

    let flags = class::parse_flags(tags, class)
        | Flags::TOLL.keep_if(class::has_toll(tags, context.get_access_keys()));
    let is_complete = get_complete_classes(profile) >> class as u32 & 1 == 1;
    let is_hazardous = !class.is_ferry_or_shuttle() && hazards::is_hazardous(tags);
    let min_access = [0, 1].map(|index| {
        let (properties, way) = (&mut directions[index], &ways[index]);
        let general_mode =
            if properties.flags.contains(Flags::PUSHED) { Mode::Foot } else { context.mode };
        let general_access = way.to_unlimited(general_mode).parse_oneway_access();
        let min_access = match properties.access {
            Access::Closed if !is_complete => Access::Closed,
            _ if context.mode == Mode::Car => general_access.min(way.parse_oneway_access()),
            _ => general_access,
        };
        if rule.is_excluded() || is_hazardous {
            properties.access = Access::Closed;
        }
        properties.cap_speed(rule.max_speed_kmh);
        properties.flags = properties.flags | flags;
        min_access
    });

    // `duration` applies only to ferries, shuttle trains and movable bridges.
    let uses_duration = class.is_ferry_or_shuttle() || flags.contains(Flags::MOVABLE);
    let duration_s = if uses_duration { parse_duration_s(tags) } else { None };
    WayProperties {
        class,
        directions,
        duration: duration_s.map(Centiseconds::from_seconds),
        min_access,
    }
}

/// Evaluates `way` for its vehicle. A restriction that does not bind every vehicle is separate from
/// the access level, so that no rule lifts it, and an error can name it.
fn evaluate_motor_vehicle(way: &DirectedWay<'_>, rule: &ClassRule) -> DirectionProperties {
    let own = car::evaluate_direction(way, rule);
    let general_access = car::resolve_access(&way.to_unlimited(Mode::Car), rule);
    let mut vehicle_access = VehicleAccess::parse(way.tags, Some(way.direction), &way.context);
    vehicle_access.restrict_by_access(own.access, general_access);
    DirectionProperties { access: own.access.min(general_access), vehicle_access, ..own }
}

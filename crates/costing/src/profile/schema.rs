//! Validates the top level of a document, and its tables of classes, vehicle and turns.

use std::path::Path;

use wayline_graph::{Access, Mode, RoadClass};

use super::area_schema::parse_areas;
use super::document::{Field, Fields, Node, Value, parse_optional};
use super::rule_schema::{RuleTarget, parse_rules};
use super::{Profile, TurnOverrides, Vehicle};
use crate::tags::access::parse_access_value;

const PROFILE_KEYS: &[&str] = &[
    "base",
    "max_speed",
    "distance_cost_s_per_km",
    "climbing_power_w",
    "speeds",
    "access",
    "vehicle",
    "turns",
    "rules",
    "node_rules",
    "areas",
];
const ACCESS_LEVELS: &[&str] = &["yes", "discouraged", "destination", "private", "no"];

/// Converts `root` to a profile. Paths of areas are relative to `directory`, and are errors if it is
/// `None`.
pub fn parse_profile(name: &str, root: &Node, directory: Option<&Path>) -> Result<Profile, String> {
    let fields = Field::from_root(root).parse_table("key", PROFILE_KEYS)?;
    let names = Profile::list_names();
    let base =
        fields.get("base").ok_or_else(|| format!("base is missing; set it to one of {names:?}"))?;
    let mut profile = base.parse_name(Profile::named, &names)?;
    profile.name = name.into();
    profile.base_line = base.node.line;

    profile.max_speed_kmh = parse_optional(&fields, "max_speed", parse_speed_kmh)?;
    profile.class_speeds_kmh = parse_class_table(&fields, "speeds", parse_speed_kmh)?;
    profile.class_access = parse_class_table(&fields, "access", parse_access)?;
    apply_class_overrides(&mut profile);

    if let Some(field) = fields.get("distance_cost_s_per_km") {
        profile.distance_cost_s_per_km = field.parse_in_range(0.0..=100_000.0, " s/km")?;
    }
    if let Some(field) = fields.get("climbing_power_w") {
        if profile.mode() != Mode::Bike {
            return Err(field.format_error("it applies only to a bike; remove it"));
        }
        profile.climbing_power_w = Some(field.parse_in_range(1.0..=2_000.0, " W")?);
    }
    if let Some(field) = fields.get("vehicle") {
        profile.vehicle = parse_vehicle(field, profile.mode())?;
    }
    if let Some(field) = fields.get("turns") {
        profile.turns = parse_turns(field)?;
    }
    if let Some(field) = fields.get("areas") {
        profile.areas = parse_areas(field, directory)?;
    }
    if let Some(field) = fields.get("rules") {
        parse_rules(field, RuleTarget::Way, &profile.areas, &mut profile.rules)?;
    }
    if let Some(field) = fields.get("node_rules") {
        parse_rules(field, RuleTarget::Node, &[], &mut profile.node_rules)?;
    }
    Ok(profile)
}

pub fn parse_speed_kmh(field: &Field<'_>) -> Result<f64, String> {
    field.parse_in_range(0.5..=300.0, " km/h").map_err(|message| match field.node.value {
        Value::Number(0.0) => format!("{message} (to close roads, set their access to \"no\")"),
        _ => message,
    })
}

pub fn parse_access(field: &Field<'_>) -> Result<Access, String> {
    match field.node.value {
        Value::Boolean(true) => Ok(Access::Open),
        Value::Boolean(false) => Ok(Access::Closed),
        _ => field.parse_name(parse_access_value, ACCESS_LEVELS),
    }
}

pub fn list_class_names() -> Vec<&'static str> {
    RoadClass::ALL.iter().map(|class| class.name()).collect()
}

/// Parses the table `key`, whose keys are road classes. The result is sorted by class name.
fn parse_class_table<T>(
    fields: &Fields<'_>,
    key: &str,
    parse_value: fn(&Field<'_>) -> Result<T, String>,
) -> Result<Vec<(RoadClass, T)>, String> {
    let Some(table) = fields.get(key) else { return Ok(Vec::new()) };
    (table.parse_table("road class", &list_class_names())?.iter())
        .filter_map(|(name, field)| Some((RoadClass::from_name(name)?, field)))
        .map(|(class, field)| Ok((class, parse_value(field)?)))
        .collect()
}

/// Updates the fields that are derived from `max_speed`, `[speeds]` and `[access]`.
fn apply_class_overrides(profile: &mut Profile) {
    profile.has_class_overrides =
        !profile.class_speeds_kmh.is_empty() || !profile.class_access.is_empty();
    for &(class, speed_kmh) in &profile.class_speeds_kmh {
        let rule = &mut profile.class_rules[class as usize];
        (rule.speed_kmh, rule.max_speed_kmh) = (speed_kmh, speed_kmh);
    }
    for &(class, access) in &profile.class_access {
        let rule = &mut profile.class_rules[class as usize];
        (rule.access, rule.has_custom_access) = (access, true);
        if !rule.is_excluded() {
            profile.opened_classes.push(class);
        }
    }
    if let Some(max_speed_kmh) = profile.max_speed_kmh {
        // The speed of a ferry or shuttle train does not depend on the vehicle that it carries.
        for class in RoadClass::ALL.iter().filter(|class| !class.is_ferry_or_shuttle()) {
            let rule = &mut profile.class_rules[*class as usize];
            rule.speed_kmh = rule.speed_kmh.min(max_speed_kmh);
            rule.max_speed_kmh = rule.max_speed_kmh.min(max_speed_kmh);
        }
    }
}

fn parse_vehicle(table: &Field<'_>, mode: Mode) -> Result<Vehicle, String> {
    let keys = ["height_m", "width_m", "length_m", "weight_t", "axle_load_t", "hazmat"];
    let fields = table.parse_table("key", &keys)?;
    if mode != Mode::Car && !fields.is_empty() {
        return Err(table.format_error(format_args!(
            "a vehicle needs base = \"car\" or \"truck\", and base is {:?}; remove the table",
            mode.name()
        )));
    }
    let parse_size = |key, max_size: f64, unit: &str| {
        parse_optional(&fields, key, |field| {
            let expected = format!("above 0 and up to {max_size} {unit}");
            field.parse_number(|size| size > 0.0 && size <= max_size, expected)
        })
    };
    let hazmat = parse_optional(&fields, "hazmat", |field| match field.node.value {
        Value::Boolean(hazmat) => Ok(hazmat),
        _ => Err(field.format_value_error("expected true or false, without quotes")),
    })?;
    Ok(Vehicle {
        height_m: parse_size("height_m", wayline_graph::Vehicle::MAX_METRES, "metres")?,
        width_m: parse_size("width_m", wayline_graph::Vehicle::MAX_METRES, "metres")?,
        length_m: parse_size("length_m", wayline_graph::Vehicle::MAX_METRES, "metres")?,
        weight_t: parse_size("weight_t", wayline_graph::Vehicle::MAX_TONNES, "tonnes")?,
        axle_load_t: parse_size("axle_load_t", wayline_graph::Vehicle::MAX_TONNES, "tonnes")?,
        hazmat: hazmat.unwrap_or(false),
    })
}

fn parse_turns(table: &Field<'_>) -> Result<TurnOverrides, String> {
    let keys = ["u_turn_s", "right_angle_s", "across_traffic_s", "traffic_signals_s"];
    let fields = table.parse_table("key", &keys)?;
    let parse_seconds =
        |key| parse_optional(&fields, key, |field| field.parse_in_range(0.0..=3_600.0, " seconds"));
    Ok(TurnOverrides {
        u_turn_s: parse_seconds("u_turn_s")?,
        right_angle_s: parse_seconds("right_angle_s")?,
        across_traffic_s: parse_seconds("across_traffic_s")?,
        traffic_signals_s: parse_seconds("traffic_signals_s")?,
    })
}

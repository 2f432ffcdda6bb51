//! `maxspeed`, and the zone tags that imply it.

use std::ops::RangeInclusive;

use wayline_graph::{Direction, RoadClass};

use super::conditional::{Validity, evaluate_clauses};
use super::context::Context;
use super::syntax::{
    ValueTable, get_direction_suffix, get_directional_values, lookup_value, split_leading_number,
    split_list,
};
use super::view::Tags;
use super::{derived, oneway};
use crate::country::speed_limits::{
    MAX_MEDIUM_WEIGHT_KG, MEDIUM_WEIGHT_COUNTRIES, MILE_KM, SpeedLimits, WALKING_KMH, Zone,
};

/// The parsed value of `maxspeed=none`.
pub const NO_SPEED_LIMIT: f64 = f64::INFINITY;
/// A limit outside this range is treated as a tagging error.
const VALID_LIMITS_KMH: RangeInclusive<f64> = 3.0..=200.0;

const KMH_PER_UNIT: ValueTable<f64> =
    &[(1.0, &["km/h", "kmh", "kph"]), (MILE_KM, &["mph"]), (1.852, &["knots"])];

/// The zones whose limit is the same everywhere.
const FIXED_ZONES_KMH: ValueTable<f64> = &[
    (30.0, &["bicycle_road", "cyclestreet"]),
    (30.0 * MILE_KM, &["nsl_restricted"]),
    (60.0 * MILE_KM, &["nsl_single", "national"]),
    (70.0 * MILE_KM, &["nsl_dual"]),
    (WALKING_KMH, &["walk"]),
];
const ZONE_NAMES: ValueTable<Zone> = &[
    (Zone::LivingStreet, &["living_street"]),
    (Zone::Urban, &["urban"]),
    (Zone::Rural, &["rural"]),
    (Zone::Expressway, &["trunk", "expressway"]),
    (Zone::Motorway, &["motorway"]),
];

/// Returns the legal speed limit in `direction`. Without a valid `maxspeed`, it comes from a zone tag.
pub fn parse_legal_limit_kmh(tags: &Tags<'_>, direction: Direction) -> Option<f64> {
    let keys = ["maxspeed", "maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic"];
    keys.into_iter().find_map(|key| parse_directional_speed_kmh(tags, key, direction))
}

/// Returns the lower of the legal and the advisory speed limit in `direction`.
pub fn parse_speed_limit_kmh(tags: &Tags<'_>, direction: Direction) -> Option<f64> {
    let advisory_kmh = parse_directional_speed_kmh(tags, "maxspeed:advisory", direction);
    parse_legal_limit_kmh(tags, direction).into_iter().chain(advisory_kmh).reduce(f64::min)
}

/// Returns the tagged limit in `direction` that applies to this vehicle and not to all.
pub fn parse_vehicle_limit_kmh(
    tags: &Tags<'_>,
    direction: Direction,
    context: &Context,
) -> Option<f64> {
    let hgv_key = context.vehicle.is_heavy().then_some("maxspeed:hgv");
    let hazmat_key = (context.vehicle.has_hazmat != 0).then_some("maxspeed:hazmat");
    let keys = hgv_key.into_iter().chain(hazmat_key);
    let conditional_tags = keys.clone().chain(["maxspeed"]).flat_map(|key| {
        ["", get_direction_suffix(direction)]
            .map(|suffix| tags.get_joined([key, suffix, ":conditional"]))
    });
    let conditional_limits = conditional_tags
        .flat_map(|text| evaluate_clauses(text, context))
        .filter(|&(_, validity)| validity == Validity::Always)
        .filter_map(|(value, _)| parse_speed_kmh(value));
    let limits = keys.filter_map(|key| parse_directional_speed_kmh(tags, key, direction));
    limits.chain(conditional_limits).reduce(f64::min)
}

/// Returns the default limit of the way's country, if it is known and no tag gives a legal limit.
pub fn estimate_limit_kmh(
    tags: &Tags<'_>,
    class: RoadClass,
    direction: Direction,
    context: &Context,
) -> Option<f64> {
    let (limits, zone) = find_country_zone(tags, class, context)?;
    let is_tagged = parse_legal_limit_kmh(tags, direction).is_some();
    (!is_tagged).then(|| limits.get_kmh(zone))
}

/// Returns the limit that the way's country sets for a heavy goods vehicle, even where `maxspeed`
/// is higher. Only `maxspeed:hgv` replaces it.
pub fn find_hgv_limit_kmh(
    tags: &Tags<'_>,
    class: RoadClass,
    direction: Direction,
    context: &Context,
) -> Option<f64> {
    if !context.vehicle.is_heavy()
        || parse_directional_speed_kmh(tags, "maxspeed:hgv", direction).is_some()
    {
        return None;
    }
    let (limits, zone) = find_country_zone(tags, class, context)?;
    let is_medium_weight = context.vehicle.size.weight_kg <= MAX_MEDIUM_WEIGHT_KG
        && tags.has_value(derived::COUNTRY, MEDIUM_WEIGHT_COUNTRIES);
    // Only a dual carriageway has a sign above the rural limit.
    let is_signed_expressway = oneway::is_one_way(tags, class, context)
        && parse_legal_limit_kmh(tags, direction) > Some(limits.get_kmh(Zone::Rural));
    Some(limits.get_hgv_kmh(match zone {
        _ if is_medium_weight => Zone::Motorway,
        _ if is_signed_expressway => zone.max(Zone::Expressway),
        _ => zone,
    }))
}

/// Returns the limits of the way's country, and the zone that the way is most likely in.
fn find_country_zone(
    tags: &Tags<'_>,
    class: RoadClass,
    context: &Context,
) -> Option<(&'static SpeedLimits, Zone)> {
    use RoadClass::*;
    let codes = [derived::REGION, derived::COUNTRY].map(|key| tags.get(key).unwrap_or_default());
    let is_major = matches!(class, Trunk | TrunkLink) || tags.has_value("motorroad", &["yes"]);
    let zone = match class {
        Ferry | ShuttleTrain => return None,
        Motorway | MotorwayLink => Zone::Motorway,
        LivingStreet => Zone::LivingStreet,
        _ if is_major && oneway::is_one_way(tags, class, context) => Zone::Expressway,
        _ if is_major => Zone::Rural,
        Residential | Service | Pedestrian => Zone::Urban,
        _ if tags.has_value("lit", &["yes"]) => Zone::Urban,
        _ => Zone::Rural,
    };
    Some((SpeedLimits::find(codes)?, zone))
}

fn parse_directional_speed_kmh(tags: &Tags<'_>, key: &str, direction: Direction) -> Option<f64> {
    get_directional_values(tags, key, direction).find_map(parse_speed_kmh)
}

/// Parses a `maxspeed` value, such as `50`, `20 mph` or `DE:urban`. For a list of values or lanes,
/// returns the minimum.
pub fn parse_speed_kmh(value: &str) -> Option<f64> {
    // Nearly every value is a plain integer, which needs no allocation.
    if let Ok(kmh) = value.parse::<u8>().map(f64::from) {
        return VALID_LIMITS_KMH.contains(&kmh).then_some(kmh);
    }
    split_list(&value.to_lowercase().replace('|', ";")).filter_map(parse_item).reduce(f64::min)
}

fn parse_item(item: &str) -> Option<f64> {
    match item.split_once(':') {
        Some((region, zone)) => parse_zone(region, zone),
        None if item == "none" => Some(NO_SPEED_LIMIT),
        None if item == "walk" => Some(WALKING_KMH),
        None => parse_number(item, 1.0),
    }
}

/// Parses a number with a unit into km/h. A number without one is multiplied by `default_unit_kmh`.
fn parse_number(text: &str, default_unit_kmh: f64) -> Option<f64> {
    let (number, unit) = split_leading_number(text)?;
    let unit_kmh =
        if unit.is_empty() { default_unit_kmh } else { lookup_value(KMH_PER_UNIT, unit)? };
    let kmh = number * unit_kmh;
    VALID_LIMITS_KMH.contains(&kmh).then_some(kmh)
}

/// Returns the limit in km/h of `zone` in `region`, which is a code such as `de` or `be-vlg`.
fn parse_zone(region: &str, zone: &str) -> Option<f64> {
    let country = region.split('-').next()?;
    if let Some(zone) = lookup_value(ZONE_NAMES, zone) {
        let limits = SpeedLimits::find([region, country]);
        return Some(limits.unwrap_or(&SpeedLimits::TYPICAL).get_kmh(zone));
    }
    // The zone may contain its limit: `DE:zone30`, `DE:zone:30` or `DE:30`.
    let unit_kmh = if ["gb", "uk", "us"].contains(&country) { MILE_KM } else { 1.0 };
    lookup_value(FIXED_ZONES_KMH, zone)
        .or_else(|| parse_number(zone.trim_start_matches("zone").trim_start_matches(':'), unit_kmh))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_every_format() {
        let cases = [
            ("50", 50.0),
            ("50 km/h", 50.0),
            ("7,5", 7.5),
            ("20 mph", 32.2),
            ("20MPH", 32.2),
            ("10 knots", 18.5),
            ("walk", 7.0),
            ("DE:urban", 50.0),
            ("RU:urban", 60.0),
            ("DE:rural", 100.0),
            ("BE-VLG:rural", 70.0),
            ("BE-WAL:motorway", 120.0),
            ("GB:nsl_single", 96.6),
            ("DE:zone30", 30.0),
            ("DE:zone:30", 30.0),
            ("GB:zone20", 32.2),
            ("70; 50", 50.0),
            ("signals;80", 80.0),
            ("100|80", 80.0),
        ];
        for (value, expected_kmh) in cases {
            assert_eq!(
                parse_speed_kmh(value).map(|kmh| (kmh * 10.0).round() / 10.0),
                Some(expected_kmh),
                "{value}"
            );
        }
        assert_eq!(
            [parse_speed_kmh("none"), parse_speed_kmh("DE:motorway")],
            [Some(NO_SPEED_LIMIT); 2]
        );
        for invalid in
            ["", "0", "-30", "9999", "NaN", "inf", "fast", "50 furlongs", "DE:", "signals"]
        {
            assert_eq!(parse_speed_kmh(invalid), None, "{invalid}");
        }
    }
}

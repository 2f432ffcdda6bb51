//! Parses a trace from GeoJSON: line strings, or one feature per point.

use geojson::{Feature, GeoJson, GeometryValue, JsonObject, Position};
use serde_json::Value;
use wayline_graph::LonLat;

use super::fix::{ACCURACY_NAMES, Fix, TIME_NAMES, parse_accuracy_m};
use super::time;
use crate::geojson_document::parse_geojson;
use crate::table::normalize_column_name;

/// Additional names of the array properties that have one entry per position of a line.
const TIME_ARRAY_NAMES: &[&str] = &["coordtimes", "times", "timestamps"];
const ACCURACY_ARRAY_NAMES: &[&str] = &["accuracies"];

/// Returns the fixes of all lines, or of the points if there is no line. In a file with a line,
/// points are only markers.
pub fn parse(text: &str) -> Result<Vec<Fix>, String> {
    let features = match parse_geojson(text, "give GeoJSON with a line or points")? {
        GeoJson::Geometry(geometry) => vec![Feature::from(geometry)],
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::FeatureCollection(collection) => collection.features,
    };
    let (mut line_fixes, mut point_fixes) = (Vec::new(), Vec::new());
    for (feature_number, Feature { geometry, properties, .. }) in (1..).zip(features) {
        let (fixes, positions) = match geometry.map(|geometry| geometry.value) {
            Some(GeometryValue::Point { coordinates }) => (&mut point_fixes, vec![coordinates]),
            Some(GeometryValue::MultiPoint { coordinates }) => (&mut point_fixes, coordinates),
            Some(GeometryValue::LineString { coordinates }) => (&mut line_fixes, coordinates),
            Some(GeometryValue::MultiLineString { coordinates }) => {
                (&mut line_fixes, coordinates.concat())
            }
            Some(_) => {
                return Err(format!(
                    "feature {feature_number} is neither a line nor a point; remove it"
                ));
            }
            None => continue,
        };
        append_fixes(&positions, &properties.unwrap_or_default(), fixes)
            .map_err(|cause| format!("feature {feature_number}: {cause}"))?;
    }
    Ok(if line_fixes.is_empty() { point_fixes } else { line_fixes })
}

/// Appends a fix for each of `positions`, with its time and accuracy from `properties`.
fn append_fixes(
    positions: &[Position],
    properties: &JsonObject,
    fixes: &mut Vec<Fix>,
) -> Result<(), String> {
    let position_count = positions.len();
    let times = find_array_property(properties, [TIME_ARRAY_NAMES, TIME_NAMES], position_count)?;
    let accuracies =
        find_array_property(properties, [ACCURACY_ARRAY_NAMES, ACCURACY_NAMES], position_count)?;
    // A scalar accuracy applies to a whole line, but a line's scalar time is only its start time, and is ignored.
    let time = find_scalar_property(properties, TIME_NAMES).filter(|_| position_count == 1);
    let accuracy = find_scalar_property(properties, ACCURACY_NAMES);
    for (index, position) in positions.iter().enumerate() {
        let [lon, lat, ..] = *position.as_slice() else {
            return Err(
                "a position has fewer than two numbers; give its longitude and latitude".into()
            );
        };
        fixes.push(Fix {
            position: LonLat::new(lon, lat),
            time_s: time::parse_time_s(&format_value(times.get(index).copied().or(time)))?,
            accuracy_m: parse_accuracy_m(&format_value(
                accuracies.get(index).copied().or(accuracy),
            ))?,
        });
    }
    Ok(())
}

/// Returns the values of the properties with one of `names`, including those that GPX converters
/// nest under `coordinateProperties`.
fn find_properties<'a>(properties: &'a JsonObject, names: &[&str]) -> Vec<&'a Value> {
    let nested = properties.get("coordinateProperties").and_then(Value::as_object);
    let all_properties = nested.into_iter().flatten().chain(properties);
    all_properties
        .filter(|(key, _)| names.contains(&normalize_column_name(key).as_str()))
        .map(|(_, value)| value)
        .collect()
}

fn find_scalar_property<'a>(properties: &'a JsonObject, names: &[&str]) -> Option<&'a Value> {
    find_properties(properties, names).into_iter().find(|value| !value.is_array())
}

/// Returns the entries of the array property with any of the given names, which must have `position_count`
/// of them. The result is empty if there is no such property.
fn find_array_property<'a>(
    properties: &'a JsonObject,
    [array_names, scalar_names]: [&[&str]; 2],
    position_count: usize,
) -> Result<Vec<&'a Value>, String> {
    let Some(array) = find_properties(properties, &[array_names, scalar_names].concat())
        .into_iter()
        .find_map(Value::as_array)
    else {
        return Ok(Vec::new());
    };
    // A `MultiLineString` has one nested array per line.
    let parts = array
        .iter()
        .map(|entry| entry.as_array().map_or(std::slice::from_ref(entry), Vec::as_slice));
    match Vec::from_iter(parts.flatten()) {
        entries if entries.len() == position_count => Ok(entries),
        entries => Err(format!(
            "the geometry has {position_count} positions, but the array of {} values has {}; give one for each",
            scalar_names[0],
            entries.len()
        )),
    }
}

/// Formats `value` as a CSV field would have it: empty if it is absent or null.
fn format_value(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
    }
}

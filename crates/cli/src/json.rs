//! Converts results to JSON and GeoJSON.

use std::io::Write;

use serde::Serialize;
use serde_json::{Map, Value, json};
use wayline::explain::Explanation;
use wayline::{Waypoint, results};

/// Writes `value` as one line of JSON.
pub fn write_value(out: &mut dyn Write, value: &impl Serialize) -> anyhow::Result<()> {
    Ok(writeln!(out, "{}", crate::text::to_printable_json(value))?)
}

pub fn from_waypoint(waypoint: &Waypoint) -> Value {
    let mut object = json!(results::Waypoint::from(waypoint));
    object.as_object_mut().into_iter().for_each(trim_waypoint);
    object
}

/// Rounds the snap distance to centimetres, and removes the fields that do not apply to the map.
fn trim_waypoint(fields: &mut Map<String, Value>) {
    if !fields.contains_key("location") {
        fields.retain(|name, _| !matches!(name.as_str(), "snap_distance_m" | "moved"));
    }
    if let Some(distance) = fields.get_mut("snap_distance_m") {
        *distance = distance.as_f64().map(|metres| (metres * 100.0).round() / 100.0).into();
    }
    if fields.get("node_id").is_some_and(Value::is_string) {
        fields.shift_remove("way_id");
    }
}

pub fn from_route(route: &results::Route) -> Value {
    let mut object = json!(route);
    object.as_object_mut().into_iter().for_each(trim_route);
    object
}

/// Trims the waypoints of a route. On an edge list, `way_ids` is renamed to `edge_ids`. On other
/// maps, legs have no `cost`.
fn trim_route(fields: &mut Map<String, Value>) {
    iter_objects(&mut fields["waypoints"]).for_each(trim_waypoint);
    if fields.contains_key("nodes") {
        let rename_field =
            |(name, value)| (if name == "way_ids" { "edge_ids".into() } else { name }, value);
        *fields = std::mem::take(fields).into_iter().map(rename_field).collect();
    } else {
        iter_objects(&mut fields["legs"]).for_each(|leg| _ = leg.shift_remove("cost"));
    }
}

/// Converts `trip` to its route's object, in which the trip's fields are added or take precedence.
pub fn from_trip(trip: &results::Trip) -> Value {
    let mut object = json!(trip);
    if let Value::Object(fields) = &mut object {
        let route = take_route(fields);
        *fields = route.into_iter().chain(std::mem::take(fields)).collect();
    }
    object
}

/// Converts `trace` to JSON. Each matching is followed by its route's fields, except for those that
/// describe a shortest-path search.
pub fn from_matched_trace(trace: &results::MatchedTrace) -> Value {
    let mut object = json!(trace);
    for (fields, matching) in iter_objects(&mut object["matchings"]).zip(&trace.matchings) {
        let mut route = take_route(fields);
        route.retain(|name, _| !matches!(name.as_str(), "algorithm" | "settled" | "optimal"));
        fields["confidence"] = ((matching.confidence * 1e3).round() / 1e3).into();
        fields.extend(route);
    }
    object
}

/// Converts `explanation` to JSON, with its tags as an object.
pub fn from_explanation(explanation: &Explanation) -> Value {
    let mut object = json!(explanation);
    object["tags"] = explanation.tags.iter().cloned().collect();
    object
}

/// Removes `route` from `fields`, and returns its trimmed fields.
fn take_route(fields: &mut Map<String, Value>) -> Map<String, Value> {
    let Some(Value::Object(mut route)) = fields.shift_remove("route") else {
        unreachable!("a trip or matching has a route")
    };
    trim_route(&mut route);
    route
}

fn iter_objects(array: &mut Value) -> impl Iterator<Item = &mut Map<String, Value>> {
    array.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
}

/// Converts a route's JSON object to a GeoJSON feature. Its fields other than `geometry` become the
/// properties.
pub fn to_route_feature(mut properties: Value) -> Value {
    let geometry = properties.as_object_mut().and_then(|object| object.shift_remove("geometry"));
    json!({"type": "Feature", "geometry": geometry, "properties": properties})
}

pub fn to_waypoint_feature(waypoint: &Waypoint) -> Value {
    let mut properties = from_waypoint(waypoint);
    let location = properties.as_object_mut().and_then(|object| object.shift_remove("location"));
    json!({"type": "Feature", "geometry": {"type": "Point", "coordinates": location}, "properties": properties})
}

pub fn to_feature_collection(features: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "FeatureCollection", "features": Value::from_iter(features)})
}

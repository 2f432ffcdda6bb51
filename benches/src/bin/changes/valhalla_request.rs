//! Builds Valhalla's requests. None of them asks for directions.

use geo::Rect;
use serde_json::{Value, json};
use wayline::{LonLat, Mode};

pub fn build_route_request(mode: Mode, endpoints: &[LonLat]) -> Value {
    build_request(mode, json!({"locations": to_locations(endpoints)}))
}

pub fn build_matrix_request(mode: Mode, sources: &[LonLat], targets: &[LonLat]) -> Value {
    build_request(mode, json!({"sources": to_locations(sources), "targets": to_locations(targets)}))
}

pub fn add_avoided_area(mut request: Value, area: Rect) -> Value {
    let ring = Vec::from_iter(area.to_polygon().exterior().coords().map(|coord| coord.x_y()));
    request["exclude_polygons"] = json!([ring]);
    request
}

/// Adds the nearest equivalent of [`crate::variant::Variant::Exclusion`], which is a penalty:
/// Valhalla's default configuration allows no hard exclusions.
pub fn add_exclusion(mut request: Value) -> Value {
    request["costing_options"] =
        json!({"auto": {"use_highways": 0}, "bicycle": {"avoid_bad_surfaces": 1}});
    request
}

/// Selects the truck costing, with the size of wayline's truck.
pub fn use_truck_costing(mut request: Value) -> Value {
    request["costing"] = json!("truck");
    request["costing_options"] = json!({"truck":
        {"height": 4.0, "width": 2.55, "length": 16.5, "weight": 40.0, "axle_load": 11.5}});
    request
}

fn build_request(mode: Mode, mut fields: Value) -> Value {
    fields["costing"] = json!(if mode == Mode::Car { "auto" } else { "bicycle" });
    fields["directions_type"] = json!("none");
    fields
}

fn to_locations(points: &[LonLat]) -> Value {
    points.iter().map(|point| json!({"lon": point.lon, "lat": point.lat})).collect()
}

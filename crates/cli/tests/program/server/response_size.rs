//! The response size limit, `--max-reply-mb`.

use serde_json::json;

use super::{A, B, Server, build_city_map};

/// Returns `count` coordinates that alternate between `A` and `B`, joined by semicolons.
fn make_alternating_coordinates(count: usize) -> String {
    Vec::from_iter([A, B].into_iter().cycle().take(count)).join(";")
}

#[test]
fn every_service_rejects_a_response_over_the_size_limit() {
    let cli = build_city_map();
    let limited_server = Server::start(&cli, "city.wayline --max-reply-mb 1");
    let default_server = Server::start(&cli, "city.wayline");
    let minutes = Vec::from_iter((10..30).map(|limit: u32| limit.to_string())).join(",");
    for target in [
        format!("/route/v1/car/{}?overview=false", make_alternating_coordinates(500)),
        format!("/route/v1/car/{}?steps=true&annotations=true", make_alternating_coordinates(200)),
        format!("/table/v1/car/{}", make_alternating_coordinates(600)),
        format!("/match/v1/car/{}?steps=true", make_alternating_coordinates(2_000)),
        format!("/trip/v1/car/{}?steps=true&annotations=true", make_alternating_coordinates(1_000)),
        format!("/isochrone/v1/car/{A}?roads=true&minutes={minutes}"),
    ] {
        let response = limited_server.get(&target).parse_json();
        assert_eq!(response["code"], "TooBig", "{target:.15} {}", target.len());
        assert!(response["detail"].as_str().unwrap().contains("--max-reply-mb"), "{response}");
        default_server.get_ok(&target);
    }
    limited_server.get_route("steps=true");
}

#[test]
fn request_that_exceeds_its_cost_class_still_succeeds() {
    // A short route of 10 points is in the smallest cost class, which limits responses to 4 MiB.
    let cli = crate::CliHarness::new();
    let vertices = Vec::from_iter((0..30_000).map(|index| [f64::from(index) * 1e-5, 0.0]));
    let layer =
        json!({"type": "Feature", "geometry": {"type": "LineString", "coordinates": vertices}});
    cli.write_file("line.geojson", layer.to_string());
    let coordinates = ["0,0", "0.29,0"].repeat(5).join(";");
    let target = format!("/route/v1/car/{coordinates}?overview=full&geometries=geojson");
    let response = Server::start(&cli, "line.geojson").get_ok(&target);
    assert_eq!(response["routes"][0]["geometry"]["coordinates"].as_array().unwrap().len(), 261_001);
}

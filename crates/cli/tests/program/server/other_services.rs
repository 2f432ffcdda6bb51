//! The alternatives, isochrone, match and trip services, compared with the CLI or with a route.

use serde_json::{Value, json};

use super::{A, B, C, Server, build_city_map};

fn collect_field(objects: &Value, field: &str) -> Vec<Value> {
    objects.as_array().unwrap().iter().map(|object| object[field].clone()).collect()
}

#[test]
fn alternative_weights_equal_the_cli_costs() {
    let (cli, mut alternative_count) = (build_city_map(), 0);
    let server = Server::start(&cli, "city.wayline");
    for [from, to] in [[A, B], [B, A], [A, C], [C, B], ["24.9384,60.1699", "24.951,60.175"]] {
        let response = server.get_ok(&format!("/route/v1/car/{from};{to}?alternatives=3"));
        let best = cli.get_json(&format!(
            "route city.wayline --from {from} --to {to} --alternatives 3 --format json"
        ));
        let alternative_costs = collect_field(&best["alternatives"], "cost");
        alternative_count += alternative_costs.len();
        assert_eq!(
            collect_field(&response["routes"], "weight"),
            [vec![best["cost"].clone()], alternative_costs].concat()
        );
    }
    assert!(alternative_count > 0);
}

#[test]
fn isochrone_features_equal_the_cli_output() {
    let cli = build_city_map();
    let server = Server::start(&cli, "city.wayline");
    for (query, options) in [
        ("minutes=1,2&height=4.5", format!("--from {A} --minutes 1,2 --height 4.5")),
        ("metres=300&inbound=true&roads=true", format!("--to {A} --metres 300 --roads")),
    ] {
        let response = server.get_ok(&format!("/isochrone/v1/car/{A}?{query}"));
        let expected = cli.get_json(&format!("isochrone city.wayline {options}"));
        assert_eq!(
            [&response["type"], &response["features"]],
            [&expected["type"], &expected["features"]]
        );
        assert!(response["waypoints"][0]["way_id"].is_i64());
    }
}

#[test]
fn trip_lists_waypoints_in_request_order() {
    let cli = build_city_map();
    let server = Server::start(&cli, "city.wayline");
    let open_trip =
        server.get_ok(&format!("/trip/v1/car/{A};{B};{C}?roundtrip=false&source=first"));
    assert_eq!(collect_field(&open_trip["waypoints"], "waypoint_index"), [0, 2, 1]);
    let via_route = server.get_ok(&format!("/route/v1/car/{A};{C};{B}?continue_straight=false"));
    assert_eq!(open_trip["trips"][0], via_route["routes"][0]);
    assert_eq!(open_trip["waypoints"][1]["location"], via_route["waypoints"][2]["location"]);

    let round_trip =
        server.get_ok(&format!("/trip/v1/car/{A};{B};{C}?destination=last&steps=true"));
    assert_eq!(
        (
            collect_field(&round_trip["trips"][0]["legs"], "steps").len(),
            &round_trip["waypoints"][2]["waypoint_index"]
        ),
        (3, &json!(0))
    );
}

#[test]
fn match_returns_one_tracepoint_per_coordinate() {
    let cli = build_city_map();
    let server = Server::start(&cli, "city.wayline");
    let route = server.get_route("overview=full&geometries=geojson");
    let mut trace = route["geometry"]["coordinates"].as_array().unwrap().clone();
    trace.insert(5, json!([24.0, 60.0]));
    let (last_index, timestamps) =
        (trace.len() - 1, Vec::from_iter((0..trace.len()).map(|index| 10 * index)));
    let body = json!({"coordinates": trace, "timestamps": timestamps, "waypoints": [0, 9, last_index], "steps": true});
    let response = server.post("/match/v1/car", &body.to_string()).parse_json();

    let [matching] = &response["matchings"].as_array().unwrap()[..] else { panic!("{response}") };
    assert!(
        (matching["distance"].as_f64().unwrap() - route["distance"].as_f64().unwrap()).abs() < 5.0
    );
    assert!(matching["confidence"].as_f64().unwrap() > 0.5 && response["tracepoints"][5].is_null());
    let indices = collect_field(&response["tracepoints"], "waypoint_index");
    assert_eq!(
        [0, 1, 9, last_index].map(|index| indices[index].as_u64()),
        [Some(0), None, Some(1), Some(2)]
    );
    assert_eq!(collect_field(&matching["legs"], "steps").len(), 2);
}

//! Compatibility with the requests that OSRM's clients send.

use serde_json::{Value, json};

use super::{A, B, C, Server, build_city_map};

#[test]
fn waypoint_keys_are_in_osrm_order() {
    let server = Server::start(&build_city_map(), "city.wayline");
    for (service, has_hints, expected) in [
        ("trip", false, "waypoint_index trips_index name location distance way_id"),
        ("trip", true, "waypoint_index distance name location hint trips_index way_id"),
        ("route", false, "distance name location way_id"),
        ("route", true, "hint location name distance way_id"),
    ] {
        let response =
            server.get_ok(&format!("/{service}/v1/car/{A};{B}?generate_hints={has_hints}"));
        let keys = response["waypoints"][0].as_object().unwrap().keys().map(String::as_str);
        assert_eq!(Vec::from_iter(keys).join(" "), expected);
    }
}

#[test]
fn unsnappable_table_coordinate_has_null_cells() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let snapped_table = server.get_ok(&format!("/table/v1/car/{A};{B}"));
    let [outbound, inbound] =
        [&snapped_table["durations"][0][1], &snapped_table["durations"][1][0]];
    let table = server.get_ok(&format!("/table/v1/car/{A};26,61;{B}"));
    let expected = json!([[0.0, null, outbound], [null, null, null], [inbound, null, 0.0]]);
    assert_eq!(table["durations"], expected);
    assert_eq!(
        table["destinations"][1],
        json!({"hint": "", "location": [26.0, 61.0], "name": "", "distance": null, "way_id": null})
    );
    assert_eq!(table["sources"][2], snapped_table["sources"][1]);

    let unsnappable_destinations =
        format!("/table/v1/car/{A};26,61;27,61?sources=0&destinations=1;2");
    assert_eq!(server.get_ok(&unsnappable_destinations)["durations"], json!([[null, null]]));
    let estimated = server.get_ok(&format!("{unsnappable_destinations}&fallback_speed=10"));
    assert_eq!(estimated["fallback_speed_cells"], json!([[0, 0], [0, 1]]));
    let unsnappable_source = format!("/table/v1/car/26,61;{A};{B}?sources=0&destinations=1;2");
    assert_eq!(server.get(&unsnappable_source).parse_json()["code"], "NoSegment");
}

#[test]
fn single_map_is_selected_by_the_driving_profile() {
    let cli = build_city_map();
    cli.run_command("build city.osm.pbf --profile bike", 0);
    let server = Server::start(&cli, "city.bike.wayline");
    let get_code =
        |profile| server.get(&format!("/route/v1/{profile}/{A};{B}")).parse_json()["code"].take();
    assert_eq!(["driving", "bike"].map(get_code), ["Ok"; 2]);
    assert_eq!(["car", "walking"].map(get_code), ["InvalidUrl"; 2]);
}

#[test]
fn options_that_osrm_tolerates_are_accepted() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let assert_equivalent = |target: String, options: &str, expected_options: &str| {
        let [actual, expected]: [Value; 2] = [options, expected_options]
            .map(|options| server.get_ok(&format!("{target}?{options}")));
        assert_eq!(actual, expected, "{options}");
    };
    assert_equivalent(format!("/route/v1/car/{A};26,61"), "radiuses=;-1", "radiuses=;unlimited");
    assert_equivalent(format!("/trip/v1/car/{A};{B};{C}"), "waypoints=0;2", "");
    let options = "alternatives=true&continue_straight=false";
    assert_equivalent(format!("/match/v1/car/{A};{C}"), options, "");
    let body = format!(r#"{{"coordinates":[[{A}],[{B}]],"format":"json","radiuses":[-1,-1]}}"#);
    assert_eq!(server.post("/table/v1/car", &body).parse_json()["code"], "Ok");
}

#[test]
fn datasources_mark_segments_with_a_speed_override() {
    let cli = build_city_map();
    let get_annotation =
        |server: Server| server.get_route("annotations=true")["legs"][0]["annotation"].take();
    let before = get_annotation(Server::start(&cli, "city.wayline"));
    cli.write_file("speeds.csv", format!("{},{},15\n", before["nodes"][3], before["nodes"][4]));
    let after = get_annotation(Server::start(&cli, "city.wayline --speeds speeds.csv"));

    let sources = after["datasources"].as_array().unwrap();
    assert_eq!(Vec::from_iter((0..sources.len()).filter(|&index| sources[index] == 1)), [3]);
    // The segment is short, so the rounding of its length affects its speed.
    assert!((after["speed"][3].as_f64().unwrap() - 15.0 / 3.6).abs() < 0.1, "{after}");
    assert_eq!(before["metadata"], json!({"datasource_names": ["profile"]}));
    assert_eq!(after["metadata"], json!({"datasource_names": ["profile", "speeds"]}));
}

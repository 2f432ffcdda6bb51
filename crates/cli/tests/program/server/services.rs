//! The route, table and nearest services, and the request and response encodings.

use std::io::Read;

use serde_json::{Value, json};

use super::{A, B, C, Server, build_city_map};
use crate::CliHarness;

fn as_slice(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Returns the sum of `field` over the objects in `values`, rounded to two decimals.
fn sum_field(values: &Value, field: &str) -> f64 {
    (as_slice(values).iter().map(|object| object[field].as_f64().unwrap()).sum::<f64>() * 100.0)
        .round()
        / 100.0
}

fn decode_geometry(line: &Value, decimals: u32) -> Vec<(f64, f64)> {
    polyline::decode_polyline(line.as_str().unwrap(), decimals)
        .unwrap()
        .coords()
        .map(|coordinate| coordinate.x_y())
        .collect()
}

#[test]
fn route_equals_the_cli_route() {
    let cli = build_city_map();
    let server = Server::start(&cli, "city.wayline");
    cli.write_file("area.geojson", r#"{"type":"Polygon","coordinates":[[[24.944,60.17],[24.949,60.17],[24.949,60.173],[24.944,60.17]]]}"#);
    let baseline_route = server.get_route("");
    let way_id = &server.get_route("annotations=ways")["legs"][0]["annotation"]["ways"][40];
    for (options, arguments) in [
        ("", ""),
        (
            "exclude=tunnel,toll&height=3.8&weight=12",
            "--avoid tunnel,toll --height 3.8 --weight 12",
        ),
        ("avoid_area=24.944,60.17;24.949,60.17;24.949,60.173", "--avoid-area area.geojson"),
        (
            "close_street=kaivokatu&close_street=Mikonkatu",
            "--close-street Kaivokatu --close-street Mikonkatu",
        ),
        (&format!("close_way={way_id}"), &format!("--close-way {way_id}")),
    ] {
        let expected = cli
            .get_json(&format!("route city.wayline --from {A} --to {B} --format json {arguments}"));
        let route = server.get_route(options);
        assert_eq!(
            ["distance", "duration", "weight"].map(|key| &route[key]),
            ["distance_m", "duration_s", "cost"].map(|key| &expected[key])
        );
        assert!(
            !options.starts_with("close") || route["weight"] != baseline_route["weight"],
            "{options}"
        );
    }
}

#[test]
fn all_geometry_encodings_describe_the_same_line() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let full_geometry =
        server.get_route("overview=full&geometries=geojson")["geometry"]["coordinates"].take();
    let full_geometry: Vec<(f64, f64)> = serde_json::from_value(full_geometry).unwrap();
    for (options, decimals) in [("overview=full", 5), ("overview=full&geometries=polyline6", 6)] {
        let line = decode_geometry(&server.get_route(options)["geometry"], decimals);
        let is_near =
            |(a, b): (&(f64, f64), &(f64, f64))| (a.0 - b.0).abs().max((a.1 - b.1).abs()) < 6e-6;
        assert!(line.len() == full_geometry.len() && line.iter().zip(&full_geometry).all(is_near));
    }
    let simplified = decode_geometry(&server.get_route("geometries=polyline6")["geometry"], 6);
    assert!(
        simplified.len() < full_geometry.len() / 2
            && simplified.iter().all(|point| full_geometry.contains(point))
    );
    assert_eq!(server.get_route("overview=false").get("geometry"), None);
    assert_eq!(
        server.get_route("overview=by_legs")["legs"][0]["geometry"],
        server.get_route("overview=full")["geometry"]
    );
}

#[test]
fn steps_and_annotations_are_consistent_with_their_leg() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let default_leg = &server.get_route("")["legs"][0];
    assert_eq!((&default_leg["summary"], &default_leg["steps"]), (&json!(""), &json!([])));

    let route = server.get_route("steps=true&annotations=true&overview=full");
    let (leg, point_count) = (&route["legs"][0], decode_geometry(&route["geometry"], 5).len());
    assert_eq!(sum_field(&leg["steps"], "duration"), leg["duration"]);
    assert!(leg["summary"].as_str().unwrap().contains(", "));
    assert_eq!(as_slice(&leg["annotation"]["nodes"]).len(), point_count);
    for name in ["distance", "duration", "speed", "weight", "datasources"] {
        assert_eq!(as_slice(&leg["annotation"][name]).len(), point_count - 1, "{name}");
    }

    let repeated_point_route = server
        .get_ok(&format!("/route/v1/car/{A};{A};{B}?annotations=nodes&overview=full"))["routes"][0]
        .take();
    assert_eq!(
        [0, 1].map(|leg| as_slice(&repeated_point_route["legs"][leg]["annotation"]["nodes"]).len()),
        [2, point_count]
    );
    assert_eq!(decode_geometry(&repeated_point_route["geometry"], 5).len(), point_count + 1);

    let zero_length_route = server
        .get_ok(&format!("/route/v1/car/{A};{A}?steps=true&annotations=nodes"))["routes"][0]
        .take();
    let (line, leg) =
        (decode_geometry(&zero_length_route["geometry"], 5), &zero_length_route["legs"][0]);
    assert_eq!((line.len(), line[0], &zero_length_route["distance"]), (2, line[1], &json!(0.0)));
    assert_eq!([0, 1].map(|step| &leg["steps"][step]["maneuver"]["type"]), ["depart", "arrive"]);
    assert_eq!(as_slice(&leg["annotation"]["nodes"]).len(), 2);
}

#[test]
fn via_points_split_legs_unless_omitted_from_waypoints() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let [two_legs, one_leg] = ["", "waypoints=0;2"]
        .map(|options| server.get_ok(&format!("/route/v1/car/{A};{C};{B}?{options}")));
    assert_eq!(
        [&two_legs, &one_leg].map(|response| as_slice(&response["routes"][0]["legs"]).len()),
        [2, 1]
    );
    assert_eq!(
        sum_field(&two_legs["routes"][0]["legs"], "duration"),
        one_leg["routes"][0]["legs"][0]["duration"]
    );
    assert_eq!(two_legs["waypoints"], one_leg["waypoints"]);

    // The via point is in a dead end.
    let server = Server::start(&CliHarness::new(), "town.osm");
    let u_turn_target =
        "/route/v1/car/-58.399,-34.6;-58.398,-34.6;-58.399,-34.6?continue_straight=";
    let get_distance_m = |value| {
        server.get_ok(&format!("{u_turn_target}{value}"))["routes"][0]["distance"].as_f64().unwrap()
    };
    assert!(
        get_distance_m("false") < 200.0
            && get_distance_m("true") > 1000.0
            && get_distance_m("default") == get_distance_m("false")
    );
}

#[test]
fn table_cells_equal_route_totals() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let table = server.get_ok(&format!(
        "/table/v1/car/{C};{A};{B}?sources=1&destinations=2;1&annotations=distance,duration"
    ));
    let route = server.get_route("");
    assert_eq!(table["durations"], json!([[route["duration"], 0.0]]));
    assert_eq!(table["distances"], json!([[route["distance"], 0.0]]));
    assert_eq!(table["sources"][0], table["destinations"][1]);

    let server = Server::start(&CliHarness::new(), "town.osm");
    let disconnected_target = "/table/v1/car/-58.4,-34.6;-58.3,-34.6?skip_waypoints=true";
    assert_eq!(
        server.get_ok(disconnected_target),
        json!({"code": "Ok", "durations": [[0.0, null], [null, 0.0]]})
    );
    let fallback_table =
        server.get_ok(&format!("{disconnected_target}&fallback_speed=10&scale_factor=2"));
    assert_eq!(fallback_table["durations"][0][1].as_f64().unwrap().round(), 1831.0);
    assert_eq!(fallback_table["fallback_speed_cells"], json!([[0, 1], [1, 0]]));
}

#[test]
fn nearest_returns_node_ids_and_verbatim_names() {
    let server = Server::start(&CliHarness::new(), "town.osm");
    let waypoints = server.get_ok("/nearest/v1/car/-58.391,-34.6001?number=2&generate_hints=false")
        ["waypoints"]
        .take();
    assert_eq!(
        waypoints[0],
        json!({"location": [-58.391, -34.6], "name": "Calle Ñandú", "distance": 11.12, "way_id": 10, "nodes": [1, 2]})
    );
    assert_eq!(waypoints[1]["nodes"], json!([2, 3]));
    assert_eq!(
        server.get_ok("/nearest/v1/car/-58.391,-34.6001?close_way=10")["waypoints"][0]["way_id"],
        11
    );
    let query_with_radius = |radius| {
        server
            .get(&format!(
                "/route/v1/car/-58.3905,-34.6;-58.39,-34.61?close_way=10&radiuses={radius};"
            ))
            .parse_json()
    };
    assert_eq!(
        [50, 40].map(|radius| query_with_radius(radius)["code"].take()),
        ["Ok", "NoSegment"]
    );
    let batch_waypoints = server.get_ok("/nearest/v1/car/-58.295,-34.6;0,0")["waypoints"].take();
    assert!(batch_waypoints[0][0]["name"].as_str().unwrap().starts_with(r#"</name> & "A\B""#));
    assert_eq!(batch_waypoints[1]["code"], "NoSegment");
    assert_eq!(
        server.get_ok("/nearest/v1/car/0,0?radiuses=unlimited")["waypoints"][0]["way_id"],
        12
    );
}

#[test]
fn equivalent_request_encodings_get_the_same_response() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let expected =
        server.get_ok(&format!("/route/v1/car/{A};24.952,60.166?steps=true&bearings=;90,180"));
    let positions = [(24.941, 60.166), (24.952, 60.166)].map(Into::into);
    let [polyline5, polyline6] =
        [5, 6].map(|decimals| polyline::encode_coordinates(positions, decimals).unwrap());
    assert!(polyline5.contains('?'));
    for target in [
        "24.941%2C60.166%3B24.952%2C60.166%3Fsteps=true&bearings=%3B90%2C180".into(),
        format!("{A};24.952,60.166.json?steps=true&hints=;&alternatives=false&bearings=;90,180&"),
        format!("polyline({polyline5})?steps=true&bearings=;90,180"),
        format!("polyline6({polyline6})?bearings=;90,180&steps=true"),
    ] {
        assert_eq!(
            server.get_ok(&format!("/route/v1/any/{}", target.replace('`', "%60"))),
            expected,
            "{target}"
        );
    }
    for coordinates in
        [json!([[24.941, 60.166], [24.952, 60.166]]), json!(format!("polyline({polyline5})"))]
    {
        let body = json!({"coordinates": coordinates, "steps": true, "bearings": [null, [90, 180]], "exclude": [], "radiuses": []});
        assert_eq!(server.post("/route/v1/car", &body.to_string()).parse_json(), expected);
    }

    let route_with_closures =
        server.get_route("close_street=Pohjoinen+Makasiinikatu&close_street=Kaivokatu");
    let body = format!(
        r#"{{"close_street":"Kaivokatu","coordinates":[[{A}],[{B}]],"close_street":["Pohjoinen Makasiinikatu"]}}"#
    );
    assert_eq!(server.post("/route/v1/car", &body).parse_json()["routes"][0], route_with_closures);
}

#[test]
fn options_head_and_gzip_are_supported() {
    let (server, target) = (
        Server::start(&build_city_map(), "city.wayline"),
        format!("/route/v1/car/{A};{B}?steps=true"),
    );
    let uncompressed = server.get(&target);
    assert!(uncompressed.head.contains("content-type: application/json; charset=utf-8"));
    let [preflight, head_response] = ["OPTIONS", "HEAD"]
        .map(|method| server.send_request(&format!("{method} {target}"), "", ""));
    assert_eq!([preflight.status, head_response.status], [204, 200]);
    assert!(
        head_response.body.is_empty()
            && head_response.head.contains(&format!("content-length: {}", uncompressed.body.len()))
    );

    let (compressed, mut decompressed) = (
        server.send_request(&format!("GET {target}"), "Accept-Encoding: br, gzip;q=0.5\r\n", ""),
        Vec::new(),
    );
    flate2::read::GzDecoder::new(&compressed.body[..]).read_to_end(&mut decompressed).unwrap();
    assert!(
        compressed.head.contains("content-encoding: gzip") && decompressed == uncompressed.body
    );
    assert_eq!(
        server.send_request(&format!("GET {target}"), "Accept-Encoding: gzip;q=0\r\n", "").body,
        uncompressed.body
    );
}

#[test]
fn edge_list_weights_are_served_as_durations() {
    let cli = crate::edge_lists::build_georgia_map();
    let (server, endpoints) =
        (Server::start(&cli, "georgia.wayline"), "44.8271,41.7151;41.6367,41.6168");
    let response =
        server.get_ok(&format!("/route/v1/driving/{endpoints}?steps=true&annotations=true"));
    let (route, leg) = (&response["routes"][0], &response["routes"][0]["legs"][0]);
    assert_eq!([&route["weight"], &route["duration"], &leg["duration"]], [371.264; 3]);
    assert_eq!(
        (&leg["annotation"]["duration"][0], &response["waypoints"][1]["name"]),
        (&85.903.into(), &"Batumi".into())
    );
    let step_durations =
        leg["steps"].as_array().unwrap().iter().map(|step| step["duration"].as_f64().unwrap());
    assert!((step_durations.sum::<f64>() - 371.264).abs() < 1e-9);
    let table =
        server.get_ok(&format!("/table/v1/driving/{endpoints}?annotations=duration,distance"));
    assert_eq!(
        [&table["durations"][0][1], &table["distances"][0][1]],
        [&route["weight"], &route["distance"]]
    );
    cli.assert_fails("serve georgia.csv --port 0", 1, &["no coordinates", "--nodes"]);
}

//! Custom networks from GeoJSON line layers.

use serde_json::{Value, json};

use crate::CliHarness;

/// Degrees per metre at the equator.
const DEGREES_PER_METRE: f64 = 1.0 / 111_195.08;

/// Returns a harness with `layer.geojson`, which has one feature for each entry of `lines`:
/// its properties, and its vertices in metres.
fn create_layer_harness(lines: &[(Value, &[[i32; 2]])]) -> CliHarness {
    let make_feature = |(properties, line): &(Value, &[[i32; 2]])| {
        let line = Vec::from_iter(
            line.iter().map(|vertex| vertex.map(|metres| f64::from(metres) * DEGREES_PER_METRE)),
        );
        json!({"type": "Feature", "properties": properties, "geometry": {"type": "LineString", "coordinates": line}})
    };
    let (cli, features) = (CliHarness::new(), Value::from_iter(lines.iter().map(make_feature)));
    cli.write_file(
        "layer.geojson",
        json!({"type": "FeatureCollection", "features": features}).to_string(),
    );
    cli
}

fn make_route_command(endpoints: [[i32; 2]; 2], options: &str) -> String {
    let [from, to] = endpoints.map(|[x, y]| {
        format!("{},{}", f64::from(x) * DEGREES_PER_METRE, f64::from(y) * DEGREES_PER_METRE)
    });
    format!("route layer.geojson --from {from} --to {to} --max-snap 1 --format json {options}")
}

#[test]
fn speed_and_direction_fields_are_applied() {
    let cli = create_layer_harness(&[
        (json!({"KMH": 18, "Dir": 1.0, "name": "Short"}), &[[0, 0], [1000, 0]]),
        (json!({"KMH": "72", "Dir": null}), &[[0, 0], [0, 500], [1000, 500]]),
        (json!({"KMH": null, "Dir": "0"}), &[[1000, 0], [1000, 500]]),
    ]);
    let (eastward, westward) = ([[0, 0], [1000, 0]], [[1000, 0], [0, 0]]);
    for (endpoints, options, expected) in [
        (eastward, "", [1000.0, 72.0]),
        (eastward, "--profile foot", [1000.0, 720.0]),
        (eastward, "--speed-field kmh --default-speed 36", [2000.0, 125.0]),
        (eastward, "--speed-field kmh --metric distance", [1000.0, 200.0]),
        (eastward, "--close-street short", [2000.0, 144.0]),
        (eastward, "--close-way 1", [2000.0, 144.0]),
        (eastward, "--direction-field dir", [1000.0, 72.0]),
        (westward, "--direction-field dir", [2000.0, 144.0]),
        (eastward, "--direction-field dir --backward-value 1", [2000.0, 144.0]),
        (westward, "--default-direction backward", [1000.0, 72.0]),
    ] {
        let route = cli.get_json(&make_route_command(endpoints, options));
        assert_eq!(
            [&route["distance_m"], &route["duration_s"]],
            expected.map(Value::from).each_ref(),
            "{options}"
        );
    }
    cli.assert_fails(
        &make_route_command(westward, "--direction-field dir --default-direction forward"),
        3,
        &["no route"],
    );
    cli.assert_fails(
        &make_route_command(westward, "--speed-field speed"),
        1,
        &["no line has the field \"speed\"", "\"KMH\""],
    );
    cli.assert_fails(
        &make_route_command(westward, "--speed-field name"),
        1,
        &["feature 1: its speed is \"Short\""],
    );
    cli.assert_fails(
        &make_route_command(westward, "--direction-field name"),
        1,
        &["\"short\"", "--forward-value"],
    );
    cli.assert_fails(
        &make_route_command(westward, "--direction-field dir --forward-value F"),
        1,
        &["\"0\", \"1\""],
    );
}

#[test]
fn lines_join_at_shared_vertices_or_within_the_tolerance() {
    let main_line: &[_] = &[[0, 0], [100, 0], [200, 0]];
    for (side_line, joins_without_tolerance, joins_within_5_m) in [
        (&[[100, -50], [100, 0], [100, 50]][..], true, true),
        (&[[100, -50], [100, 3], [100, 50]], false, true),
        (&[[203, 0], [100, 50]], false, true),
        (&[[50, 3], [100, 50]], false, true),
        (&[[50, 6], [100, 50]], false, false),
        (&[[50, -50], [50, 50], [100, 50]], false, false),
    ] {
        let cli = create_layer_harness(&[(json!({}), main_line), (json!({}), side_line)]);
        for (options, is_joined) in
            [("", joins_without_tolerance), ("--tolerance 5", joins_within_5_m)]
        {
            cli.run_command(
                &make_route_command([[0, 0], [100, 50]], options),
                if is_joined { 0 } else { 3 },
            );
        }
    }
}

#[test]
fn endpoints_join_long_segments_their_own_line_and_each_other() {
    let get_rounded_distance_m = |lines: &[&[[i32; 2]]], endpoints, tolerance_m| {
        let cli =
            create_layer_harness(&Vec::from_iter(lines.iter().map(|&line| (json!({}), line))));
        let route =
            cli.get_json(&make_route_command(endpoints, &format!("--tolerance {tolerance_m}")));
        (route["distance_m"].as_f64().unwrap() / 100.0).round() * 100.0
    };
    let t_junction: [&[_]; 2] = [&[[0, 0], [20_000, 0]], &[[10_000, 0], [10_000, 500]]];
    assert_eq!(get_rounded_distance_m(&t_junction, [[0, 0], [10_000, 500]], 0.1), 10_500.0);
    for prefix in [&[[0, 0]][..], &[[0, 0], [500, 0]]] {
        let ring = [prefix, &[[1000, 0], [1000, 500], [500, 500], [500, 1]]].concat();
        assert_eq!(get_rounded_distance_m(&[&ring], [[0, 0], [500, 500]], 2.0), 1_000.0);
    }
    let adjacent_lines: [&[_]; 3] =
        [&[[0, 0], [-500, 0]], &[[4, 0], [4, 500]], &[[8, 0], [500, 0]]];
    assert_eq!(get_rounded_distance_m(&adjacent_lines, [[4, 500], [500, 0]], 5.0), 1_000.0);
}

#[test]
fn tolerance_does_not_shorten_a_road_of_short_segments() {
    let segments = Vec::from_iter((0..100).map(|segment| [[3 * segment, 0], [3 * segment + 3, 0]]));
    let cli = create_layer_harness(&Vec::from_iter(
        segments.iter().map(|segment| (json!({}), &segment[..])),
    ));
    let route = cli.get_json(&make_route_command([[30, 0], [270, 0]], "--tolerance 5"));
    assert!((route["distance_m"].as_f64().unwrap() - 240.0).abs() < 1.0, "{route}");
}

#[test]
fn invalid_layer_reports_the_cause() {
    let cli = CliHarness::new();
    let crs = r#"{"crs": {"properties": {"name": "urn:ogc:def:crs:EPSG::7991"}}, "features": []}"#;
    for (text, cause) in [
        (crs, "`ogr2ogr -t_srs EPSG:4326 wgs84.geojson \"a.geojson\"`"),
        (
            r#"{"type": "LineString", "coordinates": [[312562, 4839261], [312595, 4839271]]}"#,
            "ogr2ogr -s_srs",
        ),
        (r#"{"type": "Point", "coordinates": [1, 2]}"#, "no LineString"),
        (r#"{"type": "FeatureCollection", "features": [{"#, "export it again"),
        (r#"{"version": 0.6, "elements": []}"#, "Overpass JSON"),
    ] {
        cli.write_file("a.geojson", text);
        cli.assert_fails("build a.geojson", 1, &["a.geojson", cause]);
    }
}

#[test]
fn line_split_at_the_antimeridian_is_connected() {
    let cli = CliHarness::new();
    let parts = json!([[[179.99, 0], [180, 0]], [[-180, 0], [-179.99, 0]]]);
    cli.write_file(
        "a.geojson",
        json!({"type": "MultiLineString", "coordinates": parts}).to_string(),
    );
    assert!(
        cli.get_stdout("route a.geojson --from 179.99,0 --to -179.99,0").starts_with("2.22 km")
    );
}

const SHORT_LINE: &[[i32; 2]] = &[[0, 0], [1000, 0]];
const LONG_LINE: &[[i32; 2]] = &[[0, 0], [0, 500], [1000, 500], [1000, 0]];
const EASTWARD: [[i32; 2]; 2] = [[0, 0], [1000, 0]];

#[test]
fn id_property_becomes_the_way_id() {
    for (short_properties, long_properties) in [
        (json!({"id": 2}), json!({"id": 1})),
        (json!({"ID": "2"}), json!({"ID": null})),
        (json!({"@id": "way/2"}), json!({"@id": "way/1"})),
        (json!({"OBJECTID": 2.0}), json!({"OBJECTID": 1.0})),
    ] {
        let cli =
            create_layer_harness(&[(short_properties, SHORT_LINE), (long_properties, LONG_LINE)]);
        assert_eq!(cli.get_json(&make_route_command(EASTWARD, ""))["way_ids"], json!([2]));
        assert_eq!(
            cli.get_json(&make_route_command(EASTWARD, "--close-way 2"))["distance_m"],
            2000.0
        );
        cli.write_file("speeds.csv", "way_id,speed_kmh\n2,36\n");
        assert_eq!(
            cli.get_json(&make_route_command(EASTWARD, "--speeds speeds.csv"))["duration_s"],
            100.0
        );
    }
}

#[test]
fn conflicting_feature_and_property_ids_require_the_id_field() {
    let cli =
        create_layer_harness(&[(json!({"id": 1}), SHORT_LINE), (json!({"id": 2}), LONG_LINE)]);
    let mut collection: Value = serde_json::from_slice(&cli.read_file("layer.geojson")).unwrap();
    for index in 0..2 {
        collection["features"][index]["id"] = index.to_string().into();
    }
    cli.write_file("layer.geojson", collection.to_string());
    cli.assert_fails(&make_route_command(EASTWARD, ""), 1, &["feature 1", "--id-field to \"id\""]);
    assert_eq!(
        cli.get_json(&make_route_command(EASTWARD, "--id-field id --close-way 1"))["way_ids"],
        json!([2])
    );
}

#[test]
fn oneway_property_applies_to_vehicles_by_default() {
    let westward = [[1000, 0], [0, 0]];
    let cli =
        create_layer_harness(&[(json!({"oneway": "yes"}), SHORT_LINE), (json!({}), LONG_LINE)]);
    assert_eq!(cli.get_json(&make_route_command(EASTWARD, ""))["distance_m"], 1000.0);
    assert_eq!(cli.get_json(&make_route_command(westward, ""))["distance_m"], 2000.0);
    assert_eq!(cli.get_json(&make_route_command(westward, "--profile foot"))["distance_m"], 1000.0);

    let cli = create_layer_harness(&[
        (json!({"ONEWAY": "F"}), SHORT_LINE),
        (json!({"ONEWAY": "B"}), LONG_LINE),
    ]);
    cli.assert_fails(
        &make_route_command(westward, ""),
        1,
        &["\"oneway\"", "\"b\", \"f\"", "--forward-value"],
    );
}

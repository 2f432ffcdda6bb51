//! Output formats: text, JSON, GeoJSON and GPX.

use serde_json::json;

use crate::{CliHarness, ROUTE_COMMAND};

#[test]
fn info_is_written_as_text_and_json() {
    let cli = CliHarness::new();
    let text = cli.get_stdout("info town.osm");
    assert!(text.starts_with("profile         car\nmetric          time\ndriving side    right\n"));
    let info = cli.get_json("info town.osm --format json");
    assert_eq!(info["bbox"], json!([-58.4, -34.61, -58.29, -34.6]));
    assert_eq!([&info["junctions"], &info["edges"]], [5, 3]);
    assert!(info["format_version"].is_u64());
}

#[test]
fn route_is_written_as_text() {
    let expected = "\
2.03 km, 4 min 52 s
from  -58.4,-34.6  Calle Ñandú (way 10, node 1), 0.0 m away
      1.47 km, 3 min 32 s
via   -58.39,-34.605  unnamed road (way 11), 9.2 m away
      556 m, 1 min 20 s
to    -58.39,-34.61  unnamed road (way 11, node 3), 0.0 m away
";
    let text = CliHarness::new().get_stdout(&format!("{ROUTE_COMMAND} --via -58.3901,-34.605"));
    assert_eq!(text, expected);
}

#[test]
fn route_json_is_equal_for_each_exact_algorithm() {
    for algorithm in ["ch", "cch", "bidirectional-astar", "astar", "dijkstra"] {
        let mut route = CliHarness::new()
            .get_json(&format!("{ROUTE_COMMAND} --format json --algorithm {algorithm}"));
        assert!(route["settled"].take().is_u64());
        let coordinates = [[-58.4, -34.6], [-58.39, -34.6], [-58.39, -34.61]];
        let make_waypoint = |location, name, way_id, node_id| {
            json!({
                "location": location, "snap_distance_m": 0.0, "moved": false,
                "name": name, "way_id": way_id, "node_id": node_id,
            })
        };
        let expected = json!({
            "distance_m": 2027.3, "duration_s": 291.93, "cost": 291.93,
            "geometry": {"type": "LineString", "coordinates": coordinates},
            "waypoints": [make_waypoint(coordinates[0], "Calle Ñandú", 10, 1), make_waypoint(coordinates[2], "", 11, 3)],
            "legs": [{"distance_m": 2027.3, "duration_s": 291.93}],
            "way_ids": [10, 11], "algorithm": algorithm, "settled": null, "optimal": true,
        });
        assert_eq!(route, expected);
    }
}

#[test]
fn route_is_written_as_geojson_and_gpx() {
    let cli = CliHarness::new();
    let route = cli.get_json(&format!("{ROUTE_COMMAND} --format json"));
    let collection = cli.get_json(&format!("{ROUTE_COMMAND} --format geojson"));
    let feature = &collection["features"][0];
    assert_eq!([&collection["type"], &feature["type"]], ["FeatureCollection", "Feature"]);
    assert_eq!(feature["geometry"], route["geometry"]);
    assert_eq!(feature["properties"]["duration_s"], route["duration_s"]);

    let document =
        gpx::read(cli.get_stdout(&format!("{ROUTE_COMMAND} --format gpx")).as_bytes()).unwrap();
    let coordinates = document.tracks[0].segments[0]
        .points
        .iter()
        .map(|track_point| json!(track_point.point().x_y()));
    assert_eq!(route["geometry"]["coordinates"], json!(Vec::from_iter(coordinates)));
    assert_eq!(document.waypoints.len(), 2);
}

#[test]
fn nearest_is_written_in_every_format() {
    let cli = CliHarness::new();
    let make_nearest_command =
        |options| format!("nearest town.osm -58.3901,-34.609 --count 2 {options}");
    let text = cli.get_stdout(&make_nearest_command(""));
    assert!(text.starts_with("-58.39,-34.609  unnamed road (way 11), 9.2 m away\n"), "{text}");
    let roads = cli.get_json(&make_nearest_command("--format json"));
    assert_eq!([&roads[0]["way_id"], &roads[1]["way_id"]], [11, 10]);
    let nodes = cli.get_json(&make_nearest_command("--format json --snap node"));
    assert_eq!([&nodes[0]["node_id"], &nodes[1]["node_id"]], [3, 2]);
    let features = &cli.get_json(&make_nearest_command("--format geojson"))["features"];
    assert_eq!(
        features[1]["geometry"],
        json!({"type": "Point", "coordinates": roads[1]["location"]})
    );
    let document =
        gpx::read(cli.get_stdout(&make_nearest_command("--format gpx")).as_bytes()).unwrap();
    assert_eq!((document.waypoints.len(), document.tracks.len()), (2, 0));
}

#[test]
fn output_extension_selects_the_format_unless_it_is_explicit() {
    let cli = CliHarness::new();
    let cases = [
        ("r.json", "", "json"),
        ("r.geojson", "", "geojson"),
        ("R.GPX", "", "gpx"),
        ("r.txt", "", "text"),
        ("r.json", "--format geojson", "geojson"),
    ];
    for (file, options, format) in cases {
        assert_eq!(cli.get_stdout(&format!("{ROUTE_COMMAND} -o {file} {options}")), "");
        assert_eq!(
            cli.read_file(file),
            cli.get_stdout(&format!("{ROUTE_COMMAND} --format {format}")).as_bytes()
        );
    }
    assert_eq!(cli.get_stdout(&format!("{ROUTE_COMMAND} -o -")), cli.get_stdout(ROUTE_COMMAND));
    cli.assert_fails("info town.osm -o info.gpx", 2, &[".gpx", "--format"]);
}

#[test]
fn street_name_is_escaped_in_every_format() {
    let cli = CliHarness::new();
    let make_nearest_command = |format| format!("nearest town.osm -58.295,-34.6 --format {format}");
    let name = r#"</name> & "A\B"  [2J ]]>"#;
    assert_eq!(cli.get_json(&make_nearest_command("json"))[0]["name"], name);
    assert_eq!(
        cli.get_json(&make_nearest_command("geojson"))["features"][0]["properties"]["name"],
        name
    );
    assert!(cli.get_stdout(&make_nearest_command("text")).contains(name));
    let document = gpx::read(cli.get_stdout(&make_nearest_command("gpx")).as_bytes()).unwrap();
    assert_eq!(document.waypoints[0].name.as_deref(), Some(name));
}

#[test]
fn gpx_writes_longitude_180_as_minus_180() {
    let cli = CliHarness::new();
    cli.write_file(
        "town.osm",
        crate::TOWN_OSM.replace("-58.400", "180").replace("-58.390", "179.99"),
    );
    let text = cli.get_stdout("nearest town.osm 180,-34.6 --format gpx");
    assert!(text.contains(r#"lon="-180""#), "{text}");
}

#[test]
fn steps_are_written_in_every_format() {
    let (cli, command_line) = (CliHarness::new(), format!("{ROUTE_COMMAND} --steps"));
    let text = cli.get_stdout(&command_line);
    assert!(
        text.contains("2.03 km  Head east on Calle Ñandú\n") && text.contains("  Arrive\n"),
        "{text}"
    );
    let steps = &cli.get_json(&format!("{command_line} --format json"))["legs"][0]["steps"];
    assert_eq!([&steps[0]["maneuver"], &steps[1]["instruction"]], ["depart", "Arrive"]);
    assert_eq!(
        &cli.get_json(&format!("{command_line} --format geojson"))["features"][0]["properties"]["legs"]
            [0]["steps"],
        steps
    );
    assert!(
        cli.get_stdout(&format!("{command_line} --format gpx")).contains("<name>Arrive</name>")
    );
}

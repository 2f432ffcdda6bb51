//! `--details`

use serde_json::json;

use crate::{CliHarness, ROUTE_COMMAND, TOWN_OSM};

const TRIP_COMMAND: &str = "trip town.osm --stops stops.csv";
const MATCH_COMMAND: &str = "match town.osm stops.csv";

fn create_harness() -> CliHarness {
    let cli = CliHarness::new();
    let name_tag = r#"<tag k="name" v="Calle Ñandú"/>"#;
    let tags = r#"<tag k="surface" v="sett"/><tag k="maxspeed" v="50"/>"#;
    cli.write_file("town.osm", TOWN_OSM.replace(name_tag, tags));
    cli.write_file("stops.csv", "lon,lat\n-58.399,-34.6\n-58.395,-34.6\n-58.391,-34.6\n");
    cli
}

#[test]
fn json_and_geojson_have_index_ranges_with_whole_numbers() {
    let cli = create_harness();
    let command = format!("{ROUTE_COMMAND} --details surface,@maxspeed_kmh --format");
    let expected = json!({
        "surface": [[0, 1, "sett"], [1, 2, null]],
        "@maxspeed_kmh": [[0, 1, 50], [1, 2, null]],
    });
    assert_eq!(cli.get_json(&format!("{command} json"))["details"], expected);
    let collection = cli.get_json(&format!("{command} geojson"));
    assert_eq!(collection["features"][0]["properties"]["details"], expected);
    assert_eq!(cli.get_json(&format!("{ROUTE_COMMAND} --format json")).get("details"), None);
}

#[test]
fn text_has_the_length_of_each_part() {
    let text = create_harness().get_stdout(&format!("{ROUTE_COMMAND} --details surface"));
    assert!(text.ends_with("\nsurface\n         915 m  sett\n       1.11 km  -\n"), "{text}");
}

#[test]
fn trips_and_matchings_have_details() {
    let cli = create_harness();
    for (command, pointer) in [(TRIP_COMMAND, ""), (MATCH_COMMAND, "/matchings/0")] {
        let command = format!("{command} --details surface");
        let result = cli.get_json(&format!("{command} --format json"));
        assert_eq!(result.pointer(pointer).unwrap()["details"]["surface"][0][2], "sett");
        assert!(cli.get_stdout(&command).contains("m  sett\n"), "{command}");
    }
}

#[test]
fn edge_list_without_coordinates_has_node_indices() {
    let cli = CliHarness::new();
    cli.write_file("edges.csv", "source,target,weight,name\na,b,1,High\nb,c,2,Low\n");
    let text = cli.get_stdout("route edges.csv --from-node a --to-node c --details name");
    assert!(text.ends_with("0 to 1  High\n        1 to 2  Low\n"), "{text}");
}

#[test]
fn unsupported_formats_and_invalid_keys_are_usage_errors() {
    let cli = create_harness();
    for command in [ROUTE_COMMAND, TRIP_COMMAND, MATCH_COMMAND] {
        cli.assert_fails(&format!("{command} --details surface -o out.gpx"), 2, &["GPX"]);
        cli.assert_fails(&format!("{command} --details surface -o out.csv"), 2, &["--format"]);
        cli.assert_fails(&format!("{command} --details @clas"), 2, &["--details", "@class"]);
    }
    cli.assert_fails(&format!("{ROUTE_COMMAND} --details lit --compare"), 2, &["--details"]);
    cli.assert_fails("route town.osm --pairs stops.csv --details lit", 2, &["--details"]);
    // These nodes are not connected, so a search would exit with status 3.
    let command = "route town.osm --from-node 1 --to-node 5 --details source";
    cli.assert_fails(command, 2, &["never stored"]);
}

//! `wayline route --alternatives`

use serde_json::{Value, json};

use crate::{CliHarness, HELSINKI_PBF, ROUTE_COMMAND};

/// An edge list with four paths from a to z. The last costs too much to be an alternative.
const FOUR_PATHS_CSV: &str =
    "from,to,weight\na,b,50\nb,z,50\na,c,55\nc,z,55\na,z,120\na,d,63\nd,z,63\n";
const FOUR_PATHS_COMMAND: &str = "route fan.csv --from-node a --to-node z";
const FOOT_ROUTE_COMMAND: &str = "route city.wayline --from 24.9384,60.1660 --to 24.9490,60.1750";

fn create_four_paths_harness() -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("fan.csv", FOUR_PATHS_CSV);
    cli
}

#[test]
fn alternatives_are_printed_as_text() {
    let expected = "\
cost 100
from  a
to    z
nodes a > b > z

alternative 1: cost 110
from  a
to    z
nodes a > c > z

alternative 2: cost 120
from  a
to    z
nodes a > z
";
    assert_eq!(
        create_four_paths_harness().get_stdout(&format!("{FOUR_PATHS_COMMAND} --alternatives 3")),
        expected
    );
}

#[test]
fn alternatives_respect_the_count_and_closures() {
    let cli = create_four_paths_harness();
    let get_costs = |options| {
        let best = cli.get_json(&format!("{FOUR_PATHS_COMMAND} --format json {options}"));
        let alternatives = best["alternatives"].as_array().unwrap();
        Value::from_iter([&best].into_iter().chain(alternatives).map(|route| route["cost"].clone()))
    };
    assert_eq!(get_costs("--alternatives 0"), json!([100.0]));
    assert_eq!(get_costs("--alternatives 1"), json!([100.0, 110.0]));
    assert_eq!(get_costs("--alternatives 3 --close-edge a,b"), json!([110.0, 120.0, 126.0]));
}

#[test]
fn alternatives_are_written_as_json_geojson_and_gpx() {
    let cli = CliHarness::new();
    cli.write_file("city.osm.pbf", HELSINKI_PBF);
    cli.run_command("build city.osm.pbf --profile foot -o city.wayline", 0);
    let make_command =
        |format| format!("{FOOT_ROUTE_COMMAND} --steps --alternatives 2 --format {format}");

    let mut best = cli.get_json(&make_command("json"));
    let alternatives = best.as_object_mut().unwrap().remove("alternatives").unwrap();
    assert_eq!(best, cli.get_json(&format!("{FOOT_ROUTE_COMMAND} --steps --format json")));
    assert_eq!(alternatives.as_array().unwrap().len(), 2);
    assert_eq!(alternatives[1]["legs"][0]["steps"][0]["maneuver"], "depart");
    assert_eq!(alternatives[1]["optimal"], false);

    let features = &cli.get_json(&make_command("geojson"))["features"];
    for (index, route) in [&best, &alternatives[0], &alternatives[1]].into_iter().enumerate() {
        assert_eq!(features[index]["geometry"], route["geometry"]);
        assert_eq!(features[index]["properties"]["alternative"], index);
    }

    let document = gpx::read(cli.get_stdout(&make_command("gpx")).as_bytes()).unwrap();
    let names = Vec::from_iter(document.tracks.iter().map(|track| track.name.as_deref()));
    assert_eq!(names, [None, Some("alternative 1"), Some("alternative 2")]);
    assert_eq!((document.waypoints.len(), document.routes.len()), (2, 3));
}

#[test]
fn no_alternative_prints_a_notice_and_succeeds() {
    let [stdout, stderr] = CliHarness::new()
        .run_command(&format!("{ROUTE_COMMAND} --alternatives 2 --format json"), 0);
    assert!(
        stdout.ends_with("\"alternatives\":[]}\n") && stderr.contains("no alternative"),
        "{stderr}"
    );
}

#[test]
fn invalid_alternatives_options_are_usage_errors() {
    let cli = CliHarness::new();
    for count in ["4", "-1", "many"] {
        cli.assert_fails(
            &format!("{ROUTE_COMMAND} --alternatives {count}"),
            2,
            &[count, "from 0 to 3"],
        );
    }
    let command_line = format!("{ROUTE_COMMAND} --alternatives 1");
    cli.assert_fails(
        &format!("{command_line} --via -58.39,-34.6"),
        2,
        &["--alternatives", "--via"],
    );
    cli.assert_fails(
        &format!("{command_line} --algorithm greedy"),
        2,
        &["choose an exact algorithm"],
    );
}

//! Nearest targets, isochrones of many points, `--snap-speed` and `--index`.

use serde_json::Value;

use crate::{CliHarness, ROUTE_COMMAND};

const POINTS_CSV: &str =
    "id,lon,lat\n\"a\"\"\",-58.4,-34.6\nb,-58.39,-34.61\nc,-58.3995,-34.6003\n";

fn create_harness() -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("points.csv", POINTS_CSV);
    cli
}

#[test]
fn nearest_targets_are_the_first_rows_of_the_sorted_matrix() {
    let (cli, command) = (create_harness(), "matrix town.osm --sources points.csv --format json");
    let Value::Array(mut cells) = cli.get_json(command) else { panic!("a matrix is an array") };
    let select_nearest = |row: &mut [Value]| {
        row.sort_by_key(|cell| (cell["duration_s"].as_f64().unwrap() * 100.0) as u64);
        row[..2].to_vec()
    };
    assert_eq!(
        cli.get_json(&format!("{command} --nearest 2")),
        Value::from_iter(cells.chunks_mut(3).flat_map(select_nearest))
    );
}

#[test]
fn source_that_reaches_no_target_keeps_a_row() {
    let cli = CliHarness::new();
    cli.write_file("edges.csv", "source,target,weight\na,b,2\nb,c,1\n");
    cli.write_file("sources.csv", "id\nc\na\n");
    cli.write_file("targets.csv", "id\nb\n");
    let command = "matrix edges.csv --sources sources.csv --targets targets.csv --nearest 5";
    assert_eq!(cli.get_stdout(command), "source,target,cost\nc,,\na,b,2.0\n");
    assert!(cli.get_json(&format!("{command} --format json"))[0]["target"].is_null());
    cli.assert_fails(&format!("{command} --snap-speed 5"), 2, &["edge list", "--snap-speed"]);
}

#[test]
fn snap_speed_adds_the_lines_to_both_roads() {
    let (cli, command) = (
        CliHarness::new(),
        "route town.osm --from -58.4005,-34.5995 --to -58.389,-34.611 --format json",
    );
    let [plain, route] =
        ["", " --snap-speed 3.6"].map(|option| cli.get_json(&format!("{command}{option}")));
    let added_m: f64 =
        (0..2).map(|index| plain["waypoints"][index]["snap_distance_m"].as_f64().unwrap()).sum();
    assert!(added_m > 50.0);
    for key in ["distance_m", "duration_s"] {
        assert!(
            (route[key].as_f64().unwrap() - plain[key].as_f64().unwrap() - added_m).abs() < 0.15,
            "{key}"
        );
        assert_eq!(route["legs"][0][key], route[key]);
    }
    for (options, phrase) in [
        ("0", "0.1 to 500"),
        ("5 --alternatives 1", "an alternative"),
        ("5 --depart-at now", "with a time"),
    ] {
        cli.assert_fails(
            &format!("{command} --snap-speed {options}"),
            2,
            &["--snap-speed", phrase],
        );
    }
}

#[test]
fn isochrones_of_many_points_are_those_of_each() {
    let cli = create_harness();
    cli.write_file("points.csv", format!("{POINTS_CSV}far,0,0\n"));
    let command = "isochrone town.osm --points points.csv --inbound --metres 200,500";
    let [stdout, stderr] = cli.run_command(command, 0);
    assert!(stderr.contains("4 points, 1 left out; the first is points.csv, line 5"), "{stderr}");
    let features = serde_json::from_str::<Value>(&stdout).unwrap()["features"].take();
    let ids = Vec::from_iter(
        features
            .as_array()
            .unwrap()
            .iter()
            .map(|feature| feature["properties"]["id"].as_str().unwrap()),
    );
    assert_eq!(ids, ["a\"", "a\"", "b", "b", "c", "c"]);
    let expected = cli.get_json("isochrone town.osm --to -58.39,-34.61 --metres 500");
    assert_eq!(features[3]["geometry"], expected["features"][0]["geometry"]);
    assert_eq!(
        cli.get_json(&format!("{command} --merge"))["features"].as_array().unwrap().len(),
        2
    );

    cli.write_file("points.csv", "lon,lat\n0,0\n");
    cli.assert_fails(&format!("{command} -o out.geojson"), 1, &["every point failed"]);
}

#[test]
fn map_without_a_contraction_hierarchy_gives_the_same_route_and_converts_both_ways() {
    let cli = CliHarness::new();
    for arguments in [
        "town.osm -o ch.wayline",
        "town.osm --index cch -o cch.wayline",
        "ch.wayline --index cch -o smaller.wayline",
        "cch.wayline --index ch -o larger.wayline",
        "cch.wayline -o copy.wayline",
    ] {
        cli.run_command(&format!("build {arguments}"), 0);
    }
    for (name, expected) in [("smaller", "cch"), ("larger", "ch"), ("copy", "cch")] {
        assert!(
            cli.read_file(&format!("{name}.wayline"))
                == cli.read_file(&format!("{expected}.wayline")),
            "{name}"
        );
    }
    let routes = ["ch", "cch"].map(|index| {
        assert_eq!(cli.get_json(&format!("info {index}.wayline --format json"))["index"], index);
        let mut route = cli.get_json(&format!(
            "{} --format json",
            ROUTE_COMMAND.replace("town.osm", &format!("{index}.wayline"))
        ));
        assert_eq!(route["algorithm"], index);
        ["cost", "geometry"].map(|key| route[key].take())
    });
    assert_eq!(routes[0], routes[1]);
    cli.assert_fails("info ch.wayline --index cch", 1, &["another --index", "wayline build"]);
}

//! Options that change a map at query or build time: speeds, closures and avoided areas.

use crate::{CliHarness, ROUTE_COMMAND};

/// A polygon around node 2 of `town.osm`, where its two connected streets meet.
const CORNER_POLYGON: &str = r#"{"type": "Polygon", "coordinates": [[[-58.391, -34.601], [-58.389, -34.601], [-58.39, -34.599], [-58.391, -34.601]]]}"#;

fn get_duration_s(cli: &CliHarness, command_line: &str) -> f64 {
    cli.get_json(&format!("{command_line} --format json"))["duration_s"].as_f64().unwrap()
}

#[test]
fn all_speeds_file_formats_give_the_same_duration() {
    let cli = CliHarness::new();
    let baseline_duration_s = get_duration_s(&cli, ROUTE_COMMAND);
    let durations = [
        "way_id,speed_kmh\n10,4.5\n",
        "Direction;Way ID;Speed\r\nForward;10;4,5\r\nbackward;10;99\r\n",
        "10;4,5\n",
        "from_node,to_node,km/h\n1,2,4.5\n2,1,99\n",
        "1,2,4.5,12.5,a comment\n",
    ]
    .map(|speeds| {
        cli.write_file("speeds.csv", speeds);
        get_duration_s(&cli, &format!("{ROUTE_COMMAND} --speeds speeds.csv"))
    });
    assert!(
        durations.iter().all(|duration_s| (duration_s - durations[0]).abs() < 0.1
            && *duration_s > baseline_duration_s + 500.0),
        "{durations:?}"
    );
}

#[test]
fn build_saves_speeds_and_reports_unmatched_rows() {
    let cli = CliHarness::new();
    cli.write_file("speeds.csv", "way_id,speed_kmh\n10,5\n99,5\n");
    cli.run_command("build town.osm", 0);
    let [_, stderr] = cli.run_command("build town.wayline --speeds speeds.csv -o now.wayline", 0);
    assert!(
        stderr.contains("1 of 2 speeds matched no road") && stderr.contains("way 99"),
        "{stderr}"
    );

    let saved_map_command = ROUTE_COMMAND.replace("town.osm", "now.wayline");
    assert_eq!(
        get_duration_s(&cli, &format!("{saved_map_command} --algorithm ch")),
        get_duration_s(&cli, &format!("{ROUTE_COMMAND} --speeds speeds.csv"))
    );
    assert_eq!(cli.get_json("info now.wayline --format json")["has_changes"], true);
    cli.run_command("build town.osm --speeds speeds.csv -o direct.wayline", 0);
    assert_eq!(cli.read_file("direct.wayline"), cli.read_file("now.wayline"));
    cli.assert_fails("build town.wayline --speeds speeds.csv", 2, &["-o"]);
    cli.assert_fails(
        "build town.wayline --speeds speeds.csv -o town.wayline",
        1,
        &["both an input"],
    );
}

#[test]
fn invalid_changes_and_options_report_the_cause() {
    let cli = CliHarness::new();
    cli.write_file("corner.geojson", CORNER_POLYGON);
    cli.write_file("line.geojson", r#"{"type": "LineString", "coordinates": [[0, 0], [1, 1]]}"#);
    cli.write_file("speeds.csv", "way_id,speed_kmh\n10,-5\n");
    cli.write_file("short.geojson", CORNER_POLYGON.replace("[-58.39, -34.599]", "[-58.39]"));
    cli.write_file("empty.geojson", r#"{"type": "FeatureCollection", "features": []}"#);
    for (options, status, phrases) in [
        ("--close-way 99", 1, &["way 99"][..]),
        ("--close-street ñandú", 1, &["Calle Ñandú"]),
        ("--close-way 10", 1, &["point 1", "way 10", "100 m"]),
        ("--avoid-area line.geojson", 1, &["line.geojson", "polygon"]),
        ("--avoid-area short.geojson", 1, &["short.geojson", "two numbers"]),
        ("--avoid-area empty.geojson", 1, &["empty.geojson", "no polygon"]),
        ("-o map.wayline", 2, &["map.wayline"]),
        ("-o other.osm.pbf --format json", 2, &["other.osm.pbf"]),
        ("--avoid-area speeds.csv", 1, &["speeds.csv", "GeoJSON"]),
        ("--speeds speeds.csv", 1, &["speeds.csv", "line 2", "-5"]),
        (
            "--close-way 12 --algorithm ch",
            2,
            &["ch is not supported on a router with uncontracted changes"],
        ),
        ("--algorithm dijkstra --heuristic-weight 2", 2, &["astar"]),
        ("--heading 400", 2, &["400"]),
    ] {
        cli.assert_fails(&format!("{ROUTE_COMMAND} {options}"), status, phrases);
    }
    cli.assert_fails(
        "route town.osm --from -58.39,-34.6 --to -58.3,-34.6 --avoid-area corner.geojson",
        1,
        &["inside an avoided area"],
    );
}

#[test]
fn compare_outputs_one_row_per_applicable_algorithm() {
    let cli = CliHarness::new();
    let get_trial_labels = |options| {
        let trials = cli.get_json(&format!("{ROUTE_COMMAND} --compare --format json {options}"));
        Vec::from_iter(
            trials.as_array().unwrap().iter().map(|trial| {
                format!("{} {}", trial["algorithm"].as_str().unwrap(), trial["optimal"])
            }),
        )
    };
    let expected = [
        "dijkstra true",
        "astar true",
        "astar x2 false",
        "greedy false",
        "bidirectional-astar true",
        "ch true",
    ];
    assert_eq!(get_trial_labels(""), expected);
    assert_eq!(get_trial_labels("--close-way 12"), [&expected[..5], &["cch true"]].concat());
    assert_eq!(cli.get_stdout(&format!("{ROUTE_COMMAND} --compare")).lines().count(), 7);
}

#[test]
fn empty_speeds_file_changes_nothing() {
    let cli = CliHarness::new();
    let expected = get_duration_s(&cli, ROUTE_COMMAND);
    for text in ["", "\u{feff}", " \r\n\n", ";;\r\n", "# no jams\n", "way_id,speed_kmh\n"] {
        cli.write_file("speeds.csv", text);
        assert_eq!(
            get_duration_s(&cli, &format!("{ROUTE_COMMAND} --speeds speeds.csv")),
            expected,
            "{text}"
        );
    }
    for (text, cause) in [
        ("503 Service Unavailable\n", "no row names the columns"),
        ("way_id;speed_kmh\n10;1.200\n11;30,5\n", "line 2: the speed is 1200.0"),
    ] {
        cli.write_file("speeds.csv", text);
        cli.assert_fails(
            &format!("{ROUTE_COMMAND} --speeds speeds.csv"),
            1,
            &["speeds.csv", cause],
        );
    }
}

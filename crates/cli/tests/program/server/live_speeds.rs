//! Watching the speeds file.

use super::Server;
use crate::CliHarness;

/// Returns the durations on the map's router, on an `--exclusion` router and on a cached router.
fn get_durations(server: &Server) -> [f64; 3] {
    ["", "exclude=ferry", "height=2"].map(|options| {
        let response = server.get_ok(&format!("/route/v1/car/-58.4,-34.6;-58.39,-34.61?{options}"));
        response["routes"][0]["duration"].as_f64().unwrap()
    })
}

#[test]
fn new_speeds_replace_the_previous_speeds_on_all_routers() {
    let cli = CliHarness::new();
    let path = cli.directory.path().join("speeds.csv");
    cli.write_file("speeds.csv", "way_id,speed_kmh\n");
    let mut server = Server::start(&cli, "town.osm --speeds speeds.csv --exclusion ferry");
    let initial_durations = get_durations(&server);
    assert_eq!(get_durations(&server), initial_durations);

    cli.write_file("new.csv", "way_id,speed_kmh\n10,fast\n10,5\n10,1,2\n999,50\n");
    std::fs::rename(cli.directory.path().join("new.csv"), &path).unwrap();
    server.wait_for_log("line 2");
    server.wait_for_log("1 applied, 2 skipped, 1 matched no road");
    let slow_durations = get_durations(&server);
    assert!(slow_durations.iter().all(|&duration| duration > initial_durations[0]));
    assert_eq!(server.get_metric("cache_misses_total"), 1);
    assert_eq!(server.get_metric(r#"speeds_rows{outcome="skipped"}"#), 2);
    server.get_metric("speeds_age_seconds");

    for contents in ["way_id,speed_kmh\n10,fast\n", ""] {
        cli.write_file("speeds.csv", contents);
        server.wait_for_log("keeping the previous speeds");
    }
    std::fs::remove_file(&path).unwrap();
    server.wait_for_log("is missing");
    assert_eq!(get_durations(&server), slow_durations);
    assert_eq!(server.get_metric(r#"speeds_updates_total{outcome="failed"}"#), 2);

    cli.write_file("speeds.csv", "way_id,speed_kmh\n");
    server.wait_for_log("0 applied");
    assert_eq!(get_durations(&server), initial_durations);
}

#[test]
fn only_the_server_skips_invalid_rows_and_it_needs_one_valid_row() {
    let cli = CliHarness::new();
    cli.write_file("speeds.csv", "way_id,speed_kmh\n10,fast\n");
    cli.assert_fails("serve --port 0 town.osm --speeds speeds.csv", 1, &["line 2"]);
    cli.write_file("speeds.csv", "way_id,speed_kmh\n10,fast\n10,5\n");
    cli.assert_fails("build town.osm --speeds speeds.csv", 1, &["line 2"]);
    Server::start(&cli, "town.osm --speeds speeds.csv");
}

//! The options for trucks and for the stops of deliveries.

use serde_json::json;

use crate::CliHarness;

pub const DEPOT: &str = "4.405,50.805";
/// A point beyond the weight limit of way 12.
pub const FARM: &str = "4.415,50.8";
/// A point that is nearer to the motorway, way 14, than to way 10.
pub const HOUSE: &str = "4.405,50.7994";
/// A point that is nearer to way 10 than to way 11, the Noordstraat.
pub const CORNER: &str = "4.4005,50.8002";

pub fn build_depot_map() -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("depot.osm", include_str!("depot.osm"));
    cli.run_command("build depot.osm", 0);
    cli
}

#[test]
fn limit_is_named_unless_the_route_stops_at_it() {
    let cli = build_depot_map();
    for vehicle in ["--profile truck", "--weight 18"] {
        let command = format!("route depot.wayline --from {DEPOT} --to {FARM} {vehicle}");
        cli.assert_fails(&command, 3, &["7.5 t", "way 12", "--stop-at-limits"]);
        let route = cli.get_json(&format!("{command} --stop-at-limits --format json"));
        let end = &route["waypoints"][1];
        assert_eq!([&end["node_id"], &end["moved"]], [&json!(5), &json!(true)]);
    }
}

#[test]
fn stop_prefers_streets_and_its_own_street() {
    let cli = build_depot_map();
    let get_end_way = |options: String| {
        let command = format!("route depot.wayline --from {DEPOT} {options} --format json");
        cli.get_json(&command)["waypoints"][1]["way_id"].take()
    };
    assert_eq!(get_end_way(format!("--to {HOUSE}")), 10);
    assert_eq!(get_end_way(format!("--to {HOUSE} --snap-any")), 14);
    assert_eq!(get_end_way(format!("--to {CORNER}")), 10);
    assert_eq!(get_end_way(format!("--to {CORNER} --to-street noordstraat")), 11);
    cli.write_file("pairs.csv", format!("x1,y1,x2,y2,to_street\n{DEPOT},{CORNER},Noordstraat\n"));
    let route = format!("route depot.wayline --from {DEPOT} --to {CORNER} --to-street Noordstraat");
    assert_eq!(
        cli.get_json("route depot.wayline --pairs pairs.csv --format json")[0]["distance_m"],
        cli.get_json(&format!("{route} --format json"))["distance_m"]
    );
    assert_eq!(get_end_way(format!("--via {CORNER} --via-street Noordstraat --to {HOUSE}")), 11);
}

#[test]
fn approach_and_turning_options_lengthen_a_route() {
    let cli = build_depot_map();
    let get_distance_m = |options: &str| {
        let command = format!("route depot.wayline --from {DEPOT} {options} --format json");
        cli.get_json(&command)["distance_m"].as_f64().unwrap()
    };
    let [curb_m, opposite_m] = ["curb", "opposite"]
        .map(|side| get_distance_m(&format!("--to 4.404,50.8051 --approach {side}")));
    assert!(curb_m < 80.0 && opposite_m > 500.0, "{curb_m} and {opposite_m}");
    let [turning_m, straight_m] = [true, false].map(|value| {
        get_distance_m(&format!("--via 4.404,50.805 --to {DEPOT} --turn-at-via-points {value}"))
    });
    assert!(turning_m < 150.0 && straight_m > 500.0, "{turning_m} and {straight_m}");
}

#[test]
fn trip_reads_streets_and_skips_unreachable_stops() {
    let cli = build_depot_map();
    let stops =
        format!("id,lon,lat,Street\ndepot,{DEPOT},\nfarm,{FARM},\nshop,{CORNER},Noordstraat\n");
    cli.write_file("stops.csv", stops);
    let command = "trip depot.wayline --stops stops.csv --profile truck --format json";
    cli.assert_fails(command, 3, &["line 3: stop \"farm\"", "way 12", "--skip-unreachable"]);
    let trip = cli.get_json(&format!("{command} --skip-unreachable"));
    assert_eq!([&trip["order"], &trip["skipped"]], [&json!([0, 2]), &json!([1])]);
    assert_eq!(trip["waypoints"][1]["way_id"], 11);
}

//! `wayline trip`

use serde_json::json;

use crate::CliHarness;

const TRIP_COMMAND: &str = "trip town.osm --stops stops.csv";
/// Three stops, which lie along ways 10 and 11 in the order `west`, `=corner`, `south`.
const STOPS_CSV: &str = "id,lon,lat\n=corner,-58.39,-34.6\nsouth,-58.39,-34.61\nwest,-58.4,-34.6\n";

fn create_stops_harness(stops: &str) -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("stops.csv", stops);
    cli
}

#[test]
fn endpoint_options_fix_the_first_and_last_stop() {
    let cli = create_stops_harness(STOPS_CSV);
    let get_stop_order = |endpoint_options: &str| {
        cli.get_json(&format!("{TRIP_COMMAND} {endpoint_options} --format json"))["stops"].clone()
    };
    assert_eq!(get_stop_order("--open --end-at-last"), json!(["south", "=corner", "west"]));
    assert_eq!(get_stop_order("--open --start-at-first")[0], "=corner");
    assert_eq!(get_stop_order("--open")[1], "=corner");
    assert_eq!(
        get_stop_order("--start-at-first --end-at-last"),
        json!(["=corner", "south", "west", "=corner"])
    );
    assert_eq!([&get_stop_order("")[0], &get_stop_order("")[3]], ["=corner"; 2]);
}

#[test]
fn stops_are_written_in_every_format() {
    let cli = create_stops_harness(STOPS_CSV);
    let command_line = format!("{TRIP_COMMAND} --open --end-at-last");
    let csv = cli.get_stdout(&format!("{command_line} --format csv"));
    assert!(
        csv.starts_with("visit,id,duration_s,distance_m\n1,south,0.00,0.0\n2,'=corner,"),
        "{csv}"
    );
    assert!(
        cli.get_stdout(&format!("{command_line} --steps")).contains("\n3     west  -58.4,-34.6")
    );
    assert!(cli.get_stdout(&format!("{command_line} --format gpx")).contains("<name>south</name>"));
    let features = &cli.get_json(&format!("{command_line} --format geojson"))["features"];
    assert_eq!(features[0]["properties"]["order"], json!([1, 0, 2]));
    assert_eq!(features[3]["properties"]["id"], "west");
}

#[test]
fn trip_on_an_edge_list_needs_no_coordinates() {
    let cli = create_stops_harness("id\na\nb\nc\n");
    cli.write_file("edges.csv", "source,target,weight\na,c,1\nc,b,2\nb,a,4\n");
    let command_line = "trip edges.csv --stops stops.csv --format";
    assert_eq!(
        cli.get_stdout(&format!("{command_line} csv")),
        "visit,id,cost\n1,a,0\n2,c,1\n3,b,2\n4,a,4\n"
    );
    cli.assert_fails(&format!("{command_line} gpx"), 1, &["without coordinates"]);
}

#[test]
fn unreachable_or_invalid_stop_is_named_in_the_error() {
    let disconnected_cli =
        create_stops_harness(&STOPS_CSV.replace("south", "island,-58.3,-34.6\nsouth"));
    disconnected_cli.assert_fails(
        TRIP_COMMAND,
        3,
        &["stops.csv, line 3: stop \"island\" is unreachable"],
    );
    create_stops_harness(&format!("{STOPS_CSV}sea,0,0\n")).assert_fails(
        TRIP_COMMAND,
        1,
        &["line 5", "\"sea\""],
    );
    create_stops_harness("lon,lat\n0,0\n").assert_fails(
        TRIP_COMMAND,
        1,
        &["stops.csv has 1 stop,", "2 to 1000"],
    );
    create_stops_harness(&format!("lon,lat\n{}", "0,0\n".repeat(1001))).assert_fails(
        TRIP_COMMAND,
        1,
        &["split the file"],
    );
}

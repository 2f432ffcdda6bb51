//! `wayline matrix`

use serde_json::{Value, json};

use crate::{CliHarness, ROUTE_COMMAND};

const MATRIX_COMMAND: &str = "matrix town.osm --sources stops.csv";

fn create_stops_harness(stops: &str) -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("stops.csv", stops);
    cli
}

#[test]
fn cells_equal_route_totals_in_csv_and_json() {
    let cli = create_stops_harness("id,lon,lat\n007,-58.4,-34.6\n");
    cli.write_file("ends.csv", "Lat;Lng\n-34,61;-58,39\n-34,6;-58,4\n");
    let route = cli.get_json(&format!("{ROUTE_COMMAND} --format json"));
    let [duration, distance] = ["duration_s", "distance_m"].map(|key| route[key].as_f64().unwrap());

    let command_line = format!("{MATRIX_COMMAND} --targets ends.csv");
    let expected_csv = format!(
        "source,target,duration_s,distance_m\n007,1,{duration:.2},{distance:.1}\n007,2,0.00,0.0\n"
    );
    assert_eq!(cli.get_stdout(&command_line), expected_csv);
    cli.get_stdout(&format!("{command_line} -o out.json"));
    assert_eq!(
        serde_json::from_slice::<Value>(&cli.read_file("out.json")).unwrap(),
        json!([
            {"source": "007", "target": "1", "duration_s": duration, "distance_m": distance},
            {"source": "007", "target": "2", "duration_s": 0.0, "distance_m": 0.0},
        ])
    );
}

#[test]
fn cell_without_a_route_is_empty() {
    let cli = create_stops_harness("id,lon,lat\na,1,1\nb,1.01,1\n");
    let nodes = r#"<node id="1" lon="1" lat="1"/><node id="2" lon="1.01" lat="1"/>"#;
    let way = r#"<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="motorway"/></way>"#;
    cli.write_file("town.osm", format!(r#"<osm version="0.6">{nodes}{way}</osm>"#));
    assert!(cli.get_stdout(MATRIX_COMMAND).contains("\nb,a,,\n"));
    let expected_cell =
        json!({"source": "b", "target": "a", "duration_s": null, "distance_m": null});
    assert_eq!(cli.get_json(&format!("{MATRIX_COMMAND} --format json"))[2], expected_cell);
}

#[test]
fn ids_are_escaped_in_csv_output() {
    for (id, expected_field) in [
        ("=1+1", "'=1+1"),
        ("@cmd", "'@cmd"),
        ("-5", "-5"),
        ("\"a long name, with \"\"quotes\"\"\"", "\"a long name, with \"\"quotes\"\"\""),
    ] {
        let cli = create_stops_harness(&format!("id,lon,lat\n{id},-58.4,-34.6\n"));
        assert!(
            cli.get_stdout(MATRIX_COMMAND)
                .ends_with(&format!("\n{expected_field},{expected_field},0.00,0.0\n")),
            "{id}"
        );
    }
}

#[test]
fn invalid_point_error_names_the_file_line_and_id() {
    create_stops_harness("id,lon,lat\nhome,-58.4,-34.6\n\nwork,-34.6,-58.4\n").assert_fails(
        MATRIX_COMMAND,
        1,
        &["stops.csv", "line 4", "work", "swap"],
    );
    create_stops_harness("id,lon,lat\nhome,west,-34.6\n").assert_fails(
        MATRIX_COMMAND,
        1,
        &["stops.csv", "line 2", "west"],
    );
    create_stops_harness("id,lon,lat\n").assert_fails(
        MATRIX_COMMAND,
        1,
        &["stops.csv", "no points"],
    );
    create_stops_harness("id,lon,lat\nhome,-58.4,-34.6\n").assert_fails(
        &format!("{MATRIX_COMMAND} -o stops.csv"),
        1,
        &["both an input"],
    );
}

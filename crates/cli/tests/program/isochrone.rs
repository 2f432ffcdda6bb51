//! `wayline isochrone`

use serde_json::json;

use crate::CliHarness;

const ISOCHRONE_COMMAND: &str = "isochrone town.osm --from -58.4,-34.6";

#[test]
fn each_limit_gets_a_feature_in_input_order() {
    let cli = CliHarness::new();
    let actual = cli.get_json(&format!("{ISOCHRONE_COMMAND} --minutes 2,0.5"));
    let features = actual["features"].as_array().unwrap();
    assert_eq!(features.len(), 2);
    assert_eq!(features[0]["properties"], json!({"minutes": 2.0, "duration_s": 120.0}));
    assert_eq!(features[1]["properties"]["minutes"], 0.5);
    assert!(features.iter().all(|feature| feature["geometry"]["type"] == "MultiPolygon"));
    cli.get_stdout(&format!("{ISOCHRONE_COMMAND} --minutes 2,0.5 -o out.json"));
    assert_eq!(serde_json::from_slice(&cli.read_file("out.json")).ok(), Some(actual));
}

#[test]
fn roads_are_clipped_at_the_limit_and_at_a_closure() {
    let cli = CliHarness::new();
    let command_line = "isochrone town.osm --to -58.4,-34.6 --metres 1000 --roads";
    let actual = cli.get_json(command_line);
    assert_eq!(actual["features"][1]["properties"], json!({"distance_m": 1000.0, "way_id": 11}));
    // The first street is 915.3 m long, which leaves 84.7 m.
    let end_latitude = actual["features"][1]["geometry"]["coordinates"][1][1].as_f64().unwrap();
    assert!((end_latitude + 34.600_762).abs() < 2e-6, "{end_latitude}");
    let with_closure = cli.get_json(&format!("{command_line} --close-way 11"));
    assert_eq!(with_closure["features"], json!([actual["features"][0]]));
}

#[test]
fn edge_list_requires_cost_limits_and_coordinates() {
    let cli = CliHarness::new();
    cli.write_file("edges.csv", "source,target,weight\na,b,2\nb,c,4\n");
    cli.write_file("nodes.csv", "id,lon,lat\na,0,0\nb,0.01,0\nc,0.02,0\n");
    let command_line = "isochrone edges.csv --from-node a --roads";
    let actual = cli.get_json(&format!("{command_line} --nodes nodes.csv --cost 3"));
    assert_eq!(
        actual["features"][1]["geometry"]["coordinates"],
        json!([[0.01, 0.0], [0.0125, 0.0]])
    );
    cli.assert_fails(
        &format!("{command_line} --nodes nodes.csv --minutes 3"),
        2,
        &["has no times"],
    );
    cli.assert_fails(&format!("{command_line} --cost 3"), 2, &["without coordinates", "--nodes"]);
}

#[test]
fn invalid_isochrone_options_are_rejected() {
    let cli = CliHarness::new();
    for limits in ["5,0", "5,-1", "5,nan", "5,inf"] {
        cli.assert_fails(
            &format!("{ISOCHRONE_COMMAND} --minutes {limits}"),
            2,
            &["limit 2", "above 0"],
        );
    }
    cli.assert_fails(
        &format!("{ISOCHRONE_COMMAND} --minutes {}1", "1,".repeat(20)),
        2,
        &["21 limits", "1 to 20"],
    );
    cli.assert_fails(&format!("{ISOCHRONE_COMMAND} --cost 5"), 2, &["only an edge list"]);
    cli.assert_fails(ISOCHRONE_COMMAND, 2, &["--minutes"]);
    cli.assert_fails(&format!("{ISOCHRONE_COMMAND} --minutes 5 --metres 5"), 2, &["--metres"]);
    cli.assert_fails(
        &format!("{ISOCHRONE_COMMAND} --minutes 5 -o out.csv"),
        2,
        &["does not write .csv"],
    );
    cli.assert_fails("isochrone town.osm --from -34.6,-58.4 --minutes 5", 1, &["swapped"]);
}

//! `route --pairs` and `nearest --points`

use serde_json::json;

use crate::CliHarness;

/// `from_lon,from_lat,to_lon,to_lat` of a route in `town.osm`.
const COORDINATE_PAIR: &str = "-58.4,-34.6,-58.39,-34.61";

#[test]
fn each_row_keeps_its_columns_and_gets_a_result_or_an_error() {
    let cli = CliHarness::new();
    let rows = format!(
        "007,{COORDINATE_PAIR}\n\"a,\"\"b\",x,1,2,3\n=1+1,-34.6,-58.4,0,0\nshort\nlong,{COORDINATE_PAIR},more\n"
    );
    cli.write_file("pairs.csv", format!("id,from_lon,from_lat,to_lon,to_lat\n{rows}"));
    let [stdout, summary] = cli.run_command("route town.osm --pairs pairs.csv", 0);
    let lines = Vec::from_iter(stdout.lines());
    assert_eq!(lines[0], "id,from_lon,from_lat,to_lon,to_lat,distance_m,duration_s,error");
    assert_eq!(lines[1], format!("007,{COORDINATE_PAIR},2027.3,291.93,"));
    assert!(lines[2].starts_with(r#""a,""b",x,1,2,3,,,"from_lon is ""x"";"#), "{stdout}");
    assert!(
        lines[3].starts_with("'=1+1,") && lines[3].contains("the point -34.6,-58.4 is off the map")
    );
    assert!(lines[4].starts_with("short,,,,,,,") && lines[5].contains(r#"[""more""]"#), "{stdout}");
    assert!(summary.starts_with("5 rows, 4 with an error; the first is data row 2"), "{summary}");

    let objects = cli.get_json("route town.osm --pairs pairs.csv --format json");
    let expected = json!({"id": "007", "from_lon": -58.4, "from_lat": -34.6, "to_lon": -58.39, "to_lat": -34.61,
        "distance_m": 2027.3, "duration_s": 291.93, "error": null});
    assert_eq!(
        (&objects[0], &objects[2]["id"], &objects[2]["distance_m"]),
        (&expected, &json!("=1+1"), &json!(null))
    );
}

#[test]
fn spreadsheet_export_and_headerless_csv_give_the_same_rows() {
    let cli = CliHarness::new();
    let text =
        "\u{feff}Trips\r\n\r\nStart Lng;START_LAT;x2;y2\r\n;;;\r\n-58,4;-34,6;-58,39;-34,61\r\n";
    cli.write_file("sheet.csv", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    cli.write_file("bare.csv", COORDINATE_PAIR);
    for file in ["sheet.csv", "bare.csv"] {
        let stdout = cli.get_stdout(&format!("route town.osm --pairs {file}"));
        assert_eq!(
            Vec::from_iter(stdout.lines().skip(1)),
            [format!("{COORDINATE_PAIR},2027.3,291.93,")]
        );
    }
    cli.run_command("route town.osm --pairs bare.csv -o once.csv", 0);
    let second_output = cli.get_stdout("route town.osm --pairs once.csv");
    assert!(
        second_output.contains("distance_m_2,duration_s_2,error_2,distance_m,duration_s,error\n"),
        "{second_output}"
    );
}

#[test]
fn row_order_is_preserved_across_blocks() {
    let cli = CliHarness::new();
    let rows = String::from_iter((0..40_000).map(|id| format!("{id},1,{}\n", 1 + id % 4)));
    cli.write_file("pairs.csv", format!("id,from_node,to_node\n{rows}"));
    let stdout = cli.get_stdout("route town.osm --pairs pairs.csv");
    let lines = Vec::from_iter(stdout.lines().skip(1).map(|line| line.split_once(',').unwrap()));
    assert_eq!((lines.len(), lines[2].1), (40_000, "1,3,2027.3,291.93,"));
    assert!(lines.iter().enumerate().all(|(id, line)| *line == (&id.to_string(), lines[id % 4].1)));
}

#[test]
fn batch_on_an_edge_list_outputs_costs() {
    let cli = crate::edge_lists::build_georgia_map();
    cli.write_file("pairs.csv", "from,to\nTbilisi,Batumi\nBatumi,Tbilisi\nParis,Gori\n");
    assert_eq!(
        cli.get_stdout("route georgia.csv --pairs pairs.csv"),
        "from,to,cost,error\nTbilisi,Batumi,371.264,\nBatumi,Tbilisi,,no route\n\
         Paris,Gori,,\"no node of this map is named \"\"Paris\"\"\"\n"
    );
}

#[test]
fn nearest_batch_snaps_each_point() {
    let cli = CliHarness::new();
    cli.write_file("points.csv", "name,lat,lng\nhome,-34.6,-58.4\nsea,0,0\n");
    let stdout = cli.get_stdout("nearest town.osm --points points.csv");
    let expected = "name,lat,lng,snap_lon,snap_lat,snap_distance_m,road_name,way_id,node_id,error\n\
        home,-34.6,-58.4,-58.4,-34.6,0.0,Calle Ñandú,10,1,\nsea,0,0,,,,,,,\"the point 0,0 is";
    assert!(stdout.starts_with(expected), "{stdout}");
}

#[test]
fn invalid_header_or_option_aborts_the_batch() {
    let cli = CliHarness::new();
    cli.write_file("pairs.csv", COORDINATE_PAIR);
    cli.write_file("other.csv", "a,b\nc,d\n");
    cli.assert_fails(
        "route town.osm --pairs other.csv",
        1,
        &["other.csv", "from_lon,from_lat,to_lon,to_lat"],
    );
    cli.assert_fails("route town.osm --pairs pairs.csv --heading 400", 2, &["heading"]);
    cli.assert_fails("route town.osm --pairs pairs.csv --format gpx", 2, &["json or parquet"]);
    cli.assert_fails("route town.osm --pairs pairs.csv -o pairs.csv", 1, &["both an input"]);
}

#[test]
fn batch_fails_if_every_row_fails() {
    let cli = crate::edge_lists::build_georgia_map();
    for (command, text, status) in [
        ("route georgia.csv --pairs", "from,to\nBatumi,Tbilisi\nGori,Tbilisi\n", 3),
        ("route georgia.csv --pairs", "from,to\nBatumi,Tbilisi\nParis,Gori\n", 1),
        ("nearest town.osm --points", "lon,lat\n0,0\nx,1\n", 1),
    ] {
        cli.write_file("rows.csv", text);
        let [stdout, stderr] = cli.run_command(&format!("{command} rows.csv"), status);
        assert_eq!(stdout.lines().count(), 3, "{stdout}");
        assert!(stderr.contains("every row of rows.csv failed (2 rows)"), "{stderr}");
    }
    cli.write_file("rows.csv", "lon,lat\n");
    assert_eq!(cli.get_stdout("nearest town.osm --points rows.csv").lines().count(), 1);
}

#[test]
fn point_in_a_coordinate_is_not_a_thousands_separator() {
    let cli = CliHarness::new();
    cli.write_file("points.csv", "lon;lat\n-58.400;-34,6\n");
    assert_eq!(cli.get_json("nearest town.osm --points points.csv --format json")[0]["node_id"], 1);
}

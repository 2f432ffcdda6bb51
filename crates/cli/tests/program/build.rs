//! `wayline build`

use crate::{CliHarness, HELSINKI_PBF, TOWN_OSM};

#[test]
fn output_name_derives_from_the_input_and_the_profile() {
    let cases = [
        ("malta.osm.pbf", "", "malta.wayline"),
        ("malta.osm.pbf", "--profile bike", "malta.bike.wayline"),
        ("malta.osm.gz", "--profile van.toml", "malta.van.wayline"),
        ("MALTA-2.1.OSM", "--profile car", "MALTA-2.1.wayline"),
        ("malta", "", "malta.wayline"),
        ("malta.osm", "-o island.map", "island.map"),
    ];
    for (input, options, output) in cases {
        let cli = CliHarness::new();
        cli.write_file(input, TOWN_OSM);
        cli.write_file("van.toml", "base = 'car'\nmax_speed = 20");
        assert_eq!(cli.get_stdout(&format!("build {input} {options}")), "");
        assert_eq!(cli.get_json(&format!("info {output} --format json"))["edges"], 3);
        assert_eq!(cli.list_files().len(), 4);
    }
}

#[test]
fn summary_reports_read_kept_and_skipped_counts() {
    let cli = CliHarness::new();
    cli.write_file(
        "town.osm",
        TOWN_OSM.replace(r#"<nd ref="5"/>"#, r#"<nd ref="5"/><nd ref="6"/>"#),
    );
    let [_, summary] = cli.run_command("build town.osm", 0);
    let expected = "\
Read     5 nodes, 3 ways, 0 relations
Kept     3 ways, as 3 edges between 5 junctions; 0 turn restrictions
Traffic  keeps right; --driving-side overrides that
Skipped  1 node that the input lacks, cutting 1 way
Note     town.osm has no relations, and so no turn restrictions; it may be filtered or truncated
Wrote    town.wayline (";
    assert!(summary.starts_with(expected), "{summary}");
    assert!(cli.run_command("build town.osm --height 2", 0)[1].starts_with(expected));
}

#[test]
fn map_stores_its_build_options_and_rejects_conflicting_ones() {
    let cli = CliHarness::new();
    cli.get_stdout("build town.osm -o map --profile foot --metric distance --driving-side left");
    let info = cli.get_json("info map --format json --profile foot --no-verify");
    assert_eq!(
        [&info["profile"], &info["metric"], &info["driving_side"]],
        ["foot", "distance", "left"]
    );
    cli.assert_fails("info map --profile car", 1, &["this is a foot map", "build a car map"]);
    assert_eq!(cli.get_json("info map --metric time --format json")["metric"], "time");
}

#[test]
fn overlapping_extracts_are_merged() {
    let cli = CliHarness::new();
    cli.write_file("next.osm", TOWN_OSM.replace(r#"way id="12""#, r#"way id="13""#));
    cli.get_stdout("build town.osm next.osm");
    assert_eq!(cli.get_json("info town.wayline --format json")["ways"], 4);
}

#[test]
fn built_map_and_its_extract_give_the_same_route() {
    let cli = CliHarness::new();
    cli.write_file("helsinki.osm.pbf", HELSINKI_PBF);
    cli.get_stdout("build helsinki.osm.pbf --threads 3");
    let points = "--from 24.9384,60.1699 --to 24.951,60.175 --format json";
    let route = cli.get_json(&format!("route helsinki.wayline {points}"));
    assert_eq!(route, cli.get_json(&format!("route helsinki.osm.pbf --threads 1 {points}")));
    assert!((1_000.0..2_500.0).contains(&route["distance_m"].as_f64().unwrap()));
}

#[test]
fn output_cannot_overwrite_an_input_or_another_extract() {
    let cli = CliHarness::new();
    cli.write_file("other.osm", TOWN_OSM);
    cli.write_file("van.toml", "base = 'car'");
    let expected_phrases = ["both an input and the output"];
    cli.assert_fails("build town.osm -o ./town.osm", 1, &expected_phrases);
    cli.assert_fails("build town.osm --profile van.toml -o van.toml", 1, &expected_phrases);
    cli.assert_fails("info town.osm -o town.osm", 1, &expected_phrases);
    cli.assert_fails(
        "build -o other.osm town.osm",
        2,
        &["other.osm is not a valid name for a map"],
    );
    cli.assert_fails(
        "build -o edges.txt town.osm",
        2,
        &["edges.txt is not a valid name for a map"],
    );
    assert_eq!([cli.read_file("town.osm"), cli.read_file("other.osm")], [TOWN_OSM.as_bytes(); 2]);
}

/// A direct road of 715 m, and a detour of 2.34 km.
const TWO_ROADS: &str = "<osm version='0.6'>
<node id='1' version='1' lon='10' lat='50'/><node id='2' version='1' lon='10.01' lat='50'/>
<node id='3' version='1' lon='10.005' lat='50.01'/>
<way id='1' version='3'><nd ref='1'/><nd ref='2'/><tag k='highway' v='residential'/></way>
<way id='2' version='1'><nd ref='1'/><nd ref='3'/><nd ref='2'/><tag k='highway' v='residential'/></way>
</osm>";

#[test]
fn later_input_overrides_a_way_of_an_earlier_input() {
    let cli = CliHarness::new();
    cli.write_file("base.osm", TWO_ROADS);
    let get_route = |inputs| {
        cli.get_stdout(&format!("build {inputs} -o map"));
        cli.get_stdout("route map --from 10,50 --to 10.01,50")
    };
    assert!(get_route("base.osm").starts_with("715 m"));
    let make_patch = |attributes, tags| {
        format!("<osm><way id='1' {attributes}><nd ref='1'/><nd ref='2'/>{tags}</way></osm>")
    };
    let no_access = "<tag k='highway' v='residential'/><tag k='access' v='no'/>";
    for patch in [
        make_patch("version='3' action='modify'", no_access),
        make_patch("version='4'", "<tag k='highway' v='construction'/>"),
        make_patch("", no_access),
        "<osmChange><delete><way id='1' version='4'/></delete></osmChange>".into(),
    ] {
        cli.write_file("later", &patch);
        assert!(get_route("base.osm later").starts_with("2.34 km"), "{patch}");
    }
}

#[test]
fn change_file_must_follow_an_extract() {
    let cli = CliHarness::new();
    cli.write_file("day.osc", "<osmChange version='0.6'/>");
    for command_line in ["build day.osc", "build day.osc town.osm"] {
        cli.assert_fails(command_line, 1, &["day.osc", "change file", "name its extract first"]);
    }
}

//! `--profile` and `--metric` on a built map, and their values in `info`.

use serde_json::json;

use crate::{CliHarness, HELSINKI_PBF};

const POINTS: &str = "--from -58.4,-34.6 --to -58.39,-34.61";
const SLOW_PROFILE: &str = "\
base = 'car'
vehicle = { height_m = 2.7 }
[[rules]]
when = { highway = 'residential' }
speed_kmh = 5
";
const FORMAT_1_MAP: &[u8] = include_bytes!("../../../../tests/fixtures/v1/foot.wayline");

fn create_harness() -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("slow.toml", SLOW_PROFILE);
    cli.run_command("build town.osm", 0);
    cli
}

#[test]
fn every_command_gives_equal_results_for_a_built_in_and_an_applied_profile() {
    let cli = create_harness();
    cli.run_command("build town.osm --profile slow.toml", 0);
    cli.run_command("build town.wayline --profile slow.toml -o saved.wayline", 0);
    cli.write_file("stops.csv", "lon,lat\n-58.399,-34.6\n-58.395,-34.6\n-58.391,-34.6\n");
    cli.write_file("pairs.csv", "from_node,to_node\n1,3\n");
    let commands = [
        &format!("route MAP {POINTS}"),
        "route MAP --pairs pairs.csv",
        "matrix MAP --sources stops.csv",
        "isochrone MAP --from -58.4,-34.6 --minutes 3",
        "match MAP stops.csv",
        "trip MAP --stops stops.csv",
        "explain MAP --way 10",
        "info MAP",
    ];
    for command in commands {
        let run = |map| cli.get_stdout(&command.replace("MAP", map));
        let expected = run("town.slow.wayline");
        assert_ne!(run("town.wayline"), expected, "{command}");
        assert_eq!(run("town.wayline --profile slow.toml"), expected, "{command}");
        assert_eq!(run("saved.wayline"), expected, "{command}");
        assert_eq!(run("saved.wayline --profile car"), run("town.wayline"), "{command}");
    }
}

#[test]
fn nearest_skips_roads_that_a_profile_closes() {
    let cli = create_harness();
    cli.write_file("named.toml", "base = 'car'\nrules = [{ when = { name = '' }, access = 'no' }]");
    let command = "nearest town.wayline -58.39,-34.605 --format json";
    assert_eq!(cli.get_json(command)[0]["way_id"], 11);
    assert_eq!(cli.get_json(&format!("{command} --profile named.toml"))[0]["way_id"], 10);
}

#[test]
fn metric_applies_to_a_built_map_and_keeps_its_profile() {
    let cli = create_harness();
    cli.run_command("build town.osm --profile slow.toml", 0);
    let get_totals = |map| {
        let route = cli.get_json(&format!("route {map} {POINTS} --metric distance --format json"));
        ["cost", "duration_s"].map(|name| route[name].clone())
    };
    assert_eq!(get_totals("town.slow.wayline"), get_totals("town.osm --profile slow.toml"));
}

#[test]
fn example_profiles_match_roads_of_the_sample() {
    let cli = CliHarness::new();
    cli.write_file("helsinki.osm.pbf", HELSINKI_PBF);
    for profile in [
        include_str!("../../../../data/profiles/van.toml"),
        include_str!("../../../../data/profiles/smooth-bike.toml"),
        include_str!("../../../../data/profiles/night-walk.toml"),
    ] {
        cli.write_file("example.toml", profile);
        let [_, stderr] = cli.run_command("info helsinki.osm.pbf --profile example.toml", 0);
        assert_eq!(stderr, "");
    }
}

#[test]
fn unmatched_rule_is_reported_once() {
    let cli = create_harness();
    cli.write_file(
        "typo.toml",
        "base = 'car'\n[[rules]]\nwhen = { higway = 'x' }\ncost_factor = 2",
    );
    for command in [
        "info town.osm",
        "info town.wayline",
        "build town.osm",
        "build town.osm --height 3",
        "build town.wayline -o new.wayline",
        &format!("route town.wayline {POINTS} --height 3"),
    ] {
        let [_, stderr] = cli.run_command(&format!("{command} --profile typo.toml"), 0);
        let count = stderr.matches("note: no road matches rule 1 (line 2)").count();
        assert!(count == 1 && stderr.contains("highway"), "{command}: {stderr}");
    }
}

#[test]
fn invalid_profile_is_rejected_with_its_line() {
    let cli = create_harness();
    cli.write_file("walk.toml", "\nbase = 'foot'");
    cli.write_file("typo.toml", "base = 'car'\n[[rules]]\ncost_facter = 2");
    cli.assert_fails("info town.wayline --profile walk.toml", 1, &["line 2", "a car map"]);
    cli.assert_fails("info town.wayline --profile typo.toml", 1, &["line 3", "cost_factor"]);
    cli.assert_fails("info town.wayline --driving-side left", 1, &["--driving-side right"]);
}

#[test]
fn info_shows_timestamp_rules_vehicle_and_changes() {
    let cli = create_harness();
    let meta = r#"<osm version="0.6"><meta osm_base="2026-12-01T00:00:00Z"/>"#;
    cli.write_file("town.osm", crate::TOWN_OSM.replace(r#"<osm version="0.6">"#, meta));
    let changes = "--height 2.5 --axle-load 8 --hazmat --close-way 12";
    cli.run_command(&format!("build town.osm --profile slow.toml {changes} -o van.wayline"), 0);
    let text = cli.get_stdout("info van.wayline");
    for line in [
        "rules           1",
        "vehicle         height 2.5 m, width 1.8 m, length 4.5 m, weight 1.5 t, axle load 8 t, hazmat",
        "timestamp       2026-12-01T00:00:00Z",
        "changes         built in: 2 closed edges",
    ] {
        assert!(text.lines().any(|actual| actual == line), "{line}: {text}");
    }
    let info = cli.get_json("info town.wayline --profile slow.toml --format json");
    assert_eq!((&info["vehicle"]["height_m"], &info["timestamp"]), (&json!(2.7), &json!(null)));
}

#[test]
fn format_1_map_has_a_migration_hint_and_few_tags() {
    let cli = CliHarness::new();
    cli.write_file("old.wayline", FORMAT_1_MAP);
    cli.write_file(
        "lit.toml",
        "base = 'foot'\nrules = [{ when = { lit = 'no' }, cost_factor = 2 }]",
    );
    let [_, stderr] = cli.run_command("info old.wayline --profile foot", 0);
    assert!(
        stderr.contains("wayline build old.wayline -o") && stderr.contains("extract"),
        "{stderr}"
    );
    cli.run_command("build old.wayline -o new.wayline", 0);
    assert_eq!(cli.run_command("info new.wayline", 0)[1], "");
    cli.assert_fails("info new.wayline --profile lit.toml", 1, &["lit", "build it again"]);
}

#[test]
fn output_does_not_overwrite_an_area_file_of_the_profile() {
    let cli = create_harness();
    let area = r#"{"type":"Polygon","coordinates":[[[-59,-35],[-58,-35],[-58,-34],[-59,-35]]]}"#;
    cli.write_file("zone.geojson", area);
    cli.write_file("zoned.toml", "base = 'car'\nareas = { zone = 'zone.geojson' }");
    let command = format!("route town.wayline {POINTS} --profile zoned.toml -o zone.geojson");
    cli.assert_fails(&command, 1, &["both an input and the output"]);
    assert_eq!(cli.read_file("zone.geojson"), area.as_bytes());
}

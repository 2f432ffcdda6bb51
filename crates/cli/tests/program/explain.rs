//! `wayline explain`

use serde_json::json;

use crate::CliHarness;

const PROFILE: &str = "\
base = 'car'
[[rules]]
when = { name = '' }
speed_kmh = 36
cost_factor = 2
";

#[test]
fn shows_tags_rules_speed_and_cost() {
    let cli = CliHarness::new();
    cli.write_file("rules.toml", PROFILE);
    let command = "explain town.osm --way 11 --profile rules.toml";
    let way = cli.get_json(&format!("{command} --format json"));
    assert_eq!(
        way["tags"],
        json!({"@country": "AR", "@time_zone": "America/Argentina/Buenos_Aires", "highway": "residential"})
    );
    let forward = &way["sections"][0]["forward"];
    assert_eq!((&forward["access"], &forward["speed_kmh"]), (&json!("yes"), &json!(36.0)));
    assert_eq!(forward["cost"], 2.0 * forward["duration_s"].as_f64().unwrap());

    let text = cli.get_stdout(command);
    let rule = forward["rules"][0].as_str().unwrap();
    for phrase in ["  highway=residential\n", "  backward  access yes, 36 km/h, ", rule] {
        assert!(text.contains(phrase), "{phrase}: {text}");
    }
}

#[test]
fn shows_closures_and_replaces_control_characters() {
    let text = CliHarness::new().get_stdout("explain town.osm --way 12 --close-way 12");
    assert!(text.contains("forward   access no (closure, estimated speed limit)\n"), "{text}");
    assert!(!text.replace('\n', "").contains(char::is_control), "{text:?}");
}

#[test]
fn unknown_way_is_rejected() {
    CliHarness::new().assert_fails("explain town.osm --way -7", 2, &["-7"]);
}

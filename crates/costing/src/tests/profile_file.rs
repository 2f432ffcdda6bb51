//! Profiles from TOML and JSON.

use super::{assert_rows, format_access, format_speed_kmh};
use crate::{Key, Profile};

#[track_caller]
fn assert_profile_file(text: &str, table: &'static str) {
    let profile = Profile::from_toml("test", text).unwrap();
    assert_rows(table, |row| vec![format_access(&profile, row), format_speed_kmh(&profile, row)]);
}

#[test]
fn speeds_replace_the_default_and_cap_the_limit() {
    let toml = r#"
        base = "car"
        max_speed = 45
        speeds = { residential = 30, service = 7.5 }
    "#;
    let table = "
        # tags                      | access | km/h
        highway=residential         | yes    | 30
        maxspeed=70                 | yes    | 30
        maxspeed=20                 | yes    | 16
        highway=service             | yes    | 7.5
        highway=tertiary            | yes    | 40
        highway=trunk, maxspeed=100 | yes    | 45
        route=shuttle_train         | yes    | 50
    ";
    assert_profile_file(toml, table);
}

#[test]
fn access_replaces_the_default_and_no_overrides_tags() {
    let toml = r#"
        base = "car"
        access = { track = "yes", trunk = "no", primary = "destination" }
    "#;
    let table = "
        # tags                        | access  | km/h
        highway=track                 | yes     | 10
        highway=track, maxspeed=100   | yes     | 10
        highway=track, access=private | private | 10
        highway=trunk, motorcar=yes   | no      | no
        highway=primary, maxspeed=100 | dest    | 80
        highway=primary, motorcar=yes | yes     | 65
    ";
    assert_profile_file(toml, table);
}

#[test]
fn bike_overrides_also_apply_to_pushing() {
    let toml = r#"
        base = "bike"
        max_speed = 4
        access = { steps = "no", bridleway = "yes" }
    "#;
    let table = "
        # tags            | access | km/h
        highway=footway   | push   | 4
        highway=bridleway | yes    | 4
        highway=steps     | no     | no
    ";
    assert_profile_file(toml, table);
}

#[test]
fn file_stem_is_the_name_and_a_byte_order_mark_is_skipped() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("hiking.toml");
    assert!(Profile::from_file(&path).unwrap_err().to_string().contains("hiking.toml"));
    std::fs::write(&path, "\u{feff}base = 'foot'\r\n").unwrap();
    let mut expected = Profile::foot();
    expected.name = "hiking".into();
    assert_eq!(Profile::from_file(&path).unwrap(), expected);
}

#[test]
fn area_path_is_read_only_from_a_profile_file() {
    let directory = tempfile::tempdir().unwrap();
    let geojson = r#"{"type":"Polygon","coordinates":[[[0,0],[1,0],[1,1],[0,0]]]}"#;
    let (area_path, path) = (directory.path().join("a.geojson"), directory.path().join("p.toml"));
    std::fs::write(&area_path, geojson).unwrap();
    std::fs::write(&path, "base = 'car'\nareas.a = 'a.geojson'").unwrap();
    let expected = Profile::from_file(&path).unwrap();

    let parse_area = |area: &str| {
        Profile::from_json("p", &format!(r#"{{"base":"car","areas":{{"a":{area}}}}}"#))
    };
    let ring = "[[0,0],[1,0],[1,1]]";
    for area in [geojson, ring, &format!("[{ring}]"), &format!("[[{ring}]]")] {
        assert_eq!(parse_area(area).unwrap(), expected, "{area}");
    }
    let toml = format!("base = 'car'\nareas.a = {area_path:?}");
    for result in [parse_area(&format!("{area_path:?}")), Profile::from_toml("p", &toml)] {
        assert!(result.unwrap_err().to_string().contains("only a profile file"));
    }
}

#[test]
fn json_round_trip_gives_an_equal_profile() {
    let toml = r#"
        BASE = "Car"
        max_speed = 8_0
        distance_cost_s_per_km = 0.1
        speeds = { Service = 12.5, primary = 90 }
        access = { track = "Delivery", trunk = "no" }
        vehicle = { axle_load_t = 11.5, hazmat = true }
        areas = { b = [[0.1, 0], [24.943211234567891, 1e-30], [1, 1]], A = [[0, 0], [1, 0], [1, 1]] }
        rules = [{ when = { lit = true, "@area" = ["a", ""], width = { max = 2 } }, access = "no" }]
    "#;
    let mut profiles = vec![Profile::from_toml("test", toml).unwrap()];
    for name in ["van", "smooth-bike", "night-walk"] {
        let path = format!("{}/../../data/profiles/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        profiles.push(Profile::from_file(path).unwrap());
    }
    for profile in profiles {
        let restored = Profile::from_json(profile.name(), &profile.to_json()).unwrap();
        assert_eq!(restored, profile);
        assert_eq!(restored.to_json(), profile.to_json());
        assert!(!profile.is_built_in());
    }
    let profile = Profile::from_json("test", r#"{"base":"car","rules":[],"turns":null}"#).unwrap();
    assert!(profile.is_built_in());
    assert_eq!(profile.to_json(), r#"{"base":"car"}"#);
}

#[test]
fn condition_matches_strings_list_items_and_numbers() {
    for (operand, matching_values, other_values) in [
        ("' Sett '", &["sett", "SETT ", "asphalt; sett"][..], &["", "sett2"][..]),
        ("['', 'a;b', 'Ä']", &["", "a;b", "ä"], &["a", "a;"]),
        ("[2, 2.5, true]", &["2", "2.5", "yes", "true"], &["3", "no"]),
        ("{ min = 2, max = 3 }", &["2", "2.5", " 3"], &["", "4", "2 m", "2;3", "2e0"]),
        ("{ min = 0 }", &["0", "9"], &["-1", "inf", "nan"]),
    ] {
        let toml = format!("base = 'car'\n[[rules]]\nwhen.Key = {operand}\ncost_factor = 2");
        let condition = &Profile::from_toml("test", &toml).unwrap().rules[0].when[0];
        assert_eq!(condition.key, Key::Tag("key".into()));
        for value in matching_values.iter().chain(other_values) {
            let expected = matching_values.contains(value);
            assert_eq!(condition.matcher.matches(value), expected, "{operand}: {value}");
        }
    }
}

#[test]
fn rule_description_has_its_line_conditions_and_effects() {
    let toml = "\nbase = 'car'\n[[rules]]\naccess = 'no'\n\n[[rules]]\ncost_factor = 3\n\
                when = { surface = ['sett', 'cobblestone'] }\nunless = { lit = 'yes' }";
    let profile = Profile::from_toml("test", toml).unwrap();
    assert_eq!((profile.base_line, profile.rule_count()), (Some(2), 2));
    assert_eq!(profile.describe_rule(0), "rule 1 (line 3): on every road: access = no");
    assert_eq!(
        profile.describe_rule(1),
        "rule 2 (line 6): when surface = sett, cobblestone; unless lit = yes: cost_factor = 3"
    );
}

#[test]
fn toml_error_names_the_line_and_has_a_hint() {
    let car = |text: &str| format!("base = 'car'\n{text}");
    let when = |text: &str| car(&format!("[[rules]]\ncost_factor = 2\nwhen = {{ {text} }}"));
    let many_keys = Vec::from_iter((0..33).map(|index| format!("k{index} = 1"))).join(",");
    for (text, expected) in [
        (String::new(), "base is missing"),
        ("base = car".into(), "line 1"),
        ("base = 'bik'".into(), "line 1: base is \"bik\"; did you mean \"bike\"?"),
        ("base = 'foot'\nvehicle.width_m = 1".into(), "line 2: vehicle: a vehicle needs base"),
        (car("[turn]"), "line 2: turn: unknown key; did you mean \"turns\"?"),
        (car("Base = 'car'"), "line 2: Base: duplicate key"),
        (car("max_speed = nan"), "max_speed is NaN"),
        (car("speeds.primary = 0"), "line 2: speeds.primary is 0; expected 0.5 to 300 km/h"),
        (car("speeds.primry = 50"), "unknown road class; did you mean \"primary\"?"),
        (car("access.track = 'maybe'"), "access.track is \"maybe\"; expected one of yes"),
        (car("vehicle.height_m = 380"), "is 380; expected above 0 and up to 100 metres"),
        (car("turns.u_turn_s = -1"), "is -1; expected 0 to 3600 seconds"),
        (car("[rules]"), "[[rules]]"),
        (car("[[rules]]"), "line 2: rules[0]: the rule has no effect"),
        (car("[[rules]]\ncost_factor = inf"), "line 3: rules[0].cost_factor is inf"),
        (car("areas.a = [[0, 0], [1, 1]]"), "fewer than 3 distinct positions"),
        (car("areas.a = [[0, 0], [1, 91], [1, 0]]"), "[1.0, 91.0] is out of range"),
        (car("areas.a = []"), "expected a ring"),
        (when("cycleway.left = 'lane'"), "needs quotes"),
        (when("cycleway:left = 'lane'"), "needs quotes"),
        (when("lit = []"), "line 4: rules[0].when.lit is an empty list"),
        (when("width = {}"), "the range is empty"),
        (when("width = { min = 3, max = 2 }"), "expected min <= max"),
        (when("note = 'a'"), "never stored"),
        (when("'@maxspeed' = 30"), "did you mean \"@maxspeed_kmh\"?"),
        (when("'@slope_percent' = 'steep'"), "expected a number"),
        (when("'@class' = 'step'"), "did you mean \"steps\"?"),
        (when("'@area' = 'park'"), "define that name in [areas]"),
        (when(&many_keys), "the limit is 32"),
        (when(&format!("a = '{}'", "x".repeat(256))), "at most 255 characters"),
        (when(&format!("a = [{}]", "1,".repeat(10_001))), "limit of 10000 values"),
        (car(&"[[rules]]\n".repeat(257)), "the limit is 256"),
        (car(&format!("areas.a = [{}]", "[0,0],".repeat(100_001))), "limit of 100000 points"),
    ] {
        let message = Profile::from_toml("test", &text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:.80}: {message}");
    }
}

#[test]
fn json_error_names_the_path() {
    let nested_lists = "[".repeat(10_000) + &"]".repeat(10_000);
    for (json, expected) in [
        ("{", "invalid JSON"),
        ("[1]", "the document is a list"),
        (r#"{"base":"car","max_speed":"80"}"#, "without quotes"),
        (
            r#"{"base":"car","rules":[{"cost_factr":2}]}"#,
            "rules[0].cost_factr: unknown key or effect; did you mean \"cost_factor\"?",
        ),
        (&nested_lists, "levels deep"),
    ] {
        let message = Profile::from_json("test", json).unwrap_err().to_string();
        assert!(message.contains(expected), "{json:.80}: {message}");
    }
}

//! The conditions and effects of a profile's rules.

use wayline::{BuildOptions, Metric, Profile, Router};
use wayline_tests::{AsciiMap, HELSINKI, NO_ROUTE, assert_near, parse_profile};

use crate::Traversal::{self, Backward, Both, Forward, Neither};
use crate::{create_bypass, get_traversal};

/// Asserts the [`Traversal`] of a way with each case's tags, under `rule` on the profile `base`.
#[track_caller]
fn assert_rule_traversals(base: &str, rule: &str, cases: &[(&str, Traversal)]) {
    for &(tags, expected) in cases {
        let class = if tags.contains("highway=") { "" } else { "highway=residential" };
        let ascii_map = create_bypass().add_ways("bmc", &format!("{class} {tags}"));
        for map in ascii_map.build_with_profile(&format!("base = '{base}'\n[[rules]]\n{rule}")) {
            assert_eq!(get_traversal(&map), expected, "{tags}");
        }
    }
}

#[test]
fn rule_matches_any_tag_unless_its_exception_does() {
    assert_rule_traversals(
        "foot",
        "when = { lit = 'no' }\nunless = { supervised = 'yes' }\ncost_factor = 20",
        &[("lit=no", Neither), ("lit=no supervised=yes", Both), ("lit=yes", Both), ("", Both)],
    );
}

#[test]
fn speed_limit_condition_depends_on_the_direction() {
    assert_rule_traversals(
        "car",
        "when = { '@maxspeed_kmh' = { max = 30 } }\naccess = 'no'",
        &[("maxspeed=30", Neither), ("maxspeed=20~mph", Both), ("maxspeed:forward=30", Backward)],
    );
}

#[test]
fn rule_opens_a_closed_way_but_not_the_wrong_direction_of_a_one_way_road() {
    assert_rule_traversals(
        "car",
        "access = 'yes'",
        &[
            ("access=no", Both),
            ("access=private", Both),
            ("highway=pedestrian", Both),
            ("oneway=yes", Forward),
            ("access=no oneway=-1", Backward),
            ("highway=pedestrian oneway=yes", Forward),
            // A car map does not store footways.
            ("highway=footway", Neither),
        ],
    );
}

#[test]
fn cost_factor_below_one_changes_the_route_and_not_the_speed() {
    let ascii_map = create_bypass().add_tagged_streets("bmc", "name=Direct");
    let original = ascii_map.build_car();
    original.assert_routes("abmcd");
    let toml = "base = 'car'\n[[rules]]\nunless = { name = 'Direct' }\ncost_factor = 0.1";
    for map in ascii_map.build_with_profile(toml) {
        map.assert_routes("abefcd");
        assert_eq!(map.get_duration_s("ef"), original.get_duration_s("ef"));
        let by_distance = map.router.with_metric(Metric::Distance).unwrap();
        let route =
            by_distance.route(ascii_map.get_position('e'), ascii_map.get_position('f')).unwrap();
        assert_near(route.cost, route.distance_m / 10.0, 0.2);
    }
}

#[test]
fn speed_effects_apply_in_order() {
    let ascii_map = AsciiMap::with_scale(500.0, "a-b").add_ways("ab", "highway=primary lanes=4");
    let set_speed = "{ when = { highway = ['primary', 'secondary'] }, speed_kmh = 72 }";
    let halve_speed = "{ when = { lanes = { min = 3 } }, speed_factor = 0.5 }";
    let cap_speed = "{ max_speed_kmh = 36 }";
    for (settings, expected_s) in [
        (format!("rules = [{set_speed}, {halve_speed}]"), 100.0),
        (format!("rules = [{halve_speed}, {set_speed}]"), 50.0),
        (format!("rules = [{cap_speed}, {halve_speed}]"), 200.0),
        (format!("rules = [{cap_speed}, {set_speed}]"), 50.0),
        (format!("max_speed = 36\nrules = [{set_speed}]"), 100.0),
    ] {
        for map in ascii_map.build_with_profile(&format!("base = 'car'\n{settings}")) {
            assert_near(map.get_duration_s("ab"), expected_s, 0.1);
        }
    }
}

#[test]
fn area_rule_applies_to_the_edges_that_intersect_the_area() {
    let ascii_map = create_bypass().add_streets("bmc");
    let centre = ascii_map.get_position('m');
    let ring = [(-1e-4, -1e-4), (1e-4, -1e-4), (0.0, 1e-4)]
        .map(|(east, north)| [centre.lon + east, centre.lat + north]);
    let toml = format!(
        "base = 'car'\nareas = {{ market = {ring:?} }}\n\
         rules = [{{ when = {{ '@area' = 'market' }}, cost_factor = 20 }}]"
    );
    for map in ascii_map.build_with_profile(&toml) {
        assert_eq!(get_traversal(&map), Neither);
    }
}

#[test]
fn turn_restrictions_apply_to_ways_that_a_rule_opens() {
    let diagram = "
        a-b-c-d
          |   |
          e---f";
    let ascii_map =
        AsciiMap::new(diagram).add_streets("ab befd").add_ways("bc cd", "highway=pedestrian");
    let toml = "base = 'car'\n[[rules]]\nwhen = { highway = 'pedestrian' }\naccess = 'yes'\nspeed_kmh = 25";
    for map in ascii_map.build_with_profile(toml) {
        map.assert_routes("abcd");
    }
    for members in ["ab > b > bc", "ab > bc > cd"] {
        let restricted = ascii_map.clone().add_restriction(members, "restriction=no_straight_on");
        for map in restricted.build_with_profile(toml) {
            map.assert_routes("abefd dcba");
        }
    }
}

#[test]
fn rule_that_closes_a_road_creates_a_dead_end_for_u_turns() {
    let ascii_map =
        AsciiMap::new("a-1-b-c-d").add_streets("ab cd").add_tagged_streets("bc", "surface=sett");
    let toml = "base = 'car'\n[[rules]]\nwhen = { surface = 'sett' }\naccess = 'no'";
    for map in ascii_map.build_with_profile(toml) {
        map.assert_routes("ab");
        assert_eq!(map.get_node_path("aba"), "aba");
        assert_eq!(map.get_node_path("ad"), NO_ROUTE);
    }
}

#[test]
fn rules_that_match_no_road_are_reported() {
    let ascii_map = AsciiMap::new("a-b").add_tagged_streets("ab", "surface=sett");
    let toml = "base = 'car'
        [[rules]]
        when = { surface = 'sett' }
        cost_factor = 2
        [[rules]]
        when = { surfce = 'sett' }
        cost_factor = 2
        [[rules]]
        when = { surface = 'gravel' }
        cost_factor = 2";
    let [built, applied] = ascii_map.build_with_profile(toml);
    let rules = &applied.router.unmatched().rules;
    assert_eq!(Vec::from_iter(rules.iter().map(|rule| rule.index)), [1, 2]);
    let (rule, hint) = rules[0].message.split_once("no way has the key surfce").unwrap();
    assert!(rule.contains("rule 2 (line 5)") && hint.contains("surface"), "{rules:?}");
    let messages = Vec::from_iter(rules.iter().map(|rule| rule.message.clone()));
    assert_eq!(built.report.unmatched_rules, messages);
}

#[test]
fn misspelled_key_in_unless_is_reported() {
    let map = AsciiMap::new("a-b").add_ways("ab", "highway=residential surface=sett").build_car();
    let list_messages = |key: &str| {
        let toml =
            format!("base = 'car'\nrules = [{{ unless = {{ {key} = 'x' }}, cost_factor = 2 }}]");
        let router = map.router.with_profile(&parse_profile(&toml)).unwrap();
        Vec::from_iter(router.unmatched().rules.iter().map(|rule| rule.message.clone()))
    };
    assert!(list_messages("surfce")[0].contains("no way has the key surfce"));
    assert!(list_messages("lit").is_empty());
}

#[test]
fn rule_that_cannot_open_its_class_is_an_error() {
    let map = AsciiMap::new("a-b").add_streets("ab").build_car();
    let toml = "base = 'car'\nrules = [{ when = { highway = 'footway' }, access = 'yes' }]";
    let message = map.router.with_profile(&parse_profile(toml)).unwrap_err().to_string();
    assert!(message.contains("cannot open footway"), "{message}");
}

#[test]
fn cost_factor_that_overflows_is_an_error_in_routes_and_isochrones() {
    let profile = parse_profile("base = 'car'\nrules = [{ cost_factor = 1e9 }]");
    let router = Router::build([HELSINKI], &BuildOptions::default()).unwrap();
    let (router, from) = (router.with_profile(&profile).unwrap(), (24.9384, 60.1699));
    let route_error = router.route(from, (24.9520, 60.1741)).unwrap_err();
    for error in [route_error, router.isochrones(from, &[120.0]).unwrap_err()] {
        assert!(error.to_string().contains("cost_factor"), "{error}");
    }
}

#[test]
fn profile_that_closes_every_road_is_an_error() {
    let map = AsciiMap::new("a-b").add_streets("ab").build_car();
    let profile = parse_profile("base = 'car'\nrules = [{ access = 'no' }]");
    let message = map.router.with_profile(&profile).unwrap_err().to_string();
    assert!(message.contains("closes every road"), "{message}");
}

#[test]
fn every_rule_of_the_example_profiles_matches_a_road_in_helsinki() {
    for name in ["van", "smooth-bike", "night-walk"] {
        let path = format!("{}/../data/profiles/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let profile = Profile::from_file(path).unwrap();
        let options = BuildOptions::default().profile(Profile::for_mode(profile.mode()));
        let original = Router::build([HELSINKI], &options).unwrap();
        let router = original.with_profile(&profile).unwrap();
        assert!(router.unmatched().rules.is_empty(), "{:?}", router.unmatched());
        assert_eq!((router.info().profile.as_str(), router.info().rule_count), (name, 3));
        let [before, after] = [original, router]
            .map(|router| router.route((24.9384, 60.1699), (24.9520, 60.1741)).unwrap().cost);
        assert_ne!(before, after, "{name}");
    }
}

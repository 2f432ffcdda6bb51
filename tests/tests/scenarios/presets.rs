//! The built-in profiles that are profile files, and node rules.

use wayline::Profile;
use wayline_tests::{AsciiMap, parse_profile};

/// Returns a street from `a` to `d` whose middle way `bmc` has `tags`, with a detour of 1.5 times its length.
fn create_town(tags: &str) -> AsciiMap {
    AsciiMap::with_scale(200.0, "a-b-m-c-d\n  e---f")
        .add_streets("ab cd befc")
        .add_ways("bmc", tags)
}

/// Returns whether `name` uses the middle way, both if built in and if applied to a map of its mode.
#[track_caller]
fn uses_middle_way(map: &AsciiMap, name: &str) -> bool {
    let paths =
        map.build_with_profile(&format!("base = '{name}'")).map(|map| map.get_node_path("ad"));
    assert_eq!(paths[0], paths[1]);
    paths[0] == "abmcd"
}

#[test]
fn each_preset_selects_its_preferred_ways() {
    let cases = [
        ("road-bike", "highway=residential", true),
        ("road-bike", "highway=track surface=asphalt", true),
        ("road-bike", "highway=cycleway surface=compacted", false),
        ("road-bike", "highway=path", false),
        ("road-bike", "highway=trunk", false),
        ("mountain-bike", "highway=track surface=gravel", true),
        ("mountain-bike", "highway=path mtb:scale=1+ sac_scale=mountain_hiking", true),
        ("mountain-bike", "highway=path mtb:scale=1 bicycle=no", false),
        ("mountain-bike", "highway=path mtb:scale=4", false),
        ("mountain-bike", "highway=primary", false),
        ("wheelchair", "highway=footway width=2 incline=5%", true),
        ("wheelchair", "highway=steps", false),
        ("wheelchair", "highway=footway width=70~cm", false),
        ("wheelchair", "highway=footway incline=-8°", false),
        ("wheelchair", "highway=footway surface=cobblestone", false),
        ("wheelchair", "highway=footway wheelchair=no", false),
    ];
    for (name, tags, expected) in cases {
        assert_eq!(uses_middle_way(&create_town(tags), name), expected, "{name} on {tags}");
    }
}

#[test]
fn a_wheelchair_avoids_obstacles_between_junctions_and_at_them() {
    let cases = [
        ("barrier=kerb kerb=lowered", true),
        ("barrier=kerb kerb=raised", false),
        ("kerb:height=10~cm", false),
        ("barrier=kissing_gate", false),
        ("barrier=bollard width=0.2", true),
        ("barrier=bollard maxwidth:physical=0.7", false),
        ("highway=elevator", true),
        ("highway=elevator wheelchair=no", false),
    ];
    for (tags, expected) in cases {
        let split =
            AsciiMap::with_scale(200.0, "a-b-m-c-d\n  e---f").add_streets("ab cd befc bm mc");
        for map in [create_town("highway=footway"), split].map(|map| map.tag_node('m', tags)) {
            assert_eq!(uses_middle_way(&map, "wheelchair"), expected, "{tags}");
            assert!(uses_middle_way(&map, "foot"), "{tags}");
        }
    }
}

#[test]
fn a_node_rule_adds_its_delay_and_reports_if_it_matches_nothing() {
    let map = create_town("highway=residential").tag_node('m', "barrier=kerb");
    let toml = "base = 'bike'\n[[node_rules]]\nwhen = { barrier = 'kerb' }\ndelay_s = 20\n\
                [[node_rules]]\nwhen = { barrier = 'curb' }\naccess = 'no'";
    let [_, changed] = map.build_with_profile(toml);
    assert_eq!(
        changed.get_duration_s("ad").round(),
        (map.build_bike().get_duration_s("ad") + 20.0).round()
    );
    let messages =
        Vec::from_iter(changed.router.unmatched().rules.iter().map(|rule| &rule.message[..28]));
    assert_eq!(messages, ["no node matches node rule 2 "]);
}

#[test]
fn a_printed_profile_equals_the_built_in_one_and_a_file_extends_it() {
    let map = create_town("highway=path surface=sett");
    for name in Profile::list_names() {
        let printed = map.build_with_profile(&Profile::get_built_in_toml(name).unwrap());
        let built_in = map.build_with_profile(&format!("base = '{name}'"));
        assert_eq!(printed[1].query_route("ad"), built_in[1].query_route("ad"), "{name}");
        assert!(built_in[1].router.unmatched().rules.is_empty(), "{name}");
    }
    let profile = parse_profile("base = 'Road_Bike'\n[[rules]]\ncost_factor = 2");
    let count = Profile::road_bike().rule_count();
    assert!(profile.describe_rule(0).starts_with("rule 1 of road-bike"));
    assert_eq!(profile.describe_rule(count), "rule 1 (line 2): on every road: cost_factor = 2");
    assert_eq!(Profile::from_json("test", &profile.to_json()).unwrap(), profile);
}

#[test]
fn a_wheelchair_reaches_a_point_before_a_kerb_and_passes_a_crossing() {
    let map =
        AsciiMap::with_scale(200.0, "a-c-1-k-b").add_streets("ackb").tag_node('k', "kerb=raised");
    for map in
        map.tag_node('c', "highway=crossing kerb=raised").build_with_profile("base = 'wheelchair'")
    {
        assert_eq!(map.get_node_path("a1"), "ac1");
    }
}

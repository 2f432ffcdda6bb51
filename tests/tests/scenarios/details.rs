//! The tags and derived values along a route.

use wayline::{MAX_DETAIL_KEYS, Value};
use wayline_tests::{AsciiMap, BuiltMap};

fn create_map() -> BuiltMap {
    AsciiMap::new("a-1-b-c-2-d-e")
        .add_tagged_streets("abc", "surface=sett name=Main maxspeed=30 maxspeed:backward=20~mph")
        .add_tagged_streets("cd", "surface=sett ref=A1")
        .add_ways("de", "highway=primary maxspeed=none")
        .build_car()
}

#[test]
fn details_cover_the_geometry_and_merge_equal_values() {
    let map = create_map();
    for (stops, key, expected) in [
        ("ae", "surface", "0-3 sett, 3-4 "),
        ("ae", "Name", "0-2 Main, 2-4 "),
        ("ae", "ref", "0-2 , 2-3 A1, 3-4 "),
        ("ae", "@class", "0-3 residential, 3-4 primary"),
        ("ae", "@maxspeed_kmh", "0-2 30, 2-3 , 3-4 none"),
        ("21", "@maxspeed_kmh", "0-1 , 1-3 32"),
        ("12e", "surface", "0-4 sett, 4-5 "),
        ("ae", "@area", "0-4 "),
    ] {
        let details = map.router.details(&map.query_route(stops).unwrap(), key).unwrap();
        let parts = details
            .iter()
            .map(|part| format!("{}-{} {}", part.first_index, part.last_index, part.value));
        assert_eq!(Vec::from_iter(parts).join(", "), expected, "{stops} {key}");
    }
}

#[test]
fn edge_value_is_text_a_number_or_absent() {
    let map = create_map();
    let route = map.query_route("ae").unwrap();
    let values = ["maxspeed", "@maxspeed_kmh", "lit"]
        .map(|key| map.router.edge_value(&route.legs[0].edges[0], key).unwrap());
    assert_eq!(values, [Value::Text("30".into()), Value::Number(30.0), Value::Absent]);
}

#[test]
fn invalid_keys_are_errors() {
    let map = create_map();
    let route = map.query_route("ae").unwrap();
    for (key, expected) in
        [("@maxspeed", "@maxspeed_kmh"), ("source", "never stored"), ("", "empty")]
    {
        let message = map.router.details(&route, key).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(map.router.check_detail_keys(&["lit"; MAX_DETAIL_KEYS]).is_ok());
    assert!(map.router.check_detail_keys(&["lit"; MAX_DETAIL_KEYS + 1]).is_err());
}

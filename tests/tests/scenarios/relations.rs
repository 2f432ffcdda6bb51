//! Ferry routes and signed cycle routes.

use wayline::Value;
use wayline_tests::{AsciiMap, NO_ROUTE, assert_near};

/// Returns two shores, and the ways 3 and 4 between them with `way_tags`, in a ferry route.
fn create_ferry(way_tags: &str, route_tags: &str) -> AsciiMap {
    let mut ascii_map =
        AsciiMap::with_scale(500.0, "ab---m-cd").add_streets("ab cd").add_ways("bm mc", way_tags);
    let members =
        vec![("way", 3, ""), ("way", 4, ""), ("way", 4, "backward"), ("way", 1, "platform")];
    ascii_map
        .osm
        .add_relation(members, &format!("type=route route=ferry name=Line~1 {route_tags}"));
    ascii_map
}

#[test]
fn ferry_takes_missing_tags_from_its_route() {
    for way_tags in ["", "route=ferry", "route=ferry foot=yes"] {
        let map = create_ferry(way_tags, "motor_vehicle=yes duration=00:30").build_car();
        assert_near(map.get_duration_s("bc"), 1_800.0, 1.0);
        let route = map.query_route("ad").unwrap();
        assert_near(route.legs[0].edges[2].duration_s, 600.0, 1.0);
        assert_eq!(map.router.edge_value(&route.legs[0].edges[1], "name"), Ok("Line 1".into()));
    }
}

#[test]
fn ferry_keeps_its_own_tags() {
    let map = create_ferry("route=ferry duration=00:05", "duration=00:30").build_car();
    assert_near(map.get_duration_s("bc"), 600.0, 1.0);
    let map = create_ferry("route=ferry motor_vehicle=no", "motor_vehicle=yes").build_car();
    assert_eq!(map.get_node_path("ad"), NO_ROUTE);
    assert_eq!(
        create_ferry("route=ferry", "motor_vehicle=no").build_car().get_node_path("ad"),
        NO_ROUTE
    );
}

#[test]
fn incomplete_ferry_route_gives_no_duration() {
    let mut ascii_map = create_ferry("", "duration=05:00");
    ascii_map.osm.relations.get_mut(&1).unwrap().0.push(("way", 99, ""));
    assert_near(ascii_map.build_car().get_duration_s("bc"), 3.0 / 15.0 * 3_600.0, 1.0);
}

#[test]
fn bike_prefers_a_signed_route() {
    let diagram = "
        a-b----------m----------c-d
           e-------------------f";
    let ascii_map = AsciiMap::new(diagram).add_streets("ab cd bmc befc");
    ascii_map.build_bike().assert_routes("abmcd");
    for (tags, expected) in [
        ("route=bicycle network=ncn", "abefcd"),
        ("route=bicycle state=proposed", "abmcd"),
        ("route=mtb", "abmcd"),
    ] {
        let mut ascii_map = ascii_map.clone();
        ascii_map.osm.add_relation(vec![("way", 4, "")], &format!("type=route {tags}"));
        ascii_map.build_bike().assert_routes(expected);
    }

    let mut ascii_map = AsciiMap::new("a-b").add_tagged_streets("ab", "lcn=yes");
    ascii_map.osm.add_relation(vec![("way", 1, "forward")], "type=route route=bicycle network=icn");
    let map = ascii_map.build_bike();
    let edge = &map.query_route("ab").unwrap().legs[0].edges[0];
    assert_eq!(map.router.edge_value(edge, "@bike_network"), Ok(Value::from("icn;lcn")));
}

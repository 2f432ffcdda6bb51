//! Unusual way topologies: loops, parallel ways, and repeated or missing nodes.

use wayline::{Direction, Router};
use wayline_tests::{AsciiMap, NO_ROUTE};

#[test]
fn loop_is_traversed_in_the_shorter_direction() {
    let diagram = "
        a-b-1-c
          2   |
          |   |
          e---d";
    let ascii_map = AsciiMap::new(diagram).add_streets("ab bcdeb");
    for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
        map.assert_routes("abc abe 1b2 2b1 eba 1cd");
    }
    let one_way =
        AsciiMap::new(diagram).add_streets("ab").add_tagged_streets("bcdeb", "oneway=yes");
    one_way.build_car().assert_routes("1cde2 2b1 abcde 1cdeba");
}

#[test]
fn isolated_closed_way_is_routable() {
    let diagram = "
        a-1-b
        2   |
        d---c";
    let ascii_map = AsciiMap::new(diagram).add_tagged_streets("abcda", "oneway=yes");
    ascii_map.build_car().assert_routes("2a1 1bcd2 bcda");
    ascii_map.build_foot().assert_routes("2a1 1a2");
}

#[test]
fn self_intersecting_way_has_a_junction() {
    let diagram = "
          e
        a-b-c
          | |
          f-d";
    AsciiMap::new(diagram).add_streets("abcdfbe").build_car().assert_routes("abe eba");
}

#[test]
fn parallel_ways_are_all_kept() {
    let diagram = "
          c-1-d
        a-b---e-f";
    let car_map = AsciiMap::new(diagram)
        .add_streets("ab ef")
        .add_tagged_streets("be", "maxspeed=20")
        .add_tagged_streets("be", "oneway=yes")
        .add_tagged_streets("bcde", "maxspeed=10")
        .build_car();
    assert_eq!(car_map.query_route("af").unwrap().way_ids(), [1, 4, 2]);
    assert_eq!(car_map.query_route("fa").unwrap().way_ids(), [2, 3, 1]);
    car_map.assert_routes("abc1");
}

#[test]
fn edges_report_their_travel_direction() {
    let route = AsciiMap::new("a-b-c").add_streets("ab cb").build_car().query_route("ac").unwrap();
    let edges: Vec<_> =
        route.legs[0].edges.iter().map(|edge| (edge.way_id, edge.direction)).collect();
    assert_eq!(edges, [(1, Direction::Forward), (2, Direction::Backward)]);
}

#[test]
fn repeated_nodes_add_no_distance() {
    let car_map = AsciiMap::new("a-b-c-d").add_streets("aabbbc cc cdd").build_car();
    car_map.assert_routes("abcd dcba");
    assert_eq!(car_map.get_distance_m("ad"), 300.0);
}

#[test]
fn zero_length_way_connects_its_nodes() {
    let ascii_map = AsciiMap::new("a-bc-d").add_streets("ab bc cd");
    let ascii_map = ascii_map.clone().move_node('c', ascii_map.get_position('b'));
    for map in [ascii_map.build_car(), ascii_map.build_foot()] {
        assert_eq!(map.query_route("ad").unwrap().way_ids(), [1, 2, 3]);
        assert_eq!([map.get_distance_m("ac"), map.get_distance_m("bd")], [100.0, 150.0]);
    }
}

#[test]
fn way_is_split_at_a_missing_node() {
    let car_map = AsciiMap::new("a-b c-d").add_streets("abXcd").build_car();
    assert_eq!(car_map.get_node_path("ad"), NO_ROUTE);
    car_map.assert_routes("ab dc");
    assert_eq!((car_map.report.nodes_missing, car_map.report.ways_clipped), (1, 1));
}

#[test]
fn bridge_is_not_connected_to_the_road_below() {
    let diagram = "
          n
        w-xy-e
          s";
    let ascii_map =
        AsciiMap::new(diagram).add_streets("wxe").add_tagged_streets("nys", "bridge=yes");
    let car_map = ascii_map.clone().move_node('y', ascii_map.get_position('x')).build_car();
    assert_eq!(car_map.get_node_path("wn"), NO_ROUTE);
    car_map.assert_routes("wxe nys");
}

#[test]
fn way_with_delete_action_is_ignored() {
    let ascii_map = crate::create_bypass().add_streets("bmc");
    let xml = ascii_map.osm.to_string().replace(r#"way id="4""#, r#"way id="4" action="delete""#);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, xml).unwrap();
    let router = Router::build([&file], &Default::default()).unwrap();
    let route = router.route(ascii_map.get_position('a'), ascii_map.get_position('d')).unwrap();
    assert_eq!(route.way_ids(), [1, 3, 2]);
}

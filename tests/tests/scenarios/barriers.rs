//! Barrier nodes: which profiles they block, and their delays.

use wayline_tests::{AsciiMap, NO_ROUTE, assert_near};

use crate::Traversal::*;
use crate::{create_bypass, get_traversal};

#[test]
fn barrier_access_depends_on_type_and_tags() {
    let cases = [
        ("barrier=gate", [Both, Both, Both]),
        ("barrier=cattle_grid", [Both, Both, Both]),
        ("barrier=bollard", [Neither, Both, Both]),
        ("barrier=stile", [Neither, Neither, Both]),
        ("barrier=wall", [Neither, Neither, Neither]),
        ("barrier=bollard motor_vehicle=yes", [Both, Both, Both]),
        ("barrier=bollard bicycle=no foot=no", [Neither, Neither, Neither]),
        ("barrier=gate access=no foot=yes", [Neither, Both, Both]),
        ("barrier=gate access=no motorcar=yes", [Both, Neither, Neither]),
        ("barrier=gate access=private", [Neither, Neither, Neither]),
    ];
    for (tags, expected) in cases {
        let ascii_map = create_bypass().add_streets("bmc").tag_node('m', tags);
        let actual = [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()]
            .map(|map| get_traversal(&map));
        assert_eq!(actual, expected, "{tags}");
    }
}

fn create_street_with_barrier(barrier_tags: &str) -> AsciiMap {
    AsciiMap::new("a-1-m-2-b").add_streets("amb").tag_node('m', barrier_tags)
}

#[test]
fn wall_blocks_routes_but_is_reachable_from_both_sides() {
    let ascii_map = create_street_with_barrier("barrier=wall");
    for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
        map.assert_routes("a1 1a b2 2b am bm");
        assert_eq!([map.get_node_path("12"), map.get_node_path("ba")], [NO_ROUTE; 2]);
    }
}

#[test]
fn route_can_start_at_a_wall() {
    let ascii_map = create_street_with_barrier("barrier=wall");
    for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
        map.assert_routes("ma m2");
    }
}

#[test]
fn via_point_on_a_wall_does_not_bypass_it() {
    let ascii_map = create_street_with_barrier("barrier=wall");
    for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
        assert_eq!(map.get_node_path("amb"), NO_ROUTE);
        assert_eq!(map.get_node_path("am1"), "am1");
    }
}

#[test]
fn gate_on_the_only_road_is_passable() {
    for tags in ["barrier=gate", "barrier=lift_gate", "barrier=gate access=private"] {
        let ascii_map = create_street_with_barrier(tags);
        for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
            map.assert_routes("amb 2m1");
        }
    }
}

#[test]
fn gate_delay_applies_only_when_passing_through() {
    let (open, gated) = (
        create_street_with_barrier("").build_car(),
        create_street_with_barrier("barrier=gate").build_car(),
    );
    assert_near(gated.get_duration_s("12") - open.get_duration_s("12"), 30.0, 0.05);
    assert_near(gated.get_duration_s("1m") - open.get_duration_s("1m"), 0.0, 0.05);
}

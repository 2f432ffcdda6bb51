//! Turn restrictions with via ways.

use wayline_tests::{AsciiMap, NO_ROUTE};

const NO_STRAIGHT_ON: &str = "restriction=no_straight_on";

/// Returns a one-way street from `a` to `f` with side streets that enter and leave it. There is no
/// detour around a restriction.
pub fn create_one_way_street() -> AsciiMap {
    let diagram = "
          g   h
          |   |
        a-b-1-c---d-2-e-f
          |   |   |   |
          i   j   k   l";
    AsciiMap::new(diagram).add_tagged_streets("ab bc cd de ef gb hc bi cj dk el", "oneway=yes")
}

#[test]
fn only_the_complete_sequence_is_prohibited() {
    let ascii_map = create_one_way_street().add_restriction("ab > bc > cd", NO_STRAIGHT_ON);
    let car_map = ascii_map.build_car();
    assert_eq!(car_map.get_node_path("ad"), NO_ROUTE);
    car_map.assert_routes("abcj gbcd hcd ab1 1cd abc bcd");
    ascii_map.build_foot().assert_routes("abcd");
}

#[test]
fn restriction_with_several_via_ways_requires_all_of_them() {
    for members in ["ab > bc cd de > ef", "ab > de bc cd > ef"] {
        let car_map = create_one_way_street().add_restriction(members, NO_STRAIGHT_ON).build_car();
        assert_eq!(car_map.get_node_path("af"), NO_ROUTE, "{members}");
        car_map.assert_routes("abcdel abcdk abcd2 gbcdef hcdef 1cdef");
    }
}

#[test]
fn only_turn_restriction_applies_along_its_via_way() {
    let car_map = create_one_way_street()
        .add_restriction("ab > bc > cd", "restriction=only_straight_on")
        .build_car();
    assert_eq!([car_map.get_node_path("ai"), car_map.get_node_path("aj")], [NO_ROUTE; 2]);
    car_map.assert_routes("abcdk ab1 gbi gbcj");
}

#[test]
fn restrictions_sharing_a_via_way_are_independent() {
    let car_map = create_one_way_street()
        .add_restriction("ab > bc > cd", NO_STRAIGHT_ON)
        .add_restriction("gb > bc > cj", NO_STRAIGHT_ON)
        .build_car();
    assert_eq!([car_map.get_node_path("ad"), car_map.get_node_path("gj")], [NO_ROUTE; 2]);
    car_map.assert_routes("abcj gbcd");
}

#[test]
fn overlapping_restrictions_all_apply() {
    let car_map = create_one_way_street()
        .add_restriction("ab > bc cd > dk", NO_STRAIGHT_ON)
        .add_restriction("bc > cd de > ef", NO_STRAIGHT_ON)
        .add_restriction("de > e > el", NO_STRAIGHT_ON)
        .build_car();
    for stops in ["ak", "af", "gf", "al"] {
        assert_eq!(car_map.get_node_path(stops), NO_ROUTE, "{stops}");
    }
    car_map.assert_routes("abcde gbcdk hcdef");
}

#[test]
fn prohibited_u_turn_moves_to_the_next_median_crossing() {
    let diagram = "
        a---b---c
            |   |
        f---e---d";
    let ascii_map = AsciiMap::new(diagram).add_tagged_streets("ab bc cd de ef be", "oneway=yes");
    ascii_map.build_car().assert_routes("abef");
    ascii_map
        .add_restriction("ab > be > ef", "restriction=no_u_turn")
        .build_car()
        .assert_routes("abcdef abe bef");
}

#[test]
fn restriction_with_disconnected_via_ways_is_ignored() {
    let car_map =
        create_one_way_street().add_restriction("ab > bc de > ef", NO_STRAIGHT_ON).build_car();
    car_map.assert_routes("abcdef");
    assert_eq!(car_map.report.restrictions_malformed, 1);
}

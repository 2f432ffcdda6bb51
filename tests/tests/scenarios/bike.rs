//! The bike profile.

use wayline_tests::{AsciiMap, assert_near};

use crate::Traversal::*;
use crate::assert_traversals;

#[test]
fn cycleway_is_preferred_despite_a_small_detour() {
    let diagram = "
        a-b---------------c-d
           e-------------f";
    let ascii_map = AsciiMap::new(diagram).add_ways("abcd", "highway=primary");
    let ascii_map = ascii_map.add_ways("befc", "highway=cycleway");
    ascii_map.build_bike().assert_routes("abefcd");
    ascii_map.build_car().assert_routes("abcd");
}

#[test]
fn bike_is_pushed_where_walking_is_allowed() {
    let cases = [
        ("highway=footway", Both),
        ("bicycle=no", Both),
        ("oneway=yes", Both),
        ("bicycle=no foot=no", Neither),
        ("highway=motorway oneway=no", Neither),
    ];
    assert_traversals(AsciiMap::build_bike, &cases);
}

#[test]
fn pushing_uses_walking_speed() {
    let bike_map =
        AsciiMap::with_scale(500.0, "a-b").add_tagged_streets("ab", "oneway=yes").build_bike();
    assert_near(3600.0 / bike_map.get_duration_s("ab"), 16.0, 0.1);
    assert_near(3600.0 / bike_map.get_duration_s("ba"), 4.5, 0.1);
}

#[test]
fn short_detour_is_preferred_to_pushing() {
    let diagram = "
        a-b-----c-d
          e-----f";
    let ascii_map =
        AsciiMap::new(diagram).add_streets("ab cd befc").add_tagged_streets("bc", "oneway=yes");
    ascii_map.build_bike().assert_routes("abcd dcfeba");
}

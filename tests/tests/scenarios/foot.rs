//! The foot profile.

use wayline_tests::{AsciiMap, assert_near};

use crate::Traversal::*;
use crate::assert_traversals;

#[test]
fn foot_profile_uses_paths_and_excludes_motorways() {
    let cases = [
        ("highway=footway", Both),
        ("highway=steps", Both),
        ("highway=platform", Both),
        ("highway=path access=no foot=yes", Both),
        ("foot=no", Neither),
        ("highway=motorway", Neither),
        ("highway=trunk motorroad=yes", Neither),
    ];
    assert_traversals(AsciiMap::build_foot, &cases);
}

#[test]
fn steps_double_the_duration() {
    let foot_map = AsciiMap::new("a-b-c")
        .add_ways("ab", "highway=footway")
        .add_ways("bc", "highway=steps")
        .build_foot();
    assert_near(foot_map.get_duration_s("ab"), 72.0, 0.05);
    assert_near(foot_map.get_duration_s("cb"), 144.0, 0.05);
}

#[test]
fn pedestrian_area_connects_adjacent_paths() {
    let diagram = "
          c---d
        a-b   e-h
          |   |
          g---f";
    let paths = AsciiMap::new(diagram).add_ways("ab eh", "highway=footway");
    paths
        .clone()
        .add_ways("bcdefgb", "highway=pedestrian area=yes")
        .build_foot()
        .assert_routes("abeh heba");

    let mut multipolygon = paths.add_ways("bcde efgb", "");
    let outline = vec![("way", 3, "outer"), ("way", 4, "outer")];
    multipolygon.osm.add_relation(outline, "type=multipolygon highway=pedestrian");
    multipolygon.build_foot().assert_routes("abeh");
}

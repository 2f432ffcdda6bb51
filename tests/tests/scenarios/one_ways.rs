//! One-way tags, for each profile.

use wayline_tests::{AsciiMap, NO_ROUTE};

use crate::Traversal::*;
use crate::assert_traversals;

#[test]
fn car_profile_obeys_all_oneway_values() {
    let cases = [
        ("oneway=yes", Forward),
        ("oneway=-1", Backward),
        ("oneway=no", Both),
        ("oneway=alternating", Both),
        ("oneway=reversible", Neither),
        ("junction=roundabout", Forward),
        ("highway=motorway", Forward),
        ("highway=motorway oneway=no", Both),
        ("highway=motorway_link oneway=no", Both),
        ("oneway=yes oneway:bicycle=no", Forward),
    ];
    assert_traversals(AsciiMap::build_car, &cases);
}

#[test]
fn bike_profile_obeys_oneway_unless_exempt() {
    // `foot=no` prevents pushing the bike against the one-way direction.
    let cases = [
        ("foot=no oneway=yes", Forward),
        ("foot=no oneway=yes oneway:bicycle=no", Both),
        ("foot=no oneway=yes cycleway=opposite_lane", Both),
        ("foot=no oneway=yes cycleway:left:oneway=-1", Both),
        ("foot=no oneway:bicycle=yes", Forward),
    ];
    assert_traversals(AsciiMap::build_bike, &cases);
}

#[test]
fn foot_profile_obeys_only_foot_oneway_tags() {
    let cases = [
        ("oneway=yes", Both),
        ("highway=cycleway foot=yes oneway=yes", Both),
        ("oneway:foot=yes", Forward),
        ("highway=steps conveying=backward", Backward),
    ];
    assert_traversals(AsciiMap::build_foot, &cases);
}

#[test]
fn isolated_one_way_has_no_reverse_route() {
    let car_map = AsciiMap::new("a-1-2-b").add_tagged_streets("ab", "oneway=yes").build_car();
    car_map.assert_routes("ab a1 12 2b");
    for stops in ["ba", "1a", "21", "b2"] {
        assert_eq!(car_map.get_node_path(stops), NO_ROUTE, "{stops}");
    }
}

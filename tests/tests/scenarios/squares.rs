//! Walking across pedestrian areas, and beside streets.

use wayline::Changes;
use wayline_tests::{AsciiMap, NO_ROUTE, assert_near};

use crate::Traversal::{Both, Neither};
use crate::assert_traversals;

const SQUARE: &str = "highway=pedestrian area=yes";

fn create_square() -> AsciiMap {
    let diagram = "
          a---------b
          |         |
          |   p-q   |
        w-h   | |   c-x
          |   | |   |
          |   s-r   |
          e---------d";
    AsciiMap::with_scale(10.0, diagram).add_ways("wh cx", "highway=footway")
}

#[test]
fn walker_crosses_a_square() {
    let map = create_square().add_ways("habcdeh", SQUARE).build_foot();
    map.assert_routes("whcx xchw");
    assert_eq!(map.report.ways_kept, 3);
    assert_eq!(map.with_changes(Changes::default().close_way(3)).get_node_path("wx"), NO_ROUTE);

    let ring = create_square().add_ways("habcdeh", "highway=pedestrian").build_foot();
    assert_near(ring.get_distance_m("wx"), 200.0, 1.0);
}

#[test]
fn walker_goes_round_a_hole() {
    let mut ascii_map = create_square().add_ways("habc cdeh pqrsp", "");
    let members = vec![("way", 3, "outer"), ("way", 4, "outer"), ("way", 5, "inner")];
    ascii_map.osm.add_relation(members, &format!("type=multipolygon {SQUARE}"));
    let expected_m = 40.0 + 2.0 * 40_f64.hypot(10.0) + 20.0;
    assert_near(ascii_map.build_foot().get_distance_m("wx"), expected_m, 1.0);
}

#[test]
fn walker_stays_inside_a_concave_square() {
    let map = create_square().add_ways("habcdrqpseh", SQUARE).build_foot();
    assert_eq!(map.get_node_path("wx"), "whpqcx");
}

#[test]
fn walker_avoids_a_carriageway_with_separate_sidewalks() {
    let cases =
        [("sidewalk=separate", Neither), ("sidewalk:left=separate sidewalk:right=yes", Both)];
    assert_traversals(AsciiMap::build_foot, &cases);
}

#[test]
fn sidewalk_has_the_name_of_its_street() {
    for key in ["street:name", "is_sidepath:of:name"] {
        let map = AsciiMap::new("a-b")
            .add_ways("ab", &format!("highway=footway {key}=High~Street"))
            .build_foot();
        assert_eq!(map.query_route("ab").unwrap().waypoints[0].name, "High Street");
    }
}

//! Routing across the antimeridian and the poles.

use wayline::SnapOptions;
use wayline::{LonLat, Snap};
use wayline_tests::{AsciiMap, assert_near};

#[test]
fn routes_are_identical_at_any_location() {
    let diagram = "
        a-1-b---c
            |   |
            2 3 |
            |   |
            d---e";
    let block =
        AsciiMap::new(diagram).add_streets("abc ced").add_tagged_streets("bd", "oneway=yes");
    let locations = [(180.0, -17.0), (-180.0, 66.0), (0.0, 0.0), (25.0, 90.0), (-70.0, -90.0)];
    for location in locations {
        // The anchors are a junction, a shape point, a point on a road and the centre of the block.
        for anchor in ['b', 'e', '1', '3'] {
            let mut car_map = block.clone().anchor_at(anchor, location.into()).build_car();
            car_map.assert_routes("1b2 2decb1 bd decb abce ecba");
            assert_near(car_map.get_distance_m("21"), 800.0, 0.3);
            car_map.set_snap_options(SnapOptions::default().snap(Snap::Node));
            assert_eq!(car_map.query_route("bd").unwrap().waypoints[0].node_id, Some('b' as i64));
        }
    }
}

#[test]
fn road_split_at_the_antimeridian_is_connected() {
    let ascii_map = AsciiMap::new("a-1-bc-2-d")
        .anchor_at('b', LonLat::new(180.0, -16.8))
        .move_node('b', LonLat::new(180.0, -16.8))
        .move_node('c', LonLat::new(-180.0, -16.8))
        .add_streets("ab cd");
    for map in [ascii_map.build_car(), ascii_map.build_foot()] {
        assert_eq!(map.query_route("da").unwrap().way_ids(), [2, 1]);
        for (stops, expected_m) in [("ad", 450.0), ("21", 250.0), ("ac", 200.0), ("bd", 250.0)] {
            assert_near(map.get_distance_m(stops), expected_m, 0.3);
        }
        assert_eq!(map.get_distance_m("bc"), 0.0);
    }
}

//! Access tags: closed, private and destination-only roads.

use wayline_tests::{AsciiMap, NO_ROUTE, assert_near};

use crate::Traversal::*;
use crate::{assert_traversals, create_bypass};

#[test]
fn most_specific_access_key_takes_precedence() {
    let cases = [
        ("access=no", Neither),
        ("access=no vehicle=yes", Both),
        ("vehicle=yes motor_vehicle=no", Neither),
        ("motor_vehicle=no motorcar=yes", Both),
        ("access=yes motorcar=no", Neither),
        ("bicycle=no foot=no hgv=no", Both),
        ("motor_vehicle=agricultural;forestry", Neither),
        ("motor_vehicle=agricultural;yes", Both),
    ];
    assert_traversals(AsciiMap::build_car, &cases);
}

#[test]
fn directional_access_key_applies_to_one_direction() {
    let cases = [
        ("motor_vehicle:forward=no", Backward),
        ("vehicle:backward=no", Forward),
        ("access=no motorcar:backward=yes", Backward),
    ];
    assert_traversals(AsciiMap::build_car, &cases);
}

#[test]
fn unbuilt_roads_are_closed_and_minor_construction_is_open() {
    let cases = [
        ("highway=construction construction=primary access=yes", Neither),
        ("highway=proposed motorcar=yes", Neither),
        ("construction=minor", Both),
    ];
    assert_traversals(AsciiMap::build_car, &cases);
}

#[test]
fn restricted_roads_allow_endpoints_but_no_through_traffic() {
    for value in ["destination", "private", "delivery", "customers"] {
        let ascii_map = create_bypass().add_tagged_streets("bmc", &format!("access={value}"));
        for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
            map.assert_routes("abefcd dcfeba abm mcd dcm");
        }
    }
}

#[test]
fn private_road_penalty_affects_only_cost() {
    let open = create_bypass().add_streets("bmc").build_car().query_route("am").unwrap();
    let private = create_bypass()
        .add_tagged_streets("bmc", "access=private")
        .build_car()
        .query_route("am")
        .unwrap();
    assert_eq!((private.duration_s, private.distance_m), (open.duration_s, open.distance_m));
    assert!(private.cost > open.cost);
}

#[test]
fn endpoint_is_reachable_through_several_private_ways() {
    let ascii_map = AsciiMap::new("a-b-c-d-1-e")
        .add_streets("ab")
        .add_tagged_streets("bc cd de", "access=private");
    for map in [ascii_map.build_car(), ascii_map.build_foot()] {
        map.assert_routes("abcd1 1dcba");
        assert_near(map.get_distance_m("a1"), 400.0, 0.2);
    }
}

#[test]
fn destination_road_is_preferred_to_private_road() {
    let ascii_map = AsciiMap::new(
        "
        a-b---c-d
          |   |
          e---f",
    );
    let ascii_map = ascii_map.add_streets("ab cd").add_tagged_streets("bc", "access=private");
    ascii_map.build_car().assert_routes("abcd");
    ascii_map.add_tagged_streets("befc", "access=destination").build_car().assert_routes("abefcd");
}

#[test]
fn closed_road_is_unused_even_without_an_alternative() {
    let ascii_map =
        AsciiMap::new("a-b-c-d").add_streets("ab cd").add_tagged_streets("bc", "motor_vehicle=no");
    assert_eq!(ascii_map.build_car().get_node_path("ad"), NO_ROUTE);
    ascii_map.build_bike().assert_routes("abcd");
}

#[test]
fn route_leaves_restricted_area_at_first_public_road_that_is_not_a_dead_end() {
    let diagram = "
        a-1-b---c---d-2-e
            |   |   |
            |   x   |
            f-------g";
    for access in ["access=private", "access=destination"] {
        let ascii_map =
            AsciiMap::new(diagram).add_tagged_streets("ab bcd", access).add_streets("cx de bfgd");
        for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
            map.assert_routes("1bfgd2");
        }
        let restricted_area =
            AsciiMap::new(diagram).add_tagged_streets("ab bcd de bfgd", access).add_streets("cx");
        for map in [
            restricted_area.build_car(),
            restricted_area.build_bike(),
            restricted_area.build_foot(),
        ] {
            map.assert_routes("1bcd2 cd2");
        }
    }
}

#[test]
fn leg_with_too_many_private_entries_overflows_unless_split() {
    let get_position = |index: u32| wayline::LonLat::new(10.0 + f64::from(index) * 0.001, 0.0);
    let mut osm = wayline_tests::OsmData::default();
    let add_node = |index| {
        let is_gate = index % 2 == 1;
        osm.add_node(get_position(index), if is_gate { "barrier=gate access=private" } else { "" })
    };
    let nodes = (0..=300).map(add_node).collect();
    osm.add_way(nodes, "highway=residential");
    let (router, _, _directory) = osm.build(&wayline::BuildOptions::default());
    let [start, middle, end] = [0, 150, 300].map(get_position);
    assert_eq!(router.route(start, end), Err(wayline::QueryError::Overflow));
    let route = router.route_with(&[start, middle, end], &Default::default()).unwrap();
    wayline_tests::assert_near(route.distance_m, 33_358.5, 20.0);
}

#[test]
fn nearest_target_may_be_on_a_private_drive() {
    let diagram = "
        a-b-c-d-e-f
          1
          g";
    let ascii_map =
        AsciiMap::new(diagram).add_streets("abcdef").add_tagged_streets("bg", "access=private");
    let (router, targets) =
        (ascii_map.build_car().router, ['f', '1', 'd'].map(|name| ascii_map.get_position(name)));
    for source_count in [1, 3] {
        let sources = vec![ascii_map.get_position('a'); source_count];
        let nearest = router.nearest_targets(&sources, &targets, 3, &Default::default()).unwrap();
        assert_eq!(Vec::from_iter(nearest.row(0).map(|(target, _)| target)), [1, 2, 0]);
    }
}

#[test]
fn target_in_the_restricted_area_of_the_source_gets_no_advantage() {
    let diagram = "
        a-b-c-d-e-f
          1
          g-h-i-2-j";
    let ascii_map =
        AsciiMap::new(diagram).add_streets("abcdef").add_tagged_streets("bghij", "access=private");
    let (router, targets) =
        (ascii_map.build_car().router, ['2', 'f', 'c'].map(|name| ascii_map.get_position(name)));
    for (source_count, count) in [(1, 3), (3, 3), (3, 1)] {
        let sources = vec![ascii_map.get_position('1'); source_count];
        let nearest =
            router.nearest_targets(&sources, &targets, count, &Default::default()).unwrap();
        assert_eq!(Vec::from_iter(nearest.row(0).map(|(target, _)| target)), [2, 0, 1][..count]);
    }
}

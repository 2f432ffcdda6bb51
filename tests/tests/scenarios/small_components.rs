//! Snapping to small components, which are disconnected from the main network.

use wayline::SnapOptions;
use wayline_tests::sphere::offset_point;
use wayline_tests::{AsciiMap, BuiltMap, NO_ROUTE};

/// Returns a 20 km street from `a` to `z`, with nodes for a nearby road `pq` and a distant one
/// `uv`.
fn create_main_component() -> AsciiMap {
    let diagram = "
        a---b-3-------c z

              1
            p---q



                             2
                           u---v";
    let ascii_map = AsciiMap::new(diagram).add_streets("abcz");
    let far_east = offset_point(ascii_map.get_position('a'), 20_000.0, 0.0);
    let offset_south = |name| offset_point(ascii_map.get_position(name), 0.0, -1000.0);
    let moves = ['u', 'v', '2'].map(|name| (name, offset_south(name)));
    moves.into_iter().fold(ascii_map.clone().move_node('z', far_east), |ascii_map, (name, to)| {
        ascii_map.move_node(name, to)
    })
}

fn get_moved_flags(map: &BuiltMap, stops: &str) -> Vec<bool> {
    map.query_route(stops).unwrap().waypoints.iter().map(|waypoint| waypoint.moved).collect()
}

#[test]
fn point_moves_off_small_component_if_it_has_no_route() {
    let ascii_map = create_main_component().add_streets("pq");
    for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
        map.assert_routes("1ba ab1");
        assert_eq!(get_moved_flags(&map, "a1c"), [false, true, false]);
        assert_eq!(
            map.query_route("1a").unwrap().waypoints[0].location,
            ascii_map.get_position('3')
        );
        assert_eq!(map.router.nearest(ascii_map.get_position('1')).unwrap().way_id, 2);
    }
}

#[test]
fn route_within_small_component_keeps_its_endpoints() {
    let car_map = create_main_component().add_streets("pq").build_car();
    assert_eq!(car_map.query_route("1q").unwrap().way_ids(), [2]);
    assert_eq!(get_moved_flags(&car_map, "1q"), [false, false]);
    assert_eq!(get_moved_flags(&car_map, "p1qa"), [true, true, true, false]);
}

#[test]
fn one_way_dead_end_is_a_target_but_not_a_source() {
    let car_map = create_main_component().add_tagged_streets("bpq", "oneway=yes").build_car();
    car_map.assert_routes("abp1 1ba");
    assert_eq!(
        [get_moved_flags(&car_map, "a1"), get_moved_flags(&car_map, "1a")],
        [[false, false], [true, false]]
    );
}

#[test]
fn road_behind_a_wall_is_a_small_component() {
    let ascii_map = create_main_component().add_streets("bpq").tag_node('p', "barrier=wall");
    for map in [ascii_map.build_car(), ascii_map.build_foot()] {
        assert_eq!(
            [get_moved_flags(&map, "a1"), get_moved_flags(&map, "1a")],
            [[false, true], [true, false]]
        );
    }
}

#[test]
fn point_does_not_move_to_a_ferry() {
    let ascii_map = create_main_component().add_streets("pq").add_ways("bu", "route=ferry");
    let beside_p = offset_point(ascii_map.get_position('p'), 0.0, -10.0);
    let route = ascii_map.move_node('1', beside_p).build_car().query_route("1a").unwrap();
    assert_eq!(route.way_ids(), [1]);
}

#[test]
fn distant_component_has_only_internal_routes() {
    let car_map = create_main_component().add_streets("uv").build_car();
    car_map.assert_routes("uv 2u");
    assert_eq!([car_map.get_node_path("2a"), car_map.get_node_path("a2")], [NO_ROUTE; 2]);
}

#[test]
fn point_does_not_move_off_a_large_component() {
    let ascii_map = create_main_component().add_streets("pq");
    let far_east = offset_point(ascii_map.get_position('p'), 11_000.0, 0.0);
    assert_eq!(ascii_map.move_node('q', far_east).build_car().get_node_path("1a"), NO_ROUTE);
}

#[test]
fn point_does_not_move_beyond_max_snap_distance() {
    let mut car_map = create_main_component().add_streets("pq").build_car();
    car_map.set_snap_options(SnapOptions::default().max_distance_m(75.0));
    assert_eq!(car_map.get_node_path("1a"), NO_ROUTE);
}

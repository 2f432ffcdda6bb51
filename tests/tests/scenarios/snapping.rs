//! Snapping coordinates to roads and junctions.

use wayline::{LonLat, MAX_NEAREST, PointError, QueryError, Snap, SnapOptions};
use wayline_tests::{AsciiMap, BuiltMap, assert_near};

fn create_block() -> AsciiMap {
    let diagram = "
          1   2
        a-3---4-b
        |       |
        d-------c  5";
    AsciiMap::new(diagram)
}

#[test]
fn points_on_one_segment_are_routed_along_it() {
    let ascii_map = create_block().add_streets("ab bcda");
    for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
        map.assert_routes("12 21");
        let route = map.query_route("12").unwrap();
        assert_near(route.distance_m, 200.0, 0.1);
        assert_near(route.waypoints[0].snap_distance_m, 50.0, 0.02);
        assert_eq!(route.geometry, ['3', '4'].map(|name| ascii_map.get_position(name)));
    }
}

#[test]
fn target_upstream_on_a_one_way_requires_a_detour() {
    create_block()
        .add_tagged_streets("ab", "oneway=yes")
        .add_streets("bcda")
        .build_car()
        .assert_routes("12 2bcda1");
    create_block()
        .add_tagged_streets("ab", "oneway:foot=yes")
        .add_streets("bcda")
        .build_foot()
        .assert_routes("12 2bcda1");
}

#[test]
fn point_on_a_junction_can_use_all_its_edges() {
    let car_map = create_block().add_tagged_streets("ab bc cd da", "oneway=yes").build_car();
    car_map.assert_routes("ab bcda da a3 3bcda");
    let route = car_map.query_route("ab").unwrap();
    assert_eq!(route.way_ids(), [1]);
    assert_eq!(route.waypoints[0].node_id, Some('a' as i64));
}

#[test]
fn endpoint_on_a_shape_point_is_not_duplicated() {
    let ascii_map = create_block().add_streets("abcd");
    for map in [ascii_map.build_car(), ascii_map.build_foot()] {
        map.assert_routes("bc cb abc cba bcd dcb 5ba");
        assert_eq!(map.query_route("bc").unwrap().waypoints[0].node_id, None);
    }
}

#[test]
fn coincident_points_give_a_zero_length_route() {
    let car_map = create_block().add_tagged_streets("abc", "oneway=yes").build_car();
    for stops in ["aa", "bb", "cc", "33", "13", "c5", "333"] {
        let route = car_map.query_route(stops).unwrap();
        assert_eq!((route.distance_m, route.duration_s, route.cost), (0.0, 0.0, 0.0), "{stops}");
    }
}

#[test]
fn node_snapping_ignores_shape_points() {
    let mut car_map = create_block().add_streets("abc cda").build_car();
    car_map.set_snap_options(SnapOptions::default().snap(Snap::Node));
    let node_ids: Vec<_> = car_map
        .query_route("1b")
        .unwrap()
        .waypoints
        .iter()
        .map(|waypoint| waypoint.node_id)
        .collect();
    assert_eq!(node_ids, [Some('a' as i64), Some('c' as i64)]);
}

#[test]
fn snapping_uses_distance_to_segments_not_nodes() {
    let diagram = "
        a---------1---------b
                 c-d";
    let ascii_map = AsciiMap::with_scale(1000.0, diagram)
        .add_tagged_streets("ab", "name=Long")
        .add_streets("cd");
    let query_point = wayline_tests::sphere::offset_point(ascii_map.get_position('1'), 0.0, -300.0);
    let waypoint = ascii_map.build_car().router.nearest(query_point).unwrap();
    assert_eq!((waypoint.way_id, waypoint.name.as_str()), (1, "Long"));
    assert_near(waypoint.snap_distance_m, 300.0, 0.02);
}

#[test]
fn snapping_uses_only_roads_of_the_profile() {
    let ascii_map = create_block().add_ways("ab", "highway=footway").add_streets("dc");
    let get_nearest_way_id =
        |map: BuiltMap| map.router.nearest(ascii_map.get_position('1')).unwrap().way_id;
    assert_eq!(
        [get_nearest_way_id(ascii_map.build_foot()), get_nearest_way_id(ascii_map.build_car())],
        [1, 2]
    );
}

#[test]
fn point_does_not_snap_to_a_ferry() {
    let diagram = "
        a-b-1----------------------2----------------------c-d
          |
          e-f";
    let car_map =
        AsciiMap::new(diagram).add_streets("abef cd").add_ways("bc", "route=ferry").build_car();
    let get_start_way_id = |stops| car_map.query_route(stops).unwrap().waypoints[0].way_id;
    assert_eq!([get_start_way_id("1a"), get_start_way_id("2a")], [1, 2]);
}

fn get_point_error(map: &BuiltMap, point: impl Into<LonLat>) -> PointError {
    match map.router.nearest(point) {
        Err(QueryError::Point { index: 0, cause, .. }) => cause,
        result => panic!("{result:?}"),
    }
}

#[test]
fn off_map_error_reports_index_and_distance() {
    let mut car_map = create_block().add_streets("abcd").build_car();
    car_map.set_snap_options(SnapOptions::default().max_distance_m(151.0));
    car_map.assert_routes("ab5");
    car_map.set_snap_options(SnapOptions::default().max_distance_m(149.0));
    let Err(QueryError::Point { index: 2, cause, .. }) = car_map.query_route("ab5") else {
        panic!()
    };
    let PointError::OffMap { distance_m, limit_m: 149.0 } = cause else { panic!("{cause:?}") };
    assert_near(distance_m, 150.0, 0.02);
    car_map.set_snap_options(SnapOptions::default().max_distance_m(0.0));
    car_map.assert_routes("3bc");
}

#[test]
fn swapped_coordinates_are_detected() {
    // For the second location, the swapped latitude is out of range.
    for (lon, lat) in [(24.9, 60.2), (151.2, -33.9)] {
        let car_map =
            create_block().anchor_at('a', LonLat::new(lon, lat)).add_streets("ab").build_car();
        assert_eq!(get_point_error(&car_map, (lat, lon)), PointError::Swapped);
        assert!(matches!(get_point_error(&car_map, (lon, -lat)), PointError::OffMap { .. }));
    }
}

#[test]
fn invalid_coordinates_are_rejected() {
    let car_map = create_block().add_streets("ab").build_car();
    let (nan, infinity) = (f64::NAN, f64::INFINITY);
    for point in
        [(nan, 0.0), (10.0, nan), (infinity, 0.0), (370.0, 0.0), (10.0, -90.1), (1e300, 1e300)]
    {
        assert_eq!(get_point_error(&car_map, point), PointError::Invalid, "{point:?}");
    }
}

#[test]
fn out_of_range_count_or_distance_is_rejected() {
    let (ascii_map, default_options) =
        (create_block().add_streets("ab bc"), SnapOptions::default());
    let car_map = ascii_map.build_car();
    let find_nearest = |count, limit_m| {
        car_map.router.nearest_with(
            ascii_map.get_position('1'),
            count,
            &default_options.max_distance_m(limit_m),
        )
    };
    assert_eq!(find_nearest(MAX_NEAREST, f64::INFINITY).unwrap().len(), 2);
    assert_eq!(find_nearest(2, 100.0).unwrap().len(), 1);
    for (count, limit_m) in [(0, 100.0), (MAX_NEAREST + 1, 100.0), (1, -1.0), (1, f64::NAN)] {
        assert!(
            matches!(find_nearest(count, limit_m), Err(QueryError::BadRequest(_))),
            "{count} {limit_m}"
        );
    }
}

//! Options of individual stops: bearing, approach and maximum snap distance.

use wayline::{Approach, BuildOptions, DrivingSide, PointError, QueryError, Stop};
use wayline_tests::{AsciiMap, BuiltMap, assert_near};

/// Returns a block of 300 m by 200 m, with the point `1` just south of its northern side.
fn create_block() -> AsciiMap {
    let diagram = "
        a-2---b
           1
        |     |
        |     |
        d-----c";
    AsciiMap::new(diagram).add_streets("ab bc cd da")
}

/// Returns the length in metres of the route from `2` to `stop`, after asserting that the matrix
/// has the same cost.
fn get_distance_to_stop_m(map: &BuiltMap, stop: Stop) -> Result<f64, QueryError> {
    let start = Stop::at(create_block().get_position('2'));
    let route = map.router.route(start, stop)?;
    assert_eq!(map.router.matrix(&[start], &[stop])?.get(0, 0).unwrap().cost, route.cost);
    Ok(route.distance_m)
}

#[test]
fn bearing_selects_direction_and_road() {
    let (map, stop) = (create_block().build_car(), Stop::at(create_block().get_position('1')));
    assert_near(get_distance_to_stop_m(&map, stop.bearing(90.0, 20.0)).unwrap(), 50.0, 1.0);
    assert!(get_distance_to_stop_m(&map, stop.bearing(270.0, 20.0)).unwrap() > 300.0);
    assert_near(map.router.nearest(stop.bearing(0.0, 20.0)).unwrap().snap_distance_m, 150.0, 1.0);
    let result = get_distance_to_stop_m(&map, stop.bearing(45.0, 10.0));
    assert!(matches!(
        result,
        Err(QueryError::Point { index: 1, cause: PointError::OffCourse, .. })
    ));
}

#[test]
fn curb_approach_depends_on_driving_side() {
    let stop = Stop::at(create_block().get_position('1'));
    for (side, direct_approach, detour_approach) in [
        (DrivingSide::Right, Approach::Curb, Approach::Opposite),
        (DrivingSide::Left, Approach::Opposite, Approach::Curb),
    ] {
        let map = create_block().build(&BuildOptions::default().driving_side(side));
        assert_near(
            get_distance_to_stop_m(&map, stop.approach(direct_approach)).unwrap(),
            50.0,
            1.0,
        );
        assert!(get_distance_to_stop_m(&map, stop.approach(detour_approach)).unwrap() > 300.0);
    }
}

#[test]
fn stop_overrides_max_snap_distance() {
    let (map, stop) = (create_block().build_car(), Stop::at(create_block().get_position('1')));
    assert!(get_distance_to_stop_m(&map, stop.max_distance_m(51.0)).is_ok());
    let result = get_distance_to_stop_m(&map, stop.max_distance_m(49.0));
    assert!(matches!(result, Err(QueryError::Point { cause: PointError::OffMap { .. }, .. })));
}

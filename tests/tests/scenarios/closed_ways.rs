//! A map stores ways that its profile closes, and they affect no query.

use wayline::{QueryError, Snap, SnapOptions};
use wayline_tests::{AsciiMap, BuiltMap, assert_near};

const STOPS: &str = "abcdefgxyz12";

fn create_streets() -> AsciiMap {
    let diagram = "
            x     y
            2
        a-1-b-----c
                  |
            z     d---e
                  |   |
                  f---g";
    AsciiMap::new(diagram)
        .add_tagged_streets("abc", "name=Main")
        .add_tagged_streets("cdf", "name=Main")
        .add_tagged_streets("de fge", "name=Side")
}

/// Asserts that the route through `stops` is the same on both maps, except for rounding.
#[track_caller]
fn assert_same_route(maps: &[BuiltMap; 2], stops: &str) {
    println!("{stops}");
    let [Ok(expected), Ok(actual)] = maps.each_ref().map(|map| map.query_route(stops)) else {
        let errors: [Option<QueryError>; 2] =
            maps.each_ref().map(|map| map.query_route(stops).err());
        return assert_eq!(errors[0], errors[1]);
    };
    assert_near(actual.duration_s, expected.duration_s, 0.3);
    assert_near(actual.distance_m, expected.distance_m, 0.4);
    assert_near(actual.cost, expected.cost, 0.3);
    let describe_steps = |map: &BuiltMap, route| {
        let steps = map.router.steps(route).unwrap().concat();
        Vec::from_iter(steps.iter().map(|step| (step.to_string(), step.intersections.len())))
    };
    // On a round trip, the U-turn costs the same before and after the via point.
    if stops.len() == 2 {
        assert_eq!(describe_steps(&maps[1], &actual), describe_steps(&maps[0], &expected));
    }
}

#[test]
fn closed_way_changes_no_route_snap_u_turn_or_step() {
    for build_map in [AsciiMap::build_car, AsciiMap::build_bike, AsciiMap::build_foot] {
        // The closed ways join in the middle of a way, at a bend, at a dead end and at a junction.
        let with_closed_ways = create_streets().add_tagged_streets("xbz yc az zd", "access=no");
        let mut maps = [build_map(&create_streets()), build_map(&with_closed_ways)];
        assert_eq!(maps[1].router.explain(5).unwrap().sections[0].forward.access, "no");
        for snap in [Snap::Road, Snap::Node] {
            for map in &mut maps {
                map.set_snap_options(SnapOptions::default().snap(snap));
            }
            for stop in STOPS.chars() {
                for stops in [format!("a{stop}"), format!("{stop}f"), format!("a{stop}a")] {
                    assert_same_route(&maps, &stops);
                }
            }
        }
    }
}

#[test]
fn closed_way_near_a_junction_changes_no_turn_angle() {
    // The road bends at `b`, within the distance over which its bearing from `x` is measured.
    let diagram = "
               y
               b-------c
        w------x
               |
               s";
    let streets = AsciiMap::with_scale(4.0, diagram)
        .add_tagged_streets("wx", "name=Main")
        .add_tagged_streets("xbc", "name=Bend")
        .add_tagged_streets("xs", "name=Side");
    let maps = [streets.build_car(), streets.add_tagged_streets("by", "access=no").build_car()];
    assert_same_route(&maps, "wc");
}

#[test]
fn closed_way_is_not_listed_as_a_road() {
    let map = create_streets().add_tagged_streets("xbz", "access=no name=Closed").build_car();
    let roads = map.router.roads_within(map.router.info().bbox, |_| true);
    assert!(!roads.is_empty() && roads.iter().all(|road| road.way_id != 5));
    let point = create_streets().get_position('x');
    let waypoints = map.router.nearest_with(point, 20, &SnapOptions::default()).unwrap();
    assert!(!waypoints.is_empty() && waypoints.iter().all(|waypoint| waypoint.way_id != 5));
}

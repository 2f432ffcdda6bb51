//! Current speeds for node pairs, on an edge of several segments.

use wayline::isochrone::{IsochroneOptions, Shape, Unit};
use wayline::{BuildOptions, Changes, Metric, Profile, RouteOptions, Router, Speed, SpeedTarget};
use wayline_tests::{AsciiMap, BuiltMap, assert_near, sphere};

/// Returns one edge of three 200 m segments, each 20 s by car. Digits are their midpoints.
fn create_street() -> AsciiMap {
    AsciiMap::new("a-1-b-2-c-3-d").add_tagged_streets("abcd", "maxspeed=45")
}

fn set_pair_speed(from: char, to: char, kmh: f64) -> Changes {
    Changes::default().speeds([Speed { target: SpeedTarget::Nodes(from as i64, to as i64), kmh }])
}

fn set_way_speed(kmh: f64) -> Changes {
    Changes::default().speeds([Speed { target: SpeedTarget::Way(1, None), kmh }])
}

/// Asserts the duration and `has_current_speed` of each segment between two `stops`, and that the
/// route, its steps and its matrix cell have their sum.
#[track_caller]
fn assert_segments(map: &BuiltMap, stops: &str, expected: &[(f64, bool)]) {
    let route = map.query_route(stops).unwrap();
    let segments = map.router.segments(&route).unwrap().concat();
    assert_eq!(segments.len(), expected.len());
    for (segment, &(duration_s, has_current_speed)) in segments.iter().zip(expected) {
        assert_near(segment.duration_s, duration_s, 0.05);
        assert_eq!(segment.has_current_speed, has_current_speed, "{segments:?}");
    }
    assert_near(segments.iter().map(|segment| segment.duration_s).sum(), route.duration_s, 1e-6);
    assert_near(segments.iter().map(|segment| segment.distance_m).sum(), route.distance_m, 1e-6);
    assert_near(segments.iter().map(|segment| segment.cost).sum(), route.cost, 0.05);
    let steps = map.router.steps(&route).unwrap().concat();
    assert_near(steps.iter().map(|step| step.duration_s).sum(), route.duration_s, 1e-6);
    let [from, to] = [0, 1].map(|end| [route.waypoints[end].point]);
    let cell = map.router.matrix(&from, &to).unwrap().get(0, 0).unwrap();
    assert_eq!(cell.duration_s, route.duration_s);
}

#[test]
fn node_pair_speed_applies_to_one_segment_and_direction() {
    for metric in [Metric::Time, Metric::Distance] {
        let map = create_street().build(&BuildOptions::default().metric(metric));
        assert_segments(&map, "ad", &[(20.0, false); 3]);
        let map = map
            .with_changes(set_pair_speed('a', 'b', 3.6))
            .with_changes(set_pair_speed('d', 'c', 7.2));
        assert_segments(&map, "ad", &[(200.0, true), (20.0, false), (20.0, false)]);
        assert_segments(&map, "da", &[(100.0, true), (20.0, false), (20.0, false)]);
        assert_segments(&map, "12", &[(100.0, true), (10.0, false)]);
        assert_segments(&map, "23", &[(10.0, false), (10.0, false)]);
        assert_segments(&map, "bd", &[(20.0, false), (20.0, false)]);
        assert_segments(&map, "ab", &[(200.0, true)]);
        assert_segments(&map, "3b", &[(50.0, true), (20.0, false)]);
        assert_segments(&map, "c1", &[(20.0, false), (10.0, false)]);
    }
}

#[test]
fn route_from_inside_an_edge_avoids_its_slow_segment() {
    let diagram = "
        x-a-1-b-2-c-3-d-y
          e-----------f";
    let ascii_map = AsciiMap::new(diagram).add_streets("abcd xa dy aefd");
    for profile in [Profile::car(), Profile::foot()] {
        let map = ascii_map.build(&BuildOptions::default().profile(profile));
        map.with_changes(set_pair_speed('a', 'b', 0.5)).assert_routes("2cdy xaefdc2 1aefdy");
    }
}

#[test]
fn later_speeds_replace_only_overlapping_segments() {
    let map = create_street().build_car().with_changes(set_pair_speed('b', 'c', 3.6));
    let map = map.with_changes(set_pair_speed('c', 'd', 72.0));
    assert_segments(&map, "ad", &[(20.0, false), (200.0, true), (10.0, true)]);
    // This speed equals the profile's, and is still a current speed.
    let map = map.with_changes(set_way_speed(36.0));
    assert_segments(&map, "ad", &[(20.0, true); 3]);
    let map = map.with_changes(set_pair_speed('a', 'b', 18.0));
    assert_segments(&map, "ad", &[(40.0, true), (20.0, true), (20.0, true)]);
}

#[test]
fn contracted_and_saved_maps_keep_their_segment_speeds() {
    let mut map = create_street().build_car().with_changes(set_pair_speed('b', 'c', 3.6));
    let (directory, options) = (tempfile::tempdir().unwrap(), BuildOptions::default());
    let path = directory.path().join("saved.wayline");
    map.router.save(&path, &options).unwrap();
    for router in [map.router.contract(&options).unwrap(), Router::open(&path).unwrap()] {
        map.router = router;
        assert_segments(&map, "1d", &[(10.0, false), (200.0, true), (20.0, false)]);
        map = map.with_changes(set_pair_speed('c', 'd', 72.0));
        assert_segments(&map, "1d", &[(10.0, false), (200.0, true), (10.0, true)]);
    }
}

#[test]
fn isochrone_extent_uses_segment_speeds() {
    let ascii_map = create_street();
    let router = ascii_map.build_car().with_changes(set_pair_speed('b', 'c', 3.6)).router;
    for (centre, is_inbound, limit_s, expected_m) in [
        ('a', false, 70.0, 250.0),
        ('d', true, 70.0, 250.0),
        ('1', false, 30.0, 220.0),
        ('3', true, 30.0, 220.0),
        ('2', false, 10.0, 110.0),
    ] {
        let options =
            IsochroneOptions::new(Unit::Seconds, [limit_s]).inbound(is_inbound).roads(true);
        let result = router.isochrones_with(
            ascii_map.get_position(centre),
            &options,
            &RouteOptions::default(),
        );
        let Shape::Roads(roads) = &result.unwrap().contours[0].shape else { panic!("no roads") };
        assert_near(
            roads.iter().map(|road| sphere::compute_length_m(&road.line)).sum(),
            expected_m,
            0.5,
        );
    }
}

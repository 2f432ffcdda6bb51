//! Progress along a route, reroutes, and new times for an old route.

use wayline::navigation::{Progress, Status, Tracker};
use wayline::{BuildOptions, Changes, LonLat, Profile, RouteOptions, Router, Speed, SpeedTarget};
use wayline_tests::{AsciiMap, HELSINKI, assert_near, sphere};

/// The direct way `bc` has the id 1.
fn create_town() -> AsciiMap {
    let diagram = "
        a---1---b---2---3---c---d
                |           |
                4           |
                |           |
                e-----------f";
    AsciiMap::with_scale(50.0, diagram)
        .add_tagged_streets("bc ab cd", "name=Main")
        .add_tagged_streets("befc", "name=Side")
}

/// Feeds `tracker` a fix every 10 m through the nodes in `path`, and returns the state after each.
fn drive(tracker: &mut Tracker, town: &AsciiMap, path: &str) -> Vec<Progress> {
    let corners = Vec::from_iter(path.chars().map(|name| town.get_position(name)));
    let fixes = corners.windows(2).flat_map(|pair| {
        let count = (pair[0].distance_m(pair[1]) / 10.0).round() as u32;
        (1..=count)
            .map(move |index| pair[0].interpolate(pair[1], f64::from(index) / f64::from(count)))
    });
    fixes.map(|fix| tracker.update(fix)).collect()
}

fn set_direct_speed(router: &Router, kmh: f64) -> Router {
    router
        .with_changes(
            &Changes::default().speeds(vec![Speed { target: SpeedTarget::Way(1, None), kmh }]),
        )
        .unwrap()
}

#[test]
fn progress_has_the_step_and_the_remaining_totals() {
    let (town, map) = (create_town(), create_town().build_car());
    let route = map.query_route("a4").unwrap();
    let mut tracker = map.router.track(route.clone()).unwrap();
    let progress = tracker.update(sphere::offset_point(town.get_position('1'), 0.0, 12.0));
    assert_eq!((progress.status, progress.step_index), (Status::OnRoute, 0));
    assert_near(progress.location.distance_m(town.get_position('1')), 0.0, 0.1);
    assert_near(progress.deviation_m, 12.0, 0.1);
    assert_near(progress.distance_to_maneuver_m, 200.0, 0.5);
    assert_near(progress.remaining_distance_m, 300.0, 0.5);
    assert_near(progress.remaining_duration_s, route.duration_s - map.get_duration_s("a1"), 0.1);
    let last = drive(&mut tracker, &town, "1b4").pop().unwrap();
    assert_eq!((last.status, last.step_index), (Status::Arrived, 1));
}

#[test]
fn one_noisy_fix_neither_leaves_the_route_nor_skips_a_part() {
    let (town, map) = (create_town(), create_town().build_car());
    for outlier in [
        town.get_position('f'),
        town.get_position('3'),
        town.get_position('d'),
        LonLat::new(f64::NAN, 0.0),
    ] {
        let mut tracker = map.router.track(map.query_route("ad").unwrap()).unwrap();
        drive(&mut tracker, &town, "a1");
        assert_eq!(tracker.update(outlier).status, Status::OnRoute, "{outlier:?}");
        let states = drive(&mut tracker, &town, "1b");
        assert!(
            states
                .iter()
                .all(|progress| progress.status == Status::OnRoute && progress.deviation_m < 1.0),
            "{outlier:?}"
        );
    }
}

#[test]
fn two_outliers_ahead_are_undone() {
    let (town, map) = (create_town(), create_town().build_car());
    let mut tracker = map.router.track(map.query_route("ad").unwrap()).unwrap();
    for name in ['1', '3', 'c'] {
        tracker.update(town.get_position(name));
    }
    assert!(drive(&mut tracker, &town, "1b").iter().all(|progress| progress.deviation_m < 1.0));
}

#[test]
fn passing_the_side_street_of_a_stop_does_not_visit_it() {
    let town = AsciiMap::with_scale(50.0, "a---b-1---c\n\n    d").add_streets("abc bd");
    let map = town.build_car();
    let mut tracker = map.router.track(map.query_route("adc").unwrap()).unwrap();
    assert_eq!(drive(&mut tracker, &town, "a1").pop().unwrap().status, Status::OffRoute);
    assert_eq!(tracker.list_remaining_stops().len(), 2);
}

#[test]
fn traveller_who_starts_away_from_the_road_is_on_the_route() {
    let (town, map) = (create_town(), create_town().build_car());
    let start = sphere::offset_point(town.get_position('1'), 0.0, 70.0);
    let mut tracker =
        map.router.track(map.router.route(start, town.get_position('d')).unwrap()).unwrap();
    assert!((0..5).all(|_| tracker.update(start).status == Status::OnRoute));
}

#[test]
fn loop_does_not_collapse() {
    let router =
        Router::build([HELSINKI], &BuildOptions::default().profile(Profile::find("foot").unwrap()))
            .unwrap();
    let (mut route, options) =
        (router.loop_route((24.944, 60.170), 2_000.0).unwrap(), RouteOptions::default());
    assert_eq!(router.retime(&mut route, &options).unwrap().better_route, None);
    let new_route = router.reroute(&router.track(route.clone()).unwrap(), &options).unwrap();
    assert!(new_route.legs.len() == 1 && new_route.distance_m > 0.7 * route.distance_m);
}

#[test]
fn modified_route_is_an_error() {
    let map = create_town().build_car();
    let mut route = map.query_route("ad").unwrap();
    route.geometry.truncate(2);
    assert!(map.router.segments(&route).is_err() && map.router.track(route).is_err());
}

#[test]
fn a_road_that_is_passed_twice_is_followed_in_order() {
    let (town, map) = (create_town(), create_town().build_foot());
    let mut tracker = map.router.track(map.query_route("a3a").unwrap()).unwrap();
    for (index, progress) in drive(&mut tracker, &town, "a3a").iter().enumerate() {
        assert_near(progress.remaining_distance_m, 1_590.0 - 10.0 * index as f64, 1.0);
        assert_eq!(progress.status == Status::Arrived, index >= 158);
    }
}

#[test]
fn reroute_keeps_the_heading_and_the_remaining_stops() {
    let (town, map) = (create_town(), create_town().build_car());
    let mut tracker = map.router.track(map.query_route("a13d").unwrap()).unwrap();
    assert_eq!(drive(&mut tracker, &town, "ab4").pop().unwrap().status, Status::OffRoute);
    let route = map.router.reroute(&tracker, &RouteOptions::default()).unwrap();
    assert_eq!(route.waypoints.len(), 3);
    for (waypoint, name) in route.waypoints.iter().zip(['4', '3', 'd']) {
        assert_near(waypoint.location.distance_m(town.get_position(name)), 0.0, 0.5);
    }
    assert_near(route.geometry[1].distance_m(town.get_position('e')), 0.0, 0.5);
}

#[test]
fn retime_reports_new_times_closures_and_better_routes() {
    let (map, options) = (create_town().build_car(), RouteOptions::default());
    let old_route = map.query_route("ad").unwrap();
    for (kmh, is_closed, has_better_route) in
        [(24.0, false, false), (3.0, false, true), (0.0, true, true)]
    {
        let (router, mut route) = (set_direct_speed(&map.router, kmh), old_route.clone());
        let review = router.retime(&mut route, &options).unwrap();
        assert_eq!(
            (review.closed_way_id, review.better_route.is_some()),
            (is_closed.then_some(1), has_better_route)
        );
        if !is_closed {
            let segments = router.segments(&old_route).unwrap().remove(0);
            assert_near(segments[1].duration_s, 600.0 / kmh * 3.6, 0.5);
            assert_near(
                route.duration_s - old_route.duration_s,
                600.0 * 3.6 * (1.0 / kmh - 1.0 / 25.0),
                0.5,
            );
        }
    }
}

#[test]
fn retime_ahead_ignores_the_travelled_part() {
    let (town, map, options) = (create_town(), create_town().build_car(), RouteOptions::default());
    let (mut tracker, jammed) = (
        map.router.track(map.query_route("ad").unwrap()).unwrap(),
        set_direct_speed(&map.router, 3.0),
    );
    drive(&mut tracker, &town, "a1");
    assert!(jammed.retime_ahead(&mut tracker, &options).unwrap().better_route.is_some());
    assert!(tracker.get_progress().remaining_duration_s > 720.0);
    drive(&mut tracker, &town, "1d");
    let review = set_direct_speed(&map.router, 0.0).retime_ahead(&mut tracker, &options).unwrap();
    assert_eq!((review.closed_way_id, review.better_route), (None, None));
}

#[test]
fn route_from_another_map_is_an_error() {
    let (map, mut route) = (
        AsciiMap::new("a-b").add_streets("ab").build_car(),
        create_town().build_car().query_route("ad").unwrap(),
    );
    assert!(map.router.retime(&mut route, &RouteOptions::default()).is_err());
    assert!(map.router.speed_limits(&route).is_err() && map.router.track(route).is_err());
}

//! Retiming, tracking and announcements on random routes.

use wayline::navigation::Status;
use wayline::{Changes, Route, RouteOptions, Router, Speed, SpeedTarget, StepOptions};
use wayline_tests::{HELSINKI, assert_near, iter_build_options};

use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

#[test]
fn navigation_agrees_with_the_search() {
    for (seed, build_options) in (0..).zip(iter_build_options()) {
        let rng = &mut create_rng(seed);
        let (router, mut route_count) = (Router::build([HELSINKI], &build_options).unwrap(), 0);
        let way_ids = router
            .roads_within([-180.0, -90.0, 180.0, 90.0], |_| true)
            .into_iter()
            .map(|road| road.way_id);
        let speeds = way_ids
            .filter(|id| id % 3 == 0)
            .map(|id| Speed { target: SpeedTarget::Way(id, None), kmh: 2.0 + (id % 7) as f64 });
        let changed =
            router.with_changes(&Changes::default().speeds(speeds.collect::<Vec<_>>())).unwrap();
        for _ in 0..40 {
            let stops = Vec::from_iter(
                (0..rng.usize(2..5))
                    .map(|_| pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M)),
            );
            let options = RouteOptions::default().turn_at_via_points(rng.bool());
            let Ok(expected) = changed.route_with(&stops, &options) else { continue };
            route_count += 1;
            // Other speeds and back: no time may survive from before.
            let mut route = expected.clone();
            router.retime(&mut route, &options).unwrap();
            let review = changed.retime(&mut route, &options).unwrap();
            assert_eq!((review.closed_way_id, review.better_route), (None, None));
            assert_near(route.duration_s, expected.duration_s, 0.05);
            assert_near(route.cost, expected.cost, 0.5);
            check_tracker(&changed, &expected);
            check_announcements(&changed, &expected);
        }
        assert!(route_count > 5, "{route_count}");
    }
}

/// Feeds a tracker the route's own coordinates, and compares its distances with their sum.
fn check_tracker(router: &Router, route: &Route) {
    let (mut tracker, mut remaining_m) = (router.track(route.clone()).unwrap(), route.distance_m);
    assert_near(tracker.get_progress().remaining_duration_s, route.duration_s, 0.1);
    for pair in route.geometry.windows(2) {
        let progress = tracker.update(pair[1]);
        remaining_m -= pair[0].distance_m(pair[1]);
        assert_ne!(progress.status, Status::OffRoute);
        assert_near(progress.remaining_distance_m, remaining_m, 5.0);
    }
    assert_eq!(tracker.update(route.geometry[route.geometry.len() - 1]).status, Status::Arrived);
}

fn check_announcements(router: &Router, route: &Route) {
    for steps in router
        .steps_with(route, &StepOptions::default().voice_instructions(true).banners(true))
        .unwrap()
    {
        for pair in steps.windows(2) {
            let distances_m =
                Vec::from_iter(pair[0].voice_instructions.iter().map(|voice| voice.distance_m));
            assert!(
                distances_m.iter().all(|&distance_m| distance_m <= pair[0].distance_m)
                    && distances_m.is_sorted_by(|a, b| a >= b),
                "{distances_m:?}"
            );
            assert_eq!(pair[0].banners[0].maneuver, pair[1].maneuver);
        }
    }
}

//! A profile that is applied to a built map, compared with a map that has it built in.

use fastrand::Rng;
use wayline::{Algorithm, BuildOptions, Metric, Profile, RouteOptions, Router, Snap, SnapOptions};
use wayline_tests::compute_checked_route;

use crate::changes::to_cost_and_waypoints;
use crate::random_profile::{ProfileCase, for_each_profile_case};
use crate::reference::RandomChanges;

/// Asserts that the routes and a matrix of `router` equal those of Dijkstra's algorithm on
/// `reference`, and returns the number of routes found.
#[track_caller]
fn assert_same_results(
    rng: &mut Rng,
    case: &ProfileCase<'_>,
    router: &Router,
    reference: &Router,
) -> usize {
    let snap = if rng.u8(..4) == 0 { Snap::Node } else { Snap::Road };
    let options = RouteOptions::default().snapping(SnapOptions::default().snap(snap));
    let dijkstra_options = options.clone().algorithm(Algorithm::Dijkstra);
    let is_by_time = reference.info().metric == Metric::Time;
    let mut route_count = 0;
    for _ in 0..10 {
        let points = Vec::from_iter((0..rng.u8(2..4)).map(|_| case.random_network.pick_point(rng)));
        let actual = compute_checked_route(router, &points, &options);
        let expected = reference.route_with(&points, &dijkstra_options);
        // By distance, a turn at a via point may tie with a U-turn that has another delay.
        if let (Ok(actual), Ok(expected)) = (&actual, &expected)
            && actual.geometry == expected.geometry
            && actual.way_ids() == expected.way_ids()
            && (is_by_time || points.len() == 2)
        {
            assert_eq!(actual.duration_s, expected.duration_s, "{points:?}");
            route_count += 1;
        }
        assert_eq!(to_cost_and_waypoints(actual), to_cost_and_waypoints(expected), "{points:?}");
    }

    let mut points = Vec::from_iter((0..5).map(|_| case.random_network.pick_point(rng)));
    points.retain(|&point| reference.route_with(&[point; 2], &options).is_ok());
    if points.is_empty() {
        return route_count;
    }
    let matrix = router.matrix_with(&points, &points, &options).unwrap();
    for source in matrix.sources() {
        for (cell, &target) in matrix.row(source).zip(&points) {
            let pair = [points[source], target];
            let expected = reference.route_with(&pair, &dijkstra_options).ok();
            assert_eq!(
                cell.map(|cell| cell.cost),
                expected.as_ref().map(|route| route.cost),
                "{pair:?}"
            );
            // A cell has no path, so equal lengths identify it, unless the length is the cost.
            if let (Some(cell), Some(expected)) = (cell, expected)
                && cell.distance_m == expected.distance_m
                && is_by_time
            {
                assert_eq!(cell.duration_s, expected.duration_s, "{pair:?}");
            }
        }
    }
    route_count
}

fn save_and_open(case: &ProfileCase<'_>, router: &Router) -> Router {
    let path = case.directory.path().join("saved.wayline");
    router.save(&path, &BuildOptions::default()).unwrap();
    Router::open(path).unwrap()
}

#[test]
fn applied_profile_matches_the_built_in_profile() {
    let mut route_count = 0;
    for_each_profile_case(2000..2012, |rng, case| {
        let applied = case.apply_to(&case.original, rng);
        let contracted = applied.contract(&BuildOptions::default()).unwrap();
        for router in [&applied, &contracted, &save_and_open(case, &applied), &case.built] {
            route_count += assert_same_results(rng, case, router, &case.built);
        }
    });
    assert!(route_count > 1_000, "only {route_count} routes were compared");
}

#[test]
fn changes_have_the_same_effect_before_and_after_a_profile() {
    let mut route_count = 0;
    for_each_profile_case(2100..2110, |rng, case| {
        let (osm, network) = (&case.random_network.osm, &case.file.map().network);
        let changes = RandomChanges::random(rng, osm, network).to_changes();
        let reference = case.built.with_changes(&changes).unwrap();
        let changed = case.original.with_changes(&changes).unwrap();
        let changed_after = case.apply_to(&case.original, rng).with_changes(&changes).unwrap();
        let changed_before = case.apply_to(&changed, rng);
        let routers = [
            case.apply_to(&changed.contract(&BuildOptions::default()).unwrap(), rng),
            case.apply_to(&save_and_open(case, &changed), rng),
            changed_after.contract(&BuildOptions::default()).unwrap(),
            save_and_open(case, &changed_before),
            changed_after,
            changed_before,
        ];
        for (index, router) in routers.iter().enumerate() {
            println!("router {index}");
            route_count += assert_same_results(rng, case, router, &reference);
        }
    });
    assert!(route_count > 700, "only {route_count} routes were compared");
}

#[test]
fn built_in_profile_restores_the_original_results() {
    let mut route_count = 0;
    for_each_profile_case(2200..2210, |rng, case| {
        let (osm, network) = (&case.random_network.osm, &case.file.map().network);
        let changes = RandomChanges::random(rng, osm, network).to_changes();
        let info = case.original.info();
        let restore = |router: &Router| {
            router
                .with_profile(&Profile::for_mode(info.mode))
                .unwrap()
                .with_metric(info.metric)
                .unwrap()
        };
        let changed = case.original.with_changes(&changes).unwrap();
        for router in [&case.apply_to(&case.original, rng), &case.built] {
            route_count += assert_same_results(rng, case, &restore(router), &case.original);
            let restored = restore(&router.with_changes(&changes).unwrap());
            route_count += assert_same_results(rng, case, &restored, &changed);
        }
    });
    assert!(route_count > 700, "only {route_count} routes were compared");
}

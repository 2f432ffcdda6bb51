//! Matrices and batches, compared with single routes.

use std::time::{Duration, Instant};

use fastrand::Rng;
use wayline::{
    Algorithm, Changes, IndexKind, LonLat, Metric, NearestTargets, Route, RouteOptions, Router,
    Snap, SnapOptions, Summary,
};
use wayline_tests::{HELSINKI, iter_build_options};

use crate::random_network::RandomNetwork;
use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

/// Calls `pick_point` until a point snaps: it is neither in an avoided area nor too far along a
/// closed road.
fn pick_snappable_point(
    router: &Router,
    rng: &mut Rng,
    pick_point: impl Fn(&mut Rng) -> LonLat,
) -> LonLat {
    let node_options = RouteOptions::default().snapping(SnapOptions::default().snap(Snap::Node));
    let is_snappable = |&point: &LonLat| {
        router.route(point, point).and(router.route_with(&[point; 2], &node_options)).is_ok()
    };
    std::iter::repeat_with(|| pick_point(rng)).find(is_snappable).unwrap()
}

/// Compares the `count` nearest targets with whole rows of a matrix, with and without transposition.
fn check_nearest_targets(
    router: &Router,
    [sources, targets]: [&[LonLat]; 2],
    options: &RouteOptions,
    count: usize,
) {
    let list_costs = |nearest: &NearestTargets, source| {
        Vec::from_iter(nearest.row(source).map(|(target, summary)| (target, summary.cost)))
    };
    let (matrix, whole_rows) = (
        router.matrix_with(sources, targets, options).unwrap(),
        router.nearest_targets(sources, targets, 100, options).unwrap(),
    );
    let penalty = if router.info().metric == Metric::Time { 1e5 } else { 1e6 };
    for source in matrix.sources() {
        let mut cells = list_costs(&whole_rows, source);
        // A target's sort key is its cost, less at most the access penalties in that cost.
        let min_keys = Vec::from_iter(cells.iter().map(|(_, cost)| cost % penalty - 1e-6));
        for (index, (_, cost)) in cells.iter().enumerate() {
            assert!(min_keys[..index].iter().all(|key| key <= cost), "{source}: {cells:?}");
        }
        cells.sort_by_key(|&(target, _)| target);
        assert!(cells.into_iter().eq(
            matrix.row(source).enumerate().filter_map(|(target, cell)| Some((target, cell?.cost)))
        ));
    }
    for repeat_count in [1, targets.len().div_ceil(sources.len())] {
        let nearest =
            router.nearest_targets(&sources.repeat(repeat_count), targets, count, options).unwrap();
        for source in nearest.sources() {
            let mut expected = list_costs(&whole_rows, source % sources.len());
            expected.truncate(count);
            assert_eq!(list_costs(&nearest, source), expected, "{source}");
        }
    }
}

/// Counts of the matrix cells checked, by category.
#[derive(Debug, Default)]
pub struct MatrixCoverage {
    route_count: usize,
    /// Results whose duration or distance belongs to a different path of equal cost.
    tie_count: usize,
    single_edge_count: usize,
    moved_count: usize,
    no_route_count: usize,
}

impl MatrixCoverage {
    /// Compares a random matrix, `route_batch` and `summary_batch` with single routes.
    pub fn check_matrix(
        &mut self,
        router: &Router,
        rng: &mut Rng,
        pick_point: impl Fn(&mut Rng) -> LonLat,
    ) {
        let sources = Vec::from_iter(
            (0..rng.usize(1..36)).map(|_| pick_snappable_point(router, rng, &pick_point)),
        );
        let pick_target = |rng: &mut Rng| match (rng.u8(..4), sources[rng.usize(..sources.len())]) {
            (0, source) => source,
            (1, source) => {
                pick_snappable_point(router, rng, |rng| pick_point_near(rng, source, 15.0))
            }
            _ => pick_snappable_point(router, rng, &pick_point),
        };
        let targets = Vec::from_iter((0..rng.usize(1..36)).map(|_| pick_target(rng)));
        let snap = if rng.u8(..4) == 0 { Snap::Node } else { Snap::Road };
        let options = RouteOptions::default().snapping(SnapOptions::default().snap(snap));

        let options = if rng.u8(..4) == 0 { options.heading(rng.f64() * 360.0) } else { options };

        let options = if rng.u8(..4) == 0 { options.snap_speed_kmh(5.0) } else { options };
        check_nearest_targets(router, [&sources, &targets], &options, rng.usize(1..6));

        let matrix = router.matrix_with(&sources, &targets, &options).unwrap();
        let cells = matrix.sources().flat_map(|source| matrix.row(source));
        let pairs = Vec::from_iter(
            sources.iter().flat_map(|&from| targets.iter().map(move |&to| [from, to])),
        );
        let results = router
            .route_batch(&pairs, &options)
            .into_iter()
            .zip(router.summary_batch(&pairs, &options));
        for ((pair, cell), (route, summary)) in pairs.iter().zip(cells).zip(results) {
            // A large batch under changes contracts the map, which may break ties differently.
            let (unbatched, get_cost) =
                (router.route_with(pair, &options), |route: &Route| route.cost);
            assert_eq!(route.as_ref().map(get_cost), unbatched.as_ref().map(get_cost));
            assert!(route == unbatched || router.info().has_changes);
            let Ok(route) = route else {
                let is_no_route = summary.is_err_and(|error| error.is_no_route());
                assert_eq!((cell, is_no_route), (None, true), "{pair:?}");
                self.no_route_count += 1;
                continue;
            };
            let comparisons = [(cell.unwrap(), &unbatched.unwrap()), (summary.unwrap(), &route)];
            for (Summary { cost, duration_s, distance_m, .. }, route) in comparisons {
                assert_eq!(cost, route.cost, "{pair:?}");
                self.tie_count +=
                    usize::from((duration_s, distance_m) != (route.duration_s, route.distance_m));
            }
            self.route_count += 1;
            self.single_edge_count += usize::from(route.legs[0].edges.len() == 1);
            self.moved_count += usize::from(route.waypoints.iter().any(|waypoint| waypoint.moved));
        }
    }

    /// Asserts that every special case occurred more than 20 times, and that ties are under 2%.
    pub fn assert_sufficient(&self) {
        assert!(
            self.single_edge_count.min(self.moved_count).min(self.no_route_count) > 20,
            "{self:?}"
        );
        assert!(self.tie_count * 50 < self.route_count, "{self:?}");
    }
}

#[test]
fn matrix_cells_match_routes_on_random_networks() {
    let mut coverage = MatrixCoverage::default();
    for seed in 300..316 {
        let rng = &mut create_rng(seed);
        let random_network = RandomNetwork::random(rng, HELSINKI_CENTRE);
        let index = if seed % 4 == 0 { IndexKind::Customizable } else { IndexKind::Hierarchy };
        for options in iter_build_options().map(|options| options.index(index)) {
            coverage.check_matrix(&random_network.osm.build(&options).0, rng, |rng| {
                random_network.pick_point(rng)
            });
        }
    }
    coverage.assert_sufficient();
}

#[test]
fn matrix_cells_match_routes_in_helsinki() {
    let mut coverage = MatrixCoverage::default();
    for (seed, options) in (0..).zip(iter_build_options()) {
        let (router, rng) = (Router::build([HELSINKI], &options).unwrap(), &mut create_rng(seed));
        (0..4).for_each(|_| {
            coverage.check_matrix(&router, rng, |rng| {
                pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M)
            })
        });
    }
    coverage.assert_sufficient();
}

#[test]
fn row_blocks_concatenate_to_the_full_matrix() {
    let (router, rng) =
        (Router::build([HELSINKI], &Default::default()).unwrap(), &mut create_rng(0));
    let points =
        Vec::from_iter((0..1500).map(|_| pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M)));
    for [row_count, column_count] in [[0, 0], [0, 3], [3, 0], [1, 1500], [1500, 1], [600, 1500]] {
        let (sources, targets) = (&points[..row_count], &points[..column_count]);
        let full_matrix = router.matrix(sources, targets).unwrap();
        let mut next_row = 0;
        for block in router.matrix_rows(sources, targets, &RouteOptions::default()).unwrap() {
            let block = block.unwrap();
            assert_eq!((block.sources().start, block.targets()), (next_row, 0..column_count));
            assert!(block.sources().all(|source| block.row(source).eq(full_matrix.row(source))));
            next_row = block.sources().end;
        }
        assert_eq!((next_row, full_matrix.sources()), (row_count, 0..row_count));
    }
}

#[test]
fn blocks_of_nearest_targets_have_the_cells_of_the_matrix() {
    let (router, rng) =
        (Router::build([HELSINKI], &Default::default()).unwrap(), &mut create_rng(0));
    let points = Vec::from_iter(
        (0..4_000).map(|_| pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M)),
    );
    let options = RouteOptions::default();
    for (row_count, column_count, count) in
        [(0, 3, 1), (3, 0, 1), (600, 2, 5), (4_000, 40, 32), (4_000, 50, 100)]
    {
        let (sources, targets) = (&points[..row_count], &points[..column_count]);
        let (matrix, mut next_row) = (router.matrix(sources, targets).unwrap(), 0);
        for block in router.matrix_rows(sources, targets, &options).unwrap().nearest(count) {
            let block = block.unwrap();
            assert_eq!(
                block.sources().start,
                std::mem::replace(&mut next_row, block.sources().end)
            );
            for source in block.sources() {
                assert_eq!(
                    block.row(source).count(),
                    matrix.row(source).flatten().count().min(count)
                );
                assert!(
                    block.row(source).all(|(target, summary)| matrix
                        .get(source, target)
                        .unwrap()
                        .cost
                        == summary.cost)
                );
            }
        }
        assert_eq!(next_row, row_count);
    }
    assert!(
        router
            .nearest_targets(&points, &points[..2], 0, &options)
            .unwrap_err()
            .to_string()
            .contains("`nearest` is 0")
    );
}

#[test]
fn repeated_batches_under_changes_trigger_contraction_and_keep_their_costs() {
    let (router, rng) =
        (Router::build([HELSINKI], &Default::default()).unwrap(), &mut create_rng(0));
    let changed = router.with_changes(&Changes::default().close_street("Kaivokatu")).unwrap();
    let mut pick_point = || pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M);
    let pairs = Vec::from_iter((0..80).map(|_| [pick_point(), pick_point()]));
    let get_cost = |route: &Result<Route, _>| route.as_ref().ok().map(|route| route.cost);
    let unbatched =
        Vec::from_iter(pairs.iter().map(|&[from, to]| get_cost(&changed.route(from, to))));

    let run_batch = |options: &RouteOptions| {
        let routes = changed.route_batch(&pairs, options);
        assert_eq!(Vec::from_iter(routes.iter().map(get_cost)), unbatched);
        routes.iter().flatten().next().unwrap().algorithm
    };
    let default_options = RouteOptions::default();
    let with_deadline =
        default_options.clone().deadline(Instant::now() + Duration::from_secs(3600));
    assert_eq!(run_batch(&default_options), Algorithm::Customizable);
    assert!((0..40).all(|_| run_batch(&with_deadline) == Algorithm::Customizable));
    assert!((0..200).any(|_| run_batch(&default_options) == Algorithm::Hierarchy));
}

#[test]
fn snap_batch_matches_route_snapping_and_continues_after_an_invalid_point() {
    let (router, rng) =
        (Router::build([HELSINKI], &Default::default()).unwrap(), &mut create_rng(0));
    let mut points =
        Vec::from_iter((0..200).map(|_| pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M)));
    points[7].lat = f64::NAN;
    for (point, snapped) in points.iter().zip(router.snap_batch(&points, &RouteOptions::default()))
    {
        assert_eq!(
            snapped.ok(),
            router.route(*point, *point).ok().map(|mut route| route.waypoints.remove(0))
        );
    }
}

//! Map matching recovers the route that a trace was generated from, and obeys all routing rules.

use std::time::Instant;

use fastrand::Rng;
use wayline::matching::{MatchError, MatchOptions, MatchedTrace, TracePoint};
use wayline::{
    BuildOptions, CancelFlag, Changes, Interrupted, LonLat, Profile, QueryError, Route, Router,
};
use wayline_tests::{AsciiMap, HELSINKI, assert_near, iter_build_options, sphere};

use crate::random_network::{DirectedWay, RandomNetwork};
use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

/// Returns a point every `spacing_m` along `line`, timed at 5 m/s, with up to `noise_m` of error on
/// each axis.
fn simulate_trace(rng: &mut Rng, line: &[LonLat], spacing_m: f64, noise_m: f64) -> Vec<TracePoint> {
    let (mut positions, mut offset_m) = (Vec::new(), 0.0);
    for segment in line.windows(2) {
        let ([from, to], length_m) = ([segment[0], segment[1]], sphere::compute_length_m(segment));
        while offset_m < length_m {
            let interpolate = |from: f64, to: f64| from + (to - from) * offset_m / length_m;
            positions
                .push(LonLat::new(interpolate(from.lon, to.lon), interpolate(from.lat, to.lat)));
            offset_m += spacing_m;
        }
        offset_m -= length_m;
    }
    let create_point = |(index, &position)| {
        TracePoint::at(pick_point_near(rng, position, noise_m))
            .time_s(index as f64 * spacing_m / 5.0)
    };
    positions.iter().chain(line.last()).enumerate().map(create_point).collect()
}

/// Returns a trace through the nodes of `ascii_map` named in `path`.
fn simulate_trace_along(ascii_map: &AsciiMap, path: &str) -> Vec<TracePoint> {
    let line = Vec::from_iter(path.chars().map(|node| ascii_map.get_position(node)));
    simulate_trace(&mut create_rng(0), &line, 20.0, 3.0)
}

fn get_way_ids(matched: &MatchedTrace) -> Vec<Vec<i64>> {
    matched.matchings.iter().map(|matching| matching.route.way_ids()).collect()
}

fn get_directed_ways(route: &Route) -> Vec<DirectedWay> {
    let edges = route.legs.iter().flat_map(|leg| &leg.edges);
    let mut path = Vec::from_iter(edges.map(|edge| (edge.way_id, edge.direction)));
    path.dedup();
    path
}

/// Asserts that each matched point refers to its waypoint, and that each route has consistent
/// geometry, segments and steps.
fn assert_match_consistent(router: &Router, trace: &[TracePoint], matched: &MatchedTrace) {
    for (trace_point, point) in trace.iter().zip(&matched.points) {
        assert!(point.is_none_or(|point| matched.waypoint(point).point == trace_point.position));
    }
    for matching in &matched.matchings {
        let route = &matching.route;
        assert!((0.0..=1.0).contains(&matching.confidence));
        assert_eq!(route.legs.len() + 1, route.waypoints.len());
        for (leg, segments) in route.legs.iter().zip(router.segments(route).unwrap()) {
            let line = &route.geometry[leg.geometry.clone()];
            assert_near(
                sphere::compute_length_m(line),
                leg.distance_m,
                0.25 * leg.edges.len() as f64,
            );
            let end = route.waypoints[leg.waypoints[1]].location;
            assert!(sphere::compute_distance_m(line[line.len() - 1], end) < 0.02);
            assert_eq!(segments.len() + 1, line.len());
        }
        assert_eq!(router.steps(route).unwrap().len(), route.legs.len());
    }
}

#[test]
fn routes_are_recovered_from_noisy_traces_for_each_profile() {
    for profile in [Profile::car(), Profile::bike(), Profile::foot()] {
        let router = Router::build([HELSINKI], &BuildOptions::default().profile(profile)).unwrap();
        let (mut true_m, mut recovered_m, mut matched_m) = (0.0, 0.0, 0.0);
        for seed in 0..30 {
            let rng = &mut create_rng(seed);
            let [from, to] =
                [(); 2].map(|()| pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M));
            let Ok(route) = router.route(from, to) else { continue };
            let trace =
                simulate_trace(rng, &route.geometry, [3.0, 30.0, 200.0][seed as usize % 3], 8.0);
            let matched = router.match_trace(&trace).unwrap();
            assert_match_consistent(&router, &trace, &matched);
            let matched_ways = Vec::from_iter(
                matched.matchings.iter().flat_map(|matching| get_directed_ways(&matching.route)),
            );
            let edges = route.legs[0]
                .edges
                .iter()
                .filter(|edge| matched_ways.contains(&(edge.way_id, edge.direction)));
            recovered_m += edges.map(|edge| edge.distance_m).sum::<f64>();
            matched_m +=
                matched.matchings.iter().map(|matching| matching.route.distance_m).sum::<f64>();
            true_m += route.distance_m;
        }
        assert!(
            recovered_m > 0.94 * true_m && matched_m < 1.03 * true_m,
            "recovered {recovered_m} m and matched {matched_m} m of {true_m} m"
        );
    }
}

#[test]
fn default_transition_search_matches_dijkstra() {
    for (seed, options) in (0..36).zip(Vec::from_iter(iter_build_options()).iter().cycle()) {
        let rng = &mut create_rng(seed);
        let mut random_network = RandomNetwork::random(rng, HELSINKI_CENTRE);
        // The two searches differ by design on roads with capped costs, so make all roads
        // residential.
        for (_, tags) in random_network.osm.ways.values_mut() {
            let oneway = if tags.contains("oneway=yes") { "oneway=yes" } else { "" };
            *tags = format!("highway=residential {oneway}");
        }
        random_network.osm.nodes.values_mut().for_each(|node| node.1.clear());
        let (router, ..) = random_network.osm.build(options);
        for spacing_m in [10.0, 60.0, 400.0] {
            let stops = [(); 3].map(|()| random_network.pick_point(rng));
            let Ok(route) = router.route_with(&stops, &Default::default()) else { continue };
            let trace = simulate_trace(rng, &route.geometry, spacing_m, 10.0);
            let trace = Vec::from_iter(trace.iter().map(|point| point.position));
            let [default_cost, dijkstra_cost] = [
                MatchOptions::default(),
                MatchOptions::default().algorithm(wayline::Algorithm::Dijkstra),
            ]
            .map(|options| {
                let matched = router.match_trace_with(&trace, &options).ok()?;
                Some(matched.matchings.iter().map(|matching| matching.route.cost).sum::<f64>())
            });
            assert_near(default_cost.unwrap_or(-9.0), dijkstra_cost.unwrap_or(-9.0), 0.5);
        }
    }
}

#[test]
fn matched_routes_obey_closures_one_ways_and_restrictions() {
    for seed in 0..30 {
        let rng = &mut create_rng(seed);
        let random_network = RandomNetwork::random(rng, HELSINKI_CENTRE);
        let (router, ..) = random_network.osm.build(&BuildOptions::default());
        let closed_way_id = router.nearest(random_network.pick_point(rng)).unwrap().way_id;
        let router = router.with_changes(&Changes::default().close_way(closed_way_id)).unwrap();
        // The trace follows random ways regardless of their rules, joined by straight lines.
        let streets =
            (0..8).flat_map(|_| rng.choice(random_network.osm.ways.values()).unwrap().0.clone());
        let line = Vec::from_iter(streets.map(|node| random_network.osm.nodes[&node].0));
        let trace = simulate_trace(
            rng,
            &line,
            [15.0, 150.0][seed as usize % 2],
            [0.0, 5.0, 30.0][seed as usize % 3],
        );
        let Ok(matched) = router.match_trace(&trace) else { continue };
        assert_match_consistent(&router, &trace, &matched);
        for path in matched.matchings.iter().map(|matching| get_directed_ways(&matching.route)) {
            for &(way, direction) in &path {
                let is_oneway = random_network.osm.ways[&way].1.contains("oneway=yes");
                assert!(
                    way != closed_way_id
                        && !(is_oneway && direction == wayline::Direction::Backward)
                );
            }
            assert!(!random_network.prohibited_paths.iter().any(|prohibited| {
                path.windows(prohibited.len()).any(|window| window == prohibited)
            }));
        }
    }
}

fn create_street_with_detour() -> AsciiMap {
    let diagram = "
        a-1---b-----c---2-d
              |     |
              |  3  |
              e-----f";
    AsciiMap::new(diagram).add_streets("ab bc cd")
}

#[test]
fn detour_on_a_private_road_is_matched() {
    let ascii_map = create_street_with_detour().add_tagged_streets("befc", "access=private");
    let matched = ascii_map
        .build_car()
        .router
        .match_trace(&simulate_trace_along(&ascii_map, "1befc2"))
        .unwrap();
    assert_eq!(get_way_ids(&matched), [[1, 4, 3]]);
    assert!(matched.matchings[0].confidence > 0.9);
}

#[test]
fn outliers_are_unmatched_and_lower_the_confidence() {
    let ascii_map = create_street_with_detour().add_streets("befc");
    let (map, clean_trace) = (ascii_map.build_car(), simulate_trace_along(&ascii_map, "1bc2"));
    let confidence = map.router.match_trace(&clean_trace).unwrap().matchings[0].confidence;
    for (index, node) in [(0, 'f'), (17, 'e'), (18, '3'), (clean_trace.len() - 1, 'e')] {
        let mut trace = clean_trace.clone();
        trace[index].position = ascii_map.get_position(node);
        let matched = map.router.match_trace(&trace).unwrap();
        assert_eq!(
            (get_way_ids(&matched), matched.points[index]),
            (vec![vec![1, 2, 3]], None),
            "{index}"
        );
        assert!(node != '3' || matched.matchings[0].confidence < confidence);
    }
}

#[test]
fn long_stop_at_a_junction_adds_no_distance() {
    let (ascii_map, rng) = (create_street_with_detour().add_streets("befc"), &mut create_rng(1));
    let positions =
        |path| simulate_trace_along(&ascii_map, path).into_iter().map(|point| point.position);
    let stop = (0..600).map(|_| pick_point_near(rng, ascii_map.get_position('b'), 10.0));
    let trace = Vec::from_iter(positions("1b").chain(stop).chain(positions("bc2")));
    for map in [ascii_map.build_car(), ascii_map.build_foot()] {
        let matched = map.router.match_trace(&trace).unwrap();
        assert_near(matched.matchings[0].route.distance_m, map.get_distance_m("12"), 10.0);
    }
}

#[test]
fn u_turn_between_junctions_is_matched() {
    let ascii_map = create_street_with_detour();
    let map = ascii_map.build_car();
    let matched = map.router.match_trace(&simulate_trace_along(&ascii_map, "121")).unwrap();
    assert_eq!(get_way_ids(&matched), [[1, 2, 3, 2, 1]]);
    assert_near(matched.matchings[0].route.distance_m, 2.0 * map.get_distance_m("12"), 30.0);
}

#[test]
fn time_gap_splits_a_trace_unless_splitting_is_disabled() {
    let ascii_map = create_street_with_detour();
    let add_delay = |point: TracePoint| point.time_s(point.time_s.map(|seconds| seconds + 900.0));
    let trace = [
        simulate_trace_along(&ascii_map, "a1"),
        simulate_trace_along(&ascii_map, "2d").into_iter().map(add_delay).collect(),
    ]
    .concat();
    let (map, no_split_options) =
        (ascii_map.build_car(), MatchOptions::default().split_at_gaps(false));
    assert_eq!(get_way_ids(&map.router.match_trace(&trace).unwrap()), [[1], [3]]);
    assert_eq!(
        get_way_ids(&map.router.match_trace_with(&trace, &no_split_options).unwrap()),
        [[1, 2, 3]]
    );
}

#[test]
fn deadline_and_cancel_flag_interrupt_matching() {
    let (ascii_map, flag) = (create_street_with_detour(), CancelFlag::new());
    flag.cancel();
    for (options, cause) in [
        (MatchOptions::default().deadline(Instant::now()), Interrupted::DeadlinePassed),
        (MatchOptions::default().cancel(flag), Interrupted::Cancelled),
    ] {
        let result = ascii_map
            .build_car()
            .router
            .match_trace_with(&simulate_trace_along(&ascii_map, "12"), &options);
        assert_eq!(result, Err(MatchError::Query(QueryError::Interrupted(cause))));
    }
}

#[test]
fn stationary_points_in_helsinki_add_no_distance() {
    let router = Router::build([HELSINKI], &BuildOptions::default()).unwrap();
    let route = router.route((24.941, 60.166), (24.952, 60.1741)).unwrap();
    let mut added_m = 0.0;
    for seed in 0..20 {
        let rng = &mut create_rng(seed);
        let line = Vec::from_iter(
            simulate_trace(rng, &route.geometry, 10.0, 0.0).iter().map(|point| point.position),
        );
        let stop_index = rng.usize(..line.len());
        // The sum of three uniform errors is nearly normal, here with a standard deviation of 10 m.
        let mut add_noise = |&position: &LonLat| {
            (0..3).fold(position, |noisy, _| pick_point_near(rng, noisy, 10.0))
        };
        let moving_points = Vec::from_iter(line.iter().map(&mut add_noise));
        let stop = Vec::from_iter([line[stop_index]; 600].iter().map(add_noise));
        let [driven_m, stopped_m] = [
            moving_points.clone(),
            [&moving_points[..stop_index], &stop, &moving_points[stop_index..]].concat(),
        ]
        .map(|trace| {
            let matched = router.match_trace(&trace).unwrap();
            matched.matchings.iter().map(|matching| matching.route.distance_m).sum::<f64>()
        });
        added_m += (stopped_m - driven_m).max(0.0);
    }
    assert!(added_m / 20.0 < 10.0, "{added_m}");
}

#[test]
fn increased_sampling_interval_drops_no_points() {
    let ascii_map = create_street_with_detour();
    let set_timestamp = |(index, point): (usize, TracePoint)| {
        point.time_s((index + 60 * index.saturating_sub(25)) as f64)
    };
    let trace = Vec::from_iter(
        simulate_trace_along(&ascii_map, "1bc2").into_iter().enumerate().map(set_timestamp),
    );
    let matched = ascii_map.build_car().router.match_trace(&trace).unwrap();
    assert!(trace.len() > 30 && matched.points.iter().all(Option::is_some));
    assert_eq!(get_way_ids(&matched), [[1, 2, 3]]);
}

#[test]
fn unmatched_trailing_points_lower_the_confidence() {
    let ascii_map = create_street_with_detour();
    let mut trace =
        Vec::from_iter(simulate_trace_along(&ascii_map, "1bc2").iter().map(|point| point.position));
    trace.resize(4 * trace.len(), LonLat::new(50.0, 50.0));
    assert!(
        ascii_map.build_car().router.match_trace(&trace).unwrap().matchings[0].confidence <= 0.25
    );
}

//! Routes: agreement between algorithms, and compliance with routing rules.

use fastrand::Rng;
use wayline::{
    BuildOptions, Direction, LonLat, QueryError, Route, RouteOptions, Router, Snap, SnapOptions,
};
use wayline_tests::{HELSINKI, compute_checked_route, iter_build_options};

use crate::random_network::{DirectedWay, RandomNetwork};
use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

const ORIGINS: [LonLat; 4] = [
    LonLat::new(-73.9, 40.7),
    LonLat::new(15.6, 78.2),
    LonLat::new(180.0, -16.8),
    LonLat::new(0.0, -90.0),
];

/// Runs `count` random queries with up to three via points, and returns the routes found.
fn query_random_routes(
    router: &Router,
    rng: &mut Rng,
    count: usize,
    pick_point: impl Fn(&mut Rng) -> LonLat,
) -> Vec<Route> {
    let query_route = |_| {
        let points: Vec<_> = (0..rng.u8(2..=5)).map(|_| pick_point(rng)).collect();
        let snap = if rng.u8(..4) == 0 { Snap::Node } else { Snap::Road };
        match compute_checked_route(
            router,
            &points,
            &RouteOptions::default().snapping(SnapOptions::default().snap(snap)),
        ) {
            Err(QueryError::NoRoute { .. }) => None,
            result => Some(result.unwrap()),
        }
    };
    (0..count).filter_map(query_route).collect()
}

#[test]
fn all_algorithms_match_dijkstra_on_random_networks() {
    let mut route_count = 0;
    for (seed, origin) in (0..16).zip(ORIGINS.into_iter().cycle()) {
        let rng = &mut create_rng(seed);
        let random_network = RandomNetwork::random(rng, origin);
        for options in iter_build_options() {
            let (router, _, _directory) = random_network.osm.build(&options);
            route_count +=
                query_random_routes(&router, rng, 50, |rng| random_network.pick_point(rng)).len();
        }
    }
    assert!(route_count > 2400, "only {route_count} of 4800 requests had a route");
}

#[test]
fn all_algorithms_match_dijkstra_in_helsinki() {
    for (seed, options) in (0..).zip(iter_build_options()) {
        let router = Router::build([HELSINKI], &options).unwrap();
        let pick_point = |rng: &mut Rng| pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M);
        let route_count = query_random_routes(&router, &mut create_rng(seed), 60, pick_point).len();
        // The extract's boundary removes the only car exit from one district.
        assert!(route_count > 30, "only {route_count} of 60 requests had a route");
    }
}

#[test]
fn car_routes_obey_restrictions_and_one_ways() {
    let mut way_count = 0;
    for seed in 100..130 {
        let rng = &mut create_rng(seed);
        let random_network = RandomNetwork::random(rng, ORIGINS[0]);
        let (router, _, _directory) = random_network.osm.build(&BuildOptions::default());
        for route in query_random_routes(&router, rng, 60, |rng| random_network.pick_point(rng)) {
            let edges = route.legs.iter().flat_map(|leg| &leg.edges);
            let mut path: Vec<DirectedWay> =
                edges.map(|edge| (edge.way_id, edge.direction)).collect();
            path.dedup();
            for prohibited in &random_network.prohibited_paths {
                assert!(
                    !path.windows(prohibited.len()).any(|window| window == prohibited),
                    "{prohibited:?} in {path:?}"
                );
            }
            for (way, direction) in &path {
                let opposing_value = if *direction == Direction::Forward { "-1" } else { "yes" };
                assert!(
                    !random_network.osm.ways[way].1.contains(&format!("oneway={opposing_value}")),
                    "way {way}"
                );
            }
            way_count += path.len();
        }
    }
    assert!(way_count > 5000, "the routes cover only {way_count} ways");
}

#[test]
fn via_point_never_lowers_the_cost() {
    let mut compared_count = 0;
    for seed in 200..208 {
        let rng = &mut create_rng(seed);
        let random_network = RandomNetwork::random(rng, ORIGINS[0]);
        for options in iter_build_options() {
            let (router, _, _directory) = random_network.osm.build(&options);
            for _ in 0..100 {
                let points = [(); 3].map(|()| random_network.pick_point(rng));
                // A U-turn at the via point could be cheaper than any at a junction.
                let options = RouteOptions::default().turn_at_via_points(false);
                let Ok(detour) = router.route_with(&points, &options) else { continue };
                if detour.waypoints.iter().all(|waypoint| !waypoint.moved) {
                    let direct = router.route(points[0], points[2]).unwrap();
                    // The length of a partial edge is rounded to 0.1 m.
                    assert!(direct.cost <= detour.cost + 0.25, "{direct:?}\n{detour:?}");
                    compared_count += 1;
                }
            }
        }
    }
    assert!(compared_count > 1000, "only {compared_count} pairs were compared");
}

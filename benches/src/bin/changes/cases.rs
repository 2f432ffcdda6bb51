//! Generates routable pairs, and checks routers on them.

use anyhow::{Result, ensure};
use geo::Rect;
use wayline::{Algorithm, LonLat, Route, RouteOptions, Router};
use wayline_benches::sample::create_square;

use crate::bench::Bench;
use crate::valhalla_request::build_route_request;

/// The number of requests of each job that are also checked against Dijkstra's algorithm.
pub const CHECKED_REQUEST_COUNT: usize = 10;
/// The side length of an avoided square in metres.
const SQUARE_SIDE_M: f64 = 2_000.0;

/// Two points that each engine can route between.
pub struct RouteCase {
    pub endpoints: [LonLat; 2],
    /// The start of the edge at half the length of wayline's plain route.
    midpoint: LonLat,
    /// The way of that edge.
    pub middle_way_id: i64,
}

impl RouteCase {
    fn new(endpoints: [LonLat; 2], route: &Route) -> Option<Self> {
        let mut covered_m = 0.0;
        let edge = route.legs[0].edges.iter().find(|edge| {
            covered_m += edge.distance_m;
            covered_m >= route.distance_m / 2.0
        })?;
        Some(Self {
            endpoints,
            midpoint: route.geometry[edge.geometry.start],
            middle_way_id: edge.way_id,
        })
    }

    /// Returns a square on the route that contains neither endpoint.
    pub fn create_middle_square(&self) -> Rect {
        create_square(self.midpoint, SQUARE_SIDE_M)
    }
}

/// Returns up to `count` new cases. Each engine runs their plain routes, which loads its map data.
pub fn generate_cases(bench: &mut Bench<'_>, count: usize) -> Result<Vec<RouteCase>> {
    let mut cases = Vec::new();
    for &[from, to] in bench.generate_positions(40 * count).as_chunks().0 {
        let route = bench.router.route(from, to).ok();
        let Some(case) = route.and_then(|route| RouteCase::new([from, to], &route)) else {
            continue;
        };
        if case.endpoints.iter().any(|endpoint| endpoint.distance_m(case.midpoint) <= SQUARE_SIDE_M)
        {
            continue;
        }
        if let Some(valhalla) = &mut bench.valhalla {
            let request = build_route_request(bench.network.metadata.mode, &case.endpoints);
            if valhalla.send_request("route", &request)?.0.is_null() {
                continue;
            }
        }
        cases.push(case);
        if cases.len() == count {
            break;
        }
    }
    ensure!(
        !cases.is_empty(),
        "the extract is too small: no routable pair is over {SQUARE_SIDE_M} m from its midpoint"
    );
    Ok(cases)
}

/// Returns the cost between `endpoints` by Dijkstra's algorithm, or `None` if there is no route.
pub fn compute_dijkstra_cost(router: &Router, endpoints: [LonLat; 2]) -> Option<f64> {
    let options = RouteOptions::default().algorithm(Algorithm::Dijkstra);
    router.route_with(&endpoints, &options).ok().map(|route| route.cost)
}

/// Checks that the default algorithm and Dijkstra's algorithm give the same cost.
pub fn check_against_dijkstra(router: &Router, [from, to]: [LonLat; 2]) -> Result<()> {
    let actual = router.route(from, to).ok().map(|route| route.cost);
    let expected = compute_dijkstra_cost(router, [from, to]);
    ensure!(
        actual == expected,
        "the cost from {from} to {to} is {actual:?}; Dijkstra's is {expected:?}"
    );
    Ok(())
}

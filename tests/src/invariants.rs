//! Invariants that are checked for every route.

use wayline::{Algorithm, Info, LonLat, Metric, QueryError, Route, RouteOptions, Router};

use crate::{assert_near, sphere};

/// Returns the default algorithm's result for `points`, after checking every algorithm against
/// Dijkstra's. Each must return the same error, or a consistent route within its cost bound.
pub fn compute_checked_route(
    router: &Router,
    points: &[LonLat],
    options: &RouteOptions,
) -> Result<Route, QueryError> {
    let route_with_algorithm =
        |algorithm| router.route_with(points, &options.clone().algorithm(algorithm));
    // Compared as strings, because an error that contains a NaN does not equal itself.
    let format_result = |result: &Result<Route, _>| {
        format!("{:?}", result.as_ref().map(|route| (route.cost, &route.waypoints)))
    };
    let (reference, default_result) =
        (route_with_algorithm(Algorithm::Dijkstra), router.route_with(points, options));
    assert_eq!(format_result(&default_result), format_result(&reference), "through {points:?}");
    // A router with changes, another profile or another metric has no contraction hierarchy.
    let uses_hierarchy =
        default_result.as_ref().is_ok_and(|route| route.algorithm == Algorithm::Hierarchy);
    let info = router.info();
    let weighted_a_star =
        (Algorithm::AStar, 1.5, router.route_with(points, &options.clone().heuristic_weight(1.5)));
    let get_max_cost_ratio =
        |algorithm| if algorithm == Algorithm::Greedy { f64::INFINITY } else { 1.0 };
    for (algorithm, max_cost_ratio, result) in Algorithm::ALL
        .iter()
        .map(|&algorithm| {
            (algorithm, get_max_cost_ratio(algorithm), route_with_algorithm(algorithm))
        })
        .chain([weighted_a_star])
    {
        match (&result, &reference) {
            (Err(QueryError::BadRequest(_)), _)
                if algorithm == Algorithm::Hierarchy && !uses_hierarchy => {}
            (Ok(route), Ok(best)) if max_cost_ratio > 1.0 => {
                assert!(
                    best.cost <= route.cost && route.cost <= (best.cost + 0.1) * max_cost_ratio,
                    "{route:?}\n{best:?}"
                );
            }
            _ => assert_eq!(
                format_result(&result),
                format_result(&reference),
                "{algorithm:?} through {points:?}"
            ),
        }
        if let Ok(route) = result {
            assert_eq!(
                (route.algorithm, route.optimal, route.waypoints.len()),
                (algorithm, max_cost_ratio == 1.0, points.len())
            );
            assert_geometry_consistent(&route);
            assert_totals_consistent(&route, &info);
        }
    }
    default_result
}

/// Asserts that the edges cover the geometry without gaps, that the geometry passes through each
/// waypoint, and that each edge's `distance_m` equals the length of its geometry.
fn assert_geometry_consistent(route: &Route) {
    let Route { geometry, waypoints, legs, .. } = route;
    assert_eq!(legs.len() + 1, waypoints.len());
    assert_eq!(geometry[0], waypoints[0].location);
    let mut end_index = 0;
    for (leg, end_waypoint) in legs.iter().zip(&waypoints[1..]) {
        for edge in &leg.edges {
            assert_eq!(edge.geometry.start, end_index, "{route:#?}");
            end_index = edge.geometry.end - 1;
            let geometry_length_m = sphere::compute_length_m(&geometry[edge.geometry.clone()]);
            assert!(
                (edge.distance_m - geometry_length_m).abs() < 0.25,
                "{geometry_length_m} m: {edge:?} {route:#?}"
            );
        }
        assert!(
            sphere::compute_distance_m(geometry[end_index], end_waypoint.location) < 0.02,
            "{route:#?}"
        );
    }
    // A zero-length route still has two coordinates, the minimum for a line.
    assert_eq!(geometry.len(), end_index.max(1) + 1, "{route:#?}");
}

/// Asserts that edges sum to legs and legs to the route, and that only rules and signed cycle routes
/// lower the cost.
fn assert_totals_consistent(route: &Route, info: &Info) {
    const TOLERANCE: f64 = 1e-6;
    for leg in &route.legs {
        assert_near(leg.edges.iter().map(|edge| edge.distance_m).sum(), leg.distance_m, TOLERANCE);
        assert_near(leg.edges.iter().map(|edge| edge.duration_s).sum(), leg.duration_s, TOLERANCE);
    }
    assert_near(route.legs.iter().map(|leg| leg.distance_m).sum(), route.distance_m, TOLERANCE);
    assert_near(route.legs.iter().map(|leg| leg.duration_s).sum(), route.duration_s, TOLERANCE);
    let unpenalised_cost =
        if info.metric == Metric::Time { route.duration_s } else { route.distance_m };
    let min_factor = if info.mode == wayline::Mode::Bike { 0.85 } else { 1.0 };
    let min_cost = min_factor * unpenalised_cost - 0.1 * route.legs.len() as f64;
    assert!(route.cost >= min_cost || info.rule_count > 0, "{route:#?}");
}

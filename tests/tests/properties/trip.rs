//! Trips, compared with a brute-force search over all permutations.

use wayline::trip::{TripError, TripOptions};
use wayline::{CancelFlag, Changes, Interrupted, Matrix, QueryError, RouteOptions, Router};
use wayline_tests::{HELSINKI, assert_near, iter_build_options};

use crate::random_network::RandomNetwork;
use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

fn generate_permutations(count: usize) -> Vec<Vec<usize>> {
    let Some(last) = count.checked_sub(1) else { return vec![Vec::new()] };
    let insert_last = |order: Vec<usize>| {
        (0..count).map(move |index| [&order[..index], &[last], &order[index..]].concat())
    };
    generate_permutations(last).into_iter().flat_map(insert_last).collect()
}

/// Returns the cost of visiting the stops in `order`, or `None` if a leg has no route.
fn compute_tour_cost(matrix: &Matrix, order: &[usize], is_round: bool) -> Option<f64> {
    let legs = order.iter().zip(order[1..].iter().chain(is_round.then_some(&order[0])));
    legs.map(|(&from, &to)| Some(matrix.get(from, to)?.cost)).sum()
}

#[test]
fn small_trip_is_optimal_for_all_endpoint_options() {
    let (mut trip_count, mut unreachable_count) = (0, 0);
    for seed in 900..906 {
        let rng = &mut create_rng(seed);
        let random_network = RandomNetwork::random(rng, HELSINKI_CENTRE);
        for options in iter_build_options() {
            let closure =
                Changes::default().close_way(*rng.choice(random_network.osm.ways.keys()).unwrap());
            let original = random_network.osm.build(&options).0;
            let router =
                original.with_changes(&closure).ok().filter(|_| rng.bool()).unwrap_or(original);
            for option_bits in 0..8 {
                let stops =
                    Vec::from_iter((0..rng.usize(2..=6)).map(|_| random_network.pick_point(rng)));
                let Ok(matrix) = router.matrix(&stops, &stops) else { continue };
                let ([is_round, start_at_first, end_at_last], last_index) =
                    ([1, 2, 4].map(|bit| option_bits & bit != 0), stops.len() - 1);
                let is_valid_order = |order: &[usize]| match (is_round, start_at_first, end_at_last)
                {
                    (true, false, true) => order[0] == last_index,
                    _ => {
                        (order[0] == 0 || !(start_at_first || is_round))
                            && (order[last_index] == last_index || !end_at_last)
                    }
                };
                let valid_orders = Vec::from_iter(
                    generate_permutations(stops.len())
                        .into_iter()
                        .filter(|order| is_valid_order(order)),
                );
                let min_cost = valid_orders
                    .iter()
                    .filter_map(|order| compute_tour_cost(&matrix, order, is_round))
                    .reduce(f64::min);

                let trip_options = TripOptions::default()
                    .round(is_round)
                    .start_at_first(start_at_first)
                    .end_at_last(end_at_last);
                match router.trip_with(&stops, &trip_options, &RouteOptions::default()) {
                    Ok(trip) => {
                        assert!(valid_orders.contains(&trip.order));
                        // A leg can cost more than its matrix cell, because it must join the next
                        // leg at a stop.
                        assert!(trip.optimal || trip.route.cost > min_cost.unwrap());
                        assert_near(
                            compute_tour_cost(&matrix, &trip.order, is_round).unwrap(),
                            min_cost.unwrap(),
                            1e-3,
                        );
                        let visits = trip.order.iter().chain(is_round.then_some(&trip.order[0]));
                        assert!(
                            trip.route
                                .waypoints
                                .iter()
                                .map(|waypoint| waypoint.point)
                                .eq(visits.map(|&index| stops[index]))
                        );
                        trip_count += 1;
                    }
                    Err(TripError::Unreachable { stop, from, to }) => {
                        assert!(stop == from || stop == to);
                        // A route moves a stop off a small component for all its legs, whereas a
                        // matrix does so per cell.
                        let may_move = || {
                            stops.iter().any(|&source| {
                                stops.iter().any(|&target| {
                                    router.route(source, target).is_ok_and(|route| {
                                        route.waypoints.iter().any(|waypoint| waypoint.moved)
                                    })
                                })
                            })
                        };
                        assert!(min_cost.is_none() && matrix.get(from, to).is_none() || may_move());
                        unreachable_count += 1;
                    }
                    Err(error) => panic!("{error}"),
                }
            }
        }
    }
    assert!(
        trip_count > 100 && unreachable_count > 10,
        "{trip_count} trips, {unreachable_count} unreachable"
    );
}

#[test]
fn large_trip_is_deterministic_locally_optimal_and_cancellable() {
    let (router, rng) =
        (Router::build([HELSINKI], &Default::default()).unwrap(), &mut create_rng(0));
    let mut stops =
        Vec::from_iter((0..80).map(|_| pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M)));
    stops.retain(|&stop| {
        router.route_with(&[HELSINKI_CENTRE, stop, HELSINKI_CENTRE], &Default::default()).is_ok()
    });
    let trip = router.trip(&stops).unwrap();
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(one_thread.install(|| router.trip(&stops)).as_ref(), Ok(&trip));
    assert!(!trip.optimal && (0..stops.len()).all(|stop| trip.order.contains(&stop)));

    let matrix = router.matrix(&stops, &stops).unwrap();
    let duration_s = trip.route.duration_s;
    let trip_cost = compute_tour_cost(&matrix, &trip.order, true).unwrap();
    for (from, to) in (1..stops.len()).flat_map(|from| (1..stops.len()).map(move |to| (from, to))) {
        let mut order = trip.order.clone();
        let stop = order.remove(from);
        order.insert(to, stop);
        assert!(
            compute_tour_cost(&matrix, &order, true)
                .is_none_or(|other_cost| other_cost > trip_cost - duration_s / 100.0)
        );
    }

    let flag = CancelFlag::new();
    flag.cancel();
    let result =
        router.trip_with(&stops, &TripOptions::default(), &RouteOptions::default().cancel(flag));
    assert_eq!(result, Err(QueryError::Interrupted(Interrupted::Cancelled).into()));
}

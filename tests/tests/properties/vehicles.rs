//! Vehicles on random networks with limits and with turn restrictions for trucks.

use fastrand::Rng;
use wayline::{BuildOptions, Changes, LonLat, QueryError, RouteOptions, Router, SnapOptions};
use wayline_tests::{OsmData, compute_checked_route, parse_profile};

use crate::create_rng;
use crate::random_network::RandomNetwork;

const TRUCK_TOML: &str = "base = 'car'\nvehicle = { weight_t = 18, height_m = 3.8 }";
const LIMIT_TAGS: &[&str] = &[
    "maxheight=3",
    "maxweight=7.5 maxweight:conditional=none~@~destination",
    "hgv=no",
    "hgv=destination",
    "hgv:conditional=no~@~(22:00-06:00)",
    "maxspeed:hgv=20",
];

fn create_network(rng: &mut Rng) -> RandomNetwork {
    let mut network = RandomNetwork::random(rng, LonLat::new(10.0, 50.0));
    let OsmData { nodes, ways, .. } = &mut network.osm;
    let node_tags = nodes.values_mut().map(|node| (&mut node.1, 20));
    for (tags, odds) in node_tags.chain(ways.values_mut().map(|way| (&mut way.1, 5))) {
        if rng.u8(..odds) == 0 {
            *tags = format!("{tags} {}", rng.choice(LIMIT_TAGS).unwrap());
        }
    }
    network
}

fn derive_truck(router: &Router) -> Router {
    router.with_changes(&Changes::default().weight_t(18.0).height_m(3.8)).unwrap()
}

/// Asserts that both routers give the same cost or error for random pairs. Returns the number of routes.
fn assert_same_results(rng: &mut Rng, network: &RandomNetwork, routers: [&Router; 2]) -> usize {
    let mut route_count = 0;
    for _ in 0..25 {
        let points = [network.pick_point(rng), network.pick_point(rng)];
        let [actual, expected] = routers.map(|router| {
            let route = compute_checked_route(router, &points, &RouteOptions::default());
            route.map(|route| route.cost).map_err(|error| error.is_no_route())
        });
        assert_eq!(actual, expected, "{points:?}");
        route_count += usize::from(actual.is_ok());
    }
    route_count
}

#[test]
fn a_vehicle_option_gives_the_routes_of_a_map_built_for_it() {
    let mut route_count = 0;
    for seed in 3000..3015 {
        let rng = &mut create_rng(seed);
        let network = create_network(rng);
        let (car, _, _directory) = network.osm.build(&BuildOptions::default());
        let (truck, _, _directory) =
            network.osm.build(&BuildOptions::default().profile(parse_profile(TRUCK_TOML)));
        route_count += assert_same_results(rng, &network, [&derive_truck(&car), &truck]);
    }
    assert!(route_count > 100, "only {route_count} pairs had a route");
}

#[test]
fn destination_access_for_trucks_equals_that_for_all_vehicles() {
    let mut route_count = 0;
    for seed in 3050..3065 {
        let rng = &mut create_rng(seed);
        let network = create_network(rng);
        let mut general = network.osm.clone();
        for (_, tags) in general.ways.values_mut() {
            *tags = tags.replace("hgv=destination", "motor_vehicle=destination");
        }
        let [actual, expected] = [&network.osm, &general]
            .map(|osm| derive_truck(&osm.build(&BuildOptions::default()).0));
        route_count += assert_same_results(rng, &network, [&actual, &expected]);
    }
    assert!(route_count > 100, "only {route_count} pairs had a route");
}

#[test]
fn restrictions_for_trucks_equal_permanent_ones_and_leave_cars_free() {
    let mut route_count = 0;
    for seed in 3100..3115 {
        let rng = &mut create_rng(seed);
        let network = RandomNetwork::random(rng, LonLat::new(10.0, 50.0));
        let (mut mixed, mut for_cars) = (network.osm.clone(), network.osm.clone());
        for (id, (_, tags)) in mixed.relations.iter_mut().filter(|_| rng.bool()) {
            *tags = tags.replace("restriction=", "restriction:hgv=");
            for_cars.relations.remove(id);
        }
        let [(permanent, _, _first), (mixed, _, _second), (for_cars, _, _third)] =
            [&network.osm, &mixed, &for_cars].map(|osm| osm.build(&BuildOptions::default()));
        // A component that only a restriction for trucks isolates is not small, so points do not move.
        let options = RouteOptions::default();
        for _ in 0..25 {
            let points = [network.pick_point(rng), network.pick_point(rng)];
            let Ok(expected) = compute_checked_route(&derive_truck(&permanent), &points, &options)
            else {
                continue;
            };
            if expected.waypoints.iter().all(|waypoint| !waypoint.moved) {
                let actual = compute_checked_route(&derive_truck(&mixed), &points, &options);
                assert_eq!(actual.map(|route| route.cost), Ok(expected.cost), "seed {seed}");
                route_count += 1;
            }
        }
        assert_same_results(rng, &network, [&mixed, &for_cars]);
    }
    assert!(route_count > 100, "only {route_count} pairs had a route");
}

#[test]
fn a_named_limit_is_tagged_and_a_route_can_stop_before_it() {
    let (mut error_count, mut route_count) = (0, 0);
    let options = RouteOptions::default().snapping(SnapOptions::default().stop_at_limits(true));
    for seed in 3200..3230 {
        let rng = &mut create_rng(seed);
        let network = create_network(rng);
        let truck = derive_truck(&network.osm.build(&BuildOptions::default()).0);
        for _ in 0..25 {
            let points = [network.pick_point(rng), network.pick_point(rng)];
            let Err(QueryError::VehicleLimit { index, limit }) = truck.route(points[0], points[1])
            else {
                continue;
            };
            let tags = limit
                .node_id
                .map_or(&network.osm.ways[&limit.way_id].1, |id| &network.osm.nodes[&id].1);
            assert!(
                tags.contains("maxheight=3") || tags.contains("hgv=no"),
                "seed {seed}: {limit}"
            );
            error_count += 1;

            let cell = truck.matrix_with(&points[..1], &points[1..], &options).unwrap().get(0, 0);
            let route = compute_checked_route(&truck, &points, &options).ok();
            assert_eq!(
                cell.map(|cell| cell.cost),
                route.as_ref().map(|route| route.cost),
                "seed {seed}"
            );
            route_count +=
                route.inspect(|route| assert!(route.waypoints[index].moved)).iter().count();
        }
    }
    assert!(error_count > 20 && 2 * route_count > error_count, "{route_count} of {error_count}");
}

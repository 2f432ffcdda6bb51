//! Runtime changes, compared with a reference implementation and across algorithms.

use std::collections::BTreeMap;

use fastrand::Rng;
use wayline::{
    Avoid, BuildOptions, Changes, QueryError, Route, RouteOptions, Router, Snap, SnapOptions,
    Speed, SpeedTarget,
};
use wayline_graph::file::{Checksums, MapFile};
use wayline_graph::{Cost, Network};
use wayline_tests::{
    HELSINKI, OsmData, assert_near, compute_checked_route, iter_build_options, sphere,
};

use crate::matrices::MatrixCoverage;
use crate::random_network::RandomNetwork;
use crate::reference::{RandomChanges, ReferenceGraph, add_random_tags};
use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

/// Calls `check` for each profile and metric on the random network of each of `seeds`.
fn for_each_random_map(
    seeds: std::ops::Range<u64>,
    mut check: impl FnMut(&mut Rng, &RandomNetwork, &Router, &Network<'_>),
) {
    for seed in seeds {
        let rng = &mut create_rng(seed);
        let mut random_network = RandomNetwork::random(rng, HELSINKI_CENTRE);
        add_random_tags(&mut random_network.osm, rng);
        for options in iter_build_options() {
            let (router, _, directory) = random_network.osm.build(&options);
            let file =
                MapFile::open(&directory.path().join(OsmData::MAP_FILE_NAME), Checksums::Verify)
                    .unwrap();
            check(rng, &random_network, &router, &file.map().network);
        }
    }
}

pub fn to_cost_and_waypoints(
    result: Result<Route, QueryError>,
) -> Result<(f64, Vec<wayline::Waypoint>), QueryError> {
    result.map(|route| (route.cost, route.waypoints))
}

#[test]
fn changes_match_dijkstra_on_the_reference_graph() {
    let (mut route_count, mut changed_cost_count, mut no_route_count) = (0, 0, 0);
    for_each_random_map(400..412, |rng, random_network, original, network| {
        let options = RouteOptions::default()
            .snapping(SnapOptions::default().snap(Snap::Node).allow_ferries(true));
        let mut usable_junctions = Vec::from_iter(network.roads.outgoing_edges.iter_ids());
        usable_junctions.retain(|&junction| network.iter_usable_edges(junction).count() > 0);
        for _ in 0..12 {
            let random_changes = RandomChanges::random(rng, &random_network.osm, network);
            // Access penalties depend on the roads that are open to the vehicle, so the reference takes
            // them from a map for that vehicle.
            let directory = tempfile::tempdir().unwrap();
            let vehicle_file = random_changes.to_vehicle_changes().map(|changes| {
                let path = directory.path().join(OsmData::MAP_FILE_NAME);
                original.with_changes(&changes).unwrap().save(&path, &<_>::default()).unwrap();
                MapFile::open(&path, Checksums::Verify).unwrap()
            });
            let network = vehicle_file.as_ref().map_or(network, |file| &file.map().network);
            let (router, reference) = (
                original.with_changes(&random_changes.to_changes()).unwrap(),
                ReferenceGraph::new(&random_network.osm, network, &random_changes),
            );
            for _ in 0..20 {
                let junctions = [(); 2].map(|()| *rng.choice(&usable_junctions).unwrap());
                let points =
                    junctions.map(|junction| network.roads.junctions[junction].to_degrees());
                let expected = reference
                    .find_min_cost(junctions[0], junctions[1])
                    .map(|cost| network.metadata.scale.to_f64(Cost::from_saturating(cost).0));
                match router.route_with(&points, &options) {
                    Ok(route)
                        if junctions[0] != junctions[1]
                            && route.waypoints.iter().all(|waypoint| !waypoint.moved) =>
                    {
                        assert_eq!(Some(route.cost), expected, "{random_changes:?} {route:?}");
                        route_count += 1;
                        changed_cost_count += usize::from(
                            original.route_with(&points, &options).unwrap().cost != route.cost,
                        );
                    }
                    Err(error) if error.is_no_route() => {
                        assert_eq!(expected, None, "{random_changes:?} {points:?}");
                        no_route_count += 1;
                    }
                    _ => {}
                }
            }
        }
    });
    assert!(
        route_count > 5_000 && changed_cost_count > 2_000 && no_route_count > 1_000,
        "{route_count} routes, {changed_cost_count} differing, {no_route_count} without a route"
    );
}

#[test]
fn all_algorithms_and_saved_maps_agree_under_changes() {
    let mut route_count = 0;
    for_each_random_map(500..508, |rng, random_network, original, network| {
        let (mut router, mut uncontracted, directory) =
            (original.clone(), original.clone(), tempfile::tempdir().unwrap());
        // Each round applies its changes on top of the previous round's, which `router` has saved,
        // contracted or left uncontracted at random.
        for round in 0..3 {
            let changes = RandomChanges::random(rng, &random_network.osm, network).to_changes();
            [router, uncontracted] =
                [router, uncontracted].map(|router| router.with_changes(&changes).unwrap());
            router
                .save(directory.path().join(OsmData::MAP_FILE_NAME), &BuildOptions::default())
                .unwrap();
            let saved = Router::open(directory.path().join(OsmData::MAP_FILE_NAME)).unwrap();
            for _ in 0..25 {
                let points =
                    Vec::from_iter((0..rng.u8(2..4)).map(|_| random_network.pick_point(rng)));
                let options = rng
                    .bool()
                    .then(|| rng.f64() * 360.0)
                    .into_iter()
                    .fold(RouteOptions::default(), RouteOptions::heading);
                let expected =
                    to_cost_and_waypoints(compute_checked_route(&uncontracted, &points, &options));
                assert_eq!(to_cost_and_waypoints(router.route_with(&points, &options)), expected);
                assert_eq!(
                    to_cost_and_waypoints(compute_checked_route(&saved, &points, &options)),
                    expected
                );
                route_count += usize::from(expected.is_ok());
            }
            router = [saved, router.contract(&BuildOptions::default()).unwrap(), router]
                [(round + rng.usize(..3)) % 3]
                .clone();
        }
    });
    assert!(route_count > 800, "only {route_count} of 3600 requests had a route");
}

#[test]
fn matrix_cells_match_routes_under_changes() {
    let mut coverage = MatrixCoverage::default();
    for_each_random_map(600..610, |rng, random_network, original, network| {
        let router = original
            .with_changes(&RandomChanges::random(rng, &random_network.osm, network).to_changes())
            .unwrap();
        for router in [router.contract(&BuildOptions::default()).unwrap(), router] {
            coverage.check_matrix(&router, rng, |rng| random_network.pick_point(rng));
        }
    });
    coverage.assert_sufficient();
}

#[test]
fn matrix_cells_match_routes_from_a_long_avoided_road() {
    let to_point = |east, north| sphere::offset_point(HELSINKI_CENTRE, east, north);
    let mut osm = OsmData::default();
    // The motorway has more vertices than an endpoint expands into.
    let nodes = Vec::from_iter(
        (0..600).map(|index| osm.add_node(to_point(f64::from(index) * 100.0, 0.0), "")),
    );
    for pair in nodes.windows(2) {
        osm.add_way(pair.to_vec(), "highway=motorway oneway=no");
    }
    let mut points = vec![to_point(550.0, 0.0), to_point(30_050.0, 0.0)];
    let streets = [(10, "", true), (20, "access=private", true), (590, "", true), (400, "", false)];
    for (index, tags, is_connected) in streets {
        let east = f64::from(index) * 100.0;
        let mut street = Vec::from_iter(is_connected.then_some(nodes[index as usize]));
        street.extend([100.0, 20_000.0].map(|north| osm.add_node(to_point(east, north), "")));
        osm.add_way(street, &format!("highway=residential {tags}"));
        points.push(to_point(east, 5_000.0));
    }
    let original = osm.build(&BuildOptions::default()).0;
    let router = original.with_changes(&Changes::default().avoid(Avoid::Motorway)).unwrap();
    let matrix = router.matrix(&points, &points).unwrap();
    for (source, &from) in points.iter().enumerate() {
        for (target, &to) in points.iter().enumerate() {
            let expected = router.route(from, to).ok().map(|route| route.cost);
            assert_eq!(matrix.get(source, target).map(|cell| cell.cost), expected, "{from} {to}");
        }
    }
    assert!(matrix.get(0, 4).is_some() && matrix.get(0, 5).is_none());
}

#[test]
fn each_segment_has_the_speed_of_its_node_pair() {
    let mut checked_count = 0;
    for_each_random_map(700..704, |rng, random_network, original, _| {
        let pairs = random_network.osm.ways.values().flat_map(|(nodes, _)| nodes.windows(2));
        let mut speeds = BTreeMap::new();
        for nodes in pairs.flat_map(|pair| [[pair[0], pair[1]], [pair[1], pair[0]]]) {
            speeds.extend(rng.bool().then(|| (nodes, f64::from(rng.u8(3..120)))));
        }
        let to_speed = |(&[from, to], &kmh): (&[i64; 2], _)| Speed {
            target: SpeedTarget::Nodes(from, to),
            kmh,
        };
        let router =
            original.with_changes(&Changes::default().speeds(speeds.iter().map(to_speed))).unwrap();
        for _ in 0..40 {
            let points = [(); 3].map(|()| random_network.pick_point(rng));
            let Ok(route) = compute_checked_route(&router, &points, &RouteOptions::default())
            else {
                continue;
            };
            for segment in router.segments(&route).unwrap().concat() {
                let kmh = speeds.get(&segment.nodes);
                assert_eq!(segment.has_current_speed, kmh.is_some(), "{segment:?}");
                if let Some(kmh) = kmh {
                    // Distances are rounded to 0.1 m, and durations to 0.01 s.
                    let tolerance_s = 0.15 * 3.6 / kmh + 0.02;
                    assert_near(segment.duration_s, segment.distance_m * 3.6 / kmh, tolerance_s);
                    checked_count += 1;
                }
            }
        }
    });
    assert!(checked_count > 2_000, "{checked_count} segments");
}

#[test]
fn closures_and_speeds_are_exact_in_helsinki() {
    let mut coverage = MatrixCoverage::default();
    for (seed, options) in (0..).zip(iter_build_options()) {
        let (original, rng) = (Router::build([HELSINKI], &options).unwrap(), &mut create_rng(seed));
        let pick_point = |rng: &mut Rng| pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M);
        let mut pick_way_id = || original.nearest(pick_point(rng)).unwrap().way_id;
        let corners = [(24.943, 60.168), (24.946, 60.169), (24.944, 60.170)];
        let closures = Changes::default()
            .close_way(pick_way_id())
            .avoid_area(geo::Polygon::new(corners.to_vec().into(), vec![]));
        let speeds =
            Changes::default().speeds((1..90).map(|kmh| Speed {
                target: SpeedTarget::Way(pick_way_id(), None),
                kmh: kmh.into(),
            }));
        for changes in [closures, speeds] {
            let router = original.with_changes(&changes).unwrap();
            for _ in 0..15 {
                _ = compute_checked_route(
                    &router,
                    &[pick_point(rng), pick_point(rng)],
                    &RouteOptions::default(),
                );
            }
            coverage.check_matrix(&router, rng, pick_point);
        }
    }
    coverage.assert_sufficient();
}

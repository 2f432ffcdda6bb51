//! Steps, segments and bounding-box queries on random routes and boxes.

use std::collections::BTreeSet;

use fastrand::Rng;
use wayline::{
    Leg, LonLat, Maneuver, QueryError, Route, RouteOptions, Router, Segment, Step, Stop,
};
use wayline_tests::{HELSINKI, assert_near, iter_build_options};

use crate::random_network::RandomNetwork;
use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

#[test]
fn steps_and_segments_partition_their_legs() {
    for (seed, options) in (0..).zip(iter_build_options()) {
        let rng = &mut create_rng(seed);
        let router = Router::build([HELSINKI], &options).unwrap();
        assert!(
            check_routes(&router, rng, |rng| pick_point_near(
                rng,
                HELSINKI_CENTRE,
                HELSINKI_RADIUS_M
            )) > 50
        );
        let random_network = RandomNetwork::random(rng, LonLat::new(180.0, -16.8));
        let (router, _, _directory) = random_network.osm.build(&options);
        assert!(check_routes(&router, rng, |rng| random_network.pick_point(rng)) > 20);
    }
}

#[test]
fn roads_within_a_bounding_box_match_a_linear_scan() {
    let (router, rng) =
        (Router::build([HELSINKI], &Default::default()).unwrap(), &mut create_rng(0));
    let all_roads = router.roads_within([-180.0, -90.0, 180.0, 90.0], |_| true);
    let (network, _) =
        wayline_ingest::read_network(&[HELSINKI.into()], &Default::default(), &Default::default())
            .unwrap();
    let usable_edges =
        network.roads.iter_edge_ids().filter(|&edge| network.weights.is_usable(edge));
    assert_eq!(
        BTreeSet::from_iter(all_roads.iter().map(|road| road.way_id)),
        BTreeSet::from_iter(usable_edges.map(|edge| network.roads.get_way(edge).osm_id))
    );
    for _ in 0..50 {
        let corner = pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M);
        let bbox @ [west, south, east, north] =
            [corner.lon, corner.lat, corner.lon + 0.004, corner.lat + 0.002];
        let actual = router.roads_within(bbox, |_| true);
        assert!(actual.len() < all_roads.len() / 2);
        for road in &all_roads {
            for position in road.line.iter().filter(|point| {
                (west..east).contains(&point.lon) && (south..north).contains(&point.lat)
            }) {
                assert!(actual.iter().any(|candidate| candidate.way_id == road.way_id
                    && candidate.line.contains(position)));
            }
        }
    }
}

/// Checks the steps and segments of 200 random queries. Returns the number that had a route.
fn check_routes(router: &Router, rng: &mut Rng, pick_point: impl Fn(&mut Rng) -> LonLat) -> usize {
    let mut check_random_route = |_: &_| {
        let mut stops = Vec::from_iter((0..rng.u8(2..=4)).map(|_| Stop::at(pick_point(rng))));
        match rng.u8(..6) {
            0 => stops[1] = stops[0],
            1 => stops[1] = stops[1].bearing(rng.f64() * 360.0, 90.0),
            _ => {}
        }
        let mut route = match router
            .route_with(&stops, &RouteOptions::default().turn_at_via_points(rng.bool()))
        {
            Err(QueryError::NoRoute { .. }) => return false,
            result => result.unwrap(),
        };
        let pass_through_mask = rng.u8(..);
        route.pass_through(|index| pass_through_mask >> index & 1 == 1);
        let (steps, segments) = (router.steps(&route).unwrap(), router.segments(&route).unwrap());
        for (index, leg) in route.legs.iter().enumerate() {
            assert_steps_consistent(&route, leg, &steps[index]);
            assert_segments_consistent(leg, &segments[index]);
        }
        true
    };
    (0..200).filter(&mut check_random_route).count()
}

fn assert_steps_consistent(route: &Route, leg: &Leg, steps: &[Step<'_>]) {
    let [first, middle @ .., last] = steps else { panic!("too few steps: {steps:?}") };
    assert_eq!([first.maneuver, last.maneuver], [Maneuver::Depart, Maneuver::Arrive]);
    assert!(
        middle.iter().all(|step| step.modifier.is_some() && step.geometry.len() > 1),
        "{steps:#?}"
    );
    assert_eq!(first.geometry.start..last.geometry.end, leg.geometry);
    assert!(steps.windows(2).all(|pair| pair[0].geometry.end - 1 == pair[1].geometry.start));
    assert_near(steps.iter().map(|step| step.duration_s).sum(), leg.duration_s, 1e-6);
    assert_near(steps.iter().map(|step| step.distance_m).sum(), leg.distance_m, 1e-6);
    for step in steps {
        assert!(
            step.intersections[0].location.distance_m(route.geometry[step.geometry.start]) < 0.1
        );
        for junction in &step.intersections {
            assert!(junction.branches().is_sorted_by_key(|branch| branch.bearing));
            assert!(
                junction.departure_index.is_none_or(|index| junction.branches()[index].is_open)
            );
        }
    }
}

fn assert_segments_consistent(leg: &Leg, segments: &[Segment]) {
    assert_eq!(segments.len() + 1, leg.geometry.len());
    assert_near(segments.iter().map(|segment| segment.distance_m).sum(), leg.distance_m, 0.5);
    assert!(segments.iter().map(|segment| segment.duration_s).sum::<f64>() < leg.duration_s + 1e-6);
    if leg.waypoints[1] == leg.waypoints[0] + 1 {
        assert!(
            segments.windows(2).all(|pair| pair[0].nodes[1] == pair[1].nodes[0]),
            "{segments:?}"
        );
    }
}

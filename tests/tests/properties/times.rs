//! Queries with a time, against Dijkstra's algorithm, maps without conditions, and a simulation.

use fastrand::Rng;
use wayline::isochrone::{IsochroneOptions, Shape, Unit};
use wayline::{
    Algorithm, Avoid, BuildOptions, Changes, Direction, LonLat, Mode, Profile, QueryError, Route,
    RouteOptions, Router, SnapOptions, Speed, SpeedTarget, Stop, WeeklySpeeds,
};
use wayline_tests::{HELSINKI, assert_near, iter_build_options, sphere};

use crate::random_network::RandomNetwork;
use crate::random_times::{
    BUSY_MINUTES, ORIGIN, TimedNetwork, create_curve, create_weekly_speeds, simulate_travel_s,
    to_request_time, to_system_time,
};
use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

fn create_options(direction: Direction, time_s: f64) -> RouteOptions {
    match direction {
        Direction::Forward => RouteOptions::default().depart_at(to_request_time(time_s)),
        Direction::Backward => RouteOptions::default().arrive_by(to_request_time(time_s)),
    }
}

fn pick_direction(rng: &mut Rng) -> Direction {
    Direction::BOTH[rng.usize(..2)]
}

fn pick_busy_time_s(rng: &mut Rng) -> f64 {
    rng.u32(BUSY_MINUTES.start * 60 - 120..BUSY_MINUTES.end * 60 + 120).into()
}

/// Returns the route, after checking that Dijkstra's algorithm gives the same cost or the same error.
fn compute_checked_route(router: &Router, stops: &[Stop], options: &RouteOptions) -> Option<Route> {
    let results = [options.clone(), options.clone().algorithm(Algorithm::Dijkstra)]
        .map(|options| router.route_with(stops, &options));
    let [actual, expected] = results.each_ref().map(|result| match result {
        Ok(route) => Ok((
            route.cost,
            Vec::from_iter(route.waypoints.iter().map(|waypoint| waypoint.location)),
        )),
        Err(error) => Err(std::mem::discriminant(error)),
    });
    assert_eq!(actual, expected, "{stops:?} {options:?}");
    results.into_iter().next()?.ok()
}

/// Asserts that no edge, node or turn of `route` is prohibited at the time at which it is reached.
fn assert_lawful(timed: &TimedNetwork, router: &Router, route: &Route, start_s: f64, dwell_s: f64) {
    let (mode, osm, mut time_s) = (router.info().mode, &timed.network.osm, start_s + 1e-4);
    let mut last_way = None;
    for (leg, segments) in route.legs.iter().zip(router.segments(route).unwrap()) {
        for (index, edge) in leg.edges.iter().enumerate() {
            if let Some(previous) =
                leg.edges[..index].last().filter(|other| other.geometry.len() > 1)
            {
                let [_, node] = segments[previous.geometry.end - 2 - leg.geometry.start].nodes;
                let is_u_turn =
                    previous.way_id == edge.way_id && previous.direction != edge.direction;
                assert!(
                    is_u_turn || !timed.get_tags_at(1, node, time_s).contains("access=no"),
                    "node {node}"
                );
                let turn = [
                    ("way", previous.way_id, "from"),
                    ("way", edge.way_id, "to"),
                    ("node", node, "via"),
                ];
                for (&id, _) in osm.relations.iter().filter(|(_, (members, _))| *members == turn) {
                    let is_prohibited = timed.get_tags_at(2, id, time_s).contains("=no_");
                    assert!(!is_prohibited || mode != Mode::Car, "relation {id}");
                }
            }
            let tags = timed.get_tags_at(0, edge.way_id, time_s + edge.turn_s);
            let opposite_oneway = ["oneway=-1", "oneway=yes"][edge.direction as usize];
            let bans =
                if mode == Mode::Car { &["=no ", opposite_oneway][..] } else { &["access=no"] };
            // A route may leave a road that closed while it was at a via point on it.
            let way = Some((edge.way_id, edge.direction));
            let is_continued = std::mem::replace(&mut last_way, way) == way && index == 0;
            assert!(
                is_continued
                    || edge.distance_m == 0.0
                    || !bans.iter().any(|ban| tags.contains(ban)),
                "{edge:?} at {time_s}"
            );
            time_s += edge.duration_s;
        }
        time_s += dwell_s;
    }
}

#[test]
fn routes_equal_dijkstra_and_are_lawful_when_replayed() {
    let (mut route_count, mut searched_count) = (0, 0);
    for (seed, build_options) in (0..10).flat_map(|_| iter_build_options()).enumerate() {
        let rng = &mut create_rng(seed as u64);
        let timed = TimedNetwork::random(rng, true);
        let (osm, mut changes) = (&timed.network.osm, Changes::default());
        if rng.bool() {
            // At the lower speed, a route takes hours.
            let max_kmh = if rng.bool() { 60.0 } else { 1.5 };
            changes = changes.weekly_speeds(create_weekly_speeds(rng, osm, max_kmh));
        }
        if rng.u8(..3) == 0 {
            let speeds = osm
                .ways
                .keys()
                .step_by(3)
                .map(|&id| Speed { target: SpeedTarget::Way(id, None), kmh: rng.u8(..40).into() });
            changes = changes
                .speeds(Vec::from_iter(speeds))
                .speeds_measured_at(to_system_time(7.0 * 3600.0));
        }
        if rng.u8(..3) == 0 {
            changes = changes.avoid(Avoid::Unpaved).avoid(Avoid::Motorway);
        }
        let router = osm.build(&build_options).0.with_changes(&changes).unwrap();
        for _ in 0..60 {
            let (direction, time_s, dwell_s) =
                (pick_direction(rng), pick_busy_time_s(rng), rng.u8(..200).into());
            let stop_count = rng.choice([2, 2, 3, 4]).unwrap();
            let stops = Vec::from_iter(
                (0..stop_count).map(|_| Stop::at(timed.network.pick_point(rng)).dwell_s(dwell_s)),
            );
            let Some(route) =
                compute_checked_route(&router, &stops, &create_options(direction, time_s))
            else {
                continue;
            };
            let total_s = route.duration_s + dwell_s * f64::from(stop_count - 2);
            let start_s = if direction == Direction::Forward { time_s } else { time_s - total_s };
            let times =
                [route.departure_time, route.arrival_time].map(|time| time.unwrap().unix_s());
            assert_near((times[1] - times[0]) as f64, total_s, 1.0);
            assert_eq!(
                to_request_time(time_s),
                [route.departure_time, route.arrival_time][direction as usize].unwrap().into()
            );
            assert_lawful(&timed, &router, &route, start_s + 7.0 * 86_400.0, dwell_s);
            assert_eq!(router.steps(&route).unwrap().len(), route.legs.len());
            (route_count, searched_count) =
                (route_count + 1, searched_count + usize::from(route.settled > 0));
        }
    }
    assert!(route_count > 2_000 && searched_count > 1_000, "{route_count} {searched_count}");
}

#[test]
fn routes_equal_dijkstra_on_a_real_map() {
    for (seed, profile) in [Profile::car(), Profile::foot()].into_iter().enumerate() {
        let rng = &mut create_rng(seed as u64);
        let router = Router::build([HELSINKI], &BuildOptions::default().profile(profile)).unwrap();
        let curves = Vec::from_iter((0..20).map(|_| create_curve(rng, 3.0, false)));
        let mut speeds = WeeklySpeeds::default();
        for road in router.roads_within(router.info().bbox, |_| true) {
            speeds.insert(SpeedTarget::Way(road.way_id, None), rng.choice(&curves).unwrap());
        }
        let router = router.with_changes(&Changes::default().weekly_speeds(speeds)).unwrap();
        let mut route_count = 0;
        for _ in 0..150 {
            let stops = [(); 2]
                .map(|()| Stop::at(pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M)));
            let options = create_options(pick_direction(rng), pick_busy_time_s(rng));
            route_count += usize::from(compute_checked_route(&router, &stops, &options).is_some());
        }
        assert!(route_count > 100, "{route_count}");
    }
}

#[test]
fn a_matrix_and_a_trip_have_the_costs_of_a_map_with_the_tags_of_their_time() {
    let mut cell_count = 0;
    for (seed, build_options) in (0..4).flat_map(|_| iter_build_options()).enumerate() {
        let rng = &mut create_rng(seed as u64);
        let (timed, time_s) = (TimedNetwork::random(rng, false), pick_busy_time_s(rng));
        let routers =
            [&timed.network.osm, &timed.get_osm_at(time_s)].map(|osm| osm.build(&build_options).0);
        let options = [create_options(pick_direction(rng), time_s), RouteOptions::default()];
        for _ in 0..60 {
            let points = [(); 2].map(|()| timed.network.pick_point(rng));
            // The two maps may move an end that is closed or cut off differently.
            let trips = [0, 1].map(|index| {
                routers[index].trip_with(&points, &Default::default(), &options[index])
            });
            let [Ok(actual), Ok(expected)] = trips.map(|trip| trip.map(|trip| trip.route)) else {
                continue;
            };
            if actual
                .waypoints
                .iter()
                .zip(&expected.waypoints)
                .all(|(a, b)| a.location == b.location && !b.moved)
            {
                let cells = [0, 1].map(|index| {
                    routers[index].matrix_with(&points, &points, &options[index]).unwrap().get(0, 1)
                });
                assert_near(cells[0].unwrap().cost, cells[1].unwrap().cost, 0.15);
                cell_count += 1;
            }
        }
    }
    assert!(cell_count > 500, "{cell_count}");
}

#[test]
fn durations_equal_a_simulation_and_a_later_departure_never_arrives_earlier() {
    for seed in 0..12 {
        let rng = &mut create_rng(seed);
        let mut network = RandomNetwork::random(rng, ORIGIN);
        network.osm.ways.values_mut().for_each(|(_, tags)| *tags = "highway=footway".into());
        network.osm.nodes.values_mut().for_each(|(_, tags)| tags.clear());
        let mut speeds = WeeklySpeeds::default();
        network.osm.ways.keys().for_each(|&id| {
            speeds.insert(SpeedTarget::Way(id, None), &create_curve(rng, 1.5, false))
        });
        let router = network.osm.build(&BuildOptions::default().profile(Profile::foot())).0;
        let router =
            router.with_changes(&Changes::default().weekly_speeds(speeds.clone())).unwrap();
        let points = [(); 2].map(|()| network.pick_point(rng));
        // The departures pass from Sunday into the next week.
        let (mut last_arrival_s, mut departure_s) = (0.0, 6.9 * 86_400.0_f64.floor());
        for _ in 0..40 {
            departure_s = (departure_s + f64::from(rng.u16(1..900))).floor();
            let route = router
                .route_with(&points, &create_options(Direction::Forward, departure_s))
                .unwrap();
            let mut time_s = departure_s;
            for edge in &route.legs[0].edges {
                let curve =
                    speeds.get(SpeedTarget::Way(edge.way_id, Some(edge.direction))).unwrap();
                // The length of part of an edge is rounded to a decimetre, which takes up to 2.4 s.
                let tolerance_s =
                    if edge.geometry.start == 0 || edge.geometry.end == route.geometry.len() {
                        2.5
                    } else {
                        0.02
                    };
                assert_near(
                    edge.duration_s,
                    simulate_travel_s(curve, edge.distance_m, time_s),
                    tolerance_s,
                );
                time_s += edge.duration_s;
            }
            assert!(time_s >= last_arrival_s - 1e-6, "{time_s} is before {last_arrival_s}");
            last_arrival_s = time_s;
            let latest = router
                .route_with(&points, &create_options(Direction::Backward, time_s.ceil()))
                .unwrap();
            assert!(
                (-0.5..20.0).contains(&(time_s.ceil() - latest.duration_s - departure_s)),
                "{latest:?}"
            );
        }
    }
}

#[test]
fn isochrones_contain_the_points_whose_routes_are_within_the_limit() {
    let mut counts = [0; 2];
    for seed in 0..40 {
        let rng = &mut create_rng(seed);
        let mut timed = TimedNetwork::random(rng, false);
        let osm = &mut timed.network.osm;
        osm.nodes.values_mut().for_each(|(_, tags)| *tags = tags.replace("barrier=wall", ""));
        let changes = Changes::default().weekly_speeds(create_weekly_speeds(rng, osm, 20.0));
        let profile = if seed % 2 == 0 { Profile::car() } else { Profile::foot() };
        let router =
            osm.build(&BuildOptions::default().profile(profile)).0.with_changes(&changes).unwrap();
        let (direction, origin, limit_s) =
            (pick_direction(rng), timed.network.pick_point(rng), rng.u16(60..300).into());
        let options = create_options(direction, pick_busy_time_s(rng))
            .snapping(SnapOptions::default().allow_ferries(true).prefer_streets(false));
        let limits = IsochroneOptions::new(Unit::Seconds, [limit_s])
            .inbound(direction == Direction::Backward);
        let result = router.isochrones_with(origin, &limits.roads(true), &options).unwrap();
        let Shape::Roads(roads) = &result.contours[0].shape else { unreachable!() };
        for (&way_id, (nodes, _)) in &timed.network.osm.ways {
            let [start, end] = [0, 1].map(|index| timed.network.osm.nodes[&nodes[index]].0);
            let point = LonLat::new((start.lon + end.lon) / 2.0, (start.lat + end.lat) / 2.0);
            let stops =
                if direction == Direction::Forward { [origin, point] } else { [point, origin] };
            let route = match router.route_with(&stops, &options) {
                Err(QueryError::ClosedAtTime { .. } | QueryError::NoRoute { .. }) => continue,
                result => result.unwrap(),
            };
            let [near, far] =
                [direction, direction.opposite()].map(|side| &route.waypoints[side as usize]);
            if far.way_id != way_id
                || far.moved
                || near.moved
                || near.location != result.waypoint.location
            {
                continue;
            }
            let is_on_segment = |line: &[LonLat]| {
                let distances_m =
                    [line[0], line[1]].map(|end| sphere::compute_distance_m(end, point));
                distances_m[0] + distances_m[1]
                    < sphere::compute_distance_m(line[0], line[1]) + 0.01
            };
            let is_reached = roads
                .iter()
                .any(|road| road.way_id == way_id && road.line.windows(2).any(is_on_segment));
            // A point is also reached if the more expensive of its two directions is within the limit.
            if route.duration_s < limit_s - 1.0 {
                assert!(is_reached, "way {way_id} after {} s", route.duration_s);
            } else if route.duration_s > limit_s + 1.0 && route.cost < route.duration_s + 0.5 {
                assert!(!is_reached, "way {way_id} after {} s", route.duration_s);
            }
            counts[usize::from(is_reached)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

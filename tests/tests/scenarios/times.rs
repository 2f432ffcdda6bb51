//! Routes with a time: conditions, time zones, dwell times, and weekly and current speeds.

use std::time::{Duration, SystemTime};

use wayline::isochrone::{IsochroneOptions, Unit};
use wayline::{
    Avoid, BuildOptions, Changes, LonLat, Profile, QueryError, RequestTime, Route, RouteOptions,
    Router, Speed, SpeedTarget, Stop, Value, WeeklyCurve, WeeklySpeeds,
};
use wayline_tests::{AsciiMap, assert_near};

use crate::create_bypass;

const BERLIN: LonLat = LonLat::new(13.0, 52.5);
/// The id of the way that is added to [`create_bypass`].
const MIDDLE_WAY: i64 = 4;

/// Parses a month, a day and a local time of 2027. 2 March is a Tuesday.
fn parse_time(text: &str) -> RequestTime {
    format!("2027-{text}").parse().unwrap()
}

fn depart_at(time: &str) -> RouteOptions {
    RouteOptions::default().depart_at(parse_time(time))
}

fn find_route(
    map: &AsciiMap,
    router: &Router,
    stops: &str,
    options: &RouteOptions,
) -> Result<Route, QueryError> {
    router.route_with(&Vec::from_iter(stops.chars().map(|name| map.get_position(name))), options)
}

fn create_town(tags: &str) -> AsciiMap {
    let highway = if tags.contains("highway=") { "" } else { "highway=residential" };
    create_bypass().add_ways("bmc", &format!("{highway} {tags}")).anchor_at('a', BERLIN)
}

/// Asserts that routes from `a` to `d` use the middle way at `open_times`, and not at `closed_times`,
/// whether they leave or arrive then.
#[track_caller]
fn assert_opening_times(map: &AsciiMap, profile: Profile, open_times: &str, closed_times: &str) {
    let router = map.build(&BuildOptions::default().profile(profile)).router;
    for (times, expected) in [(open_times, true), (closed_times, false)] {
        for time in times.split_whitespace() {
            for options in [depart_at(time), RouteOptions::default().arrive_by(parse_time(time))] {
                let route = find_route(map, &router, "ad", &options).unwrap();
                assert_eq!(route.way_ids().contains(&MIDDLE_WAY), expected, "{options:?}");
            }
        }
    }
}

#[test]
fn conditions_on_ways_follow_the_clock() {
    let cases = [
        ("access:conditional=no@(22:00-06:00)", "03-02T12:00", "03-02T23:00 03-03T05:00"),
        ("access:conditional=no@(Nov-Apr)", "06-01T12:00", "03-02T12:00"),
        ("access:conditional=no@(sunset-sunrise)", "06-21T20:00", "12-21T17:00"),
        ("access:conditional=no@(Mo-Fr;PH~off)", "03-29T12:00", "03-30T12:00"),
        ("access:conditional=no@Mo~07:00-09:00;Tu", "03-01T12:00", "03-01T08:00 03-02T12:00"),
        ("access:conditional=no@(Mo-Fr);yes@(11:00-13:00)", "03-02T12:00", "03-02T14:00"),
        ("access:conditional=destination@(Tu)", "03-03T12:00", "03-02T12:00"),
        ("access=no access:conditional=permit_holder@(Tu)", "", "03-02T12:00"),
        ("highway=footway motor_vehicle:conditional=yes@(Tu)", "03-02T12:00", "03-03T12:00"),
        ("oneway=-1 oneway:conditional=no@(Su)", "03-07T12:00", "03-02T12:00"),
        (
            "oneway=reversible oneway:conditional=yes@(06:00-12:00);-1@(13:00-20:00)",
            "03-02T08:00",
            "03-02T12:30 03-02T15:00",
        ),
        ("access:conditional=no@(Sa,Su;22:00-06:00)", "03-02T12:00", "03-02T23:00"),
        ("access:conditional=no@(Tu;Tu~10:00-12:00)", "03-03T08:00", "03-02T08:00"),
        ("maxheight:conditional=1.2@(Tu)", "03-03T12:00", "03-02T12:00"),
        ("access:conditional=no@(Tu~AND~weight>7.5)", "03-02T12:00", ""),
    ];
    for (tags, open_times, closed_times) in cases {
        println!("{tags}");
        assert_opening_times(&create_town(tags), Profile::car(), open_times, closed_times);
    }
}

#[test]
fn conditions_apply_to_each_mode_and_vehicle() {
    let cases = [
        (Profile::truck(), "access:conditional=no@(Tu~AND~weight>7.5)"),
        (Profile::truck(), "maxweight=7.5 maxweight:conditional=none@(We)"),
        (Profile::truck(), "hgv:conditional=no@(Tu)"),
        (Profile::bike(), "access:conditional=no@(Tu)"),
        (Profile::foot(), "foot=no foot:conditional=yes@(We)"),
    ];
    for (profile, tags) in cases {
        assert_opening_times(&create_town(tags), profile, "03-03T12:00", "03-02T12:00");
    }
}

#[test]
fn conditions_on_nodes_and_turns_follow_the_clock() {
    let gate = create_town("").tag_node('m', "barrier=gate access:conditional=no@(Tu)");
    assert_opening_times(&gate, Profile::car(), "03-03T12:00", "03-02T12:00");
    assert_opening_times(&gate, Profile::foot(), "03-03T12:00", "03-02T12:00");
    for members in ["ab > b > bmc", "ab > bmc > cd"] {
        let turn =
            create_town("").add_restriction(members, "restriction:conditional=no_straight_on@(Tu)");
        let router = turn.build_car().router;
        let distances_m = ["03-03T12:00", "03-02T12:00"]
            .map(|time| find_route(&turn, &router, "ad", &depart_at(time)).unwrap().distance_m);
        assert!(distances_m[0] < 1_700.0 && distances_m[1] > 2_000.0, "{members}: {distances_m:?}");
    }
}

#[test]
fn a_timed_speed_limit_may_be_the_higher_one() {
    let map = create_town("maxspeed=50 maxspeed:conditional=100@(19:00-06:00);30@(07:00-09:00)");
    let router = map.build_car().router;
    for (time, limit_kmh) in [("03-02T12:00", 50.0), ("03-02T23:00", 100.0), ("03-02T08:00", 30.0)]
    {
        let route = find_route(&map, &router, "bc", &depart_at(time)).unwrap();
        assert_near(3.6 * route.distance_m / route.duration_s, 0.8 * limit_kmh, 0.1);
        let details = router.details(&route, "@maxspeed_kmh").unwrap();
        assert_eq!(
            Vec::from_iter(details.into_iter().map(|detail| detail.value)),
            [Value::Number(limit_kmh)]
        );
    }
}

#[test]
fn an_unparsed_condition_is_counted_and_keeps_its_meaning() {
    let map = create_town("access:conditional=no@(market~days);no@(Su)");
    let built = map.build_car();
    assert_eq!(
        (built.report.conditions_read, &built.report.conditions_unparsed[..]),
        (2, &["market days".to_owned()][..])
    );
    let costs = [depart_at("03-02T12:00"), RouteOptions::default()]
        .map(|options| find_route(&map, &built.router, "ad", &options).unwrap().cost);
    assert_eq!(costs[0], costs[1]);
}

#[test]
fn two_periods_joined_by_and_keep_their_meaning() {
    let map = create_town("access:conditional=no@(Tu~07:00-09:00~and~16:00-18:00)");
    let costs = [depart_at("03-02T08:00"), RouteOptions::default()]
        .map(|options| find_route(&map, &map.build_car().router, "ad", &options).unwrap().cost);
    assert_eq!(costs[0], costs[1]);
}

#[test]
fn a_road_has_its_own_time_zone() {
    // Portugal is an hour behind Spain.
    let map = AsciiMap::with_scale(10_000.0, "a-b-c-d")
        .add_ways("ab bc", "highway=trunk")
        .add_ways("cd", "highway=trunk access:conditional=no@(12:00-13:00)")
        .anchor_at('a', LonLat::new(-7.35, 38.88));
    let router = map.build_car().router;
    let route = find_route(&map, &router, "ad", &depart_at("03-02T12:00")).unwrap();
    assert_eq!(route.departure_time.unwrap().to_string(), "2027-03-02T12:00:00+00:00");
    assert!(route.arrival_time.unwrap().to_string().starts_with("2027-03-02T13:4"));
    let error = find_route(&map, &router, "ad", &depart_at("03-02T11:00")).unwrap_err();
    assert_eq!(error, QueryError::ClosedAtTime { leg: 0, way_id: Some(3) });
    let route = find_route(
        &map,
        &router,
        "ad",
        &RouteOptions::default().arrive_by(parse_time("03-02T15:00")),
    )
    .unwrap();
    assert_eq!(route.arrival_time.unwrap().to_string(), "2027-03-02T15:00:00+01:00");
}

#[test]
fn the_error_names_the_time_only_if_that_is_the_cause() {
    for tags in [
        "access:conditional=no@(Tu)",
        "access:conditional=no@(Jan-Jun)",
        "access=no access:conditional=yes@(Su)",
    ] {
        let map = AsciiMap::with_scale(1_000.0, "a-b-c-d---e-f")
            .add_streets("ab cd ef")
            .add_tagged_streets("bc", tags)
            .anchor_at('a', BERLIN);
        let find_error = |stops| {
            find_route(&map, &map.build_car().router, stops, &depart_at("03-02T12:00")).unwrap_err()
        };
        assert!(matches!(find_error("ad"), QueryError::ClosedAtTime { .. }), "{tags}");
        assert_eq!(find_error("af"), QueryError::NoRoute { leg: 0 }, "{tags}");
    }
}

#[test]
fn a_point_moves_off_a_road_only_while_that_is_closed() {
    let map = AsciiMap::new("a---b-----1-c").add_streets("ab");
    let map = map
        .add_ways("bc", "highway=pedestrian motor_vehicle:conditional=delivery@(06:00-11:00)")
        .anchor_at('a', BERLIN);
    let router = map.build_car().router;
    for (time, expected_m) in [("03-02T08:00", 500.0), ("03-02T15:00", 200.0)] {
        for stops in ["a1", "1a"] {
            assert_near(
                find_route(&map, &router, stops, &depart_at(time)).unwrap().distance_m,
                expected_m,
                2.0,
            );
        }
    }
}

#[test]
fn only_the_end_on_the_closed_road_moves_and_it_skips_a_ramp_to_that_road() {
    let diagram = "
        a--1------b-----2--c
        r-------q
        e---------f--------g";
    let map = AsciiMap::with_scale(20.0, diagram)
        .add_tagged_streets("ab", "access:conditional=no@(Tu)")
        .add_tagged_streets("bc", "maxspeed:conditional=30@(We)")
        .add_streets("arq bf efg gc")
        .anchor_at('a', BERLIN);
    let router = map.build_car().router;
    for stops in ["12", "21"] {
        let route = find_route(&map, &router, stops, &depart_at("03-02T12:00")).unwrap();
        let moved = Vec::from_iter(route.waypoints.iter().map(|waypoint| waypoint.moved));
        assert_eq!(moved, [stops == "12", stops == "21"]);
    }
}

#[test]
fn a_route_leaves_a_road_that_closes_during_a_dwell_time() {
    let map = create_town("access:conditional=no@(13:00-14:00)");
    let stops = ['a', 'm', 'd'].map(|name| Stop::at(map.get_position(name)).dwell_s(1_200.0));
    let route = map.build_car().router.route_with(&stops, &depart_at("03-02T12:50")).unwrap();
    assert!(route.distance_m < 1_700.0 && route.waypoints.iter().all(|waypoint| !waypoint.moved));
}

#[test]
fn an_arrival_after_a_limit_drops_is_not_late() {
    let map = create_town("maxspeed=100 maxspeed:conditional=5@(22:00-06:00)");
    let (router, deadline) = (map.build_car().router, parse_time("03-02T22:01:30"));
    let backward =
        find_route(&map, &router, "bm", &RouteOptions::default().arrive_by(deadline)).unwrap();
    let options = RouteOptions::default().depart_at(backward.departure_time.unwrap());
    let forward = find_route(&map, &router, "bm", &options).unwrap();
    assert!(forward.arrival_time.unwrap().unix_s() <= backward.arrival_time.unwrap().unix_s());
}

#[test]
fn a_long_detour_does_not_depend_on_cached_bounds() {
    // The detour takes hours, and ends on a road that opens meanwhile.
    let map = AsciiMap::with_scale(1_000.0, "a-b-c-d\n\n  e-f-g")
        .add_streets("ab cd be ef fg")
        .add_tagged_streets("bc", "foot:conditional=no@(07:00-20:00)")
        .add_tagged_streets("fc", "foot:conditional=no@(07:00-09:00)")
        .anchor_at('a', BERLIN);
    let router = map.build(&BuildOptions::default().profile(Profile::foot())).router;
    for _ in 0..5 {
        let route = find_route(&map, &router, "ad", &depart_at("03-02T08:00")).unwrap();
        assert!(route.distance_m > 9_000.0);
    }
}

#[test]
fn a_route_on_avoided_roads_alone_follows_the_clock() {
    let map = AsciiMap::with_scale(200.0, "a-b-c-d\n  e-f")
        .add_tagged_streets("ab cd befc", "toll=yes")
        .add_tagged_streets("bc", "toll=yes access:conditional=no@(Tu)")
        .anchor_at('a', BERLIN);
    let router =
        map.build_car().router.with_changes(&Changes::default().avoid(Avoid::Toll)).unwrap();
    let [open_m, closed_m] = ["03-03T12:00", "03-02T12:00"]
        .map(|time| find_route(&map, &router, "ad", &depart_at(time)).unwrap().distance_m);
    assert!(closed_m > open_m + 300.0, "{open_m} {closed_m}");
}

#[test]
fn a_dwell_time_delays_the_later_legs() {
    let map = create_town("access:conditional=no@(13:00-14:00)");
    let router = map.build_car().router;
    let find_route = |dwell_s, options: &RouteOptions| {
        let [a, b, d] =
            ['a', 'b', 'd'].map(|name| Stop::at(map.get_position(name)).dwell_s(dwell_s));
        router.route_with(&[a, b, d], options)
    };
    for (dwell_s, is_open) in [(600.0, true), (3_600.0, false)] {
        let route = find_route(dwell_s, &depart_at("03-02T12:00")).unwrap();
        assert_eq!(route.way_ids().contains(&MIDDLE_WAY), is_open);
        let [arrival, departure] = [route.legs[0].arrival_time, route.legs[1].departure_time]
            .map(|time| time.unwrap().unix_s());
        assert_eq!(departure - arrival, dwell_s as i64);
    }
    for dwell_s in [-1.0, f64::NAN, 1e12] {
        assert!(matches!(
            find_route(dwell_s, &depart_at("03-02T12:00")),
            Err(QueryError::BadRequest(_))
        ));
    }
}

#[test]
fn current_speeds_fade_into_weekly_speeds_which_a_file_keeps() {
    let map = create_town("");
    let mut weekly_speeds = WeeklySpeeds::default();
    weekly_speeds.insert(
        SpeedTarget::Way(MIDDLE_WAY, None),
        &WeeklyCurve::from_hours([Some(60.0); 168]).unwrap(),
    );
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("weekly.wayline");
    let router =
        map.build_car().router.with_changes(&Changes::default().weekly_speeds(weekly_speeds));
    router.unwrap().save(&path, &BuildOptions::default()).unwrap();

    let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1_803_859_200);
    let speeds = [Speed { target: SpeedTarget::Way(MIDDLE_WAY, None), kmh: 20.0 }];
    let router = Router::open(path)
        .unwrap()
        .with_changes(&Changes::default().speeds(speeds).speeds_measured_at(now))
        .unwrap();
    for (minutes, expected_kmh) in [(0, 20.0), (25, 20.0), (60, 40.0), (90, 60.0), (10_000, 60.0)] {
        let options = RouteOptions::default().depart_at(now + Duration::from_secs(60 * minutes));
        let route = find_route(&map, &router, "bc", &options).unwrap();
        assert_near(3.6 * route.distance_m / route.duration_s, expected_kmh, 0.5);
    }
}

#[test]
fn alternatives_are_open_and_have_times() {
    let diagram = "
          b-------c
        a           d
          e-------f";
    let map = AsciiMap::with_scale(200.0, diagram).add_streets("ab cd ae fd ef");
    let map =
        map.add_tagged_streets("bc", "access:conditional=no@(13:00-14:00)").anchor_at('a', BERLIN);
    let (router, [from, to]) =
        (map.build_car().router, ['a', 'd'].map(|name| map.get_position(name)));
    for (time, expected_count) in [("03-02T12:00", 2), ("03-02T12:59:30", 1), ("03-02T13:30", 1)] {
        let routes = router.alternatives(from, to, 2, &depart_at(time)).unwrap();
        assert_eq!(routes.len(), expected_count, "{time}");
        assert!(routes.iter().all(|route| route.arrival_time.is_some()));
    }
}

#[test]
fn invalid_requests_name_their_cause() {
    let map = create_town("");
    let (router, point) = (map.build_car().router, map.get_position('a'));
    let inbound = IsochroneOptions::new(Unit::Seconds, [60.0]).inbound(true);
    let both = depart_at("03-02T12:00").arrive_by(parse_time("03-02T13:00"));
    let format_1 =
        Router::open(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/v1/foot.wayline")).unwrap();
    let cases = [
        (router.route_with(&[point; 2], &both).err(), "both set"),
        (
            router.route_with(&[point; 2], &depart_at("03-28T02:30")).err(),
            "daylight saving time skips",
        ),
        (router.matrix_with(&[point], &[point], &depart_at("10-31T02:30")).err(), "occurs twice"),
        (router.check(&depart_at("03-02T12:00").heuristic_weight(2.0)).err(), "astar or dijkstra"),
        (
            router.isochrones_with(point, &inbound, &depart_at("03-02T12:00")).err(),
            "`arrive_by` for inbound",
        ),
        (format_1.route_with(&[point; 2], &depart_at("03-02T12:00")).err(), "format 1"),
    ];
    for (error, expected) in cases {
        assert!(
            error.as_ref().is_some_and(|error| error.to_string().contains(expected)),
            "{error:?}"
        );
    }
}

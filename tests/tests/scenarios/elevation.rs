//! Elevations, ascent and speeds on synthetic terrain.

use wayline::isochrone::{IsochroneOptions, Unit};
use wayline::{
    Changes, LonLat, Profile, Route, RouteOptions, Speed, SpeedTarget, Value, WeeklyCurve,
    WeeklySpeeds,
};
use wayline_tests::{AsciiMap, BuiltMap, Terrain, assert_near, parse_profile};

use crate::create_bypass;

/// The position of the node `a`, and the centre of the terrain.
const ORIGIN: LonLat = LonLat::new(10.0, 0.0);

fn parse_diagram(cell_size_m: f64, diagram: &str) -> AsciiMap {
    AsciiMap::with_scale(cell_size_m, diagram).anchor_at('a', ORIGIN)
}

/// Returns a straight road of 3 km to the east, in one edge. `1` is at its middle.
fn create_road() -> AsciiMap {
    parse_diagram(500.0, "a--1--b").add_streets("ab")
}

/// A ridge that is 120 m high, at 1,500 m to the east.
fn get_ridge_m(east_m: f64, _: f64) -> f64 {
    220.0 - 0.08 * (east_m - 1_500.0).abs()
}

fn build(
    map: &AsciiMap,
    profile: Profile,
    get_elevation_m: impl FnMut(f64, f64) -> f64,
) -> BuiltMap {
    map.build(&Terrain::new(ORIGIN, get_elevation_m).to_options(profile))
}

#[track_caller]
fn assert_climbs(route: &Route, [ascent_m, descent_m]: [f64; 2], tolerance_m: f64) {
    assert_near(route.ascent_m.unwrap(), ascent_m, tolerance_m);
    assert_near(route.descent_m.unwrap(), descent_m, tolerance_m);
}

#[test]
fn ascent_includes_a_hill_between_two_nodes() {
    let map = build(&create_road(), Profile::car(), get_ridge_m);
    assert_climbs(&map.query_route("ab").unwrap(), [120.0, 120.0], 2.0);
    assert_climbs(&map.query_route("b1").unwrap(), [120.0, 0.0], 2.0);
    assert_climbs(&map.query_route("1a").unwrap(), [0.0, 120.0], 2.0);
    let route = map.query_route("aa").unwrap();
    assert_eq!((route.elevations_m, route.ascent_m), (vec![Some(100.0); 2], Some(0.0)));
}

#[test]
fn a_flat_road_on_noisy_terrain_is_no_climb() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut get_noise_m = || rng.f64() * 6.0 - 3.0;
    let flat = build(&create_road(), Profile::bike(), |_, _| 100.0 + get_noise_m());
    assert_climbs(&flat.query_route("ab").unwrap(), [0.0; 2], 12.0);
    let rising = build(&create_road(), Profile::bike(), |east_m, _| 0.05 * east_m + get_noise_m());
    assert_climbs(&rising.query_route("ab").unwrap(), [150.0, 0.0], 6.0);
}

#[test]
fn bridges_tunnels_and_ferries_run_straight_between_their_ends() {
    let get_valley_m =
        |east_m: f64, _| 0.01 * east_m + 100.0 - (400.0 - (east_m - 1_000.0).abs()).max(0.0) * 0.2;
    for tags in [
        "highway=residential bridge=viaduct",
        "highway=residential tunnel=yes",
        "route=ferry foot=yes",
    ] {
        let map = parse_diagram(250.0, "a-b-m-c-d").add_streets("ab cd").add_ways("bm mc", tags);
        let route = build(&map, Profile::foot(), get_valley_m).query_route("ad").unwrap();
        assert_climbs(&route, [20.0, 0.0], 0.1);
        assert_near(route.elevations_m[2].unwrap(), 110.0, 0.1);
    }
}

#[test]
fn a_void_is_filled_and_an_uncovered_part_is_unknown() {
    let is_void = |east_m: f64, north_m: f64| (east_m - 1_000.0).hypot(north_m) < 300.0;
    let map =
        build(
            &create_road(),
            Profile::foot(),
            |x, y| if is_void(x, y) { f64::NAN } else { 0.05 * x },
        );
    assert_climbs(&map.query_route("ab").unwrap(), [150.0, 0.0], 0.2);
    assert!(map.report.elevation_warnings.is_empty());

    let road = parse_diagram(500.0, "a-m-1-b-c").add_streets("amb bc");
    let map =
        build(&road, Profile::foot(), |x, _| if x > 1_500.0 { f64::NAN } else { 500.0 + 0.05 * x });
    let route = map.query_route("ac").unwrap();
    assert_eq!((route.ascent_m, &route.elevations_m[2..]), (None, &[None; 2][..]));
    assert_climbs(&map.query_route("am").unwrap(), [50.0, 0.0], 0.2);
    assert_near(map.get_duration_s("bc"), 720.0, 0.5);
    assert_eq!((map.report.edges_without_elevation, map.report.elevation_warnings.len()), (2, 1));
}

#[test]
fn speed_follows_the_slope_within_an_edge_in_every_service() {
    let cases = [
        (Profile::foot(), [3.78, 5.36]),
        (Profile::bike(), [5.9, 32.0]),
        (parse_profile("base = 'bike'\nmax_speed = 25\nclimbing_power_w = 300"), [15.3, 25.0]),
    ];
    let road = create_road();
    for (profile, expected_kmh) in cases {
        let map = build(&road, profile, get_ridge_m);
        for (stops, kmh) in ["a1", "1b"].into_iter().zip(expected_kmh) {
            assert_near(3.6 * 1_500.0 / map.get_duration_s(stops), kmh, 0.04 * kmh);
        }
        let (points, climb_s) =
            (['a', '1'].map(|name| road.get_position(name)), map.get_duration_s("a1"));
        assert_near(
            map.router.matrix(&points, &points).unwrap().get(0, 1).unwrap().duration_s,
            climb_s,
            0.02,
        );
        let options = IsochroneOptions::new(Unit::Seconds, [climb_s]).roads(true);
        let geojson: serde_json::Value = serde_json::from_str(
            &map.router
                .isochrones_with(points[0], &options, &RouteOptions::default())
                .unwrap()
                .to_geojson(),
        )
        .unwrap();
        let line = geojson["features"][0]["geometry"]["coordinates"].as_array().unwrap();
        assert_near(line[line.len() - 1][0].as_f64().unwrap(), points[1].lon, 1e-4);
    }
    let car = build(&road, Profile::car(), get_ridge_m);
    assert_eq!(car.get_duration_s("a1"), road.build_car().get_duration_s("a1"));
}

#[test]
fn a_current_speed_replaces_the_effect_of_the_slope() {
    let speeds = [Speed { target: SpeedTarget::Way(1, None), kmh: 10.0 }];
    let map = build(&create_road(), Profile::bike(), get_ridge_m)
        .with_changes(Changes::default().speeds(speeds));
    assert_near(map.get_duration_s("a1"), 540.0, 0.5);
}

#[test]
fn a_route_with_a_time_follows_the_slope() {
    let road =
        parse_diagram(500.0, "a--1--b").add_tagged_streets("ab", "access:conditional=no@(Su)");
    let map = build(&road, Profile::bike(), get_ridge_m);
    let options = RouteOptions::default()
        .depart_at("2027-03-02T12:00Z".parse::<wayline::RequestTime>().unwrap());
    let route =
        map.router.route_with(&['a', '1'].map(|name| road.get_position(name)), &options).unwrap();
    assert_near(route.duration_s, map.get_duration_s("a1"), 0.02);
}

#[test]
fn a_rule_on_the_slope_applies_to_the_matching_part_of_an_edge() {
    let create_map = |effect: &str| {
        let toml = format!(
            "base = 'car'\n[[rules]]\nwhen = {{ '@slope_percent' = {{ min = 6 }} }}\n{effect}"
        );
        build(&create_road(), parse_profile(&toml), get_ridge_m).query_route("ab").unwrap()
    };
    let plain = create_road().build_car().query_route("ab").unwrap();
    assert_near(create_map("speed_factor = 0.5").duration_s / plain.duration_s, 1.5, 0.03);
    assert_near(create_map("cost_factor = 5").cost / plain.cost, 3.0, 0.08);

    // The middle way climbs in one direction only.
    let profile = parse_profile(
        "base = 'car'\n[[rules]]\nwhen = { '@slope_percent' = { min = 6 } }\naccess = 'no'",
    );
    let map = build(&create_bypass().add_streets("bmc"), profile, |x, y| {
        if y > -100.0 {
            (x - 700.0).clamp(0.0, 100.0) * 0.1
        } else {
            (x - 400.0).clamp(0.0, 800.0) / 80.0
        }
    });
    map.assert_routes("abefcd dcmba");
}

#[test]
fn details_have_the_slope_in_the_direction_of_travel() {
    let road = parse_diagram(500.0, "a--m--b").add_streets("amb");
    let map = build(&road, Profile::bike(), |x, _| 0.05 * x.min(1_500.0));
    let details = map.router.details(&map.query_route("ba").unwrap(), "@slope_percent").unwrap();
    assert_eq!(
        Vec::from_iter(details.into_iter().map(|detail| detail.value)),
        [Value::Number(0.0), Value::Number(-5.0)]
    );

    let level = road.build_bike();
    let route = level.query_route("ab").unwrap();
    assert!(route.elevations_m.is_empty() && route.ascent_m.is_none());
    assert!(
        level
            .router
            .details(&route, "@slope_percent")
            .unwrap_err()
            .to_string()
            .contains("`elevation`")
    );
}

#[test]
fn steps_from_the_middle_of_a_bridge_leave_it_level() {
    let map = parse_diagram(100.0, "a-b-m-c-d\n    s")
        .add_streets("ab cd")
        .add_ways("ms", "highway=steps");
    for ways in ["bmc", "bm mc"] {
        let map = map.clone().add_ways(ways, "highway=footway bridge=yes");
        let map = build(&map, Profile::foot(), |x, _| 0.5 * (x - 400.0).abs().min(100.0));
        assert_climbs(&map.query_route("ad").unwrap(), [0.0; 2], 0.5);
    }
}

#[test]
fn part_of_an_edge_has_the_speed_of_its_own_slope_rule() {
    for base in ["car", "bike"] {
        let toml = format!(
            "base = '{base}'\n[[rules]]\nwhen = {{ '@slope_percent' = {{ max = -4 }} }}\nspeed_kmh = 10"
        );
        let map = build(&create_road(), parse_profile(&toml), get_ridge_m);
        ["1a", "1b"]
            .into_iter()
            .for_each(|stops| assert_near(map.get_duration_s(stops), 540.0, 15.0));
    }
}

#[test]
fn speeds_elsewhere_or_at_other_times_leave_the_slope_in_effect() {
    let road = parse_diagram(500.0, "a--1-mb").add_streets("amb");
    let map = build(&road, Profile::bike(), get_ridge_m);
    let mut weekly_speeds = WeeklySpeeds::default();
    let monday = WeeklyCurve::from_hours((0..168).map(|hour| (hour == 8).then_some(9.0))).unwrap();
    weekly_speeds.insert(SpeedTarget::Way(1, None), &monday);
    let segment_speed = Speed { target: SpeedTarget::Nodes('m' as i64, 'b' as i64), kmh: 9.0 };
    let tuesday = RouteOptions::default()
        .depart_at("2027-03-02T12:00Z".parse::<wayline::RequestTime>().unwrap());
    let router = map.router.with_changes(&Changes::default().weekly_speeds(weekly_speeds)).unwrap();
    let route =
        router.route_with(&['a', '1'].map(|name| road.get_position(name)), &tuesday).unwrap();
    assert_near(route.duration_s, map.get_duration_s("a1"), 0.1);
    let expected_s = map.get_duration_s("am");
    assert_near(
        map.with_changes(Changes::default().speeds([segment_speed])).get_duration_s("am"),
        expected_s,
        0.1,
    );
}

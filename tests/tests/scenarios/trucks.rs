//! Heavy vehicles: their profile, their turn restrictions, and stops that limits cut off.

use wayline::trip::{TripError, TripOptions};
use wayline::{Changes, LimitKind, QueryError, RouteOptions, SnapOptions, Speed, SpeedTarget};
use wayline_tests::{AsciiMap, BuiltMap, assert_near};

use crate::Traversal::{Both, Neither};
use crate::{assert_traversals, create_bypass};

const TRUCK: &str = "base = 'truck'";

fn build_heavy_car(ascii_map: &AsciiMap) -> BuiltMap {
    ascii_map.build_car().with_changes(Changes::default().weight_t(18.0))
}

/// Returns a town with a lane from `c` to `g`, whose way 3 from `d` to `e` has `tags`.
fn create_lane(tags: &str) -> AsciiMap {
    let diagram = "
        a---------b-c-d-1-e-2-g
        |         |
        h---------i";
    AsciiMap::with_scale(100.0, diagram)
        .add_streets("bahibc cd")
        .add_tagged_streets("de", tags)
        .add_streets("eg")
}

#[test]
fn a_car_has_a_default_size() {
    let cases = [("maxheight=1.2", Neither), ("maxweight=0.5", Neither), ("maxheight=1.9", Both)];
    assert_traversals(AsciiMap::build_car, &cases);
}

#[test]
fn a_router_serves_vehicles_in_any_order() {
    let ascii_map = create_lane("maxweight=7.5");
    let (router, [from, to]) =
        (ascii_map.build_car().router, ['a', 'g'].map(|name| ascii_map.get_position(name)));
    let has_route = |weight_t| {
        router.with_changes(&Changes::default().weight_t(weight_t)).unwrap().route(from, to).is_ok()
    };
    assert_eq!([18.0, 18.0, 5.0, 5.0, 18.0].map(has_route), [false, false, true, true, false]);
}

#[test]
fn truck_avoids_small_streets_that_a_car_takes() {
    let diagram = "
        a-b-m-c-d
          e---f";
    let ascii_map = AsciiMap::with_scale(400.0, diagram)
        .add_streets("bmc")
        .add_ways("ab befc cd", "highway=tertiary maxspeed=40");
    ascii_map.build_car().assert_routes("abmcd");
    ascii_map.build_with_profile(TRUCK).iter().for_each(|map| map.assert_routes("abefcd"));
}

#[test]
fn weight_alone_caps_the_speed_even_under_current_speeds() {
    let create_motorway = |tags: &str| {
        AsciiMap::with_scale(5_000.0, "a-b")
            .add_ways("ab", &format!("highway=motorway maxspeed=140 {tags}"))
    };
    let get_speed_kmh = |map: &BuiltMap| 3.6 * map.get_distance_m("ab") / map.get_duration_s("ab");
    assert_near(get_speed_kmh(&create_motorway("").build_car()), 112.0, 0.1);
    assert_near(get_speed_kmh(&build_heavy_car(&create_motorway(""))), 90.0, 0.1);

    let traffic =
        Changes::default().speeds([Speed { target: SpeedTarget::Way(1, None), kmh: 120.0 }]);
    let ascii_map = create_motorway("maxspeed:hgv=60");
    assert_near(
        get_speed_kmh(&build_heavy_car(&ascii_map).with_changes(traffic.clone())),
        60.0,
        0.1,
    );
    let map = ascii_map.build_car().with_changes(traffic);
    assert_near(get_speed_kmh(&map.with_changes(Changes::default().weight_t(18.0))), 60.0, 0.1);
}

#[test]
fn turn_restrictions_apply_to_the_vehicles_that_they_name() {
    let cases = [
        ("restriction:hgv=no_straight_on", [false, true]),
        ("restriction:hgv=only_right_turn", [false, true]),
        ("restriction=no_straight_on except=hgv", [true, false]),
        ("restriction=no_straight_on except=motorcar", [false, true]),
        ("restriction=no_straight_on restriction:hgv=none", [true, false]),
        ("restriction:conditional=no_straight_on~@~(weight>7.5)", [false, true]),
        ("restriction:conditional=no_straight_on~@~(weight>20)", [false, false]),
        ("restriction:conditional=no_straight_on~@~(07:00-09:00)", [true, true]),
    ];
    for (tags, expected) in cases {
        let members = if tags.contains("only") { "ab > b > befc" } else { "ab > b > bmc" };
        let ascii_map = create_bypass().add_streets("bmc").add_restriction(members, tags);
        let maps = [ascii_map.build_car(), build_heavy_car(&ascii_map)];
        assert_eq!(maps.map(|map| map.get_node_path("ad") == "abefcd"), expected, "{tags}");
    }
}

#[test]
fn exempt_destination_is_reached_but_not_passed_through() {
    let tags = "maxweight=7.5 maxweight:conditional=none~@~destination";
    build_heavy_car(&create_bypass().add_tagged_streets("bmc", tags))
        .assert_routes("abefcd abm mcd");
}

#[test]
fn error_names_the_limit_and_the_way() {
    let cases = [
        (create_lane("maxheight=3.2"), LimitKind::Height, "way 3 has a height limit of 3.2 m"),
        (create_lane("maxaxleload=8"), LimitKind::AxleLoad, "way 3 has an axle load limit of 8 t"),
        (create_lane("hgv=no"), LimitKind::Access, "way 3 is closed to heavy goods vehicles"),
        (create_lane("").tag_node('d', "maxwidth=2"), LimitKind::Width, "node 100 of way "),
        (
            create_lane("").add_restriction("cd > d > de", "restriction:hgv=no_straight_on"),
            LimitKind::Turn,
            "node 100 of way 2",
        ),
    ];
    for (ascii_map, kind, message) in cases {
        for (map, stops) in ascii_map.build_with_profile(TRUCK).iter().zip(["a1", "a2"]) {
            let error = map.query_route(stops).unwrap_err();
            assert!(
                matches!(error, QueryError::VehicleLimit { index: 1, limit } if limit.kind == kind),
                "{error:?}"
            );
            assert!(error.to_string().contains(message), "{error}");
        }
    }
    let error = build_heavy_car(&create_lane("maxweight=12")).query_route("2a").unwrap_err();
    assert!(matches!(error, QueryError::VehicleLimit { index: 0, .. }), "{error:?}");
}

#[test]
fn stop_at_limits_moves_a_stop_to_the_last_junction_before_the_limit() {
    for ascii_map in [create_lane("maxweight=12"), create_lane("").tag_node('d', "maxweight=12")] {
        let mut map = build_heavy_car(&ascii_map);
        map.set_snap_options(SnapOptions::default().stop_at_limits(true));
        for (stops, index) in [("a1", 1), ("a2", 1), ("2a", 0), ("a2h", 1)] {
            let waypoint = &map.query_route(stops).unwrap().waypoints[index];
            assert_eq!((waypoint.node_id, waypoint.moved), (Some('d' as i64), true), "{stops}");
        }
        map.set_snap_options(SnapOptions::default().stop_at_limits(true).max_distance_m(300.0));
        assert!(map.query_route("a2").unwrap_err().is_no_route());
    }
}

#[test]
fn trip_names_or_skips_a_stop_behind_a_limit() {
    let ascii_map = create_lane("maxweight=12");
    let router = build_heavy_car(&ascii_map).router;
    let stops = ['a', 'c', '2', 'h'].map(|name| ascii_map.get_position(name));
    let error = router.trip(&stops).unwrap_err();
    assert!(
        matches!(error, TripError::Query(QueryError::VehicleLimit { index: 2, .. })),
        "{error:?}"
    );

    let find_trip =
        |stops: &[_], options| router.trip_with(stops, &options, &RouteOptions::default());
    let options = TripOptions::default().skip_unreachable(true);
    for options in [options, options.round(false)] {
        let trip = find_trip(&stops, options).unwrap();
        assert_eq!((trip.order.len(), trip.skipped), (3, vec![2]));
    }
    assert!(find_trip(&stops[..3], options.start_at_first(true).end_at_last(true)).is_err());
    assert!(find_trip(&stops[1..3], options).is_err());
}

#[test]
fn no_hairpin_across_the_tip_of_a_fast_dual_carriageway() {
    let diagram = "
        a-1---------------------
                                t--------u-x
        b-2---------------------         v-w";
    let build_map = |tags: &str| {
        let ascii_map =
            AsciiMap::with_scale(20.0, diagram).add_ways("at tb", &format!("{tags} oneway=yes"));
        ascii_map
            .add_ways("tu", tags)
            .add_ways("uvwxu", "highway=primary junction=roundabout")
            .build_car()
    };
    assert!(build_map("highway=trunk").get_node_path("ab").contains('u'));
    assert!(build_map("highway=primary maxspeed=80").get_node_path("ab").contains('u'));
    assert_eq!(build_map("highway=trunk maxspeed=50").get_node_path("ab"), "atb");
}

#[test]
fn via_point_between_two_limits_moves_a_bounded_number_of_times() {
    let diagram = "
        e-f-d
        | 1 |
        a-b-c";
    let mut map = AsciiMap::with_scale(300.0, diagram)
        .add_tagged_streets("bc df ab fe", "oneway=yes")
        .add_streets("cd ea")
        .add_tagged_streets("bf", "oneway=yes maxweight=7.5")
        .build_car()
        .with_changes(Changes::default().weight_t(18.0).close_way(1).close_way(2));
    map.set_snap_options(SnapOptions::default().stop_at_limits(true));
    assert!(map.query_route("a1e").unwrap_err().is_no_route());
}

#[test]
fn stop_on_a_limited_street_does_not_move_to_a_motorway() {
    let diagram = "
        z---------------a-b-----------1
                        x-------------y";
    let ascii_map = AsciiMap::with_scale(40.0, diagram)
        .add_streets("xab za")
        .add_tagged_streets("b1", "maxweight=7.5")
        .add_ways("xy", "highway=motorway");
    let error = build_heavy_car(&ascii_map).query_route("a1").unwrap_err();
    assert!(matches!(error, QueryError::VehicleLimit { index: 1, .. }), "{error}");
}

#[test]
fn open_trip_keeps_a_stop_that_it_can_end_at() {
    let ascii_map = AsciiMap::with_scale(6_000.0, "a-b-c")
        .add_streets("ab")
        .add_tagged_streets("bc", "oneway=yes");
    let stops = ['a', 'b', 'c'].map(|name| ascii_map.get_position(name));
    let options = TripOptions::default().start_at_first(true).skip_unreachable(true);
    let router = ascii_map.build_car().router;
    let get_order =
        |options| router.trip_with(&stops, &options, &RouteOptions::default()).unwrap().order;
    assert_eq!(get_order(options.round(false)), [0, 1, 2]);
    assert_eq!(get_order(options), [0, 1]);
}

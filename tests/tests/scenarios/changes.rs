//! Runtime changes: avoided roads and areas, closures, vehicle limits, speeds and headings.

use std::time::Instant;

use geo::{LineString, Polygon};
use wayline::{
    Avoid, CancelFlag, ChangeError, Changes, Direction, Interrupt, Interrupted, LonLat, PointError,
    QueryError, RouteOptions, Speed, SpeedTarget, Unmatched,
};
use wayline_tests::{AsciiMap, BuiltMap, NO_ROUTE, assert_near, sphere};

/// Returns a map with a direct way `bc` (id 1) that has `tags`, and a longer detour.
fn create_bypass(tags: &str) -> AsciiMap {
    let diagram = "
        a-1-b-----2-----c-3-d
            |           |
            e-----------f";
    AsciiMap::new(diagram).add_ways("bc", tags).add_streets("ab cd befc")
}

fn create_square(centre: LonLat, half_side_m: f64) -> LineString {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|(x, y)| sphere::offset_point(centre, x * half_side_m, y * half_side_m))
        .into_iter()
        .collect()
}

fn avoid_square(centre: LonLat, half_side_m: f64) -> Changes {
    Changes::default().avoid_area(Polygon::new(create_square(centre, half_side_m), vec![]))
}

fn get_point_error(map: &BuiltMap, stops: &str) -> PointError {
    match map.query_route(stops) {
        Err(QueryError::Point { cause, .. }) => cause,
        result => panic!("{result:?}"),
    }
}

#[test]
fn each_avoid_option_affects_only_its_road_type() {
    for (kind, tags) in [
        (Avoid::Toll, "highway=primary toll=yes"),
        (Avoid::Motorway, "highway=motorway"),
        (Avoid::Motorway, "highway=motorway_link"),
        (Avoid::Unpaved, "highway=primary surface=compacted"),
        (Avoid::Tunnel, "highway=primary tunnel=yes"),
        (Avoid::Ferry, "route=ferry motor_vehicle=yes"),
        (Avoid::Steps, "highway=steps"),
    ] {
        let profile =
            if kind == Avoid::Steps { wayline::Profile::foot() } else { wayline::Profile::car() };
        let map = create_bypass(tags).build(
            &wayline::BuildOptions::default().profile(profile).metric(wayline::Metric::Distance),
        );
        let other_kinds = Avoid::ALL.iter().copied().filter(|&other_kind| other_kind != kind);
        let map = map.with_changes(other_kinds.fold(Changes::default(), Changes::avoid));
        map.assert_routes("1bc3");
        map.with_changes(Changes::default().avoid(kind)).assert_routes("1befc3");
    }
}

#[test]
fn avoided_road_is_unused_even_without_an_alternative() {
    let map = AsciiMap::new("a-1-b-2-c-3-d")
        .add_streets("ab cd")
        .add_tagged_streets("bc", "toll=yes")
        .build_car()
        .with_changes(Changes::default().avoid(Avoid::Toll));
    assert_eq!(map.get_node_path("13"), NO_ROUTE);
    map.assert_routes("1b2 2c3");
    assert_eq!(map.get_node_path("123"), "1b2c3");
}

#[test]
fn route_leaves_avoided_road_at_first_usable_exit() {
    let diagram = "
        a-1-b-c-d----e----f-2-g
            |_|_|    |    |
            h-i j----k----l-3-m";
    // The first exit is a lay-by, which only rejoins the motorway.
    let ascii_map = AsciiMap::new(diagram)
        .add_ways("abcdefg", "highway=motorway")
        .add_streets("bhic djklm ek fl");
    let map = ascii_map.build_car();
    map.assert_routes("1bcdefl3");
    map.with_changes(Changes::default().avoid(Avoid::Motorway))
        .assert_routes("1bcdjkl3 1bcdjklf2 1bh");
}

#[test]
fn road_crossing_an_avoided_area_is_closed() {
    let ascii_map = create_bypass("highway=residential");
    ascii_map
        .build_car()
        .with_changes(avoid_square(ascii_map.get_position('2'), 10.0))
        .assert_routes("1befc3");
    let area_beside_road = ascii_map.build_car().with_changes(avoid_square(
        sphere::offset_point(ascii_map.get_position('2'), 0.0, 20.0),
        10.0,
    ));
    area_beside_road.assert_routes("1bc3");
    assert_eq!(area_beside_road.router.unmatched().areas, [0]);
}

#[test]
fn polygon_hole_is_excluded_from_avoided_area() {
    let ascii_map = create_bypass("highway=residential");
    let [outer, hole] =
        [900.0, 400.0].map(|half_side_m| create_square(ascii_map.get_position('2'), half_side_m));
    let map = ascii_map
        .build_car()
        .with_changes(Changes::default().avoid_area(Polygon::new(outer, vec![hole])));
    map.assert_routes("2b");
    assert_eq!(get_point_error(&map, "2a"), PointError::InAvoidedArea);
}

#[test]
fn road_across_the_antimeridian_matches_only_intersecting_areas() {
    let ascii_map = create_bypass("highway=residential").anchor_at('2', LonLat::new(180.0, -16.8));
    ascii_map
        .build_car()
        .with_changes(avoid_square(LonLat::new(10.0, -16.8), 500.0))
        .assert_routes("1bc3");
    for lon in [179.999, -179.999] {
        ascii_map
            .build_car()
            .with_changes(avoid_square(LonLat::new(lon, -16.8), 10.0))
            .assert_routes("1befc3");
    }
}

#[test]
fn endpoint_on_closed_road_moves_at_most_100_m() {
    let map = AsciiMap::with_scale(30.0, "a---b--12-----c")
        .add_streets("ab bc")
        .build_car()
        .with_changes(Changes::default().close_way(2));
    let moved = &map.query_route("a1").unwrap().waypoints[1];
    assert_eq!((moved.moved, moved.node_id), (true, Some('b' as i64)));
    assert_near(moved.snap_distance_m, 90.0, 0.1);
    assert_eq!(get_point_error(&map, "a2"), PointError::OnClosedRoad { way_id: 2 });
}

#[test]
fn car_u_turns_at_via_point_only_if_a_closure_blocks_it() {
    let mut map = AsciiMap::new("a-1-2-b---c").add_streets("ab bc").build_car();
    map.options = RouteOptions::default().turn_at_via_points(false);
    assert_eq!(map.get_distance_m("a21"), 900.0);
    assert_eq!(map.with_changes(Changes::default().close_way(2)).get_node_path("a21"), "a21");
}

#[test]
fn unknown_street_name_or_way_id_is_an_error() {
    let map = create_bypass("highway=residential name=Pohjoinen~Rautatiekatu ref=E12").build_car();
    let get_error = |changes| map.router.with_changes(&changes).unwrap_err();
    assert_eq!(
        get_error(Changes::default().close_way(1).close_way(77)),
        ChangeError::UnknownWay(77)
    );
    for (name, has_suggestion) in
        [("Pohjoinen Rautatiekato", true), ("rautatie", true), ("E12", false), ("", false)]
    {
        let near = Vec::from_iter(has_suggestion.then(|| "Pohjoinen Rautatiekatu".into()));
        assert_eq!(
            get_error(Changes::default().close_street(name)),
            ChangeError::UnknownStreet { name: name.into(), near }
        );
    }
    map.with_changes(Changes::default().close_street(" pohjoinen RAUTATIEKATU "))
        .assert_routes("1befc3");
}

#[test]
fn vehicle_dimension_equal_to_the_limit_is_allowed() {
    let dimensions = [
        ("maxheight", Changes::height_m as fn(_, _) -> _),
        ("maxwidth", Changes::width_m),
        ("maxlength", Changes::length_m),
        ("maxweight", Changes::weight_t),
    ];
    for (key, set_dimension) in dimensions {
        let limit_on_node = AsciiMap::new("a-1-b-g-c-3-d\n    e---f")
            .add_streets("ab bgc cd befc")
            .tag_node('g', &format!("{key}=2.3"));
        for (ascii_map, direct_path) in [
            (create_bypass(&format!("highway=residential {key}=2.3")), "1bc3"),
            (limit_on_node, "1bgc3"),
        ] {
            let map = ascii_map.build_car().with_changes(set_dimension(Changes::default(), 2.3));
            map.assert_routes(direct_path);
            map.with_changes(set_dimension(Changes::default(), 2.301)).assert_routes("1befc3");
        }
    }
}

#[test]
fn hgv_access_applies_above_3500_kg() {
    for tag in ["hgv=no", "hgv=destination"] {
        let map = create_bypass(&format!("highway=residential {tag}"))
            .build_car()
            .with_changes(Changes::default().weight_t(3.5));
        map.assert_routes("1bc3");
        let map = map.with_changes(Changes::default().weight_t(3.6));
        map.assert_routes("1befc3 befc");
        assert_eq!(
            map.query_route("12")
                .is_ok_and(|route| !route.waypoints[1].moved && route.way_ids() == [2, 1]),
            tag != "hgv=no"
        );
    }
}

#[test]
fn speeds_are_directional_and_can_exceed_profile_speeds() {
    let build_with_speeds = |speeds: &[(SpeedTarget, f64)]| {
        create_bypass("highway=residential").build_car().with_changes(
            Changes::default().speeds(speeds.iter().map(|&(target, kmh)| Speed { target, kmh })),
        )
    };
    let [b, c] = ['b', 'c'].map(|node| node as i64);
    build_with_speeds(&[(SpeedTarget::Way(1, Some(Direction::Forward)), 0.0)])
        .assert_routes("1befc3 3cb1");
    build_with_speeds(&[(SpeedTarget::Nodes(c, b), 5.0)]).assert_routes("1bc3 3cfeb1");
    build_with_speeds(&[(SpeedTarget::Way(4, None), 120.0)]).assert_routes("1befc3 3cfeb1");

    let map = build_with_speeds(&[
        (SpeedTarget::Nodes(b, c), 72.0),
        (SpeedTarget::Way(9, None), 1.0),
        (SpeedTarget::Way(1, None), 36.0),
        (SpeedTarget::Nodes(b, 1), 1.0),
    ]);
    assert_eq!((map.get_duration_s("bc"), map.get_duration_s("cb")), (30.0, 60.0));
    assert_eq!(map.router.unmatched().speeds, [1, 3]);
}

#[test]
fn heading_selects_direction_and_carriageway() {
    let mut map = create_bypass("highway=residential").build_car();
    map.options = RouteOptions::default().heading(100.0);
    assert!(map.get_node_path("21").starts_with("2c"));
    map.assert_routes("2c3");

    let diagram = "a-------1-------b\n\n\n\nc---------------d";
    let mut map = AsciiMap::with_scale(4.0, diagram)
        .add_tagged_streets("abdca", "oneway=yes")
        .add_streets("ac bd")
        .build_car();
    for (heading, expected_m) in [(90.0, 0.0), (270.0, 16.0), (0.0, 0.0)] {
        map.options = RouteOptions::default().heading(heading);
        assert_near(map.query_route("1c").unwrap().waypoints[0].snap_distance_m, expected_m, 0.1);
    }
}

#[test]
fn out_of_range_value_error_names_the_parameter() {
    let ascii_map = create_bypass("highway=residential");
    let (car_map, line) =
        (ascii_map.build_car(), Polygon::new(vec![(0.0, 0.0), (1.0, 1.0)].into(), vec![]));
    for (map, changes, expected_phrase) in [
        (&car_map, Changes::default().height_m(380.0), "height is 380"),
        (&car_map, Changes::default().weight_t(f64::NAN), "weight is NaN"),
        (&ascii_map.build_foot(), Changes::default().width_m(1.0), "car map"),
        (
            &car_map,
            Changes::default().speeds([Speed { target: SpeedTarget::Way(1, None), kmh: -1.0 }]),
            "speed 1 is -1",
        ),
        (&car_map, Changes::default().avoid_area(line), "area 1 has a ring"),
        (&car_map, Changes::default().avoid_area(geo::Rect::new((5e5, 6e6), (6e5, 7e6))), "WGS 84"),
    ] {
        let error = map.router.with_changes(&changes).unwrap_err().to_string();
        assert!(error.contains(expected_phrase), "{error}");
    }
}

#[test]
fn endpoint_on_closed_road_does_not_move_to_a_disconnected_road() {
    let ascii_map = AsciiMap::with_scale(10.0, "x-a-1----b----c----d----e----f")
        .add_streets("ab xa bc cd de ef");
    for map in [ascii_map.build_car(), ascii_map.build_foot()] {
        let map = map.with_changes(Changes::default().close_way(1));
        assert_eq!(
            [map.get_distance_m("1x"), map.get_distance_m("1d"), map.get_distance_m("d1")],
            [20.0, 100.0, 100.0]
        );
        let points = ['1', 'x', 'd'].map(|name| ascii_map.get_position(name));
        let matrix = map.router.matrix(&points, &points).unwrap();
        assert_eq!(
            [(0, 1), (0, 2), (2, 0)].map(|(from, to)| matrix.get(from, to).unwrap().distance_m),
            [20.0, 100.0, 100.0]
        );
    }
}

#[test]
fn heading_applies_on_an_avoided_road() {
    let mut map = create_bypass("highway=residential tunnel=yes")
        .build_car()
        .with_changes(Changes::default().avoid(Avoid::Tunnel));
    map.options = RouteOptions::default().heading(90.0);
    map.assert_routes("2cfe");
}

#[test]
fn area_with_swapped_coordinates_is_an_error() {
    // Tokyo's longitude is not a valid latitude.
    for centre in [LonLat::new(4.35, 50.85), LonLat::new(139.7, 35.7)] {
        let map = create_bypass("highway=residential").anchor_at('2', centre).build_car();
        let swapped =
            create_square(centre, 10.0).coords().map(|corner| (corner.y, corner.x)).collect();
        let changes = avoid_square(LonLat::new(-70.0, -30.0), 10.0);
        assert_eq!(map.router.with_changes(&changes).unwrap().unmatched().areas, [0]);
        let error = map.router.with_changes(&changes.avoid_area(Polygon::new(swapped, vec![])));
        assert_eq!(error.unwrap_err(), ChangeError::SwappedArea { index: 1 });
    }
}

#[test]
fn area_inside_an_earlier_area_still_matches() {
    let ascii_map = create_bypass("highway=residential");
    let polygon = Polygon::new(create_square(ascii_map.get_position('2'), 5_000.0), vec![]);
    let changes = Changes::default().avoid_area(polygon.clone()).avoid_area(polygon);
    assert_eq!(
        ascii_map.build_car().with_changes(changes).router.unmatched(),
        &Unmatched::default()
    );
}

#[test]
fn interrupt_aborts_every_change_type() {
    let ascii_map = create_bypass("highway=residential name=Main toll=yes maxheight=2");
    let (router, flag) = (ascii_map.build_car().router, CancelFlag::new());
    let cancelled = Interrupt { cancel: Some(flag.clone()), deadline: None };
    let expired = Interrupt { cancel: None, deadline: Some(Instant::now()) };
    flag.cancel();
    for changes in [
        avoid_square(ascii_map.get_position('2'), 10.0),
        Changes::default().close_way(1),
        Changes::default().close_street("Main"),
        Changes::default().height_m(3.0),
        Changes::default().avoid(Avoid::Toll),
        Changes::default().speeds([Speed { target: SpeedTarget::Way(1, None), kmh: 5.0 }]),
    ] {
        let apply_changes = |interrupt| router.with_changes_until(&changes, interrupt);
        assert_eq!(apply_changes(&cancelled).unwrap_err(), Interrupted::Cancelled.into());
        assert_eq!(apply_changes(&expired).unwrap_err(), Interrupted::DeadlinePassed.into());
        assert!(router.with_changes(&changes).unwrap().info().has_changes);
    }
}

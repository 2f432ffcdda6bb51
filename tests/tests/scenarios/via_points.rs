//! Routes through via points.

use wayline::{QueryError, RouteOptions};
use wayline_tests::{AsciiMap, NO_ROUTE, assert_near};

use crate::restrictions::create_crossroads;
use crate::via_ways::create_one_way_street;

fn create_street() -> AsciiMap {
    AsciiMap::new("a-1-b-2-c").add_streets("ab bc")
}

#[test]
fn via_point_on_the_route_only_splits_it() {
    let ascii_map = create_street().tag_node('b', "highway=traffic_signals");
    for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
        let (direct, split) = (map.query_route("ac").unwrap(), map.query_route("a1b2c").unwrap());
        assert_eq!(split.legs.iter().map(|leg| leg.distance_m).collect::<Vec<_>>(), [100.0; 4]);
        assert_eq!((split.cost, split.duration_s), (direct.cost, direct.duration_s));
    }
}

#[test]
fn vehicles_u_turn_at_a_via_point_only_in_a_dead_end() {
    let diagram = "
        a-1-b-2-c
        |   |
        e---d";
    let ascii_map = AsciiMap::new(diagram).add_streets("ab bdea bc");
    assert_eq!(ascii_map.build_foot().get_distance_m("a1a"), 200.0);
    for map in [ascii_map.build_car(), ascii_map.build_bike()] {
        assert_eq!(["a1a", "a2a"].map(|stops| map.get_distance_m(stops)), [400.0, 600.0]);
    }
}

#[test]
fn via_point_on_a_junction_does_not_bypass_a_restriction() {
    let car_map =
        create_crossroads().add_restriction("sx > x > wx", "restriction=no_left_turn").build_car();
    assert_eq!(car_map.get_node_path("sxn"), "sxn");
    assert_eq!(
        [car_map.get_distance_m("sxw"), car_map.get_distance_m("sxxw")],
        [car_map.get_distance_m("sw"); 2]
    );
}

#[test]
fn via_point_on_a_via_way_does_not_bypass_a_restriction() {
    let car_map = create_one_way_street()
        .add_restriction("ab > bc cd > de", "restriction=no_straight_on")
        .build_car();
    for stops in ["a1e", "abe", "ace", "a11e", "ab1cde"] {
        assert_eq!(car_map.get_node_path(stops), NO_ROUTE, "{stops}");
    }
    assert_eq!([car_map.get_node_path("a1k"), car_map.get_node_path("g1e")], ["ab1cdk", "gb1cde"]);
}

#[test]
fn via_point_direction_is_optimal_for_the_whole_route() {
    let diagram = "
        a-b-1-----c
          |       |
          e-------d";
    // The via point is close to `b`, but a car that arrives from `b` cannot leave `c`.
    let car_map = AsciiMap::new(diagram)
        .add_streets("ab bc")
        .add_tagged_streets("bedc", "oneway=yes")
        .add_restriction("bc > c > bc", "restriction=no_u_turn")
        .build_car();
    assert_eq!([car_map.get_node_path("a1"), car_map.get_node_path("a1a")], ["ab1", "abedc1ba"]);
}

#[test]
fn repeated_point_gives_an_empty_leg() {
    let route = create_street().build_car().query_route("aa11cc").unwrap();
    let edges: Vec<_> = route.legs.iter().map(|leg| leg.edges.len()).collect();
    assert_eq!(edges, [0, 1, 0, 2, 0]);
    assert_near(route.distance_m, 400.0, 0.1);
}

#[test]
fn no_route_error_reports_the_leg_index() {
    assert_eq!(
        create_one_way_street().build_car().query_route("acb"),
        Err(QueryError::NoRoute { leg: 1 })
    );
}

#[test]
fn single_point_is_rejected() {
    assert!(matches!(create_street().build_car().query_route("a"), Err(QueryError::BadRequest(_))));
}

#[test]
fn car_turns_round_at_a_via_point_in_a_dead_end() {
    let diagram = "
        a-b-c
        | 1 |
        | e |
        g---f";
    let mut map = AsciiMap::new(diagram).add_streets("abcfga be").build_car();
    assert_eq!(map.get_node_path("a1c"), "ab1bc");
    map.options = RouteOptions::default().turn_at_via_points(false);
    assert_eq!(map.get_node_path("a1c"), "ab1ebc");
}

//! Turn restrictions with a via node.

use wayline_tests::{AsciiMap, NO_ROUTE};

/// Returns a four-way intersection at `x`. The detour for a prohibited turn is a U-turn at the end
/// of another road.
pub fn create_crossroads() -> AsciiMap {
    let diagram = "
            n
            |
            |
        w---x-e
            |
            |
            |
            |
            s";
    AsciiMap::new(diagram).add_streets("nx ex sx wx")
}

#[test]
fn no_turn_restriction_allows_all_other_turns() {
    let car_map =
        create_crossroads().add_restriction("sx > x > wx", "restriction=no_left_turn").build_car();
    car_map.assert_routes("sxexw sxn sxe wxs nxw exw");
    assert_eq!(car_map.report.restrictions_kept, 1);
}

#[test]
fn only_turn_restriction_prohibits_other_turns_from_its_from_way() {
    let car_map = create_crossroads()
        .add_restriction("sx > x > nx", "restriction=only_straight_on")
        .build_car();
    car_map.assert_routes("sxn sxnxw sxnxe wxe nxs exs");
}

#[test]
fn no_entry_applies_to_each_from_way() {
    let car_map =
        create_crossroads().add_restriction("sx nx > x > wx", "restriction=no_entry").build_car();
    car_map.assert_routes("sxexw nxexw exw wxn");
}

#[test]
fn no_exit_applies_to_each_to_way() {
    let car_map =
        create_crossroads().add_restriction("sx > x > wx nx", "restriction=no_exit").build_car();
    car_map.assert_routes("sxexw sxexn sxe wxn");
}

#[test]
fn restriction_applies_only_to_its_modes() {
    let cases = [
        ("restriction=no_left_turn", [true, true]),
        ("restriction=no_left_turn except=psv;bicycle", [true, false]),
        ("restriction=no_left_turn except=bicycle;psv", [true, false]),
        ("restriction=no_left_turn except=motorcar", [false, true]),
        ("restriction:motorcar=no_left_turn", [true, false]),
        ("restriction:bicycle=no_left_turn", [false, true]),
        ("restriction:hgv=no_left_turn", [false, false]),
        ("restriction:conditional=no_left_turn~@~(07:00-09:00)", [true, true]),
    ];
    for (tags, applies) in cases {
        let ascii_map = create_crossroads().add_restriction("sx > x > wx", tags);
        let expected = applies.map(|applies| if applies { "sxexw" } else { "sxw" });
        assert_eq!(
            [ascii_map.build_car().get_node_path("sw"), ascii_map.build_bike().get_node_path("sw")],
            expected,
            "{tags}"
        );
        ascii_map.build_foot().assert_routes("sxw");
    }
}

#[test]
fn malformed_restrictions_are_counted_and_do_not_affect_others() {
    let car_map = create_crossroads()
        .add_restriction("nx > > ex", "restriction=no_left_turn")
        .add_restriction("> x > ex", "restriction=no_entry")
        .add_restriction("nx > x >", "restriction=only_straight_on")
        .add_restriction("nx > s > ex", "restriction=no_left_turn")
        .add_restriction("sx > x > wx", "restriction=no_left_turn")
        .build_car();
    car_map.assert_routes("nxe nxw sxexw");
    assert_eq!((car_map.report.restrictions_malformed, car_map.report.restrictions_kept), (4, 1));
}

#[test]
fn no_u_turn_restriction_forces_a_detour() {
    let diagram = "
        a-b-c
          | |
          e-d";
    let ascii_map = AsciiMap::with_scale(200.0, diagram)
        .add_streets("ab")
        .add_tagged_streets("bcdeb", "oneway=yes");
    assert_eq!(ascii_map.build_car().get_node_path("aba"), "aba");
    let ascii_map = ascii_map.add_restriction("ab > b > ab", "restriction=no_u_turn");
    assert_eq!(ascii_map.build_car().get_distance_m("aba"), 2400.0);
}

#[test]
fn restriction_without_a_detour_gives_no_route() {
    let ascii_map = AsciiMap::new("a-b-c").add_streets("ab bc");
    let car_map =
        ascii_map.add_restriction("ab > b > bc", "restriction=no_straight_on").build_car();
    assert_eq!(car_map.get_node_path("ac"), NO_ROUTE);
    car_map.assert_routes("cba ab bc");
}

#[test]
fn negative_ids_are_supported() {
    let ascii_map = create_crossroads().add_restriction("sx > x > wx", "restriction=no_left_turn");
    let xml = ascii_map.osm.to_string().replace("id=\"", "id=\"-").replace("ref=\"", "ref=\"-");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, xml).unwrap();
    let router = wayline::Router::build([&file], &Default::default()).unwrap();
    let route = router.route(ascii_map.get_position('s'), ascii_map.get_position('w')).unwrap();
    assert_eq!(route.way_ids(), [-3, -2, -4]);
}

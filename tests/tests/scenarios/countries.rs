//! The country of each road, and what depends on it.

use wayline::{BuildOptions, DrivingSide, LonLat, Value};
use wayline_tests::{AsciiMap, BuiltMap};

use crate::create_bypass;

const LONDON: LonLat = LonLat::new(-0.1, 51.5);
const BOURGES: LonLat = LonLat::new(2.4, 47.1);
const GHENT: LonLat = LonLat::new(3.7, 51.05);

fn get_value(map: &BuiltMap, stops: &str, key: &str) -> Value {
    map.router.details(&map.query_route(stops).unwrap(), key).unwrap().remove(0).value
}

/// Returns two streets in London, and the street `xy` in France.
fn create_two_countries() -> AsciiMap {
    let ascii_map = AsciiMap::new("a-b-c x-y").add_streets("ab bc xy").anchor_at('a', LONDON);
    ascii_map.move_node('x', BOURGES).move_node('y', LonLat::new(2.401, 47.1))
}

#[test]
fn each_road_has_its_country_and_driving_side() {
    let map = create_two_countries().build_car();
    assert_eq!(
        ["ab", "xy"].map(|stops| get_value(&map, stops, "@country")),
        ["GB", "FR"].map(Value::from)
    );
    assert_eq!(get_value(&map, "ab", "@region"), "GB-ENG".into());

    let get_sides = |map: &BuiltMap| {
        let get_side =
            |stops| map.router.steps(&map.query_route(stops).unwrap()).unwrap()[0][0].driving_side;
        (map.router.info().driving_side, ["ab", "xy"].map(get_side))
    };
    use DrivingSide::{Left, Right};
    assert_eq!(get_sides(&map), (Left, [Left, Right]));
    let map = create_two_countries().build(&BuildOptions::default().driving_side(Right));
    assert_eq!(get_sides(&map), (Right, [Right, Right]));
}

#[test]
fn rules_test_the_country() {
    let toml = "base = 'car'\nrules = [{ when = { '@country' = 'fr' }, speed_factor = 0.5 }]";
    let car = create_two_countries().build_car();
    for map in create_two_countries().build_with_profile(toml) {
        let ratios = ["ab", "xy"]
            .map(|stops| (map.get_duration_s(stops) / car.get_duration_s(stops)).round());
        assert_eq!(ratios, [1.0, 2.0]);
    }
}

#[test]
fn a_profile_overrides_the_default_access_of_a_country() {
    let diagram = "
        a-b-m-c-d
          |   |
          e---f";
    let ascii_map = AsciiMap::with_scale(200.0, diagram)
        .add_streets("ab cd befc")
        .add_ways("bmc", "highway=trunk");
    let create_map = |anchor, toml: &str| {
        ascii_map.clone().anchor_at('a', anchor).build_foot().with_profile(toml)
    };
    create_map(LONDON, "base = 'foot'").assert_routes("abmcd");
    create_map(BOURGES, "base = 'foot'").assert_routes("abefcd");
    create_map(BOURGES, "base = 'foot'\naccess = { trunk = 'yes' }").assert_routes("abmcd");
}

#[test]
fn a_default_limit_is_shown_as_estimated() {
    let map = create_bypass()
        .add_ways("bmc", "highway=primary maxspeed=90")
        .anchor_at('a', GHENT)
        .build_car();
    let get_limits =
        |stops| ["@maxspeed_kmh", "@estimated_maxspeed_kmh"].map(|key| get_value(&map, stops, key));
    assert_eq!(get_limits("ab"), [Value::Absent, Value::Number(50.0)]);
    assert_eq!(get_limits("bc"), [Value::Number(90.0), Value::Absent]);
    assert_eq!(map.router.explain(1).unwrap().sections[0].forward.notes, ["estimated speed limit"]);
}

//! The settings of a profile other than rules, and their interaction with changes.

use wayline::{BuildOptions, Changes, Metric, Profile, Router, Speed, SpeedTarget};
use wayline_tests::{AsciiMap, assert_near, parse_profile};

use crate::Traversal::{Both, Neither};
use crate::{create_bypass, get_traversal};

#[test]
fn max_speed_caps_current_speeds_except_on_ferries() {
    let ascii_map = AsciiMap::with_scale(500.0, "a-b-c-d")
        .add_ways("ab", "highway=primary")
        .add_ways("bc", "route=ferry")
        .add_streets("cd");
    let speeds = [1, 2].map(|way_id| Speed { target: SpeedTarget::Way(way_id, None), kmh: 120.0 });
    let (changes, toml) = (Changes::default().speeds(speeds), "base = 'car'\nmax_speed = 36");
    let changed_before = ascii_map.build_car().with_changes(changes.clone()).with_profile(toml);
    let changed_after =
        ascii_map.build_with_profile(toml).map(|map| map.with_changes(changes.clone()));
    for map in changed_after.into_iter().chain([changed_before]) {
        assert_near(map.get_duration_s("ab"), 100.0, 0.1);
        assert_near(map.get_duration_s("bc"), 30.0, 0.1);
        assert_near(map.with_profile("base = 'car'").get_duration_s("ab"), 30.0, 0.1);
    }
}

#[test]
fn distance_cost_trades_time_for_distance() {
    let ascii_map = create_bypass().add_tagged_streets("bmc", "maxspeed=5");
    assert_eq!(get_traversal(&ascii_map.build_car()), Neither);
    for map in ascii_map.build_with_profile("base = 'car'\ndistance_cost_s_per_km = 100") {
        assert_eq!(get_traversal(&map), Both);
        let route = map.query_route("ad").unwrap();
        assert_near(route.cost, route.duration_s + route.distance_m / 10.0, 0.05);
    }
}

#[test]
fn metric_changes_after_the_build() {
    let mut map = create_bypass().add_tagged_streets("bmc", "maxspeed=5").build_car();
    for (metric, expected) in [(Metric::Distance, Both), (Metric::Time, Neither)] {
        map.router = map.router.with_metric(metric).unwrap();
        assert_eq!((map.router.info().metric, get_traversal(&map)), (metric, expected));
    }
    assert!(map.router.with_metric(Metric::Weight).is_err());
}

#[test]
fn turn_settings_replace_the_delays() {
    let diagram = "
          n
          |
        w-x-s-e
          |
          d";
    let ascii_map =
        AsciiMap::new(diagram).add_streets("wxse nxd").tag_node('s', "highway=traffic_signals");
    let toml = "base = 'car'
        [speeds]
        residential = 36
        [turns]
        u_turn_s = 100
        right_angle_s = 20
        across_traffic_s = 7
        traffic_signals_s = 50";
    let [_, map] = ascii_map.build_with_profile(toml);
    for (stops, expected_delay_s) in
        [("wd", 20.0), ("wn", 27.0), ("we", 50.0), ("nd", 0.0), ("xwx", 100.0)]
    {
        assert_near(
            map.get_duration_s(stops) - map.get_distance_m(stops) / 10.0,
            expected_delay_s,
            0.05,
        );
    }
}

#[test]
fn axle_load_and_hazmat_close_roads() {
    let (hazmat, axle_load) = (Changes::default().hazmat(), Changes::default().axle_load_t(9.0));
    for (tags, setting, changes, expected) in [
        ("hazmat=no", "hazmat = true", &hazmat, Neither),
        ("hazmat=destination", "hazmat = true", &hazmat, Neither),
        ("hazmat=designated", "hazmat = true", &hazmat, Both),
        ("hazmat=no", "axle_load_t = 9", &axle_load, Both),
        ("maxaxleload=8", "axle_load_t = 9", &axle_load, Neither),
        ("maxaxleload=9", "axle_load_t = 9", &axle_load, Both),
    ] {
        let ascii_map = create_bypass().add_tagged_streets("bmc", tags);
        let maps = ascii_map.build_with_profile(&format!("base = 'car'\n[vehicle]\n{setting}"));
        for map in maps.into_iter().chain([ascii_map.build_car().with_changes(changes.clone())]) {
            assert_eq!(get_traversal(&map), expected, "{tags}, {setting}");
        }
    }
}

#[test]
fn vehicle_option_overrides_the_vehicle_of_the_profile() {
    let toml = "base = 'car'\n[vehicle]\nheight_m = 3.8\nweight_t = 3";
    let way_limit = create_bypass().add_tagged_streets("bmc", "maxheight=3");
    let node_limit = create_bypass().add_streets("bmc").tag_node('m', "maxheight=3");
    for map in [way_limit, node_limit].iter().flat_map(|map| map.build_with_profile(toml)) {
        assert_eq!(get_traversal(&map), Neither);
        let map = map.with_changes(Changes::default().height_m(2.5));
        assert_eq!(get_traversal(&map), Both);
        let vehicle = map.router.info().vehicle;
        assert_eq!((vehicle.height_m, vehicle.weight_t), (Some(2.5), Some(3.0)));
    }
}

#[test]
fn class_that_the_map_lacks_can_be_opened_only_by_a_build() {
    let ascii_map = AsciiMap::new("a-b-c").add_streets("ab").add_ways("bc", "highway=footway");
    let profile = parse_profile("base = 'car'\n[access]\nfootway = 'yes'");
    let message = ascii_map.build_car().router.with_profile(&profile).unwrap_err().to_string();
    assert!(message.contains("opens footway") && message.contains("build the map"), "{message}");

    let mut map = ascii_map.build(&BuildOptions::default().profile(profile.clone()));
    map.assert_routes("abc");
    map = map.with_profile("base = 'car'");
    assert_near(map.get_distance_m("ac"), 100.0, 0.1);
    map.router = map.router.with_profile(&profile).unwrap();
    assert_near(map.get_distance_m("ac"), 200.0, 0.1);
}

#[test]
fn profile_of_another_mode_is_an_error() {
    let map = AsciiMap::new("a-b").add_streets("ab").build_car();
    let message = map.router.with_profile(&Profile::bike()).unwrap_err().to_string();
    assert!(message.contains("its base is bike, and this is a car map"), "{message}");
}

#[test]
fn info_has_the_timestamp_of_the_input() {
    let ascii_map = AsciiMap::new("a-b").add_streets("ab");
    assert_eq!(ascii_map.build_car().router.info().timestamp, None);

    let directory = tempfile::tempdir().unwrap();
    let [input, output] = ["map.osm", "map.wayline"].map(|name| directory.path().join(name));
    let xml = ascii_map.osm.to_string().replace("<osm ", "<osm timestamp='2024-03-02T07:30:00Z' ");
    std::fs::write(&input, xml).unwrap();
    wayline::build(&input, &output, &BuildOptions::default()).unwrap();
    let router = Router::open(output).unwrap().with_metric(Metric::Distance).unwrap();
    assert_eq!(router.info().timestamp.as_deref(), Some("2024-03-02T07:30:00Z"));
}

//! Durations: speeds, traffic signals, turns and ferries.

use wayline::{BuildOptions, DrivingSide};
use wayline_tests::{AsciiMap, NO_ROUTE, assert_near};

use crate::create_bypass;

fn create_nodes_spanning_1_km() -> AsciiMap {
    AsciiMap::with_scale(250.0, "a-m-b")
}

#[test]
fn car_speed_is_80_percent_of_maxspeed() {
    let cases = [
        ("primary", 65.0),
        ("primary maxspeed=50", 40.0),
        ("primary maxspeed=50~mph", 64.4),
        ("primary maxspeed=DE:urban", 40.0),
        ("primary maxspeed=100 maxspeed:forward=30", 24.0),
        ("primary maxspeed=100 maxspeed:backward=30", 80.0),
        ("primary maxspeed=0", 65.0),
        ("primary maxspeed=-30", 65.0),
        ("primary maxspeed=9999", 65.0),
        ("primary maxspeed=brisk", 65.0),
        ("primary surface=cobblestone", 30.0),
        ("motorway maxspeed=none", 112.0),
        ("residential maxspeed=none", 25.0),
    ];
    for (tags, expected) in cases {
        let speed_kmh = 3600.0
            / create_nodes_spanning_1_km()
                .add_ways("amb", &format!("highway={tags}"))
                .build_car()
                .get_duration_s("ab");
        assert!((speed_kmh - expected).abs() < 0.5, "{tags}: {speed_kmh} km/h");
    }
}

#[test]
fn traffic_signals_delay_only_their_direction() {
    for ways in ["amb", "am mb"] {
        let street = create_nodes_spanning_1_km().add_streets(ways);
        let get_delays_s = |tags| {
            let (without_signals, with_signals) =
                (street.build_car(), street.clone().tag_node('m', tags).build_car());
            ["ab", "ba"].map(|stops| {
                (with_signals.get_duration_s(stops) - without_signals.get_duration_s(stops)).round()
            })
        };
        assert_eq!(get_delays_s("highway=traffic_signals"), [4.0, 4.0]);
        assert_eq!(
            get_delays_s("highway=traffic_signals traffic_signals:direction=forward"),
            [4.0, 0.0]
        );
    }
}

fn create_crossroads() -> AsciiMap {
    let diagram = "
          n
          |
        w-x-e
          |
          s";
    AsciiMap::new(diagram).add_streets("sxn wxe")
}

#[test]
fn turn_delay_is_greater_across_oncoming_traffic() {
    for (side, left_delay_s, right_delay_s) in
        [(DrivingSide::Right, 6.25, 3.75), (DrivingSide::Left, 3.75, 6.25)]
    {
        let car_map = create_crossroads().build(&BuildOptions::default().driving_side(side));
        assert_near(car_map.get_duration_s("sn"), 28.8, 0.05);
        assert_near(
            car_map.get_duration_s("sw") - car_map.get_duration_s("sn"),
            left_delay_s,
            0.05,
        );
        assert_near(
            car_map.get_duration_s("se") - car_map.get_duration_s("sn"),
            right_delay_s,
            0.05,
        );
    }
    let foot_map = create_crossroads().build_foot();
    assert_near(foot_map.get_duration_s("sw"), foot_map.get_duration_s("sn"), 0.05);
}

#[test]
fn u_turn_takes_30_seconds() {
    let car_map = create_crossroads().build_car();
    assert_near(car_map.get_duration_s("sxs") - car_map.get_duration_s("sn"), 30.0, 0.05);
}

#[test]
fn ferry_duration_includes_five_minutes_for_boarding() {
    let cases = [("01:15", 4500.0), ("1:15:30", 4530.0), ("75", 4500.0), ("PT10M", 600.0)];
    // The shorter crossing implies a speed far below 1 km/h.
    for cell_size_m in [5.0, 5000.0] {
        let terminals = AsciiMap::with_scale(cell_size_m, "ab---cd").add_streets("ab cd");
        for (duration, crossing_s) in cases {
            let ascii_map =
                terminals.clone().add_ways("bc", &format!("route=ferry duration={duration}"));
            for map in [ascii_map.build_car(), ascii_map.build_bike(), ascii_map.build_foot()] {
                assert_near(
                    map.query_route("ad").unwrap().legs[0].edges[1].duration_s,
                    crossing_s + 300.0,
                    0.05,
                );
            }
        }
    }
}

#[test]
fn passenger_ferry_excludes_cars() {
    let ascii_map =
        AsciiMap::new("ab---cd").add_streets("ab cd").add_ways("bc", "route=ferry foot=yes");
    assert_eq!(ascii_map.build_car().get_node_path("ad"), NO_ROUTE);
    ascii_map.build_foot().assert_routes("abcd");
}

#[test]
fn ferry_is_used_only_if_faster() {
    create_bypass()
        .add_ways("bmc", "route=ferry duration=00:01")
        .build_car()
        .assert_routes("abmcd");
    create_bypass()
        .add_ways("bmc", "route=ferry duration=00:30")
        .build_car()
        .assert_routes("abefcd");
}

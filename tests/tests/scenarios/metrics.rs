//! The time and distance metrics.

use wayline::{BuildOptions, Metric};
use wayline_tests::{AsciiMap, BuiltMap};

use crate::create_bypass;

fn build_with_distance_metric(ascii_map: &AsciiMap) -> BuiltMap {
    ascii_map.build(&BuildOptions::default().metric(Metric::Distance))
}

#[test]
fn each_metric_minimises_its_own_quantity() {
    let ascii_map = create_bypass().add_tagged_streets("bmc", "maxspeed=3");
    let (fastest, shortest) = (ascii_map.build_car(), build_with_distance_metric(&ascii_map));
    fastest.assert_routes("abefcd");
    shortest.assert_routes("abmcd");
    let (fastest, shortest) =
        (fastest.query_route("ad").unwrap(), shortest.query_route("ad").unwrap());
    assert_eq!((fastest.cost, shortest.cost), (fastest.duration_s, shortest.distance_m));
    assert!(fastest.duration_s < shortest.duration_s && shortest.distance_m < fastest.distance_m);
}

#[test]
fn distance_metric_obeys_access_one_ways_and_restrictions() {
    build_with_distance_metric(&create_bypass().add_tagged_streets("bmc", "access=destination"))
        .assert_routes("abefcd abm");
    build_with_distance_metric(&create_bypass().add_tagged_streets("bmc", "oneway=yes"))
        .assert_routes("abmcd dcfeba");
    let restricted = create_bypass()
        .add_streets("bmc")
        .add_restriction("ab > b > bmc", "restriction=no_straight_on");
    build_with_distance_metric(&restricted).assert_routes("abefcd dcmba");
}

#[test]
fn same_path_has_equal_duration_and_distance_under_both_metrics() {
    let ascii_map = create_bypass().add_streets("bmc").tag_node('m', "barrier=gate");
    let (fastest, shortest) = (
        ascii_map.build_car().query_route("ad").unwrap(),
        build_with_distance_metric(&ascii_map).query_route("ad").unwrap(),
    );
    assert_eq!(
        [fastest.distance_m, fastest.duration_s],
        [shortest.distance_m, shortest.duration_s]
    );
    assert_eq!(fastest.legs[0].edges, shortest.legs[0].edges);
}

//! The options for trucks and for the stops of deliveries.

use serde_json::{Value, json};

use super::Server;
use crate::deliveries::{CORNER, DEPOT, FARM, HOUSE, build_depot_map};

#[test]
fn truck_in_the_url_obeys_limits_on_a_car_map() {
    let server = Server::start(&build_depot_map(), "depot.wayline");
    server.get_ok(&format!("/route/v1/car/{DEPOT};{FARM}"));
    let target = format!("/route/v1/truck/{DEPOT};{FARM}");
    let error = server.get(&target).parse_json();
    assert_eq!(error["code"], "NoRoute");
    assert!(error["detail"].as_str().unwrap().contains("way 12"), "{error}");
    assert_eq!(error["cause"]["type"], "VehicleLimit");
    assert_eq!(error["cause"]["coordinate"], 1);
    let reply = server.get_ok(&format!("{target}?stop_at_limits=true"));
    assert_eq!(reply["waypoints"][1]["location"], json!([4.412, 50.8]));

    let trip =
        server.get_ok(&format!("/trip/v1/truck/{DEPOT};{FARM};{HOUSE}?skip_unreachable=true"));
    assert_eq!(trip["waypoints"][1], Value::Null);
    assert_eq!(trip["waypoints"][2]["waypoint_index"], 1);
}

#[test]
fn coordinate_prefers_streets_and_its_own_street() {
    let server = Server::start(&build_depot_map(), "depot.wayline");
    let get_end_way = |end: &str, options: &str| {
        let mut reply = server.get_ok(&format!("/route/v1/car/{DEPOT};{end}?{options}"));
        reply["waypoints"][1]["way_id"].take()
    };
    assert_eq!([get_end_way(HOUSE, ""), get_end_way(HOUSE, "snapping=any")], [10, 14]);
    assert_eq!([get_end_way(CORNER, ""), get_end_way(CORNER, "streets=;Noordstraat")], [10, 11]);
}

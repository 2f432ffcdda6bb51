//! Times of departure and arrival.

use super::Server;
use crate::deliveries::{DEPOT, FARM, HOUSE};
use crate::times::build_timed_map;

#[test]
fn services_take_a_time() {
    let server = Server::start(&build_timed_map(), "depot.wayline --weekly-speeds week.csv");
    let target = format!("/route/v1/car/{DEPOT};{HOUSE};{FARM}");
    // The `+` is not escaped.
    let reply = server.get_ok(&format!("{target}?depart_at=2027-03-02T13:00+02:00&dwell=7200"));
    let route = &reply["routes"][0];
    assert_eq!(route["departure_time"], "2027-03-02T12:00:00+01:00");
    assert!(route["legs"][1]["departure_time"].as_str().unwrap().contains("T14:0"), "{route}");

    let error = server.get(&format!("{target}?arrive_by=2027-03-02T23:00")).parse_json();
    assert_eq!(error["code"], "NoRoute");
    assert!(error["detail"].as_str().unwrap().contains("at this time"), "{error}");
    assert_eq!(error["cause"]["type"], "ClosedAtTime");
    assert_eq!(
        server.get(&format!("{target}?depart_at=soon")).parse_json()["code"],
        "InvalidOptions"
    );

    let [rush_hour_s, noon_s] = ["08:00", "12:00"].map(|time| {
        let reply =
            server.get_ok(&format!("/table/v1/car/{DEPOT};{FARM}?depart_at=2027-03-02T{time}"));
        reply["durations"][0][1].as_f64().unwrap()
    });
    assert!(rush_hour_s > noon_s + 60.0, "{rush_hour_s} {noon_s}");
}

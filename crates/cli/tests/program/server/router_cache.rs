//! The cache of routers for the changes in requests.

use super::{A, B, Server, build_city_map};

#[test]
fn equivalent_concurrent_requests_derive_one_router() {
    let server = Server::start(&build_city_map(), "city.wayline");
    std::thread::scope(|scope| {
        for options in ["exclude=toll,tunnel", "exclude=tunnel,toll,tunnel"].repeat(4) {
            scope.spawn(|| server.get_route(options));
        }
    });
    server.get_route("");
    let series = ["cache_misses_total", "cache_hits_total", "cache_entries"];
    assert_eq!(series.map(|name| server.get_metric(name)), [1, 7, 1]);
}

#[test]
fn errors_are_not_cached() {
    let server = Server::start(&build_city_map(), "city.wayline");
    for _ in 0..2 {
        let response = server.get(&format!("/route/v1/car/{A};{B}?close_way=1"));
        assert_eq!(response.parse_json()["code"], "InvalidValue");
    }
    assert_eq!(["cache_misses_total", "cache_entries"].map(|name| server.get_metric(name)), [2, 0]);
}

#[test]
fn unique_options_stay_within_the_budget_and_evict_no_repeated_option() {
    let server = Server::start(&build_city_map(), "city.wayline --cache-memory 4");
    let expected = server.get_route("exclude=tunnel");
    assert_eq!(server.get_route("exclude=tunnel"), expected);
    for index in 10..50 {
        server.get_route(&format!("height=1.{index}"));
    }
    assert_eq!(server.get_route("exclude=tunnel"), expected);
    assert_eq!(server.get_metric("cache_hits_total"), 2);
    assert!(server.get_metric("cache_bytes") <= 4 << 20);
}

//! Serving a corrupt map file, with and without checksum verification.

use super::{A, B, Server, build_city_map};

#[test]
fn corrupt_map_is_rejected_at_startup_or_returns_500_if_unverified() {
    let cli = build_city_map();
    let mut bytes = cli.read_file("city.wayline");
    // The last third is part of the hierarchies, so snapping succeeds and the search fails.
    let start = bytes.len() / 3 * 2;
    bytes[start..].fill(0xfe);
    cli.write_file("city.wayline", bytes);
    cli.assert_fails("serve city.wayline --port 0", 1, &["city.wayline", "checksum"]);

    let [_, stderr] =
        cli.run_command(&format!("route city.wayline --no-verify --from {A} --to {B}"), 1);
    assert!(stderr.starts_with("error: the map is damaged"), "{stderr}");

    let server = Server::start(&cli, "city.wayline --no-verify");
    for service in ["route", "table", "trip", "route"] {
        let response = server.get(&format!("/{service}/v1/car/{A};{B}"));
        let message = response.parse_json()["message"].to_string();
        assert!(response.status == 500 && message.contains("damaged"), "{service}: {message}");
    }
    server.get_ok("/health");
}

//! The `Origin` and `Host` policy.

use super::Server;
use crate::CliHarness;

/// Returns the `Access-Control-Allow-Origin` header for `origin`, and asserts that it is equal
/// for a success, an error and a preflight response.
fn get_allowed_origin(server: &Server, origin: &str) -> Option<String> {
    let [success, error, preflight] =
        ["GET /maps", "GET /nothing", "OPTIONS /route/v1/car"].map(|request_line| {
            let head = server.send_request(request_line, &format!("Origin: {origin}\r\n"), "").head;
            head.lines()
                .find_map(|line| Some(line.strip_prefix("access-control-allow-origin: ")?.into()))
        });
    assert!(success == error && success == preflight, "{origin}");
    success
}

fn get_status(server: &Server, host: &str) -> u16 {
    server.send_request("GET /maps", &format!("Host: {host}\r\n"), "").status
}

#[test]
fn loopback_server_allows_only_loopback_origins_and_hosts() {
    let server = Server::start(&CliHarness::new(), "town.osm");
    for host in ["localhost:3000", "app.localhost", "127.0.0.1:8080", "127.1.2.3", "[::1]:80"] {
        let origin = format!("http://{host}");
        assert_eq!(get_allowed_origin(&server, &origin), Some(origin));
        assert_eq!(get_status(&server, host), 200, "{host}");
    }
    for host in ["example.org", "localhost.example.org", "127.0.0.1.example.org", "notlocalhost"] {
        assert_eq!(get_allowed_origin(&server, &format!("https://{host}")), None);
        assert_eq!(get_status(&server, host), 403, "{host}");
    }
    assert_eq!(get_allowed_origin(&server, "null"), None);
    let response = server.send_request("GET /", "Host: example.org:5000\r\n", "").parse_json();
    assert!(
        response["message"].as_str().unwrap().ends_with("--allow-host example.org"),
        "{response}"
    );
}

#[test]
fn allow_options_add_origins_and_hosts() {
    let cli = CliHarness::new();
    let options = "--allow-origin https://app.example.org/ --allow-host Routes.example.org";
    let server = Server::start(&cli, &format!("town.osm {options}"));
    assert!(get_allowed_origin(&server, "https://app.example.org").is_some());
    assert!(get_allowed_origin(&server, "http://app.example.org").is_none());
    let hosts = ["routes.example.org:443", "localhost", "app.example.org"];
    assert_eq!(hosts.map(|host| get_status(&server, host)), [200, 200, 403]);

    let server = Server::start(&cli, "town.osm --allow-origin * --allow-host *");
    assert_eq!(get_allowed_origin(&server, "https://example.org").as_deref(), Some("*"));
    assert_eq!(get_status(&server, "example.org"), 200);

    cli.assert_fails("serve town.osm --allow-origin example.org", 2, &["scheme"]);
    cli.assert_fails("serve town.osm --allow-host example.org:80", 2, &["port"]);
}

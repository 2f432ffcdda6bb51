//! Map selection, metrics, logging, startup, reloads and shutdown.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;

use super::{A, B, Server, build_city_map};
use crate::CliHarness;

const TOWN_ROUTE_TARGET: &str = "/route/v1/car/-58.4,-34.6;-58.39,-34.61";

#[test]
fn profile_path_segment_selects_the_map() {
    let cli = build_city_map();
    cli.run_command("build city.osm.pbf --profile foot", 0);
    let server = Server::start(&cli, "city.wayline city.foot.wayline town.osm --height 2");
    let get_mode = |profile: &str| {
        let mut response =
            server.get(&format!("/route/v1/{profile}/{A};{B}?steps=true")).parse_json();
        let mode = response.pointer_mut("/routes/0/legs/0/steps/0/mode").map(Value::take);
        mode.unwrap_or_else(|| response["code"].take())
    };
    assert_eq!(["car", "driving", "city"].map(get_mode), ["driving"; 3]);
    assert_eq!(["foot", "walking", "city.foot"].map(get_mode), ["walking"; 3]);
    assert_eq!(["town", "bike", "other"].map(get_mode), ["NoSegment", "InvalidUrl", "InvalidUrl"]);
}

#[test]
fn precontracted_exclusion_gives_the_same_routes_with_ch() {
    let cli = build_city_map();
    let [default_server, precontracted_server] = ["", "--exclusion tunnel,toll"]
        .map(|arguments| Server::start(&cli, &format!("city.wayline {arguments}")));
    for options in ["", "exclude=toll", "exclude=toll,tunnel", "exclude=tunnel,unpaved,toll"] {
        assert_eq!(default_server.get_route(options), precontracted_server.get_route(options));
    }
    let get_last_algorithm = |server: &Server| {
        let mut response = server.get_ok(&format!("/explore/v1/car/{A};{B}?exclude=toll,tunnel"));
        response["trials"].as_array_mut().unwrap().pop().unwrap()["algorithm"].take()
    };
    assert_eq!([&default_server, &precontracted_server].map(get_last_algorithm), ["cch", "ch"]);
}

#[test]
fn metrics_count_requests_and_logs_omit_coordinates() {
    let mut server = Server::start(&CliHarness::new(), "town.osm --log-requests");
    assert!(server.address.starts_with("127.0.0.1:"));
    server.get_ok("/health");
    let metrics = String::from_utf8(server.get("/metrics").body).unwrap();
    for series in [
        r#"wayline_requests_total{service="trip",code="Timeout"}"#,
        r#"wayline_request_duration_seconds_count{service="roads"}"#,
        r#"wayline_reloads_total{outcome="failed"}"#,
    ] {
        assert!(metrics.contains(&format!("{series} 0\n")), "{metrics}");
    }
    server.get_ok(TOWN_ROUTE_TARGET);
    server.get("/route/v1/car/12.3456,0;0,0");
    let log_line = server.wait_for_log("route NoSegment");
    let metrics = String::from_utf8(server.get("/metrics").body).unwrap();
    assert!(!log_line.contains("12.3456") && !metrics.contains("12.3456"));
    assert!(
        metrics.contains("wayline_requests_total{service=\"route\",code=\"Ok\"} 1\n"),
        "{metrics}"
    );
    assert!(
        metrics.contains("wayline_request_duration_seconds_count{service=\"route\"} 2\n"),
        "{metrics}"
    );
}

#[test]
fn requests_do_not_block_on_an_unread_log() {
    // These requests log twice as many bytes as a pipe buffer holds.
    let server = Server::start(&CliHarness::new(), "town.osm --log-requests");
    for _ in 0..2_500 {
        server.get_ok("/nearest/v1/car/-58.4,-34.6");
    }
}

#[cfg(unix)]
#[test]
fn connections_are_refused_until_the_maps_are_loaded() {
    let cli = CliHarness::new();
    let fifo = cli.directory.path().join("speeds.csv");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let arguments = format!("serve town.osm --speeds speeds.csv --port {}", address.port());
    let mut process = cli.build_command(&arguments).spawn().unwrap();

    // Opening blocks until the server reads the speeds, which it does after binding its port.
    let _speeds = std::fs::File::options().write(true).open(fifo).unwrap();
    let outcome = TcpStream::connect(address).map(drop).map_err(|error| error.kind());
    process.kill().and_then(|()| process.wait()).unwrap();
    assert_eq!(outcome, Err(std::io::ErrorKind::ConnectionRefused));
}

#[test]
fn pending_request_bodies_do_not_block_other_requests() {
    let server = Server::start(&CliHarness::new(), "town.osm");
    let headers = "Content-Type: application/json\r\nTransfer-Encoding: chunked\r\n";
    let start_request = |_| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        write!(stream, "POST /nearest/v1/car HTTP/1.1\r\n{headers}Expect: 100-continue\r\n\r\n")
            .unwrap();
        stream.read_exact(&mut [0; 12]).unwrap();
        stream
    };
    let _pending_streams = Vec::from_iter((0..100).map(start_request));
    let chunks = "f\r\n{\"coordinates\":\r\n10\r\n[[-58.4,-34.6]]}\r\n0\r\n\r\n";
    assert_eq!(
        server.send_request("POST /nearest/v1/car", headers, chunks).parse_json()["code"],
        "Ok"
    );
}

#[cfg(unix)]
mod signals {
    use std::process::Command;
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    fn send_signal(server: &Server, name: &str) {
        let command = format!("kill -{name} {}", server.process.id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    #[test]
    fn sighup_reloads_files_only_if_they_are_valid() {
        let cli = build_city_map();
        cli.run_command("build town.osm", 0);
        cli.write_file("speeds.csv", "way_id,speed_kmh\n10,10\n");
        let mut server = Server::start(&cli, "town.wayline --speeds speeds.csv");
        let get_duration_s = |server: &Server| {
            server.get_ok(TOWN_ROUTE_TARGET)["routes"][0]["duration"].as_f64().unwrap()
        };
        let slow_duration_s = get_duration_s(&server);

        cli.write_file("speeds.csv", "way_id,speed_kmh\n10,fast\n");
        send_signal(&server, "HUP");
        assert!(server.wait_for_log("not reloaded").contains("speeds.csv"));
        assert_eq!(get_duration_s(&server), slow_duration_s);

        cli.write_file("speeds.csv", "way_id,speed_kmh\n10,100\n");
        send_signal(&server, "HUP");
        server.wait_for_log("reloaded");
        let fast_duration_s = get_duration_s(&server);
        assert!(fast_duration_s < slow_duration_s - 250.0);

        // This overwrites the file in place, as `cp` does.
        cli.write_file("town.wayline", &cli.read_file("city.wayline")[..5000]);
        send_signal(&server, "HUP");
        assert!(server.wait_for_log("not reloaded").contains("town.wayline"));
        cli.write_file("town.wayline", cli.read_file("city.wayline"));
        assert_eq!(get_duration_s(&server), fast_duration_s);
        send_signal(&server, "HUP");
        server.wait_for_log("reloaded");
        server.get_route("");
    }

    #[test]
    fn reload_drops_no_requests() {
        let cli = build_city_map();
        let (server, is_done) =
            (Server::start(&cli, "city.wayline --mmap"), AtomicBool::new(false));
        let expected = server.get_route("exclude=tunnel");
        std::thread::scope(|scope| {
            let client = scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    assert_eq!(server.get_route("exclude=tunnel"), expected);
                }
            });
            for count in 1..=5 {
                send_signal(&server, "HUP");
                let line = format!("wayline_reloads_total{{outcome=\"done\"}} {count}");
                while !client.is_finished()
                    && !String::from_utf8_lossy(&server.get("/metrics").body).contains(&line)
                {
                }
            }
            is_done.store(true, Ordering::Relaxed);
        });
    }

    #[test]
    fn in_flight_request_completes_after_sigterm() {
        let mut server = Server::start(&CliHarness::new(), "town.osm");
        let (mut stream, body) =
            (TcpStream::connect(&server.address).unwrap(), r#"{"coordinates":[[-58.4,-34.6]]}"#);
        let headers = format!(
            "Content-Type: application/json\r\nContent-Length: {}\r\nExpect: 100-continue",
            body.len()
        );
        write!(stream, "POST /nearest/v1/car HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n\r\n")
            .unwrap();
        stream.read_exact(&mut [0; 12]).unwrap();
        send_signal(&server, "TERM");
        server.wait_for_log("finishing");

        let mut response = String::new();
        stream
            .write_all(body.as_bytes())
            .and_then(|()| stream.read_to_string(&mut response))
            .unwrap();
        assert!(response.contains("Calle Ñandú"), "{response}");
        assert!(server.process.wait().unwrap().success());
    }
}

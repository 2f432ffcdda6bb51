//! `wayline serve`, tested over raw TCP sockets so that assertions see every byte of a response.

mod access;
mod corrupt_map;
mod deliveries;
mod elevation;
mod errors;
mod live_speeds;
mod navigation;
mod operation;
mod osrm_clients;
mod other_services;
mod page;
mod profiles;
mod response_size;
mod router_cache;
mod services;
mod startup_changes;
mod times;

use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Stdio};

use serde_json::Value;

use crate::{CliHarness, HELSINKI_PBF};

/// `A`, `B` and `C` are `lon,lat` coordinates in Helsinki that are mutually reachable by car.
const A: &str = "24.941,60.166";
const B: &str = "24.952,60.1741";
const C: &str = "24.949,60.167";

/// A `wayline serve` process on a free port, which is killed on drop.
struct Server {
    process: Child,
    log: Lines<BufReader<ChildStderr>>,
    address: String,
}

struct Response {
    status: u16,
    /// The status line and headers, in lower case.
    head: String,
    body: Vec<u8>,
}

impl Response {
    fn parse_json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

/// Returns a harness with `city.wayline`, a car map of Helsinki.
fn build_city_map() -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("city.osm.pbf", HELSINKI_PBF);
    cli.run_command("build city.osm.pbf", 0);
    cli
}

impl Server {
    fn start(cli: &CliHarness, arguments: &str) -> Self {
        let mut command = cli.build_command(&format!("serve --port 0 {arguments}"));
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(process.stderr.take().unwrap()).lines();
        let mut server = Self { process, log, address: String::new() };
        server.address = server.wait_for_log("listening").split_once("http://").unwrap().1.into();
        server
    }

    /// Blocks until the server logs a line that contains `phrase`, and returns that line.
    fn wait_for_log(&mut self, phrase: &str) -> String {
        let mut lines = self.log.by_ref().map(Result::unwrap).inspect(|line| println!("{line}"));
        lines
            .find(|line| line.contains(phrase))
            .expect("the server's log ended before a line contained `phrase`")
    }

    /// Sends a request and returns its response. `method_and_target` is the request line without
    /// the HTTP version. Each of the additional `headers` must end in CRLF.
    fn send_request(&self, method_and_target: &str, headers: &str, body: &str) -> Response {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let host = if headers.contains("Host:") { "" } else { "Host: localhost\r\n" };
        write!(
            stream,
            "{method_and_target} HTTP/1.1\r\n{host}Connection: close\r\n{headers}\r\n{body}"
        )
        .unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let body =
            bytes.split_off(bytes.windows(4).position(|window| window == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(bytes).unwrap().to_lowercase();
        assert!(
            body.is_empty() || head.contains(&format!("content-length: {}\r\n", body.len())),
            "{head}"
        );
        Response { status: head[9..12].parse().unwrap(), head, body }
    }

    fn get(&self, target: &str) -> Response {
        self.send_request(&format!("GET {target}"), "", "")
    }

    fn post(&self, target: &str, body: &str) -> Response {
        let headers = format!(
            "Content-Type: application/json; charset=utf-8\r\nContent-Length: {}\r\n",
            body.len()
        );
        self.send_request(&format!("POST {target}"), &headers, body)
    }

    /// Sends a GET request, asserts status 200 and code `Ok`, and returns the JSON body.
    #[track_caller]
    fn get_ok(&self, target: &str) -> Value {
        let response = self.get(target);
        let json = response.parse_json();
        assert_eq!((response.status, &json["code"]), (200, &"Ok".into()), "{target}: {json}");
        json
    }

    /// Returns the value of `series` in `/metrics`. `series` omits the prefix `wayline_`.
    #[track_caller]
    fn get_metric(&self, series: &str) -> u64 {
        let metrics = String::from_utf8(self.get("/metrics").body).unwrap();
        let prefix = format!("wayline_{series} ");
        metrics.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap().parse().unwrap()
    }

    /// Returns the first route from `A` to `B`, with the query string `options`.
    #[track_caller]
    fn get_route(&self, options: &str) -> Value {
        self.get_ok(&format!("/route/v1/driving/{A};{B}?{options}"))["routes"][0].take()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

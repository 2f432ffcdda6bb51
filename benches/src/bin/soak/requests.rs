//! Generates the requests of a soak test.

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use serde_json::{Value, json};
use wayline::{LonLat, Router};
use wayline_benches::sample;
use wayline_graph::file::{Checksums, MapFile};

use crate::inputs::ADDED_PROFILE;

/// The request kind whose response exceeds the socket buffers, so that a slow reader blocks the
/// server's writes.
pub const LARGE_TABLE_KIND: &str = "large table";
/// The number of distinct profiles in request bodies.
const PROFILE_COUNT: usize = 4;
/// Times in and outside the hours of the weekly speeds, in two weeks. They are decades ahead, so that
/// no response depends on the age of the current speeds.
const TIMES: [&str; 4] =
    ["2060-03-02T07:20", "2060-03-02T08:45", "2060-03-06T23:00", "2060-07-06T09:30"];

/// A serialised HTTP request.
pub struct Request {
    pub kind: &'static str,
    pub text: String,
}

/// A request before its serialisation.
struct RequestSpec {
    kind: &'static str,
    service: &'static str,
    profile: &'static str,
    points: Vec<LonLat>,
    query: String,
    /// The options of a POST, or `None` for a GET.
    body: Option<Value>,
}

/// Returns seeded random requests of every kind for the roads of `map`.
pub fn generate_requests(map: &Path) -> Result<Vec<Request>> {
    let (file, router) = (MapFile::open(map, Checksums::Skip)?, Router::open(map)?);
    let mut rng = Rng::with_seed(1);
    let mut sample_points =
        |count| sample::generate_positions(&file.map().network.roads, count, &mut rng);
    let mut requests = Vec::new();
    for round in 0..100 {
        let endpoints = sample_points(2);
        let Ok(route) = router.route(endpoints[0], endpoints[1]) else { continue };
        let (geometry, way_ids) = (&route.geometry, route.way_ids());
        let Some(way_id) = way_ids.get(way_ids.len() / 2) else { continue };
        let LonLat { lon, lat } = geometry[geometry.len() / 2];
        let area = [(-1e-3, -1e-3), (1e-3, -1e-3), (0.0, 1e-3)]
            .map(|(east, north)| LonLat::new(lon + east, lat + north));
        let trace = Vec::from_iter(geometry.iter().step_by(4).take(100).copied());
        let [depart_at, arrive_by] =
            ["depart_at", "arrive_by"].map(|name| format!("{name}={}", TIMES[round % TIMES.len()]));

        let create_spec = |kind, service, points, query: &str| {
            let body = (query.is_empty() && round % 3 == 0).then(|| json!({}));
            RequestSpec { kind, service, profile: "car", points, query: query.into(), body }
        };
        let create_route = |kind, query: &str| create_spec(kind, "route", endpoints.clone(), query);
        let profile = create_profile(round % PROFILE_COUNT);
        let mut specs = vec![
            create_route("route", ""),
            create_spec(
                "steps",
                "route",
                sample_points(3),
                "steps=true&overview=full&annotations=true",
            ),
            create_route("alternatives", "alternatives=3"),
            create_route("closure", &format!("close_way={way_id}")),
            create_route("area", &format!("avoid_area={}", format_coordinates(&area))),
            create_route("vehicle", "exclude=toll,motorway&height=3.8"),
            RequestSpec { profile: "truck", ..create_route("built-in profile", "") },
            RequestSpec { profile: ADDED_PROFILE.0, ..create_route("added profile", "") },
            RequestSpec {
                body: Some(json!({"profile": profile, "details": ["surface"]})),
                ..create_route("profile in the body", "")
            },
            create_route("departure", &depart_at),
            create_route("arrival", &arrive_by),
            RequestSpec {
                profile: ADDED_PROFILE.0,
                ..create_route("departure with a profile", &depart_at)
            },
            create_spec("nearest", "nearest", sample_points(1), "number=3"),
            create_spec("table", "table", sample_points(30), ""),
            create_spec("changed table", "table", sample_points(4), "exclude=tunnel"),
            create_spec("timed table", "table", sample_points(4), &depart_at),
            create_spec("match", "match", trace, ""),
            create_spec("trip", "trip", sample_points(12), ""),
            create_spec("isochrone", "isochrone", sample_points(1), "metres=1000,3000"),
            create_spec(
                "timed isochrone",
                "isochrone",
                sample_points(1),
                &format!("minutes=3&inbound=true&{arrive_by}"),
            ),
        ];
        if round % 50 == 0 {
            let query = "annotations=duration,distance";
            specs.push(create_spec(LARGE_TABLE_KIND, "table", sample_points(700), query));
        }
        let encoding = ["identity", "gzip"][round % 2];
        requests.extend(specs.into_iter().map(|spec| spec.into_request(encoding)));
    }
    Ok(requests)
}

/// Returns a profile that is different for each `index`.
fn create_profile(index: usize) -> Value {
    let rule = json!({"when": {"@class": "residential"}, "cost_factor": 2 + index});
    json!({"base": "car", "rules": [rule]})
}

impl RequestSpec {
    fn into_request(self, encoding: &str) -> Request {
        let Self { kind, service, profile, points, query, body } = self;
        let headers = format!("Host: localhost\r\nAccept-Encoding: {encoding}\r\n");
        let text = if let Some(mut body) = body {
            body["coordinates"] =
                points.iter().map(|point| json!([point.lon, point.lat])).collect();
            let body = body.to_string();
            format!(
                "POST /{service}/v1/{profile} HTTP/1.1\r\n{headers}\
                 Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
        } else {
            let points = format_coordinates(&points);
            format!("GET /{service}/v1/{profile}/{points}?{query} HTTP/1.1\r\n{headers}\r\n")
        };
        Request { kind, text }
    }
}

fn format_coordinates(points: &[LonLat]) -> String {
    Vec::from_iter(points.iter().map(ToString::to_string)).join(";")
}

//! Error responses to invalid requests, and startup errors.

use super::{A, B, Response, Server, build_city_map};
use crate::CliHarness;

#[track_caller]
fn assert_error_response(response: &Response, status: u16, code: &str, phrase: &str) {
    let (json, text) = (response.parse_json(), String::from_utf8_lossy(&response.body));
    assert!(
        response.status == status && json["code"] == code && text.contains(phrase),
        "{code}, {phrase}: {text}"
    );
}

#[test]
fn invalid_url_returns_an_error_code_and_the_cause() {
    let server =
        Server::start(&build_city_map(), "city.wayline --max-route-points 3 --max-table-cells 8");
    for (target, code, phrase) in [
        ("/route", "InvalidUrl", "/SERVICE/v1/PROFILE"),
        ("/route/v1/car", "InvalidUrl", "no coordinates"),
        ("/route/v1/foot/A;B", "InvalidUrl", "city (car)"),
        ("/foo/v1/car/A;B", "InvalidService", "Service foo not found!"),
        ("/tile/v1/car/A;B", "NotImplemented", "tile"),
        ("/match/v1/car/A", "InvalidOptions", "at least two"),
        ("/match/v1/car/A;B?timestamps=9;8", "InvalidValue", "monotonically"),
        ("/match/v1/car/A;B?timestamps=9", "InvalidOptions", "timestamps"),
        ("/match/v1/car/0,0;0,1", "NoSegment", "any coordinate"),
        ("/trip/v1/car/A;0,0", "NoSegment", "coordinate 1"),
        ("/isochrone/v1/car/A", "InvalidOptions", "one of minutes"),
        ("/isochrone/v1/car/A?minutes=-1", "InvalidOptions", "above 0"),
        ("/isochrone/v1/car/A;B?minutes=1", "TooBig", "coordinates"),
        ("/route/v2/car/A;B", "InvalidVersion", "v1"),
        ("/route/v1/car/A;", "InvalidQuery", "coordinates must be"),
        ("/route/v1/car/A;nan,1", "InvalidQuery", "coordinates must be"),
        ("/route/v1/car/polyline(~~~~~~~~~~~~~~~~~~)", "InvalidQuery", "coordinates must be"),
        ("/route/v1/car/A;B?steps=1", "InvalidQuery", "steps must be a boolean"),
        ("/route/v1/car/A;B?close_ways=1", "InvalidQuery", "did you mean close_way?"),
        ("/route/v1/car/A;B?sources=0", "InvalidQuery", "not an option of route"),
        ("/route/v1/car/A", "InvalidOptions", "at least two"),
        (
            "/route/v1/car/A;B?radiuses=1",
            "InvalidOptions",
            "radiuses size 1 does not match coordinate size 2",
        ),
        ("/route/v1/car/A;B?bearings=361,0;", "InvalidOptions", "0 to 360"),
        ("/table/v1/car/A;B?sources=2", "InvalidOptions", "index 2"),
        ("/table/v1/car/A;B?scale_factor=0", "InvalidOptions", "scale_factor must be > 0"),
        ("/table/v1/car/A;200,0", "InvalidOptions", "Coordinates are invalid"),
        ("/nearest/v1/car/A?number=0", "InvalidOptions", "number"),
        ("/route/v1/car/A;200,0", "InvalidValue", "Invalid coordinate value."),
        ("/route/v1/car/A;B?exclude=tolls", "InvalidValue", "toll, motorway"),
        ("/route/v1/car/A;B?close_way=7", "InvalidValue", "way 7"),
        ("/route/v1/car/A;B?close_street=Unionkatu", "InvalidValue", "Unioninkatu"),
        ("/route/v1/car/A;B?height=-1", "InvalidValue", "height"),
        ("/route/v1/car/A;B?avoid_area=A;B", "InvalidValue", "area"),
        ("/route/v1/car/A;B;A?waypoints=0;1", "InvalidValue", "First and last"),
        ("/route/v1/car/A;60.17,24.95", "NoSegment", "swapped"),
        (
            "/table/v1/car/A;B;0,0?sources=0&destinations=2&radiuses=;;35000",
            "NoSegment",
            r#"segment for coordinate 2""#,
        ),
        ("/table/v1/car/0,0;0,1", "NoSegment", "coordinate 0"),
        ("/table/v1/car/A;0,0;60.17,24.95?sources=0", "NoSegment", "swapped"),
        ("/route/v1/car/A;B?radiuses=-2;", "InvalidQuery", "unlimited"),
        ("/search/v1/car?query=a&limit=-1", "InvalidQuery", "limit must be a count"),
        ("/route/v1/car/A;B?height=3&units=feet", "InvalidQuery", "units is invalid"),
        ("/route/v1/car/A;B?approach=left", "InvalidQuery", "approach is invalid"),
        ("/route/v1/car/A;B?format=flatbuffers", "InvalidQuery", "format must be json"),
        ("/route/v1/car/A;B;A;B", "TooBig", "entries 4 is higher than current maximum (3)"),
        ("/route/v1/car/A;B?alternatives=4", "TooBig", "alternatives"),
        ("/nearest/v1/car/A?number=101", "TooBig", "results"),
        ("/table/v1/car/A;B;A", "TooBig", "Too many table coordinates"),
        ("/nearest/v1/car/-155,-60", "NoSegment", "over 10000 km"),
        ("/table/v1/car/A;B?scale_factor=1e308", "InvalidOptions", "scale_factor"),
        ("/roads/car/x/8/0", "InvalidUrl", "x"),
        ("/roads/car/3/8/0", "InvalidUrl", "no tile"),
    ] {
        assert_error_response(
            &server.get(&target.replace('A', A).replace('B', B)),
            400,
            code,
            phrase,
        );
    }
}

#[test]
fn invalid_body_returns_an_error_code_and_the_cause() {
    let server = Server::start(&CliHarness::new(), "town.osm");
    let make_body = |extra_fields: &str| {
        format!(r#"{{"coordinates":[[-58.4,-34.6],[-58.3,-34.6]]{extra_fields}}}"#)
    };
    for (body, code, phrase) in [
        (make_body(""), "NoRoute", "from coordinate 0 to coordinate 1"),
        ("[".repeat(10_000), "InvalidQuery", "one JSON object"),
        (
            make_body(&format!(r#","hints":{}"#, "[".repeat(10_000))),
            "InvalidQuery",
            "recursion limit",
        ),
        (
            make_body(&format!(r#","hints":[{}0]"#, "[[[0]]],".repeat(250_000))),
            "TooBig",
            "JSON values",
        ),
        ("{}".into(), "InvalidQuery", "no coordinates"),
        (make_body(r#","steps":"true""#), "InvalidQuery", "steps must be a boolean"),
        (make_body(r#","avoid_areas":[]"#), "InvalidQuery", "did you mean avoid_area?"),
        (
            make_body(r#","avoid_area":{"type":"Point","coordinates":[0,0]}"#),
            "InvalidQuery",
            "polygons",
        ),
        (
            make_body(&format!(r#","avoid_area":[{}[1,1]]"#, "[0,0],".repeat(50_000))),
            "TooBig",
            "polygon points",
        ),
    ] {
        assert_error_response(&server.post("/route/v1/car", &body), 400, code, phrase);
    }
    assert_error_response(
        &server.post("/route/v1/car/0,0;1,1", "{}"),
        400,
        "InvalidUrl",
        "in the body",
    );
    assert_error_response(
        &server.send_request("POST /route/v1/car", "", ""),
        415,
        "InvalidContentType",
        "JSON",
    );
    assert_error_response(
        &server.send_request("DELETE /route/v1/car", "", ""),
        405,
        "InvalidMethod",
        "GET",
    );
    let oversized_body_headers = "Content-Type: application/json\r\nContent-Length: 5000000\r\n";
    assert_error_response(
        &server.send_request("POST /route/v1/car", oversized_body_headers, ""),
        400,
        "TooBig",
        "body bytes",
    );
}

#[test]
fn startup_failure_reports_the_cause() {
    let cli = CliHarness::new();
    let server = Server::start(&cli, "town.osm");
    let port = server.address.rsplit(':').next().unwrap();
    cli.assert_fails(&format!("serve town.osm --port {port}"), 1, &[port, "--port"]);
    cli.assert_fails("serve none.wayline --port 0", 1, &["none.wayline"]);
    cli.assert_fails("serve town.osm town.osm --port 0", 1, &["two maps are named town"]);
    cli.assert_fails("serve town.osm --exclusion toll,boats", 2, &["boats", "ferry"]);
}

//! Profiles and metrics other than the map's, and the details and explanations of their results.

use serde_json::{Value, json};

use super::{A, B, Response, Server, build_city_map};
use crate::{CliHarness, HELSINKI_PBF};

const SLOW_SETT_TOML: &str =
    "base = 'car'\n[[rules]]\nwhen = { surface = ['sett', 'cobblestone'] }\nmax_speed_kmh = 5\n";

fn post_route(server: &Server, profile: Value) -> Response {
    let body = format!(r#"{{"coordinates": [[{A}], [{B}]], "profile": {profile}}}"#);
    server.post("/route/v1/car", &body)
}

#[test]
fn added_and_posted_profiles_give_the_routes_of_a_built_in_one() {
    let cli = build_city_map();
    cli.write_file("careful.toml", SLOW_SETT_TOML);
    cli.run_command("build city.osm.pbf --profile careful.toml -o built.wayline", 0);
    let server = Server::start(&cli, "city.wayline built.wayline --add-profile careful.toml");
    let get_route =
        |name: &str| server.get_ok(&format!("/route/v1/{name}/{A};{B}"))["routes"][0].take();
    let expected = get_route("built");
    assert_ne!(get_route("car")["duration"], expected["duration"]);
    assert_eq!(get_route("careful"), expected);

    let rule = json!({"when": {"surface": ["sett", "cobblestone"]}, "max_speed_kmh": 5});
    for _ in 0..2 {
        let reply = post_route(&server, json!({"base": "car", "rules": [rule]})).parse_json();
        assert_eq!((&reply["routes"][0], reply.get("warnings")), (&expected, None));
    }
    assert_eq!(
        ["cache_misses_total", "cache_hits_total"].map(|name| server.get_metric(name)),
        [1, 1]
    );
}

#[test]
fn unmatched_rule_is_a_warning() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let rule = json!({"when": {"surface": "asphlat"}, "cost_factor": 2});
    let reply = post_route(&server, json!({"base": "car", "rules": [rule]})).parse_json();
    assert_eq!(reply["routes"][0], server.get_route(""));
    assert!(reply["warnings"][0].as_str().unwrap().contains("no road matches"), "{reply}");
}

#[test]
fn invalid_profile_is_rejected_with_its_cause() {
    let cli = build_city_map();
    cli.write_file(
        "zone.geojson",
        r#"{"type":"Polygon","coordinates":[[[0,0],[1,0],[1,1],[0,0]]]}"#,
    );
    let server = Server::start(&cli, "city.wayline");
    for (profile, phrase) in [
        (json!({"base": "bike"}), "bike"),
        (
            json!({"base": "car", "rules": [{"when": {"lit": "no"}, "cost_facter": 2}]}),
            "cost_factor",
        ),
        // A request must not make the server read its files.
        (json!({"base": "car", "areas": {"zone": "zone.geojson"}}), "zone"),
    ] {
        let response = post_route(&server, profile);
        let message = response.parse_json()["message"].take();
        assert!(response.status == 400 && message.as_str().unwrap().contains(phrase), "{message}");
    }
}

#[test]
fn metric_option_gives_the_routes_of_a_built_in_one() {
    let cli = build_city_map();
    cli.run_command("build city.osm.pbf --metric distance -o shortest.wayline", 0);
    let server = Server::start(&cli, "city.wayline shortest.wayline");
    let expected = server.get_ok(&format!("/route/v1/shortest/{A};{B}"))["routes"][0].take();
    assert_eq!(expected["weight_name"], "distance");
    assert_eq!(server.get_route("metric=distance"), expected);
}

#[test]
fn details_cover_the_geometry() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let options = "details=surface,@class&geometries=geojson";
    let route = server.get_ok(&format!("/route/v1/car/{A};{A};{B}?{options}"))["routes"][0].take();
    let last_index = route["geometry"]["coordinates"].as_array().unwrap().len() - 1;
    for key in ["surface", "@class"] {
        let intervals = route["details"][key].as_array().unwrap();
        assert_eq!(
            (&intervals[0][0], &intervals.last().unwrap()[1]),
            (&json!(0), &json!(last_index))
        );
        assert!(
            intervals.windows(2).all(|pair| pair[0][1] == pair[1][0] && pair[0][2] != pair[1][2])
        );
    }
    assert_eq!(server.get(&format!("/route/v1/car/{A};{B}?details=@klass")).status, 400);
}

#[test]
fn nearest_explains_its_ways_with_the_request_changes() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let reply = server.get_ok(&format!("/nearest/v1/car/{A}?explain=true&exclude=ferry"));
    let way = &reply["ways"][0];
    assert_eq!(way["way_id"], reply["waypoints"][0]["way_id"]);
    assert!(way["tags"].as_array().unwrap().iter().any(|tag| tag[0] == "highway"), "{way}");
}

#[test]
fn the_map_profile_in_a_body_does_not_hide_the_memory_of_changes() {
    let cli = CliHarness::new();
    cli.write_file("city.osm.pbf", HELSINKI_PBF);
    cli.run_command("build city.osm.pbf --profile bike -o city.wayline", 0);
    let measure_cache = |profile: &str| {
        let server = Server::start(&cli, "city.wayline");
        let body = format!(
            r#"{{"coordinates": [[{A}], [{B}]], "exclude": ["steps", "tunnel"]{profile}}}"#
        );
        assert_eq!(server.post("/route/v1/bike", &body).status, 200);
        server.get_metric("cache_bytes")
    };
    assert!(measure_cache(r#", "profile": {"base": "bike"}"#) >= measure_cache(""));
}

#[test]
fn added_profile_keeps_a_single_map_the_default() {
    let cli = build_city_map();
    cli.write_file("careful.toml", SLOW_SETT_TOML);
    let server = Server::start(&cli, "city.wayline --add-profile careful.toml");
    let reply = server.get_ok(&format!("/route/v1/anything/{A};{B}"));
    assert_eq!(reply["routes"][0], server.get_route(""));
}

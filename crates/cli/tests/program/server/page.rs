//! The search, and the other endpoints that the map page uses.

use serde_json::json;

use super::{Server, build_city_map};
use crate::CliHarness;

const ISLAND_OSM: &str = r#"<osm version="0.6">
<node id="1" lon="10.01" lat="0.01"/><node id="2" lon="10.09" lat="0.01"/><node id="3" lon="10.05" lat="0.09"/>
<node id="4" lon="10.05" lat="0.02"/><node id="6" lon="10.05" lat="0.001"/>
<node id="5" lon="10.05" lat="0.04"><tag k="place" v="village"/><tag k="name" v="Għarb"/></node>
<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="1"/><tag k="natural" v="coastline"/></way>
<way id="2"><nd ref="4"/><nd ref="5"/><tag k="highway" v="primary"/></way>
<way id="3"><nd ref="4"/><nd ref="6"/><tag k="route" v="ferry"/><tag k="motorcar" v="yes"/></way>
</osm>"#;

fn create_island() -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("island.osm", ISLAND_OSM);
    cli
}

#[test]
fn search_gives_the_same_places_in_the_program_and_the_server() {
    let cli = create_island();
    let expected =
        json!([{"name": "Għarb", "kind": "village", "location": [10.05, 0.04], "locality": null}]);
    assert_eq!(
        cli.get_json("search island.osm ghar --near -1,0 --limit 1 --format json"),
        expected
    );
    assert_eq!(cli.get_stdout("search island.osm GHARB"), "10.05,0.04  Għarb (village)\n");
    let [stdout, stderr] = cli.run_command("search island.osm atlantis", 0);
    assert!(stdout.is_empty() && stderr.contains("matches \"atlantis\""));

    let server = Server::start(&cli, "island.osm");
    for target in ["/search/v1/car?query=G%C4%A7arb", "/search/v1/car/10,0?query=gh&limit=1"] {
        assert_eq!(server.get_ok(target)["matches"], expected);
    }
    assert_eq!(
        server.post("/search/v1/car", r#"{"query": "gharb"}"#).parse_json()["matches"],
        expected
    );
    for (options, phrase) in [
        ("", "no query"),
        ("?query=a&limit=0", "1 to 100"),
        ("?query=a&exclude=toll", "not an option"),
    ] {
        let reply = server.get(&format!("/search/v1/car{options}")).parse_json();
        assert!(reply["message"].as_str().unwrap().contains(phrase), "{reply}");
    }
}

#[test]
fn tile_has_its_places_and_the_sea() {
    let server = Server::start(&create_island(), "island.osm");
    let tile = server.get_ok("/roads/car/10/540/511");
    assert_eq!(tile["places"], json!([["Għarb", "village", 601, 907]]));
    assert_eq!(["sea", "coastlines"].map(|name| tile[name].as_array().unwrap().len()), [2, 1]);
    for open_sea in ["10/0/0", "2/0/1", "1/0/0"] {
        let tile = server.get_ok(&format!("/roads/car/{open_sea}"));
        let deltas: Vec<i64> = serde_json::from_value(tile["sea"][0].clone()).unwrap();
        assert!(
            deltas.iter().step_by(2).any(|delta| (1_024..1_200).contains(&delta.abs())),
            "{open_sea}: {deltas:?}"
        );
    }
}

#[test]
fn page_may_load_images_only_from_the_background() {
    let cli = create_island();
    let server = Server::start(&cli, "island.osm");
    assert!(
        server
            .get("/")
            .head
            .lines()
            .any(|line| line == "content-security-policy: default-src 'self'")
    );
    let reply = server.get_ok("/maps");
    assert_eq!(
        (&reply["background"], &reply["maps"][0]["profiles"]),
        (&json!(null), &json!(["car", "truck"]))
    );

    let url = "http://localhost:8/tiles/{z}/{x}/{y}.png?key=1";
    let server = Server::start(
        &cli,
        &format!("island.osm --background-tiles {url} --background-attribution Credit"),
    );
    assert!(
        server.get("/").head.contains("default-src 'self'; img-src 'self' http://localhost:8\r\n")
    );
    assert_eq!(server.get_ok("/maps")["background"], json!({"url": url, "attribution": "Credit"}));

    for url in [
        "http://localhost/1.png",
        "http://{s}.localhost/{z}/{x}/{y}",
        "http://a;b/{z}/{x}/{y}",
        "/{z}/{x}/{y}",
    ] {
        let command = format!(
            "serve island.osm --port 0 --background-tiles {url} --background-attribution Credit"
        );
        cli.assert_fails(&command, 1, &["background tiles", "give one host"]);
    }
}

#[test]
fn profile_may_be_the_text_of_a_file() {
    let server = Server::start(&build_city_map(), "city.wayline");
    let post_profile = |name: &str, profile| {
        let body = json!({"coordinates": [[24.941, 60.166], [24.952, 60.1741]], name: profile});
        server.post("/route/v1/car", &body.to_string()).parse_json()
    };
    let expected = post_profile("profile", json!({"base": "car", "max_speed": 10}));
    assert_eq!(expected["code"], "Ok");
    assert_eq!(post_profile("profile_toml", json!("base = 'car'\nmax_speed = 10")), expected);
    let error = post_profile("profile_toml", json!("base = 'car'\nmax_sped = 10"));
    assert!(error["message"].as_str().unwrap().contains("line 2"), "{error}");
}

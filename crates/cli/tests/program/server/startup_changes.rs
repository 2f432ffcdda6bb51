//! The change options that `serve` applies at startup, with several maps.

use serde_json::Value;

use super::Server;
use crate::CliHarness;

/// Way 1 is the direct road, with a tunnel and a height limit. Ways 2 and 6 are a detour, and way 3
/// is for bikes only.
const BYPASS_OSM: &str = r#"<osm version="0.6">
  <node id="1" lon="10.00" lat="50.00"/><node id="2" lon="10.01" lat="50.00"/>
  <node id="3" lon="10.02" lat="50.00"/><node id="4" lon="10.03" lat="50.00"/>
  <node id="5" lon="10.015" lat="50.01"/><node id="6" lon="10.00" lat="49.99"/>
  <way id="1"><nd ref="2"/><nd ref="3"/><tag k="highway" v="residential"/>
    <tag k="name" v="Main"/><tag k="tunnel" v="yes"/><tag k="maxheight" v="3"/></way>
  <way id="2"><nd ref="2"/><nd ref="5"/><tag k="highway" v="residential"/></way>
  <way id="3"><nd ref="1"/><nd ref="6"/><tag k="highway" v="cycleway"/><tag k="name" v="Towpath"/></way>
  <way id="4"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/></way>
  <way id="5"><nd ref="3"/><nd ref="4"/><tag k="highway" v="residential"/></way>
  <way id="6"><nd ref="5"/><nd ref="3"/><tag k="highway" v="residential"/></way>
</osm>"#;

fn build_maps() -> CliHarness {
    let cli = CliHarness::new();
    cli.write_file("bypass.osm", BYPASS_OSM);
    cli.write_file("speeds.csv", "way_id,speed_kmh\n1,1\n");
    for profile in ["car", "bike", "foot"] {
        cli.run_command(&format!("build bypass.osm --profile {profile} -o {profile}.wayline"), 0);
    }
    cli
}

fn is_detour_taken(server: &Server, profile: &str) -> bool {
    let response: Value = server.get_ok(&format!("/route/v1/{profile}/10,50;10.03,50"));
    response["routes"][0]["distance"].as_f64().unwrap() > 3_000.0
}

#[test]
fn changes_do_not_depend_on_map_order() {
    let cli = build_maps();
    for (options, expected) in [
        ("--close-way 1", [true, true]),
        ("--close-way 3", [false, false]),
        ("--close-way 3,1", [true, true]),
        ("--close-street Towpath --close-street Main", [true, true]),
        ("--close-edge 1,6 --close-edge 2,3", [true, true]),
        ("--avoid tunnel", [true, true]),
        ("--height 4", [true, false]),
        ("--speeds speeds.csv", [true, false]),
    ] {
        for maps in ["bike.wayline car.wayline", "car.wayline bike.wayline"] {
            let server = Server::start(&cli, &format!("{maps} {options}"));
            let detours = ["car", "bike"].map(|profile| is_detour_taken(&server, profile));
            assert_eq!(detours, expected, "{maps} {options}");
        }
    }
    assert!(is_detour_taken(&Server::start(&cli, "bike.wayline --speeds speeds.csv"), "bike"));
}

#[test]
fn change_that_applies_to_no_map_is_an_error() {
    let cli = build_maps();
    for (arguments, phrases) in [
        (
            "car.wayline bike.wayline --close-way 3,99",
            &["way 99", "car.wayline or bike.wayline"][..],
        ),
        ("car.wayline bike.wayline --close-street Towpat", &["did you mean \"Towpath\""]),
        ("bike.wayline car.wayline --close-edge 1,4", &["no edge leads"]),
        ("bike.wayline foot.wayline --height 4", &["needs a car map"]),
        ("bike.wayline foot.wayline --speeds speeds.csv", &["bike maps or for the foot maps"]),
    ] {
        cli.assert_fails(&format!("serve --port 0 {arguments}"), 1, phrases);
    }
}

#[test]
fn area_is_reported_as_swapped_only_if_it_is_outside_all_maps() {
    let cli = build_maps();
    let area = r#"{"type":"Polygon","coordinates":[[[49.999,10.014],[50.001,10.014],[50,10.016],[49.999,10.014]]]}"#;
    cli.write_file("area.geojson", area);
    let phrases = ["avoided area 1", "swapped", "longitude first"];
    cli.assert_fails(
        "serve --port 0 car.wayline bike.wayline --avoid-area area.geojson",
        1,
        &phrases,
    );
    cli.assert_fails(
        "route car.wayline --from 10,50 --to 10.03,50 --avoid-area area.geojson",
        1,
        &phrases,
    );

    // `mirror.osm` is `bypass.osm` with its axes swapped, so the area covers its direct road.
    cli.write_file(
        "mirror.osm",
        BYPASS_OSM.replace("lon=", "x=").replace("lat=", "lon=").replace("x=", "lat="),
    );
    let server = Server::start(&cli, "car.wayline mirror.osm --avoid-area area.geojson");
    assert!(!is_detour_taken(&server, "car"));
    let mirrored = server.get_ok("/route/v1/mirror/50,10;50,10.03");
    assert!(mirrored["routes"][0]["distance"].as_f64().unwrap() > 4_000.0);

    let body = format!(r#"{{"coordinates":[[10,50],[10.03,50]],"avoid_area":{area}}}"#);
    let response = server.post("/route/v1/car", &body);
    assert_eq!((response.status, &response.parse_json()["code"]), (400, &"InvalidValue".into()));
    assert!(response.parse_json()["message"].as_str().unwrap().contains("longitude first"));
}

//! Rules on the properties of a GeoJSON line layer.

use serde_json::json;
use tempfile::TempDir;
use wayline::{BuildOptions, LineOptions, Profile, Route, RouteOptions, Router, Value};
use wayline_tests::{assert_near, compute_checked_route, parse_profile};

const RULES: &str = "base = 'car'\nrules = [
    { when = { kind = 'gravel', width = { max = 3 } }, cost_factor = 10 },
    { when = { name = 'Detour' }, speed_factor = 0.5 },
]";

/// Builds a straight line with id 1, and a one-way detour with id 2.
fn build_layer(directory: &TempDir, profile: Profile) -> Router {
    let lines = [
        (json!({ "KIND": "Gravel", "WIDTH": 2.5, "kmh": 36 }), json!([[0, 0], [0.01, 0]])),
        (
            json!({ "name": "Detour", "kmh": 72, "oneway": "yes" }),
            json!([[0, 0], [0.005, 0.02], [0.01, 0]]),
        ),
    ];
    let features = Vec::from_iter((1..).zip(lines).map(|(id, (properties, coordinates))| {
        let geometry = json!({ "type": "LineString", "coordinates": coordinates });
        json!({ "type": "Feature", "id": id, "properties": properties, "geometry": geometry })
    }));
    let path = directory.path().join("roads.geojson");
    let layer = json!({ "type": "FeatureCollection", "features": features });
    std::fs::write(&path, layer.to_string()).unwrap();
    let lines = LineOptions {
        speed_field: Some("kmh".into()),
        direction_field: Some("oneway".into()),
        ..LineOptions::default()
    };
    Router::build([path], &BuildOptions::default().lines(lines).profile(profile)).unwrap()
}

/// Asserts the line and the speed of the route from west to east, and returns the route.
#[track_caller]
fn assert_route(router: &Router, line_id: i64, speed_kmh: f64) -> Route {
    let points = [(0.0, 0.0).into(), (0.01, 0.0).into()];
    let route = compute_checked_route(router, &points, &RouteOptions::default()).unwrap();
    assert_eq!(route.way_ids(), [line_id]);
    assert_near(3.6 * route.distance_m / route.duration_s, speed_kmh, 0.01);
    route
}

#[test]
fn rules_apply_once_to_the_speeds_of_the_layer() {
    let (directory, profile) = (TempDir::new().unwrap(), parse_profile(RULES));
    let original = build_layer(&directory, Profile::car());
    assert_route(&original, 1, 36.0);
    for router in
        [build_layer(&directory, profile.clone()), original.with_profile(&profile).unwrap()]
    {
        let path = directory.path().join("saved.wayline");
        router.save(&path, &BuildOptions::default()).unwrap();
        for router in [router, Router::open(path).unwrap()] {
            assert_route(&router, 2, 36.0);
            let capped = parse_profile(&format!("max_speed = 50\n{RULES}"));
            assert_route(&router.with_profile(&capped).unwrap(), 2, 36.0);
            let restored = router.with_profile(&Profile::car()).unwrap();
            assert_route(&restored, 1, 36.0);
            assert_route(&restored.with_profile(&profile).unwrap(), 2, 36.0);
        }
    }
}

#[test]
fn rule_does_not_open_the_wrong_direction_of_a_line() {
    let profile = parse_profile("base = 'car'\nrules = [{ access = 'yes' }]");
    let detour =
        build_layer(&TempDir::new().unwrap(), profile).explain(2).unwrap().sections.remove(0);
    assert_eq!([detour.forward.access, detour.backward.access], ["yes", "no"]);
}

#[test]
fn details_have_the_properties() {
    let router = build_layer(&TempDir::new().unwrap(), Profile::car());
    let details = router.details(&assert_route(&router, 1, 36.0), "kind").unwrap();
    assert_eq!(details[0].value, Value::Text("Gravel".into()));
}

#[test]
fn settings_that_need_osm_tags_are_errors() {
    let router = build_layer(&TempDir::new().unwrap(), Profile::car());
    for table in ["[speeds]\nprimary = 30", "[turns]\nu_turn_s = 9", "[vehicle]\nheight_m = 3"] {
        let error =
            router.with_profile(&parse_profile(&format!("base = 'car'\n{table}"))).unwrap_err();
        assert!(error.to_string().contains("line layer"), "{error}");
    }
}

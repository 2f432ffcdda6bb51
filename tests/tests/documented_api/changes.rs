use std::fs;

use tempfile::TempDir;
use wayline::{Avoid, BuildOptions, Changes, RouteOptions, Router, read_areas, read_speeds};

use crate::{FROM, ROUTER, TO, TestResult};

#[test]
fn closure_persists_after_contracting_and_saving() -> TestResult {
    let way_ids = ROUTER.route(FROM, TO)?.way_ids();
    let closed_way = way_ids[way_ids.len() / 2];
    let changes = Changes::default().close_way(closed_way).close_street("Mannerheimintie");
    let changed_router = ROUTER.with_changes(&changes)?;
    let route = changed_router.route(FROM, TO)?;
    assert!(route.optimal && route.settled > 0 && !route.way_ids().contains(&closed_way));
    assert!(!route.waypoints[0].moved);

    let directory = TempDir::new()?;
    let path = directory.path().join("changed.wayline");
    changed_router.save(&path, &BuildOptions::default())?;
    for router in [changed_router.contract(&BuildOptions::default())?, Router::open(&path)?] {
        assert_eq!(router.route(FROM, TO)?.cost, route.cost);
    }
    Ok(())
}

#[test]
fn vehicles_avoided_roads_and_headings_never_lower_the_cost() -> TestResult {
    let min_cost = ROUTER.route(FROM, TO)?.cost;
    let vehicle = Changes::default().height_m(3.8).width_m(2.5).length_m(12.0).weight_t(18.0);
    let kinds =
        [Avoid::Toll, Avoid::Motorway, Avoid::Ferry, Avoid::Unpaved, Avoid::Tunnel, Avoid::Steps];
    let changed_router = ROUTER.with_changes(&kinds.into_iter().fold(vehicle, Changes::avoid))?;
    assert!(changed_router.route(FROM, TO)?.cost >= min_cost);
    let options = RouteOptions::default().heading(230.0);
    assert!(ROUTER.route_with(&[FROM, TO], &options)?.cost >= min_cost);
    Ok(())
}

#[test]
fn unmatched_areas_and_speeds_are_reported() -> TestResult {
    let directory = TempDir::new()?;
    let [areas, speeds] = ["areas.geojson", "speeds.csv"].map(|name| directory.path().join(name));
    fs::write(&areas, r#"{"type": "Polygon", "coordinates": [[[0,0],[1,0],[1,1],[0,0]]]}"#)?;
    fs::write(&speeds, "way_id,speed_kmh\n1,20\n")?;
    let changes =
        Changes::default().avoid_area(read_areas(&areas)?.remove(0)).speeds(read_speeds(&speeds)?);
    let changed_router = ROUTER.with_changes(&changes)?;
    assert_eq!(changed_router.unmatched().areas, [0]);
    assert_eq!(changed_router.unmatched().speeds, [0]);
    Ok(())
}

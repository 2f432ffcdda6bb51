//! The `serde` feature.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wayline::matching::TracePoint;
use wayline::params::{
    BuildParams, ChangeParams, DepartureParams, DetailParams, EdgeParams, IsochroneParams,
    LineParams, LoopParams, MatchParams, OffRoadParams, PlaceParams, SearchParams, SnapParams,
    TripParams, ViaParams,
};
use wayline::{Avoid, BuildOptions, Changes, EdgeList, Router, Speed, SpeedTarget, results};

use crate::{FROM, ROUTER, TO, TestResult};

/// Asserts that every field of `input` survives deserializing to `T` and serializing again.
fn assert_round_trip<T: Serialize + DeserializeOwned>(input: Value) -> T {
    let parsed = T::deserialize(&input).unwrap();
    let output = serde_json::to_value(&parsed).unwrap();
    for (name, expected) in input.as_object().unwrap() {
        assert_eq!(&output[name], expected, "{name}");
    }
    parsed
}

#[test]
fn query_and_build_params_round_trip() {
    assert_round_trip::<SnapParams>(json!({"snap": "node", "max_snap": 50.0}));
    assert_round_trip::<DepartureParams>(json!({"heading": 90.0}));
    assert_round_trip::<ViaParams>(json!({"turn_at_via_points": true}));
    assert_round_trip::<SearchParams>(json!({"algorithm": "astar", "heuristic_weight": 1.5}));
    assert_round_trip::<IsochroneParams>(json!({"minutes": [5.0, 10.0], "inbound": true}));
    assert_round_trip::<MatchParams>(json!({"accuracy": 15.0, "bridge_gaps": true}));
    assert_round_trip::<TripParams>(json!({"open": true, "end_at_last": true}));
    assert_round_trip::<LoopParams>(json!({"distance": 2000.0, "seed": 3}));
    assert_round_trip::<OffRoadParams>(json!({"snap_speed": 5.0}));
    assert_round_trip::<PlaceParams>(json!({"limit": 3}));
    assert_round_trip::<BuildParams>(json!({"profile": "bike", "metric": "distance"}));
    assert_round_trip::<LineParams>(json!({"tolerance": 1.0, "default_direction": "both"}));
    assert_round_trip::<EdgeParams>(json!({"undirected": true, "nodes": "cities.csv"}));
}

#[test]
fn change_params_round_trip_and_convert() {
    let ring = [[24.0, 60.0], [25.0, 60.0], [25.0, 61.0], [24.0, 60.0]];
    let params: ChangeParams = assert_round_trip(json!({
        "avoid": ["toll"],
        "avoid_area": [[ring]],
        "close_edge": [["a", "b"]],
        "height": 3.8,
        "speeds": [{"way": {"id": 7, "direction": "both", "kmh": 30.0}}],
    }));
    let expected = Changes::default()
        .avoid(Avoid::Toll)
        .avoid_area(geo::Polygon::new(ring.to_vec().into(), Vec::new()))
        .close_edge("a", "b")
        .height_m(3.8)
        .speeds([Speed { target: SpeedTarget::Way(7, None), kmh: 30.0 }]);
    assert_eq!(params.to_changes(), expected);
}

#[test]
fn unknown_name_error_lists_the_choices() {
    let error = serde_json::from_value::<SnapParams>(json!({"snap": "edge"})).unwrap_err();
    assert_eq!(error.to_string(), r#"unknown value "edge"; choose from road, node"#);
}

#[test]
fn results_round_trip() -> TestResult {
    let details: DetailParams = assert_round_trip(json!({"steps": true}));
    let route = results::Route::new(&ROUTER, &ROUTER.route(FROM, TO)?, &details)?;
    assert!(route.legs[0].steps.as_ref().is_some_and(|steps| steps.len() > 2));
    assert_eq!(assert_round_trip::<results::Route>(json!(route)), route);
    let place = results::Place::from(ROUTER.search("Bulevardi")?.remove(0));
    assert_eq!(assert_round_trip::<results::Place>(json!(place)).name, place.name);
    let info = results::Info::from(&ROUTER.info());
    assert_eq!(assert_round_trip::<results::Info>(json!(info)), info);
    Ok(())
}

#[test]
fn trip_and_matched_trace_round_trip() -> TestResult {
    let details = DetailParams::default();
    let trip = ROUTER.trip(&[FROM, TO])?;
    let result = results::Trip::new(&ROUTER, &trip, &details)?;
    assert_eq!(result.order, [0, 1]);
    assert_eq!(assert_round_trip::<results::Trip>(json!(result)), result);
    let trace = Vec::from_iter(ROUTER.route(FROM, TO)?.geometry.into_iter().map(TracePoint::at));
    let matched = ROUTER.match_trace_with(&trace, &MatchParams::default().to_options())?;
    let result = results::MatchedTrace::new(&ROUTER, &matched, &details)?;
    assert_eq!(result.points.len(), trace.len());
    assert_eq!(assert_round_trip::<results::MatchedTrace>(json!(result)), result);
    Ok(())
}

#[test]
fn unknown_duration_is_omitted_and_restored_as_nan() -> TestResult {
    let mut edges = EdgeList::default();
    edges.add("a", "b", 2.0)?;
    let router = Router::from_edges(edges, &BuildOptions::default())?;
    let route = router.route(router.node("a")?, router.node("b")?)?;
    let serialized = json!(results::Route::new(&router, &route, &DetailParams::default())?);
    assert_eq!(serialized.get("duration_s"), None);
    assert!(assert_round_trip::<results::Route>(serialized).duration_s.is_nan());
    Ok(())
}

#[test]
fn nearest_batch_matches_single_queries() {
    let points = [FROM, (0.0, 0.0), TO];
    let batch = ROUTER.nearest_batch(&points, &SnapParams::default().to_options());
    let expected = points.map(|point| ROUTER.nearest(point).ok());
    assert_eq!(Vec::from_iter(batch.into_iter().map(Result::ok)), expected);
}

use std::fs;
use std::time::Instant;

use tempfile::NamedTempFile;
use wayline::QueryError;
use wayline::matching::{MatchError, MatchOptions, MatchedTrace, Matching, TracePoint, read_trace};

use crate::{FROM, ROUTER, TO, TestResult, create_cancelled_flag};

#[test]
fn trace_of_a_route_matches_that_route() -> TestResult {
    let route = ROUTER.route(FROM, TO)?;
    let rows = route.geometry.iter().map(|point| format!("{},{}\n", point.lon, point.lat));
    let file = NamedTempFile::with_suffix(".csv")?;
    fs::write(&file, format!("lon,lat\n{}", String::from_iter(rows)))?;
    let trace: Vec<TracePoint> = read_trace(&file)?;

    let matched: MatchedTrace =
        ROUTER.match_trace_with(&trace, &MatchOptions::default().accuracy_m(5.0))?;
    let matching: &Matching = &matched.matchings[0];
    assert_eq!(matching.route.way_ids(), route.way_ids());
    assert!(matching.confidence > 0.5);
    let first = matched.points[0].as_ref().unwrap();
    assert_eq!((first.matching, first.waypoint), (0, 0));
    assert!(first.rivals < 24);
    assert_eq!(ROUTER.match_trace(&route.geometry)?.points.len(), trace.len());
    Ok(())
}

#[test]
fn deadline_or_a_cancel_flag_interrupts_matching() {
    let options = MatchOptions::default;
    for interrupted_options in
        [options().cancel(create_cancelled_flag()), options().deadline(Instant::now())]
    {
        let result = ROUTER.match_trace_with(&[FROM, TO], &interrupted_options);
        assert!(matches!(result, Err(MatchError::Query(QueryError::Interrupted(_)))));
    }
}

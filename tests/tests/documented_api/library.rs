use std::sync::mpsc;

use tempfile::TempDir;
use wayline::{
    Algorithm, Approach, BuildOptions, BuildSummary, Direction, DrivingSide, Info, Leg, LegEdge,
    LonLat, Matrix, Metric, OpenOptions, Profile, Route, RouteOptions, Router, SnapOptions, Source,
    Stop, Summary, Trial, Waypoint, build, build_merged, is_map, simplify,
};
use wayline_tests::{HELSINKI, assert_near};

use crate::{FROM, ROUTER, TO, TestResult, VIA, assert_shareable};

const _: () = assert_shareable::<Router>();

#[test]
fn built_file_retains_its_build_options() -> TestResult {
    let directory = TempDir::new()?;
    let path = directory.path().join("helsinki.wayline");
    let (sender, progress) = mpsc::channel();
    let options = BuildOptions::default()
        .profile(Profile::car())
        .metric(Metric::Distance)
        .driving_side(DrivingSide::Left)
        .on_progress(move |event| sender.send(event).unwrap());
    let summary: BuildSummary = build(HELSINKI, &path, &options)?;
    assert!(progress.try_recv().is_ok());
    assert!(is_map(&path) && !is_map(HELSINKI));

    let router = Router::open(&path)?;
    let info: Info = router.info();
    assert_eq!((info.metric, info.driving_side), (Metric::Distance, DrivingSide::Left));
    assert_eq!(router.source(), Source::Osm);
    let copy = Router::open_with(&path, &OpenOptions::default().verify(false).copy(true))?;
    assert_eq!(copy.checksum(), router.checksum());
    let merged = build_merged([HELSINKI], directory.path().join("merged.wayline"), &options)?;
    assert_eq!(merged.bytes, summary.bytes);
    Ok(())
}

#[test]
fn all_point_types_and_route_methods_agree() -> TestResult {
    let route: Route = ROUTER.route(LonLat::new(FROM.0, FROM.1), geo::Point::from(TO))?;
    let expected = (route.distance_m, route.duration_s, route.cost);
    let options = RouteOptions::default()
        .snapping(SnapOptions::default())
        .turn_at_via_points(false)
        .algorithm(Algorithm::AStar)
        .heuristic_weight(1.0);
    assert_eq!(ROUTER.route_with(&[FROM, TO], &options)?.cost, route.cost);
    let mut settled_count = 0;
    let observed = ROUTER.route_observed(&[FROM, TO], &options, |_| settled_count += 1)?;
    assert_eq!(settled_count, observed.settled);

    let options = RouteOptions::default();
    for summary in [ROUTER.summary(FROM, TO)?, ROUTER.summary_with(FROM, TO, &options)?] {
        assert_eq!((summary.distance_m, summary.duration_s, summary.cost), expected);
    }
    let trials: Vec<Trial> = ROUTER.compare(&[FROM, TO], &options, None, |_, _| {})?;
    assert!(trials.iter().any(|trial| trial.route.cost == route.cost));
    Ok(())
}

#[test]
fn legs_edges_and_segments_are_consistent_with_the_route() -> TestResult {
    let mut route = ROUTER.route_with(&[FROM, VIA, TO], &RouteOptions::default())?;
    assert_eq!(route.legs.len(), 2);
    route.pass_through(|_| true);
    let [leg]: &[Leg; 1] = route.legs.as_slice().try_into()?;
    assert_near(
        leg.edges.iter().map(|edge: &LegEdge| edge.duration_s).sum(),
        route.duration_s,
        0.1,
    );
    assert!(leg.edges.iter().any(|edge| edge.direction == Direction::Forward));
    assert_eq!(leg.edges[0].way_id, route.way_ids()[0]);
    assert_eq!(leg.edges[0].geometry.start, 0);
    assert_eq!(ROUTER.segments(&route)?[0].len(), route.geometry.len() - 1);
    assert!(simplify(&route.geometry, 20.0).len() < route.geometry.len());
    Ok(())
}

#[test]
fn points_snap_to_roads_and_nodes() -> TestResult {
    let waypoint: Waypoint = ROUTER.nearest(FROM)?;
    let stop = Stop::at(FROM).max_distance_m(200.0).bearing(90.0, 90.0).approach(Approach::Curb);
    assert_eq!(ROUTER.nearest_with(stop, 2, &SnapOptions::default())?.len(), 2);
    let roads = ROUTER.roads_within([24.94, 60.165, 24.942, 60.167], |_| true);
    assert!(roads.iter().any(|road| road.way_id == waypoint.way_id));

    let names = ROUTER.nodes_beside(&waypoint)?.map(|id| id.to_string());
    assert_eq!(ROUTER.node(&names[0])?.position(), ROUTER.nodes(&names)?[0].position());
    assert!(matches!(ROUTER.find_nodes(&[&names[0], "unknown"])?[..], [Some(_), None]));
    Ok(())
}

#[test]
fn matrices_and_batches_agree_with_a_route() -> TestResult {
    let options = RouteOptions::default();
    let expected = ROUTER.route(FROM, TO)?.cost;
    let matrices: [Matrix; 3] = [
        ROUTER.matrix(&[FROM], &[VIA, TO])?,
        ROUTER.matrix_with(&[FROM], &[VIA, TO], &options)?,
        ROUTER.matrix_rows(&[FROM], &[VIA, TO], &options)?.next().unwrap()?,
    ];
    for matrix in matrices {
        let cell: Summary = matrix.get(0, 1).unwrap();
        assert_eq!(cell.cost, expected);
    }

    ROUTER.check(&options)?;
    let router = ROUTER.fastest_for(1, |_| Some([FROM.into(), TO.into()]), &options);
    assert_eq!(router.route_batch(&[[FROM, TO]], &options).remove(0)?.cost, expected);
    assert_eq!(router.summary_batch(&[[FROM, TO]], &options).remove(0)?.cost, expected);
    let waypoint = router.snap_batch(&[FROM.into()], &options).remove(0)?;
    assert_eq!(waypoint.location, router.nearest(FROM)?.location);
    Ok(())
}

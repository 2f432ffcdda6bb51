//! Isochrones, compared with matrices.

use fastrand::Rng;
use geo::{BoundingRect, Intersects, MultiPolygon, Point, Validation};
use wayline::isochrone::{IsochroneOptions, ReachedRoad, Shape, Unit};
use wayline::{
    CancelFlag, Changes, Interrupted, LonLat, QueryError, RouteOptions, Router, Summary, Waypoint,
};
use wayline_graph::file::{Checksums, MapFile};
use wayline_tests::{AsciiMap, HELSINKI, OsmData, assert_near, iter_build_options, sphere};

use crate::random_network::RandomNetwork;
use crate::reference::{RandomChanges, add_random_tags};
use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

fn compute_shape(router: &Router, centre: LonLat, isochrone_options: IsochroneOptions) -> Shape {
    router
        .isochrones_with(centre, &isochrone_options, &RouteOptions::default())
        .unwrap()
        .contours
        .remove(0)
        .shape
}

fn compute_roads(
    router: &Router,
    centre: LonLat,
    isochrone_options: &IsochroneOptions,
) -> Vec<ReachedRoad> {
    let Shape::Roads(roads) = compute_shape(router, centre, isochrone_options.clone().roads(true))
    else {
        panic!("the contour has the wrong shape type")
    };
    roads
}

fn compute_polygons(
    router: &Router,
    centre: LonLat,
    isochrone_options: &IsochroneOptions,
) -> MultiPolygon {
    let Shape::Polygons(polygons) = compute_shape(router, centre, isochrone_options.clone()) else {
        panic!("the contour has the wrong shape type")
    };
    assert!(polygons.is_valid());
    polygons
}

/// A random isochrone request, and sample points on roads. Each sample has the duration or distance
/// of its route to or from the centre, as a fraction of the limit.
struct TestCase {
    isochrone_options: IsochroneOptions,
    samples: Vec<(Waypoint, f64)>,
}

impl TestCase {
    fn new(router: &Router, rng: &mut Rng, centre: LonLat, points: &[LonLat]) -> Option<Self> {
        let snapped = router.snap_batch(points, &RouteOptions::default()).into_iter().flatten();
        // Skips junctions: each is on several roads, and is reached before the turn delay onto
        // them.
        let waypoints = Vec::from_iter(
            snapped.filter(|waypoint| !waypoint.moved && waypoint.node_id.is_none()),
        );
        let (is_inbound, unit) = (rng.bool(), [Unit::Seconds, Unit::Metres][rng.usize(..2)]);
        let get_endpoints = |waypoint: &Waypoint| {
            if is_inbound { [waypoint.point, centre] } else { [centre, waypoint.point] }
        };
        let routes = router.route_batch(
            &Vec::from_iter(waypoints.iter().map(get_endpoints)),
            &RouteOptions::default(),
        );
        let points = Vec::from_iter(waypoints.iter().map(|waypoint| waypoint.point));
        let matrix = if is_inbound {
            router.matrix(&points, &[centre])
        } else {
            router.matrix(&[centre], &points)
        };
        let matrix = matrix.ok()?;
        let cells = matrix.sources().flat_map(|source| matrix.row(source));
        let get_amount = |summary: Summary| {
            if unit == Unit::Seconds { summary.duration_s } else { summary.distance_m }
        };

        let mut samples = Vec::new();
        for ((waypoint, cell), route) in waypoints.into_iter().zip(cells).zip(routes) {
            // A point that is moved off a small component has the matrix cell of another road.
            if !route.is_ok_and(|route| route.waypoints[usize::from(!is_inbound)].moved) {
                samples.push((waypoint, cell.map_or(f64::INFINITY, get_amount)));
            }
        }
        let amounts = Vec::from_iter(
            samples.iter().map(|sample| sample.1).filter(|amount| amount.is_normal()),
        );
        let limit = rng.choice(amounts)?;
        samples.iter_mut().for_each(|sample| sample.1 /= limit);
        Some(Self {
            isochrone_options: IsochroneOptions::new(unit, [limit]).inbound(is_inbound),
            samples,
        })
    }
}

#[test]
fn reached_roads_match_the_matrix_with_and_without_changes() {
    let (mut within_count, mut beyond_count, mut false_positive_count) = (0, 0, 0);
    for seed in 800..806 {
        let rng = &mut create_rng(seed);
        let mut random_network = RandomNetwork::random(rng, HELSINKI_CENTRE);
        add_random_tags(&mut random_network.osm, rng);
        for options in iter_build_options() {
            let (original, _, directory) = random_network.osm.build(&options);
            let file =
                MapFile::open(&directory.path().join(OsmData::MAP_FILE_NAME), Checksums::Verify)
                    .unwrap();
            for round in 0..8 {
                let changes = RandomChanges::random(rng, &random_network.osm, &file.map().network)
                    .to_changes();
                let router = if round < 4 {
                    original.clone()
                } else {
                    original.with_changes(&changes).unwrap()
                };
                let (centre, points) = (
                    random_network.pick_point(rng),
                    Vec::from_iter((0..60).map(|_| random_network.pick_point(rng))),
                );
                let Some(test_case) = TestCase::new(&router, rng, centre, &points) else {
                    continue;
                };
                let roads = compute_roads(&router, centre, &test_case.isochrone_options);
                for (waypoint, limit_fraction) in test_case.samples {
                    let is_reached = roads.iter().any(|road| {
                        road.way_id == waypoint.way_id
                            && sphere::compute_distance_to_line_m(waypoint.location, &road.line)
                                < 0.05
                    });
                    // A route may end on an avoided road, which an isochrone excludes.
                    let is_usable = || {
                        router
                            .nearest(waypoint.location)
                            .is_ok_and(|waypoint| waypoint.snap_distance_m < 0.05)
                    };
                    if limit_fraction < 0.99 && is_usable() {
                        assert!(
                            is_reached,
                            "{:?} {centre} {waypoint:?} {limit_fraction} round {round}",
                            test_case.isochrone_options
                        );
                        within_count += 1;
                    } else if limit_fraction > 1.01 {
                        (beyond_count, false_positive_count) =
                            (beyond_count + 1, false_positive_count + usize::from(is_reached));
                    }
                }
            }
        }
    }
    // An isochrone enters a road from both ends, whereas a route uses only the cheaper one.
    assert!(
        within_count > 3_000 && beyond_count > 3_000 && false_positive_count * 50 < beyond_count,
        "{within_count} within the limit, {beyond_count} beyond, {false_positive_count} false positives"
    );
}

#[test]
fn polygons_contain_reachable_points_and_few_others() {
    let (mut beyond_count, mut false_positive_count) = (0, 0);
    for (seed, options) in (0..).zip(iter_build_options()) {
        let (router, rng) = (Router::build([HELSINKI], &options).unwrap(), &mut create_rng(seed));
        for _ in 0..3 {
            let points = Vec::from_iter(
                (0..200).map(|_| pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M)),
            );
            let test_case = TestCase::new(&router, rng, points[0], &points).unwrap();
            let polygons = compute_polygons(&router, points[0], &test_case.isochrone_options);
            for (waypoint, limit_fraction) in test_case.samples {
                let is_inside = polygons.intersects(&Point::from(waypoint.location));
                assert!(
                    is_inside || limit_fraction > 0.99,
                    "{:?} {waypoint:?}",
                    test_case.isochrone_options
                );
                beyond_count += usize::from(limit_fraction >= 1.2);
                false_positive_count += usize::from(limit_fraction >= 1.2 && is_inside);
            }
        }
    }
    assert!(
        beyond_count > 500 && false_positive_count * 50 < beyond_count,
        "{false_positive_count} of {beyond_count}"
    );
}

fn create_block() -> AsciiMap {
    let diagram = "
        a-----b-----c
        |           |
        |     1     |
        |           |
        d-----e-----f";
    AsciiMap::new(diagram).add_streets("abc cf fed da")
}

#[test]
fn ring_road_polygon_has_a_hole_and_is_split_at_the_antimeridian() {
    let isochrone_options = IsochroneOptions::new(Unit::Metres, [1e300]);
    for (location, polygon_count, hole_count) in
        [((0.0, 0.0), 1, 1), ((180.0, -17.0), 2, 0), ((-180.0, 66.0), 2, 0)]
    {
        let ascii_map = create_block().anchor_at('1', location.into());
        let actual = compute_polygons(
            &ascii_map.build_car().router,
            ascii_map.get_position('a'),
            &isochrone_options,
        );
        assert_eq!(
            (actual.0.len(), actual.0[0].interiors().len()),
            (polygon_count, hole_count),
            "{location:?}"
        );
        assert!(actual.iter().all(|part| part.bounding_rect().unwrap().width() < 0.1));
        assert!(
            "acdf"
                .chars()
                .all(|name| actual.intersects(&Point::from(ascii_map.get_position(name))))
        );
    }
    for pole in [90.0, -90.0] {
        let ascii_map = create_block().anchor_at('1', LonLat::new(20.0, pole));
        let actual = compute_polygons(
            &ascii_map.build_car().router,
            ascii_map.get_position('a'),
            &isochrone_options,
        );
        assert!(
            actual
                .iter()
                .flat_map(|polygon| polygon.exterior().points())
                .all(|point| LonLat::from(point).is_valid())
        );
    }
}

#[test]
fn private_road_is_reached_but_not_used_for_through_traffic() {
    // There are enough streets beyond the limit that the search switches to hierarchy lookups.
    let mut osm = OsmData::default();
    let mut add_node =
        |east, north| osm.add_node(sphere::offset_point(HELSINKI_CENTRE, east, north), "");
    let [south_street, north_street] = [0.0, 100.0].map(|north| {
        Vec::from_iter((0..800).map(|index| add_node(f64::from(index) * 50.0, north)))
    });
    for pair in south_street
        .windows(2)
        .chain(north_street.windows(2))
        .chain([&[south_street[799], north_street[799]][..]])
    {
        osm.add_way(pair.to_vec(), "highway=residential");
    }
    let private_way =
        osm.add_way(vec![south_street[1], north_street[1]], "highway=service access=private");
    let redundant_way =
        osm.add_way(vec![south_street[798], north_street[798]], "highway=residential");
    for options in iter_build_options() {
        let original = osm.build(&options).0;
        let changed = original.with_changes(&Changes::default().close_way(redundant_way)).unwrap();
        for router in [original, changed] {
            let roads = compute_roads(
                &router,
                HELSINKI_CENTRE,
                &IsochroneOptions::new(Unit::Metres, [420.0]),
            );
            assert!(roads.iter().any(|road| road.way_id == private_way));
            assert_near(
                roads.iter().map(|road| sphere::compute_length_m(&road.line)).sum(),
                520.0,
                1.0,
            );
        }
    }
}

#[test]
fn contours_are_independent_and_requests_are_cancellable() {
    let router = Router::build([HELSINKI], &Default::default()).unwrap();
    let combined = router.isochrones(HELSINKI_CENTRE, &[90.0, 0.001, 200.0]).unwrap();
    for contour in combined.contours {
        assert_eq!(
            router.isochrones(HELSINKI_CENTRE, &[contour.limit]).unwrap().contours,
            [contour]
        );
    }
    let (flag, isochrone_options) =
        (CancelFlag::new(), IsochroneOptions::new(Unit::Seconds, [60.0]));
    flag.cancel();
    let result = router.isochrones_with(
        HELSINKI_CENTRE,
        &isochrone_options,
        &RouteOptions::default().cancel(flag),
    );
    assert_eq!(result, Err(QueryError::Interrupted(Interrupted::Cancelled)));
}

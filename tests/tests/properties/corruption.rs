//! On a corrupt map that is opened without verification, every query returns. The result may be
//! wrong or an error, but there is no panic.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use geo::Rect;
use tempfile::TempDir;
use wayline::isochrone::{IsochroneOptions, Unit};
use wayline::{
    Algorithm, Avoid, BuildError, BuildOptions, Changes, LonLat, Metric, OpenOptions, Profile,
    QueryError, RouteOptions, Router, Snap, SnapOptions, Speed, SpeedTarget, Stop,
};
use wayline_tests::{HELSINKI, OsmData};

use crate::random_network::RandomNetwork;
use crate::{HELSINKI_CENTRE, create_rng, pick_point_near};

/// The byte offset of the section count in the header.
const SECTION_COUNT_OFFSET: usize = 24;
/// The byte offset of a section's length in its table entry.
const SECTION_LENGTH_OFFSET: usize = 56;
const ALIGNMENT: usize = 64;

#[test]
fn corrupt_random_networks_do_not_panic() {
    for (seed, profile) in (1000..).zip([Profile::car(), Profile::foot()]) {
        let rng = &mut create_rng(seed);
        let random_network = RandomNetwork::random(rng, HELSINKI_CENTRE);
        let (_, _, directory) = random_network.osm.build(&BuildOptions::default().profile(profile));
        query_corrupt_copies(&directory.path().join(OsmData::MAP_FILE_NAME), 300, rng, |rng| {
            random_network.pick_point(rng)
        });
    }
}

#[test]
fn corrupt_map_with_saved_changes_does_not_panic() {
    let (directory, options) = (TempDir::new().unwrap(), BuildOptions::default());
    let router = Router::build([HELSINKI], &options).unwrap();
    let path = directory.path().join(OsmData::MAP_FILE_NAME);
    let changes =
        create_changes(&router, pick_point_near(&mut create_rng(0), HELSINKI_CENTRE, 400.0));
    router.with_changes(&changes).unwrap().save(&path, &options).unwrap();
    query_corrupt_copies(&path, 100, &mut create_rng(1010), |rng| {
        pick_point_near(rng, HELSINKI_CENTRE, 700.0)
    });
}

#[test]
fn corrupt_edge_list_does_not_panic() {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join(OsmData::MAP_FILE_NAME);
    let router =
        Router::open(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/v1/georgia.wayline")).unwrap();
    // Only a file in the current format opens without verification.
    router.save(&path, &BuildOptions::default()).unwrap();
    let roads = router.roads_within(router.info().bbox, |_| true);
    query_corrupt_copies(&path, 200, &mut create_rng(1020), |rng| {
        rng.choice(&roads).unwrap().line[0]
    });
}

/// Runs every query type on `copy_count` copies of the map at `path`, each with one corrupt
/// section.
fn query_corrupt_copies(
    path: &Path,
    copy_count: usize,
    rng: &mut Rng,
    pick_point: impl Fn(&mut Rng) -> LonLat,
) {
    let (original_bytes, unverified) =
        (fs::read(path).unwrap(), OpenOptions::default().verify(false));
    let (sections, mut error_count) = (parse_section_ranges(&original_bytes), 0);
    for copy_index in 0..copy_count {
        let (mut bytes, section) =
            (original_bytes.clone(), sections[copy_index % sections.len()].clone());
        corrupt_bytes(&mut bytes[section], rng);
        fs::write(path, &bytes).unwrap();
        let Ok(router) = Router::open_with(path, &unverified) else { continue };
        println!("copy {copy_index}");
        let points = [(); 5].map(|()| pick_point(rng));
        let changed = router.with_changes(&create_changes(&router, pick_point(rng)));
        let reweighted = router.with_metric(Metric::Distance);
        for router in [&router].into_iter().chain(&changed).chain(&reweighted) {
            error_count += collect_query_errors(router, &points)
                .filter(|error| matches!(error, QueryError::Damaged(_)))
                .count();
        }
        // Saving must fail, because the new file would have valid checksums for corrupt data.
        let saved = router.save(path.with_extension("new"), &BuildOptions::default());
        assert!(
            bytes == original_bytes || matches!(saved, Err(BuildError::Damaged(_))),
            "{saved:?}"
        );
    }
    assert!(error_count > copy_count / 10, "{error_count} errors");
}

/// Flips a few bits or overwrites a byte range, to simulate a disk or copy error.
fn corrupt_bytes(bytes: &mut [u8], rng: &mut Rng) {
    let start = rng.usize(..bytes.len());
    let range = start..rng.usize(start..bytes.len()) + 1;
    match rng.u8(..6) {
        0 => bytes[range].fill(0),
        1 => rng.fill(&mut bytes[range]),
        _ => {
            for _ in 0..rng.usize(1..=1 + bytes.len() / 200) {
                bytes[rng.usize(..bytes.len())] ^= 1 << rng.u8(..8);
            }
        }
    }
}

/// Returns the byte range of each non-empty section of `file`.
fn parse_section_ranges(file: &[u8]) -> Vec<std::ops::Range<usize>> {
    let read_u32 =
        |offset: usize| u32::from_le_bytes(file[offset..offset + 4].try_into().unwrap()) as usize;
    let entries = 1..=read_u32(SECTION_COUNT_OFFSET);
    let mut next_offset = (entries.end() + 1) * ALIGNMENT;
    let sections = entries.map(|entry| {
        let section =
            next_offset..next_offset + read_u32(entry * ALIGNMENT + SECTION_LENGTH_OFFSET);
        next_offset = section.end.next_multiple_of(ALIGNMENT);
        section
    });
    sections.filter(|section| !section.is_empty()).collect()
}

/// Returns changes of every type that the map supports, located at `point`.
fn create_changes(router: &Router, point @ LonLat { lon, lat }: LonLat) -> Changes {
    let way_id = router.nearest(point).map_or(1, |waypoint| waypoint.way_id);
    let changes = Changes::default().avoid_area(Rect::new((lon, lat), (lon + 4e-4, lat + 2e-4)));
    if router.source() != wayline::Source::Osm {
        return changes.close_edge("Gori", "Tbilisi");
    }
    let speeds = [SpeedTarget::Way(way_id, None), SpeedTarget::Nodes(1, 2)];
    let speeds = speeds.map(|target| Speed { target, kmh: 70.0 });
    changes.close_way(way_id).avoid(Avoid::Ferry).height_m(3.0).speeds(speeds)
}

/// Runs every query type, and returns the errors.
fn collect_query_errors(router: &Router, points: &[LonLat; 5]) -> impl Iterator<Item = QueryError> {
    let (default_options, &[first, second, third, ..]) = (RouteOptions::default(), points);
    let mut results = vec![
        router.summary(first, third).map(drop),
        router.alternatives(second, third, 3, &default_options).map(drop),
        router.matrix(points, points).map(drop),
        router
            .matrix_rows(&[first], points, &default_options)
            .and_then(|rows| rows.waypoints())
            .map(drop),
        router.nearest_with(first, 4, &SnapOptions::default().snap(Snap::Node)).map(drop),
        router
            .nearest(Stop::at(second).bearing(0.0, 40.0))
            .and_then(|waypoint| router.nodes_beside(&waypoint))
            .map(drop),
        router.nodes(&["1", "40", "Batumi"]).map(drop),
    ];
    for (is_inbound, unit) in [(false, Unit::Seconds), (true, Unit::Metres)] {
        let isochrone_options = IsochroneOptions::new(unit, [40.0, 300.0]).inbound(is_inbound);
        results.push(
            router
                .isochrones_with(first, &isochrone_options, &default_options)
                .map(|isochrones| drop(isochrones.to_geojson())),
        );
    }
    let algorithms = [Algorithm::Dijkstra, Algorithm::BidirectionalAStar];
    for options in algorithms
        .map(|algorithm| default_options.clone().algorithm(algorithm))
        .iter()
        .chain([&default_options])
    {
        results.push(router.route_with(&[first, second, third], options).and_then(|route| {
            router.steps(&route)?.iter().flatten().for_each(|step| drop(step.to_string()));
            router.segments(&route)?;
            router.details(&route, "highway").and(router.explain(route.waypoints[0].way_id)).ok();
            router.node_names(&route).map(drop)
        }));
    }
    let _ = (router.trip(points), router.match_trace(points), router.info());
    let _ = router.route(first, second).map(|route| router.match_trace(&route.geometry));
    let roads = router.for_each_road_within([-180.0, -90.0, 180.0, 90.0], |_| true, |_| Ok(()));
    results.push(roads);
    results.into_iter().filter_map(Result::err)
}

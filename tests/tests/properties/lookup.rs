//! Lookups by id and by name, compared with a linear scan of all roads.
//!
//! The first lookup on a newly opened map is a linear scan. After many lookups, a map uses its
//! indexes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use tempfile::TempDir;
use wayline::{BuildOptions, Changes, Direction, LonLat, Router, Speed, SpeedTarget};
use wayline_graph::file::{Checksums, MapFile};
use wayline_graph::{EdgeId, Id, Roads};
use wayline_query::changes::AppliedChanges;
use wayline_tests::OsmData;

use crate::{HELSINKI_CENTRE, create_rng, pick_point_near};

/// Node and way ids are in `-MAX_ID..=MAX_ID`.
const MAX_ID: i64 = 80;
const WAY_COUNT: usize = 50;
const STREET_NAMES: [&str; 6] = ["Main", "MAIN", "Äyri", "äyri", "Quay", "Mill"];
const LOOKUP_COUNT: usize = 60;

fn pick_id(rng: &mut Rng) -> i64 {
    rng.i64(-MAX_ID..=MAX_ID)
}

fn pick_street_name(rng: &mut Rng) -> &'static str {
    rng.choice(STREET_NAMES).unwrap()
}

/// Returns OSM XML with ways that cross, loop and share segments. Some nodes are missing.
fn generate_osm(rng: &mut Rng) -> String {
    let mut osm = OsmData::default();
    for id in (-MAX_ID..=MAX_ID).filter(|id| id % 9 != 0) {
        osm.nodes.insert(id, (pick_point_near(rng, HELSINKI_CENTRE, 500.0), String::new()));
    }
    for _ in 0..WAY_COUNT {
        let nodes = (0..rng.usize(2..8)).map(|_| pick_id(rng)).collect();
        let name = if rng.bool() { format!("name={}", pick_street_name(rng)) } else { "".into() };
        osm.ways.insert(pick_id(rng), (nodes, format!("highway=residential {name}")));
    }
    osm.to_string()
}

/// Returns a GeoJSON line layer in which several features have the same id.
fn generate_lines(rng: &mut Rng) -> String {
    let points = Vec::from_iter((0..MAX_ID).map(|_| pick_point_near(rng, HELSINKI_CENTRE, 500.0)));
    let generate_line = |rng: &mut Rng| {
        let line = rng.choose_multiple(&points, 3);
        Vec::from_iter(line.into_iter().map(|&LonLat { lon, lat }| [lon, lat]))
    };
    let features = Vec::from_iter((0..WAY_COUNT / 2).map(|_| {
        let (lines, name) = ([generate_line(rng), generate_line(rng)], pick_street_name(rng));
        let geometry = format!(r#"{{"type":"MultiLineString","coordinates":{lines:?}}}"#);
        let properties = format!(r#"{{"id":{},"name":"{name}"}}"#, rng.i64(-8..8));
        format!(r#"{{"type":"Feature","properties":{properties},"geometry":{geometry}}}"#)
    }));
    format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(","))
}

/// Calls `check` with the path and the roads of several random maps.
fn for_each_map(check: impl Fn(&mut Rng, &Path, &Roads<'_>)) {
    for seed in 0..4 {
        let (mut rng, directory) = (create_rng(seed), TempDir::new().unwrap());
        let (name, content) = match seed % 2 {
            0 => ("map.osm", generate_osm(&mut rng)),
            _ => ("map.geojson", generate_lines(&mut rng)),
        };
        let [input, output] =
            [name, OsmData::MAP_FILE_NAME].map(|name| directory.path().join(name));
        fs::write(&input, content).unwrap();
        wayline::build(&input, &output, &BuildOptions::default()).unwrap();
        let file = MapFile::open(&output, Checksums::Verify).unwrap();
        let roads = &file.map().network.roads;
        let way_ids = BTreeSet::from_iter(roads.ways.iter().map(|way| way.osm_id));
        assert!(way_ids.first() < Some(&0), "no way id is negative");
        assert!(name == "map.osm" || way_ids.len() < roads.ways.len(), "no line id is repeated");
        check(&mut rng, &output, roads);
    }
}

/// Returns the ids of two consecutive nodes of a random edge, in either order.
fn pick_segment(rng: &mut Rng, roads: &Roads<'_>) -> [i64; 2] {
    let nodes =
        Vec::from_iter(roads.iter_node_ids(EdgeId::from_index(rng.usize(..roads.edges.len()))));
    let index = rng.usize(1..nodes.len());
    if rng.bool() { [nodes[index - 1], nodes[index]] } else { [nodes[index], nodes[index - 1]] }
}

fn generate_changes(rng: &mut Rng, roads: &Roads<'_>) -> Changes {
    let way_id =
        if rng.u8(..8) == 0 { pick_id(rng) } else { rng.choice(roads.ways.iter()).unwrap().osm_id };
    let [from, to] = pick_segment(rng, roads);
    let direction = rng.bool().then_some(Direction::Backward);
    let targets = [
        SpeedTarget::Way(pick_id(rng), direction),
        SpeedTarget::Nodes(from, to),
        SpeedTarget::Nodes(from, pick_id(rng)),
    ];
    let speeds = targets.map(|target| Speed { target, kmh: f64::from(rng.u8(..9)) });
    let changes = Changes::default().close_way(way_id).speeds(speeds);
    match rng.u8(..3) {
        0 => changes.close_edge(from.to_string(), to.to_string()),
        _ => changes.close_street(format!(" {}", pick_street_name(rng).to_uppercase())),
    }
}

#[test]
fn indexed_nodes_equal_scanned_nodes() {
    for_each_map(|rng, path, roads| {
        let indexed = Router::open(path).unwrap();
        let known_ids =
            Vec::from_iter(roads.iter_edge_ids().flat_map(|edge| roads.iter_node_ids(edge)));
        for _ in 0..LOOKUP_COUNT {
            let ids = [pick_id(rng), pick_id(rng), *rng.choice(&known_ids).unwrap()];
            let names = ids.map(|id| id.to_string());
            let actual = indexed.find_nodes(&names).unwrap();
            let expected = Router::open(path).unwrap().find_nodes(&names).unwrap();
            assert_eq!(format!("{actual:?}"), format!("{expected:?}"), "{ids:?}");
            for (id, stop) in ids.iter().zip(actual) {
                assert_eq!(stop.is_some(), known_ids.contains(id), "{id}");
            }
        }
    });
}

#[test]
fn indexed_changes_equal_scanned_changes() {
    for_each_map(|rng, path, roads| {
        let open_map = || MapFile::open(path, Checksums::Verify).unwrap();
        let (indexed, mut success_count) = (open_map(), 0);
        for _ in 0..LOOKUP_COUNT {
            let changes = generate_changes(rng, roads);
            let [actual, expected] = [&indexed, &open_map()].map(|file| {
                wayline_query::changes::apply_changes(
                    &file.map().to_borrowed(),
                    &changes,
                    &Default::default(),
                )
                .map(|AppliedChanges { overlay, speeds, dirty_edges, unmatched, .. }| {
                    format!("{overlay:?} {speeds:?} {dirty_edges:?} {unmatched:?}")
                })
                .map_err(|error| error.to_string())
            });
            assert_eq!(actual, expected, "{changes:?}");
            success_count += usize::from(actual.is_ok());
        }
        assert!(success_count > LOOKUP_COUNT / 3, "{success_count}");

        // Only borrowed maps made the lookups, so this also shows that they share the indexes.
        let network = &indexed.map().network;
        let candidates = network.lookup.find_ways_by_id(&network.roads, [1].into_iter());
        assert!(candidates.count() < roads.ways.len());
    });
}

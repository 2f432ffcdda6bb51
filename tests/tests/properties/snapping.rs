//! Snapping, compared with a linear scan of all edges and junctions.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;

use fastrand::Rng;
use osmpbfreader::{OsmObj, OsmPbfReader};
use wayline::{BuildOptions, LonLat, Router, Snap, SnapOptions};
use wayline_tests::sphere::{compute_distance_m, compute_distance_to_line_m};
use wayline_tests::{HELSINKI, OsmData};

use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

const STREET_TAGS: &str = "highway=residential";
/// Coordinates are stored with a precision of about one centimetre.
const TOLERANCE_M: f64 = 0.02;

/// A brute-force reference for snapping.
struct LinearScan {
    /// The way id and geometry of each edge.
    edges: Vec<(i64, Vec<LonLat>)>,
    /// The node id of each junction, and its position as a zero-length line.
    junctions: Vec<(i64, Vec<LonLat>)>,
}

impl LinearScan {
    fn new(osm: &OsmData) -> Self {
        let mut use_counts = BTreeMap::new();
        for (way, _) in osm.ways.values() {
            for node in way.iter().chain([&way[0], &way[way.len() - 1]]) {
                *use_counts.entry(*node).or_insert(0) += 1;
            }
        }
        use_counts.retain(|_, use_counts| *use_counts > 1);
        let mut edges = Vec::new();
        for (&id, (way, _)) in &osm.ways {
            let junction_indices: Vec<_> =
                (0..way.len()).filter(|&index| use_counts.contains_key(&way[index])).collect();
            let get_line = |bounds: &[usize]| {
                way[bounds[0]..=bounds[1]].iter().map(|node_id| osm.nodes[node_id].0).collect()
            };
            edges.extend(junction_indices.windows(2).map(|bounds| (id, get_line(bounds))));
        }
        let junctions = use_counts.into_keys().map(|id| (id, vec![osm.nodes[&id].0; 2])).collect();
        Self { edges, junctions }
    }

    fn assert_nearest_matches(&self, router: &Router, point: LonLat, count: usize, snap: Snap) {
        let options = SnapOptions::default().snap(snap).max_distance_m(f64::INFINITY);
        let actual = router.nearest_with(point, count, &options).unwrap();
        let lines = if snap == Snap::Road { &self.edges } else { &self.junctions };
        let mut distances: Vec<_> =
            lines.iter().map(|entry| compute_distance_to_line_m(point, &entry.1)).collect();
        distances.sort_by(f64::total_cmp);
        distances.truncate(count);

        assert_eq!(actual.len(), distances.len());
        for (waypoint, expected_m) in actual.iter().zip(distances) {
            let context = format!("{snap:?} from {point}: {waypoint:?}, not {expected_m} m");
            let id = if snap == Snap::Road { Some(waypoint.way_id) } else { waypoint.node_id };
            let contains_waypoint = |(osm_id, line): &(i64, Vec<LonLat>)| {
                Some(*osm_id) == id
                    && compute_distance_to_line_m(waypoint.location, line) < TOLERANCE_M
            };
            assert!((waypoint.snap_distance_m - expected_m).abs() < TOLERANCE_M, "{context}");
            assert!(
                (compute_distance_m(point, waypoint.location) - expected_m).abs() < TOLERANCE_M,
                "{context}"
            );
            assert!(lines.iter().any(contains_waypoint), "{context}");
        }
        if snap == Snap::Node {
            let distinct: BTreeSet<_> = actual.iter().map(|waypoint| waypoint.node_id).collect();
            assert_eq!(distinct.len(), actual.len(), "{actual:?}");
        }
    }
}

/// Compares snapping with a linear scan for points on nodes, within `radius_m` of `centre`, and
/// anywhere on the Earth.
fn assert_snapping_matches_scan(osm: &OsmData, rng: &mut Rng, centre: LonLat, radius_m: f64) {
    let (scan, (router, _, _directory)) =
        (LinearScan::new(osm), osm.build(&BuildOptions::default()));
    for round in 0..120 {
        let point = match round % 4 {
            0 => rng.choice(osm.nodes.values()).unwrap().0,
            1 => LonLat::new(rng.f64() * 360.0 - 180.0, rng.f64() * 180.0 - 90.0),
            _ => pick_point_near(rng, centre, radius_m),
        };
        let count = rng.choice([1, 1, 3, 20]).unwrap();
        scan.assert_nearest_matches(&router, point, count, Snap::Road);
        scan.assert_nearest_matches(&router, point, count, Snap::Node);
    }
}

/// Returns ways that are random walks. Many end on an earlier way, and some segments have zero
/// length.
fn generate_random_walks(rng: &mut Rng, centre: LonLat, radius_m: f64) -> OsmData {
    let mut osm = OsmData::default();
    for _ in 0..60 {
        let (mut position, mut way) = (pick_point_near(rng, centre, radius_m), Vec::new());
        let step_m = radius_m * rng.choice([0.0, 0.01, 0.1, 0.1, 1.0]).unwrap();
        for _ in 0..rng.choice([2, 2, 5, 30]).unwrap() {
            position = pick_point_near(rng, position, step_m);
            way.push(osm.add_node(position, ""));
        }
        if way[0] > 1 && rng.bool() {
            way.push(rng.i64(1..way[0]));
        }
        osm.add_way(way, STREET_TAGS);
    }
    osm
}

#[test]
fn snapping_matches_linear_scan_at_any_location_and_scale() {
    let centres =
        [(0.0, 0.0), (-58.4, -34.6), (15.6, 82.0), (180.0, 65.0), (40.0, 90.0), (0.0, -89.9)];
    let maps = centres
        .into_iter()
        .flat_map(|centre| [300.0, 30e3, 2000e3].map(|radius_m| (centre, radius_m)));
    for (seed, (centre, radius_m)) in (0..).zip(maps) {
        let rng = &mut create_rng(seed);
        assert_snapping_matches_scan(
            &generate_random_walks(rng, centre.into(), radius_m),
            rng,
            centre.into(),
            radius_m,
        );
    }
}

#[test]
fn snapping_matches_linear_scan_in_helsinki() {
    // Every way is tagged as a residential street, so that the scan is independent of the profile.
    let mut osm = OsmData::default();
    let mut reader = OsmPbfReader::new(File::open(HELSINKI).unwrap());
    let is_road = |object: &OsmObj| object.is_way() && object.tags().contains_key("highway");
    // Nodes sort before ways.
    for object in reader.get_objs_and_deps(is_road).unwrap().into_values() {
        if let Some(node) = object.node() {
            osm.nodes.insert(node.id.0, (LonLat::new(node.lon(), node.lat()), String::new()));
        } else if let Some(way) = object.way() {
            let nodes: Vec<_> = way.nodes.iter().map(|node| node.0).collect();
            if nodes.iter().all(|node| osm.nodes.contains_key(node)) {
                osm.add_way(nodes, STREET_TAGS);
            }
        }
    }
    assert!(osm.ways.len() > 1000);
    assert_snapping_matches_scan(&osm, &mut create_rng(0), HELSINKI_CENTRE, HELSINKI_RADIUS_M);
}

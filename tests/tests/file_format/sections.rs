//! The names and the order of the sections.

use std::fs;

use wayline_graph::file::{Checksums, MapFile};
use wayline_graph::{Elevations, NamedPlace, PlaceKind, Places};

use crate::{open_fixture, parse_sections, serialize_map};

#[test]
fn section_names_are_stable() {
    let fixture = open_fixture("georgia");
    // Set every optional part, because an absent one has no sections.
    let mut map = fixture.map().to_borrowed();
    map.index.cch = Some(Default::default());
    map.index.main_vertices = Some(Default::default());
    let network = &mut map.network;
    (network.timestamp, network.weights.max_speed_kmh) = (Some(1), Some(80.0));
    network.roads.tags.complete_classes = Some(1);
    network.roads.elevations = Some(Elevations::new(Vec::new(), std::iter::empty()));
    network.weekly_speeds = Some(Default::default());
    network.coast = Some(Default::default());
    let (position, names) = (Default::default(), vec!["Town".into()]);
    network.places =
        Places::new(vec![NamedPlace { position, kind: PlaceKind::Town, population: 0, names }])
            .unwrap();
    network.base_weights = Some(network.weights.clone());

    let file = serialize_map(&map);
    let names = Vec::from_iter(parse_sections(&file).into_iter().map(|(name, _)| name));
    assert_eq!(names, Vec::from_iter(include_str!("sections.txt").lines()));
}

#[test]
fn rewriting_a_map_gives_the_same_bytes() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["lorry", "foot", "georgia", "traffic", "lines", "rounded"] {
        let (path, expected) =
            (directory.path().join(name), serialize_map(open_fixture(name).map()));
        fs::write(&path, &expected).unwrap();
        let file = MapFile::open(&path, Checksums::Verify).unwrap();
        assert!(serialize_map(file.map()) == expected, "{name} differs");
    }
}

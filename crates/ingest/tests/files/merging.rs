//! Merging extracts and change files: the newest copy of each object is used.

use std::collections::BTreeMap;

use fastrand::Rng;
use wayline_costing::Profile;
use wayline_ingest::IngestError;

use crate::fixtures::{
    Body, Object, format_osc, format_xml, make_node, make_node_grid, make_relation,
    make_sample_map, make_way,
};
use crate::pbf::PbfWriter;
use crate::{compress_bzip2, compress_gzip, read_files};

const ROAD: &str = "highway=residential";
const NO_VERSION: i32 = -1;

/// Returns the debug representation of the network of `files` for `profile`, or `None` if it has no
/// roads.
fn dump_network(profile: Profile, files: &[impl AsRef<[u8]>]) -> Option<String> {
    match read_files(profile, files) {
        Ok((network, _)) => Some(format!("{network:?}")),
        Err(IngestError::NoRoads { .. }) => None,
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
fn assert_merges_to(files: &[impl AsRef<[u8]>], expected: &[Object]) {
    for profile in [Profile::car(), Profile::foot()] {
        let expected = dump_network(profile.clone(), &[format_xml(expected)]);
        assert!(dump_network(profile, files) == expected, "the networks differ");
    }
}

/// Returns the node grid, a road from node 7 to node 9, and `objects`.
fn make_map(objects: &[Object]) -> Vec<Object> {
    [&make_node_grid(), &[make_way(9, &[7, 8, 9], ROAD)][..], objects].concat()
}

fn generate_object(rng: &mut Rng, kind: u8, id: i64) -> Object {
    let object = match kind {
        0 => {
            let tags = [
                "",
                "barrier=bollard",
                "highway=traffic_signals",
                "amenity=bench",
                "place=town name=Town",
            ];
            make_node(id, [id * 1000, rng.i64(0..9) * 1000], rng.choice(tags).unwrap())
        }
        1 => {
            let tags = [
                ROAD,
                ROAD,
                "highway=primary",
                "highway=footway",
                "building=yes",
                "natural=coastline",
                "",
            ];
            // All ways meet at node 1, so that restrictions apply.
            make_way(id, &[1, rng.i64(2..=6)], rng.choice(tags).unwrap())
        }
        _ => {
            let [from, to] = [rng.i64(1..=6), rng.i64(1..=6)];
            let tags = [
                "type=restriction, restriction=no_left_turn",
                "type=restriction, restriction=only_straight_on",
                "type=multipolygon, highway=pedestrian",
                "type=route",
            ];
            let members = [("way", from, "from"), ("node", 1, "via"), ("way", to, "to")];
            make_relation(id, &members, rng.choice(tags).unwrap())
        }
    };
    // A copy with neither tags nor version has a rule and a test of its own.
    let lacks_version = object.iter_tags().next().is_some() && rng.u8(..5) == 0;
    object.with_version(if lacks_version { NO_VERSION } else { rng.i32(1..=3) })
}

#[test]
fn random_inputs_merge_like_a_map_of_newest_copies() {
    let mut routable_count = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut newest = BTreeMap::<(u8, i64), (Object, bool)>::new();
        let mut files = Vec::new();
        for file_index in 0..rng.usize(1..=4) {
            let is_change_file = file_index > 0 && rng.bool();
            let mut keys =
                Vec::from_iter((0..3).flat_map(|kind| (1..=6).map(move |id| (kind, id))));
            keys.extend_from_within(..);
            rng.shuffle(&mut keys);
            keys.truncate(rng.usize(10..30));
            // A PBF without nodes or ways could count as truncated.
            keys.extend([(0, 1), (1, 1)]);
            let mut changes = Vec::new();
            for key @ (kind, id) in keys {
                let object = generate_object(&mut rng, kind, id);
                let section = rng.choice(["create", "modify", "modify", "delete"]).unwrap();
                let is_outdated = newest.get(&key).is_some_and(|(earlier, _)| {
                    object.version != NO_VERSION && object.version < earlier.version
                });
                if !is_outdated {
                    newest.insert(key, (object.clone(), is_change_file && section == "delete"));
                }
                changes.push((section, object));
            }
            let objects = Vec::from_iter(changes.iter().map(|(_, object)| object.clone()));
            let pbf = PbfWriter {
                dense: rng.bool(),
                objects_per_block: rng.usize(1..20),
                ..PbfWriter::DEFAULT
            };
            files.push(match (is_change_file, rng.bool()) {
                (true, _) => format_osc(&changes).into_bytes(),
                (false, true) => format_xml(&objects).into_bytes(),
                (false, false) => pbf.write(&objects),
            });
        }
        let remaining = newest.into_values().filter(|(_, is_deleted)| !is_deleted);
        let reference = [format_xml(&Vec::from_iter(remaining.map(|(object, _)| object)))];
        for profile in [Profile::car(), Profile::foot()] {
            let expected = dump_network(profile.clone(), &reference);
            assert!(dump_network(profile, &files) == expected, "seed {seed}");
            routable_count += usize::from(expected.is_some());
        }
    }
    assert!(routable_count > 400, "{routable_count}");
}

#[test]
fn change_files_are_read_in_any_compression() {
    let base = format_xml(&make_map(&[make_way(1, &[1, 2], ROAD), make_way(2, &[2, 3], ROAD)]));
    let changes = format_osc(&[
        ("modify", make_way(1, &[1, 4], ROAD).with_version(3)),
        ("modify", make_way(1, &[1, 5], ROAD).with_version(2)),
        ("delete", make_way(2, &[], "").with_version(2)),
    ]);
    for changes in [compress_gzip(&changes), compress_bzip2(&changes), changes.into_bytes()] {
        let files = [base.as_bytes(), &changes];
        assert_merges_to(&files, &make_map(&[make_way(1, &[1, 4], ROAD)]));
        let reported = read_files(Profile::car(), &files).unwrap().1.inputs_without_relations;
        assert_eq!(reported.len(), 1, "only the extract is expected to have relations");
    }
}

#[test]
fn a_deleted_node_needs_no_position_and_may_be_conditional() {
    let map = make_map(&[make_way(1, &[1, 2, 3], ROAD)]);
    let make_deletion_files = |attribute| {
        let changes = format!("<osmChange><delete {attribute}><node id='3'/></delete></osmChange>");
        [format_xml(&map), changes]
    };
    // The way is clipped, like one whose last node is not in the extract.
    assert_merges_to(&make_deletion_files(""), &make_map(&[make_way(1, &[1, 2, 99], ROAD)]));
    assert_merges_to(&make_deletion_files("if-unused='true'"), &map);
}

#[test]
fn an_edit_is_newer_than_its_base_version_only() {
    let (open, closed) =
        (make_way(1, &[1, 2], ROAD), make_way(1, &[1, 2], "highway=primary, access=no"));
    let make_export = |version| format_xml(&make_map(&[open.clone().with_version(version)]));
    for (action, object, expected) in
        [("modify", &closed, vec![closed.clone()]), ("delete", &open, vec![])]
    {
        let edit = format_xml(std::slice::from_ref(object))
            .replace("<way ", &format!("<way action='{action}' "));
        assert_merges_to(&[&make_export(1), &edit], &make_map(&expected));
        assert_merges_to(&[&edit, &make_export(1)], &make_map(&expected));
        assert_merges_to(&[&make_export(2), &edit], &make_map(std::slice::from_ref(&open)));
    }
}

#[test]
fn an_invisible_copy_deletes_an_object() {
    let base = format_xml(&make_map(&[make_way(1, &[1, 2], ROAD)]));
    let deletion = "<osm><way id='1' version='2' visible='false'/></osm>";
    assert_merges_to(&[&base, deletion], &make_map(&[]));
    assert_merges_to(&[&deletion.replace("<osm", "<osm generator='JOSM'"), &base], &make_map(&[]));
}

#[test]
fn a_copy_without_tags_or_version_keeps_a_road_but_removes_a_barrier() {
    let gate = make_node(20, [0, 500], "barrier=bollard");
    let (open_gate, road) = (make_node(20, [0, 500], ""), make_way(1, &[2, 20, 5], ROAD));
    let later = [open_gate.clone(), make_way(1, &[2, 20, 5], "")]
        .map(|object| object.with_version(NO_VERSION));
    let base = make_map(&[gate, road.clone()]);
    assert_merges_to(&[format_xml(&base), format_xml(&later)], &make_map(&[open_gate, road]));
    assert_merges_to(&[format_xml(&[&base, &later[..]].concat())], &base);
}

#[test]
fn a_skeleton_node_after_a_way_updates_only_the_position() {
    let road = make_way(1, &[2, 20, 5], ROAD);
    for tags in ["barrier=bollard", "highway=motorway_junction, ref=7"] {
        let base = format_xml(&make_map(&[make_node(20, [0, 500], tags), road.clone()]));
        let moved = make_node(20, [100, 500], "");
        // The order of Overpass's `out body; >; out skel qt;`.
        let ways_first =
            [road.clone(), moved.clone()].map(|object| object.with_version(NO_VERSION));
        let nodes_first = [ways_first[1].clone(), ways_first[0].clone()];
        for (objects, expected_node) in
            [(ways_first, make_node(20, [100, 500], tags)), (nodes_first, moved)]
        {
            let expected = make_map(&[expected_node, road.clone()]);
            let pbf = PbfWriter { objects_per_block: 1, ..PbfWriter::DEFAULT }.write(&objects);
            for later in [format_xml(&objects).into_bytes(), pbf] {
                assert_merges_to(&[base.as_bytes(), &later], &expected);
            }
        }
    }
}

#[test]
fn a_clipped_copy_does_not_shorten_a_way() {
    let (complete, clipped) = (make_way(1, &[1, 2, 3], ROAD), make_way(1, &[2, 3], ROAD));
    let [complete_map, clipped_map] =
        [&complete, &clipped].map(|copy| make_map(std::slice::from_ref(copy)));
    assert_merges_to(&[format_xml(&complete_map), format_xml(&clipped_map)], &complete_map);
    assert_merges_to(&[format_xml(&clipped_map), format_xml(&complete_map)], &complete_map);
    assert_merges_to(
        &[format_xml(&complete_map), format_osc(&[("modify", clipped.clone())])],
        &clipped_map,
    );
    assert_merges_to(
        &[format_xml(&complete_map), format_xml(&[clipped.with_version(2)])],
        &clipped_map,
    );
}

#[test]
fn changes_use_the_positions_on_any_way_of_the_extract() {
    let base = make_map(&[make_way(1, &[1, 2], ROAD), make_way(2, &[2, 3], "waterway=river")]);
    let (moved, road) =
        (make_node(1, [-500, 500], "").with_version(2), make_way(1, &[1, 2, 3], ROAD));
    let changes =
        format_osc(&[("modify", moved.clone()), ("modify", road.clone().with_version(2))]);
    let files = [
        PbfWriter { locations_on_ways: true, ..PbfWriter::DEFAULT }.write(&base),
        changes.into_bytes(),
    ];
    assert_merges_to(&files, &make_map(&[moved, road]));
}

#[test]
fn a_position_on_a_later_way_moves_a_node() {
    let mut moved = make_sample_map();
    moved[3].body = Body::Node([-2000, 0]);
    let later = PbfWriter { locations_on_ways: true, ..PbfWriter::DEFAULT }.write(&moved);
    assert_merges_to(&[format_xml(&make_sample_map()).as_bytes(), &later], &moved);
}

#[test]
fn a_negative_id_is_replaced_only_by_a_change() {
    let map = make_map(&[make_way(-1, &[1, 2], ROAD)]);
    let (base, building) = (format_xml(&map), make_way(-1, &[4, 5], "building=yes"));
    assert_merges_to(&[&base, "<osm><way id='-1' action='delete'/></osm>"], &map);
    assert_merges_to(&[&base, &format_osc(&[("modify", building.clone())])], &make_map(&[]));
    let result = read_files(Profile::car(), &[base, format_osc(&[("create", building)])]);
    assert!(matches!(result, Err(IngestError::IdConflict { kind: "way", id: -1, .. })));
}

#[test]
fn a_malformed_change_file_is_rejected() {
    for (changes, cause) in [
        ("<osmChange><way id='1'/></osmChange>", "<way> is not in <create>"),
        ("<osmChange><modify><delete/></modify></osmChange>", "not a child of <osmChange>"),
        ("<osmChange><modify><node id='1'/></modify></osmChange>", "lacks lon or lat"),
        ("<osmChange><delete><way id='1'/>", "truncated"),
        ("<osm><action type='create'/></osm>", "augmented diff"),
    ] {
        let message = read_files(Profile::car(), &[&format_xml(&make_sample_map()), changes])
            .unwrap_err()
            .to_string();
        assert!(message.contains("input1") && message.contains(cause), "{message}");
    }
}

//! PBF files truncated at a block boundary, and complete files that resemble them.

use wayline_costing::Profile;
use wayline_ingest::Report;

use crate::fixtures::{Object, make_node, make_relation, make_way};
use crate::pbf::{Compression, PbfWriter};
use crate::read_files;

const OBJECTS_PER_BLOCK: i64 = 4_000;

/// Returns the header frame and the block frames of `map`.
fn encode_frames(map: &[Object]) -> Vec<Vec<u8>> {
    PbfWriter {
        objects_per_block: OBJECTS_PER_BLOCK as usize,
        compression: Compression::Raw,
        ..PbfWriter::DEFAULT
    }
    .encode_frames(map)
}

/// Returns the nodes, and then the ways, of a street of `way_count` ways.
fn make_street(way_count: i64) -> Vec<Object> {
    let nodes = (0..=way_count).map(|id| make_node(id, [id * 100, 0], ""));
    nodes.chain((0..way_count).map(|id| make_way(id, &[id, id + 1], "highway=primary"))).collect()
}

fn read_report(files: &[Vec<u8>]) -> Result<Report, String> {
    read_files(Profile::car(), files).map(|(_, report)| report).map_err(|error| error.to_string())
}

#[test]
fn truncation_at_any_block_boundary_is_rejected() {
    let frames = encode_frames(
        &[make_street(2 * OBJECTS_PER_BLOCK + 9), vec![make_relation(1, &[], "type=route")]]
            .concat(),
    );
    let causes = ["no ways at all"; 3].into_iter().chain(["ends with a full block"; 2]);
    for (frame_count, cause) in (1..).zip(causes) {
        let message = read_report(&[frames[..frame_count].concat()]).unwrap_err();
        assert!(
            ["input0", cause, "truncated"].iter().all(|phrase| message.contains(phrase)),
            "{message}"
        );
    }
    assert_eq!(frames.len(), 6);
    let complete = read_report(&[frames.concat()]).unwrap();
    assert_eq!((complete.inputs_ending_full, complete.inputs_without_relations), (vec![], vec![]));
}

#[test]
fn a_single_indication_of_truncation_is_only_reported() {
    let make_files = |way_count, object| {
        [encode_frames(&[vec![object], make_street(way_count)].concat()).concat()]
    };
    for (files, ending_full_count, without_relations_count) in [
        (make_files(OBJECTS_PER_BLOCK - 1, make_node(-1, [0, 0], "amenity=bench")), 1, 1),
        (make_files(OBJECTS_PER_BLOCK, make_node(-1, [0, 0], "")), 0, 1),
        (make_files(OBJECTS_PER_BLOCK - 1, make_relation(1, &[], "type=route")), 1, 0),
    ] {
        let report = read_report(&files).unwrap();
        let reported = [report.inputs_ending_full, report.inputs_without_relations];
        assert_eq!(reported.map(|paths| paths.len()), [ending_full_count, without_relations_count]);
    }
}

#[test]
fn a_node_only_file_must_be_referenced_by_another_file() {
    let map = make_street(9);
    let encode_file = |objects| encode_frames(objects).concat();
    let (nodes, ways) = map.split_at(10);
    assert_eq!(read_report(&[encode_file(nodes), encode_file(ways)]).unwrap().ways_kept, 9);

    let message = read_report(&[encode_file(&make_street(2)), encode_file(nodes)]).unwrap_err();
    assert!(
        message.contains("input1: the file is probably truncated: it has no ways"),
        "{message}"
    );
}

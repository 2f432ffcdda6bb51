//! Invalid inputs are rejected with an error that names the file and the cause.

use wayline_costing::Profile;
use wayline_graph::Monitor;
use wayline_ingest::{IngestError, InputError, Settings, read_osm};

use crate::fixtures::{format_xml, make_node, make_node_grid, make_sample_map, make_way};
use crate::pbf::{Compression, PbfWriter};
use crate::{compress_bzip2, compress_gzip, read_files};

#[track_caller]
fn assert_rejected(file: impl AsRef<[u8]>, cause: &str) {
    let message =
        read_files(Profile::car(), &[file]).map(|(_, report)| report).unwrap_err().to_string();
    assert!(message.contains("input0") && message.contains(cause), "{message}");
}

#[test]
fn a_missing_path_or_directory_is_rejected() {
    let directory = tempfile::tempdir().unwrap();
    let get_cause = |path| match read_osm(&[path], &Settings::default(), &Monitor::default()) {
        Err(IngestError::Input { cause, .. }) => cause,
        other => panic!("{other:?}"),
    };
    assert!(matches!(get_cause(directory.path().join("absent")), InputError::Io(_)));
    assert!(matches!(get_cause(directory.path().into()), InputError::NotAFile));
}

#[test]
fn non_osm_content_is_rejected() {
    assert_rejected("", "is empty");
    assert_rejected(wayline_graph::file::MAGIC, "already a wayline map");
    assert_rejected(b"PK\x03\x04\xff\xfe", "a ZIP archive");
    for file in [&b"lon,lat\n1,2"[..], b"<html>404</html>", &compress_gzip("{}")] {
        assert_rejected(file, "not OSM data");
    }
}

#[test]
fn history_files_and_lone_diffs_are_rejected() {
    assert_rejected(
        PbfWriter { feature: "HistoricalInformation", ..PbfWriter::DEFAULT }
            .write(&make_sample_map()),
        "history",
    );
    assert_rejected("<osm version='0.6'><node id='1' visible='false'/></osm>", "history");
    assert_rejected("<osmChange version='0.6'><create/></osmChange>", "name its extract first");
    assert_rejected("<osm version='0.6'><action type='create'/></osm>", "augmented diff");
}

#[test]
fn unsupported_format_features_are_rejected() {
    assert_rejected(
        PbfWriter { feature: "Teleports", ..PbfWriter::DEFAULT }.write(&make_sample_map()),
        "Teleports",
    );
    assert_rejected(
        PbfWriter { compression: Compression::Lzma, ..PbfWriter::DEFAULT }
            .write(&make_sample_map()),
        "LZMA",
    );
    assert_rejected("<osm version='0.4'><segment id='1' from='1' to='2'/></osm>", "segments");
}

#[test]
fn malformed_xml_is_rejected() {
    for (original, replacement, cause) in [
        ("lat='0'", "lat='91'", "out of range"),
        ("lat='0'", "lat='NaN'", "out of range"),
        ("lat='0'", "lat='0,5'", "malformed lat \"0,5\""),
        (" lat='0'", "", "lacks lon or lat"),
        ("<nd ref='4'/>", "<nd/>", "<nd> lacks ref"),
        ("<nd ref='4'/>", "<member/>", "not a valid child"),
        ("type='node'", "type='point'", "unknown type"),
        ("</way>", "</node>", "corrupt"),
        ("&amp;", "&", "corrupt"),
        ("</osm>", "<layer><way id='9'/></layer></osm>", "nested too deep"),
        ("</osm>", "<remark> runtime error: timed out </remark></osm>", "timed out"),
    ] {
        assert_rejected(format_xml(&make_sample_map()).replace(original, replacement), cause);
    }
}

#[test]
fn an_out_of_range_pbf_position_is_rejected() {
    let map = [make_node(7, [181_000_000, 0], "")];
    assert_rejected(
        PbfWriter::DEFAULT.write(&map),
        "node 7 has a longitude or latitude out of range",
    );
}

#[test]
fn an_input_without_roads_is_rejected() {
    let make_xml = |way| format_xml(&[make_node_grid(), vec![way]].concat());
    assert_rejected(PbfWriter::DEFAULT.write(&[]), "no ways");
    assert_rejected(make_xml(make_way(1, &[1, 2], "waterway=river")), "none of its ways is a road");
    assert_rejected(make_xml(make_way(1, &[1, 2], "highway=footway")), "closed");
    assert_rejected(make_xml(make_way(1, &[1, 20], "highway=primary")), "missing");
}

#[test]
fn conflicting_negative_ids_are_rejected() {
    let make_file = |latitude, nodes| {
        format_xml(&[
            make_node(-1, [0, 0], ""),
            make_node(-2, [0, latitude], ""),
            make_way(-1, nodes, "highway=primary"),
        ])
    };
    let first = make_file(1000, &[-1, -2]);
    assert!(read_files(Profile::car(), &[&first, &first]).is_ok());
    for (second, expected_kind) in
        [(make_file(2000, &[-1, -2]), "node"), (make_file(1000, &[-2, -1]), "way")]
    {
        let result = read_files(Profile::car(), &[&first, &second]);
        assert!(
            matches!(result, Err(IngestError::IdConflict { kind, .. }) if kind == expected_kind)
        );
    }
}

#[test]
fn pbf_truncated_at_any_byte_is_rejected() {
    let frames =
        PbfWriter { objects_per_block: 10, ..PbfWriter::DEFAULT }.encode_frames(&make_sample_map());
    let (file, ways_start) = (frames.concat(), frames[0].len() + frames[1].len());
    for len in 1..file.len() {
        // PBF has no end marker, so truncation at a block boundary leaves a well-formed file.
        let is_between_blocks = [frames[0].len(), ways_start].contains(&len);
        assert_rejected(&file[..len], if is_between_blocks { "no ways" } else { "is truncated" });
    }
}

#[test]
fn xml_truncated_at_any_byte_is_rejected() {
    // A truncated multi-byte character is indistinguishable from a wrong encoding.
    let text = format_xml(&make_sample_map()).replace('ö', "o");
    let root_end = text.find("<node").unwrap();
    // A file shorter than `min_len` bytes is too short for format detection.
    for (file, min_len) in
        [(compress_gzip(&text), 2), (compress_bzip2(&text), 3), (text.into_bytes(), root_end)]
    {
        for len in min_len..file.len() {
            assert_rejected(&file[..len], "truncated");
        }
    }
}

#[test]
fn a_corrupted_byte_never_panics() {
    let compressions = [Compression::Raw, Compression::Zlib, Compression::Lz4, Compression::Zstd];
    let pbfs = compressions.map(|compression| {
        PbfWriter { compression, ..PbfWriter::DEFAULT }.write(&make_sample_map())
    });
    let mut rng = fastrand::Rng::with_seed(1);
    for file in pbfs.into_iter().chain([format_xml(&make_sample_map()).into_bytes()]) {
        for offset in 0..file.len() {
            let mut corrupted = file.clone();
            corrupted[offset] ^= rng.u8(1..);
            // Only some of these formats have a checksum, so the corruption may be undetected.
            let _ = read_files(Profile::bike(), &[corrupted]);
        }
    }
}

#[test]
fn a_checksum_mismatch_is_reported_as_corruption() {
    for mut file in [
        PbfWriter::DEFAULT.write(&make_sample_map()),
        compress_gzip(&format_xml(&make_sample_map())),
        compress_bzip2(&format_xml(&make_sample_map())),
    ] {
        let middle = file.len() / 2;
        file[middle] ^= 0x10;
        assert_rejected(file, "corrupt");
    }
}

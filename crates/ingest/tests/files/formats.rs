//! The same map produces the same network in every input format.

use wayline_costing::Profile;

use crate::fixtures::{
    Body, find_position, format_lon_lat, format_xml, make_node_grid, make_sample_map, make_way,
};
use crate::pbf::{Compression, PbfWriter};
use crate::{compress_bzip2, compress_gzip, read_files};

/// Returns the debug representation of the car and foot networks of `files`.
fn dump_networks(files: &[impl AsRef<[u8]>]) -> [String; 2] {
    [Profile::car(), Profile::foot()]
        .map(|profile| format!("{:?}", read_files(profile, files).unwrap().0))
}

#[track_caller]
fn assert_matches_sample_map(files: &[impl AsRef<[u8]>]) {
    assert_eq!(dump_networks(files), dump_networks(&[format_xml(&make_sample_map())]));
}

#[test]
fn the_sample_map_is_read_completely() {
    let (car, report) = read_files(Profile::car(), &[format_xml(&make_sample_map())]).unwrap();
    assert_eq!((report.nodes_read, report.ways_read, report.relations_read), (10, 6, 3));
    assert_eq!((report.ways_kept, report.ways_closed, report.restrictions_kept), (4, 1, 1));
    assert_eq!(car.roads.edges.len(), 5, "the gate splits its way in two");
    assert_eq!(car.metadata.bbox, Some([-0.001, 0.0, 0.001, 0.001]));

    let roads = read_files(Profile::foot(), &[format_xml(&make_sample_map())]).unwrap().0.roads;
    let get_name =
        |id| roads.strings.get(roads.ways.iter().find(|way| way.osm_id == id).unwrap().name);
    assert_eq!([get_name(1), get_name(6)], ["Töölö & \"Sons\"", "Market"]);
}

#[test]
fn every_pbf_variant_is_read() {
    for compression in [Compression::Raw, Compression::Zlib, Compression::Lz4, Compression::Zstd] {
        assert_matches_sample_map(&[
            PbfWriter { compression, ..PbfWriter::DEFAULT }.write(&make_sample_map())
        ]);
    }
    for granularity_and_offset in [(1, 0), (100, 0), (1000, -7_000_000), (250, 12_250)] {
        for (dense, locations_on_ways) in [(true, false), (false, false), (true, true)] {
            let pbf = PbfWriter {
                granularity_and_offset,
                dense,
                locations_on_ways,
                objects_per_block: 4,
                ..PbfWriter::DEFAULT
            };
            assert_matches_sample_map(&[pbf.write(&make_sample_map())]);
        }
    }
}

#[test]
fn compressed_xml_is_read() {
    let text = format_xml(&make_sample_map());
    let (head, tail) = text.split_at(300);
    for compress in [compress_gzip, compress_bzip2] {
        assert_matches_sample_map(&[compress(&text)]);
        // Parallel compressors write several streams.
        assert_matches_sample_map(&[[compress(head), compress(tail)].concat()]);
    }
}

#[test]
fn xml_is_read_in_other_encodings() {
    let declare_encoding = |encoding| format_xml(&make_sample_map()).replace("UTF-8", encoding);
    assert_matches_sample_map(&[format!(
        "\u{feff}{}",
        declare_encoding("UTF-8").replace('\n', "\r\n")
    )]);
    assert_matches_sample_map(&[declare_encoding("ISO-8859-1")
        .chars()
        .map(|character| character as u8)
        .collect::<Vec<_>>()]);
    let utf16 = format!("\u{feff}{}", declare_encoding("UTF-16"));
    assert_matches_sample_map(&[utf16
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>()]);
}

#[test]
fn the_xml_root_version_is_ignored() {
    for root in ["<osm>", "<osm version='0.5'>", "<osm version='1.0'>", "<osm version=''>"] {
        assert_matches_sample_map(&[
            format_xml(&make_sample_map()).replace("<osm version='0.6'>", root)
        ]);
    }
}

#[test]
fn josm_xml_is_read() {
    let road = "<nd ref='1'/><nd ref='2'/><tag k='highway' v='primary'/>";
    let header = format!(
        "<osm version='0.6' upload='false' generator='JOSM'>
         <bounds minlat='-1' minlon='-1' maxlat='1' maxlon='1'/>
         <node id='20' action='delete' visible='true'/>
         <way id='20' action='delete' visible='true'>{road}</way>
         <way id='21' visible='false'>{road}</way>"
    );
    let text =
        format_xml(&make_sample_map()).replace("version='1'", "action='modify' visible='true'");
    assert_matches_sample_map(&[text.replace("<osm version='0.6'>", &header)]);
}

#[test]
fn overpass_xml_is_read() {
    let header =
        "<osm version='0.6' generator='Overpass API'><note>ODbL</note><meta osm_base='now'/>";
    let to_overpass_xml =
        |text: String| text.replace("<osm version='0.6'>", header).replace(" version='1'", "");

    // `out; >; out skel;` lists the nodes last, and repeats some without their tags.
    let (mut map, gate_id) = (make_sample_map(), 1 << 40);
    map.reverse();
    map.push(crate::fixtures::make_node(gate_id, find_position(&map, gate_id).unwrap(), ""));
    assert_matches_sample_map(&[to_overpass_xml(format_xml(&map))]);

    // `out geom;` puts positions on the ways.
    map.retain(|object| !object.is_untagged_node());
    let located = (1..=9).fold(format_xml(&map), |text, id| {
        let position = format_lon_lat(find_position(&make_sample_map(), id).unwrap());
        text.replace(&format!("<nd ref='{id}'"), &format!("<nd ref='{id}'{position}"))
    });
    assert_matches_sample_map(&[to_overpass_xml(
        located.replace("</way>", "<bounds minlat='0'/></way>"),
    )]);
}

#[test]
fn object_order_does_not_affect_the_network() {
    for seed in 0..10 {
        let mut map = make_sample_map();
        fastrand::Rng::with_seed(seed).shuffle(&mut map);
        assert_matches_sample_map(&[format_xml(&map)]);
        assert_matches_sample_map(&[
            PbfWriter { objects_per_block: 3, ..PbfWriter::DEFAULT }.write(&map)
        ]);
    }
}

#[test]
fn overlapping_extracts_are_merged() {
    // Each half lacks nodes that its ways reference, and every third object is in both.
    let make_half = |omitted_remainder| -> Vec<_> {
        make_sample_map()
            .into_iter()
            .zip(0..)
            .filter(|(_, index)| index % 3 != omitted_remainder)
            .map(|(object, _)| object)
            .collect()
    };
    let [first, second] =
        [0, 1].map(|omitted_remainder| PbfWriter::DEFAULT.write(&make_half(omitted_remainder)));
    assert_matches_sample_map(&[&first, &second]);
    assert_matches_sample_map(&[format_xml(&make_half(1)).as_bytes(), &first]);
    assert_matches_sample_map(&[[first, second].concat()]);
}

#[test]
fn the_newest_version_of_a_way_is_used() {
    let mut old = make_node_grid();
    old.push(make_way(2, &[5, 9], "highway=trunk"));
    old.push(make_way(3, &[5, 2], "highway=construction"));
    old.push(make_way(5, &[5, 1, 8], "highway=primary"));
    let old = PbfWriter { locations_on_ways: true, ..PbfWriter::DEFAULT }.write(&old);
    let new = PbfWriter::DEFAULT
        .write(&Vec::from_iter(make_sample_map().into_iter().map(|object| object.with_version(2))));
    assert_matches_sample_map(&[&old, &new]);
    assert_matches_sample_map(&[&new, &old]);
}

#[test]
fn negative_ids_are_accepted() {
    let mut map = make_sample_map();
    for object in &mut map {
        object.id = -object.id;
        match &mut object.body {
            Body::Node(_) => {}
            Body::Way(nodes) => nodes.iter_mut().for_each(|id| *id = -*id),
            Body::Relation(members) => members.iter_mut().for_each(|member| member.1 = -member.1),
        }
    }
    let read_report = |map| read_files(Profile::car(), &[format_xml(map)]).unwrap().1;
    assert_eq!(read_report(&map), read_report(&make_sample_map()));
    assert_eq!(
        dump_networks(&[format_xml(&map)]),
        dump_networks(&[PbfWriter::DEFAULT.write(&map)])
    );
}

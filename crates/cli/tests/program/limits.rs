//! Input that exceeds a limit is rejected within 1 GB of memory, with an error that names the
//! input, the cause and a hint.

use std::io::Read;

use bzip2::read::BzEncoder;
use flate2::read::{GzEncoder, ZlibEncoder};

use crate::{CliHarness, ROUTE_COMMAND};

const MIB: usize = 1 << 20;
const GRID_COMMAND: &str = "grid {} --from 0,0 --to 1,1";
const MATCH_COMMAND: &str = "match town.osm {}";

/// Writes `bytes` to the file `name`, and runs `command_line` with `name` substituted for `{}` and
/// a 1 GB data limit. Asserts exit status 1 and a short error that contains `name` and `phrases`.
#[track_caller]
fn assert_rejected(command_line: &str, name: &str, bytes: impl AsRef<[u8]>, phrases: [&str; 2]) {
    let cli = CliHarness::new();
    cli.write_file(name, bytes);
    let output = cli
        .prepare_command("sh")
        .args(["-c", r#"ulimit -d 976562 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_wayline")])
        .args(command_line.replace("{}", name).split_whitespace())
        .args(["--threads", "2"])
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{name}: {stderr:.500}");
    let is_expected_error =
        stderr.len() < 500 && phrases.iter().all(|phrase| stderr.contains(phrase));
    assert!(is_expected_error && stderr.contains(name), "{name}: {stderr:.500}");
}

fn read_all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn compress_gzip(text: &str) -> Vec<u8> {
    read_all(GzEncoder::new(text.as_bytes(), Default::default()))
}

fn compress_bzip2(text: &str) -> Vec<u8> {
    read_all(BzEncoder::new(text.as_bytes(), Default::default()))
}

/// Returns a decompression bomb that expands to `prefix`, followed by 2 GiB of `filler`.
fn make_bomb(compress: fn(&str) -> Vec<u8>, prefix: &str, filler: &str) -> Vec<u8> {
    [compress(prefix), compress(&filler.repeat(MIB / 4 / filler.len())).repeat(8192)].concat()
}

fn encode_varint(number: usize) -> Vec<u8> {
    match number {
        ..0x80 => vec![number as u8],
        _ => [vec![number as u8 | 0x80], encode_varint(number >> 7)].concat(),
    }
}

/// Encodes a length-delimited protobuf field.
fn encode_field(number: u8, bytes: &[u8]) -> Vec<u8> {
    [&[number << 3 | 2], &encode_varint(bytes.len())[..], bytes].concat()
}

fn encode_frame(kind: &str, declared_size: usize, blob: &[u8]) -> Vec<u8> {
    let header =
        [encode_field(1, kind.as_bytes()), vec![3 << 3], encode_varint(declared_size)].concat();
    [&(header.len() as u32).to_be_bytes()[..], &header, blob].concat()
}

fn encode_pbf(blob: &[u8]) -> Vec<u8> {
    [encode_frame("OSMHeader", 2, &encode_field(1, &[])), encode_frame("OSMData", blob.len(), blob)]
        .concat()
}

/// Encodes a `PrimitiveBlock` with one string, and one object in field number `kind` of its group.
fn encode_block(kind: u8, object: &[u8]) -> Vec<u8> {
    let group = encode_field(kind, &[&[1 << 3, 1], object].concat());
    [encode_field(1, &encode_field(1, b"")), encode_field(2, &group)].concat()
}

#[test]
fn oversized_decompressed_blob_is_rejected() {
    // Each stream expands to 2 GiB of zeros. The zlib stream repeats one byte-aligned chunk.
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    let [first_chunk, repeated_chunk] = [(); 2].map(|()| {
        std::io::Write::write_all(&mut encoder, &vec![0; MIB]).unwrap();
        std::io::Write::flush(&mut encoder).unwrap();
        std::mem::take(encoder.get_mut())
    });
    let zlib = [first_chunk, repeated_chunk.repeat(2047)].concat();
    let lz4 = [&[0x1f, 0, 1, 0][..], &vec![0xff; 8 * MIB], &[0, 0x10, 0]].concat();
    let zstd = [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x38][..], &[2, 0, 0x10, 0].repeat(1 << 14)].concat();
    for (name, field_number, data) in
        [("zlib.pbf", 3, zlib), ("lz4.pbf", 6, lz4), ("zstd.pbf", 7, zstd)]
    {
        // The declared uncompressed size is absent, too small, or accurate.
        for size in [None, Some(100), Some(i32::MAX as usize)] {
            let size = size.map_or(Vec::new(), |size| [vec![2 << 3], encode_varint(size)].concat());
            let file = encode_pbf(&[size, encode_field(field_number, &data)].concat());
            assert_rejected("build {}", name, file, ["32 MiB", "export it again"]);
        }
    }
}

#[test]
fn oversized_pbf_frame_is_rejected() {
    let prefix = encode_pbf(&encode_field(1, &[]));
    for (suffix, cause) in [
        (vec![0xff; 4], "over 65536 bytes"),
        (encode_frame("OSMData", i32::MAX as usize, &[]), "over 33554432 bytes"),
    ] {
        assert_rejected(
            "build {}",
            "vast.pbf",
            [&prefix[..], &suffix].concat(),
            [cause, "download"],
        );
    }
}

#[test]
fn oversized_decoded_block_is_rejected() {
    let encode_zero_field = |number| encode_field(number, &vec![0; 4_000_001]);
    for (block, cause) in [
        (
            [encode_block(3, &[]), encode_field(1, &encode_field(1, b"").repeat(4_000_000))]
                .concat(),
            "strings in a",
        ),
        (
            [encode_block(3, &[]), encode_field(1, &encode_zero_field(1))].concat(),
            "string is over 64 KiB",
        ),
        (
            encode_block(3, &[encode_zero_field(2), encode_zero_field(3)].concat()),
            "object is over 4096 KiB",
        ),
        (
            encode_block(
                4,
                &[encode_zero_field(8), encode_zero_field(9), encode_zero_field(10)].concat(),
            ),
            "object is over 4096 KiB",
        ),
        (encode_field(2, &[]).repeat(10_000_000), "no ways"),
    ] {
        let blob =
            encode_field(3, &read_all(ZlibEncoder::new(&block[..], flate2::Compression::fast())));
        assert_rejected("build {}", "vast.pbf", encode_pbf(&blob), [cause, "download"]);
    }
}

#[test]
fn compressed_text_bomb_is_rejected() {
    const OSM_START_TAG: &str = "<osm version='0.6'>";
    const RATIO_PHRASES: [&str; 2] = ["more than 100 times", "decompress it first"];
    let way_prefix = format!("{OSM_START_TAG}<way id='1'>");
    for (name, compress) in
        [("bomb.osm.gz", compress_gzip as fn(&str) -> _), ("bomb.osm.bz2", compress_bzip2)]
    {
        assert_rejected(
            "build {}",
            name,
            make_bomb(compress, &way_prefix, "<nd ref='1'/>"),
            RATIO_PHRASES,
        );
        assert_rejected(
            "build {}",
            name,
            make_bomb(compress, OSM_START_TAG, " "),
            ["over 4 MiB", "export"],
        );
        assert_rejected("build {}", name, make_bomb(compress, "<", "a"), RATIO_PHRASES);
    }
    // The XML comment is almost incompressible, so it masks the compression ratio of the rest.
    let incompressible_text =
        String::from_iter(crate::HELSINKI_PBF.iter().map(|byte| char::from(b'?' + byte % 64)));
    let file = make_bomb(
        compress_gzip,
        &format!("{way_prefix}<!--{incompressible_text}-->"),
        "<nd ref='1'/>",
    );
    assert_rejected("build {}", "way.osm.gz", file, ["4000000 nodes in a way", "export"]);
    for (command_line, name, prefix, filler) in [
        ("build {}", "lines.geojson.gz", "{", " "),
        ("build {}", "edges.csv.gz", "source,target,weight\n", "1,2,3\n"),
        ("build {}", "arcs.gr.gz", "p sp 2 1000000000\n", "a 1 2 3\n"),
        (MATCH_COMMAND, "trace.gpx.gz", "<gpx>", " "),
        (&format!("{ROUTE_COMMAND} --speeds {{}}"), "speeds.csv.gz", "way_id,speed\n", "1,1\n"),
    ] {
        assert_rejected(
            command_line,
            name,
            make_bomb(compress_gzip, prefix, filler),
            RATIO_PHRASES,
        );
    }
}

/// Linux only: other systems may not enforce `ulimit -d`.
#[cfg(target_os = "linux")]
#[test]
fn grid_that_exceeds_available_memory_is_rejected() {
    let phrases = ["does not fit in memory", "smaller file"];
    assert_rejected(GRID_COMMAND, "bomb.csv.gz", make_bomb(compress_gzip, "", "1,1\n"), phrases);
    assert_rejected(GRID_COMMAND, "deep.png", encode_png_header(16_384), phrases);
}

#[test]
fn deeply_nested_input_is_rejected() {
    let make_nested_text = |prefix: &str, open: &str, close: &str, suffix: &str| {
        [prefix, &open.repeat(50_000), &close.repeat(50_000), suffix].concat()
    };
    let xml = make_nested_text("<osm version='0.6'>", "<a>", "</a>", "</osm>");
    assert_rejected("build {}", "deep.osm", xml, ["nest over 32 deep", "export"]);
    assert_rejected(
        MATCH_COMMAND,
        "deep.gpx",
        make_nested_text("<gpx>", "<a>", "", ""),
        ["truncated", "export"],
    );
    for json in [
        make_nested_text(r#"{"type":"Feature","geometry":null,"properties":{"a":"#, "[", "]", "}}"),
        make_nested_text("", r#"{"type":"GeometryCollection","geometries":["#, "]}", ""),
    ] {
        for command_line in
            ["build {}", MATCH_COMMAND, &format!("{ROUTE_COMMAND} --avoid-area {{}}")]
        {
            assert_rejected(command_line, "deep.geojson", &json, ["recursion limit", "GeoJSON"]);
        }
    }
    let toml = make_nested_text("base = ", "[\n", "]", "");
    assert_rejected("build town.osm --profile {}", "deep.toml", toml, ["recurs", "line"]);
}

/// Encodes the header of a square PNG with `side` pixels per side and 8 bytes per pixel.
fn encode_png_header(side: u32) -> Vec<u8> {
    let encode_chunk = |parts: &[&[u8]]| {
        let (bytes, mut crc) = (parts.concat(), flate2::Crc::new());
        crc.update(&bytes);
        [&(bytes.len() as u32 - 4).to_be_bytes()[..], &bytes, &crc.sum().to_be_bytes()].concat()
    };
    let header = encode_chunk(&[b"IHDR", &side.to_be_bytes().repeat(2), &[16, 6, 0, 0, 0]]);
    [&b"\x89PNG\r\n\x1a\n"[..], &header, &encode_chunk(&[b"IDAT"])].concat()
}

#[test]
fn grid_with_too_many_cells_is_rejected() {
    for (name, bytes) in [
        ("vast.map", &b"type octile\nheight 16385\nwidth 16384\nmap\n."[..]),
        ("vast.asc", b"ncols 1e30\nnrows 1e30\n1"),
        ("vast.pgm", b"P5 4000000000 4000000000 255\n"),
        ("vast.png", &encode_png_header(16_385)),
        ("vaster.png", &encode_png_header(i32::MAX as u32)),
    ] {
        assert_rejected(GRID_COMMAND, name, bytes, ["268435456 cells", "crop it"]);
    }
    assert_rejected(
        GRID_COMMAND,
        "short.asc",
        "ncols 16384\nnrows 16384\n1",
        ["has 1 cells", "correct"],
    );
    let row = [compress_gzip("1\n"), compress_gzip(&",".repeat(MIB)).repeat(65)].concat();
    assert_rejected(GRID_COMMAND, "wide.csv.gz", row, ["64 MiB in a line", "crop it"]);
}

#[test]
fn dimacs_header_with_oversized_counts_is_rejected() {
    for (counts, phrases) in [
        ("99999999999999999999 1", ["count of nodes", "to 1073741824"]),
        ("2 1073741825", ["count of arcs", "to 1073741824"]),
        ("2 1073741824", ["and has 1", "correct its `p` line"]),
        ("1073741824 1", ["for only 1 arcs", "without gaps"]),
    ] {
        assert_rejected("build {}", "vast.gr", format!("p sp {counts}\na 1 2 3\n"), phrases);
    }
}

#[test]
fn oversized_input_line_is_rejected() {
    let make_long_line = |prefix: &str, len| format!("{prefix}{}", "1".repeat(len));
    assert_rejected(
        "build {}",
        "long.gr",
        make_long_line("p sp 2 1\na ", MIB),
        ["limit of 65536 bytes", "give a"],
    );
    let csv = make_long_line("source,target,weight\n\"", 17 * MIB);
    assert_rejected("build {}", "long.csv", csv, ["longer than 16 MiB", "stray quote"]);
    let xml = make_long_line("<osm version='0.6'><node id='", 5 * MIB);
    assert_rejected("build {}", "long.osm", xml, ["over 4 MiB", "export"]);
    let toml = make_long_line("base = 'car'\n#", MIB) + "\nmax_speed = 20";
    assert_rejected("build town.osm --profile {}", "long.toml", toml, ["than 1 MiB", "expected"]);
}

#[test]
fn geometry_with_too_many_points_is_rejected() {
    let make_geometry = |kind, depth, count| {
        let (open, points, close) = ("[".repeat(depth), "[0,0],".repeat(count), "]".repeat(depth));
        format!(r#"{{"type":"{kind}","coordinates":{open}{points}[0,0]{close}}}"#)
    };
    let avoid_area_command = &format!("{ROUTE_COMMAND} --avoid-area {{}}");
    for (command_line, json, phrases) in [
        (
            avoid_area_command.as_str(),
            make_geometry("Polygon", 2, 500_000),
            ["500000 points", "simplify"],
        ),
        (
            avoid_area_command,
            make_geometry("Polygon", 2, 1_000_000),
            ["3000000 JSON values", "simplify"],
        ),
        (
            MATCH_COMMAND,
            make_geometry("LineString", 1, 100_000),
            ["100000 points", "split or downsample it"],
        ),
        (
            MATCH_COMMAND,
            make_geometry("LineString", 1, 1_000_000),
            ["3000000 JSON values", "simplify"],
        ),
    ] {
        assert_rejected(command_line, "many.geojson", json, phrases);
    }
}

/// Returns OSM XML with nodes 0 to 999, residential `ways` with ids from 0, and `restrictions`,
/// each of which lists the ids of its from, via and to ways.
fn make_osm_xml(ways: &[Vec<usize>], restrictions: &[[Vec<usize>; 3]]) -> String {
    let mut xml = String::from("<osm version='0.6'>");
    xml.extend((0..1000).map(|id| format!("<node id='{id}' lon='0.{id:05}' lat='0'/>")));
    for (id, nodes) in ways.iter().enumerate() {
        xml += &format!("<way id='{id}'><tag k='highway' v='residential'/>");
        xml.extend(nodes.iter().map(|id| format!("<nd ref='{id}'/>")));
        xml += "</way>";
    }
    for (id, members) in restrictions.iter().enumerate() {
        xml += &format!("<relation id='{id}'><tag k='type' v='restriction'/>");
        for (role, ways) in ["from", "via", "to"].iter().zip(members) {
            xml.extend(
                ways.iter().map(|id| format!("<member type='way' ref='{id}' role='{role}'/>")),
            );
        }
        xml += "<tag k='restriction' v='no_entry'/></relation>";
    }
    xml + "</osm>"
}

#[test]
fn combinatorial_junctions_and_restrictions_are_rejected() {
    let assert_build_rejected =
        |xml, cause| assert_rejected("build {}", "knot.osm", xml, [cause, "remove the"]);
    // A chain of `node_count` nodes, with `way_count` parallel ways between consecutive nodes.
    let make_parallel_ways = |node_count: usize, way_count| {
        Vec::from_iter((1..node_count).flat_map(|node| vec![vec![node - 1, node]; way_count]))
    };
    assert_build_rejected(
        make_osm_xml(&make_parallel_ways(2, 257), &[]),
        "256 roads at one junction",
    );
    assert_build_rejected(
        make_osm_xml(&make_parallel_ways(100, 128), &[]),
        "turns, which is the limit",
    );

    // Each from way needs its own copy of every via way, with all the turns at that way's end.
    let make_restriction = |parallel_index: usize| {
        let via = Vec::from_iter((1..198).map(|step| 32 * step + parallel_index));
        [Vec::from_iter(0..32), via, vec![32 * 198]]
    };
    let restrictions = Vec::from_iter((0..2).map(make_restriction));
    assert_build_rejected(
        make_osm_xml(&make_parallel_ways(200, 32), &restrictions),
        "turns, which is the limit",
    );

    // Each pair of a from way and a to way traverses a loop of 900 edges 256 times.
    let mut ways = vec![vec![0, 999]; 32];
    ways.extend([(0..900).chain([0]).collect(), (1..900).collect()]);
    let loop_restriction = [Vec::from_iter(0..32), vec![32; 256], Vec::from_iter(0..32)];
    assert_build_rejected(
        make_osm_xml(&ways, &vec![loop_restriction; 10]),
        "steps through turn restrictions",
    );
}

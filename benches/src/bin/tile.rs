//! Generates a large extract by tiling shifted copies of a small one, connected at their major
//! roads.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use osmpbfreader::fileformat::{Blob, BlobHeader};
use osmpbfreader::osmformat::{HeaderBlock, PrimitiveBlock, PrimitiveGroup, Way};
use osmpbfreader::{OsmPbfReader, primitive_block_from_blob};
use protobuf::Message;
use rayon::prelude::*;
use wayline_graph::{Coord, Direction, Monitor, Network, RoadClass};

/// The offset between the ids of consecutive copies.
const ID_STRIDE: i64 = 1 << 36;
/// The maximum number of roads that connect two adjacent copies.
const MAX_LINKS_PER_BORDER: usize = 12;

/// Generates a large extract by tiling shifted copies of a small one, connected at their major
/// roads
#[derive(Parser)]
struct Options {
    /// An OSM extract, in PBF
    extract: PathBuf,
    /// The PBF to write
    output: PathBuf,
    /// The number of copies from west to east
    #[arg(long, default_value_t = 5)]
    columns: i64,
    /// The number of copies from south to north
    #[arg(long, default_value_t = 2)]
    rows: i64,
}

fn main() -> Result<()> {
    let Options { extract, output, columns, rows } = Options::parse();
    let (network, _) = wayline_ingest::read_osm(
        std::slice::from_ref(&extract),
        &Default::default(),
        &Monitor::default(),
    )?;
    let [west, south, east, north] = network
        .metadata
        .bbox
        .expect("an extract has coordinates")
        .map(|degrees| (degrees * 1e9) as i64);
    let mut reader = OsmPbfReader::new(File::open(&extract)?);
    let blocks: Vec<_> =
        reader.blobs().map(|blob| primitive_block_from_blob(&blob?)).collect::<Result<_, _>>()?;

    let mut writer = BufWriter::new(File::create(output)?);
    let required_features = vec!["OsmSchema-V0.6".into(), "DenseNodes".into()];
    writer.write_all(&encode_block(
        "OSMHeader",
        &HeaderBlock { required_features, ..Default::default() },
    )?)?;
    for copy_index in 0..rows * columns {
        let shift = [copy_index % columns * (east - west), copy_index / columns * (north - south)];
        let encoded_blocks = blocks.par_iter().map(|block| {
            encode_block("OSMData", &shift_block(block.clone(), copy_index * ID_STRIDE, shift))
        });
        writer.write_all(&encoded_blocks.collect::<Result<Vec<_>>>()?.concat())?;
    }

    let (eastward, northward) = (
        find_border_nodes(&network, |coord| [coord.lon, coord.lat]),
        find_border_nodes(&network, |coord| [coord.lat, coord.lon]),
    );
    let mut links = Vec::new();
    for copy_index in 0..rows * columns {
        let neighbours = [
            (copy_index % columns + 1 < columns, copy_index + 1, &eastward),
            (copy_index / columns + 1 < rows, copy_index + columns, &northward),
        ];
        for (_, neighbour, border_nodes) in neighbours.into_iter().filter(|(exists, ..)| *exists) {
            links.extend(border_nodes.iter().map(|[last, first]| {
                [last + copy_index * ID_STRIDE, first + neighbour * ID_STRIDE]
            }));
        }
    }
    writer.write_all(&encode_block(
        "OSMData",
        &create_link_block(&links, rows * columns * ID_STRIDE),
    )?)?;
    Ok(writer.flush()?)
}

/// Returns `block` with `id_offset` added to its ids, and `east` and `north` nanodegrees to its
/// positions.
fn shift_block(
    mut block: PrimitiveBlock,
    id_offset: i64,
    [east, north]: [i64; 2],
) -> PrimitiveBlock {
    block.set_lon_offset(block.lon_offset() + east);
    block.set_lat_offset(block.lat_offset() + north);
    for PrimitiveGroup { nodes, dense, ways, relations, .. } in &mut block.primitivegroup {
        // Id lists are delta-encoded, so offsetting the first entry offsets all of them.
        let ids = (dense.as_mut().and_then(|dense| dense.id.first_mut()).into_iter())
            .chain(nodes.iter_mut().flat_map(|node| &mut node.id))
            .chain(ways.iter_mut().flat_map(|way| way.id.iter_mut().chain(way.refs.first_mut())))
            .chain(
                relations
                    .iter_mut()
                    .flat_map(|relation| relation.id.iter_mut().chain(relation.memids.first_mut())),
            );
        ids.for_each(|id| *id += id_offset);
    }
    block
}

/// Splits the major-road junctions into parallel strips, and returns the node ids of the last and
/// the first junction along each. `to_axes` maps a coordinate to its components along and across
/// the strips.
fn find_border_nodes(network: &Network<'_>, to_axes: fn(Coord) -> [i32; 2]) -> Vec<[i64; 2]> {
    let Network { roads, weights, .. } = network;
    let is_major =
        |class| matches!(class, RoadClass::Motorway | RoadClass::Trunk | RoadClass::Primary);
    let edges = roads.iter_edge_ids().map(|edge| edge.directed(Direction::Forward));
    let junctions = edges
        .filter(|&edge| is_major(weights.get_attributes(edge).class()))
        .map(|edge| roads.get_start(edge));
    let mut nodes = Vec::from_iter(
        junctions.map(|junction| (to_axes(roads.junctions[junction]), roads.get_node_id(junction))),
    );
    nodes.sort_unstable_by_key(|([_, across], _)| *across);
    let strips = nodes.chunks(nodes.len().div_ceil(MAX_LINKS_PER_BORDER).max(1));
    strips.filter_map(|strip| Some([strip.iter().max()?.1, strip.iter().min()?.1])).collect()
}

/// Returns a block with a `highway=trunk` way for each node pair in `links`, with ids from
/// `first_id`.
fn create_link_block(links: &[[i64; 2]], first_id: i64) -> PrimitiveBlock {
    let create_way = |(id, [from, to]): (i64, &[i64; 2])| Way {
        id: Some(id),
        keys: vec![1],
        vals: vec![2],
        refs: vec![*from, to - from],
        ..Way::default()
    };
    let group = PrimitiveGroup {
        ways: (first_id..).zip(links).map(create_way).collect(),
        ..Default::default()
    };
    let mut block = PrimitiveBlock { primitivegroup: vec![group], ..Default::default() };
    block.stringtable.mut_or_insert_default().s =
        ["", "highway", "trunk"].map(|text| text.into()).into();
    block
}

/// Encodes `message` as one compressed file block of a PBF file.
fn encode_block(block_type: &str, message: &impl Message) -> Result<Vec<u8>> {
    let (raw, mut zlib, mut blob) = (
        message.write_to_bytes()?,
        ZlibEncoder::new(Vec::new(), Compression::default()),
        Blob::new(),
    );
    zlib.write_all(&raw)?;
    blob.set_raw_size(raw.len().try_into()?);
    blob.set_zlib_data(zlib.finish()?);
    let blob = blob.write_to_bytes()?;
    let header = BlobHeader {
        type_: Some(block_type.into()),
        datasize: Some(blob.len().try_into()?),
        ..Default::default()
    }
    .write_to_bytes()?;
    Ok([&u32::try_from(header.len())?.to_be_bytes()[..], &header, &blob].concat())
}

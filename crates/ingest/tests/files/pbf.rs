//! A PBF writer that supports every variant of the format.

use std::io::Read;

use osmpbfreader::fileformat::{Blob, BlobHeader};
use osmpbfreader::osmformat::relation::MemberType;
use osmpbfreader::osmformat::{
    HeaderBlock, Info, Node, PrimitiveBlock, PrimitiveGroup, Relation, Way,
};
use protobuf::{CodedOutputStream, Message, MessageField};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::fixtures::{Body, Object, find_position};

#[derive(Clone, Copy, Debug)]
pub enum Compression {
    Raw,
    Zlib,
    Lz4,
    Zstd,
    /// Uncompressed data in the LZMA field, which the reader rejects without decoding.
    Lzma,
}

/// The options for encoding a PBF file.
#[derive(Clone, Copy, Debug)]
pub struct PbfWriter {
    pub compression: Compression,
    pub dense: bool,
    /// The granularity and the offset of coordinates, in nanodegrees.
    pub granularity_and_offset: (i32, i64),
    pub locations_on_ways: bool,
    pub objects_per_block: usize,
    /// A required feature to declare in the header.
    pub feature: &'static str,
}

impl PbfWriter {
    pub const DEFAULT: Self = Self {
        compression: Compression::Zlib,
        dense: true,
        granularity_and_offset: (100, 0),
        locations_on_ways: false,
        objects_per_block: 8000,
        feature: "DenseNodes",
    };

    pub fn write(self, map: &[Object]) -> Vec<u8> {
        self.encode_frames(map).concat()
    }

    /// Returns the encoded header frame, followed by one frame for each block.
    pub fn encode_frames(self, map: &[Object]) -> Vec<Vec<u8>> {
        let mut header = HeaderBlock::new();
        header.required_features = vec!["OsmSchema-V0.6".into(), self.feature.into()];
        let written: Vec<_> = map
            .iter()
            .filter(|object| !(self.locations_on_ways && object.is_untagged_node()))
            .collect();
        let blocks = written.chunks(self.objects_per_block);
        let data =
            blocks.map(|objects| self.encode_frame("OSMData", &self.build_block(objects, map)));
        [self.encode_frame("OSMHeader", &header)].into_iter().chain(data).collect()
    }

    fn encode_frame(self, kind: &str, message: &impl Message) -> Vec<u8> {
        let (bytes, mut blob) = (message.write_to_bytes().unwrap(), Blob::new());
        blob.set_raw_size(bytes.len() as i32);
        let (field, data) = match self.compression {
            Compression::Raw => (1, bytes),
            Compression::Zlib => {
                let mut data = Vec::new();
                flate2::read::ZlibEncoder::new(&*bytes, Default::default())
                    .read_to_end(&mut data)
                    .unwrap();
                (3, data)
            }
            Compression::Lzma => (4, bytes),
            Compression::Lz4 => (6, lz4_flex::block::compress(&bytes)),
            Compression::Zstd => (7, compress_to_vec(&*bytes, CompressionLevel::Fastest)),
        };
        blob.mut_unknown_fields().add_length_delimited(field, data);
        let (blob, mut header) = (blob.write_to_bytes().unwrap(), BlobHeader::new());
        header.set_type(kind.into());
        header.set_datasize(blob.len() as i32);
        let header = header.write_to_bytes().unwrap();
        [&(header.len() as u32).to_be_bytes()[..], &header, &blob].concat()
    }

    fn build_block(self, objects: &[&Object], map: &[Object]) -> PrimitiveBlock {
        let (granularity, offset) = self.granularity_and_offset;
        let to_raw_coordinate =
            |millionths: i64| (millionths * 1000 - offset) / i64::from(granularity);
        let mut strings = vec![Vec::new()];
        let mut add_string = |text: &str| {
            strings.push(text.into());
            strings.len() as u32 - 1
        };
        let [mut nodes, mut ways, mut relations] = [(); 3].map(|()| PrimitiveGroup::new());
        for object in objects {
            let id = Some(object.id);
            let info = MessageField::some(Info { version: Some(object.version), ..Info::new() });
            let (keys, vals) =
                object.iter_tags().map(|(key, value)| (add_string(key), add_string(value))).unzip();
            match &object.body {
                Body::Node(position) => {
                    let [lon, lat] = position.map(|axis| Some(to_raw_coordinate(axis)));
                    nodes.nodes.push(Node { id, info, keys, vals, lon, lat, ..Node::new() });
                }
                Body::Way(ids) => {
                    let mut way = Way {
                        id,
                        info,
                        keys,
                        vals,
                        refs: encode_deltas(ids.clone()),
                        ..Way::new()
                    };
                    for (field, axis) in
                        [(10, 0), (9, 1)].into_iter().filter(|_| self.locations_on_ways)
                    {
                        let values = ids
                            .iter()
                            .map(|&id| to_raw_coordinate(find_position(map, id).unwrap()[axis]));
                        way.mut_unknown_fields()
                            .add_length_delimited(field, encode_packed(encode_deltas(values)));
                    }
                    ways.ways.push(way);
                }
                Body::Relation(members) => {
                    let parse_member_type =
                        |name| if name == "way" { MemberType::WAY } else { MemberType::NODE };
                    relations.relations.push(Relation {
                        id,
                        info,
                        keys,
                        vals,
                        types: members
                            .iter()
                            .map(|member| parse_member_type(member.0).into())
                            .collect(),
                        memids: encode_deltas(members.iter().map(|member| member.1)),
                        roles_sid: members
                            .iter()
                            .map(|member| add_string(member.2) as i32)
                            .collect(),
                        ..Relation::new()
                    });
                }
            }
        }
        if self.dense {
            convert_to_dense_nodes(&mut nodes);
        }
        let mut block = PrimitiveBlock::new();
        block.stringtable.mut_or_insert_default().s = strings;
        block.primitivegroup = vec![nodes, ways, relations];
        (block.granularity, block.lon_offset, block.lat_offset) =
            (Some(granularity), Some(offset), Some(offset));
        block
    }
}

fn convert_to_dense_nodes(group: &mut PrimitiveGroup) {
    let (nodes, dense) = (std::mem::take(&mut group.nodes), group.dense.mut_or_insert_default());
    [dense.id, dense.lon, dense.lat] =
        [Node::id, Node::lon, Node::lat].map(|field| encode_deltas(nodes.iter().map(field)));
    for node in &nodes {
        dense.denseinfo.mut_or_insert_default().version.push(node.info.version());
        let tags = node.keys.iter().zip(&node.vals).flat_map(|(&key, &value)| [key, value]);
        dense.keys_vals.extend(tags.chain([0]).map(|index| index as i32));
    }
}

fn encode_deltas(values: impl IntoIterator<Item = i64>) -> Vec<i64> {
    let mut previous = 0;
    values.into_iter().map(|value| value - std::mem::replace(&mut previous, value)).collect()
}

fn encode_packed(values: Vec<i64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut stream = CodedOutputStream::vec(&mut bytes);
    stream.write_repeated_packed_sint64_no_tag(&values).unwrap();
    stream.flush().unwrap();
    drop(stream);
    bytes
}

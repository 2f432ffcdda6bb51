//! Decoding of the objects in one PBF block.
//!
//! Objects are decoded one at a time, because a fully decoded block could take a hundred times its
//! encoded size.

use std::borrow::Cow;

use osmpbfreader::osmformat::relation::MemberType;
use osmpbfreader::osmformat::{self, DenseNodes, PrimitiveBlock};
use protobuf::rt::WireType;
use protobuf::{CodedInputStream, Message, UnknownValueRef};
use wayline_costing::tags::Tags;
use wayline_graph::Coord;

use super::blob::parse_message;
use super::objects::{Member, Node, ObjectKind, Relation, Sink, Status, Way};
use super::scan::{make_corrupt_error, push_bounded};
use crate::InputError;

/// The maximum string length. Every object in a block may reference the same string, and each parses
/// it again. OSM allows 255 characters.
const MAX_STRING_KIB: usize = 64;
const MAX_OBJECT_KIB: usize = 4 << 10;

// Field numbers of `PrimitiveBlock`.
const STRING_TABLE: u32 = 1;
const GROUP: u32 = 2;
const GRANULARITY: u32 = 17;
const DATE_GRANULARITY: u32 = 18;
const LAT_OFFSET: u32 = 19;
const LON_OFFSET: u32 = 20;
// Field numbers of `PrimitiveGroup`.
const NODE: u32 = 1;
const DENSE_NODES: u32 = 2;
const WAY: u32 = 3;
const RELATION: u32 = 4;
// Field numbers of `DenseNodes`.
const IDS: u32 = 1;
// Field numbers of `Way` that are newer than osmpbfreader's copy of the schema.
const WAY_LAT: u32 = 9;
const WAY_LON: u32 = 10;

/// The number of objects in a block, indexed by [`ObjectKind`].
#[derive(Clone, Copy, Default)]
pub struct ObjectCounts([usize; 3]);

impl ObjectCounts {
    /// Counts the objects of `block`, which is cheaper than decoding them.
    pub fn from_block(block: &[u8]) -> Result<Self, InputError> {
        let [mut nodes, mut ways, mut relations] = [0; 3];
        for_each_object(block, |field_number, object| {
            match field_number {
                NODE => nodes += 1,
                // Only the last byte of a varint is below 0x80.
                DENSE_NODES => for_each_bytes_field(object, IDS, |ids| {
                    nodes += ids.iter().filter(|&&byte| byte < 0x80).count();
                    Ok(())
                })?,
                WAY => ways += 1,
                RELATION => relations += 1,
                _ => {}
            }
            Ok(())
        })?;
        Ok(Self([nodes, ways, relations]))
    }

    pub fn contains_any(self, kinds: &[ObjectKind]) -> bool {
        kinds.iter().any(|&kind| self.0[kind as usize] > 0)
    }

    pub fn total(self) -> usize {
        self.0.iter().sum()
    }
}

type VisitResult = Result<(), InputError>;

/// Calls `visit` with the number and the value of each field of a protobuf `message`.
fn for_each_field<'a>(
    message: &'a [u8],
    mut visit: impl FnMut(u32, UnknownValueRef<'a>) -> VisitResult,
) -> VisitResult {
    let mut stream = CodedInputStream::from_bytes(message);
    while !stream.eof().map_err(make_corrupt_error)? {
        let mut read_field = || {
            let tag = stream.read_raw_varint32().ok()?;
            let value = match WireType::new(tag & 7)? {
                WireType::Varint => UnknownValueRef::Varint(stream.read_uint64().ok()?),
                WireType::Fixed32 => UnknownValueRef::Fixed32(stream.read_fixed32().ok()?),
                WireType::Fixed64 => UnknownValueRef::Fixed64(stream.read_fixed64().ok()?),
                WireType::LengthDelimited => {
                    let len = stream.read_raw_varint32().ok()?;
                    let bytes = message[stream.pos() as usize..].get(..len as usize)?;
                    stream.skip_raw_bytes(len).ok()?;
                    UnknownValueRef::LengthDelimited(bytes)
                }
                WireType::StartGroup | WireType::EndGroup => return None,
            };
            Some((tag >> 3, value))
        };
        let (field_number, value) =
            read_field().ok_or_else(|| make_corrupt_error("a block does not decode"))?;
        visit(field_number, value)?;
    }
    Ok(())
}

/// Calls `visit` with the bytes of each length-delimited field of `message` that is numbered
/// `target_number`.
fn for_each_bytes_field<'a>(
    message: &'a [u8],
    target_number: u32,
    mut visit: impl FnMut(&'a [u8]) -> VisitResult,
) -> VisitResult {
    for_each_field(message, |field_number, value| match value {
        UnknownValueRef::LengthDelimited(bytes) if field_number == target_number => visit(bytes),
        _ => Ok(()),
    })
}

/// Calls `visit` with the `PrimitiveGroup` field number and the bytes of each object of `block`.
fn for_each_object(block: &[u8], mut visit: impl FnMut(u32, &[u8]) -> VisitResult) -> VisitResult {
    for_each_bytes_field(block, GROUP, |group| {
        for_each_field(group, |field_number, value| match value {
            UnknownValueRef::LengthDelimited(object) => visit(field_number, object),
            _ => Ok(()),
        })
    })
}

/// Decodes the objects of `block` whose kinds are in `S::KINDS`, and passes them to `sink`.
pub fn decode_block<S: Sink>(block: &[u8], sink: &mut S) -> VisitResult {
    let (mut parameters, mut strings) = (PrimitiveBlock::new(), Vec::new());
    for_each_field(block, |field_number, value| {
        match (field_number, value) {
            (GRANULARITY, UnknownValueRef::Varint(varint)) => {
                parameters.set_granularity(varint as i32)
            }
            (DATE_GRANULARITY, UnknownValueRef::Varint(varint)) => {
                parameters.set_date_granularity(varint as i32)
            }
            (LAT_OFFSET, UnknownValueRef::Varint(varint)) => {
                parameters.set_lat_offset(varint as i64)
            }
            (LON_OFFSET, UnknownValueRef::Varint(varint)) => {
                parameters.set_lon_offset(varint as i64)
            }
            (STRING_TABLE, UnknownValueRef::LengthDelimited(table)) => {
                for_each_bytes_field(table, 1, |bytes| {
                    let string =
                        String::from_utf8_lossy(check_length(bytes, MAX_STRING_KIB, "a string")?);
                    push_bounded(&mut strings, string, "strings in a block")
                })?
            }
            _ => {}
        }
        Ok(())
    })?;

    let mut decoder =
        Decoder { block: &parameters, strings: &strings, tags: Vec::new(), nodes: Vec::new() };
    let (mut way, is_requested) = (osmformat::Way::new(), |kind| S::KINDS.contains(&kind));
    for_each_object(block, |field_number, bytes| {
        let get_bounded_bytes = || check_length(bytes, MAX_OBJECT_KIB, "an object");
        match field_number {
            DENSE_NODES if is_requested(ObjectKind::Node) => {
                decoder.decode_dense_nodes(&parse_message(bytes)?, sink)
            }
            NODE if is_requested(ObjectKind::Node) => {
                decoder.decode_node(&parse_message(get_bounded_bytes()?)?, sink)
            }
            WAY if is_requested(ObjectKind::Way) => {
                // Reusing one message avoids allocating its vectors for every way.
                way.clear();
                way.merge_from_bytes(get_bounded_bytes()?)
                    .map_err(|_| make_corrupt_error("a Way does not decode"))?;
                way.check_initialized().map_err(make_corrupt_error)?;
                decoder.decode_way(&way, sink)
            }
            WAY => {
                sink.skip_ways();
                Ok(())
            }
            RELATION if is_requested(ObjectKind::Relation) => {
                decoder.decode_relation(&parse_message(get_bounded_bytes()?)?, sink)
            }
            _ => Ok(()),
        }
    })
}

/// Returns `bytes`, or fails if it is longer than `max_kib` KiB. `description` names it in the error.
fn check_length<'a>(
    bytes: &'a [u8],
    max_kib: usize,
    description: &str,
) -> Result<&'a [u8], InputError> {
    let make_error = || make_corrupt_error(format!("{description} is over {max_kib} KiB long"));
    Some(bytes).filter(|bytes| bytes.len() <= max_kib << 10).ok_or_else(make_error)
}

/// Converts the protobuf messages of one block to OSM objects.
struct Decoder<'a> {
    /// The block's granularity and coordinate offsets, without its strings and objects.
    block: &'a PrimitiveBlock,
    strings: &'a [Cow<'a, str>],
    /// The tags of the current object. This buffer and `nodes` are reused.
    tags: Vec<(&'a str, &'a str)>,
    nodes: Vec<i64>,
}

impl<'a> Decoder<'a> {
    fn decode_dense_nodes(
        &mut self,
        dense: &DenseNodes,
        sink: &mut impl Sink,
    ) -> Result<(), InputError> {
        if dense.lat.len() != dense.id.len() || dense.lon.len() != dense.id.len() {
            return Err(make_corrupt_error(
                "a block has unequal numbers of node ids and positions",
            ));
        }
        let mut tags = dense.keys_vals.as_slice();
        let mut versions = dense.denseinfo.version.iter().copied();
        for (id, (lon, lat)) in
            decode_deltas(&dense.id).zip(decode_deltas(&dense.lon).zip(decode_deltas(&dense.lat)))
        {
            self.tags.clear();
            while let [key @ (..=-1 | 1..), value, rest @ ..] = tags {
                let tag = (self.get_string(*key as u32)?, self.get_string(*value as u32)?);
                push_bounded(&mut self.tags, tag, "tags on an object")?;
                tags = rest;
            }
            // Skip the zero that terminates each node's tags.
            tags.split_off_first();
            sink.visit_node(self.make_node(id, versions.next().unwrap_or(-1), lon, lat)?);
        }
        Ok(())
    }

    fn decode_node(
        &mut self,
        node: &osmformat::Node,
        sink: &mut impl Sink,
    ) -> Result<(), InputError> {
        self.load_tags(&node.keys, &node.vals)?;
        sink.visit_node(self.make_node(node.id(), node.info.version(), node.lon(), node.lat())?);
        Ok(())
    }

    /// Returns a node with the tags in `self.tags`.
    #[inline]
    fn make_node(&self, id: i64, version: i32, lon: i64, lat: i64) -> Result<Node<'_>, InputError> {
        let position =
            Some(self.decode_position(lon, lat).ok_or_else(|| make_out_of_range_error(id))?);
        Ok(Node { id, version, status: Status::default(), position, tags: Tags::new(&self.tags) })
    }

    fn decode_way(&mut self, way: &osmformat::Way, sink: &mut impl Sink) -> Result<(), InputError> {
        self.load_tags(&way.keys, &way.vals)?;
        self.nodes.clear();
        self.nodes.extend(decode_deltas(&way.refs));
        let (lons, lats) =
            (decode_unknown_field(way, WAY_LON)?, decode_unknown_field(way, WAY_LAT)?);
        // Writers give an out-of-range position to a node that they could not locate.
        let node_locations: Vec<_> =
            (self.nodes.iter().zip(decode_deltas(&lons).zip(decode_deltas(&lats))))
                .filter_map(|(&id, (lon, lat))| Some((id, self.decode_position(lon, lat)?)))
                .collect();
        sink.visit_way(Way {
            id: way.id(),
            version: way.info.version(),
            status: Status::default(),
            timestamp: Some(
                way.info.timestamp().saturating_mul(self.block.date_granularity().into()) / 1_000,
            )
            .filter(|&seconds| seconds > 0),
            nodes: &self.nodes,
            node_locations: &node_locations,
            tags: Tags::new(&self.tags),
        });
        Ok(())
    }

    fn decode_relation(
        &mut self,
        relation: &osmformat::Relation,
        sink: &mut impl Sink,
    ) -> Result<(), InputError> {
        self.load_tags(&relation.keys, &relation.vals)?;
        let mut members = Vec::with_capacity(relation.memids.len());
        for ((id, kind), &role) in
            decode_deltas(&relation.memids).zip(&relation.types).zip(&relation.roles_sid)
        {
            let kind = match kind.enum_value() {
                Ok(MemberType::NODE) => ObjectKind::Node,
                Ok(MemberType::WAY) => ObjectKind::Way,
                Ok(MemberType::RELATION) => ObjectKind::Relation,
                Err(_) => {
                    return Err(make_corrupt_error("a relation has a member of an unknown type"));
                }
            };
            members.push(Member { kind, id, role: self.get_string(role as u32)? });
        }
        sink.visit_relation(Relation {
            id: relation.id(),
            version: relation.info.version(),
            status: Status::default(),
            members: &members,
            tags: Tags::new(&self.tags),
        });
        Ok(())
    }

    fn load_tags(&mut self, keys: &[u32], values: &[u32]) -> Result<(), InputError> {
        if keys.len() != values.len() {
            return Err(make_corrupt_error("an object has unequal numbers of keys and values"));
        }
        self.tags.clear();
        for (&key, &value) in keys.iter().zip(values) {
            self.tags.push((self.get_string(key)?, self.get_string(value)?));
        }
        Ok(())
    }

    fn get_string(&self, index: u32) -> Result<&'a str, InputError> {
        let string = self.strings.get(index as usize).map(|string| &**string);
        string
            .ok_or_else(|| make_corrupt_error("an object refers to a string that its block lacks"))
    }

    /// Converts coordinates in units of the block's granularity. Returns `None` if they are out of
    /// range.
    #[inline]
    fn decode_position(&self, lon: i64, lat: i64) -> Option<Coord> {
        let decode_axis = |raw_value: i64, offset: i64, limit: i32| {
            let nanodegrees =
                raw_value.checked_mul(self.block.granularity().into())?.checked_add(offset)?;
            let units = i32::try_from(nanodegrees.checked_add(50)?.div_euclid(100)).ok()?;
            (-limit..=limit).contains(&units).then_some(units)
        };
        Some(Coord {
            lon: decode_axis(lon, self.block.lon_offset(), Coord::MAX_LON)?,
            lat: decode_axis(lat, self.block.lat_offset(), Coord::MAX_LAT)?,
        })
    }
}

/// Returns the prefix sums of `deltas`.
fn decode_deltas(deltas: &[i64]) -> impl Iterator<Item = i64> {
    deltas.iter().scan(0i64, |sum, &delta| {
        *sum = sum.wrapping_add(delta);
        Some(*sum)
    })
}

/// Decodes a packed `sint64` field that is missing from osmpbfreader's schema.
fn decode_unknown_field(way: &osmformat::Way, field_number: u32) -> Result<Vec<i64>, InputError> {
    let mut values = Vec::new();
    if let Some(UnknownValueRef::LengthDelimited(bytes)) = way.unknown_fields().get(field_number) {
        let mut stream = CodedInputStream::from_bytes(bytes);
        while !stream.eof().map_err(make_corrupt_error)? {
            values.push(stream.read_sint64().map_err(make_corrupt_error)?);
        }
    }
    Ok(values)
}

fn make_out_of_range_error(id: i64) -> InputError {
    make_corrupt_error(format!("node {id} has a longitude or latitude out of range"))
}

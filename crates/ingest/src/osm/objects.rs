//! OSM objects, which borrow from the reader's buffers, and the visitor trait that receives them.

use wayline_costing::tags::Tags;
use wayline_graph::Coord;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Node,
    Way,
    Relation,
}

/// The origin of a copy of an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// An export of the database, or the `<create>` section of a change file.
    #[default]
    Extract,
    /// An edit that is not uploaded yet, which JOSM marks with `action`.
    Editor,
    /// The `<modify>` or `<delete>` section of a change file.
    ChangeFile,
}

/// The edit state of a copy of an object.
#[derive(Clone, Copy, Default)]
pub struct Status {
    pub origin: Origin,
    /// A deleted object has no tags, position, nodes or members.
    pub is_deleted: bool,
}

pub struct Node<'a> {
    pub id: i64,
    /// Below 1 if the input has no version. The same holds for ways and relations.
    pub version: i32,
    pub status: Status,
    pub position: Option<Coord>,
    pub tags: Tags<'a>,
}

pub struct Way<'a> {
    pub id: i64,
    pub version: i32,
    pub status: Status,
    /// The time of its last edit in seconds since the Unix epoch, if the input states it.
    pub timestamp: Option<i64>,
    pub nodes: &'a [i64],
    /// The node ids and positions that are embedded in the way. Usually empty.
    pub node_locations: &'a [(i64, Coord)],
    pub tags: Tags<'a>,
}

pub struct Relation<'a> {
    pub id: i64,
    pub version: i32,
    pub status: Status,
    pub members: &'a [Member<'a>],
    pub tags: Tags<'a>,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub kind: ObjectKind,
    pub id: i64,
    pub role: &'a str,
}

/// A visitor that receives the objects of one PBF block or XML file, in file order.
pub trait Sink: Send {
    /// The object kinds that the sink needs. A reader may skip the others.
    const KINDS: &'static [ObjectKind];

    fn visit_node(&mut self, _: Node<'_>) {}
    fn visit_way(&mut self, _: Way<'_>) {}
    fn visit_relation(&mut self, _: Relation<'_>) {}

    /// Called in place of one or more ways that the reader does not decode.
    fn skip_ways(&mut self) {}
}

//! Reading OSM files, in any of their formats, as a stream of objects.

mod blob;
mod block;
mod document;
mod file;
mod objects;
mod pbf;
mod scan;
pub mod truncation;
mod xml;

pub use file::OsmFile;
pub use objects::{Node, ObjectKind, Origin, Relation, Sink, Status, Way};

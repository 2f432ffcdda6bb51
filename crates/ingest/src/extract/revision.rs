//! Selecting the newest of several copies of an object.

use protobuf::{CodedInputStream, CodedOutputStream};
use rayon::prelude::*;

use super::id_cursor::IdCursor;
use crate::osm::{Origin, Status};

/// The version and the origin of a copy of an object, packed into 32 bits because one is stored for
/// every node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Revision(u32);

impl Revision {
    const EXTRACT: u32 = 0;
    const SKELETON: u32 = 1;
    const EDITOR: u32 = 2;
    const CHANGE_FILE: u32 = 3;
    const ORIGIN_BITS: u32 = 2;

    /// A `version` below 1 means that the copy is unversioned. `is_empty` means that it has no tags,
    /// or no members.
    pub fn new(version: i32, status: Status, is_empty: bool) -> Self {
        let version = version.clamp(0, i32::MAX >> 1) as u32;
        let origin = match status.origin {
            Origin::Extract if version == 0 && is_empty && !status.is_deleted => Self::SKELETON,
            Origin::Extract => Self::EXTRACT,
            Origin::Editor => Self::EDITOR,
            Origin::ChangeFile => Self::CHANGE_FILE,
        };
        Self(version << Self::ORIGIN_BITS | origin)
    }

    /// Returns whether this copy replaces one that comes `earlier` in the inputs.
    pub fn supersedes(self, earlier: Self) -> bool {
        match (self.version(), earlier.version()) {
            _ if self.is_skeleton() => earlier.is_skeleton(),
            (0, _) | (_, 0) => true,
            (version, earlier_version) if version != earlier_version => version > earlier_version,
            // An edit keeps the version that it was made from until it is uploaded.
            _ => (self.origin(), earlier.origin()) != (Self::EXTRACT, Self::EDITOR),
        }
    }

    /// Returns whether the copy's tags or members may have been omitted, as by Overpass's `out skel`.
    pub fn is_skeleton(self) -> bool {
        self.origin() == Self::SKELETON
    }

    pub fn is_from_change_file(self) -> bool {
        self.origin() == Self::CHANGE_FILE
    }

    /// Returns whether both copies are unedited exports of the same version.
    pub fn is_same_export(self, other: Self) -> bool {
        self == other && self.version() > 0 && self.origin() == Self::EXTRACT
    }

    fn version(self) -> u32 {
        self.0 >> Self::ORIGIN_BITS
    }

    fn origin(self) -> u32 {
        self.0 & ((1 << Self::ORIGIN_BITS) - 1)
    }
}

/// The id and revision of every way, or every relation, in one batch.
///
/// Any of them may supersede a routable copy in another batch. The log is delta-coded at about three
/// bytes an entry, and avoids a second pass over the inputs.
#[derive(Default)]
pub struct RevisionLog {
    bytes: Vec<u8>,
    last_id: i64,
    len: usize,
}

impl RevisionLog {
    /// Appends a copy, and returns its index.
    pub fn push(&mut self, id: i64, revision: Revision) -> usize {
        let mut stream = CodedOutputStream::vec(&mut self.bytes);
        stream
            .write_sint64_no_tag(id.wrapping_sub(self.last_id))
            .and_then(|()| stream.write_uint32_no_tag(revision.0))
            .and_then(|()| stream.flush())
            .expect("writing to a Vec cannot fail");
        self.last_id = id;
        self.len += 1;
        self.len - 1
    }

    fn iter(&self) -> impl Iterator<Item = (i64, Revision)> {
        let (mut stream, mut id) = (CodedInputStream::from_bytes(&self.bytes), 0i64);
        (0..self.len).map_while(move |_| {
            id = id.wrapping_add(stream.read_sint64().ok()?);
            Some((id, Revision(stream.read_uint32().ok()?)))
        })
    }
}

/// The index of a batch, and the index of a copy in the log of that batch.
pub type CopyIndex = (usize, usize);

/// The newest copy of each of a set of objects.
pub struct NewestCopies {
    ids: Vec<i64>,
    copies: Vec<Option<(CopyIndex, Revision)>>,
}

impl NewestCopies {
    /// Searches `logs`, which are in input order, for the objects with `ids`.
    pub fn from_logs(ids: impl Iterator<Item = i64>, logs: Vec<RevisionLog>) -> Self {
        let mut ids = Vec::from_iter(ids);
        ids.par_sort_unstable();
        ids.dedup();
        let mut copies: Vec<Option<(CopyIndex, Revision)>> = vec![None; ids.len()];
        let mut cursor = IdCursor::new(&ids);
        for (batch_index, log) in logs.into_iter().enumerate() {
            for (log_index, (id, revision)) in log.iter().enumerate() {
                let Some(index) = cursor.find(id) else { continue };
                let newest = &mut copies[index as usize];
                if newest.is_none_or(|(_, earlier)| revision.supersedes(earlier)) {
                    *newest = Some(((batch_index, log_index), revision));
                }
            }
        }
        Self { ids, copies }
    }

    /// Returns the newest copy of `id`, or `None` if `id` is not in the set.
    pub fn get(&self, id: i64) -> Option<(CopyIndex, Revision)> {
        self.copies[self.ids.binary_search(&id).ok()?]
    }
}

//! Bit-packed paths through the search graph, for unpacking shortcuts.

use bytemuck::{Pod, Zeroable};

use crate::{ArcId, Digraph, VertexId};

/// The arcs of a path whose first vertex is known, in 32 bits.
///
/// A vertex has few outgoing arcs, so one or two bits identify the arc that a path takes. A short
/// path is stored *inline*: those bits, first arc lowest, below a sentinel 1 bit. A longer path is
/// the index of a [`ShortcutChildren`]. The lowest bit is 0 for an inline path and 1 for an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct PackedPath(pub u32);

/// The two subpaths of a shortcut that is too long to store inline.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ShortcutChildren {
    /// The subpaths, in travel order.
    pub halves: [PackedPath; 2],
    /// The vertex between them.
    pub middle: VertexId,
}

impl PackedPath {
    /// The maximum number of [`ShortcutChildren`] that can be indexed.
    pub const MAX_CHILDREN_COUNT: usize = 1 << 31;
    /// The maximum number of arcs in an inline path.
    pub const MAX_INLINE_ARCS: usize = 30;
    /// The maximum number of outgoing arcs of a vertex.
    pub const MAX_OUT_DEGREE: usize = 1 << Self::MAX_INLINE_ARCS;
    /// The path with no arcs.
    pub const EMPTY: Self = Self(0b10);

    /// Returns the path of one arc: the one at `arc_index` among a vertex's `out_degree` outgoing
    /// arcs.
    pub fn from_arc_index(arc_index: usize, out_degree: usize) -> Self {
        Self((1 << get_index_width(out_degree as u32) | arc_index as u32) << 1)
    }

    /// Returns the path that refers to the [`ShortcutChildren`] at `index`.
    pub fn from_children_index(index: usize) -> Self {
        Self((index as u32) << 1 | 1)
    }

    /// Returns the index of the [`ShortcutChildren`], or `None` if the path is inline.
    #[inline]
    pub fn as_children_index(self) -> Option<usize> {
        (self.0 & 1 == 1).then_some(self.0 as usize >> 1)
    }

    /// Returns this path followed by `next`, if both are inline and the result fits inline.
    #[inline]
    pub fn try_concat(self, next: Self) -> Option<Self> {
        if (self.0 | next.0) & 1 == 1 {
            return None;
        }
        let bit_count = self.0.ilog2() - 1;
        (bit_count <= next.0.leading_zeros())
            .then(|| (next.0 << bit_count) | (self.0 ^ (Self::EMPTY.0 << bit_count)))
            .map(Self)
    }

    /// Removes and returns the first arc of a non-empty inline path that starts at `vertex`.
    #[inline]
    pub fn pop_arc(&mut self, graph: &Digraph<'_>, vertex: VertexId) -> ArcId {
        let arc_range = graph.get_range(vertex);
        ArcId(arc_range.start as u32 + self.pop_arc_index(arc_range.len() as u32))
    }

    #[inline]
    fn pop_arc_index(&mut self, out_degree: u32) -> u32 {
        let width = get_index_width(out_degree);
        let arc_index = (self.0 >> 1) & ((1 << width) - 1);
        self.0 = (self.0 >> width) & !1;
        arc_index
    }
}

/// Returns the number of bits that encode an arc index below `out_degree`. At least 1.
#[inline]
fn get_index_width(out_degree: u32) -> u32 {
    (out_degree.wrapping_sub(1) | 1).ilog2() + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inline_paths_round_trip_up_to_capacity() {
        for (out_degree, max_arc_count) in [
            (1, 30),
            (2, 30),
            (3, 15),
            (4, 15),
            (5, 10),
            (1000, 3),
            (PackedPath::MAX_OUT_DEGREE, 1),
        ] {
            let get_arc_index = |hop: usize| (hop * 7 + out_degree - 1) % out_degree;
            let create_path = |hop| PackedPath::from_arc_index(get_arc_index(hop), out_degree);
            let mut path = (0..max_arc_count)
                .map(create_path)
                .try_fold(PackedPath::EMPTY, PackedPath::try_concat)
                .unwrap();
            assert_eq!((path.try_concat(create_path(0)), path.as_children_index()), (None, None));
            for hop in 0..max_arc_count {
                assert_eq!(path.pop_arc_index(out_degree as u32) as usize, get_arc_index(hop));
            }
            assert_eq!(path, PackedPath::EMPTY);
        }
    }
}

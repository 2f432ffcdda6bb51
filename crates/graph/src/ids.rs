//! Typed indices into the arrays of a map.

use wayline_search::{Direction, define_ids};

define_ids! {
    /// A node of the road graph, where edges start and end.
    JunctionId,
    /// The part of a way between two consecutive junctions.
    EdgeId,
    /// An edge and a direction of travel: twice the edge id, plus one if backward.
    DirectedEdge,

    /// A way of this map. Not its OSM id.
    WayId,
    /// A pair of forward and backward attributes, which edges share.
    AttributesId,
    /// The signs of a way, which ways share.
    SignsId,
    /// A distinct pair of a key and a value.
    TagId,
    /// A distinct set of tags.
    TagSetId,
    /// A name or other string. The default is the empty string.
    StringId,
}

impl EdgeId {
    /// This edge, travelled in `direction`.
    #[inline]
    pub fn directed(self, direction: Direction) -> DirectedEdge {
        DirectedEdge(self.0 * 2 + direction as u32)
    }
}

impl DirectedEdge {
    /// The undirected edge.
    #[inline]
    pub fn edge(self) -> EdgeId {
        EdgeId(self.0 / 2)
    }

    /// The direction of travel.
    #[inline]
    pub fn direction(self) -> Direction {
        Direction::BOTH[self.0 as usize % 2]
    }

    /// The same edge in the other direction.
    #[inline]
    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }
}

//! The input and the output of a search between two sets of vertices.

use crate::cost::Cost;
use crate::ids::VertexId;

/// A vertex at which a path may start or end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed<W = Cost> {
    /// The vertex.
    pub vertex: VertexId,
    /// The cost that is added to a path that starts or ends at `vertex`.
    pub cost: W,
}

/// A shortest path between two sets of seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchResult<W = Cost> {
    /// The path's cost, including both seeds' costs. It may be [`Cost::OVERFLOW`].
    pub cost: W,
    /// The index of the path's first vertex among the source seeds.
    pub source: usize,
    /// The index of the path's last vertex among the target seeds.
    pub target: usize,
}

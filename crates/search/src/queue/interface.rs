//! What a shortest-path tree needs of its queue.

use crate::ids::VertexId;

/// A min-priority queue of vertices. It has no decrease-key, so a vertex may be in it several times.
pub trait PriorityQueue<W>: Default {
    /// Empties the queue, for a search whose arcs weigh about `typical_weight`.
    fn reset(&mut self, typical_weight: W);

    /// Inserts `vertex`. `key` may be below keys that were already popped.
    fn push(&mut self, key: W, vertex: VertexId);

    /// The minimum key, or `None` if the queue is empty.
    fn get_min_key(&self) -> Option<W>;

    /// A vertex that is likely to be popped a few calls from now, for prefetching.
    fn predict_vertex(&self) -> Option<VertexId> {
        None
    }

    /// Removes an entry with the minimum key, if that key is below `bound`.
    fn pop_below(&mut self, bound: W) -> Option<(W, VertexId)>;
}

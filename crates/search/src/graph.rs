//! The interface between a graph and a search.

use crate::cost::Cost;
use crate::ids::{ArcId, VertexId};
use crate::weight::Weight;

/// A weighted digraph, as seen in one direction of search. A backward search gets the reversed graph.
pub trait Graph<W: Weight = Cost> {
    /// The number of vertices.
    fn get_vertex_count(&self) -> usize;

    /// Calls `visit` with each arc that leaves `tail`.
    fn for_each_arc(&self, tail: VertexId, visit: impl FnMut(ArcId, W::Arc));

    /// Like [`Self::for_each_arc`], but may prune arcs that no shortest path takes after `_incoming_arc`.
    #[inline]
    fn for_each_arc_after(
        &self,
        _incoming_arc: Option<ArcId>,
        tail: VertexId,
        visit: impl FnMut(ArcId, W::Arc),
    ) {
        self.for_each_arc(tail, visit);
    }

    /// The approximate weight of an arc, which sets the bucket width of a bucket queue.
    fn get_typical_weight(&self) -> W {
        W::default()
    }

    /// Whether `_vertex` is inside a chain without branches, which a batched search passes without queueing.
    fn is_chain_vertex(&self, _vertex: VertexId) -> bool {
        false
    }

    /// Prefetches the arcs of `_vertices`.
    fn prefetch_arcs(&self, _vertices: &[VertexId]) {}

    /// Prefetches the arcs of `_vertex`. If its neighbours are known without a load, also calls
    /// `_prefetch_label` with one vertex in each cache line of their labels.
    fn prefetch_neighbors(&self, _vertex: VertexId, _prefetch_label: impl FnMut(VertexId)) {}
}

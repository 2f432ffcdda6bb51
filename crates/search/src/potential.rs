//! A* potentials (heuristics), which select the algorithm that a search runs.

use crate::cost::Cost;
use crate::ids::VertexId;
use crate::weight::Weight;

/// The maximum factor by which weighted A* multiplies its heuristic.
pub const MAX_HEURISTIC_WEIGHT: f64 = 1_000.0;

/// The order in which a search settles vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettleOrder {
    /// One at a time by cost plus estimate, and each only once.
    Strict,
    /// In batches of nearly minimal keys, so that their cache misses overlap. A vertex is settled
    /// again if its cost decreases later. Chain vertices bypass the estimate and the queue.
    Batched,
    /// By estimate alone, until the first path is found.
    Greedy,
}

/// An estimate of the cost from each vertex to the target of a search.
pub trait Potential<W = Cost> {
    /// The order in which a search with this potential settles vertices.
    const SETTLE_ORDER: SettleOrder = SettleOrder::Strict;

    /// The estimate for `vertex`, or [`Weight::UNREACHED`] if the target is unreachable from it.
    fn estimate_cost(&mut self, vertex: VertexId) -> W;

    /// Prefetches the data that the estimates for `_vertices` need.
    fn prefetch_estimates(&mut self, _vertices: &[VertexId]) {}
}

/// The zero heuristic, with which A* is Dijkstra's algorithm.
pub struct ZeroPotential;

impl<W: Weight> Potential<W> for ZeroPotential {
    #[inline]
    fn estimate_cost(&mut self, _: VertexId) -> W {
        W::default()
    }
}

/// Greedy best-first search: keys are the estimates of `P`, without the cost from the source.
pub struct Greedy<P>(pub P);

impl<W, P: Potential<W>> Potential<W> for Greedy<P> {
    const SETTLE_ORDER: SettleOrder = SettleOrder::Greedy;

    fn estimate_cost(&mut self, vertex: VertexId) -> W {
        self.0.estimate_cost(vertex)
    }
}

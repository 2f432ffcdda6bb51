//! Buffers that are reused from one query to the next.

use std::cell::Cell;

use thread_local::ThreadLocal;
use wayline_cch::CchQuery;
use wayline_search::{AStarSearch, DeltaSteppingSearch, ShortestPathTree, TimedAStarSearch};

use super::avoided_edges::AvoidedEdgeSearch;
use super::ch::ChQuery;
use super::potential::PotentialCaches;

/// The search buffers of one thread for one network. They are valid with any changes applied to it.
#[derive(Default)]
pub struct Scratch {
    pub(crate) ch_query: ChQuery,
    pub(crate) cch_query: CchQuery,
    pub(crate) astar_search: AStarSearch,
    pub(crate) timed_search: TimedAStarSearch,
    pub(crate) potential_caches: PotentialCaches,
    pub(crate) avoided_edge_searches: [AvoidedEdgeSearch; 2],
    pub(crate) one_to_all: DeltaSteppingSearch,
    /// The forward and backward trees of the plateau method for alternatives.
    pub(crate) plateau_trees: [ShortestPathTree; 2],
}

impl Scratch {
    /// Returns the total number of vertices that all queries have settled.
    pub(crate) fn get_settled_count(&self) -> usize {
        self.ch_query.settled_count + self.cch_query.settled_count + self.astar_search.settled_count
    }
}

/// One lazily allocated [`Scratch`] for each thread.
#[derive(Default)]
pub struct ScratchPool(ThreadLocal<Cell<Option<Box<Scratch>>>>);

impl ScratchPool {
    /// Runs `query` with this thread's [`Scratch`].
    ///
    /// The scratch is removed from the pool meanwhile. So a nested query gets a new one, and a panic
    /// leaves no inconsistent state behind.
    pub fn with<T>(&self, query: impl FnOnce(&mut Scratch) -> T) -> T {
        let slot = self.0.get_or_default();
        let mut scratch = slot.take().unwrap_or_default();
        let result = query(&mut scratch);
        slot.set(Some(scratch));
        result
    }
}

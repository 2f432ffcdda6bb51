//! The interface to the weights of the original arcs.

use std::ops::Range;

use wayline_graph::{ArcId, Cost, DurationDistance, VertexId};

/// The weights of the arcs of the graph that the cells were built for.
pub trait ArcWeights: Sync {
    /// Returns the range of the ids of the outgoing arcs of `tail`.
    fn get_arc_range(&self, tail: VertexId) -> Range<usize>;

    /// Calls `visit` with the cost of each outgoing arc of `tail`, in order. A closed arc costs
    /// [`Cost::UNREACHED`].
    fn for_each_arc_cost(&self, tail: VertexId, visit: impl FnMut(Cost));

    /// Returns the duration and distance of `arc`, which is an open outgoing arc of `tail`.
    fn get_arc_totals(&self, tail: VertexId, arc: ArcId) -> DurationDistance;

    /// Prefetches the data that [`Self::for_each_arc_cost`] reads for `_tail`. It is called for all
    /// tails of a leaf in a row, so it may load an offset in order to prefetch per-arc data.
    fn prefetch(&self, _tail: VertexId) {}
}

impl<W: ArcWeights> ArcWeights for &W {
    #[inline(always)]
    fn get_arc_range(&self, tail: VertexId) -> Range<usize> {
        W::get_arc_range(self, tail)
    }

    #[inline(always)]
    fn for_each_arc_cost(&self, tail: VertexId, visit: impl FnMut(Cost)) {
        W::for_each_arc_cost(self, tail, visit);
    }

    #[inline(always)]
    fn get_arc_totals(&self, tail: VertexId, arc: ArcId) -> DurationDistance {
        W::get_arc_totals(self, tail, arc)
    }

    #[inline(always)]
    fn prefetch(&self, tail: VertexId) {
        W::prefetch(self, tail);
    }
}

//! A via vertex, through which an alternative may pass.

use wayline_graph::{ArcId, Cost, VertexId};

/// A via vertex, or via arc, that defines a candidate route.
#[derive(Clone, Copy, Debug)]
pub struct Via {
    pub vertex: VertexId,
    /// The arc to take from `vertex`, if it is on no shortest path from the source or to the target.
    pub via_arc: Option<ArcId>,
    /// The cost of the shortest route through the via.
    pub cost: Cost,
    /// The smaller of the costs from the source and to the target.
    pub min_side_cost: Cost,
    /// The approximate cost of the plateau: the subpath whose vertices all give this same route.
    pub plateau_cost: Cost,
}

impl Via {
    /// Creates a via at `vertex` from its costs from the source and to the target.
    pub fn new(
        vertex: VertexId,
        [forward_cost, backward_cost]: [Cost; 2],
        plateau_cost: Cost,
    ) -> Self {
        Self {
            vertex,
            via_arc: None,
            cost: forward_cost + backward_cost,
            min_side_cost: forward_cost.min(backward_cost),
            plateau_cost,
        }
    }
}

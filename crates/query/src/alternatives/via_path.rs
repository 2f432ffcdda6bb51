//! A path through a via, and which of its subpaths are known to be shortest paths.

use wayline_graph::{ArcId, Cost, Network, VertexId};
use wayline_search::{SearchResult, Seed};

use super::via::Via;

/// A path in the search graph that is a concatenation of shortest paths.
pub struct ViaPath {
    pub(super) result: SearchResult,
    pub(super) arcs: Vec<ArcId>,
    vertices: Vec<VertexId>,
    /// The cost from the source to each of `vertices`.
    costs: Vec<Cost>,
    /// The path from `vertices[suffix_start]` to the target is a shortest path.
    suffix_start: usize,
    /// The path from the source to `vertices[prefix_end]` is a shortest path.
    prefix_end: usize,
}

impl ViaPath {
    pub(super) fn new(
        network: &Network<'_>,
        source: Seed,
        result: SearchResult,
        arcs: Vec<ArcId>,
        [suffix_start, prefix_end]: [usize; 2],
    ) -> Self {
        let heads = arcs.iter().map(|&arc| network.search.get_head(arc));
        let vertices = Vec::from_iter([source.vertex].into_iter().chain(heads));
        let mut cost = source.cost;
        let head_costs = vertices.iter().zip(&arcs).map(|(&tail, &arc)| {
            cost += network.get_arc_cost(tail, arc).expect("an arc on a search path is open");
            cost
        });
        let costs = [source.cost].into_iter().chain(head_costs).collect();
        Self { result, arcs, vertices, costs, suffix_start, prefix_end }
    }

    /// Returns whether this is also a shortest path through `via`, and if so extends the known
    /// plateau to it.
    pub fn merge_plateau(&mut self, via: &Via) -> bool {
        if via.cost != self.result.cost || via.via_arc.is_some() {
            return false;
        }
        let index = self.vertices.iter().position(|&vertex| vertex == via.vertex);
        if let Some(index) = index {
            (self.suffix_start, self.prefix_end) =
                (self.suffix_start.min(index), self.prefix_end.max(index));
        }
        index.is_some()
    }

    /// Only a subpath that spans the plateau or the via arc can be suboptimal. Returns the endpoints
    /// and cost of a subpath that contains all those that cost up to `t_test_cost`, or `None` if
    /// there are none. An endpoint of `None` is the source or the target.
    pub(super) fn get_t_test_subpath(
        &self,
        t_test_cost: Cost,
    ) -> Option<([Option<VertexId>; 2], Cost)> {
        let Self { vertices, costs, result, .. } = self;
        let (min_cost, max_cost) =
            (costs[self.prefix_end] - t_test_cost, costs[self.suffix_start] + t_test_cost);
        let first = (min_cost > Cost::ZERO).then(|| costs.partition_point(|&cost| cost < min_cost));
        let last =
            (max_cost < result.cost).then(|| costs.partition_point(|&cost| cost <= max_cost) - 1);
        let is_plateau_long = first.is_some_and(|index| index >= self.suffix_start)
            || last.is_some_and(|index| index <= self.prefix_end);
        let is_via_arc_long = costs[self.suffix_start] - costs[self.prefix_end] > t_test_cost;
        if is_plateau_long || is_via_arc_long {
            return None;
        }
        let cost = last.map_or(result.cost, |index| costs[index])
            - first.map_or(Cost::ZERO, |index| costs[index]);
        Some(([first, last].map(|end| end.map(|index| vertices[index])), cost))
    }
}

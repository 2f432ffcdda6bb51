//! The road network as a graph for `wayline_search`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use wayline_graph::{Arc, ArcId, Cost, Direction, GraphKind, Network, VertexId};
use wayline_search::Graph;

use crate::SeedWithMetrics;

/// A network's search graph in one direction, with its overlay applied.
#[derive(Clone, Copy)]
pub struct GraphView<'a> {
    /// The network.
    pub network: &'a Network<'a>,
    /// `Forward` to follow outgoing arcs, `Backward` to follow incoming arcs.
    pub direction: Direction,
    /// If true, the view has only the arcs on avoided edges. If false, it has only the other arcs.
    pub follows_avoided_edges: bool,
}

impl Graph for GraphView<'_> {
    fn get_vertex_count(&self) -> usize {
        self.network.search.vertex_count()
    }

    #[inline(always)]
    fn for_each_arc(&self, vertex: VertexId, mut visit: impl FnMut(ArcId, Arc)) {
        let network = self.network;
        let mut visit_if_included = |tail, arc_id, head| {
            if network.is_avoided(tail, arc_id) == self.follows_avoided_edges
                && let Some(cost) = network.get_arc_cost(tail, arc_id)
            {
                visit(arc_id, Arc { head, cost });
            }
        };
        match self.direction {
            Direction::Backward => network.for_each_incoming_arc(vertex, |tail, arc_id| {
                visit_if_included(tail, arc_id, tail)
            }),
            Direction::Forward if self.follows_avoided_edges => network
                .search
                .iter_outgoing_arcs(vertex)
                .for_each(|(arc_id, head)| visit_if_included(vertex, arc_id, head)),
            Direction::Forward => network.for_each_through_cost(vertex, |arc_id, cost| {
                if cost != Cost::UNREACHED {
                    visit(arc_id, Arc { head: network.search.get_head(arc_id), cost });
                }
            }),
        }
    }

    #[inline]
    fn is_chain_vertex(&self, vertex: VertexId) -> bool {
        let network = self.network;
        match (network.metadata.graph_kind, self.direction) {
            (GraphKind::EdgeBased, Direction::Forward) => {
                let arcs = network.search.iter_outgoing_arcs(vertex);
                arcs.filter(|&(arc, _)| network.weights.turns.get(arc).is_open()).nth(1).is_none()
            }
            _ => network.roads.outgoing_edges.get_range(network.get_junction(vertex)).len() <= 2,
        }
    }

    /// Makes one pass for each table, so that the cache misses in it overlap.
    #[inline]
    fn prefetch_arcs(&self, vertices: &[VertexId]) {
        let (network @ Network { roads, search, .. }, vertices) =
            (self.network, vertices.iter().copied());
        let prefetch_outgoing_arcs = |vertex| {
            search.heads.prefetch_list(vertex);
            network.prefetch_weights(vertex);
        };
        if self.direction == Direction::Forward {
            return vertices.for_each(prefetch_outgoing_arcs);
        }
        let junctions = vertices.map(|vertex| network.get_junction(vertex));
        junctions.clone().for_each(|junction| roads.outgoing_edges.offsets.prefetch(junction));
        junctions.clone().for_each(|junction| roads.outgoing_edges.prefetch_list(junction));
        if network.metadata.graph_kind == GraphKind::EdgeBased {
            let tails = junctions
                .flat_map(|junction| roads.outgoing_edges.iter_list(junction))
                .map(|edge| VertexId(edge.reversed().0));
            tails.clone().for_each(|tail| search.heads.offsets.prefetch(tail));
            tails.for_each(prefetch_outgoing_arcs);
        }
    }
}

impl GraphView<'_> {
    /// Yields the cost and the id of each vertex that Dijkstra's algorithm settles from `seeds`. It is for
    /// searches of a few vertices, as it needs no memory in proportion to the graph.
    pub fn iter_settled_vertices(
        &self,
        seeds: &[SeedWithMetrics],
    ) -> impl Iterator<Item = (Cost, VertexId)> {
        let mut queue = BinaryHeap::from_iter(
            seeds.iter().map(|seed| Reverse((seed.metrics.cost, seed.vertex))),
        );
        let mut settled = FxHashSet::default();
        std::iter::from_fn(move || {
            let Reverse((cost, vertex)) =
                std::iter::from_fn(|| queue.pop()).find(|entry| settled.insert(entry.0.1))?;
            self.for_each_arc(vertex, |_, arc| queue.push(Reverse((cost + arc.cost, arc.head))));
            Some((cost, vertex))
        })
    }
}

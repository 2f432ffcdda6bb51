//! Presents a road network to the rest of this crate, which works on any digraph.

use std::ops::Range;

use wayline_graph::cch::Cells;
use wayline_graph::{
    ArcId, BitSet, Cost, DurationDistance, GraphKind, Interrupt, Interrupted, JunctionId, Network,
    VertexId,
};

use crate::{ArcWeights, Topology, build_cells};

/// Partitions the search graph of `network`, in the current rayon pool. The result serves every
/// profile and change.
pub fn build_network_cells(
    network: &Network<'_>,
    interrupt: &Interrupt,
) -> Result<Cells<'static>, Interrupted> {
    let Network { roads, search, metadata, .. } = network;
    let mut topology = Topology {
        heads: &search.heads,
        junction_count: roads.junctions.len(),
        positions: metadata.bbox.map(|_| &*roads.junctions),
        links: Vec::new(),
    };
    if metadata.graph_kind == GraphKind::NodeBased {
        topology.links.extend(roads.edges.iter().map(|edge| edge.ends.map(|end| end.0)));
        // The other end of a cut edge joins the boundary, where a hub serves many edges at once.
        let get_junction = |tail: VertexId, arc| {
            let ends = [tail, search.get_head(arc)].map(|vertex| JunctionId(vertex.0));
            let [tail, head] = ends.map(|end| (roads.outgoing_edges.get_range(end).len(), end));
            tail.min(head).1
        };
        return build_cells(topology, get_junction, interrupt);
    }

    let heads = BitSet::from_iter(search.heads.items.iter());
    let has_arcs =
        |&vertex: &VertexId| heads.contains(vertex) || !search.heads.get_range(vertex).is_empty();
    let edges = search.heads.iter_ids().filter(has_arcs).map(|vertex| search.get_edge(vertex));
    topology.links.extend(edges.map(|edge| [roads.get_start(edge).0, roads.get_end(edge).0]));
    build_cells(topology, |tail, _| roads.get_end(search.get_edge(tail)), interrupt)
}

/// The costs for through traffic, which does not use avoided edges.
impl ArcWeights for Network<'_> {
    #[inline(always)]
    fn get_arc_range(&self, tail: VertexId) -> Range<usize> {
        self.search.heads.get_range(tail)
    }

    #[inline(always)]
    fn for_each_arc_cost(&self, tail: VertexId, mut visit: impl FnMut(Cost)) {
        self.for_each_through_cost(tail, |_, cost| visit(cost));
    }

    #[inline]
    fn get_arc_totals(&self, tail: VertexId, arc: ArcId) -> DurationDistance {
        Network::get_arc_totals(self, tail, arc)
    }

    #[inline(always)]
    fn prefetch(&self, tail: VertexId) {
        self.prefetch_weights(tail);
    }
}

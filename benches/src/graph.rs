//! Extracts a plain digraph from a map, so that wayline and a library get the same input.

use wayline_graph::{Arc, Cost, CsrArray, Digraph, Network, VertexId};

/// A digraph with a cost on each arc.
pub type Graph = CsrArray<'static, Arc, VertexId>;

/// Returns the open arcs of the search graph of `network`, with their costs.
pub fn collect_open_arcs(network: &Network<'_>) -> Graph {
    let mut arcs = Vec::new();
    for tail in network.search.heads.iter_ids() {
        network.for_each_through_cost(tail, |arc, cost| {
            if cost != Cost::UNREACHED {
                arcs.push((tail, Arc { head: network.search.get_head(arc), cost }));
            }
        });
    }
    CsrArray::from_entries(network.search.vertex_count(), arcs.iter().copied())
}

/// Iterates over the arcs of `graph` in the order of their ids, each with its tail.
pub fn iter_arcs(graph: &Graph) -> impl Iterator<Item = (VertexId, Arc)> + Clone {
    graph.iter_ids().flat_map(|tail| graph[tail].iter().map(move |&arc| (tail, arc)))
}

/// Returns `graph` without its costs.
pub fn collect_heads(graph: &Graph) -> Digraph<'static> {
    CsrArray::from_entries(graph.len(), iter_arcs(graph).map(|(tail, arc)| (tail, arc.head))).into()
}

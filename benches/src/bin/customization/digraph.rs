//! Presents a plain digraph to wayline's CCH.

use std::ops::Range;

use anyhow::Result;
use wayline_benches::graph::{Graph, collect_heads};
use wayline_cch::{ArcWeights, Topology, build_cells};
use wayline_graph::cch::Cells;
use wayline_graph::{ArcId, BitSet, Cost, DurationDistance, Interrupt, Network, VertexId};

/// The arcs of a graph, with one array of costs, as RoutingKit takes them.
pub struct Digraph<'a> {
    graph: &'a Graph,
    pub costs: Vec<Cost>,
}

impl<'a> Digraph<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, costs: graph.items.iter().map(|arc| arc.cost).collect() }
    }
}

impl ArcWeights for Digraph<'_> {
    #[inline]
    fn get_arc_range(&self, tail: VertexId) -> Range<usize> {
        self.graph.get_range(tail)
    }

    #[inline]
    fn for_each_arc_cost(&self, tail: VertexId, visit: impl FnMut(Cost)) {
        self.costs[self.graph.get_range(tail)].iter().copied().for_each(visit);
    }

    fn get_arc_totals(&self, _: VertexId, _: ArcId) -> DurationDistance {
        DurationDistance::default()
    }
}

/// Partitions `graph`, which is a subgraph of the edge-based search graph of `network`.
pub fn build_graph_cells(graph: &Graph, network: &Network<'_>) -> Result<Cells<'static>> {
    let Network { roads, search, .. } = network;
    let heads = collect_heads(graph);
    let head_set = BitSet::from_iter(heads.items.iter());
    let has_arcs =
        |&vertex: &VertexId| head_set.contains(vertex) || !heads.get_range(vertex).is_empty();
    let edges = heads.iter_ids().filter(has_arcs).map(|vertex| search.get_edge(vertex));
    let topology = Topology {
        heads: &heads,
        junction_count: roads.junctions.len(),
        positions: Some(&*roads.junctions),
        links: edges.map(|edge| [roads.get_start(edge).0, roads.get_end(edge).0]).collect(),
    };
    Ok(build_cells(
        topology,
        |tail, _| roads.get_end(search.get_edge(tail)),
        &Interrupt::default(),
    )?)
}

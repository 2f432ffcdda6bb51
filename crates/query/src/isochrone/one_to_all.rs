//! Runs delta-stepping on the road network.

use wayline_graph::{
    Arc, ArcId, Cost, Direction, GraphKind, Id, Interrupt, Interrupted, Network, VertexId,
};
use wayline_search::{Graph, LimitGraph};

use super::limit::LimitMetric;
use super::origin::Origin;
use super::timed::{PenaltyPotential, TimedView};
use crate::graph_view::GraphView;
use crate::{Backend, Scratch};

/// The number of vertices whose arcs' median cost becomes the bucket width.
const SAMPLE_SIZE: usize = 31;

/// Labels every vertex within `limit` of `origin`, in `scratch.one_to_all`. In an edge-based graph, a
/// label applies to the end of the vertex's edge that is nearer to the origin.
pub fn label_vertices(
    backend: Backend<'_>,
    metric: LimitMetric<'_>,
    origin: &Origin,
    limit: u32,
    interrupt: &Interrupt,
    scratch: &mut Scratch,
) -> Result<(), Interrupted> {
    let Scratch { one_to_all: search, potential_caches, .. } = scratch;
    let [cache, _] = potential_caches.split();
    let LimitMetric { network, direction, .. } = metric;
    let vertex_count = network.search.vertex_count();
    search.reset(vertex_count, limit, estimate_median_cost(network));
    for &(seed, accumulated) in &origin.seeds {
        search.add_seed(seed.vertex, seed.cost, accumulated);
    }

    // An origin on an avoided road first follows avoided roads, which no potential accounts for.
    let seeds = Vec::from_iter(origin.seeds.iter().map(|&(seed, _)| seed));
    let mut potential = (!origin.is_on_avoided_edge)
        .then(|| backend.create_exact_potential(direction.opposite(), &seeds, cache))
        .flatten();
    for follows_avoided_edges in
        origin.is_on_avoided_edge.then_some(true).into_iter().chain([false])
    {
        match metric.timed_view {
            None => search.relax_buckets(
                &LimitView { metric, follows_avoided_edges },
                potential.take(),
                interrupt,
            )?,
            Some(view) => {
                let potential = potential.take().map(PenaltyPotential);
                search.relax_buckets(
                    &TimedView { follows_avoided_edges, ..view },
                    potential,
                    interrupt,
                )?
            }
        }
        if follows_avoided_edges {
            search.requeue_labelled_vertices();
        }
    }

    // A route may end on any restriction vertex of an edge, but starts on the edge's own vertex.
    if direction == Direction::Forward {
        for vertex in (vertex_count - network.search.restriction_vertices.len()..vertex_count)
            .map(VertexId::from_index)
        {
            search.merge_label(vertex, VertexId(network.search.get_edge(vertex).0));
        }
    }
    Ok(())
}

/// The search graph, with the amount of the limited quantity on each arc.
struct LimitView<'a> {
    metric: LimitMetric<'a>,
    /// Whether the view has only the avoided edges, or only the others.
    follows_avoided_edges: bool,
}

impl LimitGraph for LimitView<'_> {
    #[inline(always)]
    fn for_each_arc(&self, tail: VertexId, _: u32, mut visit: impl FnMut(Arc, u32)) {
        let &Self {
            metric: metric @ LimitMetric { network, direction, .. },
            follows_avoided_edges,
        } = self;
        let Network { search, metadata, .. } = network;
        let tail_amount = (metadata.graph_kind == GraphKind::EdgeBased)
            .then(|| metric.get_edge_amount(search.get_edge(tail)));
        let get_amount = |id: ArcId| {
            let edge_amount =
                tail_amount.unwrap_or_else(|| metric.get_edge_amount(search.arc_edges[id]));
            edge_amount.saturating_add(metric.get_turn_amount(id))
        };
        GraphView { network, direction, follows_avoided_edges }
            .for_each_arc(tail, |id, arc| visit(arc, get_amount(id)));
    }

    #[inline(always)]
    fn prefetch_arcs(&self, tail: VertexId) {
        let network = self.metric.network;
        network.search.heads.prefetch_list(tail);
        network.prefetch_weights(tail);
    }
}

fn estimate_median_cost(network: &Network<'_>) -> Cost {
    let (mut costs, vertex_count) = (Vec::new(), network.search.vertex_count());
    for tail in (0..vertex_count).step_by(vertex_count.div_ceil(SAMPLE_SIZE).max(1)) {
        network.for_each_through_cost(VertexId::from_index(tail), |_, cost| costs.push(cost));
    }
    costs.retain(|&cost| cost != Cost::UNREACHED);
    costs.sort_unstable();
    costs.get(costs.len() / 2).copied().unwrap_or_default()
}

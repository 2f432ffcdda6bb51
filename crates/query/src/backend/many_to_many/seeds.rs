//! The seeds of a matrix endpoint, from which searches that exclude avoided edges can start.

use std::ops::Add;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use wayline_cch::TotalsSeed;
use wayline_graph::{
    Cost, DirectedEdge, Direction, DurationDistance, Network, PathMetrics, VertexId,
};

use crate::SeedWithMetrics;
use crate::backend::{AvoidedEdgeSearch, ScratchPool};
use crate::graph_view::GraphView;
use crate::small_list::SmallList;
use crate::snap::{Endpoint, MIN_REACHABILITY, collect_reachable_vertices};

/// The search for an avoided edge ends after this many vertices. Most isolated or private areas have fewer.
const MAX_SETTLED_COUNT: usize = 1024;
/// The seeds extend by this cost beyond the nearest ones, so that a route of up to 10 hours, or
/// 360 km under the distance metric, needs no search of its own.
const SEED_COST_MARGIN: Cost = Cost(3_600_000);

pub struct EndpointSeeds {
    /// The endpoint's own seeds or, if it is on an avoided edge, the nearest vertices that it reaches
    /// over avoided edges.
    pub seeds: SmallList<SeedWithMetrics>,
    /// A lower bound on the cost of the vertices that `seeds` omits. A route that costs no more
    /// cannot be improved through them.
    pub max_exact_cost: Cost,
    side: Direction,
    min_cost_to_avoided_edge: OnceLock<Cost>,
    /// All vertices that the endpoint is connected to, if they are few.
    isolated_vertices: OnceLock<Option<FxHashSet<VertexId>>>,
}

impl EndpointSeeds {
    /// Returns the seeds of each of `endpoints`, which are sources if `side` is `Forward`.
    pub fn collect(
        network: &Network<'_>,
        endpoints: &[Endpoint],
        side: Direction,
        scratch_pool: &ScratchPool,
    ) -> Vec<Self> {
        let create_seeds = |endpoint: &Endpoint| {
            if endpoint.is_avoided(network) {
                scratch_pool.with(|scratch| {
                    Self::expand(
                        network,
                        &endpoint.seeds,
                        side,
                        &mut scratch.avoided_edge_searches[0],
                    )
                })
            } else {
                Self::new(endpoint.seeds.clone(), Cost::UNREACHED, side)
            }
        };
        endpoints.iter().map(create_seeds).collect()
    }

    /// Converts the seeds for the customizable hierarchy.
    pub fn to_totals_seeds(&self, network: &Network<'_>) -> Vec<TotalsSeed> {
        let convert = |&SeedWithMetrics { vertex, metrics }| TotalsSeed {
            vertex,
            cost: metrics.cost,
            totals: metrics.to_duration_distance(network.metadata.metric),
        };
        self.seeds.iter().map(convert).collect()
    }

    /// Whether a vertex that these seeds omit might give a route between this endpoint and `other`
    /// that is cheaper than `cost`.
    #[inline]
    pub fn may_improve(&self, network: &Network<'_>, other: &Self, cost: Cost) -> bool {
        // These tests spare a search over all avoided edges if `other` is cut off, or behind a penalty.
        let is_disconnected = || {
            let vertices =
                other.isolated_vertices.get_or_init(|| other.find_isolated_vertices(network));
            vertices.as_ref().is_some_and(|vertices| {
                !self.seeds.iter().any(|seed| vertices.contains(&seed.vertex))
            })
        };
        let get_other_cost =
            || other.min_cost_to_avoided_edge.get_or_init(|| other.search_avoided_edge(network)).0;
        cost > self.max_exact_cost
            && !(cost == Cost::UNREACHED && is_disconnected())
            && cost.0 - self.max_exact_cost.0 > get_other_cost()
    }

    fn new(seeds: SmallList<SeedWithMetrics>, max_exact_cost: Cost, side: Direction) -> Self {
        Self {
            seeds,
            max_exact_cost,
            side,
            min_cost_to_avoided_edge: OnceLock::new(),
            isolated_vertices: OnceLock::new(),
        }
    }

    fn find_isolated_vertices(&self, network: &Network<'_>) -> Option<FxHashSet<VertexId>> {
        let seeds = self.seeds.iter().map(|seed| seed.vertex).collect();
        let vertices = collect_reachable_vertices(network, seeds, self.side, true);
        (vertices.len() < MIN_REACHABILITY).then_some(vertices)
    }

    /// Returns a lower bound on the cost between this endpoint and any junction of an avoided edge.
    fn search_avoided_edge(&self, network: &Network<'_>) -> Cost {
        let graph = GraphView { network, direction: self.side, follows_avoided_edges: false };
        let is_avoided = |&edge: &DirectedEdge| {
            network.overlay.avoided.contains(edge)
                || network.overlay.avoided.contains(edge.reversed())
        };
        let mut settled = graph.iter_settled_vertices(&self.seeds).enumerate();
        let last = settled.find(|&(index, (_, vertex))| {
            let mut edges = network.roads.outgoing_edges.iter_list(network.get_junction(vertex));
            index == MAX_SETTLED_COUNT || edges.any(|edge| is_avoided(&edge))
        });
        last.map_or(Cost::UNREACHED, |(_, (cost, _))| cost)
    }

    fn expand(
        network: &Network<'_>,
        origins: &[SeedWithMetrics],
        side: Direction,
        search: &mut AvoidedEdgeSearch,
    ) -> Self {
        search.initialize(
            network,
            side,
            &Vec::from_iter(origins.iter().map(SeedWithMetrics::to_seed)),
            true,
        );
        search.expand_seeds(network, side, None);
        // The origins stay among the seeds, so every route of the endpoint passes a seed.
        let costs = origins
            .iter()
            .map(|seed| seed.metrics.cost)
            .chain(search.seeds.last().map(|seed| seed.cost));
        let bound = costs.max().map(|cost| cost + SEED_COST_MARGIN);
        search.expand_seeds(network, side, bound);
        let (metric, mut arcs) = (network.metadata.metric, Vec::new());
        let seeds = search.seeds.iter().enumerate().map(|(index, seed)| {
            let origin = origins[search.reconstruct_path(index, &mut arcs)];
            let arc_totals =
                arcs.drain(..).map(|arc| network.get_arc_totals(network.get_tail(arc), arc));
            let totals =
                arc_totals.fold(origin.metrics.to_duration_distance(metric), DurationDistance::add);
            SeedWithMetrics {
                vertex: seed.vertex,
                metrics: PathMetrics::new(metric, seed.cost, totals),
            }
        });
        Self::new(seeds.collect(), search.get_next_cost(), side)
    }
}

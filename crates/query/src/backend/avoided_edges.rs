//! Dijkstra over avoided edges, for an endpoint that is on one.
//!
//! The main searches exclude avoided edges. So the seeds of such an endpoint are replaced by the
//! vertices that it reaches over avoided edges, cheapest first, and only as many as can improve the
//! result.

use wayline_graph::{ArcId, Cost, Direction, Network};
use wayline_search::{SearchResult, Seed, ShortestPathTree, ZeroPotential};

use crate::graph_view::GraphView;

/// Most endpoints reach an unavoided edge within this many vertices. Otherwise, the seed count is
/// multiplied by [`SEED_GROWTH_FACTOR`].
const INITIAL_SEED_COUNT: usize = 16;
const SEED_GROWTH_FACTOR: usize = 8;

#[derive(Default)]
pub struct AvoidedEdgeSearch {
    tree: ShortestPathTree,
    is_on_avoided_edge: bool,
    /// The seeds of the main search for this endpoint.
    pub seeds: Vec<Seed>,
}

impl AvoidedEdgeSearch {
    /// Resets the search to `seeds`, which are used unchanged unless `is_on_avoided_edge`.
    pub fn initialize(
        &mut self,
        network: &Network<'_>,
        side: Direction,
        seeds: &[Seed],
        is_on_avoided_edge: bool,
    ) {
        self.is_on_avoided_edge = is_on_avoided_edge;
        self.seeds.clear();
        if is_on_avoided_edge {
            self.tree.initialize_from_seeds(
                &create_avoided_view(network, side),
                &mut ZeroPotential,
                seeds,
            );
            self.expand_seeds(network, side, None);
        } else {
            self.seeds.extend(seeds);
        }
    }

    /// Adds all seeds that cost less than `best_cost`, or the next batch if no path is known yet.
    /// Returns whether any were added.
    pub fn expand_seeds(
        &mut self,
        network: &Network<'_>,
        side: Direction,
        best_cost: Option<Cost>,
    ) -> bool {
        let (previous_count, graph) = (self.seeds.len(), create_avoided_view(network, side));
        let max_count = if best_cost.is_some() {
            usize::MAX
        } else {
            INITIAL_SEED_COUNT.max(previous_count * SEED_GROWTH_FACTOR)
        };
        while self.is_on_avoided_edge && self.seeds.len() < max_count {
            self.tree.settle_next(
                &graph,
                &mut ZeroPotential,
                best_cost.unwrap_or(Cost::UNREACHED),
                |_, _| {},
            );
            let [vertex] = *self.tree.get_last_settled() else { break };
            self.seeds.push(Seed { vertex, cost: self.tree.get_cost(vertex) });
        }
        self.seeds.len() > previous_count
    }

    /// Returns the cost of the next seed, or [`Cost::UNREACHED`] if there is none.
    pub fn get_next_cost(&mut self) -> Cost {
        self.tree.get_min_key()
    }

    /// Extends `arcs`, a path between the seeds of two searches, to their endpoints. Returns `result`
    /// with the indices of the original seeds.
    pub fn extend_path(
        [from, to]: &[Self; 2],
        result: SearchResult,
        arcs: &mut Vec<ArcId>,
    ) -> SearchResult {
        arcs.reverse();
        let source = from.reconstruct_path(result.source, arcs);
        arcs.reverse();
        SearchResult { source, target: to.reconstruct_path(result.target, arcs), ..result }
    }

    /// Appends the arcs from the seed at `seed_index` back to the endpoint. Returns the index of the
    /// original seed that they lead to.
    pub fn reconstruct_path(&self, seed_index: usize, arcs: &mut Vec<ArcId>) -> usize {
        if self.is_on_avoided_edge {
            self.tree.reconstruct_path(self.seeds[seed_index].vertex, arcs)
        } else {
            seed_index
        }
    }
}

fn create_avoided_view<'a>(network: &'a Network<'a>, direction: Direction) -> GraphView<'a> {
    GraphView { network, direction, follows_avoided_edges: true }
}

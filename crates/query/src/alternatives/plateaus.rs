//! Via candidates by the plateau method, for searches that do not use the hierarchy's paths.
//!
//! One shortest-path tree is built from each endpoint. A plateau is a path that belongs to both
//! trees, so all its vertices give the same via route.

use std::mem::replace;

use rustc_hash::FxHashMap;
use wayline_graph::{
    Arc, Cost, Direction, GraphKind, Id, Interrupt, Interrupted, Network, VertexId,
};
use wayline_search::{Graph, Potential, Seed, SettleOrder, ShortestPathTree};

use super::via::Via;
use crate::backend::{Backend, LowerBound, Scratch};
use crate::graph_view::GraphView;

/// Vertices processed between two checks of the [`Interrupt`].
const INTERRUPT_CHECK_INTERVAL: usize = 1024;

/// Returns the endpoints of each plateau whose route costs less than `bound`. Leaves both trees in
/// `scratch.plateau_trees`.
pub fn find_plateau_vias(
    backend: Backend<'_>,
    [sources, targets]: [&[Seed]; 2],
    bound: Cost,
    interrupt: &Interrupt,
    scratch: &mut Scratch,
) -> Result<Vec<Via>, Interrupted> {
    let network = &backend.map.network;
    let Scratch {
        astar_search: search, potential_caches, plateau_trees: [forward, backward], ..
    } = scratch;
    let create_search = |direction, seeds| TreeSearch {
        graph: create_graph_view(network, direction),
        seeds,
        bound,
        interrupt,
    };

    let [cache, _] = potential_caches.split();
    let forward_search = create_search(Direction::Forward, sources);
    search.settled_count += match backend.create_lower_bound(Direction::Forward, targets, cache) {
        LowerBound::Exact(potential) => forward_search.build_tree(forward, potential, |_| {})?,
        LowerBound::Euclidean(potential) => {
            forward_search.build_tree(forward, potential, |_| {})?
        }
    };
    let (backward_search, mut vertices) = (create_search(Direction::Backward, targets), Vec::new());
    search.settled_count +=
        backward_search
            .build_tree(backward, TreePotential(forward), |vertex| vertices.push(vertex))?;

    // Sorting by vertex id improves memory locality.
    vertices.sort_unstable();
    vertices.dedup();
    vertices.retain(|&vertex| forward.get_cost(vertex) + backward.get_cost(vertex) < bound);
    TreePair { network, forward, backward }.collect_vias(&vertices, bound, interrupt)
}

/// Returns the view of `network` without its avoided edges.
fn create_graph_view<'a>(network: &'a Network<'a>, direction: Direction) -> GraphView<'a> {
    GraphView { network, direction, follows_avoided_edges: false }
}

struct TreeSearch<'a> {
    graph: GraphView<'a>,
    seeds: &'a [Seed],
    bound: Cost,
    interrupt: &'a Interrupt,
}

impl TreeSearch<'_> {
    /// Builds `tree` until its minimum key reaches `self.bound`, and calls `visit` with each vertex
    /// whose arcs it relaxes. Returns the number of settled vertices.
    fn build_tree(
        &self,
        tree: &mut ShortestPathTree,
        mut potential: impl Potential,
        mut visit: impl FnMut(VertexId),
    ) -> Result<usize, Interrupted> {
        let mut settled_count = 0;
        tree.initialize_from_seeds(&self.graph, &mut potential, self.seeds);
        while tree.get_min_key() < self.bound {
            tree.settle_next(&self.graph, &mut potential, self.bound, |vertex, _| visit(vertex));
            settled_count += tree.get_last_settled().len();
            if settled_count % INTERRUPT_CHECK_INTERVAL < tree.get_last_settled().len() {
                self.interrupt.check()?;
            }
        }
        Ok(settled_count)
    }
}

/// The forward tree's costs, as an exact potential that confines the backward search to vertices
/// within the bound.
struct TreePotential<'a>(&'a ShortestPathTree);

impl Potential for TreePotential<'_> {
    const SETTLE_ORDER: SettleOrder = SettleOrder::Batched;

    #[inline]
    fn estimate_cost(&mut self, vertex: VertexId) -> Cost {
        self.0.get_cost(vertex)
    }
}

struct TreePair<'a> {
    network: &'a Network<'a>,
    forward: &'a ShortestPathTree,
    backward: &'a ShortestPathTree,
}

impl TreePair<'_> {
    fn collect_vias(
        &self,
        vertices: &[VertexId],
        bound: Cost,
        interrupt: &Interrupt,
    ) -> Result<Vec<Via>, Interrupted> {
        let (mut vias, mut is_visited) =
            (Vec::new(), vec![false; self.network.search.vertex_count()]);
        // Maps the first vertex of each plateau to its last.
        let mut plateaus = FxHashMap::default();
        for (index, &first) in vertices.iter().enumerate() {
            if index % INTERRUPT_CHECK_INTERVAL == 0 {
                interrupt.check()?;
            }
            // In an edge-based graph each edge is a vertex, so via arcs are unnecessary.
            if self.network.metadata.graph_kind == GraphKind::NodeBased {
                self.add_via_arcs(first, bound, &mut vias);
            }
            let (mut last, mut next) = (None, Some(first));
            while let Some(vertex) =
                next.filter(|vertex| !replace(&mut is_visited[vertex.index()], true))
            {
                (last, next) = (Some(vertex), self.find_plateau_successor(vertex));
            }
            if let Some(last) = last {
                // Merge with a known plateau that starts where this one stops.
                let last = next.and_then(|next| plateaus.remove(&next)).unwrap_or(last);
                plateaus.insert(first, last);
            }
        }
        for (first, last) in plateaus {
            let plateau_cost = self.forward.get_cost(last) - self.forward.get_cost(first);
            let ends = [first].into_iter().chain((last != first).then_some(last));
            vias.extend(ends.map(|end| Via::new(end, self.get_costs(end), plateau_cost)));
        }
        Ok(vias)
    }

    /// Returns the costs from the source to `vertex` and from `vertex` to the target.
    #[inline]
    fn get_costs(&self, vertex: VertexId) -> [Cost; 2] {
        [self.forward.get_cost(vertex), self.backward.get_cost(vertex)]
    }

    /// Returns the successor of `tail` on its plateau. Compares costs instead of parents, because the
    /// two trees may break ties differently.
    fn find_plateau_successor(&self, tail: VertexId) -> Option<VertexId> {
        let ([forward_cost, backward_cost], mut next) = (self.get_costs(tail), None);
        create_graph_view(self.network, Direction::Forward).for_each_arc(
            tail,
            |_, Arc { head, cost }| {
                if forward_cost + cost == self.forward.get_cost(head)
                    && self.backward.get_cost(head) + cost == backward_cost
                {
                    next = Some(head);
                }
            },
        );
        next
    }

    /// Adds a via for each arc from `tail` that is not on the shortest route through either of its
    /// endpoints.
    fn add_via_arcs(&self, tail: VertexId, bound: Cost, vias: &mut Vec<Via>) {
        let [forward_cost, backward_cost] = self.get_costs(tail);
        create_graph_view(self.network, Direction::Forward).for_each_arc(
            tail,
            |id, Arc { head, cost }| {
                let [to_head, from_head] = self.get_costs(head);
                let via = Via::new(tail, [forward_cost, cost + from_head], Cost::ZERO);
                if via.cost < bound
                    && forward_cost + cost > to_head
                    && cost + from_head > backward_cost
                {
                    vias.push(Via { via_arc: Some(id), ..via });
                }
            },
        );
    }
}

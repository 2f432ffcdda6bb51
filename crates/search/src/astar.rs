//! One search loop for Dijkstra's algorithm, A*, weighted A*, greedy search and bidirectional A*.

use crate::alternation::AlternationStrategy;
use crate::cost::Cost;
use crate::graph::Graph;
use crate::ids::{ArcId, Direction, VertexId};
use crate::interrupt::{Interrupt, Interrupted};
use crate::potential::{Potential, SettleOrder};
use crate::seed::{SearchResult, Seed};
use crate::tree::ShortestPathTree;
use crate::weight::Weight;

/// Vertices settled between two checks of the [`Interrupt`].
const INTERRUPT_CHECK_INTERVAL: usize = 1024;

/// The forward or the backward half of a search.
pub struct SearchSide<'a, G, P, W = Cost> {
    /// The graph in this side's direction.
    pub graph: G,
    /// The estimate of the cost to the other side's seeds.
    pub potential: P,
    /// The sources of the forward side, or the targets of the backward side.
    pub seeds: &'a [Seed<W>],
}

/// Which sides of a search settle vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchMode {
    /// Only the forward side.
    Unidirectional,
    /// Both sides. The one whose keys increase faster does most of the work.
    Bidirectional,
}

/// The state of a point-to-point search, whose memory is reused from one search to the next.
#[derive(Default)]
pub struct AStarSearch<W: Weight = Cost> {
    trees: [ShortestPathTree<W>; 2],
    alternation: AlternationStrategy<W>,
    /// The number of vertices settled by all searches so far.
    pub settled_count: usize,
}

impl<W: Weight> AStarSearch<W> {
    /// Finds a path and stores its arcs in `arcs`. It is a shortest path if the potentials are lower
    /// bounds. Calls `observe` with the side, the id and the cost of each settled vertex.
    ///
    /// Each side is a complete A* search with its own potential, so the best path on which the two
    /// have met is final once either side's minimum key reaches its cost.
    pub fn find_path<P: Potential<W>>(
        &mut self,
        mut from: SearchSide<'_, impl Graph<W>, P, W>,
        mut to: SearchSide<'_, impl Graph<W>, impl Potential<W>, W>,
        mode: SearchMode,
        interrupt: &Interrupt,
        mut observe: impl FnMut(Direction, VertexId, W),
        arcs: &mut Vec<ArcId>,
    ) -> Result<Option<SearchResult<W>>, Interrupted> {
        let [forward, backward] = &mut self.trees;
        forward.initialize_from_seeds(&from.graph, &mut from.potential, from.seeds);
        backward.initialize_from_seeds(&to.graph, &mut to.potential, to.seeds);
        self.alternation.reset();
        // A unidirectional search meets the backward side only at its seeds. Testing their id range
        // first avoids a cache miss for nearly every vertex.
        let targets = to.seeds.iter().map(|seed| seed.vertex);
        let meeting_range = match (mode, targets.clone().min().zip(targets.max())) {
            (SearchMode::Unidirectional, Some((first, last))) => first..=last,
            _ => VertexId(0)..=VertexId(u32::MAX),
        };
        let is_bidirectional = mode == SearchMode::Bidirectional;
        let (mut best_cost, mut meeting_vertex) = (W::UNREACHED, VertexId(0));
        while best_cost == W::UNREACHED || P::SETTLE_ORDER != SettleOrder::Greedy {
            let side =
                if is_bidirectional { self.alternation.choose_side() } else { Direction::Forward };
            let bound = best_cost;
            let mut update_best = |other: &ShortestPathTree<W>, vertex, cost: W| {
                let is_candidate = meeting_range.contains(&vertex);
                let other_cost = if is_candidate { other.get_cost(vertex) } else { W::UNREACHED };
                if other_cost != W::UNREACHED && cost + other_cost < best_cost {
                    (best_cost, meeting_vertex) = (cost + other_cost, vertex);
                }
            };
            let tree = if side == Direction::Forward {
                forward.settle_next(&from.graph, &mut from.potential, bound, |vertex, cost| {
                    update_best(backward, vertex, cost)
                });
                &*forward
            } else {
                backward.settle_next(&to.graph, &mut to.potential, bound, |vertex, cost| {
                    update_best(forward, vertex, cost)
                });
                &*backward
            };
            let settled = tree.get_last_settled();
            if settled.is_empty() {
                break;
            }
            settled.iter().for_each(|&vertex| observe(side, vertex, tree.get_cost(vertex)));
            if is_bidirectional {
                self.alternation.record_progress(side, settled.len(), tree.get_min_key());
            }
            self.settled_count += settled.len();
            if self.settled_count % INTERRUPT_CHECK_INTERVAL < settled.len() {
                interrupt.check()?;
            }
        }

        arcs.clear();
        Ok((best_cost != W::UNREACHED).then(|| {
            let source = forward.reconstruct_path(meeting_vertex, arcs);
            arcs.reverse();
            let target = backward.reconstruct_path(meeting_vertex, arcs);
            SearchResult { cost: best_cost, source, target }
        }))
    }
}

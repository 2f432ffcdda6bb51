//! Time-dependent A* between the connectors of a leg.

use std::cell::Cell;

use rustc_hash::FxHashSet;
use wayline_graph::{
    ArcId, Centiseconds, Cost, Direction, GraphKind, Interrupt, Interrupted, VertexId,
};
use wayline_search::{Potential, SearchResult, TimedAStarSearch, TimedCost, TimedGraph};

use super::clock::{Clock, WHOLE_EDGE};
use super::replay::PathItem;
use super::terminals::{Terminal, Terminals};
use super::warp::CostWarp;

/// Vertices settled between two checks of the [`Interrupt`].
const INTERRUPT_CHECK_INTERVAL: usize = 1024;

/// The queue is pruned after this many settled vertices, and whenever their number has doubled.
const MIN_PRUNING_COUNT: usize = 64;
/// An attempt to prune visits at most one vertex for this many that are settled.
const SETTLED_PER_PRUNING_STEP: usize = 8;

/// The inputs of one search.
pub struct AStarRequest<'a> {
    pub clock: Clock<'a>,
    pub terminals: &'a Terminals<'a>,
    /// Whether to drop the vertices that can no longer lead to a goal.
    pub prunes_queue: bool,
    /// The warp that the potential's costs have.
    pub warp: Option<CostWarp<'a>>,
    pub interrupt: &'a Interrupt,
}

impl AStarRequest<'_> {
    /// Finds the best path, and stores its arcs in the order of travel. Calls `observe` with each
    /// settled vertex and its cost. There is no path if a cost is beyond the warp's range.
    pub fn find_path(
        &self,
        search: &mut TimedAStarSearch,
        mut potential: impl Potential,
        observe: &mut impl FnMut(VertexId, Cost),
        arcs: &mut Vec<ArcId>,
    ) -> Result<Option<SearchResult>, Interrupted> {
        let (clock, direction) = (&self.clock, self.clock.direction);
        let (starts, goals) = (
            &self.terminals.sides[direction as usize],
            &self.terminals.sides[direction.opposite() as usize],
        );
        let is_out_of_range = Cell::new(false);
        let warp = |cost| match self.warp.map_or(Some(cost), |warp| warp.apply(cost)) {
            Some(cost) => cost,
            None => {
                is_out_of_range.set(true);
                cost
            }
        };
        let get_key = &mut |vertex, cost| {
            let estimate = potential.estimate_cost(vertex);
            estimate.max(warp(cost) + estimate)
        };
        let follow = |terminal: &Terminal, label| {
            clock.follow_items(terminal.items.iter().copied(), label, |_, _| {}).ok()
        };
        let seeds = starts.iter().filter_map(|start| {
            Some((start.seed_index, start.vertex, follow(start, start.label)?))
        });
        search.initialize_from_seeds(clock.network.search.vertex_count(), get_key, seeds);

        let (mut best_cost, mut best_goal, mut pending_count) =
            (Cost::UNREACHED, None, goals.len());
        let (mut max_key, mut settled_count) = (Cost::UNREACHED, 0_usize);
        while pending_count > 0
            && !is_out_of_range.get()
            && let Some((vertex, label)) = search.settle_next(self, get_key, max_key)
        {
            observe(vertex, label.cost);
            settled_count += 1;
            if settled_count.is_multiple_of(INTERRUPT_CHECK_INTERVAL) {
                self.interrupt.check()?;
            }
            if self.prunes_queue
                && settled_count.is_power_of_two()
                && settled_count >= MIN_PRUNING_COUNT
            {
                self.prune_queue(search, goals, settled_count / SETTLED_PER_PRUNING_STEP);
            }
            for goal in goals.iter().filter(|goal| goal.vertex == vertex) {
                pending_count -= 1;
                let cost =
                    follow(goal, label).map_or(Cost::UNREACHED, |end| end.cost + goal.label.cost);
                if cost < best_cost {
                    (best_cost, best_goal, max_key) = (cost, Some(goal), warp(cost));
                }
            }
        }
        arcs.clear();
        Ok(best_goal.filter(|_| !is_out_of_range.get()).map(|goal| {
            let mut ends = [search.reconstruct_path(goal.vertex, arcs), goal.seed_index];
            if direction == Direction::Forward {
                arcs.reverse()
            } else {
                ends.reverse()
            }
            SearchResult { cost: best_cost, source: ends[0], target: ends[1] }
        }))
    }

    /// If at most `max_count` vertices lead to `goals` without passing a settled one, removes all others
    /// from the queue. Otherwise a goal behind a closure would make the search cover the whole map.
    fn prune_queue(&self, search: &mut TimedAStarSearch, goals: &[Terminal], max_count: usize) {
        let (network, mut reached) = (self.clock.network, FxHashSet::default());
        let mut stack = Vec::from_iter(goals.iter().map(|goal| goal.vertex));
        while let Some(vertex) = stack.pop() {
            if search.is_settled(vertex) || !reached.insert(vertex) {
                continue;
            }
            if reached.len() > max_count {
                return;
            }
            let mut push_if_ever_open =
                |arc, next| stack.extend(self.clock.is_ever_open(arc).then_some(next));
            match self.clock.direction {
                Direction::Forward => {
                    network.for_each_incoming_arc(vertex, |tail, arc| push_if_ever_open(arc, tail))
                }
                Direction::Backward => network
                    .search
                    .iter_outgoing_arcs(vertex)
                    .for_each(|(arc, head)| push_if_ever_open(arc, head)),
            }
        }
        search.retain_queued(|vertex| reached.contains(&vertex));
    }
}

impl Clock<'_> {
    /// Returns false only if the turn of `arc` is always prohibited.
    fn is_ever_open(&self, arc: ArcId) -> bool {
        self.network.weights.turns.get(arc).is_open()
            || self.timeline.conditions.turns.ids().contains(arc)
    }

    /// Returns the items of `arc`, an outgoing arc of `tail`, in the order of travel.
    #[inline(always)]
    pub(super) fn get_arc_items(&self, tail: VertexId, arc: ArcId) -> [PathItem; 2] {
        let edge = PathItem::Edge(self.network.get_arc_edge(tail, arc), WHOLE_EDGE);
        match self.network.metadata.graph_kind {
            GraphKind::EdgeBased => [edge, PathItem::Turn(arc)],
            GraphKind::NodeBased => [PathItem::Turn(arc), edge],
        }
    }

    /// Extends `label` by each open arc of `vertex` for whose tail, id and other vertex `is_included`
    /// is true. Calls `visit` with the id, that vertex and the new label.
    #[inline]
    pub(crate) fn follow_arcs(
        &self,
        vertex: VertexId,
        label: TimedCost,
        is_included: impl Fn(VertexId, ArcId, VertexId) -> bool,
        mut visit: impl FnMut(ArcId, VertexId, TimedCost),
    ) {
        let mut follow = |tail, arc, next| {
            if is_included(tail, arc, next)
                && let Ok(label) =
                    self.follow_items(self.get_arc_items(tail, arc).into_iter(), label, |_, _| {})
            {
                visit(arc, next, label);
            }
        };
        match self.direction {
            Direction::Forward => self
                .network
                .search
                .iter_outgoing_arcs(vertex)
                .for_each(|(arc, head)| follow(vertex, arc, head)),
            Direction::Backward => {
                self.network.for_each_incoming_arc(vertex, |tail, arc| follow(tail, arc, tail))
            }
        }
    }
}

/// The graph of the edges that are not avoided, or else of those that are.
impl TimedGraph for AStarRequest<'_> {
    #[inline(always)]
    fn for_each_arc(
        &self,
        vertex: VertexId,
        label: TimedCost,
        is_settled: impl Fn(VertexId) -> bool,
        mut visit: impl FnMut(ArcId, VertexId, TimedCost),
    ) {
        let (clock, network) = (&self.clock, self.clock.network);
        let follows_avoided_edges = self.terminals.follows_avoided_edges;
        // In this most common case, the arcs of a vertex share their edge.
        if (network.metadata.graph_kind, clock.direction)
            == (GraphKind::EdgeBased, Direction::Forward)
        {
            let edge = network.search.get_edge(vertex);
            if network.overlay.avoided.contains(edge) == follows_avoided_edges
                && let Some(traversal) =
                    clock.traverse_edge(edge, WHOLE_EDGE, Centiseconds(label.time))
            {
                let label = clock.extend_label(label, traversal);
                for (arc, head) in network.search.iter_outgoing_arcs(vertex) {
                    if let Some(turn) = clock.traverse_turn(arc, Centiseconds(label.time)) {
                        visit(arc, head, clock.extend_label(label, turn));
                    }
                }
            }
            return;
        }
        let is_included = |tail, arc, next| {
            !is_settled(next) && network.is_avoided(tail, arc) == follows_avoided_edges
        };
        clock.follow_arcs(vertex, label, is_included, visit);
    }

    #[inline(always)]
    fn prefetch_arcs(&self, vertex: VertexId) {
        self.clock.prefetch_arcs(vertex);
    }
}

//! A* on a graph whose arc costs depend on the time at which they are reached.

use bytemuck::Zeroable;

use crate::cost::Cost;
use crate::ids::{ArcId, Id, VertexId};
use crate::prefetch::prefetch;
use crate::queue::{HeapQueue, PriorityQueue};

/// The cost of a path, and the time at which it reaches its last vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimedCost {
    /// The cost.
    pub cost: Cost,
    /// The time, in the graph's unit.
    pub time: u32,
}

/// A digraph with time-dependent arcs, as seen in one direction of search.
pub trait TimedGraph {
    /// Calls `visit` with each arc that is open to a path that reaches `tail` with `label`, the arc's
    /// head, and the label of the extended path. It may skip a head for which `is_settled` is true.
    fn for_each_arc(
        &self,
        tail: VertexId,
        label: TimedCost,
        is_settled: impl Fn(VertexId) -> bool,
        visit: impl FnMut(ArcId, VertexId, TimedCost),
    );

    /// Prefetches the arcs of `vertex`, which has entered the queue.
    fn prefetch_arcs(&self, vertex: VertexId);
}

/// All zeros means unreached, so new memory needs no initialisation.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(16))]
struct Label {
    /// The bitwise complement of the cost.
    inverted_cost: u32,
    time: u32,
    /// The previous vertex and the arc from it. At a seed, the vertex itself and the seed's index.
    parent: u32,
    arc: ArcId,
}

/// Set in [`Label::parent`] once the vertex is settled.
const SETTLED_FLAG: u32 = VertexId::MAX_COUNT as u32;

/// A search that keeps the cheapest path to each vertex, and continues at that path's time. Its memory is reused.
///
/// `get_key` returns the key of a vertex at a cost, or [`Cost::UNREACHED`] to drop it. If keys rise with
/// the cost, and never fall along an arc, the labels are those of Dijkstra's algorithm.
#[derive(Default)]
pub struct TimedAStarSearch {
    labels: Vec<Label>,
    /// The vertices whose labels the next search must reset.
    touched: Vec<VertexId>,
    queue: HeapQueue,
    /// The arcs of the vertex that is being settled.
    candidates: Vec<(ArcId, VertexId, TimedCost)>,
}

impl TimedAStarSearch {
    /// Starts a new search from `seeds`.
    pub fn initialize_from_seeds(
        &mut self,
        vertex_count: usize,
        get_key: &mut impl FnMut(VertexId, Cost) -> Cost,
        seeds: impl Iterator<Item = (usize, VertexId, TimedCost)>,
    ) {
        self.queue.reset(Cost::ZERO);
        self.touched.drain(..).for_each(|vertex| self.labels[vertex.index()] = Label::zeroed());
        if self.labels.len() < vertex_count {
            self.labels = bytemuck::zeroed_vec(vertex_count);
        }
        for (index, vertex, label) in seeds {
            self.relax_arc(get_key, vertex, ArcId::from_index(index), vertex, label);
        }
    }

    /// Settles and returns the vertex with the minimum key, if that is below `bound`.
    #[inline]
    pub fn settle_next(
        &mut self,
        graph: &impl TimedGraph,
        get_key: &mut impl FnMut(VertexId, Cost) -> Cost,
        bound: Cost,
    ) -> Option<(VertexId, TimedCost)> {
        let (tail, label) = loop {
            let (_, vertex) = self.queue.pop_below(bound)?;
            let label = &mut self.labels[vertex.index()];
            if label.parent & SETTLED_FLAG == 0 {
                label.parent |= SETTLED_FLAG;
                break (vertex, TimedCost { cost: Cost(!label.inverted_cost), time: label.time });
            }
        };
        if let Some(next) = self.queue.predict_vertex() {
            prefetch(&self.labels, next.index());
            graph.prefetch_arcs(next);
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        let is_settled = |head| self.is_settled(head);
        graph.for_each_arc(tail, label, is_settled, |arc, head, label| {
            candidates.push((arc, head, label))
        });
        for (arc, head, label) in candidates.drain(..) {
            self.relax_arc(get_key, tail, arc, head, label);
        }
        self.candidates = candidates;
        Some((tail, label))
    }

    /// Whether the label of `vertex` is final.
    pub fn is_settled(&self, vertex: VertexId) -> bool {
        self.labels[vertex.index()].parent & SETTLED_FLAG != 0
    }

    /// Removes each vertex that fails `predicate` from the queue.
    pub fn retain_queued(&mut self, predicate: impl Fn(VertexId) -> bool) {
        self.queue.retain(predicate);
    }

    /// Appends the arcs from `vertex` back to its seed, and returns that seed's index.
    pub fn reconstruct_path(&self, mut vertex: VertexId, arcs: &mut Vec<ArcId>) -> usize {
        loop {
            let label = &self.labels[vertex.index()];
            let parent = VertexId(label.parent & !SETTLED_FLAG);
            if parent == vertex {
                return label.arc.index();
            }
            arcs.push(label.arc);
            vertex = parent;
        }
    }

    #[inline(always)]
    fn relax_arc(
        &mut self,
        get_key: &mut impl FnMut(VertexId, Cost) -> Cost,
        tail: VertexId,
        arc: ArcId,
        head: VertexId,
        TimedCost { cost, time }: TimedCost,
    ) {
        let label = &mut self.labels[head.index()];
        if !cost.0 <= label.inverted_cost || label.parent & SETTLED_FLAG != 0 {
            return;
        }
        if label.inverted_cost == 0 {
            self.touched.push(head);
        }
        *label = Label { inverted_cost: !cost.0, time, parent: tail.0, arc };
        let key = get_key(head, cost);
        if key != Cost::UNREACHED {
            self.queue.push(key, head);
        }
    }
}

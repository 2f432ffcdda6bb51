//! The shortest-path tree of one side of a search.

use bytemuck::Zeroable;

use crate::cost::Cost;
use crate::graph::Graph;
use crate::ids::{ArcId, Id, VertexId};
use crate::potential::{Potential, SettleOrder};
use crate::prefetch::prefetch;
use crate::queue::PriorityQueue;
use crate::seed::Seed;
use crate::weight::Weight;

const MAX_BATCH_SIZE: usize = 64;
/// The keys of a batch differ by at most the total increase of keys so far, divided by this.
const BATCH_SPREAD_DIVISOR: u32 = 16;

/// The search state of a vertex. All zeros means unreached, so new memory needs no initialisation.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(16))]
struct Label<W> {
    /// The bitwise complement of the tentative cost.
    inverted_cost: W,
    /// The previous vertex and the arc from it. At a seed, the vertex itself and the seed's index.
    parent: u32,
    arc: ArcId,
}

/// Set in `Label::parent` if the vertex was settled after its last cost decrease. Using that unused bit
/// keeps a label with a 64-bit cost at 16 bytes.
const SETTLED_FLAG: u32 = VertexId::MAX_COUNT as u32;

/// The labels and the queue of a search from a set of seeds. Its memory is reused between searches.
#[derive(Default)]
pub struct ShortestPathTree<W: Weight = Cost> {
    labels: Vec<Label<W>>,
    /// The vertices whose labels the next search must reset.
    touched: Vec<VertexId>,
    queue: W::Queue,
    /// The minimum key at the start of the search.
    first_key: W,
    /// The vertices that the last call of `settle_next` popped.
    settled: Vec<VertexId>,
    /// The stages of a batch: the vertices to scan, the labels that their arcs propose for the heads,
    /// and the heads whose labels improved.
    tails: Vec<VertexId>,
    candidates: Vec<(VertexId, Label<W>)>,
    improved: Vec<VertexId>,
    /// Improved vertices that are not in the queue yet, because their estimates are being prefetched.
    pending: Vec<VertexId>,
}

impl<W: Weight> ShortestPathTree<W> {
    /// Starts a new search from `seeds`, in time proportional to the size of the previous one.
    pub fn initialize_from_seeds<P: Potential<W>>(
        &mut self,
        graph: &impl Graph<W>,
        potential: &mut P,
        seeds: &[Seed<W>],
    ) {
        self.queue.reset(graph.get_typical_weight());
        self.touched.drain(..).for_each(|vertex| self.labels[vertex.index()] = Label::zeroed());
        if self.labels.len() < graph.get_vertex_count() {
            assert!(graph.get_vertex_count() <= VertexId::MAX_COUNT);
            self.labels = bytemuck::zeroed_vec(graph.get_vertex_count());
        }
        for (index, seed) in (0..).zip(seeds) {
            let candidate = Label::new(seed.cost, seed.vertex, ArcId(index));
            if self.labels[seed.vertex.index()]
                .try_update(candidate, P::SETTLE_ORDER, || self.touched.push(seed.vertex))
            {
                self.pending.push(seed.vertex);
            }
        }
        self.enqueue_pending(potential);
        self.first_key = self.get_min_key();
    }

    /// The cost of the best known path to `vertex`, or [`Weight::UNREACHED`].
    #[inline]
    pub fn get_cost(&self, vertex: VertexId) -> W {
        self.labels[vertex.index()].get_cost()
    }

    /// The minimum key in the queue, or [`Weight::UNREACHED`].
    #[inline]
    pub fn get_min_key(&self) -> W {
        self.queue.get_min_key().unwrap_or(W::UNREACHED)
    }

    /// Settles the vertex with the minimum key, or a batch of such vertices, if that key is below
    /// `bound`. Calls `visit` with each vertex whose arcs are relaxed, and its cost.
    #[inline]
    pub fn settle_next<P: Potential<W>>(
        &mut self,
        graph: &impl Graph<W>,
        potential: &mut P,
        bound: W,
        mut visit: impl FnMut(VertexId, W),
    ) {
        self.settled.clear();
        if P::SETTLE_ORDER == SettleOrder::Batched {
            return self.settle_batch(graph, potential, bound, visit);
        }
        if let Some(vertex) = self.queue.predict_vertex() {
            graph.prefetch_neighbors(vertex, |neighbor| prefetch(&self.labels, neighbor.index()));
        }
        let Some((_, tail)) = self.pop_unsettled(bound) else { return };
        let label = self.labels[tail.index()];
        visit(tail, label.get_cost());
        label.relax_outgoing_arcs(
            graph,
            tail,
            #[inline(always)]
            |head, candidate| {
                if self.labels[head.index()]
                    .try_update(candidate, P::SETTLE_ORDER, || self.touched.push(head))
                {
                    enqueue_vertex(&mut self.queue, potential, head, candidate.get_cost());
                }
            },
        );
    }

    /// The vertices that the last [`Self::settle_next`] settled: none if no key was below its `bound`.
    pub fn get_last_settled(&self) -> &[VertexId] {
        &self.settled
    }

    /// Appends the arcs from `vertex` back to its seed, and returns that seed's index.
    pub fn reconstruct_path(&self, mut vertex: VertexId, arcs: &mut Vec<ArcId>) -> usize {
        loop {
            let label = &self.labels[vertex.index()];
            if label.get_parent() == vertex {
                return label.arc.index();
            }
            arcs.push(label.arc);
            vertex = label.get_parent();
        }
    }

    /// Runs each stage for the whole batch before the next stage, so that cache misses overlap.
    #[inline]
    fn settle_batch<P: Potential<W>>(
        &mut self,
        graph: &impl Graph<W>,
        potential: &mut P,
        mut bound: W,
        mut visit: impl FnMut(VertexId, W),
    ) {
        while self.settled.len() < MAX_BATCH_SIZE
            && let Some((key, _)) = self.pop_unsettled(bound)
        {
            bound = bound.min(key.get_batch_bound(self.first_key, BATCH_SPREAD_DIVISOR));
        }
        self.tails.extend(&self.settled);
        while !self.tails.is_empty() {
            self.tails.iter().for_each(|&tail| visit(tail, self.get_cost(tail)));
            for tail in self.tails.drain(..) {
                self.labels[tail.index()].relax_outgoing_arcs(graph, tail, |head, candidate| {
                    prefetch(&self.labels, head.index());
                    self.candidates.push((head, candidate));
                });
            }
            for (head, candidate) in self.candidates.drain(..) {
                if self.labels[head.index()]
                    .try_update(candidate, P::SETTLE_ORDER, || self.touched.push(head))
                {
                    self.improved.push(head);
                }
            }
            graph.prefetch_arcs(&self.improved);
            for vertex in self.improved.drain(..) {
                if graph.is_chain_vertex(vertex) { &mut self.tails } else { &mut self.pending }
                    .push(vertex);
            }
        }
        self.enqueue_pending(potential);
    }

    /// Pops the next unsettled vertex and marks it as settled, if its key is below `bound`.
    #[inline(always)]
    fn pop_unsettled(&mut self, bound: W) -> Option<(W, VertexId)> {
        loop {
            let (key, vertex) = self.queue.pop_below(bound)?;
            let label = &mut self.labels[vertex.index()];
            if !label.is_settled() {
                label.parent |= SETTLED_FLAG;
                self.settled.push(vertex);
                return Some((key, vertex));
            }
        }
    }

    #[inline]
    fn enqueue_pending(&mut self, potential: &mut impl Potential<W>) {
        potential.prefetch_estimates(&self.pending);
        for vertex in self.pending.drain(..) {
            enqueue_vertex(
                &mut self.queue,
                potential,
                vertex,
                self.labels[vertex.index()].get_cost(),
            );
        }
    }
}

#[inline(always)]
fn enqueue_vertex<W: Weight, P: Potential<W>>(
    queue: &mut W::Queue,
    potential: &mut P,
    vertex: VertexId,
    cost: W,
) {
    let estimate = potential.estimate_cost(vertex);
    if estimate != W::UNREACHED {
        queue.push(
            if P::SETTLE_ORDER == SettleOrder::Greedy { estimate } else { cost + estimate },
            vertex,
        );
    }
}

impl<W: Weight> Label<W> {
    #[inline]
    fn new(cost: W, parent: VertexId, arc: ArcId) -> Self {
        Self { inverted_cost: cost.invert_bits(), parent: parent.0, arc }
    }

    #[inline]
    fn get_cost(&self) -> W {
        self.inverted_cost.invert_bits()
    }

    #[inline]
    fn get_parent(&self) -> VertexId {
        VertexId(self.parent & !SETTLED_FLAG)
    }

    #[inline]
    fn is_settled(&self) -> bool {
        self.parent & SETTLED_FLAG != 0
    }

    /// Calls `relax` with the head of each arc from `tail`, whose label this is, and the label via that arc.
    #[inline(always)]
    fn relax_outgoing_arcs(
        self,
        graph: &impl Graph<W>,
        tail: VertexId,
        mut relax: impl FnMut(VertexId, Self),
    ) {
        let incoming_arc = (self.get_parent() != tail).then_some(self.arc);
        graph.for_each_arc_after(
            incoming_arc,
            tail,
            #[inline(always)]
            |id, arc| {
                let (head, cost) = W::get_head_and_weight(arc);
                relax(head, Self::new(self.get_cost() + cost, tail, id));
            },
        );
    }

    /// Replaces this label if `candidate` is cheaper, and returns whether it did. Calls `on_first_update` on the
    /// first update.
    #[inline(always)]
    fn try_update(
        &mut self,
        candidate: Self,
        order: SettleOrder,
        on_first_update: impl FnOnce(),
    ) -> bool {
        let is_better = candidate.inverted_cost > self.inverted_cost
            && (order == SettleOrder::Batched || !self.is_settled());
        if is_better {
            if self.get_cost() == W::UNREACHED {
                on_first_update();
            }
            *self = candidate;
        }
        is_better
    }
}

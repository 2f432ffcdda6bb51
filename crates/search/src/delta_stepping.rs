//! One-to-all delta-stepping within a limit, without paths.
//!
//! Paths are ordered by cost, but the limit applies to a second quantity that accumulates along them,
//! such as duration. A vertex is within the limit only if its *cheapest* path is: a fast but penalised
//! path, as over private land, does not count. So the search also scans vertices beyond the limit while
//! that is a small part of its work. After that it scans only vertices within the limit, and checks
//! each one's cost against an exact potential, if it has one.

use crate::cost::{Arc, Cost};
use crate::ids::{Id, VertexId};
use crate::interrupt::{Interrupt, Interrupted};
use crate::potential::Potential;
use crate::queue::{BucketKey, BucketQueue};

/// The number of vertices that share one dirty flag.
const BLOCK_SIZE: usize = 128;
/// Queue entries popped between two checks of the [`Interrupt`].
const INTERRUPT_CHECK_INTERVAL: usize = 4096;
/// One lookup in the exact potential takes as long as scanning this many vertices.
const POTENTIAL_LOOKUP_COST: usize = 8;
/// Vertices beyond the limit that are always scanned before the search switches to potential lookups.
const OVERSCAN_BUDGET: usize = 256;
/// The same without an exact potential. It grows by one for each vertex within the limit.
const UNGUIDED_OVERSCAN_BUDGET: usize = 4096;

/// A graph whose arcs have a cost, and an amount of the limited quantity.
pub trait LimitGraph {
    /// Calls `visit` with each arc that leaves `tail`, and the amount that the arc adds to `accumulated`.
    fn for_each_arc(&self, tail: VertexId, accumulated: u32, visit: impl FnMut(Arc, u32));

    /// Prefetches the arcs of `tail`.
    fn prefetch_arcs(&self, tail: VertexId);
}

/// The cost of a path in the high 32 bits, and its accumulated amount in the low 32.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Label(u64);

impl Label {
    #[inline]
    fn new(cost: Cost, accumulated: u32) -> Self {
        Self(u64::from(cost.0) << 32 | u64::from(accumulated))
    }

    #[inline]
    fn get_cost(self) -> Cost {
        Cost((self.0 >> 32) as u32)
    }

    #[inline]
    fn get_accumulated(self) -> u32 {
        self.0 as u32
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    label: Label,
    vertex: VertexId,
}

impl BucketKey for Entry {
    #[inline(always)]
    fn get_key(&self) -> u32 {
        self.label.get_cost().0
    }
}

/// The state of a limited one-to-all search, whose memory is reused from one search to the next.
#[derive(Default)]
pub struct DeltaSteppingSearch {
    /// The bitwise complement of each vertex's [`Label`], so that zeroed memory means unreached.
    inverted_labels: Vec<u64>,
    /// For each block of vertices, whether any has a label.
    is_block_dirty: Vec<bool>,
    queue: BucketQueue<Entry>,
    bucket_width: u32,
    batch: Vec<Entry>,
    limit: u32,
    /// The number of queue entries that are within the limit.
    pending_count: usize,
}

impl DeltaSteppingSearch {
    /// Starts a new search. `bucket_width` should be about the cost of a typical arc.
    pub fn reset(&mut self, vertex_count: usize, limit: u32, bucket_width: Cost) {
        let blocks = self.inverted_labels.chunks_mut(BLOCK_SIZE);
        for (is_dirty, block) in self.is_block_dirty.iter_mut().zip(blocks) {
            if std::mem::take(is_dirty) {
                block.fill(0);
            }
        }
        if self.inverted_labels.len() < vertex_count {
            self.is_block_dirty = vec![false; vertex_count.div_ceil(BLOCK_SIZE)];
            self.inverted_labels = vec![0; self.is_block_dirty.len() * BLOCK_SIZE];
        }
        (self.limit, self.pending_count, self.bucket_width) = (limit, 0, bucket_width.0);
        self.queue.reset(self.bucket_width);
    }

    /// Adds a source at `vertex`, with an initial `cost` and `accumulated` amount.
    pub fn add_seed(&mut self, vertex: VertexId, cost: Cost, accumulated: u32) {
        self.relax_vertex(vertex, Label::new(cost, accumulated));
    }

    /// Makes every labelled vertex a source, to continue the search on another graph.
    pub fn requeue_labelled_vertices(&mut self) {
        self.queue.reset(self.bucket_width);
        let to_entry = |vertex| Entry { label: self.get_label(vertex), vertex };
        let entries = self.iter_dirty_vertices().map(to_entry);
        let labelled = entries.filter(|entry| entry.label.get_cost() != Cost::UNREACHED);
        Vec::from_iter(labelled).into_iter().for_each(|entry| self.push_entry(entry));
    }

    /// Labels every vertex of `graph` that is within the limit. `exact_potential`, if any, must
    /// return the minimum cost from the sources to each vertex.
    pub fn relax_buckets(
        &mut self,
        graph: &impl LimitGraph,
        mut exact_potential: Option<impl Potential>,
        interrupt: &Interrupt,
    ) -> Result<(), Interrupted> {
        let is_guided = exact_potential.is_some();
        let mut max_budget = if is_guided { OVERSCAN_BUDGET } else { UNGUIDED_OVERSCAN_BUDGET };
        let (mut budget, mut unchecked_count) = (max_budget, 0);
        let mut batch = std::mem::take(&mut self.batch);
        while self.pending_count > 0 && self.queue.pop_bucket(&mut batch) {
            unchecked_count += batch.len();
            if unchecked_count >= INTERRUPT_CHECK_INTERVAL {
                unchecked_count = 0;
                interrupt.check()?;
            }
            let scans_beyond_limit = budget > 0;
            self.remove_stale_entries(graph, &mut batch, scans_beyond_limit);
            if scans_beyond_limit {
                let within_count = batch.iter().filter(|entry| self.is_within_limit(entry)).count();
                max_budget += if is_guided { 0 } else { within_count };
                budget = (budget + within_count * POTENTIAL_LOOKUP_COST)
                    .saturating_sub(batch.len() - within_count)
                    .min(max_budget);
            } else if let Some(potential) = &mut exact_potential {
                potential
                    .prefetch_estimates(&Vec::from_iter(batch.iter().map(|entry| entry.vertex)));
                // If the exact cost is lower, the cheapest path exceeds the limit, so mark the vertex as beyond it.
                batch.retain(|&Entry { vertex, .. }| {
                    !self.try_update_label(
                        vertex,
                        Label::new(potential.estimate_cost(vertex), u32::MAX),
                    )
                });
            }
            for &Entry { label, vertex } in &batch {
                graph.for_each_arc(
                    vertex,
                    label.get_accumulated(),
                    #[inline(always)]
                    |arc, amount| {
                        let accumulated = label.get_accumulated().saturating_add(amount);
                        self.relax_vertex(
                            arc.head,
                            Label::new(label.get_cost() + arc.cost, accumulated),
                        );
                    },
                );
            }
        }
        self.batch = batch;
        Ok(())
    }

    /// Gives `original` the label of `duplicate`, if that is smaller.
    #[inline]
    pub fn merge_label(&mut self, duplicate: VertexId, original: VertexId) {
        if self.is_block_dirty[duplicate.index() / BLOCK_SIZE] {
            self.try_update_label(original, self.get_label(duplicate));
        }
    }

    /// The amount accumulated on the path to `vertex`. Beyond the limit, that path may not be the cheapest.
    #[inline]
    pub fn get_accumulated(&self, vertex: VertexId) -> u32 {
        self.get_label(vertex).get_accumulated()
    }

    /// Whether the cost of a vertex within the limit has saturated, so that its path is arbitrary.
    pub fn has_overflow(&self) -> bool {
        let mut labels = self.iter_dirty_vertices().map(|vertex| self.get_label(vertex));
        labels.any(|label| {
            label.get_cost() == Cost::OVERFLOW && label.get_accumulated() <= self.limit
        })
    }

    /// Calls `visit` with each vertex whose accumulated amount is at most `limit`, in ascending order.
    #[inline]
    pub fn for_each_within(&self, limit: u32, visit: impl FnMut(VertexId)) {
        self.iter_dirty_vertices()
            .filter(|&vertex| self.get_accumulated(vertex) <= limit)
            .for_each(visit);
    }

    /// Removes superseded entries from `batch`, and those beyond the limit unless `keeps_beyond_limit`.
    #[inline]
    fn remove_stale_entries(
        &mut self,
        graph: &impl LimitGraph,
        batch: &mut Vec<Entry>,
        keeps_beyond_limit: bool,
    ) {
        // Branch-free, since whether an entry is stale is unpredictable.
        let mut kept_count = 0;
        for index in 0..batch.len() {
            let entry = batch[index];
            let is_within = self.is_within_limit(&entry);
            graph.prefetch_arcs(entry.vertex);
            self.pending_count -= usize::from(is_within);
            batch[kept_count] = entry;
            let is_current = self.get_label(entry.vertex) == entry.label;
            kept_count += usize::from((is_within | keeps_beyond_limit) & is_current);
        }
        batch.truncate(kept_count);
    }

    #[inline(always)]
    fn is_within_limit(&self, entry: &Entry) -> bool {
        entry.label.get_accumulated() <= self.limit
    }

    #[inline(always)]
    fn relax_vertex(&mut self, vertex: VertexId, label: Label) {
        if self.try_update_label(vertex, label) {
            self.push_entry(Entry { label, vertex });
        }
    }

    #[inline(always)]
    fn push_entry(&mut self, entry: Entry) {
        self.pending_count += usize::from(self.is_within_limit(&entry));
        self.queue.push(entry);
    }

    /// Replaces the label of `vertex` if `label` is smaller, and returns whether it did.
    #[inline(always)]
    fn try_update_label(&mut self, vertex: VertexId, label: Label) -> bool {
        let is_smaller = label < self.get_label(vertex);
        if is_smaller {
            self.inverted_labels[vertex.index()] = !label.0;
            self.is_block_dirty[vertex.index() / BLOCK_SIZE] = true;
        }
        is_smaller
    }

    #[inline(always)]
    fn get_label(&self, vertex: VertexId) -> Label {
        Label(!self.inverted_labels[vertex.index()])
    }

    #[inline]
    fn iter_dirty_vertices(&self) -> impl Iterator<Item = VertexId> {
        let blocks = (0..self.is_block_dirty.len()).filter(|&block| self.is_block_dirty[block]);
        blocks
            .flat_map(|block| block * BLOCK_SIZE..(block + 1) * BLOCK_SIZE)
            .map(VertexId::from_index)
    }
}

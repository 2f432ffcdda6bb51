//! The upward search from one endpoint, which stops at vertices that have hub labels.

use wayline_graph::Cost;
use wayline_graph::hierarchy::{Hierarchy, Rank, UpwardGraph};

use wayline_search::Seed;

/// A vertex that an upward search has reached.
#[derive(Clone, Copy)]
pub struct ReachedVertex {
    pub rank: Rank,
    pub cost: Cost,
    pub predecessor: Predecessor,
}

/// How an upward search reached a vertex.
#[derive(Clone, Copy)]
pub enum Predecessor {
    /// The vertex is the seed with this index.
    Seed(u32),
    /// By an upward arc from the settled vertex with this index.
    Vertex(u32),
}

/// Upward arcs lead to smaller ranks, so the queued vertex with the largest rank has its final cost. A
/// search reaches few vertices, so two short sorted lists use less cache than a table would.
#[derive(Default)]
pub struct UpwardSearch {
    /// The vertices whose arcs have been relaxed, by descending rank.
    pub settled: Vec<ReachedVertex>,
    /// The other reached vertices, by ascending rank. When the search ends, only labelled vertices
    /// remain.
    pub queue: Vec<ReachedVertex>,
    /// The newly queued vertices, whose arcs or labels have not been prefetched yet.
    pending_prefetches: Vec<Rank>,
}

impl UpwardSearch {
    pub fn initialize(
        &mut self,
        hierarchy: &Hierarchy<'_>,
        upward_graph: &UpwardGraph<'_>,
        seeds: impl Iterator<Item = Seed>,
    ) {
        self.settled.clear();
        self.queue.clear();
        for (index, Seed { vertex, cost }) in (0..).zip(seeds) {
            self.relax_vertex(
                upward_graph,
                ReachedVertex {
                    rank: hierarchy.ranks.get(vertex),
                    cost,
                    predecessor: Predecessor::Seed(index),
                },
            );
        }
    }

    /// Settles the next unlabelled vertex and relaxes its arcs. Returns false if there is none.
    #[inline]
    pub fn settle_next(&mut self, upward_graph: &UpwardGraph<'_>) -> bool {
        self.pending_prefetches.drain(..).for_each(|rank| upward_graph.prefetch(rank));
        let Some(tail) = self.queue.pop_if(|next| !upward_graph.is_labelled(next.rank)) else {
            return false;
        };
        let predecessor = Predecessor::Vertex(self.settled.len() as u32);
        self.settled.push(tail);
        for arc in upward_graph.iter_arcs(tail.rank) {
            self.relax_vertex(
                upward_graph,
                ReachedVertex { rank: arc.head, cost: tail.cost + arc.metrics.cost, predecessor },
            );
        }

        true
    }

    /// Appends to `ranks` the predecessors of `end`, down to its seed. Returns that seed's index.
    pub fn append_path_to_seed(&self, mut end: ReachedVertex, ranks: &mut Vec<Rank>) -> usize {
        loop {
            match end.predecessor {
                Predecessor::Seed(index) => return index as usize,
                Predecessor::Vertex(parent_index) => end = self.settled[parent_index as usize],
            }
            ranks.push(end.rank);
        }
    }

    #[inline(always)]
    fn relax_vertex(&mut self, upward_graph: &UpwardGraph<'_>, candidate: ReachedVertex) {
        let index = self.queue.partition_point(|other| other.rank < candidate.rank);
        match self.queue.get_mut(index) {
            Some(existing) if existing.rank == candidate.rank => {
                if candidate.cost < existing.cost {
                    *existing = candidate;
                }
            }
            _ => {
                upward_graph.arcs.prefetch_offset(candidate.rank);
                if upward_graph.is_labelled(candidate.rank) {
                    upward_graph.labels.prefetch_offset(candidate.rank);
                }
                self.pending_prefetches.push(candidate.rank);
                // `Vec::insert` calls `memmove`, which is slower for so few elements.
                let mut displaced = candidate;
                self.queue[index..]
                    .iter_mut()
                    .for_each(|slot| std::mem::swap(slot, &mut displaced));
                self.queue.push(displaced);
            }
        }
    }
}

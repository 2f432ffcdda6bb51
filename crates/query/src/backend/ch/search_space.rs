//! The upward search space of one endpoint, with hub labels expanded.

use wayline_graph::hierarchy::{Hierarchy, LabelEntry, UpwardGraph};
use wayline_graph::{Id, PathMetrics};

use super::upward_search::{Predecessor, ReachedVertex, UpwardSearch};
use crate::SeedWithMetrics;

/// Marks a label entry that an earlier label reaches at no greater cost. Its descendants are dominated
/// too.
const DOMINATED: u32 = u32::MAX;

/// The tree of upward paths from one set of seeds. It contains the highest vertex of a shortest path
/// from them to any vertex.
#[derive(Default)]
pub struct UpwardSearchSpace {
    /// [`Predecessor::Vertex`] holds an index into this list.
    pub vertices: Vec<ReachedVertex>,
    /// The metrics of each vertex. Labels store only costs, so these are summed on first use.
    vertex_metrics: Vec<Option<PathMetrics>>,
}

/// The buffers with which one thread builds search spaces.
#[derive(Default)]
pub struct SearchSpaceBuilder {
    search: UpwardSearch,
    /// For each hub, its index in the search space's `vertices`. The value is stale if the hub is not
    /// there.
    hub_indices: Vec<u32>,
    /// The same index for each entry of the current label, or [`DOMINATED`].
    entry_indices: Vec<u32>,
}

impl SearchSpaceBuilder {
    /// Replaces `search_space` with the upward search space of `seeds`.
    pub fn build_search_space(
        &mut self,
        hierarchy: &Hierarchy<'_>,
        upward_graph: &UpwardGraph<'_>,
        seeds: &[SeedWithMetrics],
        search_space: &mut UpwardSearchSpace,
    ) {
        let (
            Self { search, hub_indices, entry_indices },
            UpwardSearchSpace { vertices, vertex_metrics },
        ) = (self, search_space);
        search.initialize(hierarchy, upward_graph, seeds.iter().map(SeedWithMetrics::to_seed));
        while search.settle_next(upward_graph) {}

        hub_indices.resize(upward_graph.labels.len(), 0);
        vertices.clone_from(&search.settled);

        // Returns the index of the vertex, and whether `candidate` is the cheapest path to it so far.
        let mut relax_vertex = |candidate: ReachedVertex| {
            let index = &mut hub_indices[candidate.rank.index()];
            match vertices
                .get_mut(*index as usize)
                .filter(|existing| existing.rank == candidate.rank)
            {
                Some(existing) if existing.cost <= candidate.cost => return (*index, false),
                Some(existing) => *existing = candidate,
                None => {
                    *index = vertices.len() as u32;
                    vertices.push(candidate);
                }
            }
            (*index, true)
        };
        // Lower vertices come first: their labels often dominate those of higher ones, which are then
        // skipped.
        for &entry_vertex in search.queue.iter().rev() {
            let (root_index, true) = relax_vertex(entry_vertex) else { continue };
            let label = upward_graph.labels.get(entry_vertex.rank);
            entry_indices.clear();
            entry_indices.resize(label.len().saturating_sub(1), DOMINATED);
            entry_indices.push(root_index);
            for index in (0..entry_indices.len().saturating_sub(1)).rev() {
                let LabelEntry { hub, cost, parent } = LabelEntry::from_row(label.get_row(index));
                if entry_indices[parent] == DOMINATED {
                    continue;
                }
                let predecessor = Predecessor::Vertex(entry_indices[parent]);
                if let (vertex_index, true) = relax_vertex(ReachedVertex {
                    rank: hub,
                    cost: entry_vertex.cost + cost,
                    predecessor,
                }) {
                    entry_indices[index] = vertex_index;
                }
            }
        }

        let get_seed_metrics = |vertex: &ReachedVertex| match vertex.predecessor {
            Predecessor::Seed(seed) => Some(seeds[seed as usize].metrics),
            Predecessor::Vertex(_) => None,
        };
        vertex_metrics.clear();
        vertex_metrics.extend(vertices.iter().map(get_seed_metrics));
    }
}

impl UpwardSearchSpace {
    /// Prefetches the arcs that [`Self::get_metrics`] reads.
    pub fn prefetch(&self, upward_graph: &UpwardGraph<'_>) {
        self.vertices.iter().for_each(|vertex| upward_graph.arcs.prefetch_offset(vertex.rank));
        let parent_ranks = self.vertices.iter().filter_map(|vertex| match vertex.predecessor {
            Predecessor::Vertex(parent_index) => Some(self.vertices[parent_index as usize].rank),
            Predecessor::Seed(_) => None,
        });
        parent_ranks.for_each(|rank| upward_graph.arcs.prefetch(rank));
    }

    /// Returns the metrics of the upward path to the vertex at `index`.
    #[inline]
    pub fn get_metrics(&mut self, upward_graph: &UpwardGraph<'_>, index: usize) -> PathMetrics {
        self.vertex_metrics[index].unwrap_or_else(|| self.compute_metrics(upward_graph, index))
    }

    fn compute_metrics(&mut self, upward_graph: &UpwardGraph<'_>, index: usize) -> PathMetrics {
        let ReachedVertex { rank, cost, predecessor: Predecessor::Vertex(parent_index) } =
            self.vertices[index]
        else {
            unreachable!("the metrics of seeds are set when the search space is built")
        };
        let arc = upward_graph.get_arc(self.vertices[parent_index as usize].rank, rank);
        let metrics = PathMetrics {
            cost,
            ..self.get_metrics(upward_graph, parent_index as usize) + arc.metrics
        };
        *self.vertex_metrics[index].insert(metrics)
    }
}

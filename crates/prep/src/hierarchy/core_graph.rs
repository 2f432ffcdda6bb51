//! The core graph: the vertices that are not yet contracted, and the arcs between them.
//!
//! It is copied and renumbered after every round. That keeps it compact in memory, and lets all
//! threads read it, and then write its successor, without locks.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use wayline_graph::{Cost, CsrArray, Digraph, Direction, PackedPath, VertexId};

/// The new id of a vertex that has been contracted.
pub const CONTRACTED: u32 = u32::MAX;
/// The number of chunks that each thread copies before the old ones are freed.
const BATCH_CHUNKS_PER_THREAD: usize = 16;

/// An arc or shortcut in the adjacency list of its tail or its head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct CoreArc {
    /// The vertex at the other end.
    pub neighbour: u32,
    pub cost: Cost,
    /// The number of original arcs in `path`.
    pub hop_count: u32,
    pub path: PackedPath,
}

/// The adjacency lists of one direction: the cheapest arc to each neighbour, sorted by neighbour.
///
/// Each chunk of vertices has its own allocation, so that a copy can free the original as it proceeds.
#[derive(Default)]
pub struct Adjacency {
    /// The base-2 logarithm of the number of vertices in a chunk.
    chunk_shift: u32,
    chunks: Vec<Chunk>,
}

#[derive(Default)]
struct Chunk {
    /// The start of each vertex's list in `arcs`, and the end of the last.
    offsets: Vec<u32>,
    arcs: Vec<CoreArc>,
}

impl std::ops::Index<u32> for Adjacency {
    type Output = [CoreArc];

    #[inline(always)]
    fn index(&self, vertex: u32) -> &[CoreArc] {
        let Chunk { offsets, arcs } = &self.chunks[(vertex >> self.chunk_shift) as usize];
        let bounds = &offsets[(vertex & ((1 << self.chunk_shift) - 1)) as usize..][..2];
        &arcs[bounds[0] as usize..bounds[1] as usize]
    }
}

/// The uncontracted vertices, with adjacency lists in both directions.
pub struct CoreGraph {
    pub outgoing: Adjacency,
    pub incoming: Adjacency,
}

impl CoreGraph {
    /// Copies `graph` without its loops and the arcs whose element of `costs` is `Cost::UNREACHED`.
    pub fn new(graph: &Digraph<'_>, costs: &[Cost]) -> Self {
        let iter_arcs = |tail: u32| {
            let range = graph.get_range(VertexId(tail));
            let to_core_arc = move |arc: usize| CoreArc {
                neighbour: graph.items.get(arc).0,
                cost: costs[arc],
                hop_count: 1,
                path: PackedPath::from_arc_index(arc - range.start, range.end - range.start),
            };
            let arcs = (range.start..range.end).map(to_core_arc);
            arcs.filter(move |arc| arc.neighbour != tail && arc.cost != Cost::UNREACHED)
        };
        let tails = 0..graph.len() as u32;
        let arcs = tails.flat_map(|tail| iter_arcs(tail).map(move |arc| (tail, arc)));
        let by_head = group_by_head(graph.len(), arcs);
        let incoming = Adjacency::new(graph.len(), |head, arcs| arcs.extend(&by_head[head]));
        drop(by_head);
        let outgoing =
            Adjacency::new(graph.len(), |tail, arcs| arcs.extend(iter_arcs(tail as u32)));
        Self { outgoing, incoming }
    }

    pub fn count_vertices(&self) -> usize {
        self.outgoing.chunks.iter().map(|chunk| chunk.offsets.len() - 1).sum()
    }

    pub fn count_arcs(&self) -> usize {
        self.outgoing.chunks.iter().map(|chunk| chunk.arcs.len()).sum()
    }

    pub fn get_arcs(&self, direction: Direction, vertex: u32) -> &[CoreArc] {
        match direction {
            Direction::Forward => &self.outgoing[vertex],
            Direction::Backward => &self.incoming[vertex],
        }
    }

    /// Iterates over the neighbours of `vertex`. One that is adjacent in both directions occurs
    /// twice.
    pub fn iter_neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.outgoing[vertex].iter().chain(&self.incoming[vertex]).map(|arc| arc.neighbour)
    }

    /// Keeps only `kept_vertices`, which are in ascending order, renumbers them by `new_ids`, and inserts
    /// `added_arcs`, which are `(tail, arc)` pairs that already use the new ids.
    pub fn rebuild(
        &mut self,
        kept_vertices: &[u32],
        new_ids: &[u32],
        added_arcs: impl Iterator<Item = (u32, CoreArc)> + Clone + Sync,
    ) {
        let count = kept_vertices.len();
        let (by_tail, by_head) = rayon::join(
            || {
                CsrArray::from_entries(
                    count,
                    added_arcs.clone().map(|(tail, arc)| (tail as usize, arc)),
                )
            },
            || group_by_head(count, added_arcs.clone()),
        );
        self.outgoing.rebuild(kept_vertices, new_ids, &{ by_tail });
        self.incoming.rebuild(kept_vertices, new_ids, &{ by_head });
    }
}

impl Adjacency {
    /// Builds the lists of `vertex_count` vertices. `append_arcs` appends those of one vertex, in any order.
    fn new(vertex_count: usize, append_arcs: impl Fn(usize, &mut Vec<CoreArc>) + Sync) -> Self {
        let mut adjacency = Self::create_empty(vertex_count);
        adjacency.append_chunks(0..vertex_count, |vertex, arcs| {
            append_arcs(vertex, arcs);
            true
        });
        adjacency
    }

    /// Returns lists without vertices, whose chunks suit `vertex_count` vertices.
    fn create_empty(vertex_count: usize) -> Self {
        Self { chunk_shift: (vertex_count / 64).clamp(64, 4096).ilog2(), chunks: Vec::new() }
    }

    fn rebuild(&mut self, kept_vertices: &[u32], new_ids: &[u32], added: &CsrArray<'_, CoreArc>) {
        let mut old = std::mem::replace(self, Self::create_empty(kept_vertices.len()));
        let batch_len =
            (BATCH_CHUNKS_PER_THREAD * rayon::current_num_threads()) << self.chunk_shift;
        let mut freed_count = 0;
        for start in (0..kept_vertices.len()).step_by(batch_len) {
            let end = kept_vertices.len().min(start + batch_len);
            self.append_chunks(start..end, |vertex, arcs| {
                for arc in &old[kept_vertices[vertex]] {
                    // Removing an arc afterwards avoids an unpredictable branch.
                    let neighbour = new_ids[arc.neighbour as usize];
                    arcs.push(CoreArc { neighbour, ..*arc });
                    arcs.truncate(arcs.len() - usize::from(neighbour == CONTRACTED));
                }
                arcs.extend(&added[vertex]);
                !added[vertex].is_empty()
            });
            let copied_count = (kept_vertices[end - 1] >> old.chunk_shift) as usize;
            old.chunks[freed_count..copied_count].fill_with(Chunk::default);
            freed_count = copied_count;
        }
    }

    /// Appends the lists of `vertices`, which start a chunk, in parallel. `append_arcs` appends the arcs of one
    /// vertex, and returns whether they may be unsorted or parallel.
    fn append_chunks(
        &mut self,
        vertices: Range<usize>,
        append_arcs: impl Fn(usize, &mut Vec<CoreArc>) -> bool + Sync,
    ) {
        let chunk_len = 1 << self.chunk_shift;
        let build_chunk = |arcs: &mut Vec<CoreArc>, first: usize| {
            let mut offsets = Vec::with_capacity(chunk_len + 1);
            offsets.push(0);
            arcs.clear();
            for vertex in first..vertices.end.min(first + chunk_len) {
                let start = arcs.len();
                if append_arcs(vertex, arcs) && arcs.len() > start {
                    let count = deduplicate_arcs(&mut arcs[start..]);
                    arcs.truncate(start + count);
                }
                offsets.push(arcs.len() as u32);
            }
            Chunk { offsets, arcs: arcs.clone() }
        };
        let firsts = vertices.clone().into_par_iter().step_by(chunk_len);
        self.chunks.par_extend(firsts.map_init(Vec::new, build_chunk));
    }
}

/// Returns the incoming arcs of each of `vertex_count` vertices, given `(tail, arc)` pairs.
fn group_by_head(
    vertex_count: usize,
    arcs: impl Iterator<Item = (u32, CoreArc)> + Clone,
) -> CsrArray<'static, CoreArc> {
    let reverse =
        |(tail, arc): (u32, CoreArc)| (arc.neighbour as usize, CoreArc { neighbour: tail, ..arc });
    CsrArray::from_entries(vertex_count, arcs.map(reverse))
}

/// Moves the cheapest arc to each neighbour to the front of `arcs`, and returns their count.
fn deduplicate_arcs(arcs: &mut [CoreArc]) -> usize {
    arcs.sort_unstable();
    let mut last = 0;
    for index in 1..arcs.len() {
        if arcs[index].neighbour != arcs[last].neighbour {
            last += 1;
            arcs[last] = arcs[index];
        }
    }
    last + 1
}

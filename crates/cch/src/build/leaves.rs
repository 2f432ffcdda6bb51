//! The vertices and arcs of a leaf, in an order that suits Bellman-Ford sweeps.

use wayline_graph::cch::Cells;
use wayline_graph::{ArcId, CsrArray, Digraph, Direction, Id, JunctionId, VertexId};

/// The arcs of a graph, grouped by junction.
pub struct ArcGroups<'a> {
    pub heads: &'a Digraph<'a>,
    /// The tail and the id of each arc.
    junction_arcs: CsrArray<'static, [u32; 2]>,
}

impl<'a> ArcGroups<'a> {
    pub fn new(
        heads: &'a Digraph<'a>,
        junction_count: usize,
        get_arc_junction: impl Fn(VertexId, ArcId) -> JunctionId,
    ) -> Self {
        let arcs =
            heads.iter_ids().flat_map(|tail| heads.get_range(tail).map(move |arc| (tail, arc)));
        let entries = arcs.map(|(tail, arc)| {
            (get_arc_junction(tail, ArcId::from_index(arc)).index(), [tail.0, arc as u32])
        });
        Self { heads, junction_arcs: CsrArray::from_entries(junction_count, entries) }
    }

    /// Returns the number of distinct vertices that the arcs of each junction connect.
    pub fn count_junction_vertices(&self) -> Vec<u32> {
        let mut last_junctions = vec![u32::MAX; self.heads.len()];
        let count_vertices = |junction: u32| {
            let mut count = 0;
            for (ends, _) in self.iter_arcs(junction) {
                for vertex in ends {
                    count += u32::from(
                        std::mem::replace(&mut last_junctions[vertex.index()], junction)
                            != junction,
                    );
                }
            }
            count
        };
        (0..self.junction_arcs.len() as u32).map(count_vertices).collect()
    }

    /// Iterates over the tail and head, and the id, of each arc of `junction`.
    fn iter_arcs(&self, junction: u32) -> impl Iterator<Item = ([VertexId; 2], usize)> {
        let arcs = self.junction_arcs[junction as usize].iter();
        arcs.map(|&[tail, arc]| {
            ([VertexId(tail), self.heads.items.get(arc as usize)], arc as usize)
        })
    }
}

/// A vertex, and its arcs within one cell.
#[derive(Clone, Copy)]
pub struct Incidence {
    pub vertex: VertexId,
    /// The number of incoming arcs, and of outgoing arcs.
    pub arc_counts: [u32; 2],
}

impl Incidence {
    /// Whether the vertex, if it is on the boundary, is an exit (forward) or an entry (backward).
    pub fn is_boundary_for(&self, direction: Direction) -> bool {
        self.arc_counts[direction as usize] > 0
    }
}

/// A set of indices among the vertices of a leaf.
type VertexSet = [u64; 4];

/// Lays out one leaf at a time.
pub struct LeafBuilder<'a> {
    groups: &'a ArcGroups<'a>,
    /// The index of each vertex of the current leaf. The values of other vertices are stale.
    indices: Vec<u8>,
    /// The vertices of the current leaf.
    pub vertices: Vec<Incidence>,
}

impl<'a> LeafBuilder<'a> {
    pub fn new(groups: &'a ArcGroups<'a>) -> Self {
        Self { groups, indices: vec![0; groups.heads.len()], vertices: Vec::new() }
    }

    /// Starts the leaf of `junctions`, and fills `vertices`.
    pub fn collect_vertices(&mut self, junctions: &[u32]) {
        self.vertices.clear();
        let mut junction_sets = Vec::with_capacity(junctions.len());
        for &junction in junctions {
            let mut set = VertexSet::default();
            for ([tail, head], _) in self.groups.iter_arcs(junction) {
                for (side, vertex) in [head, tail].into_iter().enumerate() {
                    let index = self.insert_vertex(vertex);
                    self.vertices[index].arc_counts[side] += 1;
                    set[index / 64] |= 1 << (index % 64);
                }
            }
            junction_sets.extend((set != VertexSet::default()).then_some((junction, set)));
        }
        sort_breadth_first(&mut junction_sets);
        self.sort_vertices(junction_sets.iter().map(|&(junction, _)| junction));
    }

    fn insert_vertex(&mut self, vertex: VertexId) -> usize {
        let index = &mut self.indices[vertex.index()];
        if self.vertices.get(usize::from(*index)).is_none_or(|other| other.vertex != vertex) {
            *index = self.vertices.len() as u8;
            self.vertices.push(Incidence { vertex, arc_counts: [0; 2] });
        }
        usize::from(*index)
    }

    /// Puts first the tails that lead towards the first of `junctions`, farthest first, and then
    /// those that lead away from it, nearest first. Most shortest paths approach any fixed point
    /// and then recede from it, so one sweep finds them.
    fn sort_vertices(&mut self, junctions: impl Iterator<Item = u32>) {
        // For each vertex, the first junction with an incoming arc, and with an outgoing arc.
        let mut ranks = vec![[i32::MAX; 2]; self.vertices.len()];
        for (rank, junction) in (0..).zip(junctions) {
            for ([tail, head], _) in self.groups.iter_arcs(junction) {
                for (side, vertex) in [head, tail].into_iter().enumerate() {
                    let min_rank = &mut ranks[usize::from(self.indices[vertex.index()])][side];
                    *min_rank = rank.min(*min_rank);
                }
            }
        }
        self.vertices.sort_by_cached_key(|incidence| {
            let [incoming, outgoing] = ranks[usize::from(self.indices[incidence.vertex.index()])];
            if outgoing < incoming { -outgoing } else { outgoing }
        });
        for (index, incidence) in self.vertices.iter().enumerate() {
            self.indices[incidence.vertex.index()] = index as u8;
        }
    }

    /// Returns the index of `vertex` in `vertices`.
    pub fn get_index(&self, vertex: VertexId) -> u8 {
        self.indices[vertex.index()]
    }

    /// Returns the number of vertices with an outgoing arc in the leaf.
    pub fn count_tails(&self) -> usize {
        self.vertices.partition_point(|incidence| incidence.is_boundary_for(Direction::Backward))
    }

    /// Appends the heads of the outgoing arcs of each tail to `output`.
    pub fn append_heads(&self, junctions: &[u32], output: &mut Vec<u8>) {
        let mut end = output.len();
        let allocate_arcs = |tail: &Incidence| {
            let arc_range = self.groups.heads.get_range(tail.vertex);
            end += arc_range.len();
            (end, arc_range.end)
        };
        let ends: Vec<_> = self.vertices[..self.count_tails()].iter().map(allocate_arcs).collect();
        output.resize(end, Cells::EXTERNAL_HEAD);
        for &junction in junctions {
            for ([tail, head], arc) in self.groups.iter_arcs(junction) {
                let (output_end, arc_end) = ends[usize::from(self.get_index(tail))];
                output[output_end - (arc_end - arc)] = self.get_index(head);
            }
        }
    }
}

/// Sorts `junctions` in breadth-first order, where those that share a vertex are adjacent.
fn sort_breadth_first(junctions: &mut [(u32, VertexSet)]) {
    let mut queue_end = 0;
    for index in 0..junctions.len() {
        let set = junctions[index].1;
        queue_end = queue_end.max(index + 1);
        let unvisited = queue_end..junctions.len();
        for other in unvisited {
            if set.iter().zip(junctions[other].1).fold(0, |shared, (a, b)| shared | a & b) != 0 {
                junctions.swap(queue_end, other);
                queue_end += 1;
            }
        }
    }
}

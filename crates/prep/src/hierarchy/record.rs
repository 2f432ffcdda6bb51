//! The result of contraction: the order of the vertices, and each one's arcs when it was
//! contracted.

use bytemuck::{Pod, Zeroable};
use wayline_graph::hierarchy::Rank;
use wayline_graph::{Cost, CsrArray, Direction, Id, PackedPath, ShortcutChildren, VertexId};

/// An arc or shortcut between a vertex and a `neighbour` that is contracted later.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RecordedArc {
    pub neighbour: VertexId,
    pub cost: Cost,
    pub path: PackedPath,
}

/// The vertices contracted so far, with their upward arcs.
pub struct ContractionRecord {
    /// The vertices, in the order of contraction.
    order: Vec<VertexId>,
    /// The index of each vertex in `order`.
    order_indices: Vec<u32>,
    round_sizes: Vec<usize>,
    /// The outgoing and the incoming arcs of each vertex, parallel to `order`.
    arcs: [CsrArray<'static, RecordedArc>; 2],
    /// The children of every long shortcut, with its tail. A child precedes its parent.
    pub children: Vec<(VertexId, ShortcutChildren)>,
}

impl ContractionRecord {
    pub fn new(vertex_count: usize) -> Self {
        Self {
            order: Vec::with_capacity(vertex_count),
            order_indices: vec![0; vertex_count],
            round_sizes: Vec::new(),
            arcs: Default::default(),
            children: Vec::new(),
        }
    }

    /// Records one round of `vertices`. `iter_arcs` takes a direction and an index into `vertices`.
    pub fn push_round<S: Iterator<Item = RecordedArc>>(
        &mut self,
        vertices: &[VertexId],
        iter_arcs: impl Fn(Direction, usize) -> S + Sync,
    ) {
        for &vertex in vertices {
            self.order_indices[vertex.index()] = self.order.len() as u32;
            self.order.push(vertex);
        }
        self.round_sizes.push(vertices.len());
        let [forward, backward] = &mut self.arcs;
        let append_arcs = |lists: &mut CsrArray<'_, _>, direction| {
            (0..vertices.len()).for_each(|index| lists.push(iter_arcs(direction, index)))
        };
        rayon::join(
            || append_arcs(forward, Direction::Forward),
            || append_arcs(backward, Direction::Backward),
        );
    }

    /// The number of vertices contracted so far.
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// The larger of the forward and the backward arc count.
    pub fn arc_count(&self) -> usize {
        self.arcs[0].items.len().max(self.arcs[1].items.len())
    }

    /// Iterates over the vertex count of each round, from the last round to the first.
    pub fn iter_round_sizes(&self) -> impl Iterator<Item = usize> {
        self.round_sizes.iter().rev().copied()
    }

    /// Returns the number of vertices contracted after `vertex`, which is its rank if it gets a
    /// label.
    #[inline]
    pub fn get_rank(&self, vertex: VertexId) -> Rank {
        Rank::from_index(self.len() - 1 - self.order_indices[vertex.index()] as usize)
    }

    /// The inverse of [`Self::get_rank`].
    pub fn get_vertex(&self, rank: Rank) -> VertexId {
        self.order[self.len() - 1 - rank.index()]
    }

    /// Returns the upward arcs of `vertex` for a search in `direction`.
    #[inline]
    pub fn get_arcs(&self, direction: Direction, vertex: VertexId) -> &[RecordedArc] {
        &self.arcs[direction as usize][self.order_indices[vertex.index()] as usize]
    }

    /// Frees the arcs for `direction`, which must not be read afterwards.
    pub fn discard_arcs(&mut self, direction: Direction) {
        self.arcs[direction as usize] = CsrArray::default();
    }

    /// Iterates over the paths of the upward arcs of all vertices, in both directions.
    pub fn iter_paths_mut(&mut self) -> impl Iterator<Item = &mut PackedPath> {
        self.arcs.iter_mut().flat_map(|lists| lists.items.to_mut()).map(|arc| &mut arc.path)
    }
}

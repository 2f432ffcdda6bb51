//! The stored form of a customizable contraction hierarchy (CCH).
//!
//! The arcs of a graph are partitioned among the leaves of a binary tree of *cells*. A vertex is
//! *owned* by the lowest cell that contains all of its arcs. The other vertices with an arc in a
//! cell are its *boundary*: *entries* have an outgoing arc in it, and *exits* an incoming one.
//!
//! The vertices that an inner cell owns are its *pivots*. Its *frontal matrix* has the rows
//! `[pivots, entries]` and the columns `[pivots, exits]`. A pivot's *lines* are the costs of its
//! shortcuts: forward to the later columns, and backward from the later rows. Leaves store no costs.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wayline_search::define_ids;

use crate::stored::sections;
use crate::{Array, CompactArray, CsrArray, Direction, Id, VertexId};

define_ids! {
    /// A cell's index in post-order.
    CellId,
}

impl CellId {
    /// The parent of the root, and the left child of a leaf.
    pub const NONE: Self = Self(u32::MAX);
}

/// A node of the partition tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Cell {
    /// The parent, or [`CellId::NONE`].
    pub parent: CellId,
    /// The left child, or [`CellId::NONE`]. The right child is the preceding cell.
    pub left_child: CellId,
    /// The index of its [`Block`].
    pub block: u32,
    /// The start of its list in [`Cells::vertices`].
    pub vertex_offset: u32,
    /// The start of its lists in [`Cells::parent_indices`].
    pub boundary_offset: u32,
    /// The start of a leaf in [`Cells::leaves`], or of an inner cell's lines in its block's weights.
    pub data_offset: u32,
    /// The number of elements at `data_offset`.
    pub data_len: u32,
    /// The number of pivots. In a leaf, the number of vertices, including the boundary.
    pub vertex_count: u16,
    /// In a leaf, the number of vertices with an outgoing arc in it. They precede the others.
    pub tail_count: u16,
    /// The number of exits, and of entries.
    pub boundary_counts: [u16; 2],
}

impl Cell {
    /// Whether the cell has no children.
    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.left_child == CellId::NONE
    }

    /// Returns the number of exits (forward) or entries (backward).
    #[inline]
    pub fn get_boundary_count(&self, direction: Direction) -> usize {
        self.boundary_counts[direction as usize].into()
    }

    /// Returns the number of elements in the entry-to-exit matrix.
    #[inline]
    pub fn get_matrix_len(&self) -> usize {
        self.get_boundary_count(Direction::Forward) * self.get_boundary_count(Direction::Backward)
    }

    /// Returns the number of columns (forward) or rows (backward) of the frontal matrix. For a
    /// leaf, returns the number of vertices.
    #[inline]
    pub fn get_size(&self, direction: Direction) -> usize {
        let boundary_count = if self.is_leaf() { 0 } else { self.get_boundary_count(direction) };
        usize::from(self.vertex_count) + boundary_count
    }

    /// Returns the start of the line of `pivot` in the block's weights. The forward lines precede
    /// the backward ones.
    #[inline]
    pub fn get_line_offset(&self, direction: Direction, pivot: usize) -> usize {
        let sum_lengths =
            |direction, count: usize| count * self.get_size(direction) - count * (count + 1) / 2;
        let first_line_offset = match direction {
            Direction::Forward => 0,
            Direction::Backward => sum_lengths(Direction::Forward, self.vertex_count.into()),
        };
        self.data_offset as usize + first_line_offset + sum_lengths(direction, pivot)
    }
}

/// The unit of partial customization: a small subtree, or one cell above such subtrees.
///
/// Its cells and its weights start where those of the preceding block end. The weights are the
/// entry-to-exit matrix of its last cell, in row-major order, and then the lines of its cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    /// The end of its range in [`Cells::cells`].
    pub cell_end: u32,
    /// The number of weights in it and in all earlier blocks.
    pub weight_end: u32,
}

/// The starts of runs with the same owner, among 32 consecutive vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct RunStarts {
    /// One bit for each vertex, which is set if a run starts there.
    pub bits: u32,
    /// The number of runs that start at earlier vertices.
    pub previous_count: u32,
}

sections! {
    /// The metric-independent part of a CCH. The default is empty.
    #[derive(Default)]
    pub struct Cells {
        /// The cells in post-order.
        pub cells: Array<'a, Cell, CellId> = "cells",
        /// The blocks in post-order.
        pub blocks: Array<'a, Block> = "blocks",
        /// The pivots of each inner cell, and the vertices of each leaf.
        pub vertices: Array<'a, VertexId> = "vertices",
        /// For each cell, the parent's column of each exit, then the parent's row of each entry.
        pub parent_indices: Array<'a, u16> = "parent_indices",
        /// For each leaf, indices among its vertices: the exits, the entries, and then the head of
        /// every outgoing arc of each tail, or [`Self::EXTERNAL_HEAD`].
        pub leaves: Array<'a, u8> = "leaves",
        /// The owner of each run of consecutive vertices.
        pub run_owners: CompactArray<'a, CellId> = "run_owners",
        /// The index from vertices to `run_owners`.
        pub run_starts: Array<'a, RunStarts> = "run_starts",
    }
}

impl Cells<'_> {
    /// The head of an arc that belongs to another leaf.
    pub const EXTERNAL_HEAD: u8 = u8::MAX;

    /// Whether the cells were built. They are not for a graph that is empty or too dense.
    #[inline]
    pub fn exists(&self) -> bool {
        !self.cells.is_empty()
    }

    /// Returns the cell that owns `vertex`.
    #[inline]
    pub fn get_owner(&self, vertex: VertexId) -> CellId {
        let RunStarts { bits, previous_count } = self.run_starts[vertex.index() / 32];
        let run_count = previous_count + (bits << (31 - vertex.0 % 32)).count_ones();
        self.run_owners.get(run_count as usize - 1)
    }

    /// Returns the cell that owns `vertex`, and the index of `vertex` in [`Self::get_vertices`].
    #[inline]
    pub fn locate_vertex(&self, vertex: VertexId) -> (CellId, usize) {
        let owner = self.get_owner(vertex);
        let vertices = self.get_vertices(&self.cells[owner]);
        // Testing a whole chunk without a branch vectorizes.
        let contains =
            |chunk: &[VertexId; 16]| chunk.iter().fold(false, |any, &it| any | (it == vertex));
        let chunks = vertices.as_chunks().0;
        let start = 16 * chunks.iter().position(contains).unwrap_or(chunks.len());
        let offset = vertices[start..].iter().position(|&other| other == vertex);
        (owner, start + offset.expect("a vertex must be listed in its owner"))
    }

    /// Returns the parent of cell `id`, unless it is the root.
    #[inline]
    pub fn get_parent(&self, id: CellId) -> Option<CellId> {
        let parent = self.cells[id].parent;
        assert!(parent > id, "a parent must follow its child");
        (parent != CellId::NONE).then_some(parent)
    }

    /// Returns the left and the right child of the inner cell `id`.
    #[inline]
    pub fn get_children(&self, id: CellId) -> [CellId; 2] {
        let children = [self.cells[id].left_child, CellId(id.0 - 1)];
        assert!(
            children[0] < children[1]
                && children.iter().all(|&child| self.cells[child].parent == id),
            "the cells must form a tree in post-order"
        );
        children
    }

    /// Returns the pivots of an inner cell, or all vertices of a leaf.
    #[inline]
    pub fn get_vertices(&self, cell: &Cell) -> &[VertexId] {
        &(*self.vertices)[cell.vertex_offset as usize..][..cell.vertex_count.into()]
    }

    /// Returns the parent's column of each exit (forward), or its row of each entry (backward).
    #[inline]
    pub fn get_parent_indices(&self, cell: &Cell, direction: Direction) -> &[u16] {
        self.parent_indices.slice(get_boundary_range(cell, cell.boundary_offset, direction))
    }

    /// Returns the index in `cell` of its exit (forward) or entry (backward) number `position`.
    #[inline]
    pub fn get_boundary_index(&self, cell: &Cell, direction: Direction, position: usize) -> usize {
        if cell.is_leaf() {
            self.get_leaf_boundary(cell, direction)[position].into()
        } else {
            usize::from(cell.vertex_count) + position
        }
    }

    /// Returns the indices of the exits (forward) or entries (backward) among the vertices of `leaf`.
    #[inline]
    pub fn get_leaf_boundary(&self, leaf: &Cell, direction: Direction) -> &[u8] {
        self.leaves.slice(get_boundary_range(leaf, leaf.data_offset, direction))
    }

    /// Returns the heads of the outgoing arcs of the tails of `leaf`.
    #[inline]
    pub fn get_leaf_heads(&self, leaf: &Cell) -> &[u8] {
        let start = get_boundary_range(leaf, leaf.data_offset, Direction::Backward).end;
        self.leaves.slice(start..leaf.data_offset as usize + leaf.data_len as usize)
    }

    /// Returns the index range of the cells of `block`.
    #[inline]
    pub fn get_cell_range(&self, block: usize) -> Range<usize> {
        let start = block.checked_sub(1).map_or(0, |previous| self.blocks[previous].cell_end);
        start as usize..self.blocks[block].cell_end as usize
    }

    /// Returns the index range of `block` among the weights of all blocks.
    #[inline]
    pub fn get_weight_range(&self, block: usize) -> Range<usize> {
        let start = block.checked_sub(1).map_or(0, |previous| self.blocks[previous].weight_end);
        start as usize..self.blocks[block].weight_end as usize
    }
}

/// Returns the range for `direction` in a list at `offset` of the exits and then the entries.
#[inline]
fn get_boundary_range(cell: &Cell, offset: u32, direction: Direction) -> Range<usize> {
    let start = offset as usize + direction as usize * cell.get_boundary_count(Direction::Forward);
    start..start + cell.get_boundary_count(direction)
}

sections! {
    /// The upper blocks of the result of customizing [`Cells`] with one set of arc costs. Queries compute the
    /// others on first use. The default is empty.
    #[derive(Default)]
    pub struct StoredMetric {
        /// The weights of each [`Block`], as raw [`Cost`](crate::Cost) values, or none if it is omitted.
        /// The blocks below an omitted block are omitted too.
        pub weights: CsrArray<'a, u32> = "weights",
    }
}

//! The R-tree of the edges, stored as flat arrays so that it is read in place.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::stored::sections;
use crate::{Array, BoundingBox, CompactArray, Coord, EdgeId, Shape};

sections! {
    /// An R-tree in breadth-first order: the root is node 0, and siblings are consecutive.
    pub struct RTree {
        /// The bounding box of the root.
        pub bounds: BoundingBox = "bounds",
        /// The box of every node, quantised relative to its parent's: first the branches, then the
        /// leaves.
        pub boxes: Array<'a, QuantizedBox> = "boxes",
        /// The first child of each branch, and the end of the last branch's children.
        pub first_child: Array<'a, u32> = "first_child",
        /// The [`Leaf::edge`] of each leaf.
        pub leaf_edges: CompactArray<'a, EdgeId> = "leaf_edges",
        /// The [`Leaf::first_segment`] of each leaf.
        pub leaf_segments: CompactArray<'a, u32> = "leaf_segments",
    }
}

impl Default for RTree<'_> {
    /// Returns an empty tree.
    fn default() -> Self {
        let (bounds, boxes) =
            (BoundingBox::from_point(Coord::default()), vec![QuantizedBox::default()].into());
        let (leaf_edges, leaf_segments) = Default::default();
        Self { bounds, boxes, first_child: vec![1, 1].into(), leaf_edges, leaf_segments }
    }
}

impl RTree<'_> {
    /// The maximum number of children of a branch.
    const MAX_CHILDREN: usize = 256;

    /// The number of branches, which is also the node index of the first leaf.
    #[inline]
    pub fn branch_count(&self) -> usize {
        self.first_child.len() - 1
    }

    /// Returns the node indices of the children of `branch`, which are all branches or all leaves.
    #[inline]
    pub fn get_children(&self, branch: usize) -> Range<usize> {
        let children = self.first_child[branch] as usize..self.first_child[branch + 1] as usize;
        assert!(
            branch < children.start && children.len() <= Self::MAX_CHILDREN,
            "R-tree branch has an invalid child range"
        );
        children
    }

    /// Returns the leaf at `index` among the leaves.
    #[inline]
    pub fn get_leaf(&self, index: usize) -> Leaf {
        Leaf { edge: self.leaf_edges.get(index), first_segment: self.leaf_segments.get(index) }
    }

    /// Calls `visit` with each leaf whose box intersects `window`.
    pub fn for_each_intersecting_leaf(&self, window: &BoundingBox, mut visit: impl FnMut(Leaf)) {
        let mut stack = vec![(0, self.bounds)];
        while let Some((branch, bounds)) = stack.pop() {
            let grid = QuantizationGrid::new(bounds);
            let children = self
                .get_children(branch)
                .map(|child| (child, grid.dequantize_box(self.boxes[child])));
            for (child, bounds) in children.filter(|(_, bounds)| bounds.intersects(window)) {
                match child.checked_sub(self.branch_count()) {
                    Some(leaf) => visit(self.get_leaf(leaf)),
                    None => stack.push((child, bounds)),
                }
            }
        }
    }
}

/// A box as cells of a [`QuantizationGrid`]: its first column and row, then its last column and
/// row.
pub type QuantizedBox = [u8; 4];

/// Up to 256 by 256 cells over a branch's box. The quantised boxes of 16 children fill one cache
/// line.
#[derive(Clone, Copy, Debug)]
pub struct QuantizationGrid {
    columns: Axis,
    rows: Axis,
}

impl QuantizationGrid {
    /// Returns the grid that covers a bounding box.
    #[inline]
    pub fn new(BoundingBox { min, max }: BoundingBox) -> Self {
        Self { columns: Axis::new(min.lon, max.lon), rows: Axis::new(min.lat, max.lat) }
    }

    /// Returns the cells that cover a box, which must be inside the grid.
    pub fn quantize_box(&self, BoundingBox { min, max }: BoundingBox) -> QuantizedBox {
        let Self { columns, rows } = self;
        [
            columns.find_cell(min.lon),
            rows.find_cell(min.lat),
            columns.find_cell(max.lon),
            rows.find_cell(max.lat),
        ]
    }

    /// Returns the bounding box of a range of cells.
    #[inline(always)]
    pub fn dequantize_box(&self, [west, south, east, north]: QuantizedBox) -> BoundingBox {
        let Self { columns, rows } = self;
        BoundingBox {
            min: Coord { lon: columns.get_cell_min(west), lat: rows.get_cell_min(south) },
            max: Coord { lon: columns.get_cell_max(east), lat: rows.get_cell_max(north) },
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    origin: i32,
    span: u32,
    /// The base-2 logarithm of the cell width.
    shift: u32,
}

impl Axis {
    #[inline]
    fn new(min: i32, max: i32) -> Self {
        let span = max.abs_diff(min);
        Self { origin: min, span, shift: (span | 0xff).ilog2() - 7 }
    }

    fn find_cell(&self, coordinate: i32) -> u8 {
        (coordinate.abs_diff(self.origin) >> self.shift) as u8
    }

    #[inline(always)]
    fn get_cell_min(&self, cell: u8) -> i32 {
        self.origin.wrapping_add_unsigned(u32::from(cell) << self.shift)
    }

    #[inline(always)]
    fn get_cell_max(&self, cell: u8) -> i32 {
        let offset = u32::from(cell) << self.shift | ((1 << self.shift) - 1);
        self.origin.wrapping_add_unsigned(offset.min(self.span))
    }
}

/// Up to [`Self::MAX_SEGMENT_COUNT`] consecutive segments of one edge.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Leaf {
    /// The edge.
    pub edge: EdgeId,
    /// The index of the first segment in the edge's shape.
    pub first_segment: u32,
}

impl Leaf {
    /// The number of segments in a leaf. An edge's last leaf may have fewer.
    pub const MAX_SEGMENT_COUNT: usize = 12;

    /// Returns the indices of the leaf's points in its edge's `shape`.
    #[inline]
    pub fn get_point_range(self, shape: &Shape<'_>) -> Range<usize> {
        let start = self.first_segment as usize;
        start..shape.segment_count().min(start + Self::MAX_SEGMENT_COUNT) + 1
    }
}

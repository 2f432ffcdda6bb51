//! Cell coordinates and rectangles of cells.

use std::fmt;

use wayline_search::VertexId;

/// A cell of a grid, with coordinates from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column index.
    pub x: u32,
    /// The row index.
    pub y: u32,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    #[inline]
    pub const fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }

    /// Vertex ids number the cells in row-major order.
    #[inline]
    pub(crate) fn from_vertex(vertex: VertexId, width: u32) -> Self {
        Self::new(vertex.0 % width, vertex.0 / width)
    }

    #[inline]
    pub(crate) fn to_vertex(self, width: u32) -> VertexId {
        VertexId(self.y * width + self.x)
    }
}

impl From<[u32; 2]> for Cell {
    fn from([x, y]: [u32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<(u32, u32)> for Cell {
    fn from((x, y): (u32, u32)) -> Self {
        Self::new(x, y)
    }
}

impl From<Cell> for [u32; 2] {
    fn from(Cell { x, y }: Cell) -> Self {
        [x, y]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// An axis-aligned rectangle of cells, including both corners. It may extend past the edge of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle {
    pub(crate) top_left: Cell,
    pub(crate) bottom_right: Cell,
}

impl Rectangle {
    /// The rectangle that has these opposite corners.
    pub fn new(corner: impl Into<Cell>, opposite: impl Into<Cell>) -> Self {
        let (a, b) = (corner.into(), opposite.into());
        Self {
            top_left: Cell::new(a.x.min(b.x), a.y.min(b.y)),
            bottom_right: Cell::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    /// Whether `cell` is inside the rectangle.
    pub fn contains(&self, cell: Cell) -> bool {
        (self.top_left.x..=self.bottom_right.x).contains(&cell.x)
            && (self.top_left.y..=self.bottom_right.y).contains(&cell.y)
    }

    /// Returns the rectangle with rows and columns swapped.
    pub(crate) fn to_transposed(self) -> Self {
        Self::new([self.top_left.y, self.top_left.x], [self.bottom_right.y, self.bottom_right.x])
    }
}

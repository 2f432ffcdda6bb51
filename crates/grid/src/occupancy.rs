//! Bitmaps of the open cells, which are those that a path may enter.

use crate::bit_matrix::BitMatrix;
use crate::{Cell, Rectangle};

/// The open cells in both row-major and column-major order, so that columns scan as fast as rows.
#[derive(Clone)]
pub struct OccupancyGrid {
    pub rows: BitMatrix,
    pub columns: BitMatrix,
}

impl OccupancyGrid {
    pub fn new(rows: BitMatrix) -> Self {
        Self { columns: rows.to_transposed(), rows }
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.rows.width
    }

    pub fn cell_count(&self) -> usize {
        self.rows.width as usize * self.rows.height as usize
    }

    #[inline]
    pub fn get_neighbor_mask(&self, cell: Cell) -> NeighborMask {
        let load_three_bits =
            |bit_index: usize| self.rows.load_bits_from(bit_index - 1) as u16 & 0b111;
        let [above, centre, below] = self.rows.get_column_bit_indices(cell);
        NeighborMask(
            load_three_bits(above) | load_three_bits(centre) << 3 | load_three_bits(below) << 6,
        )
    }

    pub fn close_rectangle(&mut self, rectangle: Rectangle) {
        self.rows.close_rectangle(rectangle);
        self.columns.close_rectangle(rectangle.to_transposed());
    }

    /// Undoes `close_rectangle`. After a call for every closed rectangle, `self` equals `original`.
    pub fn restore_rectangle(&mut self, rectangle: Rectangle, original: &Self) {
        self.rows.restore_rectangle(rectangle, &original.rows);
        self.columns.restore_rectangle(rectangle.to_transposed(), &original.columns);
    }
}

/// The open cells in the 3 by 3 block around a cell: one bit each, in row-major order.
#[derive(Clone, Copy)]
pub struct NeighborMask(pub u16);

impl NeighborMask {
    pub fn is_open(self, dx: i32, dy: i32) -> bool {
        self.0 >> (3 * dy + dx + 4) & 1 == 1
    }
}

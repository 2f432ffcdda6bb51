//! A matrix of one bit per cell, laid out so that one 64-bit load reads many cells of a row.

use crate::{Cell, Rectangle};

/// The number of cells that one load is guaranteed to read in addition to the first.
pub const SCAN_WIDTH: u32 = 56;
/// The number of bytes that a load may read before the first row or after the last.
const PADDING_BYTES: usize = 8;

/// Set bits are open cells. A border of zero bits surrounds them, so readers need no boundary checks.
#[derive(Clone)]
pub struct BitMatrix {
    pub width: u32,
    pub height: u32,
    /// The number of bytes per row. Each row ends with at least one zero bit.
    stride: usize,
    bytes: Vec<u8>,
}

impl BitMatrix {
    /// Returns a matrix in which every cell is closed.
    pub fn new_closed(width: u32, height: u32) -> Self {
        let stride = width as usize / 8 + 1;
        let row_count = (height as usize).next_multiple_of(8) + 2;
        Self { width, height, stride, bytes: vec![0; row_count * stride + 2 * PADDING_BYTES] }
    }

    /// Sets each bit of row `y` to the result of `is_open` for the corresponding entry of `cells`.
    pub fn set_row<T>(&mut self, y: u32, cells: &[T], is_open: impl Fn(&T) -> bool) {
        let start = self.get_byte_index(0, y);
        for (row_byte, cells) in self.bytes[start..].iter_mut().zip(cells.chunks(8)) {
            *row_byte =
                cells.iter().rev().fold(0, |bits, cell| bits << 1 | u8::from(is_open(cell)));
        }
    }

    /// Returns the matrix with rows and columns swapped.
    pub fn to_transposed(&self) -> Self {
        let mut transposed = Self::new_closed(self.height, self.width);
        for y in (0..self.height).step_by(8) {
            for x in (0..self.width).step_by(8) {
                let block =
                    std::array::from_fn(|row| self.bytes[self.get_byte_index(x, y + row as u32)]);
                for (row, bits) in (x..).zip(transpose_block(block)) {
                    let byte_index = transposed.get_byte_index(y, row);
                    transposed.bytes[byte_index] = bits;
                }
            }
        }
        transposed
    }

    /// Closes the cells of `rectangle`.
    pub fn close_rectangle(&mut self, rectangle: Rectangle) {
        self.iter_byte_masks(rectangle)
            .for_each(|(byte_index, bits)| self.bytes[byte_index] &= !bits);
    }

    /// Copies from `original` every byte that overlaps `rectangle`, which may include adjacent cells.
    pub fn restore_rectangle(&mut self, rectangle: Rectangle, original: &Self) {
        self.iter_byte_masks(rectangle)
            .for_each(|(byte_index, _)| self.bytes[byte_index] = original.bytes[byte_index]);
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.load_bits_from(self.get_bit_index(cell)) & 1 == 1
    }

    /// Returns the bit indices of the cell above `cell`, of `cell`, and of the cell below.
    #[inline]
    pub fn get_column_bit_indices(&self, cell: Cell) -> [usize; 3] {
        let bit_index = self.get_bit_index(cell);
        [bit_index - 8 * self.stride, bit_index, bit_index + 8 * self.stride]
    }

    /// Returns the cell at `bit_index` in the lowest bit, then the [`SCAN_WIDTH`] cells to its right.
    #[inline]
    pub fn load_bits_from(&self, bit_index: usize) -> u64 {
        self.load_word(bit_index / 8) >> (bit_index % 8)
    }

    /// Returns the cell at `bit_index` in the highest bit, then the [`SCAN_WIDTH`] cells to its left.
    #[inline]
    pub fn load_bits_up_to(&self, bit_index: usize) -> u64 {
        self.load_word(bit_index / 8 - 7) << (7 - bit_index % 8)
    }

    #[inline]
    fn load_word(&self, byte_index: usize) -> u64 {
        u64::from_le_bytes(
            self.bytes[byte_index..byte_index + 8].try_into().expect("the slice has 8 bytes"),
        )
    }

    #[inline]
    fn get_bit_index(&self, Cell { x, y }: Cell) -> usize {
        8 * (PADDING_BYTES + (y as usize + 1) * self.stride) + x as usize
    }

    #[inline]
    fn get_byte_index(&self, x: u32, y: u32) -> usize {
        self.get_bit_index(Cell::new(x, y)) / 8
    }

    /// Yields the index of each byte that overlaps a rectangle, and the mask of the overlapping bits.
    fn iter_byte_masks(
        &self,
        Rectangle { top_left, bottom_right }: Rectangle,
    ) -> impl Iterator<Item = (usize, u8)> + use<> {
        let bottom_right =
            Cell::new(bottom_right.x.min(self.width - 1), bottom_right.y.min(self.height - 1));
        let (origin, stride) = (self.get_byte_index(0, 0), self.stride);
        (top_left.y..=bottom_right.y).take_while(move |_| top_left.x <= bottom_right.x).flat_map(
            move |y| {
                (top_left.x / 8..bottom_right.x / 8 + 1).map(move |byte_index| {
                    let (left_margin, right_margin) = (
                        top_left.x.saturating_sub(8 * byte_index),
                        (8 * byte_index + 7).saturating_sub(bottom_right.x),
                    );
                    (
                        origin + y as usize * stride + byte_index as usize,
                        0xff << left_margin & 0xff >> right_margin,
                    )
                })
            },
        )
    }
}

/// Transposes an 8 by 8 bit block by swapping 1 by 1, 2 by 2 and 4 by 4 sub-blocks across the diagonal.
fn transpose_block(block: [u8; 8]) -> [u8; 8] {
    let swaps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
    let swap = |bits: u64, (shift, mask): (u32, u64)| {
        let differing_bits = (bits ^ bits >> shift) & mask;
        bits ^ differing_bits ^ differing_bits << shift
    };
    swaps.into_iter().fold(u64::from_le_bytes(block), swap).to_le_bytes()
}

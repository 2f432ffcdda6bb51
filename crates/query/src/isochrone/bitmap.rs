//! A binary raster, with morphological operations.

use std::ops::Range;

/// `[column, row]`. Row numbers increase northwards.
pub type Cell = [i32; 2];

/// One bit per cell, in row-major order. The outermost cells must stay unset.
#[derive(Clone)]
pub struct Bitmap {
    words: Vec<u64>,
    /// The number of words per row.
    stride: usize,
}

impl Bitmap {
    pub fn new([columns, rows]: Cell) -> Self {
        let stride = (columns as usize).div_ceil(64);
        Self { words: vec![0; stride * rows as usize], stride }
    }

    #[inline]
    pub fn get(&self, [x, y]: Cell) -> bool {
        self.words[y as usize * self.stride + x as usize / 64] >> (x as usize % 64) & 1 != 0
    }

    #[inline]
    pub fn set(&mut self, [x, y]: Cell) {
        self.words[y as usize * self.stride + x as usize / 64] |= 1 << (x as usize % 64);
    }

    /// Dilates all shapes by `margin` cells, then applies a morphological closing, which fills the
    /// gaps that a disc of `radius` cells cannot enter.
    pub fn dilate_and_close(&mut self, margin: usize, radius: usize) {
        // Alternating square and cross kernels gives an octagon, which approximates a disc.
        let mut buffer = self.words.clone();
        (0..margin).for_each(|_| self.apply_kernel(&mut buffer, true, |a, b| a | b));
        (0..radius).for_each(|step| self.apply_kernel(&mut buffer, step % 2 == 1, |a, b| a | b));
        (0..radius).for_each(|step| self.apply_kernel(&mut buffer, step % 2 == 1, |a, b| a & b));
    }

    /// Dilates `self` and `other` by `distance` cells each, never into each other, so each cell goes
    /// to the nearer one. Ties, and the cells of `other` and their neighbours, go to `other`.
    pub fn dilate_excluding(&mut self, mut other: Self, distance: usize) {
        let mut buffer = self.words.clone();
        other.apply_kernel(&mut buffer, true, |a, b| a | b);
        self.subtract(&other);
        for step in 0..distance {
            self.apply_kernel(&mut buffer, step % 2 == 1, |a, b| a | b);
            self.subtract(&other);
            other.apply_kernel(&mut buffer, step % 2 == 1, |a, b| a | b);
            other.subtract(self);
        }
    }

    pub fn subtract(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word &= !other);
    }

    pub fn intersect(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word &= other);
    }

    /// Returns a copy in which all cells outside `columns` and `rows` are unset.
    pub fn crop(&self, [columns, rows]: [Range<i32>; 2]) -> Self {
        let compute_mask = |word: i32| {
            (0..64).filter(|bit| columns.contains(&(word * 64 + bit))).map(|bit| 1 << bit).sum()
        };
        let (masks, mut copy) =
            (Vec::<u64>::from_iter((0..self.stride as i32).map(compute_mask)), self.clone());
        for (y, row) in (0..).zip(copy.words.chunks_mut(self.stride)) {
            for (word, mask) in row.iter_mut().zip(&masks) {
                *word &= if rows.contains(&y) { *mask } else { 0 };
            }
        }
        copy
    }

    /// Calls `visit` with each cell that differs from the one to its west, row by row.
    pub fn for_each_transition(&self, mut visit: impl FnMut(Cell)) {
        let mut carry = 0;
        for (index, &word) in self.words.iter().enumerate() {
            let mut transitions = word ^ (word << 1 | carry);
            carry = word >> 63;
            while transitions != 0 {
                let x = index % self.stride * 64 + transitions.trailing_zeros() as usize;
                visit([x as i32, (index / self.stride) as i32]);
                transitions &= transitions - 1;
            }
        }
    }

    /// Combines each cell with its four neighbours, or all eight if `is_square`. `combine` is OR to
    /// dilate and AND to erode. `horizontal` is a buffer for the horizontal pass.
    #[inline]
    fn apply_kernel(
        &mut self,
        horizontal: &mut [u64],
        is_square: bool,
        combine: impl Fn(u64, u64) -> u64,
    ) {
        let (stride, len) = (self.stride, self.words.len());
        for (combined, words) in horizontal[1..].iter_mut().zip(self.words.windows(3)) {
            let (west, east) = (words[1] << 1 | words[0] >> 63, words[1] >> 1 | words[2] << 63);
            *combined = combine(words[1], combine(west, east));
        }
        let source = if is_square { horizontal.to_vec() } else { self.words.clone() };
        let rows = source.iter().zip(&horizontal[stride..]).zip(&source[2 * stride..]);
        for (word, ((&south, &centre), &north)) in
            self.words[stride..len - stride].iter_mut().zip(rows)
        {
            *word = combine(centre, combine(south, north));
        }
    }
}

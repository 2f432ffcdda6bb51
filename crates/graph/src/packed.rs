//! Bit-packed rows of unsigned integers.

use std::marker::PhantomData;
use std::ops::Range;

use crate::stored::{BadSection, Loader, Section, Stored, join_section_name};
use crate::{Array, CompactArray, Id, prefetch};

/// The size in bits of one column's width code. The code 31 means a width of 32.
const WIDTH_CODE_BITS: usize = 5;
/// Zero bytes after the last list, because reads load 8 bytes at a time.
const PADDING_BYTES: usize = 8;

/// Maps an integer of small magnitude to a small unsigned one.
#[inline(always)]
pub(crate) fn encode_zigzag(value: i32) -> u32 {
    (value << 1 ^ value >> 31) as u32
}

#[inline(always)]
pub(crate) fn decode_zigzag(zigzag: u32) -> i32 {
    (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32)
}

/// One list for each id `I`, of rows of `N` integers.
///
/// A list starts with the bit width of each column, which is that of its largest value. The rows
/// follow without padding, so any row can be read in constant time.
#[derive(Clone, Debug)]
pub struct PackedLists<'a, const N: usize, I = usize> {
    /// The byte offset of each list, and of the end of the last, modulo 2^32.
    offsets: CompactArray<'a, u32>,
    /// The indices in `offsets` at which the offset passes each further multiple of 2^32.
    offset_overflow_indices: Array<'a, u32>,
    bytes: Array<'a, u8>,
    id: PhantomData<I>,
}

impl<const N: usize, I> Default for PackedLists<'_, N, I> {
    fn default() -> Self {
        Self {
            offsets: [0].into_iter().collect(),
            offset_overflow_indices: Array::default(),
            bytes: vec![0; PADDING_BYTES].into(),
            id: PhantomData,
        }
    }
}

impl<const N: usize, I: Id> PackedLists<'_, N, I> {
    /// Appends a list.
    pub fn push(&mut self, rows: &[[u32; N]]) {
        let bytes = self.bytes.to_mut();
        bytes.truncate(bytes.len() - PADDING_BYTES);
        write_rows(rows, bytes);
        let end = bytes.len();
        bytes.extend([0; PADDING_BYTES]);
        self.push_end_offset(end);
    }

    /// Appends the lists of `other`.
    pub fn append(&mut self, other: &Self) {
        let bytes = self.bytes.to_mut();
        let offset = bytes.len() - PADDING_BYTES;
        bytes.truncate(offset);
        bytes.extend_from_slice(&other.bytes);
        (0..other.len())
            .for_each(|index| self.push_end_offset(offset + other.get_byte_range(index).end));
    }

    /// The number of lists.
    #[inline]
    pub fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The size of the packed data, in bytes.
    pub fn size_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Returns the rows of the list of `id`.
    #[inline(always)]
    pub fn get(&self, id: I) -> Rows<'_, N> {
        let Range { start, end } = self.get_byte_range(id.index());
        assert!(end <= self.bytes.len(), "packed list ends beyond its section");
        let layout = RowLayout::read(&self.bytes, start);
        Rows { bytes: &self.bytes, next_bit: start * 8 + N * WIDTH_CODE_BITS, end: end * 8, layout }
    }

    /// Prefetches the offset of the list of `id`.
    #[inline]
    pub fn prefetch_offset(&self, id: I) {
        self.offsets.prefetch(id.index());
    }

    /// Prefetches the rows of the list of `id`.
    #[inline(always)]
    pub fn prefetch(&self, id: I) {
        let Range { start, end } = self.get_byte_range(id.index());
        (start / 64..=end.min(self.bytes.len()) / 64)
            .for_each(|line| prefetch(&self.bytes, line * 64));
    }

    #[inline(always)]
    fn get_byte_range(&self, list_index: usize) -> Range<usize> {
        let Range { start, end } = self.offsets.get_range(list_index);
        if self.offset_overflow_indices.is_empty() {
            return start..end;
        }
        let add_overflows = |offset: usize, index: usize| {
            let count = self
                .offset_overflow_indices
                .partition_point(|&first_index| first_index as usize <= index);
            (((count as u64) << 32) + offset as u64) as usize
        };
        add_overflows(start, list_index)..add_overflows(end, list_index + 1)
    }

    fn push_end_offset(&mut self, end: usize) {
        self.offset_overflow_indices
            .to_mut()
            .resize((end as u64 >> 32) as usize, self.offsets.len() as u32);
        self.offsets.push(end as u32);
    }
}

/// The rows of one list.
#[derive(Clone, Debug)]
pub struct Rows<'a, const N: usize> {
    bytes: &'a [u8],
    /// The bit offset of the next row.
    next_bit: usize,
    /// The bit offset of the end of the list.
    end: usize,
    layout: RowLayout<N>,
}

impl<const N: usize> Rows<'_, N> {
    /// Returns the row at `index`, which must be in bounds.
    #[inline(always)]
    pub fn get_row(&self, index: usize) -> [u32; N] {
        self.layout.read_row(self.bytes, self.next_bit + index * self.layout.stride)
    }
}

impl<const N: usize> Iterator for Rows<'_, N> {
    type Item = [u32; N];

    #[inline(always)]
    fn next(&mut self) -> Option<[u32; N]> {
        let row = (self.next_bit + self.layout.stride <= self.end).then(|| self.get_row(0));
        self.next_bit += self.layout.stride;
        row
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.end.saturating_sub(self.next_bit) / self.layout.stride;
        (len, Some(len))
    }
}

impl<const N: usize> ExactSizeIterator for Rows<'_, N> {}

/// One packed list, whose column widths are decoded only once.
#[derive(Clone, Debug)]
pub(crate) struct PackedArray<'a, const N: usize> {
    bytes: Array<'a, u8>,
    layout: RowLayout<N>,
    len: usize,
}

impl<'a, const N: usize> PackedArray<'a, N> {
    pub fn new(rows: &[[u32; N]]) -> Self {
        let mut bytes = Vec::new();
        write_rows(rows, &mut bytes);
        bytes.extend([0; PADDING_BYTES]);
        Self::from_bytes(bytes.into())
    }

    fn from_bytes(bytes: Array<'a, u8>) -> Self {
        let layout = RowLayout::read(&bytes, 0);
        let row_bits = (bytes.len() * 8).saturating_sub(PADDING_BYTES * 8 + N * WIDTH_CODE_BITS);
        Self { len: row_bits / layout.stride, bytes, layout }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> [u32; N] {
        assert!(index < self.len, "row index is out of bounds");
        self.layout.read_row(&self.bytes, self.get_bit_offset(index))
    }

    #[inline]
    pub fn prefetch(&self, index: usize) {
        prefetch(&self.bytes, self.get_bit_offset(index) / 8);
    }

    #[inline(always)]
    fn get_bit_offset(&self, index: usize) -> usize {
        N * WIDTH_CODE_BITS + index * self.layout.stride
    }
}

impl<'a, const N: usize> Stored<'a> for PackedArray<'a, N> {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        self.bytes.store(name, sections);
    }

    fn load(name: &str, loader: &Loader<'a>) -> Result<Self, BadSection> {
        Ok(Self::from_bytes(Array::load(name, loader)?))
    }

    fn to_borrowed(&'a self) -> Self {
        Self { bytes: self.bytes.to_borrowed(), ..*self }
    }
}

/// The positions of the columns in the rows of one list.
#[derive(Clone, Copy, Debug)]
struct RowLayout<const N: usize> {
    /// The size of a row, in bits.
    stride: usize,
    /// The bit offset of each column within a row.
    column_offsets: [usize; N],
    masks: [u32; N],
}

impl<const N: usize> RowLayout<N> {
    /// Reads the header of the list at the byte offset `start`.
    #[inline(always)]
    fn read(bytes: &[u8], start: usize) -> Self {
        let header = read_bits(bytes, start * 8);
        let (mut column_offsets, mut masks, mut stride) = ([0; N], [0; N], 0);
        for column in 0..N {
            let width = decode_width((header >> (column * WIDTH_CODE_BITS)) as u32 % 32);
            (column_offsets[column], masks[column]) = (stride, ((1u64 << width) - 1) as u32);
            stride += width;
        }
        Self { stride: stride.max(8), column_offsets, masks }
    }

    #[inline(always)]
    fn read_row(&self, bytes: &[u8], bit_offset: usize) -> [u32; N] {
        let mut row = self.masks;
        // Reading cannot fail, so the compiler drops the columns that a caller leaves unused.
        for (value, offset) in row.iter_mut().zip(self.column_offsets) {
            *value &= read_bits(bytes, bit_offset + offset) as u32;
        }
        row
    }
}

/// Appends the header and the rows of a list to `bytes`, or nothing if `rows` is empty.
fn write_rows<const N: usize>(rows: &[[u32; N]], bytes: &mut Vec<u8>) {
    if rows.is_empty() {
        return;
    }
    let column_bits = rows
        .iter()
        .fold([0; N], |bits, row| std::array::from_fn(|column| bits[column] | row[column]));
    let mut width_codes = column_bits.map(|value| (32 - value.leading_zeros()).min(31));
    // Make a row at least 8 bits wide, so that the last byte's padding is never read as a row.
    width_codes[0] += 8u32.saturating_sub(width_codes.iter().sum());
    let mut writer = BitWriter { bytes, pending: 0, pending_bit_count: 0 };
    width_codes.iter().for_each(|&code| writer.write(code, WIDTH_CODE_BITS));
    let widths = width_codes.map(decode_width);
    for row in rows {
        row.iter().zip(widths).for_each(|(&value, width)| writer.write(value, width));
    }
    writer.finish();
}

#[inline(always)]
fn decode_width(code: u32) -> usize {
    (code + (code + 1) / 32) as usize
}

/// Returns at least 57 bits, starting at `bit_offset`, or 0 if the read is out of bounds.
#[inline(always)]
fn read_bits(bytes: &[u8], bit_offset: usize) -> u64 {
    let word = bytes.get(bit_offset / 8..bit_offset / 8 + 8).and_then(|word| word.try_into().ok());
    word.map_or(0, u64::from_le_bytes) >> (bit_offset % 8)
}

struct BitWriter<'a> {
    bytes: &'a mut Vec<u8>,
    pending: u64,
    pending_bit_count: usize,
}

impl BitWriter<'_> {
    #[inline]
    fn write(&mut self, value: u32, width: usize) {
        self.pending |= u64::from(value) << self.pending_bit_count;
        self.pending_bit_count += width;
        if self.pending_bit_count >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            (self.pending, self.pending_bit_count) =
                (self.pending >> 32, self.pending_bit_count - 32);
        }
    }

    fn finish(self) {
        self.bytes
            .extend_from_slice(&self.pending.to_le_bytes()[..self.pending_bit_count.div_ceil(8)]);
    }
}

impl<'a, const N: usize, I> Stored<'a> for PackedLists<'a, N, I> {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        self.offsets.store(join_section_name(&name, "starts"), sections);
        self.offset_overflow_indices.store(join_section_name(&name, "laps"), sections);
        self.bytes.store(name, sections);
    }

    fn load(name: &str, loader: &Loader<'a>) -> Result<Self, BadSection> {
        Ok(Self {
            offsets: CompactArray::load(&join_section_name(name, "starts"), loader)?,
            offset_overflow_indices: Array::load(&join_section_name(name, "laps"), loader)?,
            bytes: Array::load(name, loader)?,
            id: PhantomData,
        })
    }

    fn to_borrowed(&'a self) -> Self {
        Self {
            offsets: self.offsets.to_borrowed(),
            offset_overflow_indices: self.offset_overflow_indices.to_borrowed(),
            bytes: self.bytes.to_borrowed(),
            id: PhantomData,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_any_width_round_trip() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut generate_list = || {
            let masks = [0; 3]
                .map(|_| ((1u64 << [0, 1, 31, 32, rng.u32(..33)][rng.usize(..5)]) - 1) as u32);
            Vec::from_iter((0..rng.usize(..6)).map(|_| masks.map(|mask| rng.u32(..) & mask)))
        };
        let lists: Vec<_> = (0..2000).map(|_| generate_list()).collect();
        let mut packed = PackedLists::<3>::default();
        for lists in lists.chunks(300) {
            let mut chunk = PackedLists::default();
            lists.iter().for_each(|rows| chunk.push(rows));
            packed.append(&chunk);
        }
        assert_eq!(packed.len(), lists.len());
        for (id, rows) in lists.iter().enumerate() {
            assert_eq!((packed.get(id).len(), &Vec::from_iter(packed.get(id))), (rows.len(), rows));
            assert!(
                rows.iter().enumerate().all(|(index, row)| packed.get(id).get_row(index) == *row)
            );
        }
    }
}

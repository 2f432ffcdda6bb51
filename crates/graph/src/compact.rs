//! Arrays of 32-bit ids and offsets in about half the space, with reads in constant time.
//!
//! A map is sorted spatially, so consecutive values are usually close to each other. Each block of values has a
//! base, and a value is a 16-bit code: its offset from that base, or else its index among the block's *outliers*.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast};

use crate::stored::{BadSection, Loader, Section, Stored, join_section_name};
use crate::{Array, CsrArray, Id, VertexId, prefetch};

const BLOCK_LEN: usize = 256;
/// The code of a block's first outlier. Smaller codes are offsets.
const FIRST_OUTLIER_CODE: u32 = (1 << 16) - BLOCK_LEN as u32;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Block {
    base: u32,
    /// The number of outliers in earlier blocks.
    outlier_start: u32,
}

/// 32-bit values of type `T`, indexed by `I`.
#[derive(Clone, Debug)]
pub struct CompactArray<'a, T, I = usize> {
    codes: Array<'a, u16>,
    blocks: Array<'a, Block>,
    outliers: Array<'a, u32>,
    types: PhantomData<(T, I)>,
}

impl<T: Pod, I: Id> CompactArray<'_, T, I> {
    /// The number of values.
    #[inline]
    pub fn len(&self) -> usize {
        self.codes.len()
    }

    /// Whether there are no values.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.codes.is_empty()
    }

    /// Returns the value of `id`.
    #[inline(always)]
    pub fn get(&self, id: I) -> T {
        cast(self.decode(id.index()))
    }

    /// Iterates over the values.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..self.len()).map(|index| cast(self.decode(index)))
    }

    /// Prefetches the value of `id`.
    #[inline(always)]
    pub fn prefetch(&self, id: I) {
        prefetch(&self.codes, id.index());
    }

    /// Appends `value`. This is compact only for ascending values: collect others from an iterator.
    #[inline]
    pub fn push(&mut self, value: T) {
        self.push_with_base(cast(value), cast(value));
    }

    /// Appends `value`. If it starts a block, `base` becomes the base of that block.
    #[inline]
    fn push_with_base(&mut self, value: u32, base: u32) {
        let outlier_count = self.outliers.len() as u32;
        if self.len().is_multiple_of(BLOCK_LEN) {
            self.blocks.to_mut().push(Block { base, outlier_start: outlier_count });
        }
        let block = self.blocks[self.len() / BLOCK_LEN];
        let mut code = value.wrapping_sub(block.base);
        if code >= FIRST_OUTLIER_CODE {
            code = FIRST_OUTLIER_CODE + (outlier_count - block.outlier_start);
            self.outliers.to_mut().push(value);
        }
        self.codes.to_mut().push(code as u16);
    }

    #[inline(always)]
    fn decode(&self, index: usize) -> u32 {
        let (code, block) = (u32::from(self.codes[index]), self.blocks[index / BLOCK_LEN]);
        match code.checked_sub(FIRST_OUTLIER_CODE) {
            None => block.base.wrapping_add(code),
            Some(outlier) => self.outliers[block.outlier_start as usize + outlier as usize],
        }
    }
}

impl<I: Id> CompactArray<'_, u32, I> {
    /// Returns the range from the value of `id` to the next value.
    #[inline(always)]
    pub fn get_range(&self, id: I) -> Range<usize> {
        let index = id.index();
        let (codes, base) =
            (self.codes.slice(index..index + 2), self.blocks[index / BLOCK_LEN].base);
        let [start, end] = [codes[0], codes[1]].map(u32::from);
        if start.max(end) >= FIRST_OUTLIER_CODE || (index + 1).is_multiple_of(BLOCK_LEN) {
            return self.decode_range(index);
        }
        base.wrapping_add(start) as usize..base.wrapping_add(end) as usize
    }

    #[cold]
    fn decode_range(&self, index: usize) -> Range<usize> {
        self.decode(index) as usize..self.decode(index + 1) as usize
    }
}

impl<T, I> Default for CompactArray<'_, T, I> {
    fn default() -> Self {
        let (codes, blocks, outliers, types) = Default::default();
        Self { codes, blocks, outliers, types }
    }
}

impl<T: Pod, I: Id> FromIterator<T> for CompactArray<'_, T, I> {
    fn from_iter<V: IntoIterator<Item = T>>(values: V) -> Self {
        let (mut values, mut array) = (values.into_iter().map(cast::<T, u32>), Self::default());
        array.codes.to_mut().reserve_exact(values.size_hint().0);
        loop {
            let block = Vec::from_iter(values.by_ref().take(BLOCK_LEN));
            if block.is_empty() {
                return array;
            }
            let mut sample = Vec::from_iter(block.iter().copied().step_by(BLOCK_LEN / 16));
            sample.sort_unstable();
            let base = sample[sample.len() / 2].saturating_sub(FIRST_OUTLIER_CODE / 2);
            block.into_iter().for_each(|value| array.push_with_base(value, base));
        }
    }
}

impl<'a, T: Pod, I: Id> Stored<'a> for CompactArray<'a, T, I> {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        self.blocks.store(join_section_name(&name, "bases"), sections);
        self.outliers.store(join_section_name(&name, "outliers"), sections);
        self.codes.store(name, sections);
    }

    fn load(name: &str, loader: &Loader<'a>) -> Result<Self, BadSection> {
        if loader.format_version == 1 {
            return Ok(loader.get_array(name)?.iter().copied().collect());
        }
        Ok(Self {
            codes: Array::load(name, loader)?,
            blocks: Array::load(&join_section_name(name, "bases"), loader)?,
            outliers: Array::load(&join_section_name(name, "outliers"), loader)?,
            types: PhantomData,
        })
    }

    fn to_borrowed(&'a self) -> Self {
        Self {
            codes: self.codes.to_borrowed(),
            blocks: self.blocks.to_borrowed(),
            outliers: self.outliers.to_borrowed(),
            types: PhantomData,
        }
    }
}

/// The heads of the outgoing arcs of each vertex. An [`ArcId`](crate::ArcId) is an index into its items.
pub type Digraph<'a> = CompactLists<'a, VertexId, VertexId>;

/// A [`CsrArray`] whose offsets and items are [`CompactArray`]s.
#[derive(Clone, Debug)]
pub struct CompactLists<'a, T, I> {
    /// The index in `items` of the start of each list, and of the end of the last.
    pub offsets: CompactArray<'a, u32, I>,
    /// All the lists, concatenated.
    pub items: CompactArray<'a, T>,
}

impl<T: Pod, I: Id> CompactLists<'_, T, I> {
    /// The number of lists.
    #[inline]
    pub fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    /// Whether there are no lists.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Iterates over the ids of the lists.
    pub fn iter_ids(&self) -> impl DoubleEndedIterator<Item = I> + Clone + use<T, I> {
        (0..self.len()).map(I::from_index)
    }

    /// Returns the index range of the list of `id` in `items`, and in any parallel array.
    #[inline(always)]
    pub fn get_range(&self, id: I) -> Range<usize> {
        let range = self.offsets.get_range(id);
        // Callers allocate by the length, and a failed allocation could not be caught as corruption.
        assert!(range.end <= self.items.len(), "list ends beyond its section");
        range
    }

    /// Iterates over the list of `id`.
    #[inline(always)]
    pub fn iter_list(&self, id: I) -> impl ExactSizeIterator<Item = T> + Clone {
        self.get_range(id).map(|index| self.items.get(index))
    }

    /// Prefetches the start of the list of `id`. It reads the list's offset.
    #[inline(always)]
    pub fn prefetch_list(&self, id: I) {
        self.items.prefetch(self.offsets.get(id) as usize);
    }

    /// Returns the list that contains the item at `item_index`, by binary search.
    pub fn find_list(&self, item_index: usize) -> I {
        let (mut first, mut count) = (0, self.len());
        while count > 1 {
            let half = count / 2;
            first +=
                if self.offsets.decode(first + half) as usize <= item_index { half } else { 0 };
            count -= half;
        }
        I::from_index(first)
    }
}

impl<T: Pod, I: Id> Default for CompactLists<'_, T, I> {
    fn default() -> Self {
        CsrArray::default().into()
    }
}

impl<T: Pod, I: Id> From<CsrArray<'_, T, I>> for CompactLists<'_, T, I> {
    fn from(CsrArray { offsets, items }: CsrArray<'_, T, I>) -> Self {
        Self { offsets: offsets.iter().copied().collect(), items: items.iter().copied().collect() }
    }
}

impl<'a, T: Pod, I: Id> Stored<'a> for CompactLists<'a, T, I> {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        self.offsets.store(join_section_name(&name, "starts"), sections);
        self.items.store(name, sections);
    }

    fn load(name: &str, loader: &Loader<'a>) -> Result<Self, BadSection> {
        let offsets = CompactArray::load(&join_section_name(name, "starts"), loader)?;
        Ok(Self { offsets, items: CompactArray::load(name, loader)? })
    }

    fn to_borrowed(&'a self) -> Self {
        Self { offsets: self.offsets.to_borrowed(), items: self.items.to_borrowed() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_round_trip_with_any_share_of_outliers() {
        for seed in 0..60 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (center, outlier_percent) =
                ([0, 70_000, u32::MAX][rng.usize(..3)], [0, 5, 100][rng.usize(..3)]);
            let values = Vec::from_iter((0..rng.usize(..1100)).map(|_| {
                let spread = if rng.u32(..100) < outlier_percent { u32::MAX } else { 1 << 16 };
                center.wrapping_add(rng.u32(..spread))
            }));
            let mut pushed = CompactArray::<u32>::default();
            values.iter().for_each(|&value| pushed.push(value));
            for array in [pushed, values.iter().copied().collect()] {
                assert_eq!(Vec::from_iter(array.iter()), values);
                for (index, pair) in values.windows(2).enumerate() {
                    assert_eq!(array.get_range(index), pair[0] as usize..pair[1] as usize);
                }
            }
        }
    }

    #[test]
    #[should_panic(expected = "beyond its section")]
    fn corrupt_offset_fails_before_the_list_is_iterated() {
        let offsets = [0, u32::MAX].into_iter().collect();
        _ = CompactLists::<u32, usize> { offsets, items: Default::default() }.iter_list(0);
    }

    #[test]
    fn lists_match_their_plain_form() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut plain = CsrArray::<u32>::default();
        (0..700).for_each(|_| plain.push(0..[0, 0, 1, 3, 2000][rng.usize(..5)]));
        let lists = CompactLists::from(plain.clone());
        for id in plain.iter_ids() {
            assert_eq!(Vec::from_iter(lists.iter_list(id)), plain[id]);
            assert!(plain.get_range(id).step_by(999).all(|index| lists.find_list(index) == id));
        }
    }
}

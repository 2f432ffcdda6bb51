//! The containers for a map's sections: typed arrays, CSR arrays and bit sets.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::{Deref, Index, Range};

use bytemuck::Pod;
use wayline_search::Id;

use crate::stored::{BadSection, Loader, Section, Stored};

/// Plain values indexed by `I`: owned while a map is built, borrowed when it is read.
#[derive(Clone, Debug)]
pub struct Array<'a, T: Pod, I = usize>(Cow<'a, [T]>, PhantomData<I>);

impl<T: Pod, I: Id> Array<'_, T, I> {
    /// Iterates over the values with their ids.
    pub fn iter_entries(&self) -> impl ExactSizeIterator<Item = (I, &T)> + Clone {
        self.0.iter().enumerate().map(|(index, value)| (I::from_index(index), value))
    }

    /// Returns the values in `range`.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> &[T] {
        &self.0[range]
    }

    /// Returns the values for mutation, and copies them first if they are borrowed.
    pub fn to_mut(&mut self) -> &mut Vec<T> {
        self.0.to_mut()
    }
}

impl<T: Pod, I> Default for Array<'_, T, I> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Pod, I> From<Vec<T>> for Array<'_, T, I> {
    fn from(values: Vec<T>) -> Self {
        Self(Cow::Owned(values), PhantomData)
    }
}

impl<'a, T: Pod, I> From<&'a [T]> for Array<'a, T, I> {
    fn from(values: &'a [T]) -> Self {
        Self(Cow::Borrowed(values), PhantomData)
    }
}

impl<T: Pod, I> FromIterator<T> for Array<'_, T, I> {
    fn from_iter<V: IntoIterator<Item = T>>(values: V) -> Self {
        Vec::from_iter(values).into()
    }
}

impl<T: Pod, I> Deref for Array<'_, T, I> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Pod, I: Id> Index<I> for Array<'_, T, I> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<'a, T: Pod, I> Stored<'a> for Array<'a, T, I> {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        sections.push(Section { name, bytes: bytemuck::cast_slice::<T, u8>(self).into() });
    }

    fn load(name: &str, loader: &Loader<'a>) -> Result<Self, BadSection> {
        Ok(loader.get_array(name)?.into())
    }

    fn to_borrowed(&'a self) -> Self {
        (&**self).into()
    }
}

/// One list of values for each `I`, in compressed sparse row (CSR) form.
#[derive(Clone, Debug)]
pub struct CsrArray<'a, T: Pod, I = usize> {
    /// The index in `items` of the start of each list, and of the end of the last.
    pub offsets: Array<'a, u32, I>,
    /// All the lists, concatenated.
    pub items: Array<'a, T>,
}

impl<T: Pod, I: Id> CsrArray<'_, T, I> {
    /// Groups `entries` into `list_count` lists by a stable counting sort.
    pub fn from_entries(list_count: usize, entries: impl Iterator<Item = (I, T)> + Clone) -> Self {
        let mut offsets = vec![0u32; list_count + 2];
        entries.clone().for_each(|(list, _)| offsets[list.index() + 2] += 1);
        (1..offsets.len()).for_each(|index| offsets[index] += offsets[index - 1]);
        // Filling list `i` moves `offsets[i + 1]` from the list's start to its end.
        let mut items = vec![T::zeroed(); offsets[list_count + 1] as usize];
        entries.for_each(|(list, item)| {
            let cursor = &mut offsets[list.index() + 1];
            items[*cursor as usize] = item;
            *cursor += 1;
        });
        offsets.pop();
        Self { offsets: offsets.into(), items: items.into() }
    }

    /// Appends a list. The caller must keep the total item count within `u32`.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        let items = self.items.to_mut();
        items.extend(list);
        self.offsets.to_mut().push(items.len() as u32);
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

    /// Iterates over the ids of the lists.
    pub fn iter_ids(&self) -> impl DoubleEndedIterator<Item = I> + Clone + use<T, I> {
        (0..self.len()).map(I::from_index)
    }

    /// Returns the index range of the list of `id` in `items`, and in any parallel array.
    #[inline]
    pub fn get_range(&self, id: I) -> Range<usize> {
        let bounds = self.offsets.slice(id.index()..id.index() + 2);
        bounds[0] as usize..bounds[1] as usize
    }
}

impl<T: Pod, I> Default for CsrArray<'_, T, I> {
    fn default() -> Self {
        Self { offsets: vec![0].into(), items: Array::default() }
    }
}

impl<T: Pod, I: Id> Index<I> for CsrArray<'_, T, I> {
    type Output = [T];

    #[inline]
    fn index(&self, id: I) -> &[T] {
        self.items.slice(self.get_range(id))
    }
}

impl<'a, T: Pod, I> Stored<'a> for CsrArray<'a, T, I> {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        self.offsets.store(format!("{name}.starts"), sections);
        self.items.store(name, sections);
    }

    fn load(name: &str, loader: &Loader<'a>) -> Result<Self, BadSection> {
        let offsets = Array::load(&format!("{name}.starts"), loader)?;
        Ok(Self { offsets, items: Array::load(name, loader)? })
    }

    fn to_borrowed(&'a self) -> Self {
        Self { offsets: self.offsets.to_borrowed(), items: self.items.to_borrowed() }
    }
}

/// A set of ids, with one bit for each id up to the largest member.
#[derive(Clone, Debug)]
pub struct BitSet<'a, I>(Array<'a, u64>, PhantomData<I>);

impl<'a, I: Id> BitSet<'a, I> {
    /// Borrows the set from its [`Self::words`].
    #[inline]
    pub fn from_words(words: &'a [u64]) -> Self {
        Self(words.into(), PhantomData)
    }

    /// The bits, with the smallest id in the least significant bit of the first word.
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// The number of ids in the set.
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Adds all ids of `other`.
    pub fn insert_all(&mut self, other: &BitSet<'_, I>) {
        let words = self.0.to_mut();
        words.resize(words.len().max(other.0.len()), 0);
        words.iter_mut().zip(other.words()).for_each(|(word, other_word)| *word |= other_word);
    }

    /// Whether `id` is in the set.
    #[inline]
    pub fn contains(&self, id: I) -> bool {
        self.0.get(id.index() / 64).is_some_and(|word| word >> (id.index() % 64) & 1 == 1)
    }

    /// Adds `id`.
    #[inline]
    pub fn insert(&mut self, id: I) {
        let (words, word_index) = (self.0.to_mut(), id.index() / 64);
        words.resize(words.len().max(word_index + 1), 0);
        words[word_index] |= 1 << (id.index() % 64);
    }

    /// Removes `id`.
    pub fn remove(&mut self, id: I) {
        let words = self.0.to_mut();
        words
            .get_mut(id.index() / 64)
            .into_iter()
            .for_each(|word| *word &= !(1 << (id.index() % 64)));
        // `is_empty` relies on the last word being non-zero.
        while words.pop_if(|word| *word == 0).is_some() {}
    }

    /// Whether the set is empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Iterates over the ids in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = I> {
        self.0.iter().enumerate().flat_map(|(word_index, &word)| {
            let remainders =
                std::iter::successors(Some(word), |bits| Some(bits & bits.wrapping_sub(1)));
            remainders
                .take_while(|&bits| bits != 0)
                .map(move |bits| I::from_index(word_index * 64 + bits.trailing_zeros() as usize))
        })
    }

    /// Returns an owned copy.
    pub fn to_static(&self) -> BitSet<'static, I> {
        BitSet(self.0.to_vec().into(), PhantomData)
    }
}

impl<'a, I> Stored<'a> for BitSet<'a, I> {
    fn store<'s>(&'s self, name: String, sections: &mut Vec<Section<'s>>) {
        self.0.store(name, sections);
    }

    fn load(name: &str, loader: &Loader<'a>) -> Result<Self, BadSection> {
        Ok(Self(Array::load(name, loader)?, PhantomData))
    }

    fn to_borrowed(&'a self) -> Self {
        Self(self.0.to_borrowed(), PhantomData)
    }
}

impl<I> Default for BitSet<'_, I> {
    fn default() -> Self {
        Self(Array::default(), PhantomData)
    }
}

impl<I: Id> FromIterator<I> for BitSet<'_, I> {
    fn from_iter<V: IntoIterator<Item = I>>(ids: V) -> Self {
        let mut bits = Self::default();
        ids.into_iter().for_each(|id| bits.insert(id));
        bits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn from_entries_preserves_order_and_empty_lists() {
        let lists = CsrArray::<u8>::from_entries(4, [(2, 7), (0, 5), (2, 6)].into_iter());
        let actual: Vec<&[u8]> = lists.iter_ids().map(|id| &lists[id]).collect();
        assert_eq!(actual, [&[5][..], &[], &[7, 6], &[]]);
    }
}

//! Value interning.

use std::hash::Hash;

use bytemuck::Pod;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wayline_search::Id;

use crate::{TooLarge, inherit_corruption_handler};

/// Assigns each distinct value an index, counting from 0 in insertion order.
#[derive(Clone, Debug)]
pub struct Interner<T>(FxHashMap<T, u32>);

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl Interner<Box<str>> {
    /// Like [`Self::intern`], but allocates a copy of `text` only if it is new.
    pub fn intern_str(&mut self, text: &str) -> u32 {
        self.0.get(text).copied().unwrap_or_else(|| self.intern(text.into()))
    }
}

impl<T: Eq + Hash> Interner<T> {
    /// Returns the index of `value`, and inserts it if it is new.
    #[inline]
    pub fn intern(&mut self, value: T) -> u32 {
        let next_index = self.0.len() as u32;
        *self.0.entry(value).or_insert(next_index)
    }

    /// Interns all values of `other`, and returns the mapping from its indices to those of `self`.
    pub fn merge_from(&mut self, other: Self) -> Vec<u32> {
        other.into_values().into_iter().map(|value| self.intern(value)).collect()
    }

    /// Returns the values in index order.
    pub fn into_values(self) -> Vec<T> {
        let mut entries: Vec<_> = self.0.into_iter().collect();
        entries.sort_unstable_by_key(|&(_, index)| index);
        entries.into_iter().map(|(value, _)| value).collect()
    }
}

/// Assigns an id to each item of a chunk, in [`intern_in_parallel`].
pub struct ChunkInterner<'a, T, I> {
    interner: Interner<T>,
    ids: std::slice::IterMut<'a, I>,
}

impl<T: Eq + Hash, I: Id> ChunkInterner<'_, T, I> {
    /// Sets the `value` of the chunk's next item.
    #[inline]
    pub fn push(&mut self, value: T) {
        let id = I::from_index(self.interner.intern(value) as usize);
        *self.ids.next().expect("a chunk has one value for each item") = id;
    }
}

/// Interns the values of consecutive chunks of items. `fill_chunk` receives the index of one of
/// `chunk_sizes`, and must push that many values. Returns the id of each item, and the distinct
/// values in order of first occurrence. Fails with `limit` if it is exceeded.
pub fn intern_in_parallel<T: Eq + Hash + Send, I: Id + Pod + Send + Sync>(
    chunk_sizes: &[usize],
    limit: TooLarge,
    fill_chunk: impl Fn(usize, &mut ChunkInterner<'_, T, I>) + Send + Sync,
) -> Result<(Vec<I>, Vec<T>), TooLarge> {
    let mut ids = bytemuck::zeroed_vec(chunk_sizes.iter().sum());
    let mut remaining = ids.as_mut_slice();
    let split_chunk = |&size| remaining.split_off_mut(..size).expect("the sizes sum to the length");
    let mut chunks = Vec::from_iter(chunk_sizes.iter().map(split_chunk));
    let intern_chunk = |(index, ids): (usize, &mut &mut [I])| {
        let mut chunk = ChunkInterner { interner: Interner::default(), ids: ids.iter_mut() };
        fill_chunk(index, &mut chunk);
        chunk.interner
    };
    let interners: Vec<_> =
        chunks.par_iter_mut().enumerate().map(inherit_corruption_handler(intern_chunk)).collect();

    let mut merged = Interner::default();
    let mappings = Vec::from_iter(interners.into_iter().map(|chunk| merged.merge_from(chunk)));
    TooLarge::check_count(limit.item_name, merged.0.len(), limit.limit)?;
    chunks.into_par_iter().zip(mappings).for_each(|(ids, mapping)| {
        ids.iter_mut().for_each(|id| *id = I::from_index(mapping[id.index()] as usize))
    });
    Ok((ids, merged.into_values()))
}

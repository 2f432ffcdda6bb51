//! An in-memory hash index that is built after a number of lookups.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::Pod;
use once_cell::race::OnceBox;
use rustc_hash::FxBuildHasher;

use crate::{CsrArray, Id};

/// The number of lookups, including the one that builds the index. Building costs several scans,
/// which a process that makes only a few lookups would never amortise.
const LOOKUPS_PER_BUILD: usize = 8;
/// A scan reads about this many items in the time that the index takes for one key.
const SCANNED_ITEMS_PER_KEY: usize = 128;
/// Lookups of up to this many keys use the index, regardless of the item count.
const MIN_KEY_LIMIT: usize = 64;
/// The mean size of a bucket. Larger ones save memory, and give more false positives.
const ENTRIES_PER_BUCKET: usize = 2;

/// Maps keys to the items that may have them. It stores no keys, so callers verify each candidate.
///
/// No call blocks or uses a thread pool: in a forked child, the thread to wait for may not exist.
#[derive(Debug, Default)]
pub(crate) struct LazyIndex<I: Pod> {
    buckets: OnceBox<CsrArray<'static, I>>,
    /// The number of lookups that would have used `buckets`, had they been built.
    miss_count: AtomicUsize,
}

impl<I: Id + Ord + Pod> LazyIndex<I> {
    /// Returns a sorted superset of the items that have any of `keys`, or `None` if the caller must
    /// scan all `item_count` items. `list_entries` must pass every key of every item to its
    /// argument.
    pub fn find_candidates<K: Hash>(
        &self,
        keys: impl ExactSizeIterator<Item = K>,
        item_count: usize,
        list_entries: impl FnOnce(&mut dyn FnMut(K, I)),
    ) -> Option<Vec<I>> {
        if keys.len() == 0 {
            return Some(Vec::new());
        }
        if keys.len() > MIN_KEY_LIMIT.max(item_count / SCANNED_ITEMS_PER_KEY) {
            return None;
        }
        let buckets = self.buckets.get().or_else(|| self.build_if_due(list_entries))?;
        let get_bucket = |key| &buckets[select_bucket(hash_key(key), buckets.len())];
        let mut candidates = Vec::from_iter(keys.flat_map(get_bucket).copied());
        candidates.sort_unstable();
        candidates.dedup();
        Some(candidates)
    }

    /// Builds at every multiple of [`LOOKUPS_PER_BUILD`], because an earlier build may never finish:
    /// it may have panicked, or have been under way when the process forked. The first result is kept.
    fn build_if_due<K: Hash>(
        &self,
        list_entries: impl FnOnce(&mut dyn FnMut(K, I)),
    ) -> Option<&CsrArray<'static, I>> {
        let miss_count = self.miss_count.fetch_add(1, Ordering::Relaxed) + 1;
        if !miss_count.is_multiple_of(LOOKUPS_PER_BUILD) {
            return None;
        }
        let mut entries = Vec::new();
        list_entries(&mut |key, item| entries.push((hash_key(key), item)));
        // `CsrArray` has 32-bit offsets.
        let bucket_count = u32::try_from(entries.len()).ok()? as usize / ENTRIES_PER_BUCKET + 1;
        let entries = entries.iter().map(|&(hash, item)| (select_bucket(hash, bucket_count), item));
        Some(self.buckets.get_or_init(|| Box::new(CsrArray::from_entries(bucket_count, entries))))
    }
}

fn hash_key(key: impl Hash) -> u32 {
    FxBuildHasher.hash_one(key) as u32
}

/// Scales `hash` to `0..bucket_count` without a division.
fn select_bucket(hash: u32, bucket_count: usize) -> usize {
    ((u64::from(hash) * bucket_count as u64) >> 32) as usize
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;
    use crate::WayId;

    const ITEM_COUNT: usize = 1000;

    /// Item `n` has the key `-n`.
    fn list_entries(add_entry: &mut dyn FnMut(i64, WayId)) {
        (0..ITEM_COUNT).for_each(|item| add_entry(-(item as i64), WayId::from_index(item)));
    }

    fn assert_scans_until_build_is_due(index: &LazyIndex<WayId>) {
        for _ in 1..LOOKUPS_PER_BUILD {
            assert_eq!(index.find_candidates([-5].into_iter(), ITEM_COUNT, list_entries), None);
        }
    }

    #[test]
    fn repeated_lookups_build_the_index_once() {
        let index = LazyIndex::default();
        assert_scans_until_build_is_due(&index);
        let candidates = index.find_candidates([-5].into_iter(), ITEM_COUNT, list_entries).unwrap();
        assert!(candidates.contains(&WayId(5)) && candidates.len() < 10, "{candidates:?}");
        let repeated = index.find_candidates([-5_i64].into_iter(), ITEM_COUNT, |_| unreachable!());
        assert_eq!(repeated, Some(candidates));

        let many_keys = [-5; MIN_KEY_LIMIT + 1].into_iter();
        assert_eq!(index.find_candidates(many_keys, ITEM_COUNT, list_entries), None);
    }

    #[test]
    fn unfinished_build_is_retried() {
        let index = LazyIndex::default();
        assert_scans_until_build_is_due(&index);
        let panicking_lookup =
            || index.find_candidates([0].into_iter(), ITEM_COUNT, |_| panic!("damaged map"));
        assert!(catch_unwind(AssertUnwindSafe(panicking_lookup)).is_err());
        assert_scans_until_build_is_due(&index);
        assert!(index.find_candidates([-5].into_iter(), ITEM_COUNT, list_entries).is_some());
    }
}

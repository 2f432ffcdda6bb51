//! A small cache of values that take long to compute.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arc_swap::ArcSwap;

struct Entry<K, V> {
    key: K,
    value: Arc<V>,
    last_use: AtomicU64,
}

/// Keeps the `CAPACITY` values that were used last. It has no lock, which a forked process could
/// inherit locked.
pub struct LruCache<K, V, const CAPACITY: usize> {
    entries: ArcSwap<Vec<Arc<Entry<K, V>>>>,
    use_count: AtomicU64,
}

impl<K, V, const CAPACITY: usize> Default for LruCache<K, V, CAPACITY> {
    fn default() -> Self {
        Self { entries: ArcSwap::default(), use_count: AtomicU64::default() }
    }
}

impl<K: Copy + PartialEq, V: Default, const CAPACITY: usize> LruCache<K, V, CAPACITY> {
    pub fn get(&self, key: K) -> Option<Arc<V>> {
        let entries = self.entries.load();
        let entry = entries.iter().find(|entry| entry.key == key)?;
        entry.last_use.store(self.use_count.fetch_add(1, Relaxed), Relaxed);
        Some(entry.value.clone())
    }

    /// Returns the value of `key`, which is the default if it is new. Concurrent callers get the same.
    pub fn get_or_insert(&self, key: K) -> Arc<V> {
        loop {
            if let Some(value) = self.get(key) {
                return value;
            }
            self.entries.rcu(|entries| {
                let mut entries = Vec::clone(entries);
                if entries.iter().all(|entry| entry.key != key) {
                    entries.sort_by_cached_key(|entry| {
                        std::cmp::Reverse(entry.last_use.load(Relaxed))
                    });
                    entries.truncate(CAPACITY - 1);
                    let last_use = self.use_count.fetch_add(1, Relaxed).into();
                    entries.push(Arc::new(Entry { key, value: Arc::default(), last_use }));
                }
                entries
            });
        }
    }

    /// Returns the sum of `measure` over the values.
    pub fn sum(&self, measure: impl Fn(&V) -> usize) -> usize {
        self.entries.load().iter().map(|entry| measure(&entry.value)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_value_is_evicted() {
        let cache = LruCache::<char, AtomicU64, 2>::default();
        for key in "abacaca".chars() {
            cache.get_or_insert(key).fetch_add(1, Relaxed);
        }
        let counts = ['a', 'b', 'c'].map(|key| cache.get(key).map(|count| count.load(Relaxed)));
        assert_eq!(counts, [Some(4), None, Some(2)]);
    }
}

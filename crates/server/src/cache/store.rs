//! A size-bounded map with TinyLFU admission: an entry displaces only less requested entries.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

/// Requests between two halvings of all frequencies. It also bounds the size of their table.
const AGING_INTERVAL: usize = 16_384;

/// Methods return the values that they remove, so that the caller can drop them outside its lock.
pub struct Store<V> {
    entries: HashMap<Arc<str>, Entry<V>>,
    /// Recent request counts by key hash, including those of absent keys.
    frequencies: HashMap<u64, u32>,
    hasher: RandomState,
    request_count: usize,
    used_bytes: usize,
    max_bytes: usize,
}

struct Entry<V> {
    value: V,
    key_hash: u64,
    bytes: usize,
}

impl<V> Store<V> {
    pub fn new(max_bytes: usize) -> Self {
        let (entries, frequencies, hasher) = Default::default();
        Self { entries, frequencies, hasher, request_count: 0, used_bytes: 0, max_bytes }
    }

    /// Returns the entry count and the total size.
    pub fn get_usage(&self) -> (usize, usize) {
        (self.entries.len(), self.used_bytes)
    }

    pub fn get(&self, key: &str) -> Option<&V> {
        self.entries.get(key).map(|entry| &entry.value)
    }

    pub fn record_requests(&mut self, key: &str, count: u32) {
        self.request_count += 1;
        if self.request_count.is_multiple_of(AGING_INTERVAL) {
            self.frequencies.retain(|_, frequency| {
                *frequency /= 2;
                *frequency > 0
            });
        }
        *self.frequencies.entry(self.hasher.hash_one(key)).or_default() += count;
    }

    /// Inserts or replaces an entry if evicting less requested ones frees enough memory.
    pub fn insert(&mut self, key: Arc<str>, value: V, bytes: usize) -> Vec<V> {
        let mut removed = Vec::from_iter(self.remove(&key));
        let key_hash = self.hasher.hash_one(&*key);
        let excess_bytes = (self.used_bytes + bytes).saturating_sub(self.max_bytes);
        let Some(victims) = self.select_victims(excess_bytes, self.get_frequency(key_hash)) else {
            removed.push(value);
            return removed;
        };
        removed.extend(victims.iter().filter_map(|victim| self.remove(victim)));
        self.used_bytes += bytes;
        self.entries.insert(key, Entry { value, key_hash, bytes });
        removed
    }

    /// Returns the values with their frequencies, most requested first.
    pub fn list_by_frequency(&self) -> Vec<(&V, u32)> {
        let entries = self.entries.values();
        let mut values =
            Vec::from_iter(entries.map(|entry| (&entry.value, self.get_frequency(entry.key_hash))));
        values.sort_unstable_by_key(|&(_, frequency)| Reverse(frequency));
        values
    }

    /// Returns the least requested keys that total `bytes`, if all are below `frequency_limit`.
    fn select_victims(&self, mut bytes: usize, frequency_limit: u32) -> Option<Vec<Arc<str>>> {
        let mut victims = Vec::new();
        if bytes == 0 {
            return Some(victims);
        }
        let mut candidates: Vec<_> = (self.entries.iter())
            .map(|(key, entry)| (self.get_frequency(entry.key_hash), entry.bytes, key))
            .filter(|&(frequency, ..)| frequency < frequency_limit)
            .collect();
        candidates.sort_unstable_by_key(|&(frequency, bytes, _)| (frequency, Reverse(bytes)));
        for (_, entry_bytes, key) in candidates {
            victims.push(key.clone());
            if entry_bytes >= bytes {
                return Some(victims);
            }
            bytes -= entry_bytes;
        }
        None
    }

    fn get_frequency(&self, key_hash: u64) -> u32 {
        self.frequencies.get(&key_hash).copied().unwrap_or(0)
    }

    fn remove(&mut self, key: &str) -> Option<V> {
        let entry = self.entries.remove(key)?;
        self.used_bytes -= entry.bytes;
        Some(entry.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request_key(store: &mut Store<()>, key: &str) -> bool {
        store.record_requests(key, 1);
        let is_hit = store.get(key).is_some();
        if !is_hit {
            store.insert(key.into(), (), 10);
        }
        is_hit
    }

    #[test]
    fn unique_keys_do_not_evict_a_repeated_key() {
        let mut store = Store::new(30);
        request_key(&mut store, "repeated");
        for index in 0..4 * AGING_INTERVAL {
            assert!(index % 1_000 != 0 || request_key(&mut store, "repeated"));
            request_key(&mut store, &index.to_string());
        }
        assert_eq!(store.get_usage(), (3, 30));
        assert!(store.frequencies.len() <= AGING_INTERVAL + 1);
        assert!((0..3).any(|_| request_key(&mut store, "new")));
    }

    #[test]
    fn a_grown_entry_evicts_less_requested_entries_or_itself() {
        let mut store = Store::new(30);
        for key in ["a", "a", "a", "b", "b", "c"] {
            request_key(&mut store, key);
        }
        store.insert("b".into(), (), 20);
        assert_eq!((store.get("c"), store.get_usage()), (None, (2, 30)));
        store.insert("b".into(), (), 21);
        assert_eq!((store.get("b"), store.get_usage()), (None, (1, 10)));
    }
}

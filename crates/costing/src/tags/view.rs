//! A borrowed view of the tags of one OSM object.

/// The key-value pairs of one node, way or relation.
#[derive(Clone, Copy, Default)]
pub struct Tags<'a> {
    pairs: &'a [(&'a str, &'a str)],
    /// Has bit `n % 64` set for each key of `n` bytes. Most lookups are for an absent key, and
    /// this filter rejects them without a scan of `pairs`.
    key_length_mask: u64,
}

impl<'a> Tags<'a> {
    /// Creates a view of `pairs`. If a key is repeated, its first value is used.
    #[inline]
    pub fn new(pairs: &'a [(&'a str, &'a str)]) -> Self {
        let key_length_mask =
            pairs.iter().fold(0, |mask, (key, _)| mask | get_length_bit(key.len()));
        Self { pairs, key_length_mask }
    }

    /// Returns whether the object has no tags.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// Iterates over the keys and values, as the input has them.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.pairs.iter().copied()
    }

    /// Returns the value of `key`, without surrounding whitespace.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.get_joined([key])
    }

    /// Returns whether the value of `key` is one of `values`.
    #[inline]
    pub fn has_value(&self, key: &str, values: &[&str]) -> bool {
        self.get(key).is_some_and(|value| values.contains(&value))
    }

    /// Returns the value of the key that is the concatenation of `key_parts`, such as
    /// `["maxspeed", ":forward"]`, without allocating that key.
    #[inline]
    pub(crate) fn get_joined<const N: usize>(&self, key_parts: [&str; N]) -> Option<&'a str> {
        let key_length = key_parts.iter().map(|part| part.len()).sum();
        if self.key_length_mask & get_length_bit(key_length) == 0 {
            return None;
        }
        let starts_with_parts = |key: &str| {
            key_parts.iter().try_fold(key, |rest, part| rest.strip_prefix(part)).is_some()
        };
        self.pairs
            .iter()
            .find(|(key, _)| key.len() == key_length && starts_with_parts(key))
            .map(|(_, value)| value.trim())
    }

    /// Returns whether any key starts with `prefix`.
    pub(crate) fn has_key_prefix(&self, prefix: &str) -> bool {
        self.pairs.iter().any(|(key, _)| key.starts_with(prefix))
    }
}

#[inline]
fn get_length_bit(key_length: usize) -> u64 {
    1 << (key_length % 64)
}

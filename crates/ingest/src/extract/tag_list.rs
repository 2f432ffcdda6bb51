//! The stored tags of one object, as a single string that is cheap to hash and to compare.

use std::borrow::Borrow;

use wayline_costing::tags::is_stored_key;
use wayline_formats::replace_control_characters;

/// Follows each key and each value. No text contains it, because control characters are replaced.
const TERMINATOR: char = '\n';

/// Tags in ascending order of their keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TagList(Box<str>);

impl TagList {
    /// Returns the list of those `tags` that are stored.
    pub fn new<'t>(tags: impl Iterator<Item = (&'t str, &'t str)>) -> Self {
        let mut text = String::new();
        Self::encode(tags, &mut text);
        Self(text.into())
    }

    /// Replaces `text` with the string that [`Self::new`] would hold, for a lookup that allocates
    /// nothing.
    pub fn encode<'t>(tags: impl Iterator<Item = (&'t str, &'t str)>, text: &mut String) {
        Self::encode_all(tags.filter(|&(key, _)| key != "name" && is_stored_key(key)), text);
    }

    /// Returns this list with those of `tags` whose keys it lacks. They need not be stored keys.
    pub fn with_defaults<'t>(&'t self, tags: impl IntoIterator<Item = (&'t str, &'t str)>) -> Self {
        let mut text = String::new();
        Self::encode_all(self.iter().chain(tags), &mut text);
        Self(text.into())
    }

    /// Of equal keys, keeps the first.
    fn encode_all<'t>(tags: impl Iterator<Item = (&'t str, &'t str)>, text: &mut String) {
        let mut tags: smallvec::SmallVec<[_; 16]> = tags.collect();
        tags.sort_by_key(|&(key, _)| key);
        tags.dedup_by_key(|&mut (key, _)| key);
        text.clear();
        for part in tags.into_iter().flat_map(|(key, value)| [key, value.trim()]) {
            if part.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
                text.push_str(part);
            } else {
                text.push_str(&replace_control_characters(part));
            }
            text.push(TERMINATOR);
        }
    }

    /// Iterates over the keys and values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut parts = self.0.split_terminator(TERMINATOR);
        std::iter::from_fn(move || parts.next().zip(parts.next()))
    }
}

impl Borrow<str> for TagList {
    fn borrow(&self) -> &str {
        &self.0
    }
}

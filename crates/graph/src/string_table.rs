//! The table of names and other strings.

use crate::stored::sections;
use crate::{CsrArray, StringId, TooLarge};

sections! {
    /// UTF-8 strings, indexed by [`StringId`].
    #[derive(Default)]
    pub struct StringTable {
        bytes: CsrArray<'a, u8, StringId> = "bytes",
    }
}

impl StringTable<'_> {
    /// Stores `strings`. The id of each is its index.
    pub fn new<'t>(strings: impl IntoIterator<Item = &'t str>) -> Result<Self, TooLarge> {
        let mut bytes = CsrArray::default();
        for string in strings {
            TooLarge::check_count(
                "bytes of names",
                bytes.items.len() + string.len(),
                TooLarge::MAX_ID_COUNT,
            )?;
            bytes.push(string.bytes());
        }
        Ok(Self { bytes })
    }

    /// Iterates over the ids of the strings.
    pub fn iter_ids(&self) -> impl Iterator<Item = StringId> {
        self.bytes.iter_ids()
    }

    /// Returns the string with this `id`, or the empty string if it is not valid UTF-8.
    pub fn get(&self, id: StringId) -> &str {
        std::str::from_utf8(&self.bytes[id]).unwrap_or_default()
    }
}

//! The errors of a whole map: corruption, and sizes that exceed the file format's limits.

/// Corruption was detected in a map that was opened without checksum verification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the map is damaged, and was opened without verifying its checksums; copy or build it again"
)]
pub struct Damaged;

/// A count exceeds the limit of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the map has more than {limit} {item_name}, which is the limit; build a smaller region")]
pub struct TooLarge {
    /// The plural name of the counted items, such as `shortcuts`.
    pub item_name: &'static str,
    /// The maximum count.
    pub limit: usize,
}

impl TooLarge {
    /// The maximum count of items with 32-bit ids. One value is reserved to mean "none".
    pub const MAX_ID_COUNT: usize = u32::MAX as usize - 1;

    /// Returns an error that names `item_name` if `count` exceeds `limit`.
    pub fn check_count(item_name: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count <= limit { Ok(()) } else { Err(Self { item_name, limit }) }
    }
}

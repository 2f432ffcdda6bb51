//! A vector with inline storage for a few items.

/// Holds up to 8 items without allocating, which covers the edges of nearly every junction.
pub type SmallList<T> = smallvec::SmallVec<[T; 8]>;

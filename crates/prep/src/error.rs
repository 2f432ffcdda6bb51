//! The error type of preprocessing.

use wayline_graph::{Interrupted, TooLarge};

/// An error from deriving the index of a network.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum PrepError {
    /// The index exceeds a limit of the file format.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// The call was cancelled or its deadline passed.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

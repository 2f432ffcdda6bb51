//! The errors of reading a map file.

use std::io;

use super::layout::FORMAT_VERSION;
use crate::stored::BadSection;

/// An error in the contents of a map file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The file does not start with the `.wayline` magic number.
    #[error("it is empty or not a wayline map; make one from an OSM extract with `wayline build`")]
    NotAMap,
    /// The file's format version is newer than this release supports.
    #[error(
        "it has format version {found}, and this wayline reads up to version {FORMAT_VERSION}; \
         upgrade wayline, or build the map again"
    )]
    TooNew {
        /// The file's version.
        found: u32,
    },
    /// The file's length differs from the length in its header.
    #[error(
        "it is damaged: it {} at {found} bytes, and should have {expected}; \
         copy or build it again",
        if found < expected { "is truncated" } else { "ends" }
    )]
    WrongLength {
        /// The actual length, in bytes.
        found: u64,
        /// The length in the header, in bytes.
        expected: u64,
    },
    /// The checksum of the named part, the header or a section, does not match.
    #[error("it is damaged: the checksum of its {0} does not match; copy or build it again")]
    BadChecksum(String),
    /// The named section is missing or malformed.
    #[error("its section {0} is missing or malformed; build it again")]
    BadSection(String),
}

impl From<BadSection> for FormatError {
    fn from(BadSection(name): BadSection) -> Self {
        Self::BadSection(name)
    }
}

/// An error from opening a map file.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The operating system reported an error.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The contents are invalid.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// The file was modified while it was being read.
    #[error("it was modified while it was being read")]
    Modified,
    /// The allocation for an in-memory copy failed.
    #[error("its {size} bytes do not fit in memory")]
    OutOfMemory {
        /// The size of the file, in bytes.
        size: u64,
    },
}

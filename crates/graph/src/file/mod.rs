//! The `.wayline` file: a header, a table of sections, and arrays that are read in place.
//!
//! `docs/file-format.md` describes the bytes.

mod atomic;
mod copy;
mod destination;
mod error;
mod layout;
mod read;
mod validate;
mod version_1;
mod write;

pub use atomic::{AtomicFile, is_same_file};
pub use error::{FormatError, ReadError};
pub use layout::{FORMAT_VERSION, MAGIC};
pub use read::MapFile;
pub use validate::Checksums;
pub use version_1::IMPLIED_KEYS;
pub use write::write_map;

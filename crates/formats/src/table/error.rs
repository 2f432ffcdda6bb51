//! The errors of a table, and the locations that they name.

use std::fmt;
use std::path::{Path, PathBuf};

/// The 1-based location of a row in its file.
#[derive(Clone, Copy, Debug)]
pub enum RowLocation {
    /// The first line of a row of a CSV file.
    Line(u64),
    /// A row of a Parquet file.
    Row(u64),
}

impl fmt::Display for RowLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Row(number) => write!(f, "row {number}"),
        }
    }
}

/// An error in a CSV or Parquet file, or in one of its rows.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {}{cause}", path.display(), location.map(|location| format!("{location}: ")).unwrap_or_default())]
pub struct TableError {
    path: PathBuf,
    location: Option<RowLocation>,
    cause: String,
}

impl TableError {
    pub(super) fn for_file(path: &Path, cause: String) -> Self {
        Self { path: path.into(), location: None, cause }
    }

    pub(super) fn for_row(path: &Path, location: RowLocation, cause: String) -> Self {
        Self { path: path.into(), location: Some(location), cause }
    }
}

//! Progress reports, size limits and errors shared by the PBF and XML scanners.

use std::io;

use wayline_graph::Interrupted;

use crate::InputError;

/// The maximum number of strings in a block, and of tags, nodes or members in an object. An item may
/// take a byte or less in the file, but takes dozens in memory.
const MAX_ITEMS: usize = 4_000_000;

/// A callback that receives the number of bytes read so far, and may interrupt the scan.
pub type ProgressCallback<'a> = &'a (dyn Fn(u64) -> Result<(), Interrupted> + Sync);

/// An error that ends a scan.
pub enum ScanError {
    Input(InputError),
    Interrupted(Interrupted),
}

impl<E: Into<InputError>> From<E> for ScanError {
    fn from(error: E) -> Self {
        Self::Input(error.into())
    }
}

/// Appends `item` to `list`, or fails if it has [`MAX_ITEMS`] items. `description` names them in the
/// error.
#[inline]
pub fn push_bounded<T>(list: &mut Vec<T>, item: T, description: &str) -> Result<(), InputError> {
    if list.len() == MAX_ITEMS {
        return Err(make_corrupt_error(format!("it has more than {MAX_ITEMS} {description}")));
    }
    list.push(item);
    Ok(())
}

/// Returns an [`InputError::Corrupt`] with `cause` as its message.
pub fn make_corrupt_error(cause: impl ToString) -> InputError {
    InputError::Corrupt(cause.to_string())
}

/// Classifies a read or decompression `error` as truncation, an I/O failure or corruption.
pub fn classify_read_error(error: &io::Error) -> InputError {
    match (error.kind(), error.raw_os_error()) {
        (io::ErrorKind::UnexpectedEof, _) => InputError::Truncated,
        (_, Some(code)) => io::Error::from_raw_os_error(code).into(),
        (io::ErrorKind::FileTooLarge, _) => io::Error::new(error.kind(), error.to_string()).into(),
        (_, None) => make_corrupt_error(error),
    }
}

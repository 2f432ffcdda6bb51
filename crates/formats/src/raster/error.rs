//! Errors in reading a raster file.

use std::io;

use crate::io_error::{PATH_HINT, describe_io_error};

/// An error in reading a raster file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RasterError {
    /// An I/O error occurred.
    #[error("{}", describe_io_error(.0, PATH_HINT))]
    Io(#[from] io::Error),
    /// The file is neither text nor a supported image format.
    #[error(
        "the file is not a PNG, a PGM, or text in UTF-8 or in UTF-16 with a byte order mark; \
         save it as a PNG, as CSV or as an ESRI ASCII raster"
    )]
    UnknownFormat,
    /// The file has no cells.
    #[error(
        "the file has no cells; give rows of numbers, a .map, an ESRI ASCII raster, a PNG or a PGM"
    )]
    Empty,
    /// The file exceeds a size limit, which the string gives with its unit.
    #[error("the file has more than {0}, which is the limit; crop it, or make its cells larger")]
    TooLarge(String),
    /// The file violates its format, or is ambiguous.
    #[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
    Malformed {
        /// The 1-based line number, if the error is in a single line.
        line: Option<usize>,
        /// The cause and the hint.
        cause: String,
    },
}

impl RasterError {
    /// Returns an error that applies to the whole file.
    pub(super) fn for_file(cause: impl Into<String>) -> Self {
        Self::Malformed { line: None, cause: cause.into() }
    }

    /// Returns an error for the first line of `text` with content at or after byte `offset`.
    pub(super) fn at_offset(text: &[u8], offset: usize, cause: impl Into<String>) -> Self {
        let line_break_len =
            text[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let count_byte = |terminator| {
            text[..offset + line_break_len].iter().filter(|&&byte| byte == terminator).count()
        };
        Self::Malformed {
            line: Some(1 + count_byte(b'\n').max(count_byte(b'\r'))),
            cause: cause.into(),
        }
    }
}

/// Quotes `field` for an error message, truncated to 24 bytes.
pub fn quote_field(field: &[u8]) -> String {
    let (prefix, rest) = field.split_at(field.len().min(24));
    format!("{:?}{}", String::from_utf8_lossy(prefix), if rest.is_empty() { "" } else { "..." })
}

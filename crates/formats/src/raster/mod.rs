//! Reads obstacle grids and cost rasters. The format is detected from the content, not the file
//! name.

mod bitmap;
mod cells;
mod error;
mod esri;
mod matrix;
mod moving_ai;
mod number;
mod tokens;

use std::io::Read;
use std::path::Path;

pub use cells::{CellValues, Raster};
pub use error::RasterError;

use crate::text::HEAD_BYTES;
use crate::unsupported::reject_unsupported_format;

/// Maximum file size in bytes, after decompression.
const MAX_BYTES: u64 = 4 << 30;

/// Reads the raster at `path`, or standard input for `-`. More than `max_cells` cells is an error.
pub fn read_raster(path: &Path, max_cells: usize) -> Result<Raster, RasterError> {
    // An image has no byte order mark, so the text decoder passes it through unchanged.
    let (mut file, mut bytes) = (crate::text::open_text_without_ratio_limit(path)?, Vec::new());
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)?;
    reject_unsupported_format(&bytes, "CSV, a PNG or an ESRI ASCII raster")
        .map_err(RasterError::for_file)?;
    let parse = match &bytes[..] {
        head if bitmap::matches_format(head) => bitmap::parse,
        head if head.contains(&0) => return Err(RasterError::UnknownFormat),
        head if moving_ai::matches_format(head) => moving_ai::parse,
        head if esri::matches_format(head) => esri::parse,
        _ => matrix::parse,
    };
    let is_file_too_large = path.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES);
    if is_file_too_large || file.take(MAX_BYTES).read_to_end(&mut bytes)? as u64 == MAX_BYTES {
        return Err(RasterError::TooLarge(format!("{} GiB", MAX_BYTES >> 30)));
    }
    parse(&bytes, max_cells)
}

//! Tokenises the text raster formats into lines, words and header values.

use super::error::{RasterError, quote_field};
use super::number;

/// Returns the non-empty lines of `text`, trimmed of whitespace.
pub fn split_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.split(|byte| matches!(byte, b'\n' | b'\r'));
    lines.map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// Returns the whitespace-separated words of `text`.
#[inline]
pub fn split_words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Returns the byte offset in `text` of `part`, which must be a subslice of it.
pub fn get_offset(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Parses `word`, the value of header `key`, as a width or height. `key` must be a subslice of
/// `text`.
pub fn parse_dimension(text: &[u8], key: &[u8], word: &[u8]) -> Result<usize, RasterError> {
    let dimension =
        number::parse(word).filter(|dimension| *dimension >= 0.0 && dimension.fract() == 0.0);
    dimension.map(|dimension| dimension as usize).ok_or_else(|| {
        let cause =
            format!("{} is {}; give a non-negative integer", key.escape_ascii(), quote_field(word));
        RasterError::at_offset(text, get_offset(text, key), cause)
    })
}

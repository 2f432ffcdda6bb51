//! Parses an ESRI ASCII raster: a header of key-value pairs, then the cells, in lines of any
//! length.

use super::cells::{CellValues, Raster, reserve_cells, validate_cell_count};
use super::error::{RasterError, quote_field};
use super::number;
use super::tokens::{get_offset, parse_dimension, split_lines, split_words};

/// The header keys. Only the first three are used. GDAL writes `dx` and `dy` for non-square cells.
const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "nodata_value",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
];
const DEFAULT_NO_DATA: f64 = -9999.0;

/// Returns whether `head`, the start of a file, has an `ncols` or `nrows` line.
pub fn matches_format(head: &[u8]) -> bool {
    split_lines(head)
        .any(|line| matches!(split_words(line).next().and_then(parse_key), Some("ncols" | "nrows")))
}

/// Parses a raster of at most `max_cells` cells. Cells with no data become NaN.
pub fn parse(text: &[u8], max_cells: usize) -> Result<Raster, RasterError> {
    let mut words = split_words(&text[find_header_offset(text).unwrap_or(0)..]).peekable();
    let make_error = |word, cause| RasterError::at_offset(text, get_offset(text, word), cause);
    let (mut width, mut height, mut no_data) = (None, None, DEFAULT_NO_DATA);
    while let Some(word) = words.next_if(|word| parse_key(word).is_some()) {
        let value = words.next().unwrap_or_default();
        match parse_key(word) {
            Some("ncols") => width = Some(parse_dimension(text, word, value)?),
            Some("nrows") => height = Some(parse_dimension(text, word, value)?),
            Some("nodata_value") => {
                let cause = || format!("NODATA_value is {}; give a number", quote_field(value));
                no_data = number::parse(value).ok_or_else(|| make_error(word, cause()))?;
            }
            _ => {}
        }
    }
    let (width, height) = width.zip(height).ok_or_else(|| {
        RasterError::for_file("the header lacks ncols or nrows; give both above the cells")
    })?;

    let cell_count = validate_cell_count(width, height, max_cells)?;
    let mut numbers = Vec::new();
    reserve_cells(&mut numbers, cell_count.min(text.len() / 2))?;
    for word in words.by_ref().take(cell_count) {
        numbers.push(match number::parse(word) {
            Some(number) if is_no_data(number, no_data) => f64::NAN,
            Some(number) if !number.is_nan() => number,
            _ if word == b"#" => f64::NAN,
            _ => {
                let (x, y, quoted_word) =
                    (numbers.len() % width, numbers.len() / width, quote_field(word));
                let hint = "give a plain number, or the NODATA_value for a wall";
                return Err(make_error(word, format!("cell {x},{y} is {quoted_word}; {hint}")));
            }
        });
    }
    match numbers.len() + words.count() {
        actual_count if actual_count == cell_count => {
            Ok(Raster { width, height, values: CellValues::Numbers { numbers, ambiguity: None } })
        }
        actual_count => Err(RasterError::for_file(format!(
            "the file has {actual_count} cells, but its header declares {width} by {height}; \
             correct ncols and nrows, or export it again"
        ))),
    }
}

/// Returns the entry of [`KEYS`] that equals `word`, ignoring case.
fn parse_key(word: &[u8]) -> Option<&'static str> {
    KEYS.into_iter().find(|name| word.eq_ignore_ascii_case(name.as_bytes()))
}

/// Returns the byte offset of the first line that starts with a header key.
fn find_header_offset(text: &[u8]) -> Option<usize> {
    let header =
        split_lines(text).find(|line| split_words(line).next().and_then(parse_key).is_some())?;
    Some(get_offset(text, header))
}

/// Returns whether `number` equals `no_data`. The extreme values of `f32` are compared with a
/// tolerance: they are common as `no_data`, and often rounded differently in the header and the
/// cells.
#[inline]
fn is_no_data(number: f64, no_data: f64) -> bool {
    number == no_data
        || number.is_nan() && no_data.is_nan()
        || no_data.abs() > 1e38 && (number / no_data - 1.0).abs() < 1e-5
}

//! Parses the `.map` format of the Moving AI benchmarks: a header that ends with `map`, then one
//! character per cell.

use super::cells::{CellValues, Raster, validate_cell_count};
use super::error::RasterError;
use super::tokens::{get_offset, parse_dimension, split_lines, split_words};

/// Returns whether `head`, the start of a file, has the header keys of a `.map` file.
pub fn matches_format(head: &[u8]) -> bool {
    let has_key = |key: &[u8]| {
        split_lines(head)
            .any(|line| split_words(line).next().is_some_and(|word| word.eq_ignore_ascii_case(key)))
    };
    has_key(b"height") && has_key(b"width") && (has_key(b"type") || has_key(b"map"))
}

/// Parses a map of at most `max_cells` cells.
pub fn parse(text: &[u8], max_cells: usize) -> Result<Raster, RasterError> {
    let make_error = |line, cause| RasterError::at_offset(text, get_offset(text, line), cause);
    let (mut lines, mut width, mut height) = (split_lines(text), None, None);
    let (width, height) = loop {
        let mut words = split_words(lines.next().ok_or_else(|| {
            RasterError::for_file(
                "the header has no end; put `map` on a line after the height and width",
            )
        })?);
        let [key, value] = [(); 2].map(|()| words.next().unwrap_or_default());
        match (&key.to_ascii_lowercase()[..], width.zip(height)) {
            (b"width", _) => width = Some(parse_dimension(text, key, value)?),
            (b"height", _) => height = Some(parse_dimension(text, key, value)?),
            (b"map", Some(size)) => break size,
            _ => {}
        }
    };

    let cell_count = validate_cell_count(width, height, max_cells)?;
    let mut walls = Vec::with_capacity(cell_count.min(text.len()));
    for (y, line) in lines.by_ref().take(height).enumerate() {
        if let Some(x) = line.iter().position(|&letter| is_wall(letter).is_none()) {
            let letter = line[x].escape_ascii();
            let hint = "give one of .GS for a passable cell, or of @OTW for a wall";
            return Err(make_error(line, format!("cell {x},{y} is \"{letter}\"; {hint}")));
        } else if line.len() != width {
            let cause = format!(
                "the row has {} cells, but the width is {width}; correct one of them",
                line.len()
            );
            return Err(make_error(line, cause));
        }
        walls.extend(line.iter().map(|&letter| is_wall(letter) == Some(true)));
    }
    match walls.len() / width + lines.count() {
        row_count if row_count == height => {
            Ok(Raster { width, height, values: CellValues::Walls(walls) })
        }
        row_count => Err(RasterError::for_file(format!(
            "the height is {height}, but the file has {row_count} rows; correct the height, or copy the file again"
        ))),
    }
}

/// Returns whether the terrain `letter` is a wall, or `None` if it is unknown. Swamp (`S`) is
/// passable from land, and water (`W`) is not.
#[inline]
fn is_wall(letter: u8) -> Option<bool> {
    match letter.to_ascii_uppercase() {
        b'.' | b'G' | b'S' => Some(false),
        b'@' | b'O' | b'T' | b'W' | b'#' => Some(true),
        _ => None,
    }
}

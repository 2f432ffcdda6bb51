//! Parses a matrix of numbers, separated as CSV or by whitespace.

use super::cells::{CellValues, Raster, reserve_cells, validate_cell_count};
use super::error::{RasterError, quote_field};
use super::number;
use super::tokens::split_lines;
use crate::table::matrix::{self as table, Row};
use crate::table::notation::{Notation, is_grouped};

/// Maximum number of rows that are searched for the first row of numbers.
const MAX_TITLE_ROWS: usize = 100;
/// The number of cells from which the decimal separator is inferred.
const SAMPLE_CELLS: usize = 1 << 14;
/// Maximum line length in bytes, because a whole row is buffered before its cells can be counted.
const MAX_LINE_BYTES: usize = 64 << 20;
/// NaN sentinels for `#` and for an empty field. Both are walls, but only `BLANK` can be padding.
const WALL: f64 = f64::NAN.copysign(1.0);
const BLANK: f64 = f64::NAN.copysign(-1.0);

/// Parses a matrix of at most `max_cells` cells. Walls and empty fields become NaN.
pub fn parse(text: &[u8], max_cells: usize) -> Result<Raster, RasterError> {
    let has_no_line_break = |chunk: &[u8]| !chunk.contains(&b'\n') && !chunk.contains(&b'\r');
    // The chunk test is a much faster necessary condition.
    if text.chunks_exact(MAX_LINE_BYTES / 2).any(has_no_line_break)
        && split_lines(text).any(|line| line.len() > MAX_LINE_BYTES)
    {
        return Err(RasterError::TooLarge(format!("{} MiB in a line", MAX_LINE_BYTES >> 20)));
    }
    let separator = table::detect_separator(text, is_value);
    let iter_rows = || table::iter_rows(text, separator);
    let (mut numbers, mut width, mut used_width, mut min_row_length) =
        (Vec::new(), 0, 0, usize::MAX);
    let title_row_count = count_title_rows(iter_rows);
    let sample = iter_rows()
        .skip(title_row_count)
        .flat_map(|row| Vec::from_iter(row.fields().take(SAMPLE_CELLS).map(<[u8]>::to_vec)));
    let notation = Notation::infer(sample.take(SAMPLE_CELLS), separator);
    let has_corner = iter_rows().take(title_row_count).last().is_some_and(|row| {
        row.fields().next().is_some_and(<[u8]>::is_empty)
            && row.fields().any(|field| !field.is_empty())
    });
    for (y, row) in iter_rows().skip(title_row_count).enumerate() {
        reserve_cells(&mut numbers, width.max(row.fields().size_hint().0))?;
        let (row_start, make_row_error) =
            (numbers.len(), |cause| RasterError::at_offset(text, row.offset, cause));
        row.fields().enumerate().try_for_each(|(x, field)| {
            let make_cell_error =
                |hint| make_row_error(format!("cell {x},{y} is {}; {hint}", quote_field(field)));
            parse_cell(field, &notation).map(|number| numbers.push(number)).map_err(make_cell_error)
        })?;
        let row_length = numbers.len() - row_start;
        width = if y == 0 { row_length } else { width };
        // Rows may differ in length only by empty fields after the last used column.
        if let Some(last_used_index) =
            numbers[row_start..].iter().rposition(|number| !is_blank(number))
        {
            (used_width, min_row_length) =
                (used_width.max(last_used_index + 1), min_row_length.min(row_length).min(width));
        }
        if used_width > min_row_length {
            let other_length =
                if row_length > min_row_length { min_row_length } else { used_width };
            return Err(make_row_error(format!(
                "the row has {row_length} cells, but an earlier row has {other_length}; \
                 give all rows the same number of cells, with # for a wall"
            )));
        }
        numbers.resize(validate_cell_count(width, y + 1, max_cells)?, BLANK);
    }
    let (width, height) = (
        used_width,
        crop_trailing_blanks(&mut numbers, width, used_width).ok_or(RasterError::Empty)?,
    );
    let ambiguity = find_ambiguity(&numbers, width, has_corner).map(|cause| {
        RasterError::for_file(format!("{cause}; correct that, or set the cell type with `cells`"))
    });
    Ok(Raster { width, height, values: CellValues::Numbers { numbers, ambiguity } })
}

/// Parses one cell. The error is the hint to show to the user.
#[inline]
fn parse_cell(field: &[u8], notation: &Notation) -> Result<f64, &'static str> {
    match field {
        b"" => Ok(BLANK),
        b"#" => Ok(WALL),
        _ => {
            // Most cells are integers, which need no notation.
            let number = if field.iter().all(u8::is_ascii_digit) {
                number::parse(field)
            } else {
                let text = str::from_utf8(field).unwrap_or_default().trim();
                number::parse(notation.remove_grouping(text)?.as_bytes())
            };
            number.filter(|number| !number.is_nan()).ok_or("give a plain number, or # for a wall")
        }
    }
}

/// Returns whether `field` is a valid cell: empty, `#` or a number.
fn is_value(field: &[u8]) -> bool {
    matches!(field, b"" | b"#")
        || !field.ends_with(b",") && number::parse(field).is_some()
        || str::from_utf8(field).is_ok_and(is_grouped)
}

fn is_blank(number: &f64) -> bool {
    number.to_bits() == BLANK.to_bits()
}

/// Returns the number of title and header rows above the numbers. A row that could be a data row
/// with a typing error is not counted.
fn count_title_rows<R: Iterator<Item = Row>>(iter_rows: impl Fn() -> R) -> usize {
    let is_empty = |row: &Row| row.fields().all(<[u8]>::is_empty);
    let first_data_row =
        iter_rows().take(MAX_TITLE_ROWS).find(|row| row.fields().all(is_value) && !is_empty(row));
    let Some(width) = first_data_row.map(|row| row.fields().count()) else { return 0 };
    let is_title = |row: &Row| {
        let has_letters = |field| String::from_utf8_lossy(field).contains(char::is_alphabetic);
        let has_numbers = row.fields().any(|field| number::parse(field).is_some());
        let is_one_repeated_value =
            width > 1 && row.fields().all(|field| Some(field) == row.fields().next());
        row.fields().any(|field| !is_value(field) && has_letters(field))
            && (row.fields().count() != width || !(has_numbers || is_one_repeated_value))
    };
    let iter_leading_rows = || iter_rows().take_while(|row| is_title(row) || is_empty(row));
    if iter_leading_rows().any(|row| is_title(&row)) { iter_leading_rows().count() } else { 0 }
}

/// Removes the trailing empty rows and columns that spreadsheets write, and compacts the rows from
/// `stride` to `width` cells. Returns the height, or `None` if all cells are blank.
fn crop_trailing_blanks(numbers: &mut Vec<f64>, stride: usize, width: usize) -> Option<usize> {
    let height = numbers.iter().rposition(|number| !is_blank(number))? / stride + 1;
    if width < stride {
        (1..height).for_each(|y| numbers.copy_within(y * stride..y * stride + width, y * width));
    }
    numbers.truncate(width * height);
    Some(height)
}

/// Describes index labels or empty cells that are probably unintended and would silently change the
/// meaning of the matrix. `has_corner` is whether the first header field is empty.
fn find_ambiguity(numbers: &[f64], width: usize, has_corner: bool) -> Option<String> {
    let iter_rows = || numbers.chunks(width);
    let is_binary = |number: &f64| *number == 0.0 || *number == 1.0;
    let is_obstacle_grid_cell = |number: &f64| is_binary(number) || number.is_nan();
    let is_index_sequence = |cells: &[f64]| {
        cells.len() > 2
            && is_binary(&cells[0])
            && cells.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    };
    let (first_row, other_rows) = numbers.split_at(width);
    if is_blank(&first_row[0])
        && is_index_sequence(&first_row[1..])
        && is_index_sequence(&Vec::from_iter(iter_rows().skip(1).map(|row| row[0])))
    {
        return Some("the first row and column seem to be index labels".into());
    } else if is_index_sequence(first_row)
        && other_rows.len() > width
        && other_rows.iter().all(is_obstacle_grid_cell)
        && other_rows.contains(&0.0)
    {
        return Some("the first row seems to be the column indices of an obstacle grid".into());
    } else if is_index_sequence(&Vec::from_iter(iter_rows().map(|row| row[0])))
        && (has_corner
            || width > 2 && iter_rows().all(|row| row[1..].iter().all(is_obstacle_grid_cell)))
    {
        return Some("the first column seems to be row indices".into());
    } else if !numbers.iter().all(is_obstacle_grid_cell) || !numbers.contains(&0.0) {
        return None;
    }
    let blank_row =
        iter_rows().position(|row| row.iter().all(is_blank)).map(|y| format!("row {y}"));
    let find_blank_column = || iter_rows().all(|row| is_blank(&row[0])).then(|| "column 0".into());
    let find_blank_cell = || {
        numbers
            .iter()
            .position(is_blank)
            .map(|index| format!("cell {},{}", index % width, index / width))
    };
    let blank_location = blank_row
        .or_else(find_blank_column)
        .or_else(|| find_blank_cell().filter(|_| numbers.contains(&1.0)))?;
    Some(format!("the matrix seems to be an obstacle grid, but {blank_location} is empty"))
}

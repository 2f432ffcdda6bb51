//! The result type of all raster parsers, and helpers to allocate its cells.

use std::io;

use super::error::RasterError;

/// The cells of a grid, as read from a file.
#[derive(Debug)]
pub struct Raster {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The cells, row by row from the top left.
    pub values: CellValues,
}

/// The value of each cell.
#[derive(Debug)]
pub enum CellValues {
    /// Whether each cell is a wall.
    Walls(Vec<bool>),
    /// A number for each cell.
    Numbers {
        /// The cell values, with NaN for cells that have no data.
        numbers: Vec<f64>,
        /// Set if the numbers may not be costs, but an obstacle grid with index labels or empty
        /// cells.
        ambiguity: Option<RasterError>,
    },
}

/// Returns `width * height`, or an error if it is 0 or exceeds `max_cells`.
pub fn validate_cell_count(
    width: usize,
    height: usize,
    max_cells: usize,
) -> Result<usize, RasterError> {
    match width.saturating_mul(height) {
        0 => Err(RasterError::Empty),
        count if count > max_cells => Err(RasterError::TooLarge(format!("{max_cells} cells"))),
        count => Ok(count),
    }
}

/// Reserves capacity for `additional` cells. A small file can declare gigabytes of cells, so a
/// failed allocation must be an error and not an abort.
pub fn reserve_cells<T>(cells: &mut Vec<T>, additional: usize) -> io::Result<()> {
    Ok(cells.try_reserve(additional)?)
}

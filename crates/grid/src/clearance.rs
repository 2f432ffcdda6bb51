//! Obstacle inflation: finds the cells that are far enough from every wall, in time independent of
//! the radius.

use crate::Cell;
use crate::bit_matrix::BitMatrix;
use crate::occupancy::OccupancyGrid;

/// Returns the cells whose centres are more than `radius` from the centre of every closed cell.
///
/// Of the walls in one column, the one nearest to a row closes the longest span of that row. So each
/// row needs only one distance per column.
pub fn compute_clear_cells(
    OccupancyGrid { rows: matrix, columns }: &OccupancyGrid,
    radius: f64,
) -> BitMatrix {
    let (width, height) = (matrix.width as usize, matrix.height);
    let radius_squared = (radius * radius) as u64;
    // Indexed by a wall's distance from a row: the number of cells that it closes on one side,
    // including its own column.
    let spans = (0..u64::from(height)).map_while(|dy| radius_squared.checked_sub(dy * dy));
    let spans = Vec::from_iter(spans.map(|dx_squared| dx_squared.isqrt() + 1));

    // For each column, the last wall above the current row and the first wall at or below it.
    let find_next_wall = |x, y| (y..height).find(|&y| !columns.is_open(Cell::new(y, x)));
    let mut nearest_walls = Vec::from_iter((0..matrix.width).map(|x| [None, find_next_wall(x, 0)]));
    let (mut clear_cells, mut row_spans) =
        (BitMatrix::new_closed(matrix.width, height), vec![0; width]);
    for y in 0..height {
        for ((x, nearest_walls), span) in (0..).zip(&mut nearest_walls).zip(&mut row_spans) {
            if nearest_walls[1].is_some_and(|wall| wall < y) {
                *nearest_walls = [nearest_walls[1], find_next_wall(x, y)];
            }
            let min_distance = nearest_walls.iter().flatten().map(|wall| wall.abs_diff(y)).min();
            *span = min_distance.and_then(|dy| spans.get(dy as usize)).copied().unwrap_or(0);
        }
        propagate_spans(row_spans.iter_mut());
        propagate_spans(row_spans.iter_mut().rev());
        clear_cells.set_row(y, &row_spans, |&span| span == 0);
    }
    clear_cells
}

/// Raises each span to at least the previous span minus one.
fn propagate_spans<'a>(spans: impl Iterator<Item = &'a mut u64>) {
    spans.fold(0, |previous: u64, span| {
        *span = previous.saturating_sub(1).max(*span);
        *span
    });
}

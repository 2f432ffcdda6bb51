//! Classifies and shades grid cells, for both the ASCII and the PNG rendering.

use wayline::grid::{Cell, Grid, Rectangle};

#[derive(Clone, Copy)]
pub enum CellStyle {
    Wall,
    /// In an avoided rectangle, or within the clearance of a wall.
    Closed,
    /// Passable. `shade` is from 0 for the minimum cost to 255 for the maximum.
    Open {
        shade: u8,
    },
}

/// Assigns a [`CellStyle`] to each cell of a grid.
pub struct CellShader<'a> {
    pub grid: &'a Grid,
    avoided: &'a [Rectangle],
    /// The natural logarithm of the cost that has shade 0.
    log_min_cost: f64,
    /// The increase in shade per unit of log cost.
    scale: f64,
}

impl<'a> CellShader<'a> {
    /// Uses a logarithmic scale, so that a few very high costs do not compress the other shades.
    pub fn new(grid: &'a Grid, avoided: &'a [Rectangle]) -> Self {
        let (mut min_cost, mut max_cost, mut has_zero_cost) = (f64::INFINITY, 0.0, false);
        for cost in iter_cells(grid).filter_map(|cell| grid.cost(cell)) {
            has_zero_cost |= cost == 0.0;
            min_cost = if cost > 0.0 { cost.min(min_cost) } else { min_cost };
            max_cost = cost.max(max_cost);
        }
        // Start the scale below the minimum positive cost, so that zero-cost cells get a distinct shade.
        let log_min_cost = if has_zero_cost { min_cost / 2.0 } else { min_cost }.ln();
        Self { grid, avoided, log_min_cost, scale: 255.0 / (max_cost.ln() - log_min_cost) }
    }

    pub fn get_style(&self, cell: Cell) -> CellStyle {
        let is_closed = !self.grid.is_open(cell)
            || self.avoided.iter().any(|rectangle| rectangle.contains(cell));
        match self.grid.cost(cell) {
            None => CellStyle::Wall,
            Some(_) if is_closed => CellStyle::Closed,
            Some(_) if self.grid.is_uniform() => CellStyle::Open { shade: 0 },
            Some(cost) => {
                CellStyle::Open { shade: ((cost.ln() - self.log_min_cost) * self.scale) as u8 }
            }
        }
    }
}

/// Iterates over all cells in row-major order.
pub fn iter_cells(grid: &Grid) -> impl Iterator<Item = Cell> {
    (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| Cell::new(x, y)))
}

//! Limits on the size and the costs of a grid.

/// The maximum number of cells in a grid: 16,384 by 16,384 if it is square.
pub const MAX_CELLS: usize = 1 << 28;
/// The maximum cost of a cell, chosen so that no path cost overflows.
pub const MAX_COST: f64 = 1e200;

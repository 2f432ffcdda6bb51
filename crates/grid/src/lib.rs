//! Paths over obstacle grids and cost rasters, searched in place with the same A* as road networks.
//!
//! | module | purpose |
//! |---|---|
//! | `grid` | the cells and their costs |
//! | `occupancy`, `bit_matrix` | which cells are open, one bit per cell |
//! | `clearance` | the cells that are far enough from walls |
//! | `step` | the legal steps from a cell, and symmetry pruning |
//! | `grid_graph`, `jump_point` | a grid as a search graph of cells or of jump points |
//! | `heuristic` | the Manhattan and octile heuristics |
//! | `scratch` | search memory that is reused between queries |
//! | `path` | path queries: validation, search and the result |
//!
//! This crate is a part of [`wayline`](https://docs.rs/wayline) and has no stable API of its own.

mod bit_matrix;
mod cell;
mod clearance;
mod error;
mod grid;
mod grid_graph;
mod heuristic;
mod jump_point;
mod limits;
mod occupancy;
mod options;
mod path;
mod scratch;
mod step;

pub use cell::{Cell, Rectangle};
pub use error::{End, EndError, GridError, PathError};
pub use grid::{Cells, Grid};
pub use limits::{MAX_CELLS, MAX_COST};
pub use options::{Algorithm, PathOptions};
pub use path::Path;
pub use step::Moves;

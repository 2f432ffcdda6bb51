//! Errors from creating a grid and from path queries.

use strum::IntoStaticStr;
use wayline_search::Interrupted;

use crate::Cell;
use crate::limits::{MAX_CELLS, MAX_COST};

/// An error from creating a grid.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The grid would have no cells, or more than [`MAX_CELLS`].
    #[error(
        "a grid of {width} by {height} is out of range; \
         width times height must be from 1 to {MAX_CELLS} cells"
    )]
    InvalidSize {
        /// The number of columns.
        width: usize,
        /// The number of rows.
        height: usize,
    },
    /// The number of values differs from the number of cells.
    #[error(
        "got {value_count} values for a grid of {cell_count} cells; \
         pass one value per cell, in row-major order"
    )]
    ValueCountMismatch {
        /// The width times the height.
        cell_count: usize,
        /// The number of values.
        value_count: usize,
    },
    /// A cost is negative, not a number, or above [`MAX_COST`].
    #[error(
        "cell {cell} costs {cost:?}; a cost must be from 0 to {MAX_COST:e}, or absent for a wall"
    )]
    InvalidCost {
        /// The first cell with an invalid cost.
        cell: Cell,
        /// The invalid cost.
        cost: f64,
    },
    /// A clearance is negative or not finite.
    #[error("the clearance is {0:?}; it must be a finite number of cells, from 0 up")]
    InvalidClearance(f64),
}

/// An error from a path query.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PathError {
    /// The start or the goal is not a usable cell.
    #[error("the {} ({cell}) {cause}", end.name())]
    End {
        /// The endpoint that is invalid.
        end: End,
        /// The requested cell.
        cell: Cell,
        /// Why the cell is not usable.
        cause: EndError,
    },
    /// Both endpoints are open, but no path connects them.
    #[error(
        "no route from {from} to {to}: no open cells connect them; \
         move an endpoint, avoid fewer cells, or use less clearance"
    )]
    NoRoute {
        /// The start.
        from: Cell,
        /// The goal.
        to: Cell,
    },
    /// An option is out of range, or is not supported on this grid.
    #[error("{0}")]
    BadRequest(String),
    /// The query was cancelled, or its deadline passed.
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

/// An endpoint of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum End {
    /// The first cell.
    Start,
    /// The last cell.
    Goal,
}

impl End {
    fn name(self) -> &'static str {
        self.into()
    }
}

/// Why a path cannot start or end at a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EndError {
    /// The grid has no such cell.
    #[error("is outside the grid; specify a column from 0 to {}, then a row from 0 to {}", bottom_right.x, bottom_right.y)]
    Outside {
        /// The cell at the bottom right.
        bottom_right: Cell,
    },
    /// The cell is a wall.
    #[error("is a wall; specify an open cell as column, then row, from 0 at the top left")]
    Wall,
    /// The cell is within the grid's clearance of a wall.
    #[error("is too near a wall; move it, or use less clearance")]
    NearWall,
    /// The cell is in a rectangle that the query avoids.
    #[error("is inside an avoided rectangle; move the endpoint or the rectangle")]
    Avoided,
}

//! Paths over obstacle grids and cost rasters.
//!
//! ```
//! use wayline::grid::{Grid, Moves, PathOptions, Rectangle};
//!
//! let costs = [
//!     1.0, 9.0, 1.0, //
//!     1.0, 2.0, 1.0,
//! ];
//! let grid = Grid::from_costs(3, 2, costs)?;
//! let options = PathOptions::default().moves(Moves::Four);
//! assert_eq!(grid.path_with([0, 0], [2, 0], &options)?.cost, 5.0);
//!
//! let options = options.avoid(Rectangle::new([0, 1], [2, 1]));
//! assert_eq!(grid.path_with([0, 0], [2, 0], &options)?.cost, 10.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Grid`] is searched directly, without building a graph. It reuses its scratch memory across
//! queries, so create it once and share it.

#[cfg(feature = "build")]
pub use file::{ReadError, read, read_as};
#[cfg(feature = "build")]
pub use wayline_formats::raster::RasterError;
pub use wayline_grid::{
    Algorithm, Cell, Cells, End, EndError, Grid, GridError, MAX_CELLS, MAX_COST, Moves, Path,
    PathError, PathOptions, Rectangle,
};

#[cfg(feature = "build")]
mod file {
    use std::path::{Path, PathBuf};

    use wayline_formats::raster::{self, CellValues, Raster, RasterError};

    use super::{Cells, Grid, GridError, MAX_CELLS};

    /// An error from reading a grid file.
    #[derive(Debug, thiserror::Error)]
    #[non_exhaustive]
    pub enum ReadError {
        /// The file cannot be read, or is malformed.
        #[error("cannot read {}: {cause}", path.display())]
        File {
            /// The path of the file.
            path: PathBuf,
            /// The read or parse error.
            cause: RasterError,
        },
        /// The file's values do not form a valid grid.
        #[error("cannot use {}: {cause}", path.display())]
        Grid {
            /// The path of the file.
            path: PathBuf,
            /// The validation error.
            cause: GridError,
        },
        /// [`Cells::Costs`] was requested for an image or a `.map` file, which have only walls.
        #[error("{} has walls and no costs; omit `cells`, or use a matrix of numbers", .0.display())]
        NoCosts(PathBuf),
    }

    /// Reads a Moving AI `.map`, a matrix of numbers, an ESRI ASCII raster, a PNG or a PGM.
    /// [`Cells::infer`] decides whether numbers are walls or costs, from the cells that have data.
    ///
    /// ```
    /// use wayline::grid::{self, Moves, PathOptions};
    ///
    /// # let file = "../../data/two-walls.csv";
    /// let options = PathOptions::default().moves(Moves::Four);
    /// assert_eq!(grid::read(file)?.path_with([0, 0], [4, 4], &options)?.cost, 8.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read(path: impl AsRef<Path>) -> Result<Grid, ReadError> {
        read_as(path, None)
    }

    /// Like [`read`], but interprets the numbers as `cells`.
    pub fn read_as(
        path: impl AsRef<Path>,
        cells: impl Into<Option<Cells>>,
    ) -> Result<Grid, ReadError> {
        let path = path.as_ref();
        let to_file_error = |cause| ReadError::File { path: path.into(), cause };
        let Raster { width, height, values } =
            raster::read_raster(path, MAX_CELLS).map_err(to_file_error)?;
        let grid = match (values, cells.into()) {
            (CellValues::Walls(_), Some(Cells::Costs)) => {
                return Err(ReadError::NoCosts(path.into()));
            }
            (CellValues::Walls(walls), _) => Grid::from_walls(width, height, &walls),
            (CellValues::Numbers { ambiguity: Some(cause), .. }, None) => {
                return Err(to_file_error(cause));
            }
            (CellValues::Numbers { numbers, .. }, cells) => {
                Grid::from_numbers(width, height, numbers, cells)
            }
        };
        grid.map_err(|cause| ReadError::Grid { path: path.into(), cause })
    }
}

//! `wayline.Grid`

use std::path::PathBuf;

use numpy::{AllowTypeChange, PyArrayLike2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayline::grid::{self, Algorithm, Cell, Cells, Moves, PathOptions, Rectangle};

use crate::errors::exceptions;
use crate::executor;
use crate::keywords::{Keywords, parse_choice};
use crate::results::{self, Object};

/// On a grid with more cells than this, a search may be slow, so Ctrl-C can interrupt it.
const MAX_INLINE_CELLS: u64 = 1 << 21;

/// An obstacle grid or a cost raster, from a 2-D array or a file.
///
/// In an array of booleans, or of only 0 and 1, a true or 1 cell is a wall. Any other array holds
/// costs. `cells="walls"` or `"costs"` overrides this inference. NaN and masked cells are always
/// walls. `clearance` is the minimum distance in cells from a path to a wall.
#[pyclass(frozen, module = "wayline")]
pub struct Grid(grid::Grid);

#[pymethods]
impl Grid {
    #[new]
    #[pyo3(signature = (values, *, cells = None, clearance = None))]
    fn new(values: &Object<'_>, cells: Option<&str>, clearance: Option<f64>) -> PyResult<Self> {
        let py = values.py();
        let cells =
            cells.map(|name| parse_choice("cells", name, Cells::ALL, Cells::name)).transpose()?;
        let grid = if let Ok(path) = values.extract::<PathBuf>() {
            executor::run_inline(py, || grid::read_as(path, cells))?
        } else {
            let (array, is_boolean): (Object<'_>, bool) = py
                .import("wayline._points")?
                .call_method1("convert_raster", (values,))?
                .extract()?;
            let array = array.extract::<PyArrayLike2<'_, f64, AllowTypeChange>>()?;
            let ((height, width), numbers) =
                (array.as_array().dim(), array.as_array().iter().copied().collect());
            let cells = cells.or(is_boolean.then_some(Cells::Walls));
            executor::run_inline(py, || grid::Grid::from_numbers(width, height, numbers, cells))?
        };
        let grid_with_clearance =
            clearance.map(|radius| executor::run_inline(py, || grid.with_clearance(radius)));
        Ok(Self(grid_with_clearance.unwrap_or(Ok(grid))?))
    }

    /// The number of columns.
    #[getter]
    fn width(&self) -> u32 {
        self.0.width()
    }

    /// The number of rows.
    #[getter]
    fn height(&self) -> u32 {
        self.0.height()
    }

    /// Return the least-cost path from `start` to `end`. A cell is `(x, y)`: column, then row.
    ///
    /// `moves` is 8 or 4. `avoid` is one or more rectangles `(x1, y1, x2, y2)`, corners included.
    #[pyo3(signature = (start, end, **options))]
    fn path<'py>(
        &self,
        py: Python<'py>,
        start: [i64; 2],
        end: [i64; 2],
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let (mut keywords, mut options) = (Keywords::new(options), PathOptions::default());
        options = keywords
            .take_choice("moves", Moves::ALL, Moves::name)?
            .into_iter()
            .fold(options, PathOptions::moves);
        options = keywords
            .take_choice("algorithm", Algorithm::ALL, Algorithm::name)?
            .into_iter()
            .fold(options, PathOptions::algorithm);
        options = keywords
            .take("heuristic_weight")?
            .into_iter()
            .fold(options, PathOptions::heuristic_weight);
        options = keywords
            .take_list("avoid", extract_rectangle)?
            .into_iter()
            .fold(options, PathOptions::avoid);
        keywords.reject_remaining()?;

        let (grid, start, end) = (&self.0, convert_cell(start)?, convert_cell(end)?);
        let path = if u64::from(grid.width()) * u64::from(grid.height()) > MAX_INLINE_CELLS {
            executor::run_interruptible(py, |cancel_flag| {
                grid.path_with(start, end, &options.cancel(cancel_flag))
            })?
        } else {
            executor::run_inline(py, || grid.path_with(start, end, &options))?
        };
        results::convert_grid_path(py, &path)
    }

    fn __repr__(&self) -> String {
        format!("<wayline.Grid of {} by {}>", self.0.width(), self.0.height())
    }
}

fn convert_cell([x, y]: [i64; 2]) -> PyResult<Cell> {
    let cell = x.try_into().and_then(|x| Ok(Cell::new(x, y.try_into()?)));
    cell.map_err(|_| {
        exceptions::RequestError::new_err(format!(
            "({x}, {y}) is not a valid cell; columns and rows are indexed from 0"
        ))
    })
}

fn extract_rectangle(value: &Object<'_>) -> PyResult<Rectangle> {
    let corners = value
        .extract()
        .map_err(|_| pyo3::exceptions::PyTypeError::new_err("expected (x1, y1, x2, y2)"));
    let [x1, y1, x2, y2] = corners?;
    Ok(Rectangle::new(convert_cell([x1, y1])?, convert_cell([x2, y2])?))
}

//! A grid's cells and their costs.

use std::fmt;
use std::sync::Arc;

use strum::{IntoStaticStr, VariantArray};
use wayline_search::{Id, VertexId};

use crate::bit_matrix::BitMatrix;
use crate::limits::{MAX_CELLS, MAX_COST};
use crate::occupancy::OccupancyGrid;
use crate::scratch::ScratchPool;
use crate::{Cell, GridError, clearance};

/// How the numbers of a matrix are interpreted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Cells {
    /// 0 is an open cell that costs 1, and anything else is a wall.
    Walls,
    /// Each number is the cost of its cell.
    Costs,
}

impl Cells {
    /// All variants.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name used on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns [`Self::Walls`] if all `values` are 0, 1 or NaN and some are 0, and otherwise [`Self::Costs`].
    pub fn infer(values: &[f64]) -> Self {
        let is_binary =
            values.iter().all(|&value| (value == 0.0) | (value == 1.0) | value.is_nan());
        if is_binary && values.contains(&0.0) { Self::Walls } else { Self::Costs }
    }
}

/// An obstacle grid or a cost raster.
///
/// It is immutable, and any number of threads may search it concurrently. Clones share its memory.
#[derive(Clone)]
pub struct Grid {
    /// The cells that are not walls.
    non_wall_cells: Arc<OccupancyGrid>,
    /// The open cells: those that are neither walls nor within the clearance of one.
    pub(crate) occupancy: Arc<OccupancyGrid>,
    pub(crate) costs: Costs,
    pub(crate) scratch_pool: Arc<ScratchPool>,
}

/// The costs of the cells that are not walls.
#[derive(Clone)]
pub enum Costs {
    Uniform(f64),
    PerCell { costs: Arc<Vec<f64>>, min_cost: f64, typical_cost: f64 },
}

impl Grid {
    /// Creates an obstacle grid from `walls`, in row-major order. Every other cell costs 1.
    pub fn from_walls(width: usize, height: usize, walls: &[bool]) -> Result<Self, GridError> {
        validate_size(width, height)?;
        Ok(Self::new(
            build_bit_matrix(width, height, walls, |&is_wall| !is_wall)?,
            Costs::Uniform(1.0),
        ))
    }

    /// Creates a cost raster from `costs`, in row-major order. Each is an `f64`, or an `Option<f64>`
    /// with `None` for a wall.
    pub fn from_costs(
        width: usize,
        height: usize,
        costs: impl IntoIterator<Item: Into<Option<f64>>>,
    ) -> Result<Self, GridError> {
        validate_size(width, height)?;
        let validated_costs =
            costs.into_iter().enumerate().map(|(index, cost)| match cost.into() {
                // Keys are compared by their bits, so negative zero would sort incorrectly.
                Some(cost @ 0.0..=MAX_COST) => Ok(cost.abs()),
                Some(cost) => Err(GridError::InvalidCost {
                    cell: Cell::from_vertex(VertexId::from_index(index), width as u32),
                    cost,
                }),
                None => Ok(f64::NAN),
            });
        let costs: Vec<f64> = validated_costs.collect::<Result<_, _>>()?;
        Ok(Self::new(
            build_bit_matrix(width, height, &costs, |cost| !cost.is_nan())?,
            Costs::new(costs),
        ))
    }

    fn new(open_cells: BitMatrix, costs: Costs) -> Self {
        let occupancy = Arc::new(OccupancyGrid::new(open_cells));
        Self { non_wall_cells: occupancy.clone(), occupancy, costs, scratch_pool: Arc::default() }
    }

    /// Creates a grid from `numbers`, in row-major order, with NaN for a wall. `cells` says how they are
    /// interpreted, and defaults to the result of [`Cells::infer`].
    pub fn from_numbers(
        width: usize,
        height: usize,
        numbers: Vec<f64>,
        cells: Option<Cells>,
    ) -> Result<Self, GridError> {
        match cells.unwrap_or_else(|| Cells::infer(&numbers)) {
            Cells::Walls => Self::from_walls(
                width,
                height,
                &Vec::from_iter(numbers.iter().map(|&number| number != 0.0)),
            ),
            Cells::Costs => Self::from_costs(
                width,
                height,
                numbers.into_iter().map(|number| (!number.is_nan()).then_some(number)),
            ),
        }
    }

    /// Returns this grid for a circular robot: a cell is closed if its centre is within `radius` cells of
    /// a wall's centre. The grid's boundary is not a wall, and `radius` replaces any earlier clearance.
    ///
    /// This scans all cells, so reuse the result for further queries.
    pub fn with_clearance(&self, radius: f64) -> Result<Self, GridError> {
        let occupancy = match radius {
            0.0..1.0 => self.non_wall_cells.clone(),
            1.0..f64::INFINITY => {
                OccupancyGrid::new(clearance::compute_clear_cells(&self.non_wall_cells, radius))
                    .into()
            }
            _ => return Err(GridError::InvalidClearance(radius)),
        };
        Ok(Self { occupancy, scratch_pool: Arc::default(), ..self.clone() })
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.occupancy.rows.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.occupancy.rows.height
    }

    /// Whether all cells other than walls have the same cost.
    pub fn is_uniform(&self) -> bool {
        matches!(self.costs, Costs::Uniform(_))
    }

    /// Returns the cost of `cell`, or `None` if it is a wall or outside the grid.
    #[inline]
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        (self.contains(cell) && self.non_wall_cells.rows.is_open(cell)).then(|| match &self.costs {
            Costs::Uniform(cost) => *cost,
            Costs::PerCell { costs, .. } => costs[cell.to_vertex(self.width()).index()],
        })
    }

    /// Whether a path may enter `cell`: it is inside the grid, not a wall, and outside the clearance.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.contains(cell) && self.occupancy.rows.is_open(cell)
    }

    #[inline]
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width() && cell.y < self.height()
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (self.width(), self.height());
        f.debug_struct("Grid")
            .field("width", &width)
            .field("height", &height)
            .finish_non_exhaustive()
    }
}

impl Costs {
    /// Walls are NaN in `costs`, so every comparison ignores them.
    fn new(costs: Vec<f64>) -> Self {
        let (mut min_cost, mut max_cost, mut high_bits_sum, mut positive_count) =
            (MAX_COST, 0.0, 0, 0);
        for &cost in &costs {
            min_cost = if cost < min_cost { cost } else { min_cost };
            max_cost = if cost > max_cost { cost } else { max_cost };
            if cost > 0.0 {
                (high_bits_sum, positive_count) =
                    (high_bits_sum + (cost.to_bits() >> 32), positive_count + 1);
            }
        }
        if min_cost >= max_cost {
            return Self::Uniform(max_cost);
        }
        // The mean of the bits approximates the geometric mean, which is robust to outliers.
        Self::PerCell {
            costs: costs.into(),
            min_cost,
            typical_cost: f64::from_bits((high_bits_sum / positive_count) << 32),
        }
    }
}

fn validate_size(width: usize, height: usize) -> Result<(), GridError> {
    match width.checked_mul(height) {
        Some(1..=MAX_CELLS) => Ok(()),
        _ => Err(GridError::InvalidSize { width, height }),
    }
}

fn build_bit_matrix<T>(
    width: usize,
    height: usize,
    values: &[T],
    is_open: impl Fn(&T) -> bool,
) -> Result<BitMatrix, GridError> {
    if values.len() != width * height {
        return Err(GridError::ValueCountMismatch {
            cell_count: width * height,
            value_count: values.len(),
        });
    }
    let mut matrix = BitMatrix::new_closed(width as u32, height as u32);
    (0..).zip(values.chunks(width)).for_each(|(y, row)| matrix.set_row(y, row, &is_open));
    Ok(matrix)
}

//! The elevation of a raster at any position.

use std::ops::RangeInclusive;

use wayline_graph::LonLat;

use super::geotiff::GeoTiffCells;
use super::grid::Grid;

/// Other values mark voids, whether or not a file declares them, or are the deep sea floor.
const VALID_ELEVATIONS_M: RangeInclusive<f32> = -500.0..=9_000.0;
/// A void cell is filled from cells on opposite sides of it, up to this many cells away.
const MAX_VOID_RADIUS: usize = 100;
/// Roughness is measured over at least this distance, so that resampling a raster does not hide it.
const ROUGHNESS_SCALE_M: f64 = 30.0;

/// The value of a raster at a position.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The elevation in metres.
    pub elevation_m: f32,
    /// The mean magnitude of the second differences there, in metres. It is 0 on any plane, grows with
    /// noise and with rugged terrain, and is NaN beside a void or the border.
    pub roughness_m: f32,
    /// Whether it lies in a void or beyond the outermost cell centres, so that other data is better.
    pub is_estimate: bool,
}

pub enum Cells {
    Hgt(Vec<u8>),
    GeoTiff(Box<GeoTiffCells>),
}

/// An open raster.
pub struct Sampler {
    grid: Grid,
    cells: Cells,
    /// [`ROUGHNESS_SCALE_M`] in cells.
    roughness_stride: usize,
}

impl Sampler {
    pub(super) fn new(grid: Grid, cells: Cells) -> Self {
        let stride = (ROUGHNESS_SCALE_M / grid.get_cell_height_m()).round() as usize;
        Self { grid, cells, roughness_stride: stride.clamp(1, MAX_VOID_RADIUS * 10) }
    }

    /// The distance between two rows, in metres.
    pub fn get_resolution_m(&self) -> f64 {
        self.grid.get_cell_height_m()
    }

    /// Returns the bilinear interpolation at `position`, or `None` if the raster has no data there.
    pub fn sample(&mut self, position: LonLat) -> Result<Option<Sample>, String> {
        let Some(indices) = self.grid.locate(position) else { return Ok(None) };
        let first = [0, 1].map(|axis| (indices[axis] as usize).min(self.grid.size[axis] - 2));
        let [x, y] = [0, 1].map(|axis| (indices[axis] - first[axis] as f64) as f32);
        let mut is_estimate = !(0.0..=1.0).contains(&x) || !(0.0..=1.0).contains(&y);
        let corners = [
            ([0, 0], (1.0 - x) * (1.0 - y)),
            ([1, 0], x * (1.0 - y)),
            ([0, 1], (1.0 - x) * y),
            ([1, 1], x * y),
        ];
        let (mut sum_m, mut weight_sum) = (0.0, 0.0);
        for ([right, down], weight) in corners {
            let cell = [first[0] + right, first[1] + down];
            let mut elevation_m = self.get_cell(cell)?;
            if elevation_m.is_nan() {
                (elevation_m, is_estimate) = (self.fill_void(cell)?, true);
            }
            if !elevation_m.is_nan() {
                (sum_m, weight_sum) = (sum_m + elevation_m * weight, weight_sum + weight);
            }
        }
        // On a coast or at the border of the data, the valid corners must include about the nearest one.
        if weight_sum < 0.25 {
            return Ok(None);
        }
        let roughness_m = self.compute_roughness_m(first)?;
        Ok(Some(Sample { elevation_m: sum_m / weight_sum, roughness_m, is_estimate }))
    }

    /// Returns the elevation of `cell`, or NaN if it is a void or outside of the grid.
    #[inline]
    fn get_cell(&mut self, cell @ [column, row]: [usize; 2]) -> Result<f32, String> {
        let [width, height] = self.grid.size;
        let elevation_m = match &mut self.cells {
            _ if column >= width || row >= height => f32::NAN,
            Cells::Hgt(bytes) => {
                i16::from_be_bytes(bytes.as_chunks().0[row * width + column]).into()
            }
            Cells::GeoTiff(cells) => cells.get(cell)?,
        };
        Ok(if VALID_ELEVATIONS_M.contains(&elevation_m) { elevation_m } else { f32::NAN })
    }

    /// Returns the elevation that is `offset` cells from `cell` along `axis`.
    #[inline]
    fn get_neighbour(
        &mut self,
        mut cell: [usize; 2],
        axis: usize,
        offset: isize,
    ) -> Result<f32, String> {
        cell[axis] = cell[axis].wrapping_add_signed(offset);
        self.get_cell(cell)
    }

    fn compute_roughness_m(&mut self, cell: [usize; 2]) -> Result<f32, String> {
        let (centre_m, stride, mut sum_m) =
            (self.get_cell(cell)?, self.roughness_stride as isize, 0.0);
        for axis in 0..2 {
            let sides_m = self.get_neighbour(cell, axis, -stride)?
                + self.get_neighbour(cell, axis, stride)?;
            sum_m += (sides_m - 2.0 * centre_m).abs();
        }
        Ok(sum_m / 2.0)
    }

    /// Interpolates across the void at `cell`, along its row and its column. Returns NaN if neither has
    /// data on both sides.
    #[cold]
    fn fill_void(&mut self, cell: [usize; 2]) -> Result<f32, String> {
        let (mut sum_m, mut weight_sum) = (0.0, 0.0);
        for axis in 0..2 {
            if let Some(before) = self.find_valid_cell(cell, axis, -1)?
                && let Some(after) = self.find_valid_cell(cell, axis, 1)?
            {
                for (elevation_m, distance) in [before, after] {
                    (sum_m, weight_sum) =
                        (sum_m + elevation_m / distance, weight_sum + 1.0 / distance);
                }
            }
        }
        Ok(sum_m / weight_sum)
    }

    /// Returns the elevation of the nearest valid cell from `cell` in one direction, and its distance.
    fn find_valid_cell(
        &mut self,
        cell: [usize; 2],
        axis: usize,
        sign: isize,
    ) -> Result<Option<(f32, f32)>, String> {
        for distance in 1..=MAX_VOID_RADIUS as isize {
            let elevation_m = self.get_neighbour(cell, axis, sign * distance)?;
            if !elevation_m.is_nan() {
                return Ok(Some((elevation_m, distance as f32)));
            }
        }
        Ok(None)
    }
}

//! The position and the resolution of an isochrone's raster.

use std::ops::Range;

use geo::{LineString, Polygon};
use wayline_graph::{BoundingBox, Coord, EARTH_RADIUS_M, Edge, Roads};

use super::bitmap::{Bitmap, Cell};
use super::geometry::{self, FULL_CIRCLE, unwrap_longitude};
use super::outline::{Point, SUBCELL_SCALE};
use super::search::{EdgeRange, IsochroneSearch};

/// Cells per side of a square raster: for a town, and for a region. Road spacing is similar in both,
/// but in a region adjacent roads differ by a smaller fraction of the limit, so fewer cells suffice.
const CELLS_PER_SIDE: [f64; 2] = [1024.0, 384.0];
/// Subtracted from a region's cell size, so that the size is continuous between town and region.
const REGION_CELL_OFFSET_M: f64 = 28.0;
/// The maximum number of cells along the longer side of a raster.
const MAX_CELLS_PER_SIDE: f64 = 4096.0;
const MIN_CELL_M: f64 = 4.0;
/// A coarser cell is subdivided, so that the two banks of a river fall into different cells. The
/// sizes below count undivided cells.
const FINE_CELL_M: f64 = 32.0;
const MAX_SUBDIVISION: f64 = 4.0;
/// The radius of the morphological closing, which fills gaps up to twice as wide. The larger of
/// `(cells, metres)` applies.
const CLOSING_RADIUS: (f64, f64) = (4.0, 20.0);
/// Holes smaller than a square with this side are filled. The larger of `(cells, metres)` applies.
pub const MIN_HOLE_SIDE: (f64, f64) = (24.0, 150.0);
/// Cell sizes are multiples of this many [`Coord`] units, so that polygon vertices have six decimals.
const CELL_SIZE_MULTIPLE: i64 = 20;
/// Metres per [`Coord`] unit of latitude.
const METRES_PER_UNIT: f64 = EARTH_RADIUS_M * Coord::RADIANS_PER_UNIT;

/// Returns the larger of `cells` and `metres`, in cells of size `cell_m`.
fn to_cells((cells, metres): (f64, f64), cell_m: f64) -> f64 {
    cells.max(metres / cell_m)
}

/// The position and resolution of a raster. Pairs are `[east, north]`, and longitudes are unwrapped
/// across the antimeridian.
pub struct RasterExtent {
    /// The longitude of the isochrone's origin, in [`Coord`] units.
    centre_lon: i64,
    /// The south-west corner, in [`Coord`] units.
    origin: [i64; 2],
    /// The size of a cell, in [`Coord`] units.
    cell_size: [i64; 2],
    cells_per_unit: [f64; 2],
    pub size: Cell,
    pub cell_m: f64,
    /// The width that is added to each side of a road, in cells.
    pub margin: usize,
    /// The closing radius, in cells.
    pub radius: usize,
    /// The area of the smallest hole that has no unreached street, in cells.
    pub min_hole_cells: i64,
    /// The width of the empty border on each side, in cells.
    border: i32,
}

impl RasterExtent {
    pub fn from_search(roads: &Roads<'_>, search: &IsochroneSearch<'_>, limit: f64) -> Self {
        let centre = search.waypoint.location;
        let metres_per_unit =
            [METRES_PER_UNIT * centre.lat.to_radians().cos().max(0.01), METRES_PER_UNIT];
        let [min, max] = compute_bounds(roads, search, limit, metres_per_unit);
        let [width_m, height_m] =
            [0, 1].map(|axis| (max[axis] - min[axis]) as f64 * metres_per_unit[axis]);
        let [town_m, region_m] = CELLS_PER_SIDE.map(|side| (width_m * height_m).sqrt() / side);
        let coarse_cell_m = town_m
            .max(region_m - REGION_CELL_OFFSET_M)
            .max(width_m.max(height_m) / MAX_CELLS_PER_SIDE)
            .max(MIN_CELL_M);
        let subdivision = (coarse_cell_m / FINE_CELL_M).round().clamp(1.0, MAX_SUBDIVISION);
        let (cell_m, margin) = (coarse_cell_m / subdivision, subdivision as usize);
        let radius = (to_cells(CLOSING_RADIUS, coarse_cell_m) * subdivision).round() as usize;
        let border = (radius + margin) as i64 + 3;

        let cell_size = metres_per_unit
            .map(|unit_m| ((cell_m / unit_m) as i64 / CELL_SIZE_MULTIPLE + 1) * CELL_SIZE_MULTIPLE);
        // Align the grid so that the nearer antimeridian falls between two columns.
        let anchors = [FULL_CIRCLE / 2 * if centre.lon < 0.0 { -1 } else { 1 }, 0];
        let origin = [0, 1].map(|axis| {
            anchors[axis]
                + ((min[axis] - anchors[axis]).div_euclid(cell_size[axis]) - border)
                    * cell_size[axis]
        });
        Self {
            centre_lon: Coord::from_degrees(centre).lon.into(),
            origin,
            cell_size,
            cells_per_unit: cell_size.map(|step| 1.0 / step as f64),
            size: [0, 1]
                .map(|axis| ((max[axis] - origin[axis]) / cell_size[axis] + 1 + border) as i32),
            cell_m,
            margin,
            radius,
            min_hole_cells: (to_cells(MIN_HOLE_SIDE, coarse_cell_m) * subdivision).powi(2) as i64,
            border: border as i32,
        }
    }

    /// Converts `point` to fractional raster coordinates.
    #[inline(always)]
    pub fn project(&self, point: Coord) -> [f64; 2] {
        let east = unwrap_longitude(point.lon.into(), self.centre_lon) - self.origin[0];
        let north = i64::from(point.lat) - self.origin[1];
        [east as f64 * self.cells_per_unit[0], north as f64 * self.cells_per_unit[1]]
    }

    /// Returns the cell at `raster_point`, clamped to the drawable area.
    #[inline(always)]
    pub fn get_cell(&self, raster_point: [f64; 2]) -> Cell {
        let clamp_axis = |axis: usize| {
            (raster_point[axis] as i32).max(self.border - 1).min(self.size[axis] - self.border)
        };
        [clamp_axis(0), clamp_axis(1)]
    }

    /// Sets the cells along the polyline `points`, sampled at most one cell apart.
    #[inline]
    pub fn draw_polyline(&self, points: &[Coord], bitmap: &mut Bitmap) {
        let mut raster_points = points.iter().map(|&point| self.project(point));
        let Some(mut from) = raster_points.next() else { return };
        bitmap.set(self.get_cell(from));
        for to in raster_points {
            let [east, north] = [to[0] - from[0], to[1] - from[1]];
            let step_count = east.abs().max(north.abs()) as u32 + 1;
            for step in 1..step_count {
                let fraction = f64::from(step) / f64::from(step_count);
                bitmap.set(self.get_cell([from[0] + east * fraction, from[1] + north * fraction]));
            }
            bitmap.set(self.get_cell(to));
            from = to;
        }
    }

    /// Returns the columns and rows that have valid coordinates after `lon_shift` is subtracted from
    /// their longitudes.
    pub fn get_valid_window(&self, lon_shift: i64) -> [Range<i32>; 2] {
        let (half_circle, max_lat) = (FULL_CIRCLE / 2, i64::from(Coord::MAX_LAT));
        let lons = [
            lon_shift.max(self.centre_lon) - half_circle,
            lon_shift.min(self.centre_lon) + half_circle,
        ];
        [(0, lons), (1, [-max_lat, max_lat])].map(|(axis, [min, max])| {
            let to_cell_index = |units: i64| {
                ((units - self.origin[axis]) / self.cell_size[axis])
                    .clamp(0, self.size[axis].into())
            };
            to_cell_index(min + self.cell_size[axis] - 1) as i32..to_cell_index(max) as i32
        })
    }

    /// Returns the coordinates of a non-empty result of [`Self::get_valid_window`].
    pub fn to_bounding_box(
        &self,
        [columns, rows]: &[Range<i32>; 2],
        lon_shift: i64,
    ) -> BoundingBox {
        let to_coord = |cell: Cell| {
            let [lon, lat] =
                [0, 1].map(|axis| self.origin[axis] + i64::from(cell[axis]) * self.cell_size[axis]);
            Coord { lon: (lon - lon_shift) as i32, lat: lat as i32 }
        };
        BoundingBox {
            min: to_coord([columns.start, rows.start]),
            max: to_coord([columns.end, rows.end]),
        }
    }

    /// Converts `rings` from raster coordinates to degrees, subtracting `lon_shift` from the
    /// longitudes.
    pub fn to_polygon(&self, rings: &[Vec<Point>], lon_shift: i64) -> Polygon {
        let to_degrees = |point: &Point| {
            let [lon, lat] = [0, 1]
                .map(|axis| self.origin[axis] + point[axis] * self.cell_size[axis] / SUBCELL_SCALE);
            Coord { lon: (lon - lon_shift) as i32, lat: lat as i32 }.to_degrees()
        };
        let to_line_string = |ring: &Vec<Point>| LineString::from_iter(ring.iter().map(to_degrees));
        Polygon::new(to_line_string(&rings[0]), rings[1..].iter().map(to_line_string).collect())
    }
}

/// Returns the south-west and north-east corners of the bounding box of the roads within `limit`, in
/// [`Coord`] units.
fn compute_bounds(
    roads: &Roads<'_>,
    search: &IsochroneSearch<'_>,
    limit: f64,
    metres_per_unit: [f64; 2],
) -> [[i64; 2]; 2] {
    let centre = Coord::from_degrees(search.waypoint.location);
    let to_units =
        |point: Coord| [unwrap_longitude(point.lon.into(), centre.lon.into()), point.lat.into()];
    let (mut min, mut max, mut points) = (to_units(centre), to_units(centre), Vec::new());
    // `Coord` units per decimetre at the origin, doubled to allow for higher latitudes.
    let units_per_decimetre = metres_per_unit.map(|unit_m| (0.2 / unit_m) as i64 + 1);
    search.for_each_range(limit, |range: EdgeRange| {
        let Edge { ends, length, .. } = roads.edges[range.edge];
        let start = to_units(roads.junctions[ends[0]]);
        let may_extend_bounds = |axis: usize| {
            let max_offset = i64::from(length.0) * units_per_decimetre[axis];
            start[axis] - max_offset < min[axis] || start[axis] + max_offset > max[axis]
        };
        if may_extend_bounds(0) || may_extend_bounds(1) {
            geometry::get_range_points(roads, range, &mut points);
            for [east, north] in points.iter().copied().map(to_units) {
                min = [min[0].min(east), min[1].min(north)];
                max = [max[0].max(east), max[1].max(north)];
            }
        }
    });
    [min, max]
}

//! The position of a raster's cells on the Earth.

use std::fmt;

use wayline_graph::{BoundingBox, EARTH_RADIUS_M, LonLat};

/// The west, south, east and north bounds in degrees. Longitudes may exceed 180.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds(pub [f64; 4]);

impl Bounds {
    /// Whether the two overlap or touch.
    pub fn intersects(self, other: Self) -> bool {
        let ([west, south, east, north], [other_west, other_south, other_east, other_north]) =
            (self.0, other.0);
        let overlaps = |shift: f64| west + shift <= other_east && other_west <= east + shift;
        south <= other_north
            && other_south <= north
            && [0.0, -360.0, 360.0].into_iter().any(overlaps)
    }
}

impl From<BoundingBox> for Bounds {
    fn from(BoundingBox { min, max }: BoundingBox) -> Self {
        let (min, max) = (min.to_degrees(), max.to_degrees());
        Self([min.lon, min.lat, max.lon, max.lat])
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [west, south, east, north] = self.0;
        write!(f, "{west:.3},{south:.3} to {east:.3},{north:.3}")
    }
}

/// Each pair has the column's or longitude's value first.
#[derive(Clone, Copy)]
pub struct Grid {
    /// The centre of the first cell.
    pub origin: [f64; 2],
    /// The degrees from one cell to the next. The first is positive.
    pub step: [f64; 2],
    /// The number of cells, at least 2 each.
    pub size: [usize; 2],
}

impl Grid {
    pub fn get_bounds(&self) -> Bounds {
        let [[west, east], [first, last]] = [0, 1].map(|axis| {
            [-0.5, self.size[axis] as f64 - 0.5]
                .map(|index| self.origin[axis] + index * self.step[axis])
        });
        Bounds([west, first.min(last), east, first.max(last)])
    }

    pub fn get_cell_height_m(&self) -> f64 {
        self.step[1].abs().to_radians() * EARTH_RADIUS_M
    }

    /// Returns the fractional column and row of `position`, if a cell contains it.
    #[inline]
    pub fn locate(&self, position: LonLat) -> Option<[f64; 2]> {
        let from_west = position.lon - self.origin[0] + self.step[0] / 2.0;
        let from_west =
            if (0.0..360.0).contains(&from_west) { from_west } else { from_west.rem_euclid(360.0) };
        let indices =
            [from_west / self.step[0] - 0.5, (position.lat - self.origin[1]) / self.step[1]];
        let is_inside =
            |axis: usize| (-0.5..=self.size[axis] as f64 - 0.5).contains(&indices[axis]);
        (is_inside(0) && is_inside(1)).then_some(indices)
    }
}

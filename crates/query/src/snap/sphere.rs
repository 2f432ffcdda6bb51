//! Distances from one point of a sphere to boxes, points and great-circle arcs.
//!
//! They are valid at any latitude and across the antimeridian, and need no trigonometry at short range.

use wayline_graph::{BoundingBox, Coord, EARTH_RADIUS_M, LonLat};

/// A distance as the squared chord length on the unit sphere. It is cheap to compute, and monotonic in
/// the great-circle distance.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct SquaredChord(pub f64);

impl SquaredChord {
    pub const INFINITE: Self = Self(f64::INFINITY);

    pub fn from_metres(metres: f64) -> Self {
        let angle = metres / EARTH_RADIUS_M;
        if angle < std::f64::consts::PI {
            Self(2.0 * compute_sine_and_versine(angle).1)
        } else {
            Self::INFINITE
        }
    }

    pub fn to_metres(self) -> f64 {
        2.0 * (self.0.sqrt() / 2.0).min(1.0).asin() * EARTH_RADIUS_M
    }
}

/// The vector from the query point to a point on the unit sphere, in the query point's local frame.
#[derive(Clone, Copy, Debug)]
pub struct Offset {
    east: f64,
    north: f64,
    down: f64,
}

impl Offset {
    #[inline]
    pub fn to_squared_chord(self) -> SquaredChord {
        SquaredChord(self.east * self.east + self.north * self.north + self.down * self.down)
    }

    /// Returns whether `other` is within 1 mm, which is below the resolution of stored coordinates.
    pub fn coincides_with(self, other: Self) -> bool {
        self.get_vector_to(other).to_squared_chord().0 < (0.001 / EARTH_RADIUS_M).powi(2)
    }

    #[inline]
    fn get_vector_to(self, end: Self) -> Self {
        Self {
            east: end.east - self.east,
            north: end.north - self.north,
            down: end.down - self.down,
        }
    }

    /// Returns the point on the great-circle arc from `self` to `end` that is nearest to the query
    /// point.
    #[inline]
    pub fn find_nearest_on_arc(self, end: Self) -> Self {
        let chord = self.get_vector_to(end);
        let (squared_length, height) = (chord.to_squared_chord().0, 1.0 - self.down);
        // The ray from the sphere's centre through `self + fraction * chord` has its smallest angle to
        // the query point at `fraction = numerator / denominator`.
        let (numerator, denominator) = (
            height * squared_length / 2.0 - chord.down,
            squared_length * (height - chord.down / 2.0),
        );
        if numerator <= 0.0 || numerator >= denominator {
            return if chord.down < 0.0 { end } else { self };
        }
        let fraction = numerator / denominator;
        let radius = (1.0 - squared_length * fraction * (1.0 - fraction)).sqrt();
        Self {
            east: (self.east + fraction * chord.east) / radius,
            north: (self.north + fraction * chord.north) / radius,
            down: 1.0 - (height - fraction * chord.down) / radius,
        }
    }
}

/// The point from which distances are measured.
pub struct QueryPoint {
    /// The longitude and latitude are in the fixed-point units of a [`Coord`].
    lon: f64,
    lat: f64,
    sin_lat: f64,
    cos_lat: f64,
}

const FULL_CIRCLE: f64 = 2.0 * Coord::MAX_LON as f64;

impl QueryPoint {
    pub fn new(position: LonLat) -> Self {
        let (sin_lat, cos_lat) = position.lat.to_radians().sin_cos();
        Self {
            lon: position.lon * Coord::UNITS_PER_DEGREE,
            lat: position.lat * Coord::UNITS_PER_DEGREE,
            sin_lat,
            cos_lat,
        }
    }

    #[inline]
    pub fn compute_offset(&self, point: Coord) -> Offset {
        let (sin_east, versine_east) =
            compute_sine_and_versine((f64::from(point.lon) - self.lon) * Coord::RADIANS_PER_UNIT);
        let (sin_north, versine_north) =
            compute_sine_and_versine((f64::from(point.lat) - self.lat) * Coord::RADIANS_PER_UNIT);
        let cos_lat = self.cos_lat * (1.0 - versine_north) - self.sin_lat * sin_north;
        Offset {
            east: cos_lat * sin_east,
            north: sin_north + self.sin_lat * cos_lat * versine_east,
            down: versine_north + self.cos_lat * cos_lat * versine_east,
        }
    }

    /// The inverse of [`Self::compute_offset`].
    pub fn compute_position(&self, Offset { east, north, down }: Offset) -> Coord {
        let equatorial = (1.0 - down) * self.cos_lat - north * self.sin_lat;
        let polar = (1.0 - down) * self.sin_lat + north * self.cos_lat;
        let lon = self.lon / Coord::UNITS_PER_DEGREE + east.atan2(equatorial).to_degrees();
        let lat = polar.atan2((equatorial * equatorial + east * east).sqrt()).to_degrees();
        Coord::from_degrees(LonLat::new(
            if lon.abs() > 180.0 { lon - 360f64.copysign(lon) } else { lon },
            lat,
        ))
    }

    /// Returns a lower bound on the distance to any point of `bounds`, by the haversine formula. It
    /// needs no trigonometry, and is tight only at short range.
    #[inline(always)]
    pub fn compute_min_chord(&self, bounds: &BoundingBox) -> SquaredChord {
        let [lon_delta, lat_delta, max_lat_delta] = self.compute_angle_deltas(bounds);
        let min_cos_lat = fast_max(self.cos_lat - max_lat_delta, 0.0);
        let min_squared_chord = |angle: f64| angle * angle * (1.0 - angle * angle * (1.0 / 12.0));
        SquaredChord(
            min_squared_chord(lat_delta)
                + self.cos_lat * min_cos_lat * min_squared_chord(lon_delta),
        )
    }

    /// Like [`Self::compute_min_chord`], but tight at any distance.
    pub fn compute_min_chord_far(&self, bounds: &BoundingBox) -> SquaredChord {
        let [lon_delta, lat_delta, _] = self.compute_angle_deltas(bounds);
        let max_abs_lat = bounds.min.lat.abs().max(bounds.max.lat.abs());
        let min_cos_lat = (f64::from(max_abs_lat) * Coord::RADIANS_PER_UNIT).cos();
        let squared_chord = |angle: f64| 2.0 * compute_sine_and_versine(angle).1;
        SquaredChord(
            (squared_chord(lat_delta) + self.cos_lat * min_cos_lat * squared_chord(lon_delta))
                * (1.0 - 1e-14),
        )
    }

    /// Returns the minimum longitude difference, and the minimum and maximum latitude differences, to
    /// `bounds`, in radians.
    #[inline(always)]
    fn compute_angle_deltas(&self, BoundingBox { min, max }: &BoundingBox) -> [f64; 3] {
        let (south, north) = (f64::from(min.lat) - self.lat, self.lat - f64::from(max.lat));
        let (west, east) = (f64::from(min.lon) - self.lon, self.lon - f64::from(max.lon));
        let wrapped_delta = FULL_CIRCLE - fast_max(-west, -east);
        let lon_delta = -fast_max(-fast_max(west, east), -wrapped_delta);
        [
            fast_max(lon_delta, 0.0) * Coord::RADIANS_PER_UNIT,
            fast_max(fast_max(south, north), 0.0) * Coord::RADIANS_PER_UNIT,
            fast_max(-south, -north) * Coord::RADIANS_PER_UNIT,
        ]
    }
}

/// Returns the maximum without handling NaN. Unlike `f64::max`, this is one instruction.
#[inline(always)]
fn fast_max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Returns the sine of `angle` in radians, and one minus its cosine.
#[inline]
fn compute_sine_and_versine(angle: f64) -> (f64, f64) {
    let angle_squared = angle * angle;
    // Within 20 km, these terms of the Taylor series reach the full precision of `f64`.
    if angle_squared < 1e-5 {
        let sine =
            angle * (1.0 - angle_squared * (1.0 / 6.0) * (1.0 - angle_squared * (1.0 / 20.0)));
        return (
            sine,
            angle_squared
                * 0.5
                * (1.0 - angle_squared * (1.0 / 12.0) * (1.0 - angle_squared * (1.0 / 30.0))),
        );
    }
    let (sine, cosine) = (angle / 2.0).sin_cos();
    (2.0 * sine * cosine, 2.0 * sine * sine)
}

//! Geographic coordinates, distances, bearings and bounding boxes.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use geo::{Bearing, Distance, Haversine};

use crate::stored::Record;

/// The radius of the sphere on which all lengths are measured, in metres.
pub const EARTH_RADIUS_M: f64 = 6_371_008.8;

/// A position in WGS 84 degrees, longitude first as in GeoJSON.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LonLat {
    /// Degrees east, from -180 to 180.
    pub lon: f64,
    /// Degrees north, from -90 to 90.
    pub lat: f64,
}

impl LonLat {
    /// The position at `lon` degrees east and `lat` degrees north.
    pub const fn new(lon: f64, lat: f64) -> Self {
        Self { lon, lat }
    }

    /// Whether the longitude and the latitude are within their ranges.
    pub fn is_valid(self) -> bool {
        self.lon.abs() <= 180.0 && self.lat.abs() <= 90.0
    }

    /// The great-circle distance to `other`, in metres.
    #[inline]
    pub fn distance_m(self, other: Self) -> f64 {
        let (east, north) = (other.lon - self.lon, other.lat - self.lat);
        // Up to 0.01 degrees, the equirectangular approximation has a relative error of a few parts
        // per billion, and costs a quarter as much.
        if east.abs().max(north.abs()) > 0.01 {
            return Haversine.distance(geo::Point::from(self), geo::Point::from(other));
        }
        let east = east * (self.lat + north / 2.0).to_radians().cos();
        (east * east + north * north).sqrt().to_radians() * EARTH_RADIUS_M
    }

    /// Returns the point at `fraction` of the straight line in degrees to `other`, which may cross the
    /// antimeridian.
    #[inline]
    pub fn interpolate(self, other: Self, fraction: f64) -> Self {
        let wrap = |lon: f64| if lon.abs() > 180.0 { lon - 360f64.copysign(lon) } else { lon };
        Self::new(
            wrap(self.lon + wrap(other.lon - self.lon) * fraction),
            self.lat + (other.lat - self.lat) * fraction,
        )
    }

    /// The initial bearing of the great circle to `other`, in degrees clockwise from north.
    pub fn bearing(self, other: Self) -> f64 {
        Haversine.bearing(geo::Point::from(self), geo::Point::from(other))
    }
}

/// Returns the clockwise angle from `in_bearing` to `out_bearing`, from -180 to 180 degrees.
#[inline]
pub fn compute_turn_angle(in_bearing: f64, out_bearing: f64) -> f64 {
    // `rem_euclid` calls the C library, and most differences need no reduction.
    let angle = out_bearing - in_bearing + 180.0;
    let angle = if angle < 0.0 { angle + 360.0 } else { angle };
    (if (0.0..360.0).contains(&angle) { angle } else { angle.rem_euclid(360.0) }) - 180.0
}

impl fmt::Display for LonLat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `Debug` uses an exponent, where `Display` would write 1e300 with 301 digits.
        if self.lon.abs().max(self.lat.abs()) > 1e15 {
            return write!(f, "{:?},{:?}", self.lon, self.lat);
        }
        write!(f, "{},{}", self.lon, self.lat)
    }
}

impl From<(f64, f64)> for LonLat {
    fn from((lon, lat): (f64, f64)) -> Self {
        Self { lon, lat }
    }
}

impl From<geo::Point> for LonLat {
    fn from(point: geo::Point) -> Self {
        point.x_y().into()
    }
}

impl From<LonLat> for geo::Coord {
    fn from(LonLat { lon, lat }: LonLat) -> Self {
        Self { x: lon, y: lat }
    }
}

impl From<LonLat> for geo::Point {
    fn from(position: LonLat) -> Self {
        Self(position.into())
    }
}

/// A fixed-point position, in OSM's units of 1e-7 degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Coord {
    /// The longitude, in units of 1e-7 degrees.
    pub lon: i32,
    /// The latitude, in units of 1e-7 degrees.
    pub lat: i32,
}

impl Coord {
    /// The units in one degree.
    pub const UNITS_PER_DEGREE: f64 = 1e7;
    /// The radians in one unit.
    pub const RADIANS_PER_UNIT: f64 = std::f64::consts::PI / 180.0 / Self::UNITS_PER_DEGREE;
    /// The longitude of the antimeridian.
    pub const MAX_LON: i32 = 1_800_000_000;
    /// The latitude of the North Pole.
    pub const MAX_LAT: i32 = 900_000_000;

    /// Rounds a valid `position` to fixed point.
    pub fn from_degrees(position: LonLat) -> Self {
        let to_units = |degrees: f64| (degrees * Self::UNITS_PER_DEGREE).round() as i32;
        Self { lon: to_units(position.lon), lat: to_units(position.lat) }
    }

    /// The position in degrees.
    #[inline]
    pub fn to_degrees(self) -> LonLat {
        LonLat::new(
            f64::from(self.lon) / Self::UNITS_PER_DEGREE,
            f64::from(self.lat) / Self::UNITS_PER_DEGREE,
        )
    }

    /// Like [`LonLat::interpolate`].
    pub fn interpolate(self, other: Self, fraction: f64) -> Self {
        Self::from_degrees(self.to_degrees().interpolate(other.to_degrees(), fraction))
    }

    /// Returns the initial bearing of the polyline from `self` through `points`, in degrees
    /// clockwise from north: the bearing to the first point at least 10 m away, or else to the last
    /// point.
    #[inline]
    pub fn compute_initial_bearing(self, points: impl Iterator<Item = Self>) -> f64 {
        /// The first metres of a road often bend at the junction, and misrepresent its direction.
        const LOOK_AHEAD_M: f64 = 10.0;
        // `f32` is accurate to 0.0001 degrees, and its trigonometry is faster.
        let lon_scale = ((f64::from(self.lat) * Self::RADIANS_PER_UNIT) as f32).cos();
        let look_ahead_units = (LOOK_AHEAD_M / EARTH_RADIUS_M / Self::RADIANS_PER_UNIT) as f32;
        let (mut east, mut north) = (0.0, 0.0);
        let mut points = points.peekable();
        while let Some(point) = points.next() {
            // The planar approximation fails near a pole and across the antimeridian.
            if point.lon.abs_diff(self.lon) > Self::UNITS_PER_DEGREE as u32 / 100 {
                let (origin, target) = (self.to_degrees(), point.to_degrees());
                if points.peek().is_none() || origin.distance_m(target) >= LOOK_AHEAD_M {
                    return origin.bearing(target);
                }
                continue;
            }
            east = (point.lon - self.lon) as f32 * lon_scale;
            north = (point.lat - self.lat) as f32;
            if east * east + north * north >= look_ahead_units * look_ahead_units {
                break;
            }
        }
        let degrees = f64::from(east.atan2(north).to_degrees());
        if degrees < 0.0 { degrees + 360.0 } else { degrees }
    }

    /// Returns the Earth-centred Cartesian coordinates, in metres.
    pub fn to_cartesian(self) -> [f64; 3] {
        let (sin_lon, cos_lon) = (f64::from(self.lon) * Self::RADIANS_PER_UNIT).sin_cos();
        let (sin_lat, cos_lat) = (f64::from(self.lat) * Self::RADIANS_PER_UNIT).sin_cos();
        [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat].map(|axis| axis * EARTH_RADIUS_M)
    }

    /// Returns the chord length between two results of [`Self::to_cartesian`], in metres. It is a
    /// lower bound on the great-circle distance.
    #[inline]
    pub fn compute_chord_m(from: [f64; 3], to: [f64; 3]) -> f64 {
        from.iter().zip(to).map(|(from, to)| (from - to).powi(2)).sum::<f64>().sqrt()
    }

    /// Returns the length of the polyline through `points`, in metres.
    pub fn compute_length_m(points: impl IntoIterator<Item = Self>) -> f64 {
        let mut points = points.into_iter().map(Self::to_degrees);
        let Some(mut previous) = points.next() else { return 0.0 };
        points.map(|point| std::mem::replace(&mut previous, point).distance_m(point)).sum()
    }
}

/// An axis-aligned bounding box. It does not wrap around the antimeridian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct BoundingBox {
    /// The south-west corner.
    pub min: Coord,
    /// The north-east corner.
    pub max: Coord,
}

impl Record for BoundingBox {}

impl BoundingBox {
    /// The empty box, which is the identity of [`Self::union`].
    pub const EMPTY: Self = Self {
        min: Coord { lon: i32::MAX, lat: i32::MAX },
        max: Coord { lon: i32::MIN, lat: i32::MIN },
    };

    /// Returns the box that contains only `point`.
    pub fn from_point(point: Coord) -> Self {
        Self { min: point, max: point }
    }

    /// Returns the smallest box that contains `points`.
    pub fn from_points(points: impl IntoIterator<Item = Coord>) -> Self {
        points.into_iter().map(Self::from_point).fold(Self::EMPTY, Self::union)
    }

    /// Returns the box with these west, south, east and north bounds, in degrees.
    pub fn from_degrees([west, south, east, north]: [f64; 4]) -> Self {
        let [min, max] =
            [(west, south), (east, north)].map(|corner| Coord::from_degrees(corner.into()));
        Self { min, max }
    }

    /// Returns the west, south, east and north bounds, in degrees.
    pub fn to_degrees(self) -> [f64; 4] {
        let (min, max) = (self.min.to_degrees(), self.max.to_degrees());
        [min.lon, min.lat, max.lon, max.lat]
    }

    /// Whether the boxes overlap or touch.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        (self.min.lon <= other.max.lon && other.min.lon <= self.max.lon)
            && (self.min.lat <= other.max.lat && other.min.lat <= self.max.lat)
    }

    /// Returns the smallest box that contains both boxes.
    pub fn union(self, other: Self) -> Self {
        let combine_corners = |a: Coord, b: Coord, select: fn(i32, i32) -> i32| Coord {
            lon: select(a.lon, b.lon),
            lat: select(a.lat, b.lat),
        };
        Self {
            min: combine_corners(self.min, other.min, i32::min),
            max: combine_corners(self.max, other.max, i32::max),
        }
    }
}

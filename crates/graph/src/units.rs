//! Fixed-point durations and distances, whose sums do not depend on the order of addition.

use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};
use wayline_search::define_units;

define_units! {
    /// A duration in hundredths of a second.
    Centiseconds,
    /// A length in tenths of a metre.
    Decimetres,
}

impl Centiseconds {
    /// Rounds `seconds` to the nearest centisecond.
    pub fn from_seconds(seconds: f64) -> Self {
        Self(100).scale_by(seconds)
    }

    /// The duration in seconds.
    #[inline]
    pub fn seconds(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

impl Decimetres {
    /// Rounds `metres` to the nearest decimetre.
    pub fn from_metres(metres: f64) -> Self {
        Self(10).scale_by(metres)
    }

    /// The length in metres.
    #[inline]
    pub fn metres(self) -> f64 {
        f64::from(self.0) / 10.0
    }
}

/// The duration and distance of an edge or a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct DurationDistance {
    /// The duration, including turn delays and waits.
    pub duration: Centiseconds,
    /// The distance.
    pub distance: Decimetres,
}

impl DurationDistance {
    /// Zero duration and zero distance.
    pub const ZERO: Self = Self { duration: Centiseconds::ZERO, distance: Decimetres::ZERO };

    /// Returns `duration` with zero distance.
    #[inline]
    pub fn from_duration(duration: Centiseconds) -> Self {
        Self { duration, distance: Decimetres::ZERO }
    }

    /// Multiplies the duration and the distance by `factor`.
    #[inline]
    pub fn scale_by(self, factor: f64) -> Self {
        Self { duration: self.duration.scale_by(factor), distance: self.distance.scale_by(factor) }
    }

    /// Whether the duration or the distance has overflowed.
    #[inline]
    pub fn has_overflow(self) -> bool {
        self.duration >= Centiseconds::OVERFLOW || self.distance >= Decimetres::OVERFLOW
    }
}

impl Add for DurationDistance {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { duration: self.duration + other.duration, distance: self.distance + other.distance }
    }
}

impl Sub for DurationDistance {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { duration: self.duration - other.duration, distance: self.distance - other.distance }
    }
}

//! Conversion between the integers that searches sum and the floating-point values of the API.

use bincode::{Decode, Encode};

use crate::{Centiseconds, Cost, DurationDistance};

/// The fixed-point scale of [`Cost`].
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Scale {
    /// The cost units in one second, one metre or a weight of 1.
    pub cost_units_per_value: f64,
    /// Set if some weights are not whole numbers of cost units. All weights are then rounded up,
    /// and the rounding error is counted in this many subdivisions of a unit.
    pub error_resolution: Option<f64>,
}

impl Scale {
    /// Returns a scale with no rounding error, and `cost_units_per_value` units for a value of 1.
    pub const fn exact(cost_units_per_value: f64) -> Self {
        Self { cost_units_per_value, error_resolution: None }
    }

    /// Converts an edge's `weight` to a cost.
    #[inline]
    pub fn to_cost(self, weight: f64) -> Cost {
        let cost_units = weight * self.cost_units_per_value;
        Cost::from_saturating(if self.error_resolution.is_some() {
            cost_units.ceil()
        } else {
            cost_units + 0.5
        } as u64)
    }

    /// Returns the amount by which [`Self::to_cost`] rounds `weight` up. A weighted network has no
    /// durations, so the error is stored as the duration of a [`DurationDistance`], and is summed
    /// along every path in the same way.
    pub fn get_rounding_error(self, weight: f64) -> Centiseconds {
        let rounding_error = f64::from(self.to_cost(weight).0) - weight * self.cost_units_per_value;
        Centiseconds(
            self.error_resolution
                .map_or(0, |resolution| (rounding_error * resolution).round() as u32),
        )
    }

    /// Converts `cost_units` to seconds, metres or weight.
    #[inline]
    pub fn to_f64(self, cost_units: impl Into<f64>) -> f64 {
        cost_units.into() / self.cost_units_per_value
    }
}

/// Converts a map's integer path totals to user-facing units. A quantity that the map lacks is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UnitConverter {
    pub(crate) scale: Scale,
    pub(crate) has_durations: bool,
    pub(crate) has_coordinates: bool,
}

impl UnitConverter {
    /// Returns the distance in metres.
    #[inline]
    pub fn to_distance_m(self, duration_distance: DurationDistance) -> f64 {
        if self.has_coordinates { duration_distance.distance.metres() } else { f64::NAN }
    }

    /// Returns the duration in seconds.
    #[inline]
    pub fn to_duration_s(self, duration_distance: DurationDistance) -> f64 {
        if self.has_durations { duration_distance.duration.seconds() } else { f64::NAN }
    }

    /// Whether the distance, or the duration if the map has durations, has overflowed.
    #[inline]
    pub fn has_overflow(self, duration_distance: DurationDistance) -> bool {
        if self.has_durations {
            duration_distance
        } else {
            DurationDistance { duration: Centiseconds::ZERO, ..duration_distance }
        }
        .has_overflow()
    }

    /// Converts a path's `cost` to seconds, metres or weight, and subtracts its rounding error.
    #[inline]
    pub fn to_cost_f64(self, cost: Cost, duration_distance: DurationDistance) -> f64 {
        let rounding_error = self
            .scale
            .error_resolution
            .map_or(0.0, |resolution| f64::from(duration_distance.duration.0) / resolution);
        self.scale.to_f64((f64::from(cost.0) - rounding_error).max(0.0))
    }
}

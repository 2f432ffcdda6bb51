//! Floating-point costs, for rasters whose costs span more orders of magnitude than an integer can.

use std::ops::Add;

use bytemuck::Zeroable;

/// The bits of a non-negative `f64`, which sort in the same order as its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Zeroable)]
pub struct FloatCost(pub u64);

impl FloatCost {
    /// Wraps `value`, which must be finite and not negative.
    #[inline]
    pub fn new(value: f64) -> Self {
        debug_assert!(value.is_finite() && value.is_sign_positive());
        Self(value.to_bits())
    }

    /// The cost as a number.
    #[inline]
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl Add for FloatCost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.to_f64() + other.to_f64())
    }
}

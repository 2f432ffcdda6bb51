//! Integer costs, whose sums do not depend on their order.

use crate::ids::VertexId;

/// Defines 32-bit quantities with saturating arithmetic.
#[macro_export]
macro_rules! define_units {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        ///
        /// Addition saturates at [`Self::OVERFLOW`], and subtraction at zero.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// Zero.
            pub const ZERO: Self = Self(0);
            /// Represents every value that is too large to store.
            pub const OVERFLOW: Self = Self(u32::MAX - 1);

            /// `units`, saturated to [`Self::OVERFLOW`].
            #[inline]
            pub fn from_saturating(units: u64) -> Self {
                Self(units.min(Self::OVERFLOW.0.into()) as u32)
            }

            /// This value times `factor`, rounded to the nearest unit.
            #[inline]
            pub fn scale_by(self, factor: f64) -> Self {
                Self::from_saturating((f64::from(self.0) * factor + 0.5) as u64)
            }
        }

        impl std::ops::Add for $name {
            type Output = Self;

            #[inline]
            fn add(self, other: Self) -> Self {
                Self::from_saturating(u64::from(self.0) + u64::from(other.0))
            }
        }

        impl std::ops::AddAssign for $name {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl std::ops::Sub for $name {
            type Output = Self;

            #[inline]
            fn sub(self, other: Self) -> Self {
                Self(self.0.saturating_sub(other.0))
            }
        }
    )*};
}

define_units! {
    /// The quantity that a search minimises, in the graph's integer unit.
    Cost,
}

impl Cost {
    /// The cost of a vertex that no path reaches. No sum has this value.
    pub const UNREACHED: Self = Self(u32::MAX);

    /// Returns `self - part`, or [`Self::OVERFLOW`] if `self` is [`Self::OVERFLOW`].
    #[inline]
    pub fn subtract_unless_overflow(self, part: Self) -> Self {
        if self == Self::OVERFLOW { self } else { self - part }
    }
}

/// An entry of a vertex's adjacency list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Arc {
    /// The vertex that the arc leads to.
    pub head: VertexId,
    /// The cost of traversing the arc.
    pub cost: Cost,
}

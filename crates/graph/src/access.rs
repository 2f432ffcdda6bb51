//! Levels of access, and the penalty for entering a more restricted one.

use crate::Cost;

/// The access level of a road or a node, from least to most restricted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    /// Open to all traffic.
    #[default]
    Open,
    /// Open, but time-restricted or discouraged: a short detour is preferred.
    Discouraged,
    /// Open only to routes that start or end there.
    Destination,
    /// Open only with the owner's permission. Used only if no other road reaches an endpoint.
    Private,
    /// Closed to all traffic.
    Closed,
}

impl Access {
    /// The penalty for entering a destination-only road. That for a private one is a multiple of it.
    pub const DESTINATION_PENALTY: Cost = Cost(10_000_000);

    /// The value of OSM's `access` key for this level.
    pub fn name(self) -> &'static str {
        ["yes", "discouraged", "destination", "private", "no"][self as usize]
    }

    /// Returns the level with the discriminant `byte`.
    #[inline]
    pub fn from_byte(byte: u8) -> Self {
        let levels = [Self::Open, Self::Discouraged, Self::Destination, Self::Private];
        levels.get(usize::from(byte)).copied().unwrap_or(Self::Closed)
    }

    /// Returns the penalty for moving from a road with this access level onto one with `next`.
    ///
    /// It is charged once on entry, regardless of the distance travelled afterwards, and exceeds
    /// any real detour: 10,000,000 is 28 hours or 1,000 km. So a restricted road is never used by
    /// through traffic, but is always a valid endpoint.
    #[inline]
    pub fn get_entry_penalty(self, next: Self) -> Cost {
        match next {
            _ if next <= self => Cost::ZERO,
            Self::Open | Self::Discouraged => Cost(30_000),
            Self::Destination => Self::DESTINATION_PENALTY,
            Self::Private | Self::Closed => Cost(3 * Self::DESTINATION_PENALTY.0),
        }
    }
}

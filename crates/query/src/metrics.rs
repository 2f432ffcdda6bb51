//! The totals of a route, in integer units.

use wayline_graph::{Cost, DurationDistance, Network, PathMetrics};

use crate::QueryError;

/// The cost, duration and distance of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
pub struct RouteMetrics {
    pub cost: Cost,
    pub duration_distance: DurationDistance,
}

impl RouteMetrics {
    pub const NO_ROUTE: Self =
        Self { cost: Cost::UNREACHED, duration_distance: DurationDistance::ZERO };

    #[inline]
    pub fn from_path_metrics(network: &Network<'_>, metrics: PathMetrics) -> Self {
        Self {
            cost: metrics.cost,
            duration_distance: metrics.to_duration_distance(network.metadata.metric),
        }
    }

    #[inline]
    pub fn is_route(&self) -> bool {
        self.cost != Cost::UNREACHED
    }

    /// Fails with [`QueryError::Overflow`] if the cost, duration or distance has overflowed.
    #[inline]
    pub fn check_overflow(&self) -> Result<(), QueryError> {
        let has_overflow = self.is_route()
            && (self.cost == Cost::OVERFLOW || self.duration_distance.has_overflow());
        if has_overflow { Err(QueryError::Overflow) } else { Ok(()) }
    }
}

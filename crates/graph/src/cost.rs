//! The cost formula: the metric, plus penalties that are not part of any duration or distance.

use std::ops::Add;

use bincode::{Decode, Encode};
use bytemuck::{Pod, Zeroable};
use strum::IntoStaticStr;

use crate::{Centiseconds, Cost, Decimetres, DurationDistance, Scale};

/// The cost of a U-turn under the distance metric, in decimetres. It would otherwise be zero.
const U_TURN_DISTANCE_COST: Cost = Cost(500);

/// The quantity that the routes of a map minimise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Metric {
    /// The fastest route, weighted by the profile's road preferences.
    #[default]
    Time,
    /// The shortest route.
    Distance,
    /// The minimum sum of weights. Maps built from an edge list, and only those, use this metric.
    Weight,
}

impl Metric {
    /// `time`, `distance` or `weight`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

// These are not methods, because `Metric` is public API and they are not.

/// Returns the cost scale under `metric` of a network without explicit weights.
pub fn get_metric_scale(metric: Metric) -> Scale {
    Scale::exact(if metric == Metric::Time { 100.0 } else { 10.0 })
}

/// Returns the cost of a turn with this `delay`.
#[inline]
pub fn compute_turn_cost(metric: Metric, delay: Centiseconds, is_u_turn: bool) -> Cost {
    match metric {
        Metric::Time => Cost(delay.0),
        Metric::Distance if is_u_turn => U_TURN_DISTANCE_COST,
        Metric::Distance | Metric::Weight => Cost::ZERO,
    }
}

/// A cost and a [`DurationDistance`], in a form that bit-packs well: the cost is the metric's value
/// plus a penalty, and the penalty is usually zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct PathMetrics {
    /// The cost, including `penalty`.
    pub cost: Cost,
    /// The cost minus the metric's value, modulo 2^32 because a rule may lower a cost. Under
    /// [`Metric::Weight`], the [rounding error](Scale::get_rounding_error).
    pub penalty: u32,
    /// The duration under [`Metric::Distance`], and otherwise the distance.
    pub secondary_metric: u32,
}

impl PathMetrics {
    /// Packs the `cost`, duration and distance of a path.
    #[inline]
    pub fn new(
        metric: Metric,
        cost: Cost,
        DurationDistance { duration, distance }: DurationDistance,
    ) -> Self {
        let (penalty, secondary_metric) = match metric {
            Metric::Time => (cost.0.wrapping_sub(duration.0), distance.0),
            Metric::Distance => (cost.0.wrapping_sub(distance.0), duration.0),
            Metric::Weight => (duration.0, distance.0),
        };
        Self { cost, penalty, secondary_metric }
    }

    /// Unpacks the duration and the distance.
    #[inline]
    pub fn to_duration_distance(self, metric: Metric) -> DurationDistance {
        let primary_metric = self.cost.0.wrapping_sub(self.penalty);
        let (duration, distance) = match metric {
            Metric::Time => (primary_metric, self.secondary_metric),
            Metric::Distance => (self.secondary_metric, primary_metric),
            Metric::Weight => (self.penalty, self.secondary_metric),
        };
        DurationDistance { duration: Centiseconds(duration), distance: Decimetres(distance) }
    }
}

impl Add for PathMetrics {
    type Output = Self;

    #[inline]
    fn add(self, next: Self) -> Self {
        let secondary_metric = (Cost(self.secondary_metric) + Cost(next.secondary_metric)).0;
        let penalty = self.penalty.wrapping_add(next.penalty);
        Self { cost: self.cost + next.cost, penalty, secondary_metric }
    }
}

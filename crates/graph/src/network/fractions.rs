//! Converts between fractions of an edge's length, duration and cost. They differ where current speeds
//! or slopes vary along the edge.

use smallvec::SmallVec;

use crate::{DirectedEdge, Elevations, Metric, Network};

impl Network<'_> {
    /// Whether the speed may vary along `edge`.
    #[inline]
    pub fn has_varying_speed(&self, edge: DirectedEdge) -> bool {
        !self.speeds.get_segments(edge).is_empty()
            || self.roads.elevations.is_some() && !self.speeds.contains(edge)
    }

    /// Returns the fraction of the profile's duration of `edge` that the first `length_fraction` of it takes,
    /// whatever its current speeds.
    pub fn to_profile_duration_fraction(&self, edge: DirectedEdge, length_fraction: f64) -> f64 {
        interpolate_fraction(&self.list_interval_amounts(edge), length_fraction, |amounts| amounts)
    }

    /// Returns the fraction of the duration of `edge` that the first `length_fraction` of it takes.
    #[inline]
    pub fn to_duration_fraction(&self, edge: DirectedEdge, length_fraction: f64) -> f64 {
        self.convert_fraction(edge, length_fraction, |amounts| amounts)
    }

    /// The inverse of [`Self::to_duration_fraction`].
    pub fn to_length_fraction(&self, edge: DirectedEdge, duration_fraction: f64) -> f64 {
        self.convert_fraction(edge, duration_fraction, |[length, duration]| [duration, length])
    }

    /// Returns the fraction of the cost of `edge` that lies in the first `length_fraction` of it.
    #[inline]
    pub fn to_cost_fraction(&self, edge: DirectedEdge, length_fraction: f64) -> f64 {
        let duration_fraction = self.to_duration_fraction(edge, length_fraction);
        if duration_fraction == length_fraction {
            return length_fraction;
        }
        let weight = self.get_duration_cost_fraction(edge);
        weight * duration_fraction + (1.0 - weight) * length_fraction
    }

    /// Returns the fraction of the cost of `edge` that is proportional to its duration. The rest is
    /// proportional to its length.
    pub fn get_duration_cost_fraction(&self, edge: DirectedEdge) -> f64 {
        if self.metadata.metric != Metric::Time {
            return 0.0;
        }
        let length = f64::from(self.roads.edges[edge.edge()].length.0);
        let cost = f64::from(self.get_travel_cost(edge).0.max(1));
        (1.0 - length * self.weights.cost_per_decimetre / cost).max(0.0)
    }

    /// `select` turns the length and the duration of a part of `edge` into an input and an output.
    #[inline]
    fn convert_fraction(
        &self,
        edge: DirectedEdge,
        fraction: f64,
        select: fn([f64; 2]) -> [f64; 2],
    ) -> f64 {
        if fraction <= 0.0 || fraction >= 1.0 || !self.has_varying_speed(edge) {
            return fraction;
        }
        let amounts = match self.speeds.get_segments(edge) {
            [] => self.list_interval_amounts(edge),
            segments => segments
                .iter()
                .map(|segment| [segment.length_m.into(), segment.duration_s.into()])
                .collect(),
        };
        interpolate_fraction(&amounts, fraction, select)
    }

    /// Returns the relative length and duration of each interval of `edge`, or none if they are equal.
    fn list_interval_amounts(&self, edge: DirectedEdge) -> SmallVec<[[f64; 2]; 16]> {
        if self.roads.elevations.is_none()
            || Elevations::count_inner_samples(&self.roads.edges[edge.edge()]) == 0
        {
            return SmallVec::new();
        }
        let paces = &self.weights.interval_paces;
        let paces = paces
            .iter()
            .skip(paces.partition_point(|interval| interval.edge < edge))
            .take_while(|interval| interval.edge == edge);
        let mut amounts = SmallVec::from_iter(paces.map(|interval| [1.0, interval.pace.into()]));
        let model = self.weights.get_attributes(edge).slope_model;
        if amounts.is_empty()
            && model.is_active()
            && let Some(profile) = self.roads.get_elevation_profile(edge)
        {
            amounts.extend(
                profile.iter_slopes().map(|slope| [1.0, model.compute_speed_factor(slope).recip()]),
            );
        }
        amounts
    }
}

/// Converts a `fraction` of the total input into a fraction of the total output, by piecewise linear
/// interpolation. `select` gives the `[input, output]` of each of `pieces`.
fn interpolate_fraction(
    pieces: &[[f64; 2]],
    fraction: f64,
    select: fn([f64; 2]) -> [f64; 2],
) -> f64 {
    let amounts = pieces.iter().copied().map(select);
    let totals =
        amounts.clone().fold([0.0; 2], |sum, amount| [sum[0] + amount[0], sum[1] + amount[1]]);
    if totals.contains(&0.0) {
        return fraction;
    }
    let (mut remaining, mut converted) = (fraction * totals[0], 0.0);
    for [input, output] in amounts {
        if remaining < input {
            return (converted + output * remaining / input) / totals[1];
        }
        (remaining, converted) = (remaining - input, converted + output);
    }
    1.0
}

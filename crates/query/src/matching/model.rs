//! The hidden Markov model: emission and transition scores, and their parameters for one trace.
//!
//! A *score* is a negative log-likelihood. The emission score of a point is that of a normal error in
//! its distance from the road, and the score of a transition is proportional to its cost. Costs are
//! additive along a path, so one search from all candidates of a point finds the best transition to
//! each candidate of the next.

use super::transitions::TransitionRouter;
use wayline_graph::{LonLat, Mode};

use super::stay_points::{self, StayPoint};
use super::{MatchOptions, TracePoint};

/// The base score of skipping a point as an outlier.
const BASE_OUTLIER_SCORE: f64 = 10.0;
/// The beam width: how far a state's score may exceed the best before it is pruned. Dense points can
/// favour a wrong road for a long run, while sparse points are scored almost independently.
const DENSE_BEAM_WIDTH: f64 = 18.0;
const SPARSE_BEAM_WIDTH: f64 = 6.0;
/// The median point spacing from which a trace counts as sparse.
const MIN_SPARSE_SPACING_M: f64 = 250.0;
/// The candidate search radius in standard deviations. At this distance, the emission score is about
/// that of an outlier.
const SEARCH_RADIUS_STD_DEVS: f64 = 4.5;
/// The minimum and maximum candidate search radius.
const SEARCH_RADIUS_RANGE_M: [f64; 2] = [25.0, 500.0];
/// The minimum standard deviation: even with a perfect receiver, a vehicle is about this far from its
/// road's mapped line.
const MIN_STD_DEV_M: f64 = 4.0;
/// The number of points sampled to estimate the accuracy.
const ACCURACY_SAMPLE_SIZE: usize = 24;
/// The minimum and maximum estimated accuracy.
const ACCURACY_RANGE_M: [f64; 2] = [5.0, 50.0];
/// An interval is a gap if it exceeds both this many seconds and `MIN_GAP_INTERVALS` median
/// intervals.
const MIN_GAP_S: f64 = 60.0;
const MIN_GAP_INTERVALS: f64 = 10.0;
/// A transition is at most this many times the straight-line distance, plus `MAX_DETOUR_EXTRA_M`.
const MAX_DETOUR_FACTOR: f64 = 3.0;
const MAX_DETOUR_EXTRA_M: f64 = 2_000.0;

/// The model parameters for one trace. A `point` argument is an index into `stay_points`.
pub struct Model<'a> {
    pub trace: &'a [TracePoint],
    pub stay_points: Vec<StayPoint>,
    /// The transition cost, in metres, that has a score of 1.
    pub scale_m: f64,
    /// The score of skipping a point as an outlier.
    pub outlier_score: f64,
    /// The score of a U-turn between two junctions.
    pub u_turn_score: f64,
    /// A state whose score exceeds the best by more than this is pruned.
    pub beam_width: f64,
    accuracy_m: f64,
    max_speed_m_s: f64,
    /// The resolution of the timestamps, in seconds.
    time_resolution_s: f64,
    /// For each trace point, the longest interval before it that is not a gap, in seconds.
    gap_thresholds_s: Vec<f64>,
}

impl<'a> Model<'a> {
    pub fn new(
        trace: &'a [TracePoint],
        options: &MatchOptions,
        mode: Mode,
        router: &TransitionRouter<'_>,
    ) -> Self {
        let get_interval_s =
            |point: usize| Some(trace.get(point)?.time_s? - trace[point.checked_sub(1)?].time_s?);
        let iter_intervals = || (1..trace.len()).filter_map(get_interval_s);
        let median_interval_s =
            compute_quantile(iter_intervals().filter(|&seconds| seconds > 0.0), 0.5)
                .unwrap_or(f64::INFINITY);
        let accuracy_m = options.accuracy_m.unwrap_or_else(|| estimate_accuracy_m(trace, router));
        let accuracies = trace.iter().map(|point| point.accuracy_m.unwrap_or(accuracy_m));

        let get_gap_threshold_s = |point: usize| {
            // A logger may lower its sampling rate for part of a trace.
            let sides = [point.saturating_sub(3)..point, point + 1..point + 4];
            let local_medians = sides
                .into_iter()
                .filter_map(|side| compute_quantile(side.filter_map(get_interval_s), 0.5));
            let typical_interval_s = local_medians.fold(median_interval_s, f64::max);
            if options.ignores_gaps {
                f64::INFINITY
            } else {
                MIN_GAP_S.max(MIN_GAP_INTERVALS * typical_interval_s)
            }
        };
        let gap_thresholds_s = Vec::from_iter((0..trace.len()).map(get_gap_threshold_s));
        let is_after_gap =
            |point| get_interval_s(point).is_some_and(|seconds| seconds > gap_thresholds_s[point]);
        let stay_points = stay_points::find_stay_points(
            trace,
            |point| get_point_std_dev_m(&trace[point], accuracy_m),
            is_after_gap,
        );
        let spacings =
            stay_points.windows(2).map(|pair| pair[0].position.distance_m(pair[1].position));
        let spacing_m =
            compute_quantile(spacings.filter(|&metres| metres > 0.0), 0.5).unwrap_or(0.0);

        // The sparser and less accurate the trace, the smaller the penalty for a detour.
        let scale_m =
            8.0 + compute_quantile(accuracies, 0.5).unwrap_or(0.0) / 2.0 + spacing_m / 10.0;
        let (max_speed_m_s, u_turn_score) = match mode {
            Mode::Car => (70.0, 12.0),
            Mode::Bike => (30.0, 8.0),
            Mode::Foot => (15.0, 6.0),
        };
        Self {
            trace,
            stay_points,
            scale_m,
            // Skipping the far end of a real out-and-back trip saves its transition cost, so offset
            // that saving.
            outlier_score: BASE_OUTLIER_SCORE + 2.0 * spacing_m / scale_m,
            u_turn_score,
            beam_width: if spacing_m < MIN_SPARSE_SPACING_M {
                DENSE_BEAM_WIDTH
            } else {
                SPARSE_BEAM_WIDTH
            },
            accuracy_m,
            max_speed_m_s,
            // Equal timestamps mean that the clock resolution is coarser than the sampling interval.
            time_resolution_s: if iter_intervals().any(|seconds| seconds == 0.0) {
                median_interval_s
            } else {
                1.0
            },
            gap_thresholds_s,
        }
    }

    /// Returns the accuracy implied by the snap distances `errors_m` of a first pass, if it is over
    /// 20% worse than the assumed one.
    pub fn reestimate_accuracy_m(&self, errors_m: Vec<f64>) -> Option<f64> {
        Some(infer_accuracy_m(errors_m.into_iter()))
            .filter(|&metres| metres > 1.2 * self.accuracy_m)
    }

    /// Returns the standard deviation of the distance from `point` to its road, in metres.
    pub fn get_std_dev_m(&self, point: usize) -> f64 {
        get_point_std_dev_m(self.get_first_trace_point(point), self.accuracy_m)
    }

    pub fn get_position(&self, point: usize) -> LonLat {
        self.stay_points[point].position
    }

    /// Returns the first trace point of the stay point `point`.
    pub fn get_first_trace_point(&self, point: usize) -> &TracePoint {
        &self.trace[self.stay_points[point].points.start]
    }

    /// Returns the radius around `point` in which to search for candidates, in metres.
    pub fn get_search_radius_m(&self, point: usize) -> f64 {
        (SEARCH_RADIUS_STD_DEVS * self.get_std_dev_m(point))
            .clamp(SEARCH_RADIUS_RANGE_M[0], SEARCH_RADIUS_RANGE_M[1])
    }

    /// Returns the score of `point` being `distance_m` from its road.
    pub fn get_emission_score(&self, point: usize, distance_m: f64) -> f64 {
        (distance_m / self.get_std_dev_m(point)).powi(2) / 2.0
    }

    /// Returns the score of `point` being `lag_m` behind the furthest matched position on its road.
    /// Two standard deviations are free, because noise moves that position ahead of a stationary
    /// traveller.
    pub fn get_lag_score(&self, point: usize, lag_m: f64) -> f64 {
        self.get_emission_score(point, (lag_m - 2.0 * self.get_std_dev_m(point)).max(0.0)) / 2.0
    }

    /// Returns the straight-line distance between two points, in metres.
    pub fn get_distance_m(&self, from: usize, to: usize) -> f64 {
        self.get_position(from).distance_m(self.get_position(to))
    }

    /// Returns the maximum length of a transition between two points, in metres.
    pub fn get_max_length_m(&self, from: usize, to: usize) -> f64 {
        let speed_bound_m = self
            .get_elapsed_s(from, to)
            .map(|seconds| (seconds + self.time_resolution_s) * self.max_speed_m_s);
        let detour_bound_m = MAX_DETOUR_FACTOR * self.get_distance_m(from, to) + MAX_DETOUR_EXTRA_M;
        speed_bound_m.unwrap_or(f64::INFINITY).min(detour_bound_m)
            + self.get_search_radius_m(from)
            + self.get_search_radius_m(to)
    }

    /// Whether the interval between two points is a gap, which starts a new matching.
    pub fn is_gap(&self, from: usize, to: usize) -> bool {
        self.get_elapsed_s(from, to).is_some_and(|seconds| {
            seconds > self.gap_thresholds_s[self.stay_points[to].points.start]
        })
    }

    fn get_elapsed_s(&self, from: usize, to: usize) -> Option<f64> {
        Some(
            self.get_first_trace_point(to).time_s?
                - self.trace[self.stay_points[from].points.end - 1].time_s?,
        )
    }
}

fn get_point_std_dev_m(point: &TracePoint, default_accuracy_m: f64) -> f64 {
    point.accuracy_m.unwrap_or(default_accuracy_m).max(MIN_STD_DEV_M)
}

/// Estimates the accuracy of the points that have none, from their distance to the nearest road.
fn estimate_accuracy_m(trace: &[TracePoint], router: &TransitionRouter<'_>) -> f64 {
    let without_accuracy = || trace.iter().filter(|point| point.accuracy_m.is_none());
    let sample = without_accuracy()
        .step_by(without_accuracy().count().div_ceil(ACCURACY_SAMPLE_SIZE).max(1));
    let nearest = sample.filter_map(|point| {
        router.find_candidates(point.position, 1, 2.0 * ACCURACY_RANGE_M[1]).next()
    });
    infer_accuracy_m(nearest.map(|candidate| candidate.distance_m()))
}

/// Estimates the accuracy of points from their distances to their roads.
fn infer_accuracy_m(errors_m: impl Iterator<Item = f64>) -> f64 {
    // 75% of normal errors are within 1.15 standard deviations, but choosing the nearest road shrinks
    // the observed errors by about that factor.
    compute_quantile(errors_m, 0.75).unwrap_or(0.0).clamp(ACCURACY_RANGE_M[0], ACCURACY_RANGE_M[1])
}

/// Returns the quantile of `values` at `fraction`, or `None` if there are no values.
fn compute_quantile(values: impl Iterator<Item = f64>, fraction: f64) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    let rank = (values.len().checked_sub(1)? as f64 * fraction) as usize;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

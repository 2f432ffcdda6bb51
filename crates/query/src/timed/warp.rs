//! Tighter potentials for a period in which most roads get faster.
//!
//! A plain lower bound has each road's best speed in the period, which a route reaches only at its end.
//! So let costs count `rate(t)` times, where the rate follows the typical speed. A road's warped cost then
//! varies little, and its minimum is a tight bound. A search adds that potential to its warped cost.
//!
//! The search estimates `t` from the cost alone, which keeps the order of two paths to one vertex, and
//! so the result. That estimate is never early, and is therefore valid only for a rate that never falls.

use std::ops::RangeInclusive;

use wayline_graph::{Access, Centiseconds, Cost, DirectedEdge, Direction, Id, Metric, Network};

use super::speed::SpeedFunction;
use super::timeline::{KNOT_INTERVAL, Timeline};

/// The number of edges whose speeds determine the rates.
const SAMPLE_SIZE: usize = 4_096;
/// A higher rate would loosen the bounds of other roads too much.
const MAX_RATE: f64 = 3.0;
/// The rates are the median speedups to one of these powers. With the first, there is no warp.
const EXPONENTS: [f64; 6] = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0];
/// Larger penalties are multiples of this one. They take no time, so they are not warped.
const PENALTY_UNIT: u32 = Access::DESTINATION_PENALTY.0;

/// The rates over one period, for searches in one direction.
#[derive(Debug)]
pub struct TimeWarp {
    direction: Direction,
    /// The knot at which such a search enters the period.
    first_knot: usize,
    /// For each knot from there: the rate, which starts at 1, and its integral in knot intervals.
    steps: Vec<[f64; 2]>,
}

impl TimeWarp {
    /// Returns the warp for `knots`, or `None` if it would not help.
    pub(super) fn new(
        network: &Network<'_>,
        timeline: &Timeline,
        knots: RangeInclusive<usize>,
        direction: Direction,
    ) -> Option<Self> {
        network.weekly_speeds.as_ref().filter(|_| network.metadata.metric == Metric::Time)?;
        let mut knots = Vec::from_iter(knots);
        if direction == Direction::Backward {
            knots.reverse();
        }
        let edge_count = 2 * network.roads.edges.len();
        // An odd step alternates the two directions.
        let edges =
            (0..edge_count).step_by((edge_count / SAMPLE_SIZE) | 1).map(DirectedEdge::from_index);
        let sample = Vec::from_iter(edges.filter(|&edge| network.is_open(edge)).map(|edge| {
            let variant = network.weights.get_variant(edge);
            let length_m = network.roads.edges[edge.edge()].length.metres();
            // Long routes spend their time on fast roads.
            let weight = length_m * (length_m / variant.duration.seconds().max(0.01)).powi(4);
            (SpeedFunction::new(network, timeline, edge, &variant).ok(), weight)
        }));
        let list_speeds = |speed: &Option<SpeedFunction<'_>>| {
            Vec::from_iter(
                knots.iter().map(|&knot| speed.as_ref().map_or(1.0, |speed| speed.get_kmh(knot))),
            )
        };
        let sample =
            Vec::from_iter(sample.iter().map(|(speed, weight)| (list_speeds(speed), *weight)));
        let (mut steps, mut last_step) = (Vec::new(), [1.0, -1.0]);
        for rate in choose_rates(&sample, knots.len())? {
            last_step = [rate, last_step[1] + (last_step[0] + rate) / 2.0];
            steps.push(last_step);
        }
        Some(Self { direction, first_knot: knots[0], steps })
    }

    /// Returns the rate at `knot`, which must be in the period.
    #[inline]
    pub(super) fn get_rate(&self, knot: usize) -> f64 {
        self.steps[knot.abs_diff(self.first_knot)][0]
    }

    /// Returns the warp of the costs of a search in which no path starts later than `time`, in its direction.
    pub(super) fn start_at(&self, time: Centiseconds, timeline: &Timeline) -> CostWarp<'_> {
        let offset = f64::from(time.0) / f64::from(KNOT_INTERVAL) - self.first_knot as f64;
        let start = if self.direction == Direction::Forward { offset } else { -offset }.max(0.0);
        let cost_per_interval = f64::from(KNOT_INTERVAL) * timeline.min_cost_factor;
        CostWarp { warp: self, start, start_integral: self.integrate(start), cost_per_interval }
    }

    /// Returns the integral of the rate over `intervals` from the first knot. The last rate continues.
    #[inline]
    fn integrate(&self, intervals: f64) -> f64 {
        let index = (intervals as usize).min(self.steps.len() - 1);
        let ([rate, integral], offset) = (self.steps[index], intervals - index as f64);
        let slope = self.steps.get(index + 1).map_or(0.0, |next| next[0] - rate);
        integral + offset * (rate + 0.5 * slope * offset)
    }
}

/// A [`TimeWarp`] for one search.
#[derive(Clone, Copy)]
pub struct CostWarp<'a> {
    warp: &'a TimeWarp,
    /// The search's start, in knot intervals from the first knot.
    start: f64,
    start_integral: f64,
    /// The minimum cost of travelling for one knot interval.
    cost_per_interval: f64,
}

impl CostWarp<'_> {
    /// Returns the warped `cost`, or `None` if its travel is too expensive to tell from a penalty.
    #[inline]
    pub fn apply(&self, cost: Cost) -> Option<Cost> {
        let travel_cost = cost.0 % PENALTY_UNIT;
        let integral =
            self.warp.integrate(self.start + f64::from(travel_cost) / self.cost_per_interval);
        let warped = ((integral - self.start_integral) * self.cost_per_interval + 1e-6) as u32;
        (warped < PENALTY_UNIT / 2).then(|| Cost(cost.0 - travel_cost) + Cost(warped))
    }
}

/// Returns the rates that give the tightest bounds to `sample`, which has speeds at each knot and a weight.
fn choose_rates(sample: &[(Vec<f64>, f64)], knot_count: usize) -> Option<Vec<f64>> {
    let mut speedups = vec![1.0];
    for knot in 1..knot_count {
        let ratios = sample.iter().map(|(speeds, weight)| (speeds[knot] / speeds[0], *weight));
        speedups.push(find_weighted_median(ratios.collect())?.clamp(speedups[knot - 1], MAX_RATE));
    }
    // The ratio of a road's bound to its mean warped duration.
    let compute_tightness = |speeds: &[f64], rates: &[f64]| {
        let durations = rates.iter().zip(speeds).map(|(rate, speed)| rate / speed);
        durations.clone().fold(f64::INFINITY, f64::min) / durations.sum::<f64>()
    };
    let candidates = EXPONENTS.iter().rev().map(|&exponent| {
        let rates = Vec::from_iter(speedups.iter().map(|speedup| speedup.powf(exponent)));
        let scores =
            sample.iter().map(|(speeds, weight)| weight * compute_tightness(speeds, &rates));
        (scores.sum::<f64>(), rates)
    });
    let (_, rates) = candidates.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(rates).filter(|rates| rates[knot_count - 1] > 1.0)
}

fn find_weighted_median(mut values: Vec<(f64, f64)>) -> Option<f64> {
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut remaining_weight = values.iter().map(|&(_, weight)| weight).sum::<f64>() / 2.0;
    let median = values.into_iter().find(|&(_, weight)| {
        remaining_weight -= weight;
        remaining_weight <= 0.0
    });
    median.map(|(value, _)| value)
}

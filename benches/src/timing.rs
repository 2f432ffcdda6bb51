//! Timing helpers that tolerate a noisy machine.

use std::hint::black_box;
use std::time::Instant;

/// The number of rounds into which [`time_interleaved`] splits its inputs.
const ROUND_COUNT: usize = 11;

/// Calls `function`, and returns its result and the elapsed seconds.
pub fn measure_time<T>(function: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = black_box(function());
    (result, start.elapsed().as_secs_f64())
}

/// Returns the mean of `values`, or NaN if there are none.
pub fn compute_mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Returns the median of `values`; the upper one if their count is even.
pub fn compute_median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Returns the seconds per input of each of `candidates`, as the median over all rounds.
///
/// Each candidate processes each input once. The candidates alternate in every round, so that a
/// temporary slowdown of the machine affects all of them equally.
pub fn time_interleaved<J, const N: usize>(
    inputs: &[J],
    mut candidates: [&mut dyn FnMut(&J); N],
) -> [f64; N] {
    let time_round = |inputs: &[J]| {
        candidates.each_mut().map(|candidate| {
            measure_time(|| inputs.iter().for_each(candidate)).1 / inputs.len() as f64
        })
    };
    let rounds: Vec<[f64; N]> =
        inputs.chunks(inputs.len().div_ceil(ROUND_COUNT)).map(time_round).collect();
    std::array::from_fn(|index| compute_median(rounds.iter().map(|round| round[index])))
}

/// Formats `seconds` to three significant figures, in µs, ms or s.
pub fn format_duration(seconds: f64) -> String {
    let (value, unit) = match seconds {
        ..1e-3 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    format!("{value:.*} {unit}", (2.0 - value.log10().floor()).clamp(0.0, 2.0) as usize)
}

/// Formats `bytes` in megabytes.
pub fn format_bytes(bytes: f64) -> String {
    format!("{:.*} MB", usize::from(bytes < 1e8), bytes / 1e6)
}

//! Serialisation helpers that several services share.

use serde::Serialize;
use serde::ser::Serializer;
use wayline::{LonLat, Metric, Mode};

/// The properties of a map that affect how replies are serialised.
#[derive(Clone, Copy)]
pub struct MapMetadata {
    pub mode: Mode,
    pub metric: Metric,
}

impl MapMetadata {
    /// Returns the reply's `[duration, weight]`. The protocol requires a duration, so under
    /// `Metric::Weight` both are the unrounded `cost`.
    #[inline]
    pub fn to_duration_and_weight(self, duration_s: f64, cost: f64) -> [f64; 2] {
        if self.metric == Metric::Weight { [cost; 2] } else { [duration_s, cost].map(round::<2>) }
    }
}

/// Serialises an iterator as an array, without collecting it.
#[derive(Clone)]
pub struct Array<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Array<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// Rounds `number` to `DECIMALS` decimal places.
#[inline]
pub fn round<const DECIMALS: i32>(number: f64) -> f64 {
    let scale = 10f64.powi(DECIMALS);
    if number.abs() < 1e9 { round_to_integer(number * scale) as f64 / scale } else { number }
}

/// Rounds half away from zero. `f64::round` calls the C library unless the target CPU is recent.
#[inline]
pub fn round_to_integer(number: f64) -> i64 {
    (number + 0.5f64.copysign(number)) as i64
}

/// Returns `[lon, lat]`, rounded to 6 decimal places.
pub fn to_json_position(LonLat { lon, lat }: LonLat) -> [f64; 2] {
    [lon, lat].map(round::<6>)
}

//! Stay point detection: finds where the traveller was stationary.
//!
//! With many noisy points at one location, each would advance the matching a little, until a U-turn
//! back to them became the most likely path. So they are merged into one point at their centroid.

use std::ops::Range;

use wayline_graph::LonLat;

use super::TracePoint;

/// Points per block. The mean of a block has about a third of the standard deviation of one point.
const BLOCK_SIZE: usize = 10;
/// The minimum number of consecutive stationary blocks in a stay point.
const MIN_BLOCK_COUNT: usize = 3;
/// The maximum mean distance of a block's points from their centroid, in standard deviations.
const MAX_SPREAD: f64 = 2.5;
/// The maximum distance of a block's centroid from the first block's, in standard deviations.
const MAX_DRIFT: f64 = 1.5;

/// Consecutive trace points that are treated as one, at their centroid.
pub struct StayPoint {
    pub points: Range<usize>,
    pub position: LonLat,
}

/// Partitions `trace` into stay points, most of which have one trace point. None extends across a
/// point that `is_after_gap`.
pub fn find_stay_points(
    trace: &[TracePoint],
    get_std_dev_m: impl Fn(usize) -> f64,
    is_after_gap: impl Fn(usize) -> bool,
) -> Vec<StayPoint> {
    let find_block_centroid = |start: usize| {
        let (block, max_spread_m) =
            (trace.get(start..start + BLOCK_SIZE)?, MAX_SPREAD * get_std_dev_m(start));
        let centroid = (block[0].position.distance_m(block[BLOCK_SIZE - 1].position)
            <= 2.0 * max_spread_m)
            .then(|| compute_centroid(block))?;
        let spread_m = block.iter().map(|point| point.position.distance_m(centroid)).sum::<f64>()
            / BLOCK_SIZE as f64;
        (spread_m <= max_spread_m && !(start..start + BLOCK_SIZE).any(&is_after_gap))
            .then_some(centroid)
    };
    let (mut stay_points, mut start) = (Vec::new(), 0);
    while start < trace.len() {
        let block_count = find_block_centroid(start).map_or(0, |first| {
            let is_near_first =
                |other: LonLat| other.distance_m(first) <= MAX_DRIFT * get_std_dev_m(start);
            (start..)
                .step_by(BLOCK_SIZE)
                .take_while(|&block| find_block_centroid(block).is_some_and(is_near_first))
                .count()
        });
        let points =
            start..start + if block_count < MIN_BLOCK_COUNT { 1 } else { block_count * BLOCK_SIZE };
        start = points.end;
        stay_points.push(StayPoint { position: compute_centroid(&trace[points.clone()]), points });
    }
    stay_points
}

/// Returns the centroid of nearby points, which may lie on both sides of the antimeridian.
fn compute_centroid(points: &[TracePoint]) -> LonLat {
    let [first, ref rest @ ..] = *points else {
        unreachable!("a stay point has at least one trace point")
    };
    let (LonLat { lon, lat }, count) = (first.position, points.len() as f64);
    let wrap_longitude = |degrees: f64| degrees - 360.0 * (degrees / 360.0).round_ties_even();
    let east: f64 = rest.iter().map(|point| wrap_longitude(point.position.lon - lon)).sum();
    let north: f64 = rest.iter().map(|point| point.position.lat - lat).sum();
    LonLat::new(wrap_longitude(lon + east / count), lat + north / count)
}

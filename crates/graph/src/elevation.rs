//! The elevations along edges, at equal intervals that do not depend on an edge's shape points.

use crate::packed::{decode_zigzag, encode_zigzag};
use crate::stored::sections;
use crate::{
    Array, Decimetres, DirectedEdge, Direction, Edge, EdgeId, Id, JunctionId, PackedLists, Roads,
    Rows, prefetch,
};

/// The maximum distance between two samples of an edge.
const MAX_INTERVAL: Decimetres = Decimetres(400);
/// The unit of the stored residuals, in metres.
const RESOLUTION_M: f32 = 0.05;
/// Steeper slopes are errors of the data, or ladders.
pub const MAX_SLOPE: f64 = 1.0;

sections! {
    /// The elevations of the roads, in metres. An unknown one is NaN.
    pub struct Elevations {
        /// The elevation of each junction.
        junctions: Array<'a, f32, JunctionId> = "junctions",
        /// For each inner sample of each edge, 0 if it is unknown, and otherwise 1 plus its zigzag-encoded
        /// height above the line between the edge's ends. An edge that follows that line may have none.
        residuals: PackedLists<'a, 1, EdgeId> = "residuals",
    }
}

impl Elevations<'_> {
    /// Returns the number of samples between the ends of `edge`.
    pub fn count_inner_samples(edge: &Edge) -> usize {
        edge.length.0.div_ceil(MAX_INTERVAL.0).saturating_sub(1) as usize
    }

    /// Stores the elevations of `junctions`, and each edge with its inner samples.
    pub fn new<'e>(
        junctions: Vec<f32>,
        edges: impl Iterator<Item = (&'e Edge, &'e [f32])>,
    ) -> Self {
        let (junctions, mut residuals, mut rows) =
            (Array::from(junctions), PackedLists::default(), Vec::new());
        for (edge, samples) in edges {
            let ends = edge.ends.map(|end| junctions[end]);
            rows.clear();
            rows.extend((1..).zip(samples).map(|(index, sample)| {
                let residual =
                    (sample - get_baseline(ends, index, samples.len() + 1)) / RESOLUTION_M;
                let units = residual.round() as i32;
                [if residual.is_nan() { 0 } else { encode_zigzag(units) + 1 }]
            }));
            residuals.push(&rows);
        }
        Self { junctions, residuals }
    }
}

/// Returns the elevation at sample `index` of the line between `ends`, which may be unknown.
#[inline]
fn get_baseline([start, end]: [f32; 2], index: usize, interval_count: usize) -> f32 {
    match start + (end - start) * (index as f32 / interval_count as f32) {
        baseline if baseline.is_nan() => 0.0,
        baseline => baseline,
    }
}

impl Roads<'_> {
    /// Prefetches the elevations of `edges`, one table at a time so that the cache misses overlap.
    pub fn prefetch_elevations(&self, edges: impl Iterator<Item = EdgeId> + Clone) {
        let Some(Elevations { junctions, residuals }) = &self.elevations else { return };
        for edge in edges.clone() {
            self.edges[edge].ends.iter().for_each(|end| prefetch(junctions, end.index()));
            residuals.prefetch_offset(edge);
        }
        edges.for_each(|edge| residuals.prefetch(edge));
    }

    /// Returns the elevations along `edge`, if the map has any.
    #[inline]
    pub fn get_elevation_profile(&self, edge: DirectedEdge) -> Option<ElevationProfile<'_>> {
        let (elevations, data) = (self.elevations.as_ref()?, &self.edges[edge.edge()]);
        let residuals = elevations.residuals.get(edge.edge());
        Some(ElevationProfile {
            ends: data.ends.map(|end| elevations.junctions[end]),
            interval_count: residuals.len() + 1,
            residuals,
            length: data.length,
            direction: edge.direction(),
        })
    }
}

/// The elevations along one edge, in the direction of travel. Results are NaN where they are unknown.
#[derive(Clone)]
pub struct ElevationProfile<'a> {
    ends: [f32; 2],
    residuals: Rows<'a, 1>,
    interval_count: usize,
    length: Decimetres,
    direction: Direction,
}

impl ElevationProfile<'_> {
    /// The number of equal intervals, each of which has one slope.
    #[inline]
    pub fn interval_count(&self) -> usize {
        self.interval_count
    }

    /// Returns the elevation after `fraction` of the edge's length.
    #[inline]
    pub fn get_elevation_m(&self, fraction: f64) -> f64 {
        interpolate_elevation(fraction * self.interval_count as f64, |offset| {
            self.get_sample_m(offset)
        })
    }

    /// Iterates over the slope of each interval, as rise over run.
    #[inline]
    pub fn iter_slopes(&self) -> impl Iterator<Item = f64> + Clone {
        let run_m = self.length.metres() / self.interval_count as f64;
        (1..=self.interval_count).scan(self.get_sample_m(0), move |previous_m, index| {
            let sample_m = self.get_sample_m(index);
            Some(compute_slope(sample_m - std::mem::replace(previous_m, sample_m), run_m))
        })
    }

    /// Returns the elevation after `offset` intervals.
    #[inline]
    pub fn get_sample_m(&self, offset: usize) -> f64 {
        let index = if self.direction == Direction::Forward {
            offset
        } else {
            self.interval_count - offset
        };
        f64::from(match index {
            0 => self.ends[0],
            _ if index >= self.interval_count => self.ends[1],
            _ => self.residuals.get_row(index - 1)[0].checked_sub(1).map_or(f32::NAN, |zigzag| {
                get_baseline(self.ends, index, self.interval_count)
                    + decode_zigzag(zigzag) as f32 * RESOLUTION_M
            }),
        })
    }
}

/// Returns the elevation at the fractional index `position` among samples. At a whole index, an unknown
/// neighbour has no effect.
#[inline(always)]
pub fn interpolate_elevation(position: f64, get_sample_m: impl Fn(usize) -> f64) -> f64 {
    let index = position as i32;
    let (sample_m, weight) = (get_sample_m(index as usize), position - f64::from(index));
    if weight > 0.0 {
        sample_m + (get_sample_m(index as usize + 1) - sample_m) * weight
    } else {
        sample_m
    }
}

/// Returns rise over run, within [`MAX_SLOPE`]. It is NaN if `rise_m` is.
#[inline]
pub fn compute_slope(rise_m: f64, run_m: f64) -> f64 {
    if run_m > 0.0 { (rise_m / run_m).clamp(-MAX_SLOPE, MAX_SLOPE) } else { rise_m * 0.0 }
}

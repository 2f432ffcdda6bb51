//! The elevations, ascent and descent of a route.

use wayline_graph::{Direction, ElevationProfile, LonLat, Roads, interpolate_elevation};

use super::result::LegEdge;
use crate::snap::SnappedPoint;

/// Collects the elevations of a route, leg by leg.
pub struct ElevationBuilder<'a> {
    roads: &'a Roads<'a>,
    elevations_m: Vec<Option<f64>>,
    /// The elevations at the start, and at the end so far. Like the next field, they may be NaN.
    ends_m: [f64; 2],
    /// The sum of the ascent and the descent.
    variation_m: f64,
    /// A latitude near the current edge, and the length there of a degree of longitude over one of latitude.
    lon_scale: [f64; 2],
    /// The samples of the current edge.
    samples_m: Vec<f64>,
    /// The distance in degrees of each coordinate of the current edge from its first.
    offsets: Vec<f64>,
}

impl<'a> ElevationBuilder<'a> {
    /// Returns `None` if `roads` have no elevations.
    #[inline]
    pub fn new(roads: &'a Roads<'a>, start: &SnappedPoint) -> Option<Self> {
        let start_m = roads
            .get_elevation_profile(start.edge.directed(Direction::Forward))?
            .get_elevation_m(start.fraction);
        Some(Self {
            roads,
            elevations_m: vec![round_to_centimetres(start_m)],
            ends_m: [start_m; 2],
            variation_m: 0.0,
            lon_scale: [0.0, 1.0],
            samples_m: Vec::new(),
            offsets: Vec::new(),
        })
    }

    /// Appends the `edges` of a leg, which index into `geometry`.
    pub fn append_leg(&mut self, edges: &[LegEdge], geometry: &[LonLat]) {
        let roads = self.roads;
        roads.prefetch_elevations(edges.iter().map(|edge| edge.span.edge.edge()));
        self.elevations_m.reserve(geometry.len() - self.elevations_m.len());
        for edge in edges {
            let profile =
                roads.get_elevation_profile(edge.span.edge).expect("the roads have elevations");
            self.append_edge(&profile, edge.span.fractions, &geometry[edge.geometry.clone()]);
        }
    }

    /// Returns the elevations, the ascent and the descent.
    pub fn finish(mut self) -> (Vec<Option<f64>>, [Option<f64>; 2]) {
        // A route has at least two coordinates.
        self.elevations_m.resize(self.elevations_m.len().max(2), self.elevations_m[0]);
        let rise_m = self.ends_m[1] - self.ends_m[0];
        (
            self.elevations_m,
            [rise_m, -rise_m].map(|rise_m| round_to_centimetres((self.variation_m + rise_m) / 2.0)),
        )
    }

    #[inline]
    fn append_edge(
        &mut self,
        profile: &ElevationProfile<'_>,
        fractions: [f64; 2],
        points: &[LonLat],
    ) {
        let interval_count = profile.interval_count();
        self.samples_m.clear();
        self.samples_m.extend((0..=interval_count).map(|offset| profile.get_sample_m(offset)));
        let [start, end] = fractions.map(|fraction| fraction * interval_count as f64);
        let end_m = interpolate_samples(&self.samples_m, end);
        let inner_samples =
            self.samples_m.get(start as usize + 1..=end as usize).unwrap_or_default();
        for &sample_m in inner_samples.iter().chain([&end_m]) {
            self.variation_m += (sample_m - std::mem::replace(&mut self.ends_m[1], sample_m)).abs();
        }

        if points.len() > 2 {
            let length = self.measure_offsets(points);
            let scale = if length > 0.0 { (end - start) / length } else { 0.0 };
            let positions =
                self.offsets[..points.len() - 2].iter().map(|offset| start + scale * offset);
            self.elevations_m.extend(positions.map(|position| {
                round_to_centimetres(interpolate_samples(&self.samples_m, position))
            }));
        }
        self.elevations_m.extend((points.len() > 1).then(|| round_to_centimetres(end_m)));
    }

    /// Sets the offsets of all but the first of `points`, and returns the last.
    #[inline]
    fn measure_offsets(&mut self, points: &[LonLat]) -> f64 {
        if (points[0].lat - self.lon_scale[0]).abs() > 0.05 {
            self.lon_scale = [points[0].lat, points[0].lat.to_radians().cos()];
        }
        let mut length = 0.0;
        self.offsets.clear();
        self.offsets.extend(points.windows(2).map(|ends| {
            let (east, north) = ((ends[1].lon - ends[0].lon).abs(), ends[1].lat - ends[0].lat);
            let east = if east > 180.0 { 360.0 - east } else { east } * self.lon_scale[1];
            length += (east * east + north * north).sqrt();
            length
        }));
        length
    }
}

#[inline]
fn interpolate_samples(samples_m: &[f64], position: f64) -> f64 {
    interpolate_elevation(position, |index| samples_m[index.min(samples_m.len() - 1)])
}

#[inline]
fn round_to_centimetres(metres: f64) -> Option<f64> {
    // Unlike `round`, a cast needs no library call on any processor.
    (!metres.is_nan()).then(|| f64::from((metres * 100.0 + 0.5f64.copysign(metres)) as i32) / 100.0)
}

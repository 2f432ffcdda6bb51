//! The straight line between a point and its road, which [`RouteOptions::snap_speed_kmh`] counts.

use wayline_graph::{
    Centiseconds, Cost, Decimetres, DurationDistance, Metric, Network, PathMetrics,
};

use super::point::SnappedPoint;
use crate::metrics::RouteMetrics;
use crate::{QueryError, Route, RouteOptions, Summary};

const SPEED_RANGE_KMH: std::ops::RangeInclusive<f64> = 0.1..=500.0;

/// Measures the lines between points and their roads. Without a speed, they count as nothing.
#[derive(Clone, Copy)]
pub struct OffRoadTravel {
    speed_kmh: Option<f64>,
    metric: Metric,
}

impl OffRoadTravel {
    /// Fails if the speed in `options` is out of range, or does not apply to them or to `network`.
    #[inline]
    pub fn new(network: &Network<'_>, options: &RouteOptions) -> Result<Self, QueryError> {
        let (speed_kmh, metric) = (options.snap_speed_kmh, network.metadata.metric);
        let message = match speed_kmh {
            Some(speed_kmh) if !SPEED_RANGE_KMH.contains(&speed_kmh) => format!(
                "`snap_speed` is {speed_kmh:?}; give 0.1 to 500 km/h, such as 5 for walking"
            ),
            Some(_) if metric == Metric::Weight => {
                "an edge list has weights and no speeds; omit `snap_speed`".into()
            }
            _ => return Ok(Self { speed_kmh, metric }),
        };
        Err(QueryError::BadRequest(message))
    }

    /// Whether the lines count.
    #[inline]
    pub fn is_enabled(self) -> bool {
        self.speed_kmh.is_some()
    }

    /// Returns the metrics of a line of `distance_m`.
    #[inline]
    pub(crate) fn measure(self, distance_m: f64) -> PathMetrics {
        let Some(speed_kmh) = self.speed_kmh else { return PathMetrics::default() };
        let (duration, distance) = (
            Centiseconds::from_seconds(distance_m * 3.6 / speed_kmh),
            Decimetres::from_metres(distance_m),
        );
        let cost = Cost(if self.metric == Metric::Time { duration.0 } else { distance.0 });
        PathMetrics::new(self.metric, cost, DurationDistance { duration, distance })
    }

    /// Returns `metrics`, of a route between `ends`, with the lines at both ends. A point is at no distance from itself.
    #[inline]
    pub(crate) fn add_to_metrics(
        self,
        metrics: RouteMetrics,
        ends: [&SnappedPoint; 2],
    ) -> RouteMetrics {
        if !self.is_enabled() || !metrics.is_route() {
            return metrics;
        }
        let lines =
            self.measure_ends(ends[0].position == ends[1].position, ends.map(|end| end.distance_m));
        RouteMetrics {
            cost: metrics.cost + lines.cost,
            duration_distance: metrics.duration_distance + lines.duration_distance,
        }
    }

    /// Adds the lines at both ends of each leg to the totals of `route`.
    pub fn add_to_route(self, network: &Network<'_>, route: &mut Route) {
        for leg in route.legs.iter_mut().filter(|_| self.is_enabled()) {
            let [start, end] = leg.waypoints.map(|index| &route.waypoints[index]);
            let lines = self.measure_ends(
                start.location == end.location,
                [start.snap_distance_m, end.snap_distance_m],
            );
            let Some(added) = Summary::from_metrics(lines, network.metadata.unit_converter())
            else {
                continue;
            };
            let totals = [
                [&mut leg.distance_m, &mut route.distance_m],
                [&mut leg.duration_s, &mut route.duration_s],
                [&mut leg.cost, &mut route.cost],
            ];
            for (totals, value) in
                totals.into_iter().zip([added.distance_m, added.duration_s, added.cost])
            {
                // All three are multiples of 0.01.
                totals
                    .into_iter()
                    .for_each(|total| *total = ((*total + value) * 100.0).round() / 100.0);
            }
        }
    }

    fn measure_ends(self, has_same_position: bool, [start_m, end_m]: [f64; 2]) -> RouteMetrics {
        let is_same_point = has_same_position && start_m == end_m;
        let metrics = if is_same_point {
            PathMetrics::default()
        } else {
            self.measure(start_m) + self.measure(end_m)
        };
        RouteMetrics {
            cost: metrics.cost,
            duration_distance: metrics.to_duration_distance(self.metric),
        }
    }
}

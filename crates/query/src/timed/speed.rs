//! The speed of an edge as a function of time.
//!
//! A duration is the time in which that function integrates to the distance. So a vehicle that enters
//! later never leaves earlier, however fast the speed changes.

use std::ops::RangeInclusive;

use wayline_graph::{
    Centiseconds, CurvePart, DirectedEdge, Direction, EdgeVariant, HOURS_PER_WEEK, Network, Speed,
    WeeklyCurve,
};

use super::timeline::{KNOT_INTERVAL, LAST_KNOT, Timeline};
use super::warp::TimeWarp;

/// The bounds over more knots use the maximum of a whole week.
pub const MAX_SCANNED_KNOTS: usize = 36;
const KNOTS_PER_HOUR: usize = 4;
const KNOTS_PER_WEEK: usize = HOURS_PER_WEEK * KNOTS_PER_HOUR;
/// The centiseconds that a decimetre takes at 1 km/h.
const CENTISECONDS_PER_DECIMETRE: f64 = 36.0;

/// The speed of one edge whose speed varies.
pub struct SpeedFunction<'a> {
    timeline: &'a Timeline,
    parts: &'a [CurvePart],
    curves: &'a [WeeklyCurve],
    week_knots: &'a [u16],
    /// The edge's length, as its duration in centiseconds at 1 km/h.
    distance: f64,
    /// The duration without weekly or live speeds.
    base_duration: Centiseconds,
    live_kmh: Option<f64>,
    max_kmh: f64,
}

impl<'a> SpeedFunction<'a> {
    /// Returns the speed of `edge` while it has `variant`, or else its constant duration.
    #[inline(always)]
    pub fn new(
        network: &'a Network<'a>,
        timeline: &'a Timeline,
        edge: DirectedEdge,
        variant: &EdgeVariant,
    ) -> Result<Self, Centiseconds> {
        let (parts, curves) = match &network.weekly_speeds {
            Some(speeds) => (speeds.get_parts(edge), &*speeds.curves),
            None => Default::default(),
        };
        let is_live = timeline.live_speeds.as_ref().is_some_and(|live| live.edges.contains(edge));
        let current = network.get_duration(edge);
        let has_stored_speed = !is_live && current != network.weights.get_duration(edge);
        let max_kmh = variant.attributes.vehicle_max_kmh;
        let base_duration = match has_stored_speed {
            // The stored duration already obeys the limit that applies without a time.
            true if max_kmh < network.weights.get_attributes(edge).vehicle_max_kmh => {
                let length = f64::from(network.roads.edges[edge.edge()].length.0);
                current.max(to_duration(
                    length * CENTISECONDS_PER_DECIMETRE / f64::from(max_kmh) - 1.0,
                ))
            }
            true => current,
            false => variant.duration,
        };
        if parts.is_empty() && !is_live {
            return Err(base_duration);
        }
        let length = network.roads.edges[edge.edge()].length;
        if length.0 == 0 {
            return Err(base_duration);
        }
        let distance = f64::from(length.0) * CENTISECONDS_PER_DECIMETRE;
        let attributes = &variant.attributes;
        let max_kmh =
            network.weights.get_top_speed_kmh(attributes).min(attributes.vehicle_max_kmh.into());
        let week_knots = match parts {
            [] => &[][..],
            _ => &timeline.week_knots[timeline.zones.get_index(&network.roads, edge.edge())],
        };
        let live_kmh = is_live.then(|| (distance / f64::from(current.0.max(1))).min(max_kmh));
        Ok(Self { timeline, parts, curves, week_knots, distance, base_duration, live_kmh, max_kmh })
    }

    /// Returns the duration of `fraction` of the edge, which is entered at `time`, or left at `time` if
    /// `direction` is `Backward`.
    #[inline]
    pub fn compute_duration(
        &self,
        fraction: f64,
        time: Centiseconds,
        direction: Direction,
    ) -> Centiseconds {
        let time = time.0.min(LAST_KNOT as u32 * KNOT_INTERVAL);
        let (mut knot, step) = match direction {
            Direction::Forward => (time / KNOT_INTERVAL, 1),
            Direction::Backward => (time.div_ceil(KNOT_INTERVAL), -1),
        };
        let (interval, mut offset) =
            (f64::from(KNOT_INTERVAL), f64::from(time.abs_diff(knot * KNOT_INTERVAL)));
        let (mut distance, mut elapsed) = (self.distance * fraction, 0.0);
        let mut knot_kmh = self.get_kmh(knot as usize);
        loop {
            let Some(next) =
                knot.checked_add_signed(step).filter(|&next| next as usize <= LAST_KNOT)
            else {
                return to_duration(elapsed + distance / knot_kmh);
            };
            let next_kmh = self.get_kmh(next as usize);
            let slope = (next_kmh - knot_kmh) * (1.0 / interval);
            let kmh = knot_kmh + slope * offset;
            let distance_to_next = (kmh + next_kmh) * 0.5 * (interval - offset);
            if distance <= distance_to_next {
                let end_kmh = (kmh * kmh + 2.0 * slope * distance).max(0.0).sqrt();
                return to_duration(elapsed + 2.0 * distance / (kmh + end_kmh));
            }
            (distance, elapsed) = (distance - distance_to_next, elapsed + interval - offset);
            (knot, knot_kmh, offset) = (next, next_kmh, 0.0);
        }
    }

    /// Returns a lower bound on the duration of the whole edge within `knots`, under any `warp`.
    pub fn compute_min_duration(
        &self,
        knots: RangeInclusive<usize>,
        warp: Option<&TimeWarp>,
    ) -> Centiseconds {
        // Half a unit must round down, because `compute_duration` may come out just below it.
        const ROUNDING_MARGIN: f64 = 1e-4;
        // A real duration and its cost are rounded before they are warped.
        const WARPED_ROUNDING_MARGIN: f64 = 5.0;
        if let Some(warp) = warp {
            let max_kmh =
                knots.map(|knot| self.get_kmh(knot) / warp.get_rate(knot)).fold(0.0, f64::max);
            return to_duration(self.distance / max_kmh - WARPED_ROUNDING_MARGIN);
        }
        let max_kmh = if knots.end() - knots.start() < MAX_SCANNED_KNOTS {
            knots.map(|knot| self.get_kmh(knot)).fold(0.0, f64::max)
        } else {
            let get_max_kmh = |part: &CurvePart| {
                let (max_kmh, has_gaps) = self.curves[part.curve as usize].summarize();
                self.clamp(max_kmh).max(if has_gaps { self.get_base_kmh() } else { 0.0 })
            };
            let weekly_kmh = self.parts.iter().map(get_max_kmh).reduce(f64::max);
            weekly_kmh.unwrap_or(self.get_base_kmh()).max(self.live_kmh.unwrap_or(0.0))
        };
        to_duration(self.distance / max_kmh - ROUNDING_MARGIN)
    }

    #[inline(always)]
    pub fn get_kmh(&self, knot: usize) -> f64 {
        let usual_kmh = match self.week_knots.get(knot) {
            None => self.get_base_kmh(),
            Some(&week_knot) => {
                // The speed of an hour applies at its middle.
                let shifted = usize::from(week_knot) + KNOTS_PER_WEEK - KNOTS_PER_HOUR / 2;
                let before = self.get_hourly_kmh(shifted / KNOTS_PER_HOUR % HOURS_PER_WEEK);
                let after = self.get_hourly_kmh((shifted / KNOTS_PER_HOUR + 1) % HOURS_PER_WEEK);
                before
                    + (after - before) * ((shifted % KNOTS_PER_HOUR) as f64 / KNOTS_PER_HOUR as f64)
            }
        };
        match self.live_kmh {
            Some(kmh) => usual_kmh + (kmh - usual_kmh) * self.timeline.get_live_fraction(knot),
            None => usual_kmh,
        }
    }

    #[inline(always)]
    fn get_hourly_kmh(&self, hour_of_week: usize) -> f64 {
        let get_part_kmh =
            |part: &CurvePart| match self.curves[part.curve as usize].get_kmh(hour_of_week) {
                Some(kmh) => self.clamp(kmh),
                None => self.get_base_kmh(),
            };
        match self.parts {
            [part] => get_part_kmh(part),
            parts => {
                let sum = |get: &dyn Fn(&CurvePart) -> f64| parts.iter().map(get).sum::<f64>();
                sum(&|part| part.fraction.into())
                    / sum(&|part| f64::from(part.fraction) / get_part_kmh(part))
            }
        }
    }

    #[inline(always)]
    fn clamp(&self, kmh: f64) -> f64 {
        kmh.min(self.max_kmh).max(Speed::MIN_KMH)
    }

    #[inline(always)]
    fn get_base_kmh(&self) -> f64 {
        self.distance / f64::from(self.base_duration.0.max(1))
    }
}

#[inline(always)]
fn to_duration(centiseconds: f64) -> Centiseconds {
    Centiseconds::from_saturating((centiseconds + 0.5) as u64)
}

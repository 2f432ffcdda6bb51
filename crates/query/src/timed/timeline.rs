//! What changes on a map over three weeks: conditions, the hour of the week, and the age of current speeds.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use jiff::Timestamp;
use wayline_graph::{BitSet, Centiseconds, Conditions, DirectedEdge, Network, TimeZones};

const WEEK_S: i64 = 7 * 86_400;
/// The maximum time from departure to arrival. A timeline extends this far beyond its week.
pub const MAX_TRIP_S: i64 = WEEK_S;
/// Speeds are linear between *knots*, which are this far apart. Every offset from UTC is a multiple of it.
const KNOT_INTERVAL_S: i64 = 900;
pub(super) const KNOT_INTERVAL: u32 = KNOT_INTERVAL_S as u32 * 100;
pub(super) const LAST_KNOT: usize = ((WEEK_S + 2 * MAX_TRIP_S) / KNOT_INTERVAL_S) as usize;
/// The Unix epoch was on a Thursday.
const EPOCH_WEEKDAY_S: i64 = 3 * 86_400;
/// Current speeds apply in full up to the first of these numbers of knots from their measurement, and
/// not at all from the second.
const FADE_KNOTS: [i64; 2] = [2, 6];

/// An interval of time on a [`Timeline`].
pub type Period = RangeInclusive<Centiseconds>;

/// The current speeds that a router was given. Those in a map file have no age, and never fade.
#[derive(Debug)]
pub struct LiveSpeeds {
    /// The edges that have them.
    pub edges: BitSet<'static, DirectedEdge>,
    /// The time of their measurement, in seconds since the Unix epoch.
    pub time_s: i64,
}

/// The time-dependent data of one router, for the requests of one week.
pub struct Timeline {
    start_s: i64,
    pub(super) conditions: Conditions,
    /// The times at which conditions change.
    pub(super) breakpoints: Vec<Centiseconds>,
    pub(super) zones: Arc<TimeZones>,
    /// For each zone and knot, the number of knots since Monday 00:00 in local time. Empty without
    /// weekly speeds.
    pub(super) week_knots: Vec<Vec<u16>>,
    pub(super) live_speeds: Option<Arc<LiveSpeeds>>,
    /// The minimum ratio of an edge's cost to its duration under the time metric, and at most 1.
    pub(super) min_cost_factor: f64,
}

impl Timeline {
    /// Returns the span, in seconds since the Unix epoch, of the timeline for a request at `time_s`.
    pub fn get_span(time_s: i64) -> Range<i64> {
        let week_start_s = time_s - (time_s + EPOCH_WEEKDAY_S).rem_euclid(WEEK_S);
        week_start_s - MAX_TRIP_S..week_start_s + WEEK_S + MAX_TRIP_S
    }

    /// Creates the timeline of `network` for `span`, which must be that of `conditions`.
    pub fn new(
        network: &Network<'_>,
        span: Range<i64>,
        zones: Arc<TimeZones>,
        conditions: Conditions,
        live_speeds: Option<Arc<LiveSpeeds>>,
    ) -> Self {
        let list_week_knots = |zone: &jiff::tz::TimeZone| {
            let times_s = (0..=LAST_KNOT as i64).map(|knot| span.start + knot * KNOT_INTERVAL_S);
            Vec::from_iter(times_s.map(|time_s| {
                let offset = zone.to_offset(Timestamp::from_second(time_s).unwrap_or_default());
                let local_s = time_s + i64::from(offset.seconds()) + EPOCH_WEEKDAY_S;
                (local_s.rem_euclid(WEEK_S) / KNOT_INTERVAL_S) as u16
            }))
        };
        let zones_in_use = zones.zones.iter().filter(|_| network.weekly_speeds.is_some());
        let cost_factors = network.weights.attributes.as_flattened().iter().map(|attributes| {
            f64::from(attributes.cost_factor_percent) / 100.0
                * f64::from(attributes.rule_cost_factor)
        });
        Self {
            min_cost_factor: cost_factors.fold(1.0, f64::min),
            start_s: span.start,
            breakpoints: conditions.list_breakpoints(),
            week_knots: zones_in_use.map(list_week_knots).collect(),
            conditions,
            zones,
            live_speeds,
        }
    }

    /// The whole span.
    pub const fn get_period() -> Period {
        Centiseconds::ZERO..=Centiseconds(LAST_KNOT as u32 * KNOT_INTERVAL)
    }

    /// Converts seconds since the Unix epoch, which must be within the span.
    pub fn to_time(&self, time_s: i64) -> Centiseconds {
        Centiseconds::from_seconds((time_s - self.start_s) as f64)
    }

    /// Whether the speed of any edge varies, other than by a condition.
    pub fn has_varying_speeds(&self) -> bool {
        !self.week_knots.is_empty() || self.live_speeds.is_some()
    }

    /// Whether no weight ever differs from that without a time.
    pub fn is_static(&self) -> bool {
        self.conditions.is_empty() && !self.has_varying_speeds()
    }

    /// Returns the fraction of the speed at `knot` that comes from live speeds.
    #[inline]
    pub(super) fn get_live_fraction(&self, knot: usize) -> f64 {
        let ([full, none], distance) = (FADE_KNOTS, (knot as i64 - self.get_live_knot()).abs());
        ((none - distance) as f64 / (none - full) as f64).clamp(0.0, 1.0)
    }

    /// Returns the nearest knot to `knot` that has the same speeds as all knots between the two.
    pub(super) fn to_distinct_knot(&self, knot: usize) -> usize {
        let (live_knot, fade_knots) = (self.get_live_knot(), FADE_KNOTS[1]);
        match &self.live_speeds {
            _ if !self.week_knots.is_empty() => knot.min(LAST_KNOT),
            Some(_) => (knot as i64)
                .clamp(live_knot - fade_knots, live_knot + fade_knots)
                .clamp(0, LAST_KNOT as i64) as usize,
            None => 0,
        }
    }

    #[inline]
    fn get_live_knot(&self) -> i64 {
        let elapsed_s = self.live_speeds.as_ref().map_or(0, |live| live.time_s - self.start_s);
        (elapsed_s + KNOT_INTERVAL_S / 2).div_euclid(KNOT_INTERVAL_S)
    }
}

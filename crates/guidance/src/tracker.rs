//! Follows a stream of positions along a route.

use wayline_graph::{EARTH_RADIUS_M, LonLat, Mode, Network, compute_turn_angle};
use wayline_query::{Route, Stop};

use crate::checkpoints::{Checkpoint, list_checkpoints};
use crate::segments::build_segment_totals;
use crate::steps::{StepOptions, build_steps};

/// The number of consecutive fixes away from the route at which the traveller has left it.
const OFF_ROUTE_FIX_COUNT: u32 = 3;
/// A fix is matched up to this multiple of its distance from the last match ahead, plus [`LOOKAHEAD_M`].
const LOOKAHEAD_FACTOR: f64 = 3.0;
const LOOKAHEAD_M: f64 = 60.0;
/// The cost of a metre between a match and the expected progress, relative to a metre from the route. It
/// decides between two passes over one road.
const PROGRESS_WEIGHT: f64 = 0.5;
/// The distance from the end of the route, or from a stop, within which it is reached.
pub(crate) const ARRIVAL_RADIUS_M: f64 = 15.0;
/// A longer advance between two fixes may be an outlier, so it does not end the route.
const MAX_STEADY_ADVANCE_M: f64 = 150.0;
/// The number of matches that are kept. All but the oldest can be undone.
const HISTORY_LENGTH: usize = 4;
/// The minimum movement from which a heading is derived.
const MIN_HEADING_BASELINE_M: f64 = 8.0;
const DEGREE_M: f64 = EARTH_RADIUS_M * std::f64::consts::PI / 180.0;

/// A position from a receiver. A [`LonLat`] or a `(lon, lat)` tuple converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    position: LonLat,
    accuracy_m: f64,
    heading: Option<f64>,
}

impl<P: Into<LonLat>> From<P> for Fix {
    fn from(position: P) -> Self {
        Self::at(position)
    }
}

impl Fix {
    /// Returns a fix at `position`.
    pub fn at(position: impl Into<LonLat>) -> Self {
        Self { position: position.into(), accuracy_m: 0.0, heading: None }
    }

    /// Sets the radius of the fix's error. A large one widens the corridor that counts as on the route.
    pub fn accuracy_m(self, metres: f64) -> Self {
        Self { accuracy_m: metres, ..self }
    }

    /// Sets the direction of travel, in degrees clockwise from north, for a reroute. By default it comes
    /// from the last positions.
    pub fn heading(self, degrees: f64) -> Self {
        Self { heading: (0.0..=360.0).contains(&degrees).then_some(degrees), ..self }
    }
}

/// Whether a traveller follows the route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The traveller is on the route, or too few fixes say otherwise.
    OnRoute,
    /// Three consecutive fixes are away from the part of the route that is ahead.
    OffRoute,
    /// The traveller has reached the end of the route.
    Arrived,
}

/// The state of a traveller on a route.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Whether the traveller follows the route.
    pub status: Status,
    /// The last position on the route.
    pub location: LonLat,
    /// The distance in metres from the last fix to `location`.
    pub deviation_m: f64,
    /// The index of the current leg.
    pub leg_index: usize,
    /// The index of the current step in that leg. The next step has the maneuver that is ahead.
    pub step_index: usize,
    /// The distance in metres to that maneuver.
    pub distance_to_maneuver_m: f64,
    /// The distance in metres to the end of the route.
    pub remaining_distance_m: f64,
    /// The time in seconds to the end of the route, without dwell times.
    pub remaining_duration_s: f64,
}

/// A position on the geometry.
#[derive(Clone, Copy, Debug, Default)]
struct Match {
    /// The index of the segment's first coordinate.
    index: usize,
    fraction: f64,
    deviation_m: f64,
}

/// Follows one traveller along one route. It does not refer to a router.
#[derive(Clone, Debug)]
pub struct Tracker {
    route: Route,
    /// The distance and the duration from the start to each coordinate.
    totals: Vec<[f64; 2]>,
    /// For each step with a length: the index of its last coordinate, of its leg, and of itself in the leg.
    steps: Vec<[usize; 3]>,
    checkpoints: Vec<Checkpoint>,
    corridor_m: f64,
    /// The last matches, newest first. The older ones undo fixes that jumped ahead.
    matches: [Match; HISTORY_LENGTH],
    missed_fix_count: u32,
    last_fix: Fix,
    /// The last two positions that are far enough apart to give a heading.
    heading_origins: Option<[LonLat; 2]>,
}

impl Tracker {
    /// Starts at the beginning of `route`, which must be from `network`.
    #[doc(hidden)]
    pub fn new(network: &Network<'_>, route: Route) -> Self {
        let mut steps = Vec::new();
        for (leg_index, leg) in route.legs.iter().enumerate() {
            let leg_steps =
                build_steps(network, &route, leg, &StepOptions::default()).into_iter().enumerate();
            steps.extend(
                leg_steps
                    .filter(|(_, step)| step.geometry.len() > 1)
                    .map(|(index, step)| [step.geometry.end - 1, leg_index, index]),
            );
        }
        let start = route.geometry[0];
        Self {
            totals: build_segment_totals(network, &route),
            steps,
            checkpoints: list_checkpoints(&route),
            corridor_m: if network.metadata.mode == Mode::Car { 40.0 } else { 30.0 },
            matches: Default::default(),
            missed_fix_count: 0,
            last_fix: Fix::at(start),
            heading_origins: None,
            route,
        }
    }

    /// The route that is followed.
    pub fn route(&self) -> &Route {
        &self.route
    }

    /// Advances to `fix`, and returns the new state. A fix with invalid coordinates is ignored.
    pub fn update(&mut self, fix: impl Into<Fix>) -> Progress {
        let fix = fix.into();
        if !fix.position.is_valid() {
            return self.get_progress();
        }
        let mut corridor_m = self.corridor_m.max(2.0 * fix.accuracy_m);
        if self.get_offset_m() <= LOOKAHEAD_M {
            // The traveller may still be on the way to the road.
            corridor_m += self.route.waypoints[0].snap_distance_m;
        }
        let find_from = |age: usize, is_rejoining| {
            let candidate = self.find_match(fix.position, self.matches[age], is_rejoining);
            (candidate.deviation_m <= corridor_m).then_some((age, candidate))
        };
        let mut aged_match = (0..HISTORY_LENGTH).find_map(|age| find_from(age, false));
        if aged_match.is_none() && self.missed_fix_count + 1 >= OFF_ROUTE_FIX_COUNT {
            aged_match = find_from(0, true);
        }
        self.missed_fix_count =
            if aged_match.is_some() { 0 } else { self.missed_fix_count.saturating_add(1) };
        if let Some((age, newest)) = aged_match {
            let older = self.matches;
            self.matches = std::array::from_fn(|index| {
                if index == 0 { newest } else { older[(age + index - 1).min(HISTORY_LENGTH - 1)] }
            });
        }

        let origins = self.heading_origins.get_or_insert([fix.position; 2]);
        if origins[1].distance_m(fix.position) >= MIN_HEADING_BASELINE_M {
            *origins = [origins[1], fix.position];
        }
        self.last_fix = fix;
        self.get_progress()
    }

    /// Returns the state after the last fix.
    pub fn get_progress(&self) -> Progress {
        let current = self.matches[0];
        let ([distance_m, duration_s], [total_m, total_s]) =
            (self.get_totals(current), self.totals[self.totals.len() - 1]);
        let passed_count = self.steps.partition_point(|&[end, ..]| end <= current.index);
        let [end, leg_index, step_index] = self.steps.get(passed_count).copied().unwrap_or([
            self.totals.len() - 1,
            self.route.legs.len() - 1,
            0,
        ]);
        let location = self.get_location(current);
        let is_steady = distance_m - self.get_totals(self.matches[1])[0] <= MAX_STEADY_ADVANCE_M;
        Progress {
            status: match self.missed_fix_count {
                _ if is_steady && total_m - distance_m <= ARRIVAL_RADIUS_M => Status::Arrived,
                OFF_ROUTE_FIX_COUNT.. => Status::OffRoute,
                _ => Status::OnRoute,
            },
            location,
            deviation_m: location.distance_m(self.last_fix.position),
            leg_index,
            step_index,
            distance_to_maneuver_m: self.totals[end][0] - distance_m,
            remaining_distance_m: total_m - distance_m,
            remaining_duration_s: total_s - duration_s,
        }
    }

    /// Returns the stops that are not reached yet, as they were requested. The last is always among them.
    pub fn list_remaining_stops(&self) -> Vec<Stop> {
        self.get_remaining_checkpoints().iter().map(|checkpoint| checkpoint.stop).collect()
    }

    #[doc(hidden)]
    pub fn get_remaining_checkpoints(&self) -> &[Checkpoint] {
        &self.checkpoints[self.find_next_checkpoint(self.get_offset_m())..]
    }

    /// Returns the position and the heading from which to reroute: those on the route, unless the traveller
    /// has left it.
    #[doc(hidden)]
    pub fn get_origin(&self) -> (LonLat, Option<f64>) {
        let get_heading = |[start, end]: [LonLat; 2]| (start != end).then(|| start.bearing(end));
        if self.missed_fix_count >= OFF_ROUTE_FIX_COUNT {
            return (
                self.last_fix.position,
                self.last_fix.heading.or(self.heading_origins.and_then(get_heading)),
            );
        }
        let current = self.matches[0];
        (
            self.get_location(current),
            get_heading([current.index, current.index + 1].map(|index| self.route.geometry[index])),
        )
    }

    /// Returns the distance in metres from the start of the route.
    #[doc(hidden)]
    pub fn get_offset_m(&self) -> f64 {
        self.get_totals(self.matches[0])[0]
    }

    /// Replaces the route with `route`, which has the same geometry and other durations.
    #[doc(hidden)]
    pub fn set_durations(&mut self, network: &Network<'_>, route: Route) {
        (self.totals, self.route) = (build_segment_totals(network, &route), route);
    }

    fn find_next_checkpoint(&self, offset_m: f64) -> usize {
        let is_reached = |checkpoint: &Checkpoint| {
            self.totals[checkpoint.geometry_index][0] <= offset_m + ARRIVAL_RADIUS_M
        };
        self.checkpoints.partition_point(is_reached).clamp(1, self.checkpoints.len() - 1)
    }

    fn get_totals(&self, Match { index, fraction, .. }: Match) -> [f64; 2] {
        let [start, end] = [self.totals[index], self.totals[index + 1]];
        [0, 1].map(|kind| start[kind] + (end[kind] - start[kind]) * fraction)
    }

    fn get_location(&self, Match { index, fraction, .. }: Match) -> LonLat {
        self.route.geometry[index].interpolate(self.route.geometry[index + 1], fraction)
    }

    /// Returns the best match of `position` from `anchor` on. After a tunnel or a short cut, a traveller who
    /// `is_rejoining` may be anywhere before the next stop.
    fn find_match(&self, position: LonLat, anchor: Match, is_rejoining: bool) -> Match {
        let lon_scale_m = DEGREE_M * position.lat.to_radians().cos();
        let to_offset_m = |point: LonLat| {
            let east = point.lon - position.lon;
            [
                if east.abs() > 180.0 { compute_turn_angle(0.0, east) } else { east } * lon_scale_m,
                (point.lat - position.lat) * DEGREE_M,
            ]
        };
        let (anchor_m, [east_m, north_m]) =
            (self.get_totals(anchor)[0], to_offset_m(self.get_location(anchor)));
        let moved_m = (east_m * east_m + north_m * north_m).sqrt();
        let stop_m =
            self.totals[self.checkpoints[self.find_next_checkpoint(anchor_m)].geometry_index][0];
        // The lookahead is shorter beyond a stop, so that passing its side street does not count as a visit.
        let direct_m =
            (moved_m + LOOKAHEAD_M).max((moved_m - MAX_STEADY_ADVANCE_M) * LOOKAHEAD_FACTOR);
        let (end_m, progress_weight) = match is_rejoining {
            true => (stop_m, 0.0),
            false => (
                stop_m
                    .max(anchor_m + direct_m)
                    .min(anchor_m + moved_m * LOOKAHEAD_FACTOR + LOOKAHEAD_M),
                PROGRESS_WEIGHT,
            ),
        };
        let (mut best, mut best_cost) = (Match { deviation_m: moved_m, ..anchor }, f64::INFINITY);
        let mut end = to_offset_m(self.route.geometry[anchor.index]);
        for index in (anchor.index..self.totals.len() - 1)
            .take_while(|&index| self.totals[index][0] <= end_m)
        {
            let start = std::mem::replace(&mut end, to_offset_m(self.route.geometry[index + 1]));
            let (dx, dy) = (end[0] - start[0], end[1] - start[1]);
            // Progress never runs backwards.
            let min_fraction = if index == anchor.index { anchor.fraction } else { 0.0 };
            let fraction =
                min_fraction.max(-(start[0] * dx + start[1] * dy) / (dx * dx + dy * dy)).min(1.0);
            let (x, y) = (start[0] + dx * fraction, start[1] + dy * fraction);
            let candidate = Match { index, fraction, deviation_m: (x * x + y * y).sqrt() };
            let offset_m = self.get_totals(candidate)[0];
            let cost =
                candidate.deviation_m + progress_weight * (offset_m - anchor_m - moved_m).abs();
            // Of two equal passes, the earlier applies.
            if cost < best_cost - 0.01 && offset_m <= end_m + ARRIVAL_RADIUS_M {
                (best, best_cost) = (candidate, cost);
            }
        }
        best
    }
}

//! The options of a route request.

use std::time::Instant;

use strum::{IntoStaticStr, VariantArray};
use wayline_graph::{CancelFlag, Direction, Interrupt, Map};

use crate::{QueryError, RequestTime, SnapOptions};

/// The search algorithm of a route. All except [`Self::Greedy`] return a minimum-cost route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Algorithm {
    /// The contraction hierarchy. It is the fastest, but has only the costs that it was contracted with.
    #[default]
    #[strum(serialize = "ch")]
    Hierarchy,
    /// The customizable contraction hierarchy, which is the default after any change or new profile.
    #[strum(serialize = "cch")]
    Customizable,
    /// Bidirectional A*, with a hierarchy as its potential.
    #[strum(serialize = "bidirectional-astar")]
    BidirectionalAStar,
    /// Unidirectional A*, with the great-circle distance as its potential.
    AStar,
    /// Dijkstra's algorithm, the reference implementation.
    Dijkstra,
    /// Greedy best-first search: always expands the vertex with the smallest straight-line distance to
    /// the target.
    Greedy,
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The algorithm's name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn is_hierarchy(self) -> bool {
        matches!(self, Self::Hierarchy | Self::Customizable)
    }
}

/// The options of a route. Start from the default, and call the setters.
#[derive(Clone, Debug, Default)]
pub struct RouteOptions {
    pub(crate) snapping: SnapOptions,
    pub(crate) algorithm: Option<Algorithm>,
    pub(crate) heuristic_weight: Option<f64>,
    pub(crate) heading: Option<f64>,
    pub(crate) snap_speed_kmh: Option<f64>,
    pub(crate) depart_at: Option<RequestTime>,
    pub(crate) arrive_by: Option<RequestTime>,
    pub(crate) turn_at_via_points: Option<bool>,
    pub(crate) max_positions: Option<usize>,
    pub(crate) interrupt: Interrupt,
}

impl RouteOptions {
    /// Sets how the points are snapped to the network.
    pub fn snapping(self, snapping: SnapOptions) -> Self {
        Self { snapping, ..self }
    }

    /// Sets the algorithm. By default it is the fastest exact one.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm: Some(algorithm), ..self }
    }

    /// Selects weighted A*, whose heuristic is `weight` times that of [`Algorithm::AStar`]. With
    /// `weight` above 1, it settles fewer vertices, and its route costs at most `weight` times the
    /// minimum.
    pub fn heuristic_weight(self, weight: f64) -> Self {
        Self { heuristic_weight: Some(weight), ..self }
    }

    /// Sets the initial heading in `degrees` clockwise from north. It is ignored if no route starts
    /// near that heading.
    pub fn heading(self, degrees: f64) -> Self {
        Self { heading: Some(degrees), ..self }
    }

    /// Adds the straight line between each point and its road, at `speed_kmh`, to the totals of a route
    /// without a time, of a summary and of a matrix cell. Other queries fail with it.
    pub fn snap_speed_kmh(self, speed_kmh: f64) -> Self {
        Self { snap_speed_kmh: Some(speed_kmh), ..self }
    }

    /// Fails if [`Self::snap_speed_kmh`] is set. `service_name` names a service that would ignore it.
    #[doc(hidden)]
    pub fn reject_snap_speed(&self, service_name: &str) -> Result<(), QueryError> {
        let reject = |_| {
            Err(QueryError::BadRequest(format!(
                "{service_name} starts and ends on the road; omit `snap_speed`"
            )))
        };
        self.snap_speed_kmh.map_or(Ok(()), reject)
    }

    /// Sets the time of departure. Conditions and weekly speeds then apply as each road is reached.
    pub fn depart_at(self, time: impl Into<RequestTime>) -> Self {
        Self { depart_at: Some(time.into()), ..self }
    }

    /// Sets the time of arrival, instead of that of [departure](Self::depart_at).
    pub fn arrive_by(self, time: impl Into<RequestTime>) -> Self {
        Self { arrive_by: Some(time.into()), ..self }
    }

    /// Returns whether a time of departure or arrival is set.
    #[inline]
    pub fn has_time(&self) -> bool {
        self.depart_at.is_some() || self.arrive_by.is_some()
    }

    /// Returns these options without a time.
    pub fn without_time(&self) -> Self {
        Self { depart_at: None, arrive_by: None, ..self.clone() }
    }

    /// Returns the options of the static searches that a search with a time makes.
    #[doc(hidden)]
    pub fn to_static(&self) -> Self {
        Self { algorithm: None, heuristic_weight: None, ..self.without_time() }
    }

    /// Returns any time, with `Forward` for a departure and `Backward` for an arrival.
    #[doc(hidden)]
    pub fn get_time(&self) -> Result<Option<(RequestTime, Direction)>, QueryError> {
        match (self.depart_at, self.arrive_by) {
            (Some(_), Some(_)) => Err(QueryError::BadRequest(
                "`depart_at` and `arrive_by` are both set, and one time determines the other; omit one".into(),
            )),
            (Some(time), None) => Ok(Some((time, Direction::Forward))),
            (None, time) => Ok(time.map(|time| (time, Direction::Backward))),
        }
    }

    /// Returns the algorithm of a route with a time.
    #[doc(hidden)]
    pub fn resolve_timed_algorithm(&self) -> Result<Algorithm, QueryError> {
        match (self.algorithm.unwrap_or(Algorithm::AStar), self.heuristic_weight) {
            (algorithm @ (Algorithm::AStar | Algorithm::Dijkstra), None) => Ok(algorithm),
            _ => Err(QueryError::BadRequest(
                "a route with a time uses astar or dijkstra; omit `algorithm` and `heuristic_weight`".into(),
            )),
        }
    }

    /// Sets whether a route may make a U-turn at a via point. By default, that is allowed on foot,
    /// on custom networks, and in a dead end unless the vehicle is a heavy one.
    pub fn turn_at_via_points(self, allow_u_turns: bool) -> Self {
        Self { turn_at_via_points: Some(allow_u_turns), ..self }
    }

    /// Fails with [`QueryError::TooManyPositions`] as soon as the geometry of a route, or of all
    /// isochrones of a request, exceeds `limit` positions. This bounds the query's memory.
    pub fn max_positions(self, limit: usize) -> Self {
        Self { max_positions: Some(limit), ..self }
    }

    /// Fails if the query was interrupted, or if a result of `position_count` positions is too large.
    pub fn check_progress(&self, position_count: usize) -> Result<(), QueryError> {
        match self.max_positions {
            Some(limit) if position_count > limit => Err(QueryError::TooManyPositions { limit }),
            _ => Ok(self.interrupt.check()?),
        }
    }

    /// Interrupts the query at `deadline`.
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.interrupt.deadline = Some(deadline);
        self
    }

    /// Interrupts the query when `flag` is set.
    pub fn cancel(mut self, flag: CancelFlag) -> Self {
        self.interrupt.cancel = Some(flag);
        self
    }

    /// The deadline and the cancel flag.
    pub fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }

    /// Returns whether the caller has set `algorithm` or `heuristic_weight`.
    pub fn has_explicit_algorithm(&self) -> bool {
        self.algorithm.is_some() || self.heuristic_weight.is_some()
    }

    /// Checks that `heading` is in range, and that `map` has coordinates if it is set.
    pub(crate) fn validate_heading(&self, map: &Map<'_>) -> Result<(), QueryError> {
        let message = match self.heading {
            Some(heading) if !(0.0..=360.0).contains(&heading) => {
                format!(
                    "the heading is {heading:?}; expected 0 to 360 degrees, clockwise from north"
                )
            }
            Some(_) if map.network.metadata.bbox.is_none() => {
                "a network without coordinates has no headings; omit `heading`".into()
            }
            _ => return Ok(()),
        };
        Err(QueryError::BadRequest(message))
    }

    /// Fails if a non-default algorithm is set. `service_name` names a service whose algorithm is
    /// fixed.
    pub(crate) fn reject_algorithm_option(&self, service_name: &str) -> Result<(), QueryError> {
        if self.heuristic_weight.is_none()
            && self.algorithm.is_none_or(|algorithm| algorithm.is_hierarchy())
        {
            return Ok(());
        }
        let message = format!(
            "{service_name} has its own algorithm; omit `algorithm` and `heuristic_weight`"
        );
        Err(QueryError::BadRequest(message))
    }

    /// Returns whether the selected algorithm guarantees a minimum-cost route.
    pub(crate) fn is_exact(&self) -> bool {
        self.algorithm != Some(Algorithm::Greedy)
            && self.heuristic_weight.is_none_or(|weight| weight <= 1.0)
    }
}

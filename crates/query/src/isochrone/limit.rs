//! The quantity that an isochrone limits.

use wayline_graph::{ArcId, Cost, DirectedEdge, Direction, Metric, Network};

use super::timed::TimedView;
use crate::QueryError;
use crate::timed::ClockTime;

/// The quantity that a limit applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The duration of a route.
    Seconds,
    /// The length of a route.
    Metres,
    /// The sum of a route's weights. Only for a network built from an edge list.
    Weight,
}

/// Measures the limited quantity along edges and turns, in the map's integer units.
#[derive(Clone, Copy)]
pub struct LimitMetric<'a> {
    pub network: &'a Network<'a>,
    /// `Forward` if routes start at the origin, `Backward` if they end there.
    pub direction: Direction,
    pub unit: Unit,
    /// Replaces the weights of `network` if they follow the clock.
    pub timed_view: Option<TimedView<'a>>,
}

impl<'a> LimitMetric<'a> {
    pub fn new(
        network: &'a Network<'a>,
        direction: Direction,
        unit: Unit,
        time: Option<ClockTime<'a>>,
    ) -> Result<Self, QueryError> {
        // A label has one quantity besides its cost, and only that of seconds tells the time.
        let timed_view = (time.filter(|_| unit == Unit::Seconds)).map(|(clock, time)| TimedView {
            clock,
            time,
            follows_avoided_edges: false,
        });
        let message = match (unit, network.metadata.metric == Metric::Weight) {
            _ if network.metadata.bbox.is_none() => {
                "a network without coordinates has no isochrones; \
                 request a matrix, or rebuild it with `nodes`"
            }
            (Unit::Seconds, true) => "an edge list has no times; give limits of cost or metres",
            (Unit::Weight, false) => {
                "only an edge list takes limits of cost; give limits of time or metres"
            }
            _ => return Ok(Self { network, direction, unit, timed_view }),
        };
        Err(QueryError::BadRequest(message.into()))
    }

    /// Converts `limit` to the map's integer units, clamped to below [`Cost::OVERFLOW`].
    pub fn to_integer_units(self, limit: f64) -> u32 {
        let scale = match self.unit {
            Unit::Seconds => wayline_graph::get_metric_scale(Metric::Time),
            Unit::Metres => wayline_graph::get_metric_scale(Metric::Distance),
            Unit::Weight => self.network.metadata.scale,
        };
        ((limit * scale.cost_units_per_value).round() as u32).min(Cost::OVERFLOW.0 - 1)
    }

    /// Converts an edge directed away from the origin to the direction in which routes travel it. The
    /// conversion is its own inverse.
    #[inline]
    pub fn to_travel_direction(self, outward: DirectedEdge) -> DirectedEdge {
        if self.direction == Direction::Forward { outward } else { outward.reversed() }
    }

    /// Returns the amount that traversing all of `edge` adds.
    #[inline(always)]
    pub fn get_edge_amount(self, edge: DirectedEdge) -> u32 {
        match self.unit {
            Unit::Seconds => self.network.get_duration(edge).0,
            Unit::Metres => self.network.roads.edges[edge.edge()].length.0,
            Unit::Weight => self.network.metadata.scale.to_cost(self.network.roads.weights[edge]).0,
        }
    }

    /// Returns the amount that the turn of `arc` adds: its delay if the unit is seconds, otherwise 0.
    #[inline(always)]
    pub fn get_turn_amount(self, arc: ArcId) -> u32 {
        if self.unit == Unit::Seconds { self.network.get_turn_delay(arc).0 } else { 0 }
    }

    /// Returns the fraction of the length of `edge` within `limit`, for a search that is `start_fraction`
    /// along it with the amount `accumulated`. The result may exceed the rest of the edge, so callers clamp it.
    #[inline(always)]
    pub fn get_reachable_fraction(
        self,
        edge: DirectedEdge,
        start_fraction: f64,
        accumulated: u32,
        limit: u32,
    ) -> f64 {
        if let Some(view) = &self.timed_view {
            return view.get_reachable_fraction(edge, start_fraction, accumulated, limit);
        }
        let (edge_amount, budget) = (self.get_edge_amount(edge), limit - accumulated);
        if edge_amount <= budget {
            return 1.0;
        }
        let fraction = f64::from(budget) / f64::from(edge_amount);
        let network = self.network;
        if self.unit != Unit::Seconds || !network.has_varying_speed(edge) {
            return fraction;
        }
        // The speed varies along the edge, so convert through its cumulative duration.
        let (start, delta) = match self.direction {
            Direction::Forward => (start_fraction, fraction),
            Direction::Backward => (1.0 - start_fraction, -fraction),
        };
        let end =
            network.to_length_fraction(edge, network.to_duration_fraction(edge, start) + delta);
        (end - start).abs()
    }
}

//! Times an existing route again, under other weights or at another time.

use wayline_graph::{
    ArcId, Centiseconds, Cost, DirectedEdge, GraphKind, Metric, Network, VertexId,
};
use wayline_search::TimedCost;

use crate::snap::DirectedEdgePosition;
use crate::timed::{Clock, ClockTime, PathItem, Traversal};
use crate::{Leg, LegEdge, Route};

/// The part of a route from some position on, with its new cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Remainder {
    /// The cost in the map's metric.
    pub cost: f64,
    /// The OSM id of the first way on it that is closed, or that a prohibited turn leads onto.
    pub closed_way_id: Option<i64>,
}

/// Whether the durations of `leg`, which has no time, are those that `network` gives.
pub fn has_current_durations(network: &Network<'_>, leg: &Leg) -> bool {
    if network.metadata.metric == Metric::Weight {
        return true;
    }
    leg.edges.iter().all(|edge| {
        let duration = traverse_static_edge(network, edge.span.edge, edge.span.fractions).duration;
        (edge.duration_s - edge.turn_s - duration.seconds()).abs() < 0.015
    })
}

/// Sets the durations of `route` from the edge at `start_m` on, and returns its cost from there. With
/// `clock`, that position is passed at its time. A closed edge gets the duration that it would have if open.
pub fn retime_route(
    network: &Network<'_>,
    clock: Option<ClockTime<'_>>,
    route: &mut Route,
    start_m: f64,
) -> Remainder {
    let Route { legs, waypoints, .. } = route;
    let mut timer = RouteTimer {
        network,
        clock: clock.map(|(clock, _)| clock),
        label: TimedCost { cost: Cost::ZERO, time: clock.map_or(0, |(_, time)| time.0) },
        vertex: None,
        closed_way_id: None,
    };
    let (mut skipped_m, mut total_cost, mut is_first) = (start_m, 0.0, true);
    let mut last_edge = None;
    for leg in legs.iter_mut() {
        for edge in &mut leg.edges {
            let (span, previous_edge) = (edge.span, last_edge.replace(edge.span.edge));
            // A search turns round at a stop for free, and not along an arc.
            let reverses_at_stop =
                previous_edge == Some(span.edge.reversed()) && edge.turn_s == 0.0;
            let turn = timer
                .vertex
                .filter(|_| span.starts_at_junction && !reverses_at_stop)
                .and_then(|tail| find_turn(network, tail, span.edge));
            if skipped_m > 0.0 && skipped_m >= edge.distance_m {
                skipped_m -= edge.distance_m;
            } else {
                let is_entered = std::mem::take(&mut is_first) && skipped_m > 0.0;
                if is_entered || previous_edge == Some(span.edge) && !span.starts_at_junction {
                    timer.continue_edge(edge, std::mem::take(&mut skipped_m));
                } else {
                    timer.enter_edge(edge, turn.map(|(arc, _)| arc));
                }
            }
            timer.vertex = Some(match (turn, timer.vertex) {
                (Some((_, head)), _) => head,
                // A stop on an edge does not interrupt a turn restriction.
                (None, Some(vertex)) if is_on_edge(network, vertex, span.edge) => vertex,
                (None, _) => get_end_vertex(network, span.edge),
            });
        }
        let cost = network.metadata.scale.to_f64(std::mem::take(&mut timer.label.cost).0);
        (leg.duration_s, total_cost) =
            (sum_seconds(leg.edges.iter().map(|edge| edge.duration_s)), total_cost + cost);
        leg.cost = if start_m == 0.0 { cost } else { leg.cost };
        if !is_first {
            timer.label.time +=
                Centiseconds::from_seconds(waypoints[leg.waypoints[1]].stop.0.dwell_s).0;
        }
    }
    route.duration_s = sum_seconds(route.legs.iter().map(|leg| leg.duration_s));
    (route.cost, route.optimal) = (route.legs.iter().map(|leg| leg.cost).sum(), false);
    Remainder { cost: total_cost, closed_way_id: timer.closed_way_id }
}

/// Sums multiples of 0.01 without the error of floating point.
fn sum_seconds(durations_s: impl Iterator<Item = f64>) -> f64 {
    (durations_s.sum::<f64>() * 100.0).round() / 100.0
}

/// The state of one pass along a route.
struct RouteTimer<'a> {
    network: &'a Network<'a>,
    /// `None` for the weights without a time.
    clock: Option<Clock<'a>>,
    /// The cost of the current leg so far, and the time.
    label: TimedCost,
    /// The search vertex after the previous edge, which is the tail of the next turn.
    vertex: Option<VertexId>,
    closed_way_id: Option<i64>,
}

impl RouteTimer<'_> {
    /// Takes the turn of `arc` if there is one, and then `edge`, whose durations it sets.
    fn enter_edge(&mut self, edge: &mut LegEdge, arc: Option<ArcId>) {
        let span = edge.span;
        if self.vertex.is_none() && span.starts_at_junction && self.network.is_open(span.edge) {
            self.follow_item(PathItem::Departure(span.edge));
        }
        let turn_delay =
            arc.map_or(Some(Centiseconds::ZERO), |arc| self.follow_item(PathItem::Turn(arc)));
        let open_duration = self.follow_item(PathItem::Edge(span.edge, span.fractions));
        if turn_delay.is_none() || open_duration.is_none() && span.fractions[1] > span.fractions[0]
        {
            self.closed_way_id.get_or_insert(edge.way_id);
        }
        let duration = open_duration
            .or_else(|| self.follow_item(PathItem::Continuation(span.edge, span.fractions)));
        let [turn_delay, duration] = [turn_delay, duration].map(Option::unwrap_or_default);
        (edge.turn_s, edge.duration_s) = (turn_delay.seconds(), (turn_delay + duration).seconds());
    }

    /// Takes the rest of `edge` after `travelled_m`. A traveller may always leave a closed edge.
    fn continue_edge(&mut self, edge: &mut LegEdge, travelled_m: f64) {
        let (directed_edge, [start, end]) = (edge.span.edge, edge.span.fractions);
        let whole_span = self.traverse_item(PathItem::Continuation(directed_edge, [start, end]));
        edge.duration_s = edge.turn_s + whole_span.unwrap_or_default().duration.seconds();
        let start = start + (end - start) * travelled_m / edge.distance_m.max(f64::MIN_POSITIVE);
        self.follow_item(PathItem::Continuation(directed_edge, [start, end]));
    }

    /// Returns the weight of `item` at the current time, or `None` if it is closed.
    #[inline]
    fn traverse_item(&self, item: PathItem) -> Option<Traversal> {
        let network = self.network;
        if let Some(clock) = &self.clock {
            return clock.traverse_item(item, Centiseconds(self.label.time));
        }
        match item {
            PathItem::Edge(edge, _) if !network.is_open(edge) => None,
            PathItem::Edge(edge, fractions) | PathItem::Continuation(edge, fractions) => {
                Some(traverse_static_edge(network, edge, fractions))
            }
            PathItem::Turn(arc) => {
                let cost = network.get_turn_cost(self.vertex?, arc)?;
                Some(Traversal { cost, duration: network.get_turn_delay(arc) })
            }
            PathItem::Departure(edge) => {
                let node_access = network.get_node_access(network.roads.get_start(edge));
                let cost = node_access.get_entry_penalty(network.get_access(edge));
                Some(Traversal { cost, duration: Centiseconds::ZERO })
            }
        }
    }

    /// Extends the label by `item` and returns its duration, unless it is closed.
    #[inline]
    fn follow_item(&mut self, item: PathItem) -> Option<Centiseconds> {
        let Traversal { cost, duration } = self.traverse_item(item)?;
        self.label = TimedCost {
            cost: self.label.cost + cost,
            time: (Centiseconds(self.label.time) + duration).0,
        };
        Some(duration)
    }
}

#[inline]
fn traverse_static_edge(
    network: &Network<'_>,
    edge: DirectedEdge,
    fractions: [f64; 2],
) -> Traversal {
    if fractions == [0.0, 1.0] {
        return Traversal {
            cost: network.get_edge_cost(edge),
            duration: network.get_duration(edge),
        };
    }
    let [start, end] = fractions.map(|fraction| DirectedEdgePosition::new(edge, fraction));
    let get_duration = |position: DirectedEdgePosition| {
        position.get_duration_distance_from_start(network).duration
    };
    Traversal {
        cost: end.get_cost_from_start(network) - start.get_cost_from_start(network),
        duration: get_duration(end) - get_duration(start),
    }
}

fn is_on_edge(network: &Network<'_>, vertex: VertexId, edge: DirectedEdge) -> bool {
    network.metadata.graph_kind == GraphKind::EdgeBased && network.search.get_edge(vertex) == edge
}

/// Returns the vertex of a route that has started on `edge`, and has reached its end.
fn get_end_vertex(network: &Network<'_>, edge: DirectedEdge) -> VertexId {
    match network.metadata.graph_kind {
        GraphKind::EdgeBased => VertexId(edge.0),
        GraphKind::NodeBased => VertexId(network.roads.get_end(edge).0),
    }
}

/// Returns the id and the head of the arc from `tail` onto `edge`.
fn find_turn(
    network: &Network<'_>,
    tail: VertexId,
    edge: DirectedEdge,
) -> Option<(ArcId, VertexId)> {
    network.search.iter_outgoing_arcs(tail).find(|&(arc, _)| network.get_entered_edge(arc) == edge)
}

//! Finds the parts of edges that are within a limit of the origin.
//!
//! A point on a road is within the limit if its minimum-cost route is: like all searches this one is
//! ordered by cost, while the limit applies to duration or distance.

use wayline_graph::{DirectedEdge, Direction, EdgeId, GraphKind, Id, JunctionId, VertexId};
use wayline_search::DeltaSteppingSearch;

use super::limit::{LimitMetric, Unit};
use super::one_to_all::label_vertices;
use super::origin::Origin;
use crate::small_list::SmallList;
use crate::timed::ClockTime;
use crate::{Backend, QueryError, RouteOptions, Scratch, Stop, Waypoint};

/// A contiguous part of an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EdgeRange {
    /// The edge.
    pub edge: EdgeId,
    /// The start and end of the range, as fractions of the edge's length.
    pub fractions: [f64; 2],
}

/// A completed search, which can be queried for any limit up to the one it ran with.
pub struct IsochroneSearch<'a> {
    /// The snapped origin.
    pub waypoint: Waypoint,
    metric: LimitMetric<'a>,
    /// The edges under the origin, directed away from it, each with the origin's fraction along it.
    start_edges: SmallList<(DirectedEdge, f64)>,
    labels: &'a DeltaSteppingSearch,
}

impl<'a> IsochroneSearch<'a> {
    /// Searches up to `limit` from `stop` if `direction` is `Forward`, and otherwise to it.
    pub fn new(
        backend: Backend<'a>,
        stop: &Stop,
        direction: Direction,
        (limit, unit): (f64, Unit),
        time: Option<ClockTime<'a>>,
        options: &RouteOptions,
        scratch: &'a mut Scratch,
    ) -> Result<Self, QueryError> {
        let network = &backend.map.network;
        backend.resolve_algorithm(options)?;
        options.interrupt.check()?;
        options.reject_algorithm_option("an isochrone")?;
        let metric = LimitMetric::new(network, direction, unit, time)?;
        let origin = Origin::new(backend, stop, metric, options, scratch)?;
        label_vertices(
            backend,
            metric,
            &origin,
            metric.to_integer_units(limit),
            &options.interrupt,
            scratch,
        )?;
        if scratch.one_to_all.has_overflow() {
            return Err(QueryError::Overflow);
        }
        let waypoint = origin.point.build_waypoint(network, stop);
        Ok(Self { waypoint, metric, start_edges: origin.start_edges, labels: &scratch.one_to_all })
    }

    /// Calls `visit` with each edge range within `limit`. The ranges do not overlap.
    #[inline]
    pub fn for_each_range(&self, limit: f64, mut visit: impl FnMut(EdgeRange)) {
        let (network, limit) = (self.metric.network, self.metric.to_integer_units(limit));
        let mut origin_edges =
            SmallList::from_iter(self.start_edges.iter().map(|(edge, _)| edge.edge()));
        origin_edges.sort_unstable();
        origin_edges.dedup();
        origin_edges
            .iter()
            .flat_map(|&edge| self.get_origin_edge_ranges(edge, limit))
            .for_each(&mut visit);

        let mut visit_edge = |edge: EdgeId| {
            if origin_edges.contains(&edge) {
                return;
            }
            let [from_start, from_end] = self.get_end_fractions(edge, limit);
            if from_start + from_end >= 1.0 {
                return visit(EdgeRange { edge, fractions: [0.0, 1.0] });
            }
            for fractions in [[0.0, from_start], [1.0 - from_end, 1.0]] {
                if fractions[0] < fractions[1] {
                    visit(EdgeRange { edge, fractions });
                }
            }
        };
        // An edge that is reached from both ends is visited once, for its forward direction.
        let should_visit = |edge: DirectedEdge, opposite_vertex: u32| {
            edge.direction() == Direction::Forward
                || self.labels.get_accumulated(VertexId(opposite_vertex)) > limit
        };
        let roads = &network.roads;
        self.labels.for_each_within(limit, |vertex| match network.metadata.graph_kind {
            GraphKind::EdgeBased => {
                let edge = DirectedEdge(vertex.0);
                if edge.edge().index() < roads.edges.len() && should_visit(edge, edge.reversed().0)
                {
                    visit_edge(edge.edge());
                }
            }
            GraphKind::NodeBased => {
                let outgoing_edges = roads.outgoing_edges.iter_list(JunctionId(vertex.0));
                let edges_to_visit = outgoing_edges
                    .filter(|&outgoing| should_visit(outgoing, roads.get_end(outgoing).0));
                edges_to_visit.for_each(|outgoing| visit_edge(outgoing.edge()));
            }
        });
    }

    /// Returns the fractions of `edge` that are within `limit` from its start and from its end.
    #[inline(always)]
    fn get_end_fractions(&self, edge: EdgeId, limit: u32) -> [f64; 2] {
        let from_start = self.get_entry_fraction(edge.directed(Direction::Forward), limit);
        [
            from_start,
            if from_start < 1.0 {
                self.get_entry_fraction(edge.directed(Direction::Backward), limit)
            } else {
                0.0
            },
        ]
    }

    /// Returns the fraction of `outward` that is within `limit` when entered at its start.
    #[inline(always)]
    fn get_entry_fraction(&self, outward: DirectedEdge, limit: u32) -> f64 {
        let (metric @ LimitMetric { network, .. }, edge) =
            (self.metric, self.metric.to_travel_direction(outward));
        let accumulated = match network.metadata.graph_kind {
            GraphKind::EdgeBased => self.labels.get_accumulated(VertexId(edge.0)),
            GraphKind::NodeBased => {
                let accumulated =
                    self.labels.get_accumulated(VertexId(network.roads.get_start(outward).0));
                let turn_amount =
                    match (metric.direction, network.find_arc(edge), metric.timed_view) {
                        (Direction::Backward, _, view) => {
                            (view.is_some() || network.is_open(edge)).then_some(0)
                        }
                        (Direction::Forward, Some((_, arc)), Some(view)) => {
                            view.get_turn_delay(arc, accumulated)
                        }
                        (Direction::Forward, Some((tail, arc)), None) => {
                            network.get_arc_cost(tail, arc).map(|_| metric.get_turn_amount(arc))
                        }
                        (Direction::Forward, None, _) => None,
                    };
                let Some(turn_amount) = turn_amount else { return 0.0 };
                accumulated.saturating_add(turn_amount)
            }
        };
        if accumulated > limit || network.overlay.avoided.contains(edge) {
            return 0.0;
        }
        metric.get_reachable_fraction(edge, 0.0, accumulated, limit)
    }

    /// Returns the ranges within `limit` of an `edge` under the origin, which is reached from the
    /// origin as well as from its two ends.
    fn get_origin_edge_ranges(&self, edge: EdgeId, limit: u32) -> impl Iterator<Item = EdgeRange> {
        let [from_start, from_end] = self.get_end_fractions(edge, limit);
        let mut spans = vec![[0.0, from_start], [1.0 - from_end, 1.0]];
        for &(outward, start_fraction) in
            self.start_edges.iter().filter(|(start_edge, _)| start_edge.edge() == edge)
        {
            let end = (start_fraction
                + self.metric.get_reachable_fraction(
                    self.metric.to_travel_direction(outward),
                    start_fraction,
                    0,
                    limit,
                ))
            .min(1.0);
            spans.push(match outward.direction() {
                Direction::Forward => [start_fraction, end],
                Direction::Backward => [1.0 - end, 1.0 - start_fraction],
            });
        }
        spans.retain(|[start, end]| start < end);
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        spans.dedup_by(|next, span| {
            // The two directions may round the origin's fraction differently.
            let overlaps = next[0] <= span[1] + f64::EPSILON;
            span[1] = if overlaps { span[1].max(next[1]) } else { span[1] };
            overlaps
        });
        spans.into_iter().map(move |fractions| EdgeRange { edge, fractions })
    }
}

//! The origin of an isochrone search, and its seeds.

use wayline_graph::{DirectedEdge, Direction, DurationDistance, GraphKind};
use wayline_search::{Graph, Seed};

use super::limit::{LimitMetric, Unit};
use crate::graph_view::GraphView;
use crate::small_list::SmallList;
use crate::snap::{DirectedEdgePosition, Endpoint, EndpointPolicy, SnappedPoint};
use crate::{Backend, QueryError, RouteOptions, Scratch, SeedWithMetrics, Stop, route};

/// The snapped point that all routes of an isochrone start or end at.
pub struct Origin {
    pub point: SnappedPoint,
    /// The edges under the origin, directed away from it, each with the origin's fraction along it.
    pub start_edges: SmallList<(DirectedEdge, f64)>,
    /// The search seeds, each with the amount of the limited quantity between it and the origin.
    pub seeds: Vec<(Seed, u32)>,
    /// Whether the origin is on an avoided road. Routes then follow avoided roads until they leave
    /// them.
    pub is_on_avoided_edge: bool,
}

impl Origin {
    pub(super) fn new(
        backend: Backend<'_>,
        stop: &Stop,
        metric: LimitMetric<'_>,
        options: &RouteOptions,
        scratch: &mut Scratch,
    ) -> Result<Self, QueryError> {
        let has_route =
            |ends| Ok(route::search_route_metrics(backend, ends, options, scratch)?.is_route());
        let policy = EndpointPolicy::new(backend.map, options)?;
        let (point, fallback) = policy.snap_origin(stop, metric.direction, has_route)?;
        let mut origin = Self {
            point,
            start_edges: SmallList::new(),
            seeds: Vec::new(),
            is_on_avoided_edge: false,
        };
        [point].into_iter().chain(fallback).for_each(|point| origin.add_point(metric, point));
        Ok(origin)
    }

    fn add_point(&mut self, metric: LimitMetric<'_>, point: SnappedPoint) {
        let LimitMetric { network, direction, unit, timed_view } = metric;
        let is_on_avoided_edge =
            DirectedEdgePosition::is_on_avoided_edge(network, &point, direction);
        (self.point, self.is_on_avoided_edge) =
            (point, self.is_on_avoided_edge || is_on_avoided_edge);
        let mut positions = DirectedEdgePosition::list_preferred(network, &point, direction);
        timed_view
            .iter()
            .for_each(|view| positions.extend(view.iter_closing_positions(network, &point)));
        self.start_edges.extend(positions.iter().map(|position| {
            let offset = position.offset_fraction;
            (
                metric.to_travel_direction(position.edge),
                if direction == Direction::Forward { offset } else { 1.0 - offset },
            )
        }));

        if let Some(view) = timed_view {
            return view.append_seeds(&point, &positions, &mut self.seeds);
        }
        for SeedWithMetrics { vertex, metrics } in Endpoint::new(network, point, direction).seeds {
            let DurationDistance { duration, distance } =
                metrics.to_duration_distance(network.metadata.metric);
            let accumulated = match unit {
                Unit::Seconds => duration.0,
                Unit::Metres => distance.0,
                Unit::Weight => metrics.cost.0,
            };
            if (network.metadata.graph_kind, direction)
                != (GraphKind::EdgeBased, Direction::Backward)
            {
                self.seeds.push((Seed { vertex, cost: metrics.cost }, accumulated));
                continue;
            }
            // `vertex` is the origin's own edge, which a route around a block may also traverse
            // completely. So seed its neighbours instead.
            for is_avoided in [false].into_iter().chain(is_on_avoided_edge.then_some(true)) {
                GraphView { network, direction, follows_avoided_edges: is_avoided }.for_each_arc(
                    vertex,
                    |id, arc| {
                        let seed = Seed { vertex: arc.head, cost: metrics.cost + arc.cost };
                        self.seeds
                            .push((seed, accumulated.saturating_add(metric.get_turn_amount(id))));
                    },
                );
            }
        }
    }
}

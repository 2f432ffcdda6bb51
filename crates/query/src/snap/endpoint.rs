//! A snapped point with its seeds, for queries that need only the metrics of routes.

use wayline_graph::{Cost, Direction, DurationDistance, Network, PathMetrics};

use super::point::SnappedPoint;
use super::position::DirectedEdgePosition;
use crate::SeedWithMetrics;
use crate::metrics::RouteMetrics;
use crate::small_list::SmallList;

/// The source or the target of a summary or of a matrix cell.
pub struct Endpoint {
    pub point: SnappedPoint,
    /// The directed edge positions of the point, each with its initial cost.
    edge_positions: SmallList<(DirectedEdgePosition, Cost)>,
    pub seeds: SmallList<SeedWithMetrics>,
}

impl Endpoint {
    /// Creates a source if `direction` is `Forward`, and otherwise a target.
    pub fn new(network: &Network<'_>, point: SnappedPoint, direction: Direction) -> Self {
        let create_seed = |vertex, cost, duration_distance| SeedWithMetrics {
            vertex,
            metrics: PathMetrics::new(network.metadata.metric, cost, duration_distance),
        };
        let get_turn_delay = |arc: Option<_>| {
            DurationDistance::from_duration(
                arc.map(|arc| network.get_turn_delay(arc)).unwrap_or_default(),
            )
        };
        let mut seeds = SmallList::new();
        if direction == Direction::Forward {
            let edge_positions = DirectedEdgePosition::list_departures(network, &point);
            for (edge_position, cost) in &edge_positions {
                let to_edge_end = edge_position.get_duration_distance_to_end(network);
                seeds.extend(edge_position.get_source_connectors(network).iter().map(
                    |connector| {
                        create_seed(
                            connector.seed.vertex,
                            *cost + connector.seed.cost,
                            to_edge_end + get_turn_delay(connector.arc),
                        )
                    },
                ));
            }
            return Self { point, edge_positions, seeds };
        }
        let edge_positions = DirectedEdgePosition::list_arrivals(network, &point);
        for edge_position in &edge_positions {
            let from_edge_start = edge_position.get_duration_distance_from_start(network);
            seeds.extend(edge_position.get_target_connector(network).map(|connector| {
                create_seed(
                    connector.seed.vertex,
                    connector.seed.cost,
                    get_turn_delay(connector.arc) + from_edge_start,
                )
            }));
        }
        Self {
            point,
            edge_positions: edge_positions
                .into_iter()
                .map(|edge_position| (edge_position, Cost::ZERO))
                .collect(),
            seeds,
        }
    }

    /// Whether routes leave or reach this endpoint on an avoided edge.
    #[inline]
    pub fn is_avoided(&self, network: &Network<'_>) -> bool {
        self.edge_positions
            .iter()
            .any(|(position, _)| network.overlay.avoided.contains(position.edge))
    }

    /// Returns the cheaper of `search_metrics` and the best path to `target` within a single edge. A
    /// search cannot find such a path, because its source seeds lie beyond the end of the edge.
    pub fn select_cheaper_path(
        &self,
        network: &Network<'_>,
        target: &Self,
        search_metrics: RouteMetrics,
    ) -> RouteMetrics {
        if self.point.coincides_with(&target.point) {
            return RouteMetrics { cost: Cost::ZERO, duration_distance: DurationDistance::ZERO };
        }
        let pairs = self
            .edge_positions
            .iter()
            .flat_map(|from| target.edge_positions.iter().map(move |(to, _)| (from, to)));
        let direct = pairs.filter_map(|((from, initial_cost), to)| {
            let cost = *initial_cost + from.get_direct_cost(network, to)?;
            Some(RouteMetrics {
                cost,
                duration_distance: to.get_duration_distance_from_start(network)
                    - from.get_duration_distance_from_start(network),
            })
        });
        direct.chain([search_metrics]).min_by_key(|metrics| metrics.cost).unwrap_or(search_metrics)
    }
}

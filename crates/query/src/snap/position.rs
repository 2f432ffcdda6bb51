//! Positions on directed edges, and the connectors between them and the search graph.

use wayline_graph::{
    ArcId, Cost, DirectedEdge, Direction, DurationDistance, GraphKind, Network, Source, VertexId,
    compute_turn_angle,
};
use wayline_search::Seed;

use super::point::SnappedPoint;
use crate::small_list::SmallList;

/// A snapped point on one directed edge: one direction of what OSRM calls a phantom node.
#[derive(Clone, Copy, Debug)]
pub struct DirectedEdgePosition {
    pub edge: DirectedEdge,
    /// The fraction of the edge's length before the position, from 0 to 1.
    pub offset_fraction: f64,
    /// In an edge-based graph, the edge's vertex, or a duplicate of it that tracks a via-way
    /// restriction.
    vertex: VertexId,
    /// Whether the position is at the junction `vertex` itself. `edge` is then a placeholder until
    /// [`Self::resolve_edges`] takes it from a path.
    is_unresolved: bool,
}

/// The connection between a [`DirectedEdgePosition`] and a vertex of the search graph.
#[derive(Clone, Copy, Debug)]
pub struct Connector {
    pub seed: Seed,
    /// The arc by which the connector turns from one edge onto another, if any.
    pub arc: Option<ArcId>,
}

impl DirectedEdgePosition {
    pub fn new(edge: DirectedEdge, offset_fraction: f64) -> Self {
        Self { edge, offset_fraction, vertex: VertexId(edge.0), is_unresolved: false }
    }

    /// Returns the single position of a point at a junction of a custom network, where costs do not
    /// depend on the edge. Returns `None` for any other point, or if it has a heading.
    #[inline]
    fn from_custom_junction(network: &Network<'_>, point: &SnappedPoint) -> Option<Self> {
        let is_edge_independent = network.metadata.source != Source::Osm && point.heading.is_none();
        let vertex = VertexId(point.junction.filter(|_| is_edge_independent)?.0);
        Some(Self {
            vertex,
            is_unresolved: true,
            ..Self::new(point.edge.directed(Direction::Forward), 0.0)
        })
    }

    /// Whether the position is on [`Self::edge`], and not only at a junction.
    pub fn is_on_edge(&self) -> bool {
        !self.is_unresolved
    }

    /// Assigns each unresolved end of a path to the path's first or last edge. Afterwards, `arcs` holds
    /// only the arcs that lead onto a further edge.
    pub fn resolve_edges(
        network: &Network<'_>,
        [mut from, mut to]: [Self; 2],
        arcs: &mut Vec<ArcId>,
    ) -> [Self; 2] {
        let get_arc_edge = |arc| network.search.arc_edges[arc];
        if from.is_unresolved {
            from = Self::new(get_arc_edge(arcs.remove(0)), 0.0);
        }
        if to.is_unresolved {
            to = Self::new(arcs.last().map_or(from.edge, |&arc| get_arc_edge(arc)), 1.0);
        }
        [from, to]
    }

    /// Returns the positions at which a route can start from `point`, each with its access penalty.
    pub fn list_departures(network: &Network<'_>, point: &SnappedPoint) -> SmallList<(Self, Cost)> {
        if let Some(edge_position) = Self::from_custom_junction(network, point) {
            return SmallList::from_slice(&[(edge_position, Cost::ZERO)]);
        }
        let edge_positions = Self::list_preferred(network, point, Direction::Forward);
        let node_access = point.junction.map(|junction| network.get_node_access(junction));
        let get_penalty = |edge| {
            node_access.map_or(Cost::ZERO, |node_access| {
                node_access.get_entry_penalty(network.get_access(edge))
            })
        };
        edge_positions
            .into_iter()
            .map(|edge_position| (edge_position, get_penalty(edge_position.edge)))
            .collect()
    }

    /// Returns the positions at which a route can end at `point`.
    pub fn list_arrivals(network: &Network<'_>, point: &SnappedPoint) -> SmallList<Self> {
        if let Some(edge_position) = Self::from_custom_junction(network, point) {
            return SmallList::from_slice(&[edge_position]);
        }
        let (Network { search, metadata, .. }, edge_positions) =
            (network, Self::list_preferred(network, point, Direction::Backward));
        let with_restriction_vertices = |edge_position: Self| {
            search
                .iter_edge_vertices(edge_position.edge)
                .map(move |vertex| Self { vertex, ..edge_position })
        };
        match metadata.graph_kind {
            GraphKind::EdgeBased => {
                edge_positions.into_iter().flat_map(with_restriction_vertices).collect()
            }
            GraphKind::NodeBased => edge_positions,
        }
    }

    /// Returns the [open](Self::list_open) positions, filtered first by the heading and then to edges
    /// that are not avoided. A filter that would leave no position is skipped.
    pub fn list_preferred(
        network: &Network<'_>,
        point: &SnappedPoint,
        side: Direction,
    ) -> SmallList<Self> {
        let mut edge_positions = Self::list_open(network, point, side);
        if let Some(heading) = point.heading {
            // At a junction, a vehicle may be about to turn into any road that is not behind it.
            let max_angle_degrees = if point.junction.is_some() { 135.0 } else { 90.0 };
            retain_if_any(&mut edge_positions, |edge_position| {
                edge_position.compute_heading_difference(network, point, heading)
                    <= max_angle_degrees
            });
        }
        retain_if_any(&mut edge_positions, |edge_position| {
            !network.overlay.avoided.contains(edge_position.edge)
        });
        edge_positions
    }

    /// Returns the positions on open edges that leave `point` (`side` is `Forward`) or reach it
    /// (`Backward`).
    pub fn list_open(
        network: &Network<'_>,
        point: &SnappedPoint,
        side: Direction,
    ) -> SmallList<Self> {
        let iter_in_direction = |direction| {
            let edges = network.iter_parallel_edges(point.edge.directed(direction));
            edges.map(move |edge| Self::new(edge, point.get_offset_fraction(direction)))
        };
        let from_outgoing_edge = |edge: DirectedEdge| match side {
            Direction::Forward => Self::new(edge, 0.0),
            Direction::Backward => Self::new(edge.reversed(), 1.0),
        };
        let mut edge_positions: SmallList<Self> = match point.junction {
            None => Direction::BOTH
                .into_iter()
                .filter(|&direction| {
                    point.required_direction.is_none_or(|required| required == direction)
                })
                .flat_map(iter_in_direction)
                .collect(),
            Some(junction) => {
                network.roads.outgoing_edges.iter_list(junction).map(from_outgoing_edge).collect()
            }
        };
        edge_positions.retain(|edge_position| network.is_open(edge_position.edge));
        edge_positions
    }

    /// Returns whether only avoided edges leave `point` (`side` is `Forward`) or reach it (`Backward`).
    #[inline]
    pub fn is_on_avoided_edge(
        network: &Network<'_>,
        point: &SnappedPoint,
        side: Direction,
    ) -> bool {
        let avoided = &network.overlay.avoided;
        !avoided.is_empty()
            && Self::list_preferred(network, point, side)
                .iter()
                .any(|edge_position| avoided.contains(edge_position.edge))
    }

    /// Returns the angle in degrees between `heading` and the bearing on which this position leaves
    /// `point`.
    pub fn compute_heading_difference(
        &self,
        network: &Network<'_>,
        point: &SnappedPoint,
        heading: f64,
    ) -> f64 {
        let (shape, is_forward) = (
            network.roads.get_shape(self.edge.edge()),
            self.edge.direction() == Direction::Forward,
        );
        let segment = match point.junction {
            None => point.segment,
            Some(_) if is_forward => 0,
            Some(_) => shape.segment_count() - 1,
        };
        let [from, to] = [!is_forward, is_forward].map(|is_segment_end| {
            shape.get_point(segment + usize::from(is_segment_end)).to_degrees()
        });
        compute_turn_angle(heading, from.bearing(to)).abs()
    }

    /// Yields the same location on each open edge in the opposite direction, as after a U-turn.
    pub fn iter_reversed(self, network: &Network<'_>) -> impl Iterator<Item = Self> {
        let edges = network.iter_parallel_edges(self.edge.reversed());
        let open_edges = edges.filter(move |&edge| !self.is_unresolved && network.is_open(edge));
        open_edges.map(move |edge| Self::new(edge, 1.0 - self.offset_fraction))
    }

    /// Returns the cost from the start of the edge to this position.
    pub fn get_cost_from_start(&self, network: &Network<'_>) -> Cost {
        match network.get_edge_cost(self.edge) {
            // Any part of an unknown cost is unknown.
            Cost::OVERFLOW if self.offset_fraction > 0.0 => Cost::OVERFLOW,
            cost => cost.scale_by(network.to_cost_fraction(self.edge, self.offset_fraction)),
        }
    }

    /// Returns the duration and distance from the start of the edge to this position.
    pub fn get_duration_distance_from_start(&self, network: &Network<'_>) -> DurationDistance {
        let DurationDistance { duration, distance } = network.get_duration_distance(self.edge);
        let duration_fraction = network.to_duration_fraction(self.edge, self.offset_fraction);
        DurationDistance {
            duration: duration.scale_by(duration_fraction),
            distance: distance.scale_by(self.offset_fraction),
        }
    }

    /// Returns the duration and distance from this position to the end of the edge, without any turn
    /// delay.
    pub fn get_duration_distance_to_end(&self, network: &Network<'_>) -> DurationDistance {
        if self.is_unresolved {
            return DurationDistance::ZERO;
        }
        network.get_duration_distance(self.edge) - self.get_duration_distance_from_start(network)
    }

    /// Returns the cost from this position to `other`, if `other` is ahead on the same edge.
    pub fn get_direct_cost(&self, network: &Network<'_>, other: &Self) -> Option<Cost> {
        let is_ahead = self.vertex == other.vertex && self.offset_fraction <= other.offset_fraction;
        (is_ahead && !self.is_unresolved && !other.is_unresolved).then(|| {
            other
                .get_cost_from_start(network)
                .subtract_unless_overflow(self.get_cost_from_start(network))
        })
    }

    /// Returns the connectors from this position into the search graph. They lead past the end of the
    /// edge, so that a path can loop back to a target that is earlier on the same edge.
    pub fn get_source_connectors(&self, network: &Network<'_>) -> SmallList<Connector> {
        if self.is_unresolved {
            let seed = Seed { vertex: self.vertex, cost: Cost::ZERO };
            return SmallList::from_slice(&[Connector { seed, arc: None }]);
        }
        let cost_to_end = network
            .get_edge_cost(self.edge)
            .subtract_unless_overflow(self.get_cost_from_start(network));
        if network.metadata.graph_kind == GraphKind::NodeBased {
            let seed =
                Seed { vertex: VertexId(network.roads.get_end(self.edge).0), cost: cost_to_end };
            return SmallList::from_slice(&[Connector { seed, arc: None }]);
        }
        let create_connector = |(arc, vertex)| {
            let cost = cost_to_end + network.get_turn_cost(self.vertex, arc)?;
            Some(Connector { seed: Seed { vertex, cost }, arc: Some(arc) })
        };
        network.search.iter_outgoing_arcs(self.vertex).filter_map(create_connector).collect()
    }

    /// Returns the connector from the search graph to this position, or `None` if a barrier blocks it.
    pub fn get_target_connector(&self, network: &Network<'_>) -> Option<Connector> {
        let cost_from_start = self.get_cost_from_start(network);
        match network.metadata.graph_kind {
            GraphKind::NodeBased if !self.is_unresolved => {
                let (vertex, arc_id) = network.find_arc(self.edge)?;
                let cost = network.get_turn_cost(vertex, arc_id)? + cost_from_start;
                Some(Connector { seed: Seed { vertex, cost }, arc: Some(arc_id) })
            }
            _ => Some(Connector {
                seed: Seed { vertex: self.vertex, cost: cost_from_start },
                arc: None,
            }),
        }
    }
}

/// Keeps the `edge_positions` that match `predicate`, or all of them if none does.
fn retain_if_any(
    edge_positions: &mut SmallList<DirectedEdgePosition>,
    predicate: impl Fn(&DirectedEdgePosition) -> bool,
) {
    if edge_positions.iter().any(&predicate) {
        edge_positions.retain(|edge_position| predicate(edge_position));
    }
}

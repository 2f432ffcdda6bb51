//! Finds the vehicle limit that cuts a point off from the main network.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use wayline_graph::{
    ArcId, DirectedEdge, Direction, JunctionId, Limit, LimitKind, Map, Network, TurnWeight,
    VertexId,
};

use super::point::SnappedPoint;
use crate::VehicleLimit;

/// The search ends without a result after this many vertices, which bounds the time of an error.
const MAX_SETTLED_COUNT: usize = 200_000;

/// The limit that cuts a point off, and the junction of the main network that is nearest by road.
pub struct BlockingLimit {
    pub limit: VehicleLimit,
    pub last_junction: JunctionId,
}

/// An arc with its tail.
type Turn = (VertexId, ArcId);

/// Searches from `point` (`side` is `Forward`) or towards it (`Backward`), through any limits, for
/// the main network. Returns `None` if the vehicle reaches it lawfully, or not at all.
pub fn find_blocking_limit(
    map: &Map<'_>,
    point: &SnappedPoint,
    side: Direction,
) -> Option<BlockingLimit> {
    let (network, main_vertices) = (&map.network, map.get_main_vertices()?);
    let Network { roads, search, weights, overlay, .. } = network;
    let edges = point
        .iter_edges(network)
        .flat_map(|edge| Direction::BOTH.map(|direction| edge.directed(direction)));
    let is_start = |&edge: &DirectedEdge| {
        let near_end =
            if side == Direction::Forward { roads.get_start(edge) } else { roads.get_end(edge) };
        point.junction.is_none_or(|junction| junction == near_end)
    };
    let vertices = edges.filter(is_start).flat_map(|edge| search.iter_edge_vertices(edge));
    // All lawful paths come first. A path keeps the last limit that it has passed.
    let mut queue =
        BinaryHeap::from_iter(vertices.map(|vertex| Reverse((false, 0, vertex, None::<Turn>))));
    let mut settled = FxHashSet::default();
    while let Some(Reverse((_, length, vertex, last_limit))) = queue.pop() {
        let edge = search.get_edge(vertex);
        if overlay.closed.contains(edge) || !settled.insert(vertex) {
            continue;
        }
        if main_vertices.contains(vertex) || settled.len() > MAX_SETTLED_COUNT {
            let limit =
                get_vehicle_limit(network, last_limit.filter(|_| main_vertices.contains(vertex))?);
            let last_junction = if side == Direction::Forward {
                roads.get_start(edge)
            } else {
                roads.get_end(edge)
            };
            return Some(BlockingLimit { limit, last_junction });
        }
        let length = length + u64::from(roads.edges[edge.edge()].length.0);
        let mut relax = |turn @ (_, arc): Turn, next| {
            let weight = *weights.turns.get(arc);
            let last_limit = (weight == TurnWeight::LIMITED).then_some(turn).or(last_limit);
            if weight != TurnWeight::CLOSED {
                queue.push(Reverse((last_limit.is_some(), length, next, last_limit)));
            }
        };
        match side {
            Direction::Forward => {
                search.iter_outgoing_arcs(vertex).for_each(|(arc, head)| relax((vertex, arc), head))
            }
            Direction::Backward => {
                network.for_each_incoming_arc(vertex, |tail, arc| relax((tail, arc), tail))
            }
        }
    }
    None
}

/// Returns the cause of a [`TurnWeight::LIMITED`] turn.
fn get_vehicle_limit(network: &Network<'_>, (tail, arc): Turn) -> VehicleLimit {
    let Network { roads, search, weights, .. } = network;
    let edges = [search.get_edge(tail), network.get_entered_edge(arc)];
    let junction = roads.get_end(edges[0]);
    let mut edge_limits = edges.into_iter().map(|edge| (edge, weights.get_attributes(edge).limit));
    let (edge, limit, node_id) = match edge_limits.find(|&(_, limit)| limit != Limit::NONE) {
        Some((edge, limit)) => (edge, limit, None),
        None => {
            let limit = weights.find_junction_limit(junction).unwrap_or(Limit::NONE);
            (edges[0], limit, Some(roads.get_node_id(junction)))
        }
    };
    let kind = limit.kind().unwrap_or(LimitKind::Turn);
    let units_per_value =
        if matches!(kind, LimitKind::Weight | LimitKind::AxleLoad) { 1_000.0 } else { 100.0 };
    VehicleLimit {
        kind,
        max_value: (limit.max_value > 0).then(|| f64::from(limit.max_value) / units_per_value),
        way_id: roads.get_way(edge.edge()).osm_id,
        node_id,
    }
}

//! A bounded reachability count, which detects points that closures have disconnected from the map.

use rustc_hash::FxHashSet;
use wayline_graph::{Direction, Network, VertexId};
use wayline_search::Graph;

use super::point::SnappedPoint;
use super::position::DirectedEdgePosition;
use crate::graph_view::GraphView;

/// A point that reaches this many vertices counts as connected.
pub const MIN_REACHABILITY: usize = 4_000;

/// Counts the vertices that `point` reaches (`side` is `Forward`) or that reach it (`Backward`), up to
/// [`MIN_REACHABILITY`].
pub fn count_reachable_vertices(
    network: &Network<'_>,
    point: &SnappedPoint,
    side: Direction,
) -> usize {
    let mut stack = Vec::new();
    match side {
        Direction::Forward => {
            let connectors = DirectedEdgePosition::list_preferred(network, point, side)
                .into_iter()
                .flat_map(|edge_position| edge_position.get_source_connectors(network));
            stack.extend(connectors.map(|connector| connector.seed.vertex));
        }
        Direction::Backward => {
            let connectors = DirectedEdgePosition::list_arrivals(network, point)
                .into_iter()
                .filter_map(|edge_position| edge_position.get_target_connector(network));
            stack.extend(connectors.map(|connector| connector.seed.vertex));
        }
    }
    let is_on_avoided_edge = DirectedEdgePosition::is_on_avoided_edge(network, point, side);
    collect_reachable_vertices(network, stack, side, is_on_avoided_edge).len()
}

/// Returns up to [`MIN_REACHABILITY`] vertices that a search in the direction `side` reaches from
/// those in `stack`.
pub fn collect_reachable_vertices(
    network: &Network<'_>,
    mut stack: Vec<VertexId>,
    side: Direction,
    includes_avoided_edges: bool,
) -> FxHashSet<VertexId> {
    let mut reached = FxHashSet::default();
    while reached.len() < MIN_REACHABILITY
        && let Some(vertex) = stack.pop()
    {
        if reached.insert(vertex) {
            for is_avoided in [false].into_iter().chain(includes_avoided_edges.then_some(true)) {
                GraphView { network, direction: side, follows_avoided_edges: is_avoided }
                    .for_each_arc(vertex, |_, arc| stack.push(arc.head));
            }
        }
    }
    reached
}

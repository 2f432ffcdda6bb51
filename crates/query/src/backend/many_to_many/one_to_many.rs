//! One matrix row on a map without a hierarchy: a Dijkstra search that settles all reachable vertices.

use wayline_graph::{ArcId, Cost, Direction, GraphKind, Network, VertexId};
use wayline_search::{ShortestPathTree, ZeroPotential};

use super::seeds::EndpointSeeds;
use crate::SeedWithMetrics;
use crate::graph_view::GraphView;
use crate::metrics::RouteMetrics;

/// Appends the metrics between `row` and each of `columns` to `cells`, by a search from `row` in
/// `direction`.
pub fn compute_row(
    network: &Network<'_>,
    direction: Direction,
    row: &[SeedWithMetrics],
    columns: &[EndpointSeeds],
    tree: &mut ShortestPathTree,
    cells: &mut Vec<RouteMetrics>,
) {
    let graph = GraphView { network, direction, follows_avoided_edges: false };
    let row_seeds = Vec::from_iter(row.iter().map(SeedWithMetrics::to_seed));
    tree.initialize_from_seeds(&graph, &mut ZeroPotential, &row_seeds);
    while tree.get_min_key() != Cost::UNREACHED {
        tree.settle_next(&graph, &mut ZeroPotential, Cost::UNREACHED, |_, _| {});
    }

    let get_arc_totals = |arc: ArcId| {
        let tail = match network.metadata.graph_kind {
            GraphKind::EdgeBased => network.get_tail(arc),
            GraphKind::NodeBased => {
                VertexId(network.roads.get_start(network.search.arc_edges[arc]).0)
            }
        };
        network.get_arc_totals(tail, arc)
    };
    let mut arcs = Vec::new();
    cells.extend(columns.iter().map(|column| {
        let reached_seeds =
            column.seeds.iter().filter(|seed| tree.get_cost(seed.vertex) != Cost::UNREACHED);
        let costs =
            reached_seeds.map(|seed| (tree.get_cost(seed.vertex) + seed.metrics.cost, seed));
        let Some((cost, column_seed)) = costs.min_by_key(|&(cost, _)| cost) else {
            return RouteMetrics::NO_ROUTE;
        };
        let row_seed = row[tree.reconstruct_path(column_seed.vertex, &mut arcs)];
        let ends =
            (row_seed.metrics + column_seed.metrics).to_duration_distance(network.metadata.metric);
        let duration_distance =
            arcs.drain(..).map(get_arc_totals).fold(ends, |sum, next| sum + next);
        RouteMetrics { cost, duration_distance }
    }));
}

//! Edge lists, compared with the Floyd-Warshall algorithm on the input weights.

use fastrand::Rng;
use wayline::{
    Algorithm, BuildOptions, Changes, EdgeList, EdgeOptions, LonLat, QueryError, RouteOptions,
    Router, Waypoint,
};

use crate::{HELSINKI_CENTRE, create_rng, pick_point_near};

const MAX_NODE_COUNT: usize = 13;
const EXACT_ALGORITHMS: [Algorithm; 4] =
    [Algorithm::Hierarchy, Algorithm::BidirectionalAStar, Algorithm::AStar, Algorithm::Dijkstra];

struct WeightedGraph {
    positions: Vec<LonLat>,
    edge_rows: Vec<(usize, usize, f64)>,
    is_undirected: bool,
}

impl WeightedGraph {
    /// Returns a graph that may have self-loops, parallel edges, zero weights and isolated nodes.
    fn random(rng: &mut Rng) -> Self {
        let (node_count, weight_type) = (rng.usize(3..=MAX_NODE_COUNT), rng.u8(..3));
        let generate_edge = |rng: &mut Rng| {
            let weight = match weight_type {
                0 => f64::from(rng.u8(..9)),
                1 => f64::from(rng.u32(..100_000)) / 1000.0,
                _ => rng.f64() * 1e-3,
            };
            (rng.usize(..node_count), rng.usize(..node_count), weight)
        };
        let edge_rows = [(0, 1, if weight_type == 2 { 1e-3 } else { 2.0 })]
            .into_iter()
            .chain((0..rng.usize(..4 * node_count)).map(|_| generate_edge(rng)))
            .collect();
        let positions =
            (0..node_count).map(|_| pick_point_near(rng, HELSINKI_CENTRE, 2_000.0)).collect();
        Self { positions, edge_rows, is_undirected: rng.bool() }
    }

    fn build_router(&self) -> Router {
        let mut list = EdgeList::default();
        self.edge_rows.iter().for_each(|&(tail, head, weight)| {
            list.add(&format_node_name(tail), &format_node_name(head), weight).unwrap()
        });
        (0..).zip(&self.positions).for_each(|(node, &position)| {
            list.set_position(&format_node_name(node), position).unwrap()
        });
        let edges = EdgeOptions { is_undirected: self.is_undirected, ..Default::default() };
        Router::from_edges(list, &BuildOptions::default().edges(edges)).unwrap()
    }

    fn iter_arcs(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let reversed = self
            .edge_rows
            .iter()
            .filter(|_| self.is_undirected)
            .map(|&(tail, head, weight)| (head, tail, weight));
        self.edge_rows.iter().copied().chain(reversed)
    }

    fn compute_all_pairs_costs(&self) -> Vec<Vec<f64>> {
        let node_count = self.positions.len();
        let mut costs = vec![vec![f64::INFINITY; node_count]; node_count];
        for (source, target, weight) in
            self.iter_arcs().chain((0..node_count).map(|node| (node, node, 0.0)))
        {
            costs[source][target] = costs[source][target].min(weight);
        }
        for via in 0..node_count {
            for (source, target) in iter_pairs(node_count) {
                costs[source][target] =
                    costs[source][target].min(costs[source][via] + costs[via][target]);
            }
        }
        costs
    }

    /// Asserts that the matrix and each of `algorithms` give the minimum cost for each node pair,
    /// and that routes use only input edges.
    fn assert_min_costs(&self, router: &Router, algorithms: &[Algorithm]) {
        let (costs, names) = (
            self.compute_all_pairs_costs(),
            Vec::from_iter((0..self.positions.len()).map(format_node_name)),
        );
        let stops = router.nodes(&names[..names.len().min(MAX_NODE_COUNT)]).unwrap();
        let matrix = router.matrix(&stops, &stops).unwrap();
        for (source, target) in iter_pairs(stops.len()) {
            assert_relatively_near(
                matrix.get(source, target).map_or(f64::INFINITY, |cell| cell.cost),
                costs[source][target],
                1e-11,
            );
            for &algorithm in algorithms {
                let options = RouteOptions::default().algorithm(algorithm);
                let route = match router.route_with(&[stops[source], stops[target]], &options) {
                    Err(QueryError::NoRoute { .. }) if costs[source][target].is_infinite() => {
                        continue;
                    }
                    result => result.unwrap(),
                };
                let path = router.node_names(&route).unwrap();
                let get_min_weight = |endpoints: &[&str]| {
                    let arcs =
                        self.iter_arcs().filter(|arc| [&names[arc.0], &names[arc.1]] == endpoints);
                    arcs.map(|arc| arc.2).fold(f64::INFINITY, f64::min)
                };
                assert_eq!([path[0], path[path.len() - 1]], [&names[source], &names[target]]);
                assert_relatively_near(
                    path.windows(2).map(get_min_weight).sum(),
                    costs[source][target],
                    1e-14,
                );
                assert_relatively_near(route.cost, costs[source][target], 1e-14);
                assert!(route.duration_s.is_nan());
            }
        }
    }
}

fn format_node_name(node: usize) -> String {
    format!("node, {node}")
}

fn iter_pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count * count).map(move |pair| (pair / count, pair % count))
}

#[track_caller]
fn assert_relatively_near(actual: f64, expected: f64, relative_tolerance: f64) {
    let is_close = expected.is_finite()
        && (actual - expected).abs() <= relative_tolerance * expected.max(1e-3);
    assert!(actual == expected || is_close, "{actual} is not {expected}");
}

#[test]
fn routes_and_matrices_have_minimum_total_weight() {
    for seed in 0..150 {
        let graph = WeightedGraph::random(&mut create_rng(seed));
        graph.assert_min_costs(&graph.build_router(), &EXACT_ALGORITHMS);
    }
}

#[test]
fn closing_an_edge_equals_removing_it() {
    for seed in 0..100 {
        let mut graph = WeightedGraph::random(&mut create_rng(seed));
        let router = graph
            .build_router()
            .with_changes(&Changes::default().close_edge(format_node_name(0), format_node_name(1)))
            .unwrap();
        let is_undirected = graph.is_undirected;
        graph.edge_rows.retain(|&(tail, head, _)| {
            (tail, head) != (0, 1) && !(is_undirected && (tail, head) == (1, 0))
        });
        graph.assert_min_costs(&router, &EXACT_ALGORITHMS[1..]);
        graph.assert_min_costs(
            &router.contract(&BuildOptions::default()).unwrap(),
            &EXACT_ALGORITHMS,
        );
    }
}

#[test]
fn point_on_an_edge_splits_all_parallel_edges() {
    for seed in 0..150 {
        let mut graph = WeightedGraph::random(&mut create_rng(seed));
        let (router, [from, to]) = (graph.build_router(), [graph.positions[0], graph.positions[1]]);
        let point = LonLat::new(0.75 * from.lon + 0.25 * to.lon, 0.75 * from.lat + 0.25 * to.lat);
        let Waypoint { location: point, way_id, .. } = router.nearest(point).unwrap();
        if let (2.., ..) | (_, 2.., _) = graph.edge_rows[way_id as usize - 1] {
            continue;
        }
        let (fraction, middle) =
            (from.distance_m(point) / from.distance_m(to), graph.positions.len());
        graph.positions.push(point);
        for (tail, head, weight) in
            graph.edge_rows.clone().into_iter().filter(|edge| edge.0 + edge.1 == 1)
        {
            let fraction = if tail == 0 { fraction } else { 1.0 - fraction };
            graph.edge_rows.extend([
                (tail, middle, weight * fraction),
                (middle, head, weight * (1.0 - fraction)),
            ]);
        }

        let costs = graph.compute_all_pairs_costs();
        for (node, row) in costs.iter().enumerate().take(middle) {
            let (node_stop, stop) = (router.node(format_node_name(node)).unwrap(), point.into());
            let get_cost =
                |stops: &[_]| router.route_with(stops, &RouteOptions::default()).unwrap().cost;
            let [outbound_cost, return_cost] = [row[middle], costs[middle][node]];
            // A point on a small component may be moved, which other tests cover.
            if outbound_cost.is_finite() && return_cost.is_finite() {
                assert_relatively_near(get_cost(&[node_stop, stop]), outbound_cost, 1e-3);
                assert_relatively_near(get_cost(&[stop, node_stop]), return_cost, 1e-3);
                assert_relatively_near(
                    get_cost(&[node_stop, stop, node_stop]),
                    outbound_cost + return_cost,
                    1e-3,
                );
                assert_relatively_near(
                    router.summary(stop, node_stop).unwrap().cost,
                    return_cost,
                    1e-3,
                );
            }
        }
    }
}

#[test]
fn graph_too_dense_to_contract_is_routed_without_a_hierarchy() {
    let rng = &mut create_rng(0);
    let mut graph = WeightedGraph {
        positions: (0..200).map(|_| pick_point_near(rng, HELSINKI_CENTRE, 2_000.0)).collect(),
        edge_rows: iter_pairs(200)
            .filter(|&(_, head)| head != 2)
            .map(|(tail, head)| (tail, head, 0.01 + rng.f64()))
            .collect(),
        is_undirected: false,
    };
    graph.edge_rows[1].2 = 0.01;
    let router = graph.build_router();
    assert!(!router.info().has_hierarchy);
    graph.assert_min_costs(&router, &EXACT_ALGORITHMS[1..]);
    let stops = router.nodes(&[0, 1, 3].map(format_node_name)).unwrap();
    let transposed = router.matrix(&stops[..1], &stops).unwrap().get(0, 2).unwrap();
    assert_relatively_near(
        transposed.cost,
        router.summary(stops[0], stops[2]).unwrap().cost,
        1e-11,
    );

    let closed = router
        .with_changes(&Changes::default().close_edge(format_node_name(0), format_node_name(1)))
        .unwrap();
    graph.edge_rows.remove(1);
    graph.assert_min_costs(&closed, &EXACT_ALGORITHMS[1..]);
    graph.assert_min_costs(
        &closed.contract(&BuildOptions::default()).unwrap(),
        &EXACT_ALGORITHMS[1..2],
    );
}

#[test]
fn many_legs_do_not_overflow() {
    let edge_rows = vec![(0, 1, 1.0 / 3.0)];
    let graph =
        WeightedGraph { positions: vec![HELSINKI_CENTRE; 2], edge_rows, is_undirected: true };
    let router = graph.build_router();
    let stops =
        router.nodes(&Vec::from_iter((0..301).map(|stop| format_node_name(stop % 2)))).unwrap();
    assert_relatively_near(
        router.route_with(&stops, &RouteOptions::default()).unwrap().cost,
        100.0,
        1e-13,
    );
}

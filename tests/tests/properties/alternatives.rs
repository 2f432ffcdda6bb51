//! The four admissibility criteria of alternatives (bounded stretch, limited sharing, local
//! optimality and no loops), checked on returned routes and against reference searches.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use fastrand::Rng;
use wayline::alternatives::MAX_ALTERNATIVES;
use wayline::{
    Algorithm, BuildOptions, CancelFlag, Changes, EdgeList, LegEdge, LonLat, Metric, QueryError,
    Route, RouteOptions, Router, Stop,
};
use wayline_graph::file::{Checksums, MapFile};
use wayline_query::{EdgeSpan, SegmentId};
use wayline_tests::{AsciiMap, HELSINKI, OsmData, iter_build_options};

use crate::random_network::RandomNetwork;
use crate::reference::{RandomChanges, add_random_tags};
use crate::{HELSINKI_CENTRE, HELSINKI_RADIUS_M, create_rng, pick_point_near};

/// The cost tolerance, in seconds or metres. The cost of each whole or partial edge is rounded.
const TOLERANCE: f64 = 0.5;

/// Returns all routes between `endpoints`, after asserting that the first equals the result of
/// `route_with` and that they are sorted by cost.
fn query_alternatives(router: &Router, endpoints: [impl Copy + Into<Stop>; 2]) -> Vec<Route> {
    let options = RouteOptions::default();
    let result = router.alternatives(endpoints[0], endpoints[1], MAX_ALTERNATIVES, &options);
    // Compared as strings, because NaN does not equal itself.
    assert_eq!(
        format!("{:?}", result.as_ref().map(|routes| &routes[0])),
        format!("{:?}", router.route_with(&endpoints, &options))
    );
    let routes = result.unwrap_or_default();
    assert!(routes.len() <= 1 + MAX_ALTERNATIVES && routes.is_sorted_by_key(|route| route.cost));
    routes
}

fn get_edges(route: &Route) -> &[LegEdge] {
    &route.legs[0].edges
}

/// Returns the cost of `route` without access penalties.
fn compute_base_cost(router: &Router, route: &Route) -> f64 {
    if router.info().metric == Metric::Distance {
        return route.distance_m;
    }
    let travel_cost: f64 =
        router.segments(route).unwrap()[0].iter().map(|segment| segment.cost).sum();
    travel_cost + get_edges(route).iter().map(|edge| edge.turn_s).sum::<f64>()
}

/// Asserts the stretch, sharing and loop criteria for each alternative in `routes`. Returns the
/// number of alternatives.
fn check_admissibility(router: &Router, routes: &[Route]) -> usize {
    for (index, route) in routes.iter().enumerate().skip(1) {
        let (best_cost, cost) =
            (compute_base_cost(router, &routes[0]), compute_base_cost(router, route));
        assert!(cost <= 1.25 * best_cost + TOLERANCE, "cost {cost} exceeds 1.25 * {best_cost}");
        assert!(
            cost <= route.cost + TOLERANCE
                && route.cost - routes[0].cost <= best_cost / 4.0 + TOLERANCE
        );
        assert_eq!(route.waypoints, routes[0].waypoints);

        let earlier_edges = routes[..index].iter().flat_map(get_edges);
        let earlier_edges =
            HashSet::<_>::from_iter(earlier_edges.map(|edge| EdgeSpan::from(edge).edge.edge()));
        let shared = get_edges(route)
            .iter()
            .filter(|edge| earlier_edges.contains(&EdgeSpan::from(*edge).edge.edge()));
        let shared_m: f64 = shared.map(|edge| edge.distance_m).sum();
        assert!(shared_m <= 0.75 * route.distance_m.min(routes[0].distance_m) + TOLERANCE);

        let mut visited = HashSet::new();
        let mut line = route.geometry.iter().map(|point| [point.lon, point.lat].map(f64::to_bits));
        assert!(
            line.all(|position| visited.insert(position)),
            "a coordinate is repeated: {route:?}"
        );
    }
    routes.len().saturating_sub(1)
}

/// Asserts that subpaths of `route` that cost up to `max_cost` are optimal according to Dijkstra.
/// Returns the number of subpaths checked.
fn check_local_optimality(router: &Router, route: &Route, max_cost: f64) -> usize {
    let create_stop_on_edge = |edge: &LegEdge| {
        let [from, to, ..] = route.geometry[edge.geometry.clone()] else { return None };
        let middle = ((from.lon + to.lon) / 2.0, (from.lat + to.lat) / 2.0);
        let stop = Stop::at(middle).bearing(from.bearing(to).rem_euclid(360.0), 20.0);
        (SegmentId::from(&router.nearest(stop).ok()?).edge == EdgeSpan::from(edge).edge.edge())
            .then_some(stop)
    };
    // Edges have no cost field, so use the leg costs of a route with a stop on each edge.
    let (stops, mut costs) =
        (Vec::from_iter(get_edges(route).iter().filter_map(create_stop_on_edge)), vec![0.0]);
    for leg in
        router.route_with(&stops, &RouteOptions::default()).map_or(vec![], |route| route.legs)
    {
        costs.push(costs[costs.len() - 1] + leg.cost);
    }
    let (dijkstra, mut checked_count) = (RouteOptions::default().algorithm(Algorithm::Dijkstra), 0);
    for first in (1..costs.len()).step_by(3) {
        // The subpath must cost at most `max_cost` including all of its first and last edges.
        let end_index = costs.partition_point(|&cost| cost <= costs[first - 1] + max_cost);
        if let Some(last) = end_index.checked_sub(2).filter(|&last| last > first) {
            let min_cost = router.summary_with(stops[first], stops[last], &dijkstra).unwrap().cost;
            assert!(
                costs[last] - costs[first] <= min_cost + TOLERANCE,
                "{first}..{last} of {route:?}"
            );
            checked_count += 1;
        }
    }
    checked_count
}

#[test]
fn alternatives_are_admissible_in_helsinki_with_and_without_a_closure() {
    for (seed, options) in (0..).zip(iter_build_options()) {
        let (rng, router) = (&mut create_rng(seed), Router::build([HELSINKI], &options).unwrap());
        let (mut alternative_counts, mut subpath_count) = ([0; 2], 0);
        let mut check_routes = |router: &Router, routes: &[Route], router_index: usize| {
            alternative_counts[router_index] += check_admissibility(router, routes);
            if let [best, .., last] = routes {
                subpath_count += check_local_optimality(
                    router,
                    last,
                    compute_base_cost(router, best) / 4.0 - TOLERANCE,
                );
            }
        };
        for _ in 0..20 {
            let endpoints =
                [(); 2].map(|()| pick_point_near(rng, HELSINKI_CENTRE, HELSINKI_RADIUS_M));
            let routes = query_alternatives(&router, endpoints);
            check_routes(&router, &routes, 0);
            let Some(edge) = routes.first().and_then(|route| rng.choice(get_edges(route))) else {
                continue;
            };
            let changed = router.with_changes(&Changes::default().close_way(edge.way_id)).unwrap();
            let routes = query_alternatives(&changed, endpoints);
            assert!(routes.iter().all(|route| !route.way_ids().contains(&edge.way_id)));
            check_routes(&changed, &routes, 1);
        }
        assert!(
            alternative_counts.iter().all(|&count| count >= 2) && subpath_count > 10,
            "only {alternative_counts:?} alternatives and {subpath_count} subpaths"
        );
    }
}

#[test]
fn alternatives_obey_restrictions_and_changes_on_random_networks() {
    let mut alternative_counts = [0; 3];
    for seed in 700..708 {
        let rng = &mut create_rng(seed);
        let mut random_network = RandomNetwork::random(rng, HELSINKI_CENTRE);
        add_random_tags(&mut random_network.osm, rng);
        for (options_index, options) in iter_build_options().enumerate() {
            let (router, _, directory) = random_network.osm.build(&options);
            let file =
                MapFile::open(&directory.path().join(OsmData::MAP_FILE_NAME), Checksums::Skip)
                    .unwrap();
            let random_changes =
                RandomChanges::random(rng, &random_network.osm, &file.map().network);
            let changed = router.with_changes(&random_changes.to_changes()).unwrap();
            let contracted = changed.contract(&BuildOptions::default()).unwrap();
            for (router, count) in [router, changed, contracted].iter().zip(&mut alternative_counts)
            {
                for _ in 0..25 {
                    let routes = query_alternatives(
                        router,
                        [(); 2].map(|()| random_network.pick_point(rng)),
                    );
                    *count += check_admissibility(router, &routes);
                    // The first two build options use the car profile.
                    for route in routes.iter().filter(|_| options_index < 2) {
                        let path =
                            get_edges(route).iter().map(|edge| (edge.way_id, edge.direction));
                        let mut path = Vec::from_iter(path);
                        path.dedup();
                        let is_violated = |prohibited: &Vec<_>| {
                            path.windows(prohibited.len()).any(|window| window == prohibited)
                        };
                        assert!(
                            !random_network.prohibited_paths.iter().any(is_violated),
                            "{route:?}"
                        );
                    }
                }
            }
        }
    }
    assert!(
        alternative_counts.iter().all(|&count| count > 100),
        "only {alternative_counts:?} alternatives"
    );
}

/// An edge list without coordinates, whose node names are integers.
struct WeightedGraph {
    node_count: usize,
    weights: HashMap<[usize; 2], f64>,
}

impl WeightedGraph {
    /// Returns a long, narrow grid. A small weight range produces many ties.
    fn generate_strip(rng: &mut Rng) -> Self {
        let (width, max_weight) = (rng.usize(2..5), rng.choice([2, 9, 1000]).unwrap());
        let node_count = width * rng.usize(2..50);
        let lengthwise = (width..node_count).map(|node| [node - width, node]);
        let crosswise =
            (1..node_count).filter(|node| node % width > 0).map(|node| [node - 1, node]);
        let pairs =
            lengthwise.chain(crosswise).flat_map(|[tail, head]| [[tail, head], [head, tail]]);
        Self {
            node_count,
            weights: pairs.map(|endpoints| (endpoints, rng.u32(..=max_weight).into())).collect(),
        }
    }

    fn build_router(&self) -> Router {
        let (mut list, mut rows) = (EdgeList::default(), Vec::from_iter(&self.weights));
        rows.sort_by_key(|row| row.0);
        for ([tail, head], &weight) in rows {
            list.add(&tail.to_string(), &head.to_string(), weight).unwrap();
        }
        Router::from_edges(list, &BuildOptions::default()).unwrap()
    }

    /// Returns the minimum cost between all node pairs, by the Floyd-Warshall algorithm.
    fn compute_all_pairs_costs(&self) -> Vec<Vec<f64>> {
        let mut costs = vec![vec![f64::INFINITY; self.node_count]; self.node_count];
        self.weights.iter().for_each(|(&[tail, head], &weight)| costs[tail][head] = weight);
        for via in 0..self.node_count {
            let costs_from_via = costs[via].clone();
            for row in &mut costs {
                let cost_to_via = row[via];
                row.iter_mut().zip(&costs_from_via).for_each(|(cost, cost_from_via)| {
                    *cost = cost.min(cost_to_via + cost_from_via)
                });
            }
        }
        costs
    }

    /// Asserts all criteria without tolerance between random nodes. Returns the number of
    /// alternatives.
    fn check_alternatives(&self, router: &Router, rng: &mut Rng) -> usize {
        let (min_costs, mut alternative_count) = (self.compute_all_pairs_costs(), 0);
        let get_weight = |pair: &[usize]| self.weights[&[pair[0], pair[1]]];
        for _ in 0..30 {
            let endpoints =
                [(); 2].map(|()| router.node(rng.usize(..self.node_count).to_string()).unwrap());
            let (routes, mut earlier_edges) =
                (query_alternatives(router, endpoints), HashSet::new());
            for (index, route) in routes.iter().enumerate() {
                let names = router.node_names(route).unwrap();
                let nodes = Vec::from_iter(names.iter().map(|name| name.parse().unwrap()));
                let is_shared = |pair: &&[usize]| !earlier_edges.insert(pair.to_vec());
                let shared_cost: f64 = nodes.windows(2).filter(is_shared).map(get_weight).sum();
                if index == 0 {
                    continue;
                }
                alternative_count += 1;
                assert_eq!(nodes.windows(2).map(get_weight).sum::<f64>(), route.cost);
                assert!(
                    route.cost <= 1.25 * routes[0].cost && shared_cost <= 0.75 * routes[0].cost
                );
                assert_eq!(HashSet::<_>::from_iter(&nodes).len(), nodes.len(), "{nodes:?}");
                for (first, &from) in nodes.iter().enumerate() {
                    let mut cost = 0.0;
                    for pair in nodes[first..].windows(2) {
                        cost += get_weight(pair);
                        let is_short = cost <= routes[0].cost / 4.0;
                        assert!(
                            !is_short || cost == min_costs[from][pair[1]],
                            "{from} in {nodes:?}"
                        );
                    }
                }
            }
        }
        alternative_count
    }
}

#[test]
fn alternatives_are_exactly_admissible_on_edge_lists() {
    let mut alternative_counts = [0; 2];
    for seed in 0..30 {
        let rng = &mut create_rng(seed);
        let mut graph = WeightedGraph::generate_strip(rng);
        let router = graph.build_router();
        alternative_counts[0] += graph.check_alternatives(&router, rng);

        let middle = graph.node_count / 2;
        let [tail, head] =
            *graph.weights.keys().filter(|endpoints| endpoints[0] == middle).max().unwrap();
        graph.weights.retain(|endpoints, _| ![[tail, head], [head, tail]].contains(endpoints));
        let closure = Changes::default().close_edge(tail.to_string(), head.to_string());
        let closure = closure.close_edge(head.to_string(), tail.to_string());
        alternative_counts[1] +=
            graph.check_alternatives(&router.with_changes(&closure).unwrap(), rng);
    }
    assert!(
        alternative_counts.iter().all(|&count| count > 300),
        "only {alternative_counts:?} alternatives"
    );
}

#[test]
fn graph_without_a_hierarchy_has_alternatives() {
    let (rng, node_count) = (&mut create_rng(0), 200);
    let pairs = (0..node_count * node_count)
        .map(|index| [index / node_count, index % node_count])
        .filter(|[tail, head]| tail != head);
    let graph = WeightedGraph {
        node_count,
        weights: pairs.map(|pair| (pair, rng.u32(10..1000).into())).collect(),
    };
    let router = graph.build_router();
    assert!(!router.info().has_hierarchy);
    assert!(graph.check_alternatives(&router, rng) > 10);
}

/// Returns a map with nodes for three paths from `b` to `c`, of which the straight one is optimal.
fn create_three_paths() -> AsciiMap {
    let diagram = "
              d-------------e
        a-b---------------------c-z
              f-------------g";
    AsciiMap::new(diagram).add_streets("bc bdec")
}

/// Returns the number of alternatives from `a` to `z` under the distance metric.
fn count_alternatives(ascii_map: &AsciiMap, changes: &Changes) -> usize {
    let router = ascii_map.build(&BuildOptions::default().metric(Metric::Distance)).router;
    let router = router.with_changes(changes).unwrap();
    check_admissibility(
        &router,
        &query_alternatives(&router, ['a', 'z'].map(|end| ascii_map.get_position(end))),
    )
}

#[test]
fn access_penalty_does_not_increase_the_allowed_stretch() {
    let diagram = "
        a-b-------c-z
          |       |
          d-------e";
    let ascii_map =
        AsciiMap::new(diagram).add_streets("ab bc bdec").add_tagged_streets("cz", "access=private");
    assert_eq!(count_alternatives(&ascii_map, &Changes::default()), 0);
    let ascii_map =
        create_three_paths().add_streets("ab bfgc").add_tagged_streets("cz", "access=private");
    assert_eq!(count_alternatives(&ascii_map, &Changes::default()), 2);
}

#[test]
fn restricted_and_avoided_roads_are_used_only_at_endpoints() {
    let ascii_map =
        create_three_paths().add_streets("ab cz").add_tagged_streets("bfgc", "access=destination");
    assert_eq!(count_alternatives(&ascii_map, &Changes::default()), 1);
    let ascii_map = create_three_paths().add_tagged_streets("ab cz bfgc", "toll=yes");
    assert_eq!(count_alternatives(&ascii_map, &Changes::default()), 2);
    assert_eq!(count_alternatives(&ascii_map, &Changes::default().avoid(wayline::Avoid::Toll)), 1);
}

#[test]
fn invalid_and_interrupted_requests_are_errors() {
    let ascii_map = create_three_paths().add_streets("ab cz");
    let (router, [a, z]): (_, [LonLat; 2]) =
        (ascii_map.build_car().router, ['a', 'z'].map(|end| ascii_map.get_position(end)));
    let get_error = |count, options| router.alternatives(a, z, count, &options).unwrap_err();
    let (default_options, flag) = (RouteOptions::default, CancelFlag::default());
    flag.cancel();
    assert!(get_error(4, default_options()).to_string().contains("request at most 3"));
    assert!(matches!(
        get_error(1, default_options().heuristic_weight(2.0)),
        QueryError::BadRequest(_)
    ));
    assert!(matches!(
        get_error(1, default_options().deadline(Instant::now())),
        QueryError::Interrupted(_)
    ));
    assert!(matches!(get_error(1, default_options().cancel(flag)), QueryError::Interrupted(_)));
    assert_eq!(query_alternatives(&router, [a, a]).len(), 1);
}

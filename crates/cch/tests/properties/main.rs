//! Checks every query against Dijkstra's algorithm, on seeded random digraphs.

mod graph;

use std::collections::HashSet;

use fastrand::Rng;
use wayline_cch::{
    ArcWeights, Cch, CchBucketScan, CchBuckets, CchMetric, CchPotential, CchQuery, TotalsSeed,
    find_via_candidates,
};
use wayline_graph::cch::StoredMetric;
use wayline_graph::{
    ArcId, CancelFlag, Centiseconds, Cost, Direction, DurationDistance, Id, Interrupt, Interrupted,
};
use wayline_search::{Potential, SearchResult, Seed};

use graph::TestGraph;

const GRAPH_COUNT: u64 = 150;

type TestCch<'a> = Cch<'a, &'a TestGraph>;

fn collect_weights(cch: TestCch<'_>) -> Vec<u32> {
    cch.to_stored_with_limit(usize::MAX).weights.items.to_vec()
}

/// Calls `check` for random graphs: with a full customization, and after each of a chain of updates.
fn for_each_metric(mut check: impl FnMut(TestCch<'_>, &mut Rng)) {
    let interrupt = Interrupt::default();
    for seed in 0..GRAPH_COUNT {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let junction_count = rng.choice([1, 3, 20, 60, 200]).unwrap();
        let mut graph = TestGraph::generate(rng, junction_count);
        let cells = &graph.build_cells(rng.choice([1, 8, 30, 254]).unwrap());
        let mut metric = CchMetric::customize(cells, &graph, &interrupt).unwrap();
        let mut stored = StoredMetric::default();
        if rng.bool() {
            let cch = Cch { cells, stored: &stored, metric: &metric, weights: &graph };
            let max_weight_count = rng.choice([0, 300, 3000, usize::MAX]).unwrap();
            stored = cch.to_stored_with_limit(max_weight_count);
            assert!(stored.weights.items.len() <= max_weight_count);
            metric = CchMetric::from_stored(cells);
        }
        for _ in 0..3 {
            check(Cch { cells, stored: &stored, metric: &metric, weights: &graph }, rng);
            let mut changed_tails = Vec::new();
            for _ in 0..rng.usize(..8).min(graph.costs.len()) {
                let arc = rng.usize(..graph.costs.len());
                graph.distances[arc] += 1;
                if rng.bool() {
                    graph.costs[arc] = graph.generate_cost(rng);
                }
                changed_tails.push(graph.tails[arc]);
            }
            metric = metric
                .plan_update(cells, changed_tails.into_iter())
                .run(cells, &stored, &graph, &interrupt)
                .unwrap();
        }
    }
}

fn find_path(
    query: &mut CchQuery,
    cch: TestCch<'_>,
    sources: &[Seed],
    targets: &[Seed],
) -> Option<(SearchResult, Vec<ArcId>)> {
    let mut arcs = Vec::new();
    query.find_path(cch, sources, targets, &mut arcs).map(|result| (result, arcs))
}

#[test]
fn paths_are_shortest_and_repeat_no_arc() {
    let mut query = CchQuery::default();
    for_each_metric(|cch, rng| {
        let graph = cch.weights;
        for _ in 0..20 {
            let (sources, targets) = (graph.generate_seeds(rng), graph.generate_seeds(rng));
            let (expected, previous_count) =
                (graph.find_cost(&sources, &targets), query.settled_count);
            assert_eq!(query.find_cost(cch, &sources, &targets), expected);
            assert_eq!(
                query.iter_reached_vertices(cch).count(),
                query.settled_count - previous_count
            );

            let path = find_path(&mut query, cch, &sources, &targets);
            assert_eq!(path.as_ref().map(|(result, _)| result.cost), expected);
            let Some((result, arcs)) = path else { continue };
            let Seed { mut vertex, mut cost } = sources[result.source];
            for arc in arcs.iter().map(|arc| arc.index()) {
                assert_eq!(graph.tails[arc], vertex);
                assert_ne!(graph.costs[arc], Cost::UNREACHED);
                (vertex, cost) = (graph.heads.items.get(arc), cost + graph.costs[arc]);
            }
            let target = targets[result.target];
            assert_eq!((vertex, cost + target.cost), (target.vertex, result.cost));
            assert_eq!(HashSet::<_>::from_iter(&arcs).len(), arcs.len());
        }
    });
}

#[test]
fn updates_and_warm_caches_match_a_full_customization() {
    let mut warm_query = CchQuery::default();
    for_each_metric(|cch, rng| {
        let Cch { cells, weights: graph, .. } = cch;
        let metric = &CchMetric::customize(cells, graph, &Interrupt::default()).unwrap();
        assert_eq!(collect_weights(cch), collect_weights(Cch { metric, ..cch }));
        for _ in 0..20 {
            let (sources, targets) = (graph.generate_seeds(rng), graph.generate_seeds(rng));
            assert_eq!(
                find_path(&mut warm_query, cch, &sources, &targets),
                find_path(&mut CchQuery::default(), Cch { metric, ..cch }, &sources, &targets)
            );
        }
    });
}

#[test]
fn potentials_are_exact() {
    let mut cache = Default::default();
    for_each_metric(|cch, rng| {
        for direction in Direction::BOTH {
            let targets = cch.weights.generate_seeds(rng);
            let expected = cch.weights.run_dijkstra(direction.opposite(), &targets);
            let mut potential = CchPotential::new(cch, direction, &targets, &mut cache);
            for vertex in cch.weights.heads.iter_ids() {
                assert_eq!(potential.estimate_cost(vertex), expected[vertex.index()]);
            }
        }
    });
}

#[test]
fn via_candidates_have_exact_costs_and_include_a_shortest_path() {
    let mut caches = Default::default();
    for_each_metric(|cch, rng| {
        let graph = cch.weights;
        let (sources, targets) = (graph.generate_seeds(rng), graph.generate_seeds(rng));
        let min_cost = graph.find_cost(&sources, &targets);
        let bound = min_cost.map_or(Cost::UNREACHED, |cost| Cost(cost.0.saturating_add(50_000)));
        let candidates = find_via_candidates(
            cch,
            [&sources, &targets],
            &[wayline_graph::VertexId(0)],
            bound,
            &mut caches,
        );
        let expected = [
            graph.run_dijkstra(Direction::Forward, &sources),
            graph.run_dijkstra(Direction::Backward, &targets),
        ];
        let mut vertices = HashSet::new();
        for &(vertex, costs) in &candidates {
            assert_eq!(costs, expected.each_ref().map(|costs| costs[vertex.index()]));
            assert!(costs[0] + costs[1] < bound && vertices.insert(vertex));
        }
        assert_eq!(candidates.iter().map(|(_, costs)| costs[0] + costs[1]).min(), min_cost);
    });
}

fn compute_matrix(
    cch: TestCch<'_>,
    direction: Direction,
    endpoints: [&[Vec<Seed>]; 2],
) -> Vec<(Cost, DurationDistance)> {
    let add_totals = |&Seed { vertex, cost }: &Seed| TotalsSeed {
        vertex,
        cost,
        totals: DurationDistance::from_duration(Centiseconds(cost.0)),
    };
    let seeds = endpoints.map(|side| {
        Vec::from_iter(side.iter().map(|seeds| Vec::from_iter(seeds.iter().map(add_totals))))
    });
    let [rows, columns] =
        seeds.each_ref().map(|side| Vec::from_iter(side.iter().map(Vec::as_slice)));
    let buckets = CchBuckets::new(cch, direction, &columns, &Interrupt::default()).unwrap();
    let (mut scan, mut cells) = (CchBucketScan::default(), Vec::new());
    for rows in rows.chunks(CchBucketScan::MAX_ROW_COUNT) {
        scan.compute_rows(cch, &buckets, rows, &mut cells);
    }
    cells
}

#[test]
fn matrices_have_the_costs_and_totals_of_the_paths() {
    let mut query = CchQuery::default();
    for_each_metric(|cch, rng| {
        let (graph, direction) = (cch.weights, rng.choice(Direction::BOTH).unwrap());
        let [rows, columns] = [20, 11].map(|max_count| {
            Vec::from_iter((0..rng.usize(..max_count)).map(|_| graph.generate_seeds(rng)))
        });
        let cells = compute_matrix(cch, direction, [&rows, &columns]);
        assert_eq!(cells.len(), rows.len() * columns.len());
        for (index, &(cost, totals)) in cells.iter().enumerate() {
            let mut ends = [&rows[index / columns.len()], &columns[index % columns.len()]];
            if direction == Direction::Forward {
                ends.reverse();
            }
            let Some((result, arcs)) = find_path(&mut query, cch, ends[0], ends[1]) else {
                assert_eq!(cost, Cost::UNREACHED);
                continue;
            };
            assert_eq!((cost, totals.duration.0), (result.cost, result.cost.0));
            // Only a matrix whose rows are the sources breaks ties as a path query does.
            if cost == Cost::OVERFLOW || (direction == Direction::Forward && graph.has_many_ties())
            {
                continue;
            }
            let distances = arcs
                .iter()
                .map(|&arc| graph.get_arc_totals(graph.tails[arc.index()], arc).distance.0);
            assert_eq!(totals.distance.0, distances.sum::<u32>());
        }
    });
}

#[test]
fn thread_count_does_not_change_the_results() {
    let (rng, interrupt) = (&mut Rng::with_seed(1), Interrupt::default());
    let mut graph = TestGraph::generate(rng, 3000);
    let cells = graph.build_cells(8);
    let metric = &CchMetric::customize(&cells, &graph, &interrupt).unwrap();
    let stored = Cch { cells: &cells, stored: &Default::default(), metric, weights: &graph }
        .to_stored_with_limit(20_000);
    let changed_arcs = (0..graph.costs.len()).step_by(23);
    changed_arcs.clone().for_each(|arc| graph.costs[arc] = Cost(rng.u32(..1000)));
    let plan = CchMetric::from_stored(&cells)
        .plan_update(&cells, changed_arcs.map(|arc| graph.tails[arc]));
    assert!(plan.is_parallel());
    let endpoints = Vec::from_iter((0..40).map(|_| graph.generate_seeds(rng)));
    let [expected, actual] = [1, 4].map(|thread_count| {
        rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap().install(|| {
            let metric = &plan.run(&cells, &stored, &graph, &interrupt).unwrap();
            let cch = Cch { cells: &cells, stored: &stored, metric, weights: &graph };
            let weights = collect_weights(cch);
            let full_metric = CchMetric::customize(&cells, &graph, &interrupt).unwrap();
            assert_eq!(weights, collect_weights(Cch { metric: &full_metric, ..cch }));
            (weights, compute_matrix(cch, Direction::Backward, [&endpoints, &endpoints]))
        })
    });
    assert_eq!(actual, expected);
}

#[test]
fn small_update_is_inline_and_shares_most_blocks() {
    let (graph, interrupt) =
        (TestGraph::generate(&mut Rng::with_seed(2), 3000), Interrupt::default());
    let cells = graph.build_cells(30);
    let base = CchMetric::customize(&cells, &graph, &interrupt).unwrap();
    let plan = base.plan_update(&cells, [graph.tails[0]].into_iter());
    assert!(!plan.is_parallel());
    let metric = plan.run(&cells, &Default::default(), &graph, &interrupt).unwrap();
    assert!(metric.count_unshared_bytes(Some(&base)) * 4 < metric.count_unshared_bytes(None));
    assert_eq!(base.clone().count_unshared_bytes(Some(&base)), 0);
}

#[test]
fn cancelled_customization_fails() {
    let (graph, cancel) = (TestGraph::generate(&mut Rng::with_seed(3), 50), CancelFlag::new());
    cancel.cancel();
    let interrupt = Interrupt { cancel: Some(cancel), deadline: None };
    assert_eq!(
        CchMetric::customize(&graph.build_cells(30), &graph, &interrupt).err(),
        Some(Interrupted::Cancelled)
    );
}

#[test]
fn empty_and_dense_graphs_have_no_cells() {
    let clique = (0..300).flat_map(|tail| (0..300).map(move |head| [tail, head, tail]));
    for graph in
        [TestGraph::from_arcs(0, 0, Vec::new()), TestGraph::from_arcs(300, 300, clique.collect())]
    {
        let cells = graph.build_cells(254);
        assert!(!cells.exists());
        let metric = CchMetric::customize(&cells, &graph, &Interrupt::default()).unwrap();
        let stored = &StoredMetric::default();
        assert!(
            collect_weights(Cch { cells: &cells, stored, metric: &metric, weights: &graph })
                .is_empty()
        );
    }
}

#[test]
fn star_and_isolated_vertices_span_several_leaves() {
    let arcs = (1..1000).flat_map(|vertex| [[0, vertex, vertex], [vertex, 0, vertex]]);
    let graph = TestGraph::from_arcs(2000, 2000, arcs.collect());
    let cells = graph.build_cells(254);
    let metric = CchMetric::customize(&cells, &graph, &Interrupt::default()).unwrap();
    let cch = Cch { cells: &cells, stored: &Default::default(), metric: &metric, weights: &graph };
    for (ends, expected) in
        [([1, 999], Some(2)), ([0, 500], Some(1)), ([1500, 1500], Some(0)), ([1, 1500], None)]
    {
        let [source, target] =
            ends.map(|index| Seed { vertex: Id::from_index(index), cost: Cost::ZERO });
        let path = find_path(&mut CchQuery::default(), cch, &[source], &[target]);
        assert_eq!(path.map(|(_, arcs)| arcs.len()), expected);
    }
}

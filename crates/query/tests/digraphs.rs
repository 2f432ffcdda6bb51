//! Compares every search with a reference Dijkstra, on random digraphs with zero-cost arcs, parallel
//! arcs and self-loops.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;
use wayline_graph::hierarchy::Hierarchy;
use wayline_graph::{
    Arc, ArcId, Cost, CsrArray, Direction, Id, Interrupt, Monitor, PathMetrics, VertexId,
};
use wayline_query::SeedWithMetrics;
use wayline_query::backend::ch::{BucketScan, Buckets, ChQuery, LANES};
use wayline_search::{
    AStarSearch, Graph, Potential, SearchMode, SearchResult, SearchSide, Seed, ZeroPotential,
};

type Digraph = CsrArray<'static, Arc, VertexId>;

/// The maximum arc costs, chosen to produce many ties, few ties, and sums that overflow.
const MAX_ARC_COSTS: [u32; 4] = [2, 1_000, 1_000_000, 1 << 31];

/// Generates graphs with 1 to 1,500 vertices: some with only local arcs, like roads, and some
/// unstructured.
fn generate_graphs() -> impl Iterator<Item = (Digraph, Rng)> {
    (0..160).map(|seed| {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let (count, max_offset) = match seed % 5 {
            0 => (rng.usize(1..5), 5),
            1 => (rng.usize(5..60), 60),
            2 => (rng.usize(60..150), 150),
            3 => (rng.usize(100..500), 8),
            _ => (rng.usize(500..1500), 2),
        };
        let (max_cost, mut graph) =
            (MAX_ARC_COSTS[seed as usize % MAX_ARC_COSTS.len()], Digraph::default());
        for tail in 0..count {
            let random_neighbor = |rng: &mut Rng| {
                (tail + max_offset * (count - 1) + rng.usize(..=2 * max_offset)) % count
            };
            let mut heads = Vec::from_iter((0..rng.usize(..4)).map(|_| random_neighbor(&mut rng)));
            heads.extend((count >= 500).then_some((tail + 1) % count));
            let mut random_cost = || Cost(if rng.u8(..8) == 0 { 0 } else { rng.u32(..=max_cost) });
            graph.push(
                heads
                    .into_iter()
                    .map(|head| Arc { head: VertexId::from_index(head), cost: random_cost() }),
            );
        }
        (graph, rng)
    })
}

fn generate_seeds(graph: &Digraph, rng: &mut Rng) -> Vec<Seed> {
    let count = rng.usize(1..4);
    let seed = |_| Seed {
        vertex: VertexId::from_index(rng.usize(..graph.len())),
        cost: Cost(rng.u32(..3) * rng.u32(..500)),
    };
    (0..count).map(seed).collect()
}

/// A textbook Dijkstra, which shares no code with the searches under test.
fn compute_reference_costs(graph: &Digraph, sources: &[Seed]) -> Vec<Option<u64>> {
    let mut costs = vec![None; graph.len()];
    let mut queue = BinaryHeap::from_iter(
        sources.iter().map(|source| (Reverse(u64::from(source.cost.0)), source.vertex)),
    );
    while let Some((Reverse(cost), vertex)) = queue.pop() {
        if costs[vertex.index()].is_none() {
            costs[vertex.index()] = Some(cost);
            queue.extend(
                graph[vertex].iter().map(|arc| (Reverse(cost + u64::from(arc.cost.0)), arc.head)),
            );
        }
    }
    costs
}

fn get_min_cost(costs: &[Option<u64>], targets: &[Seed]) -> Option<Cost> {
    let total_costs = targets
        .iter()
        .filter_map(|target| Some(costs[target.vertex.index()]? + u64::from(target.cost.0)));
    total_costs.min().map(Cost::from_saturating)
}

/// Returns metrics whose secondary metric equals `cost`, so that a wrong sum is detected.
fn create_metrics(cost: Cost) -> PathMetrics {
    PathMetrics { cost, penalty: 0, secondary_metric: cost.0 }
}

fn add_metrics(seeds: &[Seed]) -> Vec<SeedWithMetrics> {
    seeds
        .iter()
        .map(|seed| SeedWithMetrics { vertex: seed.vertex, metrics: create_metrics(seed.cost) })
        .collect()
}

fn contract_graph(graph: &Digraph) -> Hierarchy<'static> {
    wayline_prep::contract_graph(
        graph,
        |_, arc| create_metrics(graph.items[arc.index()].cost),
        None,
        &Monitor::default(),
    )
    .unwrap()
}

/// Asserts that `arcs` form a path from the source to the target of `result`, with the minimum cost.
#[track_caller]
fn assert_shortest_path(
    graph: &Digraph,
    [sources, targets]: &[Vec<Seed>; 2],
    result: Option<SearchResult>,
    arcs: &[ArcId],
) {
    assert_eq!(
        result.map(|result| result.cost),
        get_min_cost(&compute_reference_costs(graph, sources), targets)
    );
    let Some(SearchResult { cost, source, target }) =
        result.filter(|result| result.cost != Cost::OVERFLOW)
    else {
        return;
    };
    let mut end = sources[source];
    for arc in arcs {
        assert!(graph.get_range(end.vertex).contains(&arc.index()), "the path has a gap");
        let arc = graph.items[arc.index()];
        end = Seed { vertex: arc.head, cost: end.cost + arc.cost };
    }
    assert_eq!((end.vertex, end.cost + targets[target].cost), (targets[target].vertex, cost));
}

#[test]
fn ch_query_finds_shortest_paths() {
    for (graph, mut rng) in generate_graphs() {
        let (hierarchy, mut query, mut arcs) =
            (contract_graph(&graph), ChQuery::default(), Vec::new());
        let heads = wayline_graph::Digraph {
            offsets: graph.offsets.iter().copied().collect(),
            items: graph.items.iter().map(|arc| arc.head).collect(),
        };
        for _ in 0..40 {
            let seed_sets @ [sources, targets] =
                &[(); 2].map(|()| generate_seeds(&graph, &mut rng));
            let result = query.find_path(&hierarchy, &heads, sources, targets, &mut arcs);
            assert_shortest_path(&graph, seed_sets, result, &arcs);
            assert_eq!(
                query.find_metrics(&hierarchy, &add_metrics(sources), &add_metrics(targets)),
                result.map(|result| create_metrics(result.cost))
            );
        }
    }
}

#[test]
fn bucket_scan_finds_minimum_costs_in_both_directions() {
    for (graph, mut rng) in generate_graphs() {
        let (hierarchy, mut scan) = (contract_graph(&graph), BucketScan::default());
        let sides = [(); 2].map(|()| {
            Vec::from_iter((0..rng.usize(1..40)).map(|_| generate_seeds(&graph, &mut rng)))
        });
        let costs =
            Vec::from_iter(sides[0].iter().map(|sources| compute_reference_costs(&graph, sources)));
        let seed_sets = sides
            .each_ref()
            .map(|side| Vec::from_iter(side.iter().map(|seeds| add_metrics(seeds))));
        for direction in Direction::BOTH {
            let [columns, rows] = [direction, direction.opposite()]
                .map(|side| Vec::from_iter(seed_sets[side as usize].iter().map(Vec::as_slice)));
            let (buckets, mut cells) = (
                Buckets::new(&hierarchy, direction, &columns, &Interrupt::default()).unwrap(),
                Vec::new(),
            );
            rows.chunks(LANES)
                .for_each(|rows| scan.compute_rows(&hierarchy, &buckets, rows, &mut cells));
            assert_eq!(cells.len(), rows.len() * columns.len());
            for (index, cell) in cells.into_iter().enumerate() {
                let (row, column) = (index / columns.len(), index % columns.len());
                let (source, target) =
                    if direction == Direction::Forward { (column, row) } else { (row, column) };
                let actual = (cell.cost != Cost::UNREACHED).then_some(cell);
                assert_eq!(
                    actual,
                    get_min_cost(&costs[source], &sides[1][target]).map(create_metrics)
                );
            }
        }
    }
}

struct ReversedGraph<'a>(&'a Digraph, CsrArray<'static, [u32; 2], VertexId>);

impl Graph for &ReversedGraph<'_> {
    fn get_vertex_count(&self) -> usize {
        self.0.len()
    }

    fn for_each_arc(&self, vertex: VertexId, mut visit: impl FnMut(ArcId, Arc)) {
        for &[tail, id] in &self.1[vertex] {
            visit(ArcId(id), Arc { head: VertexId(tail), ..self.0.items[id as usize] });
        }
    }
}

/// The exact costs to the target and a divisor. Their quotient is a lower bound.
struct ScaledPotential(Vec<Option<u64>>, u64);

impl Potential for ScaledPotential {
    fn estimate_cost(&mut self, vertex: VertexId) -> Cost {
        self.0[vertex.index()].map_or(Cost::OVERFLOW, |cost| Cost::from_saturating(cost / self.1))
    }
}

#[test]
fn dijkstra_and_astar_find_shortest_paths() {
    let (mut search, mut arcs, interrupt) =
        (AStarSearch::default(), Vec::new(), Interrupt::default());
    for (graph, mut rng) in generate_graphs() {
        let incoming_arcs = graph
            .iter_ids()
            .flat_map(|tail| graph.get_range(tail).map(move |id| [tail.0, id as u32]));
        let incoming_arcs = incoming_arcs.map(|arc| (graph.items[arc[1] as usize].head, arc));
        let reversed = ReversedGraph(&graph, CsrArray::from_entries(graph.len(), incoming_arcs));
        let mut transposed = Digraph::default();
        for head in graph.iter_ids() {
            let mut arcs = Vec::new();
            (&reversed).for_each_arc(head, |_, arc| arcs.push(arc));
            transposed.push(arcs);
        }

        for search_mode in [SearchMode::Unidirectional, SearchMode::Bidirectional].repeat(4) {
            let seed_sets @ [sources, targets] =
                &[(); 2].map(|()| generate_seeds(&graph, &mut rng));
            let from = SearchSide { graph: &graph, potential: ZeroPotential, seeds: sources };
            let to = SearchSide { graph: &reversed, potential: ZeroPotential, seeds: targets };
            assert_shortest_path(
                &graph,
                seed_sets,
                search
                    .find_path(from, to, search_mode, &interrupt, |_, _, _| {}, &mut arcs)
                    .unwrap(),
                &arcs,
            );

            let from = SearchSide {
                graph: &graph,
                potential: ScaledPotential(
                    compute_reference_costs(&transposed, targets),
                    rng.u64(1..4),
                ),
                seeds: sources,
            };
            let to = SearchSide {
                graph: &reversed,
                potential: ScaledPotential(compute_reference_costs(&graph, sources), rng.u64(1..4)),
                seeds: targets,
            };
            assert_shortest_path(
                &graph,
                seed_sets,
                search
                    .find_path(from, to, search_mode, &interrupt, |_, _, _| {}, &mut arcs)
                    .unwrap(),
                &arcs,
            );
        }
    }
}

//! Times preprocessing and queries of wayline and `fast_paths` on the same search graph.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use wayline_benches::get_base_name;
use wayline_benches::graph::{Graph, collect_heads, collect_open_arcs, iter_arcs};
use wayline_benches::timing::{format_duration, measure_time, time_interleaved};
use wayline_graph::{Arc, ArcId, Cost, CsrArray, Id, Interrupt, Monitor, PathMetrics, VertexId};
use wayline_query::backend::ch::ChQuery;
use wayline_search::Seed;
use wayline_search::{AStarSearch, SearchMode, SearchSide, ZeroPotential};

/// Times preprocessing and queries of wayline and fast_paths on the same search graph
#[derive(Parser)]
struct Options {
    /// OSM extracts, of which the car graph is used, or DIMACS .gr files
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The number of random pairs
    #[arg(long, default_value_t = 50_000)]
    pairs: usize,
    /// Also check this many pairs against Dijkstra's algorithm
    #[arg(long, value_name = "PAIRS", default_value_t = 0)]
    dijkstra: usize,
}

fn main() -> Result<()> {
    let options = Options::parse();
    println!(
        "| graph | vertices | job | fast_paths | wayline | ratio |\n|---|--:|---|--:|--:|--:|"
    );
    options.inputs.iter().try_for_each(|input| compare_libraries(input, &options))
}

/// Reads the search graph of `input`. `fast_paths` accepts neither self-loops nor zero-cost arcs,
/// so self-loops are removed and costs are at least 1.
fn load_graph(input: &Path) -> Result<Graph> {
    let (network, _) =
        wayline_ingest::read_network(&[input.into()], &Default::default(), &Monitor::default())?;
    let graph = collect_open_arcs(&network);
    let arcs =
        iter_arcs(&graph).map(|(tail, arc)| (tail, Arc { cost: arc.cost.max(Cost(1)), ..arc }));
    Ok(CsrArray::from_entries(graph.len(), arcs.filter(|(tail, arc)| *tail != arc.head)))
}

fn compare_libraries(input: &Path, options: &Options) -> Result<()> {
    let graph = load_graph(input)?;
    let print_row = |job: &str, [fast_paths_s, wayline_s]: [f64; 2]| {
        let (name, vertex_count) = (get_base_name(input), graph.len());
        println!(
            "| {name} | {vertex_count} | {job} | {} | {} | {:.1}x |",
            format_duration(fast_paths_s),
            format_duration(wayline_s),
            fast_paths_s / wayline_s
        );
    };

    let mut fast_paths_input = fast_paths::InputGraph::new();
    for tail in graph.iter_ids() {
        graph[tail].iter().for_each(|arc| {
            _ = fast_paths_input.add_edge(tail.index(), arc.head.index(), arc.cost.0 as usize)
        });
    }
    fast_paths_input.freeze();
    let get_arc_cost = |arc: ArcId| graph.items[arc.index()].cost;
    let get_metrics = |_, arc| PathMetrics { cost: get_arc_cost(arc), ..PathMetrics::default() };
    let time_contraction = || {
        measure_time(|| {
            wayline_prep::contract_graph(&graph, get_metrics, None, &Monitor::default())
        })
    };
    // wayline's contraction is short enough for one slowdown to distort it, so it runs before and
    // after.
    let (_, first_run_s) = time_contraction();
    let (prepared, fast_paths_s) = measure_time(|| fast_paths::prepare(&fast_paths_input));
    let (hierarchy, second_run_s) = time_contraction();
    print_row("prepare", [fast_paths_s, (first_run_s + second_run_s) / 2.0]);

    let (hierarchy, mut rng) = (hierarchy?, fastrand::Rng::with_seed(1));
    let non_sink_vertices: Vec<VertexId> =
        graph.iter_ids().filter(|&vertex| !graph[vertex].is_empty()).collect();
    let mut sample_seeds = || {
        [Seed { vertex: non_sink_vertices[rng.usize(..non_sink_vertices.len())], cost: Cost::ZERO }]
    };
    let pairs: Vec<_> = (0..options.pairs).map(|_| [sample_seeds(), sample_seeds()]).collect();
    let (mut calculator, mut query, mut arcs) =
        (fast_paths::create_calculator(&prepared), ChQuery::default(), Vec::new());
    let mut query_fast_paths = |[[from], [to]]: &[[Seed; 1]; 2]| {
        let path = calculator.calc_path(&prepared, from.vertex.index(), to.vertex.index());
        black_box(path).map(|path| Cost::from_saturating(path.get_weight() as u64))
    };
    let heads = collect_heads(&graph);
    let mut query_wayline = |[from, to]: &[[Seed; 1]; 2], arcs: &mut Vec<_>| {
        query.find_path(&hierarchy, &heads, from, to, arcs).map(|result| result.cost)
    };

    let mut search = AStarSearch::default();
    for (index, pair) in pairs.iter().enumerate() {
        let cost = query_wayline(pair, &mut arcs);
        ensure!(cost == query_fast_paths(pair), "wayline and fast_paths disagree on {pair:?}");
        ensure!(
            cost.unwrap_or_default()
                == arcs.iter().fold(Cost::ZERO, |sum, &arc| sum + get_arc_cost(arc)),
            "the arc costs of the path for {pair:?} do not sum to {cost:?}"
        );
        if index < options.dijkstra {
            let [from, to] = pair.each_ref().map(|seeds| SearchSide {
                graph: &graph,
                potential: ZeroPotential,
                seeds,
            });
            let result = search.find_path(
                from,
                to,
                SearchMode::Unidirectional,
                &Interrupt::default(),
                |_, _, _| {},
                &mut arcs,
            )?;
            ensure!(cost == result.map(|result| result.cost), "Dijkstra disagrees on {pair:?}");
        }
    }
    print_row(
        "query with path",
        time_interleaved(
            &pairs,
            [&mut |pair| _ = query_fast_paths(pair), &mut |pair| {
                _ = black_box(query_wayline(pair, &mut arcs))
            }],
        ),
    );
    Ok(())
}

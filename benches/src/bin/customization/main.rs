//! Times customization and queries of wayline's and RoutingKit's CCH on the same search graph.

mod digraph;
mod routingkit;

use std::hint::black_box;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use fastrand::Rng;
use routingkit_cch::{CCH, CCHMetric, CCHQuery, INF_WEIGHT};
use wayline::{Mode, Profile};
use wayline_benches::get_base_name;
use wayline_benches::graph::{Graph, collect_open_arcs};
use wayline_benches::profile::parse_mode;
use wayline_benches::timing::{compute_median, format_duration, measure_time, time_interleaved};
use wayline_cch::{ArcWeights, Cch, CchMetric, CchQuery, build_network_cells};
use wayline_graph::cch::{Cells, StoredMetric};
use wayline_graph::{ArcId, Cost, Id, Interrupt, Monitor, Network, VertexId};
use wayline_ingest::Settings;
use wayline_search::Seed;

use digraph::Digraph;

const ROUND_COUNT: usize = 7;
/// wayline's inputs. In the second, it also has the closed arcs, and sums edge and turn costs.
const INPUT_NAMES: [&str; 2] = ["the same arcs and costs", "the map, as in a router"];

/// Times customization and queries of wayline's and RoutingKit's CCH on the same search graph
#[derive(Parser)]
struct Options {
    /// OSM extracts
    #[arg(required = true)]
    extracts: Vec<PathBuf>,
    /// The built-in profile: car or bike
    #[arg(long = "profile", value_name = "NAME", default_value = "car", value_parser = parse_mode)]
    mode: Mode,
    /// The number of random pairs
    #[arg(long, default_value = "10000")]
    pairs: NonZero<usize>,
    /// Cache RoutingKit's vertex orders in this directory
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
}

/// One graph, and the metric-independent hierarchies of both libraries.
struct Bench<'a> {
    name: String,
    network: &'a Network<'a>,
    graph: Graph,
    routingkit: CCH,
    /// wayline's cells for each of [`INPUT_NAMES`].
    cells: [Cells<'static>; 2],
}

fn main() -> Result<()> {
    let options = Options::parse();
    println!("| extract | job, on one thread | wayline's input | RoutingKit | wayline | ratio |");
    println!("|---|---|---|--:|--:|--:|");
    options.extracts.iter().try_for_each(|extract| compare_libraries(extract, &options))
}

fn compare_libraries(extract: &Path, options: &Options) -> Result<()> {
    let settings = Settings { profile: Profile::for_mode(options.mode), ..Settings::default() };
    let (network, _) =
        wayline_ingest::read_network(&[extract.into()], &settings, &Monitor::default())?;
    let (graph, temp_directory) = (collect_open_arcs(&network), tempfile::tempdir()?);
    let work_directory = options.work.as_deref().unwrap_or(temp_directory.path());
    let bench = Bench {
        name: format!("{}, {}", get_base_name(extract), options.mode.name()),
        network: &network,
        routingkit: routingkit::build_cch(&graph, &network, work_directory)?,
        cells: [
            digraph::build_graph_cells(&graph, &network)?,
            build_network_cells(&network, &Interrupt::default())?,
        ],
        graph,
    };
    ensure!(bench.cells.iter().all(Cells::exists), "the graph is too dense for wayline's CCH");

    let (pool, mut rng) =
        (rayon::ThreadPoolBuilder::new().num_threads(1).build()?, Rng::with_seed(1));
    time_customizations(&bench, &pool, &mut rng)?;
    time_queries(&bench, options.pairs.get(), &mut rng)
}

/// Prints a row for each of [`INPUT_NAMES`].
fn print_rows(bench: &Bench<'_>, job: &str, [routingkit_s, wayline_times @ ..]: [f64; 3]) {
    for (input_name, wayline_s) in INPUT_NAMES.iter().zip(wayline_times) {
        println!(
            "| {} | {job} | {input_name} | {} | {} | {:.1}x |",
            bench.name,
            format_duration(routingkit_s),
            format_duration(wayline_s),
            routingkit_s / wayline_s
        );
    }
}

/// Times customization with new random costs in each round, and with the map's own costs.
/// RoutingKit overwrites its previous metric, while wayline's time includes allocating a new one.
fn time_customizations(bench: &Bench<'_>, pool: &rayon::ThreadPool, rng: &mut Rng) -> Result<()> {
    let (interrupt, mut rounds) = (Interrupt::default(), Vec::new());
    let mut routingkit_metric = CCHMetric::new(
        &bench.routingkit,
        routingkit::collect_weights(&Digraph::new(&bench.graph).costs),
    );
    for _ in 0..ROUND_COUNT {
        let mut digraph = Digraph::new(&bench.graph);
        for cost in &mut digraph.costs {
            *cost = Cost::from_saturating((f64::from(cost.0) * (0.5 + rng.f64())) as u64);
        }
        let weights = routingkit::collect_weights(&digraph.costs);
        let ((), routingkit_s) = measure_time(|| routingkit_metric.reset(weights));
        let [graph_cells, map_cells] = &bench.cells;
        let (metric, graph_s) = pool
            .install(|| measure_time(|| CchMetric::customize(graph_cells, &digraph, &interrupt)));
        metric?;
        let (metric, map_s) = pool.install(|| {
            measure_time(|| CchMetric::customize(map_cells, bench.network, &interrupt))
        });
        metric?;
        rounds.push([routingkit_s, graph_s, map_s]);
    }
    let medians = [0, 1, 2].map(|side| compute_median(rounds.iter().map(|round| round[side])));
    print_rows(bench, "customization", medians);
    Ok(())
}

/// Times queries with their arcs, and then compares the costs. The timing comes first, so that
/// wayline's cache of unpacked shortcuts starts empty and holds only those of earlier pairs.
fn time_queries(bench: &Bench<'_>, pair_count: usize, rng: &mut Rng) -> Result<()> {
    let Bench { graph, network, cells: [graph_cells, map_cells], .. } = bench;
    let non_sink_vertices =
        Vec::from_iter(graph.iter_ids().filter(|&vertex| !graph[vertex].is_empty()));
    let mut sample_vertex = || non_sink_vertices[rng.usize(..non_sink_vertices.len())];
    let pairs = Vec::from_iter((0..pair_count).map(|_| [sample_vertex(), sample_vertex()]));

    let digraph = Digraph::new(graph);
    let routingkit_metric =
        CCHMetric::new(&bench.routingkit, routingkit::collect_weights(&digraph.costs));
    let mut routingkit_query = CCHQuery::new(&routingkit_metric);
    let mut query_routingkit = |[from, to]: &[VertexId; 2]| {
        routingkit_query.add_source(from.index() as u32, 0);
        routingkit_query.add_target(to.index() as u32, 0);
        let result = routingkit_query.run();
        result.distance().map(Cost).inspect(|_| _ = black_box(result.arc_path()))
    };
    let mut graph_solver = Solver::new(graph_cells, &digraph)?;
    let mut map_solver = Solver::new(map_cells, *network)?;
    let times = time_interleaved(
        &pairs,
        [
            &mut |pair| _ = query_routingkit(pair),
            &mut |pair| _ = black_box(graph_solver.find_path(pair)),
            &mut |pair| _ = black_box(map_solver.find_path(pair)),
        ],
    );

    let mut path_count = 0;
    for pair in &pairs {
        let (expected, cost) = (query_routingkit(pair), graph_solver.find_path(pair));
        let costs =
            [cost, map_solver.find_path(pair)].map(|cost| cost.filter(|cost| cost.0 < INF_WEIGHT));
        ensure!(
            costs == [expected; 2],
            "the costs for {pair:?} are {costs:?}; RoutingKit's is {expected:?}"
        );
        let sum =
            graph_solver.arcs.iter().fold(Cost::ZERO, |sum, arc| sum + digraph.costs[arc.index()]);
        ensure!(
            sum == cost.unwrap_or_default(),
            "the arc costs for {pair:?} sum to {sum:?}, not {cost:?}"
        );
        path_count += usize::from(cost.is_some());
    }
    print_rows(
        bench,
        &format!("query with path; {path_count} of {pair_count} pairs have one"),
        times,
    );
    Ok(())
}

/// wayline's metric and query state for one input.
struct Solver<'a, W> {
    cells: &'a Cells<'a>,
    weights: &'a W,
    stored: StoredMetric<'static>,
    metric: CchMetric,
    query: CchQuery,
    /// The path of the last query.
    arcs: Vec<ArcId>,
}

impl<'a, W: ArcWeights> Solver<'a, W> {
    fn new(cells: &'a Cells<'a>, weights: &'a W) -> Result<Self> {
        let metric = CchMetric::customize(cells, weights, &Interrupt::default())?;
        let (stored, query, arcs) = Default::default();
        Ok(Self { cells, weights, stored, metric, query, arcs })
    }

    fn find_path(&mut self, pair: &[VertexId; 2]) -> Option<Cost> {
        let [from, to] = pair.map(|vertex| [Seed { vertex, cost: Cost::ZERO }]);
        let cch = Cch {
            cells: self.cells,
            stored: &self.stored,
            metric: &self.metric,
            weights: self.weights,
        };
        self.query.find_path(cch, &from, &to, &mut self.arcs).map(|result| result.cost)
    }
}

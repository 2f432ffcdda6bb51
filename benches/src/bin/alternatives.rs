//! Compares the frequency, quality and speed of alternative routes in wayline and in OSRM.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;
use wayline::alternatives::MAX_ALTERNATIVES;
use wayline::{
    BuildOptions, Changes, LegEdge, LonLat, Mode, QueryError, Route, RouteOptions, Router, Stop,
};
use wayline_benches::osrm::OsrmArgs;
use wayline_benches::server::Server;
use wayline_benches::timing::{compute_median, format_duration, measure_time, time_interleaved};
use wayline_benches::{get_base_name, sample};
use wayline_graph::file::{Checksums, MapFile};
use wayline_query::{EdgeSpan, SegmentId};

/// The tolerance in seconds for a subpath's cost, which is rounded at both endpoints.
const COST_TOLERANCE_S: f64 = 0.1;
/// The number of subpaths of each alternative that are checked for local optimality.
const SUBPATH_COUNT: usize = 32;
/// The number of pairs that are also queried with a way closed.
const CLOSURE_PAIR_COUNT: usize = 50;

/// Compares the frequency, quality and speed of alternative routes in wayline and in OSRM
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    osrm_args: OsrmArgs,
    /// The number of pairs for each extract
    #[arg(long, default_value = "1000")]
    pairs: std::num::NonZeroUsize,
    /// The seed for the random pairs
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

type Pair = [LonLat; 2];

fn main() -> Result<()> {
    let options = Options::parse();
    let temp_directory = tempfile::tempdir()?;
    let work_directory = options.osrm_args.get_work_directory(temp_directory.path());
    for extract in &options.osrm_args.extracts {
        compare_engines(extract, work_directory, &options)
            .with_context(|| format!("cannot compare on {}", extract.display()))?;
    }
    Ok(())
}

fn compare_engines(extract: &Path, work_directory: &Path, options: &Options) -> Result<()> {
    let directory = options.osrm_args.osrm.get_or_build(extract, Mode::Car, work_directory)?;
    let map = work_directory.join(format!("{}.wayline", get_base_name(extract)));
    if !map.exists() {
        wayline::build(extract, &map, &BuildOptions::default())?;
    }
    let (router, server) = (Router::open(&map)?, options.osrm_args.osrm.serve(&directory, &[])?);
    let (file, rng) =
        (MapFile::open(&map, Checksums::Skip)?, &mut fastrand::Rng::with_seed(options.seed));
    let points =
        sample::generate_positions(&file.map().network.roads, 2 * options.pairs.get(), rng);

    let (mut pairs, mut wayline_routes, mut osrm_route_counts) =
        (Vec::new(), Vec::new(), Vec::new());
    for &pair in points.as_chunks().0 {
        let response: Value = serde_json::from_str(&query_osrm(&server, pair)?)?;
        if let (Some(alternatives), Some(routes)) =
            (query_wayline(&router, pair, MAX_ALTERNATIVES)?, response["routes"].as_array())
        {
            pairs.push(pair);
            wayline_routes.push(alternatives);
            osrm_route_counts.push(routes.len());
        }
    }
    ensure!(!pairs.is_empty(), "no pair has a route in both engines");

    // Each query starts at a different offset in the list, so that none finds its data in the CPU
    // cache.
    let get_pair =
        |index: usize, quarters: usize| pairs[(index + quarters * pairs.len() / 4) % pairs.len()];
    let [best_route_s, one_alternative_s, three_alternatives_s, osrm_s] = time_interleaved(
        &Vec::from_iter(0..pairs.len()),
        [
            &mut |&index| drop(query_wayline(&router, get_pair(index, 1), 0)),
            &mut |&index| drop(query_wayline(&router, get_pair(index, 2), 1)),
            &mut |&index| drop(query_wayline(&router, get_pair(index, 0), MAX_ALTERNATIVES)),
            &mut |&index| drop(query_osrm(&server, get_pair(index, 0))),
        ],
    );
    println!("\n{}, {} pairs that both route\n", get_base_name(extract), pairs.len());
    println!("| | one or more | two or more | three | time |\n|---|--:|--:|--:|--:|");
    println!(
        "| osrm-routed | {} | {} |",
        format_success_rates(&osrm_route_counts),
        format_duration(osrm_s)
    );
    let wayline_route_counts = Vec::from_iter(wayline_routes.iter().map(Vec::len));
    println!(
        "| wayline | {} | {} ({:.1}x) |",
        format_success_rates(&wayline_route_counts),
        format_duration(three_alternatives_s),
        osrm_s / three_alternatives_s
    );
    println!(
        "| wayline, asked for one | | | | {} ({:.1}x) |",
        format_duration(one_alternative_s),
        osrm_s / one_alternative_s
    );
    println!("| wayline, the best route alone | | | | {} |", format_duration(best_route_s));

    let mut qualities = Vec::new();
    for routes in &wayline_routes {
        qualities.extend(Quality::evaluate_alternatives(&router, routes)?);
    }
    let (mut route_counts, mut seconds) = (Vec::new(), Vec::new());
    for (&pair, routes) in pairs.iter().zip(&wayline_routes).take(CLOSURE_PAIR_COUNT) {
        let Some(middle_edge) = get_edges(&routes[0]).get(get_edges(&routes[0]).len() / 2) else {
            continue;
        };
        let changed_router =
            router.with_changes(&Changes::default().close_way(middle_edge.way_id))?;
        let (response, elapsed_s) =
            measure_time(|| query_wayline(&changed_router, pair, MAX_ALTERNATIVES));
        if let Some(routes) = response? {
            qualities.extend(Quality::evaluate_alternatives(&changed_router, &routes)?);
            route_counts.push(routes.len());
            seconds.push(elapsed_s);
        }
    }
    if !route_counts.is_empty() {
        let time = format_duration(compute_median(seconds));
        println!(
            "| wayline, a way closed mid-route | {} | {time} |",
            format_success_rates(&route_counts)
        );
    }
    Quality::print_report(&qualities);
    Ok(())
}

fn query_wayline(router: &Router, [from, to]: Pair, count: usize) -> Result<Option<Vec<Route>>> {
    match router.alternatives(from, to, count, &RouteOptions::default()) {
        Ok(routes) => Ok(Some(routes)),
        Err(QueryError::Point { .. }) => Ok(None),
        Err(error) if error.is_no_route() => Ok(None),
        Err(error) => Err(error.into()),
    }
}

fn query_osrm(server: &Server, [from, to]: Pair) -> Result<String> {
    let options = format!("alternatives={MAX_ALTERNATIVES}&overview=false&generate_hints=false");
    server.get(&format!("/route/v1/driving/{from};{to}?{options}"))
}

/// Formats the percentage of responses with at least 1, 2, ... alternatives, given their
/// `route_counts`.
fn format_success_rates(route_counts: &[usize]) -> String {
    let format_rate = |min_alternatives| {
        let matching_count = route_counts.iter().filter(|&&count| count > min_alternatives).count();
        format!("{:.1}%", 100.0 * matching_count as f64 / route_counts.len() as f64)
    };
    Vec::from_iter((1..=MAX_ALTERNATIVES).map(format_rate)).join(" | ")
}

fn get_edges(route: &Route) -> &[LegEdge] {
    &route.legs[0].edges
}

/// Returns the cost of `route` without access penalties.
fn compute_base_cost(router: &Router, route: &Route) -> Result<f64> {
    let segment_cost: f64 = router.segments(route)?[0].iter().map(|segment| segment.cost).sum();
    Ok(segment_cost + get_edges(route).iter().map(|edge| edge.turn_s).sum::<f64>())
}

/// The quality metrics of one alternative, measured through the public API.
struct Quality {
    /// Its base cost divided by that of the best route.
    stretch: f64,
    /// The fraction of its length that it shares with the routes ranked before it.
    sharing: f64,
    has_loop: bool,
    has_detour: bool,
}

impl Quality {
    fn evaluate_alternatives(router: &Router, routes: &[Route]) -> Result<Vec<Self>> {
        let evaluate = |index: usize| {
            let (best_cost, route) = (compute_base_cost(router, &routes[0])?, &routes[index]);
            let earlier_edges = routes[..index].iter().flat_map(get_edges);
            let earlier_edges =
                HashSet::<_>::from_iter(earlier_edges.map(|edge| EdgeSpan::from(edge).edge.edge()));
            let shared_edges = get_edges(route)
                .iter()
                .filter(|edge| earlier_edges.contains(&EdgeSpan::from(*edge).edge.edge()));
            let segments = router.segments(route)?;
            // The route's first node is before its start, and its last node after its end, so skip
            // both.
            let (mut inner_segments, mut visited_nodes) =
                (segments[0].iter().skip(1), HashSet::new());
            Ok(Self {
                stretch: compute_base_cost(router, route)? / best_cost,
                sharing: shared_edges.map(|edge| edge.distance_m).sum::<f64>() / route.distance_m,
                has_loop: !inner_segments.all(|segment| visited_nodes.insert(segment.nodes[0])),
                has_detour: has_local_detour(router, route, best_cost / 4.0)?,
            })
        };
        (1..routes.len()).map(evaluate).collect()
    }

    fn print_report(qualities: &[Self]) {
        if qualities.is_empty() {
            return;
        }
        let format_distribution = |get_metric: fn(&Self) -> f64| {
            let max = qualities.iter().map(get_metric).fold(0.0, f64::max);
            format!(
                "{:.3} in the median and {max:.3} at most",
                compute_median(qualities.iter().map(get_metric))
            )
        };
        let count_matching =
            |predicate: fn(&&Self) -> bool| qualities.iter().filter(predicate).count();
        println!("\n{} alternatives", qualities.len());
        println!("- cost over the best's: {}", format_distribution(|quality| quality.stretch));
        println!(
            "- share of length on those before: {}",
            format_distribution(|quality| quality.sharing)
        );
        println!("- not locally optimal: {}", count_matching(|quality| quality.has_detour));
        println!("- with a loop or a spur: {}", count_matching(|quality| quality.has_loop));
    }
}

/// Returns whether `route` is not locally optimal: a sampled subpath that costs at most
/// `max_subpath_cost` has a cheaper route between its endpoints.
fn has_local_detour(router: &Router, route: &Route, max_subpath_cost: f64) -> Result<bool> {
    let create_stop_on = |edge: &LegEdge| {
        let [from, to, ..] = route.geometry[edge.geometry.clone()] else { return None };
        let middle = ((from.lon + to.lon) / 2.0, (from.lat + to.lat) / 2.0);
        let stop = Stop::at(middle).bearing(from.bearing(to).rem_euclid(360.0), 20.0);
        (SegmentId::from(&router.nearest(stop).ok()?).edge == EdgeSpan::from(edge).edge.edge())
            .then_some(stop)
    };
    // Edges do not expose their costs, so use the leg costs of a route with a stop on each edge.
    let stops = Vec::from_iter(get_edges(route).iter().filter_map(create_stop_on));
    if stops.len() < 2 {
        return Ok(false);
    }
    let mut cumulative_costs = vec![0.0];
    for leg in router.route_with(&stops, &RouteOptions::default())?.legs {
        cumulative_costs.push(cumulative_costs[cumulative_costs.len() - 1] + leg.cost);
    }
    for first in (1..stops.len()).step_by(stops.len().div_ceil(SUBPATH_COUNT)) {
        // Choose the subpath so that it is within `max_subpath_cost` including its whole first and
        // last edges.
        let limit_index = cumulative_costs
            .partition_point(|&cost| cost <= cumulative_costs[first - 1] + max_subpath_cost);
        if let Some(last) = limit_index.checked_sub(2).filter(|&last| last > first)
            && router.summary(stops[first], stops[last])?.cost
                < cumulative_costs[last] - cumulative_costs[first] - COST_TOLERANCE_S
        {
            return Ok(true);
        }
    }
    Ok(false)
}

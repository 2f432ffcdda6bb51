//! Times routes with a time of departure or arrival, and checks them against Dijkstra's algorithm.

mod curves;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use fastrand::Rng;
use serde_json::json;
use wayline::{Algorithm, BuildOptions, Changes, LonLat, RequestTime, RouteOptions, Router};
use wayline_benches::get_base_name;
use wayline_benches::sample::generate_positions;
use wayline_benches::timing::{compute_mean, format_bytes, format_duration, measure_time};
use wayline_benches::valhalla::{Valhalla, ValhallaWorker};
use wayline_graph::file::{Checksums, MapFile};

/// Every one in this many pairs is also routed by Dijkstra's algorithm and by Valhalla.
const PAIRS_PER_PEER_ROUTE: usize = 10;

/// Times routes with a time of departure or arrival
#[derive(Parser)]
struct Options {
    /// An OSM extract
    extract: PathBuf,
    /// The directory for the map and for Valhalla's tiles, which later runs reuse
    #[arg(long)]
    work: PathBuf,
    /// The number of routes
    #[arg(long, default_value_t = 1_000)]
    routes: usize,
    /// The local times of departure
    #[arg(long, value_delimiter = ',', default_value = "2027-03-02T08:00")]
    times: Vec<RequestTime>,
    /// Run only the jobs whose name contains this
    #[arg(long, default_value = "")]
    only: String,
    #[command(flatten)]
    valhalla: Valhalla,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let directory = options.work.join(get_base_name(&options.extract));
    let map_path = directory.join("times.wayline");
    if !map_path.exists() {
        std::fs::create_dir_all(&directory)?;
        wayline::build(&options.extract, &map_path, &BuildOptions::default())?;
    }
    let (file, plain) = (MapFile::open(&map_path, Checksums::Verify)?, Router::open(&map_path)?);
    let (network, rng) = (&file.map().network, &mut Rng::with_seed(1));
    let pairs = std::iter::repeat_with(|| generate_positions(&network.roads, 2, rng));
    let pairs = Vec::from_iter(
        pairs.filter(|pair| plain.route(pair[0], pair[1]).is_ok()).take(options.routes),
    );
    let mut valhalla = options.valhalla.start(&options.extract, &directory)?;

    let all_ways =
        Changes::default().weekly_speeds(curves::generate_speeds(network, |_| true, rng));
    let major_roads = curves::generate_speeds(network, curves::is_major_road, rng);
    let (all_ways, seconds) = measure_time(|| plain.with_changes(&all_ways));
    let (all_ways, file_bytes) = (all_ways?, std::fs::metadata(&map_path)?.len() as f64);
    println!(
        "Weekly speeds on every way take {}, 1/{:.1} of the file, and {} to apply.\n",
        format_bytes(all_ways.memory_bytes() as f64),
        file_bytes / all_ways.memory_bytes() as f64,
        format_duration(seconds)
    );

    println!(
        "| job | first route | route | settled | no route | against no time | Dijkstra | Valhalla, no time | memory |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let routers = [
        ("conditions only", plain.clone()),
        (
            "weekly speeds on major roads",
            plain.with_changes(&Changes::default().weekly_speeds(major_roads))?,
        ),
        ("weekly speeds on every way", all_ways),
    ];
    for ((name, router), &time) in
        routers.iter().flat_map(|router| options.times.iter().map(move |time| (router, time)))
    {
        let default = RouteOptions::default;
        for (end, route_options) in
            [("departure", default().depart_at(time)), ("arrival", default().arrive_by(time))]
        {
            let name = format!("{name}, {end}");
            if name.contains(&options.only) {
                println!(
                    "| {name} | {} |",
                    time_job(router, &route_options, &pairs, &mut valhalla)?.join(" | ")
                );
            }
        }
    }
    Ok(())
}

/// Returns the cells of one row. Times are means, which include the routes that fail.
fn time_job(
    router: &Router,
    options: &RouteOptions,
    pairs: &[Vec<LonLat>],
    valhalla: &mut ValhallaWorker,
) -> Result<Vec<String>> {
    let time_route = |pair: &[LonLat], options: &RouteOptions| {
        measure_time(|| router.route_with(pair, options).ok())
    };
    let (_, first_s) = time_route(&pairs[0], options);
    // Other routes make the router compute the bounds for this time.
    pairs.windows(2).for_each(|pairs| _ = time_route(&[pairs[0][1], pairs[1][0]], options));

    let [mut timed_s, mut plain_s, mut dijkstra_s, mut valhalla_s, mut settled] =
        [const { Vec::new() }; 5];
    for pairs in pairs.chunks(10 * PAIRS_PER_PEER_ROUTE) {
        plain_s.extend(pairs.iter().map(|pair| time_route(pair, &RouteOptions::default()).1));
        let (routes, seconds): (Vec<_>, Vec<_>) =
            pairs.iter().map(|pair| time_route(pair, options)).unzip();
        timed_s.extend(seconds);
        settled.extend(routes.iter().flatten().map(|route| route.settled as f64));
        for (pair, route) in pairs.iter().zip(&routes).step_by(PAIRS_PER_PEER_ROUTE) {
            let (expected, seconds) =
                time_route(pair, &options.clone().algorithm(Algorithm::Dijkstra));
            let costs = [route, &expected].map(|route| route.as_ref().map(|route| route.cost));
            ensure!(
                costs[0] == costs[1],
                "{pair:?} costs {:?}, and {:?} by Dijkstra",
                costs[0],
                costs[1]
            );
            dijkstra_s.push(seconds);
            let locations = Vec::from_iter(
                pair.iter().map(|point| json!({"lon": point.lon, "lat": point.lat})),
            );
            let request =
                json!({"locations": locations, "costing": "auto", "directions_type": "none"});
            let (response, seconds) = valhalla.send_request("route", &request)?;
            valhalla_s.extend((!response.is_null()).then_some(seconds));
        }
    }
    let mean_s = compute_mean(&timed_s);
    let format_peer = |seconds: &[f64]| {
        format!(
            "{} ({:.1}x)",
            format_duration(compute_mean(seconds)),
            compute_mean(seconds) / mean_s
        )
    };
    Ok(vec![
        format_duration(first_s),
        format_duration(mean_s),
        format!("{:.0}", compute_mean(&settled)),
        (pairs.len() - settled.len()).to_string(),
        format!("{:.1}x", mean_s / compute_mean(&plain_s)),
        format_peer(&dijkstra_s),
        format_peer(&valhalla_s),
        format_bytes(router.memory_bytes() as f64),
    ])
}

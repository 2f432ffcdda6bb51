//! Matches simulated traces in wayline and in OSRM, and prints the accuracy and speed of each.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fastrand::Rng;
use rstar::RTree;
use rstar::primitives::Line;
use serde_json::Value;
use wayline::matching::TracePoint;
use wayline::{LonLat, Mode, Router};
use wayline_benches::osrm::OsrmArgs;
use wayline_benches::process::WaylineBinary;
use wayline_benches::server::Server;
use wayline_benches::timing::{format_duration, time_interleaved};
use wayline_benches::{get_base_name, sample};
use wayline_graph::EARTH_RADIUS_M;
use wayline_graph::file::{Checksums, MapFile};

/// The maximum number of points in a trace, which is OSRM's default limit.
const MAX_TRACE_POINTS: usize = 100;
/// The range of straight-line distances in metres between the endpoints of a ground-truth route.
const ENDPOINT_DISTANCE_M: std::ops::Range<f64> = 4_000.0..20_000.0;
/// The interval in metres at which a ground-truth route is sampled for scoring.
const SAMPLE_INTERVAL_M: f64 = 2.0;
/// A sample is recovered if a matching passes within this many metres, in the same direction.
const MATCH_TOLERANCE_M: f64 = 1.0;
const METRES_PER_DEGREE: f64 = EARTH_RADIUS_M * std::f64::consts::PI / 180.0;

/// Matches simulated traces in wayline and in OSRM, and prints the accuracy and speed of each
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    osrm_args: OsrmArgs,
    /// The number of traces for each setting, half of them along each engine's routes
    #[arg(long, default_value_t = 110)]
    traces: usize,
    /// The standard deviations of the noise along each axis, in metres
    #[arg(long, value_delimiter = ',', default_value = "5,10,25")]
    noise: Vec<f64>,
    /// The seconds between two points
    #[arg(long, value_delimiter = ',', default_value = "1,10,60")]
    interval: Vec<usize>,
    /// The seed for the random routes and noise
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// The positions of a route, each with its time in seconds from the start.
type TimedRoute = Vec<(LonLat, f64)>;

struct Trace {
    /// The path and query of the OSRM `match` request for the trace.
    url: String,
    /// The ground-truth route from the first point to the last.
    ground_truth: Vec<LonLat>,
}

fn main() -> Result<()> {
    let options = Options::parse();
    ensure!(
        options.traces > 0 && !options.interval.contains(&0),
        "--traces and --interval must be greater than 0"
    );
    let temp_directory = tempfile::tempdir()?;
    println!(
        "| extract | noise | a point every | recovered | OSRM | added | OSRM | time for a trace | OSRM | ratio |\n|---|{}",
        "--:|".repeat(9)
    );
    for extract in &options.osrm_args.extracts {
        compare_engines(
            extract,
            options.osrm_args.get_work_directory(temp_directory.path()),
            &options,
        )
        .with_context(|| format!("cannot compare on {}", extract.display()))?;
    }
    Ok(())
}

fn compare_engines(extract: &Path, work_directory: &Path, options: &Options) -> Result<()> {
    let osrm_server = options
        .osrm_args
        .osrm
        .serve(&options.osrm_args.osrm.get_or_build(extract, Mode::Car, work_directory)?, &[])?;
    let map = work_directory.join(format!("{}.wayline", get_base_name(extract)));
    let wayline = WaylineBinary::find_or_compile()?;
    wayline.build(extract, &map, &[])?;
    let wayline_server = wayline.serve(&map)?;
    let (router, mut rng) = (Router::open(&map)?, Rng::with_seed(options.seed));
    let file = MapFile::open(&map, Checksums::Skip)?;
    let points = sample::generate_positions(
        &file.map().network.roads,
        100 * options.traces + 1000,
        &mut rng,
    );
    let timed_routes = generate_routes(&router, &osrm_server, &points, options.traces)?;

    for &noise_m in &options.noise {
        for &interval_s in &options.interval {
            let mut rng = Rng::with_seed(options.seed);
            let traces = Vec::from_iter(
                timed_routes
                    .iter()
                    .map(|timed_route| simulate_trace(timed_route, noise_m, interval_s, &mut rng)),
            );
            let (mut wayline_results, mut osrm_results) = (Vec::new(), Vec::new());
            let seconds = time_interleaved(
                &traces,
                [&mut |trace| wayline_results.push(wayline_server.get(&trace.url)), &mut |trace| {
                    osrm_results.push(osrm_server.get(&trace.url))
                }],
            );
            let [wayline_results, osrm_results] =
                [wayline_results, osrm_results].map(|responses| {
                    responses
                        .into_iter()
                        .map(|response| parse_matchings(&response?))
                        .collect::<Result<Vec<_>>>()
                });
            let [wayline_accuracy, osrm_accuracy] = [wayline_results?, osrm_results?]
                .map(|matchings| compute_accuracy(&traces, &matchings));
            println!(
                "| {} | {noise_m} m | {interval_s} s | {:.2}% | {:.2}% | {:.2}% | {:.2}% | {} | {} | {:.1}x |",
                get_base_name(extract),
                wayline_accuracy[0],
                osrm_accuracy[0],
                wayline_accuracy[1],
                osrm_accuracy[1],
                format_duration(seconds[0]),
                format_duration(seconds[1]),
                seconds[1] / seconds[0]
            );
        }
    }
    Ok(())
}

/// Returns the geometry of each matching in an OSRM `match` response.
fn parse_matchings(response: &str) -> Result<Vec<Vec<LonLat>>> {
    let json: Value = serde_json::from_str(response)?;
    let code = json["code"].as_str().unwrap_or_default();
    ensure!(["Ok", "NoMatch", "NoSegment"].contains(&code), "unexpected response: {response}");
    json["matchings"].as_array().into_iter().flatten().map(decode_geometry).collect()
}

fn decode_geometry(route: &Value) -> Result<Vec<LonLat>> {
    let text = route["geometry"].as_str().context("a route has no geometry")?;
    Ok(polyline::decode_polyline(text, 6)?.points().map(LonLat::from).collect())
}

/// Returns `count` routes between `points`, from the two engines alternately, so that neither cost
/// model is favoured.
fn generate_routes(
    router: &Router,
    osrm_server: &Server,
    points: &[LonLat],
    count: usize,
) -> Result<Vec<TimedRoute>> {
    let mut timed_routes = Vec::new();
    for (index, &from) in points.iter().enumerate() {
        let to =
            points[index..].iter().find(|to| ENDPOINT_DISTANCE_M.contains(&from.distance_m(**to)));
        let Some(&to) = to else { continue };
        let (line, seconds) = if timed_routes.len() % 2 == 0 {
            let Ok(route) = router.route(from, to) else { continue };
            let seconds = Vec::from_iter(
                router.segments(&route)?[0].iter().map(|segment| segment.duration_s),
            );
            (route.geometry, seconds)
        } else {
            let query = "overview=full&geometries=polyline6&annotations=duration";
            let response = osrm_server.get(&format!("/route/v1/car/{from};{to}?{query}"))?;
            let route = &serde_json::from_str::<Value>(&response)?["routes"][0];
            let Some(seconds) = route["legs"][0]["annotation"]["duration"].as_array() else {
                continue;
            };
            (decode_geometry(route)?, seconds.iter().filter_map(Value::as_f64).collect())
        };
        let times = [0.0].into_iter().chain(seconds).scan(0.0, |elapsed_s, seconds| {
            *elapsed_s += seconds;
            Some(*elapsed_s)
        });
        timed_routes.push(line.into_iter().zip(times).collect());
        if timed_routes.len() == count {
            return Ok(timed_routes);
        }
    }
    anyhow::bail!("the extract has too few routes of {} m or more", ENDPOINT_DISTANCE_M.start)
}

/// Simulates the GPS trace of a random section of `timed_route`, with Gaussian noise.
fn simulate_trace(
    timed_route: &TimedRoute,
    noise_m: f64,
    interval_s: usize,
    rng: &mut Rng,
) -> Trace {
    let total_s = timed_route[timed_route.len() - 1].1;
    let point_count = (total_s as usize / interval_s + 1).clamp(2, MAX_TRACE_POINTS);
    let span_s = ((point_count - 1) * interval_s) as f64;
    let start_s = rng.f64() * (total_s - span_s).max(0.0);
    let get_position_at = |time_s: f64| {
        let next_index = timed_route
            .partition_point(|&(_, point_s)| point_s <= time_s)
            .min(timed_route.len() - 1);
        let [(from, from_s), (to, to_s)] = [timed_route[next_index - 1], timed_route[next_index]];
        interpolate_position(from, to, ((time_s - from_s) / (to_s - from_s)).min(1.0))
    };
    let mut simulate_fix = |time_s: f64| {
        let LonLat { lon, lat } = get_position_at(start_s + time_s);
        let offset_degrees = noise_m * (-2.0 * (1.0 - rng.f64()).ln()).sqrt() / METRES_PER_DEGREE;
        let (north, east) = (rng.f64() * std::f64::consts::TAU).sin_cos();
        // OSRM keeps six decimals.
        let [lon, lat] =
            [lon + offset_degrees * east / lat.to_radians().cos(), lat + offset_degrees * north]
                .map(|degrees| (degrees * 1e6).round() / 1e6);
        TracePoint::at((lon, lat)).time_s(time_s).accuracy_m(noise_m)
    };
    let points =
        Vec::from_iter((0..point_count).map(|index| simulate_fix((index * interval_s) as f64)));

    let join_field =
        |field: fn(&TracePoint) -> String| Vec::from_iter(points.iter().map(field)).join(";");
    let url = format!(
        "/match/v1/car/{}?timestamps={}&radiuses={}&overview=full&geometries=polyline6",
        join_field(|point| point.position.to_string()),
        join_field(|point| point.time_s.unwrap_or_default().to_string()),
        join_field(|point| point.accuracy_m.unwrap_or_default().to_string()),
    );
    let inner_points =
        timed_route.iter().filter(|&&(_, time_s)| time_s > start_s && time_s <= start_s + span_s);
    let ground_truth = [get_position_at(start_s)]
        .into_iter()
        .chain(inner_points.map(|&(position, _)| position))
        .chain([get_position_at(start_s + span_s)]);
    Trace { ground_truth: ground_truth.collect(), url }
}

/// Returns the ground-truth length that `matchings` recover, and the length that they add, both in
/// percent of the total ground-truth length.
fn compute_accuracy(traces: &[Trace], matchings: &[Vec<Vec<LonLat>>]) -> [f64; 2] {
    let (mut ground_truth_m, mut recovered_m, mut matched_m) = (0.0, 0.0, 0.0);
    for (Trace { ground_truth, .. }, lines) in traces.iter().zip(matchings) {
        let lon_scale = ground_truth[0].lat.to_radians().cos();
        let project =
            |point: LonLat| [point.lon * lon_scale, point.lat].map(|axis| axis * METRES_PER_DEGREE);
        let segments = || lines.iter().flat_map(|line| line.windows(2));
        matched_m += segments().map(|endpoints| endpoints[0].distance_m(endpoints[1])).sum::<f64>();
        let tree = RTree::bulk_load(
            segments()
                .map(|endpoints| Line::new(project(endpoints[0]), project(endpoints[1])))
                .collect(),
        );
        for endpoints in ground_truth.windows(2) {
            let (length_m, from, to) = (
                endpoints[0].distance_m(endpoints[1]),
                project(endpoints[0]),
                project(endpoints[1]),
            );
            let has_same_direction = |line: &Line<[f64; 2]>| {
                let axis_product =
                    |axis: usize| (line.to[axis] - line.from[axis]) * (to[axis] - from[axis]);
                axis_product(0) + axis_product(1) > 0.0
            };
            let sample_count = (length_m / SAMPLE_INTERVAL_M).ceil();
            let is_recovered = |sample_index: &usize| {
                let middle = project(interpolate_position(
                    endpoints[0],
                    endpoints[1],
                    (*sample_index as f64 + 0.5) / sample_count,
                ));
                tree.locate_within_distance(middle, MATCH_TOLERANCE_M * MATCH_TOLERANCE_M)
                    .any(has_same_direction)
            };
            ground_truth_m += length_m;
            recovered_m += (0..sample_count as usize).filter(is_recovered).count() as f64
                * length_m
                / sample_count.max(1.0);
        }
    }
    [recovered_m, (matched_m - recovered_m).max(0.0)].map(|metres| 100.0 * metres / ground_truth_m)
}

fn interpolate_position(from: LonLat, to: LonLat, fraction: f64) -> LonLat {
    LonLat::new(
        from.lon + fraction * (to.lon - from.lon),
        from.lat + fraction * (to.lat - from.lat),
    )
}

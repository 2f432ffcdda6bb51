//! Times trips against OSRM, and compares the durations of their stop orders.

use anyhow::{Context, Result};
use clap::Parser;
use fastrand::Rng;
use geo::LineString;
use serde_json::{Value, json};
use wayline::trip::{Trip, TripOptions};
use wayline::{BuildOptions, LonLat, Mode, RouteOptions, Router};
use wayline_benches::osrm::OsrmArgs;
use wayline_benches::server::Server;
use wayline_benches::timing::{compute_median, format_duration, measure_time};
use wayline_benches::{get_base_name, sample};
use wayline_graph::file::{Checksums, MapFile};

/// The stop count, whether it is a round trip, and the number of trials of each job.
const JOBS: [(usize, bool, usize); 5] =
    [(12, true, 40), (25, true, 40), (100, true, 40), (100, false, 20), (1_000, true, 1)];

/// Times trips against OSRM, and compares the durations of their stop orders
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    osrm_args: OsrmArgs,
}

fn main() -> Result<()> {
    let Options { osrm_args } = Options::parse();
    println!("| extract | trip | wayline | OSRM | ratio | by our times | by OSRM's times |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    // OSRM uses one thread per request.
    let single_thread_pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    for extract in &osrm_args.extracts {
        let temp_directory = tempfile::tempdir()?;
        let path = temp_directory.path().join("map.wayline");
        wayline::build(extract, &path, &BuildOptions::default())?;
        let (router, file) = (Router::open(&path)?, MapFile::open(&path, Checksums::Verify)?);
        let osrm_directory = osrm_args.osrm.get_or_build(
            extract,
            Mode::Car,
            osrm_args.get_work_directory(temp_directory.path()),
        )?;
        let limits = ["--max-trip-size", "1000", "--max-table-size", "1000"];
        let bench = Bench { osrm: osrm_args.osrm.serve(&osrm_directory, &limits)?, router };

        let rng = &mut Rng::with_seed(1);
        let mut points = bench.filter_connected(sample::generate_positions(
            &file.map().network.roads,
            3_000,
            rng,
        ))?;
        for (stop_count, is_round, trial_count) in JOBS {
            let mut trials = Vec::new();
            for _ in 0..trial_count {
                rng.shuffle(&mut points);
                let stops = points.get(..stop_count).context("too few points have routes")?;
                trials.push(single_thread_pool.install(|| bench.run_trial(stops, is_round))?);
            }
            let [wayline_s, osrm_s] =
                [0, 1].map(|index| compute_median(trials.iter().map(|trial| trial[index])));
            let [ratio_by_wayline, ratio_by_osrm] = [2, 3].map(|index| {
                trials.iter().map(|trial| trial[index]).sum::<f64>() / trial_count as f64
            });
            println!(
                "| {} | {stop_count} stops, {} | {} | {} | {:.1}x | {:+.1}% | {:+.1}% |",
                get_base_name(extract),
                if is_round { "round" } else { "open" },
                format_duration(wayline_s),
                format_duration(osrm_s),
                osrm_s / wayline_s,
                100.0 * (ratio_by_wayline - 1.0),
                100.0 * (ratio_by_osrm - 1.0),
            );
        }
    }
    Ok(())
}

struct Bench {
    router: Router,
    osrm: Server,
}

impl Bench {
    /// Returns the `points` that, in both engines, have routes to and from at least three of the
    /// first five.
    fn filter_connected(&self, mut points: Vec<LonLat>) -> Result<Vec<LonLat>> {
        let hubs = Vec::from_iter(points.iter().copied().take(5));
        points.retain(|&point| {
            let is_connected = |&&hub: &&LonLat| {
                self.router.route_with(&[hub, point, hub], &RouteOptions::default()).is_ok()
                    && self
                        .query_osrm("table", &[hub, point], "")
                        .is_ok_and(|table| !table.contains("null"))
            };
            hubs.iter().filter(is_connected).nth(2).is_some()
        });
        Ok(points)
    }

    /// Solves one trip in both engines. Returns wayline's and OSRM's time in seconds, then the
    /// duration of wayline's order divided by that of OSRM's, first by wayline's matrix and then by
    /// OSRM's.
    fn run_trial(&self, stops: &[LonLat], is_round: bool) -> Result<[f64; 4]> {
        let options = TripOptions::default().round(is_round).start_at_first(true);
        let (wayline_result, wayline_s) = measure_time(|| {
            let trip = self.router.trip_with(stops, &options, &RouteOptions::default())?;
            anyhow::Ok((serialize_response(&trip)?, trip.order))
        });
        let query = format!("&source=first&roundtrip={is_round}&overview=full");
        let (osrm_response, osrm_s) = measure_time(|| self.query_osrm("trip", stops, &query));

        let osrm_response: Value = serde_json::from_str(&osrm_response?)?;
        let waypoints = osrm_response["waypoints"].as_array().context("OSRM found no trip")?;
        let mut osrm_order = Vec::from_iter(0..stops.len());
        osrm_order.sort_by_key(|&stop| waypoints[stop]["waypoint_index"].as_u64());
        let orders = [wayline_result?.1, osrm_order];
        let compute_duration_ratio = |get_duration_s: &dyn Fn(usize, usize) -> Option<f64>| {
            let [wayline_total, osrm_total] = orders.each_ref().map(|order| {
                let legs = order.iter().zip(order[1..].iter().chain(is_round.then_some(&order[0])));
                legs.map(|(&from, &to)| get_duration_s(from, to)).sum::<Option<f64>>()
            });
            wayline_total
                .zip(osrm_total)
                .map(|(wayline_s, osrm_s)| wayline_s / osrm_s)
                .context("a leg has no route")
        };
        let matrix = self.router.matrix(stops, stops)?;
        let table: Value = serde_json::from_str(&self.query_osrm("table", stops, "")?)?;
        Ok([
            wayline_s,
            osrm_s,
            compute_duration_ratio(&|from, to| Some(matrix.get(from, to)?.duration_s))?,
            compute_duration_ratio(&|from, to| table["durations"][from][to].as_f64())?,
        ])
    }

    fn query_osrm(&self, service: &str, stops: &[LonLat], query: &str) -> Result<String> {
        let stops = Vec::from_iter(stops.iter().map(LonLat::to_string)).join(";");
        self.osrm.get(&format!("/{service}/v1/car/{stops}?generate_hints=false{query}"))
    }
}

/// Serialises a trip as an OSRM response, so that wayline's time also includes serialisation.
fn serialize_response(Trip { order, route, .. }: &Trip) -> Result<String> {
    let leg_to_json = |leg: &wayline::Leg| json!({"distance": leg.distance_m, "duration": leg.duration_s, "weight": leg.cost, "summary": "", "steps": []});
    let mut waypoints = vec![Value::Null; order.len()];
    for (index, (&stop, waypoint)) in order.iter().zip(&route.waypoints).enumerate() {
        waypoints[stop] = json!({
            "location": [waypoint.location.lon, waypoint.location.lat],
            "distance": waypoint.snap_distance_m,
            "name": waypoint.name,
            "trips_index": 0,
            "waypoint_index": index,
        });
    }
    let line: LineString = route.line_string();
    let mut trip =
        json!({"distance": route.distance_m, "duration": route.duration_s, "weight": route.cost});
    trip["geometry"] = polyline::encode_coordinates(line, 5)?.into();
    trip["legs"] = route.legs.iter().map(leg_to_json).collect();
    let parts = [
        ("code", "Ok".into()),
        ("trips", vec![trip].into()),
        ("waypoints", Value::Array(waypoints)),
    ];
    Ok(serde_json::to_string(&Value::from_iter(parts))?)
}

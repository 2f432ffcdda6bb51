//! Load-tests `wayline serve` and `osrm-routed` with the same requests, using wrk.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;
use wayline::Mode;
use wayline_benches::osrm::Osrm;
use wayline_benches::process::{WaylineBinary, run_command};
use wayline_benches::server::Server;
use wayline_benches::timing::{compute_median, format_duration};
use wayline_benches::{get_base_name, sample};
use wayline_graph::file::{Checksums, MapFile};

/// The service, point count and query string of each kind of request.
const REQUEST_KINDS: [(&str, usize, &str); 6] = [
    ("route", 2, ""),
    ("route", 2, "?steps=true&overview=full"),
    ("nearest", 1, ""),
    ("table", 100, ""),
    ("route", 2, "?alternatives=3"),
    ("trip", 100, ""),
];
/// The query strings of OSRM's steps, and of the same with all that an app announces and shows.
const NAVIGATION_QUERIES: [&str; 2] = [
    "?steps=true&overview=full",
    "?steps=true&overview=full&voice_instructions=true&banner_instructions=true",
];
/// The query string that is compared with plain routes on the same server.
const EXCLUSION_QUERY: &str = "?exclude=motorway";
/// The total number of points in the requests of one kind: enough to exceed every CPU cache.
const POINT_COUNT: usize = 200_000;

/// A wrk script that cycles through the request paths in a file, and prints the requests per second
/// and the 99th percentile latency in seconds.
const WRK_SCRIPT: &str = r#"
local requests, sent = {}, 0
function init(arguments)
  for target in io.lines(arguments[1]) do table.insert(requests, wrk.format("GET", target)) end
  sent = tonumber(arguments[2]) * 7919
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
function done(summary, latency)
  print(string.format("[%f, %f]", summary.requests / summary.duration * 1e6, latency:percentile(99) / 1e6))
end
"#;

/// Load-tests `wayline serve` and osrm-routed with the same requests, using wrk
#[derive(Parser)]
struct Options {
    /// OSM extracts, in PBF
    #[arg(required = true)]
    extracts: Vec<PathBuf>,
    /// The directory that contains OSRM's bin/ and share/profiles/
    #[arg(long, env = "OSRM_DIR", value_name = "DIR", required_unless_present = "no_peers")]
    osrm: Option<PathBuf>,
    /// Cache builds in this directory, and reuse them for extracts of the same name
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// Run only the rows that compare wayline with itself
    #[arg(long)]
    no_peers: bool,
    /// The number of three-second runs for each server and kind of request
    #[arg(long, default_value_t = 5)]
    turns: usize,
}

/// A server, and the request paths to send to it.
type Workload<'a> = (&'a Server, &'a [String]);

fn main() -> Result<()> {
    let (options, wayline) = (Options::parse(), WaylineBinary::find_or_compile()?);
    println!(
        "| extract | request | baseline | requests a second: baseline | wayline | ratio \
         | 99th percentile: baseline | wayline |"
    );
    println!("|---|---|---|--:|--:|--:|--:|--:|");
    for extract in &options.extracts {
        let temp_directory = tempfile::tempdir()?;
        let map = temp_directory.path().join("map.wayline");
        wayline.build(extract, &map, &[])?;
        let (file, server) = (MapFile::open(&map, Checksums::Skip)?, wayline.serve(&map)?);
        let points = sample::generate_positions(
            &file.map().network.roads,
            POINT_COUNT,
            &mut fastrand::Rng::with_seed(1),
        );
        let format_paths = |service: &str, point_count, query: &str| {
            Vec::from_iter(points.chunks(point_count).map(|points| {
                let points = Vec::from_iter(points.iter().map(ToString::to_string)).join(";");
                format!("/{service}/v1/driving/{points}{query}")
            }))
        };
        let print_row = |request: &str, baseline_name: &str, workloads: [Workload<'_>; 2]| {
            let [[baseline_rate, baseline_p99_s], [rate, p99_s]] =
                measure_workloads(workloads, options.turns)?;
            println!(
                "| {} | `{request}` | {baseline_name} | {baseline_rate:.0} | {rate:.0} | {:.2}x | {} | {} |",
                get_base_name(extract),
                rate / baseline_rate,
                format_duration(baseline_p99_s),
                format_duration(p99_s)
            );
            anyhow::Ok(())
        };

        if let Some(directory) = options.osrm.clone().filter(|_| !options.no_peers) {
            let (osrm, work_directory) =
                (Osrm { directory }, options.work.as_deref().unwrap_or(temp_directory.path()));
            let osrm_server =
                osrm.serve(&osrm.get_or_build(extract, Mode::Car, work_directory)?, &[])?;
            for (service, point_count, query) in REQUEST_KINDS {
                let paths = format_paths(service, point_count, query);
                let workloads = [(&osrm_server, &*paths), (&server, &*paths)];
                check_success_counts(workloads, 5)?;
                print_row(&format!("{service}{query}"), "OSRM", workloads)?;
            }
            let paths = NAVIGATION_QUERIES.map(|query| format_paths("route", 2, query));
            let workloads = [(&osrm_server, &*paths[0]), (&server, &*paths[1])];
            check_success_counts(workloads, 5)?;
            print_row(&format!("route{}", NAVIGATION_QUERIES[1]), "OSRM, steps alone", workloads)?;
        }

        let paths = ["", EXCLUSION_QUERY].map(|query| format_paths("route", 2, query));
        let workloads = paths.each_ref().map(|paths| (&server, paths.as_slice()));
        // An exclusion disconnects some pairs. The check also makes the server cache its metric.
        check_success_counts(workloads, 10)?;
        print_row(&format!("route{EXCLUSION_QUERY}"), "wayline, plain", workloads)?;
    }
    Ok(())
}

/// Checks that both workloads succeed about as often in their first 100 requests, because error
/// responses are faster.
fn check_success_counts(workloads: [Workload<'_>; 2], max_difference: usize) -> Result<()> {
    let mut success_counts = [0usize; 2];
    for ((server, paths), count) in workloads.into_iter().zip(&mut success_counts) {
        for path in &paths[..100] {
            *count +=
                usize::from(serde_json::from_str::<Value>(&server.get(path)?)?["code"] == "Ok");
        }
    }
    let [baseline_count, wayline_count] = success_counts;
    ensure!(
        baseline_count.abs_diff(wayline_count) <= max_difference,
        "success counts differ by over {max_difference}: baseline {baseline_count}, wayline {wayline_count}"
    );
    Ok(())
}

/// Runs `workloads` alternately, and returns the medians of [`run_wrk`] for each.
fn measure_workloads(workloads: [Workload<'_>; 2], round_count: usize) -> Result<[[f64; 2]; 2]> {
    let directory = tempfile::tempdir()?;
    let [script, paths_file] = ["load.lua", "targets"].map(|name| directory.path().join(name));
    fs::write(&script, WRK_SCRIPT)?;
    let mut results = [Vec::new(), Vec::new()];
    for round in 0..round_count {
        for ((server, paths), results) in workloads.into_iter().zip(&mut results) {
            fs::write(&paths_file, paths.join("\n"))?;
            results.push(run_wrk(server, &script, &paths_file, round)?);
        }
    }
    Ok(results
        .map(|rounds| [0, 1].map(|index| compute_median(rounds.iter().map(|round| round[index])))))
}

/// Runs wrk once, and returns the requests per second and the 99th percentile latency in seconds.
fn run_wrk(server: &Server, script: &Path, paths_file: &Path, round: usize) -> Result<[f64; 2]> {
    let mut wrk = Command::new("wrk");
    wrk.args(["-t1", "-c8", "-d3s", "-s"]).arg(script).arg(format!("http://{}", server.address()));
    let output =
        String::from_utf8(run_command(wrk.arg("--").arg(paths_file).arg(round.to_string()))?)?;
    Ok(serde_json::from_str(output.lines().last().context("wrk printed nothing")?)?)
}

//! Times a batch through the library, Python and the CLI, and single calls against OSRM's bindings.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;
use wayline::{Mode, RouteOptions, Router};
use wayline_benches::osrm::OsrmArgs;
use wayline_benches::process::{WaylineBinary, measure_command, run_command};
use wayline_benches::timing::{compute_median, format_bytes, format_duration, measure_time};
use wayline_benches::{get_base_name, sample};
use wayline_graph::file::{Checksums, MapFile};

/// Times a batch through each interface, and single routes from Python against OSRM's bindings
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    osrm_args: OsrmArgs,
    /// A Python interpreter that has the packages wayline and osrm-bindings
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// The number of random pairs
    #[arg(long, default_value_t = 1_000_000)]
    pairs: usize,
    /// The number of times that each interface runs the batch
    #[arg(long, default_value_t = 3)]
    turns: usize,
}

fn main() -> Result<()> {
    let (options, wayline) = (Options::parse(), WaylineBinary::find_or_compile()?);
    println!("| extract | job | beside it | wayline | ratio |\n|---|---|--:|--:|--:|");
    for extract in &options.osrm_args.extracts {
        let temp_directory = tempfile::tempdir()?;
        let [map, binary_pairs_path, csv_pairs_path, output_path] =
            ["map.wayline", "pairs.f64", "pairs.csv", "results.csv"]
                .map(|file_name| temp_directory.path().join(file_name));
        let work_directory = options.osrm_args.get_work_directory(temp_directory.path());
        let osrm_dataset = options
            .osrm_args
            .osrm
            .get_or_build(extract, Mode::Car, work_directory)?
            .join("map.osrm");
        wayline.build(extract, &map, &[])?;

        let file = MapFile::open(&map, Checksums::Skip)?;
        let points = sample::generate_positions(
            &file.map().network.roads,
            2 * options.pairs,
            &mut fastrand::Rng::with_seed(1),
        );
        let (pairs, _) = points.as_chunks::<2>();
        fs::write(
            &binary_pairs_path,
            Vec::from_iter(
                points.iter().flat_map(|point| [point.lon, point.lat]).flat_map(f64::to_ne_bytes),
            ),
        )?;
        let rows = pairs.iter().enumerate().map(|(id, [from, to])| format!("{id},{from},{to}\n"));
        fs::write(
            &csv_pairs_path,
            format!("id,from_lon,from_lat,to_lon,to_lat\n{}", String::from_iter(rows)),
        )?;

        let run_python = |job| -> Result<Vec<f64>> {
            let mut command = Command::new(&options.python);
            command.args(["-c", include_str!("../../python_calls.py"), job]).args([
                &map,
                &binary_pairs_path,
                &osrm_dataset,
            ]);
            Ok(serde_json::from_slice(&run_command(&mut command)?)?)
        };
        let print_row = |job: &str, baseline_s: f64, wayline_s: f64, ratio: f64| {
            println!(
                "| {} | {job} | {} | {} | {ratio:.2} |",
                get_base_name(extract),
                format_duration(baseline_s),
                format_duration(wayline_s)
            );
        };
        let single_route_s = run_python("single")?;
        print_row(
            "one route from Python: OSRM's time over ours",
            single_route_s[0],
            single_route_s[1],
            single_route_s[0] / single_route_s[1],
        );

        let (router, mut rounds, mut peak_bytes) = (Router::open(&map)?, Vec::new(), 0.0);
        for _ in 0..options.turns {
            let (summaries, library_s) =
                measure_time(|| router.summary_batch(pairs, &RouteOptions::default()));
            let cli_usage = measure_command(
                wayline
                    .create_command("route", &map)
                    .arg("--pairs")
                    .arg(&csv_pairs_path)
                    .arg("-o")
                    .arg(&output_path),
            )?;
            let routed_count =
                fs::read_to_string(&output_path)?.lines().filter(|row| row.ends_with(',')).count();
            ensure!(
                routed_count == summaries.iter().flatten().count(),
                "the CLI routed {routed_count} pairs, which differs from the library's count"
            );
            rounds.push([library_s, run_python("batch")?[0], cli_usage.seconds]);
            peak_bytes = cli_usage.peak_bytes;
        }
        let [library_s, python_s, cli_s] =
            [0, 1, 2].map(|index| compute_median(rounds.iter().map(|round| round[index])));
        print_row(
            "a batch from Python, over the library's time",
            library_s,
            python_s,
            python_s / library_s,
        );
        let job = format!("the same as CSV, in {}", format_bytes(peak_bytes));
        print_row(&job, library_s, cli_s, cli_s / library_s);
    }
    Ok(())
}

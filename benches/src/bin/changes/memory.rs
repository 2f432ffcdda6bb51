//! Measures the memory of each further metric.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use clap::ValueEnum;
use fastrand::Rng;
use wayline::Router;
use wayline_benches::process::run_command;
use wayline_benches::sample::generate_positions;
use wayline_benches::timing::format_bytes;
use wayline_graph::file::{Checksums, MapFile};

use crate::bench::Bench;
use crate::variant::Variant;

const METRIC_COUNT: usize = 8;
const MATRIX_SIZE: usize = 1_000;
const STAGE_NAMES: [&str; 2] = ["prepared", "after a 1,000 x 1,000 matrix"];

/// For each stage, the mean of [`Router::memory_bytes`] and of the growth of resident memory.
type Measurements = [[f64; 2]; 2];

/// Prints the rows of each variant. Each is measured in a new process, because reuse of the memory
/// that other jobs have freed would hide the growth.
pub fn measure_metrics(bench: &mut Bench<'_>, map_path: &Path) -> Result<()> {
    let file_bytes = map_path.metadata()?.len() as f64;
    for variant in Variant::value_variants() {
        let value = variant.to_possible_value().context("the variant has no name")?;
        let mut command = Command::new(env::current_exe()?);
        command.arg(map_path).args(["--no-peers", "--memory-worker", value.get_name()]);
        let output = run_command(command.args(["--seed", &bench.rng.u64(..).to_string()]))?;
        let measurements: Measurements = serde_json::from_slice(&output)?;
        for (stage, [reported_bytes, resident_bytes]) in STAGE_NAMES.iter().zip(measurements) {
            println!(
                "| {} | memory, {}, {stage} | {} | | file size | | {} | {:.1}x | \
                 `memory_bytes`, mean of {METRIC_COUNT}; resident memory grows by {} each ({:.1}x) |",
                bench.name,
                variant.format_name(bench.network.metadata.mode),
                format_bytes(reported_bytes),
                format_bytes(file_bytes),
                file_bytes / reported_bytes,
                format_bytes(resident_bytes),
                file_bytes / resident_bytes
            );
        }
    }
    Ok(())
}

/// Prints the [`Measurements`] of `variant` as JSON.
pub fn run_worker(map_path: &Path, variant: Variant, seed: u64) -> Result<()> {
    let (file, plain_router) = (MapFile::open(map_path, Checksums::Skip)?, Router::open(map_path)?);
    let (network, mut rng) = (&file.map().network, Rng::with_seed(seed));
    let derivations = (0..=METRIC_COUNT).map(|_| variant.generate(network, &mut rng));
    let derivations = derivations.collect::<Result<Vec<_>>>()?;
    let mut compute_matrix = |router: &Router| {
        let points = generate_positions(&network.roads, MATRIX_SIZE, &mut rng);
        router.matrix(&points, &points).map(drop)
    };
    // The first metric also allocates the scratch memory and the indexes that all of them share.
    let first_router = derivations[0].derive_prepared_router(&plain_router)?;
    compute_matrix(&first_router)?;

    let initial_bytes = read_resident_bytes()?;
    let routers =
        derivations[1..].iter().map(|derivation| derivation.derive_prepared_router(&plain_router));
    let routers = routers.collect::<Result<Vec<_>>>()?;
    let measure_stage = || {
        let reported_bytes = routers.iter().map(Router::memory_bytes).sum::<usize>() as f64;
        let totals = [reported_bytes, read_resident_bytes()? - initial_bytes];
        anyhow::Ok(totals.map(|bytes| bytes / METRIC_COUNT as f64))
    };
    let prepared = measure_stage()?;
    routers.iter().try_for_each(compute_matrix)?;
    let measurements: Measurements = [prepared, measure_stage()?];
    println!("{}", serde_json::to_string(&measurements)?);
    Ok(())
}

/// Returns this process's resident memory, without mapped files. Needs Linux.
fn read_resident_bytes() -> Result<f64> {
    let status =
        fs::read_to_string("/proc/self/status").context("cannot read /proc/self/status")?;
    let field = status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.strip_suffix("kB"));
    Ok(field.context("/proc/self/status has no RssAnon")?.trim().parse::<f64>()? * 1024.0)
}

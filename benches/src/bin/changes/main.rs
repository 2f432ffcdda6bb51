//! Times routers with changes or another profile against OSRM, Valhalla and the plain router.

mod bench;
mod cases;
mod matrices;
mod memory;
mod preparation;
mod routes;
mod services;
mod valhalla_request;
mod variant;

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use fastrand::Rng;
use wayline::{BuildOptions, Mode, Profile, Router};
use wayline_benches::get_base_name;
use wayline_benches::osrm::Osrm;
use wayline_benches::profile::parse_mode;
use wayline_benches::timing::measure_time;
use wayline_benches::valhalla::Valhalla;
use wayline_graph::file::{Checksums, MapFile};

use bench::Bench;
use variant::Variant;

/// Times routers with changes or another profile against OSRM, Valhalla and the plain router
#[derive(Parser)]
struct Options {
    /// OSM extracts, in PBF
    #[arg(required = true)]
    extracts: Vec<PathBuf>,
    /// The built-in profile: car or bike
    #[arg(long = "profile", value_name = "NAME", default_value = "car", value_parser = parse_mode)]
    mode: Mode,
    /// Run only these jobs
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<Job>,
    /// Run neither OSRM nor Valhalla
    #[arg(long)]
    no_peers: bool,
    /// The number of random pairs for each job
    #[arg(long, default_value = "200")]
    pairs: NonZero<usize>,
    /// wayline's thread count in the jobs against Valhalla, which has one thread for each request
    #[arg(long, value_name = "COUNT", default_value = "1")]
    request_threads: NonZero<usize>,
    /// The seed of the random inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cache the peers' builds in this directory, and reuse them for extracts of the same name
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// The directory that contains OSRM's bin/ and share/profiles/
    #[arg(long, env = "OSRM_DIR", value_name = "DIR", required_unless_present = "no_peers")]
    osrm: Option<PathBuf>,
    /// A Python interpreter that has the package pyvalhalla
    #[arg(
        long,
        env = "VALHALLA_PYTHON",
        value_name = "PYTHON",
        required_unless_present = "no_peers"
    )]
    valhalla: Option<PathBuf>,
    /// Run as a subprocess of the memory job, on a built map instead of an extract
    #[arg(long, hide = true)]
    memory_worker: Option<Variant>,
}

/// A group of rows.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Job {
    /// The weights of a profile, against a build
    Weights,
    /// Current speeds to a prepared router, against osrm-customize
    Speeds,
    /// A profile to a prepared router, against osrm-customize
    Profile,
    /// Routes on one router that avoids motorways, against Valhalla
    Repeated,
    /// The first route of a router that avoids motorways, against Valhalla
    First,
    /// Routes that avoid a new square, against Valhalla
    Square,
    /// Matrices that avoid a new square, against Valhalla
    SquareMatrix,
    /// Unreachable targets, against a detour
    Unreachable,
    /// Large matrices on a custom metric, against the plain router
    Matrix,
    /// Alternatives on a custom metric, against the plain router
    Alternatives,
    /// Map matching on a custom metric, against the plain router
    Matching,
    /// The memory of each further metric, against the file size
    Memory,
    /// Routes on one router with the truck profile, against Valhalla
    Truck,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(variant) = options.memory_worker {
        return memory::run_worker(&options.extracts[0], variant, options.seed);
    }
    println!(
        "| extract | job | wayline | threads | baseline | threads | | baseline / wayline | notes |"
    );
    println!("|---|---|--:|--:|---|--:|--:|--:|---|");
    let mut failure_count = 0;
    for extract in &options.extracts {
        failure_count += run_jobs(extract, &options)?;
    }
    ensure!(failure_count == 0, "{failure_count} jobs failed");
    Ok(())
}

/// Runs the selected jobs on `extract`, and returns the number that failed.
fn run_jobs(extract: &Path, options: &Options) -> Result<usize> {
    let temp_directory = tempfile::tempdir()?;
    let work_directory = options.work.as_deref().unwrap_or(temp_directory.path());
    let map_path = temp_directory.path().join("map.wayline");
    let build_options = BuildOptions::default().profile(Profile::for_mode(options.mode));
    let (result, build_s) = measure_time(|| wayline::build(extract, &map_path, &build_options));
    result?;
    let (file, router) = (MapFile::open(&map_path, Checksums::Verify)?, Router::open(&map_path)?);
    let request_pool =
        rayon::ThreadPoolBuilder::new().num_threads(options.request_threads.get()).build()?;

    let mut failure_count = 0;
    let jobs = Job::value_variants().iter().copied();
    for job in jobs.filter(|job| options.only.is_empty() || options.only.contains(job)) {
        let mut bench = Bench {
            name: format!("{}, {}", get_base_name(extract), options.mode.name()),
            network: &file.map().network,
            router: router.clone(),
            pair_count: options.pairs.get(),
            // A job's inputs differ from those of other jobs, and do not depend on `--only`.
            rng: Rng::with_seed(options.seed.wrapping_mul(100).wrapping_add(job as u64)),
            valhalla: None,
        };
        let mut run_job = || match job {
            Job::Weights => preparation::time_weights(&mut bench, build_s),
            Job::Speeds | Job::Profile => {
                let directory = options.osrm.clone().filter(|_| !options.no_peers);
                let osrm = directory.map(|directory| Osrm { directory });
                let build = osrm.map(|osrm| {
                    let directory = osrm.get_or_partition(extract, options.mode, work_directory)?;
                    anyhow::Ok((osrm, directory))
                });
                let variant = if job == Job::Speeds { Variant::Speeds } else { Variant::Profile };
                preparation::time_preparation(&mut bench, variant, build.transpose()?)
            }
            Job::Truck if options.mode != Mode::Car => Ok(()),
            Job::Repeated | Job::First | Job::Square | Job::SquareMatrix | Job::Truck => {
                if let Some(python) = options.valhalla.clone().filter(|_| !options.no_peers) {
                    let directory = work_directory.join(get_base_name(extract));
                    bench.valhalla = Some(Valhalla { python }.start(extract, &directory)?);
                }
                request_pool.install(|| match job {
                    Job::Repeated => routes::time_repeated_requests(&mut bench),
                    Job::Truck => routes::time_truck_routes(&mut bench),
                    Job::First => routes::time_first_requests(&mut bench),
                    Job::Square => routes::time_avoided_squares(&mut bench),
                    _ => matrices::time_avoided_squares(&mut bench),
                })
            }
            Job::Unreachable => {
                request_pool.install(|| routes::time_unreachable_targets(&mut bench))
            }
            Job::Matrix => services::time_matrices(&mut bench),
            Job::Alternatives => services::time_alternatives(&mut bench),
            Job::Matching => services::time_matching(&mut bench),
            Job::Memory => memory::measure_metrics(&mut bench, &map_path),
        };
        if let Err(error) = run_job().with_context(|| format!("the job {job:?} failed")) {
            eprintln!("{error:#}");
            failure_count += 1;
        }
    }
    Ok(failure_count)
}

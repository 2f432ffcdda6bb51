//! Times every query through the library, Python, C, HTTP and the command line, and checks that their
//! results agree.

mod c_library;
mod cases;
mod digest;
mod jobs;
mod runners;
mod setup;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use wayline_benches::get_base_name;
use wayline_benches::process::WaylineBinary;
use wayline_benches::timing::{compute_median, format_duration};

use cases::CaseGenerator;
use jobs::JOBS;
use runners::{INTERFACES, Measurement, Runner};
use setup::Files;

/// Times every query through the library, Python, C, HTTP and the command line
#[derive(Parser)]
struct Options {
    /// OSM extracts
    #[arg(required = true)]
    extracts: Vec<PathBuf>,
    /// A Python interpreter that has the package wayline
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// The number of requests per job; each interface runs them twice, and the second run is timed
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u8).range(1..))]
    requests: u8,
    /// Runs only the jobs whose names contain this text
    #[arg(long, default_value = "")]
    job: String,
}

fn main() -> Result<()> {
    let (options, wayline) = (Options::parse(), WaylineBinary::find_or_compile()?);
    let jobs = Vec::from_iter(JOBS.iter().filter(|job| job.name.contains(&options.job)));
    ensure!(!jobs.is_empty(), "no job's name contains {:?}", options.job);
    println!("| extract | job | {} |", INTERFACES.map(|(name, _)| name).join(" | "));
    println!("|---|---|{}", "--:|".repeat(INTERFACES.len()));
    for extract in &options.extracts {
        let files = Files::create(&wayline, extract)?;
        let generator = CaseGenerator::new(&files, options.requests.into())?;
        for job in &jobs {
            let cases = &generator.generate_cases(job.input)?;
            let runner =
                Runner { wayline: &wayline, python: &options.python, files: &files, job, cases };
            let cells = measure_interfaces(&runner).with_context(|| job.name)?;
            println!("| {} | {} | {} |", get_base_name(extract), job.name, cells.join(" | "));
        }
    }
    Ok(())
}

/// Returns the formatted median time of each interface, which is empty if it lacks the query. Fails
/// if a result differs from that of the first interface.
fn measure_interfaces(runner: &Runner<'_>) -> Result<Vec<String>> {
    let (mut cells, mut first_measurements) = (Vec::new(), None::<Vec<Measurement>>);
    for (name, measure) in INTERFACES {
        let Some(measurements) = measure(runner).context(name)? else {
            cells.push(String::new());
            continue;
        };
        let expected = first_measurements.get_or_insert_with(|| measurements.clone());
        ensure!(expected.iter().any(|it| it.digest.count > 0), "every result is empty");
        for (index, (actual, expected)) in measurements.iter().zip(expected).enumerate() {
            let (actual, expected) = (actual.digest, expected.digest);
            ensure!(
                actual.agrees_with(expected),
                "request {index} through {name} gives {actual:?}, expected {expected:?}"
            );
        }
        cells.push(format_duration(compute_median(measurements.iter().map(|it| it.seconds))));
    }
    Ok(cells)
}

//! The `wayline` program: parses the arguments, calls the `wayline` library and writes the results.

mod batch;
mod build_args;
mod changes;
mod commands;
mod compare;
mod csv;
mod details;
mod enum_parser;
mod exit;
mod file_kind;
mod flags;
mod format;
mod gpx;
mod json;
mod map;
mod out_of_memory;
mod output;
mod point;
mod progress;
mod route_output;
mod route_writer;
mod stops;
mod text;

use std::io;
use std::process::ExitCode;
use std::sync::LazyLock;

use clap::{CommandFactory, Parser};
use wayline_graph::file::FORMAT_VERSION;

use commands::Command;

const EXAMPLES: &str = "\
Examples:
  wayline build malta.osm.pbf
  wayline route malta.wayline --from 14.5146,35.8989 --to 14.4256,35.9097
  wayline nearest malta.wayline 14.5146,35.8989 --count 3
  wayline matrix malta.wayline --sources stops.csv -o times.csv
  wayline grid maze.csv --from 0,0 --to 4,4 --moves 4
  wayline serve malta.wayline

A point is LON,LAT in degrees. Exit status: 0 success, 1 failure, 2 usage error, 3 no route.
`wayline help COMMAND` has more examples.";

static VERSION: LazyLock<String> =
    LazyLock::new(|| format!("{} (file format {FORMAT_VERSION})", env!("CARGO_PKG_VERSION")));

/// Fast routes on OpenStreetMap data, from one compact file.
#[derive(Parser)]
#[command(name = "wayline", version = VERSION.as_str(), after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The number of worker threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn main() -> ExitCode {
    out_of_memory::run_if_watchdog();
    let Ok(result) = std::panic::catch_unwind(|| run_command(Cli::parse())) else {
        output::print_notice(
            "error: internal error; this is a bug in wayline, or a corrupt map if --no-verify was used",
        );
        return ExitCode::from(101);
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let message = flags::replace_parameters(format!("error: {error:#}"), &Cli::command());
    output::print_notice(text::sanitize_lines(&message));
    ExitCode::from(exit::get_exit_status(&error))
}

fn run_command(Cli { command, threads }: Cli) -> anyhow::Result<()> {
    if let Some(threads) = threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    command.run(Cli::command)
}

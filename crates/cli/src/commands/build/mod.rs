//! `wayline build`

mod report;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::bail;
use indicatif::DecimalBytes;
use wayline::{Interrupt, Profile, Router};

use crate::build_args::BuildArgs;
use crate::changes::ChangeArgs;
use crate::exit::{UsageError, install_interrupt_handler};
use crate::file_kind::{has_input_extension, is_built_map};
use crate::output::{check_output_is_not_input, print_notice};
use crate::progress;

const EXAMPLES: &str = "\
Examples:
  wayline build malta.osm.pbf                       writes malta.wayline
  wayline build malta.osm.pbf --profile bike        writes malta.bike.wayline
  wayline build malta.osm.pbf --profile van.toml    writes malta.van.wayline
  wayline build malta.osm.pbf --profile bike --elevation srtm/
  wayline build europe.osm.pbf --index cch          a smaller file, built sooner
  wayline build north.osm.pbf south.osm.gz -o both.wayline --metric distance
  wayline build malta.osm.pbf 651.osc.gz 652.osc.gz applies change files
  wayline build roads.geojson --speed-field KMH --direction-field ONEWAY --tolerance 1
  wayline build roads.csv --undirected --nodes cities.csv
  wayline build ny.gr.gz --nodes ny.co.gz
  wayline build malta.wayline --speeds traffic.csv -o now.wayline
  wayline build malta.wayline --profile van.toml -o van.wayline";

/// Build one map file from OSM extracts or a custom network, or build a profile or changes into a map
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct BuildCommand {
    /// OSM extracts, which may overlap: .osm.pbf, .osm, .osm.gz or .osm.bz2, then any .osc change files; GeoJSON lines; CSV or DIMACS edges; or one .wayline file
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// The map file to write [default: the path of the first input, with the extension .wayline]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    build_args: BuildArgs,
    #[command(flatten)]
    change_args: ChangeArgs,
}

impl BuildCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let (start_time, profile) = (Instant::now(), self.build_args.load_profile()?);
        let is_rebuild = self.inputs.iter().any(|input| is_built_map(input));
        if is_rebuild && (self.inputs.len() > 1 || self.output.is_none()) {
            bail!(UsageError("a built map must be the only input, and requires -o; to add other inputs, pass its extract instead".into()));
        }
        let output =
            self.output.unwrap_or_else(|| get_default_output_path(&self.inputs[0], &profile));
        let inputs =
            self.inputs.iter().map(PathBuf::as_path).chain(self.build_args.iter_input_paths());
        check_output_is_not_input(inputs.chain(self.change_args.iter_input_paths()), &output)?;
        // `build -o *.osm.pbf` would otherwise replace the first extract with a map of the others.
        if has_input_extension(&output) || output == Path::new("-") {
            bail!(UsageError(format!(
                "{} is not a valid name for a map; pass -o a path such as map.wayline",
                output.display()
            )));
        }

        let changes = self.change_args.read()?;

        // Cancelling, instead of being terminated by the signal, lets a partially written file be removed.
        let cancel_flag = install_interrupt_handler()?;
        let options = self.build_args.to_options(profile).cancel(cancel_flag.clone());
        let byte_count = if is_rebuild || !changes.is_empty() {
            let base_router = if is_rebuild {
                let router = Router::open(&self.inputs[0])?;
                let interrupt = Interrupt { deadline: None, cancel: Some(cancel_flag) };
                self.build_args.apply_to_map(&router, &self.inputs[0], &interrupt)?
            } else {
                progress::run_with_progress(options.clone(), |options| {
                    Router::build(&self.inputs, options)
                })?
            };
            if let Some(report) = base_router.report() {
                report::print_summary(report, &base_router.info());
            }
            let changed_router = changes.apply(&base_router)?;
            progress::run_with_progress(options, |options| changed_router.save(&output, options))?
        } else {
            let summary = progress::run_with_progress(options, |options| {
                wayline::build_merged(&self.inputs, &output, options)
            })?;
            report::print_summary(&summary.report, &summary.info);
            summary.bytes
        };

        let (file_size, seconds) = (DecimalBytes(byte_count), start_time.elapsed().as_secs_f64());
        print_notice(format_args!("Wrote    {} ({file_size}) in {seconds:.1} s", output.display()));
        Ok(())
    }
}

/// Returns `malta.wayline` for `malta.osm.pbf`, or a name such as `malta.bike.wayline` if `profile` is
/// not the default.
fn get_default_output_path(input: &Path, profile: &Profile) -> PathBuf {
    let mut stem = input.to_owned();
    while has_input_extension(&stem) {
        stem.set_extension("");
    }
    let mut name = stem.into_os_string();
    if *profile != Profile::default() {
        name.push(format!(".{}", profile.name()));
    }
    name.push(".wayline");
    name.into()
}

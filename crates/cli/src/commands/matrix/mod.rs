//! `wayline matrix`

mod fast_format;
mod text_writer;

use std::io::Write;
use std::path::PathBuf;

use wayline::params::{DepartureParams, OffRoadParams, SnapParams, TimeParams};
use wayline::parquet::{self, WriteError};
use wayline::{MatrixBlock, MetricColumns, QueryError, Role, Router, StopList};

use crate::format::TableFormat;
use crate::map::ChangedMapArgs;
use crate::output::OutputArgs;
use crate::progress;
use crate::stops::{create_point_error, resolve_stops};
use text_writer::TextWriter;

const EXAMPLES: &str = "\
Examples:
  wayline matrix malta.wayline --sources stops.csv
  wayline matrix malta.wayline --sources depots.csv --targets customers.csv -o times.csv
  wayline matrix malta.foot.wayline --sources homes.csv --targets shops.csv --nearest 3 --snap-speed 5
  wayline matrix malta.wayline --sources homes.parquet --targets shops.parquet -o times.parquet

A file of points has the columns id,lon,lat. The result has a row for each source and target:
source,target,duration_s,distance_m. The last two are empty where there is no route.

If a file has only ids, they are node names. On an edge list, a cost replaces the duration.";

/// Compute the duration and distance from each source to each target
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct MatrixCommand {
    /// The source points, as CSV or Parquet; - reads standard input
    #[arg(long, value_name = "FILE")]
    sources: PathBuf,
    /// The target points [default: the sources]
    #[arg(long, value_name = "FILE")]
    targets: Option<PathBuf>,
    /// Write only the K nearest targets of each source, nearest first
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    nearest: Option<u32>,
    #[command(flatten)]
    departure: DepartureParams,
    #[command(flatten, next_help_heading = "Time")]
    time: TimeParams,
    #[command(flatten)]
    map: ChangedMapArgs,
    #[command(flatten, next_help_heading = "Snapping")]
    snapping: SnapParams,
    #[command(flatten)]
    off_road: OffRoadParams,
    #[command(flatten)]
    output: OutputArgs<TableFormat>,
}

impl MatrixCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let stop_paths = self.targets.as_deref().into_iter().chain([self.sources.as_path()]);
        let format =
            self.output.validate_and_get_format(stop_paths.chain(self.map.iter_input_paths()))?;
        let sources = StopList::read(&self.sources)?;
        let targets = self
            .targets
            .as_deref()
            .filter(|&path| path != self.sources)
            .map(StopList::read)
            .transpose()?;
        let targets = targets.as_ref().unwrap_or(&sources);

        let options = self
            .map
            .apply_time(&self.time, self.off_road.apply(self.snapping.to_route_options()))?;
        let router = self.map.open()?;
        let options = options.cancel(self.output.create_cancel_flag()?);
        let options = self.departure.apply(options);
        let blocks = router
            .matrix_rows(
                &resolve_stops(&sources, &router)?,
                &resolve_stops(targets, &router)?,
                &options,
            )
            .map_err(|error| match error {
                QueryError::Point { role: Role::Source, index, position, cause } => {
                    create_point_error(&sources, index, position, cause)
                }
                QueryError::Point { index, position, cause, .. } => {
                    create_point_error(targets, index, position, cause)
                }
                error => error.into(),
            })?;
        let lists = [&sources, targets];
        self.output.write(|out| match self.nearest {
            Some(count) => {
                write_blocks(out, format, &router, lists, blocks.nearest(count as usize))
            }
            None => write_blocks(out, format, &router, lists, blocks),
        })
    }
}

fn write_blocks(
    out: &mut dyn Write,
    format: TableFormat,
    router: &Router,
    [sources, targets]: [&StopList; 2],
    blocks: impl Iterator<Item = Result<impl MatrixBlock, QueryError>> + Send,
) -> anyhow::Result<()> {
    let bar = progress::create_bar("rows", sources.ids().len());
    let blocks = blocks.inspect(|block| {
        bar.inc(block.as_ref().map_or(0, |block| block.get_sources().len() as u64));
    });
    let metrics = MetricColumns::from_info(&router.info());
    match format {
        TableFormat::Csv => TextWriter::for_csv(sources, targets, metrics).write_rows(out, blocks),
        TableFormat::Json => {
            TextWriter::for_json(sources, targets, metrics).write_rows(out, blocks)
        }
        // The exit status and the message depend on the type of the inner error.
        TableFormat::Parquet => parquet::write_matrix(out, router, sources, targets, blocks)
            .map_err(|error| match error {
                WriteError::Query(error) => error.into(),
                WriteError::Io(error) => error.into(),
            }),
    }
}

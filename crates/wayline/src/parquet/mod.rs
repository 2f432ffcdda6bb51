//! Writes matrices, batches and isochrones as Parquet, with the columns of the command line's output.
//! [`StopList`] reads their input.
//!
//! ```
//! use std::fs::File;
//! use wayline::{RouteOptions, StopList, parquet};
//!
//! # let router = wayline::Router::build(["../../data/helsinki.osm.pbf"], &Default::default())?;
//! # let directory = tempfile::tempdir()?;
//! # let [input, output] = ["stops.csv", "times.parquet"].map(|name| directory.path().join(name));
//! # std::fs::write(&input, "id,lon,lat\n7,24.941,60.166\n8,24.952,60.1741\n")?;
//! let list = StopList::read(input)?;
//! let stops = list.resolve(&router)?;
//! let blocks = router.matrix_rows(&stops, &stops, &RouteOptions::default())?;
//! parquet::write_matrix(&mut File::create(&output)?, &router, &list, &list, blocks)?;
//! # assert_eq!(StopList::read_pairs(output)?[1].ids(), ["7", "8", "7", "8"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod isochrones;
mod matrix;

use std::io::{self, Write};
use std::sync::Arc;

use wayline_formats::parquet::{Ids, ParquetWriter, Values};

pub use isochrones::IsochroneWriter;
pub use matrix::write_matrix;

use crate::{MetricColumns, QueryError, Router, StopList, Summary};

/// The number of rows at which a row group ends.
const ROW_GROUP_ROWS: usize = 1 << 18;

/// An error in computing or writing a result.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// The query failed.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// The output cannot be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes a row for each of the `results` of [`Router::summary_batch`]: `distance_m`, `duration_s` and
/// `error`. On an edge list, `cost` replaces the duration.
pub fn write_batch(
    out: &mut dyn Write,
    router: &Router,
    results: &[Result<Summary, QueryError>],
) -> io::Result<()> {
    let metric_names = MetricColumns::from_info(&router.info()).get_batch_names();
    let build_columns = |results: &[Result<Summary, QueryError>]| {
        let metrics = metric_names.iter().map(|name| {
            let get_metric = MetricColumns::get_accessor(name);
            let values = results.iter().map(|result| result.as_ref().map_or(f64::NAN, get_metric));
            Values::Floats(values.collect())
        });
        let errors = results.iter().map(|result| Some(result.as_ref().err()?.to_short_message()));
        Vec::from_iter(metrics.chain([Values::Strings(errors.collect())]))
    };
    let names = [metric_names, &["error"]].concat();
    let mut writer = ParquetWriter::new(out, &names, &build_columns(&[]))?;
    for results in results.chunks(ROW_GROUP_ROWS) {
        writer.write_row_group(&build_columns(results))?;
    }
    writer.finish()
}

/// Returns the ids of `stops`, as integers if their file does not declare them as strings and no
/// text is lost, as it would be in `007`.
fn convert_ids(stops: &StopList) -> Arc<Ids> {
    let parse_id = |id: &String| id.parse().ok().filter(|number: &i64| number.to_string() == *id);
    let integers = (!stops.has_string_ids()).then(|| stops.ids().iter().map(parse_id).collect());
    integers.flatten().map_or_else(|| Ids::Strings(stops.ids().into()), Ids::Integers).into()
}

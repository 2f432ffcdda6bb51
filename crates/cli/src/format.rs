//! The output formats. The first variant of each enum is the default.

use anyhow::ensure;
use clap::ValueEnum;
use wayline::Router;

use crate::exit::UsageError;

/// The output formats of a result with a geometry.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum GeometryFormat {
    Text,
    Json,
    Geojson,
    Gpx,
    Csv,
}

impl GeometryFormat {
    /// Returns true if the format cannot be written without coordinates.
    pub fn requires_coordinates(self) -> bool {
        matches!(self, Self::Geojson | Self::Gpx)
    }

    /// Fails if the format requires coordinates and the map of `router` has none.
    pub fn check_coordinates(self, router: &Router) -> anyhow::Result<()> {
        ensure!(
            !self.requires_coordinates() || router.info().has_coordinates(),
            "a network without coordinates has no geometry; use --format text or json, or build it with --nodes FILE"
        );
        Ok(())
    }
}

/// The output formats of a command that runs either one query or a batch.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum QueryFormat {
    Text,
    Json,
    Geojson,
    Gpx,
    Csv,
    Parquet,
}

impl QueryFormat {
    /// Returns the format of one result, and that of the table if `is_batch`. Fails if the format does
    /// not suit that mode. `batch_flag` is the flag that selects batch mode, for the error message.
    pub fn resolve(
        self,
        batch_flag: &str,
        is_batch: bool,
    ) -> Result<(GeometryFormat, Option<TableFormat>), UsageError> {
        let table_format = match (self, is_batch) {
            (Self::Text, false) => return Ok((GeometryFormat::Text, None)),
            (Self::Json, false) => return Ok((GeometryFormat::Json, None)),
            (Self::Geojson, false) => return Ok((GeometryFormat::Geojson, None)),
            (Self::Gpx, false) => return Ok((GeometryFormat::Gpx, None)),
            (Self::Csv | Self::Parquet, false) => {
                let extension = if self == Self::Csv { "csv" } else { "parquet" };
                return Err(UsageError(format!(
                    "this command does not write .{extension} without {batch_flag}; choose a format with --format"
                )));
            }
            (Self::Geojson | Self::Gpx, true) => {
                return Err(UsageError(format!(
                    "{batch_flag} writes a table; use --format csv, json or parquet"
                )));
            }
            (Self::Text | Self::Csv, true) => TableFormat::Csv,
            (Self::Json, true) => TableFormat::Json,
            (Self::Parquet, true) => TableFormat::Parquet,
        };
        Ok((GeometryFormat::Text, Some(table_format)))
    }
}

/// The output formats of a table. `text` is an alias of `csv`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum TableFormat {
    #[value(alias = "text")]
    Csv,
    Json,
    Parquet,
}

/// The output formats of a result that is neither a geometry nor a table.
#[derive(Clone, Copy, ValueEnum)]
pub enum PlainFormat {
    Text,
    Json,
}

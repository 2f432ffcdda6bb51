//! Readers of the file formats that are not specific to OpenStreetMap.
//!
//! | module | responsibility |
//! |---|---|
//! | `text`, `decompress` | open a text file in UTF-8 or UTF-16, and limit its compression ratio |
//! | `unsupported`, `io_error` | describe a file that cannot be read, with a hint for the user |
//! | `number` | parses numbers and ids as spreadsheets write them |
//! | `table` | reads CSV or Parquet: detects the layout, and finds columns by name |
//! | `parquet` | decodes Parquet for `table`, and writes it |
//! | [`stop_columns`] | names the columns of stops, and of pairs of stops |
//! | `speeds`, `weekly_speeds` | read speed overrides from a table |
//! | `areas`, `geojson_document` | read polygons from a GeoJSON document |
//! | `line_layer` | reads the line features of a large GeoJSON layer in parallel |
//! | [`trace`] | reads GPS traces from GPX, GeoJSON or CSV |
//! | [`raster`] | reads obstacle grids and cost rasters |
//! | [`elevation`] | reads and samples SRTM and GeoTIFF elevation models |
//!
//! This crate is a part of [`wayline`](https://docs.rs/wayline) and has no stable API of its own.

mod areas;
mod decompress;
pub mod elevation;
mod geojson_document;
mod io_error;
mod line_layer;
mod number;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod raster;
mod speeds;
pub mod stop_columns;
mod table;
mod text;
pub mod trace;
mod unsupported;
mod weekly_speeds;

pub use areas::{AreaError, parse_areas, read_areas};
pub use csv::ByteRecord as Record;
pub use decompress::decompress_with_limit;
pub use io_error::{PATH_HINT, describe_io_error};
pub use line_layer::{LineFeature, RECORD_SEPARATOR, read_line_layer};
pub use number::{parse_id, parse_plain_number};
pub use speeds::{SkippedRows, read_speeds, read_valid_speeds};
pub use table::{Column, ColumnMapping, RowLocation, Table, TableError, normalize_column_name};
pub use text::{HEAD_BYTES, open_text, replace_control_characters};
pub use unsupported::reject_unsupported_format;
pub use weekly_speeds::read_weekly_speeds;

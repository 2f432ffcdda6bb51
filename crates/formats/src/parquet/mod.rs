//! Reads and writes Parquet, including GeoParquet.
//!
//! | module | responsibility |
//! |---|---|
//! | `input` | opens a file and validates its footer |
//! | `pages` | decompresses the pages of a column |
//! | `fields`, `geometry` | map the schema to the fields of a table, with two for a point |
//! | `text`, `rows` | decode values as the text that a CSV file would have |
//! | `values`, `encoding`, `writer` | buffer, encode and write output columns |
//!
//! The `parquet` crate decodes values and serializes metadata. Its codecs are disabled, because its
//! zstd compiles a C library, and its column writer is unused, because it hashes every id of a matrix.

mod encoding;
mod fields;
mod geometry;
mod input;
mod pages;
mod rows;
mod text;
mod values;
mod writer;

pub use geometry::{encode_line_string, encode_multi_polygon};
pub use input::ParquetInput;
pub(crate) use rows::ParquetRows;
pub use values::{Ids, Values};
pub use writer::ParquetWriter;

//! Runs a query for each row of a table: in blocks, in parallel, and keeping the input order.

pub mod isochrones;
pub mod pairs;
mod parquet_writer;
pub mod points;
mod row;
mod summary;
mod text_writer;
mod writer;

use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;
use wayline::{CancelFlag, Interrupted, LonLat, QueryError};
use wayline_formats::{ColumnMapping, Record, Table};

use crate::format::{QueryFormat, TableFormat};
use crate::output::OutputArgs;
use crate::progress;
use parquet_writer::ParquetRowWriter;
use row::RowError;
use summary::BatchSummary;
use text_writer::TextRowWriter;
use writer::{ResultColumn, RowWriter, validate_row};

/// A block ends at this many rows or bytes, whatever the size of the file.
const MAX_BLOCK_ROWS: usize = 1 << 14;
const MAX_BLOCK_BYTES: usize = 1 << 22;

/// An input table, and the description of its output.
struct Batch<'a, const N: usize> {
    path: &'a Path,
    table: Table<'a, N>,
    /// The columns that are appended to the input's, before `error`.
    result_columns: &'a [ResultColumn],
    format: TableFormat,
    cancel_flag: CancelFlag,
}

/// Parses the longitude in requested column `lon_column` of `row`, and the latitude in the next.
fn parse_point<const N: usize>(
    columns: &ColumnMapping<'_, N>,
    row: &Record,
    lon_column: usize,
) -> Result<LonLat, String> {
    Ok(LonLat::new(columns.get_number(row, lon_column)?, columns.get_number(row, lon_column + 1)?))
}

/// Parses the rows of `block`, passes the valid ones to a batch call of the library, and returns a
/// result for each row.
fn query_rows<Q: Copy + Send, T>(
    block: &[Record],
    parse_row: impl Fn(usize, &Record) -> Result<Q, String> + Sync,
    run_batch: impl FnOnce(&[Q]) -> Vec<Result<T, QueryError>>,
) -> Vec<Result<T, RowError>> {
    let queries: Vec<_> =
        block.par_iter().enumerate().map(|(index, row)| parse_row(index, row)).collect();
    let mut results = run_batch(&Vec::from_iter(queries.iter().flatten().copied())).into_iter();
    let get_result = |query: Result<Q, String>| {
        query?;
        Ok(results.next().expect("a batch has a result for each query")?)
    };
    queries.into_iter().map(get_result).collect()
}

impl<const N: usize> Batch<'_, N> {
    /// Writes each row with its result. `query_block` returns a result for each row of a block,
    /// and `to_values` converts one to the result columns. Fails if every row fails.
    fn run<T: Send>(
        mut self,
        output: &OutputArgs<QueryFormat>,
        query_block: impl Fn(&[Record]) -> Vec<Result<T, RowError>>,
        to_values: impl Fn(T) -> Vec<Value> + Sync,
    ) -> anyhow::Result<()> {
        let mut summary = BatchSummary::default();
        output.write(|out| {
            summary = if self.format == TableFormat::Parquet {
                let writer = ParquetRowWriter::new(out, &self.table, self.result_columns)?;
                self.write_rows(writer, query_block, to_values)?
            } else {
                self.table.select_all_fields()?;
                let writer =
                    TextRowWriter::new(out, &self.table, self.result_columns, self.format)?;
                self.write_rows(writer, query_block, to_values)?
            };
            Ok(())
        })?;
        summary.report(self.path)
    }

    fn write_rows<T: Send>(
        &mut self,
        mut writer: impl RowWriter,
        query_block: impl Fn(&[Record]) -> Vec<Result<T, RowError>>,
        to_values: impl Fn(T) -> Vec<Value> + Sync,
    ) -> anyhow::Result<BatchSummary> {
        let (column_count, requires_utf8) = (self.table.header().len(), writer.requires_utf8());
        let bar = progress::create_file_bar(self.path);
        let (mut records, mut summary) = (Vec::new(), BatchSummary::default());
        while let block @ [_, ..] = self.read_block(&mut records)? {
            let results: Vec<_> = (block.par_iter().zip(query_block(block)))
                .map(|(row, result)| {
                    validate_row(row, column_count, requires_utf8)?;
                    result.map(&to_values)
                })
                .collect();
            anyhow::ensure!(!self.cancel_flag.is_cancelled(), Interrupted::Cancelled);
            results.iter().for_each(|result| summary.count_row(result));
            writer.write_block(block, results)?;
            bar.set_position(self.table.get_bytes_read());
        }
        writer.finish()?;
        bar.finish_and_clear();
        Ok(summary)
    }

    /// Reads the next block of rows, reusing the records of `block`. Empty at the end of the file.
    fn read_block<'b>(&mut self, block: &'b mut Vec<Record>) -> anyhow::Result<&'b [Record]> {
        let (mut row_count, mut byte_count) = (0, 0);
        while row_count < MAX_BLOCK_ROWS && byte_count < MAX_BLOCK_BYTES {
            block.resize_with(block.len().max(row_count + 1), Record::new);
            if !self.table.read_row_into(&mut block[row_count])? {
                break;
            }
            byte_count += block[row_count].as_slice().len();
            row_count += 1;
        }
        Ok(&block[..row_count])
    }
}

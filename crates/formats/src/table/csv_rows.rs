//! Splits CSV text into rows, and detects stray quotes.

use std::io::{self, Read};

use csv::ByteRecord;

use super::header::{create_reader_builder, is_blank};
use crate::io_error::describe_io_error;
use crate::text::TextInput;

/// Maximum row size in bytes. It fits a detailed geometry, and stops an unclosed quote from
/// exhausting memory.
const MAX_ROW_BYTES: u64 = 16 << 20;
/// A sentinel row that is appended to the input. If it is not parsed as a separate row, a quote is
/// unclosed.
const SENTINEL_ROW: &str = "\n\0end";

pub struct CsvRows {
    reader: csv::Reader<io::Take<Box<dyn Read>>>,
    separator: u8,
    /// Whether lines end with a carriage return, where the reader stops before any line feed.
    has_carriage_returns: bool,
    is_at_end: bool,
}

impl CsvRows {
    pub fn new(input: TextInput, separator: u8) -> Self {
        let has_carriage_returns = input.head.contains(&b'\r');
        let sentinel =
            if has_carriage_returns { &b"\r"[..] } else { b"" }.chain(SENTINEL_ROW.as_bytes());
        let text: Box<dyn Read> = Box::new(input.into_reader().chain(sentinel));
        let reader = create_reader_builder(separator).from_reader(text.take(MAX_ROW_BYTES));
        Self { reader, separator, has_carriage_returns, is_at_end: false }
    }

    /// Skips `row_count` rows, and returns the last of them.
    pub fn skip_rows(&mut self, row_count: usize) -> Option<ByteRecord> {
        self.reader.byte_records().take(row_count).flatten().last()
    }

    /// Reads the next non-empty row of a table with `column_count` columns into `row`. Returns false
    /// at the end of the file.
    pub fn read_row(&mut self, row: &mut ByteRecord, column_count: usize) -> Result<bool, String> {
        while !self.is_at_end {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            self.reader.read_byte_record(row).map_err(|cause| match cause.kind() {
                csv::ErrorKind::Io(cause) => describe_io_error(cause, "download or copy it again"),
                _ => cause.to_string(),
            })?;
            self.is_at_end =
                row.as_slice().ends_with(&SENTINEL_ROW.as_bytes()[1..]) || row.is_empty();
            if self.reader.get_ref().limit() == 0 {
                return Err(format!(
                    "the row is longer than {} MiB; close or remove any stray quote",
                    MAX_ROW_BYTES >> 20
                ));
            } else if row.as_slice().ends_with(SENTINEL_ROW.as_bytes())
                || self.has_merged_rows(row, column_count)
            {
                return Err(
                    "a quote opens and does not close in its row; close or remove it".into()
                );
            } else if !self.is_at_end && !row.iter().all(is_blank) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns whether a multi-line field of `row` contains a line with `column_count` fields, which
    /// indicates that two stray quotes have merged rows.
    fn has_merged_rows(&self, row: &ByteRecord, column_count: usize) -> bool {
        let is_full_row =
            |line: &[u8]| line.split(|&byte| byte == self.separator).count() == column_count;
        let contains_full_row =
            |field: &[u8]| field.split(|&byte| byte == b'\n').skip(1).any(is_full_row);
        column_count > 2 && row.as_slice().contains(&b'\n') && row.iter().any(contains_full_row)
    }

    /// Returns the number of bytes of decoded text read so far.
    pub fn get_bytes_read(&self) -> u64 {
        self.reader.position().byte()
    }

    /// Returns the 1-based number of the first line of `row`, which is the row that was read last.
    pub fn get_line_number(&self, row: &ByteRecord) -> u64 {
        // The record's position is from before any skipped empty lines, and counts only line feeds.
        let min_line = row.position().map_or(0, |start| start.line().max(start.record() + 1));
        let embedded_line_count =
            row.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
        let consumed_line_count = embedded_line_count + u64::from(!self.has_carriage_returns);
        min_line.max(self.reader.position().line().saturating_sub(consumed_line_count))
    }
}

//! Writes the rows of a batch as CSV or JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::Value;
use wayline_formats::{Record, Table, parse_plain_number};

use super::row::RowResult;
use super::writer::{ResultColumn, RowWriter, list_output_names};
use crate::csv;
use crate::format::TableFormat;
use crate::text::to_printable_json;

/// The number of rows that one parallel task formats.
const ROWS_PER_CHUNK: usize = 64;

pub struct TextRowWriter<'a> {
    out: &'a mut dyn Write,
    formatter: RowFormatter,
    row_count: usize,
}

impl<'a> TextRowWriter<'a> {
    /// Writes the CSV header, or the start of the JSON array.
    pub fn new<const N: usize>(
        out: &'a mut dyn Write,
        table: &Table<'_, N>,
        result_columns: &[ResultColumn],
        format: TableFormat,
    ) -> io::Result<Self> {
        let is_json = format == TableFormat::Json;
        let escape_name =
            |name: &String| if is_json { to_printable_json(name) } else { csv::escape_field(name) };
        let column_names = Vec::from_iter(
            list_output_names(table.header(), result_columns).iter().map(escape_name),
        );
        if is_json { write!(out, "[") } else { writeln!(out, "{}", column_names.join(",")) }?;
        let field_indices = 0..table.header().len();
        let is_numeric =
            field_indices.map(|index| table.columns().is_numeric_field(index)).collect();
        Ok(Self {
            out,
            formatter: RowFormatter { is_json, is_numeric, column_names },
            row_count: 0,
        })
    }
}

impl RowWriter for TextRowWriter<'_> {
    fn requires_utf8(&self) -> bool {
        self.formatter.is_json
    }

    fn write_block(&mut self, block: &[Record], results: Vec<RowResult>) -> io::Result<()> {
        let format_chunk = |mut buffer, (index, result)| {
            self.formatter.push_row(&mut buffer, self.row_count + index, &block[index], &result);
            buffer
        };
        let rows = results.into_par_iter().enumerate();
        let chunks: Vec<_> = rows.fold_chunks(ROWS_PER_CHUNK, Vec::new, format_chunk).collect();
        self.row_count += block.len();
        chunks.iter().try_for_each(|chunk| self.out.write_all(chunk))
    }

    fn finish(self) -> io::Result<()> {
        self.out.write_all(if self.formatter.is_json { b"\n]\n" } else { b"" })
    }
}

struct RowFormatter {
    is_json: bool,
    /// For each column of the input, whether it holds numbers.
    is_numeric: Vec<bool>,
    /// The escaped names of all output columns.
    column_names: Vec<String>,
}

impl RowFormatter {
    /// Appends `row` and its `result` to `buffer`. `row_index` counts the file's data rows from 0.
    fn push_row(&self, buffer: &mut Vec<u8>, row_index: usize, row: &Record, result: &RowResult) {
        let is_json = self.is_json;
        let mut column_names = self.column_names.iter().enumerate();
        let mut start_field = |buffer: &mut Vec<u8>| {
            let (field_index, column_name) =
                column_names.next().expect("each field has a column name");
            buffer.extend((field_index > 0).then_some(b','));
            if is_json {
                buffer.extend(column_name.bytes().chain([b':']));
            }
        };
        if is_json {
            buffer.extend(if row_index == 0 { &b"\n{"[..] } else { b",\n{" });
        }

        for (field_index, &is_numeric) in self.is_numeric.iter().enumerate() {
            let field = row.get(field_index).unwrap_or_default();
            start_field(buffer);
            match (is_numeric.then(|| parse_plain_number(field)).flatten(), is_json) {
                (Some((plain, _)), false) => buffer.extend(plain.bytes()),
                (Some((_, number)), true) if number.is_finite() => push_json(buffer, &number),
                (_, false) => csv::push_field(buffer, field),
                (_, true) => {
                    buffer.extend(to_printable_json(&String::from_utf8_lossy(field)).bytes())
                }
            }
        }
        let (values, error): (&[Value], _) = match result {
            Ok(values) => (values, Cow::Borrowed(&Value::Null)),
            Err(error) => (&[], Cow::Owned(error.message.as_str().into())),
        };
        let null_count = self.column_names.len() - self.is_numeric.len() - values.len() - 1;
        for value in
            values.iter().chain(std::iter::repeat_n(&Value::Null, null_count)).chain([&*error])
        {
            start_field(buffer);
            match value {
                Value::Null if !is_json => {}
                Value::String(value) if !is_json => csv::push_field(buffer, value.as_bytes()),
                Value::String(value) => buffer.extend(to_printable_json(value).bytes()),
                value => push_json(buffer, value),
            }
        }
        buffer.push(if is_json { b'}' } else { b'\n' });
    }
}

fn push_json(buffer: &mut Vec<u8>, value: &impl serde::Serialize) {
    serde_json::to_writer(buffer, value).expect("writing to a Vec cannot fail");
}

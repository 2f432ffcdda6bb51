//! Writes the rows of a batch as Parquet.

use std::io::{self, Write};

use serde_json::Value;
use wayline_formats::parquet::{ParquetWriter, Values};
use wayline_formats::{Record, Table, parse_plain_number};

use super::row::RowResult;
use super::writer::{ResultColumn, RowWriter, ValueType, list_output_names};

/// The approximate memory at which a row group ends, unless the input has its own row groups.
const ROW_GROUP_BYTES: usize = 32 << 20;

pub struct ParquetRowWriter<'a> {
    writer: ParquetWriter<'a>,
    /// The buffered rows of the input columns of a CSV file, of the result columns, and of `error`.
    columns: Vec<Values>,
    /// The number of input columns in `columns`. Those of a Parquet file are copied instead.
    csv_column_count: usize,
    row_count: usize,
    byte_count: usize,
}

impl<'a> ParquetRowWriter<'a> {
    pub fn new<const N: usize>(
        out: &'a mut dyn Write,
        table: &Table<'_, N>,
        result_columns: &[ResultColumn],
    ) -> io::Result<Self> {
        let input = table.get_parquet_input();
        let (input_names, csv_column_count) = match input {
            Some(input) => (input.list_column_names(), 0),
            None => (table.header().to_vec(), table.header().len()),
        };
        let csv_types = (0..csv_column_count).map(|index| {
            if table.columns().is_numeric_field(index) {
                ValueType::Float
            } else {
                ValueType::String
            }
        });
        let result_types = result_columns.iter().map(|column| column.value_type);
        let types = csv_types.chain(result_types).chain([ValueType::String]);
        let columns = Vec::from_iter(types.map(|value_type| match value_type {
            ValueType::Float => Values::Floats(Vec::new()),
            ValueType::Integer => Values::Integers(Vec::new()),
            ValueType::String => Values::Strings(Vec::new()),
        }));
        let names = list_output_names(&input_names, result_columns);
        let writer = ParquetWriter::with_input(out, input.cloned(), &names, &columns)?;
        Ok(Self { writer, columns, csv_column_count, row_count: 0, byte_count: 0 })
    }

    fn push_row(&mut self, row: &Record, result: RowResult) {
        let (csv_columns, added_columns) = self.columns.split_at_mut(self.csv_column_count);
        for (field_index, column) in csv_columns.iter_mut().enumerate() {
            let value = match (row.get(field_index).unwrap_or_default(), &column) {
                ([], _) => Value::Null,
                (field, Values::Floats(_)) => {
                    parse_plain_number(field).map(|(_, number)| number).into()
                }
                (field, _) => String::from_utf8_lossy(field).into(),
            };
            push_value(column, value);
        }
        let (values, error) = match result {
            Ok(values) => (values, Value::Null),
            Err(error) => (vec![Value::Null; added_columns.len() - 1], error.message.into()),
        };
        for (column, value) in added_columns.iter_mut().zip(values.into_iter().chain([error])) {
            push_value(column, value);
        }
        self.row_count += 1;
        self.byte_count += row.as_slice().len() + self.columns.len() * size_of::<String>();
    }

    fn flush_row_group(&mut self) -> io::Result<()> {
        self.writer.write_row_group(&self.columns)?;
        self.columns.iter_mut().for_each(Values::clear);
        (self.row_count, self.byte_count) = (0, 0);
        Ok(())
    }
}

impl RowWriter for ParquetRowWriter<'_> {
    fn requires_utf8(&self) -> bool {
        self.csv_column_count > 0
    }

    fn write_block(&mut self, block: &[Record], results: Vec<RowResult>) -> io::Result<()> {
        for (row, result) in block.iter().zip(results) {
            self.push_row(row, result);
            if match self.writer.get_required_row_count() {
                Some(row_count) => self.row_count == row_count,
                None => self.byte_count >= ROW_GROUP_BYTES,
            } {
                self.flush_row_group()?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        self.flush_row_group()?;
        self.writer.finish()
    }
}

fn push_value(column: &mut Values, value: Value) {
    match (column, value) {
        (Values::Floats(values), value) => values.push(value.as_f64().unwrap_or(f64::NAN)),
        (Values::Integers(values), value) => values.push(value.as_i64()),
        (Values::Strings(values), Value::Null) => values.push(None),
        (Values::Strings(values), Value::String(text)) => values.push(Some(text)),
        (Values::Strings(values), number) => values.push(Some(number.to_string())),
        _ => unreachable!("each column was created from a ValueType"),
    }
}

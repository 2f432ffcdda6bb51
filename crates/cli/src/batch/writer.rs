//! The parts of a batch's output that do not depend on its format.

use std::collections::HashSet;
use std::io;

use wayline_formats::Record;

use super::row::RowResult;

/// A column that a batch adds to its input.
#[derive(Clone, Copy)]
pub struct ResultColumn {
    pub name: &'static str,
    pub value_type: ValueType,
}

#[derive(Clone, Copy)]
pub enum ValueType {
    Float,
    Integer,
    String,
}

/// Writes the rows of a batch: the input columns, the result columns and an `error` column.
pub trait RowWriter: Sized {
    /// Whether the format cannot hold text in other encodings.
    fn requires_utf8(&self) -> bool;
    /// Writes each row of `block` with its entry of `results`.
    fn write_block(&mut self, block: &[Record], results: Vec<RowResult>) -> io::Result<()>;
    fn finish(self) -> io::Result<()>;
}

/// Returns the names of all output columns. An input name that is taken, as when the input is the
/// output of an earlier run, gets a numeric suffix.
pub fn list_output_names(input_names: &[String], result_columns: &[ResultColumn]) -> Vec<String> {
    let added_names =
        result_columns.iter().map(|column| column.name).chain(["error"]).map(String::from);
    let mut used_names: HashSet<String> = added_names.clone().collect();
    let make_unique = |name: &String| {
        let suffixed_names = (2..).map(|suffix| format!("{name}_{suffix}"));
        let mut candidates = [name.clone()].into_iter().chain(suffixed_names);
        let unique_name = candidates.find(|name| used_names.insert(name.clone()));
        unique_name.expect("the range of suffixes is unbounded")
    };
    input_names.iter().map(make_unique).chain(added_names).collect()
}

/// Fails if `row`, of a table with `column_count` columns, cannot be written without losing data.
pub fn validate_row(row: &Record, column_count: usize, requires_utf8: bool) -> Result<(), String> {
    let extra_fields = Vec::from_iter(row.iter().skip(column_count).map(String::from_utf8_lossy));
    if extra_fields.iter().any(|field| !field.trim().is_empty()) {
        return Err(format!(
            "the row has more fields than the header: {extra_fields:?}; quote any field that contains the separator"
        ));
    }
    if requires_utf8 && row.iter().any(|field| str::from_utf8(field).is_err()) {
        return Err("the row is not UTF-8 text; save the file as CSV UTF-8".into());
    }
    Ok(())
}

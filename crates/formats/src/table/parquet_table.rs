//! The methods of [`Table`] that are specific to Parquet.

use std::path::Path;

use csv::ByteRecord;

use super::notation::Notation;
use super::{Column, ColumnMapping, Rows, Table, TableError};
use crate::parquet::{ParquetInput, ParquetRows};

/// The maximum number of a file's column names in an error message.
const MAX_LISTED_NAMES: usize = 20;

impl<'a, const N: usize> Table<'a, N> {
    pub(super) fn open_parquet(
        path: &Path,
        column_sets: &[[Column<'a>; N]],
    ) -> Result<Self, TableError> {
        let make_error = |cause| TableError::for_file(path, cause);
        let mut rows = ParquetRows::open(path).map_err(make_error)?;
        let header = rows.fields.names.clone();
        // A file of points with an unusable geometry must not be read as a list of node names.
        let needs_geometry = rows.fields.geometry_error.is_some()
            && column_sets[0].iter().any(|column| column.names == Column::LON.names);
        let candidate_sets = if needs_geometry { &column_sets[..1] } else { column_sets };
        let columns = ColumnMapping::find(&header, candidate_sets)
            .map_err(make_error)?
            .ok_or_else(|| make_error(describe_missing_columns(&rows, &column_sets[0])))?;
        let mut field_indices = columns.field_indices.into_iter().flatten();
        field_indices.try_for_each(|index| rows.select_field(index)).map_err(make_error)?;
        Ok(Self {
            path: path.into(),
            rows: Rows::Parquet(rows.into()),
            columns,
            max_field_count: header.len(),
            header,
            notation: Notation::with_decimal_point(),
            row: ByteRecord::new(),
        })
    }

    /// Returns the file if it is Parquet.
    pub fn get_parquet_input(&self) -> Option<&ParquetInput> {
        match &self.rows {
            Rows::Csv(_) => None,
            Rows::Parquet(rows) => Some(&rows.input),
        }
    }

    /// Fills every field of the rows, of which a Parquet file otherwise fills only the requested
    /// ones. Call it before reading the first row.
    pub fn select_all_fields(&mut self) -> Result<(), TableError> {
        let Rows::Parquet(rows) = &mut self.rows else { return Ok(()) };
        let result = (0..self.header.len()).try_for_each(|index| rows.select_field(index));
        result.map_err(|cause| self.make_file_error(cause))
    }
}

fn describe_missing_columns(rows: &ParquetRows, columns: &[Column]) -> String {
    let required = columns.iter().filter(|column| column.is_required);
    let required_names = Vec::from_iter(required.map(|column| column.names[0])).join(" and ");
    let names = &rows.fields.names;
    rows.fields.geometry_error.clone().unwrap_or_else(|| {
        format!(
            "the file needs the columns {required_names}, and has {}{}; add or rename columns",
            names[..names.len().min(MAX_LISTED_NAMES)].join(", "),
            if names.len() > MAX_LISTED_NAMES { ", …" } else { "" }
        )
    })
}

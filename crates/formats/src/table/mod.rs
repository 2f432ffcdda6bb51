//! The reader for all tabular input: CSV in the dialects that spreadsheets write, and Parquet.

mod columns;
mod csv_rows;
mod error;
mod header;
pub mod matrix;
pub mod notation;
#[cfg(feature = "parquet")]
mod parquet_table;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use csv::ByteRecord;

pub use columns::{Column, ColumnMapping, normalize_column_name};
use csv_rows::CsvRows;
pub use error::{RowLocation, TableError};
use header::{HeaderLayout, describe_missing_header, is_blank};
use notation::Notation;

use crate::number::parse_id;
use crate::text::{HEAD_BYTES, TextInput};

fn open_input(path: &Path) -> Result<TextInput, TableError> {
    TextInput::open_table(path, "CSV").map_err(|cause| TableError::for_file(path, cause))
}

enum Rows {
    Csv(CsvRows),
    #[cfg(feature = "parquet")]
    Parquet(Box<crate::parquet::ParquetRows>),
}

/// A streaming reader that gives access to `N` requested columns. A `column` argument is an index
/// into the requested columns, not into the file's fields.
pub struct Table<'a, const N: usize> {
    path: PathBuf,
    rows: Rows,
    columns: ColumnMapping<'a, N>,
    header: Vec<String>,
    notation: Notation,
    max_field_count: usize,
    row: ByteRecord,
}

impl<'a, const N: usize> Table<'a, N> {
    /// Opens `path`, or standard input for `-`. The header is the first row that has all required
    /// `columns` with some separator; rows above it are skipped as a title.
    ///
    /// Each of `headerless_layouts` lists indices into `columns`, in field order. A file with no
    /// header uses the first layout for which its first row starts with enough numbers.
    pub fn open(
        path: &Path,
        columns: [Column<'a>; N],
        headerless_layouts: &[&[usize]],
    ) -> Result<Self, TableError> {
        Self::open_any(path, &[columns], headerless_layouts)
    }

    /// Like [`Self::open`], with the first of `column_sets` that the file has.
    pub fn open_any(
        path: &Path,
        column_sets: &[[Column<'a>; N]],
        headerless_layouts: &[&[usize]],
    ) -> Result<Self, TableError> {
        Self::from_input(path, open_input(path)?, column_sets, headerless_layouts)
    }

    /// Like [`Self::open`], but returns `None` if the file has only blank rows and `#` comments.
    pub(crate) fn open_unless_blank(
        path: &Path,
        columns: [Column<'a>; N],
        headerless_layouts: &[&[usize]],
    ) -> Result<Option<Self>, TableError> {
        let input = open_input(path)?;
        let is_blank_line = |line: &str| {
            line.starts_with('#')
                || line
                    .chars()
                    .all(|character| character.is_whitespace() || ",;|\"".contains(character))
        };
        let is_blank = (input.head.len() as u64) < HEAD_BYTES
            && String::from_utf8_lossy(&input.head).split(['\r', '\n']).all(is_blank_line);
        (!is_blank)
            .then(|| Self::from_input(path, input, &[columns], headerless_layouts))
            .transpose()
    }

    /// Like [`Self::open_any`], for an `input` that is already open. `path` is used in error
    /// messages.
    pub(crate) fn from_input(
        path: &Path,
        input: TextInput,
        column_sets: &[[Column<'a>; N]],
        headerless_layouts: &[&[usize]],
    ) -> Result<Self, TableError> {
        #[cfg(feature = "parquet")]
        if crate::unsupported::is_parquet(&input.head) {
            return Self::open_parquet(path, column_sets);
        }
        let (head, make_error) = (&input.head, |cause| TableError::for_file(path, cause));
        let named_layout = column_sets
            .iter()
            .find_map(|columns| Some((HeaderLayout::find(head, columns)?, *columns)));
        let has_header = named_layout.is_some();
        let layout = named_layout.or_else(|| {
            Some((Ok(HeaderLayout::infer_headerless(head, headerless_layouts)?), column_sets[0]))
        });
        let (layout, columns) =
            layout.ok_or_else(|| make_error(describe_missing_header(head, &column_sets[0])))?;
        let HeaderLayout { separator, skipped_row_count, field_indices, max_field_count } =
            layout.map_err(make_error)?;

        let numeric_field_indices = Vec::from_iter(
            (0..N)
                .filter(|&column| columns[column].is_numeric)
                .filter_map(|column| field_indices[column]),
        );
        // If the head fills its buffer, its last row may be truncated.
        let mut sample =
            Vec::from_iter(header::iter_records(head, separator).skip(skipped_row_count));
        sample.pop_if(|_| head.len() as u64 == HEAD_BYTES);
        let numeric_fields = sample
            .iter()
            .flat_map(|row| numeric_field_indices.iter().filter_map(|&index| row.get(index)));
        let notation = Notation::infer(numeric_fields, separator);

        let mut rows = CsvRows::new(input, separator);
        let header = match rows.skip_rows(skipped_row_count).filter(|_| has_header) {
            Some(header) => {
                header.iter().map(|field| String::from_utf8_lossy(field).into()).collect()
            }
            None => {
                let get_name = |field_index| {
                    field_indices
                        .iter()
                        .position(|&index| index == Some(field_index))
                        .map(|column| columns[column].names[0])
                };
                (0..).map_while(get_name).map(Into::into).collect()
            }
        };
        Ok(Self {
            path: path.into(),
            rows: Rows::Csv(rows),
            columns: ColumnMapping { requested: columns, field_indices },
            header,
            notation,
            max_field_count,
            row: ByteRecord::new(),
        })
    }

    /// Reads the next non-empty row. Returns false at the end of the file.
    pub fn read_next_row(&mut self) -> Result<bool, TableError> {
        let has_row = self.read_non_empty_row()?;
        if has_row {
            self.check_field_count()?;
        }
        Ok(has_row)
    }

    pub(crate) fn check_field_count(&self) -> Result<(), TableError> {
        if self.row.iter().skip(self.max_field_count).all(is_blank) {
            return Ok(());
        }
        Err(self.make_row_error(
            "the row has more fields than the header; quote any field that contains the separator",
        ))
    }

    /// Reads the next non-empty row into `row`, without checking its field count. Returns false at
    /// the end of the file.
    pub fn read_row_into(&mut self, row: &mut ByteRecord) -> Result<bool, TableError> {
        let has_row = self.read_non_empty_row()?;
        std::mem::swap(row, &mut self.row);
        Ok(has_row)
    }

    pub(crate) fn read_non_empty_row(&mut self) -> Result<bool, TableError> {
        match &mut self.rows {
            Rows::Csv(rows) => rows
                .read_row(&mut self.row, self.header.len())
                .map_err(|cause| self.make_row_error(cause)),
            #[cfg(feature = "parquet")]
            Rows::Parquet(rows) => {
                rows.read_row(&mut self.row).map_err(|cause| self.make_file_error(cause))
            }
        }
    }

    /// Returns the mapping from requested columns to field indices.
    pub fn columns(&self) -> ColumnMapping<'a, N> {
        self.columns
    }

    /// Returns the file's column names, or those of its layout if it has no header.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// Returns the number of bytes read so far: of decoded text, or an estimate for Parquet.
    pub fn get_bytes_read(&self) -> u64 {
        match &self.rows {
            Rows::Csv(rows) => rows.get_bytes_read(),
            #[cfg(feature = "parquet")]
            Rows::Parquet(rows) => rows.estimate_bytes_read(),
        }
    }

    /// Returns the location of the current row.
    pub fn get_row_location(&self) -> RowLocation {
        match &self.rows {
            Rows::Csv(rows) => RowLocation::Line(rows.get_line_number(&self.row)),
            #[cfg(feature = "parquet")]
            Rows::Parquet(rows) => RowLocation::Row(rows.row_number),
        }
    }

    /// Returns whether the file has `column`.
    pub fn has_column(&self, column: usize) -> bool {
        self.columns.get_field_index(column).is_some()
    }

    /// Returns whether the file declares `column` as strings, which a CSV file cannot do.
    pub fn is_string_column(&self, column: usize) -> bool {
        match (&self.rows, self.columns.get_field_index(column)) {
            #[cfg(feature = "parquet")]
            (Rows::Parquet(rows), Some(field_index)) => rows.is_string(field_index),
            _ => false,
        }
    }

    /// Returns the current row's [text](ColumnMapping::get_text) in `column`.
    pub fn get_text(&self, column: usize) -> Result<&str, TableError> {
        self.columns.get_text(&self.row, column).map_err(|cause| self.make_row_error(cause))
    }

    /// Returns the current row's [number](ColumnMapping::get_number) in `column`.
    pub fn get_number(&self, column: usize) -> Result<f64, TableError> {
        self.columns.get_number(&self.row, column).map_err(|cause| self.make_row_error(cause))
    }

    /// Like [`Self::get_number`], but accepts thousands separators.
    pub fn get_grouped_number(&self, column: usize) -> Result<f64, TableError> {
        let text = self.get_ungrouped_text(column)?;
        self.columns.parse_number(&text, column).map_err(|cause| self.make_row_error(cause))
    }

    /// Like [`Self::get_text`], but removes thousands separators from a number.
    pub(crate) fn get_ungrouped_text(&self, column: usize) -> Result<Cow<'_, str>, TableError> {
        let (text, name) = (self.get_text(column)?, self.columns.get_name(column));
        let ungrouped = self.notation.remove_grouping(text);
        ungrouped.map_err(|cause| self.make_row_error(format!("{name} is {text:?}; {cause}")))
    }

    /// Returns the current row's integer id in `column`.
    pub fn get_id(&self, column: usize) -> Result<i64, TableError> {
        let (text, name) = (self.get_text(column)?, self.columns.get_name(column));
        parse_id(text).ok_or_else(|| {
            self.make_row_error(format!("{name} is {text:?}; give an integer, with all its digits"))
        })
    }

    /// Returns whether the current row has more fields than the layout of a file with no header.
    pub fn has_extra_fields(&self) -> bool {
        !self.row.iter().skip(self.header.len()).all(is_blank)
    }

    /// Returns an error that applies to the whole file.
    pub fn make_file_error(&self, cause: impl ToString) -> TableError {
        TableError::for_file(&self.path, cause.to_string())
    }

    /// Returns an error with the location of the current row.
    pub fn make_row_error(&self, cause: impl ToString) -> TableError {
        TableError::for_row(&self.path, self.get_row_location(), cause.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMNS: [Column; 3] = [
        Column::optional(&["id"]),
        Column::required(&["lon", "x"]),
        Column::required(&["lat", "y"]),
    ];

    fn read_rows(bytes: &[u8]) -> Result<Vec<(String, f64, f64)>, TableError> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let (mut table, mut rows) = (Table::open(file.path(), COLUMNS, &[])?, Vec::new());
        while table.read_next_row()? {
            rows.push((table.get_text(0)?.into(), table.get_number(1)?, table.get_number(2)?));
        }
        Ok(rows)
    }

    #[test]
    fn encodings_and_dialects_give_equal_rows() {
        let canonical = "id,lon,lat\n007,1.5,-2\nTöölö,3,4.25\n";
        let utf16: Vec<u8> = format!("\u{feff}{}", canonical.replace(',', "\t"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let variants = [
            canonical,
            "\u{feff}ID,LON,Lat\r\n007,1.5,-2\r\nTöölö,3,4.25",
            "sep=;\nid;lon;lat\n007;1,5;-2\nTöölö;3;4,25\n",
            "My stops, by lon\n\n,,,\nY , note, X, id\n-2,\"a,\nb\",\"1,5\", 007 \n , ,,\n\n4.25,,3,Töölö,,\n",
            "x,id,lon,lat\r9,007,1.5,-2\r9,Töölö,3,4.25\r",
        ];
        for bytes in variants.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
            assert_eq!(
                read_rows(bytes).unwrap(),
                [("007".into(), 1.5, -2.0), ("Töölö".into(), 3.0, 4.25)]
            );
        }
    }

    #[test]
    fn errors_give_cause_and_line_number() {
        for (bytes, expected) in [
            (&b"\n"[..], "the file is empty"),
            (b"a,1,2\n", "no row names the columns lon and lat"),
            (b"lon,lat,LON\n", "two columns for lon"),
            (b"lon,lat\n1,2\n1,5,2,5\n", "line 3: the row has more fields"),
            (b"lon,lat\r\n1,2\r\n\r\n1\r\n", "line 4: lat is \"\""),
            (b"lon,lat,id\n1,2,\"a\n3,4,b\n", "line 2: a quote opens"),
            (b"lon,lat,id\n1,2,\"a\n3,4,\"b\"\n", "line 2: a quote opens"),
            (b"lon,lat\r1,2\r1", "line 3: lat"),
            (b"lon,lat,id\n\n1,2,\"a\nb\"\n\n1,,\"c\nd\"", "line 6: lat"),
            (b"lon,lat,id\n1,2,T\xf6\n", "line 2: id is not UTF-8"),
            (b"l\0o\0n\0", "not text"),
        ] {
            let error = read_rows(bytes).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}

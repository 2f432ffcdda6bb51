//! Detects a table's separator and header.

use csv::{ByteRecord, ReaderBuilder};

use super::columns::{Column, ColumnMapping};
use super::notation::is_grouped;
use crate::number::parse_plain_number;

/// Candidate separators, in order of preference. The comma is last, because numbers can contain
/// one.
const SEPARATORS: [u8; 4] = *b";\t|,";

/// The layout of a table, as detected from the start of its file.
pub struct HeaderLayout<const N: usize> {
    pub separator: u8,
    /// The number of rows before the data, including the header.
    pub skipped_row_count: usize,
    /// The field index of each requested column, if the file has it.
    pub field_indices: [Option<usize>; N],
    /// The maximum number of fields in a row.
    pub max_field_count: usize,
}

impl<const N: usize> HeaderLayout<N> {
    /// Returns the layout given by the first row of `head` that names all required `columns`, or an
    /// error message if that row names a column twice.
    pub fn find(head: &[u8], columns: &[Column; N]) -> Option<Result<Self, String>> {
        let find_header = |separator| {
            iter_records(head, separator).enumerate().find_map(|(row_index, row)| {
                let names = Vec::from_iter(row.iter().map(String::from_utf8_lossy));
                let mapping = ColumnMapping::find(&names, &[*columns]).transpose()?;
                let layout = mapping.map(|mapping| Self {
                    separator,
                    skipped_row_count: row_index + 1,
                    field_indices: mapping.field_indices,
                    max_field_count: row.len(),
                });
                Some((row_index, layout))
            })
        };
        let headers = SEPARATORS.into_iter().filter_map(find_header);
        headers.min_by_key(|(row_index, _)| *row_index).map(|(_, layout)| layout)
    }

    /// Returns the first of `layouts` for which the first non-comment row of `head` has enough
    /// numbers.
    pub fn infer_headerless(head: &[u8], layouts: &[&[usize]]) -> Option<Self> {
        let is_number = |field: &&[u8]| {
            parse_plain_number(field).is_some() || str::from_utf8(field).is_ok_and(is_grouped)
        };
        let is_data = |row: &ByteRecord| !row.iter().all(is_blank) && !row[0].starts_with(b"#");
        SEPARATORS.into_iter().chain([b' ']).find_map(|separator| {
            let (row_index, first_row) =
                iter_records(head, separator).enumerate().find(|(_, row)| is_data(row))?;
            let number_count = first_row.iter().take_while(is_number).count();
            let (layout_index, layout) =
                layouts.iter().enumerate().find(|(layout_index, layout)| {
                    layout.len() <= number_count
                        && (*layout_index == 0 || layout.len() == first_row.len())
                })?;
            let field_indices =
                std::array::from_fn(|column| layout.iter().position(|&listed| listed == column));
            // Limit the field count of later layouts, so that a row of a longer layout is an error.
            let max_field_count = if layout_index == 0 { usize::MAX } else { layout.len() };
            Some(Self { separator, skipped_row_count: row_index, field_indices, max_field_count })
        })
    }
}

/// Returns the records of `head`, split at `separator`.
pub fn iter_records(head: &[u8], separator: u8) -> impl Iterator<Item = ByteRecord> {
    create_reader_builder(separator).from_reader(head).into_byte_records().map_while(Result::ok)
}

#[inline]
pub fn is_blank(field: &[u8]) -> bool {
    field.trim_ascii().is_empty()
}

/// Returns a builder of CSV readers that accept rows of any length and treat no row as a header.
pub fn create_reader_builder(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

/// Returns the error message for a file whose `head` has no header with the required `columns`.
pub fn describe_missing_header(head: &[u8], columns: &[Column]) -> String {
    // With many columns, suggest only the first three and the required ones, so that they stand out.
    let is_suggested =
        |(index, column): &(usize, &Column)| columns.len() <= 6 || *index < 3 || column.is_required;
    let suggested_columns = columns.iter().enumerate().filter(is_suggested);
    let suggested_names: Vec<_> =
        suggested_columns.filter_map(|(_, column)| column.names.first().copied()).collect();
    let cause = match head.trim_ascii() {
        [] => "the file is empty".into(),
        text if text.contains(&0) => {
            "the file is not text in UTF-8, or in UTF-16 with a byte order mark".into()
        }
        _ => {
            let required =
                columns.iter().filter(|column| column.is_required).map(|column| column.names[0]);
            format!("no row names the columns {}", Vec::from_iter(required).join(" and "))
        }
    };
    format!("{cause}; save it as CSV with the header {}", suggested_names.join(","))
}

//! Splits delimited text with no header into rows of fields.

use csv::ByteRecord;

use super::header::{create_reader_builder, is_blank};
use crate::text::HEAD_BYTES;

/// Candidate separators; the first wins a tie. A space means any run of whitespace.
const SEPARATORS: [u8; 5] = *b";\t|, ";

/// Returns the separator that splits the start of `text` into the most fields that satisfy
/// `is_value`.
pub fn detect_separator(text: &[u8], is_value: impl Fn(&[u8]) -> bool) -> u8 {
    let head = &text[..text.len().min(HEAD_BYTES as usize)];
    let count_values = |&separator: &u8| -> usize {
        iter_rows(head, separator)
            .map(|row| row.fields().filter(|field| is_value(field)).count())
            .sum()
    };
    SEPARATORS.into_iter().rev().max_by_key(count_values).unwrap_or(b',')
}

/// Returns the rows of `text`, except for blank lines with no separator.
pub fn iter_rows(text: &[u8], separator: u8) -> impl Iterator<Item = Row> {
    // A flexible reader on an in-memory slice cannot fail.
    let records = create_reader_builder(separator)
        .from_reader(text)
        .into_byte_records()
        .map_while(Result::ok);
    let rows = records.map(move |record| Row {
        offset: record.position().map_or(0, |start| start.byte() as usize),
        record: if separator == b' ' { split_at_whitespace(&record) } else { record },
    });
    rows.filter(|row| row.record.len() > 1 || !row.record.iter().all(is_blank))
}

/// Splits each field of `record` at whitespace, and omits the empty parts.
fn split_at_whitespace(record: &ByteRecord) -> ByteRecord {
    let mut words = ByteRecord::with_capacity(record.as_slice().len(), record.len());
    let parts = record.iter().flat_map(|field| field.split(u8::is_ascii_whitespace));
    parts.filter(|part| !part.is_empty()).for_each(|word| words.push_field(word));
    words
}

/// One row of fields.
pub struct Row {
    /// The byte offset of the row in the text, or of the line breaks that precede it.
    pub offset: usize,
    record: ByteRecord,
}

impl Row {
    /// Returns the fields, trimmed of whitespace.
    pub fn fields(&self) -> impl Iterator<Item = &[u8]> {
        self.record.iter().map(<[u8]>::trim_ascii)
    }
}

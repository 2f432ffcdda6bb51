//! Reads the rows of a Parquet file as text, so that they are parsed like those of a CSV file.

use std::ops::Range;
use std::path::Path;

use csv::ByteRecord;
use parquet::column::reader::get_column_reader;
use parquet::errors::ParquetError;

use super::fields::{FieldSource, Fields};
use super::input::{ParquetInput, catch_corruption};
use super::pages::{Pages, get_decompressor};
use super::text::{TextDecoder, TextFormat};

/// The number of rows that are decoded at once.
const BLOCK_ROWS: usize = 256;

/// A streaming reader that decodes only the selected fields. The others are empty.
pub struct ParquetRows {
    pub input: ParquetInput,
    pub fields: Fields,
    /// The 1-based number of the row that was read last.
    pub row_number: u64,
    is_selected: Vec<bool>,
    next_row_group_index: usize,
    /// The number of rows in the current row group that follow the current block.
    undecoded_row_count: usize,
    /// For each field, the decoder of its column in the current row group, if it needs one.
    decoders: Vec<Option<TextDecoder>>,
    /// For each field, its text in each row of the current block.
    block: Vec<ByteRecord>,
    unread_block_rows: Range<usize>,
}

impl ParquetRows {
    pub fn open(path: &Path) -> Result<Self, String> {
        let input = ParquetInput::open(path)?;
        let fields = Fields::new(&input);
        Ok(Self {
            is_selected: vec![false; fields.names.len()],
            block: vec![ByteRecord::new(); fields.names.len()],
            input,
            fields,
            row_number: 0,
            next_row_group_index: 0,
            undecoded_row_count: 0,
            decoders: Vec::new(),
            unread_block_rows: 0..0,
        })
    }

    /// Selects the field at `field_index`, before the first row is read. Fails if it has no text.
    pub fn select_field(&mut self, field_index: usize) -> Result<(), String> {
        let name = &self.fields.names[field_index];
        match self.fields.sources[field_index] {
            FieldSource::Repeated => {
                return Err(format!(
                    "the column {name} has lists or maps, which can be copied only to Parquet output; \
                     remove the column, or convert it to numbers or strings"
                ));
            }
            FieldSource::Column(column_index, _) => {
                let row_groups = self.input.get_row_groups().iter();
                let mut codecs =
                    row_groups.map(|group| group.column(column_index).compression_codec());
                if let Some(codec) = codecs.find(|&codec| get_decompressor(codec).is_none()) {
                    return Err(format!(
                        "the column {name} is compressed with {codec:?}, which wayline does not read; \
                         write the file with snappy, zstd or gzip"
                    ));
                }
            }
            FieldSource::Range { .. } => {}
        }
        self.is_selected[field_index] = true;
        Ok(())
    }

    /// Returns whether the field at `field_index` has a string type.
    pub fn is_string(&self, field_index: usize) -> bool {
        matches!(self.fields.sources[field_index], FieldSource::Column(_, TextFormat::String))
    }

    /// Returns the share of the file's bytes that corresponds to the rows read so far.
    pub fn estimate_bytes_read(&self) -> u64 {
        let row_groups = self.input.get_row_groups().iter();
        let row_count: f64 = row_groups.map(|row_group| row_group.num_rows() as f64).sum();
        (self.input.byte_count as f64 * self.row_number as f64 / row_count) as u64
    }

    /// Reads the next row into `row`. Returns false at the end of the file.
    pub fn read_row(&mut self, row: &mut ByteRecord) -> Result<bool, String> {
        if self.unread_block_rows.is_empty() {
            catch_corruption(|| self.decode_block())?;
        }
        let Some(block_row) = self.unread_block_rows.next() else { return Ok(false) };
        row.clear();
        for (texts, source) in self.block.iter().zip(&self.fields.sources) {
            if let FieldSource::Range { start, step } = *source {
                let value = i128::from(start) + i128::from(step) * i128::from(self.row_number);
                row.push_field(value.to_string().as_bytes());
            } else {
                row.push_field(texts.get(block_row).unwrap_or_default());
            }
        }
        self.row_number += 1;
        Ok(true)
    }

    /// Decodes the next block, which is empty at the end of the file.
    fn decode_block(&mut self) -> Result<(), ParquetError> {
        if self.undecoded_row_count == 0 {
            self.open_next_row_group()?;
        }
        let row_count = self.undecoded_row_count.min(BLOCK_ROWS);
        for (decoder, texts) in self.decoders.iter_mut().zip(&mut self.block) {
            texts.clear();
            decoder.iter_mut().try_for_each(|decoder| decoder.decode_rows(row_count, texts))?;
        }
        self.undecoded_row_count -= row_count;
        self.unread_block_rows = 0..row_count;
        Ok(())
    }

    fn open_next_row_group(&mut self) -> Result<(), ParquetError> {
        self.decoders.clear();
        let Some((index, row_group)) = self.input.find_row_group(self.next_row_group_index) else {
            return Ok(());
        };
        for (&source, &is_selected) in self.fields.sources.iter().zip(&self.is_selected) {
            self.decoders.push(match source {
                FieldSource::Column(column_index, format) if is_selected => {
                    let chunk = row_group.column(column_index);
                    let pages = Box::new(Pages::open(&self.input, chunk)?);
                    let reader = get_column_reader(chunk.column_descr_ptr(), pages);
                    let max_level = chunk.column_descr().max_def_level();
                    Some(TextDecoder { reader, format, max_level })
                }
                _ => None,
            });
        }
        self.next_row_group_index = index + 1;
        self.undecoded_row_count = row_group.num_rows().try_into()?;
        Ok(())
    }
}

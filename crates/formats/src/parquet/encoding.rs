//! Encodes the values of a column as the pages of a column chunk.

use parquet::basic::{CompressionCodec, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ColumnChunkMetaData, ColumnChunkMetaDataBuilder};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::values::{Ids, Values};

const PAGE_ROWS: usize = 1 << 14;
/// A geometry may be thousands of times larger than other values.
const GEOMETRY_PAGE_ROWS: usize = 1 << 8;
/// The maximum size of a dictionary, whose indices take three bytes.
const MAX_DICTIONARY_LENGTH: usize = 1 << 24;

/// Returns the bytes of a chunk of `column`, and its metadata with offsets from its first byte.
pub fn encode_chunk(
    column: ColumnDescPtr,
    values: &Values,
) -> Result<(Vec<u8>, ColumnChunkMetaData)> {
    let mut encoder = ChunkEncoder::new(values);
    match values {
        Values::Floats(values) => {
            encoder.write_plain(values, |value| (!value.is_nan()).then_some(*value))
        }
        Values::Integers(values) => encoder.write_plain(values, |value| *value),
        Values::Strings(values) => {
            encoder.write_plain(values, |value| value.as_deref().map(str::as_bytes))
        }
        Values::Geometries(_, values) => encoder.write_plain(values, |wkb| Some(&wkb[..])),
        Values::Ids(ids, indices) => match &**ids {
            Ids::Integers(ids) => encoder.write_ids(indices, |index| ids[index]),
            Ids::Strings(ids) => encoder.write_ids(indices, |index| ids[index].as_bytes()),
        },
    }?;
    encoder.finish(ColumnChunkMetaData::builder(column).set_num_values(values.count_rows() as i64))
}

/// A value in Parquet's `PLAIN` encoding.
trait PlainValue {
    fn push_to(self, page: &mut Vec<u8>);
}

impl PlainValue for f64 {
    #[inline]
    fn push_to(self, page: &mut Vec<u8>) {
        page.extend_from_slice(&self.to_le_bytes());
    }
}

impl PlainValue for i64 {
    #[inline]
    fn push_to(self, page: &mut Vec<u8>) {
        page.extend_from_slice(&self.to_le_bytes());
    }
}

impl PlainValue for &[u8] {
    #[inline]
    fn push_to(self, page: &mut Vec<u8>) {
        page.extend_from_slice(&(self.len() as u32).to_le_bytes());
        page.extend_from_slice(self);
    }
}

struct ChunkEncoder {
    out: TrackedWrite<Vec<u8>>,
    /// `None` for floats, on which snappy would take longer than the queries, and save little.
    compressor: Option<snap::raw::Encoder>,
    page_rows: usize,
    /// The size of the dictionary page, or 0 if there is none.
    dictionary_bytes: usize,
    uncompressed_bytes: usize,
}

impl ChunkEncoder {
    fn new(values: &Values) -> Self {
        let (is_float, is_geometry) =
            (matches!(values, Values::Floats(_)), matches!(values, Values::Geometries(..)));
        let capacity = values.count_rows() * if is_float { size_of::<f64>() + 1 } else { 1 };
        Self {
            out: TrackedWrite::new(Vec::with_capacity(capacity)),
            compressor: (!is_float).then(snap::raw::Encoder::new),
            page_rows: if is_geometry { GEOMETRY_PAGE_ROWS } else { PAGE_ROWS },
            dictionary_bytes: 0,
            uncompressed_bytes: 0,
        }
    }

    /// Writes the value of each of `rows`, which is `None` for null.
    fn write_plain<'a, T, V: PlainValue>(
        &mut self,
        rows: &'a [T],
        get_value: impl Fn(&'a T) -> Option<V>,
    ) -> Result<()> {
        rows.chunks(self.page_rows).try_for_each(|rows| {
            let mut page = start_page(rows, |row| get_value(row).is_some());
            rows.iter().filter_map(&get_value).for_each(|value| value.push_to(&mut page));
            self.write_page(page, rows.len(), Some(Encoding::PLAIN))
        })
    }

    /// Writes the id at each of `indices`. The dictionary is the range of ids that they span, which
    /// needs no hashing, and is omitted if it would be longer than the column.
    fn write_ids<V: PlainValue>(
        &mut self,
        indices: &[u32],
        get_id: impl Fn(usize) -> V,
    ) -> Result<()> {
        let is_present = |index: &u32| *index != Values::NULL_INDEX;
        // The null index is the largest, and wraps to 0.
        let (start, end) = indices.iter().fold((u32::MAX, 0), |(start, end), &index| {
            (start.min(index), end.max(index.wrapping_add(1)))
        });
        let id_range = start as usize..end as usize;
        if id_range.is_empty() || id_range.len() > indices.len().min(MAX_DICTIONARY_LENGTH) {
            return self
                .write_plain(indices, |index| is_present(index).then(|| get_id(*index as usize)));
        }
        let mut dictionary = Vec::new();
        id_range.clone().for_each(|index| get_id(index).push_to(&mut dictionary));
        self.write_page(dictionary, id_range.len(), None)?;
        self.dictionary_bytes = self.out.bytes_written();

        // Indices of whole bytes need no shifts, and snappy removes their repetition.
        let index_bytes = if id_range.len() <= 1 << 16 { 2 } else { 3 };
        indices.chunks(self.page_rows).try_for_each(|rows| {
            let mut page = start_page(rows, is_present);
            let group_count = rows.iter().filter(|index| is_present(index)).count().div_ceil(8);
            page.push(8 * index_bytes as u8);
            push_bit_packed_header(&mut page, group_count);
            let (mut offset, end) = (page.len(), page.len() + 8 * group_count * index_bytes);
            page.resize(end + size_of::<u32>(), 0);
            for index in rows.iter().filter(|index| is_present(index)) {
                page[offset..offset + 4].copy_from_slice(&(index - start).to_le_bytes());
                offset += index_bytes;
            }
            page.truncate(end);
            self.write_page(page, rows.len(), Some(Encoding::RLE_DICTIONARY))
        })
    }

    /// Writes a data page in `data_encoding`, or the dictionary page for `None`.
    fn write_page(
        &mut self,
        bytes: Vec<u8>,
        value_count: usize,
        data_encoding: Option<Encoding>,
    ) -> Result<()> {
        let (byte_count, num_values) = (bytes.len(), value_count as u32);
        let buf = match &mut self.compressor {
            Some(compressor) => compressor
                .compress_vec(&bytes)
                .map_err(|cause| ParquetError::External(cause.into()))?,
            None => bytes,
        }
        .into();
        let page = match data_encoding {
            Some(encoding) => Page::DataPage {
                buf,
                num_values,
                encoding,
                def_level_encoding: Encoding::RLE,
                rep_level_encoding: Encoding::RLE,
                statistics: None,
            },
            None => Page::DictionaryPage {
                buf,
                num_values,
                encoding: Encoding::PLAIN,
                is_sorted: false,
            },
        };
        let mut page_writer = SerializedPageWriter::new(&mut self.out);
        let written = page_writer.write_page(CompressedPage::new(page, byte_count))?;
        self.uncompressed_bytes += written.uncompressed_size;
        Ok(())
    }

    fn finish(self, builder: ColumnChunkMetaDataBuilder) -> Result<(Vec<u8>, ColumnChunkMetaData)> {
        let (bytes, has_dictionary) = (self.out.into_inner()?, self.dictionary_bytes > 0);
        let mut encodings = vec![Encoding::PLAIN, Encoding::RLE];
        encodings.extend(has_dictionary.then_some(Encoding::RLE_DICTIONARY));
        let codec =
            self.compressor.map_or(CompressionCodec::UNCOMPRESSED, |_| CompressionCodec::SNAPPY);
        let metadata = builder
            .set_encodings(encodings)
            .set_compression_codec(codec)
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size(self.uncompressed_bytes as i64)
            .set_dictionary_page_offset(has_dictionary.then_some(0))
            .set_data_page_offset(self.dictionary_bytes as i64)
            .build()?;
        Ok((bytes, metadata))
    }
}

/// Returns the start of the data page of `rows`: their definition levels, after the levels' size.
fn start_page<'a, T>(rows: &'a [T], is_present: impl Fn(&'a T) -> bool) -> Vec<u8> {
    let mut page = Vec::with_capacity(rows.len() * (size_of::<u64>() + 1));
    page.extend([0; 4]);
    push_bit_packed_header(&mut page, rows.len().div_ceil(8));
    page.extend(rows.chunks(8).map(|group| {
        group.iter().rev().fold(0, |bits, row| bits << 1 | u8::from(is_present(row)))
    }));
    let level_bytes = page.len() as u32 - 4;
    page[..4].copy_from_slice(&level_bytes.to_le_bytes());
    page
}

/// Appends the varint that starts a bit-packed run of `group_count` groups of eight values.
fn push_bit_packed_header(page: &mut Vec<u8>, group_count: usize) {
    let mut header = group_count << 1 | 1;
    while header >= 0x80 {
        page.push(header as u8 | 0x80);
        header >>= 7;
    }
    page.push(header as u8);
}

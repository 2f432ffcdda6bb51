//! Reads and decompresses the pages of a column chunk.

use std::fs::File;
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;
use parquet::basic::CompressionCodec;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;
use ruzstd::decoding::StreamingDecoder;

use super::input::ParquetInput;

/// The maximum decompressed size of a page. Most writers use 1 MiB, and DuckDB up to 100 MiB.
const MAX_PAGE_BYTES: usize = 256 << 20;

/// Appends the decompressed bytes of its first argument to its second.
type Decompressor = fn(&[u8], &mut Vec<u8>) -> io::Result<()>;

/// Returns the decompressor for `codec`, or `None` if it is not supported.
pub fn get_decompressor(codec: CompressionCodec) -> Option<Decompressor> {
    Some(match codec {
        CompressionCodec::UNCOMPRESSED => |bytes, page| read_page(bytes, page),
        CompressionCodec::GZIP => |bytes, page| read_page(MultiGzDecoder::new(bytes), page),
        CompressionCodec::ZSTD => |mut bytes, page| {
            while !bytes.is_empty() {
                read_page(StreamingDecoder::new(&mut bytes).map_err(io::Error::other)?, page)?;
            }
            Ok(())
        },
        CompressionCodec::SNAPPY => |bytes, page| {
            let (start, length) = (page.len(), snap::raw::decompress_len(bytes)?);
            check_page_size(length)?;
            page.resize(start + length, 0);
            Ok(snap::raw::Decoder::new().decompress(bytes, &mut page[start..]).map(drop)?)
        },
        _ => return None,
    })
}

fn read_page(decoder: impl Read, page: &mut Vec<u8>) -> io::Result<()> {
    decoder.take(MAX_PAGE_BYTES as u64 + 1).read_to_end(page)?;
    check_page_size(page.len())
}

fn check_page_size(byte_count: usize) -> io::Result<()> {
    if byte_count > MAX_PAGE_BYTES {
        let cause = format!("a page exceeds the limit of {} MiB", MAX_PAGE_BYTES >> 20);
        return Err(io::Error::other(cause));
    }
    Ok(())
}

/// The decompressed pages of a column chunk.
pub struct Pages {
    compressed_pages: SerializedPageReader<File>,
    decompress: Decompressor,
}

impl Pages {
    pub fn open(input: &ParquetInput, chunk: &ColumnChunkMetaData) -> Result<Self> {
        let decompress = get_decompressor(chunk.compression_codec())
            .expect("the codec was checked when the field was selected");
        // The crate returns the stored bytes of a chunk that is marked as uncompressed.
        let builder = chunk.clone().into_builder();
        let chunk = builder.set_compression_codec(CompressionCodec::UNCOMPRESSED).build()?;
        // Only a reader with a page index uses the row count.
        let compressed_pages = SerializedPageReader::new(input.file.clone(), &chunk, 0, None)?;
        Ok(Self { compressed_pages, decompress })
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.compressed_pages.get_next_page()? else { return Ok(None) };
        let (buffer, uncompressed_prefix_length) = match &mut page {
            Page::DataPageV2 { is_compressed: false, .. } => return Ok(Some(page)),
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                (buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
        };
        if let Some((prefix, compressed @ [_, ..])) =
            buffer.split_at_checked(uncompressed_prefix_length)
        {
            let mut bytes = prefix.to_vec();
            (self.decompress)(compressed, &mut bytes)?;
            *buffer = bytes.into();
        }
        // The decoder allocates a dictionary before it reads the values.
        if page.is_dictionary_page() && page.num_values() as usize > page.buffer().len().max(2) {
            return Err(ParquetError::General("a dictionary has more values than bytes".into()));
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.compressed_pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.compressed_pages.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

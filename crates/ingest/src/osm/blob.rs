//! The framing of a PBF file: a series of compressed blobs, each within the format's limits.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};

use flate2::read::ZlibDecoder;
use lz4_flex::block::DecompressError;
use osmpbfreader::fileformat::{Blob, BlobHeader};
use protobuf::{Message, UnknownValueRef};
use ruzstd::decoding::StreamingDecoder;

use super::scan::{classify_read_error, make_corrupt_error};
use crate::InputError;

const MAX_HEADER_BYTES: usize = 64 << 10;
const MAX_BLOB_BYTES: usize = 32 << 20;
// Fields of `Blob` that are newer than osmpbfreader's copy of the schema.
const LZ4_DATA: u32 = 6;
const ZSTD_DATA: u32 = 7;

/// A blob as stored in the file, before decompression.
pub struct Frame {
    /// `OSMHeader` or `OSMData`.
    pub kind: String,
    /// The byte offset at which the frame ends.
    pub end_offset: u64,
    blob: Vec<u8>,
}

/// An iterator over the frames of a file, which stops after the first error.
pub struct FrameReader {
    file: Option<BufReader<File>>,
    offset: u64,
}

impl FrameReader {
    pub fn new(file: File) -> Self {
        Self { file: Some(BufReader::new(file)), offset: 0 }
    }

    fn read_frame(&mut self, file: &mut impl Read) -> Result<Frame, InputError> {
        let mut read_bytes = |description: &str, len: usize, limit: usize| {
            if len > limit {
                let start = self.offset;
                return Err(make_corrupt_error(format!(
                    "the {description} at byte {start} is over {limit} bytes long"
                )));
            }
            let mut bytes = vec![0; len];
            file.read_exact(&mut bytes).map_err(|error| classify_read_error(&error))?;
            self.offset += len as u64;
            Ok(bytes)
        };
        let header_len =
            read_bytes("length", 4, 4)?.iter().fold(0, |len, &byte| len << 8 | usize::from(byte));
        let mut header =
            parse_message::<BlobHeader>(&read_bytes("blob header", header_len, MAX_HEADER_BYTES)?)?;
        let blob = read_bytes("blob", header.datasize() as usize, MAX_BLOB_BYTES)?;
        Ok(Frame { kind: header.take_type_(), end_offset: self.offset, blob })
    }
}

impl Iterator for FrameReader {
    type Item = Result<Frame, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut file = self.file.take()?;
        if file.fill_buf().is_ok_and(<[u8]>::is_empty) {
            return None;
        }
        let frame = self.read_frame(&mut file);
        self.file = frame.is_ok().then_some(file);
        Some(frame)
    }
}

impl Frame {
    /// Returns the decompressed protobuf message of the blob.
    pub fn decompress(&self) -> Result<Vec<u8>, InputError> {
        let mut blob = parse_message::<Blob>(&self.blob)?;
        if blob.has_raw() {
            return Ok(blob.take_raw());
        }
        let size = blob.raw_size.map(|size| size as usize);
        if size.is_some_and(|size| size > MAX_BLOB_BYTES) {
            return Err(make_too_large_error());
        }
        let get_unknown_field = |field_number| match blob.unknown_fields().get(field_number) {
            Some(UnknownValueRef::LengthDelimited(bytes)) => Some(bytes),
            _ => None,
        };
        let bytes = if blob.has_zlib_data() {
            read_bounded(ZlibDecoder::new(blob.zlib_data()), size)?
        } else if let Some(data) = get_unknown_field(ZSTD_DATA) {
            read_bounded(StreamingDecoder::new(data).map_err(make_corrupt_error)?, size)?
        } else if let Some(data) = get_unknown_field(LZ4_DATA) {
            decompress_lz4(data, size)?
        } else if blob.has_lzma_data() || blob.has_OBSOLETE_bzip2_data() {
            return Err(InputError::Unsupported("LZMA or bzip2 blobs".into()));
        } else {
            return Err(make_corrupt_error("a blob has no data"));
        };
        if size.is_some_and(|size| size != bytes.len()) {
            return Err(make_size_mismatch_error());
        }
        Ok(bytes)
    }
}

pub fn parse_message<M: Message>(bytes: &[u8]) -> Result<M, InputError> {
    M::parse_from_bytes(bytes)
        .map_err(|_| make_corrupt_error(format!("a {} does not decode", M::NAME)))
}

fn decompress_lz4(data: &[u8], size: Option<usize>) -> Result<Vec<u8>, InputError> {
    lz4_flex::block::decompress(data, size.unwrap_or(MAX_BLOB_BYTES)).map_err(|error| match error {
        DecompressError::OutputTooSmall { expected, .. } if expected > MAX_BLOB_BYTES => {
            make_too_large_error()
        }
        DecompressError::OutputTooSmall { .. } => make_size_mismatch_error(),
        _ => make_corrupt_error(error),
    })
}

/// Reads all of `decoder`, or fails beyond [`MAX_BLOB_BYTES`]. `size` is the declared decompressed
/// size in bytes.
fn read_bounded(decoder: impl Read, size: Option<usize>) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::with_capacity(size.unwrap_or(0) + 1);
    decoder.take(MAX_BLOB_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(make_corrupt_error)?;
    if bytes.len() > MAX_BLOB_BYTES { Err(make_too_large_error()) } else { Ok(bytes) }
}

fn make_size_mismatch_error() -> InputError {
    make_corrupt_error("a blob does not decompress to its declared size")
}

fn make_too_large_error() -> InputError {
    make_corrupt_error("a blob decompresses to more than the format's 32 MiB")
}

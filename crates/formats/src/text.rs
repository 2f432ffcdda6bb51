//! Opens a text file in UTF-8 or UTF-16, optionally compressed with gzip.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::decompress::decompress_with_limit;
use crate::io_error::{PATH_HINT, describe_io_error};
use crate::unsupported::{is_parquet, reject_unsupported_format};

/// The number of bytes at the start of a file that are inspected to detect its format and header.
pub const HEAD_BYTES: u64 = 1 << 16;

/// A text stream whose start can be inspected before it is read. It is opened only once, so it may
/// be a pipe.
pub struct TextInput {
    /// The first [`HEAD_BYTES`] of the text.
    pub head: Vec<u8>,
    rest: Box<dyn Read>,
}

impl TextInput {
    /// Opens `path` as [`open_text`] does. The error message gives the cause and a hint, which
    /// for an unsupported format is to save the file as `expected_formats`.
    pub fn open(path: &Path, expected_formats: &str) -> Result<Self, String> {
        let input = Self::open_unchecked(path)?;
        reject_unsupported_format(&input.head, expected_formats)?;
        Ok(input)
    }

    /// Like [`Self::open`], but accepts Parquet if that feature is enabled.
    pub fn open_table(path: &Path, expected_formats: &str) -> Result<Self, String> {
        let input = Self::open_unchecked(path)?;
        if !(cfg!(feature = "parquet") && is_parquet(&input.head)) {
            reject_unsupported_format(&input.head, expected_formats)?;
        }
        Ok(input)
    }

    fn open_unchecked(path: &Path) -> Result<Self, String> {
        let describe_error = |cause| describe_io_error(&cause, PATH_HINT);
        let (mut rest, mut head) = (Box::new(open_text(path).map_err(describe_error)?), Vec::new());
        rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(describe_error)?;
        Ok(Self { head, rest })
    }

    /// Returns a reader of the whole text.
    pub fn into_reader(self) -> impl Read {
        Cursor::new(self.head).chain(self.rest)
    }
}

/// Opens `path`, or standard input for `-`, and returns a reader of its text as UTF-8. Gzip input
/// is decompressed.
pub fn open_text(path: &Path) -> io::Result<impl Read + use<>> {
    decode_text(open_bytes(path)?, |compressed| {
        Box::new(decompress_with_limit(compressed, MultiGzDecoder::new))
    })
}

/// Like [`open_text`], for input that can validly have a very high compression ratio, such as a
/// uniform grid. The caller must limit the number of bytes read.
pub fn open_text_without_ratio_limit(path: &Path) -> io::Result<impl Read + use<>> {
    decode_text(open_bytes(path)?, |compressed| {
        Box::new(BufReader::new(MultiGzDecoder::new(compressed)))
    })
}

/// Returns `name` with a space for each character that a terminal would interpret or XML forbids.
pub fn replace_control_characters(name: &str) -> String {
    name.replace(
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

type ByteReader = Box<dyn BufRead>;

fn open_bytes(path: &Path) -> io::Result<ByteReader> {
    Ok(if path.as_os_str() == "-" {
        Box::new(io::stdin().lock())
    } else {
        Box::new(BufReader::new(File::open(path)?))
    })
}

/// Applies `decompress` if `reader` starts with the gzip magic number, and transcodes to UTF-8.
fn decode_text(
    mut reader: ByteReader,
    decompress: fn(ByteReader) -> ByteReader,
) -> io::Result<impl Read> {
    if reader.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        reader = decompress(reader);
    }
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader))
}

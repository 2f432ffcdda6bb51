//! Scanning OSM XML: decompression, encodings and syntax errors.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use bzip2::bufread::MultiBzDecoder;
use flate2::bufread::MultiGzDecoder;
use quick_xml::Reader;
use quick_xml::encoding::DecodingReader;
use quick_xml::errors::{Error, IllFormedError};
use quick_xml::events::Event;
use wayline_formats::decompress_with_limit;

use super::document::Document;
use super::objects::Sink;
use super::scan::{ProgressCallback, ScanError, classify_read_error, make_corrupt_error};
use crate::InputError;

/// The maximum size of a tag or text. Each is buffered whole, so an unmatched quote could otherwise
/// exhaust memory.
const MAX_EVENT_BYTES: u64 = 4 << 20;
/// The number of bytes to decompress when testing for a corrupt archive: well past the checksum of
/// the first bzip2 block.
const CHECKSUM_PROBE_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy)]
pub enum Compression {
    None,
    Gzip,
    Bzip2,
}

impl Compression {
    fn open_decoder(self, file: &File) -> Box<dyn BufRead + '_> {
        match self {
            Self::None => Box::new(BufReader::new(file)),
            Self::Gzip => Box::new(decompress_with_limit(file, MultiGzDecoder::new)),
            Self::Bzip2 => Box::new(decompress_with_limit(file, MultiBzDecoder::new)),
        }
    }
}

/// Passes the XML events of `file` to `document`.
pub fn scan_file<S: Sink>(
    mut file: &File,
    compression: Compression,
    document: &mut Document<S>,
    on_progress: ProgressCallback<'_>,
) -> Result<(), ScanError> {
    let result = parse_events(file, compression, document, on_progress);
    if let Err(ScanError::Input(InputError::UnknownFormat)) = result {
        // A corrupt archive yields garbage before its checksum fails, so read on to tell it from an
        // unknown format.
        file.rewind()?;
        io::copy(&mut compression.open_decoder(file).take(CHECKSUM_PROBE_BYTES), &mut io::sink())
            .map_err(|error| classify_read_error(&error))?;
    }
    result
}

fn parse_events<S: Sink>(
    mut file: &File,
    compression: Compression,
    document: &mut Document<S>,
    on_progress: ProgressCallback<'_>,
) -> Result<(), ScanError> {
    let mut reader =
        Reader::from_reader(DecodingReader::new(compression.open_decoder(file)).take(0));
    reader.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    for event_count in 0u64.. {
        if event_count % (1 << 16) == 0 {
            on_progress(file.stream_position()?).map_err(ScanError::Interrupted)?;
        }
        buffer.clear();
        reader.get_mut().set_limit(MAX_EVENT_BYTES);
        let event = reader.read_event_into(&mut buffer);
        let result = match event {
            _ if reader.get_ref().limit() == 0 && document.has_root => Err(make_corrupt_error(
                format!("a tag or a text is over {} MiB long", MAX_EVENT_BYTES >> 20),
            )),
            _ if reader.get_ref().limit() == 0 => Err(InputError::UnknownFormat),
            Ok(Event::Eof) => break,
            Ok(Event::Decl(declaration)) if event_count == 0 => {
                declaration
                    .encoder()
                    .into_iter()
                    .for_each(|encoding| reader.get_mut().get_mut().set_encoding(encoding));
                Ok(())
            }
            Ok(event) => document.handle_event(event),
            Err(Error::Io(error)) if document.has_root => Err(classify_read_error(&error)),
            Err(_) if !document.has_root => Err(InputError::UnknownFormat),
            Err(Error::Syntax(_) | Error::IllFormed(IllFormedError::MissingEndTag(_))) => {
                Err(InputError::Truncated)
            }
            Err(error) => Err(make_corrupt_error(error)),
        };
        result.map_err(|error| match error {
            InputError::Corrupt(cause) => make_corrupt_error(format!(
                "{cause}, near byte {} of the XML",
                reader.buffer_position()
            )),
            other => other,
        })?;
    }
    match document {
        Document { has_root: false, .. } => Err(InputError::UnknownFormat.into()),
        Document { depth: 1.., .. } => Err(InputError::Truncated.into()),
        _ => Ok(()),
    }
}

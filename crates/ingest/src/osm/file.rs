//! An OSM input file, and the detection of its format.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use wayline_formats::{HEAD_BYTES, reject_unsupported_format};

use super::block::ObjectCounts;
use super::document::Document;
use super::objects::{ObjectKind, Sink};
use super::scan::{ProgressCallback, ScanError};
use super::{pbf, xml};
use crate::{IngestError, InputError};

/// Writers that fill blocks by count put 4,000 (JOSM) or about 8,000 objects in each.
const MIN_FULL_BLOCK_OBJECTS: usize = 4_000;

/// An input file, which can be scanned any number of times.
pub struct OsmFile {
    pub path: PathBuf,
    /// The file size in bytes.
    pub size: u64,
    /// Whether the root element is `<osmChange>`. Set by the first scan.
    pub is_change_file: bool,
    /// The time of the data in seconds since the Unix epoch, if the file states it. Set by a scan.
    pub timestamp: Option<i64>,
    /// Whether this is the first input, which must be an extract and not a change file.
    is_first_input: bool,
    encoding: Encoding,
}

enum Encoding {
    Pbf(pbf::BlockIndex),
    Xml(xml::Compression),
}

impl OsmFile {
    /// Detects the format of `path` from its first bytes, because files are often misnamed.
    pub fn open(path: &Path, is_first_input: bool) -> Result<Self, IngestError> {
        let try_open = || {
            let metadata = fs::metadata(path)?;
            if !metadata.is_file() {
                return Err(InputError::NotAFile);
            }
            let mut head = Vec::new();
            File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
            reject_unsupported_format(&head, "OSM data, GeoJSON or CSV")
                .map_err(InputError::Invalid)?;
            let encoding = match head[..] {
                [] => return Err(InputError::Empty),
                _ if head.starts_with(&wayline_graph::file::MAGIC) => {
                    return Err(InputError::AlreadyBuilt);
                }
                // The length of a PBF's first blob header, which is under 64 KiB.
                [0] | [0, 0, ..] => Encoding::Pbf(pbf::BlockIndex::default()),
                [0x1f, 0x8b, ..] => Encoding::Xml(xml::Compression::Gzip),
                [b'B', b'Z', b'h', ..] => Encoding::Xml(xml::Compression::Bzip2),
                _ => Encoding::Xml(xml::Compression::None),
            };
            Ok(Self {
                path: path.into(),
                size: metadata.len(),
                is_change_file: false,
                timestamp: None,
                is_first_input,
                encoding,
            })
        };
        try_open().map_err(|cause| IngestError::Input { path: path.into(), cause })
    }

    /// Passes the file's objects to sinks made by `new_sink`: one for each PBF block, in parallel, or
    /// one for an XML file. Returns the sinks in file order.
    pub fn scan<S: Sink>(
        &mut self,
        new_sink: impl Fn() -> S + Sync,
        on_progress: ProgressCallback<'_>,
    ) -> Result<Vec<S>, IngestError> {
        let sinks =
            File::open(&self.path).map_err(ScanError::from).and_then(|file| {
                match &mut self.encoding {
                    Encoding::Pbf(block_index) => {
                        let sinks;
                        (sinks, self.timestamp) =
                            pbf::scan_file(file, block_index, new_sink, on_progress)?;
                        Ok(sinks)
                    }
                    Encoding::Xml(compression) => {
                        let mut document = Document::new(new_sink(), self.is_first_input);
                        xml::scan_file(&file, *compression, &mut document, on_progress)?;
                        (self.is_change_file, self.timestamp) =
                            (document.is_change_file, document.timestamp);
                        Ok(vec![document.sink])
                    }
                }
            });
        sinks.map_err(|error| match error {
            ScanError::Input(cause) => IngestError::Input { path: self.path.clone(), cause },
            ScanError::Interrupted(interrupted) => interrupted.into(),
        })
    }

    /// Returns whether this is a PBF file in which a scan found no object of `kind`.
    pub fn lacks_kind(&self, kind: ObjectKind) -> bool {
        matches!(&self.encoding, Encoding::Pbf(block_index) if !block_index.iter_blocks().any(|counts| counts.contains_any(&[kind])))
    }

    /// Returns whether this is a PBF file in which a scan found the last block full.
    pub fn ends_with_full_block(&self) -> bool {
        matches!(&self.encoding, Encoding::Pbf(block_index) if ends_with_full_block(block_index.iter_blocks()))
    }
}

/// Returns whether the last of `blocks` has as many objects as the first, which suggests that more
/// blocks followed.
fn ends_with_full_block(mut blocks: impl Iterator<Item = ObjectCounts>) -> bool {
    let first_and_last = blocks.next().zip(blocks.last());
    first_and_last.is_some_and(|(first, last)| {
        first.total() == last.total() && last.total() >= MIN_FULL_BLOCK_OBJECTS
    })
}

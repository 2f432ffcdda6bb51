//! Parallel scanning of the blocks of a PBF file.

use std::fs::File;

use osmpbfreader::osmformat::HeaderBlock;
use rayon::prelude::*;

use super::blob::{Frame, FrameReader, parse_message};
use super::block::{self, ObjectCounts};
use super::objects::{ObjectKind, Sink};
use super::scan::{ProgressCallback, ScanError};
use crate::InputError;

const SUPPORTED_FEATURES: &[&str] = &["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];

/// The object counts of each blob. The first scan fills them in, so that later scans decompress only
/// the blobs that they need.
#[derive(Default)]
pub struct BlockIndex(Vec<ObjectCounts>);

impl BlockIndex {
    /// Returns the counts of the non-empty blocks.
    pub fn iter_blocks(&self) -> impl Iterator<Item = ObjectCounts> {
        self.0.iter().copied().filter(|counts| counts.total() > 0)
    }
}

/// Passes each block of `file` to a new sink, updates `block_index`, and returns the sinks in file
/// order, with the timestamp in the header.
pub fn scan_file<S: Sink>(
    file: File,
    block_index: &mut BlockIndex,
    new_sink: impl Fn() -> S + Sync,
    on_progress: ProgressCallback<'_>,
) -> Result<(Vec<S>, Option<i64>), ScanError> {
    let mut frames = FrameReader::new(file);
    let timestamp = match frames.next().transpose()? {
        Some(frame) if frame.kind == "OSMHeader" => check_header(&frame)?,
        _ => return Err(InputError::UnknownFormat.into()),
    };

    let decode_frame = |(frame_index, frame): (usize, Result<Frame, InputError>)| {
        let frame = frame?;
        on_progress(frame.end_offset).map_err(ScanError::Interrupted)?;
        let mut counts = block_index.0.get(frame_index).copied();
        let mut sink = new_sink();
        if frame.kind == "OSMHeader" {
            // Extracts that were concatenated with `cat` have several headers.
            check_header(&frame)?;
        } else if frame.kind == "OSMData"
            && counts.is_none_or(|counts| counts.contains_any(S::KINDS))
        {
            let bytes = frame.decompress()?;
            if counts.insert(ObjectCounts::from_block(&bytes)?).contains_any(S::KINDS) {
                block::decode_block(&bytes, &mut sink)?;
            }
        }
        let counts = counts.unwrap_or_default();
        if !counts.contains_any(S::KINDS) && counts.contains_any(&[ObjectKind::Way]) {
            sink.skip_ways();
        }
        Ok((frame_index, counts, sink))
    };
    let mut blocks =
        frames.enumerate().par_bridge().map(decode_frame).collect::<Result<Vec<_>, ScanError>>()?;
    blocks.sort_unstable_by_key(|&(frame_index, ..)| frame_index);
    let sinks;
    (block_index.0, sinks) = blocks.into_iter().map(|(_, counts, sink)| (counts, sink)).unzip();
    Ok((sinks, timestamp))
}

/// Rejects a file that requires a feature outside [`SUPPORTED_FEATURES`]. Returns its timestamp.
fn check_header(frame: &Frame) -> Result<Option<i64>, InputError> {
    let header: HeaderBlock = parse_message(&frame.decompress()?)?;
    match header.required_features.iter().find(|name| !SUPPORTED_FEATURES.contains(&name.as_str()))
    {
        None => Ok(header.osmosis_replication_timestamp.filter(|&seconds| seconds > 0)),
        Some(name) if name == "HistoricalInformation" => Err(InputError::History),
        Some(name) => Err(InputError::Unsupported(format!("the PBF feature {name:?}"))),
    }
}

//! Detection of a PBF file that is truncated at a block boundary. The format has no end marker.
//!
//! Two indications are required, because a complete file may show either one: the file ends where a
//! writer would normally continue, and it has *orphan* nodes. Those are untagged nodes that no way
//! references, which implies that their ways were lost.

use rustc_hash::FxHashSet;

use super::file::OsmFile;
use super::objects::{Node, ObjectKind, Sink, Way};
use super::scan::ProgressCallback;
use crate::{IngestError, InputError};

/// A file below this size in bytes has all its nodes checked. A larger one has a sample of about as
/// many checked.
const SAMPLED_BYTES: u64 = 16 << 20;

/// Rejects any of `files` that has lost ways to truncation. All must have been scanned. Only a file
/// with a suspicious ending is read again.
pub fn check_files(
    files: &mut [OsmFile],
    on_progress: ProgressCallback<'_>,
) -> Result<(), IngestError> {
    // If no input has ways, `IngestError::NoRoads` reports that instead.
    if files.iter().all(|file| file.lacks_kind(ObjectKind::Way)) {
        return Ok(());
    }
    for file_index in 0..files.len() {
        let file = &files[file_index];
        let (evidence, max_orphan_fraction) = if file.lacks_kind(ObjectKind::Way) {
            // The file may hold only the nodes for another file's ways.
            if files.iter().any(|other| other.lacks_kind(ObjectKind::Node)) {
                continue;
            }
            ("it has no ways, and the other inputs leave most of its nodes unused", 0.5)
        } else if file.lacks_kind(ObjectKind::Relation) && file.ends_with_full_block() {
            ("it ends with a full block, has no relations, and has nodes that no way uses", 0.0)
        } else {
            continue;
        };
        if compute_orphan_fraction(files, file_index, on_progress)? > max_orphan_fraction {
            let (path, cause) =
                (files[file_index].path.clone(), InputError::LikelyTruncated(evidence));
            return Err(IngestError::Input { path, cause });
        }
    }
    Ok(())
}

/// Returns the fraction of sampled untagged nodes of `files[file_index]` that no way of any file
/// references.
fn compute_orphan_fraction(
    files: &mut [OsmFile],
    file_index: usize,
    on_progress: ProgressCallback<'_>,
) -> Result<f64, IngestError> {
    let stride = (files[file_index].size / SAMPLED_BYTES) as i64 + 1;
    let samples =
        files[file_index].scan(|| UntaggedNodeSink { stride, ids: Vec::new() }, on_progress)?;
    let mut orphan_nodes = FxHashSet::from_iter(samples.into_iter().flat_map(|sample| sample.ids));
    let sample_size = orphan_nodes.len();
    for file in files {
        let sinks = file.scan(
            || ReferencedNodeSink { candidates: &orphan_nodes, ids: Vec::new() },
            on_progress,
        )?;
        for id in Vec::from_iter(sinks.into_iter().flat_map(|sink| sink.ids)) {
            orphan_nodes.remove(&id);
        }
    }
    Ok(orphan_nodes.len() as f64 / sample_size.max(1) as f64)
}

/// Collects the ids of untagged nodes that are multiples of `stride`.
struct UntaggedNodeSink {
    stride: i64,
    ids: Vec<i64>,
}

impl Sink for UntaggedNodeSink {
    const KINDS: &'static [ObjectKind] = &[ObjectKind::Node];

    fn visit_node(&mut self, node: Node<'_>) {
        self.ids.extend((node.tags.is_empty() && node.id % self.stride == 0).then_some(node.id));
    }
}

/// Collects the ids in `candidates` that a way references.
struct ReferencedNodeSink<'a> {
    candidates: &'a FxHashSet<i64>,
    ids: Vec<i64>,
}

impl Sink for ReferencedNodeSink<'_> {
    const KINDS: &'static [ObjectKind] = &[ObjectKind::Way];

    fn visit_way(&mut self, way: Way<'_>) {
        self.ids.extend(way.nodes.iter().filter(|id| self.candidates.contains(id)));
    }
}

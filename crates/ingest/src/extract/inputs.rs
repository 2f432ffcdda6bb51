//! Scanning all OSM inputs of a build in order, with progress reports.

use wayline_graph::{Monitor, Stage};

use crate::osm::{OsmFile, Sink, truncation};
use crate::{IngestError, Report};

/// The OSM input files of a build, in input order.
pub struct Inputs<'a> {
    pub files: Vec<OsmFile>,
    pub monitor: &'a Monitor,
}

impl Inputs<'_> {
    /// Scans every file, and returns the sinks in input order, each with the index of its file.
    pub fn scan<S: Sink>(
        &mut self,
        stage: Stage,
        new_sink: impl Fn() -> S + Sync,
    ) -> Result<Vec<(usize, S)>, IngestError> {
        let total_bytes: u64 = self.files.iter().map(|file| file.size).sum();
        let (mut sinks, mut completed_bytes) = (Vec::new(), 0);
        for (file_index, file) in self.files.iter_mut().enumerate() {
            let on_progress = |bytes| {
                self.monitor.report_progress(
                    stage,
                    (completed_bytes + bytes) as usize,
                    total_bytes as usize,
                )
            };
            sinks.extend(
                file.scan(&new_sink, &on_progress)?.into_iter().map(|sink| (file_index, sink)),
            );
            completed_bytes += file.size;
        }
        Ok(sinks)
    }

    /// Rejects a truncated file, and lists possibly truncated files in `report`. Call it after a
    /// scan. `has_relations` has one entry for each file.
    pub fn check_truncation(
        &mut self,
        has_relations: &[bool],
        report: &mut Report,
    ) -> Result<(), IngestError> {
        for (file, has_relations) in self.files.iter().zip(has_relations) {
            let clone_path = || file.path.clone();
            let lacks_relations = !has_relations && !file.is_change_file;
            report.inputs_without_relations.extend(lacks_relations.then(clone_path));
            report.inputs_ending_full.extend(file.ends_with_full_block().then(clone_path));
        }
        truncation::check_files(&mut self.files, &|_| self.monitor.interrupt.check())
    }

    /// Returns the error for an `id` that two files use for different objects of one `kind`.
    pub fn make_id_conflict_error(
        &self,
        kind: &'static str,
        id: i64,
        file_indices: [usize; 2],
    ) -> IngestError {
        IngestError::IdConflict {
            inputs: file_indices.map(|file_index| self.files[file_index].path.clone()).into(),
            kind,
            id,
        }
    }
}

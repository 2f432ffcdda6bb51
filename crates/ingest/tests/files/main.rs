//! Tests that generate small input files in every format, and read them into networks.

mod errors;
mod fixtures;
mod formats;
mod lines;
mod merging;
mod pbf;
mod restrictions;
mod truncation;
mod way_splitting;

use std::io::Write;

use wayline_costing::Profile;
use wayline_graph::{Monitor, Network};
use wayline_ingest::{IngestError, Report, Settings, read_osm};

type ReadResult = Result<(Network<'static>, Report), IngestError>;

/// Writes `files` under names without an extension, and reads them with [`read_osm`].
fn read_files(profile: Profile, files: &[impl AsRef<[u8]>]) -> ReadResult {
    let directory = tempfile::tempdir().unwrap();
    let paths: Vec<_> =
        (0..files.len()).map(|index| directory.path().join(format!("input{index}"))).collect();
    for (path, bytes) in paths.iter().zip(files) {
        std::fs::write(path, bytes).unwrap();
    }
    read_osm(&paths, &Settings { profile, ..Settings::default() }, &Monitor::default())
}

fn compress_gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn compress_bzip2(text: &str) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

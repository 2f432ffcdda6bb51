//! Pins the names and numbers that map files store, so that a refactoring cannot change the format.
//!
//! A failure here means that released maps would be misread. Restore the stored value, or raise
//! `FORMAT_VERSION` (`Index::VERSION` for the `index.` sections).

mod encoding;
mod sections;

use std::path::{Path, PathBuf};

use wayline_graph::Map;
use wayline_graph::file::{self, Checksums, MapFile};

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("fixtures/v1/{name}.wayline"))
}

fn open_fixture(name: &str) -> MapFile {
    MapFile::open(&get_fixture_path(name), Checksums::Verify).unwrap()
}

fn serialize_map(map: &Map<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    file::write_map(map, &mut bytes).unwrap();
    bytes
}

/// Returns each section's name and content. It follows `docs/file-format.md`, and shares no code
/// with the reader under test.
fn parse_sections(file: &[u8]) -> Vec<(&str, &[u8])> {
    let section_count = u32::from_le_bytes(file[24..28].try_into().unwrap()) as usize;
    let mut offset = 64 * (1 + section_count);
    let mut sections = Vec::new();
    for entry in file[64..offset].chunks(64) {
        let name = str::from_utf8(&entry[..52]).unwrap().trim_end_matches('\0');
        let length = u64::from_le_bytes(entry[56..].try_into().unwrap()) as usize;
        sections.push((name, &file[offset..offset + length]));
        offset += length.next_multiple_of(64);
    }
    sections
}

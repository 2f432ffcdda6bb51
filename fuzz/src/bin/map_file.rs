//! Opening a `.wayline` file: its header, its table and its metadata.

#![no_main]

use wayline_fuzz::{check_error_message, with_temp_file};
use wayline_graph::file::{Checksums, MapFile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for bytes in [bytes].into_iter().chain(repair_header(bytes).as_deref()) {
        with_temp_file(bytes, "", |path| {
            check_error_message(MapFile::open(path, Checksums::Verify));
            check_error_message(MapFile::open(path, Checksums::Skip));
        });
    }
});

/// Returns `bytes` with a valid length and checksum in the header, which a fuzzer cannot guess.
fn repair_header(bytes: &[u8]) -> Option<Vec<u8>> {
    let section_count = u32::from_le_bytes(*bytes.get(24..)?.first_chunk()?) as usize;
    let mut file = bytes.to_vec();
    file[16..24].copy_from_slice(&(bytes.len() as u64).to_le_bytes());
    let checksum = crc32fast::hash(file.get(16..64 * (1 + section_count))?);
    file[12..16].copy_from_slice(&checksum.to_le_bytes());
    Some(file)
}

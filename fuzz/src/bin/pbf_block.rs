//! One uncompressed PBF block, in a valid frame.

#![no_main]

use wayline_fuzz::{ingest_bytes, select_profile};

libfuzzer_sys::fuzz_target!(|block: &[u8]| {
    let file = [encode_frame("OSMHeader", &[]), encode_frame("OSMData", block)].concat();
    ingest_bytes(&file, ".pbf", select_profile(block));
});

fn encode_frame(blob_type: &str, message: &[u8]) -> Vec<u8> {
    let blob = [&[0x0a], &encode_length(message)[..], message].concat();
    let header =
        [&[0x0a, blob_type.len() as u8], blob_type.as_bytes(), &[0x18], &encode_length(&blob)]
            .concat();
    [&(header.len() as u32).to_be_bytes()[..], &header, &blob].concat()
}

/// Encodes the length of `bytes` as a varint, padded to three bytes.
fn encode_length(bytes: &[u8]) -> [u8; 3] {
    [bytes.len() as u8 | 0x80, (bytes.len() >> 7) as u8 | 0x80, (bytes.len() >> 14) as u8]
}

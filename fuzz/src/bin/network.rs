//! CSV edge lists and GeoJSON lines.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wayline_fuzz::ingest_bytes(
    bytes,
    ".csv",
    Default::default()
));

//! DIMACS graphs.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| wayline_fuzz::ingest_bytes(
    bytes,
    ".gr",
    Default::default()
));

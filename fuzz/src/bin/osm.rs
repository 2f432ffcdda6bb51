//! Whole OSM files: XML, or PBF with its framing and compression.

#![no_main]

use wayline_fuzz::{ingest_bytes, select_profile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| ingest_bytes(bytes, ".osm", select_profile(bytes)));

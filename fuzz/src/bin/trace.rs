//! Traces, as GPX, GeoJSON and CSV.

#![no_main]

use wayline_fuzz::{check_error_message, with_temp_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_error_message(with_temp_file(bytes, "", |path| {
        wayline_formats::trace::read_trace(path, 1_000)
    }));
});

//! A GeoTIFF elevation model.

#![no_main]

use wayline_fuzz::{check_error_message, elevation::sample_rasters, with_temp_file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_error_message(with_temp_file(bytes, ".tif", sample_rasters));
});

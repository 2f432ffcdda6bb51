//! An OSM change file, after a small extract.

#![no_main]

use std::sync::LazyLock;

use wayline_fuzz::{check_error_message, select_profile, town, with_temp_file};
use wayline_graph::Monitor;
use wayline_ingest::{Settings, read_network};

static EXTRACT: LazyLock<String> =
    LazyLock::new(|| town::create_extract("<tag k='restriction' v='no_left_turn'/>"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let settings = Settings { profile: select_profile(bytes), ..Settings::default() };
    with_temp_file(EXTRACT.as_bytes(), ".osm", |extract_path| {
        with_temp_file(bytes, ".osc", |change_path| {
            let paths = [extract_path.into(), change_path.into()];
            check_error_message(read_network(&paths, &settings, &Monitor::default()));
        });
    });
});

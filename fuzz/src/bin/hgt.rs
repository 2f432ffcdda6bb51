//! SRTM tiles: a zip archive of them, or else a pattern of cells under a small map.

#![no_main]

use wayline::{BuildOptions, RouteOptions, Router};
use wayline_fuzz::elevation::sample_rasters;
use wayline_fuzz::{check_error_message, select_profile, town, with_temp_file};

/// The size of a tile at 3 arc-seconds.
const TILE_BYTES: usize = 2 * 1_201 * 1_201;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"PK") {
        check_error_message(with_temp_file(bytes, ".zip", sample_rasters));
    } else if !bytes.is_empty() {
        build_on_pattern(bytes);
    }
});

/// Builds the map on a tile that repeats `pattern`, because a file of any other size is rejected.
fn build_on_pattern(pattern: &[u8]) {
    let directory = tempfile::tempdir().unwrap();
    let tile = pattern.repeat(TILE_BYTES.div_ceil(pattern.len()));
    std::fs::write(directory.path().join("N52E013.hgt"), &tile[..TILE_BYTES]).unwrap();
    let options =
        BuildOptions::default().profile(select_profile(pattern)).elevation(directory.path());
    let result = with_temp_file(town::create_extract("").as_bytes(), ".osm", |path| {
        Router::build([path], &options)
    });
    check_error_message(result.map(|it| town::check_routes(&it, &RouteOptions::default())));
}

//! Grids: Moving AI maps, ESRI rasters, matrices and images.

#![no_main]

use wayline_formats::raster::{self, CellValues, Raster};
use wayline_fuzz::{check_error_message, with_temp_file};

const MAX_CELLS: usize = 1 << 16;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let result = with_temp_file(bytes, "", |path| raster::read_raster(path, MAX_CELLS));
    check_error_message(result.map(|Raster { width, height, values }| {
        let cell_count = match values {
            CellValues::Walls(walls) => walls.len(),
            CellValues::Numbers { numbers, .. } => numbers.len(),
        };
        assert!(cell_count == width * height && (1..=MAX_CELLS).contains(&cell_count));
    }));
});

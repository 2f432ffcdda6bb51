//! Reads and samples an elevation file.

use std::path::Path;

use wayline::LonLat;
use wayline_formats::elevation::{Bounds, read_raster_headers};

/// The sampled fractions of a raster's width and height, which include its borders.
const FRACTIONS: [f64; 5] = [0.0, 0.1, 0.5, 0.9, 1.0];

/// Samples each raster in the file at `path`, and checks that the elevations are finite.
pub fn sample_rasters(path: &Path) -> Result<(), String> {
    for raster in read_raster_headers(path)? {
        let (Bounds([west, south, east, north]), mut sampler) = (raster.bounds, raster.open()?);
        for (x, y) in FRACTIONS.into_iter().flat_map(|x| FRACTIONS.map(|y| (x, y))) {
            let position = LonLat::new(west + x * (east - west), south + y * (north - south));
            let sample = sampler.sample(position)?;
            assert!(sample.is_none_or(|it| it.elevation_m.is_finite()), "{sample:?}");
        }
    }
    Ok(())
}

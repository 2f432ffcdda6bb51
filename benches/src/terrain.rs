//! Synthetic SRTM tiles, for an extract that has no elevation model.

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

/// The cells along one side of a tile, at 1 arc-second.
const SIDE: usize = 3_601;

/// Writes the tiles that cover `bbox` to `directory`: hills of up to 200 m, with noise of 2 m.
pub fn write_tiles([west, south, east, north]: [f64; 4], directory: &Path) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    let list_waves = |degree: i32, sign: f64| {
        let degrees =
            (0..SIDE).map(|index| f64::from(degree) + sign * index as f64 / (SIDE - 1) as f64);
        Vec::from_iter(
            degrees.map(|angle| ((angle * 40.0).sin() * 2.0 + (angle * 230.0).sin()) / 3.0),
        )
    };
    for lat in south.floor() as i32..=north.floor() as i32 {
        for lon in west.floor() as i32..=east.floor() as i32 {
            let (columns, mut bytes) = (list_waves(lon, 1.0), Vec::with_capacity(2 * SIDE * SIDE));
            for row in list_waves(lat + 1, -1.0) {
                let compute_cell =
                    |column: &f64| (100.0 + 100.0 * row * column) as i16 + rng.i16(-2..=2);
                bytes.extend(columns.iter().map(compute_cell).flat_map(i16::to_be_bytes));
            }
            let hemispheres = [if lat < 0 { 'S' } else { 'N' }, if lon < 0 { 'W' } else { 'E' }];
            let name =
                format!("{}{:02}{}{:03}.hgt", hemispheres[0], lat.abs(), hemispheres[1], lon.abs());
            std::fs::write(directory.join(name), bytes)?;
        }
    }
    Ok(())
}

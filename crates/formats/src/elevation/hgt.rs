//! SRTM tiles: a square of big-endian 16-bit metres that spans one degree, with rows from north to south.

use std::io::Read;
use std::path::Path;

use super::grid::{Bounds, Grid};
use super::sampler::{Cells, Sampler};
use super::{DOWNLOAD_HINT, describe_corruption};

/// The cells along one side, at 3 and at 1 arc-second.
const SIDES: [usize; 2] = [1_201, 3_601];

/// Returns the bounds that the name of a tile gives, such as `N42E001.hgt` for 42° N and 1° E.
pub fn parse_bounds(path: &Path) -> Result<Bounds, String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let parse_axis = |text: Option<&str>, [positive, negative]: [char; 2]| {
        let (digits, sign) = text?
            .strip_prefix(positive)
            .zip(Some(1.0))
            .or(text?.strip_prefix(negative).zip(Some(-1.0)))?;
        Some(sign * f64::from(digits.parse::<u8>().ok()?))
    };
    let corner = parse_axis(name.get(3..7), ['E', 'W']).zip(parse_axis(name.get(..3), ['N', 'S']));
    corner.map(|(west, south)| Bounds([west, south, west + 1.0, south + 1.0])).ok_or_else(|| {
        "the name of an SRTM tile must start with its south-west corner; rename it, as in N42E001.hgt".into()
    })
}

pub fn read(reader: impl Read, Bounds([west, _, _, north]): Bounds) -> Result<Sampler, String> {
    let max_bytes = 2 * SIDES[1] * SIDES[1];
    let mut bytes = Vec::with_capacity(max_bytes + 1);
    reader.take(max_bytes as u64 + 1).read_to_end(&mut bytes).map_err(describe_corruption)?;
    let side = SIDES.into_iter().find(|side| 2 * side * side == bytes.len()).ok_or_else(|| {
        format!(
            "its size is not that of 1201 x 1201 or 3601 x 3601 cells of two bytes; {DOWNLOAD_HINT}"
        )
    })?;
    let step = 1.0 / (side - 1) as f64;
    let grid = Grid { origin: [west, north], step: [step, -step], size: [side; 2] };
    Ok(Sampler::new(grid, Cells::Hgt(bytes)))
}

//! Parses coordinates in command-line arguments.

use anyhow::{Context, anyhow};
use wayline::LonLat;

/// Parses `LON,LAT` in degrees. The library validates the ranges.
pub fn parse_lon_lat(text: &str) -> anyhow::Result<LonLat> {
    let create_error =
        || anyhow!("expected LON,LAT in degrees, with decimal points, such as 24.94,60.17");
    let (lon, lat) = text.split_once(',').with_context(create_error)?;
    let parse_degrees = |number: &str| number.trim().parse().map_err(|_| create_error());
    Ok(LonLat::new(parse_degrees(lon)?, parse_degrees(lat)?))
}

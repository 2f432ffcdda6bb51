//! Lines, as GeoJSON or as polylines.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use wayline::LonLat;

use super::json::{Array, round_to_integer, to_json_position};
use crate::request::Geometries;

/// A line of one or more positions, and the encoding to serialise it in.
pub struct Line<'a>(pub &'a [LonLat], pub Geometries);

impl Serialize for Line<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(line, encoding) = self;
        // A line has at least two positions, so a single one is repeated.
        let positions = line.iter().chain(line.first().filter(|_| line.len() == 1)).copied();
        let decimals = match encoding {
            Geometries::Polyline => 5,
            Geometries::Polyline6 => 6,
            Geometries::GeoJson => {
                let mut object = serializer.serialize_map(None)?;
                object.serialize_entry("type", "LineString")?;
                object.serialize_entry("coordinates", &Array(positions.map(to_json_position)))?;
                return object.end();
            }
        };
        serializer.serialize_str(&encode_polyline(positions, 10f64.powi(decimals)))
    }
}

/// Encodes a Google polyline. The `polyline` crate is slower than the search for a long route.
fn encode_polyline(positions: impl Iterator<Item = LonLat>, scale: f64) -> String {
    let (mut text, mut previous) = (Vec::with_capacity(4 * positions.size_hint().0 + 32), [0; 2]);
    for LonLat { lon, lat } in positions {
        for (degrees, previous) in [lat, lon].into_iter().zip(&mut previous) {
            let units = round_to_integer(degrees * scale);
            let delta = units - std::mem::replace(previous, units);
            let zigzag = (delta << 1 ^ delta >> 63) as u64;
            // Encode all 5-bit groups at once, because a variable-length loop causes branch
            // mispredictions.
            let group_count = (zigzag | 1).ilog2() as usize / 5 + 1;
            let groups = (0..6)
                .fold(0, |packed, group| packed | (zigzag >> (5 * group) & 31) << (8 * group));
            let continuation_bits = 0x2020_2020_2020u64 >> (8 * (7 - group_count));
            let end = text.len() + group_count;
            text.extend_from_slice(
                &((groups | continuation_bits) + 0x3f3f_3f3f_3f3f).to_le_bytes(),
            );
            text.truncate(end);
        }
    }
    String::from_utf8(text).expect("a polyline is ASCII")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_encoded_as_the_polyline_crate_encodes_them() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut degrees =
            |limit: f64| limit * (2.0 * rng.f64() - 1.0) / f64::from(1 << rng.u8(..30));
        let mut line =
            Vec::from_iter((0..5000).map(|_| LonLat::new(degrees(180.0), degrees(90.0))));
        line.extend([LonLat::new(-180.0, -90.0), LonLat::new(180.0, 90.0)]);
        for decimals in [5, 6] {
            let expected = polyline::encode_coordinates(
                line.iter().map(|&position| position.into()),
                decimals,
            );
            assert_eq!(
                encode_polyline(line.iter().copied(), 10f64.powi(decimals as i32)),
                expected.unwrap()
            );
        }
    }
}

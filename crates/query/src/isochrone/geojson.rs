//! Serialises isochrones as GeoJSON. They can have millions of coordinates, so no JSON value tree is
//! built.

use std::io;

use geo::{LineString, Polygon};
use wayline_graph::{Coord, LonLat};

use super::limit::Unit;
use super::result::{Contour, Isochrones, Shape};

impl Isochrones {
    /// Returns a GeoJSON `FeatureCollection`: a `MultiPolygon` per limit, or a `LineString` per road
    /// with its `way_id`. Each feature has its limit as `minutes` and `duration_s`, as `distance_m`,
    /// or as `cost`.
    pub fn to_geojson(&self) -> String {
        let mut json = Vec::new();
        self.write_geojson(&mut json).expect("writing to a Vec does not fail");
        String::from_utf8(json).expect("the JSON is ASCII")
    }

    /// Writes [`Self::to_geojson`] to `writer`, one feature at a time.
    pub fn write_geojson(&self, mut writer: impl io::Write) -> io::Result<()> {
        writer.write_all(br#"{"type":"FeatureCollection","features":["#)?;
        let mut separator = "";
        self.for_each_geojson_feature("", |feature| {
            write!(writer, "{}{feature}", std::mem::replace(&mut separator, ","))
        })?;
        writer.write_all(b"]}")
    }

    /// Calls `visit` with each feature of [`Self::to_geojson`], and stops at its first error. `extra_properties`
    /// is JSON that precedes a feature's own properties, such as `"id":7,`.
    pub fn for_each_geojson_feature<E>(
        &self,
        extra_properties: &str,
        mut visit: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut buffer = String::new();
        let mut write_feature =
            |properties: &str, geometry_type: &str, write_coordinates: &dyn Fn(&mut String)| {
                buffer.clear();
                buffer.extend([
                    r#"{"type":"Feature","properties":{"#,
                    extra_properties,
                    properties,
                ]);
                buffer.extend([r#"},"geometry":{"type":""#, geometry_type, r#"","coordinates":"#]);
                write_coordinates(&mut buffer);
                buffer.push_str("}}");
                visit(&buffer)
            };
        for Contour { limit, shape } in &self.contours {
            let properties = match self.unit {
                Unit::Seconds => format!(r#""minutes":{:?},"duration_s":{limit:?}"#, limit / 60.0),
                Unit::Metres => format!(r#""distance_m":{limit:?}"#),
                Unit::Weight => format!(r#""cost":{limit:?}"#),
            };
            match shape {
                Shape::Polygons(polygons) => {
                    write_feature(&properties, "MultiPolygon", &|output| {
                        write_array(output, polygons, write_polygon)
                    })?
                }
                Shape::Roads(roads) => roads.iter().try_for_each(|road| {
                    let properties = format!(r#"{properties},"way_id":{}"#, road.way_id);
                    write_feature(&properties, "LineString", &|output| {
                        write_array(output, road.line.iter().copied(), write_position)
                    })
                })?,
            }
        }
        Ok(())
    }
}

fn write_polygon(output: &mut String, polygon: &Polygon) {
    let write_ring = |output: &mut String, ring: &LineString| {
        write_array(output, ring.points().map(LonLat::from), write_position)
    };
    write_array(output, [polygon.exterior()].into_iter().chain(polygon.interiors()), write_ring);
}

fn write_position(output: &mut String, position: LonLat) {
    let Coord { lon, lat } = Coord::from_degrees(position);
    write_array(output, [lon, lat], write_degrees);
}

/// Writes `units` of a [`Coord`] as exact decimal degrees, which is much faster than formatting a
/// float.
fn write_degrees(output: &mut String, units: i32) {
    let (mut text, mut remaining) = (*b"000.0000000", units.unsigned_abs());
    for digit in text.iter_mut().rev().filter(|byte| **byte != b'.') {
        (*digit, remaining) = (b'0' + (remaining % 10) as u8, remaining / 10);
    }
    let start = text[..2].iter().take_while(|&&digit| digit == b'0').count();
    let end = text.len() - text[5..].iter().rev().take_while(|&&digit| digit == b'0').count();
    output.extend((units < 0).then_some('-'));
    output.push_str(str::from_utf8(&text[start..end]).expect("digits are ASCII"));
}

fn write_array<T>(
    output: &mut String,
    items: impl IntoIterator<Item = T>,
    write_item: impl Fn(&mut String, T),
) {
    output.push('[');
    for item in items {
        write_separator(output);
        write_item(output, item);
    }
    output.push(']');
}

fn write_separator(output: &mut String) {
    if !output.ends_with('[') {
        output.push(',');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_degrees_parse_to_the_same_value() {
        let mut rng = fastrand::Rng::with_seed(0);
        let random = (0..1000).map(|_| rng.i32(-Coord::MAX_LON..=Coord::MAX_LON) >> rng.u8(..31));
        for lon in random.chain([0, -1, 100_000_000, -Coord::MAX_LON]) {
            let mut text = String::new();
            write_degrees(&mut text, lon);
            assert_eq!(text.parse(), Ok(Coord { lon, lat: 0 }.to_degrees().lon), "{text}");
        }
    }
}

//! Streams isochrones as GeoParquet.

use std::io::{self, Write};
use std::mem;
use std::sync::Arc;

use geo::Coord;
use wayline_formats::parquet::{
    Ids, ParquetWriter, Values, encode_line_string, encode_multi_polygon,
};

use super::convert_ids;
use crate::StopList;
use crate::isochrone::{Isochrones, Shape, Unit};

/// The size of the geometries at which a row group ends.
const ROW_GROUP_BYTES: usize = 16 << 20;

/// Writes a GeoParquet row for each feature of [`Isochrones::to_geojson`], with the same properties.
pub struct IsochroneWriter<'a> {
    writer: ParquetWriter<'a>,
    features: FeatureBuffer,
}

impl<'a> IsochroneWriter<'a> {
    /// Starts a file for isochrones with the unit and the kind of shape of `example`, which is not
    /// written. With `points`, each row has the `id` of its point.
    pub fn new(
        out: &'a mut dyn Write,
        example: &Isochrones,
        points: Option<&StopList>,
    ) -> io::Result<Self> {
        let mut features = FeatureBuffer {
            ids: points.map(convert_ids),
            unit: example.unit,
            has_roads: example
                .contours
                .iter()
                .any(|contour| matches!(contour.shape, Shape::Roads(_))),
            rows: Vec::new(),
            byte_count: 0,
        };
        let (names, columns) = features.take_columns();
        Ok(Self { writer: ParquetWriter::new(out, &names, &columns)?, features })
    }

    /// Writes the `isochrones` of the point at `point_index`, which is unused without points.
    pub fn write(&mut self, point_index: usize, isochrones: &Isochrones) -> io::Result<()> {
        for contour in &isochrones.contours {
            let mut push_feature = |way_id, wkb: Vec<u8>| {
                self.features.byte_count += wkb.len();
                self.features.rows.push(Feature { point_index, limit: contour.limit, way_id, wkb });
            };
            match &contour.shape {
                Shape::Polygons(polygons) => push_feature(None, encode_multi_polygon(polygons)),
                Shape::Roads(roads) => roads.iter().for_each(|road| {
                    let line = road.line.iter().map(|point| Coord { x: point.lon, y: point.lat });
                    push_feature(Some(road.way_id), encode_line_string(line));
                }),
            }
            if self.features.byte_count >= ROW_GROUP_BYTES {
                self.writer.write_row_group(&self.features.take_columns().1)?;
            }
        }
        Ok(())
    }

    /// Writes the remaining rows and the footer.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.write_row_group(&self.features.take_columns().1)?;
        self.writer.finish()
    }
}

struct Feature {
    point_index: usize,
    limit: f64,
    way_id: Option<i64>,
    wkb: Vec<u8>,
}

/// The features of a row group.
struct FeatureBuffer {
    ids: Option<Arc<Ids>>,
    unit: Unit,
    has_roads: bool,
    rows: Vec<Feature>,
    byte_count: usize,
}

impl FeatureBuffer {
    /// Returns the names and the values of the columns.
    fn take_columns(&mut self) -> (Vec<&'static str>, Vec<Values>) {
        let (rows, mut columns) = (mem::take(&mut self.rows), Vec::new());
        self.byte_count = 0;
        if let Some(ids) = &self.ids {
            let indices = rows.iter().map(|row| row.point_index as u32);
            columns.push(("id", Values::Ids(ids.clone(), indices.collect())));
        }
        let names_and_divisors: &[_] = match self.unit {
            Unit::Seconds => &[("minutes", 60.0), ("duration_s", 1.0)],
            Unit::Metres => &[("distance_m", 1.0)],
            _ => &[("cost", 1.0)],
        };
        for &(name, divisor) in names_and_divisors {
            columns
                .push((name, Values::Floats(rows.iter().map(|row| row.limit / divisor).collect())));
        }
        if self.has_roads {
            columns.push(("way_id", Values::Integers(rows.iter().map(|row| row.way_id).collect())));
        }
        let geometry_type = if self.has_roads { "LineString" } else { "MultiPolygon" };
        let geometries = rows.into_iter().map(|row| row.wkb).collect();
        columns.push(("geometry", Values::Geometries(geometry_type, geometries)));
        columns.into_iter().unzip()
    }
}

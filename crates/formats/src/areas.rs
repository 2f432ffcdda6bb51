//! Reads polygons from GeoJSON.

use std::io::Read;
use std::path::{Path, PathBuf};

use geo::Polygon;
use geojson::{GeoJson, GeometryValue, Position};

use crate::geojson_document::parse_geojson;
use crate::io_error::describe_io_error;
use crate::text::TextInput;

/// Maximum file size in bytes. It fits the maximum vertex count of avoided areas at full precision.
const MAX_BYTES: u64 = 128 << 20;

/// An error in reading a file of areas.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct AreaError {
    path: PathBuf,
    cause: String,
}

/// Reads the polygons of a GeoJSON geometry, feature or collection. Any other geometry type is an
/// error.
pub fn read_areas(path: impl AsRef<Path>) -> Result<Vec<Polygon>, AreaError> {
    let (path, mut text) = (path.as_ref(), String::new());
    let make_error = |cause| AreaError { path: path.into(), cause };
    let input = TextInput::open(path, "GeoJSON").map_err(make_error)?;
    let read_result = input.into_reader().take(MAX_BYTES + 1).read_to_string(&mut text);
    if read_result
        .map_err(|cause| make_error(describe_io_error(&cause, "save it as GeoJSON in UTF-8")))?
        as u64
        > MAX_BYTES
    {
        return Err(make_error(format!(
            "the file is larger than {} MiB; simplify the areas",
            MAX_BYTES >> 20
        )));
    }
    parse_areas(&text).map_err(make_error)
}

/// Like [`read_areas`], but parses `text`. The error message gives the cause and a hint.
pub fn parse_areas(text: &str) -> Result<Vec<Polygon>, String> {
    let geometries = match parse_geojson(text, "give GeoJSON with polygons")? {
        GeoJson::Geometry(geometry) => vec![Some(geometry)],
        GeoJson::Feature(feature) => vec![feature.geometry],
        GeoJson::FeatureCollection(collection) => {
            collection.into_iter().map(|feature| feature.geometry).collect()
        }
    };
    let mut polygons = Vec::new();
    for geometry in geometries {
        let geometry =
            geometry.ok_or("a feature has no geometry; remove it, or export the file again")?;
        collect_polygons(geometry.value, &mut polygons)?;
    }
    if polygons.is_empty() {
        return Err("the GeoJSON has no polygon; export it again, or omit it".into());
    }
    Ok(polygons)
}

/// Appends the polygons of `geometry` to `polygons`. The `geojson` crate's conversion is not used,
/// because it panics on a position with only one number.
fn collect_polygons(
    geometry: GeometryValue,
    polygons: &mut Vec<Polygon>,
) -> Result<(), &'static str> {
    let parse_position = |position: &Position| match *position.as_slice() {
        [x, y, ..] => Ok((x, y)),
        _ => Err("a position has fewer than two numbers; give its longitude and latitude"),
    };
    match geometry {
        GeometryValue::Polygon { coordinates } => {
            let mut rings =
                coordinates.iter().map(|ring| ring.iter().map(parse_position).collect());
            let exterior = rings.next().ok_or("a polygon has no ring; remove it")??;
            polygons.push(Polygon::new(exterior, rings.collect::<Result<_, _>>()?));
            Ok(())
        }
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.into_iter().try_for_each(|coordinates| {
                collect_polygons(GeometryValue::Polygon { coordinates }, polygons)
            })
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.into_iter().try_for_each(|part| collect_polygons(part.value, polygons))
        }
        _ => Err(
            "the GeoJSON has a point or a line, which has no area; remove it, or buffer it into a polygon",
        ),
    }
}

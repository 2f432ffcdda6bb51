//! Reads the line features of a GeoJSON layer.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use geojson::{GeoJson, GeometryValue, Position};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};
use wayline_graph::{Coord, LonLat};

use crate::io_error::describe_io_error;
use crate::text::TextInput;

/// The character that may precede each text of a GeoJSON sequence (RFC 8142).
pub const RECORD_SEPARATOR: char = '\x1e';
/// Maximum file size in bytes. The whole file is in memory while its features are parsed in
/// parallel.
const MAX_BYTES: u64 = 4 << 30;
/// The CRS codes of WGS 84 and of the datums within about two metres of it.
const WGS84_COMPATIBLE_CODES: &[&str] =
    &["CRS84", "4326", "4979", "4258", "4269", "4283", "7844", "4167", "4617", "4674"];

/// A feature of a layer, with attributes of type `A`.
pub struct LineFeature<A> {
    /// The feature's line strings. Empty if its geometry has none.
    pub lines: Vec<Vec<Coord>>,
    /// The feature's attributes, or `A::default()` if `lines` is empty.
    pub attributes: A,
}

/// A top-level JSON object, with its features left unparsed.
#[derive(Deserialize)]
struct TopLevelObject<'a> {
    #[serde(borrow)]
    features: Option<Vec<&'a RawValue>>,
    crs: Option<Value>,
    /// Present in Overpass JSON, instead of `features`.
    elements: Option<&'a RawValue>,
}

/// Reads a feature collection, a feature or a geometry, or a sequence of them. `read_attributes` is
/// called in parallel, once for each feature that has a line string.
pub fn read_line_layer<A: Default + Send>(
    path: &Path,
    read_attributes: impl Fn(&geojson::Feature) -> Result<A, String> + Sync,
) -> Result<Vec<LineFeature<A>>, String> {
    let mut json = String::new();
    let read_result = TextInput::open(path, "GeoJSON")?
        .into_reader()
        .take(MAX_BYTES + 1)
        .read_to_string(&mut json);
    if read_result.map_err(|cause| describe_io_error(&cause, "export it again, in UTF-8"))? as u64
        > MAX_BYTES
    {
        return Err(format!(
            "the file is larger than {} GiB; split it into several files",
            MAX_BYTES >> 30
        ));
    }

    if json.starts_with(RECORD_SEPARATOR) {
        json.retain(|character| character != RECORD_SEPARATOR);
    }
    let (mut feature_texts, mut objects) =
        (Vec::new(), Deserializer::from_str(&json).into_iter::<TopLevelObject<'_>>());
    while let (start, Some(object)) = (objects.byte_offset(), objects.next()) {
        let TopLevelObject { features, crs, elements } = object.map_err(format_syntax_error)?;
        let crs_name = crs.as_ref().and_then(|crs| crs["properties"]["name"].as_str());
        if let Some(crs_name) = crs_name.filter(|crs_name| {
            !crs_name
                .rsplit([':', '/'])
                .next()
                .is_some_and(|code| WGS84_COMPATIBLE_CODES.contains(&code))
        }) {
            return Err(format!(
                "the coordinates are in {crs_name:?}, not WGS 84 degrees; {}",
                format_reprojection_hint(path, "")
            ));
        } else if elements.is_some() {
            return Err("the file is Overpass JSON, not GeoJSON; request [out:xml]".into());
        }
        match features {
            Some(features) => feature_texts.extend(features.iter().map(|feature| feature.get())),
            None => feature_texts.push(&json[start..objects.byte_offset()]),
        }
    }

    let parse_indexed_feature = |(index, text)| {
        parse_feature(text, path, &read_attributes)
            .map_err(|cause| format!("feature {}: {cause}", index + 1))
    };
    let features: Vec<_> =
        feature_texts.into_par_iter().enumerate().map(parse_indexed_feature).collect();
    features.into_iter().collect()
}

/// Parses `text` as a feature or a bare geometry. `path` is used only in error messages.
fn parse_feature<A: Default>(
    text: &str,
    path: &Path,
    read_attributes: impl Fn(&geojson::Feature) -> Result<A, String>,
) -> Result<LineFeature<A>, String> {
    // Try `Feature` first: parsing as a generic `GeoJson` takes twice as long.
    let feature = match serde_json::from_str::<geojson::Feature>(text) {
        Ok(feature) => feature,
        Err(cause) => match text.parse() {
            Ok(GeoJson::Geometry(geometry)) => geometry.into(),
            Ok(_) => return Err(format_syntax_error(cause)),
            Err(cause) => return Err(format_syntax_error(cause)),
        },
    };
    let parse_position = |position: &Position| match *position.as_slice() {
        [lon, lat, ..] if LonLat::new(lon, lat).is_valid() => {
            Ok(Coord::from_degrees(LonLat::new(lon, lat)))
        }
        [x, y, ..] => Err(format!(
            "{} is not a longitude and a latitude, so the layer seems to be projected; {}",
            LonLat::new(x, y),
            format_reprojection_hint(path, " -s_srs EPSG:ITS_CODE")
        )),
        _ => Err("a position has fewer than two numbers; give its longitude and latitude".into()),
    };
    let mut lines = Vec::new();
    feature.geometry.iter().for_each(|geometry| collect_line_strings(&geometry.value, &mut lines));
    let attributes = if lines.is_empty() { A::default() } else { read_attributes(&feature)? };
    let lines = lines.into_iter().map(|line| line.iter().map(parse_position).collect());
    Ok(LineFeature { lines: lines.collect::<Result<_, _>>()?, attributes })
}

/// Appends the line strings of `geometry` to `lines`, and ignores other geometry types.
fn collect_line_strings<'a>(geometry: &'a GeometryValue, lines: &mut Vec<&'a Vec<Position>>) {
    match geometry {
        GeometryValue::LineString { coordinates } => lines.push(coordinates),
        GeometryValue::MultiLineString { coordinates } => lines.extend(coordinates),
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().for_each(|part| collect_line_strings(&part.value, lines))
        }
        _ => {}
    }
}

fn format_syntax_error(cause: impl Display) -> String {
    format!("{cause}; export it again as GeoJSON")
}

/// Returns the `ogr2ogr` command that reprojects `path` to WGS 84, as a hint.
fn format_reprojection_hint(path: &Path, source_crs_option: &str) -> String {
    format!(
        "convert it with `ogr2ogr{source_crs_option} -t_srs EPSG:4326 wgs84.geojson \"{}\"`",
        path.display()
    )
}

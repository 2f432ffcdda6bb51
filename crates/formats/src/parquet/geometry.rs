//! GeoParquet metadata, and geometries in well-known binary (WKB).

use geo::{Coord, MultiPolygon};
use parquet::basic::{LogicalType, Type as PhysicalType};
use parquet::schema::types::ColumnDescriptor;
use serde_json::{Value, json};

/// The key of the GeoParquet metadata.
pub const METADATA_KEY: &str = "geo";
/// The usual names of a table's main geometry column.
pub const DEFAULT_COLUMN_NAMES: [&str; 2] = ["geometry", "geom"];

const LITTLE_ENDIAN: u8 = 1;
const POINT: u32 = 1;
const LINE_STRING: u32 = 2;
const POLYGON: u32 = 3;
const MULTI_POLYGON: u32 = 6;
/// In PostGIS's extended WKB, the flag for a spatial reference id after the type.
const SRID_FLAG: u32 = 1 << 29;

/// Returns `None` if `column` has no WKB, and an error message if its geometries are declared to be
/// other than points in degrees. `metadata` is the file's GeoParquet metadata.
pub fn check_point_column(
    column: &ColumnDescriptor,
    metadata: &Value,
) -> Option<Result<(), String>> {
    let name = column.path().string();
    let declared = &metadata["columns"][&name];
    let type_crs = match column.logical_type_ref() {
        _ if column.physical_type() != PhysicalType::BYTE_ARRAY => return None,
        Some(LogicalType::Geometry(geometry)) => geometry.crs.as_deref(),
        Some(LogicalType::Geography(_)) => None,
        None if declared.is_object() || DEFAULT_COLUMN_NAMES.contains(&name.as_str()) => None,
        _ => return None,
    };
    let type_crs = type_crs.map(|crs| crs.parse().unwrap_or_else(|_| Value::from(crs)));
    let crs = declared.get("crs").or(type_crs.as_ref()).unwrap_or(&Value::Null);
    if let Some(crs_name) = get_projected_crs_name(crs) {
        return Some(Err(format!(
            "the column {name} is in {crs_name}; convert it to EPSG:4326, as with to_crs(4326)"
        )));
    }
    let types = declared["geometry_types"].as_array().into_iter().flatten();
    let other_type = types.filter_map(Value::as_str).find(|name| !name.starts_with("Point"));
    Some(other_type.map_or(Ok(()), |other_type| {
        Err(format!(
            "the column {name} has a {other_type}; convert it to points, as with representative_point()"
        ))
    }))
}

/// Returns the name of `crs`, an identifier or PROJJSON, unless it is in degrees or unknown.
fn get_projected_crs_name(crs: &Value) -> Option<&str> {
    match crs {
        Value::String(id) => Some(id.as_str())
            .filter(|id| !["", "OGC:CRS84", "EPSG:4326", "srid:4326", "srid:0"].contains(id)),
        _ if crs["type"] == "BoundCRS" => get_projected_crs_name(&crs["source_crs"]),
        _ if crs["type"] == "CompoundCRS" => get_projected_crs_name(&crs["components"][0]),
        _ if crs["type"] == "ProjectedCRS" => crs["name"].as_str().or(Some("a projected CRS")),
        _ => None,
    }
}

/// Returns the GeoParquet metadata of a file whose only geometry column is `column_name`.
pub fn format_metadata(column_name: &str, geometry_type: &str) -> String {
    let column = json!({"encoding": "WKB", "geometry_types": [geometry_type]});
    json!({"version": "1.1.0", "primary_column": column_name, "columns": {column_name: column}})
        .to_string()
}

/// Returns the x and y of `wkb`, or `None` if it is not a point. Those of an empty point are NaN.
pub fn decode_point(wkb: &[u8]) -> Option<[f64; 2]> {
    let (&byte_order, rest) = wkb.split_first()?;
    let (&type_code, rest) = rest.split_first_chunk()?;
    let is_little_endian = byte_order == LITTLE_ENDIAN;
    let type_code = if is_little_endian {
        u32::from_le_bytes(type_code)
    } else {
        u32::from_be_bytes(type_code)
    };
    let coordinates = rest.get(if type_code & SRID_FLAG == 0 { 0 } else { 4 }..)?;
    let decode = if is_little_endian { f64::from_le_bytes } else { f64::from_be_bytes };
    // Z and M add thousands to the code in ISO WKB, and high bits in extended WKB.
    match coordinates.as_chunks().0 {
        [x, y, ..] if (type_code & 0xffff) % 1000 == POINT => Some([decode(*x), decode(*y)]),
        _ => None,
    }
}

/// Returns the WKB of the line through `coordinates`.
pub fn encode_line_string(coordinates: impl ExactSizeIterator<Item = Coord>) -> Vec<u8> {
    let mut wkb = Vec::new();
    push_header(&mut wkb, LINE_STRING, coordinates.len());
    push_coordinates(&mut wkb, coordinates);
    wkb
}

/// Returns the WKB of `polygons`.
pub fn encode_multi_polygon(polygons: &MultiPolygon) -> Vec<u8> {
    let mut wkb = Vec::new();
    push_header(&mut wkb, MULTI_POLYGON, polygons.0.len());
    for polygon in polygons {
        push_header(&mut wkb, POLYGON, 1 + polygon.interiors().len());
        for ring in [polygon.exterior()].into_iter().chain(polygon.interiors()) {
            wkb.extend((ring.0.len() as u32).to_le_bytes());
            push_coordinates(&mut wkb, ring.coords().copied());
        }
    }
    wkb
}

fn push_header(wkb: &mut Vec<u8>, type_code: u32, element_count: usize) {
    wkb.push(LITTLE_ENDIAN);
    wkb.extend([type_code, element_count as u32].map(u32::to_le_bytes).as_flattened());
}

fn push_coordinates(wkb: &mut Vec<u8>, coordinates: impl Iterator<Item = Coord>) {
    for Coord { x, y } in coordinates {
        wkb.extend([x, y].map(f64::to_le_bytes).as_flattened());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_decoded_in_each_wkb_dialect() {
        let [little, big] = [f64::to_le_bytes, f64::to_be_bytes]
            .map(|encode| [1.5, -2.0, 9.0].map(encode).as_flattened().to_vec());
        for (header, coordinates, expected) in [
            (&[1, 1, 0, 0, 0][..], &little[..16], Some([1.5, -2.0])),
            (&[0, 0, 0, 3, 0xe9], &big, Some([1.5, -2.0])),
            (&[1, 1, 0, 0, 0xa0, 0xe6, 0x10, 0, 0], &little, Some([1.5, -2.0])),
            (&[1, 1, 0, 0, 0], &little[..15], None),
            (&[1, 2, 0, 0, 0], &little, None),
        ] {
            assert_eq!(decode_point(&[header, coordinates].concat()), expected, "{header:?}");
        }
    }
}

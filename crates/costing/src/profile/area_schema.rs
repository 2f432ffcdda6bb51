//! Validates `[areas]`.

use std::path::Path;

use geo::{Coord, LineString, Polygon};
use wayline_graph::area::iter_rings;

use super::NamedArea;
use super::document::{DUPLICATE_KEY, Field, MAX_TEXT_CHARS, Node, Value};

const MAX_AREAS: usize = 64;
/// The maximum number of points in all areas, including the closing point of each ring.
const MAX_POINTS: usize = 100_000;
const COORDINATES_HINT: &str = "expected a ring of [longitude, latitude] positions, a list of \
                                rings, or a list of polygons";

/// Parses `table`. Paths are relative to `directory`, and are errors if it is `None`.
pub fn parse_areas(table: &Field<'_>, directory: Option<&Path>) -> Result<Vec<NamedArea>, String> {
    let entries = table.get_entries()?;
    if entries.len() > MAX_AREAS {
        let area_count = entries.len();
        return Err(table
            .format_error(format_args!("there are {area_count} areas; the limit is {MAX_AREAS}")));
    }
    let (mut areas, mut point_count) = (Vec::<NamedArea>::new(), 0);
    for (name, node) in entries {
        let (field, name) = (table.create_child(name, node), name.trim());
        let lowercase_name = name.to_lowercase();
        if !(1..=MAX_TEXT_CHARS).contains(&lowercase_name.chars().count()) || name.contains(';') {
            return Err(field.format_error(format_args!(
                "expected a name of 1 to {MAX_TEXT_CHARS} characters, without \";\""
            )));
        }
        if areas.iter().any(|area| area.name.to_lowercase() == lowercase_name) {
            return Err(field.format_error(DUPLICATE_KEY));
        }
        let path = match &node.value {
            Value::String(path) => directory.map(|directory| directory.join(path)),
            _ => None,
        };
        let polygons =
            load_polygons(node, path.as_deref()).map_err(|cause| field.format_error(cause))?;
        for polygon in &polygons {
            for ring in iter_rings(polygon) {
                point_count += ring.0.len();
                if point_count > MAX_POINTS {
                    return Err(field.format_error(format_args!(
                        "the areas exceed the limit of {MAX_POINTS} points in total; simplify them"
                    )));
                }
                validate_ring(ring).map_err(|cause| field.format_error(cause))?;
            }
        }
        areas.push(NamedArea { name: name.into(), polygons, path });
    }
    areas.sort_by_cached_key(|area| area.name.to_lowercase());
    Ok(areas)
}

/// Reads the file at `path`, if `node` names one that may be read, or else parses `node`.
fn load_polygons(node: &Node, path: Option<&Path>) -> Result<Vec<Polygon>, String> {
    match (&node.value, path) {
        #[cfg(feature = "files")]
        (_, Some(path)) => {
            wayline_formats::read_areas(path).map_err(|error| error.to_string())
        }
        (Value::String(_), _) => {
            Err("only a profile file can give an area as a path; give its coordinates or a GeoJSON object".into())
        }
        #[cfg(feature = "files")]
        (Value::Table(_), _) => wayline_formats::parse_areas(&super::json::convert_to_json(node).to_string()),
        _ => parse_coordinates(node).ok_or_else(|| COORDINATES_HINT.into()),
    }
}

/// Parses a ring, a polygon or a list of polygons, which differ in their nesting depth.
fn parse_coordinates(node: &Node) -> Option<Vec<Polygon>> {
    let depth = std::iter::successors(get_items(node), |items| get_items(items.first()?)).count();
    match depth {
        2 => Some(vec![Polygon::new(parse_ring(node)?, Vec::new())]),
        3 => Some(vec![parse_polygon(node)?]),
        4 => get_items(node)?.iter().map(parse_polygon).collect(),
        _ => None,
    }
}

fn parse_polygon(node: &Node) -> Option<Polygon> {
    let mut rings = get_items(node)?.iter().map(parse_ring);
    Some(Polygon::new(rings.next()??, rings.collect::<Option<_>>()?))
}

fn parse_ring(node: &Node) -> Option<LineString> {
    get_items(node)?.iter().map(parse_position).collect()
}

/// Ignores a third number, which is the altitude in GeoJSON.
fn parse_position(node: &Node) -> Option<Coord> {
    let ([x, y] | [x, y, _]) = get_items(node)? else { return None };
    match (&x.value, &y.value) {
        (&Value::Number(x), &Value::Number(y)) => Some(Coord { x, y }),
        _ => None,
    }
}

fn get_items(node: &Node) -> Option<&[Node]> {
    if let Value::List(items) = &node.value { Some(items) } else { None }
}

/// `ring` must be closed, as [`Polygon::new`] leaves it.
fn validate_ring(ring: &LineString) -> Result<(), String> {
    let is_valid = |coord: &Coord| coord.x.abs() <= 180.0 && coord.y.abs() <= 90.0;
    if let Some(Coord { x, y }) = ring.coords().find(|coord| !is_valid(coord)) {
        return Err(format!(
            "the position [{x:?}, {y:?}] is out of range; \
             expected a longitude of -180 to 180, then a latitude of -90 to 90"
        ));
    }
    match ring.lines().filter(|line| line.start != line.end).count() {
        0..3 => Err("a ring has fewer than 3 distinct positions; add positions".into()),
        _ => Ok(()),
    }
}

//! Builds isochrone polygons: rasterises the reached roads, closes the gaps between them, removes the
//! land that is nearer to an unreached street, and traces the outline.

use geo::MultiPolygon;
use wayline_graph::{BitSet, Coord, Direction, Edge, EdgeId, Map};

use super::bitmap::Bitmap;
use super::extent::{MIN_HOLE_SIDE, RasterExtent};
use super::geometry::{self, FULL_CIRCLE};
use super::outline;
use super::search::IsochroneSearch;
use crate::snap::is_street;

/// The parts of a raster that may lie beyond the antimeridian on either side.
const LON_SHIFTS: [i64; 3] = [-FULL_CIRCLE, 0, FULL_CIRCLE];

/// Returns the polygons that cover the roads within `limit`.
pub fn build_polygons(map: &Map<'_>, search: &IsochroneSearch<'_>, limit: f64) -> MultiPolygon {
    let roads = &map.network.roads;
    let extent = RasterExtent::from_search(roads, search, limit);
    let (mut reached, mut reached_edges, mut points) =
        (Bitmap::new(extent.size), BitSet::default(), Vec::new());
    reached.set(extent.get_cell(extent.project(Coord::from_degrees(search.waypoint.location))));
    search.for_each_range(limit, |range| {
        let Edge { ends, length, .. } = roads.edges[range.edge];
        let is_whole_edge = range.fractions == [0.0, 1.0];
        if is_whole_edge {
            reached_edges.insert(range.edge);
        }
        // Every point of such a short edge is within one cell of an endpoint.
        if length.metres() <= 2.0 * extent.cell_m && is_whole_edge {
            for end in ends {
                reached.set(extent.get_cell(extent.project(roads.junctions[end])));
            }
        } else {
            geometry::get_range_points(roads, range, &mut points);
            extent.draw_polyline(&points, &mut reached);
        }
    });
    let mut covered = reached.clone();
    covered.dilate_and_close(extent.margin, extent.radius);

    let mut unreached = draw_unreached_streets(map, &extent, &reached_edges, &covered);
    unreached.dilate_excluding(reached, extent.radius / 2);
    covered.subtract(&unreached);

    let min_unreached_cells = (MIN_HOLE_SIDE.1 / extent.cell_m).powi(2) as i64;
    let get_min_hole_cells =
        |cell| if unreached.get(cell) { min_unreached_cells } else { extent.min_hole_cells };
    let mut polygons = Vec::new();
    for lon_shift in LON_SHIFTS {
        let window = extent.get_valid_window(lon_shift);
        if !window[0].is_empty() {
            let outlines = outline::trace_polygons(&covered.crop(window), get_min_hole_cells);
            polygons.extend(outlines.iter().map(|rings| extent.to_polygon(rings, lon_shift)));
        }
    }
    MultiPolygon(polygons)
}

/// Returns the cells of `covered` that have a street outside `reached_edges`, including the reached
/// part of a partly reached one. Roads that no stop would snap to, such as motorways, are ignored.
fn draw_unreached_streets(
    map: &Map<'_>,
    extent: &RasterExtent,
    reached_edges: &BitSet<'_, EdgeId>,
    covered: &Bitmap,
) -> Bitmap {
    let (network, small_component_edges) = (&map.network, map.get_small_component_edges());
    let (roads, mut bitmap, mut points) = (&network.roads, Bitmap::new(extent.size), Vec::new());
    let is_relevant = |id: EdgeId| {
        let (Edge { ends, length, .. }, edge) = (roads.edges[id], id.directed(Direction::Forward));
        let is_covered = |&end| covered.get(extent.get_cell(extent.project(roads.junctions[end])));
        (length.metres() > extent.cell_m * extent.radius as f64 || ends.iter().any(is_covered))
            && network.weights.is_usable(id)
            && is_street(network.weights.get_attributes(edge))
            && !small_component_edges.contains(id)
            && !network.overlay.avoided.contains(edge)
    };
    for lon_shift in LON_SHIFTS {
        let window = extent.get_valid_window(lon_shift);
        if window[0].is_empty() {
            continue;
        }
        map.index.rtree.for_each_intersecting_leaf(
            &extent.to_bounding_box(&window, lon_shift),
            |leaf| {
                if !reached_edges.contains(leaf.edge) && is_relevant(leaf.edge) {
                    let shape = roads.get_shape(leaf.edge);
                    points.clear();
                    points.extend(shape.iter_range(leaf.get_point_range(&shape)));
                    extent.draw_polyline(&points, &mut bitmap);
                }
            },
        );
    }
    bitmap.intersect(covered);
    bitmap
}

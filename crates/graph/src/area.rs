//! Finds the edges that intersect polygons.
//!
//! As in GeoJSON, a polygon's sides are straight in longitude and latitude.

use std::cell::Cell;

use geo::{Intersects, Line, Polygon};
use rstar::{AABB, RTree};

use crate::rtree::{self, Leaf, QuantizationGrid};
use crate::{BitSet, BoundingBox, Coord, EdgeId, Interrupt, Interrupted, LonLat, Roads};

/// The maximum number of tests of a polygon side against a road or a box: about one second of work. A
/// side is only tested within its bounding box, so only a shape such as a star with many long spikes
/// reaches this limit.
const MAX_INTERSECTION_TESTS: usize = 50_000_000;

/// The reason that a polygon cannot be intersected with the roads.
#[derive(Debug)]
pub enum AreaError {
    /// The polygon is invalid or too complex. The text continues a sentence that names it.
    Invalid(String),
    /// The deadline passed, or the call was cancelled.
    Interrupted(Interrupted),
}

/// Intersects polygons with the roads, within one limit on the work for all of them.
pub struct AreaSearch<'a> {
    roads: &'a Roads<'a>,
    tree: &'a rtree::RTree<'a>,
    interrupt: &'a Interrupt,
    test_count: Cell<usize>,
    /// The R-tree nodes that were inside an earlier polygon of the current union.
    covered_nodes: BitSet<'static, usize>,
}

impl<'a> AreaSearch<'a> {
    /// Creates a search of `roads`, whose spatial index is `tree`.
    pub fn new(roads: &'a Roads<'a>, tree: &'a rtree::RTree<'a>, interrupt: &'a Interrupt) -> Self {
        Self { roads, tree, interrupt, test_count: Cell::new(0), covered_nodes: BitSet::default() }
    }

    /// Starts a new union of polygons, so that edges of earlier polygons are visited again.
    pub fn start_union(&mut self) {
        self.covered_nodes = BitSet::default();
    }

    /// Calls `visit` with each edge that intersects the polygon of `sides`, and returns whether
    /// there is any. It may repeat an edge, and may skip one that an earlier polygon contained.
    pub fn visit_edges(
        &mut self,
        sides: &[[Coord; 2]],
        mut visit: impl FnMut(EdgeId),
    ) -> Result<bool, AreaError> {
        let Self { roads, tree, interrupt, ref test_count, ref mut covered_nodes } = *self;
        let sides = RTree::bulk_load(sides.iter().map(|&side| to_line(side)).collect());
        let area = Area { sides, roads, tree, interrupt, test_count };
        area.visit_subtree(&mut visit, covered_nodes, 0, tree.bounds, false)
    }
}

/// Returns the sides of all rings of `polygon`.
pub fn collect_sides(polygon: &Polygon) -> Result<Vec<[Coord; 2]>, AreaError> {
    if iter_rings(polygon).any(|ring| ring.0.len() < 4) {
        let message = "has a ring of fewer than three corners; give at least three";
        return Err(AreaError::Invalid(message.into()));
    }
    let to_coord = |corner: geo::Coord| match LonLat::from(corner.x_y()) {
        position if position.is_valid() => Ok(Coord::from_degrees(position)),
        position => Err(AreaError::Invalid(format!(
            "has the corner {position}; give longitude and latitude in WGS 84 degrees"
        ))),
    };
    iter_rings(polygon)
        .flat_map(geo::LineString::lines)
        .map(|side| Ok([to_coord(side.start)?, to_coord(side.end)?]))
        .collect()
}

/// Iterates over the exterior ring and the holes of `polygon`.
pub fn iter_rings(polygon: &Polygon) -> impl Iterator<Item = &geo::LineString> {
    [polygon.exterior()].into_iter().chain(polygon.interiors())
}

/// Whether `point` is inside the polygon of `sides`.
pub fn contains_point(sides: &[[Coord; 2]], point: Coord) -> bool {
    is_point_in_polygon(sides.iter().map(|&side| to_line(side)), to_planar(point))
}

/// One polygon, prepared for intersection with the road R-tree.
struct Area<'a> {
    sides: RTree<Line>,
    roads: &'a Roads<'a>,
    tree: &'a rtree::RTree<'a>,
    interrupt: &'a Interrupt,
    /// Side tests so far, over all polygons.
    test_count: &'a Cell<usize>,
}

impl Area<'_> {
    /// Visits the edges below `node` of the road R-tree that intersect the area, and returns whether
    /// there are any. `bounds` is the node's box, and `is_inside` is true if that is known to be
    /// inside the area.
    fn visit_subtree(
        &self,
        visit: &mut impl FnMut(EdgeId),
        covered_nodes: &mut BitSet<'_, usize>,
        node: usize,
        bounds: BoundingBox,
        mut is_inside: bool,
    ) -> Result<bool, AreaError> {
        self.interrupt.check().map_err(AreaError::Interrupted)?;
        if self.test_count.get() > MAX_INTERSECTION_TESTS {
            return Err(AreaError::Invalid(format!(
                "is too complex: intersecting it with the roads exceeds the limit of {MAX_INTERSECTION_TESTS} tests; simplify it"
            )));
        }
        let [min, max] = [bounds.min, bounds.max].map(to_planar);
        if !is_inside
            && !self.find_sides_in_box(min, max).any(|side| line_intersects_box(side, min, max))
        {
            is_inside = self.contains(min);
            if !is_inside {
                return Ok(false);
            }
        }
        if is_inside && covered_nodes.contains(node) {
            return Ok(true);
        }

        let mut has_intersection = false;
        if let Some(leaf) = node.checked_sub(self.tree.branch_count()) {
            let leaf = self.tree.get_leaf(leaf);
            has_intersection = is_inside || self.intersects_leaf(leaf);
            if has_intersection {
                visit(leaf.edge);
            }
        } else {
            let grid = QuantizationGrid::new(bounds);
            for child in self.tree.get_children(node) {
                let bounds = grid.dequantize_box(self.tree.boxes[child]);
                has_intersection |=
                    self.visit_subtree(visit, covered_nodes, child, bounds, is_inside)?;
            }
        }
        if is_inside && has_intersection {
            covered_nodes.insert(node);
        }
        Ok(has_intersection)
    }

    fn intersects_leaf(&self, leaf: Leaf) -> bool {
        let shape = self.roads.get_shape(leaf.edge);
        let points = shape.iter_range(leaf.get_point_range(&shape));
        self.contains(to_planar(shape.get_point(leaf.first_segment as usize)))
            || points
                .clone()
                .zip(points.skip(1))
                .any(|(from, to)| self.boundary_intersects(to_line([from, to])))
    }

    fn boundary_intersects(&self, segment: Line) -> bool {
        let crosses = |segment: Line| {
            self.find_sides_in_box(segment.start, segment.end).any(|side| side.intersects(&segment))
        };
        if segment.dx().abs() <= Coord::MAX_LON.into() {
            return crosses(segment);
        }
        // The segment crosses the antimeridian, so test its part on each side.
        let lon_shift =
            geo::Coord { x: (2.0 * f64::from(Coord::MAX_LON)).copysign(segment.dx()), y: 0.0 };
        crosses(Line::new(segment.start + lon_shift, segment.end))
            || crosses(Line::new(segment.start, segment.end - lon_shift))
    }

    fn contains(&self, point: geo::Coord) -> bool {
        is_point_in_polygon(
            self.find_sides_in_box(point, geo::Coord { x: f64::MAX, ..point }),
            point,
        )
    }

    fn find_sides_in_box(&self, from: geo::Coord, to: geo::Coord) -> impl Iterator<Item = Line> {
        self.sides
            .locate_in_envelope_intersecting(AABB::from_corners(from.into(), to.into()))
            .copied()
            .inspect(|_| self.test_count.update(|test_count| test_count + 1))
    }
}

/// Whether the infinite line through `side` intersects the box from `min` to `max`. This rejects most
/// of the boxes that a long diagonal side's bounding box overlaps.
fn line_intersects_box(side: Line, min: geo::Coord, max: geo::Coord) -> bool {
    // Coordinates are integers, so integer products are exact.
    let multiply = |a: f64, b: f64| i128::from(a as i64) * i128::from(b as i64);
    let x_terms = [min.x, max.x].map(|x| multiply(x - side.start.x, side.dy()));
    let y_terms = [min.y, max.y].map(|y| multiply(y - side.start.y, side.dx()));
    x_terms[0].min(x_terms[1]) <= y_terms[0].max(y_terms[1])
        && y_terms[0].min(y_terms[1]) <= x_terms[0].max(x_terms[1])
}

/// Point-in-polygon test by ray casting: whether an odd number of `sides` lie due east of `point`.
fn is_point_in_polygon(sides: impl Iterator<Item = Line>, point: geo::Coord) -> bool {
    let is_east = |side: &Line| {
        (side.start.y > point.y) != (side.end.y > point.y)
            && side.start.x + (point.y - side.start.y) / side.dy() * side.dx() > point.x
    };
    sides.filter(is_east).count() % 2 == 1
}

fn to_line([from, to]: [Coord; 2]) -> Line {
    Line::new(to_planar(from), to_planar(to))
}

fn to_planar(Coord { lon, lat }: Coord) -> geo::Coord {
    geo::Coord { x: lon.into(), y: lat.into() }
}

//! Traces the outlines of a bitmap as polygons that are valid by construction.
//!
//! A [`BoundaryEdge`] is the segment from the centre of a set cell to the centre of an adjacent unset
//! cell. Each ring crosses each of its own boundary edges once, and no others, so no two rings cross
//! or touch. Subject to that, the sides of a ring are as long as possible.

use rustc_hash::FxHashMap;

use super::bitmap::{Bitmap, Cell};

/// A position in subcells (see [`SUBCELL_SCALE`]), from the south-west corner of cell `[0, 0]`.
pub type Point = [i64; 2];
/// Subcells per cell side. A ring stays at least one subcell from both ends of a boundary edge.
pub const SUBCELL_SCALE: i64 = 16;

/// The outer ring, followed by the holes. The interior is on the left of each ring.
pub type Polygon = Vec<Vec<Point>>;

#[derive(Clone, Copy, PartialEq)]
struct BoundaryEdge {
    inside: Cell,
    /// The unit offset from `inside` to the unset cell.
    outward: Cell,
}

/// Returns the polygons of `bitmap`. A hole is filled if it has fewer cells than
/// `get_min_hole_cells` returns for each cell of its boundary.
pub fn trace_polygons(bitmap: &Bitmap, get_min_hole_cells: impl Fn(Cell) -> i64) -> Vec<Polygon> {
    // Maps each traced row transition to its polygon's index, and whether its unset side is a filled
    // hole.
    let mut traced = FxHashMap::<Cell, (usize, bool)>::default();
    let (mut polygons, mut boundary) = (Vec::<Polygon>::new(), Vec::new());
    let (mut polygon_index, mut is_filled) = (0, false);
    bitmap.for_each_transition(|cell @ [x, y]| {
        if let Some(&known) = traced.get(&cell) {
            (polygon_index, is_filled) = known;
            return;
        }
        // The scan first meets a ring from outside, so the previous transition identifies what
        // contains it.
        if bitmap.get(cell) {
            trace_ring(bitmap, BoundaryEdge { inside: cell, outward: [-1, 0] }, &mut boundary);
            if !is_filled {
                polygon_index = polygons.len();
                polygons.push(vec![simplify_ring(&boundary)]);
            }
        } else {
            trace_ring(bitmap, BoundaryEdge { inside: [x - 1, y], outward: [1, 0] }, &mut boundary);
            let area = -boundary.iter().map(BoundaryEdge::get_area_term).sum::<i64>();
            is_filled = boundary.iter().all(|BoundaryEdge { inside, outward }| {
                area < get_min_hole_cells([inside[0] + outward[0], inside[1] + outward[1]])
            });
            polygons[polygon_index].extend((!is_filled).then(|| simplify_ring(&boundary)));
        }
        let transitions = boundary
            .iter()
            .filter(|edge| edge.outward[1] == 0)
            .map(BoundaryEdge::get_transition_cell);
        traced.extend(transitions.map(|cell| (cell, (polygon_index, is_filled))));
    });
    polygons
}

/// Replaces the contents of `boundary` with the edges of the ring that starts at `first`.
fn trace_ring(bitmap: &Bitmap, first: BoundaryEdge, boundary: &mut Vec<BoundaryEdge>) {
    let add_offset = |[x, y]: Cell, [east, north]: Cell| [x + east, y + north];
    boundary.clear();
    let mut edge = first;
    while boundary.is_empty() || edge != first {
        boundary.push(edge);
        let BoundaryEdge { inside, outward } = edge;
        let tangent = [-outward[1], outward[0]];
        let (next, corner) =
            (add_offset(inside, tangent), add_offset(add_offset(inside, tangent), outward));
        edge = match (bitmap.get(next), bitmap.get(corner)) {
            (false, _) => BoundaryEdge { inside, outward: tangent },
            (true, false) => BoundaryEdge { inside: next, outward },
            (true, true) => BoundaryEdge { inside: corner, outward: tangent.map(|step| -step) },
        };
    }
}

/// Returns the vertices of a simplified ring that crosses all of `boundary`. Each vertex is the
/// midpoint of a boundary edge.
fn simplify_ring(boundary: &[BoundaryEdge]) -> Vec<Point> {
    let turns_left = |[ax, ay]: Point, [bx, by]: Point| ax * by > ay * bx;
    let (mut corners, mut corner) = (Vec::new(), 0);
    while corner < boundary.len() {
        let origin = boundary[corner].get_point(SUBCELL_SCALE / 2);
        corners.push(origin);
        let get_relative_point = |index: usize, subcells| {
            let [x, y] = boundary.get(index).unwrap_or(&boundary[0]).get_point(subcells);
            [x - origin[0], y - origin[1]]
        };
        // The direction of the next side must lie between `left` and `right`.
        corner += 1;
        let (mut left, mut right) =
            (get_relative_point(corner, 1), get_relative_point(corner, SUBCELL_SCALE - 1));
        for index in corner + 1..=boundary.len() {
            let [near, midpoint, far] = [1, SUBCELL_SCALE / 2, SUBCELL_SCALE - 1]
                .map(|subcells| get_relative_point(index, subcells));
            if !(turns_left(right, near) && turns_left(far, left) && turns_left(far, near)) {
                break;
            }
            left = if turns_left(near, left) { near } else { left };
            right = if turns_left(right, far) { far } else { right };
            if turns_left(right, midpoint) && turns_left(midpoint, left) {
                corner = index;
            }
        }
    }
    corners
}

impl BoundaryEdge {
    /// Returns the point `subcells` outward from the centre of the set cell.
    #[inline]
    fn get_point(&self, subcells: i64) -> Point {
        [0, 1].map(|axis| {
            i64::from(self.inside[axis]) * SUBCELL_SCALE
                + SUBCELL_SCALE / 2
                + i64::from(self.outward[axis]) * subcells
        })
    }

    /// Returns the eastern of the two cells, as [`Bitmap::for_each_transition`] reports it.
    fn get_transition_cell(&self) -> Cell {
        [self.inside[0] + self.outward[0].max(0), self.inside[1]]
    }

    /// Returns this edge's term in the signed area of its ring, in cells. A hole's area is negative.
    fn get_area_term(&self) -> i64 {
        i64::from(self.get_transition_cell()[0] * self.outward[0])
    }
}

#[cfg(test)]
mod tests {
    use geo::{Contains, LineString, MultiPolygon, Validation, Winding};

    use super::*;

    #[test]
    fn random_bitmaps_give_valid_polygons_that_cover_their_set_cells() {
        for seed in 0..200 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            let (mut bitmap, density) = (Bitmap::new([70, 20]), rng.f64());
            let cells = (50..68).flat_map(|x| (2..18).map(move |y| [x, y]));
            cells.clone().filter(|_| rng.f64() < density).for_each(|cell| bitmap.set(cell));

            let min_hole_cells = [0, 3, 40][seed as usize % 3];
            let to_line_string = |ring: Vec<Point>| {
                LineString::from_iter(ring.iter().map(|point| point.map(|value| value as f64)))
            };
            let actual = MultiPolygon::from_iter(
                trace_polygons(&bitmap, |_| min_hole_cells).into_iter().map(|rings| {
                    let mut rings = rings.into_iter().map(to_line_string);
                    geo::Polygon::new(rings.next().unwrap(), rings.collect())
                }),
            );
            assert!(actual.is_valid(), "seed {seed}");
            assert!(actual.iter().all(|polygon| polygon.exterior().is_ccw()
                && polygon.interiors().iter().all(Winding::is_cw)));
            for cell in cells {
                let midpoint = BoundaryEdge { inside: cell, outward: [0; 2] }
                    .get_point(0)
                    .map(|value| value as f64);
                let is_inside = actual.contains(&geo::Point::from(midpoint));
                assert!(
                    is_inside == bitmap.get(cell) || is_inside && min_hole_cells > 0,
                    "seed {seed}"
                );
            }
        }
    }
}

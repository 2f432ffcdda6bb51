//! The planar geometry of a square: which of its vertices can be joined by a straight line.

use wayline_graph::Coord;

/// Metres east and north of the first vertex.
type Point = [f64; 2];

/// A vertex that is at most this far from a line, in metres, obstructs it. It exceeds the rounding
/// of coordinates.
const TOLERANCE_M: f64 = 0.02;

/// The rings of a polygon with holes, as unordered sides. The interior follows the even-odd rule.
pub struct Outline {
    points: Vec<Point>,
    sides: Vec<[usize; 2]>,
    neighbours: Vec<Vec<usize>>,
}

impl Outline {
    /// Returns `None` unless `sides`, which are indices into `positions`, form closed rings.
    pub fn new(positions: &[Coord], sides: Vec<[usize; 2]>) -> Option<Self> {
        let origin = positions.first()?.to_degrees();
        let project = |position: &Coord| {
            let position = position.to_degrees();
            let (sin, cos) = origin.bearing(position).to_radians().sin_cos();
            [sin, cos].map(|factor| factor * origin.distance_m(position))
        };
        let mut neighbours = vec![Vec::new(); positions.len()];
        for &[first, second] in &sides {
            neighbours[first].push(second);
            neighbours[second].push(first);
        }
        let is_closed = neighbours.iter().all(|list| list.len() % 2 == 0);
        is_closed.then(|| Self {
            points: positions.iter().map(project).collect(),
            sides,
            neighbours,
        })
    }

    pub fn compute_distance_m(&self, ends: [usize; 2]) -> f64 {
        let [east, north] = self.compute_offset(ends);
        east.hypot(north)
    }

    pub fn is_side(&self, [first, second]: [usize; 2]) -> bool {
        self.neighbours[first].contains(&second)
    }

    /// Whether a shortest path may bend at `vertex`: its interior angle is not clearly below 180°.
    pub fn is_reflex(&self, vertex: usize) -> bool {
        let &[previous, next] = &self.neighbours[vertex][..] else { return true };
        if self.compute_side_offset_m([previous, next], vertex).abs() <= TOLERANCE_M {
            return true;
        }
        // The point is just inside the smaller of the two angles.
        let steps = [previous, next].map(|neighbour| {
            let scale = TOLERANCE_M / self.compute_distance_m([vertex, neighbour]);
            self.compute_offset([vertex, neighbour]).map(|offset| offset * scale)
        });
        !self.contains(
            [0, 1].map(|axis| self.points[vertex][axis] + steps[0][axis] + steps[1][axis]),
        )
    }

    /// Whether the line between two vertices is a side, or lies in the interior and touches no side.
    pub fn are_visible(&self, ends: [usize; 2]) -> bool {
        let straddles = |line, others: [usize; 2]| {
            let [first, second] = others.map(|vertex| self.compute_side_offset_m(line, vertex));
            first.min(second) <= TOLERANCE_M && first.max(second) >= -TOLERANCE_M
        };
        let bounds = self.compute_bounds(ends);
        let is_obstacle = |&side: &[usize; 2]| {
            let side_bounds = self.compute_bounds(side);
            (0..2).all(|axis| {
                bounds[0][axis] <= side_bounds[1][axis] && side_bounds[0][axis] <= bounds[1][axis]
            }) && !side.iter().any(|vertex| ends.contains(vertex))
                && straddles(ends, side)
                && straddles(side, ends)
        };
        let middle = [0, 1].map(|axis| (bounds[0][axis] + bounds[1][axis]) / 2.0);
        self.is_side(ends) || !self.sides.iter().any(is_obstacle) && self.contains(middle)
    }

    fn contains(&self, [x, y]: Point) -> bool {
        let is_crossed = |side: &&[usize; 2]| {
            let [[x0, y0], [x1, y1]] = side.map(|vertex| self.points[vertex]);
            (y0 > y) != (y1 > y) && x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
        };
        self.sides.iter().filter(is_crossed).count() % 2 == 1
    }

    /// Returns the distance of `vertex` to the left of the infinite `line`.
    fn compute_side_offset_m(&self, line: [usize; 2], vertex: usize) -> f64 {
        let ([ax, ay], [bx, by]) =
            (self.compute_offset(line), self.compute_offset([line[0], vertex]));
        (ax * by - ay * bx) / (ax * ax + ay * ay).sqrt().max(f64::MIN_POSITIVE)
    }

    fn compute_offset(&self, [from, to]: [usize; 2]) -> Point {
        [0, 1].map(|axis| self.points[to][axis] - self.points[from][axis])
    }

    fn compute_bounds(&self, ends: [usize; 2]) -> [Point; 2] {
        let [[x0, y0], [x1, y1]] = ends.map(|vertex| self.points[vertex]);
        [[x0.min(x1), y0.min(y1)], [x0.max(x1), y0.max(y1)]]
    }
}

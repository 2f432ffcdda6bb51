//! The geometry of edges, as bit-packed polylines.

use std::ops::Range;

use crate::packed::{decode_zigzag, encode_zigzag};
use crate::stored::sections;
use crate::{Coord, Direction, EdgeId, PackedLists, Rows};

sections! {
    /// The inner points of each edge. Its first and last points are its junctions.
    #[derive(Default)]
    pub struct Shapes {
        /// The zigzag-encoded offset from an edge's first point to each of its inner points.
        offsets: PackedLists<'a, 2, EdgeId> = "offsets",
    }
}

impl Shapes<'_> {
    /// Encodes `lines`, each of which must have at least two points.
    pub fn new(lines: impl Iterator<Item = impl ExactSizeIterator<Item = Coord>>) -> Self {
        let (mut offsets, mut rows) = (PackedLists::default(), Vec::new());
        for mut line in lines {
            let start = line.next().expect("a line has at least two points");
            let inner_count = line.len() - 1;
            rows.clear();
            rows.extend(line.take(inner_count).map(|point| {
                [point.lon.wrapping_sub(start.lon), point.lat.wrapping_sub(start.lat)]
                    .map(encode_zigzag)
            }));
            offsets.push(&rows);
        }
        Self { offsets }
    }

    /// Returns the polyline of `edge`, given the coordinates of its `ends`.
    #[inline]
    pub fn get(&self, edge: EdgeId, ends: [Coord; 2]) -> Shape<'_> {
        let offsets = self.offsets.get(edge);
        Shape { ends, segment_count: offsets.len() + 1, offsets }
    }

    /// Returns the number of points of `edge`, excluding its two ends.
    #[inline]
    pub(crate) fn count_inner_points(&self, edge: EdgeId) -> usize {
        self.offsets.get(edge).len()
    }

    /// Prefetches the offset of the points of `edge`.
    #[inline]
    pub fn prefetch_offset(&self, edge: EdgeId) {
        self.offsets.prefetch_offset(edge);
    }

    /// Prefetches the points of `edge`.
    #[inline]
    pub fn prefetch(&self, edge: EdgeId) {
        self.offsets.prefetch(edge);
    }
}

/// The polyline of one edge. Segment `i` joins point `i` to point `i + 1`.
#[derive(Clone, Debug)]
pub struct Shape<'a> {
    ends: [Coord; 2],
    segment_count: usize,
    offsets: Rows<'a, 2>,
}

impl Shape<'_> {
    /// The number of segments, which is also the index of the last point.
    #[inline]
    pub fn segment_count(&self) -> usize {
        self.segment_count
    }

    /// Returns the index of the point that is `offset` segments from the start, in `direction`.
    #[inline]
    pub fn get_point_index(&self, direction: Direction, offset: usize) -> usize {
        match direction {
            Direction::Forward => offset,
            Direction::Backward => self.segment_count - offset,
        }
    }

    /// Returns the point at `index`.
    #[inline(always)]
    pub fn get_point(&self, index: usize) -> Coord {
        let [start, end] = self.ends;
        match index {
            0 => start,
            _ if index >= self.segment_count => end,
            _ => {
                let [east, north] = self.offsets.get_row(index - 1).map(decode_zigzag);
                Coord { lon: start.lon.wrapping_add(east), lat: start.lat.wrapping_add(north) }
            }
        }
    }

    /// Iterates over the points at `indices`.
    #[inline]
    pub fn iter_range(
        &self,
        indices: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Coord> + Clone {
        indices.map(|index| self.get_point(index))
    }

    /// Iterates over all points.
    #[inline]
    pub fn iter_points(&self) -> impl DoubleEndedIterator<Item = Coord> + Clone {
        self.iter_range(0..self.segment_count + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Id;

    #[test]
    fn lines_of_any_extent_round_trip() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut generate_line = || {
            let max_lat = Coord::MAX_LAT >> rng.u32(..31);
            let generate_point = |rng: &mut fastrand::Rng| Coord {
                lon: rng.i32(-2 * max_lat..=2 * max_lat),
                lat: rng.i32(-max_lat..=max_lat),
            };
            Vec::from_iter((0..rng.usize(2..7)).map(|_| generate_point(&mut rng)))
        };
        let lines = Vec::from_iter((0..2000).map(|_| generate_line()));
        let shapes = Shapes::new(lines.iter().map(|line| line.iter().copied()));
        for (edge, line) in lines.iter().enumerate() {
            let shape = shapes.get(EdgeId::from_index(edge), [line[0], line[line.len() - 1]]);
            assert_eq!(&Vec::from_iter(shape.iter_points()), line);
        }
    }
}

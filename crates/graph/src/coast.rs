//! The coastlines of a map, closed into rings that enclose the sea.

use bytemuck::{Pod, Zeroable};

use crate::stored::sections;
use crate::{Array, BoundingBox, Coord, CsrArray};

/// A query reads only the sections that it intersects, so they are kept short.
const MAX_SECTION_SEGMENTS: usize = 128;

sections! {
    /// Closed rings, split into sections. The sea is the area inside an odd number of them.
    #[derive(Default)]
    pub struct Coast {
        /// The sections of all rings, in order.
        pub sections: Array<'a, CoastSection> = "sections",
        /// The points of each section. It starts at the last point of its predecessor in the ring.
        pub points: CsrArray<'a, Coord> = "points",
        /// Whether the rings agree with the roads about the side of the sea. If not, they are only lines.
        pub encloses_sea: bool = "encloses_sea",
    }
}

/// A part of a ring of a [`Coast`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CoastSection {
    /// The bounds of its points.
    pub bounds: BoundingBox,
    /// The index of its ring.
    pub ring: u32,
    /// 1 if it is a coastline, and 0 if it closes a gap in the data.
    pub is_coastline: u32,
}

impl Coast<'_> {
    /// Appends a ring that consists of `lines`, each with whether it is a coastline.
    pub fn push_ring<'p>(&mut self, lines: impl IntoIterator<Item = (&'p [Coord], bool)>) {
        let ring = self.sections.last().map_or(0, |section| section.ring + 1);
        for (line, is_coastline) in lines {
            for start in (0..line.len() - 1).step_by(MAX_SECTION_SEGMENTS) {
                let points = &line[start..line.len().min(start + MAX_SECTION_SEGMENTS + 1)];
                let (bounds, is_coastline) =
                    (BoundingBox::from_points(points.iter().copied()), is_coastline.into());
                self.sections.to_mut().push(CoastSection { bounds, ring, is_coastline });
                self.points.push(points.iter().copied());
            }
        }
    }

    /// Returns whether `point` is inside an odd number of rings.
    pub fn contains(&self, point: Coord) -> bool {
        let ray = BoundingBox { min: point, max: Coord { lon: i32::MAX, ..point } };
        let sections =
            self.sections.iter_entries().filter(|(_, section)| section.bounds.intersects(&ray));
        let crosses_ray = |segment: &&[Coord]| {
            let [start, end] = [segment[0], segment[1]].map(|end| {
                [(end.lon, point.lon), (end.lat, point.lat)]
                    .map(|(to, from)| f64::from(to) - f64::from(from))
            });
            (start[1] > 0.0) != (end[1] > 0.0)
                && (start[0] * end[1] > end[0] * start[1]) == (end[1] > 0.0)
        };
        sections.flat_map(|(index, _)| self.points[index].windows(2)).filter(crosses_ray).count()
            % 2
            == 1
    }
}

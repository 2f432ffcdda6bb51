//! The sea and the coastlines within a bounding box.

use wayline_graph::{BoundingBox, Coast, LonLat};

use crate::simplify;

/// The coast within a bounding box.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CoastGeometry {
    /// Rings, clipped to the box. The sea is the area inside an odd number of them. There are none if the
    /// map's coastlines are too incomplete to tell land from sea.
    pub sea: Vec<Vec<LonLat>>,
    /// The parts of coastlines that intersect or lie near the box.
    pub coastlines: Vec<Vec<LonLat>>,
}

/// Returns the part of `coast` within `bbox`, simplified by up to `tolerance_m`.
pub fn clip_coast(coast: &Coast<'_>, bbox: [f64; 4], tolerance_m: f64) -> CoastGeometry {
    let (bounds, mut geometry, mut ring) =
        (BoundingBox::from_degrees(bbox), CoastGeometry::default(), Vec::new());
    for (index, section) in coast.sections.iter_entries() {
        let points = &coast.points[index];
        if section.bounds.intersects(&bounds) {
            let mut line = Vec::from_iter(points.iter().map(|point| point.to_degrees()));
            if section.is_coastline == 1 {
                line = simplify(&line, tolerance_m);
                geometry.coastlines.push(line.clone());
            }
            ring.extend(&line[1..]);
        } else {
            // The chord of a section lies within its bounds, so it encloses the same part of the box.
            ring.push(points[points.len() - 1].to_degrees());
        }
        if coast.sections.get(index + 1).is_none_or(|next| next.ring != section.ring) {
            let clipped = clip_ring(std::mem::take(&mut ring), bbox);
            geometry.sea.extend((coast.encloses_sea && clipped.len() > 2).then_some(clipped));
        }
    }
    geometry
}

/// Clips `ring` to each side of `bbox` in turn (Sutherland-Hodgman).
fn clip_ring(ring: Vec<LonLat>, bbox: [f64; 4]) -> Vec<LonLat> {
    bbox.into_iter().enumerate().fold(ring, |ring, (side, limit)| {
        let get_depth =
            |point: LonLat| ([point.lon, point.lat][side % 2] - limit) * [1.0, -1.0][side / 2];
        let mut clipped = Vec::new();
        for (&start, &end) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let [start_depth, end_depth] = [start, end].map(get_depth);
            if start_depth >= 0.0 {
                clipped.push(start);
            }
            if (start_depth >= 0.0) != (end_depth >= 0.0) {
                let interpolate = |from: f64, to: f64| {
                    from + (to - from) * start_depth / (start_depth - end_depth)
                };
                clipped.push(LonLat::new(
                    interpolate(start.lon, end.lon),
                    interpolate(start.lat, end.lat),
                ));
            }
        }
        clipped
    })
}

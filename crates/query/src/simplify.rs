//! Douglas-Peucker polyline simplification.

use wayline_graph::{EARTH_RADIUS_M, LonLat};

/// Simplifies `line`. The result has both endpoints, and enough other positions that no position of
/// `line` is more than about `tolerance_m` from it.
pub fn simplify(line: &[LonLat], tolerance_m: f64) -> Vec<LonLat> {
    let [origin, _, .., _] = *line else { return line.to_vec() };
    let lon_scale = origin.lat.to_radians().cos();
    let project = |position: &LonLat| {
        let east = position.lon - origin.lon;
        let east = if east.abs() > 180.0 { east - 360f64.copysign(east) } else { east };
        [east * lon_scale, position.lat]
    };
    let points = Vec::from_iter(line.iter().map(project));
    let tolerance = (tolerance_m / EARTH_RADIUS_M).to_degrees();

    let (mut simplified, mut start, mut end_stack) = (vec![origin], 0, vec![line.len() - 1]);
    while let Some(&end) = end_stack.last() {
        match find_furthest_point(&points[start..=end], tolerance) {
            Some(offset) => end_stack.push(start + offset),
            None => {
                simplified.push(line[end]);
                end_stack.pop();
                start = end;
            }
        }
    }
    simplified
}

/// Returns the index of the point furthest from the segment between the first and last of `points`,
/// or `None` if no distance exceeds `tolerance`.
fn find_furthest_point(points: &[[f64; 2]], tolerance: f64) -> Option<usize> {
    let [[x0, y0], ref inner @ .., [x1, y1]] = *points else { return None };
    let (dx, dy) = (x1 - x0, y1 - y0);
    let inverse_squared_length = 1.0 / (dx * dx + dy * dy).max(f64::MIN_POSITIVE);
    let (mut furthest_index, mut max_squared_distance) = (None, tolerance * tolerance);
    for (index, [x, y]) in (1..).zip(inner) {
        let fraction = (((x - x0) * dx + (y - y0) * dy) * inverse_squared_length).clamp(0.0, 1.0);
        let squared_distance = (x - x0 - fraction * dx).powi(2) + (y - y0 - fraction * dy).powi(2);
        if squared_distance > max_squared_distance {
            (furthest_index, max_squared_distance) = (Some(index), squared_distance);
        }
    }
    furthest_index
}

#[cfg(test)]
mod tests {
    use geo::{LineString, Simplify};

    use super::*;

    #[test]
    fn simplify_matches_the_geo_crate() {
        let mut rng = fastrand::Rng::with_seed(0);
        for point_count in 0..200 {
            // Near the equator, degrees are approximately planar coordinates.
            let mut current = LonLat::new(0.0, 0.0);
            let mut next_position = || {
                let next = LonLat::new(
                    current.lon + rng.f64() * 1e-3,
                    current.lat + (rng.f64() - 0.5) * 1e-3,
                );
                std::mem::replace(&mut current, next)
            };
            let line = Vec::from_iter((0..point_count).map(|_| next_position()));
            let expected = LineString::from_iter(line.iter().copied())
                .simplify((40.0 / EARTH_RADIUS_M).to_degrees());
            assert_eq!(LineString::from_iter(simplify(&line, 40.0)), expected);
        }
    }

    #[test]
    fn straight_line_across_the_antimeridian_keeps_only_its_endpoints() {
        let line = [179.998, 179.999, -179.999, -179.998].map(|lon| LonLat::new(lon, -16.0));
        assert_eq!(simplify(&line, 1.0), [line[0], line[3]]);
    }
}

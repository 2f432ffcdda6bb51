//! The coordinates of an edge range, and longitude arithmetic across the antimeridian.

use wayline_graph::{Coord, Roads};

use super::search::EdgeRange;

/// 360 degrees, in [`Coord`] units.
pub const FULL_CIRCLE: i64 = 2 * Coord::MAX_LON as i64;

/// Returns `lon`, shifted by 360 degrees if that brings it closer to `reference_lon`.
#[inline]
pub fn unwrap_longitude(lon: i64, reference_lon: i64) -> i64 {
    match lon - reference_lon {
        delta if delta.abs() > FULL_CIRCLE / 2 => lon - delta.signum() * FULL_CIRCLE,
        _ => lon,
    }
}

/// Replaces the contents of `points` with the coordinates of an edge range.
#[inline]
pub fn get_range_points(
    roads: &Roads<'_>,
    EdgeRange { edge, fractions }: EdgeRange,
    points: &mut Vec<Coord>,
) {
    let shape = roads.get_shape(edge);
    points.clear();
    if fractions == [0.0, 1.0] {
        return points.extend(shape.iter_points());
    }
    let length_m = Coord::compute_length_m(shape.iter_points());
    let ([start_m, end_m], mut offset_m) = (fractions.map(|fraction| fraction * length_m), 0.0);
    for segment in 0..shape.segment_count() {
        let ends @ [from, to] = [segment, segment + 1].map(|index| shape.get_point(index));
        let segment_m = Coord::compute_length_m(ends);
        let get_point_at = |along_m: f64| interpolate(from, to, (along_m - offset_m) / segment_m);
        if start_m <= offset_m + segment_m && offset_m <= end_m {
            points.extend(points.is_empty().then(|| get_point_at(start_m)));
            points.push(get_point_at(end_m));
        }
        offset_m += segment_m;
    }
}

/// Returns the point at `fraction` from `from` to `to`. `fraction` is clamped to 0..=1; NaN gives
/// `from`.
fn interpolate(from: Coord, to: Coord, fraction: f64) -> Coord {
    let lerp = |from: i64, to: i64| from + ((to - from) as f64 * fraction).round() as i64;
    match fraction {
        1.0.. => to,
        0.0.. => {
            let lon = lerp(from.lon.into(), unwrap_longitude(to.lon.into(), from.lon.into()));
            Coord {
                lon: unwrap_longitude(lon, 0) as i32,
                lat: lerp(from.lat.into(), to.lat.into()) as i32,
            }
        }
        _ => from,
    }
}

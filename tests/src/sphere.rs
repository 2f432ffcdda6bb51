//! Spherical geometry with 3D vectors. It shares no code with the engine, so it is an independent
//! reference.

use wayline::LonLat;

const EARTH_RADIUS_M: f64 = 6_371_008.8;

type Vector = [f64; 3];

fn to_unit_vector(point: LonLat) -> Vector {
    let (lon, lat) = (point.lon.to_radians(), point.lat.to_radians());
    [lat.cos() * lon.cos(), lat.cos() * lon.sin(), lat.sin()]
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Returns `a × b`, computed as `a × (b - a)` to keep precision when the two are close.
fn cross(a: Vector, b: Vector) -> Vector {
    let b = [0, 1, 2].map(|axis| b[axis] - a[axis]);
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn norm(a: Vector) -> f64 {
    dot(a, a).sqrt()
}

/// Returns the great-circle distance between `a` and `b`, in metres.
pub fn compute_distance_m(a: LonLat, b: LonLat) -> f64 {
    let (a, b) = (to_unit_vector(a), to_unit_vector(b));
    norm(cross(a, b)).atan2(dot(a, b)) * EARTH_RADIUS_M
}

/// Returns the length of `line`, in metres.
pub fn compute_length_m(line: &[LonLat]) -> f64 {
    line.windows(2).map(|segment| compute_distance_m(segment[0], segment[1])).sum()
}

/// Returns the distance from `point` to the nearest point of `line`, in metres.
pub fn compute_distance_to_line_m(point: LonLat, line: &[LonLat]) -> f64 {
    let compute_distance_to_arc_m = |segment: &[LonLat]| {
        let (p, a, b) =
            (to_unit_vector(point), to_unit_vector(segment[0]), to_unit_vector(segment[1]));
        let normal = cross(a, b);
        if dot(cross(a, p), normal) > 0.0 && dot(cross(p, b), normal) > 0.0 {
            (dot(p, normal) / norm(normal)).abs().min(1.0).asin() * EARTH_RADIUS_M
        } else {
            compute_distance_m(point, segment[0]).min(compute_distance_m(point, segment[1]))
        }
    };
    line.windows(2).map(compute_distance_to_arc_m).fold(f64::INFINITY, f64::min)
}

/// Projects `(east_m, north_m)` from the tangent plane at `origin` onto the sphere, rounded to
/// OSM's seven decimals. The projection is gnomonic: straight lines map to great circles.
pub fn offset_point(origin: LonLat, east_m: f64, north_m: f64) -> LonLat {
    let centre = to_unit_vector(origin);
    let east = to_unit_vector(LonLat::new(origin.lon + 90.0, 0.0));
    let north = to_unit_vector(LonLat::new(origin.lon, origin.lat + 90.0));
    let [x, y, z] = [0, 1, 2]
        .map(|axis| centre[axis] * EARTH_RADIUS_M + east[axis] * east_m + north[axis] * north_m);
    let to_rounded_degrees = |radians: f64| (radians.to_degrees() * 1e7).round() / 1e7;
    LonLat::new(to_rounded_degrees(y.atan2(x)), to_rounded_degrees(z.atan2(x.hypot(y))))
}

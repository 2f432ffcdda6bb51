//! Generates seeded random inputs.

use fastrand::Rng;
use geo::Rect;
use wayline::LonLat;
use wayline_graph::{EARTH_RADIUS_M, EdgeId, Id, Roads};

/// Returns `count` positions, each within about 20 m of a random road point, to simulate addresses.
pub fn generate_positions(roads: &Roads<'_>, count: usize, rng: &mut Rng) -> Vec<LonLat> {
    let generate_position = |_| {
        let shape = roads.get_shape(EdgeId::from_index(rng.usize(..roads.edges.len())));
        let LonLat { lon, lat } = shape.get_point(rng.usize(..=shape.segment_count())).to_degrees();
        let mut add_jitter = |degrees: f64, max_degrees: f64| {
            ((degrees + (rng.f64() - 0.5) * 4e-4).clamp(-max_degrees, max_degrees) * 1e6).round()
                / 1e6
        };
        LonLat::new(add_jitter(lon, 180.0), add_jitter(lat, 90.0))
    };
    (0..count).map(generate_position).collect()
}

/// Returns a square around a point, with sides of `side_m` metres.
pub fn create_square(LonLat { lon, lat }: LonLat, side_m: f64) -> Rect {
    let half_height = (side_m / 2.0 / EARTH_RADIUS_M).to_degrees();
    let half_width = half_height / lat.to_radians().cos();
    Rect::new((lon - half_width, lat - half_height), (lon + half_width, lat + half_height))
}

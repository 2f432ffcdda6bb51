//! Property tests on random maps. Each test uses fixed seeds and prints each one, so the last seed
//! printed is the one that failed.

mod alternatives;
mod changes;
mod coast;
mod corruption;
mod directions;
mod edge_lists;
mod elevation;
mod interning;
mod isochrone;
mod lookup;
mod matching;
mod matrices;
mod navigation;
mod profiles;
mod random_network;
mod random_profile;
mod random_times;
mod reference;
mod routes;
mod snapping;
mod times;
mod trip;
mod vehicles;
mod weights;

use fastrand::Rng;
use wayline::LonLat;
use wayline_tests::sphere;

/// The centre of the Helsinki extract, and the distance from it to the extract's sides.
const HELSINKI_CENTRE: LonLat = LonLat::new(24.9443, 60.1716);
const HELSINKI_RADIUS_M: f64 = 900.0;

/// Returns a random point within `radius_m` of `centre` along each axis.
fn pick_point_near(rng: &mut Rng, centre: LonLat, radius_m: f64) -> LonLat {
    let [east_m, north_m] =
        [rng.f64(), rng.f64()].map(|fraction| (2.0 * fraction - 1.0) * radius_m);
    sphere::offset_point(centre, east_m, north_m)
}

fn create_rng(seed: u64) -> Rng {
    println!("seed {seed}");
    Rng::with_seed(seed)
}

//! Computes the routes of three couriers in parallel, on one shared map.
//!
//! From the root of the repository: `cargo run --release -p wayline --example deliveries`

use std::error::Error;
use std::thread;

use wayline::{BuildOptions, LonLat, Profile, RouteOptions, Router};

const DEPOT: LonLat = LonLat::new(24.9414, 60.1710);
const STOPS_BY_COURIER: [&[LonLat]; 3] = [
    &[LonLat::new(24.9510, 60.1750), LonLat::new(24.9470, 60.1770)],
    &[LonLat::new(24.9490, 60.1670), LonLat::new(24.9400, 60.1655)],
    &[LonLat::new(24.9370, 60.1690)],
];

fn main() -> Result<(), Box<dyn Error>> {
    let options = BuildOptions::default().profile(Profile::bike());
    let router = Router::build(["data/helsinki.osm.pbf"], &options)?;

    let threads = STOPS_BY_COURIER.map(|stops| {
        let router = router.clone();
        let points = [&[DEPOT], stops, &[DEPOT]].concat();
        thread::spawn(move || router.route_with(&points, &RouteOptions::default()))
    });
    for (courier, handle) in (1..).zip(threads) {
        let route = handle.join().expect("routing does not panic")?;
        println!("courier {courier}: {:.0} m in {:.0} s", route.distance_m, route.duration_s);
        for (leg, stop) in route.legs.iter().zip(&route.waypoints[1..]) {
            println!("  {:5.0} m to {} {}", leg.distance_m, stop.location, stop.name);
        }
    }
    Ok(())
}

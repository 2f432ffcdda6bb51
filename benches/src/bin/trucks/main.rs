//! Counts the legal limits that truck routes break, judged from the extract's tags alone.

mod extract;
mod law;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use fastrand::Rng;
use wayline::{BuildOptions, Changes, Direction, Profile, Route, RouteOptions, Router};
use wayline_benches::get_base_name;
use wayline_benches::sample::generate_positions;
use wayline_graph::file::{Checksums, MapFile};

use extract::Extract;
use law::Truck;

/// Counts the legal limits that truck routes break, judged from the extract's tags alone
#[derive(Parser)]
struct Options {
    /// OSM extracts, in PBF
    #[arg(required = true)]
    extracts: Vec<PathBuf>,
    /// The number of routes for each vehicle
    #[arg(long, default_value_t = 2_000)]
    routes: usize,
    /// The seed of the random endpoints
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

const SEMI_TRAILER: Truck = Truck {
    height_m: 4.0,
    width_m: 2.55,
    length_m: 16.5,
    weight_t: 40.0,
    axle_load_t: 11.5,
    has_hazmat: false,
};
const TANKER: Truck =
    Truck { height_m: 3.5, length_m: 10.0, weight_t: 18.0, has_hazmat: true, ..SEMI_TRAILER };

fn main() -> Result<()> {
    let options = Options::parse();
    println!("| extract | vehicle | routes | cut off by a limit | unlawful | broken limits |");
    println!("|---|---|--:|--:|--:|---|");
    let mut unlawful_count = 0;
    for path in &options.extracts {
        unlawful_count += check_extract(path, &options)?;
    }
    ensure!(unlawful_count == 0, "{unlawful_count} truck routes break a limit");
    Ok(())
}

/// Prints a row for each vehicle, and returns the number of unlawful truck routes.
fn check_extract(path: &Path, options: &Options) -> Result<usize> {
    let directory = tempfile::tempdir()?;
    let map_path = directory.path().join("map.wayline");
    wayline::build(path, &map_path, &BuildOptions::default())?;
    let (file, car) = (MapFile::open(&map_path, Checksums::Verify)?, Router::open(&map_path)?);
    let extract = Extract::read(path)?;
    let tanker = Changes::default()
        .height_m(TANKER.height_m)
        .width_m(TANKER.width_m)
        .length_m(TANKER.length_m)
        .weight_t(TANKER.weight_t)
        .hazmat();

    let count_unlawful = |name: &str, router: &Router, truck: &Truck| {
        let mut rng = Rng::with_seed(options.seed);
        let [mut route_count, mut cut_off_count, mut unlawful_count] = [0; 3];
        let mut objects_by_limit = BTreeMap::<_, Vec<_>>::new();
        while route_count < options.routes {
            let stops = generate_positions(&file.map().network.roads, 2, &mut rng);
            let route = match router.route_with(&stops, &RouteOptions::default()) {
                Ok(route) => route,
                Err(error) => {
                    let is_cut_off = matches!(error, wayline::QueryError::VehicleLimit { .. });
                    cut_off_count += usize::from(is_cut_off);
                    ensure!(cut_off_count < 100 * options.routes, "{name} has too few routes");
                    continue;
                }
            };
            let violations = list_violations(&extract, router, &route, truck)?;
            route_count += 1;
            unlawful_count += usize::from(!violations.is_empty());
            for (limit, id) in violations {
                objects_by_limit.entry(limit).or_default().push(id);
            }
        }
        let limits = objects_by_limit.iter().map(|(limit, ids)| format!("{limit} ({})", ids[0]));
        println!(
            "| {} | {name} | {route_count} | {cut_off_count} | {unlawful_count} | {} |",
            get_base_name(path),
            Vec::from_iter(limits).join(", ")
        );
        Ok(unlawful_count)
    };
    let unlawful_count =
        count_unlawful("truck", &car.with_profile(&Profile::truck())?, &SEMI_TRAILER)?
            + count_unlawful("18 t with hazmat", &car.with_changes(&tanker)?, &TANKER)?;
    // This row shows that the check finds the limits of the extract.
    count_unlawful("a car's routes, judged as the truck's", &car, &SEMI_TRAILER)?;
    Ok(unlawful_count)
}

/// Returns each limit that `route` breaks, with the id of its way, node or relation.
fn list_violations(
    extract: &Extract,
    router: &Router,
    route: &Route,
    truck: &Truck,
) -> Result<Vec<(&'static str, i64)>> {
    let mut violations = Vec::new();
    for edge in route.legs[0].edges.iter().filter(|edge| edge.distance_m > 0.0) {
        let Some(tags) = extract.ways.get(&edge.way_id) else { continue };
        let suffix = if edge.direction == Direction::Forward { ":forward" } else { ":backward" };
        violations.extend(truck.find_broken_limit(tags, suffix).map(|key| (key, edge.way_id)));
        // Both values are rounded, which distorts the speed on a short edge.
        let speed_kmh = 3.6 * (edge.distance_m - 0.2) / (edge.duration_s - edge.turn_s + 0.02);
        violations.extend(law::is_speeding(tags, speed_kmh).then_some(("speed", edge.way_id)));
    }
    let mut segments = router.leg_segments(route, 0)?;
    segments.retain(|segment| segment.distance_m > 0.0);
    for pair in segments.windows(2) {
        let (node_id, way_ids) = (pair[0].nodes[1], [pair[0].way_id, pair[1].way_id]);
        // A vehicle that turns round at a barrier does not pass it.
        let tags = extract.nodes.get(&node_id).filter(|_| pair[0].nodes[0] != pair[1].nodes[1]);
        let broken_limit = tags.and_then(|tags| truck.find_broken_size_limit(tags, ""));
        violations.extend(broken_limit.map(|key| (key, node_id)));
        violations.extend(extract.find_broken_restriction(node_id, way_ids).map(|id| ("turn", id)));
    }
    Ok(violations)
}

//! Measures the operations of a navigation backend, relative to a route.

use std::hint::black_box;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use fastrand::Rng;
use wayline::navigation::Status;
use wayline::{BuildOptions, LonLat, Route, RouteOptions, Router, StepOptions};
use wayline_benches::get_base_name;
use wayline_benches::sample::generate_positions;
use wayline_benches::timing::{compute_mean, format_duration, measure_time};
use wayline_graph::EARTH_RADIUS_M;
use wayline_graph::file::{Checksums, MapFile};

/// The distance between two fixes, and the greatest error of one along each axis.
const FIX_SPACING_M: f64 = 15.0;
const MAX_ERROR_M: f64 = 10.0;

/// Measures position updates, steps and reviews, relative to a route
#[derive(Parser)]
struct Options {
    /// OSM extracts
    #[arg(required = true)]
    extracts: Vec<PathBuf>,
    /// The number of routes
    #[arg(long, default_value_t = 1_000)]
    routes: usize,
}

fn main() -> Result<()> {
    let (options, directory) = (Options::parse(), tempfile::tempdir()?);
    println!(
        "| extract | route | update | in routes | new tracker | steps, voice and banners | retime | arrive with no false alarm |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for extract in &options.extracts {
        let (path, rng) = (directory.path().join("map.wayline"), &mut Rng::with_seed(1));
        wayline::build(extract, &path, &BuildOptions::default())?;
        let (router, file) = (Router::open(&path)?, MapFile::open(&path, Checksums::Verify)?);
        let points = generate_positions(&file.map().network.roads, 2 * options.routes, rng);
        let iter_routes =
            || points.chunks(2).filter_map(|pair| router.route(pair[0], pair[1]).ok());
        let mut routes = Vec::from_iter(iter_routes());
        let route_s = measure_time(|| iter_routes().count()).1 / options.routes as f64;

        let (mut samples, mut followed_count) = (<[Vec<f64>; 4]>::default(), 0);
        let step_options = StepOptions::default().voice_instructions(true).banners(true);
        for route in &mut routes {
            let (fixes, copy) = (generate_fixes(route, rng), route.clone());
            let (tracker, track_s) = measure_time(|| router.track(copy));
            let mut tracker = tracker?;
            let (alarm_count, updates_s) = measure_time(|| {
                fixes
                    .iter()
                    .filter(|&&fix| black_box(tracker.update(fix)).status == Status::OffRoute)
                    .count()
            });
            followed_count +=
                usize::from(alarm_count == 0 && tracker.get_progress().status == Status::Arrived);
            let steps_s = measure_time(|| router.steps_with(route, &step_options)).1;
            let retime_s = measure_time(|| router.retime(route, &RouteOptions::default())).1;
            for (sample, seconds) in
                samples.iter_mut().zip([updates_s / fixes.len() as f64, track_s, steps_s, retime_s])
            {
                sample.push(seconds);
            }
        }
        let [update_s, others_s @ ..] = samples.map(|sample| compute_mean(&sample));
        println!(
            "| {} | {} | {} | 1/{:.0} | {} | {followed_count} of {} |",
            get_base_name(extract),
            format_duration(route_s),
            format_duration(update_s),
            route_s / update_s,
            others_s.map(format_duration).join(" | "),
            routes.len()
        );
    }
    Ok(())
}

/// Returns noisy positions along `route`, up to its end.
fn generate_fixes(route: &Route, rng: &mut Rng) -> Vec<LonLat> {
    let (mut positions, mut offset_m) = (Vec::new(), 0.0);
    for pair in route.geometry.windows(2) {
        let length_m = pair[0].distance_m(pair[1]);
        while offset_m < length_m {
            positions.push(pair[0].interpolate(pair[1], offset_m / length_m));
            offset_m += FIX_SPACING_M;
        }
        offset_m -= length_m;
    }
    positions.extend(route.geometry.last());
    let mut generate_error =
        || ((rng.f64() * 2.0 - 1.0) * MAX_ERROR_M / EARTH_RADIUS_M).to_degrees();
    let add_error = |LonLat { lon, lat }| {
        LonLat::new(lon + generate_error() / lat.to_radians().cos(), lat + generate_error())
    };
    positions.into_iter().map(add_error).collect()
}

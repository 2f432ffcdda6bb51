//! Measures what elevation adds to a build and to queries, and the quality and the time of loops.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use fastrand::Rng;
use wayline::loops::LoopOptions;
use wayline::{BuildOptions, LonLat, Profile, Route, RouteOptions, Router};
use wayline_benches::sample::generate_positions;
use wayline_benches::terrain;
use wayline_benches::timing::{compute_mean, compute_median, format_duration, measure_time};
use wayline_graph::file::{Checksums, MapFile};

/// Measures what elevation adds to a build and to queries, and the quality and the time of loops
#[derive(Parser)]
struct Options {
    /// An OSM extract
    extract: PathBuf,
    /// An elevation model [default: synthetic tiles]
    #[arg(long)]
    elevation: Option<PathBuf>,
    /// The built-in profiles. The first of each mode is built, and the others are applied to its map
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "bike,road-bike,mountain-bike,foot,wheelchair"
    )]
    profiles: Vec<String>,
    /// The number of builds with and without elevation
    #[arg(long, default_value_t = 5)]
    builds: usize,
    /// The number of loops, and a tenth of the number of routes
    #[arg(long, default_value_t = 300)]
    loops: usize,
    /// The length of a loop in metres
    #[arg(long, default_value_t = 15_000.0)]
    distance: f64,
}

fn main() -> Result<()> {
    let (options, directory) = (Options::parse(), tempfile::tempdir()?);
    let paths = ["level.wayline", "hilly.wayline"].map(|name| directory.path().join(name));
    let elevation = options.elevation.clone().unwrap_or(directory.path().into());
    let (mut built_mode, mut loop_rows) = (None, Vec::new());
    println!("| with elevation | build | file | summary | route |\n|---|--:|--:|--:|--:|");
    for name in &options.profiles {
        let profile = Profile::find(name)?;
        if built_mode.replace(profile.mode()) != Some(profile.mode()) {
            compare_maps(&options, &profile, &elevation, &paths)?;
        }
        let routers = [
            Router::open(&paths[0])?.with_profile(&profile)?,
            Router::open(&paths[1])?.with_profile(&profile)?,
        ];
        loop_rows.push(measure_loops(
            &options,
            &routers,
            &sample_points(&paths[1], 20 * options.loops)?,
        )?);
    }
    println!(
        "\n| loops | within both limits | of the length | of repetition | time | in routes |\n|---|--:|--:|--:|--:|--:|"
    );
    loop_rows.iter().for_each(|row| println!("{row}"));
    Ok(())
}

fn sample_points(map: &Path, count: usize) -> Result<Vec<LonLat>> {
    let file = MapFile::open(map, Checksums::Verify)?;
    Ok(generate_positions(&file.map().network.roads, count, &mut Rng::with_seed(1)))
}

/// Builds the maps at `paths` without and with `elevation`, and prints the increases.
fn compare_maps(
    options: &Options,
    profile: &Profile,
    elevation: &Path,
    paths: &[PathBuf; 2],
) -> Result<()> {
    let level = BuildOptions::default().profile(profile.clone());
    let bbox = wayline::build(&options.extract, &paths[0], &level)?.info.bbox;
    if options.elevation.is_none() {
        terrain::write_tiles(bbox, elevation)?;
    }
    let (build_options, mut builds) = ([level.clone(), level.elevation(elevation)], Vec::new());
    for _ in 0..options.builds {
        let [(level, level_s), (hilly, hilly_s)] = [0, 1].map(|side| {
            measure_time(|| wayline::build(&options.extract, &paths[side], &build_options[side]))
        });
        builds.push([hilly_s / level_s, hilly?.bytes as f64 / level?.bytes as f64]);
    }

    let (routers, points) = (
        [Router::open(&paths[0])?, Router::open(&paths[1])?],
        sample_points(&paths[0], 20 * options.loops)?,
    );
    let compare_queries = |query: &dyn Fn(&Router, &[LonLat]) -> bool| {
        let time_side =
            |router| measure_time(|| points.chunks(2).filter(|pair| query(router, pair)).count()).1;
        compute_median(
            (0..9)
                .map(|_| routers.each_ref().map(time_side))
                .map(|[level_s, hilly_s]| hilly_s / level_s),
        )
    };
    let ratios = [
        compute_median(builds.iter().map(|build| build[0])),
        builds[0][1],
        compare_queries(&|router, pair| router.summary(pair[0], pair[1]).is_ok()),
        compare_queries(&|router, pair| router.route(pair[0], pair[1]).is_ok()),
    ];
    println!(
        "| {} | {} |",
        profile.name(),
        ratios.map(|ratio| format!("{:+.1}%", 100.0 * (ratio - 1.0))).join(" | ")
    );
    Ok(())
}

/// Returns a row about loops from `points`, whose time is compared with that of routes without elevation.
/// A start without any loop counts as outside of both limits.
fn measure_loops(
    options: &Options,
    [level_router, router]: &[Router; 2],
    points: &[LonLat],
) -> Result<String> {
    level_router.prepare(&Default::default())?;
    router.prepare(&Default::default())?;
    let (mut counts, mut loop_times, mut route_times) = ([0; 3], Vec::new(), Vec::new());
    for (seed, points) in (0..).zip(points.chunks(20)) {
        let loop_options = LoopOptions::new(options.distance).seed(seed);
        let (result, loop_s) = measure_time(|| {
            router.loop_route_with(points[0], &loop_options, &RouteOptions::default())
        });
        loop_times.push(loop_s);
        route_times.extend(
            points.chunks(2).map(|pair| measure_time(|| level_router.route(pair[0], pair[1])).1),
        );
        if let Ok(route) = result {
            let checks = [
                (route.distance_m / options.distance - 1.0).abs() <= 0.1,
                measure_repeated_m(&route) < 0.15 * route.distance_m,
            ];
            let passes = [checks == [true; 2], checks[0], checks[1]];
            counts = [0, 1, 2].map(|index| counts[index] + u32::from(passes[index]));
        }
    }
    let shares = counts
        .map(|count| format!("{:.0}%", 100.0 * f64::from(count) / options.loops as f64))
        .join(" | ");
    let (loop_s, route_s) = (compute_mean(&loop_times), compute_mean(&route_times));
    Ok(format!(
        "| {} | {shares} | {} | {:.0} |",
        router.info().profile,
        format_duration(loop_s),
        loop_s / route_s
    ))
}

/// Returns the length of the segments of `route` that it has travelled before, in either direction.
fn measure_repeated_m(route: &Route) -> f64 {
    let mut visited = HashSet::new();
    let is_repeated = |ends: &&[LonLat]| {
        let [a, b] = [ends[0], ends[1]].map(|end| [end.lon.to_bits(), end.lat.to_bits()]);
        !visited.insert([a.min(b), a.max(b)])
    };
    route.geometry.windows(2).filter(is_repeated).map(|ends| ends[0].distance_m(ends[1])).sum()
}

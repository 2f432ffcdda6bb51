//! Compares a map without a contraction hierarchy with Valhalla's tiles, and with the default map.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;
use serde_json::json;
use walkdir::WalkDir;
use wayline::{LonLat, Router};
use wayline_benches::process::WaylineBinary;
use wayline_benches::timing::{
    compute_median, format_bytes, format_duration, measure_time, time_interleaved,
};
use wayline_benches::valhalla::Valhalla;
use wayline_benches::{get_base_name, sample};
use wayline_graph::file::{Checksums, MapFile};

const ROUTE_COUNT: usize = 5_000;

/// Compares `--index cch` with Valhalla's build, and its routes with those of the default map
#[derive(Parser)]
struct Options {
    /// OSM extracts, in PBF
    #[arg(required = true)]
    extracts: Vec<PathBuf>,
    #[command(flatten)]
    valhalla: Valhalla,
}

fn main() -> Result<()> {
    let (Options { extracts, valhalla }, wayline) =
        (Options::parse(), WaylineBinary::find_or_compile()?);
    println!("| extract | job | baseline | its result | `--index cch` | ratio |");
    println!("|---|---|---|--:|--:|--:|");
    for extract in &extracts {
        let print_row = |job, baseline, values: [f64; 2], format_value: fn(f64) -> String| {
            let (name, [theirs, ours]) = (get_base_name(extract), values.map(format_value));
            let ratio = values[1] / values[0];
            println!("| {name} | {job} | {baseline} | {theirs} | {ours} | {ratio:.2} |");
        };
        let directory = tempfile::tempdir()?;
        let [default_map, cch_map, valhalla_directory] =
            ["default.wayline", "cch.wayline", "valhalla"].map(|name| directory.path().join(name));

        let build_cch_map = || wayline.build(extract, &cch_map, &["--index", "cch"]);
        let first_usage = build_cch_map()?;
        let valhalla_s = time_valhalla_build(&valhalla, extract, &valhalla_directory)?;
        let usages = [first_usage, build_cch_map()?, build_cch_map()?];
        let seconds = compute_median(usages.iter().map(|usage| usage.seconds));
        print_row("build", "Valhalla", [valhalla_s, seconds], format_duration);
        let sizes = [count_bytes(&valhalla_directory.join("tiles"))?, count_bytes(&cch_map)?];
        print_row("size", "Valhalla", sizes, format_bytes);

        let default_usage = wayline.build(extract, &default_map, &[])?;
        let peak_bytes = compute_median(usages.iter().map(|usage| usage.peak_bytes));
        print_row("peak memory", "default", [default_usage.peak_bytes, peak_bytes], format_bytes);
        print_row("route", "default", time_routes([&default_map, &cch_map])?, format_duration);
    }
    Ok(())
}

/// Returns the time to start Valhalla without tiles, minus the time to start it with them.
fn time_valhalla_build(valhalla: &Valhalla, extract: &Path, directory: &Path) -> Result<f64> {
    let time_startup = || {
        let (result, seconds) =
            measure_time(|| valhalla.start(extract, directory)?.send_request("status", &json!({})));
        result.map(|_| seconds)
    };
    Ok(time_startup()? - time_startup()?)
}

/// Returns the size of a file, or of all files in a directory.
fn count_bytes(path: &Path) -> Result<f64> {
    let mut byte_count = 0;
    for entry in WalkDir::new(path) {
        let metadata = entry?.metadata()?;
        byte_count += if metadata.is_file() { metadata.len() } else { 0 };
    }
    Ok(byte_count as f64)
}

/// Returns the time of a random route on each of `maps`, from coordinates to geometry.
fn time_routes(maps: [&Path; 2]) -> Result<[f64; 2]> {
    let (file, rng) = (MapFile::open(maps[0], Checksums::Skip)?, &mut fastrand::Rng::with_seed(1));
    let points = sample::generate_positions(&file.map().network.roads, 4 * ROUTE_COUNT, rng);
    let (warmup_pairs, pairs) = points.as_chunks().0.split_at(ROUTE_COUNT);
    let routers = [Router::open(maps[0])?, Router::open(maps[1])?];
    let find_cost = |index: usize, &[from, to]: &[LonLat; 2]| {
        black_box(routers[index].route(from, to)).ok().map(|route| route.cost)
    };
    for pair in warmup_pairs {
        ensure!(find_cost(0, pair) == find_cost(1, pair), "the maps disagree on {pair:?}");
    }
    Ok(time_interleaved(
        pairs,
        [&mut |pair| _ = find_cost(0, pair), &mut |pair| _ = find_cost(1, pair)],
    ))
}

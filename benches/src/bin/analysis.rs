//! Measures the jobs of analysts: nearest targets, and the isochrones of many points.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use fastrand::Rng;
use wayline::isochrone::{IsochroneOptions, IsochroneUnion, Unit};
use wayline::{LonLat, RouteOptions, Router};
use wayline_benches::get_base_name;
use wayline_benches::sample::generate_positions;
use wayline_benches::timing::{format_duration, measure_time};
use wayline_graph::file::{Checksums, MapFile};

/// Compares nearest targets with a matrix and its minimum, and times many isochrones, on all cores
#[derive(Parser)]
struct Options {
    /// .wayline files
    #[arg(required = true)]
    maps: Vec<PathBuf>,
    #[arg(long, default_value_t = 100_000)]
    homes: usize,
    #[arg(long, default_value_t = 1_000)]
    shops: usize,
}

fn main() -> Result<()> {
    let (options, route_options) = (Options::parse(), RouteOptions::default());
    println!(
        "| map | matrix and minimum | nearest 1 | nearest 3 | nearest 10 | isochrones of the shops | their union |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for path in &options.maps {
        let (router, file) = (Router::open(path)?, MapFile::open(path, Checksums::Skip)?);
        let points = generate_positions(
            &file.map().network.roads,
            options.homes + options.shops,
            &mut Rng::with_seed(1),
        );
        let (homes, shops) = points.split_at(options.homes);
        let (min_costs, matrix_s) = measure_time(|| compute_min_costs(&router, homes, shops));
        let (min_costs, mut cells) = (min_costs?, vec![format_duration(matrix_s)]);
        for count in [1, 3, 10] {
            let (nearest, seconds) =
                measure_time(|| router.nearest_targets(homes, shops, count, &route_options));
            let nearest = nearest?;
            let costs = nearest.sources().map(|home| Some(nearest.row(home).next()?.1.cost));
            // The order ignores access penalties, which are multiples of 100,000 s.
            let is_valid = |(cost, &min_cost): (Option<f64>, &Option<f64>)| {
                cost == min_cost
                    || cost.is_some_and(|cost| cost > 1e5 && Some(cost % 1e5 - 1e-6) <= min_cost)
            };
            ensure!(
                costs.zip(&min_costs).all(is_valid),
                "the nearest targets differ from the matrix"
            );
            cells.push(format!("{} ({:.1}x)", format_duration(seconds), matrix_s / seconds));
        }

        let limits = IsochroneOptions::new(Unit::Seconds, [300.0]);
        let (results, separate_s) =
            measure_time(|| router.isochrones_batch(shops, &limits, &route_options));
        let mut union = IsochroneUnion::default();
        results.into_iter().flatten().try_for_each(|isochrones| union.add(isochrones))?;
        let (_, union_s) = measure_time(|| union.finish());
        cells.extend([separate_s, union_s].map(format_duration));
        println!("| {} | {} |", get_base_name(path), cells.join(" | "));
    }
    Ok(())
}

fn compute_min_costs(
    router: &Router,
    homes: &[LonLat],
    shops: &[LonLat],
) -> Result<Vec<Option<f64>>> {
    let mut costs = Vec::new();
    for block in router.matrix_rows(homes, shops, &RouteOptions::default())? {
        let block = block?;
        costs.extend(
            block
                .sources()
                .map(|home| block.row(home).flatten().map(|cell| cell.cost).reduce(f64::min)),
        );
    }
    Ok(costs)
}

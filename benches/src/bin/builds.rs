//! Builds extracts for each profile and metric, and compares the build time per search vertex.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use wayline_benches::get_base_name;
use wayline_benches::process::WaylineBinary;
use wayline_benches::timing::{format_bytes, format_duration};
use wayline_graph::file::{Checksums, MapFile};

/// Builds extracts for each profile and metric, and compares the build time per search vertex
#[derive(Parser)]
struct Options {
    /// OSM extracts
    #[arg(required = true)]
    extracts: Vec<PathBuf>,
    /// The profiles to build; ratios are relative to the first
    #[arg(long, value_delimiter = ',', default_value = "car,bike,foot")]
    profiles: Vec<String>,
    /// The metrics to build; ratios are relative to the first
    #[arg(long, value_delimiter = ',', default_value = "time,distance")]
    metrics: Vec<String>,
    /// Keep the maps in this directory
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
}

fn main() -> Result<()> {
    let (Options { extracts, profiles, metrics, keep }, wayline) =
        (Options::parse(), WaylineBinary::find_or_compile()?);
    let temp_directory = tempfile::tempdir()?;
    println!(
        "| extract | profile | metric | junctions | search vertices | build | peak memory | file | time a vertex |"
    );
    println!("|---|---|---|{}", "--:|".repeat(6));
    for extract in &extracts {
        let mut baseline_seconds_per_vertex = None;
        for (profile, metric) in
            profiles.iter().flat_map(|profile| metrics.iter().map(move |metric| (profile, metric)))
        {
            let map = keep
                .as_deref()
                .unwrap_or(temp_directory.path())
                .join(format!("{}-{profile}-{metric}.wayline", get_base_name(extract)));
            let usage =
                wayline.build(extract, &map, &["--profile", profile, "--metric", metric])?;
            let file = MapFile::open(&map, Checksums::Verify)?;
            let network = &file.map().network;
            let (junction_count, vertex_count) =
                (network.roads.junctions.len(), network.search.vertex_count());
            let seconds_per_vertex = usage.seconds / vertex_count as f64;
            println!(
                "| {} | {profile} | {metric} | {junction_count} | {vertex_count} | {} | {} | {} | {:.2}x |",
                get_base_name(extract),
                format_duration(usage.seconds),
                format_bytes(usage.peak_bytes),
                format_bytes(file.size() as f64),
                seconds_per_vertex / *baseline_seconds_per_vertex.get_or_insert(seconds_per_vertex)
            );
        }
    }
    Ok(())
}

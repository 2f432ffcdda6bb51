//! Builds RoutingKit's CCH, and caches its vertex order.

use std::fs;
use std::path::Path;

use anyhow::Result;
use routingkit_cch::{CCH, INF_WEIGHT, compute_order_inertial};
use wayline_benches::graph::{Graph, iter_arcs};
use wayline_graph::{Cost, Id, Network};

/// Builds the CCH of `graph`, whose vertices are those of `network`, with an inertial flow order.
/// The order takes minutes for a country, so it is cached in `work_directory`.
pub fn build_cch(graph: &Graph, network: &Network<'_>, work_directory: &Path) -> Result<CCH> {
    let (tails, heads): (Vec<_>, Vec<_>) =
        iter_arcs(graph).map(|(tail, arc)| (tail.index() as u32, arc.head.index() as u32)).unzip();
    let (latitudes, longitudes): (Vec<_>, Vec<_>) = graph
        .iter_ids()
        .map(|vertex| network.roads.junctions[network.get_junction(vertex)].to_degrees())
        .map(|position| (position.lat as f32, position.lon as f32))
        .unzip();

    let mut hasher = crc32fast::Hasher::new();
    [&tails, &heads].iter().for_each(|ids| hasher.update(bytemuck::cast_slice(ids)));
    [&latitudes, &longitudes].iter().for_each(|values| hasher.update(bytemuck::cast_slice(values)));
    let path =
        work_directory.join(format!("routingkit-{}-{:08x}.order", graph.len(), hasher.finalize()));
    if !path.exists() {
        eprintln!("computing {}", path.display());
        let order =
            compute_order_inertial(graph.len() as u32, &tails, &heads, &latitudes, &longitudes);
        fs::create_dir_all(work_directory)?;
        let file = tempfile::NamedTempFile::new_in(work_directory)?;
        fs::write(&file, bytemuck::cast_slice(&order))?;
        file.persist(&path)?;
    }
    let order: Vec<u32> = bytemuck::pod_collect_to_vec(&fs::read(path)?);
    // Dropping the arcs that are infinite in every metric makes RoutingKit faster.
    Ok(CCH::new(&order, &tails, &heads, |_| {}, true))
}

/// Converts `costs` to RoutingKit's weights, which have 31 bits.
pub fn collect_weights(costs: &[Cost]) -> Vec<u32> {
    costs.iter().map(|cost| cost.0.min(INF_WEIGHT)).collect()
}

//! Preprocessing: derives the [`Index`] of a [`Network`], with its R-tree and its two
//! hierarchies.
//!
//! This crate is a part of [`wayline`](https://docs.rs/wayline) and has no stable API of its own.

mod error;
mod hierarchy;
mod rtree;

use wayline_cch::{Cch, CchMetric};
use wayline_graph::hierarchy::Hierarchy;
use wayline_graph::rtree::RTree;
use wayline_graph::{
    CchIndex, Index, IndexKind, Interrupted, Monitor, Network, PathMetrics, Source, Stage,
    compute_min_cost_per_m, find_main_vertices, find_small_component_edges, release_free_memory,
};

pub use error::PrepError;
pub use hierarchy::contract_graph;

/// The base of the scan budget, in arcs. A graph that is unlike a road network, such as a random or
/// complete graph, would take hours to contract for little gain, so contraction is abandoned once
/// it exceeds the budget, which is three times what road networks need.
const MIN_SCAN_BUDGET: u64 = 1 << 25;
/// The increase of the scan budget for each arc of the search graph.
const SCAN_BUDGET_PER_ARC: u64 = 150;

/// Builds the spatial index of `network`, which does not depend on its weights.
pub fn build_rtree(network: &Network<'_>) -> RTree<'static> {
    network.metadata.bbox.map_or_else(RTree::default, |_| rtree::build_rtree(&network.roads))
}

/// Derives the index of `network`, in the current rayon pool, and reuses its `rtree` if there is one.
/// The result does not depend on the number of threads.
pub fn build_index(
    network: &Network<'_>,
    rtree: Option<RTree<'static>>,
    kind: IndexKind,
    monitor: &Monitor,
) -> Result<Index<'static>, PrepError> {
    release_free_memory();
    let ((rtree, main_vertices), (small_component_edges, min_cost_per_m)) = rayon::join(
        || (rtree.unwrap_or_else(|| build_rtree(network)), find_main_vertices(network)),
        || (find_small_component_edges(network), compute_min_cost_per_m(network)),
    );
    release_free_memory();
    let needs_hierarchy = kind == IndexKind::Hierarchy;
    let hierarchy = needs_hierarchy
        .then(|| build_hierarchy(network, None, monitor))
        .transpose()?
        .unwrap_or_default();
    let cch = Some(if hierarchy.exists() || !needs_hierarchy {
        build_cch(network, monitor)?
    } else {
        CchIndex::default()
    });
    Ok(Index {
        version: Index::VERSION,
        rtree,
        small_component_edges,
        main_vertices,
        min_cost_per_m,
        hierarchy,
        cch,
    })
}

fn build_cch(network: &Network<'_>, monitor: &Monitor) -> Result<CchIndex<'static>, Interrupted> {
    monitor.report_progress(Stage::Partitioning, 0, 1)?;
    release_free_memory();
    let interrupt = &monitor.interrupt;
    let cells = wayline_cch::build_network_cells(network, interrupt)?;
    release_free_memory();
    let metric = &CchMetric::customize(&cells, network, interrupt)?;
    let metric =
        Cch { cells: &cells, stored: &Default::default(), metric, weights: network }.to_stored();
    Ok(CchIndex { cells, metric })
}

/// Builds the hierarchy of `network` with its overlay applied. Reusing the contraction order of a
/// `previous` hierarchy avoids the cost of computing one.
pub fn build_hierarchy(
    network: &Network<'_>,
    previous: Option<&Hierarchy<'_>>,
    monitor: &Monitor,
) -> Result<Hierarchy<'static>, PrepError> {
    if previous.is_some_and(|previous| !previous.exists()) {
        return Ok(Hierarchy::default());
    }
    let graph = &network.search.heads;
    let mut costs = Vec::with_capacity(graph.items.len());
    graph
        .iter_ids()
        .for_each(|tail| network.for_each_through_cost(tail, |_, cost| costs.push(cost)));
    let scan_budget = match network.metadata.source {
        Source::Osm => u64::MAX,
        _ => MIN_SCAN_BUDGET + SCAN_BUDGET_PER_ARC * costs.len() as u64,
    };
    hierarchy::contract_with_budget(
        scan_budget,
        graph,
        costs,
        |tail, arc| {
            PathMetrics::new(
                network.metadata.metric,
                network.get_arc_cost(tail, arc).expect("shortcuts have only open arcs"),
                network.get_arc_totals(tail, arc),
            )
        },
        previous,
        monitor,
    )
}

//! Builds the contraction hierarchy of a weighted digraph, independently of road data.
//!
//! | module | purpose |
//! |---|---|
//! | `rounds` | contracts an independent set of vertices in each round |
//! | `witness` | finds the shortcuts that contracting a vertex requires |
//! | `core_graph` | the graph of the uncontracted vertices |
//! | `record` | the contraction order, and the upward arcs of the contracted vertices |
//! | `labels` | hub labels for the vertices contracted last |
//! | `numbering` | ranks that give an upward search good memory locality |
//! | `shortcuts` | the final path and metrics of each shortcut |

mod core_graph;
mod labels;
mod numbering;
mod record;
mod rounds;
mod shortcuts;
mod witness;

use rayon::prelude::*;
use wayline_graph::hierarchy::{Hierarchy, Rank, UpwardArc, UpwardGraph};
use wayline_graph::{
    Arc, ArcId, Cost, CsrArray, Digraph, Direction, Id, Monitor, PackedLists, PackedPath,
    PathMetrics, TooLarge, VertexId, release_free_memory,
};

use crate::PrepError;
use core_graph::CoreGraph;
use record::ContractionRecord;
use shortcuts::ShortcutTable;

/// Contracts the graph of `arcs` in the current rayon pool, omitting arcs that cost
/// `Cost::UNREACHED`. Each upward arc gets the sum of `get_arc_metrics(tail, arc)` over its
/// original arcs. The contraction order of a `previous` hierarchy is reused, if there is one.
pub fn contract_graph(
    arcs: &CsrArray<'_, Arc, VertexId>,
    get_arc_metrics: impl Fn(VertexId, ArcId) -> PathMetrics + Send + Sync,
    previous: Option<&Hierarchy<'_>>,
    monitor: &Monitor,
) -> Result<Hierarchy<'static>, PrepError> {
    let graph = Digraph {
        offsets: arcs.offsets.iter().copied().collect(),
        items: arcs.items.iter().map(|arc| arc.head).collect(),
    };
    let costs = Vec::from_iter(arcs.items.iter().map(|arc| arc.cost));
    contract_with_budget(u64::MAX, &graph, costs, get_arc_metrics, previous, monitor)
}

/// Like [`contract_graph`], with the cost of each arc in `costs`.
///
/// Returns an empty hierarchy if computing the contraction order would scan
/// more than `scan_budget` arcs.
pub(crate) fn contract_with_budget(
    scan_budget: u64,
    graph: &Digraph<'_>,
    costs: Vec<Cost>,
    get_arc_metrics: impl Fn(VertexId, ArcId) -> PathMetrics + Send + Sync,
    previous: Option<&Hierarchy<'_>>,
    monitor: &Monitor,
) -> Result<Hierarchy<'static>, PrepError> {
    TooLarge::check_count("search vertices", graph.len(), Hierarchy::MAX_VERTICES)?;
    let max_out_degree = graph.iter_ids().map(|vertex| graph.get_range(vertex).len()).max();
    TooLarge::check_count(
        "arcs at one vertex",
        max_out_degree.unwrap_or(0),
        PackedPath::MAX_OUT_DEGREE,
    )?;

    let core_graph = CoreGraph::new(graph, &{ costs });
    let levels = previous.map(numbering::compute_levels);
    let Some(mut record) = rounds::contract_all(core_graph, levels, scan_budget, monitor)? else {
        return Ok(Hierarchy::default());
    };
    let shortcuts = ShortcutTable::new(&mut record, graph, get_arc_metrics);
    release_free_memory();
    let [forward_labels, backward_labels] = labels::build_labels(&record, monitor)?;
    let vertices = numbering::order_depth_first(&record, forward_labels.len());
    let mut ranks = vec![Rank(0); vertices.len()];
    vertices
        .iter()
        .enumerate()
        .for_each(|(rank, vertex)| ranks[vertex.index()] = Rank::from_index(rank));

    let pack_arcs = |record: &ContractionRecord, direction: Direction, vertices: &[VertexId]| {
        let (mut lists, mut rows) = (PackedLists::default(), Vec::new());
        for &vertex in vertices {
            rows.clear();
            rows.extend(record.get_arcs(direction, vertex).iter().map(|arc| {
                let tail = if direction == Direction::Forward { vertex } else { arc.neighbour };
                let (path, metrics) = (arc.path, shortcuts.get_metrics(tail, arc.path));
                UpwardArc { head: ranks[arc.neighbour.index()], metrics, path }
                    .to_row(ranks[vertex.index()])
            }));
            lists.push(&rows);
        }
        lists
    };
    let mut build_upward_graph = |direction, labels| {
        let mut upward_arcs = PackedLists::default();
        for vertices in vertices.chunks(1 << 17) {
            monitor.interrupt.check()?;
            let chunks: Vec<_> = vertices
                .par_chunks(1 << 10)
                .map(|vertices| pack_arcs(&record, direction, vertices))
                .collect();
            chunks.iter().for_each(|chunk| upward_arcs.append(chunk));
        }
        record.discard_arcs(direction);
        release_free_memory();
        Ok::<_, PrepError>(UpwardGraph { arcs: upward_arcs, labels })
    };
    let (forward, backward) = (
        build_upward_graph(Direction::Forward, forward_labels)?,
        build_upward_graph(Direction::Backward, backward_labels)?,
    );
    Ok(Hierarchy {
        ranks: ranks.into_iter().collect(),
        vertices: vertices.into_iter().collect(),
        forward,
        backward,
        shortcut_children: shortcuts.children.into(),
    })
}

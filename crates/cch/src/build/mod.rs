//! Builds the metric-independent cells of a graph.

mod blocks;
mod leaves;
mod tree;

use wayline_graph::cch::Cells;
use wayline_graph::{
    ArcId, Coord, Digraph, Interrupt, Interrupted, JunctionId, VertexId, release_free_memory,
};

use crate::partition::partition_graph;
use leaves::ArcGroups;
use tree::{BuildError, TreeBuilder};

/// The maximum vertex count of a leaf, whose indices are bytes other than [`Cells::EXTERNAL_HEAD`].
const MAX_LEAF_SIZE: u32 = 254;

/// A digraph whose arcs are grouped by junction, and the graph of those junctions.
pub struct Topology<'a> {
    /// The heads of the outgoing arcs of each vertex. An [`ArcId`] is an index into its items.
    pub heads: &'a Digraph<'a>,
    /// The number of junctions.
    pub junction_count: usize,
    /// The position of each junction, if known.
    pub positions: Option<&'a [Coord]>,
    /// The pairs of junctions that the partition avoids separating. They affect only performance.
    pub links: Vec<[u32; 2]>,
}

/// Partitions `topology` in the current rayon pool, so that the arcs of a junction share a leaf.
///
/// Returns empty cells if the graph has no vertices, or is too dense for a CCH.
pub fn build_cells(
    topology: Topology<'_>,
    get_arc_junction: impl Fn(VertexId, ArcId) -> JunctionId + Sync,
    interrupt: &Interrupt,
) -> Result<Cells<'static>, Interrupted> {
    build_cells_with_leaf_size(topology, get_arc_junction, MAX_LEAF_SIZE, interrupt)
}

/// As [`build_cells`], with a limit on each leaf: the sum over its junctions of the number of
/// vertices that their arcs connect. `max_leaf_size` is clamped to 254.
pub fn build_cells_with_leaf_size(
    topology: Topology<'_>,
    get_arc_junction: impl Fn(VertexId, ArcId) -> JunctionId + Sync,
    max_leaf_size: u32,
    interrupt: &Interrupt,
) -> Result<Cells<'static>, Interrupted> {
    let Topology { heads, junction_count, .. } = topology;
    let group_arcs = || ArcGroups::new(heads, junction_count, &get_arc_junction);
    match build_from_groups(topology, group_arcs, max_leaf_size.min(MAX_LEAF_SIZE), interrupt) {
        Ok(cells) => Ok(cells),
        Err(BuildError::TooDense) => Ok(Cells::default()),
        Err(BuildError::Interrupted(reason)) => Err(reason),
    }
}

/// Calls `group_arcs` twice, because keeping the groups during the partition would set the peak memory.
fn build_from_groups<'a>(
    Topology { heads, positions, links, .. }: Topology<'_>,
    group_arcs: impl Fn() -> ArcGroups<'a>,
    max_leaf_size: u32,
    interrupt: &Interrupt,
) -> Result<Cells<'static>, BuildError> {
    interrupt.check()?;
    let sizes = group_arcs().count_junction_vertices();
    release_free_memory();
    if sizes.iter().any(|&size| size > MAX_LEAF_SIZE)
        || heads.iter_ids().any(|tail| heads.get_range(tail).len() > u16::MAX.into())
    {
        return Err(BuildError::TooDense);
    }
    let tree = if heads.items.is_empty() {
        None
    } else {
        let tree = partition_graph(&sizes, links, positions, max_leaf_size, interrupt)?;
        Some(tree.ok_or(BuildError::TooDense)?)
    };
    release_free_memory();
    TreeBuilder::new(&group_arcs(), interrupt).build(tree.as_ref())
}

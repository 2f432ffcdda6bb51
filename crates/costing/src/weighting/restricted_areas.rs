//! Detection of untagged roads inside restricted-access areas, such as driveways on private estates.
//!
//! At a junction with an unrestricted road, continuing on a restricted road incurs the entry penalty
//! again. That must not apply if the unrestricted roads lead only back to the same junction.

use rustc_hash::FxHashMap;
use wayline_graph::Direction::Forward;
use wayline_graph::{Access, BitSet, DirectedEdge, JunctionId, Roads, UnionFind};

/// Returns each junction that is the only one with restricted edges in its component of unrestricted
/// edges. `get_access` returns the less restricted level of the two directions of an edge.
pub fn find_restricted_area_nodes(
    roads: &Roads<'_>,
    get_access: impl Fn(DirectedEdge) -> Access,
) -> BitSet<'static, JunctionId> {
    let (mut boundary_nodes, mut components) =
        (BitSet::default(), UnionFind::new(roads.junctions.len()));
    for (id, edge) in roads.edges.iter_entries() {
        match get_access(id.directed(Forward)) {
            Access::Open | Access::Discouraged => _ = components.union(edge.ends.map(|end| end.0)),
            Access::Destination | Access::Private => {
                edge.ends.into_iter().for_each(|junction| boundary_nodes.insert(junction))
            }
            Access::Closed => {}
        }
    }
    let mut boundary_counts = FxHashMap::<u32, usize>::default();
    for junction in boundary_nodes.iter() {
        *boundary_counts.entry(components.find_root(junction.0)).or_default() += 1;
    }
    let is_only_boundary_node =
        |junction: &JunctionId| boundary_counts[&components.find_root(junction.0)] == 1;
    boundary_nodes.iter().filter(is_only_boundary_node).collect()
}

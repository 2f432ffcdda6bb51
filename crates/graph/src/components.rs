//! Strongly connected components: parts of the network in which each vertex can reach all others.

use crate::{
    ArcId, BitSet, Digraph, DirectedEdge, Direction, EdgeId, GraphKind, Id, Network, TurnWeight,
    UnionFind, VertexId,
};

/// A component is small if its total edge length is below this, in decimetres, and it also meets
/// [`MIN_LENGTH_RATIO`].
const MAX_SMALL_LENGTH_DM: u64 = 100_000;
/// The largest component is more than this many times as long as a small component.
const MIN_LENGTH_RATIO: u64 = 50;

/// Returns the edges whose vertices are all in small components under the profile, without closures
/// and vehicle limits.
pub fn find_small_component_edges(network: &Network<'_>) -> BitSet<'static, EdgeId> {
    let Network { roads, search, weights, metadata, .. } = network;
    let component_ids =
        find_strong_components(&search.heads, |arc| *weights.turns.get(arc) != TurnWeight::CLOSED);
    let get_component = |vertex: VertexId| component_ids[vertex.index()] as usize;
    let collect_components = |edge: EdgeId, edge_components: &mut Vec<usize>| {
        edge_components.clear();
        match metadata.graph_kind {
            GraphKind::EdgeBased => {
                let directed_edges = Direction::BOTH.map(|direction| edge.directed(direction));
                let open_edges = directed_edges.into_iter().filter(|&edge: &DirectedEdge| {
                    weights.get_attributes(edge).is_open_to_any_vehicle()
                });
                edge_components.extend(
                    open_edges.flat_map(|edge| search.iter_edge_vertices(edge)).map(get_component),
                );
            }
            GraphKind::NodeBased => edge_components
                .extend(roads.edges[edge].ends.map(|end| get_component(VertexId(end.0)))),
        }
        edge_components.sort_unstable();
        edge_components.dedup();
    };

    let (mut lengths, mut edge_components) = (vec![0; component_ids.len()], Vec::new());
    for (id, edge) in roads.edges.iter_entries().filter(|&(id, _)| weights.is_usable(id)) {
        collect_components(id, &mut edge_components);
        // In a node-based graph, an edge between two components counts towards neither.
        if metadata.graph_kind == GraphKind::EdgeBased || edge_components.len() == 1 {
            edge_components
                .iter()
                .for_each(|&component| lengths[component] += u64::from(edge.length.0));
        }
    }
    let max_length = lengths.iter().copied().max().unwrap_or(0);
    let is_in_small_component = |&edge: &EdgeId| {
        collect_components(edge, &mut edge_components);
        edge_components.iter().all(|&component| {
            lengths[component] < MAX_SMALL_LENGTH_DM
                && lengths[component] * MIN_LENGTH_RATIO < max_length
        })
    };
    roads.iter_edge_ids().filter(is_in_small_component).collect()
}

/// Returns the *main* vertices: in each connected region, those of the longest component that the
/// vehicle can travel. Returns `None` unless the network has vehicle limits.
pub fn find_main_vertices(network: &Network<'_>) -> Option<BitSet<'static, VertexId>> {
    let Network { roads, search, weights, .. } = network;
    if !weights.has_limits {
        return None;
    }
    let component_ids =
        find_strong_components(&search.heads, |arc| weights.turns.get(arc).is_open());
    let mut regions = UnionFind::new(roads.junctions.len());
    for (_, edge) in roads.edges.iter_entries().filter(|&(id, _)| weights.is_usable(id)) {
        regions.union(edge.ends.map(|end| end.0));
    }

    let open_vertices = (search.heads.iter_ids().zip(component_ids))
        .map(|(vertex, component)| (vertex, search.get_edge(vertex), component as usize))
        .filter(|&(_, edge, _)| weights.is_open(edge));
    let open_vertices = Vec::from_iter(open_vertices);
    let mut get_region = |edge| regions.find_root(roads.get_start(edge).0) as usize;
    let mut lengths = vec![0; search.vertex_count()];
    let mut longest_by_region = vec![(0, 0); roads.junctions.len()];
    for &(_, edge, component) in &open_vertices {
        lengths[component] += u64::from(roads.edges[edge.edge()].length.0);
        let longest = &mut longest_by_region[get_region(edge)];
        *longest = (lengths[component], component).max(*longest);
    }
    let main_vertices = (open_vertices.into_iter())
        .filter(|&(_, edge, component)| longest_by_region[get_region(edge)].1 == component);
    Some(main_vertices.map(|(vertex, ..)| vertex).collect())
}

/// Returns the id of each vertex's strongly connected component, which is less than the vertex
/// count. This is Gabow's path-based algorithm, with an explicit stack instead of recursion.
fn find_strong_components(arcs: &Digraph<'_>, is_open: impl Fn(ArcId) -> bool) -> Vec<u32> {
    const UNSET: u32 = u32::MAX;
    let mut component_ids = vec![UNSET; arcs.len()];
    // `unassigned` is the stack of vertices without a component, `stack_indices` has each vertex's
    // index in it, and `boundaries` the start of each run known to be strongly connected.
    let (mut unassigned, mut stack_indices, mut boundaries) =
        (Vec::new(), vec![UNSET; arcs.len()], Vec::new());
    let mut dfs_stack = Vec::new();
    for root in arcs.iter_ids() {
        let mut next = Some(root);
        loop {
            match next {
                Some(vertex) if stack_indices[vertex.index()] == UNSET => {
                    stack_indices[vertex.index()] = unassigned.len() as u32;
                    boundaries.push(unassigned.len() as u32);
                    unassigned.push(vertex);
                    dfs_stack.push((vertex, arcs.get_range(vertex)));
                }
                Some(vertex) if component_ids[vertex.index()] == UNSET => {
                    while boundaries
                        .pop_if(|start| *start > stack_indices[vertex.index()])
                        .is_some()
                    {}
                }
                Some(_) => {}
                None => {
                    let (vertex, _) = dfs_stack
                        .pop()
                        .expect("the stack holds the vertex whose arcs are exhausted");
                    if let Some(start) =
                        boundaries.pop_if(|start| *start == stack_indices[vertex.index()])
                    {
                        unassigned
                            .drain(start as usize..)
                            .for_each(|member| component_ids[member.index()] = vertex.0);
                    }
                }
            }
            let Some((_, remaining_arcs)) = dfs_stack.last_mut() else { break };
            next = remaining_arcs
                .find(|&arc| is_open(ArcId::from_index(arc)))
                .map(|arc| arcs.items.get(arc));
        }
    }
    component_ids
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CsrArray;

    #[test]
    fn components_match_mutual_reachability() {
        const VERTEX_COUNT: usize = 12;
        for seed in 0..300 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut arc_ends: Vec<_> = (0..rng.usize(..3 * VERTEX_COUNT))
                .map(|_| (rng.usize(..VERTEX_COUNT), rng.usize(..VERTEX_COUNT)))
                .collect();
            let to_entry = |&(tail, head)| (VertexId::from_index(tail), VertexId::from_index(head));
            let arcs =
                Digraph::from(CsrArray::from_entries(VERTEX_COUNT, arc_ends.iter().map(to_entry)));
            let is_open_head = |head: usize| head != seed as usize % VERTEX_COUNT;
            let component_ids = find_strong_components(&arcs, |arc| {
                is_open_head(arcs.items.get(arc.index()).index())
            });
            arc_ends.retain(|&(_, head)| is_open_head(head));

            let mut reachable_masks: [u32; VERTEX_COUNT] =
                std::array::from_fn(|vertex| 1 << vertex);
            for _ in 0..VERTEX_COUNT {
                arc_ends
                    .iter()
                    .for_each(|&(tail, head)| reachable_masks[tail] |= reachable_masks[head]);
            }
            for (a, b) in (0..VERTEX_COUNT * VERTEX_COUNT)
                .map(|pair| (pair / VERTEX_COUNT, pair % VERTEX_COUNT))
            {
                assert_eq!(
                    component_ids[a] == component_ids[b],
                    reachable_masks[a] == reachable_masks[b],
                    "{arc_ends:?}"
                );
            }
        }
    }
}

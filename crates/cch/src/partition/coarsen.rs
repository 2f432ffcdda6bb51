//! Merges neighbours wherever that enlarges no boundary: dead ends, chains and parallel roads.

use std::iter::successors;

use wayline_graph::{Coord, Interrupt, Interrupted};

use super::graph::{Edge, Graph, Node, compute_offsets, find_root};

/// The last round is the first that removes at most this percentage of the nodes.
const MIN_REDUCTION_PERCENT: usize = 3;

/// The input nodes of each cluster, as circular linked lists.
pub(super) struct Clusters {
    next_members: Vec<u32>,
}

impl Clusters {
    /// The input nodes of the clusters `nodes`, in ascending order.
    pub fn collect_members(&self, nodes: &[Node]) -> Vec<u32> {
        let mut members = Vec::new();
        for node in nodes {
            members.extend(successors(Some(node.id), |&member| {
                Some(self.next_members[member as usize]).filter(|&next| next != node.id)
            }));
        }
        members.sort_unstable();
        members
    }

    fn merge_lists(&mut self, first: &Node, second: &Node) {
        self.next_members.swap(first.id as usize, second.id as usize);
    }
}

/// Returns the graph of clusters. Only a cluster of one node may exceed `max_cluster_size`.
pub(super) fn coarsen_graph(
    node_sizes: &[u32],
    edges: Vec<[u32; 2]>,
    positions: Option<&[Coord]>,
    max_cluster_size: u32,
    interrupt: &Interrupt,
) -> Result<(Graph, Clusters), Interrupted> {
    let get_position = |id| positions.map_or_else(Coord::default, |all| all[id as usize]);
    let create_node = |(&size, id)| Node { id, size, position: get_position(id) };
    let mut nodes: Vec<_> = node_sizes.iter().zip(0..).map(create_node).collect();
    let mut clusters = Clusters { next_members: (0..nodes.len() as u32).collect() };
    let mut edges: Vec<_> = edges.into_iter().map(|ends| Edge { ends, capacity: 1 }).collect();
    normalize_edges(nodes.len(), &mut edges);
    loop {
        interrupt.check()?;
        let node_count = nodes.len();
        let parents = merge_neighbors(&mut nodes, &edges, &mut clusters, max_cluster_size);
        contract_forest(&mut nodes, &mut edges, parents);
        if (node_count - nodes.len()) * 100 <= node_count * MIN_REDUCTION_PERCENT {
            nodes.shrink_to_fit();
            edges.shrink_to_fit();
            return Ok((Graph::new(nodes, edges), clusters));
        }
    }
}

/// Merges each node into a neighbour that holds at least half of its capacity, since moving it to
/// that neighbour's side enlarges no cut. Returns the union-find forest of the merges.
fn merge_neighbors(
    nodes: &mut [Node],
    edges: &[Edge],
    clusters: &mut Clusters,
    max_cluster_size: u32,
) -> Vec<u32> {
    // After a merge, these are upper bounds, which can only postpone another merge.
    let mut degrees = vec![0; nodes.len()];
    for edge in edges {
        edge.ends.iter().for_each(|&node| degrees[node as usize] += edge.capacity);
    }
    let mut parents: Vec<_> = (0..nodes.len() as u32).collect();
    for edge in edges {
        let [a, b] = edge.ends.map(|node| find_root(&mut parents, node) as usize);
        let (child, root) = if degrees[a] < degrees[b] { (a, b) } else { (b, a) };
        let size = u64::from(nodes[child].size) + u64::from(nodes[root].size);
        if child != root && 2 * edge.capacity >= degrees[child] && size <= max_cluster_size.into() {
            parents[child] = root as u32;
            degrees[root] = degrees[root] + degrees[child] - 2 * edge.capacity;
            nodes[root].size = size as u32;
            clusters.merge_lists(&nodes[root], &nodes[child]);
        }
    }
    parents
}

/// Keeps only the roots of the forest `parents`, and moves every edge to the roots of its ends.
fn contract_forest(nodes: &mut Vec<Node>, edges: &mut Vec<Edge>, mut parents: Vec<u32>) {
    let mut new_indices = vec![0; nodes.len()];
    let mut root_count = 0;
    for node in (0..nodes.len()).filter(|&node| parents[node] as usize == node) {
        new_indices[node] = root_count as u32;
        nodes[root_count] = nodes[node];
        root_count += 1;
    }
    nodes.truncate(root_count);
    for edge in edges.iter_mut() {
        edge.ends = edge.ends.map(|node| new_indices[find_root(&mut parents, node) as usize]);
    }
    normalize_edges(root_count, edges);
}

/// Removes loops and sums the capacities of parallel edges, in linear time.
fn normalize_edges(node_count: usize, edges: &mut Vec<Edge>) {
    edges.retain_mut(|Edge { ends: [a, b], .. }| {
        (*a, *b) = (*a.min(b), *a.max(b));
        a != b
    });
    let mut cursors = compute_offsets(node_count, edges.iter().map(|edge| edge.ends[0]));
    let mut sorted_edges = vec![Edge::default(); edges.len()];
    for edge in edges.drain(..) {
        let cursor = &mut cursors[edge.ends[0] as usize];
        sorted_edges[*cursor as usize] = edge;
        *cursor += 1;
    }
    // The edges are grouped by their first end, so a parallel edge is the last to the second end.
    let mut last_edges = vec![u32::MAX; node_count];
    for edge in sorted_edges {
        let last_edge = &mut last_edges[edge.ends[1] as usize];
        match edges.get_mut(*last_edge as usize) {
            Some(parallel) if parallel.ends == edge.ends => parallel.capacity += edge.capacity,
            _ => {
                *last_edge = edges.len() as u32;
                edges.push(edge);
            }
        }
    }
}

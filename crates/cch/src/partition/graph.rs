//! The undirected, capacitated graph of one cell.

use std::ops::Range;

use wayline_graph::Coord;

/// A cluster of input nodes.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The input node that represents the cluster.
    pub id: u32,
    pub size: u32,
    pub position: Coord,
}

impl Node {
    /// The node's share in the balance of a cut, which is positive even if `size` is 0.
    pub fn get_weight(&self) -> u64 {
        self.size.max(1).into()
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub ends: [u32; 2],
    pub capacity: u32,
}

/// One direction of an edge.
#[derive(Clone, Copy, Default)]
pub(super) struct Arc {
    pub head: u32,
    /// The index of the opposite arc.
    pub reverse: u32,
}

/// An adjacency array without loops or parallel edges.
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub arcs: Vec<Arc>,
    /// The capacity of each arc.
    pub capacities: Vec<u32>,
    first_arcs: Vec<u32>,
}

impl Graph {
    pub fn new(nodes: Vec<Node>, edges: Vec<Edge>) -> Self {
        let tails = edges.iter().flat_map(|edge| edge.ends);
        let first_arcs = compute_offsets(nodes.len(), tails);
        let mut cursors = first_arcs.clone();
        let mut arcs = vec![Arc::default(); 2 * edges.len()];
        let mut capacities = vec![0; arcs.len()];
        for &Edge { ends: [tail, head], capacity } in &edges {
            let (forward, backward) = (cursors[tail as usize], cursors[head as usize]);
            cursors[tail as usize] += 1;
            cursors[head as usize] += 1;
            arcs[forward as usize] = Arc { head, reverse: backward };
            arcs[backward as usize] = Arc { head: tail, reverse: forward };
            capacities[forward as usize] = capacity;
            capacities[backward as usize] = capacity;
        }
        Self { nodes, edges, arcs, capacities, first_arcs }
    }

    pub fn get_arc_range(&self, node: u32) -> Range<usize> {
        self.first_arcs[node as usize] as usize..self.first_arcs[node as usize + 1] as usize
    }

    /// The number of arcs from the nearest of `sources` to each node, or `u32::MAX` if unreachable.
    pub fn compute_distances(&self, sources: Vec<u32>) -> Vec<u32> {
        let mut distances = vec![u32::MAX; self.nodes.len()];
        sources.iter().for_each(|&source| distances[source as usize] = 0);
        let (mut queue, mut cursor) = (sources, 0);
        queue.reserve(self.nodes.len());
        while let Some(&node) = queue.get(cursor) {
            cursor += 1;
            for arc in &self.arcs[self.get_arc_range(node)] {
                if distances[arc.head as usize] == u32::MAX {
                    distances[arc.head as usize] = distances[node as usize] + 1;
                    queue.push(arc.head);
                }
            }
        }
        distances
    }

    /// The subgraphs induced by the nodes whose entry in `sides` is false, and true.
    pub fn split_by_side(self, sides: &[bool]) -> [Self; 2] {
        let mut parts = [(); 2]
            .map(|()| (Vec::with_capacity(self.nodes.len()), Vec::with_capacity(self.edges.len())));
        let mut new_indices = Vec::with_capacity(self.nodes.len());
        for (node, &side) in self.nodes.into_iter().zip(sides) {
            let (nodes, _) = &mut parts[usize::from(side)];
            new_indices.push(nodes.len() as u32);
            nodes.push(node);
        }
        for edge in self.edges {
            let [side, other_side] = edge.ends.map(|node| sides[node as usize]);
            if side == other_side {
                let (_, edges) = &mut parts[usize::from(side)];
                edges.push(Edge { ends: edge.ends.map(|node| new_indices[node as usize]), ..edge });
            }
        }
        parts.map(|(nodes, edges)| Self::new(nodes, edges))
    }
}

/// For a counting sort of `keys`: the `key_count + 1` boundaries of the buckets.
pub(super) fn compute_offsets(key_count: usize, keys: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut offsets = vec![0; key_count + 1];
    keys.for_each(|key| offsets[key as usize + 1] += 1);
    (0..key_count).for_each(|key| offsets[key + 1] += offsets[key]);
    offsets
}

/// The root of `node` in the union-find forest `parents`, with path halving.
pub(super) fn find_root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}

//! Bisects a disconnected cell without cutting an edge.

use super::graph::{Graph, find_root};

/// The connected components of a graph, each identified by its lowest node: its root.
pub(super) struct Components {
    roots: Vec<u32>,
    /// The weight of each root's component, and 0 for the other nodes.
    weights: Vec<u64>,
}

impl Components {
    pub fn new(graph: &Graph) -> Self {
        let mut roots: Vec<_> = (0..graph.nodes.len() as u32).collect();
        for edge in &graph.edges {
            let [a, b] = edge.ends.map(|node| find_root(&mut roots, node));
            roots[a.max(b) as usize] = a.min(b);
        }
        let mut weights = vec![0; roots.len()];
        for (index, node) in graph.nodes.iter().enumerate() {
            // A parent precedes its children, so it already points at its root.
            roots[index] = roots[roots[index] as usize];
            weights[roots[index] as usize] += node.get_weight();
        }
        Self { roots, weights }
    }

    /// The root of the heaviest component.
    pub fn get_largest_root(&self) -> u32 {
        (0..self.roots.len()).max_by_key(|&node| self.weights[node]).unwrap_or(0) as u32
    }

    /// The side of each node. `None` if the components other than the largest weigh at most
    /// `min_weight`, since they would form an underfilled leaf.
    pub fn find_bisection(&self, min_weight: u64) -> Option<Vec<bool>> {
        let total_weight: u64 = self.weights.iter().sum();
        let largest_root = self.get_largest_root();
        let largest_weight = self.weights[largest_root as usize];
        if 2 * largest_weight >= total_weight {
            // This may be unbalanced, but the next bisection of the larger side is not.
            return (total_weight - largest_weight > min_weight)
                .then(|| self.roots.iter().map(|&root| root != largest_root).collect());
        }
        let mut prefix_weight = 0;
        let first_right_root = self.weights.iter().position(|&weight| {
            prefix_weight += weight;
            2 * prefix_weight - weight > total_weight
        })?;
        Some(self.roots.iter().map(|&root| root as usize >= first_right_root).collect())
    }
}

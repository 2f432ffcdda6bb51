//! A tour that can be rearranged, with prefix sums to evaluate a move in constant time.

use super::costs::CostMatrix;

/// A cycle that starts at node 0. Leg `i` leads from `nodes[i]` to `nodes[i + 1]`.
#[derive(Default)]
pub struct Tour {
    /// The nodes in visiting order, followed by node 0 again.
    nodes: Vec<usize>,
    /// The index in `nodes` of each node.
    node_indices: Vec<usize>,
    /// For each index in `nodes`, the total cost of the preceding legs: forward, and reversed.
    prefix_costs: Vec<[i64; 2]>,
}

impl Tour {
    pub fn new(costs: &CostMatrix, mut nodes: Vec<usize>) -> Self {
        nodes.push(0);
        let mut tour = Self {
            node_indices: vec![0; costs.node_count()],
            prefix_costs: vec![[0; 2]; nodes.len()],
            nodes,
        };
        tour.update_prefix_costs(costs, 0, costs.node_count() - 1);
        tour
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.nodes.clone_from(&other.nodes);
        self.node_indices.clone_from(&other.node_indices);
        self.prefix_costs.clone_from(&other.prefix_costs);
    }

    pub fn nodes(&self) -> &[usize] {
        &self.nodes[..self.node_indices.len()]
    }

    pub fn cost(&self) -> i64 {
        self.prefix_costs[self.node_indices.len()][0]
    }

    /// Returns the index of the leg that leaves `node`.
    #[inline]
    pub fn get_leg_after(&self, node: usize) -> usize {
        self.node_indices[node]
    }

    /// Returns the index of the leg that enters `node`.
    #[inline]
    pub fn get_leg_before(&self, node: usize) -> usize {
        if node == 0 { self.node_indices.len() - 1 } else { self.node_indices[node] - 1 }
    }

    /// Returns the tail and head of a leg.
    #[inline]
    pub fn get_leg_nodes(&self, leg_index: usize) -> [usize; 2] {
        [self.nodes[leg_index], self.nodes[leg_index + 1]]
    }

    /// Returns the forward cost of a leg.
    #[inline]
    pub fn get_leg_cost(&self, leg_index: usize) -> i64 {
        self.prefix_costs[leg_index + 1][0] - self.prefix_costs[leg_index][0]
    }

    /// Returns the cost that [`Self::reverse_segment`] would save.
    #[inline]
    pub fn compute_reversal_gain(&self, costs: &CostMatrix, [low, high]: [usize; 2]) -> i64 {
        let ([before, first], [last, after]) = (self.get_leg_nodes(low), self.get_leg_nodes(high));
        let old_cost = self.prefix_costs[high + 1][0] - self.prefix_costs[low][0];
        let reversed_cost = self.prefix_costs[high][1] - self.prefix_costs[low + 1][1];
        old_cost - costs.get(before, last) - reversed_cost - costs.get(first, after)
    }

    /// Reverses the nodes between the legs `low` and `high`, where `low < high`.
    pub fn reverse_segment(&mut self, costs: &CostMatrix, [low, high]: [usize; 2]) {
        self.nodes[low + 1..=high].reverse();
        self.update_prefix_costs(costs, low, high);
    }

    /// Swaps the two segments between three legs with ascending indices.
    pub fn swap_segments(&mut self, costs: &CostMatrix, [low, middle, high]: [usize; 3]) {
        self.nodes[low + 1..=high].rotate_left(middle - low);
        self.update_prefix_costs(costs, low, high);
    }

    /// Updates `node_indices` and `prefix_costs` after a change between the legs `low` and `high`.
    fn update_prefix_costs(&mut self, costs: &CostMatrix, low: usize, high: usize) {
        let (mut sum, old_cost) = (self.prefix_costs[low], self.prefix_costs[high + 1]);
        for leg_index in low..=high {
            let [from, to] = self.get_leg_nodes(leg_index);
            sum = [sum[0] + costs.get(from, to), sum[1] + costs.get(to, from)];
            (self.node_indices[from], self.prefix_costs[leg_index + 1]) = (leg_index, sum);
        }
        for later in &mut self.prefix_costs[high + 2..] {
            *later = [later[0] - old_cost[0] + sum[0], later[1] - old_cost[1] + sum[1]];
        }
    }
}

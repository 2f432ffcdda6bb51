//! The Held-Karp algorithm: an exact TSP solver for few nodes.

use super::costs::CostMatrix;

/// Returns the nodes of the minimum-cost cycle, starting at node 0.
pub fn solve_tsp(costs: &CostMatrix) -> Vec<usize> {
    // Node `n` is bit `n - 1` of a set. Row `set` of `remaining_costs` holds the minimum cost from
    // each node, through all nodes of `set`, to node 0.
    let (node_count, full_set) = (costs.node_count(), (1 << (costs.node_count() - 1)) - 1);
    let remove_node = |set: usize, node: usize| set & !(1 << (node - 1));
    let find_best_next = |remaining_costs: &[i64], from: usize, set: usize| {
        let members = (1..node_count).filter(|&node| remove_node(set, node) != set);
        let evaluate_next = |next| {
            (
                costs.get(from, next) + remaining_costs[remove_node(set, next) * node_count + next],
                next,
            )
        };
        members.map(evaluate_next).min().unwrap_or((costs.get(from, 0), 0))
    };
    let mut remaining_costs = vec![0; (full_set + 1) * node_count];
    for set in 0..full_set {
        for from in (1..node_count).filter(|&node| remove_node(set, node) == set) {
            remaining_costs[set * node_count + from] =
                find_best_next(&remaining_costs, from, set).0;
        }
    }

    let (mut cycle, mut unvisited) = (vec![0], full_set);
    while unvisited != 0 {
        let (_, next) = find_best_next(&remaining_costs, cycle[cycle.len() - 1], unvisited);
        cycle.push(next);
        unvisited = remove_node(unvisited, next);
    }
    cycle
}

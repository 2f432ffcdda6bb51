//! The access penalty that every route to a target pays, such as that of its private drive.

use rayon::prelude::*;
use wayline_graph::{Access, Cost, Direction, Network, Source, inherit_corruption_handler};

use crate::graph_view::GraphView;
use crate::snap::{Endpoint, EndpointSet};

/// Open roads count as public once this many vertices are settled. Fewer may lie behind a gate.
const MIN_SETTLED_COUNT: usize = 256;
const MAX_SETTLED_COUNT: usize = 8_192;

/// Returns, for each stop of `targets`, the penalty for reaching it from the public roads.
pub fn compute_entry_penalties(network: &Network<'_>, targets: &EndpointSet) -> Vec<Cost> {
    let compute_penalty = |&index: &usize| match network.metadata.source {
        Source::Edges => Cost::ZERO,
        _ => search_entry_penalty(network, &targets.endpoints[index]),
    };
    targets.fallback_indices.par_iter().map(inherit_corruption_handler(compute_penalty)).collect()
}

/// Returns the `cost` of a route without its target's entry `penalty`. A route that starts inside a restricted
/// area may have paid less than that, or nothing.
pub fn subtract_entry_penalty(cost: Cost, penalty: Cost) -> Cost {
    Cost(cost.0.checked_sub(penalty.0).unwrap_or(cost.0 % Access::DESTINATION_PENALTY.0))
}

fn search_entry_penalty(network: &Network<'_>, target: &Endpoint) -> Cost {
    let graph = GraphView { network, direction: Direction::Backward, follows_avoided_edges: false };
    let mut last_cost = Cost::ZERO;
    for (count, (cost, vertex)) in
        (1..=MAX_SETTLED_COUNT).zip(graph.iter_settled_vertices(&target.seeds))
    {
        last_cost = cost;
        let is_open =
            || network.get_node_access(network.get_junction(vertex)) < Access::Destination;
        if count >= MIN_SETTLED_COUNT && is_open() {
            break;
        }
    }
    Cost(last_cost.0 - last_cost.0 % Access::DESTINATION_PENALTY.0)
}

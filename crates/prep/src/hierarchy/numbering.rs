//! Assigns the final ranks, and recovers a contraction order from them.

use wayline_graph::hierarchy::{Hierarchy, Rank};
use wayline_graph::{Direction, Id, VertexId};

use super::record::ContractionRecord;

/// Returns the vertices in rank order: a depth-first post-order, so that each follows soon after
/// all its upward neighbours and an upward search reads few pages of the file. The `labelled_count`
/// vertices with labels come first, in reverse contraction order.
pub fn order_depth_first(record: &ContractionRecord, labelled_count: usize) -> Vec<VertexId> {
    let mut order = Vec::with_capacity(record.len());
    order.extend((0..labelled_count).map(|rank| record.get_vertex(Rank::from_index(rank))));
    let mut is_ordered = vec![false; record.len()];
    order.iter().for_each(|vertex| is_ordered[vertex.index()] = true);

    let iter_upward_neighbours = |vertex| {
        let [forward, backward] =
            Direction::BOTH.map(|direction| record.get_arcs(direction, vertex));
        forward.iter().chain(backward).map(|arc| arc.neighbour)
    };
    let mut dfs_stack = Vec::new();
    // Vertex ids are in spatial order, so taking roots in id order keeps nearby vertices together.
    for root in (0..record.len()).map(VertexId::from_index) {
        if !is_ordered[root.index()] {
            dfs_stack.push((root, iter_upward_neighbours(root)));
        }
        while let Some((vertex, remaining)) = dfs_stack.last_mut() {
            if let Some(neighbour) = remaining.find(|neighbour| !is_ordered[neighbour.index()]) {
                dfs_stack.push((neighbour, iter_upward_neighbours(neighbour)));
            } else {
                is_ordered[vertex.index()] = true;
                order.push(*vertex);
                dfs_stack.pop();
            }
        }
    }
    order
}

/// Returns a level for each vertex that exceeds the level of every vertex with an upward path to
/// it.
pub fn compute_levels(hierarchy: &Hierarchy<'_>) -> Vec<u32> {
    let (mut levels, mut max_level) = (vec![0; hierarchy.ranks.len()], 0);
    for rank in (0..levels.len()).rev().map(Rank::from_index) {
        // Labelled ranks follow the original contraction order, which is a good one, so preserve
        // it.
        if hierarchy.forward.is_labelled(rank) {
            levels[rank.index()] = max_level + 1;
        }
        max_level = levels[rank.index()].max(max_level);
        for direction in Direction::BOTH {
            for arc in hierarchy.get_upward_graph(direction).iter_arcs(rank) {
                levels[arc.head.index()] = levels[arc.head.index()].max(levels[rank.index()] + 1);
            }
        }
    }
    hierarchy.ranks.iter().map(|rank| levels[rank.index()]).collect()
}

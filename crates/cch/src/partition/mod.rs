//! Recursive bisection of the junctions by small edge cuts.
//!
//! [`coarsen`] merges dead ends and chains into clusters. Each cell of clusters is then split
//! between its [`components`] if it has several, or else by a [`cut`] across a [`projection`].

mod budget;
mod coarsen;
mod components;
mod cut;
mod flow;
mod graph;
mod projection;
#[cfg(test)]
mod tests;

use wayline_graph::{Coord, Interrupt, Interrupted, release_free_memory};

use self::budget::{Abort, Budget};
use self::coarsen::Clusters;
use self::components::Components;
use self::graph::Graph;

/// Smaller cells are not worth a task of their own.
const MIN_PARALLEL_NODE_COUNT: usize = 500;

/// A binary tree of cells, with every node in exactly one leaf.
#[derive(Debug, PartialEq, Eq)]
pub enum Tree {
    /// The nodes of an undivided cell, in ascending order.
    Leaf(Vec<u32>),
    /// The two sides of a cut.
    Pair(Box<[Tree; 2]>),
}

/// Bisects a graph until each leaf is a single node or its `node_sizes` sum to at most
/// `max_leaf_size`. The tree has logarithmic depth, and does not depend on the thread count.
///
/// Each entry of `edges` adds 1 to the capacity between its nodes; loops are ignored. Returns
/// `None` if the graph is unlike a road network: its cuts are too large, or too slow to find.
pub fn partition_graph(
    node_sizes: &[u32],
    edges: Vec<[u32; 2]>,
    positions: Option<&[Coord]>,
    max_leaf_size: u32,
    interrupt: &Interrupt,
) -> Result<Option<Tree>, Interrupted> {
    let budget = Budget::new(node_sizes.len() + edges.len(), interrupt);
    let (graph, clusters) =
        coarsen::coarsen_graph(node_sizes, edges, positions, max_leaf_size / 2, interrupt)?;
    release_free_memory();
    let partitioner = Partitioner { clusters, max_leaf_size: max_leaf_size.into(), budget };
    match partitioner.build_tree(graph) {
        Ok(tree) => Ok(Some(tree)),
        Err(Abort::LimitExceeded) => Ok(None),
        Err(Abort::Interrupted(reason)) => Err(reason),
    }
}

struct Partitioner<'a> {
    clusters: Clusters,
    max_leaf_size: u64,
    budget: Budget<'a>,
}

impl Partitioner<'_> {
    fn build_tree(&self, graph: Graph) -> Result<Tree, Abort> {
        let node_count = graph.nodes.len();
        let size: u64 = graph.nodes.iter().map(|node| u64::from(node.size)).sum();
        if node_count <= 1 || size <= self.max_leaf_size {
            return Ok(Tree::Leaf(self.clusters.collect_members(&graph.nodes)));
        }
        self.budget.charge_work(node_count)?;
        let components = Components::new(&graph);
        let sides = match components.find_bisection(self.max_leaf_size / 2) {
            Some(sides) => sides,
            None => cut::find_bisection(&graph, components.get_largest_root(), &self.budget)?,
        };
        let [left, right] = graph.split_by_side(&sides);
        let (left, right) = if node_count >= MIN_PARALLEL_NODE_COUNT {
            rayon::join(|| self.build_tree(left), || self.build_tree(right))
        } else {
            (self.build_tree(left), self.build_tree(right))
        };
        Ok(Tree::Pair(Box::new([left?, right?])))
    }
}

//! Dijkstra's algorithm for searches that settle only a few vertices.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::cost::{Arc, Cost};
use crate::ids::{ArcId, VertexId};

/// A path from one of several sources to a vertex.
#[derive(Clone, Copy)]
pub struct LocalLabel {
    /// The last vertex of the path.
    pub vertex: VertexId,
    /// The cost of the path.
    pub cost: Cost,
    /// The length that the path may still grow by. A path is dropped when this becomes negative.
    pub remaining_length: f64,
    /// The index of the source.
    pub source: u32,
    /// The index of the previous label, unless this is the first.
    pub parent: Option<u32>,
    /// The arc from the previous label, or from the source.
    pub arc: Option<ArcId>,
}

/// A multi-source search whose costs are in a hash table, which stays in the cache on any graph.
#[derive(Default)]
pub struct LocalDijkstra {
    labels: Vec<LocalLabel>,
    min_costs: FxHashMap<VertexId, Cost>,
    /// An entry has the cost in its high 32 bits and the label's index in its low 32.
    queue: BinaryHeap<Reverse<u64>>,
}

impl LocalDijkstra {
    /// Starts a new search.
    pub fn clear(&mut self) {
        self.labels.clear();
        self.min_costs.clear();
        self.queue.clear();
    }

    /// Queues `label` if it is within its length limit, and the cheapest at its vertex so far.
    #[inline]
    pub fn push_label(&mut self, label: LocalLabel) {
        if label.remaining_length < 0.0 {
            return;
        }
        let min_cost = self.min_costs.entry(label.vertex).or_insert(Cost::UNREACHED);
        if label.cost < *min_cost {
            *min_cost = label.cost;
            self.queue.push(Reverse(u64::from(label.cost.0) << 32 | self.labels.len() as u64));
            self.labels.push(label);
        }
    }

    /// Settles the next vertex, if its cost is below `bound`. `iter_arcs` lists the outgoing arcs of a
    /// vertex, each with its length.
    #[inline]
    pub fn settle_next<I: Iterator<Item = (ArcId, Arc, f64)>>(
        &mut self,
        bound: Cost,
        iter_arcs: impl FnOnce(VertexId) -> I,
    ) -> Option<LocalLabel> {
        let (index, label) = loop {
            let index = self.queue.pop()?.0 as u32;
            let label = self.labels[index as usize];
            if label.cost >= bound {
                return None;
            } else if label.cost == self.min_costs[&label.vertex] {
                break (index, label);
            }
        };
        for (id, arc, length) in iter_arcs(label.vertex) {
            if label.cost + arc.cost < bound {
                self.push_label(LocalLabel {
                    vertex: arc.head,
                    cost: label.cost + arc.cost,
                    remaining_length: label.remaining_length - length,
                    source: label.source,
                    parent: Some(index),
                    arc: Some(id),
                });
            }
        }
        Some(label)
    }

    /// Appends the arcs from the source of `label` to its vertex.
    pub fn reconstruct_path(&self, label: &LocalLabel, arcs: &mut Vec<ArcId>) {
        let start = arcs.len();
        let labels =
            std::iter::successors(Some(label), |label| Some(&self.labels[label.parent? as usize]));
        arcs.extend(labels.filter_map(|label| label.arc));
        arcs[start..].reverse();
    }
}

//! A binary heap for integer costs.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};

use super::interface::PriorityQueue;
use crate::cost::Cost;
use crate::ids::VertexId;

/// An entry has the key in its high 32 bits and the vertex in its low 32, so one comparison orders two.
#[derive(Default)]
pub struct HeapQueue(BinaryHeap<Reverse<u64>>);

impl HeapQueue {
    /// Removes each vertex that fails `predicate`.
    pub fn retain(&mut self, predicate: impl Fn(VertexId) -> bool) {
        self.0.retain(|entry| predicate(VertexId(entry.0 as u32)));
    }
}

impl PriorityQueue<Cost> for HeapQueue {
    fn reset(&mut self, _: Cost) {
        self.0.clear();
    }

    #[inline]
    fn push(&mut self, key: Cost, vertex: VertexId) {
        self.0.push(Reverse(u64::from(key.0) << 32 | u64::from(vertex.0)));
    }

    #[inline]
    fn get_min_key(&self) -> Option<Cost> {
        self.0.peek().map(|entry| get_key(entry.0))
    }

    #[inline]
    fn predict_vertex(&self) -> Option<VertexId> {
        self.0.peek().map(|entry| VertexId(entry.0 as u32))
    }

    #[inline]
    fn pop_below(&mut self, bound: Cost) -> Option<(Cost, VertexId)> {
        let Reverse(entry) =
            PeekMut::pop(self.0.peek_mut().filter(|entry| get_key(entry.0) < bound)?);
        Some((get_key(entry), VertexId(entry as u32)))
    }
}

#[inline]
fn get_key(entry: u64) -> Cost {
    Cost((entry >> 32) as u32)
}

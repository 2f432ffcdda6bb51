//! The types of cost that a search can add up.

use std::ops::Add;

use bytemuck::Zeroable;

use crate::cost::{Arc, Cost};
use crate::float_cost::FloatCost;
use crate::ids::VertexId;
use crate::queue::{HeapQueue, PriorityQueue, RingQueue};

/// A non-negative cost type. Its default is zero.
pub trait Weight: Copy + Default + Ord + Add<Output = Self> + Zeroable {
    /// The cost of a vertex that no path reaches. All its bits are set, and no sum has this value.
    const UNREACHED: Self;
    /// An arc with a weight of this type.
    type Arc;
    /// The priority queue for keys of this type.
    type Queue: PriorityQueue<Self>;

    /// The head and the weight of `arc`.
    fn get_head_and_weight(arc: Self::Arc) -> (VertexId, Self);

    /// The bitwise complement, which reverses the order.
    fn invert_bits(self) -> Self;

    /// The exclusive upper bound on the keys of a batch that starts at this key: about
    /// `self + (self - first_key) / divisor`. By default, a batch has one vertex.
    fn get_batch_bound(self, _first_key: Self, _divisor: u32) -> Self {
        self
    }
}

impl Weight for Cost {
    const UNREACHED: Self = Cost::UNREACHED;
    type Arc = Arc;
    type Queue = HeapQueue;

    #[inline]
    fn get_head_and_weight(arc: Arc) -> (VertexId, Self) {
        (arc.head, arc.cost)
    }

    #[inline]
    fn invert_bits(self) -> Self {
        Self(!self.0)
    }

    #[inline]
    fn get_batch_bound(self, first_key: Self, divisor: u32) -> Self {
        self + Self((self - first_key).0 / divisor + 1)
    }
}

impl Weight for FloatCost {
    const UNREACHED: Self = Self(u64::MAX);
    type Arc = (VertexId, Self);
    type Queue = RingQueue;

    #[inline]
    fn get_head_and_weight(arc: Self::Arc) -> Self::Arc {
        arc
    }

    #[inline]
    fn invert_bits(self) -> Self {
        Self(!self.0)
    }
}

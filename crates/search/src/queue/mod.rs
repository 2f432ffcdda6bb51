//! Priority queues of vertices.

mod bucket;
mod heap;
mod interface;
mod ring;

pub use bucket::{BucketKey, BucketQueue};
pub use heap::HeapQueue;
pub use interface::PriorityQueue;
pub use ring::RingQueue;

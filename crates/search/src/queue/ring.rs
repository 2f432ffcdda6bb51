//! A bucket queue for grids, where a key exceeds the last popped key by at most a few arc weights.
//!
//! Such keys are stored unsorted in a ring of buckets, and a bucket is sorted when it becomes the
//! current one. Any other key goes to an overflow heap, so the order is always exact. Among equal keys
//! the newest is popped first, which makes A* cross open areas without expanding every tie.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::interface::PriorityQueue;
use crate::float_cost::FloatCost;
use crate::ids::VertexId;

const BUCKET_COUNT: usize = u64::BITS as usize;
/// An arc raises a key by up to 2√2 times its weight, and the ring must span that range.
const BUCKETS_PER_ARC: f64 = 16.0;
/// The approximate number of pops during one load from main memory.
const PREFETCH_DISTANCE: usize = 6;

/// From the most significant bits: the key, the complement of the push count, and the vertex.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u128);

impl Entry {
    #[inline]
    fn get_key(self) -> FloatCost {
        FloatCost((self.0 >> 64) as u64)
    }

    #[inline]
    fn get_vertex(self) -> VertexId {
        VertexId(self.0 as u32)
    }
}

/// A priority queue of [`FloatCost`] keys, made of a circular array of buckets and an overflow heap.
pub struct RingQueue {
    buckets_per_cost: f64,
    push_count: u32,
    /// The number of the current bucket, and its remaining entries in descending order.
    current_bucket: i64,
    sorted_entries: Vec<Entry>,
    /// The following buckets, and a bit for each non-empty one.
    ring: [Vec<Entry>; BUCKET_COUNT],
    occupied_mask: u64,
    overflow: BinaryHeap<Reverse<Entry>>,
}

impl Default for RingQueue {
    fn default() -> Self {
        Self {
            buckets_per_cost: 0.0,
            push_count: 0,
            current_bucket: 0,
            sorted_entries: Vec::new(),
            ring: [const { Vec::new() }; BUCKET_COUNT],
            occupied_mask: 0,
            overflow: BinaryHeap::new(),
        }
    }
}

impl RingQueue {
    #[inline]
    fn get_bucket_number(&self, key: FloatCost) -> i64 {
        (key.to_f64() * self.buckets_per_cost) as i64
    }

    /// Makes the next non-empty bucket the current one.
    #[inline]
    fn advance_bucket(&mut self) {
        let bucket_offset =
            self.occupied_mask.rotate_right(self.current_bucket as u32).trailing_zeros();
        self.current_bucket += i64::from(bucket_offset);
        let slot = self.current_bucket as usize % BUCKET_COUNT;
        self.occupied_mask &= !(1 << slot);
        std::mem::swap(&mut self.sorted_entries, &mut self.ring[slot]);
        self.sorted_entries.sort_unstable_by_key(|&entry| Reverse(entry));
    }

    #[inline]
    fn pop_overflow_below(&mut self, bound: FloatCost) -> Option<Entry> {
        self.overflow.peek().filter(|next| next.0.get_key() < bound)?;
        let Reverse(entry) = self.overflow.pop()?;
        self.current_bucket = self.current_bucket.max(self.get_bucket_number(entry.get_key()));
        Some(entry)
    }
}

impl PriorityQueue<FloatCost> for RingQueue {
    #[inline]
    fn reset(&mut self, typical_weight: FloatCost) {
        self.buckets_per_cost = BUCKETS_PER_ARC / typical_weight.to_f64();
        (self.push_count, self.current_bucket, self.occupied_mask) = (0, 0, 0);
        self.sorted_entries.clear();
        self.ring.iter_mut().for_each(Vec::clear);
        self.overflow.clear();
    }

    #[inline(always)]
    fn push(&mut self, key: FloatCost, vertex: VertexId) {
        self.push_count += 1;
        let low_bits = u64::from(!self.push_count) << 32 | u64::from(vertex.0);
        let (entry, bucket) =
            (Entry(u128::from(key.0) << 64 | u128::from(low_bits)), self.get_bucket_number(key));
        let bucket_offset = bucket - self.current_bucket;
        if (1..BUCKET_COUNT as i64).contains(&bucket_offset) {
            let slot = bucket as usize % BUCKET_COUNT;
            self.ring[slot].push(entry);
            self.occupied_mask |= 1 << slot;
        } else if bucket_offset <= 0
            && self.sorted_entries.last().is_none_or(|min_entry| key <= min_entry.get_key())
        {
            self.sorted_entries.push(entry);
        } else {
            self.overflow.push(Reverse(entry));
        }
    }

    fn get_min_key(&self) -> Option<FloatCost> {
        let entries = self.ring.iter().flatten().chain(self.sorted_entries.last());
        entries.chain(self.overflow.peek().map(|next| &next.0)).map(|entry| entry.get_key()).min()
    }

    #[inline]
    fn predict_vertex(&self) -> Option<VertexId> {
        self.sorted_entries.iter().nth_back(PREFETCH_DISTANCE).map(|entry| entry.get_vertex())
    }

    #[inline(always)]
    fn pop_below(&mut self, bound: FloatCost) -> Option<(FloatCost, VertexId)> {
        if self.sorted_entries.is_empty() && self.occupied_mask != 0 {
            self.advance_bucket();
        }
        let entry = match self.sorted_entries.last() {
            Some(min_entry) if self.overflow.peek().is_none_or(|other| *min_entry < other.0) => {
                self.sorted_entries.pop_if(|min_entry| min_entry.get_key() < bound)?
            }
            _ => self.pop_overflow_below(bound)?,
        };
        Some((entry.get_key(), entry.get_vertex()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weight::Weight;

    #[test]
    fn pop_order_matches_a_linear_scan() {
        let (mut rng, mut queue) = (fastrand::Rng::with_seed(1), RingQueue::default());
        for typical_weight in [0.0, 1e-300, 0.01, 1.0, 30.0, 1e200].repeat(20) {
            queue.reset(FloatCost::new(typical_weight));
            let (mut expected_entries, mut last_key) = (Vec::new(), 0.0);
            for vertex in (0..600).map(VertexId) {
                let increments =
                    [0.0, rng.u8(..4).into(), 3.0 * rng.f64(), 90.0 * rng.f64(), -rng.f64()];
                let key =
                    FloatCost::new(f64::abs(last_key + increments[rng.usize(..increments.len())]));
                if rng.u8(..9) < 5 {
                    queue.push(key, vertex);
                    expected_entries.push((key, vertex));
                    continue;
                }
                let min_entry = expected_entries
                    .iter()
                    .copied()
                    .min_by_key(|&(key, vertex)| (key, Reverse(vertex)));
                assert_eq!(queue.get_min_key(), min_entry.map(|(key, _)| key));
                let bound = if rng.u8(..4) == 0 { key } else { FloatCost::UNREACHED };
                let popped = queue.pop_below(bound);
                assert_eq!(popped, min_entry.filter(|&(key, _)| key < bound));
                expected_entries.retain(|&entry| Some(entry) != popped);
                last_key = popped.map_or(last_key, |(key, _)| key.to_f64());
            }
        }
    }
}

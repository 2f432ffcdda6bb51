//! The bucket queue of delta-stepping, which pops all entries of nearly equal cost at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const BUCKET_COUNT: usize = 1024;

/// An entry of a [`BucketQueue`]. Entries must sort by their key first.
pub trait BucketKey: Copy + Ord {
    fn get_key(&self) -> u32;
}

/// Buckets for the next range of keys, and an overflow heap for the few keys beyond it.
pub struct BucketQueue<E> {
    buckets: Vec<Vec<E>>,
    overflow: BinaryHeap<Reverse<E>>,
    /// The base 2 logarithm of the bucket width.
    width_log2: u32,
    /// The minimum key of bucket 0.
    base_key: u32,
    /// All buckets before this index are empty.
    current_index: usize,
}

impl<E: Ord> Default for BucketQueue<E> {
    fn default() -> Self {
        let (buckets, overflow) = Default::default();
        Self { buckets, overflow, width_log2: 0, base_key: 0, current_index: 0 }
    }
}

impl<E: BucketKey> BucketQueue<E> {
    /// Empties the queue, and sets the bucket width to `width` rounded down to a power of two.
    pub fn reset(&mut self, width: u32) {
        self.buckets.resize_with(BUCKET_COUNT, Vec::new);
        self.buckets.iter_mut().for_each(Vec::clear);
        self.overflow.clear();
        (self.width_log2, self.base_key, self.current_index) = (width.max(1).ilog2(), 0, 0);
    }

    /// Inserts `entry`, whose key must not be below the bucket that was popped last.
    #[inline(always)]
    pub fn push(&mut self, entry: E) {
        let index = (entry.get_key() - self.base_key) >> self.width_log2;
        match self.buckets.get_mut(index as usize) {
            Some(bucket) => bucket.push(entry),
            None => self.overflow.push(Reverse(entry)),
        }
    }

    /// Replaces `batch` with the first non-empty bucket. Returns false if the queue is empty.
    pub fn pop_bucket(&mut self, batch: &mut Vec<E>) -> bool {
        batch.clear();
        while self.buckets[self.current_index].is_empty() {
            self.current_index += 1;
            if self.current_index == BUCKET_COUNT {
                self.current_index = 0;
                let Some(Reverse(first)) = self.overflow.peek() else { return false };
                self.base_key = first.get_key();
                let end_key = u64::from(self.base_key) + ((BUCKET_COUNT as u64) << self.width_log2);
                while let Some(&Reverse(entry)) = self.overflow.peek()
                    && u64::from(entry.get_key()) < end_key
                {
                    self.overflow.pop();
                    self.push(entry);
                }
            }
        }
        batch.append(&mut self.buckets[self.current_index]);
        true
    }
}

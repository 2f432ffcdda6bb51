//! Choosing which side of a bidirectional search runs next.
//!
//! Either side alone ends the search once its minimum key reaches the best cost, so the other side's
//! work is mostly wasted. The side whose key has increased more for the same work gets most of it.

use crate::ids::Direction;

/// A side's minimum key is sampled each time that it has settled this many more vertices.
const SAMPLE_INTERVAL: usize = 16;
/// The ratio of the leading side's work to the other side's.
const WORK_RATIO: usize = 16;

#[derive(Default)]
pub struct AlternationStrategy<W> {
    settled_counts: [usize; 2],
    key_samples: [Vec<W>; 2],
}

impl<W: Copy + Ord> AlternationStrategy<W> {
    pub fn reset(&mut self) {
        self.settled_counts = [0; 2];
        self.key_samples.iter_mut().for_each(Vec::clear);
    }

    /// Records that `side` has settled `count` more vertices, and now has `min_key`.
    #[inline]
    pub fn record_progress(&mut self, side: Direction, count: usize, min_key: W) {
        let side = side as usize;
        self.settled_counts[side] += count;
        self.key_samples[side].resize(self.settled_counts[side] / SAMPLE_INTERVAL, min_key);
    }

    #[inline]
    pub fn choose_side(&self) -> Direction {
        let [forward, backward] = &self.key_samples;
        let (leader, ratio) = match forward.iter().zip(backward).next_back() {
            Some((forward, backward)) if backward > forward => (Direction::Backward, WORK_RATIO),
            Some(_) => (Direction::Forward, WORK_RATIO),
            None => (Direction::Forward, 1),
        };
        let exceeds_ratio = self.settled_counts[leader as usize]
            > ratio * self.settled_counts[leader.opposite() as usize];
        if exceeds_ratio { leader.opposite() } else { leader }
    }
}

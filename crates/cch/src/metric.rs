//! Copy-on-write storage of the weights of a CCH.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use wayline_graph::cch::{Cell, Cells, StoredMetric};

use crate::ArcWeights;
use crate::stored::StoredBlocks;
use crate::totals::TotalsMemo;

/// A process-unique id of one customization.
///
/// A block is recomputed whenever an arc below it changes, so its generation identifies the paths
/// of its shortcuts in every metric that shares it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Generation(pub u64);

impl Generation {
    pub fn allocate() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A block whose weights are on the heap.
pub(crate) struct OwnedBlock {
    pub generation: Generation,
    pub weights: Box<[u32]>,
    pub totals: TotalsMemo,
}

/// The shortcut costs for one set of arc weights. Clones and updates share unchanged blocks.
#[derive(Clone)]
pub struct CchMetric {
    /// Each block, or `None` if it is in the [`StoredMetric`].
    pub(crate) blocks: Arc<[Option<Arc<OwnedBlock>>]>,
    pub(crate) stored_blocks: Option<Arc<StoredBlocks>>,
}

impl CchMetric {
    /// Returns the metric whose weights are all in the [`StoredMetric`] of `cells`.
    pub fn from_stored(cells: &Cells<'_>) -> Self {
        Self {
            blocks: cells.blocks.iter().map(|_| None).collect(),
            stored_blocks: Some(Arc::new(StoredBlocks::new(cells))),
        }
    }

    /// Returns the state of the blocks that the metric does not own.
    #[inline]
    pub(crate) fn get_stored_blocks(&self) -> &StoredBlocks {
        self.stored_blocks.as_ref().expect("a metric without stored blocks owns every block")
    }

    /// Returns the size of the heap memory that is not shared with `base`, including the durations
    /// and distances that matrices have memoised so far.
    pub fn count_unshared_bytes(&self, base: Option<&Self>) -> usize {
        if base.is_some_and(|base| Arc::ptr_eq(&self.blocks, &base.blocks)) {
            return 0;
        }
        let mut byte_count = size_of_val(&*self.blocks);
        for (index, block) in self.blocks.iter().enumerate() {
            if let Some(block) = get_unshared(block, base.and_then(|base| base.blocks.get(index))) {
                byte_count += size_of::<OwnedBlock>() + size_of_val(&*block.weights);
                byte_count += block.totals.count_bytes();
            }
        }
        if let Some(blocks) =
            get_unshared(&self.stored_blocks, base.map(|base| &base.stored_blocks))
        {
            byte_count += blocks.count_bytes();
        }
        byte_count
    }
}

fn get_unshared<'a, T>(value: &'a Option<Arc<T>>, base: Option<&Option<Arc<T>>>) -> Option<&'a T> {
    let (value, base) = (value.as_ref()?, base.and_then(Option::as_ref));
    base.is_none_or(|base| !Arc::ptr_eq(value, base)).then_some(value)
}

/// Everything that a query reads.
#[derive(Clone, Copy)]
pub struct Cch<'a, W> {
    /// The topology, which must [exist](Cells::exists).
    pub cells: &'a Cells<'a>,
    /// The weights of the blocks that `metric` does not own.
    pub stored: &'a StoredMetric<'a>,
    /// The shortcut costs.
    pub metric: &'a CchMetric,
    /// The arc weights that `metric` was customized with.
    pub weights: W,
}

impl<'a, W> Cch<'a, W> {
    /// Returns a copy that borrows `weights`.
    pub(crate) fn to_borrowed(&self) -> Cch<'_, &W> {
        Cch { cells: self.cells, stored: self.stored, metric: self.metric, weights: &self.weights }
    }

    /// Returns the weights of the block of `cell`.
    #[inline]
    pub(crate) fn get_block_weights(&self, cell: &Cell) -> &'a [u32]
    where
        W: ArcWeights,
    {
        let index = cell.block as usize;
        match &self.metric.blocks[index] {
            Some(block) => &block.weights,
            None => self.metric.get_stored_blocks().get_weights(
                self.cells,
                self.stored,
                &self.weights,
                index,
            ),
        }
    }

    /// Returns the generation and the memoised totals of the block of `cell`.
    #[inline]
    pub(crate) fn get_block_state(&self, cell: &Cell) -> (Generation, &'a TotalsMemo) {
        let index = cell.block as usize;
        match &self.metric.blocks[index] {
            Some(block) => (block.generation, &block.totals),
            None => {
                let stored = self.metric.get_stored_blocks();
                (stored.generation, &stored.blocks[index].totals)
            }
        }
    }
}

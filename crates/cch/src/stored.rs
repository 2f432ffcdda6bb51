//! The metric of a file, which stores only the upper blocks.
//!
//! The lower blocks hold most of the weights, and a query needs only the few along its path. They are computed on
//! first use. A metric shares a block with the file only if no arc below the block has changed, so the arc
//! weights of any such metric give the same result.

use std::cmp::Reverse;

use once_cell::race::OnceBox;
use wayline_graph::cch::{Cells, StoredMetric};
use wayline_graph::{CsrArray, Id};

use crate::customize::{BlockCustomizer, get_block_root};
use crate::metric::Generation;
use crate::totals::TotalsMemo;
use crate::{ArcWeights, Cch};

/// A file stores one in this many weights, or [`MIN_STORED_COUNT`] if that is more.
const STORED_RATIO: usize = 4;
/// With this many weights, a city's metric is stored whole.
const MIN_STORED_COUNT: usize = 1 << 20;

/// The heap state of the blocks of a [`StoredMetric`].
pub(crate) struct StoredBlocks {
    pub generation: Generation,
    pub blocks: Box<[StoredBlock]>,
}

#[derive(Default)]
pub(crate) struct StoredBlock {
    pub totals: TotalsMemo,
    /// The weights, if the file omits them. No thread waits for another, which may not exist in a forked child.
    computed_weights: OnceBox<Box<[u32]>>,
}

impl StoredBlocks {
    pub fn new(cells: &Cells<'_>) -> Self {
        let blocks = cells.blocks.iter().map(|_| StoredBlock::default()).collect();
        Self { generation: Generation::allocate(), blocks }
    }

    /// Returns the weights of the block at `index`, and computes them if necessary.
    #[inline]
    pub fn get_weights<'a>(
        &'a self,
        cells: &Cells<'_>,
        stored: &'a StoredMetric<'_>,
        arc_weights: &impl ArcWeights,
        index: usize,
    ) -> &'a [u32] {
        loop {
            match self.find_weights(stored, index) {
                Some(weights) => return weights,
                None => self.compute_weights(cells, stored, arc_weights, index),
            }
        }
    }

    pub fn count_bytes(&self) -> usize {
        let count_block_bytes = |block: &StoredBlock| {
            let weights = block.computed_weights.get();
            block.totals.count_bytes() + weights.map_or(0, |weights| size_of_val(&**weights))
        };
        size_of_val(&*self.blocks) + self.blocks.iter().map(count_block_bytes).sum::<usize>()
    }

    #[inline]
    fn find_weights<'a>(&'a self, stored: &'a StoredMetric<'_>, index: usize) -> Option<&'a [u32]> {
        match &stored.weights[index] {
            [] => self.blocks[index].computed_weights.get().map(|weights| &**weights),
            weights => Some(weights),
        }
    }

    /// Computes the block at `index`, after the missing blocks below it.
    #[cold]
    fn compute_weights(
        &self,
        cells: &Cells<'_>,
        stored: &StoredMetric<'_>,
        arc_weights: &impl ArcWeights,
        index: usize,
    ) {
        let (mut stack, mut customizer) = (vec![index], BlockCustomizer::default());
        while let Some(&block) = stack.last() {
            let root = get_block_root(cells, block);
            let children = (!cells.cells[root].is_leaf()).then(|| cells.get_children(root));
            let missing_block = (children.into_iter().flatten())
                .map(|child| cells.cells[child].block as usize)
                .find(|&child| child < block && self.find_weights(stored, child).is_none());
            if let Some(child) = missing_block {
                stack.push(child);
                continue;
            }
            let get_weights =
                |child| self.find_weights(stored, child).expect("lower blocks are computed first");
            self.blocks[block].computed_weights.get_or_init(|| {
                Box::new(customizer.compute_weights(cells, block, arc_weights, get_weights))
            });
            stack.pop();
        }
    }
}

impl<W: ArcWeights> Cch<'_, W> {
    /// Copies the upper blocks into the form that a file stores.
    pub fn to_stored(&self) -> StoredMetric<'static> {
        let weight_count = self.cells.blocks.last().map_or(0, |block| block.weight_end as usize);
        self.to_stored_with_limit((weight_count / STORED_RATIO).max(MIN_STORED_COUNT))
    }

    /// Like [`Self::to_stored`], with the blocks of the largest subtrees, up to `max_weight_count` weights.
    pub fn to_stored_with_limit(&self, max_weight_count: usize) -> StoredMetric<'static> {
        let cells = self.cells;
        let mut first_cells = Vec::with_capacity(cells.cells.len());
        for (id, cell) in cells.cells.iter_entries() {
            first_cells.push(*first_cells.get(cell.left_child.index()).unwrap_or(&id.index()));
        }
        let roots =
            Vec::from_iter((0..cells.blocks.len()).map(|block| get_block_root(cells, block)));
        let mut blocks = Vec::from_iter(0..roots.len());
        blocks.sort_by_key(|&block| {
            Reverse(roots[block].index() - first_cells[roots[block].index()])
        });

        let (mut is_stored, mut weight_count) = (vec![false; roots.len()], 0);
        for block in blocks {
            weight_count += cells.get_weight_range(block).len();
            is_stored[block] = weight_count <= max_weight_count;
        }
        let mut weights = CsrArray::default();
        for (root, is_stored) in roots.into_iter().zip(is_stored) {
            let block = if is_stored { self.get_block_weights(&cells.cells[root]) } else { &[] };
            weights.push(block.iter().copied());
        }
        StoredMetric { weights }
    }
}

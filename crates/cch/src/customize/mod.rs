//! Full and partial customization: which blocks to compute, and on which threads.

mod block;
mod frontal;

use std::sync::Arc;

use wayline_graph::cch::{CellId, Cells, StoredMetric};
use wayline_graph::{Direction, Id, Interrupt, Interrupted, VertexId, inherit_corruption_handler};

use crate::metric::{Generation, OwnedBlock};
use crate::shortcut::find_child_index;
use crate::{ArcWeights, CchMetric};
pub(crate) use block::BlockCustomizer;

/// The number of blocks above which a customization uses rayon.
const MAX_INLINE_BLOCK_COUNT: usize = 128;
/// The number of blocks above which a rayon task is split.
const MAX_TASK_BLOCK_COUNT: usize = 32;
/// Bounds the recursion on a degenerate tree.
const MAX_SPLIT_DEPTH: usize = 48;

impl CchMetric {
    /// Computes the metric of `weights`. Unless the graph is small, uses the current rayon pool.
    pub fn customize(
        cells: &Cells<'_>,
        weights: &impl ArcWeights,
        interrupt: &Interrupt,
    ) -> Result<Self, Interrupted> {
        let base =
            Self { blocks: cells.blocks.iter().map(|_| None).collect(), stored_blocks: None };
        let plan = UpdatePlan { base, dirty_blocks: (0..cells.blocks.len()).collect() };
        plan.run(cells, &StoredMetric::default(), weights, interrupt)
    }

    /// Finds the blocks that depend on `changed_tails`: the vertices with an outgoing arc whose cost
    /// or totals differ from those of this metric. Duplicates are allowed.
    pub fn plan_update(
        &self,
        cells: &Cells<'_>,
        changed_tails: impl Iterator<Item = VertexId>,
    ) -> UpdatePlan {
        let (mut is_dirty, mut stack) = (vec![false; cells.blocks.len()], Vec::new());
        for tail in changed_tails.take_while(|_| cells.exists()) {
            let owner = cells.get_owner(tail);
            stack.push(if cells.cells[owner].is_leaf() {
                (owner, 0)
            } else {
                cells.locate_vertex(tail)
            });
            // The arcs of a pivot are in the leaves of which it is an entry.
            while let Some((id, row)) = stack.pop() {
                if cells.cells[id].is_leaf() {
                    is_dirty[cells.cells[id].block as usize] = true;
                    continue;
                }
                stack.extend(cells.get_children(id).into_iter().filter_map(|child| {
                    Some((child, find_child_index(cells, child, Direction::Backward, row)?))
                }));
            }
        }
        let mut dirty_blocks = Vec::new();
        for block in 0..is_dirty.len() {
            if is_dirty[block] {
                dirty_blocks.push(block);
                if let Some(parent) = cells.get_parent(get_block_root(cells, block)) {
                    is_dirty[cells.cells[parent].block as usize] = true;
                }
            }
        }
        UpdatePlan { base: self.clone(), dirty_blocks }
    }
}

/// The blocks of a metric that a change of weights invalidates.
pub struct UpdatePlan {
    base: CchMetric,
    /// In ascending order, and with all their ancestors.
    dirty_blocks: Vec<usize>,
}

impl UpdatePlan {
    /// Whether [`Self::run`] uses the current rayon pool. Otherwise it runs on the calling thread.
    pub fn is_parallel(&self) -> bool {
        self.dirty_blocks.len() > MAX_INLINE_BLOCK_COUNT
    }

    /// Returns the metric of `weights`, which shares all valid blocks with the original metric.
    pub fn run(
        &self,
        cells: &Cells<'_>,
        stored: &StoredMetric<'_>,
        weights: &impl ArcWeights,
        interrupt: &Interrupt,
    ) -> Result<CchMetric, Interrupted> {
        if self.dirty_blocks.is_empty() {
            return Ok(self.base.clone());
        }
        let generation = Generation::allocate();
        let customization =
            Customization { base: &self.base, cells, stored, weights, interrupt, generation };
        let mut blocks = self.base.blocks.to_vec();
        let subtree =
            Subtree { first_block: 0, blocks: &mut blocks, dirty_blocks: &self.dirty_blocks };
        customization
            .compute_subtree(subtree, if self.is_parallel() { MAX_SPLIT_DEPTH } else { 0 })?;
        Ok(CchMetric { blocks: blocks.into(), stored_blocks: self.base.stored_blocks.clone() })
    }
}

pub(crate) fn get_block_root(cells: &Cells<'_>, block: usize) -> CellId {
    CellId::from_index(cells.get_cell_range(block).end - 1)
}

/// The blocks of a subtree, which are consecutive.
struct Subtree<'a> {
    first_block: usize,
    blocks: &'a mut [Option<Arc<OwnedBlock>>],
    dirty_blocks: &'a [usize],
}

impl Subtree<'_> {
    /// Returns the subtrees below the root, given the last block of the left one.
    fn split(&mut self, left_root: usize) -> [Subtree<'_>; 2] {
        let (right_start, end) = (left_root + 1, self.blocks.len() - 1);
        let (left, right) = self.blocks[..end].split_at_mut(right_start - self.first_block);
        let dirty_blocks = &self.dirty_blocks[..self.dirty_blocks.len() - 1];
        let (left_dirty, right_dirty) =
            dirty_blocks.split_at(dirty_blocks.partition_point(|&block| block < right_start));
        [
            Subtree { first_block: self.first_block, blocks: left, dirty_blocks: left_dirty },
            Subtree { first_block: right_start, blocks: right, dirty_blocks: right_dirty },
        ]
    }
}

struct Customization<'a, W> {
    base: &'a CchMetric,
    cells: &'a Cells<'a>,
    stored: &'a StoredMetric<'a>,
    weights: &'a W,
    interrupt: &'a Interrupt,
    generation: Generation,
}

impl<W: ArcWeights> Customization<'_, W> {
    /// Computes the dirty blocks of `subtree`, with up to `split_depth` levels of rayon tasks.
    fn compute_subtree(
        &self,
        mut subtree: Subtree<'_>,
        split_depth: usize,
    ) -> Result<(), Interrupted> {
        let (cells, mut dirty_blocks) = (self.cells, subtree.dirty_blocks);
        if split_depth > 0 && dirty_blocks.len() > MAX_TASK_BLOCK_COUNT {
            dirty_blocks = &dirty_blocks[dirty_blocks.len() - 1..];
            let left_child = cells.cells[get_block_root(cells, dirty_blocks[0])].left_child;
            let [left, right] = subtree.split(cells.cells[left_child].block as usize);
            let compute =
                inherit_corruption_handler(|child| self.compute_subtree(child, split_depth - 1));
            let (left_result, right_result) = rayon::join(|| compute(left), || compute(right));
            left_result.and(right_result)?;
        }
        let mut customizer = BlockCustomizer::default();
        for &block in dirty_blocks {
            self.interrupt.check()?;
            let get_weights = |index: usize| match &subtree.blocks[index - subtree.first_block] {
                Some(block) => &*block.weights,
                None => self.base.get_stored_blocks().get_weights(
                    cells,
                    self.stored,
                    self.weights,
                    index,
                ),
            };
            let weights = customizer.compute_weights(cells, block, self.weights, get_weights);
            let owned =
                OwnedBlock { generation: self.generation, weights, totals: Default::default() };
            subtree.blocks[block - subtree.first_block] = Some(Arc::new(owned));
        }
        Ok(())
    }
}

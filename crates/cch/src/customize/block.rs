//! The customization of one block.

use fearless_simd::{Level, dispatch};
use wayline_graph::Id;
use wayline_graph::cch::{CellId, Cells};

use super::frontal::FrontalMatrix;
use crate::ArcWeights;
use crate::leaf::{LeafSearch, prefetch_arcs};

/// The buffers of one thread's customization.
#[derive(Default)]
pub struct BlockCustomizer {
    leaf_search: LeafSearch,
    frontal: FrontalMatrix,
    /// The entry-to-exit matrices of the cells whose parent is not yet computed.
    matrix_stack: Vec<u32>,
}

impl BlockCustomizer {
    /// Returns the weights of `block`. `get_weights` returns those of a block below it.
    pub fn compute_weights<'a>(
        &mut self,
        cells: &Cells<'_>,
        block: usize,
        arc_weights: &impl ArcWeights,
        get_weights: impl Fn(usize) -> &'a [u32],
    ) -> Box<[u32]> {
        let Self { leaf_search, frontal, matrix_stack } = self;
        let cell_range = cells.get_cell_range(block);
        let block_cells = cells.cells.slice(cell_range.clone());
        let mut weights = vec![0; cells.get_weight_range(block).len()];
        let mut unprefetched_leaves =
            block_cells.iter().filter(|cell| cell.is_leaf() && cell.get_matrix_len() > 0);
        let mut prefetch_next_leaf = || {
            if let Some(leaf) = unprefetched_leaves.next() {
                prefetch_arcs(cells, leaf, arc_weights);
            }
        };
        prefetch_next_leaf();
        matrix_stack.clear();
        for (id, cell) in cell_range.map(CellId::from_index).zip(block_cells) {
            if !cell.is_leaf() {
                let children = cells.get_children(id).map(|child| &cells.cells[child]);
                for child in children.iter().filter(|child| child.block != cell.block) {
                    matrix_stack
                        .extend(&get_weights(child.block as usize)[..child.get_matrix_len()]);
                }
                frontal.customize_cell(cells, cell, children, matrix_stack, &mut weights);
            } else if cell.get_matrix_len() > 0 {
                prefetch_next_leaf();
                leaf_search.load_arcs(cells, cell, arc_weights);
                compute_leaf_matrix(leaf_search, cells, id, matrix_stack);
            }
        }
        weights[..matrix_stack.len()].copy_from_slice(matrix_stack);
        weights.into()
    }
}

/// Not generic, so that each SIMD level is compiled once for all types of arc weights.
fn compute_leaf_matrix(
    search: &mut LeafSearch,
    cells: &Cells<'_>,
    id: CellId,
    output: &mut Vec<u32>,
) {
    dispatch!(Level::new(), simd => search.append_matrix(simd, cells, &cells.cells[id], output));
}

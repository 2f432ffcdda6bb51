//! Groups cells into blocks, and lays out their weights.

use wayline_graph::cch::{Block, Cells};
use wayline_graph::{Direction, Id};

/// The maximum number of cells in a block. With larger blocks, a metric stores fewer entry-to-exit
/// matrices, but an update recomputes more leaves.
const MAX_BLOCK_CELL_COUNT: usize = 9;

/// Fills `blocks`, each cell's `block`, and the data range of each inner cell.
pub fn assign_blocks(Cells { cells, blocks, .. }: &mut Cells<'_>) {
    let (cells, blocks) = (cells.to_mut(), blocks.to_mut());
    let mut subtree_sizes = vec![1; cells.len()];
    for (index, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_leaf()) {
        subtree_sizes[index] += subtree_sizes[cell.left_child.index()] + subtree_sizes[index - 1];
    }
    let (mut first_cell, mut weight_end) = (0, 0);
    for root in 0..cells.len() {
        let parent_size = subtree_sizes.get(cells[root].parent.index());
        if parent_size.is_some_and(|&size| size <= MAX_BLOCK_CELL_COUNT) {
            continue;
        }
        let mut weight_count = cells[root].get_matrix_len() as u32;
        for cell in &mut cells[first_cell..=root] {
            cell.block = blocks.len() as u32;
            if !cell.is_leaf() {
                cell.data_offset = weight_count;
                weight_count =
                    cell.get_line_offset(Direction::Backward, cell.vertex_count.into()) as u32;
                cell.data_len = weight_count - cell.data_offset;
            }
        }
        (first_cell, weight_end) = (root + 1, weight_end + weight_count);
        blocks.push(Block { cell_end: first_cell as u32, weight_end });
    }
}

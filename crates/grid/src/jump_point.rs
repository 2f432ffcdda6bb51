//! Jump Point Search: a uniform-cost grid as the graph of the cells at which a shortest path may turn.
//!
//! Lines are scanned a word at a time, as in Harabor and Grastien, "Improving Jump Point Search".

use wayline_search::{ArcId, FloatCost, Graph, VertexId};

use crate::bit_matrix::{BitMatrix, SCAN_WIDTH};
use crate::occupancy::OccupancyGrid;
use crate::step::{STRAIGHT_LENGTH, Step, SuccessorTable};
use crate::{Cell, Moves};

/// A primary jump stops after this many steps, or after the distance to the goal if that is larger. It
/// resumes only if the search settles that cell, so a short path does not scan a whole open area.
const MIN_JUMP_LIMIT: u32 = 32;

/// The graph whose arcs are jumps: repetitions of one step, up to the next jump point.
#[derive(Clone, Copy)]
pub struct JumpPointGraph<'a> {
    pub occupancy: &'a OccupancyGrid,
    pub moves: Moves,
    pub successor_table: &'a SuccessorTable,
    pub goal: Cell,
}

impl JumpPointGraph<'_> {
    /// Repeats the primary `step` from `cell` up to the goal, the jump limit, or a cell from which a
    /// straight jump succeeds. Returns the step count, or `None` if a wall comes first.
    #[inline]
    fn jump_primary(&self, mut cell: Cell, step: Step) -> Option<u32> {
        let [dx, dy] = step.offsets();
        let straight_offsets = match self.moves {
            Moves::Four => [[-1, 0], [1, 0]],
            Moves::Eight => [[dx, 0], [0, dy]],
        };
        let jump_limit =
            cell.x.abs_diff(self.goal.x).max(cell.y.abs_diff(self.goal.y)).max(MIN_JUMP_LIMIT);
        for count in 1..jump_limit {
            cell = step.advance_cell(cell, 1);
            if cell == self.goal
                || straight_offsets
                    .iter()
                    .any(|&offsets| self.jump_straight(cell, offsets).is_some())
            {
                return Some(count);
            } else if !self
                .successor_table
                .get_successors(step, self.occupancy.get_neighbor_mask(cell))
                .contains(step)
            {
                return None;
            }
        }
        Some(jump_limit)
    }

    /// Returns the number of straight steps by `offsets` from `cell` to the goal or to a cell with a
    /// forced neighbour, or `None` if a wall comes first.
    #[inline]
    fn jump_straight(&self, cell: Cell, offsets: [i32; 2]) -> Option<u32> {
        let transpose_cell = |Cell { x, y }| Cell::new(y, x);
        let (matrix, cell, goal, direction_sign) = match offsets {
            [dx, 0] => (&self.occupancy.rows, cell, self.goal, dx),
            [_, dy] => {
                (&self.occupancy.columns, transpose_cell(cell), transpose_cell(self.goal), dy)
            }
        };
        let (count, is_open) = if direction_sign > 0 {
            scan_row::<true>(matrix, cell)
        } else {
            scan_row::<false>(matrix, cell)
        };
        let goal_distance = (goal.x as i32 - cell.x as i32) * direction_sign;
        if goal.y == cell.y && (1..=count as i32).contains(&goal_distance) {
            Some(goal_distance as u32)
        } else {
            is_open.then_some(count)
        }
    }
}

/// Returns the distance along the row from `cell` to the first wall or cell with a forced neighbour,
/// and whether that cell is open.
#[inline]
fn scan_row<const IS_RIGHTWARD: bool>(matrix: &BitMatrix, cell: Cell) -> (u32, bool) {
    // Each word starts, in scan order, with the cell that is `scanned_count` cells from `cell`.
    let load_word = |bit_index, scanned_count: u32| match IS_RIGHTWARD {
        true => matrix.load_bits_from(bit_index + scanned_count as usize),
        false => matrix.load_bits_up_to(bit_index - scanned_count as usize),
    };
    let shift_forward = |cells: u64| if IS_RIGHTWARD { cells << 1 } else { cells >> 1 };
    let find_first_set =
        |cells: u64| if IS_RIGHTWARD { cells.trailing_zeros() } else { cells.leading_zeros() };
    let ([above, centre, below], mut scanned_count) = (matrix.get_column_bit_indices(cell), 0);
    loop {
        let [above, centre, below] =
            [above, centre, below].map(|bit_index| load_word(bit_index, scanned_count));
        let (wall_distance, forced_distance) = (
            find_first_set(!centre),
            find_first_set(above & shift_forward(!above) | below & shift_forward(!below)),
        );
        if wall_distance.min(forced_distance) <= SCAN_WIDTH {
            return (
                scanned_count + wall_distance.min(forced_distance),
                forced_distance < wall_distance,
            );
        }
        scanned_count += SCAN_WIDTH;
    }
}

impl Graph<FloatCost> for JumpPointGraph<'_> {
    fn get_vertex_count(&self) -> usize {
        self.occupancy.cell_count()
    }

    fn for_each_arc(&self, vertex: VertexId, visit: impl FnMut(ArcId, (VertexId, FloatCost))) {
        self.for_each_arc_after(None, vertex, visit);
    }

    #[inline]
    fn for_each_arc_after(
        &self,
        incoming_arc: Option<ArcId>,
        vertex: VertexId,
        mut visit: impl FnMut(ArcId, (VertexId, FloatCost)),
    ) {
        let width = self.occupancy.width();
        let cell = Cell::from_vertex(vertex, width);
        if cell == self.goal {
            return;
        }
        self.successor_table
            .get_successors(
                Step::from_incoming_arc(incoming_arc),
                self.occupancy.get_neighbor_mask(cell),
            )
            .for_each(|step| {
                let count = if step.is_primary(self.moves) {
                    self.jump_primary(cell, step)
                } else {
                    self.jump_straight(cell, step.offsets())
                };
                if let Some(count) = count {
                    let head = step.advance_cell(cell, count).to_vertex(width);
                    visit(
                        step.encode_arc(count),
                        (head, FloatCost::new(step.length() * f64::from(count))),
                    );
                }
            });
    }

    /// Most jumps are several steps long.
    fn get_typical_weight(&self) -> FloatCost {
        FloatCost::new(8.0 * STRAIGHT_LENGTH)
    }
}

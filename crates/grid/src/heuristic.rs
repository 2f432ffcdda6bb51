//! The Manhattan and octile heuristics.

use wayline_search::{FloatCost, Potential, VertexId};

use crate::step::{DIAGONAL_LENGTH, STRAIGHT_LENGTH};
use crate::{Cell, Moves};

/// The length of the shortest path to the goal on a grid without walls, multiplied by a scale factor.
pub struct GridHeuristic {
    goal: Cell,
    width: u32,
    /// The cost per cell along the axis with the larger distance to the goal, and along the other axis.
    major_axis_cost: f64,
    minor_axis_cost: f64,
}

impl GridHeuristic {
    pub fn new(goal: Cell, width: u32, moves: Moves, scale: f64) -> Self {
        let minor_axis_length =
            if moves == Moves::Four { STRAIGHT_LENGTH } else { DIAGONAL_LENGTH - STRAIGHT_LENGTH };
        Self {
            goal,
            width,
            major_axis_cost: STRAIGHT_LENGTH * scale,
            minor_axis_cost: minor_axis_length * scale,
        }
    }
}

impl Potential<FloatCost> for GridHeuristic {
    #[inline]
    fn estimate_cost(&mut self, vertex: VertexId) -> FloatCost {
        let Cell { x, y } = Cell::from_vertex(vertex, self.width);
        let (dx, dy) = (x.abs_diff(self.goal.x), y.abs_diff(self.goal.y));
        FloatCost::new(
            f64::from(dx.max(dy)) * self.major_axis_cost
                + f64::from(dx.min(dy)) * self.minor_axis_cost,
        )
    }
}

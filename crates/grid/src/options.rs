//! The options of a path query.

use std::time::Instant;

use strum::{IntoStaticStr, VariantArray};
use wayline_search::{CancelFlag, Interrupt, MAX_HEURISTIC_WEIGHT};

use crate::{Moves, PathError, Rectangle};

/// The search algorithm. All except [`Self::Greedy`] find a minimum-cost path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Algorithm {
    /// Dijkstra's algorithm, which uses no heuristic.
    Dijkstra,
    /// A*, guided by the Manhattan or octile distance times the minimum cell cost.
    AStar,
    /// Greedy best-first search, which always expands the cell nearest to the goal.
    Greedy,
    /// Jump Point Search, which is the fastest, but requires all open cells to have the same cost.
    #[strum(serialize = "jps")]
    JumpPoint,
}

impl Algorithm {
    /// All variants.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name used on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The options of a path query. Start from `default()` and chain the setters.
#[derive(Clone, Debug, Default)]
pub struct PathOptions {
    pub(crate) moves: Moves,
    algorithm: Option<Algorithm>,
    heuristic_weight: Option<f64>,
    pub(crate) avoided_rectangles: Vec<Rectangle>,
    pub(crate) interrupt: Interrupt,
}

impl PathOptions {
    /// Sets the allowed moves. The default is [`Moves::Eight`].
    pub fn moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// Sets the algorithm. The default is the fastest exact one for the grid.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm: Some(algorithm), ..self }
    }

    /// Selects weighted A*, whose heuristic is `weight` times that of [`Algorithm::AStar`]. Above 1,
    /// it settles fewer cells, and its path costs up to `weight` times the minimum.
    pub fn heuristic_weight(self, weight: f64) -> Self {
        Self { heuristic_weight: Some(weight), ..self }
    }

    /// Adds `rectangle` to the cells closed for this query. The grid's clearance does not apply to it.
    pub fn avoid(mut self, rectangle: Rectangle) -> Self {
        self.avoided_rectangles.push(rectangle);
        self
    }

    /// Interrupts the search at `deadline`.
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.interrupt.deadline = Some(deadline);
        self
    }

    /// Interrupts the search when `flag` is set.
    pub fn cancel(mut self, flag: CancelFlag) -> Self {
        self.interrupt.cancel = Some(flag);
        self
    }

    /// Sets the deadline and the cancel flag together.
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    /// Validates the options, and returns the effective algorithm and heuristic weight.
    pub(crate) fn resolve_algorithm(
        &self,
        is_uniform: bool,
    ) -> Result<(Algorithm, f64), PathError> {
        let reject_request = |message: String| Err(PathError::BadRequest(message));
        match (self.algorithm, self.heuristic_weight) {
            (None | Some(Algorithm::AStar), Some(weight @ 0.0..=MAX_HEURISTIC_WEIGHT)) => {
                Ok((Algorithm::AStar, weight.abs()))
            }
            (None | Some(Algorithm::AStar), Some(weight)) => reject_request(format!(
                "the heuristic weight is {weight:?}; expected 0 to {MAX_HEURISTIC_WEIGHT}"
            )),
            (Some(other), Some(_)) => reject_request(format!(
                "a heuristic weight is for astar, not {}; omit `heuristic_weight` or `algorithm`",
                other.name()
            )),
            (Some(Algorithm::JumpPoint), None) if !is_uniform => reject_request(
                "algorithm jps requires all open cells to cost the same, \
                 but this grid's costs vary; use astar"
                    .into(),
            ),
            (Some(algorithm), None) => Ok((algorithm, 1.0)),
            (None, None) if is_uniform => Ok((Algorithm::JumpPoint, 1.0)),
            (None, None) => Ok((Algorithm::AStar, 1.0)),
        }
    }
}

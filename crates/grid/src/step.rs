//! The legal steps from a cell, and the pruning of symmetric paths.
//!
//! With uniform costs, many shortest paths are permutations of the same steps. It is sufficient to
//! search for the canonical one, which takes its *primary* steps as early as possible: the diagonal
//! steps, or with 4 moves the vertical ones. After any other step, that path turns only towards a
//! forced neighbour, where an adjacent wall has just ended.

use std::array::from_fn;
use std::sync::LazyLock;

use strum::{IntoStaticStr, VariantArray};
use wayline_search::ArcId;

use crate::Cell;
use crate::occupancy::NeighborMask;

/// The lengths of steps in a search. Their ratio is √2 to 14 decimal places, but sums of integers are
/// exact, so paths of equal length tie regardless of the order of their steps.
pub const STRAIGHT_LENGTH: f64 = 15_994_428.0;
pub const DIAGONAL_LENGTH: f64 = 22_619_537.0;

/// The directions in which a path may leave a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum Moves {
    /// Up, down, left and right.
    #[strum(serialize = "4")]
    Four,
    /// Also diagonally, if both cells beside the diagonal step are open.
    #[default]
    #[strum(serialize = "8")]
    Eight,
}

impl Moves {
    /// All variants.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name used on the command line.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A step to a neighbouring cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Step(u8);

impl Step {
    /// The zero step, used as the incoming step of the start cell.
    pub const NONE: Self = Self(8);
    /// The primary steps come last, so that among equal keys their queue entries are popped first.
    const OFFSETS: [[i32; 2]; 9] =
        [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [1, -1], [-1, 1], [1, 1], [0, 0]];

    #[inline]
    pub fn offsets(self) -> [i32; 2] {
        Self::OFFSETS[usize::from(self.0)]
    }

    #[inline]
    pub fn is_diagonal(self) -> bool {
        self.0 & 4 != 0
    }

    #[inline]
    pub fn length(self) -> f64 {
        [STRAIGHT_LENGTH, DIAGONAL_LENGTH][usize::from(self.is_diagonal())]
    }

    /// Returns the cell reached by taking this step `count` times from the given cell.
    #[inline]
    pub fn advance_cell(self, Cell { x, y }: Cell, count: u32) -> Cell {
        let [dx, dy] = self.offsets().map(|offset| offset * count as i32);
        Cell::new(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
    }

    /// Encodes `count` repetitions of this step as an arc id. `count` always fits in 28 bits.
    #[inline]
    pub fn encode_arc(self, count: u32) -> ArcId {
        ArcId(count << 4 | u32::from(self.0))
    }

    /// Returns the step of `arc` and its repetition count.
    #[inline]
    pub fn decode_arc(arc: ArcId) -> (Self, u32) {
        (Self(arc.0 as u8 & 15), arc.0 >> 4)
    }

    /// Returns the step of `incoming_arc`, or [`Self::NONE`] at the start of a path.
    #[inline]
    pub fn from_incoming_arc(incoming_arc: Option<ArcId>) -> Self {
        incoming_arc.map_or(Self::NONE, |arc| Self::decode_arc(arc).0)
    }

    /// Whether this step is diagonal or, with 4 moves, vertical.
    #[inline]
    pub fn is_primary(self, moves: Moves) -> bool {
        let [dx, dy] = self.offsets();
        dy != 0 && (dx != 0 || moves == Moves::Four)
    }

    fn is_legal(self, moves: Moves, neighbors: NeighborMask) -> bool {
        let [dx, dy] = self.offsets();
        (moves == Moves::Eight || !self.is_diagonal())
            && neighbors.is_open(dx, dy)
            && neighbors.is_open(dx, 0)
            && neighbors.is_open(0, dy)
    }

    /// Whether a canonical path can take this step after `incoming`.
    fn is_canonical_after(self, incoming: Self, moves: Moves, neighbors: NeighborMask) -> bool {
        let ([dx, dy], [incoming_dx, incoming_dy]) = (self.offsets(), incoming.offsets());
        let is_forced_neighbor = || {
            !neighbors
                .is_open(dx * incoming_dy.abs() - incoming_dx, dy * incoming_dx.abs() - incoming_dy)
        };
        let is_reversing = dx * incoming_dx < 0 || dy * incoming_dy < 0;
        !is_reversing
            && ([Self::NONE, self].contains(&incoming)
                || incoming.is_primary(moves)
                || is_forced_neighbor())
    }
}

/// A set of steps.
#[derive(Clone, Copy)]
pub struct StepSet(u8);

impl StepSet {
    #[inline]
    pub fn contains(self, step: Step) -> bool {
        self.0 >> step.0 & 1 == 1
    }

    /// Unrolled, so that each step inlines `visit` with constant offsets and more predictable branches.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(Step)) {
        macro_rules! unrolled {
            ($($step:literal)*) => { $(if self.contains(Step($step)) { visit(Step($step)) })* };
        }
        unrolled!(0 1 2 3 4 5 6 7);
    }
}

/// The successor steps of a cell, indexed by the incoming step and by the cell's [`NeighborMask`].
pub struct SuccessorTable([[StepSet; 512]; 9]);

impl SuccessorTable {
    pub fn from_moves(moves: Moves) -> &'static Self {
        static FOUR: LazyLock<SuccessorTable> = LazyLock::new(|| SuccessorTable::new(Moves::Four));
        static EIGHT: LazyLock<SuccessorTable> =
            LazyLock::new(|| SuccessorTable::new(Moves::Eight));
        match moves {
            Moves::Four => &FOUR,
            Moves::Eight => &EIGHT,
        }
    }

    fn new(moves: Moves) -> Self {
        let compute_successors = |incoming, neighbors| {
            let steps = (0..8).map(Step).filter(|step| step.is_legal(moves, neighbors));
            let steps = steps.filter(|step| step.is_canonical_after(incoming, moves, neighbors));
            StepSet(steps.map(|step| 1 << step.0).sum())
        };
        Self(from_fn(|incoming| {
            from_fn(|bits| compute_successors(Step(incoming as u8), NeighborMask(bits as u16)))
        }))
    }

    /// Returns the steps that a canonical path may take after `incoming`, given uniform costs.
    /// After [`Step::NONE`], these are all the legal steps.
    #[inline]
    pub fn get_successors(&self, incoming: Step, neighbors: NeighborMask) -> StepSet {
        self.0[usize::from(incoming.0)][usize::from(neighbors.0)]
    }
}

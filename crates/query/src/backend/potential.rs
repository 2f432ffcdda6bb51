//! The potentials that a backend offers to searches.

use wayline_cch::{CchPotential, CchPotentialCache};
use wayline_graph::{Cost, Network, VertexId};
use wayline_search::{Potential, SettleOrder};

use super::ch::{ChPotential, ChPotentialCache};
use super::euclidean::EuclideanPotential;

/// The memory of two potentials of each kind of hierarchy.
#[derive(Default)]
pub struct PotentialCaches {
    pub(super) ch: [ChPotentialCache; 2],
    pub(super) cch: [CchPotentialCache; 2],
}

/// The memory of one potential of either kind.
pub struct PotentialCache<'a>(
    pub(super) &'a mut ChPotentialCache,
    pub(super) &'a mut CchPotentialCache,
);

impl PotentialCaches {
    pub fn split(&mut self) -> [PotentialCache<'_>; 2] {
        let Self { ch: [first_ch, second_ch], cch: [first_cch, second_cch] } = self;
        [PotentialCache(first_ch, first_cch), PotentialCache(second_ch, second_cch)]
    }
}

/// The exact cost to a set of targets.
pub enum ExactPotential<'a> {
    Hierarchy(ChPotential<'a>),
    Customizable(CchPotential<'a, &'a Network<'a>>),
}

impl Potential for ExactPotential<'_> {
    const SETTLE_ORDER: SettleOrder = SettleOrder::Batched;

    #[inline]
    fn estimate_cost(&mut self, vertex: VertexId) -> Cost {
        match self {
            Self::Hierarchy(potential) => potential.estimate_cost(vertex),
            Self::Customizable(potential) => potential.estimate_cost(vertex),
        }
    }

    fn prefetch_estimates(&mut self, vertices: &[VertexId]) {
        match self {
            Self::Hierarchy(potential) => potential.prefetch_estimates(vertices),
            Self::Customizable(potential) => potential.prefetch_estimates(vertices),
        }
    }
}

/// A potential that never overestimates. Searches are monomorphised for each variant.
#[expect(clippy::large_enum_variant, reason = "it is matched at once, and never stored")]
pub enum LowerBound<'a> {
    Exact(ExactPotential<'a>),
    Euclidean(EuclideanPotential<'a>),
}

//! Search seeds with a duration and a distance in addition to their cost.

use wayline_graph::{PathMetrics, VertexId};
use wayline_search::Seed;

/// A [`Seed`] with full path metrics instead of only a cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SeedWithMetrics {
    /// The vertex at which the search starts or ends.
    pub vertex: VertexId,
    /// The metrics that are added to a path that starts or ends at `vertex`.
    pub metrics: PathMetrics,
}

impl SeedWithMetrics {
    /// Returns the seed without its duration and distance.
    pub fn to_seed(&self) -> Seed {
        Seed { vertex: self.vertex, cost: self.metrics.cost }
    }
}

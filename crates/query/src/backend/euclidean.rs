//! The straight-line heuristic of A*.

use smallvec::SmallVec;
use wayline_graph::{Coord, Cost, Map, Network, VertexId};
use wayline_search::{Potential, Seed};

/// The straight-line distance to the nearest target, times the map's minimum cost per metre and a
/// weight.
pub struct EuclideanPotential<'a> {
    network: &'a Network<'a>,
    cost_per_m: f64,
    /// The Cartesian position and the seed cost of each target.
    targets: SmallVec<[([f64; 3], Cost); 8]>,
}

impl<'a> EuclideanPotential<'a> {
    /// Creates a potential towards `targets`. With `weight` above 1, a path costs at most `weight`
    /// times the minimum.
    pub fn new(map: &'a Map<'a>, targets: &[Seed], weight: f64) -> Self {
        let network = &map.network;
        let targets = targets
            .iter()
            .map(|target| (get_cartesian_position(network, target.vertex), target.cost))
            .collect();
        // The factor compensates for floating-point rounding, so that the estimate stays a lower bound.
        Self { network, cost_per_m: map.get_min_cost_per_m() * 0.999_999 * weight, targets }
    }
}

impl Potential for EuclideanPotential<'_> {
    fn estimate_cost(&mut self, vertex: VertexId) -> Cost {
        let position = get_cartesian_position(self.network, vertex);
        let estimate_via_target = |&(target, seed_cost): &_| {
            Cost::from_saturating(
                (Coord::compute_chord_m(position, target) * self.cost_per_m) as u64,
            ) + seed_cost
        };
        self.targets.iter().map(estimate_via_target).min().unwrap_or(Cost::UNREACHED)
    }
}

fn get_cartesian_position(network: &Network<'_>, vertex: VertexId) -> [f64; 3] {
    network.roads.junctions[network.get_junction(vertex)].to_cartesian()
}

//! The source and target seeds of one leg's search.

use wayline_graph::{ArcId, Centiseconds, Cost, Network};
use wayline_search::{SearchResult, Seed};

use super::leg_path::LegPath;
use super::leg_request::FoundLeg;
use crate::small_list::SmallList;
use crate::snap::DirectedEdgePosition;

/// The connectors from a leg's start positions into the search graph, and from it to the target
/// positions.
pub struct LegConnectors {
    /// The source seeds and the target seeds.
    pub seeds: [SmallList<Seed>; 2],
    /// The origin of each seed, in the same order.
    seed_origins: [SmallList<SeedOrigin>; 2],
}

/// The edge position that a seed was created from.
#[derive(Clone, Copy)]
pub struct SeedOrigin {
    /// The index of `edge_position` among the starts or targets passed to [`LegConnectors::new`].
    pub index: usize,
    pub edge_position: DirectedEdgePosition,
    pub arc: Option<ArcId>,
}

impl LegConnectors {
    /// Creates the connectors of `starts` and `targets`, each with its initial cost.
    pub fn new(
        network: &Network<'_>,
        starts: impl Iterator<Item = (DirectedEdgePosition, Cost)>,
        targets: impl Iterator<Item = (DirectedEdgePosition, Cost)>,
    ) -> Self {
        let mut connectors = Self { seeds: Default::default(), seed_origins: Default::default() };
        for (index, (edge_position, cost)) in starts.enumerate() {
            for connector in edge_position.get_source_connectors(network) {
                connectors.seeds[0]
                    .push(Seed { cost: cost + connector.seed.cost, ..connector.seed });
                connectors.seed_origins[0].push(SeedOrigin {
                    index,
                    edge_position,
                    arc: connector.arc,
                });
            }
        }
        for (index, (edge_position, cost)) in targets.enumerate() {
            if let Some(connector) = edge_position.get_target_connector(network) {
                connectors.seeds[1]
                    .push(Seed { cost: cost + connector.seed.cost, ..connector.seed });
                connectors.seed_origins[1].push(SeedOrigin {
                    index,
                    edge_position,
                    arc: connector.arc,
                });
            }
        }
        connectors
    }

    pub fn get_seeds(&self) -> [&[Seed]; 2] {
        [&self.seeds[0], &self.seeds[1]]
    }

    /// Returns the seed at `index` among the sources (`side` is 0) or the targets (1), and its origin.
    pub fn get_seed(&self, side: usize, index: usize) -> (Seed, SeedOrigin) {
        (self.seeds[side][index], self.seed_origins[side][index])
    }

    /// Builds the leg of a search's `result` and `arcs`.
    pub fn build_leg(
        &self,
        network: &Network<'_>,
        result: SearchResult,
        arcs: Vec<ArcId>,
    ) -> FoundLeg {
        FoundLeg {
            end_indices: self.get_seed_origins(result).map(|seed_origin| seed_origin.index),
            cost: result.cost,
            time: Centiseconds::ZERO,
            path: self.build_leg_path(network, result, arcs),
        }
    }

    /// Builds the path of the leg from a search's `result` and `arcs`, adding the arcs of the
    /// connectors.
    pub fn build_leg_path(
        &self,
        network: &Network<'_>,
        result: SearchResult,
        mut arcs: Vec<ArcId>,
    ) -> LegPath {
        let [source, target] = self.get_seed_origins(result);
        arcs.splice(..0, source.arc);
        arcs.extend(target.arc);
        let [from, to] = DirectedEdgePosition::resolve_edges(
            network,
            [source.edge_position, target.edge_position],
            &mut arcs,
        );
        LegPath::new(from, arcs, to)
    }

    fn get_seed_origins(&self, result: SearchResult) -> [SeedOrigin; 2] {
        [self.seed_origins[0][result.source], self.seed_origins[1][result.target]]
    }
}

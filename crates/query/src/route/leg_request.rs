//! The search for one leg, as the search for a whole route sees it.

use wayline_graph::{Centiseconds, Cost, Direction, Network};

use super::connectors::LegConnectors;
use super::leg_path::LegPath;
use crate::backend::PathSearch;
use crate::snap::DirectedEdgePosition;
use crate::{QueryError, RouteOptions};

/// A position at which a leg may start or end.
#[derive(Clone, Copy)]
pub struct LegEnd {
    pub position: DirectedEdgePosition,
    /// The cost that choosing it adds.
    pub cost: Cost,
    /// Whether a leg from here continues along the edge on which the previous leg ends.
    pub is_continued: bool,
    /// The time there, if the search has one and starts from this side.
    pub time: Centiseconds,
}

/// The inputs of the search for one leg.
pub struct LegRequest<'a> {
    pub leg_index: usize,
    /// The starts and the targets.
    pub ends: [&'a [LegEnd]; 2],
    pub is_on_avoided_edge: [bool; 2],
    /// Whether the route starts with this leg, at a junction.
    pub starts_at_junction: bool,
}

/// The path of a leg.
pub struct FoundLeg {
    /// The indices of its start and its target in [`LegRequest::ends`].
    pub end_indices: [usize; 2],
    /// The cost, including those of both ends.
    pub cost: Cost,
    /// The time at the end that the search runs towards, if it has a time.
    pub time: Centiseconds,
    pub path: LegPath,
}

impl LegRequest<'_> {
    pub fn create_connectors(&self, network: &Network<'_>) -> LegConnectors {
        let [starts, targets] =
            self.ends.map(|ends| ends.iter().map(|end| (end.position, end.cost)));
        LegConnectors::new(network, starts, targets)
    }

    /// Yields the legs that stay on one edge, which no search finds.
    pub fn iter_direct_legs(&self, network: &Network<'_>) -> impl Iterator<Item = FoundLeg> {
        let [starts, targets] = self.ends.map(|ends| ends.iter().enumerate());
        let pairs =
            starts.flat_map(move |start| targets.clone().map(move |target| (start, target)));
        pairs.filter_map(|((start_index, from), (target_index, to))| {
            Some(FoundLeg {
                end_indices: [start_index, target_index],
                cost: from.cost + from.position.get_direct_cost(network, &to.position)? + to.cost,
                time: Centiseconds::ZERO,
                path: LegPath::new(from.position, Vec::new(), to.position),
            })
        })
    }
}

/// Finds legs, with or without a time.
pub trait LegSearch {
    /// Returns the network that has every edge which a leg may use.
    fn get_network(&self) -> &Network<'_>;

    fn get_options(&self) -> &RouteOptions;

    /// If there is a time: returns `Forward` and the time of departure, or `Backward` and that of arrival.
    /// Such a search adds the penalty of a departure itself.
    fn get_start(&self) -> Option<(Direction, Centiseconds)> {
        None
    }

    /// Returns the time at which the search continues from a via point that it reaches at `time`.
    fn add_dwell_time(&self, _point_index: usize, time: Centiseconds) -> Centiseconds {
        time
    }

    /// Returns the cheapest leg from any start to any target.
    fn find_leg(&mut self, request: &LegRequest<'_>) -> Result<Option<FoundLeg>, QueryError>;
}

impl LegSearch for PathSearch<'_> {
    fn get_network(&self) -> &Network<'_> {
        &self.map().network
    }

    fn get_options(&self) -> &RouteOptions {
        self.options()
    }

    fn find_leg(&mut self, request: &LegRequest<'_>) -> Result<Option<FoundLeg>, QueryError> {
        let network = &self.map().network;
        let direct = request.iter_direct_legs(network).min_by_key(|leg| leg.cost);
        let (connectors, mut arcs) = (request.create_connectors(network), Vec::new());
        let result =
            self.find_path(connectors.get_seeds(), request.is_on_avoided_edge, &mut arcs)?;
        let result =
            result.filter(|result| direct.as_ref().is_none_or(|direct| result.cost < direct.cost));
        Ok(result.map(|result| connectors.build_leg(network, result, arcs)).or(direct))
    }
}

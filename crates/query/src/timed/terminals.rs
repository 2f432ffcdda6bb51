//! The paths between the ends of a leg and the vertices at which its search starts and ends.

use wayline_graph::{ArcId, Cost, Network, VertexId};
use wayline_search::{SearchResult, Seed, TimedCost};

use super::clock::Clock;
use super::replay::{LegStart, PathItem};
use crate::route::{LegConnectors, LegEnd, LegRequest};
use crate::small_list::SmallList;

/// The amount by which rounding may make part of an edge cheaper than its static lower bound.
const ROUNDING_MARGIN: Cost = Cost(2);

/// The path between a vertex and one end of a leg.
pub struct Terminal {
    /// The index of its seed among the leg's connectors.
    pub seed_index: usize,
    pub vertex: VertexId,
    /// The path, in the order of travel.
    pub items: SmallList<PathItem>,
    /// The label at the end of the leg. Only its cost applies at the end that the search runs towards.
    pub label: TimedCost,
    /// A lower bound on the cost of `label` and `items`.
    pub min_cost: Cost,
}

/// The terminals of one leg.
pub struct Terminals<'a> {
    /// The sources and the targets.
    pub sides: [Vec<Terminal>; 2],
    /// The arcs by which all sources leave avoided roads, and by which all targets are reached over them.
    pub avoided_arcs: [&'a [ArcId]; 2],
    /// Whether the whole leg is on avoided roads.
    pub follows_avoided_edges: bool,
}

impl<'a> Terminals<'a> {
    /// Lists the terminals of `connectors`. An end on an avoided road leaves it as the static path of
    /// `result` and `arcs` does.
    pub fn new(
        clock: &Clock<'_>,
        request: &LegRequest<'_>,
        connectors: &LegConnectors,
        (result, arcs): (SearchResult, &'a [ArcId]),
    ) -> Self {
        let network: &Network<'_> = clock.network;
        let is_avoided = |&&arc: &&ArcId| network.is_avoided(network.get_tail(arc), arc);
        let prefix = &arcs[..arcs.iter().take_while(is_avoided).count()];
        let suffix = &arcs[arcs.len() - arcs.iter().rev().take_while(is_avoided).count()..];
        let follows_avoided_edges = !arcs.is_empty() && prefix.len() == arcs.len();
        let avoided_arcs = if follows_avoided_edges { [&[][..]; 2] } else { [prefix, suffix] };

        let create_terminal = |side: usize, seed_index: usize| {
            let (Seed { vertex, cost }, origin) = connectors.get_seed(side, seed_index);
            let (position, end, arcs) =
                (origin.edge_position, &request.ends[side][origin.index], avoided_arcs[side]);
            let arc_items =
                arcs.iter().flat_map(|&arc| clock.get_arc_items(network.get_tail(arc), arc));
            let (turn, mut items) = (origin.arc.map(PathItem::Turn), SmallList::new());
            let vertex = if side == 0 {
                let first_items = get_leg_start(request, end)
                    .iter_items(position.edge, [position.offset_fraction, 1.0]);
                items.extend(
                    first_items.filter(|_| position.is_on_edge()).chain(turn).chain(arc_items),
                );
                arcs.last().map_or(vertex, |&arc| network.search.get_head(arc))
            } else {
                let last_item = PathItem::Edge(position.edge, [0.0, position.offset_fraction]);
                items.extend(
                    arc_items.chain(turn).chain(position.is_on_edge().then_some(last_item)),
                );
                arcs.first().map_or(vertex, |&arc| network.get_tail(arc))
            };
            let label = TimedCost { cost: end.cost, time: end.time.0 };
            Terminal { seed_index, vertex, items, label, min_cost: cost - ROUNDING_MARGIN }
        };
        let sides = [0, 1].map(|side| {
            let is_usable = |&index: &usize| {
                avoided_arcs[side].is_empty() || index == [result.source, result.target][side]
            };
            (0..connectors.seeds[side].len())
                .filter(is_usable)
                .map(|index| create_terminal(side, index))
                .collect()
        });
        Self { sides, avoided_arcs, follows_avoided_edges }
    }
}

/// Returns how a leg of `request` starts from `start`.
pub fn get_leg_start(request: &LegRequest<'_>, start: &LegEnd) -> LegStart {
    match (start.is_continued, request.starts_at_junction) {
        (true, _) => LegStart::Continuation,
        (false, true) => LegStart::Junction,
        (false, false) => LegStart::Other,
    }
}

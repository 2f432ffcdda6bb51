//! The searches that produce alternative routes.
//!
//! An [`AlternativeSearch`] starts from the best route between two stops. It lists [`Via`]s and finds
//! the shortest [`ViaPath`] through each. A path that passes the T-test becomes a [`CandidatePath`],
//! and an admitted candidate becomes a [`Route`].

use wayline_graph::{ArcId, Cost, Direction, VertexId};
use wayline_search::{SearchResult, Seed, TimedCost};

use super::candidate::CandidatePath;
use super::plateaus;
use super::via::Via;
use super::via_path::ViaPath;
use crate::backend::{AvoidedEdgeSearch, Backend, PathSearch, Scratch};
use crate::route::{LegConnectors, LegPath, build_route, snap_and_search_legs};
use crate::snap::{DirectedEdgePosition, SnappedPoints};
use crate::timed::{ClockTime, LegStart, replay_leg};
use crate::{QueryError, Route, RouteOptions, Stop};

/// If the best route has at most this many edges, the plateau method is used: the search space is
/// small, and the hierarchy would skip minor roads.
const MAX_EDGES_FOR_PLATEAUS: usize = 24;
/// The best path is sampled at the boundaries of this many equal parts.
const PATH_SAMPLE_COUNT: usize = 6;

/// The state of the search for alternatives between two stops.
pub struct AlternativeSearch<'a> {
    path_search: PathSearch<'a>,
    stops: [Stop; 2],
    snapped_points: SnappedPoints,
    connectors: LegConnectors,
    /// The source and target seeds: those of the connectors, or the exits from the avoided roads that
    /// the connectors are on.
    seeds: [Vec<Seed>; 2],
    /// Whether vias and their paths come from the hierarchy, instead of the two plateau trees.
    uses_hierarchy: bool,
}

impl<'a> AlternativeSearch<'a> {
    /// Creates the search and finds the best path between `stops`, which equals the route service's.
    pub fn new(
        backend: Backend<'a>,
        stops: [Stop; 2],
        options: &'a RouteOptions,
        scratch: &'a mut Scratch,
    ) -> Result<(Self, CandidatePath), QueryError> {
        let (network, mut path_search) =
            (&backend.map.network, PathSearch::new(backend, options, None, scratch)?);
        if !options.is_exact() {
            return Err(QueryError::BadRequest(
                "alternatives are measured against the best route, which greedy search and a \
                 heuristic weight above 1 may miss; choose an exact algorithm"
                    .into(),
            ));
        }
        let (snapped_points, mut legs) = snap_and_search_legs(&mut path_search, &stops)?;
        let best = CandidatePath::new(network, legs.swap_remove(0));
        let departures =
            DirectedEdgePosition::list_departures(network, &snapped_points[0]).into_iter();
        let arrivals = DirectedEdgePosition::list_arrivals(network, &snapped_points[1]).into_iter();
        let connectors = LegConnectors::new(
            network,
            departures,
            arrivals.map(|position| (position, Cost::ZERO)),
        );
        let uses_hierarchy = best.edges.len() > MAX_EDGES_FOR_PLATEAUS;
        Ok((
            Self {
                path_search,
                stops,
                snapped_points,
                connectors,
                seeds: Default::default(),
                uses_hierarchy,
            },
            best,
        ))
    }

    /// Returns vias whose routes cost less than `bound`. Several may give the same route.
    pub fn find_vias(&mut self, best: &CandidatePath, bound: Cost) -> Result<Vec<Via>, QueryError> {
        let (backend, interrupt) =
            (self.path_search.backend(), self.path_search.options().interrupt());
        let (network, scratch) = (&backend.map.network, self.path_search.scratch());
        self.seeds = [0, 1].map(|end| {
            let (avoided_search, direction) =
                (&mut scratch.avoided_edge_searches[end], Direction::BOTH[end]);
            let is_on_avoided_edge = DirectedEdgePosition::is_on_avoided_edge(
                network,
                &self.snapped_points[end],
                direction,
            );
            avoided_search.initialize(
                network,
                direction,
                &self.connectors.seeds[end],
                is_on_avoided_edge,
            );
            avoided_search.expand_seeds(network, direction, Some(bound));
            avoided_search.seeds.clone()
        });
        let ends = self.seeds.each_ref().map(Vec::as_slice);
        let mut path_vertices = Vec::new();
        for edge in
            best.edges.iter().step_by(best.edges.len().div_ceil(PATH_SAMPLE_COUNT).max(1)).skip(1)
        {
            network.for_each_tail(edge.edge, |vertex| path_vertices.push(vertex));
        }
        let candidates = self
            .uses_hierarchy
            .then(|| backend.find_via_candidates(ends, &path_vertices, bound, scratch));
        let Some(mut via_vertices) = candidates.flatten() else {
            self.uses_hierarchy = false;
            return Ok(plateaus::find_plateau_vias(backend, ends, bound, interrupt, scratch)?);
        };
        let get_total_cost = |&(_, [forward_cost, backward_cost]): &(VertexId, [Cost; 2])| {
            forward_cost + backward_cost
        };
        via_vertices.sort_unstable_by_key(|entry| (get_total_cost(entry), entry.1[0], entry.0));
        via_vertices.dedup();
        // Candidates with equal total cost are probably on the same plateau.
        let mut vias = Vec::with_capacity(via_vertices.len());
        for group in via_vertices.chunk_by(|a, b| get_total_cost(a) == get_total_cost(b)) {
            let plateau_cost = group[group.len() - 1].1[0] - group[0].1[0];
            vias.extend(group.iter().map(|&(vertex, costs)| Via::new(vertex, costs, plateau_cost)));
        }
        Ok(vias)
    }

    /// Returns the shortest path through `via`, which must come from the latest [`Self::find_vias`].
    pub fn find_path(&mut self, via: &Via) -> Result<ViaPath, QueryError> {
        self.path_search.options().interrupt().check()?;
        let network = &self.path_search.map().network;
        let suffix_vertex = via.via_arc.map_or(via.vertex, |arc| network.search.get_head(arc));
        let (source, mut arcs) = self.find_half_path(Direction::Forward, via.vertex);
        let (target, suffix_arcs) = self.find_half_path(Direction::Backward, suffix_vertex);
        let prefix_end = arcs.len();
        arcs.extend(via.via_arc);
        let suffix_start = arcs.len();
        arcs.extend(suffix_arcs);
        let result = SearchResult { cost: via.cost, source, target };
        Ok(ViaPath::new(network, self.seeds[0][source], result, arcs, [suffix_start, prefix_end]))
    }

    /// The T-test: returns true only if every subpath of `path` that costs up to `t_test_cost` is a
    /// shortest path.
    pub fn is_locally_optimal(
        &mut self,
        path: &ViaPath,
        t_test_cost: Cost,
    ) -> Result<bool, QueryError> {
        let Some((ends, cost)) = path.get_t_test_subpath(t_test_cost) else { return Ok(true) };
        let seeds = ends.map(|end| end.map(|vertex| [Seed { vertex, cost: Cost::ZERO }]));
        let [sources, targets] =
            [0, 1].map(|end| seeds[end].as_ref().map_or(&self.seeds[end][..], |seed| seed));
        Ok(self.path_search.find_cost([sources, targets])? == Some(cost))
    }

    /// Converts `path` from search-graph arcs to road edges.
    pub fn build_candidate(&mut self, path: ViaPath) -> CandidatePath {
        let (network, mut arcs) = (&self.path_search.map().network, path.arcs);
        let result = AvoidedEdgeSearch::extend_path(
            &self.path_search.scratch().avoided_edge_searches,
            path.result,
            &mut arcs,
        );
        CandidatePath::new(
            network,
            (result.cost, Some(self.connectors.build_leg_path(network, result, arcs))),
        )
    }

    /// Builds the route of `candidate`, with its geometry.
    /// With a `time`, it has its real durations, and is `None` if it is closed when it is travelled.
    pub fn build_route(
        &self,
        candidate: &CandidatePath,
        time: Option<ClockTime<'_>>,
    ) -> Result<Option<Route>, QueryError> {
        let build_route = |leg| {
            build_route(
                &self.path_search,
                &self.stops,
                &self.snapped_points,
                std::slice::from_ref(leg),
            )
        };
        let (Some((clock, time)), Some(path)) = (time, &candidate.leg.1) else {
            return build_route(&candidate.leg).map(Some);
        };
        let (mut path, label) = (
            LegPath::new(path.from, path.arcs.clone(), path.to),
            TimedCost { cost: Cost::ZERO, time: time.0 },
        );
        let start = self.snapped_points[0].junction.map_or(LegStart::Other, |_| LegStart::Junction);
        let replay = replay_leg(&clock, &mut path, start, label);
        replay.ok().map(|label| (label.cost, Some(path))).as_ref().map(build_route).transpose()
    }

    /// Returns the seed index and the arcs, in travel order, of the shortest path from the source to
    /// `vertex` (`Forward`) or from `vertex` to the target (`Backward`).
    fn find_half_path(&mut self, direction: Direction, vertex: VertexId) -> (usize, Vec<ArcId>) {
        let mut arcs = Vec::new();
        if !self.uses_hierarchy {
            let seed = self.path_search.scratch().plateau_trees[direction as usize]
                .reconstruct_path(vertex, &mut arcs);
            if direction == Direction::Forward {
                arcs.reverse();
            }
            return (seed, arcs);
        }
        let via = [Seed { vertex, cost: Cost::ZERO }];
        let mut ends = [&via[..]; 2];
        ends[direction as usize] = &self.seeds[direction as usize];
        let result = self.path_search.find_via_path(ends, &mut arcs);
        ([result.source, result.target][direction as usize], arcs)
    }
}

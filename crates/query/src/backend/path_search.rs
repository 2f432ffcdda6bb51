//! Finds a path between two sets of seeds, with the algorithm that a request selects.

use wayline_graph::{ArcId, Cost, Direction, LonLat, Map, Network, VertexId};
use wayline_search::{
    AStarSearch, Greedy, Potential, SearchMode, SearchResult, SearchSide, Seed, ZeroPotential,
};

use super::avoided_edges::AvoidedEdgeSearch;
use super::dispatch::{Backend, BackendKind};
use super::euclidean::EuclideanPotential;
use super::potential::LowerBound;
use super::scratch::Scratch;
use crate::graph_view::GraphView;
use crate::{Algorithm, QueryError, RouteOptions};

/// A vertex that a search has settled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settled {
    /// The coordinate of the vertex's junction.
    pub position: LonLat,
    /// `Forward` if the search from the source settled it, and `Backward` if the search from the target
    /// did.
    pub side: Direction,
    /// The cost between the vertex and that endpoint, in seconds, metres or weight.
    pub cost: f64,
}

impl Settled {
    pub(crate) fn new(
        network: &Network<'_>,
        side: Direction,
        vertex: VertexId,
        cost: Cost,
    ) -> Self {
        let position = network.to_degrees(network.roads.junctions[network.get_junction(vertex)]);
        Self { position, side, cost: network.metadata.scale.to_f64(cost.0) }
    }
}

/// A callback that receives each vertex that a search settles.
pub type Observer<'a> = &'a mut dyn FnMut(Settled);

/// The point-to-point searches of one request.
pub struct PathSearch<'a> {
    request: Request<'a>,
    scratch: &'a mut Scratch,
    initial_settled_count: usize,
}

struct Request<'a> {
    backend: Backend<'a>,
    options: &'a RouteOptions,
    algorithm: Algorithm,
    observer: Option<Observer<'a>>,
}

impl<'a> PathSearch<'a> {
    pub fn new(
        backend: Backend<'a>,
        options: &'a RouteOptions,
        observer: Option<Observer<'a>>,
        scratch: &'a mut Scratch,
    ) -> Result<Self, QueryError> {
        Ok(Self {
            request: Request {
                backend,
                options,
                algorithm: backend.resolve_algorithm(options)?,
                observer,
            },
            initial_settled_count: scratch.get_settled_count(),
            scratch,
        })
    }

    pub fn map(&self) -> &'a Map<'a> {
        self.request.backend.map
    }

    pub fn backend(&self) -> Backend<'a> {
        self.request.backend
    }

    pub fn options(&self) -> &'a RouteOptions {
        self.request.options
    }

    pub fn scratch(&mut self) -> &mut Scratch {
        self.scratch
    }

    /// Returns the number of vertices settled since [`Self::new`].
    pub fn get_settled_count(&self) -> usize {
        self.scratch.get_settled_count() - self.initial_settled_count
    }

    pub fn algorithm(&self) -> Algorithm {
        self.request.algorithm
    }

    /// Returns the minimum cost from `seeds[0]` to `seeds[1]`, or `None` if there is no path.
    /// It uses the backend's hierarchy even if the request names another algorithm.
    pub fn find_cost(
        &mut self,
        seeds @ [sources, targets]: [&[Seed]; 2],
    ) -> Result<Option<Cost>, QueryError> {
        let (Backend { map, kind }, Scratch { ch_query, cch_query, .. }) =
            (self.backend(), &mut *self.scratch);
        Ok(match kind {
            BackendKind::Hierarchy => ch_query.find_cost(&map.index.hierarchy, sources, targets),
            BackendKind::Customizable(cch) => cch_query.find_cost(cch, sources, targets),
            BackendKind::PlainSearch => {
                self.search_unavoided_edges(seeds, &mut Vec::new())?.map(|result| result.cost)
            }
        })
    }

    /// Finds a path with the backend's hierarchy, without notifying the observer. It is for the paths
    /// to and from the results of [`Backend::find_via_candidates`], which are known to exist.
    pub fn find_via_path(&mut self, seeds: [&[Seed]; 2], arcs: &mut Vec<ArcId>) -> SearchResult {
        self.query_hierarchy(seeds, arcs).expect("a via candidate is reachable from both ends")
    }

    /// Finds a path from `seeds[0]` to `seeds[1]`, and writes its arcs to `arcs`. An endpoint for which
    /// `is_on_avoided_edge` is true may follow avoided edges.
    pub fn find_path(
        &mut self,
        seeds: [&[Seed]; 2],
        is_on_avoided_edge: [bool; 2],
        arcs: &mut Vec<ArcId>,
    ) -> Result<Option<SearchResult>, QueryError> {
        if is_on_avoided_edge == [false; 2] {
            return self.search_unavoided_edges(seeds, arcs);
        }
        let (network, [mut from, mut to]) =
            (&self.map().network, std::mem::take(&mut self.scratch.avoided_edge_searches));
        from.initialize(network, Direction::Forward, seeds[0], is_on_avoided_edge[0]);
        to.initialize(network, Direction::Backward, seeds[1], is_on_avoided_edge[1]);
        let result = loop {
            let result = self.search_unavoided_edges([&from.seeds, &to.seeds], arcs)?;
            let best_cost = result.map(|result| result.cost);
            if !(from.expand_seeds(network, Direction::Forward, best_cost)
                | to.expand_seeds(network, Direction::Backward, best_cost))
            {
                break result;
            }
        };
        self.scratch.avoided_edge_searches = [from, to];
        Ok(result.map(|result| {
            AvoidedEdgeSearch::extend_path(&self.scratch.avoided_edge_searches, result, arcs)
        }))
    }

    /// Finds a path with the hierarchy that the backend has.
    #[inline]
    fn query_hierarchy(
        &mut self,
        [sources, targets]: [&[Seed]; 2],
        arcs: &mut Vec<ArcId>,
    ) -> Option<SearchResult> {
        let Backend { map: Map { network, index, .. }, kind } = self.backend();
        match kind {
            BackendKind::Customizable(cch) => {
                self.scratch.cch_query.find_path(cch, sources, targets, arcs)
            }
            _ => self.scratch.ch_query.find_path(
                &index.hierarchy,
                &network.search.heads,
                sources,
                targets,
                arcs,
            ),
        }
    }

    /// Passes the vertices that the last [`Self::query_hierarchy`] reached to the observer.
    fn report_reached_vertices(&mut self) {
        let (Backend { map, kind }, Scratch { ch_query, cch_query, .. }) =
            (self.backend(), &*self.scratch);
        let notify = |(side, vertex, cost)| self.request.notify_observer(side, vertex, cost);
        match kind {
            BackendKind::Customizable(cch) => cch_query.iter_reached_vertices(cch).for_each(notify),
            _ => ch_query.iter_reached_vertices(&map.index.hierarchy).for_each(notify),
        }
    }

    fn search_unavoided_edges(
        &mut self,
        seeds @ [sources, targets]: [&[Seed]; 2],
        arcs: &mut Vec<ArcId>,
    ) -> Result<Option<SearchResult>, QueryError> {
        let (map, options) = (self.map(), self.options());
        options.interrupt.check()?;
        let (request, Scratch { astar_search: search, potential_caches, .. }) =
            (&mut self.request, &mut *self.scratch);
        let [target_cache, source_cache] = potential_caches.split();
        let create_euclidean_potential = |weight| EuclideanPotential::new(map, targets, weight);
        match request.algorithm {
            Algorithm::Hierarchy | Algorithm::Customizable => {
                let result = self.query_hierarchy(seeds, arcs);
                if self.request.observer.is_some() {
                    self.report_reached_vertices();
                }
                Ok(result)
            }
            Algorithm::Dijkstra => request.run_astar(
                search,
                seeds,
                (ZeroPotential, ZeroPotential),
                SearchMode::Unidirectional,
                arcs,
            ),
            Algorithm::AStar => request.run_astar(
                search,
                seeds,
                (
                    create_euclidean_potential(options.heuristic_weight.unwrap_or(1.0)),
                    ZeroPotential,
                ),
                SearchMode::Unidirectional,
                arcs,
            ),
            Algorithm::Greedy => request.run_astar(
                search,
                seeds,
                (Greedy(create_euclidean_potential(1.0)), ZeroPotential),
                SearchMode::Unidirectional,
                arcs,
            ),
            Algorithm::BidirectionalAStar => {
                match (
                    request.backend.create_lower_bound(Direction::Forward, targets, target_cache),
                    request.backend.create_lower_bound(Direction::Backward, sources, source_cache),
                ) {
                    (LowerBound::Exact(forward), LowerBound::Exact(backward)) => request.run_astar(
                        search,
                        seeds,
                        (forward, backward),
                        SearchMode::Bidirectional,
                        arcs,
                    ),
                    (LowerBound::Euclidean(forward), LowerBound::Euclidean(backward)) => request
                        .run_astar(
                            search,
                            seeds,
                            (forward, backward),
                            SearchMode::Bidirectional,
                            arcs,
                        ),
                    _ => unreachable!("a backend has one kind of lower bound"),
                }
            }
        }
    }
}

impl Request<'_> {
    fn run_astar(
        &mut self,
        search: &mut AStarSearch,
        [sources, targets]: [&[Seed]; 2],
        potentials: (impl Potential, impl Potential),
        search_mode: SearchMode,
        arcs: &mut Vec<ArcId>,
    ) -> Result<Option<SearchResult>, QueryError> {
        let (map, options) = (self.backend.map, self.options);
        let graph = |direction| GraphView {
            network: &map.network,
            direction,
            follows_avoided_edges: false,
        };
        let from = SearchSide {
            graph: graph(Direction::Forward),
            potential: potentials.0,
            seeds: sources,
        };
        let to = SearchSide {
            graph: graph(Direction::Backward),
            potential: potentials.1,
            seeds: targets,
        };
        let notify_observer = |side, vertex, cost| self.notify_observer(side, vertex, cost);
        Ok(search.find_path(from, to, search_mode, &options.interrupt, notify_observer, arcs)?)
    }

    #[inline]
    fn notify_observer(&mut self, side: Direction, vertex: VertexId, cost: Cost) {
        if let Some(observer) = &mut self.observer {
            observer(Settled::new(&self.backend.map.network, side, vertex, cost));
        }
    }
}

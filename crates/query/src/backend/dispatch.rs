//! Selecting a backend, and the queries whose algorithm depends on that choice.

use wayline_cch::{Cch, CchPotential};
use wayline_graph::{Cost, Direction, Map, Network, VertexId};
use wayline_search::{MAX_HEURISTIC_WEIGHT, Seed};

use super::ch::{self, ChPotential};
use super::euclidean::EuclideanPotential;
use super::potential::{ExactPotential, LowerBound, PotentialCache};
use super::scratch::Scratch;
use crate::metrics::RouteMetrics;
use crate::snap::{Endpoint, OffRoadTravel, Snapper};
use crate::{Algorithm, QueryError, RouteOptions};

/// A customizable contraction hierarchy with the costs of a network.
pub type NetworkCch<'a> = Cch<'a, &'a Network<'a>>;

/// How a map's queries are answered.
#[derive(Clone, Copy)]
pub(super) enum BackendKind<'a> {
    /// The contraction hierarchy, whose costs are the map's current ones.
    Hierarchy,
    /// The customizable hierarchy, with the metric of the map's current costs.
    Customizable(NetworkCch<'a>),
    /// A* with a straight-line potential, for a network that is too dense for a hierarchy.
    PlainSearch,
}

/// A map with its backend: the first argument of every service.
#[derive(Clone, Copy)]
pub struct Backend<'a> {
    /// The map.
    pub map: &'a Map<'a>,
    pub(super) kind: BackendKind<'a>,
}

impl<'a> Backend<'a> {
    /// Returns the backend of `map` for queries with `options`. `get_cch` is called only if they
    /// need the customizable hierarchy, and returns `None` if the map has none.
    #[inline]
    pub fn select<E>(
        map: &'a Map<'a>,
        options: &RouteOptions,
        get_cch: impl FnOnce() -> Result<Option<NetworkCch<'a>>, E>,
    ) -> Result<Self, E> {
        let has_hierarchy = map.index.hierarchy.exists();
        let needs_cch = match options.algorithm {
            Some(Algorithm::Customizable) => true,
            Some(Algorithm::AStar | Algorithm::Dijkstra | Algorithm::Greedy) => false,
            _ => !has_hierarchy && options.heuristic_weight.is_none(),
        };
        let kind = match needs_cch.then(get_cch).transpose()?.flatten() {
            Some(cch) => BackendKind::Customizable(cch),
            None if has_hierarchy => BackendKind::Hierarchy,
            None => BackendKind::PlainSearch,
        };
        Ok(Self { map, kind })
    }

    /// Fails if `options` are invalid for every route on this map.
    pub fn validate_options(&self, options: &RouteOptions) -> Result<(), QueryError> {
        OffRoadTravel::new(&self.map.network, options)?;
        self.resolve_algorithm(options).and(Snapper::new(self.map, &options.snapping)).map(drop)
    }

    /// Validates `options`, and returns the algorithm that they select.
    pub(crate) fn resolve_algorithm(
        &self,
        options: &RouteOptions,
    ) -> Result<Algorithm, QueryError> {
        options.validate_heading(self.map)?;
        let message = match (options.algorithm, options.heuristic_weight, self.kind) {
            _ if options.has_time() => "this query takes no time; omit `depart_at` and `arrive_by`".into(),
            (None | Some(Algorithm::AStar), Some(0.0..=MAX_HEURISTIC_WEIGHT), _) => {
                return Ok(Algorithm::AStar);
            }
            (None | Some(Algorithm::AStar), Some(weight), _) => {
                format!("the heuristic weight is {weight:?}; expected 0 to {MAX_HEURISTIC_WEIGHT}")
            }
            (Some(other), Some(_), _) => format!(
                "a heuristic weight is for astar, not {}; omit `heuristic_weight` or `algorithm`",
                other.name()
            ),
            (Some(Algorithm::Hierarchy), None, BackendKind::Customizable(_)) => {
                "algorithm=ch is not supported on a router with uncontracted changes, or on a map built with index=cch; omit `algorithm`, or contract the map first"
                    .into()
            }
            (Some(algorithm @ Algorithm::Hierarchy), None, BackendKind::PlainSearch)
            | (Some(algorithm @ Algorithm::Customizable), None, BackendKind::Hierarchy | BackendKind::PlainSearch) => {
                format!("algorithm={} is not supported on a network that is too dense to contract; omit `algorithm`", algorithm.name())
            }
            (Some(algorithm), None, _) => return Ok(algorithm),
            (None, None, BackendKind::Hierarchy) => return Ok(Algorithm::Hierarchy),
            (None, None, BackendKind::Customizable(_)) => return Ok(Algorithm::Customizable),
            (None, None, BackendKind::PlainSearch) => return Ok(Algorithm::AStar),
        };
        Err(QueryError::BadRequest(message))
    }

    /// The metrics of the best route from `source` to `target` without unpacking it, or `None` if they
    /// need a path search.
    #[inline]
    pub(crate) fn look_up_metrics(
        &self,
        source: &Endpoint,
        target: &Endpoint,
        algorithm: Algorithm,
        scratch: &mut Scratch,
    ) -> Option<RouteMetrics> {
        let Map { network, index, .. } = self.map;
        if algorithm != Algorithm::Hierarchy
            || source.is_avoided(network)
            || target.is_avoided(network)
        {
            return None;
        }
        let metrics = scratch.ch_query.find_metrics(&index.hierarchy, &source.seeds, &target.seeds);
        let metrics = metrics.map_or(RouteMetrics::NO_ROUTE, |metrics| {
            RouteMetrics::from_path_metrics(network, metrics)
        });
        Some(source.select_cheaper_path(network, target, metrics))
    }

    /// The tightest available lower bound on the cost to `targets`, for a search in `direction`.
    pub(crate) fn create_lower_bound(
        self,
        direction: Direction,
        targets: &[Seed],
        cache: PotentialCache<'a>,
    ) -> LowerBound<'a> {
        self.create_exact_potential(direction, targets, cache).map_or_else(
            || LowerBound::Euclidean(EuclideanPotential::new(self.map, targets, 1.0)),
            LowerBound::Exact,
        )
    }

    /// The exact cost to `targets` as a potential for a search in `direction`, if the backend has one.
    pub(crate) fn create_exact_potential(
        self,
        direction: Direction,
        targets: &[Seed],
        PotentialCache(ch_cache, cch_cache): PotentialCache<'a>,
    ) -> Option<ExactPotential<'a>> {
        Some(match self.kind {
            BackendKind::Hierarchy => ExactPotential::Hierarchy(ChPotential::new(
                &self.map.index.hierarchy,
                direction,
                targets,
                ch_cache,
            )),
            BackendKind::Customizable(cch) => {
                ExactPotential::Customizable(CchPotential::new(cch, direction, targets, cch_cache))
            }
            BackendKind::PlainSearch => return None,
        })
    }

    /// Vertices through which a path between `seeds` costs less than `bound`, each with its cost from
    /// the sources and to the targets. Returns `None` if the backend cannot list them without a search.
    /// `path_vertices` are a sample of the best path, near which to look as well.
    pub(crate) fn find_via_candidates(
        &self,
        seeds: [&[Seed]; 2],
        path_vertices: &[VertexId],
        bound: Cost,
        Scratch { potential_caches: caches, .. }: &mut Scratch,
    ) -> Option<Vec<(VertexId, [Cost; 2])>> {
        Some(match self.kind {
            BackendKind::Hierarchy => {
                ch::find_via_candidates(&self.map.index.hierarchy, seeds, bound, &mut caches.ch)
            }
            BackendKind::Customizable(cch) => {
                wayline_cch::find_via_candidates(cch, seeds, path_vertices, bound, &mut caches.cch)
            }
            BackendKind::PlainSearch => return None,
        })
    }
}

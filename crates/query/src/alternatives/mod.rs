//! The alternatives service: alternative routes between two points.
//!
//! Each alternative is the shortest path through a via vertex. The admissibility tests are from
//! Abraham, Delling, Goldberg and Werneck, "Alternative Routes in Road Networks".

mod admissibility;
mod candidate;
mod plateaus;
mod search;
mod via;
mod via_path;

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::timed::ClockTime;
use crate::{Backend, QueryError, Route, RouteOptions, Scratch, Stop};
use admissibility::{AlternativeSet, MAX_SHARING, MAX_STRETCH};
use search::AlternativeSearch;
use via::Via;

/// The maximum number of alternatives in a request.
pub const MAX_ALTERNATIVES: usize = 3;

/// The maximum number of vias whose paths are evaluated. Lower-ranked ones rarely pass.
const MAX_CANDIDATES: usize = 14;
/// The maximum number of vias that are kept for evaluation. Evaluating one removes all others on its
/// path.
const MAX_RANKED_VIAS: usize = 256;

/// Returns the best route between `stops`, followed by up to `count` alternatives in ascending cost.
/// With a `time`, `backend` must have the weights at that time. The routes then get their real durations
/// and costs, and those that are closed are left out.
pub fn find_alternatives(
    backend: Backend<'_>,
    stops: [Stop; 2],
    count: usize,
    time: Option<ClockTime<'_>>,
    options: &RouteOptions,
    scratch: &mut Scratch,
) -> Result<Vec<Route>, QueryError> {
    if count > MAX_ALTERNATIVES {
        return Err(QueryError::BadRequest(format!(
            "{count} alternatives are too many; request at most {MAX_ALTERNATIVES}"
        )));
    }
    if count == 0 {
        return Ok(vec![crate::find_route(backend, &stops, options, None, scratch)?]);
    }
    let (mut via_search, best) = AlternativeSearch::new(backend, stops, options, scratch)?;
    let mut routes = Vec::from_iter(via_search.build_route(&best, time)?);
    let mut selected = AlternativeSet::new(best);
    let Some(bound) = selected.cost_bound() else { return Ok(routes) };
    let mut vias = rank_vias(via_search.find_vias(selected.best(), bound)?);
    vias.retain(|via| !selected.best().is_shortest_via(&backend.map.network, via));

    for _ in 0..MAX_CANDIDATES {
        let Some(via) = vias.pop().filter(|_| selected.iter_alternatives().len() < count) else {
            break;
        };
        let mut path = via_search.find_path(&via)?;
        vias.retain(|other| !path.merge_plateau(other));
        if via_search.is_locally_optimal(&path, selected.t_test_cost())? {
            selected.try_insert(via_search.build_candidate(path));
        }
    }
    for candidate in selected.iter_alternatives() {
        routes.extend(
            via_search.build_route(candidate, time)?.map(|route| Route { optimal: false, ..route }),
        );
    }
    Ok(routes)
}

/// Returns `best`, followed by up to `count` of `candidates` that are alternatives to it, in ascending cost.
pub fn select_alternatives(best: Route, mut candidates: Vec<Route>, count: usize) -> Vec<Route> {
    let list_edge_durations = |route: &'_ Route| {
        Vec::from_iter(
            route
                .legs
                .iter()
                .flat_map(|leg| &leg.edges)
                .map(|edge| (edge.span.edge, edge.duration_s)),
        )
    };
    let best_edges: FxHashSet<_> =
        list_edge_durations(&best).into_iter().map(|(edge, _)| edge).collect();
    candidates.retain(|route| {
        let shared =
            list_edge_durations(route).into_iter().filter(|(edge, _)| best_edges.contains(edge));
        let shared_s: f64 = shared.map(|(_, duration_s)| duration_s).sum();
        shared_s < MAX_SHARING * best.duration_s
            && (best.cost..=best.cost * (1.0 + MAX_STRETCH)).contains(&route.cost)
    });
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let alternatives =
        candidates.into_iter().take(count).map(|route| Route { optimal: false, ..route });
    [best].into_iter().chain(alternatives).collect()
}

/// Returns the [`MAX_RANKED_VIAS`] highest-scoring `vias`, in ascending order of score.
fn rank_vias(mut vias: Vec<Via>) -> Vec<Via> {
    if vias.len() > MAX_RANKED_VIAS {
        vias.select_nth_unstable_by_key(MAX_RANKED_VIAS, |via| Reverse(score_via(via)));
        vias.truncate(MAX_RANKED_VIAS);
    }
    vias.sort_unstable_by_key(score_via);
    vias
}

/// Higher is better: a long plateau indicates a natural route, and a via far from both endpoints
/// indicates little sharing.
fn score_via(via: &Via) -> i64 {
    2 * i64::from(via.plateau_cost.0) + i64::from(via.min_side_cost.0) - i64::from(via.cost.0)
}

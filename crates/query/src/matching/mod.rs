//! Map matching: finds the roads travelled from a trace of measured positions.
//!
//! `model` defines the scores of a hidden Markov model, `transitions` finds the paths between
//! candidates, and `lattice` runs the Viterbi algorithm. This module splits a trace into the parts
//! that can be matched without a break.

mod candidate;
mod confidence;
mod error;
mod lattice;
mod model;
mod request;
mod result;
mod stay_points;
mod transitions;
mod validate;

use crate::{Backend, PointError, QueryError, Scratch, SnapOptions, Stop};
use transitions::TransitionRouter;
use wayline_graph::{Map, Network};

pub use error::MatchError;
use lattice::{AdvanceResult, Lattice, MAX_CONSECUTIVE_OUTLIERS, State};
use model::Model;
pub use request::{MAX_ACCURACY_M, MAX_TRACE_POINTS, MatchOptions, TracePoint};
pub use result::{MatchedPoint, MatchedTrace, Matching};

/// Returns the most likely routes for `trace`.
pub fn match_trace(
    backend: Backend<'_>,
    trace: &[TracePoint],
    options: &MatchOptions,
    scratch: &mut Scratch,
) -> Result<MatchedTrace, MatchError> {
    let map = backend.map;
    let metadata = &map.network.metadata;
    metadata.bbox.ok_or(MatchError::NoCoordinates)?;
    validate::validate_request(trace, options)?;
    let mut router = TransitionRouter::new(backend, &options.routing, scratch)?;
    let model = Model::new(trace, options, metadata.mode, &router);
    let (mut matched, errors_m) = match_parts(&map.network, &model, options, &mut router)?;
    if matched.matchings.is_empty() {
        return Err(diagnose_no_match(map, &model, &router));
    }
    // In a dense network the nearest road is often not the true one, so the first accuracy estimate
    // is too low. Match again with a better one.
    if let Some(metres) =
        model.reestimate_accuracy_m(errors_m).filter(|_| options.accuracy_m.is_none())
    {
        let model = Model::new(trace, &options.clone().accuracy_m(metres), metadata.mode, &router);
        let (rematched, _) = match_parts(&map.network, &model, options, &mut router)?;
        if !rematched.matchings.is_empty() {
            matched = rematched;
        }
    }
    Ok(matched)
}

/// Matches all parts of the trace. Also returns the snap distance in metres of each matched point
/// that has no accuracy of its own.
fn match_parts(
    network: &Network<'_>,
    model: &Model<'_>,
    options: &MatchOptions,
    router: &mut TransitionRouter<'_>,
) -> Result<(MatchedTrace, Vec<f64>), QueryError> {
    let (trace, point_count) = (model.trace, model.stay_points.len());
    let mut matched = MatchedTrace { matchings: Vec::new(), points: vec![None; trace.len()] };
    let (mut next_point, mut errors_m) = (0, Vec::new());
    let mut position_count = 0;
    router.clear();
    while next_point < point_count {
        let mut lattice = Lattice::new(model, network, options.routing.has_explicit_algorithm());
        let mut unreachable_count = 0;
        for point in next_point..point_count {
            options.routing.interrupt().check()?;
            let is_gap = lattice.last_point().is_some_and(|last| model.is_gap(last, point));
            if is_gap || unreachable_count > MAX_CONSECUTIVE_OUTLIERS {
                break;
            }
            match lattice.advance(point, router)? {
                AdvanceResult::Added => unreachable_count = 0,
                AdvanceResult::Unreachable => unreachable_count += 1,
                AdvanceResult::NoCandidates => {}
            }
        }
        // The points that this part could not reach may start the next part.
        next_point = lattice.last_point().map_or(point_count, |last| last + 1);

        let (path, matching) = (lattice.find_best_path(), matched.matchings.len());
        let get_trace_indices = |state: &State| model.stay_points[state.point].points.clone();
        if path.iter().flat_map(|state| get_trace_indices(state)).nth(1).is_none() {
            continue;
        }
        let mut visits = Vec::new();
        for &state in &path {
            let (alternative_count, mut transition) =
                (lattice.count_alternatives(state), state.transition.as_ref());
            for index in get_trace_indices(state) {
                matched.points[index] = Some(MatchedPoint {
                    matching,
                    waypoint: visits.len(),
                    rivals: alternative_count,
                });
                visits.push((trace[index].position, state.candidate, transition.take()));
            }
            errors_m.extend(
                model
                    .get_first_trace_point(state.point)
                    .accuracy_m
                    .is_none()
                    .then_some(state.snap_distance_m),
            );
        }
        let route = router.build_route(&visits)?;
        position_count += route.geometry.len();
        options.routing.check_progress(position_count)?;
        let confidence = confidence::compute_confidence(model, &path, &route);
        matched.matchings.push(Matching { route, confidence });
    }
    confidence::penalize_unmatched_points(&mut matched);
    Ok((matched, errors_m))
}

/// Returns the error that explains why no part of the trace was matched.
fn diagnose_no_match(
    map: &Map<'_>,
    model: &Model<'_>,
    router: &TransitionRouter<'_>,
) -> MatchError {
    let get_position = |point: usize| model.get_position(point);
    let is_near_road = |&point: &usize| {
        router
            .find_candidates(get_position(point), 1, model.get_search_radius_m(point))
            .next()
            .is_some()
    };
    let iter_points = || 0..model.stay_points.len();
    let near_road_count = iter_points().filter(is_near_road).take(2).count();
    let Some(point) =
        iter_points().find(|point| !is_near_road(point)).filter(|_| near_road_count < 2)
    else {
        return MatchError::NoMatch;
    };
    let (point_label, limit_m) =
        (format!("the point at {}", get_position(point)), model.get_search_radius_m(point));
    let hint = match crate::find_nearest(
        map,
        &Stop::at(get_position(point)),
        1,
        &SnapOptions::default(),
    ) {
        Ok(nearest) => format!(
            "{point_label} is {:.0} m from the nearest road that this trip may use, and its accuracy allows {limit_m:.0} m; \
             check the profile and the changes, or give a larger accuracy",
            nearest[0].snap_distance_m
        ),
        Err(QueryError::Point { cause: PointError::Swapped, .. }) => {
            format!(
                "{point_label} would be on the map with its coordinates swapped; give the longitude first"
            )
        }
        Err(_) => {
            format!(
                "{point_label} is far from any road that this trip may use; use a map that covers it"
            )
        }
    };
    MatchError::OffMap { hint }
}

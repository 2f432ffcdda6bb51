//! The route service: snaps the stops, searches the legs, and builds the geometry.

mod connectors;
mod dead_end;
mod elevation;
mod geometry;
mod leg_path;
mod leg_request;
mod leg_search;
mod result;
mod summary;

use wayline_graph::DurationDistance;

use crate::backend::{Backend, Observer, PathSearch, Scratch};
use crate::snap::{EndpointPolicy, SnappedPoint, SnappedPoints};
use crate::{QueryError, RouteOptions, Stop};
pub(crate) use connectors::LegConnectors;
use elevation::ElevationBuilder;
pub(crate) use leg_path::{LegPath, PlannedLeg};
pub(crate) use leg_request::{FoundLeg, LegEnd, LegRequest, LegSearch};
pub(crate) use leg_search::search_legs;
pub use result::{EdgeSpan, Leg, LegEdge, Route};
pub(crate) use summary::search_route_metrics;
pub use summary::{Summary, compute_summary};

/// Returns the best route through `stops`, in their order.
pub fn find_route(
    backend: Backend<'_>,
    stops: &[Stop],
    options: &RouteOptions,
    mut observer: Option<Observer<'_>>,
    scratch: &mut Scratch,
) -> Result<Route, QueryError> {
    check_stop_count(stops)?;
    let mut search = PathSearch::new(
        backend,
        options,
        observer.as_mut().map(|observer| observer as Observer<'_>),
        scratch,
    )?;
    let (points, planned_legs) = snap_and_search_legs(&mut search, stops)?;
    build_route(&search, stops, &points, &planned_legs)
}

pub(crate) fn check_stop_count(stops: &[Stop]) -> Result<(), QueryError> {
    if stops.len() < 2 {
        return Err(QueryError::BadRequest(
            "a route needs a start and an end; give two or more points".into(),
        ));
    }
    Ok(())
}

/// Snaps `stops`, and returns their points and the best legs through them.
pub(crate) fn snap_and_search_legs(
    search: &mut PathSearch<'_>,
    stops: &[Stop],
) -> Result<(SnappedPoints, Vec<PlannedLeg>), QueryError> {
    let options = search.options();
    let policy = EndpointPolicy::new(search.map(), options)?;
    policy.search_with_fallback(stops, &options.interrupt, |points| search_legs(search, points))
}

/// Builds the route that follows `planned_legs` through the snapped `points` of `stops`.
pub(crate) fn build_route(
    search: &PathSearch<'_>,
    stops: &[Stop],
    points: &[SnappedPoint],
    planned_legs: &[PlannedLeg],
) -> Result<Route, QueryError> {
    let network = &search.map().network;
    let (scale, converter) = (network.metadata.scale, network.metadata.unit_converter());
    let (mut geometry, mut legs) = (vec![network.to_degrees(points[0].position)], Vec::new());
    let (mut total, mut total_cost_units) = (DurationDistance::ZERO, 0.0);
    let mut elevations = ElevationBuilder::new(&network.roads, &points[0]);
    for (leg_index, (cost, leg_path)) in planned_legs.iter().enumerate() {
        let (start_index, ends) =
            (geometry.len() - 1, [&points[leg_index], &points[leg_index + 1]]);
        let build_edges =
            |leg_path| geometry::build_leg_edges(network, leg_path, ends, &mut geometry);
        let (edges, duration_distance) = leg_path.as_ref().map(build_edges).unwrap_or_default();
        search.options().check_progress(geometry.len())?;
        if let Some(elevations) = &mut elevations {
            elevations.append_leg(&edges, &geometry);
        }
        let path_if_cost_is_rounded =
            leg_path.as_ref().filter(|_| scale.error_resolution.is_some());
        legs.push(Leg {
            distance_m: converter.to_distance_m(duration_distance),
            duration_s: converter.to_duration_s(duration_distance),
            cost: path_if_cost_is_rounded
                .map_or(scale.to_f64(cost.0), |leg_path| leg_path.compute_weight(network)),
            departure_time: None,
            arrival_time: None,
            waypoints: [leg_index, leg_index + 1],
            geometry: start_index..geometry.len(),
            edges,
        });
        (total, total_cost_units) =
            (total + duration_distance, total_cost_units + f64::from(cost.0));
    }
    if converter.has_overflow(total) {
        return Err(QueryError::Overflow);
    }
    geometry.resize(geometry.len().max(2), geometry[0]);
    let (elevations_m, [ascent_m, descent_m]) =
        elevations.map(ElevationBuilder::finish).unwrap_or_default();
    let cost = match scale.error_resolution {
        Some(_) => legs.iter().map(|leg| leg.cost).sum(),
        None => scale.to_f64(total_cost_units),
    };
    Ok(Route {
        distance_m: converter.to_distance_m(total),
        duration_s: converter.to_duration_s(total),
        cost,
        departure_time: None,
        arrival_time: None,
        geometry,
        elevations_m,
        ascent_m,
        descent_m,
        waypoints: points
            .iter()
            .zip(stops)
            .map(|(point, stop)| point.build_waypoint(network, stop))
            .collect(),
        legs,
        algorithm: search.algorithm(),
        settled: search.get_settled_count(),
        optimal: search.options().is_exact(),
    })
}

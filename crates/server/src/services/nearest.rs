//! `/nearest`

use std::collections::BTreeSet;

use serde::Serialize;
use wayline::explain::Explanation;
use wayline::{QueryError, Router, SnapOptions, Waypoint};

use super::waypoint::WaypointJson;
use crate::budget::Budget;
use crate::error::{ApiError, Result};
use crate::limits::MAX_EXPLAINED_WAYS;
use crate::request::Request;

#[derive(Serialize)]
struct ReplyFields<T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    waypoints: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ways: Option<Vec<Explanation>>,
}

/// The result for one coordinate of a request that has several.
#[derive(Serialize)]
#[serde(untagged)]
enum PointResult<'a> {
    Found(Vec<WaypointJson<'a>>),
    Failed(ApiError),
}

pub fn handle_request(
    router: &Router,
    request: &Request,
    options: &SnapOptions,
    budget: &Budget,
) -> Result<Vec<u8>> {
    let find_nearest = |stop| {
        budget.check_interrupt()?;
        Ok(router.nearest_with(stop, request.number.unwrap_or(1), options))
    };
    let results = request.to_stops().into_iter().map(find_nearest).collect::<Result<Vec<_>>>()?;
    let mut point_results = results.iter().enumerate().map(|(index, result)| {
        build_waypoints(router, request, result).map_err(|error| to_api_error(error, index))
    });
    let includes_waypoints = !request.skip_waypoints;
    let waypoints = results.iter().flatten().flatten();
    let ways =
        request.explains_ways.then(|| explain_ways(router, waypoints, budget)).transpose()?;
    if results.len() == 1 {
        budget.serialize_reply(
            256,
            ReplyFields {
                waypoints: point_results.next().transpose()?.filter(|_| includes_waypoints),
                ways,
            },
        )
    } else {
        let point_results =
            point_results.map(|result| result.map_or_else(PointResult::Failed, PointResult::Found));
        budget.serialize_reply(
            2048,
            ReplyFields {
                waypoints: includes_waypoints.then(|| Vec::from_iter(point_results)),
                ways,
            },
        )
    }
}

/// Explains each distinct way of `waypoints`, in ascending order of id.
fn explain_ways<'a>(
    router: &Router,
    waypoints: impl Iterator<Item = &'a Waypoint>,
    budget: &Budget,
) -> Result<Vec<Explanation>> {
    let way_ids = BTreeSet::from_iter(waypoints.map(|waypoint| waypoint.way_id));
    ApiError::check_limit("explained ways", way_ids.len(), MAX_EXPLAINED_WAYS)?;
    let explain_way = |way_id| {
        budget.check_interrupt()?;
        Ok(router.explain(way_id)?)
    };
    way_ids.into_iter().map(explain_way).collect()
}

fn build_waypoints<'a>(
    router: &Router,
    request: &Request,
    result: &'a Result<Vec<Waypoint>, QueryError>,
) -> Result<Vec<WaypointJson<'a>>, QueryError> {
    let with_nodes = |waypoint| {
        let mut json = WaypointJson::new(waypoint, request);
        json.nodes = router.nodes_beside(waypoint)?;
        Ok(json)
    };
    result.as_ref().map_err(Clone::clone)?.iter().map(with_nodes).collect()
}

fn to_api_error(error: QueryError, index: usize) -> ApiError {
    let QueryError::Point { position, cause, .. } = error else { return error.into() };
    let message = "Could not find a matching segment for coordinate".into();
    ApiError { message, ..ApiError::from_point_error(index, position, cause) }
}

//! `/match`

use serde::Serialize;
use wayline::Router;
use wayline::matching::{MatchError, MatchOptions, MatchedPoint, MatchedTrace};

use super::json::{MapMetadata, round};
use super::route_response::{RouteFields, RouteResponse};
use super::waypoint::WaypointJson;
use crate::budget::Budget;
use crate::error::{ApiError, ErrorCode, Result};
use crate::request::Request;

#[derive(Serialize)]
struct ReplyFields<'a> {
    matchings: Vec<MatchingFields<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tracepoints: Option<Vec<Option<WaypointJson<'a>>>>,
}

#[derive(Serialize)]
struct MatchingFields<'a> {
    confidence: f64,
    #[serde(flatten)]
    route: RouteFields<'a>,
}

pub fn handle_request(
    router: &Router,
    request: &Request,
    budget: &Budget,
    metadata: MapMetadata,
) -> Result<Vec<u8>> {
    let interrupt = budget.options.interrupt().clone();
    let options = request.matching.to_options().max_positions(budget.get_max_positions());
    let options = interrupt.deadline.into_iter().fold(options, MatchOptions::deadline);
    let options = interrupt.cancel.into_iter().fold(options, MatchOptions::cancel);
    let mut matched = router.match_trace_with(&request.to_trace(), &options)?;
    if let Some(end_indices) = &request.waypoints {
        merge_legs(end_indices, &mut matched);
    }

    let responses = matched
        .matchings
        .iter()
        .map(|matching| RouteResponse::new(router, &matching.route, request, budget));
    let responses = responses.collect::<Result<Vec<_>>>()?;
    let matchings =
        matched.matchings.iter().zip(&responses).map(|(matching, response)| MatchingFields {
            confidence: round::<4>(matching.confidence),
            route: response.to_fields(metadata),
        });
    let to_tracepoint = |point @ MatchedPoint { matching, waypoint, rivals, .. }| {
        let route = &matched.matchings[matching].route;
        let leg = route.legs.binary_search_by_key(&waypoint, |leg| leg.waypoints[0]).ok();
        let mut json = WaypointJson::new(matched.waypoint(point), request);
        json.matchings_index = matching;
        json.waypoint_index =
            leg.or((waypoint + 1 == route.waypoints.len()).then_some(route.legs.len()));
        json.alternatives_count = rivals;
        json
    };
    let tracepoints = (!request.skip_waypoints)
        .then(|| matched.points.iter().map(|point| point.map(to_tracepoint)).collect());
    budget.serialize_reply(
        responses.iter().map(RouteResponse::estimate_size).sum(),
        ReplyFields { matchings: matchings.collect(), tracepoints },
    )
}

/// Merges legs, so that they end only at the trace points in `end_indices`.
fn merge_legs(end_indices: &[usize], matched: &mut MatchedTrace) {
    let leg_ends = Vec::from_iter(
        end_indices
            .iter()
            .flat_map(|&end| matched.points[end])
            .map(|point| (point.matching, point.waypoint)),
    );
    for (matching_index, matching) in matched.matchings.iter_mut().enumerate() {
        matching
            .route
            .pass_through(|waypoint| leg_ends.binary_search(&(matching_index, waypoint)).is_err());
    }
}

impl From<MatchError> for ApiError {
    fn from(error: MatchError) -> Self {
        match error {
            MatchError::Query(error) => error.into(),
            MatchError::TimeRunsBackwards { index, .. } => ErrorCode::InvalidValue
                .with_message("Timestamps need to be monotonically increasing.")
                .with_detail(format!(
                    "the timestamp of coordinate {index} is earlier than the previous one; sort the points by time"
                )),
            MatchError::BadPoint { index, reason } => {
                ErrorCode::InvalidValue.with_message(format!("Coordinate {index} has {reason}"))
            }
            MatchError::OffMap { .. } => ErrorCode::NoSegment
                .with_message("Could not find a matching segment for any coordinate.")
                .with_detail(error.to_string()),
            _ => ErrorCode::NoMatch.with_message("Could not match the trace.").with_detail(error.to_string()),
        }
    }
}

//! `/trip`

use serde::Serialize;
use wayline::trip::{Trip, TripError};
use wayline::{QueryError, Router};

use super::json::MapMetadata;
use super::route_response::{RouteFields, RouteResponse};
use super::waypoint::WaypointJson;
use crate::budget::Budget;
use crate::error::{ApiError, ErrorCode, Result};
use crate::request::Request;

#[derive(Serialize)]
struct ReplyFields<'a> {
    trips: [RouteFields<'a>; 1],
    /// A skipped stop is `null`.
    #[serde(skip_serializing_if = "Option::is_none")]
    waypoints: Option<Vec<Option<WaypointJson<'a>>>>,
}

pub fn handle_request(
    router: &Router,
    request: &Request,
    budget: &Budget,
    metadata: MapMetadata,
) -> Result<Vec<u8>> {
    let mut stops = request.to_stops();
    request.dwell.apply(&mut stops, &budget.options)?;
    let trip = router.trip_with(&stops, &request.trip.to_options(), &budget.options);
    let Trip { order, route, .. } = trip.map_err(convert_error)?;
    let waypoints = (!request.skip_waypoints).then(|| {
        let mut waypoints = Vec::from_iter(request.coordinates.iter().map(|_| None));
        for (waypoint_index, &stop_index) in order.iter().enumerate() {
            let json = WaypointJson::new(&route.waypoints[waypoint_index], request);
            waypoints[stop_index].insert(json).waypoint_index = Some(waypoint_index);
        }
        waypoints
    });
    let response = RouteResponse::new(router, &route, request, budget)?;
    budget.serialize_reply(
        response.estimate_size(),
        ReplyFields { trips: [response.to_fields(metadata)], waypoints },
    )
}

fn convert_error(error: TripError) -> ApiError {
    let detail = match error {
        TripError::Unreachable { stop, from, to } => format!(
            "coordinate {stop} is unreachable: no route leads from coordinate {from} to coordinate {to}; \
             move it, remove closures or exclusions, or set skip_unreachable=true"
        ),
        TripError::Query(QueryError::VehicleLimit { index, limit }) => format!(
            "coordinate {index} is unreachable: {limit}; move it, or set stop_at_limits=true or skip_unreachable=true"
        ),
        TripError::Query(error) => return error.into(),
    };
    ErrorCode::NoTrips
        .with_message("No trip visiting all destinations possible.")
        .with_detail(detail)
}

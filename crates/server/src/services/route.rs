//! `/route` and `/loop`

use serde::Serialize;
use wayline::{Mode, Route, Router};

use super::json::MapMetadata;
use super::route_response::{RouteFields, RouteResponse};
use super::waypoint::WaypointJson;
use crate::budget::Budget;
use crate::error::Result;
use crate::request::Request;

#[derive(Serialize)]
struct ReplyFields<'a> {
    routes: Vec<RouteFields<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waypoints: Option<Vec<WaypointJson<'a>>>,
    /// Navigation apps tell replies apart by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    uuid: Option<String>,
}

pub fn handle_request(
    router: &Router,
    request: &Request,
    budget: &Budget,
    metadata: MapMetadata,
) -> Result<Vec<u8>> {
    let (mut stops, mut options) = (request.to_stops(), budget.options.clone());
    request.dwell.apply(&mut stops, &options)?;
    if request.continue_straight.is_none() && metadata.mode == Mode::Bike {
        // OSRM's bikes turn at any via point.
        options = options.turn_at_via_points(true);
    }
    let mut routes = match stops[..] {
        [from, to] if request.alternatives > 0 => {
            router.alternatives(from, to, request.alternatives, &options)?
        }
        _ => vec![router.route_with(&stops, &options)?],
    };
    if let Some(end_indices) = &request.waypoints {
        routes[0].pass_through(|index| end_indices.binary_search(&index).is_err());
    }
    serialize_routes(router, &routes, request, budget, metadata)
}

pub fn handle_loop_request(
    router: &Router,
    request: &Request,
    budget: &Budget,
    metadata: MapMetadata,
) -> Result<Vec<u8>> {
    let route = router.loop_route_with(
        request.to_stops()[0],
        &request.loop_params.to_options()?,
        &budget.options,
    )?;
    serialize_routes(router, &[route], request, budget, metadata)
}

fn serialize_routes(
    router: &Router,
    routes: &[Route],
    request: &Request,
    budget: &Budget,
    metadata: MapMetadata,
) -> Result<Vec<u8>> {
    let responses = routes
        .iter()
        .map(|route| RouteResponse::new(router, route, request, budget))
        .collect::<Result<Vec<_>>>()?;
    let fields = ReplyFields {
        routes: responses.iter().map(|response| response.to_fields(metadata)).collect(),
        waypoints: WaypointJson::from_all(&routes[0].waypoints, request),
        uuid: request.is_for_navigation().then(|| format!("{:032x}", fastrand::u128(..))),
    };
    budget.serialize_reply(responses.iter().map(RouteResponse::estimate_size).sum(), fields)
}

//! `/isochrone`

use std::io::Write;

use serde::Serialize;
use wayline::Router;

use super::waypoint::WaypointJson;
use crate::budget::Budget;
use crate::error::Result;
use crate::request::Request;

#[derive(Serialize)]
struct ReplyFields<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    waypoints: Option<Vec<WaypointJson<'a>>>,
}

pub fn handle_request(router: &Router, request: &Request, budget: &Budget) -> Result<Vec<u8>> {
    let limits = request.isochrone.to_options()?;
    // These positions have no steps or annotations, so they take half as many bytes as a route's.
    let options = budget.options.clone().max_positions(2 * budget.get_max_positions());
    let isochrones = router.isochrones_with(request.to_stops()[0], &limits, &options)?;
    let waypoints = WaypointJson::from_all(std::slice::from_ref(&isochrones.waypoint), request);
    let header = budget.serialize_reply(256, ReplyFields { waypoints })?;
    let header = &header[..header.len() - 1];
    // Merge the header and the FeatureCollection into one object: the header's `}` is dropped
    // above, and the collection's `{` becomes a comma.
    let mut json = budget.write_reply(1 << 16, |writer| {
        writer.write_all(header)?;
        isochrones.write_geojson(writer)
    })?;
    json[header.len()] = b',';
    Ok(json)
}

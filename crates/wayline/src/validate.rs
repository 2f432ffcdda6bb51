//! Checks that a route or a waypoint is from a router's map, and was not modified.

use wayline_graph::{EdgeId, Id};
use wayline_query::{EdgeSpan, Leg, QueryError, Route, SegmentId};

use crate::Router;

impl Router {
    /// Fails if `route` is from another map.
    pub(crate) fn validate_route(&self, route: &Route) -> Result<(), QueryError> {
        // The geometry of a route of length 0 is padded to two positions.
        if route.legs.last().is_none_or(|leg| {
            leg.geometry.end.max(2) != route.geometry.len()
                || leg.waypoints[1] + 1 != route.waypoints.len()
        }) {
            return Err(create_modified_route_error());
        }
        route.legs.iter().try_for_each(|leg| self.validate_leg(route, leg))
    }

    pub(crate) fn validate_leg(&self, route: &Route, leg: &Leg) -> Result<(), QueryError> {
        if leg.geometry.end > route.geometry.len() || leg.waypoints[1] >= route.waypoints.len() {
            return Err(create_modified_route_error());
        }
        leg.edges.iter().try_for_each(|edge| {
            self.validate_way(EdgeSpan::from(edge).edge.edge(), edge.way_id)
        })?;
        route.waypoints[leg.waypoints[0]..=leg.waypoints[1]].iter().try_for_each(|waypoint| {
            self.validate_way(SegmentId::from(waypoint).edge, waypoint.way_id)
        })
    }

    pub(crate) fn validate_way(&self, edge: EdgeId, way_id: i64) -> Result<(), QueryError> {
        let roads = &self.map().network.roads;
        let is_in_map = edge.index() < roads.edges.len() && roads.get_way(edge).osm_id == way_id;
        if is_in_map { Ok(()) } else { Err(create_wrong_map_error()) }
    }
}

fn create_modified_route_error() -> QueryError {
    QueryError::BadRequest(
        "the route's legs do not match its geometry and waypoints; pass it unmodified".into(),
    )
}

pub(crate) fn create_wrong_map_error() -> QueryError {
    QueryError::BadRequest(
        "the route or waypoint is from another map; pass it to the router that returned it".into(),
    )
}

//! The nearest service.

use wayline_graph::Map;

use super::snapper::Snapper;
use super::waypoint::Waypoint;
use crate::{QueryError, RouteOptions, SnapOptions, Stop};

/// The maximum number of results of one query for the nearest roads.
pub const MAX_NEAREST: usize = 1_000;

/// Returns the nearest point on each of the `count` nearest edges, or the `count` nearest junctions.
pub fn find_nearest(
    map: &Map<'_>,
    stop: &Stop,
    count: usize,
    options: &SnapOptions,
) -> Result<Vec<Waypoint>, QueryError> {
    if !(1..=MAX_NEAREST).contains(&count) {
        return Err(QueryError::BadRequest(format!(
            "the count is {count}; expected 1 to {MAX_NEAREST}"
        )));
    }
    let points = Snapper::new(map, options)?.find_nearest(stop, count)?;
    Ok(points.iter().map(|point| point.build_waypoint(&map.network, stop)).collect())
}

/// Returns the primary point of `stop`. A route uses it unless it has to fall back from a small
/// component.
pub fn snap_waypoint(
    map: &Map<'_>,
    stop: &Stop,
    options: &RouteOptions,
) -> Result<Waypoint, QueryError> {
    options.interrupt.check()?;
    Ok(Snapper::new(map, &options.snapping)?
        .snap_point(0, stop)?
        .build_waypoint(&map.network, stop))
}

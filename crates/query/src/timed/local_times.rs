//! The local times of departure and arrival of a route.

use wayline_graph::{Direction, Network, TimeZones};

use super::anchor::Anchor;
use super::timeline::MAX_TRIP_S;
use crate::snap::SegmentId;
use crate::{LocalTime, QueryError, Route, Stop};

/// Sets the times of departure and arrival of `route` and its legs. `stops` are those of its waypoints.
pub fn add_local_times(
    route: &mut Route,
    network: &Network<'_>,
    zones: &TimeZones,
    anchor: Anchor,
    stops: &[Stop],
) -> Result<(), QueryError> {
    let get_dwell_s = |index: usize| if index == 0 { 0.0 } else { stops[index].dwell_s };
    let total_s: f64 =
        route.legs.iter().map(|leg| get_dwell_s(leg.waypoints[0]) + leg.duration_s).sum();
    check_total_time(total_s)?;
    let mut elapsed_s = if anchor.direction == Direction::Forward { 0.0 } else { -total_s };
    let to_local_time = |waypoint_index: usize, elapsed_s: f64| {
        let SegmentId { edge, .. } = (&route.waypoints[waypoint_index]).into();
        // Rounding down makes no departure late. The margin covers the error of the sum.
        let time_s = anchor.time_s + (elapsed_s + 1e-3).floor() as i64;
        Some(LocalTime::new(time_s, &zones.zones[zones.get_index(&network.roads, edge)]))
    };
    for leg in &mut route.legs {
        elapsed_s += get_dwell_s(leg.waypoints[0]);
        leg.departure_time = to_local_time(leg.waypoints[0], elapsed_s);
        elapsed_s += leg.duration_s;
        leg.arrival_time = to_local_time(leg.waypoints[1], elapsed_s);
    }
    route.departure_time = route.legs.first().and_then(|leg| leg.departure_time);
    route.arrival_time = route.legs.last().and_then(|leg| leg.arrival_time);
    Ok(())
}

pub(super) fn check_total_time(total_s: f64) -> Result<(), QueryError> {
    if total_s > MAX_TRIP_S as f64 {
        return Err(QueryError::BadRequest(format!(
            "a route with a time takes up to {} days, with its dwell times, and this one takes {:.1} days; \
             split it into shorter routes",
            MAX_TRIP_S / 86_400,
            total_s / 86_400.0
        )));
    }
    Ok(())
}

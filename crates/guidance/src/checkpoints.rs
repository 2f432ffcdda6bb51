//! The points that a reroute must keep.

use wayline_query::{Route, Stop};

/// The number of equal parts into which checkpoints divide a loop.
const LOOP_PART_COUNT: usize = 6;

/// A stop on a route.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    /// The stop, as it was requested.
    pub stop: Stop,
    /// Whether a leg continues through it.
    pub is_pass_through: bool,
    pub(crate) geometry_index: usize,
}

/// Whether `route` returns to its start and has no via point.
pub fn is_loop(route: &Route) -> bool {
    matches!(&route.waypoints[..], [start, end] if start.location == end.location)
        && route.distance_m > 0.0
}

/// Returns the waypoints of `route`. A loop gets points in between, without which it would collapse.
pub fn list_checkpoints(route: &Route) -> Vec<Checkpoint> {
    let create_checkpoint = |waypoint_index: usize, geometry_index, is_pass_through| Checkpoint {
        stop: Stop::from(&route.waypoints[waypoint_index]),
        is_pass_through,
        geometry_index,
    };
    let mut checkpoints = vec![create_checkpoint(0, 0, false)];
    if is_loop(route) {
        let mut offset_m = 0.0;
        for (geometry_index, pair) in route.geometry.windows(2).enumerate() {
            if offset_m >= route.distance_m * checkpoints.len() as f64 / LOOP_PART_COUNT as f64
                && checkpoints.len() < LOOP_PART_COUNT
            {
                checkpoints.push(Checkpoint {
                    stop: Stop::at(pair[0]),
                    is_pass_through: true,
                    geometry_index,
                });
            }
            offset_m += pair[0].distance_m(pair[1]);
        }
    }
    for leg in &route.legs {
        let last_index = leg.geometry.end - 1;
        for index in leg.waypoints[0] + 1..leg.waypoints[1] {
            let mut candidates = checkpoints[checkpoints.len() - 1].geometry_index..last_index;
            let match_index = candidates
                .find(|&candidate| route.geometry[candidate] == route.waypoints[index].location);
            checkpoints.push(create_checkpoint(index, match_index.unwrap_or(last_index), true));
        }
        checkpoints.push(create_checkpoint(leg.waypoints[1], last_index, false));
    }
    checkpoints
}

//! Moves the ends of a leg that has no route at its time.
//!
//! Stops snap on the envelope, to any road that is open at some time. If that fails, an end moves as it
//! would without a time, and to a road that never closes.

use wayline_graph::{Direction, EdgeId};

use super::leg::TimedLegSearch;
use crate::QueryError;
use crate::error::MAX_CLOSURE_FALLBACK_M;
use crate::route::{PlannedLeg, search_legs};
use crate::snap::{MAX_EXTRA_DISTANCE_M, SnappedPoint, SnappedPoints, Snapper};

/// The number of roads that an end tries. The nearest may be a ramp that only a closed road reaches.
const MAX_FALLBACK_COUNT: usize = 3;

/// Returns the legs through `points`, and the points that they use.
pub fn search_with_time_fallback(
    search: &mut TimedLegSearch<'_>,
    mut points: SnappedPoints,
) -> Result<(SnappedPoints, Vec<PlannedLeg>), QueryError> {
    search.closure = None;
    let mut result = search_legs(search, &points);
    // Each iteration moves a point, which then has no fallback.
    'legs: while let Err(QueryError::NoRoute { leg }) = result {
        let closure = search.closure.filter(|closure| closure.leg_index == leg);
        // The endpoint policy drops a heading, and handles a failure that has nothing to do with time.
        let is_timed = |index: usize| closes_at_times(search, points[index].edge);
        if points[leg].heading.is_some()
            || closure.is_none() && !is_timed(leg) && !is_timed(leg + 1)
        {
            break;
        }
        let mut indices = [leg + 1, leg];
        indices.sort_by_key(|&index| {
            closure.is_none_or(|closure| closure.edge.edge() != points[index].edge)
        });
        let [first, second] = indices.map(|index| find_fallbacks(search, &points[index], index));
        let (first, second) = (first?, second?);
        let single_moves = first.iter().chain(&second).map(|&fallback| vec![fallback]);
        for moves in single_moves.chain(first.iter().zip(&second).map(|(&a, &b)| vec![a, b])) {
            let mut moved_points = points.clone();
            moves.iter().for_each(|&(index, point)| moved_points[index] = point);
            result = search_legs(search, &moved_points);
            if !matches!(result, Err(QueryError::NoRoute { leg: failed_leg }) if failed_leg == leg)
            {
                points = moved_points;
                continue 'legs;
            }
        }
        let way_id =
            closure.map(|closure| search.clock.network.roads.get_way(closure.edge.edge()).osm_id);
        return Err(way_id
            .map_or(QueryError::NoRoute { leg }, |_| QueryError::ClosedAtTime { leg, way_id }));
    }
    Ok((points, result?))
}

/// Returns `index` with each replacement of that stop's `point`, if the time may make it unreachable.
fn find_fallbacks(
    search: &TimedLegSearch<'_>,
    point: &SnappedPoint,
    index: usize,
) -> Result<Vec<(usize, SnappedPoint)>, QueryError> {
    let (map, stop) = (search.envelope.map, &search.stops[index]);
    let (weights, small_component_edges) =
        (&search.clock.network.weights, map.get_small_component_edges());
    let extra_distance_m = match point.edge {
        _ if stop.node.is_some() => return Ok(Vec::new()),
        edge if !weights.is_usable(edge) => f64::INFINITY,
        edge if small_component_edges.contains(edge) => MAX_EXTRA_DISTANCE_M,
        edge if closes_at_times(search, edge) => MAX_CLOSURE_FALLBACK_M,
        _ => return Ok(Vec::new()),
    };
    let is_reliable = |edge| {
        weights.is_usable(edge)
            && !small_component_edges.contains(edge)
            && !closes_at_times(search, edge)
    };
    let (snapper, roads) = (Snapper::new(map, &search.options.snapping)?, &map.network.roads);
    let mut fallbacks = Vec::<(usize, SnappedPoint)>::new();
    while fallbacks.len() < MAX_FALLBACK_COUNT {
        let is_new = |edge| {
            fallbacks
                .iter()
                .all(|(_, fallback)| roads.edges[fallback.edge].way != roads.edges[edge].way)
        };
        match snapper
            .move_point(point, stop, extra_distance_m, |edge| is_reliable(edge) && is_new(edge))
        {
            Some(fallback) => fallbacks.push((index, fallback)),
            None => break,
        }
    }
    Ok(fallbacks)
}

fn closes_at_times(search: &TimedLegSearch<'_>, edge: EdgeId) -> bool {
    Direction::BOTH
        .into_iter()
        .any(|direction| search.clock.closes_at_times(edge.directed(direction)))
}

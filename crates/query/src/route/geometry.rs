//! Builds the edges, duration, distance and geometry of a leg from its arcs.

use wayline_graph::{Coord, Direction, DurationDistance, Id, LonLat, Network, prefetch};

use super::leg_path::LegPath;
use super::result::{EdgeSpan, LegEdge};
use crate::snap::SnappedPoint;

/// Most routes have fewer segments per edge than this. It is used to reserve memory.
const TYPICAL_SEGMENTS_PER_EDGE: usize = 6;

/// Returns the edges of `leg_path` between `ends`, and their exact total duration and distance. Appends
/// their coordinates to `geometry`, whose last coordinate must be the start of the leg.
pub fn build_leg_edges(
    network: &Network<'_>,
    leg_path: &LegPath,
    ends: [&SnappedPoint; 2],
    geometry: &mut Vec<LonLat>,
) -> (Vec<LegEdge>, DurationDistance) {
    let (roads, converter) = (&network.roads, network.metadata.unit_converter());
    // One pass for each table, so that the cache misses in it overlap.
    let path_edges = Vec::from_iter(leg_path.iter_edges(network));
    for (directed_edge, _) in &path_edges {
        prefetch(&roads.edges, directed_edge.edge().index());
        prefetch(&network.weights.edges, directed_edge.edge().index());
        roads.shapes.prefetch_offset(directed_edge.edge());
    }
    for (directed_edge, _) in &path_edges {
        let edge = &roads.edges[directed_edge.edge()];
        edge.ends.iter().for_each(|end| prefetch(&roads.junctions, end.index()));
        roads.ways.prefetch(edge.way);
        roads.shapes.prefetch(directed_edge.edge());
    }
    geometry.reserve(path_edges.len() * TYPICAL_SEGMENTS_PER_EDGE);

    let (mut edges, mut total) =
        (Vec::with_capacity(path_edges.len()), DurationDistance::default());
    for (index, &(directed_edge, mut turn_delay)) in path_edges.iter().enumerate() {
        let (edge, direction) = (&roads.edges[directed_edge.edge()], directed_edge.direction());
        let (is_first, is_last) = (index == 0, index + 1 == path_edges.len());
        // A leg that continues from a junction starts at the very end of the incoming edge, which is
        // skipped.
        if is_first && leg_path.from.offset_fraction == 1.0 && !is_last {
            continue;
        }
        let mut duration_distance = if is_last {
            leg_path.to.get_duration_distance_from_start(network)
        } else {
            network.get_duration_distance(directed_edge)
        };
        if is_first {
            duration_distance =
                duration_distance - leg_path.from.get_duration_distance_from_start(network);
        }
        if let Some(&duration) = leg_path.durations.get(2 * index) {
            duration_distance.duration = duration;
            turn_delay = if is_first { turn_delay } else { leg_path.durations[2 * index - 1] };
        }
        duration_distance.duration += turn_delay;
        total = total + duration_distance;

        // The shape points strictly between the start and the end, in the order of the OSM way.
        let get_cut_segment = |is_leg_end: bool, point: &SnappedPoint| {
            (is_leg_end && point.junction.is_none()).then_some(point.segment)
        };
        let cut_segments = [get_cut_segment(is_first, ends[0]), get_cut_segment(is_last, ends[1])];
        let (low_segment, high_segment) =
            (cut_segments[direction as usize], cut_segments[direction.opposite() as usize]);
        let shape = roads.get_shape(directed_edge.edge());
        let inner_points = low_segment.unwrap_or(0) + 1
            ..high_segment.map_or(shape.segment_count(), |segment| segment + 1);
        let inner_points = shape.iter_range(inner_points).map(Coord::to_degrees);
        let start_index = geometry.len() - 1;
        match direction {
            Direction::Forward => geometry.extend(inner_points),
            Direction::Backward => geometry.extend(inner_points.rev()),
        }
        let end = if is_last {
            ends[1].position
        } else {
            roads.junctions[edge.ends[direction.opposite() as usize]]
        };
        geometry.push(network.to_degrees(end));
        let mut skipped_segment_count = cut_segments[0].map_or(0, |segment| {
            shape
                .get_point_index(direction, segment)
                .min(shape.get_point_index(direction, segment + 1))
        });
        // A waypoint may coincide with a shape point, so remove the duplicate.
        if is_last && geometry[geometry.len() - 2] == end.to_degrees() {
            geometry.pop();
        }
        if is_first && geometry.get(start_index + 1) == Some(&geometry[start_index]) {
            geometry.remove(start_index);
            skipped_segment_count += 1;
        }

        edges.push(LegEdge {
            way_id: roads.ways.get(edge.way).osm_id,
            direction,
            geometry: start_index..geometry.len(),
            distance_m: converter.to_distance_m(duration_distance),
            duration_s: converter.to_duration_s(duration_distance),
            turn_s: turn_delay.seconds(),
            span: EdgeSpan {
                edge: directed_edge,
                skipped_segment_count,
                fractions: leg_path.get_fraction_range(index),
                starts_at_junction: !is_first || leg_path.from.offset_fraction == 0.0,
            },
        });
    }
    (edges, total)
}

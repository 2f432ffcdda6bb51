//! Converts current speeds to the durations of edges and segments, under a profile.

use rayon::prelude::*;
use wayline_graph::{
    Centiseconds, Coord, CurrentSpeeds, DirectedEdge, EdgeSpeed, Id, Interrupt, Interrupted,
    Network, Roads, SegmentDuration, Speed, inherit_corruption_handler,
};

use crate::small_list::SmallList;

/// The number of directed edges in one parallel job.
const EDGES_PER_JOB: usize = 1 << 15;

/// Returns the current speeds of `entries`, which are sorted, on the weights of `network`. The
/// vehicle's top speed and speed limit cap them, and a segment without one keeps the profile's speed.
pub fn compute_current_speeds(
    network: &Network<'_>,
    entries: Vec<EdgeSpeed>,
    interrupt: &Interrupt,
) -> Result<CurrentSpeeds<'static>, Interrupted> {
    if entries.is_empty() {
        return Ok(CurrentSpeeds::default());
    }
    let mut durations = Vec::new();
    network.weights.edges.par_iter().map(|edge| edge.durations).collect_into_vec(&mut durations);
    let mut durations = durations.into_flattened();

    let run_job = |(job, durations): (usize, &mut [Centiseconds])| {
        interrupt.check()?;
        let [first_entry, end_entry] = [job, job + 1]
            .map(|job| entries.partition_point(|entry| entry.edge.index() < job * EDGES_PER_JOB));
        let mut segments = Vec::new();
        for entries in entries[first_entry..end_entry].chunk_by(|a, b| a.edge == b.edge) {
            durations[entries[0].edge.index() % EDGES_PER_JOB] =
                compute_duration(network, entries, &mut segments);
        }
        Ok(segments)
    };
    let jobs = durations.par_chunks_mut(EDGES_PER_JOB).enumerate();
    let segments: Vec<_> =
        jobs.map(inherit_corruption_handler(run_job)).collect::<Result<_, Interrupted>>()?;
    Ok(CurrentSpeeds {
        entries: entries.into(),
        durations: durations.into(),
        segments: segments.concat().into(),
    })
}

/// Returns the duration of the one directed edge of `entries`. If its segments differ in speed,
/// appends them to `segments`.
fn compute_duration(
    network @ Network { roads, weights, .. }: &Network<'_>,
    entries: &[EdgeSpeed],
    segments: &mut Vec<SegmentDuration>,
) -> Centiseconds {
    let edge = entries[0].edge;
    let attributes = weights.get_attributes(edge);
    let max_kmh = weights.get_top_speed_kmh(attributes).min(attributes.vehicle_max_kmh.into());
    let find_seconds_per_m = |segment_number| {
        let index = entries.binary_search_by_key(&segment_number, |entry| entry.segment_number);
        Some(3.6 / entries[index.ok()?].kmh.clamp(Speed::MIN_KMH, max_kmh))
    };
    let (edge_s_per_m, profile_duration) =
        (find_seconds_per_m(EdgeSpeed::WHOLE_EDGE), weights.get_duration(edge));
    let mut duration_s = edge_s_per_m.map_or(profile_duration.seconds(), |s_per_m| {
        roads.edges[edge.edge()].length.metres() * s_per_m
    });

    if entries.iter().any(|entry| entry.segment_number != EdgeSpeed::WHOLE_EDGE) {
        let lengths_m = compute_segment_lengths_m(roads, edge);
        let edge_m: f64 = lengths_m.iter().sum();
        let default_s_per_m = if edge_m > 0.0 { duration_s / edge_m } else { 0.0 };
        let (whole_edge_s, mut offset_m) = (std::mem::take(&mut duration_s), 0.0);
        for (number, &length_m) in (1..).zip(&lengths_m) {
            let s_per_m = find_seconds_per_m(number);
            let mut segment_s = length_m * s_per_m.unwrap_or(default_s_per_m);
            if s_per_m.or(edge_s_per_m).is_none() && roads.elevations.is_some() && edge_m > 0.0 {
                let [start, end] = [offset_m, offset_m + length_m]
                    .map(|offset_m| network.to_profile_duration_fraction(edge, offset_m / edge_m));
                segment_s = whole_edge_s * (end - start);
            }
            offset_m += length_m;
            duration_s += segment_s;
            segments.extend((lengths_m.len() > 1).then_some(SegmentDuration {
                edge,
                length_m: length_m as f32,
                duration_s: segment_s as f32,
                has_current_speed: s_per_m.or(edge_s_per_m).is_some().into(),
            }));
        }
    }
    // A duration of 0 would make the A* heuristic useless.
    Centiseconds::from_seconds(duration_s).max(Centiseconds(profile_duration.0.min(1)))
}

/// Returns the length of each segment of `edge`, in travel order.
pub fn compute_segment_lengths_m(roads: &Roads<'_>, edge: DirectedEdge) -> SmallList<f64> {
    let shape = roads.get_shape(edge.edge());
    let get_point = |offset| shape.get_point(shape.get_point_index(edge.direction(), offset));
    let segments = (0..shape.segment_count()).map(|offset| [offset, offset + 1].map(get_point));
    segments.map(Coord::compute_length_m).collect()
}

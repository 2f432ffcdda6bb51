//! Selects few lines of a square's visibility graph that still join its entrances almost directly.
//!
//! This is the greedy spanner of Althöfer et al., on the shortest paths between entrances.

use std::collections::BTreeSet;

use super::visibility::Outline;

/// The maximum ratio of a path between two entrances to the shortest one.
const MAX_STRETCH: f64 = 1.05;

/// Returns the selected lines that are not sides of `outline`. The first `entrance_count` of
/// `waypoints` are its entrances, and the rest are its reflex vertices.
pub fn select_segments(
    outline: &Outline,
    waypoints: &[usize],
    entrance_count: usize,
) -> Vec<[usize; 2]> {
    let mut lengths = vec![vec![f64::INFINITY; waypoints.len()]; waypoints.len()];
    for (first, second) in iter_pairs(waypoints.len()) {
        let ends = [waypoints[first], waypoints[second]];
        if outline.are_visible(ends) {
            let length = outline.compute_distance_m(ends);
            (lengths[first][second], lengths[second][first]) = (length, length);
        }
    }
    let trees =
        Vec::from_iter((0..entrance_count).map(|source| find_shortest_paths(&lengths, source)));
    let mut pairs = Vec::from_iter(iter_pairs(entrance_count));
    pairs.sort_by(|&(a, b), &(c, d)| trees[a][b].0.total_cmp(&trees[c][d].0));

    // The distances between the entrances over the lines that are selected so far.
    let mut distances = vec![vec![f64::INFINITY; entrance_count]; entrance_count];
    (0..entrance_count).for_each(|entrance| distances[entrance][entrance] = 0.0);
    let mut segments = BTreeSet::new();
    for (source, target) in pairs {
        let length = trees[source][target].0;
        if distances[source][target] <= MAX_STRETCH * length {
            continue;
        }
        let mut waypoint = target;
        while waypoint != source {
            let parent = trees[source][waypoint].1;
            segments
                .insert([parent.min(waypoint), parent.max(waypoint)].map(|index| waypoints[index]));
            waypoint = parent;
        }
        let (from_source, from_target) = (distances[source].clone(), distances[target].clone());
        for (row, distances) in distances.iter_mut().enumerate() {
            for (column, distance) in distances.iter_mut().enumerate() {
                let detour = (from_source[row] + from_target[column])
                    .min(from_target[row] + from_source[column]);
                *distance = distance.min(detour + length);
            }
        }
    }
    segments.into_iter().filter(|&ends| !outline.is_side(ends)).collect()
}

fn iter_pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|second| (0..second).map(move |first| (first, second)))
}

/// Returns the distance from `source` and the parent of each vertex of a dense graph.
fn find_shortest_paths(lengths: &[Vec<f64>], source: usize) -> Vec<(f64, usize)> {
    let mut labels = vec![(f64::INFINITY, source); lengths.len()];
    labels[source].0 = 0.0;
    let mut pending = Vec::from_iter(0..lengths.len());
    while let Some(index) =
        (0..pending.len()).min_by(|&a, &b| labels[pending[a]].0.total_cmp(&labels[pending[b]].0))
    {
        let vertex = pending.swap_remove(index);
        for &head in &pending {
            let distance = labels[vertex].0 + lengths[vertex][head];
            if distance < labels[head].0 {
                labels[head] = (distance, vertex);
            }
        }
    }
    labels
}

//! The confidence score of a matching.

use crate::Route;

use super::MatchedTrace;
use super::lattice::State;
use super::model::Model;

/// The ratio of route length to the length of the line through its points, up to which confidence is
/// not reduced.
const MAX_DETOUR_RATIO: f64 = 1.3;

/// Returns the product of three factors from 0 to 1. Each is 1 if `path` follows a dense, accurate
/// trace.
pub fn compute_confidence(model: &Model<'_>, path: &[&State], route: &Route) -> f64 {
    let state_count = path.len() as f64;

    // If the points have their stated accuracy, the mean emission score is 0.5.
    let scores =
        path.iter().map(|state| model.get_emission_score(state.point, state.snap_distance_m));
    let fit = (0.5 - scores.sum::<f64>() / state_count).exp().min(1.0);

    let get_expected_length_m = |pair: &[&State]| {
        MAX_DETOUR_RATIO * model.get_distance_m(pair[0].point, pair[1].point)
            + model.get_std_dev_m(pair[1].point)
    };
    let directness =
        (path.windows(2).map(get_expected_length_m).sum::<f64>() / route.distance_m).min(1.0);

    // Few points are weak evidence for the route between them.
    let evidence = 1.0 - 0.5f64.powf(route.legs.len() as f64);
    fit * directness * evidence
}

/// Multiplies each confidence by the fraction of its points that were matched. An unmatched point
/// counts against the preceding matching, or against the first if none precedes it.
pub fn penalize_unmatched_points(matched: &mut MatchedTrace) {
    let (mut point_counts, mut current) = (vec![0.0; matched.matchings.len().max(1)], 0);
    for point in &matched.points {
        current = point.map_or(current, |point| point.matching);
        point_counts[current] += 1.0;
    }
    for (matching, point_count) in matched.matchings.iter_mut().zip(point_counts) {
        matching.confidence *= matching.route.waypoints.len() as f64 / point_count;
    }
}

//! Removes the occasional out-of-order timestamps that receivers write.

use super::fix::Fix;

/// Maximum run of consecutive outliers. A longer run is a misordered section, which is an error.
const MAX_CONSECUTIVE_OUTLIERS: usize = 5;
/// At most one timestamp in this many may be an outlier. A single outlier is always allowed.
const TIMES_PER_OUTLIER: usize = 10;

/// Clears the times that are out of order, if they are few. The points keep their positions.
pub fn clear_outlier_times(fixes: &mut [Fix]) {
    let times = Vec::from_iter(fixes.iter().filter_map(|fix| fix.time_s));
    if times.len() < 3 || times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
        return;
    }
    let sorted_indices = find_longest_sorted_subsequence(&times);
    let mut is_outlier = vec![true; times.len()];
    sorted_indices.iter().for_each(|&index| is_outlier[index] = false);
    if times.len() - sorted_indices.len() <= (times.len() / TIMES_PER_OUTLIER).max(1)
        && is_outlier
            .split(|&is_outlier| !is_outlier)
            .all(|run| run.len() <= MAX_CONSECUTIVE_OUTLIERS)
    {
        let timed_fixes = fixes.iter_mut().filter(|fix| fix.time_s.is_some());
        timed_fixes
            .zip(is_outlier)
            .filter(|&(_, is_outlier)| is_outlier)
            .for_each(|(fix, _)| fix.time_s = None);
    }
}

/// Returns the indices of a longest non-decreasing subsequence of `times`.
fn find_longest_sorted_subsequence(times: &[f64]) -> Vec<usize> {
    // `tails[n]` is the index of the earliest time that ends a subsequence of length n + 1.
    let (mut tails, mut predecessors) = (Vec::<usize>::new(), Vec::new());
    for (index, &time) in times.iter().enumerate() {
        let length = tails.partition_point(|&tail| times[tail] <= time);
        predecessors.push(tails[..length].last().copied());
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut indices =
        Vec::from_iter(std::iter::successors(tails.last().copied(), |&index| predecessors[index]));
    indices.reverse();
    // Ties are resolved to the earlier time, but for the first element that is the more distant
    // one.
    if let [first, second, ..] = indices[..]
        && first > 0
        && times[first - 1] <= times[second]
    {
        indices[0] = first - 1;
    }
    indices
}

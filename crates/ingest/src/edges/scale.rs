//! Choosing the scale that converts an edge list's weights to integer search costs.
//!
//! The cost of the longest route must fit in 32 bits. Weights with few enough decimals are then
//! represented exactly. Others are rounded up, which can only affect the choice between routes that
//! differ by less than one cost unit for each edge.

use std::collections::VecDeque;

use wayline_graph::{Cost, CsrArray, Scale, UnionFind};

use super::list::EdgeList;
use crate::EdgeError;

/// Rounding changes a weight of at least this many cost units by at most 0.1%.
const MIN_ACCURATE_UNITS: f64 = 1_000.0;
/// The exponent of the greatest power of ten that an `f64` represents exactly.
const MAX_DECIMALS: i32 = 22;
/// The estimated maximum route weight, as a multiple of the weighted depth of a spanning forest.
const DEPTH_FACTOR: f64 = 4.0;

/// One direction of an edge.
#[derive(Clone, Copy)]
struct Arc {
    ends: [u32; 2],
    weight: f64,
}

/// Returns an exact scale for `list` if one fits, or else a rounding scale. Fails if rounding could
/// select a much heavier route.
pub fn choose_scale(list: &EdgeList) -> Result<Scale, EdgeError> {
    let (node_count, arcs) = (list.node_count(), iter_arcs(list));
    let compare_weights = |left: &Arc, right: &Arc| left.weight.total_cmp(&right.weight);
    let heaviest = arcs.clone().max_by(compare_weights).expect("a list has edges");
    // A leg may start and end inside an edge, and its initial cost may be as large as its own cost.
    let compute_max_units = |path_weight: f64| {
        let available_cost = f64::from(Cost::OVERFLOW.0) - 2.0 * (node_count + 2) as f64;
        (available_cost / (2.0 * (path_weight + 2.0 * heaviest.weight))).min(1e300)
    };
    let guaranteed_units = compute_max_units(compute_path_weight_bound(node_count, arcs.clone()));
    let reversed =
        arcs.clone().map(|Arc { ends: [tail, head], weight }| Arc { ends: [head, tail], weight });
    let estimate_units = || {
        let depth = compute_forest_depth(node_count, arcs.clone())
            .max(compute_forest_depth(node_count, reversed.clone()));
        guaranteed_units.max(compute_max_units(DEPTH_FACTOR * depth))
    };

    let powers = (0..=MAX_DECIMALS).map(|decimals| 10f64.powi(decimals));
    let is_exact =
        |&units: &f64| arcs.clone().all(|arc| (arc.weight * units).round() / units == arc.weight);
    if let Some(min_units) = powers
        .clone()
        .find(is_exact)
        .filter(|&units| units <= guaranteed_units || units <= estimate_units())
    {
        // A point may snap anywhere on an edge, and a fraction of a weight needs more decimals.
        let finer_units =
            powers.rev().find(|&units| units <= guaranteed_units && list.has_positions());
        return Ok(Scale::exact(min_units.max(finer_units.unwrap_or(min_units))));
    }

    let error_resolution = Some(f64::from(u32::MAX / (node_count as u32 + 3)));
    let try_rounding_scale = |units| {
        let sensitive_arc = find_rounding_sensitive_arc(
            node_count,
            arcs.clone().filter(|arc| arc.weight * units < MIN_ACCURATE_UNITS),
        );
        sensitive_arc.map_or(Ok(Scale { cost_units_per_value: units, error_resolution }), Err)
    };
    let scale =
        try_rounding_scale(guaranteed_units).or_else(|_| try_rounding_scale(estimate_units()));
    scale.map_err(|light_arc| {
        let [light, heavy] = [light_arc, heaviest].map(|Arc { ends, weight }| {
            let [from, to] = ends.map(|end| &list.names[end as usize]);
            format!("{weight:?} from {from:?} to {to:?}")
        });
        EdgeError(format!(
            "its weights are too far apart in size to search accurately, such as {light} and {heavy}; \
             round them to fewer decimals, or omit edges whose weight only means that they are closed"
        ))
    })
}

fn iter_arcs(list: &EdgeList) -> impl Iterator<Item = Arc> + Clone {
    list.rows.iter().flat_map(|row| {
        let ends = [row.ends, [row.ends[1], row.ends[0]]];
        ends.into_iter()
            .zip(row.weights)
            .filter_map(|(ends, weight)| Some(Arc { ends, weight: weight? }))
    })
}

/// Returns an upper bound on the weight of a simple path: the sum of every node's heaviest outgoing
/// arc.
fn compute_path_weight_bound(node_count: usize, arcs: impl Iterator<Item = Arc>) -> f64 {
    let mut heaviest = vec![0f64; node_count];
    for Arc { ends: [tail, _], weight } in arcs {
        heaviest[tail as usize] = heaviest[tail as usize].max(weight);
    }
    heaviest.iter().sum()
}

/// Returns the greatest weighted depth in a breadth-first forest. Where a tree reaches an earlier
/// tree, the depth of that tree is added.
fn compute_forest_depth(node_count: usize, arcs: impl Iterator<Item = Arc> + Clone) -> f64 {
    let outgoing_arcs =
        arcs.map(|Arc { ends: [tail, head], weight }| (tail as usize, [head.into(), weight]));
    let outgoing_arcs = CsrArray::<[f64; 2]>::from_entries(node_count, outgoing_arcs);
    let (mut roots, mut tree_depths, mut queue) =
        (vec![None; node_count], vec![0f64; node_count], VecDeque::new());
    for root in 0..node_count {
        queue.extend(roots[root].is_none().then_some((root, 0.0)));
        while let Some((node, depth)) = queue.pop_front() {
            match roots[node] {
                Some(earlier_root) if earlier_root == root => {}
                Some(earlier_root) => {
                    tree_depths[root] = tree_depths[root].max(depth + tree_depths[earlier_root])
                }
                None => {
                    (roots[node], tree_depths[root]) = (Some(root), tree_depths[root].max(depth));
                    queue.extend(
                        outgoing_arcs[node]
                            .iter()
                            .map(|&[next, weight]| (next as usize, depth + weight)),
                    );
                }
            }
        }
    }
    tree_depths.into_iter().fold(0.0, f64::max)
}

/// Returns one of `light_arcs` if two paths between the same nodes may consist only of such arcs.
/// Rounding could then select the much heavier path.
fn find_rounding_sensitive_arc(
    node_count: usize,
    light_arcs: impl Iterator<Item = Arc>,
) -> Option<Arc> {
    let get_sorted_ends = |arc: &Arc| [arc.ends[0].min(arc.ends[1]), arc.ends[0].max(arc.ends[1])];
    let (mut light_arcs, mut components) = (Vec::from_iter(light_arcs), UnionFind::new(node_count));
    light_arcs.sort_by_key(|arc| (get_sorted_ends(arc), arc.ends));
    let parallel_arcs = light_arcs
        .windows(2)
        .find(|window| window[0].ends == window[1].ends && window[0].weight != window[1].weight);
    if let Some(parallel_arcs) = parallel_arcs {
        return parallel_arcs.iter().copied().find(|arc| arc.weight > 0.0);
    }
    let find_heaviest = |arcs: &[Arc]| {
        arcs.iter().copied().max_by(|left, right| left.weight.total_cmp(&right.weight))
    };
    let mut edges = Vec::from_iter(
        light_arcs
            .chunk_by(|left, right| get_sorted_ends(left) == get_sorted_ends(right))
            .filter_map(find_heaviest),
    );
    // Zero weights are exact, so a cycle of only zero-weight edges is harmless.
    edges.sort_by_key(|edge| edge.weight > 0.0);
    edges.into_iter().find(|edge| !components.union(edge.ends) && edge.weight > 0.0)
}

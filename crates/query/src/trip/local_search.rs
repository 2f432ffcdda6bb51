//! A heuristic TSP solver for many nodes: iterated local search.
//!
//! Two moves improve a tour: reversing a segment (2-opt), and swapping two adjacent segments
//! (or-3opt), which keeps the direction of both. At a local optimum the tour is randomly perturbed
//! and optimised again, and the result is kept unless it is worse.

use std::cmp::Reverse;

use fastrand::Rng;
use wayline_graph::{Interrupt, Interrupted};

use super::costs::CostMatrix;
use super::tour::Tour;

/// The length of each node's neighbour list. Moves only try new legs to these nearest nodes.
const NEIGHBOUR_COUNT: usize = 8;
/// The maximum number of nodes in a segment that a perturbation moves.
const MAX_PERTURBED_SEGMENT_LENGTH: usize = 12;

/// Returns the number of perturbations. In total they take about as long as computing the matrix.
fn get_perturbation_count(node_count: usize) -> usize {
    100 + node_count * node_count / 100
}

/// Returns the nodes of a low-cost cycle, starting at node 0. Requires more than [`NEIGHBOUR_COUNT`]
/// nodes.
pub fn solve_tsp(costs: &CostMatrix, interrupt: &Interrupt) -> Result<Vec<usize>, Interrupted> {
    let mut search = LocalSearch {
        costs,
        neighbours: (0..costs.node_count()).map(|node| find_neighbours(costs, node)).collect(),
        tour: Tour::new(costs, build_greedy_tour(costs)),
        active_nodes: (0..costs.node_count()).collect(),
        is_active: vec![true; costs.node_count()],
    };
    let (mut best, mut rng) = (Tour::default(), Rng::with_seed(0));
    search.optimize_tour();
    best.copy_from(&search.tour);
    for _ in 0..get_perturbation_count(costs.node_count()) {
        interrupt.check()?;
        search.perturb_tour(&mut rng);
        search.optimize_tour();
        if search.tour.cost() <= best.cost() {
            best.copy_from(&search.tour);
        } else {
            search.tour.copy_from(&best);
        }
    }
    Ok(best.nodes().to_vec())
}

/// Builds a nearest-neighbour tour that prefers the nodes with routes to the most others. So if any
/// order has a route for every leg, this one does.
fn build_greedy_tour(costs: &CostMatrix) -> Vec<usize> {
    let route_counts =
        Vec::from_iter((0..costs.node_count()).map(|node| costs.count_routes_from(node)));
    let mut nodes = Vec::from_iter(0..costs.node_count());
    for index in 1..nodes.len() {
        let from = nodes[index - 1];
        let get_key = |&candidate: &usize| {
            (Reverse(route_counts[nodes[candidate]]), costs.get(from, nodes[candidate]))
        };
        let next = (index..nodes.len()).min_by_key(get_key).unwrap_or(index);
        nodes.swap(index, next);
    }
    nodes
}

/// Returns `(cost, node)` for the nearest nodes from `from`, in ascending cost.
fn find_neighbours(costs: &CostMatrix, from: usize) -> [(i64, usize); NEIGHBOUR_COUNT] {
    let others = (0..costs.node_count()).filter(|&to| to != from);
    let mut legs = Vec::from_iter(others.map(|to| (costs.get(from, to), to)));
    legs.select_nth_unstable(NEIGHBOUR_COUNT - 1).0.sort_unstable();
    std::array::from_fn(|rank| legs[rank])
}

struct LocalSearch<'a> {
    costs: &'a CostMatrix,
    neighbours: Vec<[(i64, usize); NEIGHBOUR_COUNT]>,
    tour: Tour,
    /// The nodes whose legs have changed since moves from them were last tried (whose don't-look bit
    /// is clear).
    active_nodes: Vec<usize>,
    is_active: Vec<bool>,
}

impl LocalSearch<'_> {
    fn optimize_tour(&mut self) {
        while let Some(node) = self.active_nodes.pop() {
            self.is_active[node] = false;
            self.try_improving_move(node);
        }
    }

    /// Applies the first improving move that gives `node` a cheaper outgoing leg.
    fn try_improving_move(&mut self, node: usize) {
        let (costs, tour) = (self.costs, &self.tour);
        let first = tour.get_leg_after(node);
        let [_, old_next] = tour.get_leg_nodes(first);
        let unwrap_index = |leg_index: usize| {
            if leg_index < first { leg_index + costs.node_count() } else { leg_index }
        };
        for &(cost, next) in
            self.neighbours[node].iter().take_while(|leg| leg.0 < tour.get_leg_cost(first))
        {
            // Either of the new legs of a reversal may be the one from `node` to `next`.
            let second = tour.get_leg_before(next);
            for leg_indices in
                [[first, tour.get_leg_after(next)], [tour.get_leg_before(node), second]]
            {
                if leg_indices[0] < leg_indices[1]
                    && tour.compute_reversal_gain(costs, leg_indices) > 0
                {
                    self.activate_nodes(&leg_indices);
                    return self.tour.reverse_segment(costs, leg_indices);
                }
            }

            let gain = tour.get_leg_cost(first) - cost + tour.get_leg_cost(second);
            let [second_tail, _] = tour.get_leg_nodes(second);
            for &(cost, third_head) in
                self.neighbours[second_tail].iter().take_while(|leg| leg.0 < gain)
            {
                let third = tour.get_leg_before(third_head);
                let [third_tail, _] = tour.get_leg_nodes(third);
                if unwrap_index(third) > unwrap_index(second)
                    && gain - cost + tour.get_leg_cost(third) > costs.get(third_tail, old_next)
                {
                    let mut leg_indices = [first, second, third];
                    leg_indices.sort_unstable();
                    self.activate_nodes(&leg_indices);
                    return self.tour.swap_segments(costs, leg_indices);
                }
            }
        }
    }

    /// Reverses the order of three short adjacent segments (a double bridge), which no single move
    /// undoes.
    fn perturb_tour(&mut self, rng: &mut Rng) {
        let node_count = self.costs.node_count() as u32;
        let max_length = (MAX_PERTURBED_SEGMENT_LENGTH as u32).min((node_count - 1) / 3);
        // 32-bit random numbers are the same on every platform, unlike `usize`.
        let [length_a, length_b, length_c] = [(); 3].map(|()| rng.u32(1..=max_length));
        let start = rng.u32(..node_count - (length_a + length_b + length_c));
        let [start, length_a, length_b, length_c] =
            [start, length_a, length_b, length_c].map(|number| number as usize);
        let end = start + length_a + length_b + length_c;
        self.activate_nodes(&[start, start + length_a, start + length_a + length_b, end]);
        self.tour.swap_segments(self.costs, [start, start + length_a, end]);
        self.tour.swap_segments(self.costs, [start, start + length_b, start + length_b + length_c]);
    }

    /// Activates both nodes of each leg in `leg_indices`.
    fn activate_nodes(&mut self, leg_indices: &[usize]) {
        for node in leg_indices.iter().flat_map(|&leg_index| self.tour.get_leg_nodes(leg_index)) {
            if !std::mem::replace(&mut self.is_active[node], true) {
                self.active_nodes.push(node);
            }
        }
    }
}

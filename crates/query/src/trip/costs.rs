//! The cost matrix of the travelling salesman problem.

/// Costs are scaled so that the most expensive routable leg has this value.
const MAX_SCALED_COST: f64 = (1_u64 << 40) as f64;
/// The cost of a leg with no route: above any whole tour of routable legs, yet low enough that a tour
/// of up to 2,048 such legs does not overflow.
const NO_ROUTE: i64 = 1 << 51;

/// Asymmetric costs in row-major order. They are integers, so that no improvement of a tour is a
/// rounding error, and local search always terminates.
pub struct CostMatrix {
    node_count: usize,
    cells: Vec<i64>,
}

impl CostMatrix {
    pub fn new(node_count: usize, get_cost: impl Fn(usize, usize) -> Option<f64>) -> Self {
        let mut float_costs = Vec::with_capacity(node_count * node_count);
        for from in 0..node_count {
            float_costs.extend((0..node_count).map(|to| get_cost(from, to).unwrap_or(f64::NAN)));
        }
        let max_cost = float_costs.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let to_integer = |float_cost: f64| {
            if float_cost.is_nan() {
                NO_ROUTE
            } else {
                (float_cost / max_cost * MAX_SCALED_COST) as i64
            }
        };
        Self { node_count, cells: float_costs.into_iter().map(to_integer).collect() }
    }

    pub fn node_count(&self) -> usize {
        self.node_count
    }

    #[inline]
    pub fn get(&self, from: usize, to: usize) -> i64 {
        self.cells[from * self.node_count + to]
    }

    /// Counts the nodes that have a route from `from`, except node 0, which represents the trip's ends.
    pub fn count_routes_from(&self, from: usize) -> usize {
        (1..self.node_count).filter(|&to| self.get(from, to) != NO_ROUTE).count()
    }

    #[cfg(test)]
    pub fn compute_cycle_cost(&self, cycle: &[usize]) -> i64 {
        cycle.iter().zip(cycle.iter().cycle().skip(1)).map(|(&from, &to)| self.get(from, to)).sum()
    }
}

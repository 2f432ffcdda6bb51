//! Finds a small, balanced cut by inertial flow with growing terminals.
//!
//! See Gottesbüren, Hamann, Uhl and Wagner, "Faster and Better Nested Dissection Orders for
//! Customizable Contraction Hierarchies" (InertialFlowCutter).

use super::budget::{Abort, Budget};
use super::flow::Flow;
use super::graph::{Graph, Node};
use super::projection::{Order, embed_by_distance, embed_by_position};

/// The elimination of a larger cut takes too much time and memory.
const MAX_CUT_CAPACITY: u32 = 4_000;
/// A balanced cut of a larger star exceeds `MAX_CUT_CAPACITY`, and its flow takes quadratic time.
const MAX_DEGREE: usize = 4 * MAX_CUT_CAPACITY as usize;
/// Each step adds a twentieth of the nodes to the terminals.
const GROWTH_DIVISOR: usize = 20;
/// Refinement rarely improves the cut of a smaller cell.
const MIN_REFINED_NODE_COUNT: usize = 100;
/// The cuts of large cells dominate the query time, so more directions are tried for them.
const MIN_LARGE_NODE_COUNT: usize = 5_000;
const LARGE_CELL_DIRECTIONS: &[[f32; 2]] = &[[1.0, 0.0], [0.0, 1.0], [0.5, 0.5], [0.5, -0.5]];
const SMALL_CELL_DIRECTIONS: &[[f32; 2]] = &[[1.0, 0.0], [0.5, 0.866], [-0.5, 0.866]];

/// The side of each node of `graph`, which has at least two. `origin` is in its largest component.
pub(super) fn find_bisection(
    graph: &Graph,
    origin: u32,
    budget: &Budget,
) -> Result<Vec<bool>, Abort> {
    if (0..graph.nodes.len() as u32).any(|node| graph.get_arc_range(node).len() > MAX_DEGREE) {
        return Err(budget.exhaust());
    }
    let total_weight = graph.nodes.iter().map(Node::get_weight).sum();
    let mut search = CutSearch { graph, budget, total_weight, best_cut: None };
    if let Some(points) = embed_by_position(graph, origin) {
        search.scan_directions(&points)?;
    }
    if search.best_cut.is_none() {
        search.scan_directions(&embed_by_distance(graph, origin))?;
    }
    // A straight line of terminals may have constrained the best cut. These follow its shape.
    if let Some(cut) = &search.best_cut
        && graph.nodes.len() >= MIN_REFINED_NODE_COUNT
    {
        search.scan_order(&Order::center_on_cut(graph, &cut.sides))?;
    }
    search.best_cut.map(|cut| cut.sides).ok_or_else(|| budget.exhaust())
}

struct Cut {
    sides: Vec<bool>,
    /// The capacity divided by the balance, which is 1 for equal weights; lower is better.
    score: f64,
}

struct CutSearch<'a> {
    graph: &'a Graph,
    budget: &'a Budget<'a>,
    total_weight: u64,
    best_cut: Option<Cut>,
}

impl CutSearch<'_> {
    fn scan_directions(&mut self, points: &[[f32; 2]]) -> Result<(), Abort> {
        let is_large = points.len() >= MIN_LARGE_NODE_COUNT;
        let directions = if is_large { LARGE_CELL_DIRECTIONS } else { SMALL_CELL_DIRECTIONS };
        for &direction in directions {
            self.scan_order(&Order::project_points(points, direction))?;
        }
        Ok(())
    }

    /// Evaluates a sequence of minimum cuts between the ends of `order`, growing the lighter side.
    fn scan_order(&mut self, order: &Order) -> Result<(), Abort> {
        let growth_count = (order.nodes.len() / GROWTH_DIVISOR).max(1);
        let mut flow = Flow::new(self.graph, order);
        loop {
            let source_count = flow.get_sources().len();
            let Some(source_weight) = self.evaluate_min_cut(&mut flow)? else { return Ok(()) };
            if 2 * source_weight > self.total_weight {
                flow.reverse(source_count);
                if self.evaluate_min_cut(&mut flow)?.is_none() {
                    return Ok(());
                }
            }
            if !flow.add_sources(growth_count) {
                return Ok(());
            }
        }
    }

    /// Records the minimum cut nearest to the sources if it is the best so far, and returns the
    /// weight of their side. `None` if no cut of that capacity can be the best.
    fn evaluate_min_cut(&mut self, flow: &mut Flow) -> Result<Option<u64>, Abort> {
        let best_score = self.best_cut.as_ref().map_or(f64::INFINITY, |cut| cut.score);
        let max_capacity = (best_score.ceil() as u32).saturating_sub(1).min(MAX_CUT_CAPACITY);
        if !flow.maximize(max_capacity, self.budget)? {
            return Ok(None);
        }
        let (nodes, sources) = (&self.graph.nodes, flow.get_sources());
        let weight: u64 = sources.iter().map(|&node| nodes[node as usize].get_weight()).sum();
        let fraction = weight as f64 / self.total_weight as f64;
        let balance = 4.0 * fraction * (1.0 - fraction);
        let score = f64::from(flow.value) / balance;
        if score < best_score {
            let mut sides = vec![true; nodes.len()];
            sources.iter().for_each(|&node| sides[node as usize] = false);
            self.best_cut = Some(Cut { sides, score });
        }
        Ok(Some(weight))
    }
}

//! A grid as a search graph with one vertex per cell.

use wayline_search::{ArcId, FloatCost, Graph, Id, VertexId, prefetch};

use crate::Cell;
use crate::occupancy::OccupancyGrid;
use crate::step::{STRAIGHT_LENGTH, Step, SuccessorTable};

/// The cost model of a grid's cells.
pub trait CellCosts: Copy {
    /// Returns the mean cost of cells `a` and `b`.
    fn get_mean_cost(self, a: VertexId, b: VertexId) -> f64;

    /// The approximate cost of a typical cell.
    fn typical_cost(self) -> f64;

    /// Prefetches the cost of a cell.
    fn prefetch(self, _: VertexId) {}
}

/// Every cell costs 1.
#[derive(Clone, Copy)]
pub struct Uniform;

impl CellCosts for Uniform {
    #[inline]
    fn get_mean_cost(self, _: VertexId, _: VertexId) -> f64 {
        1.0
    }

    fn typical_cost(self) -> f64 {
        1.0
    }
}

/// Each cell has its own cost, stored in row-major order.
#[derive(Clone, Copy)]
pub struct Weighted<'a> {
    pub costs: &'a [f64],
    pub typical_cost: f64,
}

impl CellCosts for Weighted<'_> {
    #[inline]
    fn get_mean_cost(self, a: VertexId, b: VertexId) -> f64 {
        (self.costs[a.index()] + self.costs[b.index()]) / 2.0
    }

    fn typical_cost(self) -> f64 {
        self.typical_cost
    }

    #[inline]
    fn prefetch(self, vertex: VertexId) {
        prefetch(self.costs, vertex.index());
    }
}

/// The graph whose arcs are single steps between adjacent open cells.
#[derive(Clone, Copy)]
pub struct GridGraph<'a, C> {
    pub occupancy: &'a OccupancyGrid,
    pub cell_costs: C,
    pub successor_table: &'a SuccessorTable,
    /// Whether to skip the steps that no shortest path needs. This is correct only with uniform costs,
    /// and only if each cell is settled at its minimum cost.
    pub is_pruning_enabled: bool,
}

impl<C: CellCosts> Graph<FloatCost> for GridGraph<'_, C> {
    fn get_vertex_count(&self) -> usize {
        self.occupancy.cell_count()
    }

    fn for_each_arc(&self, vertex: VertexId, visit: impl FnMut(ArcId, (VertexId, FloatCost))) {
        self.for_each_arc_after(None, vertex, visit);
    }

    #[inline(always)]
    fn for_each_arc_after(
        &self,
        incoming_arc: Option<ArcId>,
        vertex: VertexId,
        mut visit: impl FnMut(ArcId, (VertexId, FloatCost)),
    ) {
        let (width, incoming_arc) =
            (self.occupancy.width(), incoming_arc.filter(|_| self.is_pruning_enabled));
        let cell = Cell::from_vertex(vertex, width);
        self.successor_table
            .get_successors(
                Step::from_incoming_arc(incoming_arc),
                self.occupancy.get_neighbor_mask(cell),
            )
            .for_each(
                #[inline(always)]
                |step| {
                    let head = step.advance_cell(cell, 1).to_vertex(width);
                    visit(
                        step.encode_arc(1),
                        (
                            head,
                            FloatCost::new(
                                step.length() * self.cell_costs.get_mean_cost(vertex, head),
                            ),
                        ),
                    );
                },
            );
    }

    /// The frontier of a search on a large grid does not fit in the cache.
    #[inline]
    fn prefetch_neighbors(&self, VertexId(vertex): VertexId, mut visit: impl FnMut(VertexId)) {
        let width = self.occupancy.width();
        for row_centre in [vertex.wrapping_sub(width), vertex, vertex + width] {
            for neighbor in [row_centre.wrapping_sub(1), row_centre.wrapping_add(1)].map(VertexId) {
                self.cell_costs.prefetch(neighbor);
                visit(neighbor);
            }
        }
    }

    fn get_typical_weight(&self) -> FloatCost {
        FloatCost::new(STRAIGHT_LENGTH * self.cell_costs.typical_cost())
    }
}

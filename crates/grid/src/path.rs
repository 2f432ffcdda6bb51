//! Path queries: validates the request, runs the search and builds the result.

use std::f64::consts::SQRT_2;

use wayline_search::{
    AStarSearch, ArcId, FloatCost, Graph, Greedy, Interrupt, Interrupted, Potential, SearchMode,
    SearchSide, Seed, ZeroPotential,
};

use crate::grid::Costs;
use crate::grid_graph::{GridGraph, Uniform, Weighted};
use crate::heuristic::GridHeuristic;
use crate::jump_point::JumpPointGraph;
use crate::occupancy::OccupancyGrid;
use crate::scratch::Scratch;
use crate::step::{Step, SuccessorTable};
use crate::{Algorithm, Cell, End, EndError, Grid, Moves, PathError, PathOptions};

/// A path over a grid.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// The sum over all steps of the step's length times the mean cost of its two cells.
    pub cost: f64,
    /// Every cell from the start to the goal.
    pub cells: Vec<Cell>,
    /// The algorithm that found the path.
    pub algorithm: Algorithm,
    /// The number of cells that the search settled, including the start and the goal.
    pub settled: usize,
    /// Whether the path is guaranteed to have the minimum cost.
    pub optimal: bool,
}

impl Grid {
    /// Finds a minimum-cost path with 8 moves.
    pub fn path(&self, from: impl Into<Cell>, to: impl Into<Cell>) -> Result<Path, PathError> {
        self.path_with(from, to, &PathOptions::default())
    }

    /// Finds a path with the given `options`.
    pub fn path_with(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        options: &PathOptions,
    ) -> Result<Path, PathError> {
        self.find_path([from.into(), to.into()], options, None)
    }

    /// Like [`Self::path_with`], and calls `observe` with each cell as it is settled.
    pub fn path_observed(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        options: &PathOptions,
        mut observe: impl FnMut(Cell),
    ) -> Result<Path, PathError> {
        self.find_path([from.into(), to.into()], options, Some(&mut observe))
    }

    fn find_path(
        &self,
        endpoints @ [from, to]: [Cell; 2],
        options: &PathOptions,
        observer: Option<&mut dyn FnMut(Cell)>,
    ) -> Result<Path, PathError> {
        let (algorithm, heuristic_weight) = options.resolve_algorithm(self.is_uniform())?;
        self.validate_endpoint(End::Start, from, options)?;
        self.validate_endpoint(End::Goal, to, options)?;
        options.interrupt.check()?;

        let mut scratch =
            self.scratch_pool.try_lock().and_then(|mut pool| pool.pop()).unwrap_or_default();
        let Scratch { search, arcs, occupancy_copy } = &mut scratch;
        let occupancy = if options.avoided_rectangles.is_empty() {
            &self.occupancy
        } else {
            let occupancy_copy =
                occupancy_copy.get_or_insert_with(|| OccupancyGrid::clone(&self.occupancy));
            options
                .avoided_rectangles
                .iter()
                .for_each(|&rectangle| occupancy_copy.close_rectangle(rectangle));
            &*occupancy_copy
        };
        let PathOptions { moves, ref interrupt, .. } = *options;
        let optimal = algorithm != Algorithm::Greedy && heuristic_weight <= 1.0;
        search.settled_count = 0;
        let query =
            Query { occupancy, endpoints, moves, algorithm, interrupt, observer, search, arcs };
        let is_found = query.run_search(&self.costs, heuristic_weight, optimal);
        if let Some(occupancy_copy) = occupancy_copy {
            options.avoided_rectangles.iter().for_each(|&rectangle| {
                occupancy_copy.restore_rectangle(rectangle, &self.occupancy)
            });
        }

        let result = is_found.map(|is_found| {
            is_found.then(|| {
                let (cells, cost) = self.unpack_arcs(from, arcs);
                Path { cost, cells, algorithm, settled: search.settled_count, optimal }
            })
        });
        if let Some(mut pool) = self.scratch_pool.try_lock() {
            pool.push(scratch);
        }
        result?.ok_or(PathError::NoRoute { from, to })
    }

    fn validate_endpoint(
        &self,
        end: End,
        cell: Cell,
        options: &PathOptions,
    ) -> Result<(), PathError> {
        let cause = if !self.contains(cell) {
            EndError::Outside { bottom_right: Cell::new(self.width() - 1, self.height() - 1) }
        } else if self.cost(cell).is_none() {
            EndError::Wall
        } else if !self.is_open(cell) {
            EndError::NearWall
        } else if options.avoided_rectangles.iter().any(|rectangle| rectangle.contains(cell)) {
            EndError::Avoided
        } else {
            return Ok(());
        };
        Err(PathError::End { end, cell, cause })
    }

    /// Returns the cells along `arcs` from `cell`, and their total cost in the grid's cost unit.
    fn unpack_arcs(&self, mut cell: Cell, arcs: &[ArcId]) -> (Vec<Cell>, f64) {
        let jumps = arcs.iter().map(|&arc| Step::decode_arc(arc));
        let mut cells =
            Vec::with_capacity(1 + jumps.clone().map(|(_, count)| count as usize).sum::<usize>());
        cells.push(cell);
        let (mut straight_cost, mut diagonal_cost) = (0.0, 0.0);
        for (step, count) in jumps {
            let start = cell;
            cell = step.advance_cell(start, count);
            cells.extend((1..count + 1).map(|count| step.advance_cell(start, count)));
            // An arc has several steps only on a uniform grid, so its two ends give the mean cost.
            let end_cost_sum: f64 =
                [start, cell].into_iter().filter_map(|end| self.cost(end)).sum();
            *if step.is_diagonal() { &mut diagonal_cost } else { &mut straight_cost } +=
                end_cost_sum / 2.0 * f64::from(count);
        }
        (cells, straight_cost + diagonal_cost * SQRT_2)
    }
}

/// The inputs and the working memory of one search.
struct Query<'a, 'o> {
    occupancy: &'a OccupancyGrid,
    endpoints: [Cell; 2],
    moves: Moves,
    algorithm: Algorithm,
    interrupt: &'a Interrupt,
    observer: Option<&'o mut dyn FnMut(Cell)>,
    search: &'a mut AStarSearch<FloatCost>,
    arcs: &'a mut Vec<ArcId>,
}

impl Query<'_, '_> {
    /// Returns whether a path exists. If so, `self.arcs` holds it.
    fn run_search(
        self,
        costs: &Costs,
        heuristic_weight: f64,
        is_optimal: bool,
    ) -> Result<bool, Interrupted> {
        let Self { occupancy, moves, endpoints: [_, goal], .. } = self;
        let successor_table = SuccessorTable::from_moves(moves);
        match *costs {
            _ if self.algorithm == Algorithm::JumpPoint => {
                let heuristic = self.create_heuristic(1.0);
                self.search_with_potential(
                    JumpPointGraph { occupancy, moves, successor_table, goal },
                    heuristic,
                )
            }
            Costs::Uniform(_) => self.search_graph(
                GridGraph {
                    occupancy,
                    cell_costs: Uniform,
                    successor_table,
                    is_pruning_enabled: is_optimal,
                },
                heuristic_weight,
            ),
            Costs::PerCell { ref costs, min_cost, typical_cost } => {
                let cell_costs = Weighted { costs, typical_cost };
                self.search_graph(
                    GridGraph { occupancy, cell_costs, successor_table, is_pruning_enabled: false },
                    heuristic_weight * min_cost,
                )
            }
        }
    }

    /// Searches `graph` with the algorithm's potential. The A* heuristic is multiplied by `scale`.
    fn search_graph(
        self,
        graph: impl Graph<FloatCost> + Copy,
        scale: f64,
    ) -> Result<bool, Interrupted> {
        let [unit_heuristic, heuristic] = [1.0, scale].map(|scale| self.create_heuristic(scale));
        match self.algorithm {
            Algorithm::Dijkstra => self.search_with_potential(graph, ZeroPotential),
            Algorithm::Greedy => self.search_with_potential(graph, Greedy(unit_heuristic)),
            Algorithm::AStar | Algorithm::JumpPoint => self.search_with_potential(graph, heuristic),
        }
    }

    fn create_heuristic(&self, scale: f64) -> GridHeuristic {
        GridHeuristic::new(self.endpoints[1], self.occupancy.width(), self.moves, scale)
    }

    fn search_with_potential(
        mut self,
        graph: impl Graph<FloatCost> + Copy,
        potential: impl Potential<FloatCost>,
    ) -> Result<bool, Interrupted> {
        let width = self.occupancy.width();
        let [start, goal] = self
            .endpoints
            .map(|cell| [Seed { vertex: cell.to_vertex(width), cost: FloatCost::default() }]);
        let from = SearchSide { graph, potential, seeds: &start };
        let to = SearchSide { graph, potential: ZeroPotential, seeds: &goal };
        let observe = |_, vertex, _| {
            if let Some(observer) = &mut self.observer {
                observer(Cell::from_vertex(vertex, width));
            }
        };
        let result = self.search.find_path(
            from,
            to,
            SearchMode::Unidirectional,
            self.interrupt,
            observe,
            self.arcs,
        )?;
        Ok(result.is_some())
    }
}

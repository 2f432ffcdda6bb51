//! Compares every algorithm on random grids with an independent reference Dijkstra.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::time::Instant;

use fastrand::Rng;
use wayline_grid::{
    Algorithm, Cell, End, EndError, Grid, GridError, Moves, Path, PathError, PathOptions, Rectangle,
};
use wayline_search::{CancelFlag, Interrupted};

/// The reference model of a grid: rows of costs, with `None` for a wall.
#[derive(Clone, Debug)]
struct ReferenceGrid(Vec<Vec<Option<f64>>>);

impl ReferenceGrid {
    /// Returns a random grid. Some exceed 64 cells in width or height, and some have few walls.
    fn generate_random(rng: &mut Rng, generate_cost: impl Fn(&mut Rng) -> f64) -> Self {
        let mut dimensions = [14, [14, 40, 150][rng.usize(..3)]].map(|limit| rng.usize(1..limit));
        rng.shuffle(&mut dimensions);
        let wall_probability = [0.0, 0.005, 0.03, 0.15, 0.35][rng.usize(..5)];
        let mut generate_cell = || (rng.f64() >= wall_probability).then(|| generate_cost(rng));
        Self(
            (0..dimensions[0])
                .map(|_| (0..dimensions[1]).map(|_| generate_cell()).collect())
                .collect(),
        )
    }

    fn to_grid(&self) -> Grid {
        Grid::from_costs(self.0[0].len(), self.0.len(), self.0.concat()).unwrap()
    }

    fn iter_cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (width, height) = (self.0[0].len() as u32, self.0.len() as u32);
        (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    fn get_cost(&self, Cell { x, y }: Cell) -> Option<f64> {
        *self.0.get(y as usize)?.get(x as usize)?
    }

    fn with_closed_cells(&self, is_closed: impl Fn(Cell) -> bool) -> Self {
        let mut reference = self.clone();
        self.iter_cells()
            .filter(|&cell| is_closed(cell))
            .for_each(|cell| reference.0[cell.y as usize][cell.x as usize] = None);
        reference
    }

    fn choose_open_cell(&self, rng: &mut Rng) -> Option<Cell> {
        rng.choice(Vec::from_iter(self.iter_cells().filter(|&cell| self.get_cost(cell).is_some())))
    }

    fn get_step_cost(&self, a: Cell, b: Cell, moves: Moves) -> Option<f64> {
        let length = match (a.x.abs_diff(b.x), a.y.abs_diff(b.y), moves) {
            (0, 1, _) | (1, 0, _) => 1.0,
            (1, 1, Moves::Eight) => 2f64.sqrt(),
            _ => return None,
        };
        self.get_cost(Cell::new(a.x, b.y)).and(self.get_cost(Cell::new(b.x, a.y)))?;
        Some(length * (self.get_cost(a)? + self.get_cost(b)?) / 2.0)
    }

    /// Returns the minimum path cost from `from` to each reachable cell.
    fn compute_costs_from(&self, from: Cell, moves: Moves) -> Self {
        let (mut expected_costs, mut queue) =
            (self.with_closed_cells(|_| true), BinaryHeap::from([(Reverse(0), from.x, from.y)]));
        while let Some((Reverse(bits), x, y)) = queue.pop() {
            let (cost, label) =
                (f64::from_bits(bits), &mut expected_costs.0[y as usize][x as usize]);
            if label.is_none() {
                *label = Some(cost);
                for next in (0..9)
                    .map(|index| [(x + index % 3).wrapping_sub(1), (y + index / 3).wrapping_sub(1)])
                {
                    let step_cost = self.get_step_cost(Cell::new(x, y), next.into(), moves);
                    queue.extend(step_cost.map(|step_cost| {
                        (Reverse((cost + step_cost).to_bits()), next[0], next[1])
                    }));
                }
            }
        }
        expected_costs
    }

    /// Asserts that each algorithm returns a valid path within its suboptimality bound. `grid` with
    /// `options` must be equivalent to `self`.
    fn assert_paths(&self, grid: &Grid, options: &PathOptions, rng: &mut Rng) {
        let Some(from) = self.choose_open_cell(rng) else { return };
        for &moves in Moves::ALL {
            let (expected_costs, options) =
                (self.compute_costs_from(from, moves), options.clone().moves(moves));
            let with_algorithm = |algorithm| options.clone().algorithm(algorithm);
            let mut cases = vec![
                (options.clone(), 1.0),
                (with_algorithm(Algorithm::Dijkstra), 1.0),
                (with_algorithm(Algorithm::AStar), 1.0),
                (with_algorithm(Algorithm::Greedy), f64::INFINITY),
                (options.clone().heuristic_weight(0.3), 1.0),
                (options.clone().heuristic_weight(3.0), 3.0),
            ];
            cases.extend(grid.is_uniform().then(|| (with_algorithm(Algorithm::JumpPoint), 1.0)));
            for to in (0..4).filter_map(|_| self.choose_open_cell(rng)) {
                for (options, max_cost_ratio) in &cases {
                    let actual = grid.path_with(from, to, options);
                    let Some(min_cost) = expected_costs.get_cost(to) else {
                        assert_eq!(actual, Err(PathError::NoRoute { from, to }));
                        continue;
                    };
                    let Path { cost, cells, optimal, .. } = actual.unwrap();
                    let step_costs = cells
                        .windows(2)
                        .map(|pair| self.get_step_cost(pair[0], pair[1], moves).unwrap());
                    assert_eq!([cells[0], cells[cells.len() - 1]], [from, to]);
                    assert!((step_costs.sum::<f64>() - cost).abs() <= cost * 1e-12);
                    assert_eq!(optimal, *max_cost_ratio == 1.0);
                    assert!(
                        max_cost_ratio.is_infinite()
                            || cost <= min_cost * max_cost_ratio * (1.0 + 1e-12),
                        "cost {cost}, minimum {min_cost}, from {from} to {to} with {options:?} on {self:?}"
                    );
                }
            }
        }
    }
}

fn iter_seeded_rngs(count: u64) -> impl Iterator<Item = Rng> {
    (0..count).map(Rng::with_seed)
}

fn create_open_grid(width: usize, height: usize) -> Grid {
    Grid::from_walls(width, height, &vec![false; width * height]).unwrap()
}

#[test]
fn algorithms_match_the_reference_with_uniform_costs() {
    for mut rng in iter_seeded_rngs(600) {
        let cost = [1.0, 1.0, 0.3, 0.0][rng.usize(..4)];
        let reference = ReferenceGrid::generate_random(&mut rng, |_| cost);
        assert!(reference.to_grid().is_uniform());
        reference.assert_paths(&reference.to_grid(), &PathOptions::default(), &mut rng);
    }
}

#[test]
fn algorithms_match_the_reference_with_varying_costs() {
    let costs: [fn(&mut Rng) -> f64; 6] = [
        |rng| rng.u8(1..10).into(),
        |rng| [-0.0, 0.0, 1.0, 2.0][rng.usize(..4)],
        |rng| rng.f64() * 1e-9,
        |rng| 1.0 + rng.f64() * 1e-7,
        |rng| 10f64.powi(rng.i32(-12..12)),
        |rng| [1e-200, 1e-200, 1.0, 1e200][rng.usize(..4)],
    ];
    for (mut rng, cost) in iter_seeded_rngs(300).zip(costs.iter().cycle()) {
        let reference = ReferenceGrid::generate_random(&mut rng, cost);
        reference.assert_paths(&reference.to_grid(), &PathOptions::default(), &mut rng);
    }
}

#[test]
fn avoided_rectangles_are_walls_for_one_query() {
    for mut rng in iter_seeded_rngs(150) {
        let max_cost = rng.u8(1..3);
        let reference = ReferenceGrid::generate_random(&mut rng, |rng| rng.u8(1..=max_cost).into());
        let grid = reference.to_grid();
        for _ in 0..3 {
            let corners = Vec::from_iter((0..rng.usize(..4)).map(|_| {
                let [x, y] =
                    [grid.width(), grid.height()].map(|dimension| rng.u32(..dimension + 9));
                [
                    x,
                    y,
                    x + rng.u32(..20),
                    if rng.u8(..9) == 0 { u32::MAX } else { y + rng.u32(..20) },
                ]
            }));
            let rectangles = corners.iter().map(|&[x, y, x2, y2]| Rectangle::new([x2, y], [x, y2]));
            let is_inside = |cell: Cell, [x, y, x2, y2]: [u32; 4]| {
                (x..=x2).contains(&cell.x) && (y..=y2).contains(&cell.y)
            };
            let expected_grid = reference
                .with_closed_cells(|cell| corners.iter().any(|&bounds| is_inside(cell, bounds)));
            expected_grid.assert_paths(
                &grid,
                &rectangles.fold(PathOptions::default(), PathOptions::avoid),
                &mut rng,
            );
        }
    }
}

#[test]
fn a_clearance_closes_the_cells_near_walls() {
    for mut rng in iter_seeded_rngs(200) {
        let reference = ReferenceGrid::generate_random(&mut rng, |_| 1.0);
        let radius = [0.9, 1.0, 2f64.sqrt(), 2.0, 5.0, 12.0 * rng.f64(), 1e300][rng.usize(..7)];
        let walls = Vec::from_iter(
            reference.iter_cells().filter(|&cell| reference.get_cost(cell).is_none()),
        );
        let compute_distance = |a: Cell, b: Cell| {
            f64::from(a.x.abs_diff(b.x).pow(2) + a.y.abs_diff(b.y).pow(2)).sqrt()
        };
        let expected_grid = reference.with_closed_cells(|cell| {
            walls.iter().any(|&wall| compute_distance(cell, wall) <= radius)
        });
        let grid = reference.to_grid().with_clearance(3.0).unwrap().with_clearance(radius).unwrap();
        for cell in reference.iter_cells() {
            assert_eq!(
                grid.is_open(cell),
                expected_grid.get_cost(cell).is_some(),
                "cell {cell}, radius {radius}"
            );
            assert_eq!(grid.cost(cell), reference.get_cost(cell));
        }
        expected_grid.assert_paths(&grid, &PathOptions::default(), &mut rng);
    }
}

#[test]
fn dijkstra_settles_exactly_the_cells_cheaper_than_the_goal() {
    for mut rng in iter_seeded_rngs(100) {
        let reference = ReferenceGrid::generate_random(&mut rng, |_| 1.0);
        let Some((from, to)) =
            reference.choose_open_cell(&mut rng).zip(reference.choose_open_cell(&mut rng))
        else {
            continue;
        };
        let (expected_costs, mut settled_cells) =
            (reference.compute_costs_from(from, Moves::Eight), HashSet::new());
        let options = PathOptions::default().algorithm(Algorithm::Dijkstra);
        let actual = reference
            .to_grid()
            .path_observed(from, to, &options, |cell| assert!(settled_cells.insert(cell)));
        assert!(actual.as_ref().map_or(true, |path| path.settled == settled_cells.len()
            && settled_cells.contains(&to)));
        let bound = actual.map_or(f64::INFINITY, |path| path.cost);
        for cell in reference.iter_cells() {
            match expected_costs.get_cost(cell) {
                Some(cost) if (cost - bound).abs() < 1e-9 => {}
                cost => {
                    assert_eq!(settled_cells.contains(&cell), cost.is_some_and(|cost| cost < bound))
                }
            }
        }
    }
}

#[test]
fn an_open_grid_settles_the_minimum_number_of_cells() {
    let grid = create_open_grid(300, 200);
    for (moves, cells) in [(Moves::Four, 277 + 183 + 1), (Moves::Eight, 277 + 1)] {
        let options = PathOptions::default().moves(moves);
        let path = grid.path_with([3, 190], [280, 7], &options.clone().algorithm(Algorithm::AStar));
        assert_eq!(path.map(|path| [path.settled, path.cells.len()]), Ok([cells; 2]));
        assert_eq!(grid.path_with([3, 190], [280, 7], &options).unwrap().settled, 3);
    }
    let trivial_path = grid.path([5, 5], [5, 5]).unwrap();
    assert_eq!(
        (trivial_path.cost, trivial_path.cells, trivial_path.settled),
        (0.0, vec![Cell::new(5, 5)], 1)
    );
}

#[test]
fn jump_point_search_finds_a_detour_beyond_the_jump_limit() {
    let reference = ReferenceGrid(vec![vec![Some(1.0); 200]; 200]);
    let reference = reference.with_closed_cells(|cell| {
        cell.x == 100 && cell.y > 3 || cell.y == 4 && cell.x > 40 && cell.x < 170
    });
    let (from, to) = (Cell::new(99, 190), Cell::new(101, 190));
    for &moves in Moves::ALL {
        let path =
            reference.to_grid().path_with(from, to, &PathOptions::default().moves(moves)).unwrap();
        assert!(
            (path.cost - reference.compute_costs_from(from, moves).get_cost(to).unwrap()).abs()
                < 1e-9
        );
    }
}

#[test]
fn a_long_path_has_an_exact_cost() {
    assert_eq!(create_open_grid(1, 300_000).path([0, 299_999], [0, 0]).unwrap().cost, 299_999.0);
    let costs = (0..300_001).map(|x| [0.25, 1e9][x % 2]);
    let path = Grid::from_costs(300_001, 1, costs).unwrap().path([0, 0], [300_000, 0]).unwrap();
    assert_eq!(path.cost, 150_000.0 * (1e9 + 0.25));
}

#[test]
fn concurrent_queries_match_sequential_queries() {
    let mut rng = Rng::with_seed(1);
    let grid = Grid::from_costs(40, 40, (0..1600).map(|_| rng.f64())).unwrap();
    let find_paths = || Vec::from_iter((0..40).map(|y| grid.path([0, y], [39, 39 - y])));
    let expected = find_paths();
    std::thread::scope(|scope| {
        (0..4).for_each(|_| _ = scope.spawn(|| assert_eq!(find_paths(), expected)))
    });
}

#[test]
fn an_interrupted_search_does_not_affect_later_queries() {
    let (grid, flag) = (create_open_grid(200, 200), CancelFlag::new());
    let avoid = |corner| PathOptions::default().avoid(Rectangle::new([1, 1], corner));
    let options = avoid([9, 9]).algorithm(Algorithm::Dijkstra).cancel(flag.clone());
    let cancelled = grid.path_observed([0, 0], [199, 199], &options, |_| flag.cancel());
    assert_eq!(cancelled, Err(Interrupted::Cancelled.into()));
    assert_eq!(grid.path_with([2, 2], [9, 9], &avoid([0, 0])).unwrap().cells.len(), 8);
    let timed_out =
        grid.path_with([0, 0], [1, 1], &PathOptions::default().deadline(Instant::now()));
    assert_eq!(timed_out, Err(Interrupted::DeadlinePassed.into()));
}

#[test]
fn invalid_grids_and_endpoints_are_rejected() {
    for cost in [-1.0, f64::NAN, f64::INFINITY, f64::MAX] {
        let error = Grid::from_costs(2, 2, [1.0, 1.0, cost, 1.0]).unwrap_err();
        assert!(matches!(error, GridError::InvalidCost { cell: Cell { x: 0, y: 1 }, .. }));
        assert!(matches!(
            create_open_grid(1, 1).with_clearance(-cost.abs()),
            Err(GridError::InvalidClearance(_))
        ));
    }
    for (width, height) in [(0, 3), (1 << 15, 1 << 15), (usize::MAX, 2)] {
        assert_eq!(
            Grid::from_walls(width, height, &[]).unwrap_err(),
            GridError::InvalidSize { width, height }
        );
    }
    assert_eq!(
        Grid::from_costs(2, 2, [1.0]).unwrap_err(),
        GridError::ValueCountMismatch { cell_count: 4, value_count: 1 }
    );

    let grid = Grid::from_walls(4, 1, &[true, false, false, false]).unwrap();
    let (grid, bottom_right) = (grid.with_clearance(1.0).unwrap(), Cell::new(3, 0));
    let options = PathOptions::default().avoid(Rectangle::new([2, 0], [2, 0]));
    for (x, cause) in [
        (0, EndError::Wall),
        (1, EndError::NearWall),
        (2, EndError::Avoided),
        (4, EndError::Outside { bottom_right }),
    ] {
        let cell = Cell::new(x, 0);
        assert_eq!(
            grid.path_with(bottom_right, cell, &options),
            Err(PathError::End { end: End::Goal, cell, cause })
        );
    }
}

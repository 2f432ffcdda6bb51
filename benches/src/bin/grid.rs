//! Checks the scenarios of Moving AI maps, and times them against the `pathfinding` crate's A*.

use std::f64::consts::SQRT_2;
use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use wayline::grid::{self, Algorithm, Cell, Grid, PathOptions};
use wayline_benches::get_base_name;
use wayline_benches::timing::{format_duration, measure_time, time_interleaved};

/// Checks the scenarios of Moving AI maps, and times them against the pathfinding crate's A*
#[derive(Parser)]
struct Options {
    /// .map files, each with its .map.scen in the same directory
    #[arg(required = true)]
    maps: Vec<PathBuf>,
    /// Use only every Nth scenario
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    every: u16,
}

struct Scenario {
    from: Cell,
    to: Cell,
    length: f64,
}

fn main() -> Result<()> {
    let Options { maps, every } = Options::parse();
    println!("| map | scenarios | making the grid | pathfinding | A* | ratio | default | ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    maps.iter().try_for_each(|map| compare_algorithms(map, every.into()))
}

fn compare_algorithms(map: &Path, stride: usize) -> Result<()> {
    let loaded_grid = grid::read(map)?;
    let (width, height) = (loaded_grid.width(), loaded_grid.height());
    let cells = (0..height).flat_map(|y| (0..width).map(move |x| Cell::new(x, y)));
    let walls = Vec::from_iter(cells.map(|cell| !loaded_grid.is_open(cell)));
    let baseline = Baseline::new(width as usize, &walls);
    // Constructing the grid is the only preprocessing.
    let (grid, construction_time) =
        measure_time(|| Grid::from_walls(width as usize, height as usize, &walls));
    let (grid, default_options) = (grid?, PathOptions::default());
    let astar_options = default_options.clone().algorithm(Algorithm::AStar);

    let mut scenarios = Vec::from_iter(read_scenarios(map)?.into_iter().step_by(stride));
    // Scenarios are sorted by length. Shuffle them so that each timing round has all lengths.
    fastrand::Rng::with_seed(1).shuffle(&mut scenarios);
    let mut lengths = [(); 3].map(|()| Vec::with_capacity(scenarios.len()));
    let [baseline_lengths, astar_lengths, default_lengths] = &mut lengths;
    let find_cost = |scenario: &Scenario, options| {
        Some(black_box(grid.path_with(scenario.from, scenario.to, options)).ok()?.cost)
    };
    let [baseline_s, astar_s, default_s] = time_interleaved(
        &scenarios,
        [
            &mut |scenario| {
                baseline_lengths.push(baseline.find_path_length(scenario.from, scenario.to))
            },
            &mut |scenario| astar_lengths.push(find_cost(scenario, &astar_options)),
            &mut |scenario| default_lengths.push(find_cost(scenario, &default_options)),
        ],
    );
    for (algorithm_name, lengths) in ["pathfinding", "A*", "the default"].into_iter().zip(lengths) {
        for (Scenario { from, to, length }, actual) in scenarios.iter().zip(lengths) {
            // The expected lengths have six significant figures.
            let is_correct = actual.is_some_and(|actual| (actual - length).abs() <= length * 1e-5);
            ensure!(
                is_correct,
                "{algorithm_name} returns length {actual:?} from {from} to {to}, expected {length}"
            );
        }
    }
    let format_with_speedup =
        |seconds| format!("{} | {:.1}x", format_duration(seconds), baseline_s / seconds);
    let (name, scenario_count, construction_time) =
        (get_base_name(map), scenarios.len(), format_duration(construction_time));
    println!(
        "| {name} | {scenario_count} | {construction_time} | {} | {} | {} |",
        format_duration(baseline_s),
        format_with_speedup(astar_s),
        format_with_speedup(default_s)
    );
    Ok(())
}

fn read_scenarios(map: &Path) -> Result<Vec<Scenario>> {
    let path = map.with_extension("map.scen");
    let text =
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let parse_scenario = |line: &str| {
        let [.., x, y, to_x, to_y, length] = Vec::from_iter(line.split_whitespace())[..] else {
            anyhow::bail!("{} has a line with fewer than 5 fields: {line:?}", path.display());
        };
        let (from, to) =
            (Cell::new(x.parse()?, y.parse()?), Cell::new(to_x.parse()?, to_y.parse()?));
        Ok(Scenario { from, to, length: length.parse()? })
    };
    text.lines().skip(1).filter(|line| !line.is_empty()).map(parse_scenario).collect()
}

/// The baseline: the `pathfinding` crate's A*, tuned with small nodes, integer costs, a border of
/// walls instead of bounds checks, and no allocation for successors.
struct Baseline {
    stride: usize,
    is_open: Vec<bool>,
}

impl Baseline {
    const STRAIGHT_COST: u32 = 33_461;
    const DIAGONAL_COST: u32 = 47_321;
    const NEIGHBOUR_OFFSETS: [(i16, i16); 8] =
        [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

    fn new(width: usize, walls: &[bool]) -> Self {
        let stride = width + 2;
        let mut is_open = vec![false; stride * (walls.len() / width + 2)];
        for (cell, is_wall) in walls.iter().enumerate() {
            is_open[(cell / width + 1) * stride + cell % width + 1] = !is_wall;
        }
        Self { stride, is_open }
    }

    fn find_path_length(&self, from: Cell, to: Cell) -> Option<f64> {
        let [from, to] = [from, to].map(|Cell { x, y }| (x as i16 + 1, y as i16 + 1));
        let is_open = |x: i16, y: i16| self.is_open[y as usize * self.stride + x as usize];
        let successors = |&(x, y): &(i16, i16)| {
            Self::NEIGHBOUR_OFFSETS.iter().filter_map(move |&(dx, dy)| {
                let is_straight = dx == 0 || dy == 0;
                let cost = if is_straight { Self::STRAIGHT_COST } else { Self::DIAGONAL_COST };
                (is_open(x + dx, y + dy)
                    && (is_straight || is_open(x + dx, y) && is_open(x, y + dy)))
                .then_some(((x + dx, y + dy), cost))
            })
        };
        let octile_distance = |&(x, y): &(i16, i16)| {
            let [dx, dy] = [x.abs_diff(to.0), y.abs_diff(to.1)].map(u32::from);
            dx.max(dy) * Self::STRAIGHT_COST
                + dx.min(dy) * (Self::DIAGONAL_COST - Self::STRAIGHT_COST)
        };
        let (path, _) =
            pathfinding::prelude::astar(&from, successors, octile_distance, |&node| node == to)?;
        let is_straight = |step: &[(i16, i16)]| step[0].0 == step[1].0 || step[0].1 == step[1].1;
        Some(path.windows(2).map(|step| if is_straight(step) { 1.0 } else { SQRT_2 }).sum())
    }
}

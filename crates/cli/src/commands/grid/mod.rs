//! `wayline grid`

mod ascii;
mod picture;
mod shading;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::ValueEnum;
use serde_json::json;
use wayline::grid::{self, Algorithm, Cell, Cells, Moves, Path, PathOptions, ReadError, Rectangle};

use crate::enum_parser::create_enum_parser;
use crate::exit::UsageError;
use crate::json;
use crate::output::OutputArgs;
use picture::Picture;
use shading::CellShader;

const EXAMPLES: &str = "\
Examples:
  wayline grid two-walls.csv --from 0,0 --to 4,4 --moves 4
  wayline grid terrain.asc --from 10,250 --to 900,40 --avoid 300,0,340,200 -o path.json
  wayline grid office.png --from 40,60 --to 610,385 --clearance 6 --picture path.png

A cell is X,Y: its column and its row, from 0 at the top left.";

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

/// Find the best path over an obstacle grid or a cost raster
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct GridCommand {
    /// A Moving AI .map, a matrix of numbers, an ESRI ASCII raster, or a PNG or PGM with dark walls
    file: PathBuf,
    /// The start cell
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_cell)]
    from: Cell,
    /// The goal cell
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = parse_cell)]
    to: Cell,
    /// The number of move directions; a diagonal move never cuts a wall's corner
    #[arg(long, default_value = Moves::default().name(), value_parser = create_enum_parser(Moves::ALL, Moves::name))]
    moves: Moves,
    /// How to interpret the cell values [default: walls if all are 0 or 1 and some are 0, or else costs]
    #[arg(long, ignore_case = true, value_parser = create_enum_parser(Cells::ALL, Cells::name))]
    cells: Option<Cells>,
    /// The search algorithm; all but greedy find a minimum-cost path [default: the fastest]
    #[arg(long, ignore_case = true, value_parser = create_enum_parser(Algorithm::ALL, Algorithm::name))]
    algorithm: Option<Algorithm>,
    /// Use weighted A*, which is faster above 1 and finds a path of up to W times the minimum cost
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    heuristic_weight: Option<f64>,
    /// Avoid the rectangle with these opposite corner cells; repeatable
    #[arg(long, value_name = "X,Y,X,Y", allow_hyphen_values = true, value_parser = parse_rectangle)]
    avoid: Vec<Rectangle>,
    /// Keep more than this many cells from walls, centre to centre
    #[arg(long, value_name = "CELLS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = parse_clearance)]
    clearance: f64,
    /// Also draw the walls, the costs, the explored cells and the path in this PNG
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs<Format>,
}

impl GridCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let iter_other_paths = || [self.file.as_path()].into_iter().chain(self.picture.as_deref());
        let format = self.output.validate_and_get_format(iter_other_paths())?;
        self.picture.iter().try_for_each(|picture| picture::validate_path(picture, &self.file))?;
        let grid = match grid::read_as(&self.file, self.cells) {
            Err(error @ ReadError::NoCosts(_)) => bail!(UsageError(error.to_string())),
            grid => grid?.with_clearance(self.clearance)?,
        };

        let path = if let Some(file) = &self.picture {
            let mut picture = Picture::new(&CellShader::new(&grid, &self.avoid));
            let on_settled = |cell| picture.draw_explored_cell(cell);
            let path = grid.path_observed(self.from, self.to, &self.to_options(), on_settled)?;
            picture.draw_path(&path.cells);
            picture.write_png(file)?;
            // Check again that the output is not the picture: the comparison requires an existing file.
            self.output.validate_and_get_format(iter_other_paths())?;
            path
        } else {
            grid.path_with(self.from, self.to, &self.to_options())?
        };
        self.output.write(|out| match format {
            Format::Text => Ok(ascii::write_path(out, &grid, &self.avoid, &path)?),
            Format::Json => write_json(out, &path),
            Format::Csv => Ok(write_csv(out, &path)?),
        })
    }

    fn to_options(&self) -> PathOptions {
        let options = PathOptions::default().moves(self.moves);
        let options = self.algorithm.into_iter().fold(options, PathOptions::algorithm);
        let options =
            self.heuristic_weight.into_iter().fold(options, PathOptions::heuristic_weight);
        self.avoid.iter().copied().fold(options, PathOptions::avoid)
    }
}

fn write_json(out: &mut dyn Write, path: &Path) -> anyhow::Result<()> {
    let Path { cost, cells, algorithm, settled, optimal, .. } = path;
    let cells = Vec::from_iter(cells.iter().map(|cell| [cell.x, cell.y]));
    json::write_value(
        out,
        &json!({"cost": cost, "path": cells, "algorithm": algorithm.name(), "settled": settled, "optimal": optimal}),
    )
}

fn write_csv(out: &mut dyn Write, path: &Path) -> io::Result<()> {
    writeln!(out, "x,y")?;
    path.cells.iter().try_for_each(|cell| writeln!(out, "{cell}"))
}

/// Parses exactly `N` comma-separated integers.
fn parse_integers<const N: usize>(text: &str) -> Option<[u32; N]> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn parse_cell(text: &str) -> anyhow::Result<Cell> {
    let message = "expected a column and a row, from 0 at the top left, such as 12,3";
    parse_integers(text).map(Cell::from).context(message)
}

fn parse_rectangle(text: &str) -> anyhow::Result<Rectangle> {
    let message = "expected the column and row of two opposite corners, such as 2,0,5,3";
    let [x, y, other_x, other_y] = parse_integers(text).context(message)?;
    Ok(Rectangle::new([x, y], [other_x, other_y]))
}

fn parse_clearance(text: &str) -> anyhow::Result<f64> {
    let clearance = text.parse().ok().filter(|clearance| (0.0..f64::INFINITY).contains(clearance));
    clearance.context("expected a number of cells that is 0 or more, such as 2.5")
}

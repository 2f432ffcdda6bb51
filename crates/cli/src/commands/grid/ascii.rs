//! Writes a path's summary as text, with an ASCII rendering of the grid if that is small.

use std::io::{self, Write};

use wayline::grid::{Cell, Grid, Path, Rectangle};

use super::shading::{self, CellShader, CellStyle};
use crate::text;

/// The dimensions, in cells, of the largest grid that is rendered.
const MAX_COLUMNS: u32 = 80;
const MAX_ROWS: u32 = 60;
/// The symbols of passable cells, from the lowest cost to the highest.
const SHADE_SYMBOLS: [char; 3] = ['.', ':', '='];
const LEGEND: [(char, &str); 7] = [
    ('S', "start"),
    ('G', "goal"),
    ('*', "path"),
    ('#', "wall"),
    ('x', "kept off"),
    (':', "costly"),
    ('=', "costliest"),
];

pub fn write_path(
    out: &mut dyn Write,
    grid: &Grid,
    avoided: &[Rectangle],
    path: &Path,
) -> io::Result<()> {
    let (width, height) = (grid.width(), grid.height());
    let steps = text::format_count_with_noun(path.cells.len() - 1, "step");
    let optimality_note = if path.optimal { "" } else { ", perhaps not the cheapest" };
    writeln!(out, "cost {}, {steps}{optimality_note}", format_cost(path.cost))?;
    let (name, settled) =
        (path.algorithm.name(), text::format_count_with_noun(path.settled, "cell"));
    let grid_kind = if grid.is_uniform() { "uniform grid" } else { "cost raster" };
    writeln!(out, "{name} settled {settled} of this {width} by {height} {grid_kind}")?;
    if width > MAX_COLUMNS || height > MAX_ROWS {
        return writeln!(out, "see the path with --picture FILE.png, or list it with --format csv");
    }

    let shader = CellShader::new(grid, avoided);
    let mut symbols =
        Vec::from_iter(shading::iter_cells(grid).map(|cell| match shader.get_style(cell) {
            CellStyle::Wall => '#',
            CellStyle::Closed => 'x',
            CellStyle::Open { shade } => {
                SHADE_SYMBOLS[usize::from(shade) * SHADE_SYMBOLS.len() / 256]
            }
        }));
    let mut set_symbol = |cell: &Cell, symbol| symbols[(cell.y * width + cell.x) as usize] = symbol;
    path.cells.iter().for_each(|cell| set_symbol(cell, '*'));
    set_symbol(&path.cells[path.cells.len() - 1], 'G');
    set_symbol(&path.cells[0], 'S');

    // A space between columns makes cells about square, if the line still fits.
    let separator = if 2 * width <= MAX_COLUMNS { " " } else { "" };
    for row in symbols.chunks(width as usize) {
        write!(out, "\n{}", Vec::from_iter(row.iter().map(char::to_string)).join(separator))?;
    }
    let legend_entries = LEGEND.iter().filter(|(symbol, _)| symbols.contains(symbol));
    writeln!(
        out,
        "\n\n{}",
        Vec::from_iter(legend_entries.map(|(symbol, label)| format!("{symbol} {label}")))
            .join("   ")
    )
}

/// Formats `cost` to nine significant digits, without trailing zeros.
fn format_cost(cost: f64) -> String {
    let rounded: f64 = format!("{cost:.8e}").parse().unwrap_or(cost);
    if cost == 0.0 || (1e-4..1e9).contains(&cost) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

//! Renders a grid, the cells that a search explored and its path as a PNG.

use std::path::Path;

use anyhow::bail;
use image::codecs::png::PngEncoder;
use image::{Rgb, RgbImage};
use wayline::grid::Cell;

use super::shading::{CellShader, CellStyle};
use crate::exit::UsageError;
use crate::output::{self, check_output_is_not_input};

/// The length in pixels to which the longer side of a small grid is scaled up, approximately.
const TARGET_SIDE_PIXELS: u32 = 800;
/// The maximum side of a cell, in pixels.
const MAX_CELL_PIXELS: u32 = 32;

const WALL_COLOUR: [u8; 3] = [0x1c, 0x24, 0x30];
const CLOSED_COLOUR: [u8; 3] = [0xb4, 0xba, 0xc4];
const MIN_COST_COLOUR: [u8; 3] = [0xff, 0xff, 0xff];
const MAX_COST_COLOUR: [u8; 3] = [0xb0, 0x80, 0x40];
const EXPLORED_COLOUR: [u8; 3] = [0x1f, 0x5e, 0xea];
const EXPLORED_OPACITY: u8 = 80;
const PATH_COLOUR: [u8; 3] = [0xf0, 0x69, 0x1f];
const START_COLOUR: [u8; 3] = [0x16, 0x87, 0x4a];
const GOAL_COLOUR: [u8; 3] = [0xc6, 0x2f, 0x3b];

/// Fails unless `file` is a writable `.png` path other than `input`. Call it before the search.
pub fn validate_path(file: &Path, input: &Path) -> anyhow::Result<()> {
    check_output_is_not_input([input].into_iter(), file)?;
    if !file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        bail!(UsageError(format!(
            "--picture writes a PNG; change the extension of {} to .png",
            file.display()
        )));
    }
    output::check_writable(file)
}

pub struct Picture {
    pixels: RgbImage,
    /// The side of a cell, in pixels.
    cell_pixels: u32,
}

impl Picture {
    pub fn new(shader: &CellShader<'_>) -> Self {
        let (width, height) = (shader.grid.width(), shader.grid.height());
        let cell_pixels = (TARGET_SIDE_PIXELS / width.max(height)).clamp(1, MAX_CELL_PIXELS);
        let get_pixel = |x, y| match shader.get_style(Cell::new(x / cell_pixels, y / cell_pixels)) {
            CellStyle::Wall => Rgb(WALL_COLOUR),
            CellStyle::Closed => Rgb(CLOSED_COLOUR),
            CellStyle::Open { shade } => {
                Rgb(blend_colours(MIN_COST_COLOUR, MAX_COST_COLOUR, shade))
            }
        };
        Self {
            pixels: RgbImage::from_fn(width * cell_pixels, height * cell_pixels, get_pixel),
            cell_pixels,
        }
    }

    pub fn draw_explored_cell(&mut self, cell: Cell) {
        self.paint_cell(cell, 0, EXPLORED_COLOUR, EXPLORED_OPACITY);
    }

    /// Draws `path`, thick enough to stay visible when a large picture is scaled down.
    pub fn draw_path(&mut self, path: &[Cell]) {
        let (width, height) = self.pixels.dimensions();
        let margin = width.min(height) / TARGET_SIDE_PIXELS;
        let end_margin = (4 * margin + 4).saturating_sub(self.cell_pixels / 2);
        path.iter().for_each(|&cell| self.paint_cell(cell, margin, PATH_COLOUR, u8::MAX));
        self.paint_cell(path[path.len() - 1], end_margin, GOAL_COLOUR, u8::MAX);
        self.paint_cell(path[0], end_margin, START_COLOUR, u8::MAX);
    }

    pub fn write_png(&self, file: &Path) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        self.pixels.write_with_encoder(PngEncoder::new(&mut bytes))?;
        output::write_output(Some(file), |out| Ok(out.write_all(&bytes)?))
    }

    /// Blends `colour` over `cell`, and over `margin` pixels around it.
    fn paint_cell(&mut self, cell: Cell, margin: u32, colour: [u8; 3], opacity: u8) {
        let (cell_pixels, (width, height)) = (self.cell_pixels, self.pixels.dimensions());
        let get_pixel_range = |cell_index: u32, pixel_count| {
            (cell_index * cell_pixels).saturating_sub(margin)
                ..((cell_index + 1) * cell_pixels + margin).min(pixel_count)
        };
        for y in get_pixel_range(cell.y, height) {
            for x in get_pixel_range(cell.x, width) {
                let Rgb(pixel) = &mut self.pixels[(x, y)];
                *pixel = blend_colours(*pixel, colour, opacity);
            }
        }
    }
}

/// Alpha-blends `foreground` over `background`. `opacity` is from 0 (transparent) to 255 (opaque).
fn blend_colours(background: [u8; 3], foreground: [u8; 3], opacity: u8) -> [u8; 3] {
    let apply_opacity = |value: u8, opacity: u8| u16::from(value) * u16::from(opacity);
    std::array::from_fn(|channel| {
        ((apply_opacity(background[channel], !opacity)
            + apply_opacity(foreground[channel], opacity))
            / 255) as u8
    })
}

//! Parses a PNG or PGM image as an obstacle grid with one cell per pixel.

use std::hint::black_box;
use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, LumaA};

use super::cells::{CellValues, Raster, reserve_cells, validate_cell_count};
use super::error::RasterError;

/// Maximum size of a pixel in bytes: four channels of 16 bits.
const MAX_PIXEL_BYTES: u64 = 8;

/// Returns whether `head`, the start of a file, has a PNG or PNM signature.
pub fn matches_format(head: &[u8]) -> bool {
    matches!(image::guess_format(head), Ok(ImageFormat::Png | ImageFormat::Pnm))
}

/// Decodes an image of at most `max_cells` pixels. Dark pixels are walls.
pub fn parse(bytes: &[u8], max_cells: usize) -> Result<Raster, RasterError> {
    let convert_error = |error| match error {
        ImageError::Limits(_) => RasterError::TooLarge(format!("{max_cells} cells")),
        _ => RasterError::for_file(format!("the image is corrupt ({error}); export it again")),
    };
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_PIXEL_BYTES * max_cells as u64);
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(convert_error)?;
    let [width, height] = <[u32; 2]>::from(decoder.dimensions()).map(|side| side as usize);
    let cell_count = validate_cell_count(width, height, max_cells)?;
    // The decoder aborts if an allocation fails, so test the allocation first. The greyscale copy
    // and the wall flags take another three bytes per cell.
    reserve_cells(
        black_box(&mut Vec::<u8>::new()),
        decoder.total_bytes() as usize + 3 * cell_count,
    )?;

    let pixels = DynamicImage::from_decoder(decoder).map_err(convert_error)?.into_luma_alpha8();
    Ok(Raster { width, height, values: CellValues::Walls(pixels.pixels().map(is_dark).collect()) })
}

/// Returns whether the pixel, composited on white, is darker than 50% grey.
fn is_dark(&LumaA([luma, alpha]): &LumaA<u8>) -> bool {
    u32::from(255 - luma) * u32::from(alpha) > 255 * 255 / 2
}

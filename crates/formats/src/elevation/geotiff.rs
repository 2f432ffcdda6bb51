//! GeoTIFF with one band, after the OGC GeoTIFF standard and GDAL's tags for no data and scaling.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use quick_xml::events::Event;
use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder, DecodingResult};
use tiff::tags::Tag;

use super::describe_corruption;
use super::grid::Grid;

const MODEL_TYPE_KEY: u16 = 1_024;
const GEOGRAPHIC_MODEL: u16 = 2;
const RASTER_TYPE_KEY: u16 = 1_025;
const PIXEL_IS_POINT: u16 = 2;
const VERTICAL_CRS_KEY: u16 = 4_096;
/// The EPSG codes of NGVD29, Poolbeg and NAVD88 heights in feet.
const FOOT_CRS_CODES: [u16; 4] = [5_702, 5_754, 6_360, 8_228];
const VERTICAL_UNIT_KEY: u16 = 4_099;
/// The EPSG codes of the foot and the US survey foot.
const FOOT_UNITS: [u16; 2] = [9_002, 9_003];
const GDAL_METADATA_TAG: u16 = 42_112;
/// The maximum cells in a row of a strip or tile. The decoder limits the memory of the cells inside
/// the image, but not that of a tile's padding.
const MAX_CHUNK_WIDTH: u32 = 1 << 24;

type TiffDecoder = Decoder<BufReader<File>>;

/// The cells of a file. Each strip or tile is decoded at its first use.
pub struct GeoTiffCells {
    decoder: TiffDecoder,
    chunk_size: [usize; 2],
    chunks_per_row: usize,
    chunks: Vec<Chunk>,
    no_data: Option<f32>,
    /// The factor and the offset from a cell's value to metres.
    scaling: [f32; 2],
}

enum Chunk {
    Encoded,
    /// Omitted from a sparse file.
    Absent,
    Decoded {
        width: usize,
        cells: Vec<f32>,
    },
}

pub fn open(file: BufReader<File>, path: &Path) -> Result<(Grid, GeoTiffCells), String> {
    let mut decoder = Decoder::new(file).map_err(describe_error)?;
    let band_count =
        decoder.find_tag_unsigned(Tag::SamplesPerPixel).map_err(describe_error)?.unwrap_or(1u16);
    if band_count != 1 {
        return Err(format!(
            "it has {band_count} bands, and an elevation model has one; select it with `gdal_translate -b 1 {path:?} band.tif`"
        ));
    }
    let keys: Vec<u16> = decoder
        .find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)
        .map_err(describe_error)?
        .unwrap_or_default();
    // After a header of the same size, an entry has a key, a location, a count and a value.
    let find_key = |key| {
        keys.chunks_exact(4).skip(1).find(|entry| entry[..2] == [key, 0]).map(|entry| entry[3])
    };
    let grid = read_grid(&mut decoder, find_key(RASTER_TYPE_KEY) == Some(PIXEL_IS_POINT))
        .map_err(describe_error)?;
    let Some((mut grid, is_rotated)) = grid else {
        return Err("it has no georeferencing; export it as GeoTIFF in EPSG:4326".into());
    };
    let is_in_degrees =
        grid.origin[0].abs() <= 361.0 && grid.origin[1].abs() <= 91.0 && grid.step[0] <= 360.0;
    if find_key(MODEL_TYPE_KEY).is_some_and(|model| model != GEOGRAPHIC_MODEL)
        || !is_in_degrees
        || is_rotated
    {
        return Err(format!(
            "it is projected or rotated, and not a grid of longitudes and latitudes; convert it with \
             `gdalwarp -t_srs EPSG:4326 -r bilinear -dstnodata -32768 {path:?} wgs84.tif`"
        ));
    }
    if grid.size.iter().any(|&count| count < 2) || !(grid.step[0] > 0.0 && grid.step[1].is_normal())
    {
        return Err(
            "its grid is degenerate; expected at least 2 x 2 cells, with columns from west to east"
                .into(),
        );
    }
    let (chunk_width, _) = decoder.chunk_dimensions();
    if chunk_width > MAX_CHUNK_WIDTH {
        return Err(describe_corruption(format!(
            "its strips or tiles are {chunk_width} cells wide, and the limit is {MAX_CHUNK_WIDTH}"
        )));
    }
    grid.origin[0] = (grid.origin[0] + 180.0).rem_euclid(360.0) - 180.0;
    let is_in_feet = find_key(VERTICAL_UNIT_KEY).is_some_and(|unit| FOOT_UNITS.contains(&unit))
        || find_key(VERTICAL_CRS_KEY).is_some_and(|code| FOOT_CRS_CODES.contains(&code));
    if has_mask(&mut decoder).map_err(describe_error)? {
        return Err(format!(
            "it marks missing cells with a mask; convert it with `gdalwarp -dstnodata -32768 {path:?} nodata.tif`"
        ));
    }
    Ok((grid, GeoTiffCells::new(decoder, &grid, is_in_feet).map_err(describe_error)?))
}

/// Returns whether the file has a transparency mask in place of a no-data value. GDAL writes it as the
/// second image.
fn has_mask(decoder: &mut TiffDecoder) -> Result<bool, TiffError> {
    const MASK_FLAG: u32 = 4;
    let Some(pointer) = decoder.ifd_pointer().filter(|_| decoder.more_images()) else {
        return Ok(false);
    };
    let Some(next) = decoder.read_directory(pointer)?.next() else { return Ok(false) };
    let directory = decoder.read_directory(next)?;
    let flags: Option<u32> =
        decoder.read_directory_tags(&directory).find_tag_unsigned(Tag::NewSubfileType)?;
    Ok(flags.is_some_and(|flags| flags & MASK_FLAG != 0)
        && decoder.find_tag(Tag::GdalNodata)?.is_none())
}

/// Returns the grid of the first image and whether it is rotated, if it has georeferencing.
fn read_grid(
    decoder: &mut TiffDecoder,
    is_pixel_point: bool,
) -> Result<Option<(Grid, bool)>, TiffError> {
    let size = <[u32; 2]>::from(decoder.dimensions()?).map(|count| count as usize);
    let mut read_numbers =
        |tag| decoder.find_tag(tag)?.map_or(Ok(Vec::new()), |value| value.into_f64_vec());
    let (matrix, tie_point, scale) = (
        read_numbers(Tag::ModelTransformationTag)?,
        read_numbers(Tag::ModelTiepointTag)?,
        read_numbers(Tag::ModelPixelScaleTag)?,
    );
    let (corner, step, is_rotated) = match (&matrix[..], &tie_point[..], &scale[..]) {
        (_, &[column, row, _, x, y, ..], &[dx, dy, ..]) => {
            ([x - column * dx, y + row * dy], [dx, -dy], false)
        }
        (&[dx, x_by_row, _, x, y_by_column, dy, _, y, ..], ..) => {
            ([x, y], [dx, dy], x_by_row != 0.0 || y_by_column != 0.0)
        }
        _ => return Ok(None),
    };
    let centre_offset = if is_pixel_point { 0.0 } else { 0.5 };
    let origin = [0, 1].map(|axis| corner[axis] + centre_offset * step[axis]);
    Ok(Some((Grid { origin, step, size }, is_rotated)))
}

impl GeoTiffCells {
    fn new(mut decoder: TiffDecoder, grid: &Grid, is_in_feet: bool) -> Result<Self, TiffError> {
        let mut read_text =
            |tag| decoder.find_tag(tag)?.map_or(Ok(String::new()), |value| value.into_string());
        let no_data = read_text(Tag::GdalNodata)?.trim().parse().ok();
        let metadata = read_text(Tag::from_u16_exhaustive(GDAL_METADATA_TAG))?;
        let find_number = |role| find_metadata_item(&metadata, role)?.parse::<f32>().ok();
        let is_in_feet = is_in_feet
            || find_metadata_item(&metadata, "unittype")
                .is_some_and(|unit| ["ft", "foot", "feet"].iter().any(|it| unit.contains(it)));
        let scaling = [find_number("scale").unwrap_or(1.0), find_number("offset").unwrap_or(0.0)];

        let byte_counts = decoder.get_tag_u64_vec(match decoder.get_chunk_type() {
            ChunkType::Strip => Tag::StripByteCounts,
            ChunkType::Tile => Tag::TileByteCounts,
        })?;
        let chunk_size =
            <[u32; 2]>::from(decoder.chunk_dimensions()).map(|count| count.max(1) as usize);
        Ok(Self {
            decoder,
            chunk_size,
            chunks_per_row: grid.size[0].div_ceil(chunk_size[0]),
            chunks: byte_counts
                .iter()
                .map(|&count| if count == 0 { Chunk::Absent } else { Chunk::Encoded })
                .collect(),
            no_data,
            scaling: scaling.map(|number| if is_in_feet { number * 0.3048 } else { number }),
        })
    }

    /// Returns the elevation of a cell in metres, or NaN.
    #[inline]
    pub fn get(&mut self, [column, row]: [usize; 2]) -> Result<f32, String> {
        let [chunk_width, chunk_height] = self.chunk_size;
        let index = row / chunk_height * self.chunks_per_row + column / chunk_width;
        if let Some(Chunk::Encoded) = self.chunks.get(index) {
            self.chunks[index] = self.decode_chunk(index as u32).map_err(describe_error)?;
        }
        let Some(Chunk::Decoded { width, cells }) = self.chunks.get(index) else {
            return Ok(f32::NAN);
        };
        Ok(cells
            .get(row % chunk_height * width + column % chunk_width)
            .copied()
            .unwrap_or(f32::NAN))
    }

    #[cold]
    fn decode_chunk(&mut self, index: u32) -> Result<Chunk, TiffError> {
        macro_rules! convert_cells {
            ($($variant:ident)*) => {
                match self.decoder.read_chunk(index)? {
                    $(DecodingResult::$variant(cells) => cells.into_iter().map(|cell| cell as f32).collect(),)*
                    DecodingResult::F16(cells) => cells.into_iter().map(f32::from).collect(),
                    DecodingResult::F32(cells) => cells,
                }
            };
        }
        let mut cells: Vec<f32> = convert_cells!(U8 U16 U32 U64 I8 I16 I32 I64 F64);
        let [factor, offset] = self.scaling;
        for cell in &mut cells {
            *cell = if Some(*cell) == self.no_data { f32::NAN } else { *cell * factor + offset };
        }
        Ok(Chunk::Decoded { width: self.decoder.chunk_data_dimensions(index).0 as usize, cells })
    }
}

/// Returns the text of the item with `role` in GDAL's XML metadata, in lower case.
fn find_metadata_item(metadata: &str, role: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(metadata);
    loop {
        match reader.read_event().ok()? {
            Event::Start(item)
                if item.try_get_attribute("role").ok()?.is_some_and(|it| it.value == role) =>
            {
                return Some(reader.read_text(item.name()).ok()?.trim().to_lowercase());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn describe_error(error: TiffError) -> String {
    match error {
        TiffError::UnsupportedError(_) | TiffError::LimitsExceeded => format!(
            "{error}; convert it with `gdal_translate -co COMPRESS=DEFLATE -co TILED=YES INPUT.tif OUTPUT.tif`"
        ),
        _ => describe_corruption(error),
    }
}

#[cfg(test)]
mod tests {
    use tiff::encoder::TiffEncoder;

    use super::*;

    /// Opens a file of 2 x 2 cells in one sparse tile.
    fn open_tiled_file(tile_width: u32) -> Result<Grid, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut encoder = TiffEncoder::new(file.as_file()).unwrap();
        let mut directory = encoder.image_directory().unwrap();
        let entries = [
            (Tag::ImageWidth, 2),
            (Tag::ImageLength, 2),
            (Tag::BitsPerSample, 8),
            (Tag::PhotometricInterpretation, 1),
            (Tag::TileWidth, tile_width),
            (Tag::TileLength, 16),
            (Tag::TileOffsets, 0),
            (Tag::TileByteCounts, 0),
        ];
        entries.into_iter().for_each(|(tag, value)| directory.write_tag(tag, value).unwrap());
        directory.write_tag(Tag::ModelPixelScaleTag, &[0.1_f64; 3][..]).unwrap();
        directory.write_tag(Tag::ModelTiepointTag, &[0.0_f64; 6][..]).unwrap();
        directory.finish().unwrap();
        open(BufReader::new(file.reopen().unwrap()), file.path()).map(|(grid, _)| grid)
    }

    #[test]
    fn tile_width_above_the_limit_is_rejected_before_decoding() {
        assert_eq!(open_tiled_file(MAX_CHUNK_WIDTH).unwrap().size, [2, 2]);
        let message = open_tiled_file(4_000_000_000).err().unwrap();
        assert!(message.contains("4000000000 cells wide"), "{message}");
    }
}

//! Synthetic elevation models.

use std::fs::File;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray32Float;
use tiff::tags::Tag;
use wayline::{BuildOptions, LonLat, Profile};

/// The length of a degree of latitude.
const DEGREE_M: f64 = 111_195.08;

/// A temporary GeoTIFF file with cells of 20 m, which spans 4 km on each side of a point.
pub struct Terrain {
    /// The path of the file.
    pub path: PathBuf,
    _directory: TempDir,
}

impl Terrain {
    /// `get_elevation_m` takes the metres east and north of `centre`, and may return NaN.
    pub fn new(centre: LonLat, mut get_elevation_m: impl FnMut(f64, f64) -> f64) -> Self {
        const SIDE: u32 = 401;
        let to_offset_m = |index| f64::from(index) * 20.0 - 4_000.0;
        let cells = (0..SIDE * SIDE).map(|index| {
            get_elevation_m(to_offset_m(index % SIDE), -to_offset_m(index / SIDE)) as f32
        });
        let step = [20.0 / DEGREE_M / centre.lat.to_radians().cos(), 20.0 / DEGREE_M];
        let corner = [centre.lon - 200.5 * step[0], centre.lat + 200.5 * step[1]];
        let directory = TempDir::new().unwrap();
        let path = directory.path().join("terrain.tif");
        write_geotiff(&path, SIDE, &Vec::from_iter(cells), [corner, step], &[[1_024, 2]]);
        Self { path, _directory: directory }
    }

    /// Returns the options of a build with `profile` on this terrain.
    pub fn to_options(&self, profile: Profile) -> BuildOptions {
        BuildOptions::default().profile(profile).elevation(&self.path)
    }
}

/// Writes a GeoTIFF with rows of `width` cells from north to south, and with the ids and values of `keys`.
pub fn write_geotiff(
    path: &Path,
    width: u32,
    cells: &[f32],
    [corner, step]: [[f64; 2]; 2],
    keys: &[[u16; 2]],
) {
    let mut encoder = TiffEncoder::new(File::create(path).unwrap()).unwrap();
    let mut image = encoder.new_image::<Gray32Float>(width, cells.len() as u32 / width).unwrap();
    let entries = keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]);
    let directory = Vec::from_iter([1, 1, 0, keys.len() as u16].into_iter().chain(entries));
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
    image.encoder().write_tag(Tag::ModelPixelScaleTag, &[step[0], step[1], 0.0][..]).unwrap();
    image
        .encoder()
        .write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner[0], corner[1], 0.0][..])
        .unwrap();
    image.write_data(cells).unwrap();
}

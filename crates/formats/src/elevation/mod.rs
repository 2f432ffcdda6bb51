//! Digital elevation models in geographic coordinates. Errors are messages with a cause and a hint.
//!
//! | module | job |
//! |---|---|
//! | `hgt`, `geotiff` | read one format each |
//! | `grid` | maps coordinates to cells |
//! | `sampler` | interpolates between cells, and fills voids |

mod geotiff;
mod grid;
mod hgt;
mod sampler;

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::{PATH_HINT, describe_io_error};
pub use grid::Bounds;
pub use sampler::{Sample, Sampler};

const DOWNLOAD_HINT: &str = "if it is truncated or corrupt, download it again";
const NAME_HINT: &str = "expected SRTM tiles (.hgt, .hgt.gz, or .hgt in a .zip) or GeoTIFF (.tif)";

/// One raster: a file, or an entry of a zip archive.
#[derive(Clone, Debug)]
pub struct Raster {
    /// The file.
    pub path: PathBuf,
    /// The area that it covers.
    pub bounds: Bounds,
    encoding: Encoding,
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Hgt,
    GzippedHgt,
    /// With the index of the entry.
    ZippedHgt(usize),
    GeoTiff,
}

/// Returns the files in `directory` and below whose names are those of rasters, sorted by path.
pub fn list_raster_files(directory: &Path) -> Result<Vec<PathBuf>, String> {
    let mut paths = Vec::new();
    for entry in WalkDir::new(directory).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| format!("{error}; {PATH_HINT}"))?;
        if entry.file_type().is_file() && select_encoding(entry.path()).is_some() {
            paths.push(entry.into_path());
        }
    }
    if paths.is_empty() {
        return Err(format!("the directory has no elevation file; {NAME_HINT}"));
    }
    Ok(paths)
}

/// Returns the rasters in the file at `path`, without reading their cells.
pub fn read_raster_headers(path: &Path) -> Result<Vec<Raster>, String> {
    let file = open_file(path)?;
    let encoding = select_encoding(path).ok_or(format!(
        "its extension is unknown; {NAME_HINT}, to which `gdal_translate` converts other rasters"
    ))?;
    let create_raster = |bounds, encoding| Raster { path: path.into(), bounds, encoding };
    match encoding {
        Encoding::GeoTiff => {
            Ok(vec![create_raster(geotiff::open(file, path)?.0.get_bounds(), encoding)])
        }
        Encoding::Hgt | Encoding::GzippedHgt => {
            Ok(vec![create_raster(hgt::parse_bounds(path)?, encoding)])
        }
        Encoding::ZippedHgt(_) => {
            let (mut archive, mut rasters) =
                (ZipArchive::new(file).map_err(describe_corruption)?, Vec::new());
            for index in 0..archive.len() {
                let name =
                    archive.by_index_raw(index).map_err(describe_corruption)?.enclosed_name();
                if let Some(name) =
                    name.filter(|name| matches!(select_encoding(name), Some(Encoding::Hgt)))
                {
                    let bounds = hgt::parse_bounds(&name).or_else(|_| hgt::parse_bounds(path))?;
                    rasters.push(create_raster(bounds, Encoding::ZippedHgt(index)));
                }
            }
            if rasters.is_empty() {
                return Err(
                    "the archive has no .hgt file; extract it if it has GeoTIFF files".into()
                );
            }
            Ok(rasters)
        }
    }
}

impl Raster {
    /// Opens the raster. An SRTM tile is read whole, and a GeoTIFF's strips or tiles on demand.
    pub fn open(&self) -> Result<Sampler, String> {
        let file = open_file(&self.path)?;
        match self.encoding {
            Encoding::Hgt => hgt::read(file, self.bounds),
            Encoding::GzippedHgt => hgt::read(MultiGzDecoder::new(file), self.bounds),
            Encoding::ZippedHgt(index) => {
                let mut archive = ZipArchive::new(file).map_err(describe_corruption)?;
                hgt::read(archive.by_index(index).map_err(describe_corruption)?, self.bounds)
            }
            Encoding::GeoTiff => {
                let (grid, cells) = geotiff::open(file, &self.path)?;
                Ok(Sampler::new(grid, sampler::Cells::GeoTiff(Box::new(cells))))
            }
        }
    }
}

/// Returns the encoding that the extension of `path` implies. Hidden files, such as the metadata that
/// macOS adds, have none.
fn select_encoding(path: &Path) -> Option<Encoding> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let extensions = [
        (".hgt", Encoding::Hgt),
        (".hgt.gz", Encoding::GzippedHgt),
        (".zip", Encoding::ZippedHgt(0)),
        (".tif", Encoding::GeoTiff),
        (".tiff", Encoding::GeoTiff),
    ];
    let entry = extensions.into_iter().find(|(extension, _)| name.ends_with(extension));
    entry.filter(|_| !name.starts_with("._")).map(|(_, encoding)| encoding)
}

fn open_file(path: &Path) -> Result<BufReader<File>, String> {
    File::open(path)
        .map(BufReader::new)
        .map_err(|error: io::Error| describe_io_error(&error, PATH_HINT))
}

fn describe_corruption(error: impl std::fmt::Display) -> String {
    format!("{error}; {DOWNLOAD_HINT}")
}

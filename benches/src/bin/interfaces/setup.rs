//! The maps and files of the jobs, and how each interface applies them before its queries.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;
use serde_json::Value;
use tempfile::TempDir;
use wayline::{Changes, Profile, Router};
use wayline_benches::process::WaylineBinary;
use wayline_benches::{terrain, traffic};
use wayline_graph::file::{Checksums, MapFile};

const PROFILE_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/profiles/van.toml");

/// The router that a job queries. Only the command line derives it again for each query.
#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    Plain,
    CustomProfile,
    Truck,
    CurrentSpeeds,
    WeeklySpeeds,
    Elevation,
}

/// The temporary files for one extract.
pub struct Files(TempDir);

impl Files {
    /// Builds the maps of `extract`, with synthetic speeds and terrain.
    pub fn create(wayline: &WaylineBinary, extract: &Path) -> Result<Self> {
        let (files, rng) = (Self(tempfile::tempdir()?), &mut Rng::with_seed(1));
        let map = files.get_map_path(Setup::Plain);
        wayline.build(extract, &map, &[])?;
        let file = MapFile::open(&map, Checksums::Skip)?;
        let roads = &file.map().network.roads;
        traffic::write_speeds(&files.get_speeds_path(), roads, rng)?;

        let [weekly_speeds, tiles] = ["weekly.csv", "tiles"].map(|name| files.get_path(name));
        traffic::write_weekly_speeds(&weekly_speeds, roads, rng)?;
        let args = ["--weekly-speeds", &weekly_speeds.to_string_lossy()];
        wayline.build(&map, &files.get_map_path(Setup::WeeklySpeeds), &args)?;

        fs::create_dir(&tiles)?;
        terrain::write_tiles(Router::open(&map)?.info().bbox, &tiles)?;
        let args = ["--elevation", &tiles.to_string_lossy()];
        wayline.build(extract, &files.get_map_path(Setup::Elevation), &args)?;
        Ok(files)
    }

    pub fn get_map_path(&self, setup: Setup) -> PathBuf {
        self.get_path(match setup {
            Setup::WeeklySpeeds => "weekly.wayline",
            Setup::Elevation => "elevation.wayline",
            _ => "plain.wayline",
        })
    }

    pub fn get_path(&self, file_name: &str) -> PathBuf {
        self.0.path().join(file_name)
    }

    fn get_speeds_path(&self) -> PathBuf {
        self.get_path("speeds.csv")
    }
}

impl Setup {
    pub fn open_router(self, files: &Files) -> Result<Router> {
        let router = Router::open(files.get_map_path(self))?;
        Ok(match self {
            Self::CustomProfile => router.with_profile(&Profile::from_file(PROFILE_PATH)?)?,
            Self::Truck => router.with_profile(&Profile::truck())?,
            Self::CurrentSpeeds => {
                let speeds = wayline::read_speeds(files.get_speeds_path())?;
                router.with_changes(&Changes::default().speeds(speeds))?
            }
            Self::Plain | Self::WeeklySpeeds | Self::Elevation => router,
        })
    }

    /// Returns the name and the value of the option that the command line and Python take, if any.
    pub fn get_option(self, files: &Files) -> Option<(&'static str, PathBuf)> {
        match self {
            Self::CustomProfile => Some(("profile", PROFILE_PATH.into())),
            Self::Truck => Some(("profile", "truck".into())),
            Self::CurrentSpeeds => Some(("speeds", files.get_speeds_path())),
            Self::Plain | Self::WeeklySpeeds | Self::Elevation => None,
        }
    }

    /// Returns [`Self::get_option`] as arguments of the program.
    pub fn to_arguments(self, files: &Files) -> Vec<OsString> {
        let option = self.get_option(files).into_iter();
        option.flat_map(|(name, value)| [format!("--{name}").into(), value.into()]).collect()
    }

    /// Returns the `profile` of a JSON request, if it has one: a name or an object.
    pub fn to_request_profile(self) -> Result<Option<Value>> {
        Ok(match self {
            Self::CustomProfile => Some(Profile::from_file(PROFILE_PATH)?.to_json().parse()?),
            Self::Truck => Some("truck".into()),
            _ => None,
        })
    }
}

//! The files that a soak test serves, and the order in which it replaces them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fastrand::Rng;
use tempfile::TempDir;
use wayline_benches::process::WaylineBinary;
use wayline_benches::server::Server;
use wayline_benches::traffic;
use wayline_graph::file::{Checksums, MapFile};

/// The maps differ in their metric.
const METRICS: [&str; 2] = ["time", "distance"];
/// The first version has no speeds, so that requests also use the contraction hierarchy.
const SPEEDS_VERSION_COUNT: usize = 3;
/// The number of combinations of a map and a version of the speeds.
pub const STATE_COUNT: usize = METRICS.len() * SPEEDS_VERSION_COUNT;
/// The name and the text of the profile that the server has under a name.
pub const ADDED_PROFILE: (&str, &str) = ("van", include_str!("../../../../data/profiles/van.toml"));

/// The map and the speeds that a server has loaded.
#[derive(Clone, Copy)]
pub struct State {
    map_index: usize,
    speeds_index: usize,
}

impl State {
    /// Returns the state after `generation` updates. Odd updates replace the speeds, and even ones
    /// the map.
    pub fn from_generation(generation: usize) -> Self {
        Self {
            map_index: generation / 2 % METRICS.len(),
            speeds_index: generation.div_ceil(2) % SPEEDS_VERSION_COUNT,
        }
    }

    pub fn from_index(index: usize) -> Self {
        Self { map_index: index % METRICS.len(), speeds_index: index / METRICS.len() }
    }

    /// Returns a unique index below [`STATE_COUNT`].
    pub fn to_index(self) -> usize {
        self.speeds_index * METRICS.len() + self.map_index
    }
}

/// The files of every state, and the two that the server reads.
pub struct Inputs(TempDir);

impl Inputs {
    /// Builds the maps of `extract` with weekly speeds, and writes the other files.
    pub fn create(wayline: &WaylineBinary, extract: &Path) -> Result<Self> {
        let (inputs, rng) = (Self(tempfile::tempdir()?), &mut Rng::with_seed(1));
        let [base_map, weekly_speeds] =
            ["base.wayline", "weekly.csv"].map(|name| inputs.get_path(name));
        wayline.build(extract, &base_map, &[])?;
        let file = MapFile::open(&base_map, Checksums::Skip)?;
        let roads = &file.map().network.roads;

        traffic::write_weekly_speeds(&weekly_speeds, roads, rng)?;
        for (index, metric) in METRICS.into_iter().enumerate() {
            let args = ["--metric", metric, "--weekly-speeds", &weekly_speeds.to_string_lossy()];
            wayline.build(&base_map, &inputs.get_map_path(index), &args)?;
        }
        fs::write(inputs.get_speeds_path(0), "way_id,speed_kmh\n")?;
        for index in 1..SPEEDS_VERSION_COUNT {
            traffic::write_speeds(&inputs.get_speeds_path(index), roads, rng)?;
        }
        fs::write(inputs.get_profile_path(), ADDED_PROFILE.1)?;
        Ok(inputs)
    }

    /// Starts a server in `state`. Only one may run at a time, because they share their files.
    pub fn start_server(
        &self,
        wayline: &WaylineBinary,
        state: State,
        extra_args: &[OsString],
    ) -> Result<Server> {
        let args = [
            "--speeds".into(),
            self.replace_speeds(state)?.into(),
            "--add-profile".into(),
            self.get_profile_path().into(),
        ];
        wayline.serve_with(&self.replace_map(state)?, &[&args, extra_args].concat())
    }

    /// Replaces the served map with that of `state`, and returns its path.
    pub fn replace_map(&self, state: State) -> Result<PathBuf> {
        self.replace_atomically("served.wayline", &self.get_map_path(state.map_index))
    }

    /// Replaces the served speeds file with that of `state`, and returns its path.
    pub fn replace_speeds(&self, state: State) -> Result<PathBuf> {
        self.replace_atomically("served.csv", &self.get_speeds_path(state.speeds_index))
    }

    pub fn get_map_path(&self, index: usize) -> PathBuf {
        self.get_path(&format!("{}.wayline", METRICS[index]))
    }

    fn get_speeds_path(&self, index: usize) -> PathBuf {
        self.get_path(&format!("speeds-{index}.csv"))
    }

    fn get_profile_path(&self) -> PathBuf {
        self.get_path(&format!("{}.toml", ADDED_PROFILE.0))
    }

    fn get_path(&self, file_name: &str) -> PathBuf {
        self.0.path().join(file_name)
    }

    fn replace_atomically(&self, file_name: &str, source: &Path) -> Result<PathBuf> {
        let [temp_path, path] = ["next", file_name].map(|name| self.get_path(name));
        fs::copy(source, &temp_path)?;
        fs::rename(temp_path, &path)?;
        Ok(path)
    }
}

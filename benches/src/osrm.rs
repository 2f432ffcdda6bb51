//! Builds OSRM datasets and serves them on localhost.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use wayline::Mode;

use crate::get_base_name;
use crate::process::{ResourceUsage, measure_command, run_command};
#[cfg(feature = "peers")]
use crate::server::Server;
use crate::timing::measure_time;

/// The arguments shared by the benchmarks that compare with OSRM. Flatten them into a command's
/// options.
#[derive(Clone, Debug, clap::Args)]
pub struct OsrmArgs {
    /// OSM extracts, in PBF
    #[arg(required = true)]
    pub extracts: Vec<PathBuf>,
    /// The OSRM installation to compare with.
    #[command(flatten)]
    pub osrm: Osrm,
    /// Cache builds in this directory, and reuse them for extracts of the same name
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
}

impl OsrmArgs {
    /// Returns the directory for builds: `--work` if it is set, or else `temp_directory`.
    pub fn get_work_directory<'a>(&'a self, temp_directory: &'a Path) -> &'a Path {
        self.work.as_deref().unwrap_or(temp_directory)
    }
}

/// An installation of OSRM. Flatten it into a command's options.
#[derive(Clone, Debug, clap::Args)]
pub struct Osrm {
    /// The directory that contains OSRM's bin/ and share/profiles/
    #[arg(long = "osrm", env = "OSRM_DIR", value_name = "DIR")]
    pub directory: PathBuf,
}

impl Osrm {
    /// Returns the path of OSRM's bundled profile for `mode`.
    pub fn get_profile_path(&self, mode: Mode) -> PathBuf {
        let name = match mode {
            Mode::Car => "car.lua",
            Mode::Bike => "bicycle.lua",
            Mode::Foot => "foot.lua",
        };
        self.directory.join("share/profiles").join(name)
    }

    /// Runs `osrm-extract` and `osrm-contract` on the PBF file `extract`, with output in
    /// `directory`.
    pub fn build(&self, extract: &Path, profile: &Path, directory: &Path) -> Result<ResourceUsage> {
        let extract_usage = self.run_extraction(extract, profile, directory)?;
        let dataset = get_dataset_path(directory);
        let contract_usage = measure_command(self.create_command("osrm-contract").arg(&dataset))?;
        Ok(ResourceUsage {
            seconds: extract_usage.seconds + contract_usage.seconds,
            peak_bytes: extract_usage.peak_bytes.max(contract_usage.peak_bytes),
        })
    }

    /// Writes to `path` a car profile with no excludable classes.
    pub fn write_profile_without_exclusions(&self, path: &Path) -> Result<()> {
        let car_profile = self.get_profile_path(Mode::Car);
        let script = format!(
            "package.path = {:?} .. ';' .. package.path
            local car = dofile({car_profile:?})
            local setup = car.setup
            car.setup = function() local profile = setup(); profile.excludable = {{}}; return profile end
            return car",
            car_profile.with_file_name("?.lua")
        );
        Ok(fs::write(path, script)?)
    }

    /// Returns the total size in bytes of the files in `directory` that `osrm-routed` loads.
    pub fn get_dataset_bytes(&self, directory: &Path) -> Result<u64> {
        let inputs = String::from_utf8(
            self.create_command("osrm-routed").arg("--list-inputs").output()?.stdout,
        )?;
        let extensions = inputs.split_whitespace().filter_map(|word| word.strip_prefix('.'));
        Ok(extensions
            .filter_map(|extension| {
                get_dataset_path(directory).with_extension(extension).metadata().ok()
            })
            .map(|metadata| metadata.len())
            .sum())
    }

    /// Returns the subdirectory of `work_directory` with the build of `extract` for `mode`, and
    /// builds it if it is missing.
    pub fn get_or_build(
        &self,
        extract: &Path,
        mode: Mode,
        work_directory: &Path,
    ) -> Result<PathBuf> {
        let directory = work_directory.join(format!("{}-{}", get_base_name(extract), mode.name()));
        // The hierarchy is written last.
        if !get_dataset_path(&directory).with_extension("osrm.hsgr").exists() {
            self.build(extract, &self.get_profile_path(mode), &directory)?;
        }
        Ok(directory)
    }

    /// Like [`Self::get_or_build`], but the build is for multi-level Dijkstra, and not customized.
    pub fn get_or_partition(
        &self,
        extract: &Path,
        mode: Mode,
        work_directory: &Path,
    ) -> Result<PathBuf> {
        let directory =
            work_directory.join(format!("{}-{}-mld", get_base_name(extract), mode.name()));
        let (dataset, marker) = (get_dataset_path(&directory), directory.join("complete"));
        if !marker.exists() {
            self.run_extraction(extract, &self.get_profile_path(mode), &directory)?;
            run_command(self.create_command("osrm-partition").arg(dataset))?;
            fs::write(marker, "")?;
        }
        Ok(directory)
    }

    /// Returns the seconds that `osrm-customize` takes to apply `speeds_path` to the build in
    /// `directory`, on `thread_count` threads.
    pub fn time_customization(
        &self,
        directory: &Path,
        speeds_path: &Path,
        thread_count: usize,
    ) -> Result<f64> {
        // The program overwrites the build's weights, so it gets a copy.
        let copy = tempfile::tempdir()?;
        for entry in fs::read_dir(directory)? {
            let entry = entry?;
            fs::copy(entry.path(), copy.path().join(entry.file_name()))?;
        }
        let mut command = self.create_command("osrm-customize");
        command.arg(get_dataset_path(copy.path())).arg("--segment-speed-file").arg(speeds_path);
        command.args(["--threads", &thread_count.to_string()]);
        let (result, seconds) = measure_time(|| run_command(&mut command));
        result.map(|_| seconds)
    }

    /// Starts `osrm-routed` on the build in `directory`, with `extra_args`.
    #[cfg(feature = "peers")]
    pub fn serve(&self, directory: &Path, extra_args: &[&str]) -> Result<Server> {
        Server::start(|port| {
            let mut command = self.create_command("osrm-routed");
            command.arg(get_dataset_path(directory)).args(["-i", "127.0.0.1", "-p", port]);
            command.args(["-l", "WARNING"]).args(extra_args);
            command
        })
    }

    fn run_extraction(
        &self,
        extract: &Path,
        profile: &Path,
        directory: &Path,
    ) -> Result<ResourceUsage> {
        fs::create_dir_all(directory)
            .with_context(|| format!("cannot create {}", directory.display()))?;
        let mut command = self.create_command("osrm-extract");
        measure_command(
            command.arg(extract).arg("-p").arg(profile).arg("-o").arg(get_dataset_path(directory)),
        )
    }

    fn create_command(&self, name: &str) -> Command {
        Command::new(self.directory.join("bin").join(name))
    }
}

/// Returns the base path of the dataset's files in `directory`.
fn get_dataset_path(directory: &Path) -> PathBuf {
    directory.join("map.osrm")
}

//! The `MAP` argument of a command: a built map, or a build input with its build options.

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::Args;
use wayline::params::TimeParams;
use wayline::{OpenOptions, RouteOptions, Router};

use crate::build_args::BuildArgs;
use crate::changes::ChangeArgs;
use crate::exit::UsageError;

#[derive(Args)]
pub struct MapArgs {
    /// A .wayline file, or any input of `build`, to build in memory first
    #[arg(value_name = "MAP", help_heading = None)]
    path: PathBuf,
    /// Memory-map the file, to share it between processes or to use a map larger than memory; replace it only by renaming
    #[arg(long, help_heading = None)]
    mmap: bool,
    /// Skip checksum verification; with --mmap, a map of any size then opens immediately
    #[arg(long, help_heading = None)]
    no_verify: bool,
    #[command(flatten)]
    build_args: BuildArgs,
}

impl MapArgs {
    pub fn get_path(&self) -> &Path {
        &self.path
    }

    /// Returns the paths that [`Self::open`] reads.
    pub fn iter_input_paths(&self) -> impl Iterator<Item = &Path> {
        self.build_args.iter_input_paths().chain([self.path.as_path()])
    }

    pub fn open(&self) -> anyhow::Result<Router> {
        let options = OpenOptions::default().copy(!self.mmap).verify(!self.no_verify);
        self.build_args.open(&self.path, &options)
    }
}

/// The `MAP` argument, with the changes to apply to it.
#[derive(Args)]
pub struct ChangedMapArgs {
    #[command(flatten)]
    map: MapArgs,
    #[command(flatten)]
    change_args: ChangeArgs,
}

impl ChangedMapArgs {
    /// Returns `options` with `time`, which weekly speeds need.
    pub fn apply_time(
        &self,
        time: &TimeParams,
        options: RouteOptions,
    ) -> anyhow::Result<RouteOptions> {
        if self.change_args.has_weekly_speeds() && !time.is_set() {
            bail!(UsageError(
                "--weekly-speeds apply only at a time; add --depart-at or --arrive-by".into()
            ));
        }
        Ok(time.apply(options)?)
    }

    /// Returns the paths that [`Self::open`] reads.
    pub fn iter_input_paths(&self) -> impl Iterator<Item = &Path> {
        self.map.iter_input_paths().chain(self.change_args.iter_input_paths())
    }

    pub fn open(&self) -> anyhow::Result<Router> {
        self.change_args.read()?.apply(&self.map.open()?)
    }
}

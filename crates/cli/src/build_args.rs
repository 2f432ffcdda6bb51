//! The build options of a command, which build a map or apply to a built one.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, bail};
use clap::Args;
use wayline::params::{BuildParams, EdgeParams, LineParams};
use wayline::{BuildOptions, Interrupt, OpenOptions, Profile, Router};

use crate::file_kind::is_built_map;
use crate::output::print_notes;
use crate::progress;

#[derive(Args)]
#[command(next_help_heading = "Building")]
pub struct BuildArgs {
    #[command(flatten)]
    params: BuildParams,
    #[command(flatten, next_help_heading = "Building from GeoJSON lines")]
    lines: LineParams,
    #[command(flatten, next_help_heading = "Building from an edge list")]
    edges: EdgeParams,
    #[arg(skip)]
    area_paths: OnceLock<Vec<PathBuf>>,
}

impl BuildArgs {
    pub fn load_profile(&self) -> anyhow::Result<Profile> {
        Ok(self.params.load_profile()?)
    }

    /// Returns the paths of the profile, its areas, the node file and the elevation files, if specified.
    pub fn iter_input_paths(&self) -> impl Iterator<Item = &Path> {
        let area_paths = self.area_paths.get_or_init(|| {
            // A pipe can be read only once. An invalid profile is reported when it is applied.
            let path = self.params.profile.as_ref().filter(|path| path.is_file());
            let profile = path.and_then(|path| Profile::from_file(path).ok());
            profile.iter().flat_map(Profile::iter_area_paths).map(PathBuf::from).collect()
        });
        self.params
            .profile
            .iter()
            .chain(area_paths)
            .chain(&self.edges.nodes)
            .chain(&self.params.elevation)
            .map(PathBuf::as_path)
    }

    /// Returns `router`, which was opened from `path`, with any requested profile and metric. Fails if
    /// another argument would need a new build.
    pub fn apply_to_map(
        &self,
        router: &Router,
        path: &Path,
        interrupt: &Interrupt,
    ) -> anyhow::Result<Router> {
        let (path, BuildParams { profile, metric, driving_side, elevation, .. }) =
            (path.display(), &self.params);
        if self.lines != LineParams::default() || self.edges != EdgeParams::default() {
            bail!(
                "{path} is built already, so options for lines or edges cannot be applied; omit them, or pass the build input instead"
            );
        }
        if !elevation.is_empty() {
            bail!(
                "{path} is built already, so --elevation cannot be applied; omit it, or pass the build input instead"
            );
        }
        if let Some(requested) = driving_side
            && let built_side = router.info().driving_side
            && requested.0 != built_side
        {
            bail!(
                "{path} was built with --driving-side {}, not {requested}; build another map from the extract",
                built_side.name()
            );
        }
        if profile.is_none() && metric.is_none() {
            return Ok(router.clone());
        }
        let profile = profile.as_ref().map(Profile::find).transpose()?;
        let router = router
            .with_profile_until(profile.as_ref(), metric.map(|metric| metric.0), interrupt)
            .with_context(|| path.to_string())?;
        print_notes(router.unmatched().rules.iter().map(|rule| &rule.message));
        Ok(router)
    }

    /// Opens the map at `path`. If `path` is a build input, builds the map in memory instead.
    pub fn open(&self, path: &Path, options: &OpenOptions) -> anyhow::Result<Router> {
        if is_built_map(path) {
            let router = Router::open_with(path, options)?;
            if let Some(index) =
                self.params.index.filter(|index| Some(index.0) != router.info().index)
            {
                let path = path.display();
                bail!(
                    "{path} was built with another --index; omit it, or convert the map with `wayline build {path} --index {index} -o NEW.wayline`"
                );
            }
            return self.apply_to_map(&router, path, &Interrupt::default());
        }
        let build = |options: &_| Router::build([path], options);
        let router = progress::run_with_progress(self.to_options(self.load_profile()?), build)?;
        print_notes(router.report().iter().flat_map(|report| report.iter_warnings()));
        Ok(router)
    }

    pub fn to_options(&self, profile: Profile) -> BuildOptions {
        self.params
            .to_options(profile)
            .lines(self.lines.clone().into())
            .edges(self.edges.clone().into())
    }
}

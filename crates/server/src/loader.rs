//! Builds a catalog from the maps and the current speeds.

use std::time::SystemTime;

use anyhow::Context;
use wayline::{Changes, Profile, Router};

use crate::Settings;
use crate::catalog::{Catalog, SpeedStatistics};
use crate::loaded_map::{LoadedMap, Maps};
use crate::speed_files::SpeedFile;

pub struct Loader {
    settings: Settings,
    load_maps: Box<dyn Fn() -> anyhow::Result<Maps> + Send>,
    /// The maps without speeds. Speeds are always applied to these, so they never accumulate.
    base_maps: Vec<LoadedMap>,
    speed_files: Vec<SpeedFile>,
}

impl Loader {
    pub fn new(
        settings: Settings,
        load_maps: impl Fn() -> anyhow::Result<Maps> + Send + 'static,
    ) -> Self {
        let (base_maps, speed_files) = Default::default();
        Self { settings, load_maps: Box::new(load_maps), base_maps, speed_files }
    }

    /// Reads all files. An error leaves `self` unchanged.
    pub fn load_catalog(&mut self) -> anyhow::Result<Catalog> {
        // The small files come first, so that an error in them is reported before a long build.
        let speed_files = self.settings.speed_paths.iter().map(|path| SpeedFile::read(path));
        let speed_files = speed_files.collect::<anyhow::Result<Vec<_>>>()?;
        let profiles = self.settings.profile_paths.iter().map(Profile::find);
        let profiles = profiles.collect::<Result<Vec<_>, _>>()?;
        let mut base_maps =
            LoadedMap::contract_all((self.load_maps)()?, &self.settings.exclusions)?;
        for profile in &profiles {
            base_maps.push(LoadedMap::from_profile(&base_maps, profile)?);
        }
        let catalog = self.build_catalog(&base_maps, &speed_files)?;
        (self.base_maps, self.speed_files) = (base_maps, speed_files);
        Ok(catalog)
    }

    /// Returns an error for each unusable new speeds file, then a catalog if any other is new.
    pub fn poll_speeds(&mut self) -> Vec<anyhow::Result<Catalog>> {
        let (mut results, mut has_new_speeds) = (Vec::new(), false);
        for file in &mut self.speed_files {
            match file.poll() {
                Ok(is_new) => has_new_speeds |= is_new,
                Err(error) => results.push(Err(error)),
            }
        }
        if has_new_speeds {
            results.push(self.build_catalog(&self.base_maps, &self.speed_files));
        }
        results
    }

    fn build_catalog(
        &self,
        base_maps: &[LoadedMap],
        files: &[SpeedFile],
    ) -> anyhow::Result<Catalog> {
        let speeds = files.iter().flat_map(|file| file.speeds.iter().copied());
        let row_count = speeds.clone().count();
        let routers = Vec::from_iter(base_maps.iter().map(|map| map.router.clone()));
        let changes_per_map =
            Router::distribute_changes(&routers, &Changes::default().speeds(speeds))?;
        let (mut maps, mut unmatched_rows) = (Vec::new(), Vec::from_iter(0..row_count));
        for (base_map, changes) in base_maps.iter().zip(changes_per_map) {
            if !changes.has_speeds() {
                maps.push(base_map.clone());
                continue;
            }
            let context = || format!("cannot apply the speeds to {}", base_map.name);
            let map = base_map.with_changes(&changes).with_context(context)?;
            unmatched_rows.retain(|row| map.router.unmatched().speeds.binary_search(row).is_ok());
            maps.push(map);
        }
        let modified: Option<SystemTime> = files.iter().map(|file| file.modified).min();
        let statistics = modified.map(|modified| SpeedStatistics {
            modified,
            applied_row_count: row_count - unmatched_rows.len(),
            skipped_row_count: files.iter().map(|file| file.skipped_row_count).sum(),
            unmatched_row_count: unmatched_rows.len(),
        });
        Ok(Catalog::new(maps, statistics, self.settings.cache_bytes))
    }
}

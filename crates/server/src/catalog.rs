//! The loaded maps, and the selection of a router for a request.

use std::time::SystemTime;

use wayline::{Algorithm, ChangeError, Interrupt, Mode, Profile, RouteOptions, Router};

use crate::cache::{Derivation, RouterCache};
use crate::error::{ApiError, ErrorCode, Result, truncate_input};
use crate::error_cause::ErrorCause;
use crate::loaded_map::LoadedMap;
use crate::request::ProfileOverrides;

/// The number of cached routers that are derived again before a catalog is replaced.
const MAX_WARMED_ROUTERS: usize = 8;

/// One generation of maps and speeds, with the routers that are derived from it.
pub struct Catalog {
    pub maps: Vec<LoadedMap>,
    /// `None` if the server has no speeds file.
    pub speeds: Option<SpeedStatistics>,
    pub cache: RouterCache,
}

pub struct SpeedStatistics {
    /// The modification time of the oldest file.
    pub modified: SystemTime,
    pub applied_row_count: usize,
    pub skipped_row_count: usize,
    pub unmatched_row_count: usize,
}

impl Catalog {
    pub fn new(maps: Vec<LoadedMap>, speeds: Option<SpeedStatistics>, cache_bytes: usize) -> Self {
        Self { maps, speeds, cache: RouterCache::new(cache_bytes) }
    }

    /// Builds the router that `derivation` describes, ready for queries at full speed.
    pub fn derive_router(&self, derivation: &Derivation, interrupt: &Interrupt) -> Result<Router> {
        let mut changes = derivation.changes.clone();
        let base_router = self.maps[derivation.map_index].select_router(&mut changes);
        // All requests share this work, which takes seconds on a format 1 map. If it could be
        // cancelled, clients with a short timeout would restart it forever.
        _ = base_router.check(&RouteOptions::default().algorithm(Algorithm::Customizable));
        let mut router = base_router.with_changes_until(&changes.to_changes(), interrupt)?;
        // The profile comes last, so that the router accounts for all of its memory, and lists its
        // unmatched rules.
        let ProfileOverrides { profile, metric } = &derivation.overrides;
        if profile.is_some() || metric.is_some() {
            router = router.with_profile_until(profile.as_ref(), *metric, interrupt).map_err(
                |error| {
                    let is_profile_error =
                        profile.is_some() && matches!(error, ChangeError::Invalid(_));
                    ApiError::from(error)
                        .with_cause(is_profile_error.then_some(ErrorCause::InvalidProfile))
                },
            )?;
        }
        router.prepare(interrupt)?;
        Ok(router)
    }

    /// Derives the most requested routers of `previous`, so that their requests remain cache hits.
    pub fn warm_cache(&self, previous: &Self) {
        self.cache.warm_from(&previous.cache, MAX_WARMED_ROUTERS, |derivation| {
            self.maps.get(derivation.map_index)?;
            self.derive_router(derivation, &Interrupt::default()).ok()
        });
    }

    /// Returns the index of the map for the URL segment `name`, and the built-in profile to apply to
    /// it, if `name` names one that no map has.
    pub fn resolve_profile(&self, name: &str) -> Result<(usize, Option<Profile>)> {
        let is_map_name = || self.maps.iter().any(|map| map.name == name);
        let is_variant = parse_mode(name).is_none() && !is_map_name();
        let built_in_name = if name.eq_ignore_ascii_case("hgv") { "truck" } else { name };
        let Some(profile) = is_variant.then(|| Profile::named(built_in_name)).flatten() else {
            return Ok((self.find_map_index(name)?, None));
        };
        match self.maps.iter().position(|map| map.info.profile == profile.name()) {
            Some(index) => Ok((index, None)),
            None => Ok((self.find_map_index(profile.mode().name())?, Some(profile))),
        }
    }

    /// Like [`Self::resolve_profile`]. Without a name, it selects the first map.
    pub fn resolve_optional_profile(&self, name: Option<&str>) -> Result<(usize, Option<Profile>)> {
        name.map_or(Ok((0, None)), |name| self.resolve_profile(name))
    }

    /// Returns the index of the map that the URL segment `profile` selects, by map name or else by
    /// travel mode.
    pub fn find_map_index(&self, profile: &str) -> Result<usize> {
        let by_name = self.maps.iter().position(|map| map.name == profile);
        let has_one_file = self.maps.iter().skip(1).all(|map| map.is_added_profile);
        let by_mode = || match parse_mode(profile) {
            // OSRM ignores the profile, so its web clients send `driving` for every mode.
            _ if has_one_file && profile == "driving" => Some(0),
            Some(mode) => self.maps.iter().position(|map| map.info.mode == mode),
            None => has_one_file.then_some(0),
        };
        by_name.or_else(by_mode).ok_or_else(|| {
            let describe_map = |map: &LoadedMap| format!("{} ({})", map.name, map.info.mode.name());
            let available_maps = Vec::from_iter(self.maps.iter().map(describe_map)).join(", ");
            ErrorCode::InvalidUrl.with_message(format!(
                "Profile {} is not served here; use one of {available_maps}",
                truncate_input(profile)
            ))
        })
    }
}

fn parse_mode(profile: &str) -> Option<Mode> {
    let aliases: [(_, &[_]); 3] = [
        (Mode::Car, &["car", "driving"]),
        (Mode::Bike, &["bike", "bicycle", "cycling"]),
        (Mode::Foot, &["foot", "walk", "walking"]),
    ];
    let has_match =
        |aliases: &[&str]| aliases.iter().any(|alias| alias.eq_ignore_ascii_case(profile));
    aliases.into_iter().find_map(|(mode, aliases)| has_match(aliases).then_some(mode))
}

//! One served map, with the routers that are prepared for it at startup.

use anyhow::{Context, ensure};
use wayline::params::{ChangeParams, Named};
use wayline::{Avoid, BuildOptions, Changes, Info, Interrupt, Profile, Router};

/// Routers, each with the name that identifies it in a URL.
pub type Maps = Vec<(String, Router)>;

#[derive(Clone)]
pub struct LoadedMap {
    pub name: String,
    pub info: Info,
    pub router: Router,
    /// Routers contracted in advance, each for one set of avoided road kinds.
    exclusions: Vec<(Vec<Avoid>, Router)>,
    /// Whether it is another map with an `--add-profile`. Those follow the others.
    pub is_added_profile: bool,
}

impl LoadedMap {
    /// Contracts the changes of each of `maps`, alone and with each of `exclusions`.
    pub fn contract_all(maps: Maps, exclusions: &[Vec<Avoid>]) -> anyhow::Result<Vec<Self>> {
        let mut loaded_maps = Vec::<Self>::new();
        for (name, router) in maps {
            ensure!(
                loaded_maps.iter().all(|map| map.name != name),
                "two maps are named {name}, but map names must be unique; rename a file"
            );
            ensure!(
                router.info().has_coordinates(),
                "{name} has no coordinates, which requests need; build it with `nodes`"
            );
            let context = || format!("cannot prepare {name}");
            let contract_avoiding = |router: &Router, kinds: &[Avoid]| {
                let changes = kinds.iter().copied().fold(Changes::default(), Changes::avoid);
                anyhow::Ok(router.with_changes(&changes)?.contract(&BuildOptions::default())?)
            };
            let router = router.contract(&BuildOptions::default()).with_context(context)?;
            let exclusions = exclusions
                .iter()
                .map(|kinds| Ok((kinds.clone(), contract_avoiding(&router, kinds)?)));
            let exclusions = exclusions.collect::<anyhow::Result<_>>().with_context(context)?;
            loaded_maps.push(Self {
                name,
                info: router.info(),
                router,
                exclusions,
                is_added_profile: false,
            });
        }
        Ok(loaded_maps)
    }

    /// Applies `profile` to the first of `maps` that has its mode of travel.
    pub fn from_profile(maps: &[Self], profile: &Profile) -> anyhow::Result<Self> {
        let name = profile.name();
        ensure!(
            maps.iter().all(|map| map.name != name),
            "a map or another profile is already named {name}; rename the profile's file"
        );
        // Without a map of that mode, applying the profile to any map gives the error.
        let base = maps.iter().find(|map| map.info.mode == profile.mode()).or(maps.first());
        let router = base.context("a profile needs a map")?.router.with_profile(profile)?;
        router.unmatched().rules.iter().for_each(|rule| tracing::warn!("{name}: {}", rule.message));
        router.prepare(&Interrupt::default())?;
        Ok(Self {
            name: name.into(),
            info: router.info(),
            router,
            exclusions: Vec::new(),
            is_added_profile: true,
        })
    }

    /// Returns this map with `changes` applied to all of its routers.
    pub fn with_changes(&self, changes: &Changes) -> anyhow::Result<Self> {
        let mut map = self.clone();
        let exclusion_routers = map.exclusions.iter_mut().map(|(_, router)| router);
        for router in exclusion_routers.chain([&mut map.router]) {
            *router = router.with_changes(changes)?;
            router.prepare(&Interrupt::default())?;
        }
        map.info = map.router.info();
        Ok(map)
    }

    /// Returns the router whose exclusions are the largest subset of the avoided kinds, and removes
    /// those kinds from `changes`.
    pub fn select_router(&self, changes: &mut ChangeParams) -> &Router {
        let is_excluded = |&kind: &Avoid| changes.avoid.contains(&Named(kind));
        let candidates = self.exclusions.iter().filter(|(kinds, _)| kinds.iter().all(is_excluded));
        let Some((kinds, router)) = candidates.max_by_key(|(kinds, _)| kinds.len()) else {
            return &self.router;
        };
        changes.avoid.retain(|kind| !kinds.contains(&kind.0));
        router
    }
}

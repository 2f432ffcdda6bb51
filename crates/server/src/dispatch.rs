//! From a parsed request to its job and its router, for HTTP and for callers in the same process.

use std::sync::Arc;

use wayline::params::ChangeParams;
use wayline::{Interrupt, Profile, RouteOptions, Router};

use crate::budget::Budget;
use crate::cache::Derivation;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::limits::Limits;
use crate::loaded_map::LoadedMap;
use crate::request::Request;
use crate::services::{CostClass, Job};

pub enum RouterSource {
    Loaded(Router),
    Derived(Arc<Catalog>, Arc<Derivation>),
}

/// Validates `request`, which is for the map and the built-in profile that [`Catalog::resolve_profile`] gave.
pub fn plan_job(
    catalog: Arc<Catalog>,
    (map_index, url_profile): (usize, Option<Profile>),
    mut request: Request,
    limits: &Limits,
) -> Result<(Job, RouterSource)> {
    request.validate(limits)?;
    let (map, changes) = (&catalog.maps[map_index], request.take_changes());
    let overrides = request.take_overrides(url_profile, map.info.metric)?;
    map.router.check_detail_keys(&request.details.details)?;
    let (job, mut remaining_changes) = (Job::new(request, &map.info), changes.clone());
    let router = map.select_router(&mut remaining_changes);
    if remaining_changes == ChangeParams::default()
        && overrides.profile.is_none()
        && overrides.metric.is_none()
    {
        return Ok((job, RouterSource::Loaded(router.clone())));
    }
    Ok((
        job,
        RouterSource::Derived(catalog, Arc::new(Derivation::new(map_index, changes, overrides))),
    ))
}

/// Answers the requests of the HTTP API on the calling thread, without a server. Any number of threads may
/// share it.
pub struct Dispatcher(Arc<Catalog>);

impl Dispatcher {
    /// Serves `router` under `name`. Routers for the changes in requests are cached, up to `cache_bytes`.
    pub fn new(name: String, router: Router, cache_bytes: usize) -> anyhow::Result<Self> {
        let maps = LoadedMap::contract_all(vec![(name, router)], &[])?;
        Ok(Self(Arc::new(Catalog::new(maps, None, cache_bytes))))
    }

    /// Returns the JSON reply to `body`: that of a POST, with the name of its `service` and, optionally, of its
    /// `profile`. An error is a reply too.
    pub fn handle_request(&self, body: &[u8]) -> Vec<u8> {
        self.run_request(body)
            .unwrap_or_else(|error| serde_json::to_vec(&error).expect("an error is serializable"))
    }

    fn run_request(&self, body: &[u8]) -> Result<Vec<u8>> {
        let ((request, profile), limits) =
            (Request::from_standalone_body(body)?, Limits::default());
        let selection = self.0.resolve_optional_profile(profile.as_deref())?;
        let (job, source) = plan_job(self.0.clone(), selection, request, &limits)?;
        let budget = Budget::new(RouteOptions::default(), limits.max_reply_bytes);
        match source {
            RouterSource::Loaded(router) => job.run(&router, budget),
            RouterSource::Derived(catalog, derivation) => {
                let derive = || catalog.derive_router(&derivation, &Interrupt::default());
                let router = catalog.cache.get_or_derive(&derivation, derive)?;
                run_cached_job(&job, (&catalog, &derivation), &router, budget)
            }
        }
    }
}

/// Runs `job` on the cached `router` of `derivation`, which a large job may grow.
pub fn run_cached_job(
    job: &Job,
    (catalog, derivation): (&Catalog, &Derivation),
    router: &Router,
    budget: Budget,
) -> Result<Vec<u8>> {
    let reply = job.run(router, budget);
    if job.cost_class >= CostClass::Medium {
        catalog.cache.update_size(derivation);
    }
    reply
}

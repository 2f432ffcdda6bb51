//! Running a job on a cached router, and scheduling the derivation of a missing one.

use std::sync::Arc;
use std::time::Instant;

use axum::response::Response;
use wayline::Router;

use super::reply::ResponseEncoder;
use super::state::ServerState;
use crate::cache::{Derivation, Lookup, RouterLease};
use crate::catalog::Catalog;
use crate::dispatch::run_cached_job;
use crate::error::{ApiError, Result};
use crate::services::{CostClass, Job};

/// Runs `job` on the router that `derivation` describes.
pub async fn run_derived_job(
    server: &Arc<ServerState>,
    catalog: Arc<Catalog>,
    derivation: Arc<Derivation>,
    job: Job,
    deadline: Instant,
    encoder: ResponseEncoder,
) -> Result<Response> {
    let acquired =
        tokio::time::timeout_at(deadline.into(), acquire_router(server, &catalog, &derivation));
    let (router, lease) = acquired.await.map_err(|_| ApiError::timeout())??;
    // A miss stays out of the pool of plain routes.
    let min_class = if lease.is_some() { CostClass::Medium } else { CostClass::Inline };
    let cost_class = job.cost_class.max(min_class);
    let run = move |budget| {
        let _lease = &lease;
        run_cached_job(&job, (&catalog, &derivation), &router, budget)
    };
    server.run_job(cost_class, deadline, encoder, run).await
}

/// Returns the router, with a lease on a cache miss. Waiting occupies no thread.
async fn acquire_router(
    server: &Arc<ServerState>,
    catalog: &Arc<Catalog>,
    derivation: &Arc<Derivation>,
) -> Result<(Router, Option<RouterLease>)> {
    loop {
        let mut receiver = match catalog.cache.look_up(derivation) {
            Lookup::Hit(router) => {
                server.metrics.cache_hits.inc();
                return Ok((router, None));
            }
            Lookup::Pending(receiver) => {
                server.metrics.cache_hits.inc();
                receiver
            }
            Lookup::Miss(sender, receiver) => {
                server.metrics.cache_misses.inc();
                let (server, catalog, derivation) =
                    (server.clone(), catalog.clone(), derivation.clone());
                // A separate task outlives this request, and is cancelled with its last waiter.
                tokio::spawn(async move {
                    let outcome = tokio::select! {
                        result = derive_router(&server, &catalog, &derivation) => Some(result),
                        () = sender.closed() => None,
                    };
                    catalog.cache.remove_pending(&derivation);
                    if outcome.is_some() {
                        sender.send_replace(outcome);
                    }
                });
                receiver
            }
        };
        // The channel closes with no outcome if this request subscribed during a cancellation.
        let outcome = receiver.wait_for(Option::is_some).await.ok().and_then(|value| value.clone());
        if let Some(result) = outcome {
            return result.map(|lease| (lease.router.clone(), Some(lease)));
        }
    }
}

async fn derive_router(
    server: &ServerState,
    catalog: &Arc<Catalog>,
    derivation: &Arc<Derivation>,
) -> Result<RouterLease> {
    let (catalog, derivation) = (catalog.clone(), derivation.clone());
    let derive = server.workers.run_derivation(move |interrupt, permit| {
        let router = catalog.derive_router(&derivation, interrupt)?;
        Ok(catalog.cache.insert_and_lease(&derivation, router, permit))
    });
    derive.await
}

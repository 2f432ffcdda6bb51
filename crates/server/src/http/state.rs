//! The state that all request handlers share.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Instant;

use axum::response::Response;
use tokio::sync::Semaphore;

use super::metrics::Metrics;
use super::reply::ResponseEncoder;
use super::workers::Workers;
use crate::budget::Budget;
use crate::catalog::Catalog;
use crate::error::Result;
use crate::limits::{self, Limits};
use crate::services::CostClass;

/// The maps, limits and resources of a running server.
pub struct ServerState {
    catalog: RwLock<Arc<Catalog>>,
    pub limits: Limits,
    pub workers: Workers,
    /// One permit for each byte of the buffered request bodies.
    pub body_permits: Semaphore,
    /// One permit for each byte of the replies that are not sent yet.
    pub reply_permits: Arc<Semaphore>,
    pub metrics: Metrics,
}

impl ServerState {
    pub fn new(catalog: Catalog, limits: Limits, thread_count: usize) -> anyhow::Result<Self> {
        Ok(Self {
            metrics: Metrics::new(catalog.speeds.is_some()),
            catalog: RwLock::new(Arc::new(catalog)),
            limits,
            workers: Workers::new(thread_count, limits.max_queue_length)?,
            body_permits: Semaphore::new(limits::MAX_TOTAL_BODY_BYTES),
            reply_permits: Arc::new(Semaphore::new(limits::MAX_TOTAL_REPLY_BYTES)),
        })
    }

    /// Returns the current catalog. The `Arc` keeps it alive across a reload.
    pub fn get_catalog(&self) -> Arc<Catalog> {
        self.catalog.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Runs `job` in `cost_class`. Retries in `Large` if the reply needs the higher limit of that class.
    pub async fn run_job(
        &self,
        cost_class: CostClass,
        deadline: Instant,
        encoder: ResponseEncoder,
        job: impl Fn(Budget) -> Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Result<Response> {
        let shared = Arc::new((job, encoder));
        let run_in_class = |cost_class: CostClass| {
            let (shared, max_reply_bytes) =
                (shared.clone(), cost_class.get_max_reply_bytes(&self.limits));
            self.workers.run(cost_class, deadline, move |options| {
                let ((job, encoder), budget) = (&*shared, Budget::new(options, max_reply_bytes));
                encoder.encode_json(job(budget.clone())?, &budget)
            })
        };
        let can_grow = cost_class.get_max_reply_bytes(&self.limits) < self.limits.max_reply_bytes;
        match run_in_class(cost_class).await {
            Err(error) if error.exceeds_reply_limit && can_grow => {
                run_in_class(CostClass::Large).await
            }
            result => result,
        }
    }

    /// Warms the cache of `catalog`, and then makes it the current catalog.
    pub fn replace_catalog(&self, catalog: Catalog) {
        // This reference outlives the lock, so that no request waits while the old maps are freed.
        let previous = self.get_catalog();
        catalog.warm_cache(&previous);
        *self.catalog.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(catalog);
    }
}

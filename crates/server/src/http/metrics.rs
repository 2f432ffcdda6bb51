//! Prometheus metrics and the request log. Neither contains coordinates or other client input.

use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Registry, Unit};
use strum::VariantArray;

use super::workers::Workers;
use crate::catalog::Catalog;
use crate::error::{ErrorCode, Result};
use crate::request::Service;
use crate::services::grid;

pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// The values of the `service` label that are not a [`Service`].
const OTHER_SERVICES: [&str; 4] = [grid::NAME, "navigate", "roads", "other"];

type Labels<const N: usize> = [(&'static str, &'static str); N];

fn get_outcome_labels(is_success: bool) -> Labels<1> {
    [("outcome", if is_success { "done" } else { "failed" })]
}

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram>,
    reloads: Family<Labels<1>, Counter>,
    waiting: Gauge,
    pub cache_hits: Counter,
    pub cache_misses: Counter,
    cache_entries: Gauge,
    cache_bytes: Gauge,
    speed_updates: Family<Labels<1>, Counter>,
    speed_rows: Family<Labels<1>, Gauge>,
    speed_age: Gauge,
}

impl Metrics {
    pub fn new(has_speeds: bool) -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("wayline"),
            requests: Family::default(),
            durations: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(25e-6, 4.0, 11))
            }),
            reloads: Family::default(),
            waiting: Gauge::default(),
            cache_hits: Counter::default(),
            cache_misses: Counter::default(),
            cache_entries: Gauge::default(),
            cache_bytes: Gauge::default(),
            speed_updates: Family::default(),
            speed_rows: Family::default(),
            speed_age: Gauge::default(),
        };
        let Self { registry, requests, durations, reloads, waiting, .. } = &mut metrics;
        registry.register("requests", "Requests that were answered", requests.clone());
        registry.register_with_unit(
            "request_duration",
            "Request latency",
            Unit::Seconds,
            durations.clone(),
        );
        registry.register("waiting_requests", "Requests that wait for a thread", waiting.clone());
        registry.register("reloads", "Attempts to load the maps again", reloads.clone());

        // Prometheus misses the first increase of a series that does not start at 0.
        for service in Service::VARIANTS.iter().map(|service| service.name()).chain(OTHER_SERVICES)
        {
            _ = durations.get_or_create(&[("service", service)]);
            for code in ErrorCode::VARIANTS.iter().map(<&str>::from).chain(["Ok"]) {
                _ = requests.get_or_create(&[("service", service), ("code", code)]);
            }
        }
        for is_success in [true, false] {
            _ = reloads.get_or_create(&get_outcome_labels(is_success));
        }
        metrics.register_cache_metrics();
        if has_speeds {
            metrics.register_speed_metrics();
        }
        metrics
    }

    fn register_cache_metrics(&mut self) {
        let registry = self.registry.sub_registry_with_prefix("cache");
        registry.register("hits", "Requests that shared a router", self.cache_hits.clone());
        registry.register("misses", "Requests that derived a router", self.cache_misses.clone());
        registry.register("entries", "Cached routers", self.cache_entries.clone());
        registry.register("bytes", "Memory of the cached routers", self.cache_bytes.clone());
    }

    fn register_speed_metrics(&mut self) {
        let registry = self.registry.sub_registry_with_prefix("speeds");
        registry.register("updates", "Attempts to apply new speeds", self.speed_updates.clone());
        registry.register("rows", "Rows of the current speeds files", self.speed_rows.clone());
        let help = "Time since the oldest current speeds file was modified";
        registry.register_with_unit("age", help, Unit::Seconds, self.speed_age.clone());
        for is_success in [true, false] {
            _ = self.speed_updates.get_or_create(&get_outcome_labels(is_success));
        }
    }

    pub fn record_request<T>(&self, service: &'static str, result: &Result<T>, duration: Duration) {
        let code = result.as_ref().map_or_else(|error| error.code.into(), |_| "Ok");
        self.requests.get_or_create(&[("service", service), ("code", code)]).inc();
        self.durations.get_or_create(&[("service", service)]).observe(duration.as_secs_f64());
        tracing::debug!("{service} {code} {duration:.2?}");
    }

    pub fn count_reload(&self, is_success: bool) {
        self.reloads.get_or_create(&get_outcome_labels(is_success)).inc();
    }

    pub fn count_speed_update(&self, is_success: bool) {
        self.speed_updates.get_or_create(&get_outcome_labels(is_success)).inc();
    }

    pub fn encode_text(&self, workers: &Workers, catalog: &Catalog) -> String {
        let (entry_count, bytes) = catalog.cache.get_usage();
        self.cache_entries.set(entry_count as i64);
        self.cache_bytes.set(bytes as i64);
        if let Some(speeds) = &catalog.speeds {
            self.speed_age.set(speeds.modified.elapsed().unwrap_or_default().as_secs() as i64);
            for (outcome, row_count) in [
                ("applied", speeds.applied_row_count),
                ("skipped", speeds.skipped_row_count),
                ("unmatched", speeds.unmatched_row_count),
            ] {
                self.speed_rows.get_or_create(&[("outcome", outcome)]).set(row_count as i64);
            }
        }
        self.waiting.set(workers.queued_job_count() as i64);
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("writing to memory does not fail");
        text
    }
}

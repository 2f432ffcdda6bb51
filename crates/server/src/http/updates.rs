//! Replaces the catalog on SIGHUP, and when a speeds file changes.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::signals::SighupStream;
use super::state::ServerState;
use crate::catalog::Catalog;
use crate::loader::Loader;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Applies updates one at a time, so that an older one never overwrites a newer one.
pub async fn run_updates(server: Arc<ServerState>, loader: Loader, mut sighups: SighupStream) {
    let has_speeds = server.get_catalog().speeds.is_some();
    let loader = Arc::new(Mutex::new(loader));
    loop {
        let update: fn(&ServerState, &mut Loader) = tokio::select! {
            () = sighups.next() => reload_maps,
            () = tokio::time::sleep(POLL_INTERVAL), if has_speeds => update_speeds,
        };
        let (server, loader) = (server.clone(), loader.clone());
        let run =
            move || update(&server, &mut loader.lock().unwrap_or_else(PoisonError::into_inner));
        _ = tokio::task::spawn_blocking(run).await;
    }
}

fn reload_maps(server: &ServerState, loader: &mut Loader) {
    let result = loader.load_catalog().map(|catalog| server.replace_catalog(catalog));
    server.metrics.count_reload(result.is_ok());
    match result {
        Ok(()) => tracing::info!("reloaded"),
        Err(error) => tracing::error!("not reloaded, keeping the current maps: {error:#}"),
    }
}

fn update_speeds(server: &ServerState, loader: &mut Loader) {
    for result in loader.poll_speeds() {
        let result = result.map(|catalog| server.replace_catalog(catalog));
        server.metrics.count_speed_update(result.is_ok());
        match result {
            Ok(()) => log_speeds(&server.get_catalog()),
            Err(error) => tracing::error!("keeping the previous speeds: {error:#}"),
        }
    }
}

pub fn log_speeds(catalog: &Catalog) {
    if let Some(speeds) = &catalog.speeds {
        tracing::info!(
            "speed rows: {} applied, {} skipped, {} matched no road",
            speeds.applied_row_count,
            speeds.skipped_row_count,
            speeds.unmatched_row_count
        );
    }
}

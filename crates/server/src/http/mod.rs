//! The HTTP layer: connections, access control, worker pools and reply encoding.

pub mod access;
mod api;
mod derive;
mod listen;
mod metrics;
mod page;
mod reply;
mod signals;
mod state;
mod updates;
mod workers;

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use wayline::Profile;

use crate::error::{ErrorCode, Result};
use crate::loader::Loader;
use crate::{Background, Settings, openapi};
use access::AccessPolicy;
pub use listen::BoundSocket;
use state::ServerState;

/// Serves until SIGINT or SIGTERM.
pub fn run(
    socket: BoundSocket,
    &Settings { ref access, ref background, limits, .. }: &Settings,
    mut loader: Loader,
) -> anyhow::Result<()> {
    let thread_count = rayon::current_num_threads();
    // Half the cores: the kernel spends as much time on each request as these I/O threads do, and
    // the worker pools need cores too.
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(thread_count.div_ceil(2))
        .enable_all()
        .build()?;
    let result = runtime.block_on(async {
        // Installed before the maps load, so that SIGHUP no longer terminates the process.
        let sighups = signals::SighupStream::new()?;
        let catalog = loader.load_catalog()?;
        updates::log_speeds(&catalog);
        let server = Arc::new(ServerState::new(catalog, limits, thread_count)?);
        tokio::spawn(updates::run_updates(server.clone(), loader, sighups));
        let policy = AccessPolicy::new(access, socket.get_host_name(), socket.is_loopback());
        listen::serve(
            socket,
            policy.apply(build_routes(server, background.clone())),
            limits.timeout,
        )
        .await
    });
    // Do not wait for a reload in progress: its result would be discarded.
    runtime.shutdown_background();
    result
}

fn build_routes(server: Arc<ServerState>, background: Option<Background>) -> axum::Router {
    let document = openapi::build_document().to_string();
    let get_metrics = async |State(server): State<Arc<ServerState>>| {
        (
            [(CONTENT_TYPE, metrics::MEDIA_TYPE)],
            server.metrics.encode_text(&server.workers, &server.get_catalog()),
        )
    };
    page::build_routes(background)
        .route("/health", get(async || reply::build_json_response(r#"{"code":"Ok"}"#)))
        .route("/profiles/{name}", get(get_profile))
        .route("/metrics", get(get_metrics))
        .route("/openapi.json", get(async move || reply::build_json_response(document)))
        .fallback(api::handle_request)
        .with_state(server)
}

async fn get_profile(name: Result<Path<String>, PathRejection>) -> Result<Response> {
    let text = Profile::get_built_in_toml(name.as_deref().map_or("", String::as_str));
    let text = text.map_err(|error| ErrorCode::InvalidUrl.with_message(error.to_string()))?;
    Ok(([(CONTENT_TYPE, "text/plain; charset=utf-8")], text).into_response())
}

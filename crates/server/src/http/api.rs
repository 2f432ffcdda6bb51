//! The handler of all service requests: receives the body, parses the request and runs its job.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, Method, Uri};
use axum::response::{IntoResponse, Response};
use strum::VariantArray;
use tokio::sync::SemaphorePermit;

use super::derive::run_derived_job;
use super::reply::ResponseEncoder;
use super::state::ServerState;
use crate::dispatch::{RouterSource, plan_job};
use crate::error::{ApiError, ErrorCode, Result};
use crate::limits::{CLIENT_IO_TIMEOUT, MAX_BODY_BYTES};
use crate::request::{RequestUri, Service};
use crate::services::grid;
use crate::services::{CostClass, Job};

/// Larger bodies are parsed in a worker pool, so that they do not block other connections.
const MAX_INLINE_BODY_BYTES: usize = 64 << 10;

/// The path of the endpoint for navigation apps, without its slash.
const NAVIGATE: &str = "navigate";

pub async fn handle_request(State(server): State<Arc<ServerState>>, request: Request) -> Response {
    let start = Instant::now();
    let name = request.uri().path().split('/').nth(1);
    let mut services =
        Service::VARIANTS.iter().map(|service| service.name()).chain([grid::NAME, NAVIGATE]);
    let service = services.find(|&service| Some(service) == name).unwrap_or("other");
    let result = process_request(&server, request).await;
    server.metrics.record_request(service, &result, start.elapsed());
    result.into_response()
}

async fn process_request(server: &Arc<ServerState>, request: Request) -> Result<Response> {
    let (head, body) = request.into_parts();
    let (body, _permit) = match head.method {
        Method::GET | Method::HEAD => (None, None),
        Method::POST => {
            let received =
                tokio::time::timeout(CLIENT_IO_TIMEOUT, receive_body(server, &head.headers, body));
            Some(received.await.map_err(|_| ApiError::timeout())??).unzip()
        }
        _ => {
            return Err(
                ErrorCode::InvalidMethod.with_message("The method is not allowed; use GET or POST")
            );
        }
    };
    let (encoder, deadline) = (
        ResponseEncoder::new(&server.reply_permits, &head.headers),
        Instant::now() + server.limits.timeout,
    );
    if head.uri.path().strip_prefix('/') == Some(grid::NAME) {
        let job = move |budget| grid::handle_request(body.as_deref().unwrap_or_default(), &budget);
        return server.run_job(CostClass::Medium, deadline, encoder, job).await;
    }
    let (job, router_source) = match body {
        Some(body) if body.len() > MAX_INLINE_BODY_BYTES => {
            let shared = server.clone();
            server
                .workers
                .run(CostClass::Medium, deadline, move |_| {
                    parse_job(&shared, &head.uri, Some(&body))
                })
                .await?
        }
        _ => parse_job(server, &head.uri, body.as_deref())?,
    };
    match router_source {
        RouterSource::Loaded(router) => {
            let cost_class = job.cost_class;
            server
                .run_job(cost_class, deadline, encoder, move |budget| job.run(&router, budget))
                .await
        }
        RouterSource::Derived(catalog, derivation) => {
            run_derived_job(server, catalog, derivation, job, deadline, encoder).await
        }
    }
}

fn parse_job(server: &ServerState, uri: &Uri, body: Option<&[u8]>) -> Result<(Job, RouterSource)> {
    let catalog = server.get_catalog();
    if uri.path().strip_prefix('/') == Some(NAVIGATE) {
        let missing =
            || ErrorCode::InvalidMethod.with_message("/navigate takes a JSON body; use POST");
        let (request, profile) =
            crate::request::Request::from_navigation_body(body.ok_or_else(missing)?)?;
        let selection = catalog.resolve_optional_profile(profile.as_deref())?;
        return plan_job(catalog, selection, request, &server.limits);
    }
    let request_uri =
        RequestUri::new(uri.path_and_query().map_or("", |path_and_query| path_and_query.as_str()));
    let path = request_uri.parse_path()?;
    let selection = catalog.resolve_profile(path.profile)?;
    plan_job(catalog, selection, request_uri.parse_request(&path, body)?, &server.limits)
}

/// Receives a POST body. Returns it with one `body_permits` permit for each of its bytes.
async fn receive_body<'a>(
    server: &'a ServerState,
    headers: &HeaderMap,
    mut body: Body,
) -> Result<(Vec<u8>, SemaphorePermit<'a>)> {
    let media_type =
        headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
    if !media_type
        .is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"))
    {
        return Err(ErrorCode::InvalidContentType
            .with_message("The body must be JSON; send Content-Type: application/json"));
    }
    let declared_length = body.size_hint().lower().try_into().unwrap_or(usize::MAX);
    ApiError::check_limit("body bytes", declared_length, MAX_BODY_BYTES)?;

    // Permits are acquired as bytes arrive, so a slow client holds few of them.
    let acquire_permits = |size: usize| {
        server.body_permits.try_acquire_many(size as u32).map_err(|_| ApiError::busy())
    };
    let (mut bytes, mut permit) = (Vec::new(), acquire_permits(0)?);
    while let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
        let frame = frame.map_err(|_| {
            ErrorCode::InvalidQuery.with_message("The body is truncated; resend the request")
        })?;
        let data = frame.into_data().unwrap_or_default();
        ApiError::check_limit("body bytes", bytes.len() + data.len(), MAX_BODY_BYTES)?;
        permit.merge(acquire_permits(data.len())?);
        bytes.extend_from_slice(&data);
    }
    Ok((bytes, permit))
}

//! The embedded files of the map page and the playground, and the `/maps` and `/roads` endpoints.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::Response;
use axum::routing::get;
use serde_json::{Value, json};
use wayline::{IndexKind, Language, Profile, Source};

use super::reply::{self, ResponseEncoder};
use super::state::ServerState;
use crate::Background;
use crate::error::{ErrorCode, Result};
use crate::loaded_map::LoadedMap;
use crate::services::CostClass;
use crate::services::roads::Tile;

/// The path, media type and text of each file.
const FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/page_files.rs"));

pub fn build_routes(background: Option<Background>) -> axum::Router<Arc<ServerState>> {
    let image_sources =
        background.as_ref().map(|background| format!("; img-src 'self' {}", background.origin));
    let policy = format!("default-src 'self'{}", image_sources.unwrap_or_default());
    let routes = axum::Router::new()
        .route("/maps", get(async move |server| list_maps(server, background.as_ref())))
        .route("/roads/{profile}/{zoom}/{x}/{y}", get(get_road_tile));
    FILES.iter().fold(routes, |routes, &(path, media_type, text)| {
        let headers = [
            (CONTENT_TYPE, media_type.to_owned()),
            (CACHE_CONTROL, "no-cache".to_owned()),
            (CONTENT_SECURITY_POLICY, policy.clone()),
        ];
        let path = match path {
            "/page/index.html" => "/",
            "/page/playground.html" => "/playground",
            _ => path,
        };
        routes.route(path, get(async move || (headers, text)))
    })
}

fn list_maps(
    State(server): State<Arc<ServerState>>,
    background: Option<&Background>,
) -> Result<Response> {
    let maps = server.get_catalog().maps.iter().map(describe_map).collect::<Result<Value>>()?;
    let languages = Vec::from_iter(Language::iter_all().map(Language::tag));
    let reply =
        json!({"code": "Ok", "maps": maps, "languages": languages, "background": background});
    Ok(reply::build_json_response(reply.to_string()))
}

fn describe_map(LoadedMap { name, info, router, .. }: &LoadedMap) -> Result<Value> {
    let profile = router.profile();
    let base_name = profile.as_ref().map(Profile::base_name);
    let rules = profile.filter(|profile| !profile.is_built_in()).map(|profile| profile.to_json());
    let mut profiles = Profile::list_names();
    profiles.retain(|name| {
        base_name.is_some()
            && Profile::named(name).is_some_and(|profile| profile.mode() == info.mode)
    });
    Ok(json!({
        "name": name,
        "mode": info.mode.name(),
        "metric": info.metric.name(),
        "bbox": info.bbox,
        "view": router.core_bbox()?,
        "profile": base_name.unwrap_or(info.mode.name()),
        "profiles": profiles,
        "rules": rules,
        "is_osm": info.source == Source::Osm,
        "index": info.index.map(IndexKind::name),
        "has_times": base_name.is_some(),
    }))
}

async fn get_road_tile(
    State(server): State<Arc<ServerState>>,
    path: Result<Path<(String, u8, u32, u32)>, PathRejection>,
    headers: HeaderMap,
) -> Result<Response> {
    let Path((profile, zoom, x, y)) =
        path.map_err(|cause| ErrorCode::InvalidUrl.with_message(cause.body_text()))?;
    let (start, encoder) = (Instant::now(), ResponseEncoder::new(&server.reply_permits, &headers));
    let (tile, catalog) = (Tile::new(zoom, x, y)?, server.get_catalog());
    let router = catalog.maps[catalog.find_map_index(&profile)?].router.clone();
    let cost_class = if tile.is_large() { CostClass::Large } else { CostClass::Medium };
    let job = move |budget| tile.build_reply(&router, &budget);
    let result = server.run_job(cost_class, start + server.limits.timeout, encoder, job).await;
    server.metrics.record_request("roads", &result, start.elapsed());
    result
}

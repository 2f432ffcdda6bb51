//! The tile server from which the page may draw its map.

use anyhow::Context;
use axum::http::Uri;
use serde::Serialize;

const PLACEHOLDERS: [&str; 3] = ["{z}", "{x}", "{y}"];

/// A source of raster tiles. The browser requests them, and never the server.
#[derive(Clone, Debug, Serialize)]
pub struct Background {
    url: String,
    attribution: String,
    /// The scheme, host and port of `url`.
    #[serde(skip)]
    pub(crate) origin: String,
}

impl Background {
    /// Fails unless `url` is an HTTP URL of one host, with `{z}`, `{x}` and `{y}`.
    pub fn new(url: String, attribution: String) -> anyhow::Result<Self> {
        let origin = parse_origin(&url).with_context(|| {
            format!("the URL of the background tiles is {url:?}; give one host, and a path with {{z}}, {{x}} and {{y}} and no other placeholder, such as https://tiles.example.org/{{z}}/{{x}}/{{y}}.png")
        })?;
        Ok(Self { url, attribution, origin })
    }
}

fn parse_origin(template: &str) -> Option<String> {
    let url = PLACEHOLDERS.iter().try_fold(template.to_owned(), |url, placeholder| {
        url.contains(placeholder).then(|| url.replace(placeholder, "0"))
    })?;
    let uri: Uri = Some(url).filter(|url| !url.contains('{'))?.parse().ok()?;
    let (scheme, authority) = (
        uri.scheme_str().filter(|scheme| matches!(*scheme, "http" | "https"))?,
        uri.authority()?.as_str(),
    );
    // The origin becomes a source in the page's content security policy.
    let is_source =
        authority.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-:".contains(&byte));
    Some(format!("{scheme}://{authority}"))
        .filter(|origin| is_source && template.starts_with(origin))
}

//! Which web pages may read replies.
//!
//! A server on the loopback interface is reachable from every page in the user's browser. CORS keeps
//! other origins from reading replies, and the `Host` check keeps them from becoming the same origin
//! by DNS rebinding.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::header::{CONTENT_TYPE, HOST};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, Method, Request, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use hyper::body::Incoming;
use tower_http::cors::{AllowOrigin, Cors};
use tower_service::Service;

use crate::error::{ErrorCode, Result, truncate_input};

const WILDCARD: &str = "*";
/// The `Host` that nginx sends for the upstream of the deployment guide. No public site can have it.
const UPSTREAM_NAME: &str = "wayline";
const PREFLIGHT_MAX_AGE: Duration = Duration::from_secs(86_400);

/// The origins and hosts that are allowed in addition to loopback ones. `*` allows any.
///
/// On an interface other than loopback, an empty list allows any.
#[derive(Clone, Debug, Default)]
pub struct AccessOptions {
    /// Origins, such as `https://app.example.org`, whose pages may read replies.
    pub origins: Vec<String>,
    /// Host names, without a port, that a request may be addressed to.
    pub hosts: Vec<String>,
}

/// The allow lists of one server. `None` allows any value.
pub struct AccessPolicy {
    origins: Option<Vec<String>>,
    hosts: Option<Vec<String>>,
}

impl AccessPolicy {
    /// `bound_host` is the name that the server listens on, which is always allowed.
    pub fn new(options: &AccessOptions, bound_host: &str, is_loopback: bool) -> Self {
        let resolve = |list: &Vec<String>| {
            let allows_any = contains(list, WILDCARD) || (list.is_empty() && !is_loopback);
            (!allows_any).then(|| list.clone())
        };
        let mut hosts = resolve(&options.hosts);
        hosts.iter_mut().for_each(|hosts| hosts.push(bound_host.into()));
        Self { origins: resolve(&options.origins), hosts }
    }

    /// Wraps `routes` in this policy.
    pub fn apply(self, routes: axum::Router) -> GuardedRoutes {
        let allow_origin = self.origins.map_or_else(AllowOrigin::any, |origins| {
            AllowOrigin::predicate(move |origin, _| {
                let origin = origin.to_str().unwrap_or_default();
                contains(&origins, origin)
                    || origin
                        .parse::<Uri>()
                        .is_ok_and(|uri| uri.host().is_some_and(is_loopback_host))
            })
        });
        let cors = Cors::new(routes)
            .allow_origin(allow_origin)
            .allow_methods([Method::GET, Method::HEAD, Method::POST, Method::OPTIONS])
            .allow_headers([HeaderName::from_static("x-requested-with"), CONTENT_TYPE])
            .max_age(PREFLIGHT_MAX_AGE);
        GuardedRoutes { routes: cors, hosts: self.hosts.map(Into::into) }
    }
}

/// The routes behind an [`AccessPolicy`]. Each connection has its own clone. Layers of an axum router
/// would be cloned and boxed for each request, which makes `nearest` about 15% slower.
#[derive(Clone)]
pub struct GuardedRoutes {
    routes: Cors<axum::Router>,
    hosts: Option<Arc<[String]>>,
}

impl GuardedRoutes {
    pub fn handle_request(
        &mut self,
        request: Request<Incoming>,
    ) -> impl Future<Output = Result<Response, Infallible>> + use<> {
        let is_preflight = request.method() == Method::OPTIONS;
        // An axum router is always ready, so `poll_ready` need not be called.
        let pending = self.check_host(request.headers()).map(|()| self.routes.call(request));
        async move {
            let mut response = match pending {
                Ok(response) => response.await?,
                Err(error) => return Ok(error.into_response()),
            };
            if is_preflight {
                // OSRM's status, where the CORS service gives 200.
                *response.status_mut() = StatusCode::NO_CONTENT;
            }
            Ok(response)
        }
    }

    fn check_host(&self, headers: &HeaderMap) -> Result<()> {
        // A browser always sends `Host`, so a request without it is not from a page.
        let (Some(hosts), Some(header)) = (&self.hosts, headers.get(HOST)) else { return Ok(()) };
        let authority = Authority::try_from(header.as_bytes());
        let host = authority.as_ref().map_or("", Authority::host);
        if is_loopback_host(host) || host == UPSTREAM_NAME || contains(hosts, host) {
            return Ok(());
        }
        let host = truncate_input(host);
        Err(ErrorCode::InvalidHost.with_message(format!(
            "Host {host:?} is not allowed; use localhost, or start the server with --allow-host {host}"
        )))
    }
}

fn contains(list: &[String], value: &str) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(value))
}

/// Whether `host` is a loopback address, `localhost`, or a name under it (RFC 6761).
fn is_loopback_host(host: &str) -> bool {
    let top_level_label = host.trim_end_matches('.').rsplit('.').next().unwrap_or_default();
    top_level_label.eq_ignore_ascii_case("localhost")
        || host
            .trim_matches(['[', ']'])
            .parse()
            .is_ok_and(|ip: IpAddr| ip.to_canonical().is_loopback())
}

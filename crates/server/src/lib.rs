//! The HTTP server: OSRM's protocol and a map page, over the `wayline` library.
//!
//! `http` accepts connections and selects a worker pool for each request, `request` parses it,
//! `catalog` selects its router, `cache` keeps those with changes, and `services` compute the reply.
//! `dispatch` joins those steps, and offers them to the C library without HTTP.
//! `loader` builds a new catalog of `loaded_map`s for each reload and each version of the `speed_files`.
//!
//! This crate is a part of the `wayline` program and has no stable API of its own.

mod background;
mod budget;
mod cache;
mod catalog;
mod dispatch;
mod error;
mod error_cause;
mod http;
mod limits;
mod loaded_map;
mod loader;
mod logging;
mod openapi;
mod request;
mod services;
mod speed_files;

use std::path::PathBuf;

use wayline::Avoid;

pub use background::Background;
pub use dispatch::Dispatcher;
pub use http::BoundSocket;
pub use http::access::AccessOptions;
pub use limits::Limits;
pub use loaded_map::Maps;
pub use logging::start_logging;

/// The server's configuration.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The sets of avoided road kinds for which each map is contracted in advance.
    pub exclusions: Vec<Vec<Avoid>>,
    /// Profile files. Each is served under its name, on the first map of its mode of travel.
    pub profile_paths: Vec<PathBuf>,
    /// The speeds files, which are watched. A later file overrides an earlier one.
    pub speed_paths: Vec<PathBuf>,
    /// The memory budget of the routers that are cached for the changes in requests.
    pub cache_bytes: usize,
    /// The size and time limits of a request.
    pub limits: Limits,
    /// Which web pages may read replies.
    pub access: AccessOptions,
    /// The tiles that the page draws instead of the map's roads.
    pub background: Option<Background>,
}

impl Settings {
    /// The default of `cache_bytes` for maps of `map_bytes` in total: half, and at least 64 MiB.
    pub fn get_default_cache_bytes(map_bytes: u64) -> usize {
        usize::try_from(map_bytes / 2).unwrap_or(usize::MAX).max(64 << 20)
    }
}

/// Serves the maps that `load` returns until SIGINT or SIGTERM. SIGHUP calls `load` again.
///
/// Each worker pool has as many threads as the current rayon pool has.
pub fn serve(
    socket: BoundSocket,
    settings: Settings,
    load: impl Fn() -> anyhow::Result<Maps> + Send + Sync + 'static,
) -> anyhow::Result<()> {
    http::run(socket, &settings, loader::Loader::new(settings.clone(), load))
}

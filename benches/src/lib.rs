//! Helpers shared by the benchmarks.

pub mod graph;
pub mod osrm;
pub mod process;
pub mod profile;
pub mod sample;
#[cfg(feature = "peers")]
pub mod server;
pub mod terrain;
pub mod timing;
pub mod traffic;
pub mod valhalla;

use std::path::Path;

/// Returns the file name of `path` without any of its extensions.
pub fn get_base_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()?.split('.').next()).unwrap_or_default()
}

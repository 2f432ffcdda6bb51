//! Helpers for the fuzz targets. A target passes unless it panics, hangs or runs out of memory.

pub mod elevation;
pub mod town;

use std::path::{Path, PathBuf};
use std::sync::Once;

use wayline_costing::Profile;
use wayline_graph::Monitor;
use wayline_ingest::Settings;

/// Calls `read` with the path of a temporary file that contains `bytes` and ends in `suffix`.
pub fn with_temp_file<T>(bytes: &[u8], suffix: &str, read: impl FnOnce(&Path) -> T) -> T {
    // Coverage that other threads add would differ from run to run.
    static INIT_THREAD_POOL: Once = Once::new();
    INIT_THREAD_POOL.call_once(|| {
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    });
    let file = tempfile::NamedTempFile::with_suffix(suffix).unwrap();
    std::fs::write(&file, bytes).unwrap();
    read(file.path())
}

/// Parses `bytes` as a network input file with the given `suffix`.
pub fn ingest_bytes(bytes: &[u8], suffix: &str, profile: Profile) {
    let settings = Settings { profile, ..Settings::default() };
    with_temp_file(bytes, suffix, |path| {
        check_error_message(wayline_ingest::read_network(
            &[PathBuf::from(path)],
            &settings,
            &Monitor::default(),
        ));
    });
}

/// Selects a profile by the length of `bytes`, so that an unmodified file is a valid corpus entry.
pub fn select_profile(bytes: &[u8]) -> Profile {
    [Profile::car, Profile::truck, Profile::bike, Profile::foot][bytes.len() % 4]()
}

/// Formats the error in `result`, if any, because formatting may panic too.
pub fn check_error_message<T>(result: Result<T, impl ToString>) {
    if let Err(error) = result {
        assert!(!error.to_string().is_empty());
    }
}

/// Removes libFuzzer's panic hook, which would abort on the panics of `opening_hours` that the product
/// catches. An uncaught panic still aborts.
pub fn allow_caught_panics() {
    drop(std::panic::take_hook());
}

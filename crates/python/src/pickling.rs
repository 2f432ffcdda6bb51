//! Unpickling routers. A task queue unpickles one per task, so the most recent ones are cached.

use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use pyo3::prelude::*;

use crate::errors::exceptions;
use crate::history::{History, Step};
use crate::router::{Router, SourceFile};

/// Enough for tasks that alternate between a few profiles, and a bound on the memory retained.
const CACHE_CAPACITY: usize = 4;

/// A file's size and modification time, if it exists.
type FileVersion = Option<(u64, SystemTime)>;

struct CacheEntry {
    file: SourceFile,
    version: FileVersion,
    history: History,
    /// The router that was opened from `file`.
    original: Router,
    /// `original` with `history` applied.
    restored: Router,
}

/// Locks the cache, whose most recently used entry is first. The guard must be dropped before the
/// GIL is released: see `fork`.
fn lock_cache(_py: Python<'_>) -> MutexGuard<'static, Vec<CacheEntry>> {
    static CACHE: Mutex<Vec<CacheEntry>> = Mutex::new(Vec::new());
    CACHE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reconstruct a pickled router.
#[pyfunction(name = "_restore")]
pub fn restore_router(py: Python<'_>, file: SourceFile, history: History) -> PyResult<Router> {
    let version = fs::metadata(&file.path)
        .and_then(|metadata| Ok((metadata.len(), metadata.modified()?)))
        .ok();
    let original = {
        let mut cache = lock_cache(py);
        cache.retain(|entry| entry.file.path != file.path || entry.version == version);
        if let Some(index) =
            cache.iter().position(|entry| entry.file == file && entry.history == history)
        {
            cache[..=index].rotate_right(1);
            return Ok(cache[0].restored.clone());
        }
        cache.iter().find(|entry| entry.file == file).map(|entry| entry.original.clone())
    };
    let original = original.map_or_else(|| reopen_router(py, &file), Ok)?;
    let restored = history
        .iter()
        .try_fold(original.clone(), |router, step| router.apply_step(py, &Step::decode(step)?))?;
    let restored = restored.prepare(py)?;

    let mut cache = lock_cache(py);
    cache.insert(0, CacheEntry { file, version, history, original, restored: restored.clone() });
    cache.truncate(CACHE_CAPACITY);
    Ok(restored)
}

/// Opens `file`, and fails if its checksum differs from the pickled one.
fn reopen_router(py: Python<'_>, file: &SourceFile) -> PyResult<Router> {
    let router = Router::open(py, &file.path, file.verify, file.mmap)?;
    if router.file.as_ref().map(|opened| opened.checksum) != Some(file.checksum) {
        return Err(exceptions::OpenError::new_err(format!(
            "{} is a different map than the one that was pickled; put the same file at that path on every machine",
            file.path.display()
        )));
    }
    Ok(router)
}

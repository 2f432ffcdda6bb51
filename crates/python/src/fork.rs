//! Fork safety: no lock may be held when the process forks.
//!
//! A child has only the thread that forked, so a lock that another thread held stays locked. Python
//! forks with the GIL held: a lock that is only taken with the GIL, or during import, is safe.

use std::sync::{Mutex, PoisonError};

use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use thread_local::ThreadLocal;
use wayline::grid::{Cell, Grid, Moves, PathOptions};

use crate::errors::{IntoPyErr, exceptions};

/// Returns the thread pool of this process. All parallel work must use it, since rayon's global
/// pool has no threads in a child and cannot be restarted.
pub fn get_pool(_py: Python<'_>) -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let mut current = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let process_id = std::process::id();
    if let Some((_, pool)) = current.filter(|&(owner_id, _)| owner_id == process_id) {
        return Ok(pool);
    }
    let pool =
        ThreadPoolBuilder::new().build().map_err(|cause| PyOSError::new_err(cause.to_string()))?;
    pool.broadcast(|_| register_thread());
    Ok(current.insert((process_id, Box::leak(Box::new(pool)))).1)
}

/// Registers this thread with `thread_local`, whose first use on a thread takes a global lock. Call
/// this with the GIL held.
pub fn register_thread() {
    static THREADS: ThreadLocal<()> = ThreadLocal::new();
    THREADS.get_or_default();
}

/// Initialises lazy statics during import. Their first use would hold a lock without the GIL.
pub fn initialize_statics(py: Python<'_>) -> PyResult<()> {
    exceptions::import_all(py);
    py.get_type::<pyo3::panic::PanicException>();
    std::path::Path::new("").into_pyobject(py)?;
    PyArray1::from_vec(py, vec![0.0]).try_readonly()?;
    let (grid, cell) = (Grid::from_numbers(2, 1, vec![0.0; 2], None), Cell::new(0, 0));
    let grid = grid.map_err(IntoPyErr::into_py_err)?;
    for &moves in Moves::ALL {
        let options = PathOptions::default().moves(moves);
        grid.path_with(cell, Cell::new(1, 0), &options).map_err(IntoPyErr::into_py_err)?;
    }
    Ok(())
}

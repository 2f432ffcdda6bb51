//! Runs tasks with the GIL released: long ones in the thread pool, where Ctrl-C interrupts them,
//! and short ones on the calling thread.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::prelude::*;
use wayline::{CancelFlag, Interrupt};

use crate::errors::IntoPyErr;
use crate::fork;

const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Runs `task` in the thread pool while this thread polls for signals. A signal handler's exception
/// sets the cancel flag, and `task` must then return promptly.
pub fn run_interruptible<T: Send, E: IntoPyErr + Send>(
    py: Python<'_>,
    task: impl FnOnce(CancelFlag) -> Result<T, E> + Send,
) -> PyResult<T> {
    run_with_polling(py, |_| Ok(()), task)
}

/// Like [`run_interruptible`], and also calls `poll` on this thread while `task` runs.
pub fn run_with_polling<T: Send, E: IntoPyErr + Send>(
    py: Python<'_>,
    poll: impl Fn(Python<'_>) -> PyResult<()> + Sync,
    task: impl FnOnce(CancelFlag) -> Result<T, E> + Send,
) -> PyResult<T> {
    let (pool, cancel_flag, mut result) = (fork::get_pool(py)?, CancelFlag::new(), None);
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel::<()>();
            scope.spawn(|_| {
                // Dropping the sender signals completion, even if the task panics.
                let _sender = sender;
                result = Some(task(cancel_flag.clone()));
            });
            while receiver.recv_timeout(SIGNAL_POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals().and_then(|()| poll(py)))
                    .inspect_err(|_| cancel_flag.cancel())?;
            }
            PyResult::Ok(())
        })
    })?;
    result.expect("the scope joins the task").map_err(IntoPyErr::into_py_err)
}

/// Like [`run_interruptible`], for a `task` that takes an [`Interrupt`].
pub fn run_until_signal<T: Send, E: IntoPyErr + Send>(
    py: Python<'_>,
    task: impl FnOnce(&Interrupt) -> Result<T, E> + Send,
) -> PyResult<T> {
    run_interruptible(py, |flag| task(&Interrupt { deadline: None, cancel: Some(flag) }))
}

/// Runs `task` on this thread. It must not use rayon, whose global pool deadlocks after a fork.
pub fn run_inline<T: Send, E: IntoPyErr + Send>(
    py: Python<'_>,
    task: impl FnOnce() -> Result<T, E> + Send,
) -> PyResult<T> {
    fork::register_thread();
    py.detach(task).map_err(IntoPyErr::into_py_err)
}

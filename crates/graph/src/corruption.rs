//! Converts the panics that a corrupt, unverified map causes into errors.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::thread;

use crate::{Damaged, Map};

thread_local! {
    /// Whether a panic on this thread will become an error.
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

impl Map<'_> {
    /// Runs `query`. If the map is unverified, a panic in it becomes [`Damaged`], and prints
    /// nothing.
    ///
    /// Every array access is bounds-checked, and every loop that corruption could make infinite
    /// asserts its progress. So corruption causes a panic or a wrong result, at no cost to intact
    /// maps.
    #[inline]
    pub fn catch_corruption<T, E: From<Damaged>>(
        &self,
        query: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        catch_panic(self.is_unchecked, query).unwrap_or_else(|payload| {
            if self.is_unchecked { Err(Damaged.into()) } else { panic::resume_unwind(payload) }
        })
    }
}

/// Extends this thread's [`Map::catch_corruption`], if any, to a `job` that rayon may run on
/// another thread. rayon forwards the job's panic to the caller, but the panic hook runs on the
/// worker first.
#[inline]
pub fn inherit_corruption_handler<A, T>(job: impl Fn(A) -> T) -> impl Fn(A) -> T {
    let is_catching = IS_CATCHING.get();
    move |item| {
        catch_panic(is_catching, || job(item))
            .unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}

/// Runs `operation`, and returns its panic, if any. If `is_silent`, the panic prints nothing.
#[inline]
pub fn catch_panic<T>(is_silent: bool, operation: impl FnOnce() -> T) -> thread::Result<T> {
    if is_silent {
        install_hook_filter();
    }
    let was_catching = IS_CATCHING.replace(is_silent);
    let result = panic::catch_unwind(AssertUnwindSafe(operation));
    IS_CATCHING.set(was_catching);
    result
}

/// Wraps the process's panic hook, so that it receives only the panics that are not converted.
fn install_hook_filter() {
    static INSTALLED: Once = Once::new();
    // With `panic = "abort"` no panic is caught, and a panicking thread may not set the hook.
    if cfg!(panic = "unwind") && !thread::panicking() {
        INSTALLED.call_once(|| {
            let previous_hook = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                if !IS_CATCHING.get() {
                    previous_hook(info);
                }
            }));
        });
    }
}

//! A value that one thread computes while others wait for it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use wayline_graph::{Interrupt, Interrupted};

const POLL_INTERVAL: Duration = Duration::from_micros(200);

/// After a failure, the next thread tries again. Unlike with a mutex, a waiting thread can be
/// interrupted, and a forked child does not wait for a thread of its parent.
pub struct Lazy<T> {
    value: OnceLock<T>,
    /// The id of the process that is computing the value, or 0.
    owner_id: AtomicU32,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), owner_id: AtomicU32::new(0) }
    }
}

/// Clears the owner when it is dropped, including during a panic.
struct OwnerGuard<'a>(&'a AtomicU32);

impl Drop for OwnerGuard<'_> {
    fn drop(&mut self) {
        self.0.store(0, Ordering::Release);
    }
}

impl<T> Lazy<T> {
    pub fn get(&self) -> Option<&T> {
        self.value.get()
    }

    #[inline]
    pub fn get_or_compute<E: From<Interrupted>>(
        &self,
        interrupt: &Interrupt,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<&T, E> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        let process_id = std::process::id();
        while self.owner_id.swap(process_id, Ordering::Acquire) == process_id {
            std::thread::sleep(POLL_INTERVAL);
            if let Some(value) = self.get() {
                return Ok(value);
            }
            interrupt.check()?;
        }
        let _guard = OwnerGuard(&self.owner_id);
        match self.get() {
            Some(value) => Ok(value),
            None => compute().map(|value| self.value.get_or_init(|| value)),
        }
    }
}

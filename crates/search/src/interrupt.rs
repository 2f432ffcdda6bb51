//! Deadlines and cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Cancels calls from another thread. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct CancelFlag(Arc<AtomicBool>);

impl CancelFlag {
    /// A flag that is not set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every call that holds this flag, now or later, end with [`Interrupted::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Why a call stopped before it was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Interrupted {
    /// Its [`CancelFlag`] was set.
    #[error("cancelled")]
    Cancelled,
    /// Its deadline passed.
    #[error("the deadline was exceeded")]
    DeadlinePassed,
}

/// The conditions under which a long call stops early.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    /// The time at which it stops.
    pub deadline: Option<Instant>,
    /// The flag that stops it when set.
    pub cancel: Option<CancelFlag>,
}

impl Interrupt {
    /// Fails if `cancel` is set or `deadline` has passed.
    #[inline]
    pub fn check(&self) -> Result<(), Interrupted> {
        if self.cancel.as_ref().is_some_and(CancelFlag::is_cancelled) {
            Err(Interrupted::Cancelled)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Interrupted::DeadlinePassed)
        } else {
            Ok(())
        }
    }
}

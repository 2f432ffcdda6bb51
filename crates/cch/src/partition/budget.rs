//! The limit on the partitioner's work.

use std::sync::atomic::{AtomicU64, Ordering};

use wayline_graph::{Interrupt, Interrupted};

/// Work is counted in scanned arcs.
const BASE_WORK: u64 = 500_000_000;
const WORK_PER_ELEMENT: u64 = 1_000;

/// Why a cell has no tree.
pub(super) enum Abort {
    /// A cut capacity, a degree or the total work is above its limit.
    LimitExceeded,
    Interrupted(Interrupted),
}

/// The work of all threads. Each cell's work is deterministic, so whether the sum exceeds the limit
/// does not depend on scheduling.
pub(super) struct Budget<'a> {
    work: AtomicU64,
    max_work: u64,
    interrupt: &'a Interrupt,
}

impl<'a> Budget<'a> {
    /// A budget for an input of `element_count` nodes and edges.
    pub fn new(element_count: usize, interrupt: &'a Interrupt) -> Self {
        let max_work = BASE_WORK + WORK_PER_ELEMENT * element_count as u64;
        Self { work: AtomicU64::new(0), max_work, interrupt }
    }

    /// Adds `work` to the total, and checks the limit and the interrupt.
    pub fn charge_work(&self, work: usize) -> Result<(), Abort> {
        self.interrupt.check().map_err(Abort::Interrupted)?;
        let total = self.work.fetch_add(work as u64, Ordering::Relaxed) + work as u64;
        if total > self.max_work { Err(Abort::LimitExceeded) } else { Ok(()) }
    }

    /// Makes every later charge fail, which stops the other cells.
    pub fn exhaust(&self) -> Abort {
        self.work.fetch_max(self.max_work + 1, Ordering::Relaxed);
        Abort::LimitExceeded
    }
}

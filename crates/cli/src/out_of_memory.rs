//! Reports a build that runs out of memory.
//!
//! Neither way of running out returns an error. A failed allocation aborts the process, so the allocator reports
//! it. Linux usually kills the process instead, so a second process, the *watchdog*, reports that.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Read, Write};
use std::process::{self, Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fs};

/// Set for the watchdog, to the number of out-of-memory kills before the build.
const KILL_COUNT_VARIABLE: &str = "WAYLINE_WATCHDOG_KILL_COUNT";
const MESSAGE: &[u8] =
    b"error: the build ran out of memory; raise the memory limit, use a smaller extract, \
    or build with --index cch, which needs 40% less than the default\n";

static IS_BUILDING: AtomicBool = AtomicBool::new(false);

/// Reports running out of memory until it is dropped.
pub struct MemoryGuard {
    watchdog: Option<Child>,
}

impl MemoryGuard {
    pub fn new() -> Self {
        IS_BUILDING.store(true, Ordering::Relaxed);
        let spawn_watchdog = |kill_count| {
            let mut command = Command::new(env::current_exe().ok()?);
            command.env(KILL_COUNT_VARIABLE, kill_count).stdin(Stdio::piped());
            command.stdout(Stdio::null()).spawn().ok()
        };
        Self { watchdog: read_kill_count().and_then(spawn_watchdog) }
    }
}

impl Drop for MemoryGuard {
    fn drop(&mut self) {
        IS_BUILDING.store(false, Ordering::Relaxed);
        if let Some(watchdog) = &mut self.watchdog {
            _ = watchdog.kill();
            _ = watchdog.wait();
        }
    }
}

/// If this process is a watchdog, waits for the build's process to end, and then exits.
pub fn run_if_watchdog() {
    let Ok(kill_count) = env::var(KILL_COUNT_VARIABLE) else { return };
    _ = io::stdin().read(&mut [0]);
    if read_kill_count().is_some_and(|count| count != kill_count) {
        _ = io::stderr().write_all(MESSAGE);
    }
    process::exit(0);
}

/// Returns the number of processes that Linux has killed for lack of memory, including at a container's limit.
fn read_kill_count() -> Option<String> {
    let statistics = fs::read_to_string("/proc/vmstat").ok()?;
    statistics.lines().find_map(|line| line.strip_prefix("oom_kill ")).map(String::from)
}

/// The system allocator, except that a failure during a build is reported and ends the process.
struct ReportingAllocator;

#[global_allocator]
static ALLOCATOR: ReportingAllocator = ReportingAllocator;

#[inline(always)]
fn check_allocation(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() && IS_BUILDING.load(Ordering::Relaxed) {
        exit_with_message();
    }
    pointer
}

#[cold]
fn exit_with_message() -> ! {
    // The lock makes any other thread that fails wait, so that the message appears once.
    let mut stderr = io::stderr().lock();
    _ = stderr.write_all(MESSAGE);
    process::exit(1)
}

#[allow(unsafe_code)]
// SAFETY: each method passes its arguments to the same method of `System`, and returns its result or exits.
unsafe impl GlobalAlloc for ReportingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        check_allocation(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        check_allocation(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: see above.
        check_allocation(unsafe { System.realloc(pointer, layout, size) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

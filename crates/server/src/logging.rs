//! Logging. A dedicated thread writes the log, so a slow reader of stderr blocks no request.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::{io, panic};

use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

/// Lines that may wait to be written. Further lines are dropped.
const MAX_BUFFERED_LINES: usize = 16_384;

/// Sends the log and panic messages to standard error. Dropping the guard flushes the log.
pub fn start_logging(logs_requests: bool) -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(MAX_BUFFERED_LINES).finish(io::stderr());
    tracing_subscriber::fmt()
        .with_writer(writer)
        .with_max_level(if logs_requests { Level::DEBUG } else { Level::INFO })
        .with_target(false)
        .log_internal_errors(false)
        .init();
    panic::set_hook(Box::new(|info| match Backtrace::capture() {
        backtrace if backtrace.status() == BacktraceStatus::Captured => {
            tracing::error!("{info}\n{backtrace}")
        }
        _ => tracing::error!("{info}"),
    }));
    guard
}

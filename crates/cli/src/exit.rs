//! Exit statuses and Ctrl-C handling.

use wayline::grid::PathError;
use wayline::{CancelFlag, QueryError};

/// An invalid combination of arguments. The exit status is 2, as for clap's own errors.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(pub String);

/// A no-route error with a command-specific message. The exit status is 3.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoRoute(pub String);

/// Returns the exit status for `error`: 3 for no route, 2 for a usage error, and otherwise 1.
pub fn get_exit_status(error: &anyhow::Error) -> u8 {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(error), _) if QueryError::is_no_route(error) => 3,
        (_, Some(PathError::NoRoute { .. })) => 3,
        (Some(QueryError::BadRequest(_)), _) | (_, Some(PathError::BadRequest(_))) => 2,
        _ if error.is::<UsageError>() => 2,
        _ if error.is::<NoRoute>() => 3,
        _ => 1,
    }
}

/// Installs a Ctrl-C handler that sets the returned flag instead of terminating the process.
pub fn install_interrupt_handler() -> anyhow::Result<CancelFlag> {
    let flag = CancelFlag::new();
    let handler_flag = flag.clone();
    ctrlc::set_handler(move || handler_flag.cancel())?;
    Ok(flag)
}

//! The result of one row of a batch.

use serde_json::Value;
use wayline::QueryError;

/// The values of a row's result columns, or its error.
pub type RowResult = Result<Vec<Value>, RowError>;

pub struct RowError {
    /// The text of the `error` column.
    pub message: String,
    /// Whether the row is valid, and its points have no route between them.
    pub is_no_route: bool,
}

impl From<String> for RowError {
    fn from(message: String) -> Self {
        Self { message, is_no_route: false }
    }
}

impl From<QueryError> for RowError {
    fn from(error: QueryError) -> Self {
        Self { message: error.to_short_message(), is_no_route: error.is_no_route() }
    }
}

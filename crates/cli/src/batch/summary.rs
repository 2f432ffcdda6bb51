//! Counts the rows of a batch, and reports those that failed.

use std::path::Path;

use super::row::RowResult;
use crate::exit::NoRoute;
use crate::output::print_notice;
use crate::text::{format_count, format_count_with_noun, sanitize};

#[derive(Default)]
pub struct BatchSummary {
    row_count: usize,
    error_count: usize,
    no_route_count: usize,
    /// The number and the message of the first row that failed.
    first_error: Option<(usize, String)>,
}

impl BatchSummary {
    pub fn count_row(&mut self, result: &RowResult) {
        self.row_count += 1;
        if let Err(error) = result {
            self.error_count += 1;
            self.no_route_count += usize::from(error.is_no_route);
            self.first_error.get_or_insert_with(|| (self.row_count, sanitize(&error.message)));
        }
    }

    /// Prints the counts, or fails if every row of the file at `path` failed.
    pub fn report(self, path: &Path) -> anyhow::Result<()> {
        let total_rows = format_count_with_noun(self.row_count, "row");
        let Some((row_number, message)) = self.first_error else {
            print_notice(format_args!("{total_rows}, 0 with an error"));
            return Ok(());
        };
        let first_error = format!("the first is data row {row_number}: {message}");
        if self.error_count < self.row_count {
            let error_count = format_count(self.error_count);
            print_notice(format_args!("{total_rows}, {error_count} with an error; {first_error}"));
            return Ok(());
        }
        let message =
            format!("every row of {} failed ({total_rows}); {first_error}", path.display());
        Err(if self.no_route_count == self.row_count {
            NoRoute(message).into()
        } else {
            anyhow::anyhow!(message)
        })
    }
}

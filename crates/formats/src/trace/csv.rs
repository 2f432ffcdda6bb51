//! Reads a trace from CSV, with one row per point.

use std::path::Path;

use wayline_graph::LonLat;

use super::fix::{ACCURACY_NAMES, Fix, TIME_NAMES, parse_accuracy_m};
use super::time;
use crate::text::TextInput;
use crate::{Column, Table, TableError};

const COLUMNS: [Column; 4] = [
    Column::LON,
    Column::LAT,
    Column::optional(TIME_NAMES).numeric(),
    Column::optional(ACCURACY_NAMES).numeric(),
];

/// Reads at most `max_count` points.
pub fn read_fixes(path: &Path, input: TextInput, max_count: usize) -> Result<Vec<Fix>, TableError> {
    let (mut table, mut fixes) = (Table::from_input(path, input, &[COLUMNS], &[])?, Vec::new());
    while fixes.len() < max_count && table.read_next_row()? {
        fixes.push(Fix {
            position: LonLat::new(table.get_number(0)?, table.get_number(1)?),
            time_s: time::parse_time_s(&table.get_ungrouped_text(2)?)
                .map_err(|cause| table.make_row_error(cause))?,
            accuracy_m: parse_accuracy_m(&table.get_ungrouped_text(3)?)
                .map_err(|cause| table.make_row_error(cause))?,
        });
    }
    Ok(fixes)
}

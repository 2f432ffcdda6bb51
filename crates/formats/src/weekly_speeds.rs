//! Reads weekly speeds from CSV.

use std::path::Path;

use wayline_graph::{SpeedTarget, WeeklyCurve, WeeklySpeeds};

use crate::speeds::{
    DAY_COLUMN, DAY_NAMES, HOUR_COLUMN, HOUR_NAMES, SPEED_COLUMN, SPEED_COLUMNS, parse_target,
};
use crate::{Column, Table, TableError};

const COLUMNS: [Column; 7] = {
    let mut columns = SPEED_COLUMNS;
    columns[DAY_COLUMN] = Column::required(DAY_NAMES);
    columns[HOUR_COLUMN] = Column::required(HOUR_NAMES).numeric();
    columns
};
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// Reads the columns of [`read_speeds`](crate::read_speeds) with a `day`, such as `Mo` or `Mo-Fr`, and
/// an `hour` from 0 to 23. A later row overrides an earlier one. An empty file gives no speeds.
pub fn read_weekly_speeds(path: impl AsRef<Path>) -> Result<WeeklySpeeds, TableError> {
    let mut speeds = WeeklySpeeds::default();
    let Some(mut table) = Table::open_unless_blank(path.as_ref(), COLUMNS, &[])? else {
        return Ok(speeds);
    };
    // The rows of a road are usually consecutive, and are inserted together.
    let mut pending: Option<(SpeedTarget, WeeklyCurve)> = None;
    while table.read_non_empty_row()? {
        let (road, kmh) = (parse_target(&table)?, table.get_grouped_number(SPEED_COLUMN)?);
        if let Some((target, curve)) = pending.take_if(|(target, _)| *target != road) {
            speeds.insert(target, &curve);
        }
        let (_, curve) = pending.get_or_insert_with(|| (road, WeeklyCurve::default()));
        let (days, hour) = (parse_days(&table)?, parse_hour(&table)?);
        for day in (0..WEEKDAYS.len()).filter(|day| days >> day & 1 == 1) {
            curve.set(day, hour, kmh).map_err(|error| table.make_row_error(error))?;
        }
    }
    pending.into_iter().for_each(|(target, curve)| speeds.insert(target, &curve));
    Ok(speeds)
}

/// Returns the days of the current row, with one bit for each from Monday.
fn parse_days(table: &Table<7>) -> Result<u8, TableError> {
    let text = table.get_text(DAY_COLUMN)?;
    let parse_day = |text: &str| {
        let text = text.trim().trim_end_matches('.');
        let is_prefix =
            |name: &&str| name.get(..text.len()).is_some_and(|it| it.eq_ignore_ascii_case(text));
        WEEKDAYS.iter().position(is_prefix).filter(|_| text.len() >= 2)
    };
    let parse_range = |text: &str| {
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        let (first, last) = (parse_day(first)?, parse_day(last)?);
        // A range such as `Fr-Mo` continues into the next week.
        Some(
            (0..=(last + 7 - first) % 7).fold(0, |days, offset| days | 1 << ((first + offset) % 7)),
        )
    };
    text.split([',', ';']).try_fold(0, |days, range| Some(days | parse_range(range)?)).ok_or_else(
        || {
            table.make_row_error(format!(
                "the day is {text:?}; give Mo, Tu, We, Th, Fr, Sa or Su, or a range such as Mo-Fr"
            ))
        },
    )
}

fn parse_hour(table: &Table<7>) -> Result<usize, TableError> {
    let text = table.get_text(HOUR_COLUMN)?;
    // A spreadsheet may write an hour as a time of day, or with decimals.
    let (hour, rest) = text.split_once([':', '.', ',']).unwrap_or((text, ""));
    let is_whole = rest.chars().all(|character| "0:".contains(character));
    (hour.parse().ok().filter(|_| is_whole)).ok_or_else(|| {
        table.make_row_error(format!("the hour is {text:?}; give a whole number from 0 to 23"))
    })
}

//! Reads speed overrides from CSV.

use std::path::Path;

use wayline_graph::{Direction, Speed, SpeedTarget};

use crate::{Column, Table, TableError};

/// Only weekly speeds have the last two. The error for a missing header suggests the first three.
pub(crate) const SPEED_COLUMNS: [Column; 7] = [
    Column::optional(&["way_id", "way", "osm_way_id", "osm_id", "id"]),
    Column::optional(&["direction", "dir"]),
    Column::required(&[
        "speed_kmh",
        "speed_kph",
        "speed_km/h",
        "speed_(km/h)",
        "km/h",
        "kmh",
        "kph",
        "speed",
    ])
    .numeric(),
    Column::optional(&["from_node", "from_node_id", "from_osm_id", "from_id", "from"]),
    Column::optional(&["to_node", "to_node_id", "to_osm_id", "to_id", "to"]),
    Column::optional(DAY_NAMES),
    Column::optional(HOUR_NAMES),
];
pub(crate) const DAY_NAMES: &[&str] = &["day", "days", "weekday", "day_of_week"];
pub(crate) const HOUR_NAMES: &[&str] = &["hour", "hour_of_day"];
const WAY_COLUMN: usize = 0;
const DIRECTION_COLUMN: usize = 1;
pub(crate) const SPEED_COLUMN: usize = 2;
const FROM_NODE_COLUMN: usize = 3;
const TO_NODE_COLUMN: usize = 4;
pub(crate) const DAY_COLUMN: usize = 5;
pub(crate) const HOUR_COLUMN: usize = 6;

/// Reads speeds by way, as `way_id,direction,speed_kmh` where the direction is optional, or by node
/// pair, as `from_node,to_node,speed_kmh`. The header is optional if all fields are numbers. An
/// empty file gives an empty list.
pub fn read_speeds(path: impl AsRef<Path>) -> Result<Vec<Speed>, TableError> {
    read_rows(path.as_ref(), Err)
}

/// The invalid rows of a file.
#[derive(Debug, Default)]
pub struct SkippedRows {
    /// The number of invalid rows.
    pub count: usize,
    /// The errors of the first five.
    pub first_errors: Vec<TableError>,
}

/// Like [`read_speeds`], but skips invalid rows, unless the file has no valid row.
pub fn read_valid_speeds(path: &Path) -> Result<(Vec<Speed>, SkippedRows), TableError> {
    let mut skipped = SkippedRows::default();
    let speeds = read_rows(path, |error| {
        skipped.count += 1;
        if skipped.first_errors.len() < 5 {
            skipped.first_errors.push(error);
        }
        Ok(())
    })?;
    if speeds.is_empty() && skipped.count > 0 {
        return Err(skipped.first_errors.swap_remove(0));
    }
    Ok((speeds, skipped))
}

fn read_rows(
    path: &Path,
    mut handle_invalid_row: impl FnMut(TableError) -> Result<(), TableError>,
) -> Result<Vec<Speed>, TableError> {
    let headerless_layouts: &[&[usize]] =
        &[&[FROM_NODE_COLUMN, TO_NODE_COLUMN, SPEED_COLUMN], &[WAY_COLUMN, SPEED_COLUMN]];
    let Some(mut table) = Table::open_unless_blank(path, SPEED_COLUMNS, headerless_layouts)? else {
        return Ok(Vec::new());
    };
    if table.has_column(DAY_COLUMN) && table.has_column(HOUR_COLUMN) {
        return Err(table.make_file_error(
            "it has a day and an hour; pass it as `weekly_speeds`, or remove those columns",
        ));
    }
    let mut speeds = Vec::new();
    while table.read_non_empty_row()? {
        match parse_speed(&table) {
            Ok(speed) => speeds.push(speed),
            Err(error) => handle_invalid_row(error)?,
        }
    }
    Ok(speeds)
}

fn parse_speed(table: &Table<7>) -> Result<Speed, TableError> {
    let target = parse_target(table)?;
    match table.get_grouped_number(SPEED_COLUMN)? {
        kmh @ 0.0..=Speed::MAX_KMH => Ok(Speed { target, kmh }),
        kmh => Err(table
            .make_row_error(format!("the speed is {kmh:?}; give 0 to {} km/h", Speed::MAX_KMH))),
    }
}

/// Parses the road of the current row.
pub(crate) fn parse_target(table: &Table<7>) -> Result<SpeedTarget, TableError> {
    table.check_field_count()?;
    if !table.get_text(FROM_NODE_COLUMN)?.is_empty() || !table.get_text(TO_NODE_COLUMN)?.is_empty()
    {
        Ok(SpeedTarget::Nodes(table.get_id(FROM_NODE_COLUMN)?, table.get_id(TO_NODE_COLUMN)?))
    } else if table.has_column(WAY_COLUMN) {
        Ok(SpeedTarget::Way(table.get_id(WAY_COLUMN)?, parse_direction(table)?))
    } else {
        Err(table.make_row_error(
            "the row identifies no road; give a way_id, or a from_node and a to_node",
        ))
    }
}

/// Parses the direction of the current row. `None` means both directions.
fn parse_direction(table: &Table<7>) -> Result<Option<Direction>, TableError> {
    match table.get_text(DIRECTION_COLUMN)?.to_lowercase().as_str() {
        "" | "both" => Ok(None),
        "forward" | "forwards" => Ok(Some(Direction::Forward)),
        "backward" | "backwards" | "reverse" => Ok(Some(Direction::Backward)),
        other => Err(table
            .make_row_error(format!("the direction is {other:?}; give forward, backward or both"))),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::read_weekly_speeds;

    #[test]
    fn error_for_a_missing_header_suggests_a_usable_one() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "way_id,speed_mph\n11,5\n").unwrap();
        let errors = [read_speeds(&file).err(), read_weekly_speeds(&file).err()];
        let [message, weekly_message] = errors.map(|error| error.unwrap().to_string());
        let header = "way_id,direction,speed_kmh";
        assert!(message.ends_with(header), "{message}");
        assert!(weekly_message.ends_with(&format!("{header},day,hour")), "{weekly_message}");

        fs::write(&file, format!("{header}\n11,forward,5\n")).unwrap();
        let target = SpeedTarget::Way(11, Some(Direction::Forward));
        assert_eq!(read_speeds(&file).unwrap(), [Speed { target, kmh: 5.0 }]);
    }
}

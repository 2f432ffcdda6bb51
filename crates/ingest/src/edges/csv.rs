//! Reading edges and node positions from CSV.

use std::path::Path;

use wayline_formats::{
    Column, Table, TableError, normalize_column_name, parse_id, replace_control_characters,
};
use wayline_graph::Metric;

use super::list::{EdgeList, Row};
use crate::Settings;
use crate::way_ids::ID_NAMES;

const DISTANCE_NAMES: &[&str] = &[
    "distance_m",
    "length_m",
    "distance_km",
    "length_km",
    "distance",
    "length",
    "dist",
    "km",
    "miles",
];
const TIME_NAMES: &[&str] =
    &["time", "duration", "travel_time", "duration_s", "time_s", "seconds", "minutes", "hours"];

// Indices of the columns of an `EdgeTable`.
const SOURCE: usize = 0;
const TARGET: usize = 1;
const WEIGHT: usize = 2;
const COST: usize = 3;
const REVERSE_COST: usize = 4;
const DISTANCE: usize = 5;
const TIME: usize = 6;
/// The column that `weight_field` names. The next one is its `reverse_` counterpart.
const CUSTOM: usize = 7;
const CUSTOM_REVERSE: usize = 8;
const ID: usize = 9;
const NAME: usize = 10;

type EdgeTable<'a> = Table<'a, 11>;

/// Appends the rows of the CSV file at `path` to `list`.
pub fn read_edges(path: &Path, settings: &Settings, list: &mut EdgeList) -> Result<(), TableError> {
    let weight_field = settings.edges.weight_field.as_deref().map(normalize_column_name);
    let reverse_field = weight_field.as_ref().map(|weight_field| format!("reverse_{weight_field}"));
    let [custom_name, custom_reverse_name] = [&weight_field, &reverse_field].map(Option::as_deref);
    let mut columns = [Column::ABSENT; 11];
    [columns[SOURCE], columns[TARGET]] = [Column::SOURCE, Column::TARGET];
    for (column, names) in [
        (WEIGHT, &["weight", "w"][..]),
        (COST, &["cost"]),
        (REVERSE_COST, &["reverse_cost", "reverse_weight"]),
        (DISTANCE, DISTANCE_NAMES),
        (TIME, TIME_NAMES),
        (CUSTOM, custom_name.as_slice()),
        (CUSTOM_REVERSE, custom_reverse_name.as_slice()),
    ] {
        columns[column] = Column::optional(names).numeric();
    }
    [columns[ID], columns[NAME]] = [ID_NAMES, &["name", "street"]].map(Column::optional);
    let mut table = Table::open(path, columns, &[&[SOURCE, TARGET, WEIGHT], &[SOURCE, TARGET]])?;
    let column = find_weight_column(&table, custom_name, settings.metric)?;

    while table.read_next_row()? {
        if table.has_extra_fields() {
            return Err(table.make_row_error("it has more than three columns and no header; add one, such as id,source,target,cost"));
        }
        let weights =
            column.map_or(Ok([Some(1.0), None]), |column| read_weights(&table, column))?;
        let (from, to, name) =
            (table.get_text(SOURCE)?, table.get_text(TARGET)?, table.get_text(NAME)?);
        let (id, name) =
            (table.get_text(ID).ok().and_then(parse_id), replace_control_characters(name));
        let mut add_row = || {
            let row = Row {
                ends: [list.intern_node(from)?, list.intern_node(to)?],
                weights,
                id,
                street_name: (!name.is_empty()).then(|| list.street_names.intern_str(&name)),
            };
            list.push(row)
        };
        add_row().map_err(|cause| table.make_row_error(cause))?;
    }
    Ok(())
}

/// Returns the current row's forward and backward weights from `column`. In a pgRouting-style pair of
/// forward and reverse columns, a negative value means that the direction is closed.
fn read_weights(table: &EdgeTable<'_>, column: usize) -> Result<[Option<f64>; 2], TableError> {
    let read_pair = |forward, backward| {
        let backward = (!table.get_text(backward)?.is_empty())
            .then(|| table.get_grouped_number(backward))
            .transpose()?;
        Ok([Some(table.get_grouped_number(forward)?), backward]
            .map(|weight| weight.filter(|weight| *weight >= 0.0 || weight.is_nan())))
    };
    match column {
        CUSTOM if table.has_column(CUSTOM_REVERSE) => read_pair(CUSTOM, CUSTOM_REVERSE),
        WEIGHT | COST if table.has_column(REVERSE_COST) => read_pair(column, REVERSE_COST),
        // The cost columns still determine which directions are open.
        _ if table.has_column(COST) && table.has_column(REVERSE_COST) => {
            let weight = table.get_grouped_number(column)?;
            Ok(read_pair(COST, REVERSE_COST)?.map(|cost| cost.and(Some(weight))))
        }
        _ => {
            let is_cost =
                table.columns().get_field_index(column) == table.columns().get_field_index(COST);
            Ok([
                Some(table.get_grouped_number(column)?)
                    .filter(|&weight| !(is_cost && weight == -1.0)),
                None,
            ])
        }
    }
}

/// Returns the weight column, or `None` for a file with only source and target columns, in which
/// every edge has weight 1.
fn find_weight_column(
    table: &EdgeTable<'_>,
    custom_name: Option<&str>,
    metric: Option<Metric>,
) -> Result<Option<usize>, TableError> {
    let headings =
        Vec::from_iter(table.header().iter().filter(|heading| !heading.trim().is_empty()));
    let filter_present = |columns: &[usize]| {
        Vec::from_iter(columns.iter().copied().filter(|&column| table.has_column(column)))
    };
    let (candidates, expected_name) = match (custom_name, metric) {
        (Some(name), _) => (filter_present(&[CUSTOM]), name),
        (_, Some(Metric::Time)) => (filter_present(&[TIME]), "time"),
        (_, Some(Metric::Distance)) => (filter_present(&[DISTANCE]), "distance"),
        _ if table.has_column(WEIGHT) || table.has_column(COST) => {
            (filter_present(&[WEIGHT, COST]), "weight")
        }
        _ if headings.len() == 2 => return Ok(None),
        _ => (filter_present(&[DISTANCE, TIME]), "weight"),
    };
    let reason = match candidates[..] {
        [column] => return Ok(Some(column)),
        [] => format!("it has no column {expected_name:?}"),
        _ => "it has two columns that could be the weight".into(),
    };
    Err(table.make_file_error(format!("{reason}; name one of {headings:?} as `weight_field`")))
}

/// Reads node positions into `list` from the CSV file at `path`.
pub fn read_positions(path: &Path, list: &mut EdgeList) -> Result<(), TableError> {
    let columns = [Column::NODE, Column::LON, Column::LAT];
    let mut table = Table::open(path, columns, &[])?;
    while table.read_next_row()? {
        let position = (table.get_number(1)?, table.get_number(2)?);
        list.set_position(table.get_text(0)?, position)
            .map_err(|cause| table.make_row_error(cause))?;
    }
    Ok(())
}

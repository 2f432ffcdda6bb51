//! `wayline nearest --points`

use std::path::Path;

use serde_json::json;
use wayline::{RouteOptions, Router, SnapOptions, Source, Waypoint};
use wayline_formats::{Column, Record, Table};

use super::writer::{ResultColumn, ValueType};
use super::{Batch, parse_point, query_rows};
use crate::format::{QueryFormat, TableFormat};
use crate::output::OutputArgs;

/// Snaps each row of the table at `path`, and writes the row with its snapped point.
pub fn snap_points(
    path: &Path,
    router: &Router,
    options: &SnapOptions,
    (output, format): (&OutputArgs<QueryFormat>, TableFormat),
) -> anyhow::Result<()> {
    let table = Table::open(path, [Column::LON, Column::LAT], &[])?;
    router.check(&RouteOptions::default().snapping(*options))?;
    let columns = table.columns();
    let query_block = |block: &[Record]| {
        query_rows(
            block,
            |_, row| parse_point(&columns, row, 0),
            |points| router.nearest_batch(points, options),
        )
    };
    let to_values = |waypoint: Waypoint| {
        vec![
            json!(waypoint.location.lon),
            json!(waypoint.location.lat),
            json!((waypoint.snap_distance_m * 100.0).round() / 100.0),
            json!(waypoint.name),
            json!(waypoint.way_id),
            waypoint.node_name.as_ref().map_or_else(|| json!(waypoint.node_id), |name| json!(name)),
        ]
    };
    let has_node_names = router.source() == Source::Edges;
    let result_columns = &[
        ("snap_lon", ValueType::Float),
        ("snap_lat", ValueType::Float),
        ("snap_distance_m", ValueType::Float),
        ("road_name", ValueType::String),
        ("way_id", ValueType::Integer),
        ("node_id", if has_node_names { ValueType::String } else { ValueType::Integer }),
    ]
    .map(|(name, value_type)| ResultColumn { name, value_type });
    let cancel_flag = output.create_cancel_flag()?;
    Batch { path, table, result_columns, format, cancel_flag }.run(output, query_block, to_values)
}

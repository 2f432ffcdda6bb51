//! `wayline route --pairs`

use std::path::Path;

use wayline::{MetricColumns, QueryError, RouteOptions, Router, Stop, Summary};
use wayline_formats::stop_columns::{PAIR, PAIR_COLUMN_SETS, PAIR_HEADERLESS_LAYOUTS};
use wayline_formats::{Record, Table};

use super::writer::{ResultColumn, ValueType};
use super::{Batch, parse_point, query_rows};
use crate::format::{QueryFormat, TableFormat};
use crate::output::OutputArgs;

/// Routes each row of the table at `path`, and writes the row with the route's metrics.
pub fn route_pairs(
    path: &Path,
    router: &Router,
    options: RouteOptions,
    (output, format): (&OutputArgs<QueryFormat>, TableFormat),
) -> anyhow::Result<()> {
    let table = Table::open_any(path, &*PAIR_COLUMN_SETS, PAIR_HEADERLESS_LAYOUTS)?;
    let (columns, has_nodes) = (table.columns(), table.has_column(PAIR[0].id));

    let cancel_flag = output.create_cancel_flag()?;
    let options = &options.cancel(cancel_flag.clone());
    router.check(options)?;
    let query_block = |block: &[Record]| {
        let get_node_names =
            |row| PAIR.map(|endpoint| columns.get_text(row, endpoint.id).unwrap_or_default());
        let nodes = router.find_nodes(&Vec::from_iter(
            block.iter().filter(|_| has_nodes).flat_map(get_node_names),
        ));
        let parse_stops = |row_index: usize, row: &Record| {
            let nodes = nodes.as_ref().map_err(QueryError::to_short_message)?;
            let parse_stop = |endpoint: usize| match nodes.get(2 * row_index + endpoint) {
                Some(&Some(node)) => Ok(node),
                Some(None) => Err(format!(
                    "no node of this map is named {:?}",
                    columns.get_text(row, PAIR[endpoint].id)?
                )),
                None => {
                    let street = columns.get_text(row, PAIR[endpoint].street)?;
                    Ok(Stop::at(parse_point(&columns, row, PAIR[endpoint].lon)?).street(street))
                }
            };
            Ok::<_, String>([parse_stop(0)?, parse_stop(1)?])
        };
        query_rows(block, parse_stops, |pairs| router.summary_batch(pairs, options))
    };

    let names = MetricColumns::from_info(&router.info()).get_batch_names();
    let result_columns = &Vec::from_iter(
        names.iter().map(|&name| ResultColumn { name, value_type: ValueType::Float }),
    );
    let to_values = |summary: Summary| {
        names.iter().map(|name| MetricColumns::get_accessor(name)(&summary).into()).collect()
    };
    Batch { path, table, result_columns, format, cancel_flag }.run(output, query_block, to_values)
}

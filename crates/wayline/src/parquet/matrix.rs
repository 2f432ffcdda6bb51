//! Streams a matrix as Parquet, writing a row group while the next one is computed.

use std::io::Write;
use std::panic::resume_unwind;
use std::sync::{Arc, mpsc};
use std::{mem, thread};

use wayline_formats::parquet::{Ids, ParquetWriter, Values};

use super::{ROW_GROUP_ROWS, WriteError, convert_ids};
use crate::{MatrixBlock, MetricColumns, QueryError, Router, StopList};

/// Writes a row for each cell of `blocks`: `source`, `target`, `duration_s` and `distance_m`, of which
/// the last two are null if there is no route. On an edge list, `cost` replaces the duration.
///
/// `blocks` is [`Router::matrix_rows`] for `sources` and `targets`, or its
/// [`nearest`](crate::MatrixRows::nearest). They are streamed, so the matrix may exceed memory.
pub fn write_matrix(
    out: &mut dyn Write,
    router: &Router,
    sources: &StopList,
    targets: &StopList,
    blocks: impl Iterator<Item = Result<impl MatrixBlock, QueryError>> + Send,
) -> Result<(), WriteError> {
    let metric_columns = MetricColumns::from_info(&router.info());
    let mut cells = CellBuffer::new([sources, targets].map(convert_ids), metric_columns);
    let names = [&["source", "target"], metric_columns.get_matrix_names()].concat();
    let mut writer = ParquetWriter::new(out, &names, &cells.take_columns())?;
    thread::scope(|scope| {
        // A write error drops the receiver, so that `send` fails and the producer stops.
        let (sender, receiver) = mpsc::sync_channel(1);
        let producer = scope.spawn(move || {
            for block in blocks {
                let block = block?;
                for source in block.get_sources() {
                    cells.push_row(&block, source);
                    if cells.sources.len() >= ROW_GROUP_ROWS
                        && sender.send(cells.take_columns()).is_err()
                    {
                        return Ok(());
                    }
                }
            }
            _ = sender.send(cells.take_columns());
            Ok(())
        });
        receiver.into_iter().try_for_each(|columns| writer.write_row_group(&columns))?;
        producer.join().unwrap_or_else(|panic| resume_unwind(panic)).map_err(WriteError::Query)
    })?;
    Ok(writer.finish()?)
}

/// The cells of a row group, by column.
struct CellBuffer {
    /// The ids of the sources and of the targets.
    ids: [Arc<Ids>; 2],
    metric_columns: MetricColumns,
    sources: Vec<u32>,
    targets: Vec<u32>,
    durations_or_costs: Vec<f64>,
    distances: Vec<f64>,
}

impl CellBuffer {
    fn new(ids: [Arc<Ids>; 2], metric_columns: MetricColumns) -> Self {
        Self {
            ids,
            metric_columns,
            sources: Vec::new(),
            targets: Vec::new(),
            durations_or_costs: Vec::new(),
            distances: Vec::new(),
        }
    }

    fn push_row(&mut self, block: &impl MatrixBlock, source: usize) {
        let has_durations = self.metric_columns == MetricColumns::DurationAndDistance;
        for (target, cell) in block.iter_cells(source) {
            let (duration_or_cost, distance) = cell.map_or((f64::NAN, f64::NAN), |cell| {
                (if has_durations { cell.duration_s } else { cell.cost }, cell.distance_m)
            });
            self.targets.push(target.map_or(Values::NULL_INDEX, |target| target as u32));
            self.durations_or_costs.push(duration_or_cost);
            self.distances.push(distance);
        }
        self.sources.resize(self.targets.len(), source as u32);
    }

    fn take_columns(&mut self) -> Vec<Values> {
        let mut columns = vec![
            Values::Ids(self.ids[0].clone(), take_values(&mut self.sources)),
            Values::Ids(self.ids[1].clone(), take_values(&mut self.targets)),
            Values::Floats(take_values(&mut self.durations_or_costs)),
            Values::Floats(take_values(&mut self.distances)),
        ];
        columns.truncate(2 + self.metric_columns.get_matrix_names().len());
        columns
    }
}

/// Replaces `values` with an empty vector that has room for as many.
fn take_values<T>(values: &mut Vec<T>) -> Vec<T> {
    mem::replace(values, Vec::with_capacity(values.len()))
}

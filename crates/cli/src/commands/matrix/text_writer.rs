//! Streams a matrix as CSV or JSON, writing rows while the next ones are computed.

use std::io::Write;
use std::panic::resume_unwind;
use std::sync::mpsc;
use std::thread;

use rayon::prelude::*;
use wayline::{MatrixBlock, MetricColumns, QueryError, StopList};

use super::fast_format::{Fragment, push_decimal};
use crate::csv;
use crate::text::to_printable_json;

/// The number of cells that are formatted in one parallel batch, rounded up to whole rows.
const CELLS_PER_BATCH: usize = 1 << 15;
/// The estimated size of a formatted cell, for preallocating a row's buffer.
const TYPICAL_CELL_BYTES: usize = 32;

/// Writes a matrix, with all the text other than the numbers formatted in advance.
pub struct TextWriter {
    metric_columns: MetricColumns,
    header: String,
    /// A cell starts with the fragment of its source, followed by that of its target.
    sources: Vec<Fragment>,
    targets: Vec<Fragment>,
    /// The replacement for the target of a source that reaches none.
    no_target: Fragment,
    number_separator: Fragment,
    /// The replacement for a cell's numbers if there is no route.
    no_route: Fragment,
    /// The text after the numbers of each cell but the last.
    cell_suffix: Fragment,
    /// The text after the numbers of the last cell.
    footer: &'static str,
}

impl TextWriter {
    pub fn for_csv(sources: &StopList, targets: &StopList, metric_columns: MetricColumns) -> Self {
        let [sources, targets] = [sources, targets].map(|stops| {
            stops.ids().iter().map(|id| Fragment::new(&(csv::escape_field(id) + ","))).collect()
        });
        Self {
            metric_columns,
            header: format!("source,target,{}\n", metric_columns.get_matrix_names().join(",")),
            sources,
            targets,
            no_target: Fragment::new(","),
            number_separator: Fragment::new(","),
            no_route: Fragment::new(&",".repeat(metric_columns.get_matrix_names().len() - 1)),
            cell_suffix: Fragment::new("\n"),
            footer: "\n",
        }
    }

    pub fn for_json(sources: &StopList, targets: &StopList, metric_columns: MetricColumns) -> Self {
        let quote_id = |id: &String| to_printable_json(id);
        let (first_column, has_distance) =
            (metric_columns.get_matrix_names()[0], metric_columns != MetricColumns::Cost);
        Self {
            metric_columns,
            header: "[\n".into(),
            sources: sources
                .ids()
                .iter()
                .map(|id| Fragment::new(&format!(r#"{{"source":{},"#, quote_id(id))))
                .collect(),
            targets: targets
                .ids()
                .iter()
                .map(|id| Fragment::new(&format!(r#""target":{},"{first_column}":"#, quote_id(id))))
                .collect(),
            no_target: Fragment::new(&format!(r#""target":null,"{first_column}":"#)),
            number_separator: Fragment::new(r#","distance_m":"#),
            no_route: Fragment::new(if has_distance {
                r#"null,"distance_m":null"#
            } else {
                "null"
            }),
            cell_suffix: Fragment::new("},\n"),
            footer: "}\n]\n",
        }
    }

    pub fn write_rows(
        &self,
        out: &mut dyn Write,
        blocks: impl Iterator<Item = Result<impl MatrixBlock, QueryError>> + Send,
    ) -> anyhow::Result<()> {
        out.write_all(self.header.as_bytes())?;
        thread::scope(|scope| {
            // The producer computes the next rows while these are written. A write error drops the
            // receiver, so that `send` fails and the producer stops.
            let (sender, receiver) = mpsc::sync_channel(1);
            let producer = scope.spawn(move || {
                for block in blocks {
                    let block = block?;
                    let sources = Vec::from_iter(block.get_sources());
                    let row_length = block.iter_cells(sources[0]).count();
                    for sources in sources.chunks(CELLS_PER_BATCH.div_ceil(row_length)) {
                        sender.send(
                            sources
                                .par_iter()
                                .map(|&source| self.format_row(&block, source, row_length))
                                .collect::<Vec<_>>(),
                        )?;
                    }
                }
                Ok(())
            });
            for row in receiver.into_iter().flatten() {
                out.write_all(&row)?;
            }
            producer.join().unwrap_or_else(|panic| resume_unwind(panic))
        })
    }

    fn format_row(&self, block: &impl MatrixBlock, source: usize, row_length: usize) -> Vec<u8> {
        let (mut buffer, source_fragment) =
            (Vec::with_capacity(row_length * TYPICAL_CELL_BYTES), &self.sources[source]);
        for (target, cell) in block.iter_cells(source) {
            source_fragment.push_to(&mut buffer);
            target.map_or(&self.no_target, |target| &self.targets[target]).push_to(&mut buffer);
            if let Some(cell) = cell {
                match self.metric_columns {
                    MetricColumns::DurationAndDistance => {
                        push_decimal::<2>(&mut buffer, cell.duration_s)
                    }
                    _ => serde_json::to_writer(&mut buffer, &cell.cost)
                        .expect("writing to a Vec cannot fail"),
                }
                if self.metric_columns != MetricColumns::Cost {
                    self.number_separator.push_to(&mut buffer);
                    push_decimal::<1>(&mut buffer, cell.distance_m);
                }
            } else {
                self.no_route.push_to(&mut buffer);
            }
            self.cell_suffix.push_to(&mut buffer);
        }
        if source + 1 == self.sources.len() {
            buffer.splice(buffer.len() - self.cell_suffix.len().., self.footer.bytes());
        }
        buffer
    }
}

//! `wayline explain`

use std::io::{self, Write};

use wayline::explain::{Explanation, Traversal};

use crate::format::PlainFormat;
use crate::json;
use crate::map::ChangedMapArgs;
use crate::output::OutputArgs;
use crate::text::{format_distance, sanitize};

const EXAMPLES: &str = "\
Examples:
  wayline explain malta.wayline --way 4236349
  wayline explain malta.wayline --way 4236349 --profile van.toml --height 3.8 --format json

`wayline nearest MAP POINT` gives the id of the way at a point. Forward is the order of the way's nodes.";

/// Show a way's tags, the rules that match it, and its access, speed and cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ExplainCommand {
    /// The id of the OSM way, line or row
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    way: i64,
    #[command(flatten)]
    map: ChangedMapArgs,
    #[command(flatten)]
    output: OutputArgs<PlainFormat>,
}

impl ExplainCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let format = self.output.validate_and_get_format(self.map.iter_input_paths())?;
        let explanation = self.map.open()?.explain(self.way)?;
        self.output.write(|out| match format {
            PlainFormat::Json => json::write_value(out, &json::from_explanation(&explanation)),
            PlainFormat::Text => Ok(write_text(out, &explanation)?),
        })
    }
}

fn write_text(out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
    let Explanation { way_id, tags, sections, .. } = explanation;
    writeln!(out, "way {way_id}")?;
    for (key, value) in tags {
        writeln!(out, "  {}={}", sanitize(key), sanitize(value))?;
    }
    for (number, section) in (1..).zip(sections) {
        let length = section.length_m.map(|metres| format!(", {}", format_distance(metres)));
        writeln!(out, "section {number} of {}{}", sections.len(), length.unwrap_or_default())?;
        for (label, traversal) in [("forward", &section.forward), ("backward", &section.backward)] {
            writeln!(out, "  {label:10}{}", format_traversal(traversal))?;
            for rule in &traversal.rules {
                writeln!(out, "{:12}{}", "", sanitize(rule))?;
            }
        }
    }
    Ok(())
}

/// Formats all but the rules of `traversal` on one line.
fn format_traversal(traversal: &Traversal) -> String {
    let Traversal { access, speed_kmh, duration_s, cost, notes, .. } = traversal;
    let parts = [
        Some(format!("access {access}")),
        speed_kmh.map(|kmh| format!("{kmh} km/h")),
        duration_s.map(|seconds| format!("{seconds} s")),
        cost.map(|cost| format!("cost {cost}")),
    ];
    let text = Vec::from_iter(parts.into_iter().flatten()).join(", ");
    if notes.is_empty() { text } else { format!("{text} ({})", notes.join(", ")) }
}

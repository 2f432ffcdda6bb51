//! `wayline info`

use std::io::{self, Write};

use wayline::{Info, Source, Vehicle, results};

use crate::format::PlainFormat;
use crate::json;
use crate::map::MapArgs;
use crate::output::{OutputArgs, print_notice};
use crate::text::{format_count, format_count_with_noun, sanitize};

const EXAMPLES: &str = "\
Examples:
  wayline info malta.wayline
  wayline info malta.osm.pbf --profile foot --format json";

/// Show a map's metadata and statistics
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct InfoCommand {
    #[command(flatten)]
    map: MapArgs,
    #[command(flatten)]
    output: OutputArgs<PlainFormat>,
}

impl InfoCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let format = self.output.validate_and_get_format(self.map.iter_input_paths())?;
        let info = self.map.open()?.info();
        self.output.write(|out| match format {
            PlainFormat::Json => json::write_value(out, &results::Info::from(&info)),
            PlainFormat::Text => Ok(write_text(out, &info)?),
        })?;
        if info.format_version == 1 {
            let tags_hint = match info.source {
                Source::Osm => {
                    ", and a build from the extract adds the tags that rules and details need"
                }
                Source::Lines => {
                    ", and a build from the layer adds the properties that rules and details need"
                }
                _ => "",
            };
            print_notice(format_args!(
                "note: a format 1 map is migrated each time that it is opened; \
                 `wayline build {} -o NEW.wayline` saves the result{tags_hint}",
                self.map.get_path().display()
            ));
        }
        Ok(())
    }
}

fn write_text(out: &mut dyn Write, info: &Info) -> io::Result<()> {
    let [west, south, east, north] = info.bbox;
    writeln!(out, "profile         {}", sanitize(&info.profile))?;
    writeln!(out, "metric          {}", info.metric.name())?;
    writeln!(out, "driving side    {}", info.driving_side.name())?;
    writeln!(out, "source          {}", info.source.name())?;
    writeln!(out, "timestamp       {}", info.timestamp.as_deref().unwrap_or("unknown"))?;
    writeln!(out, "junctions       {}", format_count(info.junctions))?;
    writeln!(out, "edges           {}", format_count(info.edges))?;
    writeln!(out, "ways            {}", format_count(info.ways))?;
    if info.has_coordinates() {
        writeln!(out, "bounds          {west},{south} to {east},{north}")?;
    }
    writeln!(out, "index           {}", info.index.map_or("none", |kind| kind.name()))?;
    writeln!(out, "elevation       {}", if info.has_elevation { "yes" } else { "none" })?;
    writeln!(out, "rules           {}", info.rule_count)?;
    writeln!(out, "vehicle         {}", format_vehicle(&info.vehicle))?;
    writeln!(out, "changes         {}", format_changes(info))?;
    writeln!(out, "format version  {}", info.format_version)
}

fn format_vehicle(vehicle: &Vehicle) -> String {
    let sizes = [
        ("height", vehicle.height_m, "m"),
        ("width", vehicle.width_m, "m"),
        ("length", vehicle.length_m, "m"),
        ("weight", vehicle.weight_t, "t"),
        ("axle load", vehicle.axle_load_t, "t"),
    ];
    let sizes =
        sizes.into_iter().filter_map(|(name, size, unit)| Some(format!("{name} {} {unit}", size?)));
    let parts = Vec::from_iter(sizes.chain(vehicle.hazmat.then(|| "hazmat".into())));
    if parts.is_empty() { "none".into() } else { parts.join(", ") }
}

fn format_changes(info: &Info) -> String {
    let counts = [
        (info.changes.closed_edges, "closed edge"),
        (info.changes.avoided_edges, "avoided edge"),
        (info.changes.avoided_areas, "avoided area"),
        (info.changes.edges_with_speeds, "edge speed"),
        (info.changes.edges_with_weekly_speeds, "weekly edge speed"),
    ];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    let parts = Vec::from_iter(counts.map(|(count, noun)| format_count_with_noun(count, noun)));
    match (info.has_changes, parts.is_empty()) {
        (false, _) => "none".into(),
        (true, true) => "built in: the vehicle".into(),
        (true, false) => format!("built in: {}", parts.join(", ")),
    }
}

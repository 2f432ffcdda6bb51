//! `wayline search`

use wayline::params::PlaceParams;
use wayline::{LonLat, results};

use crate::format::PlainFormat;
use crate::map::MapArgs;
use crate::output::{OutputArgs, print_notice};
use crate::text::sanitize;
use crate::{json, point};

const EXAMPLES: &str = "\
Examples:
  wayline search malta.wayline valletta
  wayline search malta.wayline 'triq il-kbira, mosta' --limit 1 --format json
  wayline search malta.wayline 'triq san pawl' --near 14.25,36.04";

/// Find places and streets by name
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct SearchCommand {
    #[command(flatten)]
    map: MapArgs,
    /// A name or its start, optionally followed by a town; or a coordinate
    #[arg(allow_hyphen_values = true, help_heading = None)]
    query: String,
    /// Prefer results near this point
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = point::parse_lon_lat, help_heading = None)]
    near: Option<LonLat>,
    #[command(flatten, next_help_heading = None)]
    params: PlaceParams,
    #[command(flatten)]
    output: OutputArgs<PlainFormat>,
}

impl SearchCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let format = self.output.validate_and_get_format(self.map.iter_input_paths())?;
        let places =
            self.map.open()?.search_with(&self.query, &self.params.to_options(self.near))?;
        if places.is_empty() {
            print_notice(format_args!(
                "no place or street matches {:?}; check its spelling, or give fewer words",
                self.query
            ));
        }
        self.output.write(|out| match format {
            PlainFormat::Json => json::write_value(
                out,
                &Vec::from_iter(places.into_iter().map(results::Place::from)),
            ),
            PlainFormat::Text => places.into_iter().try_for_each(|place| {
                let label =
                    Vec::from_iter([place.name].into_iter().chain(place.locality)).join(", ");
                Ok(writeln!(
                    out,
                    "{}  {} ({})",
                    place.location,
                    sanitize(&label),
                    place.kind.name()
                )?)
            }),
        })
    }
}

//! `wayline isochrone`

use std::io::Write;
use std::path::PathBuf;

use clap::{ArgGroup, ValueEnum};
use wayline::isochrone::Isochrones;
use wayline::params::{DepartureParams, IsochroneParams, SnapParams, TimeParams};
use wayline::parquet::IsochroneWriter;
use wayline::{LonLat, Stop, StopList};

use crate::batch::isochrones::IsochroneBatch;
use crate::map::ChangedMapArgs;
use crate::output::OutputArgs;
use crate::point;

const EXAMPLES: &str = "\
Examples:
  wayline isochrone malta.wayline --from 14.5146,35.8989 --minutes 5,10,15 -o reach.geojson
  wayline isochrone malta.osm.pbf --profile foot --to 14.5146,35.8989 --metres 400,800
  wayline isochrone malta.wayline --from 14.5146,35.8989 --minutes 10 --roads --avoid tunnel
  wayline isochrone malta.wayline --points clinics.csv --inbound --minutes 10 --merge
  wayline isochrone georgia.wayline --from-node Tbilisi --cost 100 --roads

The result has a MultiPolygon for each limit, or with --roads a LineString for each road.";

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    #[value(alias = "json")]
    Geojson,
    Parquet,
}

/// Find the area reachable from a point within a time or distance limit
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(ArgGroup::new("centre").required(true)), group(ArgGroup::new("limits").args(["minutes", "metres", "cost"]).required(true)))]
pub struct IsochroneCommand {
    /// The origin, as LON,LAT
    #[arg(long, group = "centre", value_name = "POINT", allow_hyphen_values = true, value_parser = point::parse_lon_lat)]
    from: Option<LonLat>,
    /// The destination, as LON,LAT, for an inbound isochrone
    #[arg(long, group = "centre", value_name = "POINT", allow_hyphen_values = true, value_parser = point::parse_lon_lat, conflicts_with = "heading")]
    to: Option<LonLat>,
    /// The origin, as a node name in a custom network or an OSM node id
    #[arg(long, group = "centre", value_name = "NAME", allow_negative_numbers = true)]
    from_node: Option<String>,
    /// The destination, as a node name or id
    #[arg(
        long,
        group = "centre",
        value_name = "NAME",
        allow_negative_numbers = true,
        conflicts_with = "heading"
    )]
    to_node: Option<String>,
    /// Many origins, as CSV or Parquet with id,lon,lat; - reads standard input
    #[arg(long, group = "centre", value_name = "FILE")]
    points: Option<PathBuf>,
    /// The points are destinations
    #[arg(long, conflicts_with_all = ["from", "to", "from_node", "to_node", "heading"])]
    inbound: bool,
    /// Write the union of the points' areas, instead of the features of each with its id
    #[arg(long, conflicts_with_all = ["from", "to", "from_node", "to_node", "roads"])]
    merge: bool,
    #[command(flatten)]
    params: IsochroneParams,
    #[command(flatten)]
    departure: DepartureParams,
    #[command(flatten, next_help_heading = "Time")]
    time: TimeParams,
    #[command(flatten)]
    map: ChangedMapArgs,
    #[command(flatten, next_help_heading = "Snapping")]
    snapping: SnapParams,
    #[command(flatten)]
    output: OutputArgs<Format>,
}

impl IsochroneCommand {
    pub fn run(mut self) -> anyhow::Result<()> {
        self.params.inbound = self.inbound || self.to.is_some() || self.to_node.is_some();
        let isochrone_options = self.params.to_options()?;
        isochrone_options.validate()?;
        let format = self
            .output
            .validate_and_get_format(self.map.iter_input_paths().chain(self.points.as_deref()))?;
        let options = self.map.apply_time(&self.time, self.snapping.to_route_options())?;
        let router = self.map.open()?;
        let options = self.departure.apply(options);
        if let Some(path) = &self.points {
            let (points, route_options) =
                (&StopList::read(path)?, &options.cancel(self.output.create_cancel_flag()?));
            let batch = IsochroneBatch {
                router: &router,
                points,
                isochrone_options: &isochrone_options,
                route_options,
            };
            return self.output.write(|out| match format {
                _ if self.merge => write_isochrones(out, &batch.merge()?, format),
                Format::Geojson => batch.write_geojson(out),
                Format::Parquet => batch.write_parquet(out),
            });
        }
        let centre = match self.from.or(self.to) {
            Some(point) => Stop::at(point),
            None => router.node(self.from_node.or(self.to_node).unwrap_or_default())?,
        };
        let isochrones = router.isochrones_with(centre, &isochrone_options, &options)?;
        self.output.write(|out| write_isochrones(out, &isochrones, format))
    }
}

fn write_isochrones(
    out: &mut dyn Write,
    isochrones: &Isochrones,
    format: Format,
) -> anyhow::Result<()> {
    match format {
        Format::Geojson => writeln!(out, "{}", isochrones.to_geojson())?,
        Format::Parquet => {
            let mut writer = IsochroneWriter::new(out, isochrones, None)?;
            writer.write(0, isochrones)?;
            writer.finish()?
        }
    }
    Ok(())
}

//! `wayline route`

use std::path::PathBuf;

use anyhow::bail;
use wayline::alternatives::MAX_ALTERNATIVES;
use wayline::params::{
    DepartureParams, DetailParams, DwellParams, OffRoadParams, SearchParams, SnapParams,
    TimeParams, ViaParams,
};
use wayline::{LonLat, QueryError, Router, Source, Stop};

use crate::exit::UsageError;
use crate::format::{GeometryFormat, QueryFormat};
use crate::map::ChangedMapArgs;
use crate::output::{OutputArgs, print_notice};
use crate::route_output::RouteOutput;
use crate::{batch, compare, details, json, point, route_writer};

const EXAMPLES: &str = "\
Examples:
  wayline route malta.wayline --from 14.5146,35.8989 --to 14.4256,35.9097 --steps
  wayline route malta.wayline --from 14.5146,35.8989 --via 14.42,35.91 --to 14.4256,35.9097 -o trip.gpx
  wayline route malta.wayline --from 14.5146,35.8989 --to 14.4256,35.9097 --alternatives 2
  wayline route malta.wayline --from 14.5146,35.8989 --to 14.4256,35.9097 --depart-at 2027-03-02T07:30
  wayline route nyc.osm.pbf --profile foot --from -73.98,40.75 --to -73.97,40.76 --format geojson
  wayline route malta.wayline --from 14.5146,35.8989 --to 14.4256,35.9097 --avoid tunnel --height 3.8
  wayline route malta.wayline --from 14.5146,35.8989 --to 14.4256,35.9097 --compare
  wayline route malta.wayline --from 14.5146,35.8989 --to 14.4256,35.9097 --profile van.toml --details surface
  wayline route malta.wayline --pairs trips.csv -o times.csv
  wayline route roads.csv --undirected --from-node Tbilisi --to-node Batumi --close-edge Akhaltsikhe,Batumi";

/// Find the best route between points
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct RouteCommand {
    /// The start, as LON,LAT
    #[arg(long, value_name = "POINT", allow_hyphen_values = true, value_parser = point::parse_lon_lat, required_unless_present_any = ["from_node", "pairs"])]
    from: Option<LonLat>,
    /// A via point, as LON,LAT; repeatable, visited in order
    #[arg(long, value_name = "POINT", allow_hyphen_values = true, value_parser = point::parse_lon_lat)]
    via: Vec<LonLat>,
    /// The end, as LON,LAT
    #[arg(long, value_name = "POINT", allow_hyphen_values = true, value_parser = point::parse_lon_lat, required_unless_present_any = ["to_node", "pairs"])]
    to: Option<LonLat>,
    /// The street of the start, which it prefers to a nearer road
    #[arg(long, value_name = "NAME", conflicts_with_all = ["from_node", "pairs"])]
    from_street: Option<String>,
    /// The street of each via point, in order; repeatable, and may be empty
    #[arg(long, value_name = "NAME", conflicts_with_all = ["via_node", "pairs"])]
    via_street: Vec<String>,
    /// The street of the end
    #[arg(long, value_name = "NAME", conflicts_with_all = ["to_node", "pairs"])]
    to_street: Option<String>,
    /// The start, as a node name in a custom network or an OSM node id
    #[arg(long, value_name = "NAME", allow_negative_numbers = true, conflicts_with = "from")]
    from_node: Option<String>,
    /// A via node, as a node name or id; repeatable, visited in order
    #[arg(long, value_name = "NAME", allow_negative_numbers = true, conflicts_with = "via")]
    via_node: Vec<String>,
    /// The end, as a node name or id
    #[arg(long, value_name = "NAME", allow_negative_numbers = true, conflicts_with = "to")]
    to_node: Option<String>,
    /// Route each row of a CSV or Parquet file with from_lon,from_lat,to_lon,to_lat or from_node,to_node; - reads standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "via", "to", "from_node", "via_node", "to_node", "steps", "voice_instructions", "banner_instructions", "details", "compare", "dwell"])]
    pairs: Option<PathBuf>,
    #[command(flatten)]
    details: DetailParams,
    /// The maximum number of alternative routes to add, from 0 to 3
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_alternative_count, conflicts_with_all = ["via", "via_node", "pairs", "compare"])]
    alternatives: Option<usize>,
    #[command(flatten)]
    departure: DepartureParams,
    #[command(flatten)]
    via_params: ViaParams,
    #[command(flatten)]
    search: SearchParams,
    /// Compare the cost, settled vertices and time of each algorithm, instead of printing the route
    #[arg(long, conflicts_with_all = ["algorithm", "steps", "details", "depart_at", "arrive_by"])]
    compare: bool,
    #[command(flatten, next_help_heading = "Time")]
    time: TimeParams,
    #[command(flatten)]
    dwell: DwellParams,
    #[command(flatten)]
    map: ChangedMapArgs,
    #[command(flatten, next_help_heading = "Snapping")]
    snapping: SnapParams,
    #[command(flatten)]
    off_road: OffRoadParams,
    #[command(flatten)]
    output: OutputArgs<QueryFormat>,
}

fn parse_alternative_count(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|&count| count <= MAX_ALTERNATIVES);
    count.ok_or(format!("expected an integer from 0 to {MAX_ALTERNATIVES}"))
}

impl RouteCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = self.map.iter_input_paths().chain(self.pairs.as_deref());
        let format = self.output.validate_and_get_format(inputs)?;
        let (format, table_format) = format.resolve("--pairs", self.pairs.is_some())?;
        if self.compare && format.requires_coordinates() {
            bail!(UsageError("--compare writes no geometry; use --format text or json".into()));
        }
        if !self.via_street.is_empty() && self.via_street.len() != self.via.len() {
            bail!(UsageError(format!(
                "there are {} --via and {} --via-street; give a street for each via point, or \"\" for none",
                self.via.len(),
                self.via_street.len()
            )));
        }
        details::check_format(&self.details, format)?;
        let options = self
            .map
            .apply_time(&self.time, self.off_road.apply(self.snapping.to_route_options()))?;
        let router = self.map.open()?;
        router.check_detail_keys(&self.details.details)?;
        format.check_coordinates(&router)?;
        let mut stops = self.resolve_stops(&router)?;
        self.dwell.apply(&mut stops, &options)?;
        let options = self.via_params.apply(self.departure.apply(options));
        if self.compare {
            let trials =
                router.compare(&stops, &options, self.search.heuristic_weight, |_, _| {})?;
            return self.output.write(|out| match format {
                GeometryFormat::Json => json::write_value(out, &compare::to_json(&trials)),
                _ => Ok(compare::write_table(out, &trials)?),
            });
        }

        let options = self.search.apply(options);
        if let Some((path, format)) = self.pairs.as_ref().zip(table_format) {
            return batch::pairs::route_pairs(path, &router, options, (&self.output, format));
        }
        let routes = match self.alternatives {
            Some(count) => router.alternatives(stops[0], stops[1], count, &options),
            None => router.route_with(&stops, &options).map(|route| vec![route]),
        };
        let routes = routes.map_err(|error| match error {
            QueryError::NoRoute { .. } if router.source() == Source::Edges => anyhow::Error::from(
                error,
            )
            .context(
                "the edges of an edge list are directed, unless the map is built with --undirected",
            ),
            error => error.into(),
        })?;
        if routes.len() == 1 && self.alternatives.is_some_and(|count| count > 0) {
            print_notice("no alternative route is within the limits on cost and overlap");
        }
        let outputs = routes.iter().map(|route| RouteOutput::new(&router, route, &self.details));
        let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
        self.output.write(|out| {
            route_writer::write_routes(out, format, &outputs, self.alternatives.is_some())
        })
    }

    /// Returns the start, the via stops and the end, in order. Looks up node names in `router`.
    fn resolve_stops(&self, router: &Router) -> Result<Vec<Stop>, QueryError> {
        let stop_args = [
            (self.from.as_slice(), self.from_street.as_slice(), self.from_node.as_slice()),
            (&self.via, &self.via_street, &self.via_node),
            (self.to.as_slice(), self.to_street.as_slice(), self.to_node.as_slice()),
        ];
        let mut stops = Vec::new();
        for (points, streets, names) in stop_args {
            let streets = streets.iter().map(String::as_str).chain(std::iter::repeat(""));
            stops.extend(
                points.iter().zip(streets).map(|(&point, street)| Stop::at(point).street(street)),
            );
            stops.extend(router.nodes(names)?);
        }
        Ok(stops)
    }
}

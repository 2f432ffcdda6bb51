//! `wayline trip`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{bail, ensure};
use serde_json::{Value, json};
use wayline::params::{DetailParams, DwellParams, SnapParams, TimeParams, TripParams, ViaParams};
use wayline::trip::{MAX_STOPS, TripError};
use wayline::{MetricColumns, QueryError, StopList, Waypoint, results};

use crate::exit::{NoRoute, UsageError};
use crate::format::GeometryFormat;
use crate::map::ChangedMapArgs;
use crate::output::{OutputArgs, print_notice};
use crate::route_output::RouteOutput;
use crate::stops::{create_point_error, resolve_stops};
use crate::{csv, details, gpx, json, text};

const EXAMPLES: &str = "\
Examples:
  wayline trip malta.wayline --stops stops.csv
  wayline trip malta.wayline --stops stops.csv --open --start-at-first -o order.csv
  wayline trip malta.wayline --stops stops.csv --height 3.8 --steps -o round.gpx

The file has the columns id,lon,lat and optionally street; if it has only ids, they are node names.
By default the trip starts at the first stop and returns there.";

/// Find the best order in which to visit stops
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct TripCommand {
    /// The stops, as CSV or Parquet; - reads standard input
    #[arg(long, value_name = "FILE")]
    stops: PathBuf,
    #[command(flatten)]
    params: TripParams,
    #[command(flatten)]
    via_params: ViaParams,
    #[command(flatten)]
    details: DetailParams,
    #[command(flatten, next_help_heading = "Time")]
    time: TimeParams,
    #[command(flatten)]
    dwell: DwellParams,
    #[command(flatten)]
    map: ChangedMapArgs,
    #[command(flatten, next_help_heading = "Snapping")]
    snapping: SnapParams,
    #[command(flatten)]
    output: OutputArgs<GeometryFormat>,
}

impl TripCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = self.map.iter_input_paths().chain([self.stops.as_path()]);
        let format = self.output.validate_and_get_format(inputs)?;
        if self.details.has_steps() && format == GeometryFormat::Csv {
            bail!(UsageError(
                "CSV output cannot contain directions; omit --steps, or choose another --format"
                    .into()
            ));
        }
        details::check_format(&self.details, format)?;
        let stops = StopList::read(&self.stops)?;
        let (path, stop_count) = (self.stops.display(), stops.ids().len());
        ensure!(
            (2..=MAX_STOPS).contains(&stop_count),
            "{path} has {}, but a trip requires 2 to {MAX_STOPS}; {}",
            text::format_count_with_noun(stop_count, "stop"),
            if stop_count < 2 { "add a row for each stop" } else { "split the file" }
        );
        let options = self.map.apply_time(&self.time, self.snapping.to_route_options())?;
        let router = self.map.open()?;
        router.check_detail_keys(&self.details.details)?;
        format.check_coordinates(&router)?;

        let (options, mut points) =
            (self.via_params.apply(options), resolve_stops(&stops, &router)?);
        self.dwell.apply(&mut points, &options)?;
        let trip = router.trip_with(&points, &self.params.to_options(), &options);
        let trip = trip.map_err(|error| add_stop_context(error, &stops))?;
        let (route, visit_count) = (&trip.route, trip.order.len());
        for &index in &trip.skipped {
            let (location, id) = (stops.format_file_location(index), &stops.ids()[index]);
            print_notice(format_args!(
                "note: {location}: stop {id:?} is unreachable, and was skipped"
            ));
        }
        let visits = trip.order.iter().cycle().take(route.waypoints.len());
        let ids = Vec::from_iter(visits.map(|&index| stops.ids()[index].as_str()));
        let result = results::Trip::new(&router, &trip, &self.details)?;
        let route_output = RouteOutput::from_result(route, &result.route, &self.details);
        let to_json = || {
            let mut object = json::from_trip(&result);
            object["stops"] = json!(ids);
            object
        };
        self.output.write(|out| match format {
            GeometryFormat::Text => Ok(write_text(out, &route_output, &ids)?),
            GeometryFormat::Csv => {
                Ok(write_csv(out, &route_output, &ids, MetricColumns::from_info(&router.info()))?)
            }
            GeometryFormat::Json => json::write_value(out, &to_json()),
            GeometryFormat::Geojson => {
                let stop_features =
                    (1..).zip(&ids[..visit_count]).zip(&route.waypoints).map(to_stop_feature);
                let route_feature = json::to_route_feature(to_json());
                json::write_value(
                    out,
                    &json::to_feature_collection([route_feature].into_iter().chain(stop_features)),
                )
            }
            GeometryFormat::Gpx => {
                let mut waypoints = route.waypoints[..visit_count].to_vec();
                waypoints
                    .iter_mut()
                    .zip(&ids)
                    .for_each(|(waypoint, &id)| waypoint.name = id.into());
                gpx::write_document(out, &waypoints, [route_output.to_gpx_track(None)])
            }
        })
    }
}

/// Converts `error` so that it names a stop by its file, line and id.
fn add_stop_context(error: TripError, stops: &StopList) -> anyhow::Error {
    match error {
        TripError::Unreachable { stop, from, to } => {
            let (file_location, [stop, from, to]) = (
                stops.format_file_location(stop),
                [stop, from, to].map(|index| &stops.ids()[index]),
            );
            let message = format!(
                "{file_location}: stop {stop:?} is unreachable: no route from {from:?} to {to:?}; \
                 move or remove the stop, close or avoid fewer roads, or, unless it is the start or end, pass --skip-unreachable"
            );
            NoRoute(message).into()
        }
        TripError::Query(QueryError::VehicleLimit { index, limit }) => {
            let (file_location, stop) = (stops.format_file_location(index), &stops.ids()[index]);
            let message = format!(
                "{file_location}: stop {stop:?} is unreachable: {limit}; \
                 move or remove the stop, pass --stop-at-limits or, unless it is the start or end, --skip-unreachable"
            );
            NoRoute(message).into()
        }
        TripError::Query(QueryError::Point { index, position, cause, .. }) => {
            create_point_error(stops, index, position, cause)
        }
        TripError::Query(error) => error.into(),
    }
}

fn to_stop_feature(((visit, id), waypoint): ((usize, &&str), &Waypoint)) -> Value {
    let mut feature = json::to_waypoint_feature(waypoint);
    feature["properties"]["visit"] = visit.into();
    feature["properties"]["id"] = (*id).into();
    feature
}

fn write_text(out: &mut dyn Write, route_output: &RouteOutput<'_>, ids: &[&str]) -> io::Result<()> {
    let route = route_output.route;
    writeln!(out, "{}", text::format_route_totals(route))?;
    for (visit_index, (id, waypoint)) in ids.iter().zip(&route.waypoints).enumerate() {
        let waypoint_text =
            waypoint.location.is_valid().then(|| format!("  {}", text::format_waypoint(waypoint)));
        writeln!(
            out,
            "{:<6}{}{}",
            visit_index + 1,
            text::sanitize(id),
            waypoint_text.unwrap_or_default()
        )?;
        route_output.write_times(out, visit_index, 8)?;
        if let Some(leg) = route.legs.get(visit_index) {
            writeln!(
                out,
                "        {}",
                text::format_totals(leg.distance_m, leg.duration_s, leg.cost)
            )?;
        }
        route_output.write_steps(out, visit_index, 16)?;
    }
    details::write_text(out, route_output)
}

/// Writes a CSV row for each visit, with the metrics of the leg that arrives there.
fn write_csv(
    out: &mut dyn Write,
    route_output: &RouteOutput<'_>,
    ids: &[&str],
    metric_columns: MetricColumns,
) -> io::Result<()> {
    let route = route_output.route;
    let time_columns = route.departure_time.map_or("", |_| ",arrival_time,departure_time");
    writeln!(out, "visit,id,{}{time_columns}", metric_columns.get_matrix_names().join(","))?;
    let legs = route.legs.iter().map(|leg| [leg.duration_s, leg.distance_m, leg.cost]);
    for ((visit, id), [duration, distance, cost]) in
        (1..).zip(ids).zip([[0.0; 3]].into_iter().chain(legs))
    {
        write!(out, "{visit},{},", csv::escape_field(id))?;
        match metric_columns {
            MetricColumns::DurationAndDistance => write!(out, "{duration:.2},{distance:.1}"),
            MetricColumns::CostAndDistance => write!(out, "{cost},{distance:.1}"),
            MetricColumns::Cost => write!(out, "{cost}"),
        }?;
        for time in route.departure_time.iter().flat_map(|_| route_output.get_times(visit - 1)) {
            write!(out, ",{}", time.map(|time| time.to_string()).unwrap_or_default())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

//! `wayline match`

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::Value;
use wayline::matching::{MatchError, MatchedTrace, Matching, TracePoint, read_trace};
use wayline::params::{DetailParams, MatchParams};
use wayline::results;

use crate::exit::NoRoute;
use crate::format::GeometryFormat;
use crate::map::ChangedMapArgs;
use crate::output::{OutputArgs, print_notice};
use crate::route_output::RouteOutput;
use crate::{csv, details, gpx, json, text};

const EXAMPLES: &str = "\
Examples:
  wayline match malta.wayline drive.gpx
  wayline match malta.wayline drive.gpx --steps
  wayline match malta.wayline drive.csv --accuracy 15 -o drive.geojson
  wayline match malta.osm.pbf --profile foot walk.geojson -o points.csv

With --steps, each matching has one leg.";

/// Match a recorded GPS trace to the road network
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct MatchCommand {
    #[command(flatten)]
    map: ChangedMapArgs,
    /// GPX, GeoJSON, or CSV with lon,lat and optionally time,accuracy; - reads standard input
    #[arg(value_name = "TRACE", help_heading = None)]
    trace: PathBuf,
    #[command(flatten, next_help_heading = None)]
    params: MatchParams,
    #[command(flatten)]
    details: DetailParams,
    #[command(flatten)]
    output: OutputArgs<GeometryFormat>,
}

/// A matching, with its route prepared for output.
type MatchingOutput<'a> = (&'a Matching, RouteOutput<'a>);

impl MatchCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let inputs = self.map.iter_input_paths().chain([self.trace.as_path()]);
        let format = self.output.validate_and_get_format(inputs)?;
        details::check_format(&self.details, format)?;
        let trace = read_trace(&self.trace)?;
        let router = self.map.open()?;
        router.check_detail_keys(&self.details.details)?;

        let options = self.params.to_options();
        let mut matched = router
            .match_trace_with(&trace, &options)
            .map_err(|error| self.add_trace_context(error))?;
        if self.details.has_steps() {
            matched.matchings.iter_mut().for_each(|matching| matching.route.pass_through(|_| true));
        }
        let result = results::MatchedTrace::new(&router, &matched, &self.details)?;
        let outputs = Vec::from_iter(matched.matchings.iter().zip(&result.matchings).map(
            |(matching, result)| {
                (matching, RouteOutput::from_result(&matching.route, &result.route, &self.details))
            },
        ));

        if let Some(first_index) = matched.points.iter().position(Option::is_none) {
            print_notice(format_args!(
                "note: skipped {} of {}, as outliers or too far from a road; the first is point {}",
                text::format_count(matched.points.iter().filter(|point| point.is_none()).count()),
                text::format_count_with_noun(trace.len(), "point"),
                first_index + 1
            ));
        }
        self.output.write(|out| match format {
            GeometryFormat::Text => Ok(write_text(out, &outputs)?),
            GeometryFormat::Json => json::write_value(out, &json::from_matched_trace(&result)),
            GeometryFormat::Geojson => json::write_value(out, &to_geojson(&result)),
            GeometryFormat::Gpx => gpx::write_document(out, &[], outputs.iter().map(to_gpx_track)),
            GeometryFormat::Csv => Ok(write_points_csv(out, &trace, &matched)?),
        })
    }

    /// Adds the trace's path to `error`. Unwraps it first, because the exit status depends on its type.
    fn add_trace_context(&self, error: MatchError) -> anyhow::Error {
        let error = match error {
            MatchError::Query(cause) => cause.into(),
            MatchError::NoMatch => NoRoute(error.to_string()).into(),
            other => anyhow::Error::from(other),
        };
        error.context(format!("cannot match {}", self.trace.display()))
    }
}

fn write_text(out: &mut dyn Write, outputs: &[MatchingOutput<'_>]) -> io::Result<()> {
    for (index, (Matching { route, confidence, .. }, route_output)) in outputs.iter().enumerate() {
        let totals = text::format_route_totals(route);
        let points = text::format_count_with_noun(route.waypoints.len(), "point");
        let separator = if index > 0 { "\n" } else { "" };
        writeln!(out, "{separator}{totals}, {points}, confidence {confidence:.2}")?;
        writeln!(out, "from  {}", text::format_waypoint(&route.waypoints[0]))?;
        route_output.write_steps(out, 0, 14)?;
        writeln!(
            out,
            "to    {}",
            text::format_waypoint(&route.waypoints[route.waypoints.len() - 1])
        )?;
        let ways = Vec::from_iter(route.way_ids().iter().map(i64::to_string));
        writeln!(out, "ways  {}", ways.join(" "))?;
        details::write_text(out, route_output)?;
    }
    Ok(())
}

/// Converts `trace` to a feature collection, with a feature for each matching.
fn to_geojson(trace: &results::MatchedTrace) -> Value {
    let mut object = json::from_matched_trace(trace);
    let matchings = object["matchings"].as_array_mut().into_iter().flatten();
    json::to_feature_collection(matchings.map(Value::take).map(json::to_route_feature))
}

fn to_gpx_track<'a>((matching, route_output): &'a MatchingOutput<'_>) -> gpx::TrackData<'a> {
    route_output.to_gpx_track(Some(format!("confidence {:.2}", matching.confidence)))
}

/// Writes a CSV row for each point of `trace`. An unmatched point has only its input coordinates.
fn write_points_csv(
    out: &mut dyn Write,
    trace: &[TracePoint],
    matched: &MatchedTrace,
) -> io::Result<()> {
    writeln!(
        out,
        "lon,lat,matching,confidence,matched_lon,matched_lat,snap_distance_m,way_id,name"
    )?;
    for (trace_point, point) in trace.iter().zip(&matched.points) {
        let Some(point) = *point else {
            writeln!(out, "{},,,,,,,", trace_point.position)?;
            continue;
        };
        let (waypoint, confidence) =
            (matched.waypoint(point), matched.matchings[point.matching].confidence);
        writeln!(
            out,
            "{},{},{confidence:.3},{},{:.2},{},{}",
            trace_point.position,
            point.matching,
            waypoint.location,
            waypoint.snap_distance_m,
            waypoint.way_id,
            csv::escape_field(&text::sanitize(&waypoint.name))
        )?;
    }
    Ok(())
}

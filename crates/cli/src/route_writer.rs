//! Writes routes in each output format.

use std::io::{self, Write};

use crate::format::GeometryFormat;
use crate::route_output::RouteOutput;
use crate::{details, gpx, json, text};

/// Writes `routes` in `format`. The first is the best route, and the rest are its alternatives.
pub fn write_routes(
    out: &mut dyn Write,
    format: GeometryFormat,
    routes: &[RouteOutput<'_>],
    has_alternatives_field: bool,
) -> anyhow::Result<()> {
    let (best, alternatives) = (&routes[0], &routes[1..]);
    let get_name = |index| (index > 0).then(|| format!("alternative {index}"));
    match format {
        GeometryFormat::Text | GeometryFormat::Csv => {
            for (index, route) in routes.iter().enumerate() {
                if let Some(name) = get_name(index) {
                    write!(out, "\n{name}: ")?;
                }
                write_text(out, route)?;
            }
            Ok(())
        }
        GeometryFormat::Json => {
            let mut object = best.to_json();
            if has_alternatives_field {
                object["alternatives"] = alternatives.iter().map(RouteOutput::to_json).collect();
            }
            json::write_value(out, &object)
        }
        GeometryFormat::Geojson => {
            let features = routes.iter().enumerate().map(|(index, route)| {
                let mut object = route.to_json();
                if has_alternatives_field {
                    object["alternative"] = index.into();
                }
                json::to_route_feature(object)
            });
            json::write_value(out, &json::to_feature_collection(features))
        }
        GeometryFormat::Gpx => {
            let tracks =
                routes.iter().enumerate().map(|(index, route)| route.to_gpx_track(get_name(index)));
            gpx::write_document(out, &best.route.waypoints, tracks)
        }
    }
}

fn write_text(out: &mut dyn Write, route_output: &RouteOutput<'_>) -> io::Result<()> {
    let RouteOutput { route, result, .. } = route_output;
    writeln!(out, "{}", text::format_route_totals(route))?;
    writeln!(out, "from  {}", text::format_waypoint(&route.waypoints[0]))?;
    route_output.write_times(out, 0, 6)?;
    for (leg_number, (leg, end)) in (1..).zip(route.legs.iter().zip(&route.waypoints[1..])) {
        if route.legs.len() > 1 {
            writeln!(
                out,
                "      {}",
                text::format_totals(leg.distance_m, leg.duration_s, leg.cost)
            )?;
        }
        route_output.write_steps(out, leg_number - 1, 14)?;
        writeln!(
            out,
            "{:6}{}",
            if leg_number == route.legs.len() { "to" } else { "via" },
            text::format_waypoint(end)
        )?;
        route_output.write_times(out, leg_number, 6)?;
    }
    if let Some(nodes @ [_, ..]) = result.nodes.as_deref() {
        writeln!(out, "nodes {}", text::sanitize(&nodes.join(" > ")))?;
    }
    details::write_text(out, route_output)
}

//! `--details`: the formats that support it, and its text format.

use std::io::{self, Write};

use wayline::Route;
use wayline::params::DetailParams;
use wayline::results::DetailValue;

use crate::exit::UsageError;
use crate::format::GeometryFormat;
use crate::route_output::RouteOutput;
use crate::text::{format_distance, sanitize};

/// Fails if `params` requests details and `format` cannot contain them.
pub fn check_format(params: &DetailParams, format: GeometryFormat) -> Result<(), UsageError> {
    let format_name = match format {
        GeometryFormat::Gpx if !params.details.is_empty() => "GPX",
        GeometryFormat::Csv if !params.details.is_empty() => "CSV",
        _ => return Ok(()),
    };
    Err(UsageError(format!(
        "{format_name} output cannot contain details; omit --details, or use --format text, json or geojson"
    )))
}

/// Writes each requested key, followed by a line with the length and the value of each part.
pub fn write_text(out: &mut dyn Write, output: &RouteOutput<'_>) -> io::Result<()> {
    let Some(details) = &output.result.details else { return Ok(()) };
    let offsets_m = compute_offsets_m(output.route);
    for (key, parts) in details {
        writeln!(out, "{}", sanitize(key))?;
        for (first_index, last_index, value) in parts {
            let extent = match offsets_m[*last_index] - offsets_m[*first_index] {
                // An edge list without coordinates has no lengths.
                length_m if length_m.is_nan() => format!("{first_index} to {last_index}"),
                length_m => format_distance(length_m),
            };
            let value = match value {
                Some(DetailValue::Number(number)) => number.to_string(),
                Some(DetailValue::Text(text)) => sanitize(text),
                None => "-".into(),
            };
            writeln!(out, "{extent:>14}  {value}")?;
        }
    }
    Ok(())
}

/// Returns the distance along `route` for each index of its geometry at which an edge ends, and 0 for
/// the others.
fn compute_offsets_m(route: &Route) -> Vec<f64> {
    let (mut offsets_m, mut total_m) = (vec![0.0; route.geometry.len()], 0.0);
    for edge in route.legs.iter().flat_map(|leg| &leg.edges) {
        total_m += edge.distance_m;
        offsets_m[edge.geometry.end - 1] = total_m;
    }
    offsets_m
}

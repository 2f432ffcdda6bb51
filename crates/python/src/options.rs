//! Conversion of keywords to query options.

use std::path::PathBuf;

use pyo3::prelude::*;
use wayline::RouteOptions;
use wayline::matching::{MatchOptions, TracePoint, read_trace};
use wayline::params::{
    DepartureParams, DetailParams, MatchParams, OffRoadParams, SearchParams, SnapParams,
    TimeParams, ViaParams,
};

use crate::errors::{IntoPyErr, exceptions};
use crate::keywords::Keywords;
use crate::results::Object;

/// Takes the snapping, departure, time and search keywords.
pub fn take_route_options(keywords: &mut Keywords<'_>) -> PyResult<RouteOptions> {
    let options = keywords.take_params::<SnapParams>()?.to_route_options();
    let options = keywords.take_params::<DepartureParams>()?.apply(options);
    let options = keywords.take_params::<OffRoadParams>()?.apply(options);
    let mut time = TimeParams::default();
    // The text of a `datetime` is a valid time, with its offset if it has a zone.
    let to_text = |value: &Object<'_>| value.str()?.extract();
    time.depart_at = keywords.take_with("depart_at", to_text)?;
    time.arrive_by = keywords.take_with("arrive_by", to_text)?;
    let options = time.apply(options).map_err(IntoPyErr::into_py_err)?;
    Ok(keywords.take_params::<SearchParams>()?.apply(options))
}

/// Like [`take_route_options`], for a route that may pass via points.
pub fn take_via_route_options(keywords: &mut Keywords<'_>) -> PyResult<RouteOptions> {
    let options = take_route_options(keywords)?;
    Ok(keywords.take_params::<ViaParams>()?.apply(options))
}

/// Takes `steps` and `details`. As on the command line, a string may list keys with commas.
pub fn take_detail_params(keywords: &mut Keywords<'_>) -> PyResult<DetailParams> {
    let mut params: DetailParams = keywords.take_params()?;
    params.details =
        params.details.iter().flat_map(|keys| keys.split(',')).map(Into::into).collect();
    Ok(params)
}

/// Extracts a trace from a file path, or from points with the `times` and `accuracy` keywords.
pub fn extract_trace(
    trace: &Object<'_>,
    keywords: &mut Keywords<'_>,
) -> PyResult<(Vec<TracePoint>, MatchOptions)> {
    if let Ok(path) = trace.extract::<PathBuf>() {
        let options = keywords.take_params::<MatchParams>()?.to_options();
        return Ok((read_trace(path).map_err(IntoPyErr::into_py_err)?, options));
    }
    let reject_nodes = |names: &[String]| match names {
        [] => Ok(Vec::new()),
        _ => Err(exceptions::RequestError::new_err(
            "trace contains node names or ids; pass positions only",
        )),
    };
    let points = crate::points::Points::new(trace, reject_nodes)?;
    let mut take_point_values = |name| {
        let extract_values = |value: &Object<'_>| {
            value
                .py()
                .import("wayline._points")?
                .call_method1("broadcast_to_points", (name, value, points.len()))?
                .extract()
        };
        PyResult::<Vec<f64>>::Ok(keywords.take_with(name, extract_values)?.unwrap_or_default())
    };
    let (times, accuracies) = (take_point_values("times")?, take_point_values("accuracy")?);
    let options = keywords.take_params::<MatchParams>()?.to_options();
    let build_point = |index: usize| {
        let get_value = |values: &[f64]| values.get(index).copied().filter(|value| !value.is_nan());
        TracePoint::at(points.get(index).position())
            .time_s(get_value(&times))
            .accuracy_m(get_value(&accuracies))
    };
    Ok(((0..points.len()).map(build_point).collect(), options))
}

//! Conversion of keywords to changes. They are kept as plain data, so that a pickled router does
//! not depend on the files that they were read from.

use std::path::PathBuf;

use numpy::PyReadonlyArrayDyn;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use wayline::params::{Area, ChangeParams, Named, SpeedEntry, WeeklySpeedTable};
use wayline::{Avoid, Router, Speed, SpeedTarget, Unmatched, WeeklyCurve, WeeklySpeeds};

use crate::errors::{IntoPyErr, exceptions};
use crate::executor;
use crate::keywords::Keywords;
use crate::points::NodeName;

/// Takes the changes from `keywords`. Returns `None` if they change nothing.
pub fn take_params(keywords: &mut Keywords<'_>) -> PyResult<Option<ChangeParams>> {
    if keywords.is_empty() {
        return Ok(None);
    }
    // These five have forms that are specific to Python.
    let avoid = keywords.take_list("avoid", parse_road_kinds)?.concat();
    let avoid_area = keywords.take_list("avoid_area", extract_areas)?.concat();
    let close_edge = keywords.take_list("close_edge", extract_node_pair)?;
    let speeds = keywords.take_with("speeds", extract_speeds)?.unwrap_or_default();
    let weekly_speeds = keywords.take_with("weekly_speeds", extract_weekly_speeds)?;
    let mut params: ChangeParams = keywords.take_params()?;
    params.weekly_speeds = weekly_speeds.map(|speeds| WeeklySpeedTable(speeds.into()));
    (params.avoid, params.avoid_area) = (avoid, avoid_area);
    (params.close_edge, params.speeds) = (close_edge, speeds);
    Ok((params != ChangeParams::default()).then_some(params))
}

/// Returns `router` with the changes, and warns about those that match no road.
pub fn apply_params(py: Python<'_>, router: &Router, params: &ChangeParams) -> PyResult<Router> {
    let router = executor::run_until_signal(py, |interrupt| {
        router.with_changes_until(&params.to_changes(), interrupt)
    })?;
    let Unmatched { speeds, weekly_speeds, areas, .. } = router.unmatched();
    if let [first, ..] = &weekly_speeds[..] {
        let message = format!(
            "{} of the weekly speeds matched no road; the first is for {first}",
            weekly_speeds.len()
        );
        py.import("warnings")?.call_method1("warn", (message,))?;
    }
    for (unmatched, label) in [(speeds, "speeds"), (areas, "avoided areas")] {
        if let [first_index, ..] = unmatched[..] {
            let message = format!(
                "{} of the {label} matched no road; the first is number {}",
                unmatched.len(),
                first_index + 1
            );
            py.import("warnings")?.call_method1("warn", (message,))?;
        }
    }
    Ok(router)
}

/// Parses a comma-separated list of kinds of road.
fn parse_road_kinds(value: &Bound<'_, PyAny>) -> PyResult<Vec<Named<Avoid>>> {
    let kinds = value.extract::<String>()?.split(',').map(str::parse).collect::<Result<_, _>>();
    kinds.map_err(|cause| exceptions::RequestError::new_err(format!("argument 'avoid': {cause}")))
}

fn extract_node_pair(value: &Bound<'_, PyAny>) -> PyResult<(String, String)> {
    let names =
        (!value.is_instance_of::<PyString>()).then(|| value.extract::<[NodeName; 2]>().ok());
    let [NodeName(from), NodeName(to)] = names
        .flatten()
        .ok_or_else(|| PyTypeError::new_err("expected a pair of nodes, or a list of pairs"))?;
    Ok((from, to))
}

/// Extracts areas from the path of a GeoJSON file, a GeoJSON dict, or an object with a
/// `__geo_interface__`.
fn extract_areas(value: &Bound<'_, PyAny>) -> PyResult<Vec<Area>> {
    let polygons = if let Ok(path) = value.extract::<PathBuf>() {
        wayline::read_areas(path).map_err(IntoPyErr::into_py_err)?
    } else {
        let shape = value.getattr_opt("__geo_interface__")?.unwrap_or(value.clone());
        let shape = shape.cast::<PyDict>().map_err(|_| {
            PyTypeError::new_err("expected a polygon, a GeoJSON dict or a GeoJSON file path")
        })?;
        // A data frame's properties may not be JSON-serializable. They are unused, so `str` will
        // do.
        let options = PyDict::new(value.py());
        options.set_item("default", value.py().get_type::<PyString>())?;
        let text = value.py().import("json")?.call_method("dumps", (shape,), Some(&options))?;
        let to_change_error =
            |cause| exceptions::ChangeError::new_err(format!("cannot use avoid_area: {cause}"));
        wayline::parse_areas(&text.extract::<String>()?).map_err(to_change_error)?
    };
    Ok(polygons.into_iter().map(Area::from).collect())
}

/// Extracts speeds from the path of a CSV file, or a mapping from way ids or node pairs to km/h.
fn extract_speeds(value: &Bound<'_, PyAny>) -> PyResult<Vec<SpeedEntry>> {
    if let Ok(path) = value.extract::<PathBuf>() {
        return Ok(wayline::read_speeds(path)
            .map_err(IntoPyErr::into_py_err)?
            .into_iter()
            .map(SpeedEntry::from)
            .collect());
    }
    let to_entry =
        |(target, kmh): (_, Bound<'_, PyAny>)| Ok(Speed { target, kmh: kmh.extract()? }.into());
    iter_speed_items(value)?.map(|item| to_entry(item?)).collect()
}

/// Extracts weekly speeds from the path of a CSV file, or a mapping to 168 or 7 x 24 speeds in km/h.
fn extract_weekly_speeds(value: &Bound<'_, PyAny>) -> PyResult<WeeklySpeeds> {
    if let Ok(path) = value.extract::<PathBuf>() {
        return executor::run_inline(value.py(), || wayline::read_weekly_speeds(path));
    }
    let (numpy, mut speeds) = (value.py().import("numpy")?, WeeklySpeeds::default());
    for item in iter_speed_items(value)? {
        let (target, kmh) = item?;
        let kmh: PyReadonlyArrayDyn<'_, f64> =
            numpy.call_method1("asarray", (kmh, "float64"))?.extract()?;
        let to_error =
            |cause| exceptions::ChangeError::new_err(format!("weekly_speeds of {target}: {cause}"));
        let kmh = kmh.as_array();
        if !matches!(kmh.shape(), [168] | [7, 24]) {
            return Err(to_error(format!(
                "the shape is {:?}; give 168 or 7 x 24 speeds",
                kmh.shape()
            )));
        }
        let curve = WeeklyCurve::from_hours(kmh.iter().map(|&kmh| (!kmh.is_nan()).then_some(kmh)));
        speeds.insert(target, &curve.map_err(|cause| to_error(cause.to_string()))?);
    }
    Ok(speeds)
}

/// Iterates over a mapping whose keys are way ids or node pairs.
fn iter_speed_items<'py>(
    mapping: &Bound<'py, PyAny>,
) -> PyResult<impl Iterator<Item = PyResult<(SpeedTarget, Bound<'py, PyAny>)>> + use<'py>> {
    let items = mapping
        .getattr_opt("items")?
        .ok_or_else(|| PyTypeError::new_err("expected a CSV file path, or a mapping to km/h"))?;
    Ok(items.call0()?.try_iter()?.map(|item| {
        let (key, value): (Bound<'_, PyAny>, _) = item?.extract()?;
        let way = key.extract().map(|id| SpeedTarget::Way(id, None));
        Ok((way.or_else(|_| key.extract().map(|(from, to)| SpeedTarget::Nodes(from, to)))?, value))
    }))
}

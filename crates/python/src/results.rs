//! Conversion of the library's results to the classes of `wayline.results`.

use std::sync::OnceLock;

use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use wayline::explain::{Explanation, Section, Traversal};
use wayline::matching::MatchedTrace;
use wayline::params::DetailParams;
use wayline::results::{self, DetailValue, Details, NodeId};
use wayline::trip::Trip;
use wayline::{ChangeCounts, Info, Route, Router, Vehicle, Waypoint};

use crate::errors::IntoPyErr;

pub type Object<'py> = Bound<'py, PyAny>;

/// Instantiates the class of this name in `wayline.results`, with the fields in declaration order.
/// A dict of further fields may follow.
macro_rules! instantiate {
    ($py:expr, $class:ident($($field:expr),* $(,)?)) => {
        instantiate!($py, $class($($field),*), None)
    };
    ($py:expr, $class:ident($($field:expr),* $(,)?), $keywords:expr) => {{
        static CLASS: OnceLock<Py<PyAny>> = OnceLock::new();
        get_class($py, &CLASS, stringify!($class))?.bind($py).call(($($field,)*), $keywords)
    }};
}

// After the macro, which the module uses.
pub mod batch;

/// Returns the class `name`, cached. Unlike `PyOnceLock`, this holds no lock while the GIL is
/// released: see `fork`.
fn get_class<'a>(
    py: Python<'_>,
    cache: &'a OnceLock<Py<PyAny>>,
    name: &str,
) -> PyResult<&'a Py<PyAny>> {
    if let Some(class) = cache.get() {
        return Ok(class);
    }
    let class = py.import("wayline.results")?.getattr(name)?.unbind();
    Ok(cache.get_or_init(|| class))
}

pub fn convert_info<'py>(py: Python<'py>, info: &Info) -> PyResult<Object<'py>> {
    let info = results::Info::from(info);
    let ChangeCounts {
        closed_edges,
        avoided_edges,
        avoided_areas,
        edges_with_speeds,
        edges_with_weekly_speeds,
        ..
    } = info.changes;
    let Vehicle { height_m, width_m, length_m, weight_t, axle_load_t, hazmat, .. } = info.vehicle;
    // PyO3 converts a tuple of at most 12 items, so the other fields are keywords.
    let keywords = PyDict::new(py);
    keywords.set_item(
        "changes",
        instantiate!(
            py,
            ChangeCounts(
                closed_edges,
                avoided_edges,
                avoided_areas,
                edges_with_speeds,
                edges_with_weekly_speeds
            )
        )?,
    )?;
    keywords.set_item(
        "vehicle",
        instantiate!(py, Vehicle(height_m, width_m, length_m, weight_t, axle_load_t, hazmat))?,
    )?;
    keywords.set_item("rule_count", info.rule_count)?;
    keywords.set_item("index", info.index)?;
    keywords.set_item("has_elevation", info.has_elevation)?;
    keywords.set_item("timestamp", info.timestamp)?;
    instantiate!(
        py,
        Info(
            info.source,
            info.profile,
            info.mode,
            info.metric,
            info.driving_side,
            info.junctions,
            info.edges,
            info.ways,
            info.bbox.map(<(_, _, _, _)>::from),
            info.has_changes,
            info.has_hierarchy,
            info.format_version,
        ),
        Some(&keywords)
    )
}

pub fn convert_explanation(py: Python<'_>, explanation: Explanation) -> PyResult<Object<'_>> {
    let convert_traversal = |traversal| {
        let Traversal { access, speed_kmh, duration_s, cost, rules, notes, .. } = traversal;
        instantiate!(py, Traversal(access, speed_kmh, duration_s, cost, rules, notes))
    };
    let convert_section = |Section { length_m, forward, backward, .. }| {
        instantiate!(
            py,
            Section(length_m, convert_traversal(forward)?, convert_traversal(backward)?)
        )
    };
    let Explanation { way_id, tags, sections, .. } = explanation;
    let sections = collect_objects(sections.into_iter().map(convert_section))?;
    instantiate!(py, Explanation(way_id, tags.into_py_dict(py)?, sections))
}

pub fn convert_place(py: Python<'_>, place: results::Place) -> PyResult<Object<'_>> {
    let results::Place { name, kind, location, locality, .. } = place;
    instantiate!(py, Place(name, kind, <(_, _)>::from(location), locality))
}

pub fn convert_waypoint(
    py: Python<'_>,
    waypoint: impl Into<results::Waypoint>,
) -> PyResult<Object<'_>> {
    let results::Waypoint { location, snap_distance_m, moved, name, way_id, node_id, .. } =
        waypoint.into();
    let location = <(_, _)>::from(location.unwrap_or([f64::NAN; 2]));
    let node_id = node_id.map(|id| match id {
        NodeId::Number(number) => number.into_bound_py_any(py),
        NodeId::Name(name) => name.into_bound_py_any(py),
    });
    instantiate!(py, Waypoint(location, snap_distance_m, moved, name, way_id, node_id.transpose()?))
}

pub fn convert_route<'py>(
    py: Python<'py>,
    router: &Router,
    route: &Route,
    details: &DetailParams,
) -> PyResult<Object<'py>> {
    let route = results::Route::new(router, route, details).map_err(IntoPyErr::into_py_err)?;
    instantiate_route(py, route)
}

fn instantiate_route(py: Python<'_>, route: results::Route) -> PyResult<Object<'_>> {
    let convert_step = |step: results::Step| {
        let keywords =
            convert_announcements(py, step.voice_instructions, step.banner_instructions)?;
        instantiate!(
            py,
            Step(
                step.instruction,
                step.maneuver,
                step.modifier,
                step.exit,
                <(_, _)>::from(step.location),
                step.name,
                step.reference,
                step.destinations,
                step.exit_number,
                step.travel,
                step.distance_m,
                step.duration_s,
            ),
            keywords.as_ref()
        )
    };
    let convert_leg = |leg: results::Leg| {
        let steps = collect_objects(leg.steps.into_iter().flatten().map(convert_step))?;
        let times = convert_times(py, [leg.departure_time, leg.arrival_time])?;
        instantiate!(py, Leg(leg.distance_m, leg.duration_s, leg.cost, steps), times.as_ref())
    };
    let convert_line = |line: results::LineString| {
        instantiate!(py, LineString(convert_positions(py, line.coordinates)?))
    };
    let mut keywords = convert_times(py, [route.departure_time, route.arrival_time])?;
    if let Some(results::Elevation { ascent_m, descent_m, elevations_m, .. }) = route.elevation {
        let keywords = keywords.get_or_insert_with(|| PyDict::new(py));
        keywords.set_item("ascent_m", ascent_m)?;
        keywords.set_item("descent_m", descent_m)?;
        let elevations_m =
            Vec::from_iter(elevations_m.into_iter().map(|elevation| elevation.unwrap_or(f64::NAN)));
        keywords.set_item("elevations_m", elevations_m.into_pyarray(py))?;
    }
    instantiate!(
        py,
        Route(
            route.distance_m,
            route.duration_s,
            route.cost,
            route.geometry.map(convert_line).transpose()?,
            collect_objects(
                route.waypoints.into_iter().map(|waypoint| convert_waypoint(py, waypoint))
            )?,
            collect_objects(route.legs.into_iter().map(convert_leg))?,
            route.way_ids.into_pyarray(py),
            route.nodes,
            route.algorithm,
            route.settled,
            route.optimal,
            convert_details(py, route.details.unwrap_or_default())?,
        ),
        keywords.as_ref()
    )
}

/// Returns the keywords for the voice instructions and the banners of a step, if it has any.
fn convert_announcements(
    py: Python<'_>,
    voices: Vec<results::VoiceInstruction>,
    banners: Vec<results::Banner>,
) -> PyResult<Option<Bound<'_, PyDict>>> {
    if voices.is_empty() && banners.is_empty() {
        return Ok(None);
    }
    let convert_voice = |voice: results::VoiceInstruction| {
        instantiate!(py, VoiceInstruction(voice.distance_m, voice.text, voice.ssml))
    };
    let convert_lane = |lane: results::Lane| instantiate!(py, Lane(lane.arrows, lane.is_valid));
    let convert_banner = |banner: results::Banner| {
        let lanes = collect_objects(banner.lanes.into_iter().map(convert_lane))?;
        instantiate!(
            py,
            Banner(
                banner.distance_m,
                banner.text,
                banner.secondary_text,
                banner.maneuver,
                banner.modifier,
                banner.roundabout_degrees,
                banner.driving_side,
                banner.exit_number,
                lanes
            )
        )
    };
    let keywords = [
        ("voice_instructions", collect_objects(voices.into_iter().map(convert_voice))?),
        ("banner_instructions", collect_objects(banners.into_iter().map(convert_banner))?),
    ];
    keywords.into_py_dict(py).map(Some)
}

/// Returns the keywords for the times of a route or a leg, if it has those.
fn convert_times(
    py: Python<'_>,
    times: [Option<String>; 2],
) -> PyResult<Option<Bound<'_, PyDict>>> {
    let [Some(departure), Some(arrival)] = times else { return Ok(None) };
    let parse = py.import("datetime")?.getattr("datetime")?.getattr("fromisoformat")?;
    let keywords = [
        ("departure_time", parse.call1((departure,))?),
        ("arrival_time", parse.call1((arrival,))?),
    ];
    keywords.into_py_dict(py).map(Some)
}

fn convert_details(py: Python<'_>, details: Details) -> PyResult<Bound<'_, PyDict>> {
    let convert_value = |value| match value {
        DetailValue::Number(number) if number.fract() == 0.0 => {
            (number as i64).into_bound_py_any(py)
        }
        DetailValue::Number(number) => number.into_bound_py_any(py),
        DetailValue::Text(text) => text.into_bound_py_any(py),
    };
    let dict = PyDict::new(py);
    for (key, parts) in details {
        let parts = parts.into_iter().map(|(first_index, last_index, value)| {
            Ok((first_index, last_index, value.map(convert_value).transpose()?))
        });
        dict.set_item(key, parts.collect::<PyResult<Vec<_>>>()?)?;
    }
    Ok(dict)
}

pub fn convert_isochrones<'py>(
    py: Python<'py>,
    origin: &Waypoint,
    geojson: &str,
) -> PyResult<Object<'py>> {
    instantiate!(py, Isochrones(convert_waypoint(py, origin)?, geojson))
}

pub fn convert_trip<'py>(
    py: Python<'py>,
    router: &Router,
    trip: &Trip,
    details: &DetailParams,
) -> PyResult<Object<'py>> {
    let trip = results::Trip::new(router, trip, details).map_err(IntoPyErr::into_py_err)?;
    instantiate!(
        py,
        Trip(trip.order, instantiate_route(py, trip.route)?, trip.optimal, trip.skipped)
    )
}

pub fn convert_matched_trace<'py>(
    py: Python<'py>,
    router: &Router,
    trace: &MatchedTrace,
    details: &DetailParams,
) -> PyResult<Object<'py>> {
    let trace =
        results::MatchedTrace::new(router, trace, details).map_err(IntoPyErr::into_py_err)?;
    let convert_matching = |matching: results::Matching| {
        instantiate!(py, Matching(instantiate_route(py, matching.route)?, matching.confidence))
    };
    let convert_point = |point: results::MatchedPoint| {
        instantiate!(py, MatchedPoint(point.matching, point.waypoint, point.rivals))
    };
    let points = trace
        .points
        .iter()
        .map(|point| point.map(convert_point).transpose())
        .collect::<PyResult<Vec<_>>>()?;
    instantiate!(
        py,
        MatchedTrace(collect_objects(trace.matchings.into_iter().map(convert_matching))?, points)
    )
}

pub fn convert_grid_path<'py>(
    py: Python<'py>,
    path: &wayline::grid::Path,
) -> PyResult<Object<'py>> {
    let cells = Vec::from_iter(path.cells.iter().flat_map(|cell| [cell.x, cell.y].map(i64::from)));
    let cells = cells.into_pyarray(py).reshape([path.cells.len(), 2])?;
    instantiate!(py, GridPath(path.cost, cells, path.algorithm.name(), path.settled, path.optimal))
}

/// Converts to an N x 2 array.
fn convert_positions(py: Python<'_>, positions: Vec<[f64; 2]>) -> PyResult<Object<'_>> {
    let shape = [positions.len(), 2];
    Ok(positions.into_flattened().into_pyarray(py).reshape(shape)?.into_any())
}

pub fn collect_objects<'py>(
    objects: impl Iterator<Item = PyResult<Object<'py>>>,
) -> PyResult<Vec<Object<'py>>> {
    objects.collect()
}

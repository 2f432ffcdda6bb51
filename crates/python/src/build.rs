//! Building maps, from files and from arrays.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use wayline::params::{BuildParams, EdgeParams, LineParams};
use wayline::{BuildOptions, EdgeList};

use crate::errors::{IntoPyErr, exceptions};
use crate::keywords::Keywords;
use crate::points::{NodeName, extract_position};
use crate::{executor, profile, results};

/// Build a map file from one or more inputs, and return its `Info`.
///
/// An input is an OSM extract, a GeoJSON layer of lines, a CSV edge list or a DIMACS graph. The
/// keywords are the options of `wayline build`, such as `profile="bike"` and `metric="distance"`.
/// `profile` may also be a dict. OSM change files may follow an extract. The file is written atomically.
#[pyfunction]
#[pyo3(signature = (input, output, **options))]
pub fn build<'py>(
    input: &Bound<'py, PyAny>,
    output: PathBuf,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let inputs: Vec<PathBuf> =
        input.extract().map(|path| vec![path]).or_else(|_| input.extract())?;
    let options = take_build_options(Keywords::new(options))?;
    let summary = executor::run_interruptible(input.py(), |cancel_flag| {
        wayline::build_merged(inputs, output, &options.cancel(cancel_flag))
    })?;
    profile::issue_warnings(input.py(), summary.report.iter_warnings())?;
    results::convert_info(input.py(), &summary.info)
}

/// Converts `keywords` to build options, and rejects any other keyword.
pub fn take_build_options(mut keywords: Keywords<'_>) -> PyResult<BuildOptions> {
    let profile = profile::take_profile(&mut keywords)?.unwrap_or_default();
    let elevation = keywords.take_list("elevation", |path| path.extract())?;
    let mut params: BuildParams = keywords.take_params()?;
    params.elevation = elevation;
    let lines: LineParams = keywords.take_params()?;
    let edges: EdgeParams = keywords.take_params()?;
    keywords.reject_remaining()?;
    Ok(params.to_options(profile).lines(lines.into()).edges(edges.into()))
}

/// Converts parallel sequences of nodes and weights, and optional node coordinates.
pub fn extract_edge_list(
    [sources, targets]: [&Bound<'_, PyAny>; 2],
    weights: Option<&Bound<'_, PyAny>>,
    coordinates: Option<&Bound<'_, PyAny>>,
) -> PyResult<EdgeList> {
    let [sources, targets] = [sources, targets].map(extract_items::<NodeName>);
    let (sources, targets) = (sources?, targets?);
    let weights = weights.map_or(Ok(vec![1.0; sources.len()]), extract_items)?;
    if [targets.len(), weights.len()] != [sources.len(); 2] {
        return Err(exceptions::BuildError::new_err(format!(
            "there are {} sources, {} targets and {} weights; pass one of each for every edge",
            sources.len(),
            targets.len(),
            weights.len()
        )));
    }
    let mut edges = EdgeList::default();
    for ((NodeName(source), NodeName(target)), weight) in sources.iter().zip(&targets).zip(weights)
    {
        edges.add(source, target, weight).map_err(IntoPyErr::into_py_err)?;
    }

    let Some(coordinates) = coordinates else { return Ok(edges) };
    let node_points = coordinates
        .py()
        .import("wayline._points")?
        .call_method1("pair_nodes_with_points", (coordinates,))?;
    for (NodeName(name), point) in extract_items::<(NodeName, Bound<'_, PyAny>)>(&node_points)? {
        edges.set_position(&name, extract_position(&point)?).map_err(IntoPyErr::into_py_err)?;
    }
    Ok(edges)
}

fn extract_items<'py, T: FromPyObjectOwned<'py>>(values: &Bound<'py, PyAny>) -> PyResult<Vec<T>> {
    // `tolist` is much faster than iterating over an array, which creates a NumPy scalar per item.
    let values =
        values.getattr_opt("tolist")?.map_or(Ok(values.clone()), |to_list| to_list.call0())?;
    let extract_item = |(index, item): (usize, PyResult<Bound<'py, PyAny>>)| {
        let item = item?;
        item.extract().map_err(|_| {
            PyTypeError::new_err(format!(
                "item {index} is {item:?}; expected a str or an int for a node, and a number for a weight"
            ))
        })
    };
    values.try_iter()?.enumerate().map(extract_item).collect()
}

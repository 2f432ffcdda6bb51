//! Extraction of points and node names from Python objects.

use numpy::PyReadonlyArray2;
use pyo3::Borrowed;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use wayline::{LonLat, Router, Stop};

use crate::errors::IntoPyErr;
use crate::stop::StopObject;

/// A node's name, from a `str` or an `int`.
pub struct NodeName(pub String);

impl<'py> FromPyObject<'_, 'py> for NodeName {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match value.cast::<PyString>() {
            Ok(text) => Ok(Self(text.to_cow()?.into())),
            Err(_) => Ok(Self(value.extract::<i128>()?.to_string())),
        }
    }
}

/// Extracts a position from a `(lon, lat)` pair or a shapely point.
pub fn extract_position(value: &Bound<'_, PyAny>) -> PyResult<LonLat> {
    if let Ok([lon, lat]) = value.extract::<[f64; 2]>() {
        return Ok(LonLat::new(lon, lat));
    }
    let get_coordinate = |name| value.getattr(name)?.extract::<f64>();
    let point = get_coordinate("x").and_then(|lon| Ok(LonLat::new(lon, get_coordinate("y")?)));
    point.map_err(|_| {
        PyTypeError::new_err(format!(
            "{:.60} is not a point; pass (lon, lat) or a shapely point. \
             route_batch, nearest_batch and matrix accept lists of points",
            format!("{value:?}")
        ))
    })
}

/// Extracts a `Stop`, or a position as a stop without constraints.
pub fn extract_stop(value: &Bound<'_, PyAny>) -> PyResult<Stop> {
    match value.cast::<StopObject>() {
        Ok(object) => Ok(object.get().stop),
        Err(_) => extract_position(value).map(Stop::at),
    }
}

/// Converts points and node names to stops, in order. `resolve` looks up all the names at once.
pub fn extract_stops<'py>(
    values: impl IntoIterator<Item = PyResult<Bound<'py, PyAny>>>,
    resolve: impl FnOnce(&[String]) -> PyResult<Vec<Stop>>,
) -> PyResult<Vec<Stop>> {
    let (mut points, mut names) = (Vec::new(), Vec::new());
    for value in values {
        let value = value?;
        // A failed extraction creates an exception, so skip it for tuples, the most common form.
        match (!value.is_instance_of::<PyTuple>())
            .then(|| value.extract::<NodeName>().ok())
            .flatten()
        {
            Some(NodeName(name)) => {
                points.push(None);
                names.push(name);
            }
            None => points.push(Some(extract_stop(&value)?)),
        }
    }
    let mut nodes = resolve(&names)?.into_iter();
    Ok(points.into_iter().flat_map(|point| point.or_else(|| nodes.next())).collect())
}

/// Returns a resolver of node names in `router` that fails on an unknown name.
pub fn resolve_nodes(router: &Router) -> impl FnOnce(&[String]) -> PyResult<Vec<Stop>> {
    |names| router.nodes(names).map_err(IntoPyErr::into_py_err)
}

/// Returns a resolver that maps an unknown name to a NaN position, so that only its row of a batch
/// fails.
pub fn resolve_nodes_or_nan(router: &Router) -> impl FnOnce(&[String]) -> PyResult<Vec<Stop>> {
    let nan_stop = Stop::at((f64::NAN, f64::NAN));
    move |names| {
        let nodes = router.find_nodes(names).map_err(IntoPyErr::into_py_err)?;
        Ok(nodes.into_iter().map(|stop| stop.unwrap_or(nan_stop)).collect())
    }
}

/// A list of points.
pub enum Points {
    /// Plain positions, which take a third of the memory of stops and are faster to create.
    Positions(Vec<LonLat>),
    Stops(Vec<Stop>),
}

impl Points {
    /// Extracts points from an N x 2 array or data frame, or any iterable of points and node names.
    pub fn new(
        values: &Bound<'_, PyAny>,
        resolve: impl FnOnce(&[String]) -> PyResult<Vec<Stop>>,
    ) -> PyResult<Self> {
        let values =
            values.py().import("wayline._points")?.call_method1("convert_points", (values,))?;
        Ok(match values.extract::<PyReadonlyArray2<'_, f64>>() {
            Ok(array) => Self::Positions(
                array.as_array().outer_iter().map(|row| LonLat::new(row[0], row[1])).collect(),
            ),
            Err(_) => Self::Stops(extract_stops(values.try_iter()?, resolve)?),
        })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Positions(positions) => positions.len(),
            Self::Stops(stops) => stops.len(),
        }
    }

    pub fn get(&self, index: usize) -> Stop {
        match self {
            Self::Positions(positions) => positions[index].into(),
            Self::Stops(stops) => stops[index],
        }
    }

    pub fn to_stops(&self) -> Vec<Stop> {
        (0..self.len()).map(|index| self.get(index)).collect()
    }
}

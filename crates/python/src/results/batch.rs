//! Conversion of the results of batches and matrices to arrays.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use wayline::isochrone::Isochrones;
use wayline::{QueryError, Summary, Waypoint};

use super::{Object, convert_isochrones, convert_positions, get_class};

/// The result of each row. Errors are boxed, as they are large and rare.
pub type RowResults<T> = Vec<Result<T, Box<QueryError>>>;

/// The distances, durations and costs of many routes, as three arrays.
pub struct MetricArrays(pub [Vec<f64>; 3]);

impl MetricArrays {
    pub fn with_capacity(route_count: usize) -> Self {
        Self([(); 3].map(|()| Vec::with_capacity(route_count)))
    }

    /// Appends the metrics of one route, or NaN if there is none.
    pub fn push(&mut self, summary: Option<Summary>) {
        let values = summary.map_or([f64::NAN; 3], |summary| {
            [summary.distance_m, summary.duration_s, summary.cost]
        });
        self.0.iter_mut().zip(values).for_each(|(array, value)| array.push(value));
    }

    /// Converts to a `Matrix`, or to `NearestTargets` if each cell has an entry in `targets`.
    pub fn into_matrix(
        self,
        py: Python<'_>,
        shape: [usize; 2],
        targets: Option<Vec<i64>>,
    ) -> PyResult<Object<'_>> {
        let [distances, durations, costs] =
            self.0.map(|array| array.into_pyarray(py).reshape(shape));
        match targets {
            Some(targets) => instantiate!(
                py,
                NearestTargets(
                    targets.into_pyarray(py).reshape(shape)?,
                    distances?,
                    durations?,
                    costs?
                )
            ),
            None => instantiate!(py, Matrix(distances?, durations?, costs?)),
        }
    }
}

/// Converts the GeoJSON and the waypoint of each row that has its own, and the `union` of the others.
pub fn convert_isochrone_batch(
    py: Python<'_>,
    rows: RowResults<Option<(String, Waypoint)>>,
    union: Option<Isochrones>,
) -> PyResult<Object<'_>> {
    let convert_row =
        |(geojson, waypoint): &(String, Waypoint)| convert_isochrones(py, waypoint, geojson);
    let isochrones = rows
        .iter()
        .map(|row| row.as_ref().ok().and_then(Option::as_ref).map(convert_row).transpose());
    let union =
        union.map(|union| convert_row(&(union.to_geojson(), union.waypoint))).transpose()?;
    instantiate!(
        py,
        IsochroneBatch(isochrones.collect::<PyResult<Vec<_>>>()?, union, collect_errors(&rows))
    )
}

pub fn convert_route_batch(py: Python<'_>, rows: RowResults<Summary>) -> PyResult<Object<'_>> {
    let mut metrics = MetricArrays::with_capacity(rows.len());
    rows.iter().for_each(|result| metrics.push(result.as_ref().ok().copied()));
    let [distances, durations, costs] = metrics.0.map(|array| array.into_pyarray(py));
    instantiate!(py, RouteBatch(distances, durations, costs, collect_errors(&rows)))
}

pub fn convert_nearest_batch(py: Python<'_>, rows: RowResults<Waypoint>) -> PyResult<Object<'_>> {
    let iter_waypoints = || rows.iter().map(|result| result.as_ref().ok());
    let locations = iter_waypoints().map(|row| {
        row.map_or([f64::NAN; 2], |waypoint| [waypoint.location.lon, waypoint.location.lat])
    });
    let snap_distances =
        iter_waypoints().map(|row| row.map_or(f64::NAN, |waypoint| waypoint.snap_distance_m));
    let way_ids = iter_waypoints().map(|row| row.map_or(0, |waypoint| waypoint.way_id));
    let node_ids =
        iter_waypoints().map(|row| row.and_then(|waypoint| waypoint.node_id).unwrap_or(0));
    instantiate!(
        py,
        NearestBatch(
            convert_positions(py, locations.collect())?,
            Vec::from_iter(snap_distances).into_pyarray(py),
            Vec::from_iter(iter_waypoints().map(|row| row.map(Waypoint::label))),
            Vec::from_iter(way_ids).into_pyarray(py),
            Vec::from_iter(node_ids).into_pyarray(py),
            collect_errors(&rows),
        )
    )
}

/// Returns the error message of each failed row, by row index.
fn collect_errors<T>(rows: &[Result<T, Box<QueryError>>]) -> BTreeMap<usize, String> {
    let failures =
        rows.iter().enumerate().filter_map(|(row, result)| Some((row, result.as_ref().err()?)));
    failures.map(|(row, error)| (row, error.to_short_message())).collect()
}

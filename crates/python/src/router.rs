//! `wayline.Router`: its signatures and docstrings, and the methods that create a router.

use std::path::{Path, PathBuf};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use wayline::params::{IsochroneParams, SnapParams};
use wayline::{BuildOptions, OpenOptions};

use crate::batch::Batch;
use crate::errors::{IntoPyErr, exceptions};
use crate::history::{History, Step};
use crate::keywords::Keywords;
use crate::profile::ProfileRequest;
use crate::query::Query;
use crate::results::{self, Object};
use crate::{build, changes, executor, options, profile};

/// The file that a router was opened from, and the options that it was opened with.
#[derive(Clone, PartialEq, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct SourceFile {
    /// Absolute, so that it does not depend on the working directory.
    pub path: PathBuf,
    pub checksum: u32,
    pub verify: bool,
    pub mmap: bool,
}

/// Runs queries on one map. Any number of threads may share a router.
///
/// `path` is a `.wayline` file, or any input of `build`, which is then built in memory with the
/// build `options`. A `.wayline` file is read into memory, and may then be overwritten. `profile`
/// and `metric` apply to it as in `with_profile`.
///
/// `mmap=True` memory-maps the file, so that processes share it; it must then be replaced only by
/// renaming. `verify=False` skips the checksums. With both, a file of any size opens immediately.
#[pyclass(frozen, module = "wayline")]
#[derive(Clone)]
pub struct Router {
    inner: wayline::Router,
    pub file: Option<SourceFile>,
    history: History,
}

#[pymethods]
impl Router {
    #[new]
    #[pyo3(signature = (path, *, verify = true, mmap = false, **options))]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        verify: bool,
        mmap: bool,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let mut keywords = Keywords::new(options);
        if !wayline::is_map(&path)
            && path.extension().is_none_or(|extension| extension != "wayline")
        {
            let options = build::take_build_options(keywords)?;
            let inner = executor::run_interruptible(py, |cancel_flag| {
                wayline::Router::build([path], &options.cancel(cancel_flag))
            })?;
            if let Some(report) = inner.report() {
                profile::issue_warnings(py, report.iter_warnings())?;
            }
            return Ok(Self::from_memory(inner));
        }
        let request = ProfileRequest::take(&mut keywords)?;
        if !keywords.is_empty() {
            let path = path.display();
            return Err(exceptions::OpenError::new_err(format!(
                "{path} is a built map, so of the build options only profile and metric can apply; pass its input file, or use with_changes"
            )));
        }
        let router = Self::open(py, &path, verify, mmap)?;
        match request {
            Some(request) => router.apply_step(py, &Step::Profile(request))?.prepare(py),
            None => Ok(router),
        }
    }

    /// Build a map in memory from edges, where edge `i` leads from `sources[i]` to `targets[i]`.
    ///
    /// A node is a `str` or an `int`. `weights` default to 1. `coordinates` maps each node to its
    /// point, or is an N x 2 array for the nodes 0 to N - 1.
    #[staticmethod]
    #[pyo3(signature = (sources, targets, weights = None, *, coordinates = None, **options))]
    fn from_edges(
        sources: &Object<'_>,
        targets: &Object<'_>,
        weights: Option<&Object<'_>>,
        coordinates: Option<&Object<'_>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let options = build::take_build_options(Keywords::new(options))?;
        let edges = build::extract_edge_list([sources, targets], weights, coordinates)?;
        executor::run_interruptible(sources.py(), |cancel_flag| {
            wayline::Router::from_edges(edges, &options.cancel(cancel_flag))
        })
        .map(Self::from_memory)
    }

    /// The metadata and size of the map.
    #[getter]
    fn info<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        results::convert_info(py, &self.inner.info())
    }

    /// Return the best route from `start` to `end`, through any `via` points in order.
    ///
    /// A point is `(lon, lat)`, a shapely point, a `Stop`, or a node's name or id. `steps=True` adds
    /// directions to each leg, and `alternatives` is the maximum number of alternative routes.
    /// `details` lists the tags or derived keys whose values to report along the route. Other
    /// keywords set a time, snapping and search options, or a profile and changes for this call only.
    #[pyo3(signature = (start, end, *, via = None, alternatives = 0, **options))]
    fn route<'py>(
        &self,
        start: Object<'py>,
        end: Object<'py>,
        via: Option<&Object<'py>>,
        alternatives: usize,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        self.start_query(start.py(), options).find_route(start, end, via, alternatives)
    }

    /// Return the area reachable from `point` within `minutes`, `metres` or `cost`, which is one
    /// limit or a list of limits.
    ///
    /// `inbound=True` uses routes to `point`, and `roads=True` returns roads instead of polygons.
    #[pyo3(signature = (point, **options))]
    fn isochrone<'py>(
        &self,
        point: Object<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        self.start_query(point.py(), options).compute_isochrones(point)
    }

    /// Match `trace` to the roads. `trace` is the path of a GPX, GeoJSON or CSV file, or points.
    ///
    /// Points may have `times`, as seconds or datetimes, and an `accuracy` in metres, as one value
    /// or one per point. A long time gap starts a new matching, unless `bridge_gaps=True`. With
    /// `steps=True` each matching is one leg, with directions.
    #[pyo3(name = "match", signature = (trace, **options))]
    fn match_trace<'py>(
        &self,
        trace: &Object<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        self.start_query(trace.py(), options).match_trace(trace)
    }

    /// Return the best order in which to visit `stops`, as a round trip from the first stop.
    ///
    /// With `open=True` the trip does not return to its start, and any stop may be first or last
    /// unless `start_at_first` or `end_at_last` is set. `skip_unreachable=True` leaves out the
    /// stops that have no route.
    #[pyo3(signature = (stops, **options))]
    fn trip<'py>(
        &self,
        stops: &Object<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        self.start_query(stops.py(), options).find_trip(stops)
    }

    /// Return a round trip of about `distance` metres from `start`.
    ///
    /// `seed` selects one of many loops, and `heading` is the direction in which it lies.
    #[pyo3(name = "loop", signature = (start, distance, **options))]
    fn find_loop<'py>(
        &self,
        start: Object<'py>,
        distance: f64,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        self.start_query(start.py(), options).find_loop(start, distance)
    }

    /// Return the distance, duration and cost from each `starts[i]` to `ends[i]`, using all cores.
    ///
    /// Without `ends`, `starts` is a data frame with `from_lon`, `from_lat`, `to_lon` and `to_lat`, or
    /// `from_node` and `to_node`. A pair with no route or an invalid point gets NaN, and a message in
    /// `errors`.
    #[pyo3(signature = (starts, ends = None, **options))]
    fn route_batch<'py>(
        &self,
        starts: &Object<'py>,
        ends: Option<&Object<'py>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let mut keywords = Keywords::new(options);
        let options = options::take_route_options(&mut keywords)?;
        self.start_batch(starts.py(), keywords)?.route_pairs(starts, ends, options)
    }

    /// Return the distance, duration and cost from each of `sources` to each of `targets`, which
    /// defaults to `sources`.
    ///
    /// Each array has a row for each source, and NaN where there is no route. With `nearest=K`, the
    /// result has only the K nearest targets of each source.
    #[pyo3(signature = (sources, targets = None, *, nearest = None, **options))]
    fn matrix<'py>(
        &self,
        sources: &Object<'py>,
        targets: Option<&Object<'py>>,
        nearest: Option<usize>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let mut keywords = Keywords::new(options);
        let options = options::take_route_options(&mut keywords)?;
        self.start_batch(sources.py(), keywords)?.compute_matrix(sources, targets, nearest, options)
    }

    /// Return the nearest point on a road or, with `count`, a list for that many edges or
    /// junctions.
    #[pyo3(signature = (point, count = None, **options))]
    fn nearest<'py>(
        &self,
        point: &Object<'py>,
        count: Option<usize>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        self.start_query(point.py(), options).find_nearest(point, count)
    }

    /// Return the nearest point on a road to each of `points`, using all cores.
    #[pyo3(signature = (points, **options))]
    fn nearest_batch<'py>(
        &self,
        points: &Object<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let mut keywords = Keywords::new(options);
        let options = keywords.take_params::<SnapParams>()?.to_options();
        self.start_batch(points.py(), keywords)?.find_nearest(points, options)
    }

    /// Return the isochrones of each of `points`, using all cores. The options are those of `isochrone`.
    ///
    /// With `merge=True` the result has only their union.
    #[pyo3(signature = (points, *, merge = false, **options))]
    fn isochrone_batch<'py>(
        &self,
        points: &Object<'py>,
        merge: bool,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let mut keywords = Keywords::new(options);
        let limits = keywords
            .take_params::<IsochroneParams>()?
            .to_options()
            .map_err(IntoPyErr::into_py_err)?;
        let options = options::take_route_options(&mut keywords)?;
        self.start_batch(points.py(), keywords)?.compute_isochrones(points, &limits, merge, options)
    }

    /// Return a new router with closures, vehicle dimensions or speeds applied, for reuse across
    /// calls. This router is not modified.
    #[pyo3(signature = (**changes))]
    fn with_changes(&self, py: Python<'_>, changes: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let mut keywords = Keywords::new(changes);
        let params = changes::take_params(&mut keywords)?.unwrap_or_default();
        keywords.reject_remaining()?;
        self.apply_step(py, &Step::Changes(params))?.prepare(py)
    }

    /// Return a new router with another `profile`, `metric` or both, and the same changes. This
    /// router is not modified.
    ///
    /// `profile` is a built-in name, the path of a TOML file, or a dict with the same schema. Its
    /// `base` must have the map's mode of travel. A rule that matches no road causes a warning.
    #[pyo3(signature = (profile = None, metric = None))]
    fn with_profile(
        &self,
        py: Python<'_>,
        profile: Option<Object<'_>>,
        metric: Option<Object<'_>>,
    ) -> PyResult<Self> {
        let arguments = [("profile", profile), ("metric", metric)].into_py_dict(py)?;
        let request = ProfileRequest::take(&mut Keywords::new(Some(&arguments)))?;
        self.apply_step(py, &Step::Profile(request.unwrap_or_default()))?.prepare(py)
    }

    /// Return the places, streets or coordinates that match `query`, best first, and preferably `near` a point.
    #[pyo3(signature = (query, *, near = None, **options))]
    fn search<'py>(
        &self,
        py: Python<'py>,
        query: &str,
        near: Option<&Object<'py>>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Vec<Object<'py>>> {
        self.start_query(py, options).search_places(query, near)
    }

    /// Return the tags of the way `way_id`, and its matching rules, access, speed and cost in each
    /// direction.
    #[pyo3(signature = (way_id, **options))]
    fn explain<'py>(
        &self,
        py: Python<'py>,
        way_id: i64,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        self.start_query(py, options).explain_way(way_id)
    }

    /// Return a router with the same changes and a rebuilt contraction hierarchy, for faster queries.
    fn contract(&self, py: Python<'_>) -> PyResult<Self> {
        self.apply_step(py, &Step::Contract)
    }

    /// Write the map, with its profile and changes, to a `.wayline` file.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        executor::run_interruptible(py, |cancel_flag| {
            self.inner.save(path, &BuildOptions::default().cancel(cancel_flag))
        })
        .map(drop)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (SourceFile, History))> {
        let file = self.file.clone().ok_or_else(|| {
            PyTypeError::new_err(
                "a router that was built in memory cannot be pickled; save it, and open that file",
            )
        })?;
        Ok((py.import("wayline._native")?.getattr("_restore")?, (file, self.history.clone())))
    }

    fn __repr__(&self) -> String {
        let info = self.inner.info();
        let origin =
            self.file.as_ref().map_or("in memory".into(), |file| file.path.display().to_string());
        let changes = if info.has_changes { ", with changes" } else { "" };
        format!(
            "<wayline.Router {origin}: {}, {} junctions{changes}>",
            info.profile, info.junctions
        )
    }
}

impl Router {
    pub fn open(py: Python<'_>, path: &Path, verify: bool, mmap: bool) -> PyResult<Self> {
        let options = OpenOptions::default().verify(verify).copy(!mmap);
        let inner =
            executor::run_interruptible(py, |_| wayline::Router::open_with(path, &options))?;
        let checksum = inner.checksum().expect("it was opened from a file");
        let file = SourceFile { path: std::path::absolute(path)?, checksum, verify, mmap };
        Ok(Self { inner, file: Some(file), history: Vec::new() })
    }

    fn from_memory(inner: wayline::Router) -> Self {
        Self { inner, file: None, history: Vec::new() }
    }

    fn start_query<'a, 'py>(
        &'a self,
        py: Python<'py>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> Query<'a, 'py> {
        Query { py, router: &self.inner, keywords: Keywords::new(options) }
    }

    /// Takes `progress`, and then the keywords of [`Query::apply_changes`].
    fn start_batch<'a, 'py>(
        &'a self,
        py: Python<'py>,
        mut keywords: Keywords<'py>,
    ) -> PyResult<Batch<'a, 'py>> {
        let progress = keywords.take_with("progress", |factory| Ok(factory.clone()))?;
        Ok(Batch {
            py,
            router: Query { py, router: &self.inner, keywords }.apply_changes()?,
            progress,
        })
    }

    /// Applies `step`, and appends it to the history.
    pub fn apply_step(&self, py: Python<'_>, step: &Step) -> PyResult<Self> {
        Ok(Self {
            inner: step.apply(py, &self.inner)?,
            file: self.file.clone(),
            history: [&self.history[..], &[step.encode()]].concat(),
        })
    }

    /// Does the work of a derived router's first query in the thread pool. A later `route` runs on
    /// the calling thread, where parallel work would deadlock after a fork.
    pub fn prepare(self, py: Python<'_>) -> PyResult<Self> {
        executor::run_until_signal(py, |interrupt| self.inner.prepare(interrupt))?;
        Ok(self)
    }
}

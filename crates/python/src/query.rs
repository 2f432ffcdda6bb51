//! The calls of `wayline.Router` that run a single query.

use std::borrow::Cow;

use pyo3::prelude::*;
use wayline::params::{
    DetailParams, DwellParams, IsochroneParams, LoopParams, PlaceParams, SnapParams, TripParams,
};
use wayline::{QueryError, Router, Stop};

use crate::errors::IntoPyErr;
use crate::history::Step;
use crate::keywords::Keywords;
use crate::points::{self, Points, resolve_nodes};
use crate::profile::ProfileRequest;
use crate::results::{self, Object};
use crate::{changes, executor, options};

/// A call on `router`, and those of its keywords that have not been taken yet.
pub struct Query<'a, 'py> {
    pub py: Python<'py>,
    pub router: &'a Router,
    pub keywords: Keywords<'py>,
}

impl<'a, 'py> Query<'a, 'py> {
    pub fn find_route(
        mut self,
        start: Object<'py>,
        end: Object<'py>,
        via: Option<&Object<'py>>,
        alternatives: usize,
    ) -> PyResult<Object<'py>> {
        let py = self.py;
        let details = options::take_detail_params(&mut self.keywords)?;
        let options = options::take_via_route_options(&mut self.keywords)?;
        let dwell: DwellParams = self.keywords.take_params()?;
        let router = self.apply_changes_with_details(&details)?;
        if let Cow::Owned(router) = &router {
            // See `Router::prepare`.
            executor::run_until_signal(py, |interrupt| router.prepare(interrupt))?;
        }
        let router = &*router;
        let mut stops = points::extract_stops([Ok(start), Ok(end)], resolve_nodes(router))?;
        if let Some(via) = via {
            let via = Points::new(via, resolve_nodes(router)).or_else(|error| {
                points::extract_stop(via).map(|stop| Points::Stops(vec![stop])).map_err(|_| error)
            })?;
            stops.splice(1..1, via.to_stops());
        }
        dwell.apply(&mut stops, &options).map_err(IntoPyErr::into_py_err)?;
        let routes = executor::run_inline(py, || match (alternatives, &stops[..]) {
            (0, _) => router.route_with(&stops, &options).map(|best| vec![best]),
            (_, &[from, to]) => router.alternatives(from, to, alternatives, &options),
            _ => Err(QueryError::BadRequest(
                "a route with via points has no alternatives; omit `via` or `alternatives`".into(),
            )),
        })?;
        let mut objects = results::collect_objects(
            routes.iter().map(|route| results::convert_route(py, router, route, &details)),
        )?;
        let best = objects.remove(0);
        if !objects.is_empty() {
            best.setattr("alternatives", objects)?;
        }
        Ok(best)
    }

    pub fn compute_isochrones(mut self, point: Object<'py>) -> PyResult<Object<'py>> {
        let py = self.py;
        let limits = self
            .keywords
            .take_params::<IsochroneParams>()?
            .to_options()
            .map_err(IntoPyErr::into_py_err)?;
        let options = options::take_route_options(&mut self.keywords)?;
        let router = &*self.apply_changes()?;
        let stop = points::extract_stops([Ok(point)], resolve_nodes(router))?[0];
        let (geojson, waypoint) = executor::run_interruptible(py, |cancel_flag| {
            router
                .isochrones_with(stop, &limits, &options.cancel(cancel_flag))
                .map(|isochrones| (isochrones.to_geojson(), isochrones.waypoint))
        })?;
        results::convert_isochrones(py, &waypoint, &geojson)
    }

    pub fn match_trace(mut self, trace: &Object<'py>) -> PyResult<Object<'py>> {
        let py = self.py;
        let details = options::take_detail_params(&mut self.keywords)?;
        let (trace, options) = options::extract_trace(trace, &mut self.keywords)?;
        let router = &*self.apply_changes_with_details(&details)?;
        let mut matched = executor::run_interruptible(py, |cancel_flag| {
            router.match_trace_with(&trace, &options.cancel(cancel_flag))
        })?;
        matched
            .matchings
            .iter_mut()
            .for_each(|matching| matching.route.pass_through(|_| details.has_steps()));
        results::convert_matched_trace(py, router, &matched, &details)
    }

    pub fn find_trip(mut self, stops: &Object<'py>) -> PyResult<Object<'py>> {
        let py = self.py;
        let details = options::take_detail_params(&mut self.keywords)?;
        let trip_options = self.keywords.take_params::<TripParams>()?.to_options();
        let options = options::take_via_route_options(&mut self.keywords)?;
        let dwell: DwellParams = self.keywords.take_params()?;
        let router = &*self.apply_changes_with_details(&details)?;
        let mut stops = Points::new(stops, resolve_nodes(router))?.to_stops();
        dwell.apply(&mut stops, &options).map_err(IntoPyErr::into_py_err)?;
        let trip = executor::run_interruptible(py, |cancel_flag| {
            router.trip_with(&stops, &trip_options, &options.cancel(cancel_flag))
        })?;
        results::convert_trip(py, router, &trip, &details)
    }

    pub fn find_loop(mut self, start: Object<'py>, distance: f64) -> PyResult<Object<'py>> {
        let py = self.py;
        let details = options::take_detail_params(&mut self.keywords)?;
        let mut params: LoopParams = self.keywords.take_params()?;
        params.distance = Some(distance);
        let loop_options = params.to_options().map_err(IntoPyErr::into_py_err)?;
        let options = options::take_route_options(&mut self.keywords)?;
        let router = &*self.apply_changes_with_details(&details)?;
        let start = points::extract_stops([Ok(start)], resolve_nodes(router))?[0];
        let route = executor::run_interruptible(py, |cancel_flag| {
            router.loop_route_with(start, &loop_options, &options.cancel(cancel_flag))
        })?;
        results::convert_route(py, router, &route, &details)
    }

    pub fn find_nearest(
        mut self,
        point: &Object<'py>,
        count: Option<usize>,
    ) -> PyResult<Object<'py>> {
        let py = self.py;
        let (stop, options) = (
            Stop::at(points::extract_position(point)?),
            self.keywords.take_params::<SnapParams>()?.to_options(),
        );
        let router = &*self.apply_changes()?;
        let waypoints =
            executor::run_inline(py, || router.nearest_with(stop, count.unwrap_or(1), &options))?;
        let mut objects = results::collect_objects(
            waypoints.iter().map(|waypoint| results::convert_waypoint(py, waypoint)),
        )?;
        if count.is_some() { objects.into_pyobject(py) } else { Ok(objects.swap_remove(0)) }
    }

    pub fn search_places(
        mut self,
        query: &str,
        near: Option<&Object<'py>>,
    ) -> PyResult<Vec<Object<'py>>> {
        let py = self.py;
        let near = near.map(points::extract_position).transpose()?;
        let options = self.keywords.take_params::<PlaceParams>()?.to_options(near);
        self.keywords.reject_remaining()?;
        let places = executor::run_inline(py, || self.router.search_with(query, &options))?;
        places.into_iter().map(|place| results::convert_place(py, place.into())).collect()
    }

    pub fn explain_way(self, way_id: i64) -> PyResult<Object<'py>> {
        let (py, router) = (self.py, &*self.apply_changes()?);
        let explanation = executor::run_interruptible(py, |_| router.explain(way_id))?;
        results::convert_explanation(py, explanation)
    }

    /// Returns the router for this call, with the profile and the changes in the keywords applied.
    /// Rejects any other keyword.
    pub fn apply_changes(mut self) -> PyResult<Cow<'a, Router>> {
        let steps = [
            ProfileRequest::take(&mut self.keywords)?.map(Step::Profile),
            changes::take_params(&mut self.keywords)?.map(Step::Changes),
        ];
        self.keywords.reject_remaining()?;
        steps.iter().flatten().try_fold(Cow::Borrowed(self.router), |router, step| {
            step.apply(self.py, &router).map(Cow::Owned)
        })
    }

    /// Like [`Self::apply_changes`], and checks that the router has the keys of `details`.
    fn apply_changes_with_details(self, details: &DetailParams) -> PyResult<Cow<'a, Router>> {
        let router = self.apply_changes()?;
        router.check_detail_keys(&details.details).map_err(IntoPyErr::into_py_err)?;
        Ok(router)
    }
}

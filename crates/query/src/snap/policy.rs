//! The endpoint policy: which snapped points the stops of a request use.
//!
//! It serves routes, summaries, alternatives, matrices, trips and isochrones. Map matching has no stops: it
//! chooses among many candidates for each trace point.
//!
//! A stop has a *primary* point, and at most one *fallback* point: the same road without the heading, a
//! nearby road if the primary one is disconnected, or on request the last junction before a vehicle limit.
//! A pair of stops is routed between its primary points.
//! Only if that has no route, it is routed between its fallback points.

use rayon::prelude::*;
use smallvec::SmallVec;
use wayline_graph::{Direction, Interrupt, Map, inherit_corruption_handler};

use super::endpoint::Endpoint;
use super::limits::find_blocking_limit;
use super::point::SnappedPoint;
use super::position::DirectedEdgePosition;
use super::snapper::Snapper;
use crate::metrics::RouteMetrics;
use crate::{QueryError, Role, RouteOptions, Stop};

/// A stop and its primary point.
pub type SnappedStop = (Stop, SnappedPoint);

/// The points of a route, of which there are usually two.
pub type SnappedPoints = SmallVec<[SnappedPoint; 2]>;

#[derive(Clone, Copy)]
pub struct EndpointPolicy<'a> {
    snapper: Snapper<'a>,
    /// The vehicle's heading in degrees, which applies wherever a route starts.
    heading: Option<f64>,
}

impl<'a> EndpointPolicy<'a> {
    pub fn new(map: &'a Map<'a>, options: &RouteOptions) -> Result<Self, QueryError> {
        Ok(Self { snapper: Snapper::new(map, &options.snapping)?, heading: options.heading })
    }

    /// For one route: calls `search` with the points of `stops`. Whenever that reports a leg without a
    /// route, moves the leg's ends to their fallback points and calls it again.
    #[inline]
    pub fn search_with_fallback<T>(
        &self,
        stops: &[Stop],
        interrupt: &Interrupt,
        mut search: impl FnMut(&[SnappedPoint]) -> Result<T, QueryError>,
    ) -> Result<(SnappedPoints, T), QueryError> {
        let mut points = SnappedPoints::with_capacity(stops.len());
        for (index, stop) in stops.iter().enumerate() {
            interrupt.check()?;
            points.push(self.snapper.snap_with_heading(
                index,
                stop,
                self.heading.filter(|_| index == 0),
            )?);
        }
        // Each stop moves at most once as a start and once as an end, so this loop ends.
        let mut moves = Vec::new();
        loop {
            let leg = match search(&points) {
                Err(QueryError::NoRoute { leg }) => leg,
                result => return Ok((points, result?)),
            };
            let mut has_moved = false;
            for (index, side) in [(leg, Direction::Forward), (leg + 1, Direction::Backward)] {
                if !moves.contains(&(index, side))
                    && let Some(fallback) =
                        self.snapper.find_fallback(&points[index], &stops[index], side)
                {
                    moves.push((index, side));
                    (points[index], has_moved) = (fallback, true);
                }
            }
            if !has_moved {
                let ends = [(leg + 1, Direction::Backward), (leg, Direction::Forward)];
                let limit_error = ends
                    .into_iter()
                    .find_map(|(index, side)| self.find_limit_error(index, &points[index], side));
                return Err(limit_error.unwrap_or(QueryError::NoRoute { leg }));
            }
        }
    }

    fn find_limit_error(
        &self,
        index: usize,
        point: &SnappedPoint,
        side: Direction,
    ) -> Option<QueryError> {
        let limit = find_blocking_limit(self.snapper.map, point, side)?.limit;
        Some(QueryError::VehicleLimit { index, limit })
    }

    /// For a one-to-all search from `stop`, or to it if `side` is `Backward`: returns its primary
    /// point, and its fallback point unless `has_route` finds that the two are connected.
    pub fn snap_origin(
        &self,
        stop: &Stop,
        side: Direction,
        has_route: impl FnOnce([SnappedPoint; 2]) -> Result<bool, QueryError>,
    ) -> Result<(SnappedPoint, Option<SnappedPoint>), QueryError> {
        let is_source = side == Direction::Forward;
        let primary =
            self.snapper.snap_with_heading(0, stop, self.heading.filter(|_| is_source))?;
        let Some(fallback) = self.snapper.find_fallback(&primary, stop, side) else {
            let network = &self.snapper.map.network;
            let is_closed = DirectedEdgePosition::list_open(network, &primary, side).is_empty();
            let limit_error = is_closed.then(|| self.find_limit_error(0, &primary, side));
            return limit_error.flatten().map_or(Ok((primary, None)), Err);
        };
        let ends = if is_source { [primary, fallback] } else { [fallback, primary] };
        Ok((primary, (!has_route(ends)?).then_some(fallback)))
    }

    /// For a matrix: the primary points of its sources and of its targets, snapped on all cores. The
    /// error is that of the first invalid stop.
    pub fn snap_sources_and_targets(
        &self,
        sources: &[Stop],
        targets: &[Stop],
        interrupt: &Interrupt,
    ) -> Result<[Vec<SnappedStop>; 2], QueryError> {
        let snap_all = |role, stops: &[Stop], heading| {
            let snapper = self.snapper.with_role(role);
            let snap_stop = |(index, stop): (usize, &Stop)| {
                interrupt.check()?;
                Ok((*stop, snapper.snap_with_heading(index, stop, heading)?))
            };
            let results: Vec<_> = stops
                .par_iter()
                .with_min_len(64)
                .enumerate()
                .map(inherit_corruption_handler(snap_stop))
                .collect();
            results.into_iter().collect::<Result<Vec<_>, QueryError>>()
        };
        let snapped_sources = snap_all(Role::Source, sources, self.heading)?;
        let snapped_targets = if sources == targets && self.heading.is_none() {
            snapped_sources.clone()
        } else {
            snap_all(Role::Target, targets, None)?
        };
        Ok([snapped_sources, snapped_targets])
    }

    /// The primary and fallback endpoints of `stops`, which are sources if `side` is `Forward`.
    pub fn create_endpoint_set(&self, stops: &[SnappedStop], side: Direction) -> EndpointSet {
        let mut points = Vec::from_iter(stops.iter().map(|&(_, point)| point));
        let add_fallback = |(index, (stop, point)): (usize, &SnappedStop)| {
            let fallback = self.snapper.find_fallback(point, stop, side);
            points.extend(fallback);
            if fallback.is_some() { points.len() - 1 } else { index }
        };
        let fallback_indices = stops.iter().enumerate().map(add_fallback).collect();
        let network = &self.snapper.map.network;
        let to_endpoint = inherit_corruption_handler(|&point| Endpoint::new(network, point, side));
        let endpoints = points.par_iter().with_min_len(256).map(to_endpoint).collect();
        EndpointSet { endpoints, fallback_indices }
    }
}

/// The endpoints of the rows, or of the columns, of a matrix.
pub struct EndpointSet {
    /// The primary endpoint of each stop, followed by all fallback endpoints.
    pub endpoints: Vec<Endpoint>,
    /// For each stop, the index of its fallback endpoint, or of its primary one if it has none.
    pub fallback_indices: Vec<usize>,
}

impl EndpointSet {
    pub fn get_stop_count(&self) -> usize {
        self.fallback_indices.len()
    }

    /// Fills `cells`, one for each pair of stops, from `metrics`, one for each pair of endpoints. Both
    /// are in row-major order, and `self` holds the rows.
    pub fn select_cells(
        &self,
        columns: &Self,
        metrics: &[RouteMetrics],
        cells: &mut [RouteMetrics],
    ) {
        let column_count = columns.endpoints.len();
        for (row, cells) in cells.chunks_mut(columns.get_stop_count()).enumerate() {
            let primary_row = &metrics[row * column_count..];
            let fallback_row = &metrics[self.fallback_indices[row] * column_count..];
            let columns = primary_row.iter().zip(&columns.fallback_indices);
            for (cell, (primary, &fallback_column)) in cells.iter_mut().zip(columns) {
                *cell = if primary.is_route() { *primary } else { fallback_row[fallback_column] };
            }
        }
    }
}

//! Snaps the stops of a request to the network: usually, but not always, to the nearest road.

use std::cmp::Reverse;

use wayline_graph::{Coord, Direction, EdgeId, LonLat, Map};

use super::limits::find_blocking_limit;
use super::nearest_neighbor::NearestNeighborSearch;
use super::point::SnappedPoint;
use super::position::DirectedEdgePosition;
use super::preference::is_street;
use super::reachability;
use super::sphere::{QueryPoint, SquaredChord};
use crate::error::{MAX_CLOSURE_FALLBACK_M, MAX_REPORTED_DISTANCE_M};
use crate::stop::Node;
use crate::{PointError, QueryError, Role, SnapOptions, Stop, changes};

/// The maximum snapping distance, beyond that of the nearest road, for one outside a small component.
pub const MAX_EXTRA_DISTANCE_M: f64 = 500.0;
/// The number of nearest edges that are fallback candidates for an endpoint on a closed road.
const FALLBACK_CANDIDATE_COUNT: usize = 32;
/// A start with a heading snaps to one of this many nearest edges, if that edge is at most
/// [`MAX_HEADING_EXTRA_DISTANCE_M`] further than the nearest, and its bearing is within
/// [`HEADING_TOLERANCE_DEGREES`] of the heading.
const HEADING_CANDIDATE_COUNT: usize = 8;
const MAX_HEADING_EXTRA_DISTANCE_M: f64 = 25.0;
const HEADING_TOLERANCE_DEGREES: f64 = 45.0;

/// Snaps the points of one request.
#[derive(Clone, Copy)]
pub struct Snapper<'a> {
    pub map: &'a Map<'a>,
    pub(super) options: SnapOptions,
    role: Role,
}

impl<'a> Snapper<'a> {
    pub fn new(map: &'a Map<'a>, options: &SnapOptions) -> Result<Self, QueryError> {
        match options.max_distance_m {
            0.0.. => Ok(Self { map, options: *options, role: Role::Point }),
            limit => Err(QueryError::BadRequest(format!(
                "the snapping limit max_distance_m is {limit}; expected 0 or more metres"
            ))),
        }
    }

    /// Returns a copy whose errors name the list `role`.
    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Returns the `count` nearest points to `stop` on edges that are neither closed nor avoided.
    pub fn find_nearest(&self, stop: &Stop, count: usize) -> Result<Vec<SnappedPoint>, QueryError> {
        self.validate_stop(0, stop)?;
        let network = &self.map.network;
        let is_usable = |edge| network.is_open(edge) && !network.overlay.avoided.contains(edge);
        let may_have_closed_edges =
            !network.overlay.changed.is_empty() || network.weights.has_limits;
        let edge_filter = |edge: EdgeId| {
            !may_have_closed_edges
                || Direction::BOTH.into_iter().any(|direction| is_usable(edge.directed(direction)))
        };
        let points = Vec::from_iter(self.find_nearest_points(
            stop,
            stop.position,
            count,
            self.get_limit_m(stop),
            edge_filter,
        ));
        if points.is_empty() { Err(self.diagnose_failure(0, stop)) } else { Ok(points) }
    }

    /// Snaps `stop` as an endpoint of a route. `index` is its index in the request, for errors.
    pub fn snap_point(&self, index: usize, stop: &Stop) -> Result<SnappedPoint, QueryError> {
        self.validate_stop(index, stop)?;
        let (network, position) = (&self.map.network, stop.position);
        let point = match stop.node {
            Some(node) => SnappedPoint::from_node(network, node),
            None => self
                .snap_to_preferred_road(stop)
                .ok_or_else(|| self.diagnose_failure(index, stop))?,
        };

        let create_error = |cause| QueryError::Point { role: self.role, index, position, cause };
        if changes::is_in_avoided_area(&network.overlay, position) {
            return Err(create_error(PointError::InAvoidedArea));
        }
        if stop.node.is_some() || point.iter_edges(network).any(|edge| self.is_open(edge)) {
            return Ok(point);
        }
        let way_id = network.roads.get_way(point.edge).osm_id;
        let is_closure =
            |direction| network.overlay.closed.contains(point.edge.directed(direction));
        match self.find_fallback_candidates(point.position, point.edge, stop, 1).next() {
            Some(open_point) => {
                Ok(SnappedPoint { closed_position: Some(point.position), ..open_point })
            }
            None if Direction::BOTH.into_iter().any(is_closure) => {
                Err(create_error(PointError::OnClosedRoad { way_id }))
            }
            // Only this vehicle has no route there, and its error will name the limit.
            None => Ok(point),
        }
    }

    /// Like [`Self::snap_point`], but prefers a nearby edge that matches `heading`, in degrees.
    pub(super) fn snap_with_heading(
        &self,
        index: usize,
        stop: &Stop,
        heading: Option<f64>,
    ) -> Result<SnappedPoint, QueryError> {
        let (network, nearest) = (&self.map.network, self.snap_point(index, stop)?);
        let Some(degrees) = heading.filter(|_| stop.node.is_none()) else {
            return Ok(SnappedPoint { heading, ..nearest });
        };
        let matches_heading = |point: &SnappedPoint| {
            let edge_positions =
                DirectedEdgePosition::list_open(network, point, Direction::Forward);
            edge_positions.iter().any(|edge_position| {
                edge_position.compute_heading_difference(network, point, degrees)
                    <= HEADING_TOLERANCE_DEGREES
            })
        };
        let limit_m = self.get_limit_m(stop).min(nearest.distance_m + MAX_HEADING_EXTRA_DISTANCE_M);
        let candidates = self.find_nearest_points(
            stop,
            stop.position,
            HEADING_CANDIDATE_COUNT,
            limit_m,
            |edge| self.is_snappable(edge),
        );
        let candidates = candidates.map(|point| SnappedPoint { moved: nearest.moved, ..point });
        // A nearer candidate is on a road that was not preferred, such as a motorway.
        let matches = [nearest].into_iter().chain(candidates).filter(matches_heading);
        let best = matches.min_by(|left, right| left.distance_m.total_cmp(&right.distance_m));
        Ok(SnappedPoint { heading, ..best.unwrap_or(nearest) })
    }

    /// Returns the point to use when no route leaves `point` (`side` is `Forward`) or reaches it
    /// (`Backward`). The fallback has no heading, and is on another road if that of `point` is
    /// disconnected.
    pub(super) fn find_fallback(
        &self,
        point: &SnappedPoint,
        stop: &Stop,
        side: Direction,
    ) -> Option<SnappedPoint> {
        if point.heading.is_some() {
            let without_heading = self.snap_point(0, stop).ok()?;
            return self.find_fallback(&without_heading, stop, side).or(Some(without_heading));
        }
        self.find_point_before_limit(point, stop, side).or_else(|| {
            let connected = self.find_connected_point(point, stop, side)?;
            self.find_point_before_limit(&connected, stop, side).or(Some(connected))
        })
    }

    /// With `options.stop_at_limits`, returns the last junction before a limit that cuts `point` off.
    fn find_point_before_limit(
        &self,
        point: &SnappedPoint,
        stop: &Stop,
        side: Direction,
    ) -> Option<SnappedPoint> {
        let blocking_limit =
            self.options.stop_at_limits.then(|| find_blocking_limit(self.map, point, side))??;
        let point = SnappedPoint::from_node(
            &self.map.network,
            Node::Junction(blocking_limit.last_junction),
        );
        let distance_m = stop.position.distance_m(point.position.to_degrees());
        let is_within_limit = distance_m <= self.get_limit_m(stop);
        is_within_limit.then_some(SnappedPoint { distance_m, moved: true, ..point })
    }

    /// Returns a point on a nearby road, if that of `point` is disconnected.
    fn find_connected_point(
        &self,
        point: &SnappedPoint,
        stop: &Stop,
        side: Direction,
    ) -> Option<SnappedPoint> {
        let network = &self.map.network;
        if let Some(closed_position) = point.closed_position {
            // The closure may have disconnected the nearest open road. `small_component_edges` does not
            // show that, because it is computed without closures.
            let with_reachability =
                |point| (reachability::count_reachable_vertices(network, &point, side), point);
            let (current_count, _) = with_reachability(*point);
            let candidates = (current_count < reachability::MIN_REACHABILITY).then(|| {
                self.find_fallback_candidates(
                    closed_position,
                    point.edge,
                    stop,
                    FALLBACK_CANDIDATE_COUNT,
                )
                .map(with_reachability)
            })?;
            return candidates
                .filter(|&(reachable_count, _)| reachable_count > current_count)
                .min_by_key(|&(reachable_count, _)| Reverse(reachable_count))
                .map(|(_, point)| point);
        }
        let small_component_edges = self.map.get_small_component_edges();
        let is_connected = |edge| !small_component_edges.contains(edge);
        let may_move = !point.moved && stop.node.is_none() && !is_connected(point.edge);
        may_move.then(|| self.move_point(point, stop, MAX_EXTRA_DISTANCE_M, is_connected))?
    }

    /// Returns the best point on an open road that passes `edge_filter`, at most `extra_distance_m`
    /// further from `stop` than `point`.
    pub fn move_point(
        &self,
        point: &SnappedPoint,
        stop: &Stop,
        extra_distance_m: f64,
        edge_filter: impl Fn(EdgeId) -> bool,
    ) -> Option<SnappedPoint> {
        let edge_filter = |edge| edge_filter(edge) && self.is_snappable(edge);
        let replacement = self.find_replacement(point, stop, extra_distance_m, edge_filter)?;
        Some(SnappedPoint { moved: true, ..self.prefer_street(replacement, stop, edge_filter) })
    }

    /// Yields up to `count` open points nearest to `closed_position`, where `stop` snapped to a closed
    /// road. If `current_edge` is a street, so are they.
    fn find_fallback_candidates(
        &self,
        closed_position: Coord,
        current_edge: EdgeId,
        stop: &Stop,
        count: usize,
    ) -> impl Iterator<Item = SnappedPoint> {
        let is_on_street = |edge| is_street(self.get_attributes(edge));
        let needs_street = self.options.prefer_streets && is_on_street(current_edge);
        let points = self.find_nearest_points(
            stop,
            closed_position.to_degrees(),
            count,
            MAX_CLOSURE_FALLBACK_M,
            move |edge| self.is_snappable(edge) && (!needs_street || is_on_street(edge)),
        );
        let limit_m = self.get_limit_m(stop);
        points
            .map(move |open_point| SnappedPoint {
                distance_m: stop.position.distance_m(open_point.position.to_degrees()),
                moved: true,
                ..open_point
            })
            .filter(move |point| point.distance_m <= limit_m)
    }

    /// Checks that the constraints of `stop` are in range, and that its node belongs to this map.
    fn validate_stop(&self, index: usize, stop: &Stop) -> Result<(), QueryError> {
        let format_message = |cause| format!("{} {} has {cause}", self.role.name(), index + 1);
        let matches_stop = |position: LonLat| {
            position == stop.position || position.lon.is_nan() && stop.position.lon.is_nan()
        };
        let is_foreign = stop
            .node
            .is_some_and(|node| !node.get_position(&self.map.network).is_some_and(matches_stop));
        let foreign_node_error =
            is_foreign.then(|| "a node of another map; look up the node in this router".into());
        stop.find_invalid_constraint()
            .or(foreign_node_error)
            .map(format_message)
            .map_or(Ok(()), |message| Err(QueryError::BadRequest(message)))
    }

    pub(super) fn get_limit_m(&self, stop: &Stop) -> f64 {
        stop.max_distance_m.unwrap_or(self.options.max_distance_m)
    }

    fn is_snappable(&self, edge: EdgeId) -> bool {
        self.passes_ferry_filter(edge) && self.is_open(edge)
    }

    fn is_open(&self, edge: EdgeId) -> bool {
        Direction::BOTH
            .into_iter()
            .any(|direction| self.map.network.is_open(edge.directed(direction)))
    }

    /// Returns the nearest point that passes `edge_filter`, at most `extra_distance_m` further than
    /// `point`.
    pub(super) fn find_replacement(
        &self,
        point: &SnappedPoint,
        stop: &Stop,
        extra_distance_m: f64,
        edge_filter: impl Fn(EdgeId) -> bool,
    ) -> Option<SnappedPoint> {
        let limit_m = self.get_limit_m(stop).min(point.distance_m + extra_distance_m);
        self.find_nearest_point(stop, limit_m, edge_filter)
    }

    pub(super) fn find_nearest_point(
        &self,
        stop: &Stop,
        limit_m: f64,
        edge_filter: impl Fn(EdgeId) -> bool,
    ) -> Option<SnappedPoint> {
        self.find_nearest_points(stop, stop.position, 1, limit_m, edge_filter).next()
    }

    /// Yields up to `count` points within `limit_m` of `centre`, nearest first, that satisfy the
    /// constraints of `stop` and are on edges that pass `edge_filter`.
    pub fn find_nearest_points(
        &self,
        stop: &Stop,
        centre: LonLat,
        count: usize,
        limit_m: f64,
        edge_filter: impl Fn(EdgeId) -> bool,
    ) -> impl Iterator<Item = SnappedPoint> {
        let (map, query_point, snap) = (self.map, QueryPoint::new(centre), self.options.snap);
        let stop = Stop { approach: stop.approach.or(self.options.approach), ..*stop };
        // Coordinates have a resolution of 1 cm, so a point on a road may be that far from its stored
        // shape.
        let limit = SquaredChord::from_metres(limit_m + 0.01);
        let search = NearestNeighborSearch {
            map,
            stop: &stop,
            query_point: &query_point,
            snap,
            count,
            limit,
            edge_filter,
        };
        let is_searchable = centre.is_valid() && map.network.metadata.bbox.is_some();
        let hits = if is_searchable { search.find_hits() } else { Default::default() };
        hits.into_iter().map(move |hit| {
            let directions = stop.get_allowed_directions(&map.network, hit.edge, hit.segment);
            SnappedPoint::new(&map.network.roads, &query_point, &hit)
                .with_allowed_directions(directions)
        })
    }

    /// Returns the error that explains why `stop` cannot be snapped.
    fn diagnose_failure(&self, index: usize, stop: &Stop) -> QueryError {
        let (position, limit_m) = (stop.position, self.get_limit_m(stop));
        let swapped = LonLat::new(position.lat, position.lon);
        let find_within = |position, limit_m| {
            self.find_nearest_point(&Stop::at(position), limit_m, |edge| {
                self.passes_ferry_filter(edge)
            })
        };
        let cause = match find_within(position, limit_m.max(MAX_REPORTED_DISTANCE_M)) {
            _ if self.map.network.metadata.bbox.is_none() => PointError::NoCoordinates,
            _ if !position.is_valid() && find_within(swapped, limit_m).is_none() => {
                PointError::Invalid
            }
            Some(point) if point.distance_m <= limit_m && stop.bearing.is_some() => {
                PointError::OffCourse
            }
            Some(point) if point.distance_m <= limit_m => PointError::OnClosedRoad {
                way_id: self.map.network.roads.get_way(point.edge).osm_id,
            },
            _ if find_within(swapped, limit_m).is_some() => PointError::Swapped,
            point => PointError::OffMap {
                distance_m: point.map_or(f64::INFINITY, |point| point.distance_m),
                limit_m,
            },
        };
        QueryError::Point { role: self.role, index, position, cause }
    }
}

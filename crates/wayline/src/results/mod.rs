//! Results as self-contained, serializable data: the source of the command line's JSON and of
//! Python's result classes.
//!
//! A distance or duration that the map cannot provide is NaN, and is omitted when serialized.
//! Positions are `[lon, lat]`.

mod place;
mod step;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

pub use self::place::Place;
pub use self::step::{Banner, Lane, Step, VoiceInstruction};
use crate::params::DetailParams;
use crate::{ChangeCounts, LonLat, QueryError, Router, Source, Value, Vehicle, matching, trip};

/// The serializable form of [`crate::Info`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Info {
    /// The kind of input that the map was built from.
    pub source: String,
    /// The name of the profile.
    pub profile: String,
    /// The profile's mode of travel.
    pub mode: String,
    /// The metric that routes minimise.
    pub metric: String,
    /// The driving side.
    pub driving_side: String,
    /// The number of junctions.
    pub junctions: usize,
    /// The number of edges.
    pub edges: usize,
    /// The number of ways, lines or rows.
    pub ways: usize,
    /// The west, south, east and north bounds in degrees, if the map has coordinates.
    pub bbox: Option<[f64; 4]>,
    /// Whether changes apply to the map.
    pub has_changes: bool,
    /// The amounts of those changes.
    pub changes: ChangeCounts,
    /// The vehicle of the profile and the changes.
    pub vehicle: Vehicle,
    /// The number of rules in the profile.
    pub rule_count: usize,
    /// The time of the input data in RFC 3339, if the input states it.
    pub timestamp: Option<String>,
    /// Whether the map has a hierarchy of either kind.
    pub has_hierarchy: bool,
    /// `ch` or `cch`, if it has one.
    pub index: Option<String>,
    /// Whether the map was built with elevations.
    pub has_elevation: bool,
    /// The version of the file format.
    pub format_version: u32,
}

impl From<&crate::Info> for Info {
    fn from(info: &crate::Info) -> Self {
        Self {
            source: info.source.name().into(),
            profile: info.profile.clone(),
            mode: info.mode.name().into(),
            metric: info.metric.name().into(),
            driving_side: info.driving_side.name().into(),
            junctions: info.junctions,
            edges: info.edges,
            ways: info.ways,
            bbox: info.has_coordinates().then_some(info.bbox),
            has_changes: info.has_changes,
            changes: info.changes,
            vehicle: info.vehicle,
            rule_count: info.rule_count,
            timestamp: info.timestamp.clone(),
            has_hierarchy: info.has_hierarchy,
            index: info.index.map(|kind| kind.name().into()),
            has_elevation: info.has_elevation,
            format_version: info.format_version,
        }
    }
}

/// The identifier of a node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum NodeId {
    /// A numeric id, such as an OSM node's.
    Number(i64),
    /// A name in an edge list.
    Name(String),
}

/// The serializable form of [`crate::Waypoint`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// The snapped position, if the map has coordinates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<[f64; 2]>,
    /// The distance in metres from the input point.
    #[serde(default = "get_nan", skip_serializing_if = "is_nan")]
    pub snap_distance_m: f64,
    /// Whether the waypoint was moved off a road that is closed or disconnected.
    pub moved: bool,
    /// The name of the node or road.
    pub name: String,
    /// The id of the way.
    pub way_id: i64,
    /// The node, if the waypoint is at a junction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_id: Option<NodeId>,
}

impl From<&crate::Waypoint> for Waypoint {
    fn from(waypoint: &crate::Waypoint) -> Self {
        let node_name = waypoint.node_name.clone().map(NodeId::Name);
        Self {
            location: waypoint.location.is_valid().then(|| to_array(&waypoint.location)),
            snap_distance_m: waypoint.snap_distance_m,
            moved: waypoint.moved,
            name: waypoint.label().into(),
            way_id: waypoint.way_id,
            node_id: node_name.or(waypoint.node_id.map(NodeId::Number)),
        }
    }
}

/// The serializable form of [`crate::Leg`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Leg {
    /// The distance in metres.
    #[serde(default = "get_nan", skip_serializing_if = "is_nan")]
    pub distance_m: f64,
    /// The duration in seconds.
    #[serde(default = "get_nan", skip_serializing_if = "is_nan")]
    pub duration_s: f64,
    /// The cost, in the map's metric.
    pub cost: f64,
    /// The local time at the start in RFC 3339, if the request has a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub departure_time: Option<String>,
    /// The local time at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrival_time: Option<String>,
    /// The directions, if [`DetailParams::has_steps`] is true.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<Step>>,
}

/// A GeoJSON line string.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(tag = "type")]
pub struct LineString {
    /// The positions.
    pub coordinates: Vec<[f64; 2]>,
}

/// The serializable form of a [`Value`] that is present.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum DetailValue {
    /// A derived number. A whole number is serialized as an integer.
    #[serde(serialize_with = "serialize_number")]
    Number(f64),
    /// The value of a tag, or a derived name.
    Text(String),
}

/// For each key, the first index, the last index and the value of each part of a route's geometry.
pub type Details = BTreeMap<String, Vec<(usize, usize, Option<DetailValue>)>>;

/// Returns the details of `route` for `keys`, or `None` if there are no keys.
pub fn collect_details(
    router: &Router,
    route: &crate::Route,
    keys: &[String],
) -> Result<Option<Details>, QueryError> {
    router.check_detail_keys(keys)?;
    let convert = |crate::Detail { first_index, last_index, value }| match value {
        Value::Absent => (first_index, last_index, None),
        Value::Text(text) => (first_index, last_index, Some(DetailValue::Text(text))),
        Value::Number(number) => (first_index, last_index, Some(DetailValue::Number(number))),
    };
    let collect_key = |key: &String| {
        Ok((key.trim().into(), router.details(route, key)?.into_iter().map(convert).collect()))
    };
    (!keys.is_empty()).then(|| keys.iter().map(collect_key).collect()).transpose()
}

/// The elevations of a route, in metres. An unknown value is serialized as null.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Elevation {
    /// The total rise.
    pub ascent_m: Option<f64>,
    /// The total fall.
    pub descent_m: Option<f64>,
    /// The elevation at each position.
    pub elevations_m: Vec<Option<f64>>,
}

impl Elevation {
    /// Returns `None` if the map of `route` has no elevations.
    pub fn from_route(route: &crate::Route) -> Option<Self> {
        let crate::Route { ascent_m, descent_m, ref elevations_m, .. } = *route;
        (!elevations_m.is_empty()).then(|| Self {
            ascent_m,
            descent_m,
            elevations_m: elevations_m.clone(),
        })
    }
}

/// The serializable form of [`crate::Route`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// The distance in metres.
    #[serde(default = "get_nan", skip_serializing_if = "is_nan")]
    pub distance_m: f64,
    /// The duration in seconds.
    #[serde(default = "get_nan", skip_serializing_if = "is_nan")]
    pub duration_s: f64,
    /// The cost, in the map's metric.
    pub cost: f64,
    /// The local time at the start in RFC 3339, if the request has a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub departure_time: Option<String>,
    /// The local time at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrival_time: Option<String>,
    /// The names of the nodes along the route, on an edge list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<String>>,
    /// The geometry, if the map has coordinates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub geometry: Option<LineString>,
    /// The ascent, the descent and the elevations, if the map has those.
    #[serde(flatten)]
    pub elevation: Option<Elevation>,
    /// The snapped points, in order.
    pub waypoints: Vec<Waypoint>,
    /// The parts between waypoints.
    pub legs: Vec<Leg>,
    /// The ids of the ways or rows along the route.
    pub way_ids: Vec<i64>,
    /// The values of the keys in [`DetailParams::details`], if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Details>,
    /// The name of the search algorithm.
    pub algorithm: String,
    /// The number of vertices that the search settled.
    pub settled: usize,
    /// Whether the route is guaranteed to have the least cost.
    pub optimal: bool,
}

impl Route {
    /// Converts a `route` that `router` returned, and adds the requested `details`.
    pub fn new(
        router: &Router,
        route: &crate::Route,
        details: &DetailParams,
    ) -> Result<Self, QueryError> {
        let step_options = details.to_step_options()?;
        let steps =
            if details.has_steps() { router.steps_with(route, &step_options)? } else { Vec::new() };
        let nodes =
            (router.source() == Source::Edges).then(|| router.node_names(route)).transpose()?;
        let legs = route.legs.iter().enumerate().map(|(index, leg)| Leg {
            distance_m: leg.distance_m,
            duration_s: leg.duration_s,
            cost: leg.cost,
            departure_time: leg.departure_time.map(|time| time.to_string()),
            arrival_time: leg.arrival_time.map(|time| time.to_string()),
            steps: steps
                .get(index)
                .map(|steps| steps.iter().map(|step| Step::new(step, route)).collect()),
        });
        Ok(Self {
            distance_m: route.distance_m,
            duration_s: route.duration_s,
            cost: route.cost,
            departure_time: route.departure_time.map(|time| time.to_string()),
            arrival_time: route.arrival_time.map(|time| time.to_string()),
            nodes: nodes.map(|names| names.into_iter().map(Into::into).collect()),
            geometry: route.geometry[0]
                .is_valid()
                .then(|| LineString { coordinates: route.geometry.iter().map(to_array).collect() }),
            elevation: Elevation::from_route(route),
            waypoints: route.waypoints.iter().map(Waypoint::from).collect(),
            legs: legs.collect(),
            way_ids: route.way_ids(),
            details: collect_details(router, route, &details.details)?,
            algorithm: route.algorithm.name().into(),
            settled: route.settled,
            optimal: route.optimal,
        })
    }
}

/// The serializable form of [`trip::Trip`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trip {
    /// The index of each stop, in visiting order.
    pub order: Vec<usize>,
    /// The indices of the stops that were skipped as unreachable.
    pub skipped: Vec<usize>,
    /// The route through the stops.
    pub route: Route,
    /// Whether the order is proven to have the least cost.
    pub optimal: bool,
}

impl Trip {
    /// Converts a `trip` that `router` returned, and adds the requested `details`.
    pub fn new(
        router: &Router,
        trip: &trip::Trip,
        details: &DetailParams,
    ) -> Result<Self, QueryError> {
        let route = Route::new(router, &trip.route, details)?;
        Ok(Self {
            order: trip.order.clone(),
            skipped: trip.skipped.clone(),
            route,
            optimal: trip.optimal,
        })
    }
}

/// The serializable form of [`matching::Matching`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Matching {
    /// The travelled route.
    pub route: Route,
    /// How well the route fits its points, from 0 to 1.
    pub confidence: f64,
}

/// The serializable form of [`matching::MatchedPoint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchedPoint {
    /// The index in [`MatchedTrace::matchings`].
    pub matching: usize,
    /// The index in the waypoints of that matching's route.
    pub waypoint: usize,
    /// The number of other edges that were nearly as likely.
    pub rivals: usize,
}

impl From<matching::MatchedPoint> for MatchedPoint {
    fn from(point: matching::MatchedPoint) -> Self {
        Self { matching: point.matching, waypoint: point.waypoint, rivals: point.rivals }
    }
}

/// The serializable form of [`matching::MatchedTrace`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchedTrace {
    /// The contiguous matched parts, in trace order.
    pub matchings: Vec<Matching>,
    /// One entry per trace point, which is `None` if the point is unmatched.
    pub points: Vec<Option<MatchedPoint>>,
}

impl MatchedTrace {
    /// Converts a `trace` that `router` matched, and adds the requested `details`.
    pub fn new(
        router: &Router,
        trace: &matching::MatchedTrace,
        details: &DetailParams,
    ) -> Result<Self, QueryError> {
        let matchings = trace.matchings.iter().map(|matching| {
            let route = Route::new(router, &matching.route, details)?;
            Ok(Matching { route, confidence: matching.confidence })
        });
        Ok(Self {
            matchings: matchings.collect::<Result<_, QueryError>>()?,
            points: trace.points.iter().map(|point| point.map(MatchedPoint::from)).collect(),
        })
    }
}

fn to_array(position: &LonLat) -> [f64; 2] {
    [position.lon, position.lat]
}

fn serialize_number<S: Serializer>(&number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    match number as i64 {
        integer if integer as f64 == number => serializer.serialize_i64(integer),
        _ => serializer.serialize_f64(number),
    }
}

fn get_nan() -> f64 {
    f64::NAN
}

fn is_nan(value: &f64) -> bool {
    value.is_nan()
}

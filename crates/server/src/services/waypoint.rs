//! The waypoint object, which every service returns.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use wayline::{LonLat, Waypoint};

use super::json::{round, to_json_position};
use crate::request::{Request, Service};

#[derive(Clone, Copy)]
enum Key {
    Hint,
    Location,
    Name,
    Distance,
    Nodes,
    WaypointIndex,
    TripsIndex,
    MatchingsIndex,
    AlternativesCount,
}

/// The keys of a waypoint in OSRM's order, since R's `osrm` package reads them by index.
#[rustfmt::skip]
fn get_key_order(request: &Request) -> &'static [Key] {
    use Key::*;
    match (request.service, !request.omits_hints) {
        (Service::Nearest, true) => &[Nodes, Hint, Location, Name, Distance],
        (Service::Nearest, false) => &[Nodes, Name, Location, Distance],
        (Service::Trip, true) => &[WaypointIndex, Distance, Name, Location, Hint, TripsIndex],
        (Service::Trip, false) => &[WaypointIndex, TripsIndex, Name, Location, Distance],
        (Service::Match, true) => {
            &[AlternativesCount, WaypointIndex, Distance, Name, Location, Hint, MatchingsIndex]
        }
        (Service::Match, false) => {
            &[WaypointIndex, MatchingsIndex, Name, AlternativesCount, Location, Distance]
        }
        (_, true) => &[Hint, Location, Name, Distance],
        (_, false) => &[Distance, Name, Location],
    }
}

/// A waypoint with the fields of all services, of which those of the request's service are written.
#[derive(Default)]
pub struct WaypointJson<'a> {
    keys: &'static [Key],
    location: [f64; 2],
    name: &'a str,
    /// `None`, like `way_id`, for a coordinate of a table that has no road nearby.
    distance: Option<f64>,
    way_id: Option<i64>,
    pub nodes: [i64; 2],
    pub waypoint_index: Option<usize>,
    pub matchings_index: usize,
    pub alternatives_count: usize,
}

impl<'a> WaypointJson<'a> {
    pub fn new(waypoint: &'a Waypoint, request: &Request) -> Self {
        Self {
            name: waypoint.label(),
            distance: Some(round::<2>(waypoint.snap_distance_m)),
            way_id: Some(waypoint.way_id),
            ..Self::from_unsnapped_point(waypoint.location, request)
        }
    }

    /// The waypoint of a `coordinate` that is on no road.
    pub fn from_unsnapped_point(coordinate: LonLat, request: &Request) -> Self {
        Self {
            keys: get_key_order(request),
            location: to_json_position(coordinate),
            ..Self::default()
        }
    }

    /// All of `waypoints`, unless `request` has `skip_waypoints`.
    pub fn from_all(waypoints: &'a [Waypoint], request: &Request) -> Option<Vec<Self>> {
        (!request.skip_waypoints)
            .then(|| waypoints.iter().map(|waypoint| Self::new(waypoint, request)).collect())
    }
}

impl Serialize for WaypointJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        for key in self.keys {
            match key {
                Key::Hint => object.serialize_entry("hint", ""),
                Key::Location => object.serialize_entry("location", &self.location),
                Key::Name => object.serialize_entry("name", self.name),
                Key::Distance => object.serialize_entry("distance", &self.distance),
                Key::Nodes => object.serialize_entry("nodes", &self.nodes),
                Key::WaypointIndex => {
                    object.serialize_entry("waypoint_index", &self.waypoint_index)
                }
                Key::TripsIndex => object.serialize_entry("trips_index", &0),
                Key::MatchingsIndex => {
                    object.serialize_entry("matchings_index", &self.matchings_index)
                }
                Key::AlternativesCount => {
                    object.serialize_entry("alternatives_count", &self.alternatives_count)
                }
            }?;
        }
        object.serialize_entry("way_id", &self.way_id)?;
        object.end()
    }
}

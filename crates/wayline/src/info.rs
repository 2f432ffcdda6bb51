//! Map metadata.

use std::fmt;

use ::time::OffsetDateTime;
use ::time::format_description::well_known::Rfc3339;
use wayline_costing::weighting::parse_current_profile;
use wayline_graph::file::FORMAT_VERSION;
use wayline_graph::{DrivingSide, IndexKind, Map, Metric, Mode, Network, Source};

use crate::Profile;
use crate::router::{Router, Storage};

/// The metadata and size of a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Info {
    /// The kind of input that the map was built from.
    pub source: Source,
    /// The name of the profile.
    pub profile: String,
    /// The profile's mode of travel.
    pub mode: Mode,
    /// The metric that routes minimise.
    pub metric: Metric,
    /// The driving side.
    pub driving_side: DrivingSide,
    /// The number of junctions: nodes where roads meet or end.
    pub junctions: usize,
    /// The number of edges: road sections between two junctions.
    pub edges: usize,
    /// The number of OSM ways, or of the lines or rows of a custom network.
    pub ways: usize,
    /// The west, south, east and north bounds of the roads, in degrees; NaN without coordinates.
    pub bbox: [f64; 4],
    /// Whether closures, avoided roads, vehicle dimensions or speeds apply to the map.
    pub has_changes: bool,
    /// The amounts of those changes.
    pub changes: ChangeCounts,
    /// The vehicle of the profile and the changes.
    pub vehicle: Vehicle,
    /// The number of rules in the profile.
    pub rule_count: usize,
    /// The time of the input data in RFC 3339, if the input states it. Of several extracts, it is
    /// the oldest.
    pub timestamp: Option<String>,
    /// Whether the map has a hierarchy of either kind. Only a custom network that is too dense to
    /// contract has none.
    pub has_hierarchy: bool,
    /// The hierarchies that the map stores.
    pub index: Option<IndexKind>,
    /// Whether the map was built with elevations.
    pub has_elevation: bool,
    /// The format version of the file, or the current one if the map was built in memory.
    pub format_version: u32,
}

/// The amounts of the changes that apply to a map. An edge counts once for each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ChangeCounts {
    /// The number of closed edges.
    pub closed_edges: usize,
    /// The number of avoided edges.
    pub avoided_edges: usize,
    /// The number of avoided areas.
    pub avoided_areas: usize,
    /// The number of edges with a current speed.
    pub edges_with_speeds: usize,
    /// The number of edges with weekly speeds.
    #[cfg_attr(feature = "serde", serde(default))]
    pub edges_with_weekly_speeds: usize,
}

/// The vehicle that routes are for. A value that is `None` meets every limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Vehicle {
    /// The height in metres.
    pub height_m: Option<f64>,
    /// The width in metres.
    pub width_m: Option<f64>,
    /// The length in metres.
    pub length_m: Option<f64>,
    /// The weight in tonnes.
    pub weight_t: Option<f64>,
    /// The load on the heaviest axle, in tonnes.
    pub axle_load_t: Option<f64>,
    /// Whether it carries hazardous materials.
    pub hazmat: bool,
}

impl Vehicle {
    fn from_stored(wayline_graph::Vehicle { size, has_hazmat }: wayline_graph::Vehicle) -> Self {
        let convert = |value: u32, scale: f64| (value > 0).then(|| f64::from(value) / scale);
        Self {
            height_m: convert(size.height_cm, 100.0),
            width_m: convert(size.width_cm, 100.0),
            length_m: convert(size.length_cm, 100.0),
            weight_t: convert(size.weight_kg, 1_000.0),
            axle_load_t: convert(size.axle_load_kg, 1_000.0),
            hazmat: has_hazmat != 0,
        }
    }
}

impl Info {
    /// Returns whether the nodes have coordinates. Only an edge list can lack them.
    pub fn has_coordinates(&self) -> bool {
        !self.bbox[0].is_nan()
    }

    pub(crate) fn from_map(map: &Map<'_>) -> Self {
        let network @ Network { metadata, roads, overlay, speeds, .. } = &map.network;
        let changes = ChangeCounts {
            closed_edges: overlay.closed.len(),
            avoided_edges: overlay.avoided.len(),
            avoided_areas: overlay.areas.len(),
            edges_with_speeds: speeds
                .entries
                .chunk_by(|left, right| left.edge == right.edge)
                .count(),
            edges_with_weekly_speeds: network
                .weekly_speeds
                .as_ref()
                .map_or(0, |speeds| speeds.count_edges()),
        };
        let format_time =
            |seconds| OffsetDateTime::from_unix_timestamp(seconds).ok()?.format(&Rfc3339).ok();
        Self {
            source: metadata.source,
            profile: metadata.profile.clone(),
            mode: metadata.mode,
            metric: metadata.metric,
            driving_side: metadata.driving_side,
            junctions: roads.junctions.len(),
            edges: roads.edges.len(),
            ways: roads.ways.len(),
            bbox: metadata.bbox.unwrap_or([f64::NAN; 4]),
            has_changes: changes != ChangeCounts::default()
                || network.weights.vehicle_overrides != Default::default(),
            changes,
            vehicle: Vehicle::from_stored(network.weights.vehicle),
            rule_count: parse_current_profile(network).map_or(0, |profile| profile.rule_count()),
            timestamp: network.timestamp.and_then(format_time),
            has_hierarchy: map.index.get_kind().is_some(),
            index: map.index.get_kind(),
            has_elevation: roads.elevations.is_some(),
            format_version: FORMAT_VERSION,
        }
    }
}

impl Router {
    /// Returns the kind of input that the map was built from.
    pub fn source(&self) -> Source {
        self.map().network.metadata.source
    }

    /// Returns the router's profile, or `None` if the map lacks the OSM tags that built-in profiles need.
    pub fn profile(&self) -> Option<Profile> {
        let network = &self.map().network;
        parse_current_profile(network).ok().filter(|_| network.get_base_weights().is_none())
    }

    /// Returns the metadata and size of the map.
    pub fn info(&self) -> Info {
        let root = self.get_root();
        let format_version = if let Storage::File(file) = &root.0.storage {
            file.format_version()
        } else {
            FORMAT_VERSION
        };
        let index = root.map().index.get_kind();
        Info { has_hierarchy: index.is_some(), index, format_version, ..Info::from_map(self.map()) }
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Router").field(&self.info()).finish()
    }
}

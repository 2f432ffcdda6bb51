//! The parameters that change a map.

use geo::{LineString, Polygon};
use serde::{Deserialize, Serialize};

use super::named::Named;
use super::time::WeeklySpeedTable;
use crate::{Avoid, Changes, Direction, Speed, SpeedTarget};

/// Closures, a vehicle and speeds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct ChangeParams {
    /// The kinds of road to avoid.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "KINDS", value_delimiter = ',', ignore_case = true)
    )]
    pub avoid: Vec<Named<Avoid>>,
    /// The areas to avoid.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub avoid_area: Vec<Area>,
    /// The ids of the OSM ways, lines or rows to close; repeatable.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "ID", value_delimiter = ',', allow_negative_numbers = true)
    )]
    pub close_way: Vec<i64>,
    /// The name of a street to close; repeatable.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub close_street: Vec<String>,
    /// The directed edges to close, each as the names of its start node and end node.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub close_edge: Vec<(String, String)>,
    /// The vehicle's height in metres.
    #[cfg_attr(feature = "clap", arg(long, value_name = "METRES", allow_negative_numbers = true))]
    pub height: Option<f64>,
    /// The vehicle's width in metres.
    #[cfg_attr(feature = "clap", arg(long, value_name = "METRES", allow_negative_numbers = true))]
    pub width: Option<f64>,
    /// The vehicle's length in metres.
    #[cfg_attr(feature = "clap", arg(long, value_name = "METRES", allow_negative_numbers = true))]
    pub length: Option<f64>,
    /// The vehicle's weight in tonnes; above 3.5, the limits, bans and speeds of heavy goods vehicles apply.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TONNES", allow_negative_numbers = true))]
    pub weight: Option<f64>,
    /// The load on the vehicle's heaviest axle, in tonnes. By default it is estimated from the weight.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TONNES", allow_negative_numbers = true))]
    pub axle_load: Option<f64>,
    /// The vehicle carries hazardous materials.
    #[cfg_attr(feature = "clap", arg(long))]
    pub hazmat: bool,
    /// The current speeds.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub speeds: Vec<SpeedEntry>,
    /// The weekly speeds.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[cfg_attr(feature = "schemars", schemars(skip))]
    pub weekly_speeds: Option<WeeklySpeedTable>,
}

impl ChangeParams {
    /// Converts to the argument of [`Router::with_changes`](crate::Router::with_changes).
    pub fn to_changes(&self) -> Changes {
        let mut changes = Changes::default().speeds(self.speeds.iter().copied().map(Speed::from));
        changes = self
            .weekly_speeds
            .iter()
            .map(|table| table.0.clone())
            .fold(changes, Changes::weekly_speeds);
        changes = self.avoid.iter().map(|kind| kind.0).fold(changes, Changes::avoid);
        changes = self.avoid_area.iter().map(Area::to_polygon).fold(changes, Changes::avoid_area);
        changes = self.close_way.iter().copied().fold(changes, Changes::close_way);
        changes = self.close_street.iter().fold(changes, Changes::close_street);
        for (from, to) in &self.close_edge {
            changes = changes.close_edge(from, to);
        }
        changes = self.height.into_iter().fold(changes, Changes::height_m);
        changes = self.width.into_iter().fold(changes, Changes::width_m);
        changes = self.length.into_iter().fold(changes, Changes::length_m);
        changes = self.weight.into_iter().fold(changes, Changes::weight_t);
        changes = self.axle_load.into_iter().fold(changes, Changes::axle_load_t);
        if self.hazmat { changes.hazmat() } else { changes }
    }
}

/// A polygon as GeoJSON coordinates: the exterior ring and then any holes, longitude first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Area(pub Vec<Vec<[f64; 2]>>);

impl Area {
    fn to_polygon(&self) -> Polygon {
        let mut rings = self.0.iter().cloned().map(LineString::from);
        Polygon::new(rings.next().unwrap_or(LineString(Vec::new())), rings.collect())
    }
}

impl From<Polygon> for Area {
    fn from(polygon: Polygon) -> Self {
        let rings = [polygon.exterior()].into_iter().chain(polygon.interiors());
        Self(rings.map(|ring| ring.coords().map(|&coord| coord.into()).collect()).collect())
    }
}

/// The serializable form of a [`Speed`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum SpeedEntry {
    /// The speed on a way.
    Way {
        /// The id of the way.
        id: i64,
        /// The direction that the speed applies to. The default is both.
        #[serde(default)]
        direction: Named<Option<Direction>>,
        /// The speed in km/h.
        kmh: f64,
    },
    /// The speed from a node to the next node of a way.
    Nodes {
        /// The id of the start node.
        from: i64,
        /// The id of the end node.
        to: i64,
        /// The speed in km/h.
        kmh: f64,
    },
}

impl From<Speed> for SpeedEntry {
    fn from(Speed { target, kmh }: Speed) -> Self {
        match target {
            SpeedTarget::Way(id, direction) => Self::Way { id, direction: Named(direction), kmh },
            SpeedTarget::Nodes(from, to) => Self::Nodes { from, to, kmh },
        }
    }
}

impl From<SpeedEntry> for Speed {
    fn from(entry: SpeedEntry) -> Self {
        match entry {
            SpeedEntry::Way { id, direction, kmh } => {
                Self { target: SpeedTarget::Way(id, direction.0), kmh }
            }
            SpeedEntry::Nodes { from, to, kmh } => {
                Self { target: SpeedTarget::Nodes(from, to), kmh }
            }
        }
    }
}

//! The parameters of queries.

use serde::{Deserialize, Serialize};

use super::named::Named;
use crate::isochrone::{IsochroneOptions, Unit};
use crate::loops::LoopOptions;
use crate::matching::MatchOptions;
use crate::trip::TripOptions;
use crate::{
    Algorithm, Approach, Language, QueryError, RouteOptions, Snap, SnapOptions, StepOptions, Units,
};

/// How points are snapped to the network.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct SnapParams {
    /// Whether a point snaps to the nearest road, which is the default, or to the nearest junction.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub snap: Option<Named<Snap>>,
    /// The maximum distance in metres from a point to the network. The default is 5000.
    #[cfg_attr(feature = "clap", arg(long, value_name = "METRES", allow_negative_numbers = true))]
    pub max_snap: Option<f64>,
    /// Snap to the nearest road of any kind, even a ferry, or a motorway or tunnel near a street.
    #[cfg_attr(feature = "clap", arg(long))]
    pub snap_any: bool,
    /// The side of a two-way road on which every point must lie: the driving side, or the other.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub approach: Option<Named<Approach>>,
    /// Move a point that vehicle limits cut off to the last junction before them.
    #[cfg_attr(feature = "clap", arg(long))]
    pub stop_at_limits: bool,
}

impl SnapParams {
    /// Converts to the options of a nearest-road query.
    pub fn to_options(&self) -> SnapOptions {
        let mut options = SnapOptions::default()
            .snap(self.snap.unwrap_or_default().0)
            .allow_ferries(self.snap_any)
            .prefer_streets(!self.snap_any)
            .stop_at_limits(self.stop_at_limits);
        options = self.approach.iter().map(|name| name.0).fold(options, SnapOptions::approach);
        self.max_snap.into_iter().fold(options, SnapOptions::max_distance_m)
    }

    /// Converts to route options with this snapping, to which other groups can be applied.
    pub fn to_route_options(&self) -> RouteOptions {
        RouteOptions::default().snapping(self.to_options())
    }
}

/// The conditions at the start of a route.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct DepartureParams {
    /// The direction of departure, in degrees clockwise from north.
    #[cfg_attr(feature = "clap", arg(long, value_name = "DEGREES", allow_negative_numbers = true))]
    pub heading: Option<f64>,
}

impl DepartureParams {
    /// Sets these parameters in `options`.
    pub fn apply(&self, options: RouteOptions) -> RouteOptions {
        self.heading.into_iter().fold(options, RouteOptions::heading)
    }
}

/// How the way between a point and its road counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct OffRoadParams {
    /// Add the straight line between each point and its road, at this speed in km/h, such as 5 for walking.
    #[cfg_attr(feature = "clap", arg(long, value_name = "KMH", allow_negative_numbers = true))]
    pub snap_speed: Option<f64>,
}

impl OffRoadParams {
    /// Sets these parameters in `options`.
    pub fn apply(&self, options: RouteOptions) -> RouteOptions {
        self.snap_speed.into_iter().fold(options, RouteOptions::snap_speed_kmh)
    }
}

/// How a route passes its via points, or a trip its stops.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct ViaParams {
    /// Whether to allow U-turns at via points or stops. By default a trip or a walker may turn anywhere, and a car or a bike in a dead end.
    #[cfg_attr(feature = "clap", arg(long, value_name = "BOOL", ignore_case = true))]
    pub turn_at_via_points: Option<bool>,
}

impl ViaParams {
    /// Sets these parameters in `options`.
    pub fn apply(&self, options: RouteOptions) -> RouteOptions {
        self.turn_at_via_points.into_iter().fold(options, RouteOptions::turn_at_via_points)
    }
}

/// The choice of search algorithm.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct SearchParams {
    /// The search algorithm; all but greedy find a least-cost route. The default is the fastest.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub algorithm: Option<Named<Algorithm>>,
    /// Use weighted A*, which is faster above 1 and finds a route of up to this factor times the least cost.
    #[cfg_attr(feature = "clap", arg(long, value_name = "W", allow_negative_numbers = true))]
    pub heuristic_weight: Option<f64>,
}

impl SearchParams {
    /// Sets these parameters in `options`.
    pub fn apply(&self, mut options: RouteOptions) -> RouteOptions {
        options = self.algorithm.iter().map(|name| name.0).fold(options, RouteOptions::algorithm);
        self.heuristic_weight.into_iter().fold(options, RouteOptions::heuristic_weight)
    }
}

/// The optional parts of a route's result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct DetailParams {
    /// Add turn-by-turn directions.
    #[cfg_attr(feature = "clap", arg(long))]
    pub steps: bool,
    /// Add the values of these keys along the route: tags such as surface, or derived keys such as @maxspeed_kmh and @country.
    #[cfg_attr(feature = "clap", arg(long, value_name = "KEYS", value_delimiter = ','))]
    pub details: Vec<String>,
    /// The language of instructions and road names, such as de or fr-BE. By default, instructions are in English.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TAG"))]
    pub language: Option<String>,
    /// The units of distances in instructions. The default is metric.
    #[cfg_attr(feature = "clap", arg(long, ignore_case = true))]
    pub units: Option<Named<Units>>,
    /// Add steps with spoken instructions.
    #[cfg_attr(feature = "clap", arg(long))]
    pub voice_instructions: bool,
    /// Add steps with banners that show the next maneuver.
    #[cfg_attr(feature = "clap", arg(long))]
    pub banner_instructions: bool,
}

impl DetailParams {
    /// Whether the result has steps.
    pub fn has_steps(&self) -> bool {
        self.steps || self.voice_instructions || self.banner_instructions
    }

    /// Converts to the options of steps. Fails if `language` is unknown.
    pub fn to_step_options(&self) -> Result<StepOptions, QueryError> {
        let language = self.language.as_deref().map(str::parse::<Language>).transpose();
        let language = language.map_err(|error| QueryError::BadRequest(error.to_string()))?;
        let options = StepOptions::default()
            .units(self.units.unwrap_or_default().0)
            .voice_instructions(self.voice_instructions)
            .banners(self.banner_instructions);
        Ok(language.into_iter().fold(options, StepOptions::language))
    }
}

/// The limits, direction and output of an isochrone query.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct IsochroneParams {
    /// The time limits in minutes, as a list.
    #[cfg_attr(feature = "clap", arg(long, value_delimiter = ',', allow_negative_numbers = true))]
    pub minutes: Vec<f64>,
    /// The distance limits in metres, as a list.
    #[cfg_attr(
        feature = "clap",
        arg(long, alias = "meters", value_delimiter = ',', allow_negative_numbers = true)
    )]
    pub metres: Vec<f64>,
    /// The limits of summed weights, on an edge list.
    #[cfg_attr(feature = "clap", arg(long, value_delimiter = ',', allow_negative_numbers = true))]
    pub cost: Vec<f64>,
    /// Whether routes end at the point instead of starting there.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub inbound: bool,
    /// Return the reached roads instead of polygons.
    #[cfg_attr(feature = "clap", arg(long))]
    pub roads: bool,
}

impl IsochroneParams {
    /// Converts to options. Fails unless exactly one of `minutes`, `metres` and `cost` has limits.
    pub fn to_options(&self) -> Result<IsochroneOptions, QueryError> {
        let (unit, limits, factor) = match (&self.minutes[..], &self.metres[..], &self.cost[..]) {
            (limits @ [_, ..], [], []) => (Unit::Seconds, limits, 60.0),
            ([], limits @ [_, ..], []) => (Unit::Metres, limits, 1.0),
            ([], [], limits @ [_, ..]) => (Unit::Weight, limits, 1.0),
            _ => {
                let message = "an isochrone needs limits in one unit; set exactly one of minutes, metres and cost";
                return Err(QueryError::BadRequest(message.into()));
            }
        };
        let limits = limits.iter().map(|limit| limit * factor);
        Ok(IsochroneOptions::new(unit, limits).inbound(self.inbound).roads(self.roads))
    }
}

/// How a trace is matched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct MatchParams {
    /// The standard deviation in metres of points that have none. By default it is estimated from the trace.
    #[cfg_attr(feature = "clap", arg(long, value_name = "METRES", allow_negative_numbers = true))]
    pub accuracy: Option<f64>,
    /// Continue a matching across a long time gap, instead of starting a new one.
    #[cfg_attr(feature = "clap", arg(long))]
    pub bridge_gaps: bool,
}

impl MatchParams {
    /// Converts to options.
    pub fn to_options(&self) -> MatchOptions {
        let options = MatchOptions::default().split_at_gaps(!self.bridge_gaps);
        self.accuracy.into_iter().fold(options, MatchOptions::accuracy_m)
    }
}

/// Where a trip starts and ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct TripParams {
    /// Do not return to the start, and choose both ends freely unless they are fixed.
    #[cfg_attr(feature = "clap", arg(long))]
    pub open: bool,
    /// Start at the first stop.
    #[cfg_attr(feature = "clap", arg(long))]
    pub start_at_first: bool,
    /// End at the last stop.
    #[cfg_attr(feature = "clap", arg(long))]
    pub end_at_last: bool,
    /// Leave out the stops that have no route to and from the others, instead of failing.
    #[cfg_attr(feature = "clap", arg(long))]
    pub skip_unreachable: bool,
}

impl TripParams {
    /// Converts to options.
    pub fn to_options(&self) -> TripOptions {
        TripOptions::default()
            .round(!self.open)
            .start_at_first(self.start_at_first)
            .end_at_last(self.end_at_last)
            .skip_unreachable(self.skip_unreachable)
    }
}

/// The length and the shape of a loop.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct LoopParams {
    /// The length of the loop in metres. It is required.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "METRES", required = true, allow_negative_numbers = true)
    )]
    pub distance: Option<f64>,
    /// Selects one of many loops. The default is 0.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", allow_negative_numbers = true))]
    pub seed: Option<i64>,
    /// The direction in which the loop lies from its start, in degrees clockwise from north.
    #[cfg_attr(feature = "clap", arg(long, value_name = "DEGREES", allow_negative_numbers = true))]
    pub heading: Option<f64>,
}

impl LoopParams {
    /// Converts to options. Fails if `distance` is missing, or a value is out of range.
    pub fn to_options(&self) -> Result<LoopOptions, QueryError> {
        let create_missing_error =
            || QueryError::BadRequest("a loop needs a length; set `distance` in metres".into());
        let options = LoopOptions::new(self.distance.ok_or_else(create_missing_error)?)
            .seed(self.seed.unwrap_or_default() as u64);
        let options = self.heading.into_iter().fold(options, LoopOptions::heading);
        options.validate().map(|()| options)
    }
}

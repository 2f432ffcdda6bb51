//! A parsed request, and the enums of its options.

use geo::Polygon;
use serde_json::{Map, Value};
use strum::{EnumString, IntoStaticStr, VariantArray};
use wayline::matching::TracePoint;
use wayline::params::{
    ChangeParams, DetailParams, DwellParams, IsochroneParams, LoopParams, MatchParams,
    OffRoadParams, PlaceParams, SearchParams, SnapParams, TimeParams, TripParams,
};
use wayline::{Approach, LonLat, Metric, Profile, Stop};

use super::service::Service;
use crate::error::{ErrorCode, Result};
use crate::error_cause::ErrorCause;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Geometries {
    #[default]
    Polyline,
    Polyline6,
    GeoJson,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Overview {
    #[default]
    Simplified,
    Full,
    #[strum(serialize = "false")]
    None,
    ByLegs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Annotation {
    Distance,
    Duration,
    Speed,
    Weight,
    Nodes,
    Datasources,
    Ways,
    Maxspeed,
}

/// An optional list with one optional entry per coordinate.
type PerPoint<T> = Option<Vec<Option<T>>>;

fn get_entry<T: Copy>(list: &PerPoint<T>, index: usize) -> Option<T> {
    list.as_ref()?[index]
}

/// A parsed request. The option table describes the option behind each field.
#[derive(Debug, Default)]
pub struct Request {
    pub service: Service,
    pub coordinates: Vec<LonLat>,
    pub(super) radiuses: PerPoint<f64>,
    pub(super) bearings: PerPoint<[f64; 2]>,
    pub(super) approaches: PerPoint<Option<Approach>>,
    pub(super) streets: PerPoint<String>,
    pub(super) hints: PerPoint<()>,
    pub omits_hints: bool,
    pub skip_waypoints: bool,
    pub snapping: SnapParams,
    pub off_road: OffRoadParams,
    pub time: TimeParams,
    pub dwell: DwellParams,
    pub search: SearchParams,

    /// The changes, except for `areas`.
    pub changes: ChangeParams,
    pub areas: Vec<Polygon>,
    pub(super) profile: Option<ProfileText>,
    pub has_profile: bool,
    pub metric: Option<Metric>,
    pub(super) area_point_count: usize,
    /// The values of shared parameters, until they are deserialized into their groups.
    pub(super) param_values: Map<String, Value>,

    pub details: DetailParams,
    pub instructions: bool,
    pub geometries: Geometries,
    pub overview: Overview,
    pub annotations: Vec<Annotation>,
    pub alternatives: usize,
    pub continue_straight: Option<bool>,
    pub waypoints: Option<Vec<usize>>,

    pub number: Option<usize>,
    pub explains_ways: bool,

    pub sources: Option<Vec<usize>>,
    pub destinations: Option<Vec<usize>>,
    pub fallback_speed: Option<f64>,
    pub falls_back_from_snapped: bool,
    pub scale_factor: Option<f64>,

    pub(super) timestamps: PerPoint<f64>,
    pub matching: MatchParams,

    pub trip: TripParams,
    pub loop_params: LoopParams,
    pub isochrone: IsochroneParams,

    pub query: Option<String>,
    pub places: PlaceParams,
}

/// A request's own profile, before it is parsed.
#[derive(Debug)]
pub(super) enum ProfileText {
    Json(String),
    Toml(String),
}

/// The profile and the metric that a request puts in place of its map's.
pub struct ProfileOverrides {
    pub profile: Option<Profile>,
    pub metric: Option<Metric>,
}

impl Request {
    /// Whether the reply is for a navigation app.
    pub fn is_for_navigation(&self) -> bool {
        self.details.voice_instructions || self.details.banner_instructions
    }

    /// Whether each maneuver has its sentence.
    pub fn has_instructions(&self) -> bool {
        self.instructions
            || self.is_for_navigation()
            || self.details.steps && self.details.language.is_some()
    }

    /// Parses the request's profile, which replaces `url_profile`. `map_metric` is no override.
    pub fn take_overrides(
        &mut self,
        url_profile: Option<Profile>,
        map_metric: Metric,
    ) -> Result<ProfileOverrides> {
        self.has_profile = self.profile.is_some();
        let profile = self.profile.take().map(|text| match text {
            ProfileText::Json(json) => Profile::from_json("in the body", &json),
            ProfileText::Toml(toml) => Profile::from_toml("in the request", &toml),
        });
        let profile = profile.transpose().map_err(|error| {
            ErrorCode::InvalidValue
                .with_message(error.to_string())
                .with_cause(ErrorCause::InvalidProfile)
        })?;
        Ok(ProfileOverrides {
            profile: profile.or(url_profile),
            metric: self.metric.filter(|&metric| metric != map_metric),
        })
    }

    /// Moves `changes` and `areas` out of the request.
    pub fn take_changes(&mut self) -> ChangeParams {
        let mut changes = std::mem::take(&mut self.changes);
        changes.avoid_area.extend(self.areas.drain(..).map(Into::into));
        changes
    }

    /// Returns the coordinates with their radius, street, approach and bearing.
    pub fn to_stops(&self) -> Vec<Stop> {
        let to_stop = |(index, &position): (usize, &LonLat)| {
            let mut stop = Stop::at(position);
            stop = get_entry(&self.radiuses, index).into_iter().fold(stop, Stop::max_distance_m);
            stop =
                get_entry(&self.approaches, index).flatten().into_iter().fold(stop, Stop::approach);
            let street = self.streets.as_ref().and_then(|streets| streets[index].as_deref());
            stop = street.into_iter().fold(stop, Stop::street);
            get_entry(&self.bearings, index)
                .map_or(stop, |[heading, tolerance]| stop.bearing(heading, tolerance))
        };
        self.coordinates.iter().enumerate().map(to_stop).collect()
    }

    /// Whether `radiuses` has an entry for the coordinate at `index`.
    pub fn has_radius(&self, index: usize) -> bool {
        get_entry(&self.radiuses, index).is_some()
    }

    /// Returns the coordinates as a trace, with `radiuses` as the GPS accuracies.
    pub fn to_trace(&self) -> Vec<TracePoint> {
        let to_trace_point = |(index, &position): (usize, &LonLat)| {
            let accuracy_m = get_entry(&self.radiuses, index).filter(|metres| metres.is_finite());
            TracePoint::at(position)
                .time_s(get_entry(&self.timestamps, index))
                .accuracy_m(accuracy_m)
        };
        self.coordinates.iter().enumerate().map(to_trace_point).collect()
    }

    /// Whether snapping may scan much of a map near `position`: a radius over 10 km, with a bearing
    /// tolerance under 5 degrees or a coordinate over 10,000 km away.
    pub fn has_expensive_snap(&self, position: LonLat) -> bool {
        let is_expensive = |index: usize| {
            get_entry(&self.radiuses, index).is_some_and(|metres| metres > 10_000.0)
                && (get_entry(&self.bearings, index).is_some_and(|[_, tolerance]| tolerance < 5.0)
                    || self.coordinates[index].distance_m(position) > 10_000_000.0)
        };
        (0..self.coordinates.len()).any(is_expensive)
    }

    /// The row count and column count of a table.
    pub fn table_size(&self) -> [usize; 2] {
        [&self.sources, &self.destinations]
            .map(|side| side.as_ref().map_or(self.coordinates.len(), Vec::len))
    }
}

//! The parameters of time.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wayline_graph::HOURS_PER_WEEK;
use wayline_query::timed::MAX_TRIP_S;

use super::changes::SpeedEntry;
use crate::{
    QueryError, RequestTime, RouteOptions, Speed, Stop, WeeklyCurve, WeeklySpeedError, WeeklySpeeds,
};

/// The time of departure or arrival.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct TimeParams {
    /// The time of departure: now, a local time such as 2027-03-02T07:30, or one with Z or an offset.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TIME"))]
    pub depart_at: Option<String>,
    /// The time of arrival, instead of that of departure.
    #[cfg_attr(feature = "clap", arg(long, value_name = "TIME"))]
    pub arrive_by: Option<String>,
}

impl TimeParams {
    /// Whether either time is set.
    pub fn is_set(&self) -> bool {
        self.depart_at.is_some() || self.arrive_by.is_some()
    }

    /// Sets these parameters in `options`. Fails if a time cannot be parsed, or if both are set.
    pub fn apply(&self, mut options: RouteOptions) -> Result<RouteOptions, QueryError> {
        let parse = |name, text: &Option<String>| {
            let time = text.as_deref().map(str::parse::<RequestTime>).transpose();
            time.map_err(|error| QueryError::BadRequest(format!("`{name}`: {error}")))
        };
        options =
            parse("depart_at", &self.depart_at)?.into_iter().fold(options, RouteOptions::depart_at);
        options =
            parse("arrive_by", &self.arrive_by)?.into_iter().fold(options, RouteOptions::arrive_by);
        options.get_time().map(|_| options)
    }
}

/// The time that a route spends at its via points, or a trip at its stops.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct DwellParams {
    /// The seconds spent at each via point or stop, as one number for all or a list. It needs a time of departure or arrival.
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "SECONDS", value_delimiter = ',', allow_negative_numbers = true)
    )]
    pub dwell: Vec<f64>,
}

impl DwellParams {
    /// Sets the dwell times of `stops`. A list has a value for each stop, or for each but the first and the last.
    pub fn apply(&self, stops: &mut [Stop], options: &RouteOptions) -> Result<(), QueryError> {
        let (value_count, stop_count) = (self.dwell.len(), stops.len());
        let stops = match value_count {
            0 => return Ok(()),
            _ if !options.has_time() => {
                let message = "`dwell` changes only the times of a route; set `depart_at` or `arrive_by`, or omit it";
                return Err(QueryError::BadRequest(message.into()));
            }
            _ if !self.dwell.iter().all(|seconds| (0.0..=MAX_TRIP_S as f64).contains(seconds)) => {
                return Err(QueryError::BadRequest(format!(
                    "`dwell` is out of range; give 0 to {MAX_TRIP_S} seconds"
                )));
            }
            _ if value_count == 1 || value_count == stop_count => stops,
            _ if value_count + 2 == stop_count => &mut stops[1..stop_count - 1],
            _ => {
                return Err(QueryError::BadRequest(format!(
                    "`dwell` has {value_count} values for {stop_count} points; give one for all, one for each \
                     point, or one for each via point"
                )));
            }
        };
        for (stop, &seconds) in stops.iter_mut().zip(self.dwell.iter().cycle()) {
            *stop = stop.dwell_s(seconds);
        }
        Ok(())
    }
}

/// The serializable form of [`WeeklySpeeds`]. It lists each distinct curve once, with its roads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<CurveEntry>", try_from = "Vec<CurveEntry>")]
pub struct WeeklySpeedTable(pub Arc<WeeklySpeeds>);

#[derive(Serialize, Deserialize)]
struct CurveEntry {
    /// The speed in each hour from Monday 00:00.
    kmh: Vec<Option<f64>>,
    /// Their own `kmh` is not used.
    roads: Vec<SpeedEntry>,
}

impl From<WeeklySpeedTable> for Vec<CurveEntry> {
    fn from(WeeklySpeedTable(speeds): WeeklySpeedTable) -> Self {
        let mut roads_by_curve = FxHashMap::<_, Vec<_>>::default();
        for (target, curve) in speeds.iter() {
            roads_by_curve.entry(curve).or_default().push(Speed { target, kmh: 0.0 }.into());
        }
        let to_entry = |(curve, roads): (&WeeklyCurve, _)| CurveEntry {
            kmh: (0..HOURS_PER_WEEK).map(|hour| curve.get_kmh(hour)).collect(),
            roads,
        };
        roads_by_curve.into_iter().map(to_entry).collect()
    }
}

impl TryFrom<Vec<CurveEntry>> for WeeklySpeedTable {
    type Error = WeeklySpeedError;

    fn try_from(entries: Vec<CurveEntry>) -> Result<Self, WeeklySpeedError> {
        let mut speeds = WeeklySpeeds::default();
        for CurveEntry { kmh, roads } in entries {
            let curve = WeeklyCurve::from_hours(kmh)?;
            roads.into_iter().for_each(|road| speeds.insert(Speed::from(road).target, &curve));
        }
        Ok(Self(speeds.into()))
    }
}

//! A route with the details that the output formats need.

use std::borrow::Cow;
use std::io::{self, Write};

use serde_json::Value;
use wayline::params::DetailParams;
use wayline::{LocalTime, QueryError, Route, Router, Units, results};

use crate::{gpx, json, text};

pub struct RouteOutput<'a> {
    pub route: &'a Route,
    /// The serialisable form of `route`, with any requested steps and its node names.
    pub result: Cow<'a, results::Route>,
    units: Units,
}

impl<'a> RouteOutput<'a> {
    pub fn new(
        router: &Router,
        route: &'a Route,
        details: &DetailParams,
    ) -> Result<Self, QueryError> {
        Ok(Self {
            route,
            result: Cow::Owned(results::Route::new(router, route, details)?),
            units: details.units.unwrap_or_default().0,
        })
    }

    /// Pairs `route` with a `result` that is part of a trip's or a matching's.
    pub fn from_result(
        route: &'a Route,
        result: &'a results::Route,
        details: &DetailParams,
    ) -> Self {
        Self { route, result: Cow::Borrowed(result), units: details.units.unwrap_or_default().0 }
    }

    pub fn to_json(&self) -> Value {
        json::from_route(&self.result)
    }

    pub fn to_gpx_track(&self, name: Option<String>) -> gpx::TrackData<'_> {
        gpx::TrackData {
            name,
            geometry: &self.route.geometry,
            elevations_m: &self.route.elevations_m,
            legs: &self.result.legs,
        }
    }

    /// Returns the times at which the route reaches and leaves the waypoint at `index`.
    pub fn get_times(&self, index: usize) -> [Option<LocalTime>; 2] {
        let legs = &self.route.legs;
        [
            legs[..index].last().and_then(|leg| leg.arrival_time),
            legs.get(index).and_then(|leg| leg.departure_time),
        ]
    }

    /// Writes a line with those times, if the route has any, after `indent` spaces.
    pub fn write_times(&self, out: &mut dyn Write, index: usize, indent: usize) -> io::Result<()> {
        let text = match self.get_times(index) {
            [Some(arrival), Some(departure)] if arrival != departure => {
                format!("arrive {arrival}, depart {departure}")
            }
            [Some(arrival), _] => format!("arrive {arrival}"),
            [None, Some(departure)] => format!("depart {departure}"),
            [None, None] => return Ok(()),
        };
        writeln!(out, "{:indent$}{text}", "")
    }

    /// Writes a line for each step of the leg at `leg_index`. The step's distance is right-aligned in
    /// `width` characters.
    pub fn write_steps(
        &self,
        out: &mut dyn Write,
        leg_index: usize,
        width: usize,
    ) -> io::Result<()> {
        for step in
            self.result.legs.get(leg_index).and_then(|leg| leg.steps.as_ref()).into_iter().flatten()
        {
            let distance = (step.distance_m > 0.0)
                .then(|| text::format_distance_in(step.distance_m, self.units));
            let instruction = text::sanitize(&step.instruction);
            writeln!(out, "{:>width$}  {instruction}", distance.unwrap_or_default())?;
            for voice in &step.voice_instructions {
                let distance = text::format_distance_in(voice.distance_m, self.units);
                writeln!(
                    out,
                    "{:width$}    {distance} before the next: {}",
                    "",
                    text::sanitize(&voice.text)
                )?;
            }
        }
        Ok(())
    }
}

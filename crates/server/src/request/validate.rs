//! Request validation that does not depend on the map.

use wayline::PointError;
use wayline::trip::MAX_STOPS;

use super::parsed::Request;
use super::service::Service;
use crate::error::{ApiError, ErrorCode, Result};
use crate::limits::{self, Limits};

impl Request {
    /// Fails if options are inconsistent or out of range, or if the request exceeds `limits`.
    pub fn validate(&self, limits: &Limits) -> Result<()> {
        self.check_size(limits)?;
        self.details.to_step_options()?;
        let count = self.coordinates.len();
        let reject = |message: String| Err(ErrorCode::InvalidOptions.with_message(message));
        match self.service {
            Service::Nearest | Service::Isochrone | Service::Loop if count == 0 => {
                return reject("Number of coordinates needs to be at least one.".into());
            }
            Service::Nearest | Service::Isochrone | Service::Loop | Service::Search => {}
            _ if count < 2 => {
                return reject("Number of coordinates needs to be at least two.".into());
            }
            _ => {}
        }
        if let Some(index) = self.coordinates.iter().position(|position| !position.is_valid()) {
            let error =
                ApiError::from_point_error(index, self.coordinates[index], PointError::Invalid);
            return Err(match self.service {
                Service::Nearest | Service::Table => ApiError {
                    detail: error.detail,
                    cause: error.cause,
                    ..ErrorCode::InvalidOptions.with_message("Coordinates are invalid")
                },
                _ => error,
            });
        }

        for (name, size) in [
            ("radiuses", self.radiuses.as_ref().map(Vec::len)),
            ("bearings", self.bearings.as_ref().map(Vec::len)),
            ("approaches", self.approaches.as_ref().map(Vec::len)),
            ("streets", self.streets.as_ref().map(Vec::len)),
            ("timestamps", self.timestamps.as_ref().map(Vec::len)),
            ("hints", self.hints.as_ref().map(Vec::len)),
        ] {
            if let Some(size) = size.filter(|&size| size != count) {
                return reject(format!(
                    "Number of elements in {name} size {size} does not match coordinate size {count}"
                ));
            }
        }
        for (name, indices) in [
            ("sources", &self.sources),
            ("destinations", &self.destinations),
            ("waypoints", &self.waypoints),
        ] {
            if let Some(index) = indices.iter().flatten().find(|&&index| index >= count) {
                return reject(format!("{name} has the index {index}; give 0 to {}", count - 1));
            }
        }
        if let Some(waypoints) = &self.waypoints {
            if waypoints.first() != Some(&0) || waypoints.last() != Some(&(count - 1)) {
                return Err(ErrorCode::InvalidValue
                    .with_message("First and last coordinates must be specified as waypoints."));
            }
            if !waypoints.is_sorted_by(|earlier, later| earlier < later) {
                return Err(
                    ErrorCode::InvalidValue.with_message("Waypoints must be in increasing order.")
                );
            }
        }
        for (name, value) in [
            ("fallback_speed", self.fallback_speed),
            ("scale_factor", self.scale_factor),
            ("number", self.number.map(|number| number as f64)),
        ] {
            if value.is_some_and(|value| !(1e-6..=1e6).contains(&value)) {
                return reject(format!("{name} must be > 0: from 0.000001 to 1000000"));
            }
        }
        if self
            .bearings
            .iter()
            .flatten()
            .flatten()
            .any(|&[heading, tolerance]| heading > 360.0 || tolerance > 180.0)
        {
            return reject(
                "bearings must have a heading of 0 to 360, and a tolerance of 0 to 180".into(),
            );
        }
        Ok(())
    }

    fn check_size(&self, limits: &Limits) -> Result<()> {
        let count = self.coordinates.len();
        let closure_count = self.changes.close_way.len() + self.changes.close_street.len();
        ApiError::check_limit("polygon points", self.area_point_count, limits::MAX_AREA_POINTS)?;
        ApiError::check_limit("closures", closure_count, limits::MAX_CLOSURES)?;
        ApiError::check_limit("alternatives", self.alternatives, limits::MAX_ALTERNATIVES)?;
        ApiError::check_limit("results", self.number.unwrap_or(1), limits::MAX_NEAREST_RESULTS)?;
        let check_cells =
            |cell_count| ApiError::check_limit("cells", cell_count, limits.max_table_cells);
        let to_osrm_error = |subject, result: Result<()>| {
            result.map_err(|error| {
                ErrorCode::TooBig
                    .with_message(format!("Too many {subject} coordinates"))
                    .with_detail(error.message + "; split the request")
            })
        };
        match self.service {
            Service::Route => ApiError::check_limit("entries", count, limits.max_route_points),
            Service::Explore => ApiError::check_limit("entries", count, 2),
            Service::Isochrone | Service::Loop | Service::Search => {
                ApiError::check_limit("coordinates", count, 1)
            }
            Service::Match => to_osrm_error(
                "trace",
                ApiError::check_limit("coordinates", count, limits::MAX_TRACE_POINTS),
            ),
            Service::Trip => to_osrm_error(
                "trip",
                ApiError::check_limit("coordinates", count, MAX_STOPS)
                    .and_then(|()| check_cells(count * count)),
            ),
            Service::Nearest => {
                ApiError::check_limit("coordinates", count, limits::MAX_NEAREST_POINTS)
            }
            Service::Table => {
                let [row_count, column_count] = self.table_size();
                let point_check = ApiError::check_limit(
                    "coordinates",
                    count.max(row_count).max(column_count),
                    limits::MAX_TABLE_POINTS,
                );
                to_osrm_error(
                    "table",
                    point_check.and_then(|()| check_cells(row_count * column_count)),
                )
            }
        }
    }
}

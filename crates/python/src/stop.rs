//! `wayline.Stop`

use pyo3::prelude::*;
use wayline::params::Named;
use wayline::{Approach, Stop};

use crate::errors::exceptions;
use crate::points::extract_position;

/// A point of a route, trip, matrix or isochrone, with preferences for its road.
///
/// The point prefers a nearby road named `street`. `approach` is `"curb"` or `"opposite"`: the side
/// of a two-way road on which the point must lie.
#[pyclass(frozen, module = "wayline", name = "Stop")]
pub struct StopObject {
    pub stop: Stop,
    #[pyo3(get)]
    point: (f64, f64),
    #[pyo3(get)]
    street: Option<String>,
    #[pyo3(get)]
    approach: Option<String>,
}

#[pymethods]
impl StopObject {
    #[new]
    #[pyo3(signature = (point, street = None, approach = None))]
    fn new(
        point: &Bound<'_, PyAny>,
        street: Option<String>,
        approach: Option<String>,
    ) -> PyResult<Self> {
        let position = extract_position(point)?;
        let mut stop = street.as_deref().into_iter().fold(Stop::at(position), Stop::street);
        if let Some(name) = &approach {
            let side = name.parse::<Named<Approach>>();
            stop = stop.approach(
                side.map_err(|cause| {
                    exceptions::RequestError::new_err(format!("approach: {cause}"))
                })?
                .0,
            );
        }
        Ok(Self { stop, point: (position.lon, position.lat), street, approach })
    }

    fn __getnewargs__(&self) -> ((f64, f64), Option<&str>, Option<&str>) {
        (self.point, self.street.as_deref(), self.approach.as_deref())
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        Ok(format!("Stop{}", this.call_method0("__getnewargs__")?.repr()?))
    }
}

//! Errors that name a stop by its location in a file.

use anyhow::anyhow;
use wayline::{LonLat, PointError, QueryError, Router, Stop, StopList};

/// Like [`StopList::resolve`], with the location of an unknown node in the error.
pub fn resolve_stops(stops: &StopList, router: &Router) -> anyhow::Result<Vec<Stop>> {
    stops.resolve(router).map_err(|error| {
        let QueryError::UnknownNode(cause) = error else { return error.into() };
        let hint = if stops.has_coordinates() {
            ""
        } else {
            " (the file has no columns lon and lat, so its ids name nodes)"
        };
        anyhow!("{}: {cause}{hint}", stops.format_file_location(cause.index))
    })
}

/// Returns an error for the stop at `index`, with its location, id, `position` and `cause`.
pub fn create_point_error(
    stops: &StopList,
    index: usize,
    position: LonLat,
    cause: PointError,
) -> anyhow::Error {
    let (location, id) = (stops.format_file_location(index), &stops.ids()[index]);
    anyhow!("{location}: point {id:?} ({position}) {cause}")
}

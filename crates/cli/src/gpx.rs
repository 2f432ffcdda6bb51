//! Writes results as GPX 1.1.

use std::io::Write;

use gpx::{Gpx, GpxVersion, Route, Track, TrackSegment};
use wayline::results::{Leg, Step};
use wayline::{LonLat, Waypoint};

use crate::text;

/// The data of one route: its geometry, and its legs with their steps.
pub struct TrackData<'a> {
    pub name: Option<String>,
    pub geometry: &'a [LonLat],
    /// Empty if the map has none.
    pub elevations_m: &'a [Option<f64>],
    pub legs: &'a [Leg],
}

/// Writes `waypoints`, a GPX track for each of `tracks`, and a GPX route for each leg with steps.
pub fn write_document<'a>(
    out: &mut dyn Write,
    waypoints: &[Waypoint],
    tracks: impl IntoIterator<Item = TrackData<'a>>,
) -> anyhow::Result<()> {
    // GPX longitudes are in [-180, 180), so 180 is written as -180.
    let to_gpx_point = |&LonLat { lon, lat }: &LonLat| {
        gpx::Waypoint::new((if lon == 180.0 { -lon } else { lon }, lat).into())
    };
    let to_named_point = |waypoint: &Waypoint| {
        let mut point = to_gpx_point(&waypoint.location);
        point.name = Some(text::sanitize(&waypoint.name)).filter(|name| !name.is_empty());
        point
    };
    let mut document = Gpx {
        version: GpxVersion::Gpx11,
        creator: Some("wayline".into()),
        waypoints: waypoints.iter().map(to_named_point).collect(),
        ..Gpx::default()
    };
    for TrackData { name, geometry, elevations_m, legs } in tracks {
        let to_step_point = |step: &Step| {
            let [lon, lat] = step.location;
            let mut point = to_gpx_point(&LonLat { lon, lat });
            point.name = Some(text::sanitize(&step.instruction));
            point
        };
        document.routes.extend(legs.iter().filter_map(|leg| leg.steps.as_ref()).map(|steps| {
            Route {
                name: name.clone(),
                points: steps.iter().map(to_step_point).collect(),
                ..Route::default()
            }
        }));
        let mut points = Vec::from_iter(geometry.iter().map(to_gpx_point));
        points
            .iter_mut()
            .zip(elevations_m)
            .for_each(|(point, &elevation_m)| point.elevation = elevation_m);
        let segments = vec![TrackSegment { points }];
        document.tracks.push(Track { name, segments, ..Track::default() });
    }
    // Buffer the document, because the gpx crate would wrap a broken pipe in its own error type.
    let mut bytes = Vec::new();
    gpx::write(&document, &mut bytes)?;
    bytes.push(b'\n');
    Ok(out.write_all(&bytes)?)
}

//! The isochrone service: everything within a duration or distance of a point, as polygons or roads.

mod bitmap;
mod extent;
mod geojson;
mod geometry;
mod limit;
mod merge;
mod one_to_all;
mod origin;
mod outline;
mod raster;
mod result;
mod search;
mod timed;

use geo::CoordsIter;
use wayline_graph::{Coord, Direction, Roads};

use crate::timed::ClockTime;
use crate::{Backend, QueryError, RouteOptions, Scratch, Stop};
pub use limit::Unit;
pub use merge::IsochroneUnion;
pub use result::{Contour, Isochrones, ReachedRoad, Shape};
use search::IsochroneSearch;

/// The maximum number of limits in one request.
pub const MAX_LIMITS: usize = 20;
/// Edge ranges processed between two checks of the deadline and of the result's size.
const RANGES_PER_CHECK: usize = 1024;

/// The parameters of an isochrone request. The default is outbound polygons.
#[derive(Clone, Debug, PartialEq)]
pub struct IsochroneOptions {
    unit: Unit,
    limits: Vec<f64>,
    direction: Direction,
    as_roads: bool,
}

impl IsochroneOptions {
    /// Requests one isochrone for each of `limits`, which are in `unit` and must be above 0.
    pub fn new(unit: Unit, limits: impl IntoIterator<Item = f64>) -> Self {
        let limits = limits.into_iter().collect();
        Self { unit, limits, direction: Direction::Forward, as_roads: false }
    }

    /// Sets whether routes lead to the point instead of from it.
    pub fn inbound(self, is_inbound: bool) -> Self {
        Self { direction: Direction::BOTH[usize::from(is_inbound)], ..self }
    }

    /// Whether routes lead to the point.
    pub fn is_inbound(&self) -> bool {
        self.direction == Direction::Backward
    }

    /// Sets whether the result has road geometries instead of polygons.
    pub fn roads(self, as_roads: bool) -> Self {
        Self { as_roads, ..self }
    }

    /// Fails unless there are 1 to [`MAX_LIMITS`] limits, each finite and above 0.
    pub fn validate(&self) -> Result<(), QueryError> {
        let count = self.limits.len();
        let message =
            match self.limits.iter().position(|&limit| !(limit > 0.0 && limit.is_finite())) {
                _ if !(1..=MAX_LIMITS).contains(&count) => {
                    format!("there are {count} limits; give 1 to {MAX_LIMITS}")
                }
                Some(index) => {
                    format!("limit {} is out of range; give a number above 0", index + 1)
                }
                None => return Ok(()),
            };
        Err(QueryError::BadRequest(message))
    }
}

/// Computes the isochrones of `stop` for all limits in `isochrone_options`, with one search. With a
/// `time`, `backend` must have the weights at that time, and limits in seconds follow the clock.
pub fn compute_isochrones<'a>(
    backend: Backend<'a>,
    stop: &Stop,
    isochrone_options: &IsochroneOptions,
    time: Option<ClockTime<'a>>,
    options: &RouteOptions,
    scratch: &'a mut Scratch,
) -> Result<Isochrones, QueryError> {
    isochrone_options.validate()?;
    let (roads, unit) = (&backend.map.network.roads, isochrone_options.unit);
    let max_limit = isochrone_options.limits.iter().copied().fold(0.0, f64::max);
    let search = IsochroneSearch::new(
        backend,
        stop,
        isochrone_options.direction,
        (max_limit, unit),
        time,
        options,
        scratch,
    )?;
    let mut position_count = 0;
    let build_contour = |&limit: &f64| {
        options.interrupt().check()?;
        let shape = if isochrone_options.as_roads {
            Shape::Roads(collect_reached_roads(
                roads,
                &search,
                limit,
                options,
                &mut position_count,
            )?)
        } else {
            let polygons = raster::build_polygons(backend.map, &search, limit);
            position_count += polygons.coords_count();
            options.check_progress(position_count)?;
            Shape::Polygons(polygons)
        };
        Ok(Contour { limit, shape })
    };
    let contours =
        isochrone_options.limits.iter().map(build_contour).collect::<Result<_, QueryError>>()?;
    Ok(Isochrones { waypoint: search.waypoint, unit, contours })
}

/// Returns the roads within `limit`, and adds the number of their coordinates to `position_count`.
fn collect_reached_roads(
    roads: &Roads<'_>,
    search: &IsochroneSearch<'_>,
    limit: f64,
    options: &RouteOptions,
    position_count: &mut usize,
) -> Result<Vec<ReachedRoad>, QueryError> {
    let mut ranges = Vec::new();
    search.for_each_range(limit, |range| ranges.push(range));
    ranges.sort_by_key(|range| range.edge);

    let (mut reached, mut points) = (Vec::<ReachedRoad>::new(), Vec::new());
    for (index, range) in ranges.into_iter().enumerate() {
        if index % RANGES_PER_CHECK == 0 {
            options.check_progress(*position_count)?;
        }
        geometry::get_range_points(roads, range, &mut points);
        points.dedup();
        let (way_id, line) = (roads.get_way(range.edge).osm_id, points.iter().copied());
        let line = line.map(Coord::to_degrees);
        match reached.last_mut() {
            _ if points.len() < 2 => {}
            Some(road)
                if road.way_id == way_id && road.line.ends_with(&[points[0].to_degrees()]) =>
            {
                *position_count += points.len() - 1;
                road.line.extend(line.skip(1))
            }
            _ => {
                *position_count += points.len();
                reached.push(ReachedRoad { way_id, line: line.collect() })
            }
        }
    }
    options.check_progress(*position_count)?;
    Ok(reached)
}

//! `/table`

use serde::Serialize;
use wayline::{
    LonLat, MatrixRows, PointError, QueryError, Role, RouteOptions, Router, Stop, Waypoint,
};

use super::json::{Array, MapMetadata, round};
use super::waypoint::WaypointJson;
use crate::budget::Budget;
use crate::error::Result;
use crate::request::{Annotation, Request};

/// A coordinate this far from its swapped form cannot be a point of a grid around the map.
const MIN_SWAP_DISTANCE_M: f64 = 1_000_000.0;

#[derive(Serialize)]
struct ReplyFields<'a, A, B, C> {
    #[serde(skip_serializing_if = "Option::is_none")]
    durations: Option<A>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distances: Option<B>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sources: Option<Vec<WaypointJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    destinations: Option<Vec<WaypointJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fallback_speed_cells: Option<C>,
}

/// The rows or the columns of a table.
struct Axis {
    /// For each row or column, the index of its coordinate in the request.
    coordinate_indices: Vec<usize>,
    /// For each row or column, its index in the matrix, or `None` if its coordinate is off the map.
    matrix_indices: Vec<Option<usize>>,
}

impl Axis {
    fn new(coordinate_indices: Vec<usize>, is_off_map: &[bool]) -> Self {
        let mut next_indices = 0..;
        let assign = |&index: &usize| if is_off_map[index] { None } else { next_indices.next() };
        Self { matrix_indices: coordinate_indices.iter().map(assign).collect(), coordinate_indices }
    }

    /// The index of the coordinate of each row or column of the matrix.
    fn iter_on_map(&self) -> impl Iterator<Item = usize> {
        let pairs = self.coordinate_indices.iter().zip(&self.matrix_indices);
        pairs.filter_map(|(&coordinate_index, matrix_index)| matrix_index.map(|_| coordinate_index))
    }

    /// The coordinate at `index`, and its entry in the matrix's `waypoints` if it is on the map.
    fn get_point<'a>(
        &self,
        index: usize,
        request: &Request,
        waypoints: &'a [Waypoint],
    ) -> (LonLat, Option<&'a Waypoint>) {
        let waypoint = self.matrix_indices[index].map(|matrix_index| &waypoints[matrix_index]);
        (request.coordinates[self.coordinate_indices[index]], waypoint)
    }
}

pub fn handle_request(
    router: &Router,
    request: &Request,
    budget: &Budget,
    metadata: MapMetadata,
) -> Result<Vec<u8>> {
    let (axes, matrix_rows) = snap_axes(router, request, &budget.options)?;
    let waypoints = matrix_rows.waypoints()?;
    let matrix = matrix_rows.into_matrix()?;

    let get_cell = |row: usize, column: usize| {
        matrix.get(axes[0].matrix_indices[row]?, axes[1].matrix_indices[column]?)
    };
    let get_point = |side: usize, index| axes[side].get_point(index, request, &waypoints[side]);
    let get_straight_distance_m = |row, column| {
        let [from, to] = [get_point(0, row), get_point(1, column)].map(|point| match point {
            (_, Some(waypoint)) if request.falls_back_from_snapped => waypoint.location,
            (coordinate, _) => coordinate,
        });
        from.distance_m(to)
    };
    let scale = request.scale_factor.unwrap_or(1.0);
    let get_duration = |row, column| {
        let estimate = |speed| [get_straight_distance_m(row, column) / speed; 2];
        let duration_and_cost = get_cell(row, column).map(|cell| [cell.duration_s, cell.cost]);
        let [seconds, cost] = duration_and_cost.or_else(|| request.fallback_speed.map(estimate))?;
        Some(metadata.to_duration_and_weight(seconds * scale, cost * scale)[0])
    };
    let get_distance = |row, column| {
        let estimate = |_| round::<1>(get_straight_distance_m(row, column));
        let distance_m = get_cell(row, column).map(|cell| cell.distance_m);
        distance_m.or_else(|| request.fallback_speed.map(estimate))
    };

    let size @ [row_count, column_count] = request.table_size();
    let empty_cells = (0..row_count)
        .flat_map(|row| (0..column_count).map(move |column| [row, column]))
        .filter(|&[row, column]| get_cell(row, column).is_none());
    let list_waypoints = |side: usize| {
        let to_json = |index| match get_point(side, index) {
            (_, Some(waypoint)) => WaypointJson::new(waypoint, request),
            (coordinate, None) => WaypointJson::from_unsnapped_point(coordinate, request),
        };
        (!request.skip_waypoints).then(|| (0..size[side]).map(to_json).collect())
    };
    let has_distances = request.annotations.contains(&Annotation::Distance);
    let has_durations = request.annotations.contains(&Annotation::Duration) || !has_distances;
    let fields = ReplyFields {
        durations: has_durations.then(|| to_nested_arrays(size, &get_duration)),
        distances: has_distances.then(|| to_nested_arrays(size, &get_distance)),
        sources: list_waypoints(0),
        destinations: list_waypoints(1),
        fallback_speed_cells: request.fallback_speed.map(|_| Array(empty_cells)),
    };
    let matrix_count = usize::from(has_durations) + usize::from(has_distances);
    let size_hint = 9 * matrix_count * row_count * column_count + 128 * (row_count + column_count);
    budget.serialize_reply(size_hint, fields)
}

/// Snaps the sources and the destinations.
///
/// OSRM snaps from any distance, so its clients send grids that reach far beyond the roads. Such
/// coordinates are left out of the matrix, unless they have an explicit radius or no source is left.
fn snap_axes<'a>(
    router: &'a Router,
    request: &Request,
    options: &RouteOptions,
) -> Result<([Axis; 2], MatrixRows<'a>), QueryError> {
    let stops = request.to_stops();
    let snap = |is_off_map: &[bool]| {
        let axes = [&request.sources, &request.destinations].map(|indices| {
            Axis::new(indices.clone().unwrap_or_else(|| (0..stops.len()).collect()), is_off_map)
        });
        let indices = axes.each_ref().map(|axis| Vec::from_iter(axis.iter_on_map()));
        let [sources, targets]: [Vec<Stop>; 2] =
            indices.each_ref().map(|indices| indices.iter().map(|&index| stops[index]).collect());
        match router.matrix_rows(&sources, &targets, options) {
            Ok(matrix_rows) => Ok((axes, matrix_rows)),
            Err(QueryError::Point { role, index, position, cause }) => {
                let index = indices[usize::from(role == Role::Target)][index];
                Err(QueryError::Point { role, index, position, cause })
            }
            Err(error) => Err(error),
        }
    };
    match snap(&vec![false; stops.len()]) {
        Err(error) if is_off_map_error(&error) => {
            let results = router.snap_batch(&request.coordinates, options);
            let is_off_map = Vec::from_iter(results.iter().enumerate().map(|(index, result)| {
                !request.has_radius(index) && result.as_ref().is_err_and(is_off_map_error)
            }));
            let has_source = match &request.sources {
                Some(indices) => indices.iter().any(|&index| !is_off_map[index]),
                None => is_off_map.contains(&false),
            };
            if has_source { snap(&is_off_map) } else { Err(error) }
        }
        result => result,
    }
}

fn is_off_map_error(error: &QueryError) -> bool {
    match *error {
        QueryError::Point { cause: PointError::OffMap { .. }, .. } => true,
        QueryError::Point { cause: PointError::Swapped, position, .. } => {
            position.distance_m(LonLat::new(position.lat, position.lon)) < MIN_SWAP_DISTANCE_M
        }
        _ => false,
    }
}

fn to_nested_arrays(
    [row_count, column_count]: [usize; 2],
    get_cell: &impl Fn(usize, usize) -> Option<f64>,
) -> impl Serialize {
    let get_row = move |row| Array((0..column_count).map(move |column| get_cell(row, column)));
    Array((0..row_count).map(get_row))
}

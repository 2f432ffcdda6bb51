//! The trip service: orders stops by solving an asymmetric travelling salesman problem (TSP).

mod costs;
mod held_karp;
mod local_search;
mod tour;

use crate::{Matrix, QueryError, Role, Route, RouteOptions, Stop};
use wayline_graph::{Interrupt, Vehicle};

use costs::CostMatrix;

/// The maximum number of stops in a trip.
pub const MAX_STOPS: usize = 1_000;
/// Trips with at most this many stops are solved exactly.
pub const MAX_EXACT_STOPS: usize = 12;

/// The relative tolerance for rounding of the partial edge costs at the stops.
const COST_TOLERANCE: f64 = 1e-4;

/// Constraints on a trip's start and end. The default is a round trip from the first stop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TripOptions {
    is_open: bool,
    starts_at_first: bool,
    ends_at_last: bool,
    skips_unreachable: bool,
}

impl TripOptions {
    /// Sets whether the trip returns to its start.
    pub fn round(self, is_round: bool) -> Self {
        Self { is_open: !is_round, ..self }
    }

    /// Sets whether the first stop has to be the start.
    pub fn start_at_first(self, starts_at_first: bool) -> Self {
        Self { starts_at_first, ..self }
    }

    /// Sets whether the last stop has to be the end. A round trip then also starts there, unless it
    /// has to start at the first stop, in which case it visits the last stop just before returning.
    pub fn end_at_last(self, ends_at_last: bool) -> Self {
        Self { ends_at_last, ..self }
    }

    /// Sets whether stops without a route to and from the others are left out. Otherwise they are an
    /// error, as a fixed start or end always is.
    pub fn skip_unreachable(self, skips_unreachable: bool) -> Self {
        Self { skips_unreachable, ..self }
    }

    /// Returns the indices of the fixed start and end stops, each `None` if unconstrained.
    fn get_fixed_stops(self, stop_count: usize) -> [Option<usize>; 2] {
        match (self.starts_at_first.then_some(0), self.ends_at_last.then_some(stop_count - 1)) {
            (None, None) | (Some(_), None) if !self.is_open => [Some(0); 2],
            (None, last) if !self.is_open => [last; 2],
            (first, last) => [first, last],
        }
    }
}

/// An order of stops, and the route through them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trip {
    /// The request index of each visited stop, once, in visiting order.
    pub order: Vec<usize>,
    /// The indices of the stops that were [skipped](TripOptions::skip_unreachable), in ascending order.
    pub skipped: Vec<usize>,
    /// The route. It has a waypoint for each of [`Self::order`], and on a round trip one more.
    pub route: Route,
    /// Whether the order is proven to have the minimum cost.
    pub optimal: bool,
}

/// An error from the trip service. Stop indices are 0-based in fields and 1-based in messages.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TripError {
    /// No order has a route for every leg.
    #[error(
        "stop {} is unreachable: no route leads from stop {} to stop {}; \
         move or remove the stop, or close or avoid fewer roads",
        stop + 1, from + 1, to + 1
    )]
    Unreachable {
        /// Whichever of `from` and `to` has fewer routes to and from the rest.
        stop: usize,
        /// The start of a leg that the trip needs, and that has no route.
        from: usize,
        /// The end of that leg.
        to: usize,
    },
    /// A stop or an option is invalid, a vehicle limit cuts a stop off, or the call was interrupted.
    #[error(transparent)]
    Query(#[from] QueryError),
}

/// Fails unless `stop_count` is between 2 and [`MAX_STOPS`].
fn validate_stop_count(stop_count: usize) -> Result<(), QueryError> {
    let hint = match stop_count {
        ..2 => "add some",
        2..=MAX_STOPS => return Ok(()),
        _ => "split it into several",
    };
    Err(QueryError::BadRequest(format!(
        "a trip has 2 to {MAX_STOPS} stops, not {stop_count}; {hint}"
    )))
}

/// Finds the best trip through `stops`. The caller supplies `compute_matrix` and `find_route`,
/// because it may compute a large matrix with another backend.
pub fn find_trip(
    vehicle: &Vehicle,
    stops: &[Stop],
    trip_options: &TripOptions,
    options: &RouteOptions,
    compute_matrix: impl FnOnce(&RouteOptions) -> Result<Matrix, QueryError>,
    find_route: impl Fn(&[Stop], &RouteOptions) -> Result<Route, QueryError>,
) -> Result<Trip, TripError> {
    validate_stop_count(stops.len())?;
    let matrix_options =
        RouteOptions { algorithm: None, heuristic_weight: None, heading: None, ..options.clone() };
    let matrix = compute_matrix(&matrix_options).map_err(|mut error| {
        if let QueryError::Point { role, .. } = &mut error {
            *role = Role::Point;
        }
        error
    })?;
    // With U-turns at the stops, each leg of the route is that of a matrix cell.
    let turn_at_via_points = options.turn_at_via_points.or((!vehicle.is_heavy()).then_some(true));
    let route_options = RouteOptions { turn_at_via_points, ..options.clone() };
    let solve_without = |skipped| {
        solve_trip(&matrix, trip_options, skipped, &options.interrupt, |order| {
            find_route(&Vec::from_iter(order.iter().map(|&index| stops[index])), &route_options)
        })
    };
    let skipped = match trip_options.skips_unreachable {
        true => find_unreachable_stops(&matrix, trip_options.get_fixed_stops(stops.len())),
        false => Vec::new(),
    };
    // An open trip can start or end at a stop that has routes in only one direction.
    let may_visit_all = trip_options.is_open && !skipped.is_empty();
    let complete_trip = may_visit_all.then(|| solve_without(Vec::new()).ok()).flatten();
    complete_trip.map_or_else(|| solve_without(skipped), Ok)
}

/// Solves the TSP on a square `matrix` without the stops in `skipped`, and calls `build_route` with
/// the stop indices in visiting order.
fn solve_trip(
    matrix: &Matrix,
    options: &TripOptions,
    skipped: Vec<usize>,
    interrupt: &Interrupt,
    build_route: impl Fn(&[usize]) -> Result<Route, QueryError>,
) -> Result<Trip, TripError> {
    let stop_count = matrix.targets().len();
    let [start, end] = options.get_fixed_stops(stop_count);
    let visited_stops = (0..stop_count).filter(|stop| skipped.binary_search(stop).is_err());
    let free_stops = visited_stops.map(Some).filter(|&stop| stop != start && stop != end);

    // Every kind of trip is modelled as a cycle through node 0, whose outgoing legs are the start's
    // and whose incoming legs are the end's.
    let (tails, heads) = (
        Vec::from_iter([start].into_iter().chain(free_stops.clone())),
        Vec::from_iter([end].into_iter().chain(free_stops)),
    );
    let costs = CostMatrix::new(tails.len(), |from, to| match tails[from].zip(heads[to]) {
        Some((from, to)) => matrix.get(from, to).map(|cell| cell.cost),
        None => Some(0.0),
    });
    let optimal = costs.node_count() <= MAX_EXACT_STOPS + 1;
    let cycle = if optimal {
        held_karp::solve_tsp(&costs)
    } else {
        local_search::solve_tsp(&costs, interrupt).map_err(QueryError::from)?
    };

    let visited = cycle.iter().map(|&node| tails[node]).chain([end.filter(|_| end != start)]);
    let order = Vec::from_iter(visited.flatten());
    let visits = [&order, &order[..usize::from(!options.is_open)]].concat();
    let create_leg_error = |leg: usize| match build_route(&visits[leg..leg + 2]) {
        Err(QueryError::VehicleLimit { index, limit }) => {
            QueryError::VehicleLimit { index: visits[leg + index], limit }.into()
        }
        _ => create_unreachable_error(matrix, visits[leg], visits[leg + 1]),
    };
    if let Some(leg) = visits.windows(2).position(|leg| matrix.get(leg[0], leg[1]).is_none()) {
        return Err(create_leg_error(leg));
    }
    match build_route(&visits) {
        Ok(route) => {
            // If the route costs more than its matrix cells, as when legs cannot be joined, another
            // order may be better.
            let cells = visits.windows(2).filter_map(|leg| matrix.get(leg[0], leg[1]));
            let matrix_cost: f64 = cells.map(|cell| cell.cost).sum();
            Ok(Trip {
                order,
                skipped,
                optimal: optimal && route.cost <= matrix_cost * (1.0 + COST_TOLERANCE),
                route,
            })
        }
        Err(QueryError::NoRoute { leg }) => Err(create_leg_error(leg)),
        Err(QueryError::VehicleLimit { index, limit }) => {
            Err(QueryError::VehicleLimit { index: visits[index], limit }.into())
        }
        Err(error) => Err(error.into()),
    }
}

/// Returns the stops, other than `fixed_stops`, that lack a route to or from the first of those, or
/// else the best connected stop. Returns none if fewer than two stops would remain.
fn find_unreachable_stops(matrix: &Matrix, fixed_stops: [Option<usize>; 2]) -> Vec<usize> {
    let list_unreachable = |anchor: usize| {
        let has_routes =
            move |stop| matrix.get(anchor, stop).and(matrix.get(stop, anchor)).is_some();
        matrix
            .targets()
            .filter(move |&stop| !has_routes(stop) && !fixed_stops.contains(&Some(stop)))
    };
    let anchor = (fixed_stops.into_iter().flatten().next())
        .or_else(|| matrix.targets().min_by_key(|&stop| list_unreachable(stop).count()));
    let stops = Vec::from_iter(anchor.into_iter().flat_map(list_unreachable));
    if stops.len() + 2 <= matrix.targets().len() { stops } else { Vec::new() }
}

fn create_unreachable_error(matrix: &Matrix, from: usize, to: usize) -> TripError {
    let count_routes = |stop| {
        let cells =
            matrix.targets().flat_map(|other| [matrix.get(stop, other), matrix.get(other, stop)]);
        cells.flatten().count()
    };
    TripError::Unreachable {
        stop: if count_routes(from) < count_routes(to) { from } else { to },
        from,
        to,
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Euclidean distances between random points, times a random detour factor for each direction.
    fn create_random_costs(rng: &mut Rng, stop_count: usize) -> CostMatrix {
        let points = Vec::from_iter((0..stop_count).map(|_| [rng.f64(), rng.f64()]));
        let detours = Vec::from_iter((0..stop_count * stop_count).map(|_| 1.0 + rng.f64() / 2.0));
        CostMatrix::new(stop_count, |from, to| {
            let ([x0, y0], [x1, y1]) = (points[from], points[to]);
            Some((x1 - x0).hypot(y1 - y0) * detours[from * stop_count + to])
        })
    }

    #[test]
    fn local_search_is_near_optimal() {
        let mut mean_excess = 0.0;
        for seed in 0..40 {
            let costs = create_random_costs(&mut Rng::with_seed(seed), 14);
            let mut cycle = local_search::solve_tsp(&costs, &Interrupt::default()).unwrap();
            let (actual, optimum) = (
                costs.compute_cycle_cost(&cycle),
                costs.compute_cycle_cost(&held_karp::solve_tsp(&costs)),
            );
            assert!(actual >= optimum && cycle[0] == 0, "seed {seed}");
            mean_excess += (actual as f64 / optimum as f64 - 1.0) / 40.0;
            cycle.sort_unstable();
            assert_eq!(cycle, Vec::from_iter(0..14), "seed {seed}");
        }
        assert!(mean_excess < 0.002, "{mean_excess}");
    }

    #[test]
    fn local_search_finds_the_only_feasible_order_of_one_way_components() {
        let rng = &mut Rng::with_seed(0);
        let (base_costs, components) =
            (create_random_costs(rng, 60), Vec::from_iter((0..60).map(|_| rng.u8(..20))));
        let costs = CostMatrix::new(60, |from, to| {
            let has_route = from == 0 || to == 0 || components[from] <= components[to];
            has_route.then(|| base_costs.get(from, to) as f64)
        });
        let cycle = local_search::solve_tsp(&costs, &Interrupt::default()).unwrap();
        assert!(cycle[1..].is_sorted_by_key(|&node| components[node]));
    }
}

//! Comparison of the search algorithms on one request.

use std::time::{Duration, Instant};

use wayline_query::{Algorithm, QueryError, Route, RouteOptions, Settled, Stop};

use crate::Router;

const DEFAULT_HEURISTIC_WEIGHT: f64 = 2.0;

/// The result of one algorithm in [`Router::compare`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The algorithm's name, with its heuristic weight if it has one.
    pub name: String,
    /// The route that the algorithm found.
    pub route: Route,
    /// The wall-clock time of the query.
    pub time: Duration,
    /// The relative excess over the optimal cost: 0.1 if the route costs 10% more.
    pub excess: f64,
}

impl Router {
    /// Computes the route through `stops` with each applicable algorithm, and with weighted A* at
    /// `heuristic_weight`, which defaults to 2. Calls `observer` with the index of the trial and
    /// each vertex that it settles.
    pub fn compare(
        &self,
        stops: &[impl Copy + Into<Stop>],
        options: &RouteOptions,
        heuristic_weight: Option<f64>,
        mut observer: impl FnMut(usize, Settled),
    ) -> Result<Vec<Trial>, QueryError> {
        let best = self.route_with(stops, options)?;
        let heuristic_weight = heuristic_weight.unwrap_or(DEFAULT_HEURISTIC_WEIGHT);
        let configure_trial = |algorithm: Algorithm| {
            (algorithm.name().to_owned(), options.clone().algorithm(algorithm))
        };
        let mut configurations = vec![
            configure_trial(Algorithm::Dijkstra),
            configure_trial(Algorithm::AStar),
            (
                format!("astar x{heuristic_weight}"),
                options.clone().heuristic_weight(heuristic_weight),
            ),
            configure_trial(Algorithm::Greedy),
            configure_trial(Algorithm::BidirectionalAStar),
        ];
        // The default algorithm is the hierarchy that has the router's costs, if there is one.
        let has_hierarchy =
            matches!(best.algorithm, Algorithm::Hierarchy | Algorithm::Customizable);
        configurations.extend(has_hierarchy.then(|| configure_trial(best.algorithm)));

        let run_trial = |(trial_index, (name, options))| {
            // The observed run comes first, so the timed run excludes the observer and page faults.
            self.route_observed(stops, &options, |vertex| observer(trial_index, vertex))?;
            let start = Instant::now();
            let route = self.route_with(stops, &options)?;
            let excess = if route.cost > best.cost { route.cost / best.cost - 1.0 } else { 0.0 };
            Ok(Trial { name, route, time: start.elapsed(), excess })
        };
        configurations.into_iter().enumerate().map(run_trial).collect()
    }
}

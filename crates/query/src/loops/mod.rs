//! The loop service: a route of a given length that returns to its start.
//!
//! An attempt routes a *draft* through points on a circle, routes it again without the detours to those
//! points, and scores the result.
//! The next attempt corrects the circle's radius, or picks another circle.

mod outline;

use fastrand::Rng;
use geo::{Destination, Haversine};
use wayline_graph::{LonLat, Network, compute_turn_angle};

use crate::{QueryError, Route, RouteOptions, Stop};
use outline::Outline;

/// The range of a loop's distance, in metres.
pub const DISTANCE_RANGE_M: std::ops::RangeInclusive<f64> = 100.0..=1_000_000.0;

const MAX_ATTEMPTS: usize = 48;
/// The number of radii that are tried with one shape.
const ATTEMPTS_PER_SHAPE: usize = 3;
const VIA_COUNT: usize = 3;
/// The typical ratio of a loop's length to the radius of its circle.
const LENGTH_PER_RADIUS: f64 = 6.6;
/// The relative error of the length, and the repeated fraction of it, at which a loop scores 1.
const MAX_LENGTH_ERROR: f64 = 0.1;
const MAX_REPEATED_FRACTION: f64 = 0.15;
/// The angle in degrees from the requested heading at which a loop scores 1.
const MAX_HEADING_DEVIATION: f64 = 60.0;
/// A loop below this fraction of the requested distance is rejected.
const MIN_LENGTH_FRACTION: f64 = 0.25;

/// The length and the shape of a loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoopOptions {
    distance_m: f64,
    seed: u64,
    heading: Option<f64>,
}

impl LoopOptions {
    /// Returns the options of a loop of about `distance_m` metres.
    pub fn new(distance_m: f64) -> Self {
        Self { distance_m, seed: 0, heading: None }
    }

    /// Selects one of many loops. The same seed gives the same loop on the same router. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes the loop lie in this direction from its start, in degrees clockwise from north.
    pub fn heading(self, degrees: f64) -> Self {
        Self { heading: Some(degrees), ..self }
    }

    /// Fails if the distance or the heading is out of range.
    pub fn validate(&self) -> Result<(), QueryError> {
        let message = match *self {
            Self { distance_m, .. } if !DISTANCE_RANGE_M.contains(&distance_m) => {
                let (min_m, max_m) = DISTANCE_RANGE_M.into_inner();
                format!("`distance` is {distance_m:?}; give {min_m} to {max_m} metres")
            }
            Self { heading: Some(degrees), .. } if !(0.0..=360.0).contains(&degrees) => {
                format!("`heading` is {degrees:?}; give 0 to 360 degrees")
            }
            _ => return Ok(()),
        };
        Err(QueryError::BadRequest(message))
    }

    /// Returns the maximum error of `outline`, each relative to its tolerance. Up to 1, it is acceptable.
    fn compute_score(&self, network: &Network<'_>, outline: &Outline) -> f64 {
        let errors = [
            (outline.get_length_m() / self.distance_m - 1.0).abs() / MAX_LENGTH_ERROR,
            outline.compute_repeated_fraction(network) / MAX_REPEATED_FRACTION,
            // A ratio of up to 1.5 is usual, and one of 2 is the tolerance.
            (outline.compute_cost_factor_ratio(network) - 1.5) * 2.0,
        ];
        errors.into_iter().fold(0.0, f64::max)
    }

    /// Returns the score of `route`, which also depends on its direction, or `None` if it is not a valid loop.
    fn score_route(&self, network: &Network<'_>, route: &Route, outline: &Outline) -> Option<f64> {
        let get_deviation = |heading| {
            let (start, samples) = (
                route.geometry[0],
                route.geometry.iter().step_by(route.geometry.len().div_ceil(32)),
            );
            let farthest =
                samples.max_by(|a, b| start.distance_m(**a).total_cmp(&start.distance_m(**b)));
            compute_turn_angle(heading, start.bearing(*farthest.unwrap_or(&start))).abs()
        };
        let heading_error = self.heading.map_or(0.0, get_deviation) / MAX_HEADING_DEVIATION;
        let is_loop = route.distance_m >= MIN_LENGTH_FRACTION * self.distance_m
            && outline::is_through_route(network, route);
        is_loop.then(|| self.compute_score(network, outline).max(heading_error * heading_error))
    }
}

/// A circle through the start, apart from its radius.
struct Shape {
    /// The bearing from the start to the centre.
    heading: f64,
    /// The angle of each via point around the centre, from the start.
    angles: [f64; VIA_COUNT],
}

impl Shape {
    /// `index` counts the shapes so far. Later ones deviate further from a requested heading.
    fn generate(rng: &mut Rng, heading: Option<f64>, index: usize) -> Self {
        let (rotation_sign, spread) =
            (if rng.bool() { 1.0 } else { -1.0 }, (15.0 + 5.0 * index as f64).min(60.0));
        let mut pick_offset = |max: f64| (2.0 * rng.f64() - 1.0) * max;
        Self {
            heading: heading.unwrap_or(180.0)
                + pick_offset(if heading.is_some() { spread } else { 180.0 }),
            angles: std::array::from_fn(|via| {
                rotation_sign
                    * (360.0 * (via + 1) as f64 / (VIA_COUNT + 1) as f64 + pick_offset(20.0))
            }),
        }
    }

    fn to_stops(&self, start: Stop, radius_m: f64) -> Vec<Stop> {
        let centre = Haversine.destination(start.position.into(), self.heading, radius_m);
        let to_stop = |angle: &f64| {
            let position =
                LonLat::from(Haversine.destination(centre, self.heading + 180.0 + angle, radius_m));
            // Beyond a coast or the map, the loop follows the outermost roads.
            Stop::at(position).max_distance_m(2.0 * radius_m)
        };
        [start].into_iter().chain(self.angles.iter().map(to_stop)).chain([start]).collect()
    }
}

/// Returns a loop from `start`, as a route with one leg. If none is within the tolerances, it is the best
/// that was found. `find_route` must return the route through the stops on `network`.
pub fn find_loop(
    network: &Network<'_>,
    start: Stop,
    loop_options: &LoopOptions,
    options: &RouteOptions,
    find_route: impl Fn(&[Stop], &RouteOptions) -> Result<Route, QueryError>,
) -> Result<Route, QueryError> {
    loop_options.validate()?;
    // This reports a bad start or bad options.
    let location = find_route(&[start; 2], options)?.waypoints[0].location;
    if !location.is_valid() {
        return Err(QueryError::BadRequest(
            "a loop needs coordinates, and the map has none; build it with `nodes`".into(),
        ));
    }
    let try_route = |stops: &[Stop], options| match find_route(stops, options) {
        Err(error) if error.is_no_route() || matches!(error, QueryError::Point { .. }) => Ok(None),
        result => result.map(Some),
    };
    let (draft_options, distance_m) =
        (&options.clone().turn_at_via_points(true), loop_options.distance_m);
    let (mut rng, mut best) = (Rng::with_seed(loop_options.seed), None::<(f64, Route)>);
    let get_best_score =
        |best: &Option<(f64, Route)>| best.as_ref().map_or(f64::INFINITY, |best| best.0);
    'shapes: for shape_index in 0..MAX_ATTEMPTS / ATTEMPTS_PER_SHAPE {
        let (shape, mut radius_m) = (
            Shape::generate(&mut rng, loop_options.heading, shape_index),
            distance_m / LENGTH_PER_RADIUS,
        );
        // Later shapes accept a higher score.
        let target_score = (0.5 + 0.15 * shape_index as f64).min(0.95);
        for _ in 0..ATTEMPTS_PER_SHAPE {
            if get_best_score(&best) <= target_score {
                break 'shapes;
            }
            let stops = shape.to_stops(start, radius_m);
            let Some(draft) = try_route(&stops, draft_options)? else { break };
            let mut outline = Outline::without_spurs(network, &draft);
            let draft_score = loop_options.compute_score(network, &outline);
            // Where junctions are too few to describe the loop, as on a ring, the draft's points remain.
            for stops in [outline.to_stops(network, start), stops] {
                if draft_score < get_best_score(&best) + 0.5
                    && let Some(route) = try_route(&stops, options)?
                {
                    let candidate = Outline::new(network, &route);
                    let has_collapsed = route.distance_m < outline.get_length_m() / 2.0;
                    if let Some(score) = loop_options.score_route(network, &route, &candidate)
                        && score < get_best_score(&best)
                    {
                        best = Some((score, route));
                    }
                    if has_collapsed {
                        continue;
                    }
                    outline = candidate;
                }
                break;
            }
            let ratio = distance_m / outline.get_length_m();
            if (ratio - 1.0).abs() <= MAX_LENGTH_ERROR * target_score {
                break;
            }
            radius_m *= ratio.clamp(0.6, 1.6);
        }
    }
    let (_, mut route) = best.ok_or(QueryError::NoLoop)?;
    route.pass_through(|_| true);
    route.waypoints.drain(1..route.waypoints.len() - 1);
    (route.legs[0].waypoints, route.optimal) = ([0, 1], false);
    Ok(route)
}

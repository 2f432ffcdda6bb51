//! `/explore`: the vertices that each algorithm settles between two points.

use serde::Serialize;
use wayline::{LonLat, Router, Trial};

use super::line::Line;
use crate::budget::Budget;
use crate::error::Result;
use crate::request::Request;

/// The maximum number of vertices returned for one direction of a search.
const MAX_SAMPLE_SIZE: usize = 20_000;

#[derive(Serialize)]
struct ReplyFields<'a> {
    trials: Vec<TrialFields<'a>>,
}

#[derive(Serialize)]
struct TrialFields<'a> {
    algorithm: &'a str,
    settled: usize,
    time: f64,
    duration: f64,
    distance: f64,
    weight: f64,
    excess: f64,
    optimal: bool,
    geometry: Line<'a>,
    forward: Line<'a>,
    backward: Line<'a>,
}

/// An evenly spaced sample of a sequence of unknown length. When it is full, every second position
/// is dropped and the stride doubles.
#[derive(Default)]
struct Sample {
    positions: Vec<LonLat>,
    input_count: usize,
    stride_log2: u32,
}

impl Sample {
    fn push(&mut self, position: LonLat) {
        if self.positions.len() == MAX_SAMPLE_SIZE {
            self.positions = self.positions.iter().copied().step_by(2).collect();
            self.stride_log2 += 1;
        }
        self.positions
            .extend((self.input_count.trailing_zeros() >= self.stride_log2).then_some(position));
        self.input_count += 1;
    }
}

pub fn handle_request(router: &Router, request: &Request, budget: &Budget) -> Result<Vec<u8>> {
    let mut samples: Vec<[Sample; 2]> = Vec::new();
    let trials =
        router.compare(&request.to_stops(), &budget.options, None, |trial_index, vertex| {
            samples.resize_with(trial_index + 1, Default::default);
            samples[trial_index][vertex.side as usize].push(vertex.position);
        })?;
    samples.resize_with(trials.len(), Default::default);

    let to_line = |positions| Line(positions, request.geometries);
    let trials = trials.iter().zip(&samples).map(|(trial, [forward, backward])| {
        let Trial { name, route, time, excess, .. } = trial;
        TrialFields {
            algorithm: name,
            settled: route.settled,
            time: time.as_secs_f64(),
            duration: route.duration_s,
            distance: route.distance_m,
            weight: route.cost,
            excess: *excess,
            optimal: route.optimal,
            geometry: to_line(&route.geometry),
            forward: to_line(&forward.positions),
            backward: to_line(&backward.positions),
        }
    });
    budget.serialize_reply(1 << 16, ReplyFields { trials: trials.collect() })
}

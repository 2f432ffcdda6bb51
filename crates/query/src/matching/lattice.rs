//! The Viterbi algorithm with beam pruning: finds the most likely sequence of candidates, one point
//! at a time.

use std::ops::Range;

use super::candidate::Candidate;
use super::transitions::{Transition, TransitionRouter, TransitionSource, TransitionTarget};
use crate::QueryError;
use wayline_graph::Network;

use super::model::Model;

/// The maximum number of candidate edges per point.
const MAX_CANDIDATE_EDGES: usize = 24;
/// The maximum number of states kept per point.
const MAX_STATES: usize = 32;
/// A state whose score is within this margin of the best counts as an alternative, and may make a
/// U-turn.
const AMBIGUITY_MARGIN: f64 = 3.0;
/// The maximum number of consecutive outliers, not counting points that have no candidates.
pub const MAX_CONSECUTIVE_OUTLIERS: usize = 5;
/// One local search for all candidates is faster than a route to each, up to this distance plus
/// `LOCAL_SEARCH_PER_CANDIDATE_M` per candidate.
const LOCAL_SEARCH_BASE_M: f64 = 300.0;
const LOCAL_SEARCH_PER_CANDIDATE_M: f64 = 25.0;

/// The end of the most likely path that has `point` at `candidate`.
pub struct State {
    pub point: usize,
    pub candidate: Candidate,
    /// The distance from the point to the candidate's road, in metres.
    pub snap_distance_m: f64,
    /// The transition from the previous state. `None` if the traveller was stationary or starts here.
    pub transition: Option<Transition>,
    previous: Option<usize>,
    score: f64,
    /// The indices of all states of the same point.
    sibling_states: Range<usize>,
}

/// A state that can precede a state of the next point.
#[derive(Clone, Copy)]
struct Predecessor {
    state: usize,
    /// The state's score, plus the scores of the outliers skipped since.
    score: f64,
    outlier_count: usize,
}

/// The result of [`Lattice::advance`].
pub enum AdvanceResult {
    /// The point has at least one state.
    Added,
    /// No road is within the point's search radius.
    NoCandidates,
    /// No candidate of the point is reachable from a predecessor.
    Unreachable,
}

/// The Viterbi states of one contiguous part of a trace.
pub struct Lattice<'a> {
    model: &'a Model<'a>,
    network: &'a Network<'a>,
    /// Whether the caller chose an algorithm, so that each transition is found by its own search.
    has_explicit_algorithm: bool,
    states: Vec<State>,
    predecessors: Vec<Predecessor>,
    /// The indices of the states of the last added point.
    latest_states: Range<usize>,
    // Buffers reused for each point. `source_predecessors` has each source's predecessor index.
    // `stationary_sources` has, for each target, any source from which it is matched without moving.
    sources: Vec<TransitionSource>,
    source_predecessors: Vec<usize>,
    targets: Vec<TransitionTarget>,
    stationary_sources: Vec<Option<usize>>,
}

impl<'a> Lattice<'a> {
    pub fn new(
        model: &'a Model<'a>,
        network: &'a Network<'a>,
        has_explicit_algorithm: bool,
    ) -> Self {
        Self {
            model,
            network,
            has_explicit_algorithm,
            states: Vec::new(),
            predecessors: Vec::new(),
            latest_states: 0..0,
            sources: Vec::new(),
            source_predecessors: Vec::new(),
            targets: Vec::new(),
            stationary_sources: Vec::new(),
        }
    }

    /// The index of the last added point.
    pub fn last_point(&self) -> Option<usize> {
        self.states[self.latest_states.clone()].first().map(|state| state.point)
    }

    /// Adds the states of `point`.
    pub fn advance(
        &mut self,
        point: usize,
        router: &mut TransitionRouter<'_>,
    ) -> Result<AdvanceResult, QueryError> {
        let model = self.model;
        let candidates = router.find_candidates(
            model.get_position(point),
            MAX_CANDIDATE_EDGES,
            model.get_search_radius_m(point),
        );
        self.targets.clear();
        self.targets.extend(candidates.map(|candidate| TransitionTarget {
            candidate,
            emission_cost_m: model.get_emission_score(point, candidate.distance_m())
                * model.scale_m,
            cost_m: f64::INFINITY,
            transition: None,
        }));
        let Some(nearest) = self.targets.first() else { return Ok(AdvanceResult::NoCandidates) };
        let max_emission_cost_m = nearest.emission_cost_m + model.beam_width * model.scale_m;
        self.targets.retain(|target| target.emission_cost_m <= max_emission_cost_m);

        let first = self.states.len();
        if !self.predecessors.is_empty() {
            self.add_successor_states(point, router)?;
        }
        let is_reached = self.states.len() > first;
        // Until two points are connected, the first may equally be the outlier, so start again here.
        if !is_reached && !self.has_transitions() {
            self.add_initial_states(point);
        } else if !is_reached {
            return Ok(AdvanceResult::Unreachable);
        }
        self.prune_states(first);
        Ok(AdvanceResult::Added)
    }

    /// Returns the most likely sequence of states, in trace order.
    pub fn find_best_path(&self) -> Vec<&State> {
        let get_score =
            |state: &State| state.score + self.get_endpoint_score(state.snap_distance_m);
        let last = self.states[self.latest_states.clone()]
            .iter()
            .min_by(|a, b| get_score(a).total_cmp(&get_score(b)));
        let mut path = Vec::from_iter(std::iter::successors(last, |state| {
            Some(&self.states[state.previous?])
        }));
        path.reverse();
        path
    }

    /// Counts the other edges on which the point of `state` was nearly as likely.
    pub fn count_alternatives(&self, state: &State) -> usize {
        let sibling_states = &self.states[state.sibling_states.clone()];
        let within_margin = &sibling_states[..sibling_states
            .partition_point(|sibling| sibling.score <= state.score + AMBIGUITY_MARGIN)];
        let is_first_on_its_edge = |(index, sibling): &(usize, &State)| {
            within_margin[..*index]
                .iter()
                .all(|other| other.candidate.edge() != sibling.candidate.edge())
        };
        within_margin.iter().enumerate().filter(is_first_on_its_edge).count() - 1
    }

    fn has_transitions(&self) -> bool {
        self.states[self.latest_states.clone()].iter().any(|state| state.previous.is_some())
    }

    /// Returns the score for the distance between the first or last point and its candidate. Without
    /// it, a route would score better by starting late and ending early.
    fn get_endpoint_score(&self, distance_m: f64) -> f64 {
        distance_m / self.model.scale_m
    }

    /// Adds a state without a predecessor for each target.
    fn add_initial_states(&mut self, point: usize) {
        let skipped_score = self
            .predecessors
            .iter()
            .map(|predecessor| predecessor.score + self.model.outlier_score)
            .reduce(f64::min);
        for index in 0..self.targets.len() {
            let TransitionTarget { candidate, emission_cost_m, .. } = self.targets[index];
            let snap_distance_m = candidate.distance_m();
            let score = skipped_score.unwrap_or(0.0)
                + emission_cost_m / self.model.scale_m
                + self.get_endpoint_score(snap_distance_m);
            let (transition, previous, sibling_states) = (None, None, 0..0);
            self.states.push(State {
                point,
                candidate,
                snap_distance_m,
                transition,
                previous,
                score,
                sibling_states,
            });
        }
    }

    /// Adds a state for each target that is reachable from a predecessor.
    fn add_successor_states(
        &mut self,
        point: usize,
        router: &mut TransitionRouter<'_>,
    ) -> Result<(), QueryError> {
        let scale_m = self.model.scale_m;
        let min_score = self
            .predecessors
            .iter()
            .map(|predecessor| predecessor.score)
            .fold(f64::INFINITY, f64::min);
        let max_distance_m = self.create_sources(point, min_score);
        self.score_stationary_targets(point);
        if self.has_explicit_algorithm
            || max_distance_m
                > LOCAL_SEARCH_BASE_M + LOCAL_SEARCH_PER_CANDIDATE_M * self.targets.len() as f64
        {
            router.find_transitions_by_route(&self.sources, &mut self.targets)?;
        } else {
            router.find_transitions_local(
                &self.sources,
                &mut self.targets,
                self.model.beam_width * scale_m,
            );
        }

        for (target, stationary_source) in self.targets.iter_mut().zip(&self.stationary_sources) {
            let (source, candidate) = match (&target.transition, *stationary_source) {
                (Some(transition), _) => (transition.source, target.candidate),
                (None, Some(source)) => (source, self.sources[source].candidate),
                (None, None) => continue,
            };
            self.states.push(State {
                point,
                candidate,
                snap_distance_m: target.candidate.distance_m(),
                transition: target.transition.take(),
                previous: Some(self.predecessors[self.source_predecessors[source]].state),
                score: min_score + (target.cost_m + target.emission_cost_m) / scale_m,
                sibling_states: 0..0,
            });
        }
        Ok(())
    }

    /// Creates a source for each predecessor, in order, then U-turn sources for the best ones.
    /// Returns the maximum distance in metres from their points to `point`.
    fn create_sources(&mut self, point: usize, min_score: f64) -> f64 {
        let Self { model, states, predecessors, sources, source_predecessors, .. } = self;
        sources.clear();
        let mut max_distance_m = 0f64;
        for predecessors in predecessors.chunk_by(|a, b| a.outlier_count == b.outlier_count) {
            let from = states[predecessors[0].state].point;
            let max_length_m = model.get_max_length_m(from, point);
            max_distance_m = max_distance_m.max(model.get_distance_m(from, point));
            sources.extend(predecessors.iter().map(|predecessor| TransitionSource {
                candidate: states[predecessor.state].candidate,
                initial_cost_m: (predecessor.score - min_score) * model.scale_m,
                max_length_m,
            }));
        }
        source_predecessors.clear();
        source_predecessors.extend(0..predecessors.len());

        let max_score = states[self.latest_states.start].score + AMBIGUITY_MARGIN;
        for (index, _) in predecessors
            .iter()
            .enumerate()
            .filter(|(_, predecessor)| predecessor.score <= max_score)
        {
            let source = sources[index];
            let initial_cost_m = source.initial_cost_m + model.u_turn_score * model.scale_m;
            let u_turns = source.candidate.iter_u_turns(self.network);
            sources.extend(u_turns.map(|candidate| TransitionSource {
                candidate,
                initial_cost_m,
                ..source
            }));
            source_predecessors.resize(sources.len(), index);
        }
        max_distance_m
    }

    /// Scores the targets that lie behind a source on its edge as no movement. Noise often puts a
    /// point behind the previous one, especially at a stop.
    fn score_stationary_targets(&mut self, point: usize) {
        let model = self.model;
        self.stationary_sources.clear();
        self.stationary_sources.resize(self.targets.len(), None);
        for (index, (predecessor, source)) in
            self.predecessors.iter().zip(&self.sources).enumerate()
        {
            for (target, stationary_source) in
                self.targets.iter_mut().zip(&mut self.stationary_sources)
            {
                if !source.candidate.has_passed(self.network, &target.candidate) {
                    continue;
                }
                let lag_m = source.candidate.position().distance_m(target.candidate.position());
                // Without this penalty, a short trace would be matched as stationary and facing
                // backwards instead of moving.
                let is_first = self.states[predecessor.state].previous.is_none();
                let reversal_penalty_m = if is_first { 3.0 * lag_m } else { 0.0 };
                let lag_score = model.get_lag_score(point, lag_m);
                let cost_m = source.initial_cost_m + lag_score * model.scale_m + reversal_penalty_m;
                if cost_m < target.cost_m && lag_score < model.beam_width {
                    (target.cost_m, *stationary_source) = (cost_m, Some(index));
                }
            }
        }
    }

    /// Sorts the states from index `first` by score and keeps those within the beam. They become
    /// predecessors, along with the old predecessors that stay within the beam if this point is an
    /// outlier.
    fn prune_states(&mut self, first: usize) {
        let new_states = &mut self.states[first..];
        new_states.sort_by(|a, b| a.score.total_cmp(&b.score));
        let max_score = new_states[0].score + self.model.beam_width;
        self.latest_states = first
            ..first + new_states.partition_point(|state| state.score <= max_score).min(MAX_STATES);
        self.states.truncate(self.latest_states.end);

        self.predecessors.retain_mut(|predecessor| {
            predecessor.score += self.model.outlier_score;
            predecessor.outlier_count += 1;
            predecessor.score <= max_score && predecessor.outlier_count <= MAX_CONSECUTIVE_OUTLIERS
        });
        for state in self.latest_states.clone() {
            self.states[state].sibling_states = self.latest_states.clone();
            self.predecessors.push(Predecessor {
                state,
                score: self.states[state].score,
                outlier_count: 0,
            });
        }
    }
}

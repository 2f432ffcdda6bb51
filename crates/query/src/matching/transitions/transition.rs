//! A transition, and the source and target that it connects.

use std::ops::Range;

use crate::matching::candidate::Candidate;
use crate::snap::DirectedEdgePosition;

/// A path from a [`TransitionSource`] to a [`TransitionTarget`]. It is only valid with the
/// `TransitionRouter` that found it.
#[derive(Clone, Debug)]
pub struct Transition {
    /// The index of the source.
    pub source: usize,
    pub(super) from: DirectedEdgePosition,
    pub(super) arcs: Range<usize>,
}

/// A candidate at which a transition may start.
#[derive(Clone, Copy, Debug)]
pub struct TransitionSource {
    /// The candidate of an earlier point.
    pub candidate: Candidate,
    /// The cost that a transition from here starts with, in metres of median road.
    pub initial_cost_m: f64,
    /// The maximum length of a transition from here, in metres.
    pub max_length_m: f64,
}

/// A candidate at which a transition may end.
#[derive(Clone, Debug)]
pub struct TransitionTarget {
    /// The candidate of the current point.
    pub candidate: Candidate,
    /// The candidate's emission score, as a cost in metres of median road.
    pub emission_cost_m: f64,
    /// The best known cost to reach it, including the source's initial cost. Infinite if none is
    /// known.
    pub cost_m: f64,
    /// The transition that has `cost_m`, if a transition set it.
    pub transition: Option<Transition>,
}

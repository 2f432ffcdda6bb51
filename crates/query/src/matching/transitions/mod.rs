//! Transitions: the paths between the candidates of consecutive points.
//!
//! A [`TransitionRouter`] finds the candidates near a position, finds transitions from those of
//! one position to those of the next, and builds a route from the transitions that its caller
//! selects. Transitions obey one-ways, turn restrictions and the map's changes. Their costs are in
//! metres of median road: the map's capped cost divided by its median cost per metre.

mod cost;
mod router;
mod transition;

pub use router::TransitionRouter;
pub use transition::{Transition, TransitionSource, TransitionTarget};

//! The backend: the only module that knows which index is valid for a map, and so which algorithm runs.
//!
//! Services ask a [`Backend`] for a path (`PathSearch`), a matrix (`ManyToMany`) or a potential.

mod avoided_edges;
pub mod ch;
mod dispatch;
mod euclidean;
mod many_to_many;
mod path_search;
mod potential;
mod scratch;

pub(crate) use avoided_edges::AvoidedEdgeSearch;
pub use dispatch::{Backend, NetworkCch};
pub(crate) use many_to_many::ManyToMany;
pub(crate) use path_search::PathSearch;
pub use path_search::{Observer, Settled};
pub(crate) use potential::LowerBound;
pub use scratch::{Scratch, ScratchPool};

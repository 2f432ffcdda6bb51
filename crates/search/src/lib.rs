//! Shortest-path searches on any weighted digraph. Nothing here knows about roads.
//!
//! | item | job |
//! |---|---|
//! | [`Graph`], [`Potential`], [`Weight`] | the parameters of a search |
//! | [`AStarSearch`] | Dijkstra's algorithm, A*, greedy search and bidirectional A* |
//! | [`ShortestPathTree`] | one side of such a search, advanced step by step |
//! | [`TimedAStarSearch`] | A* on arcs whose costs depend on the time |
//! | [`DeltaSteppingSearch`] | one-to-all search within a limit, for isochrones |
//! | [`LocalDijkstra`] | short searches with hashed labels, for map matching |
//! | `queue` | the priority queues of all of them |
//! | [`Interrupt`] | deadlines and cancellation |
//!
//! This crate is a part of [`wayline`](https://docs.rs/wayline) and has no stable API of its own.

mod alternation;
mod astar;
mod cost;
mod delta_stepping;
mod float_cost;
mod graph;
mod ids;
mod interrupt;
mod local_dijkstra;
mod potential;
mod prefetch;
mod queue;
mod seed;
mod timed_astar;
mod tree;
mod weight;

pub use astar::{AStarSearch, SearchMode, SearchSide};
pub use cost::{Arc, Cost};
pub use delta_stepping::{DeltaSteppingSearch, LimitGraph};
pub use float_cost::FloatCost;
pub use graph::Graph;
pub use ids::{ArcId, Direction, Id, VertexId};
pub use interrupt::{CancelFlag, Interrupt, Interrupted};
pub use local_dijkstra::{LocalDijkstra, LocalLabel};
pub use potential::{Greedy, MAX_HEURISTIC_WEIGHT, Potential, SettleOrder, ZeroPotential};
pub use prefetch::prefetch;
pub use seed::{SearchResult, Seed};
pub use timed_astar::{TimedAStarSearch, TimedCost, TimedGraph};
pub use tree::ShortestPathTree;
pub use weight::Weight;

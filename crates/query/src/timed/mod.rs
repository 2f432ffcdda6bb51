//! Queries with a time of departure or arrival.
//!
//! | module | job |
//! |---|---|
//! | `timeline` | what changes on a map over three weeks |
//! | `speed` | the speed of an edge as a function of time |
//! | `clock` | the cost and duration of an edge or a turn at a time |
//! | `bounds` | static weights that are lower bounds over a period, or exact at one time |
//! | `warp` | tighter bounds for a period in which most roads get faster |
//! | `replay` | times a known path |
//! | `terminals`, `astar` | the ends of a leg, and time-dependent A* between them |
//! | `leg` | selects the bounds of a leg, and searches only if their best path is not the answer |
//! | `fallback` | moves the ends of a leg that has no route at its time |
//! | `route` | whole routes |
//! | `anchor`, `local_times` | the instant of a request, and the local times of its route |
//!
//! Within this module, a time is the number of centiseconds since the start of a [`Timeline`].

mod anchor;
mod astar;
mod bounds;
mod clock;
mod fallback;
mod leg;
mod local_times;
mod replay;
mod route;
mod speed;
mod terminals;
mod timeline;
mod warp;

pub use anchor::Anchor;
pub use bounds::{Bounds, BoundsKey, BoundsSource, PeriodBackend, compute_bounds};
pub(crate) use clock::Traversal;
pub use clock::{Clock, ClockTime};
pub use local_times::add_local_times;
pub(crate) use replay::{LegStart, PathItem, replay_leg};
pub use route::find_timed_route;
pub use timeline::{LiveSpeeds, MAX_TRIP_S, Period, Timeline};
pub use warp::TimeWarp;

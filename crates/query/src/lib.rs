//! Queries on a [`Map`](wayline_graph::Map). Each module imports only those above it in this table.
//!
//! | module | responsibility |
//! |---|---|
//! | `stop`, `time`, `names`, `error`, `options` | the inputs and the errors of every service |
//! | `changes` | compiles closures, a vehicle and speeds into an overlay on the map |
//! | `snap` | from a coordinate to the seeds of a search; the endpoint policy; the nearest service |
//! | `backend` | paths, matrices and potentials, with the fastest algorithm that is valid for the map |
//! | `route` | routes and their summaries |
//! | `timed` | weights over time, and routes with a time of departure or arrival |
//! | `retime` | the durations of an existing route under other weights |
//! | `matrix`, `alternatives`, `isochrone`, `matching`, `trip`, `loops`, `places` | one service each |
//! | `render` | roads and coastlines within a box, for drawing |
//!
//! This crate is a part of [`wayline`](https://docs.rs/wayline) and has no stable API of its own.

pub mod alternatives;
pub mod backend;
pub mod changes;
mod error;
mod graph_view;
pub mod isochrone;
pub mod loops;
pub mod matching;
mod matrix;
mod metrics;
mod names;
mod options;
pub mod places;
pub mod render;
pub mod retime;

mod route;
mod seed;
mod simplify;
mod small_list;
mod snap;
mod snap_options;
mod stop;
mod time;
pub mod timed;
pub mod trip;

pub use backend::{Backend, NetworkCch, Observer, Scratch, ScratchPool, Settled};
pub use error::{PointError, QueryError, Role, VehicleLimit};
pub use matrix::{
    MAX_MATRIX_CELLS, MAX_MATRIX_POINTS, Matrix, MatrixRows, NearestTargets, compute_matrix_rows,
};
pub use names::{UnknownNode, find_nodes, resolve_node_stops};
pub use options::{Algorithm, RouteOptions};
pub use route::{EdgeSpan, Leg, LegEdge, Route, Summary, compute_summary, find_route};
pub use seed::SeedWithMetrics;
pub use simplify::simplify;
pub use snap::{MAX_NEAREST, OffRoadTravel, SegmentId, Waypoint, find_nearest, snap_waypoint};
pub use snap_options::{Snap, SnapOptions};
pub use stop::{Approach, Stop};
pub use time::{LocalTime, RequestTime};

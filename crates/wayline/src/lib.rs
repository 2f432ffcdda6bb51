//! A routing engine for OpenStreetMap.
//!
//! [`build()`] converts an extract to one map file. A [`Router`] reads that file into memory, and
//! answers queries in microseconds.
//!
//! ```
//! use wayline::{BuildOptions, LonLat, Router};
//!
//! # let directory = tempfile::tempdir()?;
//! # let (extract, map) = ("../../data/helsinki.osm.pbf", &directory.path().join("helsinki.wayline"));
//! wayline::build(extract, map, &BuildOptions::default())?;
//!
//! let router = Router::open(map)?;
//! let route = router.route(LonLat::new(24.9384, 60.1699), LonLat::new(24.9510, 60.1750))?;
//! println!("{} m in {} s", route.distance_m, route.duration_s);
//! # assert!((1_000.0..2_500.0).contains(&route.distance_m));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Positions are longitude first, in WGS 84 degrees. Distances are in metres, and durations in
//! seconds.
//!
//! # Threads
//!
//! A router needs no lock: clone it into any number of threads. Parallel calls run in the current
//! [rayon] pool, so [`rayon::ThreadPool::install`] limits their threads. Their results do not
//! depend on the number of threads.
//!
//! # Features
//!
//! `build`, which is enabled by default, reads OpenStreetMap files and other inputs. A program that
//! only opens built maps can disable it.
//!
//! `parquet` reads stops, traces and speeds from Parquet as well as CSV, and adds the module
//! `parquet`, which writes results.
//!
//! `serde` adds the modules `params` and `results`: options and results as serializable data. `clap`
//! and `schemars` also derive `clap::Args` and `schemars::JsonSchema` for the parameters.

pub mod alternatives;
mod batch;
#[cfg(feature = "build")]
mod build;
mod changes;
mod compare;
mod describe;
mod details;
pub mod explain;
pub mod grid;
mod info;
pub mod isochrone;
mod layers;
mod lazy;
pub mod loops;
pub mod matching;
mod matrix;
mod matrix_block;
mod matrix_rows;
mod metric;
mod metric_columns;
pub mod navigation;
mod nearest;
mod nodes;
mod open;
#[cfg(feature = "serde")]
pub mod params;
#[cfg(feature = "parquet")]
pub mod parquet;
pub mod places;
mod profile;
mod render;
#[cfg(feature = "serde")]
pub mod results;
mod route;
mod router;
mod speed_limits;
#[cfg(feature = "build")]
mod stop_list;
mod time;
pub mod trip;
mod validate;
mod vehicle;

#[cfg(feature = "build")]
pub use build::{BuildError, BuildOptions, BuildSummary, build, build_merged};
pub use compare::Trial;
pub use details::{Detail, MAX_DETAIL_KEYS};
pub use info::{ChangeCounts, Info, Vehicle};
pub use matrix_block::MatrixBlock;
pub use matrix_rows::MatrixRows;
#[doc(hidden)]
pub use metric_columns::MetricColumns;
pub use open::{OpenError, OpenOptions, is_map};
pub use router::Router;
pub use speed_limits::SpeedLimit;
#[cfg(feature = "build")]
pub use stop_list::StopList;
pub use wayline_costing::weighting::Value;
pub use wayline_costing::{Profile, ProfileError};
#[cfg(feature = "build")]
pub use wayline_formats::{
    AreaError, TableError, parse_areas, read_areas, read_speeds, read_weekly_speeds,
};
pub use wayline_graph::file::FormatError;
pub use wayline_graph::{
    CancelFlag, Damaged, Direction, DrivingSide, IndexKind, Interrupt, Interrupted, LimitKind,
    LonLat, Metric, Mode, Progress, RoadClass, Source, Speed, SpeedTarget, Stage, TooLarge,
    WeeklyCurve, WeeklySpeedError, WeeklySpeeds,
};
#[doc(hidden)]
pub use wayline_guidance::format_list;
pub use wayline_guidance::{
    Banner, Branch, Intersection, Lane, Language, Maneuver, Modifier, Segment, Step, StepOptions,
    Travel, Units, UnknownLanguage, VoiceInstruction,
};
#[cfg(feature = "build")]
pub use wayline_ingest::{
    EdgeError, EdgeList, EdgeOptions, IngestError, InputError, LineOptions, Report,
};
pub use wayline_query::changes::{
    Avoid, ChangeError, Changes, MAX_AREA_POINTS, Unmatched, UnmatchedRule,
};
pub use wayline_query::render::{CoastGeometry, Road};
pub use wayline_query::{
    Algorithm, Approach, Leg, LegEdge, LocalTime, MAX_MATRIX_CELLS, MAX_MATRIX_POINTS, MAX_NEAREST,
    Matrix, NearestTargets, PointError, QueryError, RequestTime, Role, Route, RouteOptions,
    Settled, Snap, SnapOptions, Stop, Summary, UnknownNode, VehicleLimit, Waypoint, simplify,
};

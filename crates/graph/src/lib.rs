//! The data model that wayline's crates share: ids, units, the cost formula and the map file.
//!
//! A [`Map`] consists of a [`Network`], which describes the roads, and an [`Index`] derived from
//! it, which speeds up queries. Both are structs of flat [`Array`]s. The same structs own their
//! arrays while a map is built, and borrow them from the file when it is read.
//!
//! This crate is a part of [`wayline`](https://docs.rs/wayline) and has no stable API of its own.

#[cfg(target_endian = "big")]
compile_error!("wayline reads little-endian files in place, so it needs a little-endian target");

mod access;
mod adjacency;
mod allocator;
pub mod area;
mod array;
mod attributes;
pub mod cch;
mod coast;
mod compact;
mod components;
mod conditions;
mod coord;
mod corruption;
mod cost;
mod current_speeds;
mod edge_curves;
mod elevation;
mod error;
pub mod file;
pub mod hierarchy;
mod ids;
mod interner;
mod lazy_index;
mod lookup;
mod map;
mod metadata;
mod monitor;
mod network;
mod node_ids;
mod node_names;
mod overlay;
mod packed;
mod packed_path;
mod places;
mod roads;
pub mod rtree;
mod scale;
mod search_graph;
mod shape;
mod slope_model;
mod stored;
mod string_table;
pub mod suggestions;
mod tags;
mod time_zones;
mod union_find;
mod units;
mod vehicle;
mod ways;
mod weekly_curve;
mod weights;

pub use access::Access;
pub use allocator::release_free_memory;
pub use array::{Array, BitSet, CsrArray};
pub use attributes::{AttributeTable, DirectionalAttributes, Flags, RoadClass};
pub use coast::{Coast, CoastSection};
pub use compact::{CompactArray, CompactLists, Digraph};
pub use components::{find_main_vertices, find_small_component_edges};
pub use conditions::{Conditions, EdgeVariant, Schedule, Variants};
pub use coord::{BoundingBox, Coord, EARTH_RADIUS_M, LonLat, compute_turn_angle};
pub use corruption::{catch_panic, inherit_corruption_handler};
pub use cost::{Metric, PathMetrics, compute_turn_cost, get_metric_scale};
pub use current_speeds::{CurrentSpeeds, EdgeSpeed, SegmentDuration, Speed, SpeedTarget};
pub use edge_curves::{CurvePart, EdgeCurves};
pub use elevation::{
    ElevationProfile, Elevations, MAX_SLOPE, compute_slope, interpolate_elevation,
};
pub use error::{Damaged, TooLarge};
pub use ids::{
    AttributesId, DirectedEdge, EdgeId, JunctionId, SignsId, StringId, TagId, TagSetId, WayId,
};
pub use interner::{ChunkInterner, Interner, intern_in_parallel};
pub use lookup::{Lookup, normalize_name};
pub use map::{CchIndex, Index, IndexKind, Map, Recomputed, compute_min_cost_per_m};
pub use metadata::{DrivingSide, Metadata, Mode, Source};
pub use monitor::{Monitor, Progress, Stage};
pub use network::Network;
pub use node_ids::NodeIds;
pub use node_names::NodeNames;
pub use overlay::Overlay;
pub use packed::{PackedLists, Rows};
pub use packed_path::{PackedPath, ShortcutChildren};
pub use places::{NamedPlace, PlaceKind, Places, StoredPlace};
pub use roads::{Edge, ExitSign, Roads, Signs, TranslatedName};
pub use scale::{Scale, UnitConverter};
pub use search_graph::{ConditionalTurn, GraphKind, SearchGraph};
pub use shape::{Shape, Shapes};
pub use slope_model::SlopeModel;
pub use string_table::StringTable;
pub use tags::{InnerNodeTags, JunctionTags, RoadTags, TagSets};
pub use time_zones::TimeZones;
pub use union_find::UnionFind;
pub use units::{Centiseconds, Decimetres, DurationDistance};
pub use vehicle::{Limit, LimitKind, Size, Vehicle};
pub use wayline_search::{
    Arc, ArcId, CancelFlag, Cost, Direction, Id, Interrupt, Interrupted, VertexId, prefetch,
};
pub use ways::{Way, Ways};
pub use weekly_curve::{HOURS_PER_WEEK, WeeklyCurve, WeeklySpeedError, WeeklySpeeds};
pub use weights::{
    EdgeWeight, IntervalPace, JunctionLimit, NamedAreas, TurnId, TurnWeight, TurnWeights, Weights,
};
